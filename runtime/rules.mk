# Programs that use only the loader, as an engine does.
ZSTD_LIBS = $(shell pkg-config --libs libzstd)

$(BUILD)/pack_lookup: $(BUILD)/obj/bench/pack_lookup.o
	$(LINK) -o $@ $^ $(ZSTD_LIBS)

$(BUILD)/tests/pack_reader: $(BUILD)/obj/tests/support/pack_reader.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(ZSTD_LIBS) $(shell pkg-config --libs jansson libxxhash) -lm

$(BUILD)/tests/test_pack: $(BUILD)/obj/fuzz/pack.o
$(BUILD)/obj/tests/unit/test_pack.o: COMMON_FLAGS += -DRELEASED_PACKS='"$(CURDIR)/tests/releases/sets/01-b6d877c/output"'

test-programs: $(BUILD)/pack_lookup $(BUILD)/tests/pack_reader
