# Not a part of `make test`: it needs micromamba, to install SeaweedFS from conda-forge.
SEAWEEDFS := $(BUILD)/seaweedfs

.PHONY: test-s3

$(SEAWEEDFS)/bin/weed:
	@command -v micromamba >/dev/null || { echo "'make test-s3' needs micromamba on the PATH." >&2; exit 1; }
	micromamba create -q -y -p '$(abspath $(SEAWEEDFS))' --override-channels -c conda-forge seaweedfs=4.18

test-s3: $(SEAWEEDFS)/bin/weed
	@sh tools/install-packages.sh $(wildcard tools/packages/build*.txt) tools/packages/test.txt
	@$(SUBMAKE) $(BUILD)/matgen
	MATGEN_BUILD='$(abspath $(BUILD))' $(PYTHON) -m pytest -q tests/s3
