.PHONY: bench

# BENCH passes flags on: make bench BENCH='--large 20000 --dry'
bench:
	@sh tools/install-packages.sh $(wildcard tools/packages/build*.txt) tools/packages/bench.txt
	@$(SUBMAKE) all $(BUILD)/pack_lookup
	$(PYTHON) bench/bench.py --build $(BUILD) $(BENCH)
