/// What the fuzzers of files share: each input is opened as `assay render` would, and played.
#pragma once

#include <stddef.h>
#include <stdint.h>

/// Plays the first frames of a file of this name and contents. Aborts if a failure has no message,
/// or if a block of memory or a GL object is left behind.
void fuzz_play(const char *name, const uint8_t *bytes, size_t size);

/// libFuzzer's entry point.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
