// Checks the container of a TrueType or OpenType font. HarfBuzz is safe with any bytes, but takes
// a table that is missing or cut short for an empty one, and the text would just come out blank.
#include "text/font.h"
#include "text/table.h"

enum {
    HEADER_SIZE = 12,
    RECORD_SIZE = 16,
    HEAD_MAGIC = 0x5f0f3cf5,
};

typedef struct face {
    assay_table file;
    const uint8_t *records;
    uint32_t record_count;
    assay_error *error;
} face;

static uint32_t big_endian(const uint8_t *bytes, size_t size) {
    return assay_table_read(&(assay_table){bytes, size}, 0, size);
}

static bool has_tag(const uint8_t *bytes, const char *tag) {
    return !memcmp(bytes, tag, 4);
}

/// A table that is not there has no bytes. One that passes the end of the file is an error.
static assay_status find_table(const face *font, const char *tag, assay_table *found) {
    *found = (assay_table){0};
    for (uint32_t i = 0; i < font->record_count; i++) {
        const uint8_t *record = font->records + i * RECORD_SIZE;
        if (!has_tag(record, tag))
            continue;
        const size_t offset = big_endian(record + 8, 4), size = big_endian(record + 12, 4);
        if (offset + size > font->file.size)
            return assay_fail(font->error, ASSAY_ERROR_FORMAT,
                              "the font is cut short: its '%s' table ends at byte %zu of %zu", tag,
                              offset + size, font->file.size);
        *found = (assay_table){font->file.bytes + offset, size};
    }
    return ASSAY_OK;
}

static assay_status require_table(const face *font, const char *tag, size_t size,
                                  assay_table *found) {
    ASSAY_TRY(find_table(font, tag, found));
    if (!found->bytes || found->size < size)
        return assay_fail(font->error, ASSAY_ERROR_FORMAT, "the font's '%s' table is %s", tag,
                          found->bytes ? "too short" : "missing");
    return ASSAY_OK;
}

static assay_status check_glyph_offsets(const face *font, assay_table glyf, uint32_t glyph_count,
                                        bool are_long) {
    const size_t width = are_long ? 4 : 2;
    assay_table loca;
    ASSAY_TRY(require_table(font, "loca", (glyph_count + 1) * width, &loca));
    for (uint32_t glyph = 0; glyph < glyph_count; glyph++) {
        const size_t start = big_endian(loca.bytes + glyph * width, width);
        const size_t end = big_endian(loca.bytes + (glyph + 1) * width, width);
        if (start > end || (are_long ? end : 2 * end) > glyf.size)
            return assay_fail(font->error, ASSAY_ERROR_FORMAT,
                              "glyph %u lies outside the font's 'glyf' table", glyph);
    }
    return ASSAY_OK;
}

/// HarfBuzz reads the pictures of an 'sbix' table only if they are PNG.
static assay_status check_picture_types(const face *font, assay_table sbix, uint32_t glyph_count) {
    const size_t strike = assay_table_read(&sbix, 8, 4);
    for (size_t glyph = 0; glyph < glyph_count && !sbix.damaged; glyph++) {
        const size_t start = assay_table_read(&sbix, strike + 4 + 4 * glyph, 4);
        const size_t end = assay_table_read(&sbix, strike + 8 + 4 * glyph, 4);
        const size_t type = strike + start + 4;
        if (start < end && assay_table_read(&sbix, type, 4) &&
            !has_tag(sbix.bytes + type, "png ") && !has_tag(sbix.bytes + type, "dupe"))
            return assay_fail(font->error, ASSAY_ERROR_UNSUPPORTED,
                              "the font's 'sbix' table has '%.4s' pictures, and only PNG is read",
                              (const char *)sbix.bytes + type);
    }
    if (sbix.damaged)
        return assay_fail(font->error, ASSAY_ERROR_FORMAT, "the font's 'sbix' table is damaged");
    return ASSAY_OK;
}

