// Fuzzes sequences of GL calls.
#include "fakegl/sequences/player.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    player_observe(&(fakegl_driver_desc){.threads = 1}, bytes, size);
    return 0;
}
