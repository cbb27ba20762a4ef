/// The four encodings of a BMFont file, read as one list of records.
#pragma once

#include "base/memory.h"

/// The kinds of record that matter.
typedef enum assay_bmfont_tag {
    ASSAY_BMFONT_INFO,
    ASSAY_BMFONT_COMMON,
    ASSAY_BMFONT_PAGE,
    ASSAY_BMFONT_CHARS,
    ASSAY_BMFONT_CHAR,
    ASSAY_BMFONT_KERNING,
    ASSAY_BMFONT_DISTANCE_FIELD,
} assay_bmfont_tag;

/// One record. Its members are named as in the file, and only those of its kind are set.
typedef struct assay_bmfont_record {
    assay_bmfont_tag tag;
    int32_t size, smooth;
    int32_t line_height, base, packed;
    int32_t count;
    int32_t id, x, y, width, height, page;
    int32_t first, second;
    double xoffset, yoffset, xadvance, amount;
    double distance_range;
    const char *file, *field_type;
} assay_bmfont_record;

/// Takes one record.
typedef assay_status (*assay_bmfont_sink)(void *user, const assay_bmfont_record *record);

/// Whether the bytes start as a BMFont file does.
bool assay_bmfont_recognize(const uint8_t *bytes, size_t size);

/// Passes each record to `sink`. A failure, the sink's too, is reported with its place.
assay_status assay_bmfont_read(const uint8_t *bytes, size_t size, assay_bmfont_sink sink,
                               void *user, assay_error *error);