static assay_status check_glyphs(const face *font, uint32_t glyph_count, bool offsets_are_long) {
    assay_table glyf, cff, cff2, sbix, cblc, other;
    ASSAY_TRY(find_table(font, "sbix", &sbix));
    if (sbix.bytes)
        ASSAY_TRY(check_picture_types(font, sbix, glyph_count));
    ASSAY_TRY(find_table(font, "CBLC", &cblc));
    if (cblc.bytes)
        ASSAY_TRY(require_table(font, "CBDT", 4, &other));
    ASSAY_TRY(find_table(font, "glyf", &glyf));
    ASSAY_TRY(find_table(font, "CFF ", &cff));
    ASSAY_TRY(find_table(font, "CFF2", &cff2));
    if (glyf.bytes)
        return check_glyph_offsets(font, glyf, glyph_count, offsets_are_long);
    if (cff.bytes || cff2.bytes || sbix.bytes || cblc.bytes)
        return ASSAY_OK;
    return assay_fail(font->error, ASSAY_ERROR_UNSUPPORTED,
                      "the font has no outlines or colour bitmaps: no 'glyf', 'CFF ', 'CFF2', "
                      "'CBLC' or 'sbix' table");
}

static assay_status check_tables(const face *font) {
    assay_table head, maxp, hhea, other;
    ASSAY_TRY(require_table(font, "head", 54, &head));
    ASSAY_TRY(require_table(font, "maxp", 6, &maxp));
    ASSAY_TRY(require_table(font, "hhea", 36, &hhea));
    ASSAY_TRY(require_table(font, "hmtx", (size_t)4 * big_endian(hhea.bytes + 34, 2), &other));
    ASSAY_TRY(require_table(font, "cmap", 4, &other));
    static const char *const optional[] = {"GDEF", "GSUB", "GPOS", "kern", "OS/2", "COLR", "CPAL",
                                           "SVG ", "fvar", "avar", "gvar", "HVAR", "MVAR"};
    for (size_t i = 0; i < ASSAY_COUNT(optional); i++)
        ASSAY_TRY(find_table(font, optional[i], &other));
    const uint32_t units_per_em = big_endian(head.bytes + 18, 2);
    if (big_endian(head.bytes + 12, 4) != HEAD_MAGIC || units_per_em < 16 || units_per_em > 16384)
        return assay_fail(font->error, ASSAY_ERROR_FORMAT, "the font's 'head' table is damaged");
    return check_glyphs(font, big_endian(maxp.bytes + 4, 2), big_endian(head.bytes + 50, 2) != 0);
}

static assay_status fail_cut_short(assay_error *error) {
    return assay_fail(error, ASSAY_ERROR_FORMAT, "the font is cut short in its list of tables");
}

assay_status assay_sfnt_check(const uint8_t *bytes, size_t size, uint32_t face_index,
                              assay_error *error) {
    const bool has_header = size >= HEADER_SIZE;
    if (has_header && (has_tag(bytes, "wOFF") || has_tag(bytes, "wOF2")))
        return assay_fail(error, ASSAY_ERROR_UNSUPPORTED,
                          "this is a WOFF font: convert it to TrueType or OpenType");
    const bool is_collection = has_header && has_tag(bytes, "ttcf");
    if (!has_header || !(is_collection || has_tag(bytes, "\0\1\0\0") || has_tag(bytes, "true") ||
                         has_tag(bytes, "OTTO")))
        return assay_fail(error, ASSAY_ERROR_FORMAT,
                          "this is no TrueType, OpenType or BMFont file");
    const uint32_t face_count = is_collection ? big_endian(bytes + 8, 4) : 1;
    if (face_index >= face_count)
        return assay_fail(error, ASSAY_ERROR_NOT_FOUND, "there is no face %u: the file holds %u",
                          face_index, face_count);
    const size_t entry = HEADER_SIZE + (size_t)4 * face_index;
    if (is_collection && entry + 4 > size)
        return fail_cut_short(error);
    const size_t start = is_collection ? big_endian(bytes + entry, 4) : 0;
    if (start + HEADER_SIZE > size)
        return fail_cut_short(error);
    const face font = {
        {bytes, size}, bytes + start + HEADER_SIZE, big_endian(bytes + start + 4, 2), error};
    if (start + HEADER_SIZE + (size_t)font.record_count * RECORD_SIZE > size)
        return fail_cut_short(error);
    return check_tables(&font);
}
