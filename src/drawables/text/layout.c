// Text layout. Each paragraph is broken into shaped lines; then, with the block's size known, their
// glyphs are placed. Lengths are in pixels until the quads are written.
#include "text/layout.h"

#include "base/weights.h"
#include "common/common.h"
#include "text/setter.h"

static double to_pixel(double length) {
    return floor(length + 0.5);
}

static assay_status place_glyph(const assay_setter *job, assay_font *font, const assay_glyph *glyph,
                                assay_point pen, assay_text_layout *layout) {
    assay_glyph_quads quads;
    ASSAY_TRY(assay_font_place_glyph(font, glyph->id, job->size,
                                     assay_point_along(pen, glyph->offset, job->size), &quads,
                                     job->error));
    layout->metrics.glyph_count += quads.count > 0;
    layout->metrics.missing_count += glyph->id == ASSAY_MISSING_GLYPH;
    const float scale = (float)job->scale;
    for (assay_glyph_image *quad = quads.items; quad < quads.items + quads.count; quad++) {
        quad->place = (assay_bounds){quad->place.min_x / scale, quad->place.min_y / scale,
                                     quad->place.max_x / scale, quad->place.max_y / scale};
        layout->ink = assay_bounds_union(layout->ink, quad->place);
        if (!ASSAY_PUSH(&layout->quads, *quad))
            return assay_fail_memory(job->error);
    }
    return ASSAY_OK;
}

static assay_status place_cluster(const assay_setter *job, const assay_cluster *cluster,
                                  assay_point pen, assay_text_layout *layout) {
    for (uint32_t i = cluster->first_glyph; i < cluster->end_glyph; i++) {
        const assay_glyph *glyph = &job->set.glyphs.items[i];
        ASSAY_TRY(
            place_glyph(job, assay_block_font(job->block, cluster->font), glyph, pen, layout));
        pen.x += glyph->advance * job->size;
    }
    return ASSAY_OK;
}

/// `start` is at the block's left edge, on the baseline; `spare` is what the line leaves of its
/// width.
static assay_status place_line(const assay_setter *job, const assay_text_line *row,
                               assay_point start, double spare, assay_text_layout *layout) {
    const assay_cluster *clusters = job->ordered.items;
    const assay_text_align align = job->block->align;
    size_t spaces = 0;
    for (size_t i = row->first; align == ASSAY_ALIGN_JUSTIFY && row->wrapped && i < row->end; i++)
        spaces += clusters[i].is_space;
    if (align == ASSAY_ALIGN_CENTER)
        start.x += to_pixel(spare / 2);
    else if (align == ASSAY_ALIGN_RIGHT ||
             (row->right_to_left && align != ASSAY_ALIGN_LEFT && !spaces))
        start.x += to_pixel(spare);
    if (layout->baselines)
        layout->baselines[row - job->lines.items] =
            (assay_text_baseline){{(float)(start.x / job->scale), (float)(start.y / job->scale)},
                                  (float)((row->width + (spaces ? spare : 0)) / job->scale)};
    for (size_t i = row->first; i < row->end; i++) {
        const assay_cluster *next = i + 1 < row->end ? &clusters[i + 1] : NULL;
        ASSAY_TRY(place_cluster(job, &clusters[i], start, layout));
        start.x += assay_cluster_advance(job, &job->set, &clusters[i], next) +
                   (spaces && clusters[i].is_space ? spare / (double)spaces : 0);
    }
    return ASSAY_OK;
}

static assay_status place_lines(const assay_setter *job, assay_text_layout *layout) {
    const assay_font *font = job->block->font;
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
        const assay_text_line *row = &job->lines.items[i];
        const assay_point start = {corner.x,
                                   corner.y + to_pixel(first_baseline + step * (double)i)};
        ASSAY_TRY(place_line(job, row, start, width - row->width, layout));
    }
    return ASSAY_OK;
}

static assay_status set_block(assay_setter *job, assay_text_layout *layout) {
    const char *text = job->block->text && *job->block->text ? job->block->text : NULL;
    ASSAY_TRY(assay_apply_variations(job->block, job->error));
    while (text) {
        ASSAY_TRY(assay_paragraph_read(&job->paragraph, job->block, &text, job->error));
        ASSAY_TRY(assay_break_paragraph(job));
    }
    return place_lines(job, layout);
}

static void free_setter(assay_setter *job) {
    assay_paragraph_free(&job->paragraph);
    assay_map_free(&job->font_choices);
    ASSAY_ARRAY_FREE(&job->measured.glyphs);
    ASSAY_ARRAY_FREE(&job->measured.clusters);
    ASSAY_ARRAY_FREE(&job->set.glyphs);
    ASSAY_ARRAY_FREE(&job->set.clusters);
    ASSAY_ARRAY_FREE(&job->order);
    ASSAY_ARRAY_FREE(&job->ordered);
    ASSAY_ARRAY_FREE(&job->lines);
}

assay_status assay_text_lay_out(const assay_text_block *block, assay_text_layout *layout,
                                assay_error *error) {
    const double scale = assay_or_one(block->resolution);
    assay_setter job = {block,
                        error,
                        scale,
                        (float)((block->size > 0 ? block->size : block->font->own_size) * scale),
                        block->letter_spacing * scale,
                        block->width > 0 ? block->width * scale : INFINITY};
    assay_work_add(assay_resources_work(block->font->resources), ASSAY_WORK_TEXT,
                   ASSAY_WEIGHT_TEXT +
                       (block->text ? strlen(block->text) : 0) * ASSAY_WEIGHT_TEXT_BYTE);
    layout->quads.count = 0;
    layout->ink = assay_bounds_empty();
    const assay_status status = set_block(&job, layout);
    free_setter(&job);
    return status;
}
