/// Reads the big-endian numbers of a font's table, and never past its end.
#pragma once

#include "base/common.h"

/// The first failure sticks, so one check at the end does.
typedef struct assay_table {
    const uint8_t *bytes;
    size_t size;
    bool damaged;
} assay_table;

/// The number of `size` bytes at `at`. Past the end it is 0, and the table is damaged.
static inline uint32_t assay_table_read(assay_table *table, size_t at, size_t size) {
    if (at > table->size || size > table->size - at) {
        table->damaged = true;
        return 0;
    }
    uint32_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | table->bytes[at + i];
    return value;
}

/// The same, for a number with a sign.
static inline int32_t assay_table_read_signed(assay_table *table, size_t at, size_t size) {
    const int64_t sign = (int64_t)1 << (8 * size - 1);
    return (int32_t)((assay_table_read(table, at, size) ^ sign) - sign);
}
