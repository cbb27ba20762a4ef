// Shapes characters in runs of one font, script and level, and gathers the glyphs into clusters.
#include "text/setter.h"

static bool is_joined_letter(const assay_paragraph *paragraph, uint32_t at) {
    return assay_script_joins(paragraph->roles.items[at].script) &&
           assay_is_letter(paragraph->characters.items[at]);
}

/// As in CSS, a word of a joining script gets no spacing at all: gaps at only those letters that
/// happen not to join would make it look like several words.
static bool stays_with(const assay_paragraph *paragraph, uint32_t before, uint32_t at) {
    return !paragraph->roles.items[at].starts_grapheme ||
           (is_joined_letter(paragraph, before) && is_joined_letter(paragraph, at));
}

static bool add_clusters(const assay_paragraph *paragraph, size_t first_glyph,
                         assay_shaped *shaped) {
    for (size_t i = first_glyph; i < shaped->glyphs.count; i++) {
        const uint32_t at = shaped->glyphs.items[i].character;
        assay_cluster *last =
            shaped->clusters.count ? &shaped->clusters.items[shaped->clusters.count - 1] : NULL;
        if (last && last->character == at) {
            last->end_glyph++;
            continue;
        }
        const assay_cluster cluster = {
            .character = at,
            .first_glyph = (uint32_t)i,
            .end_glyph = (uint32_t)i + 1,
            .group = last && stays_with(paragraph, last->character, at) ? last->group : at,
            .font = paragraph->roles.items[at].font,
            .is_space = assay_is_space(paragraph->characters.items[at]),
        };
        if (!ASSAY_PUSH(&shaped->clusters, cluster))
            return false;
    }
    return true;
}

static bool share_a_run(const assay_paragraph *paragraph, uint32_t a, uint32_t b) {
    const assay_character_role *roles = paragraph->roles.items;
    return roles[a].script == roles[b].script && roles[a].font == roles[b].font &&
           paragraph->levels.items[a] == paragraph->levels.items[b];
}

assay_status assay_shape_characters(assay_setter *job, uint32_t first, uint32_t end,
                                    assay_shaped *shaped) {
    const assay_paragraph *paragraph = &job->paragraph;
    assay_run run = {
        paragraph->characters.items,      (uint32_t)paragraph->characters.count, first, first,
        .language = job->block->language, .features = job->block->features};
    for (; run.first < end; run.first = run.end) {
        while (run.end < end && share_a_run(paragraph, run.first, run.end))
            run.end++;
        const assay_character_role role = paragraph->roles.items[run.first];
        run.script = role.script;
        run.right_to_left = paragraph->levels.items[run.first] % 2;
        run.spaced = job->spacing != 0 && !assay_script_joins(role.script);
        const assay_font *font = assay_block_font(job->block, role.font);
        const size_t first_glyph = shaped->glyphs.count;
        ASSAY_TRY(font->kind->shape(font, &run, &shaped->glyphs, job->error));
        if (!add_clusters(paragraph, first_glyph, shaped))
            return assay_fail_memory(job->error);
    }
    return ASSAY_OK;
}

double assay_cluster_advance(const assay_setter *job, const assay_shaped *shaped,
                             const assay_cluster *cluster, const assay_cluster *next) {
    double advance = next && next->group == cluster->group ? 0 : job->spacing;
    for (uint32_t i = cluster->first_glyph; i < cluster->end_glyph; i++)
        advance += shaped->glyphs.items[i].advance * job->size;
    return advance;
}
