# `make fuzz` runs each libFuzzer target for FUZZ_SECONDS; `make fuzz FUZZERS=pack` runs one.
# What it finds, and the corpus that it grows, go to build/fuzz/.
FUZZERS ?= $(notdir $(basename $(wildcard fuzz/*.c)))
FUZZ_SECONDS ?= 600

.PHONY: fuzz run-fuzzers

fuzz:
	@sh tools/install-packages.sh $(wildcard tools/packages/build*.txt) tools/packages/fuzz.txt
	@$(SUBMAKE) -s run-fuzzers BUILD=$(BUILD)/fuzz CC=clang CXX=clang++ SANITIZE=1 CFLAGS='-O1 -g -fsanitize=fuzzer-no-link'

$(BUILD)/fuzz_%: $(BUILD)/obj/fuzz/%.o $(LIBRARY)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBRARY_LIBS)

run-fuzzer/%: $(BUILD)/fuzz_%
	@mkdir -p $(BUILD)/corpus/$*
	$< $(BUILD)/corpus/$* fuzz/seeds/$* -seed=1 -max_total_time=$(FUZZ_SECONDS) -timeout=20 \
		-artifact_prefix=$(BUILD)/$*- >$(BUILD)/$*.log 2>&1 || { tail -n 50 $(BUILD)/$*.log; exit 1; }
	@echo "fuzz $*: $$(tail -n 1 $(BUILD)/$*.log)"

run-fuzzers: $(addprefix run-fuzzer/,$(FUZZERS))
