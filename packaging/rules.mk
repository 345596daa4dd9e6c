# `make install`, `make uninstall`, `make deb` and `make dist`.

PREFIX ?= /usr/local
INSTALL ?= install
PACKAGED := $(patsubst packaging/templates/%,$(BUILD)/packaging/%,$(wildcard packaging/templates/*))

.PHONY: install uninstall deb dist

# `sudo make install` then has nothing left to build.
all: $(PACKAGED)

$(BUILD)/describe: $(call objects,packaging/describe.c $(filter-out cli/main.c,$(wildcard cli/*.c))) $(LIBRARY)
	$(LINK) -o $@ $^ $(LIBRARY_LIBS)

$(BUILD)/packaging/%: packaging/templates/% $(BUILD)/describe
	@mkdir -p $(@D)
	$(BUILD)/describe $< >$@

# Applies $(1) to each installed file, as: mode or "link", source, path below the prefix.
# `matgen preview` looks for matgen-preview, which is built where there is GL, beside matgen.
in_folder = $(foreach file,$(3),$(call $(1),$(2),$(file),$(4)/$(notdir $(file))))
define installed
$(call in_folder,$(1),755,$(BUILD)/matgen $(if $(PREVIEW_CFLAGS),$(BUILD)/matgen-preview),bin)
$(call in_folder,$(1),644,runtime/matgen_pack.h api/libmatgen.h,include)
$(call in_folder,$(1),$(if $(filter bin,$(SHARED_FOLDER)),755,644),$(BUILD)/$(SHARED),$(SHARED_FOLDER))
$(call $(1),$(if $(filter bin,$(SHARED_FOLDER)),644,link),$(BUILD)/$(SHARED_FOR_LINKING),lib/$(SHARED_FOR_LINKING))
$(call in_folder,$(1),644,$(BUILD)/packaging/matgen.pc,lib/pkgconfig)
$(call in_folder,$(1),644,packaging/matgen-config.cmake $(BUILD)/packaging/matgen-config-version.cmake,lib/cmake/matgen)
$(call in_folder,$(1),644,$(wildcard schema/*.schema.json),share/matgen/schema)
$(call in_folder,$(1),644,$(BUILD)/packaging/matgen.1,share/man/man1)
$(call $(1),644,$(BUILD)/packaging/matgen.bash,share/bash-completion/completions/matgen)
$(call $(1),644,$(BUILD)/packaging/matgen.zsh,share/zsh/site-functions/_matgen)
$(call in_folder,$(1),644,$(BUILD)/packaging/matgen.fish,share/fish/vendor_completions.d)
$(foreach file,$(MANUAL),$(call $(1),644,$(file),share/doc/matgen/$(file)))
endef
MANUAL = LICENSE runtime/pack-format.md $(wildcard README.md) \
	$(shell find docs examples -type f ! -path '*/.*' ! -path '*/matgen-out/*' ! -name rules.mk)

define install_file
@$(INSTALL) -d '$(DESTDIR)$(PREFIX)/$(dir $(3))' && $(if $(filter link,$(1)),ln -sf $(SHARED),$(INSTALL) -m $(1) $(2)) '$(DESTDIR)$(PREFIX)/$(3)'

endef
define remove_file
@rm -f '$(DESTDIR)$(PREFIX)/$(3)'

endef

install: all
	$(call installed,install_file)

uninstall:
	$(call installed,remove_file)

DEB_FOLDER ?= $(BUILD)
DIST_FOLDER ?= $(BUILD)
MAINTAINER ?= $(or $(DEBFULLNAME),$(shell id -un)) <$(or $(DEBEMAIL),$(shell id -un)@$(shell uname -n))>
# What the programs hold of other projects: static libraries, and headers that are code.
header_path = $(filter %/$(1),$(shell $(CC) $(COMMON_FLAGS) $(PREVIEW_CFLAGS) -M -include $(1) -xc /dev/null))
BUILT_IN = $(filter %.a,$(TOOLCHAIN_FILES)) $(call header_path,spirv/unified1/spirv.h) \
	$(if $(PREVIEW_CFLAGS),$(call header_path,cglm/cglm.h))

deb: export MAINTAINER := $(MAINTAINER)
deb: all
	@MAKE='$(MAKE)' sh packaging/deb.sh '$(DEB_FOLDER)' $(BUILT_IN)

dist: all
	@MAKE='$(MAKE)' sh packaging/dist.sh $(SYSTEM) '$(DIST_FOLDER)' $(BUILT_IN)
