// Text objects: the choice of a font, and a block of text in the object's box.
#include "map.h"

#include "assay/scene_effects.h"
#include "assay/sprite.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/// A family of DejaVu, which stands in for those whose names have one of its `hints`.
typedef struct stand_in {
    const char *name, *generic, *file, *italic;
    const char *hints[4];
} stand_in;

static const stand_in stand_ins[] = {
    {"DejaVu Sans Mono", "monospace", "SansMono", "Oblique", {"mono", "courier", "consol"}},
    {"DejaVu Sans", "sans-serif", "Sans", "Oblique", {"sans"}},
    {"DejaVu Serif", "serif", "Serif", "Italic", {"serif", "times", "georgia"}},
};

static const stand_in *stand_in_for(const char *family) {
    for (size_t at = 0; at < sizeof stand_ins / sizeof *stand_ins; at++)
        for (const char *const *hint = stand_ins[at].hints; *hint; hint++)
            if (strcasestr(family, *hint))
                return &stand_ins[at];
    return &stand_ins[1];
}

/// Tiled takes a font of the machine that it runs on. Ours are the same files everywhere.
static assay_status load_stand_in(const assay_tilemap_desc *desc, const tiled_text *text,
                                  bool *warned, assay_font **font) {
    const stand_in *family = stand_in_for(text->family);
    char path[sizeof DEJAVU_DIR + 64];
    snprintf(path, sizeof path, "%s/DejaVu%s%s%s%s.ttf", DEJAVU_DIR, family->file,
             text->is_bold || text->is_italic ? "-" : "", text->is_bold ? "Bold" : "",
             text->is_italic ? family->italic : "");
    void *loaded;
    const assay_asset_request request = {path, .type = ASSAY_FONT_ASSET};
    ASSAY_TRY(assay_fail_within(
        desc->error, assay_asset_load(desc->map->application, &request, &loaded),
        "text in \"%s\" needs an entry in `fonts`, or the DejaVu fonts", text->family));
    *font = loaded;
    if (*warned || strcasecmp(text->family, family->name) == 0 ||
        strcasecmp(text->family, family->generic) == 0)
        return ASSAY_OK;
    *warned = true;
    assay_application_log(desc->map->application,
                          "%s: text in \"%s\" is set in %s; `fonts` can give each family its file",
                          desc->map->path, text->family, family->name);
    return ASSAY_OK;
}

static assay_status choose_font(const assay_tilemap_desc *desc, const tiled_text *text,
                                bool *warned, assay_font **font) {
    bool has_family = false;
    for (uint32_t at = 0; at < desc->font_count; at++) {
        const assay_tilemap_font *given = &desc->fonts[at];
        if (strcasecmp(given->family, text->family) != 0)
            continue;
        has_family = true;
        *font = given->file;
        if (given->bold == text->is_bold && given->italic == text->is_italic)
            return ASSAY_OK;
    }
    if (!has_family)
        return load_stand_in(desc, text, warned, font);
    return assay_fail(desc->error, ASSAY_ERROR_NOT_FOUND, "`fonts` has no %s%s \"%s\"",
                      text->is_bold ? "bold" : "regular", text->is_italic ? " italic" : "",
                      text->family);
}

/// Adds a rule to each line, `rise` pixels above its baseline.
static assay_status add_rules(const assay_tilemap_desc *desc, const assay_text_block *block,
                              uint32_t line_count, float rise, assay_node_desc place) {
    assay_text_baseline *lines = calloc(line_count + 1, sizeof *lines);
    assay_status status = lines ? assay_text_block_baselines(block, lines, desc->error)
                                : assay_fail_memory(desc->error);
    const assay_vec2 corner = place.position;
    const float thickness = fmaxf(1, floorf(block->size / 22 + 0.5f));
    for (uint32_t at = 0; at < line_count && status == ASSAY_OK; at++) {
        const assay_sprite rule = {{&assay_sprite_class, .blend = desc->blend},
                                   .frame = {0, 0, lines[at].length, thickness}};
        place.drawable = &rule.drawable;
        place.position = (assay_vec2){corner.x + lines[at].start.x,
                                      corner.y + lines[at].start.y - floorf(rise + 0.5f)};
        if (lines[at].length > 0)
            status = assay_node_create(desc->scene, &place, &(assay_node){0});
    }
    free(lines);
    return status;
}

/// Lines are a whole number of pixels apart, as in Tiled.
static assay_status make_block(const assay_tilemap_desc *desc, const tiled_object *object,
                               bool *warned, assay_text_block *block) {
    const tiled_text *text = object->text;
    *block = (assay_text_block){{&assay_text_block_class, .blend = desc->blend},
                                .text = " ",
                                .size = (float)text->size,
                                .align = text->align,
                                .features = text->is_kerned ? NULL : "-kern"};
    assay_text_metrics one_line;
    ASSAY_TRY(choose_font(desc, text, warned, &block->font));
    ASSAY_TRY(assay_text_block_measure(block, &one_line, desc->error));
    block->line_height = floorf(one_line.box.height + 0.5f) / block->size;
    block->width = text->wraps ? object->size.x : 0;
    block->text = text->words;
    return ASSAY_OK;
}

assay_status assay_tiled_set_text(const assay_tilemap_desc *desc, const tiled_object *object,
                                  assay_node node, bool *warned) {
    const tiled_text *text = object->text;
    const assay_vec2 box = object->size;
    if (!(box.x > 0 && box.y > 0))
        return ASSAY_OK;
    assay_text_block block;
    assay_text_metrics metrics;
    ASSAY_TRY(make_block(desc, object, warned, &block));
    ASSAY_TRY(assay_text_block_measure(&block, &metrics, desc->error));
    const assay_vec2 spare = {box.x - metrics.box.width, box.y - metrics.box.height};
    const float indent = text->align == ASSAY_ALIGN_RIGHT    ? 1
                         : text->align == ASSAY_ALIGN_CENTER ? 0.5f
                                                             : 0;
    const assay_node_desc place = {
        "text",
        node,
        &block.drawable,
        {floorf(spare.x * indent + 0.5f), floorf(spare.y * text->drop + 0.5f)}};
    ASSAY_TRY(assay_node_set_position(desc->scene, node, object->position));
    ASSAY_TRY(assay_node_set_rotation(desc->scene, node, object->rotation));
    ASSAY_TRY(assay_node_create(desc->scene, &place, &(assay_node){0}));
    if (text->is_underlined)
        ASSAY_TRY(add_rules(desc, &block, metrics.line_count, -block.size / 16, place));
    if (text->is_struck_out)
        ASSAY_TRY(add_rules(desc, &block, metrics.line_count, block.size / 3, place));
    const float slack = 0.01f;
    const assay_effects cut = {.clip = true, .clip_rect = {0, 0, box.x, box.y}};
    return spare.x < -slack || spare.y < -slack ? assay_node_set_effects(desc->scene, node, &cut)
                                                : ASSAY_OK;
}
