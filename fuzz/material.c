#include "fuzz/load.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_load("no-such-folder/input.mat.yaml", data, size, NULL);
    return 0;
}
