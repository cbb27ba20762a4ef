// Fuzzes scene files.
#include "play.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_play("input.json", bytes, size);
    return 0;
}
