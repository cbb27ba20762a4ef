// Fuzzes Tiled maps, as XML or JSON.
#include "play.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_play("input.tmx", bytes, size);
    return 0;
}
