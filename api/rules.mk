# libmatgen, the shared library. It is a client of the program, and links nothing but the C library.
ABI := 1
CLIENT_SOURCES := $(wildcard api/client*.c base/os/*_host.c)
DLL_EXPORT := __declspec(dllexport)
DLL_FLAGS = -shared -static -Wl,--out-implib,$@.a

# SHARED is the file, which is installed in SHARED_FOLDER. Linkers look for SHARED_FOR_LINKING.
ifeq ($(SYSTEM),windows)
SHARED := libmatgen.dll
SHARED_FOLDER := bin
SHARED_FOR_LINKING := libmatgen.dll.a
SHARED_EXPORT := $(DLL_EXPORT)
SHARED_FLAGS = $(DLL_FLAGS)
else ifeq ($(SYSTEM),macos)
SHARED := libmatgen.$(ABI).dylib
SHARED_FOR_LINKING := libmatgen.dylib
SHARED_FLAGS = -dynamiclib -install_name @rpath/$(SHARED)
else
SHARED := libmatgen.so.$(ABI)
SHARED_FOR_LINKING := libmatgen.so
SHARED_FLAGS = -shared -Wl,-soname,$(SHARED)
endif
SHARED_FOLDER ?= lib
SHARED_EXPORT ?= __attribute__((visibility("default")))

$(BUILD)/shared/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -fPIC -fvisibility=hidden -DMATGEN_API='$(SHARED_EXPORT)' -c -o $@ $<

$(BUILD)/$(SHARED): $(CLIENT_SOURCES:%.c=$(BUILD)/shared/%.o)
	$(CC) $(MODE_FLAGS) $(LDFLAGS) $(SHARED_FLAGS) -o $@ $^ -pthread
	$(if $(filter lib,$(SHARED_FOLDER)),@ln -sf $(SHARED) $(BUILD)/$(SHARED_FOR_LINKING))

all: $(BUILD)/$(SHARED)
