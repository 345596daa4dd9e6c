$(BUILD)/tests/specialise: $(BUILD)/obj/tests/support/specialise.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBRARY_LIBS)

test-programs: $(BUILD)/tests/specialise
