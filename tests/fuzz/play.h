/// What the fuzzers of files share: each input is opened as `assay render` would, and played.
#pragma once

#include <stddef.h>
#include <stdint.h>

/// Plays the first frames of a file of this name and contents. A path inside it leads to the file
/// of the same name in golden/scenes or tests/fuzz/seeds, and nowhere else. Aborts if a failure has
/// no message, or if a block of memory or a GL object is left behind.
void fuzz_play(const char *name, const uint8_t *bytes, size_t size);

/// libFuzzer's entry point.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
