// Text layout. Each paragraph is shaped in runs, its clusters are broken into lines, and each line
// is put in visual order; then, with the block's size known, the glyphs are placed. Lengths are in
// pixels until the quads are written.
#include "text/layout.h"

#include "base/text.h"
#include "common/common.h"
#include "text/unicode.h"

enum {
    TAB_SPACES = 4,
    LINE_SEPARATOR = 0x2028,
    PARAGRAPH_SEPARATOR = 0x2029,
};

/// A line that is meant to fit exactly does, however its advances were rounded.
static const double FIT_SLACK = 1.0 / 1024;

/// Glyphs that stay together, such as a letter with its accents, or a ligature.
typedef struct cluster {
    size_t first_glyph, end_glyph;
    double advance; ///< with the letter spacing
    uint8_t level;
    bool is_space, may_start_line;
} cluster;

typedef struct line {
    size_t first, end; ///< among the clusters
    double width;
    bool right_to_left, wrapped;
} line;

typedef struct setter {
    const assay_text_block *block;
    assay_font *font;
    assay_error *error;
    double scale; ///< pixels to a unit
    float size;
    double spacing, limit;
    ASSAY_ARRAY(uint32_t) characters; ///< of one paragraph
    ASSAY_ARRAY(assay_character_role) roles;
    assay_glyphs glyphs;
    ASSAY_ARRAY(cluster) clusters;
    ASSAY_ARRAY(line) lines;
} setter;

// Shaping

/// Decodes up to the next line end or the end of the text, and moves past it; to NULL at the end.
static bool read_paragraph(setter *job, const char **text) {
    job->characters.count = 0;
    while (**text) {
        const uint32_t character = assay_utf8_next(text);
        *text += character == '\r' && **text == '\n';
        if (character == '\n' || character == '\r' || character == LINE_SEPARATOR ||
            character == PARAGRAPH_SEPARATOR)
            return true;
        for (int i = 0; i < (character == '\t' ? TAB_SPACES : 1); i++) {
            if (!ASSAY_PUSH(&job->characters, character == '\t' ? ' ' : character))
                return false;
        }
    }
    *text = NULL;
    return true;
}

static bool add_clusters(setter *job, size_t first_glyph, uint8_t level) {
    const uint32_t *characters = job->characters.items;
    for (size_t i = first_glyph; i < job->glyphs.count; i++) {
        const assay_glyph *glyph = &job->glyphs.items[i];
        const uint32_t at = glyph->character;
        const bool starts = i == first_glyph || at != glyph[-1].character;
        if (starts &&
            !ASSAY_PUSH(&job->clusters,
                        (cluster){i, i, job->spacing, level, assay_is_space(characters[at]),
                                  at > 0 && assay_may_break(characters[at - 1], characters[at])}))
            return false;
        cluster *last = &job->clusters.items[job->clusters.count - 1];
        last->end_glyph++;
        last->advance += glyph->advance * job->size;
    }
    return true;
}

static assay_status shape_runs(setter *job) {
    const assay_character_role *roles = job->roles.items;
    assay_run run = {job->characters.items, (uint32_t)job->characters.count,
                     .spaced = job->spacing != 0, .language = job->block->language,
                     .features = job->block->features};
    for (; run.first < run.paragraph_length; run.first = run.end) {
        const assay_character_role role = roles[run.first];
        while (run.end < run.paragraph_length && roles[run.end].script == role.script &&
               roles[run.end].level == role.level)
            run.end++;
        run.script = role.script;
        run.right_to_left = role.level % 2;
        const size_t first_glyph = job->glyphs.count;
        ASSAY_TRY(job->font->kind->shape(job->font, &run, &job->glyphs, job->error));
        if (!add_clusters(job, first_glyph, role.level))
            return assay_fail_memory(job->error);
    }
    return ASSAY_OK;
}

// Lines

/// The first cluster of the next line. A word that is wider than the block is broken anywhere.
static size_t find_break(const setter *job, size_t first) {
    double width = -job->spacing;
    size_t allowed = first;
    for (size_t i = first; i < job->clusters.count; i++) {
        const cluster *next = &job->clusters.items[i];
        allowed = next->may_start_line ? i : allowed;
        width += next->advance;
        if (width > job->limit + FIT_SLACK && !next->is_space && i > first)
            return allowed > first ? allowed : i;
    }
    return job->clusters.count;
}

/// Reverses each stretch of clusters at `level` or deeper.
static void reverse_stretches(cluster *clusters, const line *row, uint8_t level) {
    for (size_t first = row->first, end; first < row->end; first = end + 1) {
        for (end = first; end < row->end && clusters[end].level >= level;)
            end++;
        for (size_t left = first, right = end; left + 1 < right; left++, right--) {
            const cluster swapped = clusters[left];
            clusters[left] = clusters[right - 1];
            clusters[right - 1] = swapped;
        }
    }
}

