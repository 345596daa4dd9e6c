# Gives the linter the header that the guide's program includes.

OPENGL := $(BUILD)/opengl

$(OPENGL)/matgen.h: $(BUILD)/matgen examples/opengl/matgen.yaml examples/opengl/materials/rock.mat.yaml
	$(BUILD)/matgen build examples/opengl -q -o $(OPENGL) --cache $(BUILD)/cache
	@touch $@

tidy/examples/opengl/main.c: $(OPENGL)/matgen.h
tidy/examples/opengl/main.c: private COMMON_FLAGS += -DEGL_NO_X11 -Iruntime -isystem $(OPENGL)
