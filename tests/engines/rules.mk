# Not a part of `make test`: it needs micromamba, to install SDL3 and wgpu-native from conda-forge.
ENGINES := $(BUILD)/engines
ENGINE_LIBRARIES := $(abspath $(ENGINES))/libraries
SDL3_SOURCES := $(wildcard examples/sdl3/*.c)
WEBGPU_SOURCES := $(wildcard tests/engines/webgpu/*.c)
# With the linter's targets, which need the same headers.
users_of = $(call objects,$(1)) $(addprefix tidy/,$(1))

.PHONY: test-engines engine-programs

# The system's headers come first: the environment has copies of some.
$(call users_of,$(SDL3_SOURCES) $(WEBGPU_SOURCES)): | $(ENGINE_LIBRARIES)/include/wgpu.h
$(call users_of,$(SDL3_SOURCES) $(WEBGPU_SOURCES)): private COMMON_FLAGS += \
	-Iruntime -isystem $(ENGINES)/sdl3 -idirafter $(ENGINE_LIBRARIES)/include
$(call users_of,$(SDL3_SOURCES)): $(ENGINES)/sdl3/matgen.h

$(ENGINE_LIBRARIES)/include/wgpu.h:
	@command -v micromamba >/dev/null || { echo "SDL3 and wgpu-native need micromamba on the PATH." >&2; exit 1; }
	micromamba create -q -y -p '$(ENGINE_LIBRARIES)' --override-channels -c conda-forge \
		sdl3=3.4.18 wgpu-native=27.0.4.0 webgpu-headers

$(ENGINES)/sdl3/matgen.h: $(BUILD)/matgen examples/sdl3/matgen.yaml $(wildcard examples/sdl3/materials/*)
	$(BUILD)/matgen build examples/sdl3 -q -o $(@D) --cache $(BUILD)/cache
	@touch $@

$(ENGINES)/sdl3-example: $(call objects,$(SDL3_SOURCES))
	$(LINK) -o $@ $^ $(ENGINE_LIBRARIES)/lib/libSDL3.so -Wl,-rpath,$(ENGINE_LIBRARIES)/lib $(ZSTD_LIBS) -lm

$(ENGINES)/webgpu-player: $(call objects,$(WEBGPU_SOURCES))
	$(LINK) -o $@ $^ $(ENGINE_LIBRARIES)/lib/libwgpu_native.so -Wl,-rpath,$(ENGINE_LIBRARIES)/lib $(ZSTD_LIBS) -ljansson

engine-programs: all $(ENGINES)/sdl3-example $(ENGINES)/webgpu-player

test-engines:
	@sh tools/install-packages.sh $(wildcard tools/packages/build*.txt) tools/packages/test.txt tools/packages/test-adopt.txt
	@$(SUBMAKE) engine-programs
	MATGEN_BUILD='$(abspath $(BUILD))' $(PYTHON) -m pytest -q -n $(JOBS) --dist loadgroup $(or $(TESTS),tests/engines)