static assay_status set_paragraph(setter *job) {
    if (!ASSAY_RESERVE(&job->roles, job->characters.count))
        return assay_fail_memory(job->error);
    const bool right_to_left = assay_paragraph_analyze(
        job->characters.items, (uint32_t)job->characters.count, job->roles.items);
    size_t first = job->clusters.count;
    ASSAY_TRY(shape_runs(job));
    cluster *clusters = job->clusters.items;
    do {
        const size_t next = find_break(job, first);
        line row = {first, next, 0, right_to_left, next < job->clusters.count};
        while (row.wrapped && row.end > first && clusters[row.end - 1].is_space)
            row.end--;
        for (size_t i = first; i < row.end; i++)
            row.width += clusters[i].advance - (i == first ? job->spacing : 0);
        reverse_stretches(clusters, &row, 2);
        reverse_stretches(clusters, &row, 1);
        if (!ASSAY_PUSH(&job->lines, row))
            return assay_fail_memory(job->error);
        first = next;
    } while (first < job->clusters.count);
    return ASSAY_OK;
}

// Placing

static double to_pixel(double length) {
    return floor(length + 0.5);
}

static assay_status place_glyph(const setter *job, const assay_glyph *glyph, assay_point pen,
                                assay_text_layout *layout) {
    assay_glyph_image quad;
    ASSAY_TRY(assay_font_place_glyph(job->font, glyph->id, job->size,
                                     assay_point_along(pen, glyph->offset, job->size), &quad,
                                     job->error));
    if (!quad.texture.id)
        return ASSAY_OK;
    const float scale = (float)job->scale;
    quad.place = (assay_bounds){quad.place.min_x / scale, quad.place.min_y / scale,
                                quad.place.max_x / scale, quad.place.max_y / scale};
    layout->ink = assay_bounds_union(layout->ink, quad.place);
    layout->metrics.glyph_count++;
    layout->metrics.missing_count += glyph->id == ASSAY_MISSING_GLYPH;
    return ASSAY_PUSH(&layout->quads, quad) ? ASSAY_OK : assay_fail_memory(job->error);
}

/// `start` is at the block's left edge, on the baseline; `spare` is what the line leaves of its
/// width.
static assay_status place_line(const setter *job, const line *row, assay_point start, double spare,
                               assay_text_layout *layout) {
    const cluster *clusters = job->clusters.items;
    const assay_text_align align = job->block->align;
    size_t spaces = 0;
    for (size_t i = row->first; align == ASSAY_ALIGN_JUSTIFY && row->wrapped && i < row->end; i++)
        spaces += clusters[i].is_space;
    if (align == ASSAY_ALIGN_CENTER)
        start.x += to_pixel(spare / 2);
    else if (align == ASSAY_ALIGN_RIGHT ||
             (row->right_to_left && align != ASSAY_ALIGN_LEFT && !spaces))
        start.x += to_pixel(spare);
    for (size_t i = row->first; i < row->end; i++) {
        assay_point pen = start;
        for (size_t g = clusters[i].first_glyph; g < clusters[i].end_glyph; g++) {
            ASSAY_TRY(place_glyph(job, &job->glyphs.items[g], pen, layout));
            pen.x += job->glyphs.items[g].advance * job->size;
        }
        start.x +=
            clusters[i].advance + (spaces && clusters[i].is_space ? spare / (double)spaces : 0);
    }
    return ASSAY_OK;
}

static assay_status place_lines(const setter *job, assay_text_layout *layout) {
    const assay_font *font = job->font;
    const assay_text_block *block = job->block;
    const double body = (font->ascent + font->descent) * job->size;
    const double step =
        block->line_height > 0 ? block->line_height * job->size : body + font->line_gap * job->size;
    const double height = step * (double)job->lines.count;
    double width = block->width * job->scale;
    for (size_t i = 0; block->width == 0 && i < job->lines.count; i++)
        width = fmax(width, job->lines.items[i].width);
    const assay_point corner = {to_pixel(-block->anchor.x * width),
                                to_pixel(-block->anchor.y * height)};
    layout->metrics =
        (assay_text_metrics){{(float)(corner.x / job->scale), (float)(corner.y / job->scale),
                              (float)(width / job->scale), (float)(height / job->scale)},
                             (uint32_t)job->lines.count};

    const double first_baseline = (step - body) / 2 + font->ascent * job->size;
    for (size_t i = 0; i < job->lines.count; i++) {
        const line *row = &job->lines.items[i];
        const assay_point start = {corner.x,
                                   corner.y + to_pixel(first_baseline + step * (double)i)};
        ASSAY_TRY(place_line(job, row, start, width - row->width, layout));
    }
    return ASSAY_OK;
}

static assay_status set_block(setter *job, assay_text_layout *layout) {
    const char *text = job->block->text && *job->block->text ? job->block->text : NULL;
    while (text) {
        if (!read_paragraph(job, &text))
            return assay_fail_memory(job->error);
        ASSAY_TRY(set_paragraph(job));
    }
    return place_lines(job, layout);
}

assay_status assay_text_lay_out(const assay_text_block *block, assay_text_layout *layout,
                                assay_error *error) {
    const double scale = assay_or_one(block->resolution);
    setter job = {block,
                  block->font,
                  error,
                  scale,
                  (float)((block->size > 0 ? block->size : block->font->own_size) * scale),
                  block->letter_spacing * scale,
                  block->width > 0 ? block->width * scale : INFINITY};
    layout->quads.count = 0;
    layout->ink = assay_bounds_empty();
    const assay_status status = set_block(&job, layout);
    ASSAY_ARRAY_FREE(&job.characters);
    ASSAY_ARRAY_FREE(&job.roles);
    ASSAY_ARRAY_FREE(&job.glyphs);
    ASSAY_ARRAY_FREE(&job.clusters);
    ASSAY_ARRAY_FREE(&job.lines);
    return status;
}
