// Chooses the font of each grapheme: the first that shapes it with no glyph missing. That counts
// what a font can compose or take apart, which its table of characters would not.
#include "text/setter.h"

enum {
    NO_FONT = UINT16_MAX
};

static assay_status can_set(assay_setter *job, const assay_font *font, const assay_run *run,
                            bool *can) {
    assay_glyphs *glyphs = &job->measured.glyphs;
    const size_t first = glyphs->count;
    ASSAY_TRY(font->kind->shape(font, run, glyphs, job->error));
    for (*can = true; glyphs->count > first; glyphs->count--)
        *can &= glyphs->items[glyphs->count - 1].id != ASSAY_MISSING_GLYPH;
    return ASSAY_OK;
}

/// An emoji looks for a colour font first, and a character that asks to be text for any other.
static assay_status search(assay_setter *job, const assay_run *run, uint16_t *found) {
    const assay_presentation wanted = assay_presentation_of(run->paragraph, run->end);
    *found = NO_FONT;
    for (uint32_t i = 0; i <= job->block->fallback_count; i++) {
        const assay_font *font = assay_block_font(job->block, i);
        const bool suits = font->presents & wanted;
        bool can = false;
        if (suits || *found == NO_FONT)
            ASSAY_TRY(can_set(job, font, run, &can));
        *found = can ? (uint16_t)i : *found;
        if (can && suits)
            break;
    }
    return ASSAY_OK;
}

static assay_status find_font(assay_setter *job, uint32_t first, uint32_t count, uint16_t *found) {
    const uint32_t *characters = job->paragraph.characters.items + first;
    const size_t size = count * sizeof *characters;
    const uint64_t *known = assay_map_find(&job->font_choices, characters, size);
    if (known) {
        *found = (uint16_t)*known;
        return ASSAY_OK;
    }
    const assay_run run = {characters, count, 0, count, job->paragraph.roles.items[first].script};
    ASSAY_TRY(search(job, &run, found));
    return assay_map_put(&job->font_choices, characters, size, *found)
               ? ASSAY_OK
               : assay_fail_memory(job->error);
}

/// If no font has all of a grapheme, each character takes its own. An invisible one stays with
/// the character before it, so that it parts no pair.
static assay_status choose_for_grapheme(assay_setter *job, uint32_t first, uint32_t end) {
    assay_character_role *roles = job->paragraph.roles.items;
    uint16_t whole;
    ASSAY_TRY(find_font(job, first, end - first, &whole));
    for (uint32_t i = first; i < end; i++) {
        uint16_t own = whole;
        if (i > 0 && assay_is_invisible(job->paragraph.characters.items[i]))
            own = roles[i - 1].font;
        else if (whole == NO_FONT)
            ASSAY_TRY(find_font(job, i, 1, &own));
        roles[i].font = own == NO_FONT ? 0 : own;
    }
    return ASSAY_OK;
}

assay_status assay_choose_fonts(assay_setter *job, uint32_t first, uint32_t end) {
    for (uint32_t next; job->block->fallback_count && first < end; first = next) {
        for (next = first + 1; next < end && !job->paragraph.roles.items[next].starts_grapheme;)
            next++;
        ASSAY_TRY(choose_for_grapheme(job, first, next));
    }
    return ASSAY_OK;
}
