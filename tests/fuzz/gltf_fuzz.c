// Fuzzes glTF models, as JSON or binary.
#include "play.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_play("input.gltf", bytes, size);
    return 0;
}
