# `make vulkan-example` builds the example from the checkout, and draws build/vulkan/scene.png.

VULKAN := $(BUILD)/vulkan
VULKAN_SOURCES := $(wildcard examples/vulkan/*.c)
VULKAN_OBJECTS := $(call objects,$(VULKAN_SOURCES))
VULKAN_FLAGS = -Iruntime -isystem $(VULKAN)

.PHONY: vulkan-example

$(VULKAN)/matgen.h: $(BUILD)/matgen examples/vulkan/matgen.yaml $(wildcard examples/vulkan/materials/*)
	$(BUILD)/matgen build examples/vulkan -q -o $(VULKAN) --cache $(BUILD)/cache
	@touch $@

$(VULKAN_OBJECTS) $(addprefix tidy/,$(VULKAN_SOURCES)): $(VULKAN)/matgen.h
$(VULKAN_OBJECTS) $(addprefix tidy/,$(VULKAN_SOURCES)): private COMMON_FLAGS += $(VULKAN_FLAGS)

$(BUILD)/vulkan-example: $(VULKAN_OBJECTS)
	$(LINK) -o $@ $^ $$(pkg-config --libs vulkan libpng libzstd) -lm

vulkan-example: $(BUILD)/vulkan-example
	$< $(VULKAN)/spirv.pack $(VULKAN)/scene.png

test-programs: $(BUILD)/vulkan-example
