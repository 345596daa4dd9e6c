# Not a part of `make test`: it needs root, and starts Slurm's daemons for as long as it runs.
.PHONY: slurm-test
slurm-test: $(BUILD)/matgen
	@sh tools/install-packages.sh tools/packages/slurm.txt
	sh tests/slurm/run.sh '$(abspath $(BUILD))/matgen'
