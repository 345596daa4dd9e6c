# `make cross-check` compiles every source for Windows, with mingw-w64, and for macOS, with zig from
# conda-forge. The libraries' headers are Debian's; nothing is linked.
CROSS := $(BUILD)/cross
ZIG := $(CROSS)/zig/bin/zig
MINGW_CC := x86_64-w64-mingw32-gcc
BORROWED_HEADERS := assimp cglm epoxy EGL KHR shaderc spirv spirv-tools spirv_cross \
	jansson.h jansson_config.h libpng16/png.h libpng16/pngconf.h libpng16/pnglibconf.h sqlite3.h xxhash.h yaml.h zstd.h
CROSS_FLAGS = -I. -D_GNU_SOURCE -isystem $(CROSS)/include -isystem $(CROSS)/include/spirv_cross -DEGL_NO_X11 -Wall -Wextra -Werror
PORTABLE_SOURCES = $(LIBRARY_SOURCES) $(wildcard api/*.c cli/*.c preview/*.c packaging/*.c)
standard = $(if $(filter %.cpp,$(1)),-std=c++17,-std=c11)

.PHONY: cross-check cross-compile

$(CROSS)/include:
	@mkdir -p $@
	@ln -s $(addprefix /usr/include/,$(BORROWED_HEADERS)) /usr/include/$$($(CC) -print-multiarch)/curl $@

$(ZIG):
	@command -v micromamba >/dev/null || { echo "'make cross-check' needs micromamba on the PATH." >&2; exit 1; }
	micromamba create -q -y -p '$(abspath $(CROSS))/zig' --override-channels -c conda-forge zig=0.15.2

for-windows/%: | $(CROSS)/include
	$(MINGW_CC) $(call standard,$*) $(CROSS_FLAGS) -fsyntax-only $*

for-macos/%: | $(CROSS)/include $(ZIG)
	@mkdir -p $(dir $(CROSS)/macos/$*)
	ZIG_GLOBAL_CACHE_DIR=$(CROSS)/cache $(ZIG) $(if $(filter %.cpp,$*),c++,cc) -target aarch64-macos.11.0 -O0 -g0 -fno-sanitize=all \
		$(call standard,$*) $(CROSS_FLAGS) -c -o $(CROSS)/macos/$*.o $*

cross-compile: $(addprefix for-windows/,$(PORTABLE_SOURCES)) $(addprefix for-macos/,$(PORTABLE_SOURCES))

cross-check:
	@sh tools/install-packages.sh $(wildcard tools/packages/build*.txt) tools/packages/cross.txt
	@$(SUBMAKE) cross-compile

tidy/base/os/windows_%: TIDY_FLAGS = --target=x86_64-w64-mingw32 -isystem /usr/x86_64-w64-mingw32/include

# The same checks run natively in `make test`, and under Wine in `make test-windows`.
$(BUILD)/tests/base_checks: $(BUILD)/obj/tests/portable/base_checks.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBRARY_LIBS)

$(BUILD)/tests/loader_walk: $(BUILD)/obj/tests/portable/loader_walk.o
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(ZSTD_LIBS)

CHECKED_BASE := $(patsubst %,base/%.c,arena fs hash map os/pages path str subprocess threads workers) $(wildcard base/os/windows_*.c)
$(BUILD)/windows/base_checks.exe: $(CHECKED_BASE) $(wildcard base/*.h base/os/*.h)
$(BUILD)/windows/loader_walk.exe: runtime/matgen_pack.h
$(BUILD)/windows/%.exe: tests/portable/%.c | $(CROSS)/include
	@mkdir -p $(@D)
	$(MINGW_CC) -std=c11 $(CROSS_FLAGS) -DXXH_INLINE_ALL -O1 -static -pthread -o $@ $(filter %.c,$^)

test-programs: $(BUILD)/tests/base_checks
windows-tools: $(BUILD)/windows/base_checks.exe $(BUILD)/windows/loader_walk.exe $(BUILD)/tests/loader_walk
