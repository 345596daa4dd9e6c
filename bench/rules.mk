.PHONY: bench bench-kit bench-programs

# The release that figures are compared with. RELEASE may name a checkout of it that is built already.
RELEASE_COMMIT := b6d877c
RELEASE ?= $(BUILD)/release

$(BUILD)/release/build/matgen:
	@mkdir -p $(BUILD)/release
	git archive $(RELEASE_COMMIT) | tar -x -C $(BUILD)/release
	@$(SUBMAKE) -C $(BUILD)/release BUILD=build

bench-programs:
	@sh tools/install-packages.sh $(wildcard tools/packages/build*.txt) tools/packages/bench.txt
	@$(SUBMAKE) all $(BUILD)/pack_lookup $(RELEASE)/build/matgen

# BENCH passes cases and flags on: make bench BENCH='large --large 20000 --save large.json'
bench: bench-programs
	$(PYTHON) bench/bench.py --matgen $(BUILD)/matgen --release $(RELEASE)/build/matgen --examples $(RELEASE)/examples $(BENCH)

bench-kit: bench-programs
	sh bench/kit.sh $(BUILD) $(RELEASE)
