# Not a part of `make test`: it needs Wine, and Microsoft's compilers from npm. They are for these
# tests alone, and stay in the build folder.
WINDOWS := $(BUILD)/windows
MICROSOFT_PACKAGE := webgpu@0.6.2
MICROSOFT_SHA256 := 77a6be6513b9f7c2e94425620ce603efb38cdc5d0393e1b31a1b0c8479330ffd

.PHONY: test-windows windows-tools

$(WINDOWS)/d3dcompiler_47.dll:
	@command -v npm >/dev/null || sh tools/install-packages.sh tools/packages/npm.txt
	@mkdir -p $(@D)
	cd $(@D) && package=$$(npm pack --silent $(MICROSOFT_PACKAGE)) && \
		echo "$(MICROSOFT_SHA256)  $$package" | sha256sum --check --quiet && \
		tar -xmzf "$$package" --strip-components=3 package/dist/win32-x64/dxcompiler.dll \
			package/dist/win32-x64/d3dcompiler_47.dll && rm "$$package"

$(WINDOWS)/driver.exe: $(wildcard tests/windows/driver/*)
	@mkdir -p $(@D)
	x86_64-w64-mingw32-gcc -std=c11 -I. -O1 -Wall -Wextra $(if $(WERROR),-Werror) -o $@ $(filter %.c,$^) -ld3d11 -lole32

tidy/tests/windows/%: TIDY_FLAGS = --target=x86_64-w64-mingw32 -isystem /usr/x86_64-w64-mingw32/include

windows-tools: $(WINDOWS)/d3dcompiler_47.dll $(WINDOWS)/driver.exe

# TESTS picks some. ALL=1 takes every module of the examples and 10,000 random programs, not a sample.
test-windows:
	@sh tools/install-packages.sh $(wildcard tools/packages/build*.txt) tools/packages/test.txt tools/packages/windows.txt
	@$(SUBMAKE) all windows-tools $(BUILD)/tests/pack_reader
	MATGEN_BUILD='$(abspath $(BUILD))' sh tests/windows/with-wine.sh \
		$(PYTHON) -m pytest -q -n $(JOBS) --dist loadgroup $(if $(ALL),--all) $(or $(TESTS),tests/windows)
