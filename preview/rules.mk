# The renderer is a program of its own, so matgen builds and runs where there is no GL.
PREVIEW_MODULES := epoxy cglm libpng assimp jansson yaml-0.1 libxxhash
PREVIEW_OBJECTS := $(call objects,$(wildcard preview/*.c))

ifeq ($(shell pkg-config --exists $(PREVIEW_MODULES) 2>/dev/null && echo found),found)
PREVIEW_CFLAGS := $(shell pkg-config --cflags $(PREVIEW_MODULES)) -DEGL_NO_X11
all: $(BUILD)/matgen-preview
else
.PHONY: no-preview
all: no-preview
no-preview:
	@echo "matgen-preview is not built: it needs libepoxy, cglm, libpng and assimp ('make deps')." >&2
endif

$(PREVIEW_OBJECTS): COMMON_FLAGS += $(PREVIEW_CFLAGS)
tidy/preview/%: TIDY_FLAGS += $(PREVIEW_CFLAGS)

$(BUILD)/matgen-preview: $(PREVIEW_OBJECTS) $(LIBRARY)
	$(LINK) -o $@ $^ $(shell pkg-config --libs $(filter-out cglm,$(PREVIEW_MODULES))) -lm
