#!/bin/sh
# Builds a project on a Slurm cluster: a job array compiles the shards, and one more job writes the
# output. Run it in the project's folder, on a file system that the nodes share.
#
# Usage: slurm.sh SHARDS [FLAGS OF 'matgen build'...]
# MATGEN names the program and CPUS the cores of each job. SBATCH_PARTITION and the like apply.
set -eu
shards=${1:?usage: slurm.sh SHARDS [FLAGS...]}
shift
export MATGEN="${MATGEN:-matgen}"
SHARED=$(mktemp -d "$PWD/.matgen-shards.XXXXXX")
export SHARED

# SQLite cannot share a database between machines, so each job works on its node's own disk.
cat >"$SHARED/shard.sh" <<'END'
#!/bin/sh
set -eu
cache=$(mktemp -d)
trap 'rm -rf "$cache"' EXIT
"$MATGEN" build --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" --cache "$cache" \
    -j "$SLURM_CPUS_PER_TASK" "$@"
cp "$cache/cache.db" "$SHARED/$SLURM_ARRAY_TASK_ID.db"
END

cat >"$SHARED/assemble.sh" <<'END'
#!/bin/sh
set -eu
cache=$(mktemp -d)
trap 'rm -rf "$cache"' EXIT
"$MATGEN" cache merge "$SHARED"/*.db --cache "$cache" || true
"$MATGEN" build --cache "$cache" -j "$SLURM_CPUS_PER_TASK" "$@"
END

array=$(sbatch --parsable --job-name matgen-shard --array "1-$shards" --cpus-per-task "${CPUS:-4}" \
    --output "$SHARED/shard-%a.log" "$SHARED/shard.sh" "$@")
# afterany: the last job compiles whatever a lost shard left out, and reports any error itself.
status=0
sbatch --quiet --wait --job-name matgen-assemble --dependency "afterany:${array%%;*}" \
    --cpus-per-task "${CPUS:-4}" --output "$SHARED/whole.log" "$SHARED/assemble.sh" "$@" || status=$?
cat "$SHARED"/*.log
rm -rf "$SHARED"
exit $status
