// Reads a block's settings of variation axes, and brings each of its fonts to that instance.
#include "text/setter.h"

#include "base/text.h"

#include <hb.h>
#include <limits.h>
#include <math.h>

typedef struct settings {
    assay_axis_setting items[ASSAY_MAX_VARIATIONS];
    uint32_t count;
} settings;

static assay_status read_settings(const char *list, settings *read, assay_error *error) {
    for (list += strspn(list, ", "); *list; list += strspn(list, ", ")) {
        const int length = (int)ASSAY_MIN(strcspn(list, ","), INT_MAX);
        if (read->count == ASSAY_MAX_VARIATIONS)
            return assay_fail(error, ASSAY_ERROR_LIMIT, "there are more than %d variations",
                              ASSAY_MAX_VARIATIONS);
        hb_variation_t setting;
        if (!hb_variation_from_string(list, length, &setting) || !isfinite(setting.value))
            return assay_fail(error, ASSAY_ERROR_FORMAT,
                              "\"%.*s\" is no setting of an axis, such as \"wght=700\"", length,
                              list);
        read->items[read->count++] = (assay_axis_setting){setting.tag, setting.value};
        list += length;
    }
    return ASSAY_OK;
}

static const assay_font_axis *find_axis(const assay_font *font, hb_tag_t tag) {
    for (size_t i = 0; i < font->axes.count; i++) {
        if (font->axes.items[i].tag == tag)
            return &font->axes.items[i];
    }
    return NULL;
}

static assay_status check_known(const assay_text_block *block, hb_tag_t tag, assay_error *error) {
    for (uint32_t i = 0; i <= block->fallback_count; i++) {
        if (find_axis(assay_block_font(block, i), tag))
            return ASSAY_OK;
    }
    assay_text known = {0};
    for (uint32_t i = 0; i <= block->fallback_count; i++) {
        const assay_font *font = assay_block_font(block, i);
        assay_text_format(&known, "%s\"%s\" has%s", i ? "; " : "", font->label,
                          font->axes.count ? "" : " none");
        for (size_t a = 0; a < font->axes.count; a++) {
            const assay_font_axis *axis = &font->axes.items[a];
            assay_text_format(&known, "%s %c%c%c%c from %g to %g", a ? "," : "",
                              HB_UNTAG(axis->tag), axis->minimum, axis->maximum);
        }
    }
    assay_fail(error, ASSAY_ERROR_NOT_FOUND, "there is no axis \"%c%c%c%c\": %s", HB_UNTAG(tag),
               assay_text_string(&known));
    assay_text_free(&known);
    return ASSAY_ERROR_NOT_FOUND;
}

/// The settings that bear on a font, each within its axis.
static settings settings_for(const assay_font *font, const settings *all) {
    settings own = {0};
    for (const assay_axis_setting *each = all->items; each < all->items + all->count; each++) {
        const assay_font_axis *axis = find_axis(font, each->tag);
        if (axis)
            own.items[own.count++] = (assay_axis_setting){
                each->tag, ASSAY_CLAMP(each->value, axis->minimum, axis->maximum)};
    }
    return own;
}

static bool vary(assay_font *font, const settings *all) {
    const settings own = settings_for(font, all);
    const size_t size = own.count * sizeof *own.items;
    const uint64_t *known = size ? assay_map_find(&font->instances, own.items, size) : NULL;
    const uint32_t instance = (uint32_t)(known ? *known : size ? font->instances.count + 1 : 0);
    if (size && !known && !assay_map_put(&font->instances, own.items, size, instance))
        return false;
    if (instance != font->instance)
        font->kind->vary(font, own.items, own.count);
    font->instance = instance;
    return true;
}

assay_status assay_apply_variations(const assay_text_block *block, assay_error *error) {
    settings all = {0};
    ASSAY_TRY(read_settings(block->variations ? block->variations : "", &all, error));
    for (uint32_t i = 0; i < all.count; i++)
        ASSAY_TRY(check_known(block, all.items[i].tag, error));
    for (uint32_t i = 0; i <= block->fallback_count; i++) {
        if (!vary(assay_block_font(block, i), &all))
            return assay_fail_memory(error);
    }
    return ASSAY_OK;
}
