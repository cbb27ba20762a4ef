/// Base64, in which maps and models embed their binary data.
#pragma once

#include "assay/error.h"

/// Decodes `length` characters into `bytes`, which has room for `length * 3 / 4`, and writes how
/// many there are to `size`. White space is skipped, and padding is optional.
ASSAY_API assay_status assay_base64_decode(const char *text, size_t length, uint8_t *bytes,
                                           size_t *size, assay_error *error);
