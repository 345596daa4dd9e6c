# `make` builds and installs nothing. `make demo` and `make test` first install missing packages.
# A folder adds targets of its own in a rules.mk.

BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= /usr/bin/python3
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
# WERROR=1 makes warnings errors; SANITIZE=1 adds ASan and UBSan. Give either its own BUILD.
MODE_FLAGS := $(if $(SANITIZE),-fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
COMMON_FLAGS = -I. -D_GNU_SOURCE $(LIBRARY_CFLAGS) -Wall -Wextra $(if $(WERROR),-Werror) $(CPPFLAGS)
COMPILE = $(CC) -std=c11 $(COMMON_FLAGS) $(CFLAGS) $(MODE_FLAGS) -MMD -MP
LINK = $(CXX) $(MODE_FLAGS) $(LDFLAGS)
SUBMAKE = $(MAKE) --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$(JOBS))

# In the order of docs/architecture.md.
LAYERS := $(shell find base variants interface schema plan language generator compiler cache project \
	output schedule report api preview/web -type d)
LIBRARY_SOURCES := $(sort $(wildcard $(LAYERS:=/*.c) $(LAYERS:=/*.cpp)))
EMBEDDED := $(sort schema/passes.yaml interface/interface.yaml \
	$(shell find generator/shaders interface/bindings cli/starter $(wildcard */assets */*/assets) -type f))
objects = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(1)))
LIBRARY := $(BUILD)/libcore.a

.PHONY: all deps demo test test-programs run-tests lint format clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/matgen

# These goals work before the libraries are installed.
ifneq ($(filter-out deps demo test test-windows bench bench-kit bench-programs fuzz format clean,$(or $(MAKECMDGOALS),all)),)
include $(BUILD)/config.mk
endif

$(BUILD)/config.mk: tools/configure.sh
	@mkdir -p $(@D)
	@CC='$(CC)' CXX='$(CXX)' CPPFLAGS='$(CPPFLAGS)' LDFLAGS='$(LDFLAGS)' sh tools/configure.sh $(BUILD) >$@

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

$(BUILD)/obj/%.o: %.cpp
	@mkdir -p $(@D)
	$(CXX) -std=c++17 $(COMMON_FLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/embedded.c: tools/embed.sh $(EMBEDDED) $(sort $(dir $(EMBEDDED)))
	@sh tools/embed.sh $(EMBEDDED) >$@

# Each cached step has an identity, made of all that its code reaches: see cache/key.h. The objects
# stand for their sources and headers. shaderc cannot tell its version, so its bytes stand for that.
digest = $$(cat $(1) </dev/null | sha256sum | cut -c1-32)
CROSS_FILES = $(foreach file,$(TOOLCHAIN_FILES),$(if $(findstring spirv-cross,$(notdir $(file))),$(file)))
$(BUILD)/libraries.txt: $(BUILD)/config.mk $(TOOLCHAIN_FILES)
	@shaderc=$(call digest,$(filter-out $(CROSS_FILES),$(TOOLCHAIN_FILES))); \
	echo shaderc=$$shaderc spirv-tools=$$shaderc spirv_cross=$(call digest,$(CROSS_FILES)) $(LIBRARY_VERSIONS) >$@

$(BUILD)/steps.txt: tools/reach.awk $(BUILD)/libraries.txt $(call objects,$(LIBRARY_SOURCES)) $(BUILD)/embedded.c
	@awk -f $< -v libraries="$$(cat $(BUILD)/libraries.txt)" $(LIBRARY_SOURCES) embedded: $(EMBEDDED) >$@

$(BUILD)/identity.c: tools/identity.sh $(BUILD)/steps.txt
	@sh $< <$(BUILD)/steps.txt >$@

$(BUILD)/%.o: $(BUILD)/%.c
	$(COMPILE) -c -o $@ $<

$(LIBRARY): $(call objects,$(LIBRARY_SOURCES)) $(BUILD)/embedded.o $(BUILD)/identity.o
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/matgen: $(call objects,$(wildcard cli/*.c) $(if $(SANITIZE),,cli/allocator.cpp)) $(LIBRARY)
	$(LINK) -o $@ $^ $(if $(SANITIZE),,$(SPEED_LIBS)) $(LIBRARY_LIBS)

deps:
	@if command -v dpkg-query >/dev/null; then sh tools/install-packages.sh $(wildcard tools/packages/build*.txt); \
	elif command -v pacman >/dev/null && [ -n "$${MSYSTEM:-}" ] || command -v brew >/dev/null; then $$(sh tools/needs.sh); \
	else echo "Install your system's equivalents of tools/needs.txt." >&2; fi

demo: deps
	@$(SUBMAKE) all
	$(BUILD)/matgen build examples
	$(BUILD)/matgen report examples

UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/test_*.c))

$(BUILD)/tests/test_%: $(BUILD)/obj/tests/unit/test_%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBRARY_LIBS) -lcmocka

test-programs: all $(UNIT_TESTS)

test:
	@sh tools/install-packages.sh $(wildcard tools/packages/build*.txt tools/packages/test*.txt)
	@$(SUBMAKE) test-programs
	@$(MAKE) --no-print-directory run-tests

# TESTS picks some: make run-tests TESTS='tests/cache -k moved'
run-tests: test-programs
	MATGEN_BUILD='$(abspath $(BUILD))' $(PYTHON) -m pytest -q -n $(JOBS) --dist loadgroup $(or $(TESTS),tests)

C_FILES = $(shell git ls-files '*.c' '*.h' '*.cpp')
PYTHON_SOURCES = $(shell git ls-files '*.py' ':!tests')

format:
	clang-format -i $(C_FILES)

# One target a file, so that `make -j lint` runs them side by side: make tidy/base/str.c
# The analyser gets a third of its usual steps for each function, to keep CI under 15 minutes.
ANALYSER_FLAGS := -Xclang -analyzer-config -Xclang max-nodes=75000
tidy/%:
	@clang-tidy --quiet $* -- $(if $(filter %.cpp,$*),-std=c++17,-std=c11) $(COMMON_FLAGS) $(ANALYSER_FLAGS) $(TIDY_FLAGS) 2>/dev/null

lint: $(addprefix tidy/,$(filter-out %.h,$(if $(filter lint,$(MAKECMDGOALS)),$(C_FILES))))
	clang-format --dry-run -Werror $(C_FILES)
	$(if $(PYTHON_SOURCES),mypy --strict $(PYTHON_SOURCES))

clean:
	rm -rf $(BUILD)

include $(wildcard */rules.mk */*/rules.mk)
-include $(shell find $(BUILD) -type f -name '*.d' 2>/dev/null)
