SPIRV_PROGRAMS := $(BUILD)/tests/specialise $(BUILD)/tests/narrow

$(SPIRV_PROGRAMS): $(BUILD)/tests/%: $(BUILD)/obj/tests/support/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBRARY_LIBS)

test-programs: $(SPIRV_PROGRAMS)
