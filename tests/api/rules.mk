# For `make test-windows`: the DLL, and beside it a stand-in for matgen.
WINDOWS_LIBRARY := $(BUILD)/windows/library

$(WINDOWS_LIBRARY)/libmatgen.dll: $(wildcard api/client* base/os/*_host.c base/os/*.h api/*.h)
	@mkdir -p $(@D)
	$(MINGW_CC) -std=c11 $(CROSS_FLAGS) -O1 -DMATGEN_API='$(DLL_EXPORT)' $(DLL_FLAGS) -o $@ $(filter %.c,$^) -pthread

$(WINDOWS_LIBRARY)/matgen.exe: tests/api/stand_in.c $(WINDOWS_LIBRARY)/libmatgen.dll $(wildcard base/*.[ch] base/os/*)
	$(MINGW_CC) -std=c11 $(CROSS_FLAGS) -DXXH_INLINE_ALL -static -pthread -o $@ $< $(CHECKED_BASE) $(@D)/libmatgen.dll.a

$(WINDOWS_LIBRARY)/matgen.exe: | $(BUILD)/cross/include
windows-tools: $(WINDOWS_LIBRARY)/matgen.exe
