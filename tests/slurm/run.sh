#!/bin/sh
# Runs examples/ci/slurm.sh on a Slurm cluster of one node, on loopback, and compares its output
# with that of a single build. Usage: run.sh MATGEN
set -eu
export MATGEN="$1" PATH="$PATH:/usr/sbin"
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
chmod 755 "$work"
daemons=
finish() {
    status=$?
    [ $status = 0 ] || tail -n 20 "$work"/*.log
    for pid in $daemons; do
        kill "$pid" 2>/dev/null && wait "$pid" || true
    done
    rm -rf "$work"
    exit $status
}
trap finish EXIT
trap 'exit 1' INT TERM

# Slurm's daemons listen on the address that the host's name resolves to.
host=$(hostname -s)
address=$(getent ahostsv4 "$host" | awk '{ print $1; exit }')
case $address in
127.*) ;;
*) echo "'$host' resolves to '$address'; this test needs a loopback address" >&2 && exit 1 ;;
esac

export SLURM_CONF="$work/slurm.conf"
mkdir "$work/state" "$work/spool"
cat >"$SLURM_CONF" <<END
ClusterName=matgen
SlurmctldHost=$host($address)
SlurmctldPort=26817
SlurmdPort=26818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket
SlurmUser=root
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=$host NodeAddr=$address CPUs=2
PartitionName=all Nodes=ALL Default=YES State=UP
END

start() {
    "$@" >"$work/$1.log" 2>&1 &
    daemons="$! $daemons"
}
await() {
    for _ in $(seq 60); do
        "$@" && return
        sleep 0.5
    done
    echo "gave up waiting for: $*" >&2
    return 1
}
node_is_idle() { [ "$(sinfo -h -o %t 2>/dev/null)" = idle ]; }

mungekey --create --keyfile "$work/munge.key"
start munged --foreground --socket "$work/munge.socket" --key-file "$work/munge.key" \
    --pid-file "$work/munged.pid" --seed-file "$work/munge.seed"
await test -S "$work/munge.socket"
start slurmctld -D
start slurmd -D
await node_is_idle

mkdir "$work/project"
cd "$work/project"
"$MATGEN" init >/dev/null
CPUS=1 timeout 300 sh "$root/examples/ci/slurm.sh" 4 -o sharded >"$work/recipe.log"
cat "$work/recipe.log"
[ "$(grep -c '^Cached shard' "$work/recipe.log")" = 4 ]
grep -q '^Built .*(0 compiled' "$work/recipe.log"
"$MATGEN" build --no-cache -o single
diff -r sharded single
echo 'Four shards on Slurm gave the bytes of a single build.'
