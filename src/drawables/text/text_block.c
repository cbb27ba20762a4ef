// The text class: a block is laid out once for each copy.
#include "text/layout.h"

#include "base/float_state.h"
#include "common/common.h"

#include <xxhash.h>

typedef struct assay_text_cache {
    assay_text_layout layout;
    assay_font *owned[]; ///< the fallbacks that the copy was made with, and then its strings
} assay_text_cache;

static size_t size_of(const char *string) {
    return string ? strlen(string) + 1 : 0;
}

static assay_status check_fonts(const assay_text_block *block, assay_error *error) {
    if (!block->font)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "a text has no font");
    if (block->fallback_count > ASSAY_MAX_FALLBACKS)
        return assay_fail(error, ASSAY_ERROR_LIMIT, "%u fallback fonts are past the limit of %d",
                          block->fallback_count, ASSAY_MAX_FALLBACKS);
    for (uint32_t i = 0; i < block->fallback_count; i++) {
        const assay_font *font = block->fallbacks ? block->fallbacks[i] : NULL;
        if (!font || font->resources != block->font->resources)
            return assay_fail(error, ASSAY_ERROR_ARGUMENT, "fallback font %u is %s", i,
                              font ? "of another registry" : "NULL");
    }
    return ASSAY_OK;
}

static size_t fallbacks_size(const assay_text_block *block) {
    return block->fallback_count * sizeof(assay_font *);
}

static assay_status check(const assay_text_block *block, assay_error *error) {
    ASSAY_TRY(check_fonts(block, error));
    if (size_of(block->text) > ASSAY_MAX_TEXT_LENGTH + 1)
        return assay_fail(error, ASSAY_ERROR_LIMIT, "a text of %zu bytes is past the limit of %d",
                          strlen(block->text), ASSAY_MAX_TEXT_LENGTH);
    const double sum = (double)block->size + block->width + block->line_height + block->resolution +
                       block->letter_spacing + block->anchor.x + block->anchor.y;
    if (!isfinite(sum) || block->size < 0 || block->width < 0 || block->line_height < 0 ||
        block->resolution < 0 || (unsigned)block->align > ASSAY_ALIGN_JUSTIFY ||
        (unsigned)block->direction > ASSAY_DIRECTION_RIGHT_TO_LEFT)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                          "a text needs a known alignment and direction, and finite numbers, of "
                          "which only its letter spacing and anchor may be negative");
    return ASSAY_OK;
}

static uint64_t key_of(const assay_text_block *block) {
    const float style[] = {block->size,        block->width,          (float)block->align,
                           block->line_height, block->letter_spacing, block->anchor.x,
                           block->anchor.y,    block->resolution,     (float)block->direction};
    const char *const strings[] = {block->text, block->language, block->features,
                                   block->variations};
    uint64_t key = XXH3_64bits_withSeed(style, sizeof style, (uintptr_t)block->font);
    key = XXH3_64bits_withSeed(block->fallbacks, fallbacks_size(block), key);
    for (size_t i = 0; i < ASSAY_COUNT(strings); i++)
        key = XXH3_64bits_withSeed(strings[i], size_of(strings[i]), key);
    return key | 1;
}

/// A font's textures report to its registry, wherever the caller's failures go.
static assay_status lay_out(const assay_text_block *block, assay_text_layout *layout,
                            assay_error *error) {
    assay_error *own = assay_resources_error(block->font->resources);
    const assay_float_state callers = assay_float_state_enter();
    const assay_status status = assay_text_lay_out(block, layout, own ? own : error);
    assay_float_state_leave(callers);
    return status == ASSAY_OK || !own ? status : assay_fail(error, status, "%s", own->message);
}

assay_status assay_text_layout_of(const assay_text_block *block, assay_text_layout *scratch,
                                  const assay_text_layout **layout, assay_error *error) {
    assay_text_layout *kept = block->cache ? &block->cache->layout : scratch;
    *layout = kept;
    ASSAY_TRY(check(block, error));
    const uint64_t key = key_of(block);
    const assay_status status = kept->key == key ? ASSAY_OK : lay_out(block, kept, error);
    kept->key = status == ASSAY_OK ? key : 0;
    return status;
}

/// Finds what a block covers: its box, and its box and ink together.
static assay_status measure(const assay_text_block *block, assay_text_metrics *metrics,
                            assay_bounds *bounds, assay_error *error) {
    assay_text_layout scratch = {0};
    const assay_text_layout *layout;
    const assay_status status = assay_text_layout_of(block, &scratch, &layout, error);
    *metrics = layout->metrics;
    *bounds = layout->quads.count
                  ? assay_bounds_union(layout->ink, assay_bounds_from_rect(metrics->box))
                  : assay_bounds_empty();
    ASSAY_ARRAY_FREE(&scratch.quads);
    return status;
}

assay_status assay_text_block_measure(const assay_text_block *block, assay_text_metrics *metrics,
                                      assay_error *error) {
    assay_bounds bounds;
    return measure(block, metrics, &bounds, error);
}

assay_status assay_text_block_baselines(const assay_text_block *block,
                                        assay_text_baseline *baselines, assay_error *error) {
    ASSAY_TRY(check(block, error));
    assay_text_layout layout = {.baselines = baselines};
    const assay_status status = lay_out(block, &layout, error);
    ASSAY_ARRAY_FREE(&layout.quads);
    return status;
}

static assay_bounds text_bounds(const assay_drawable *drawable, const assay_resources *resources) {
    (void)resources;
    assay_text_metrics metrics;
    assay_bounds bounds;
    return measure((const assay_text_block *)drawable, &metrics, &bounds, NULL) == ASSAY_OK
               ? bounds
               : assay_bounds_everything();
}

static bool text_contains(const assay_drawable *drawable, const assay_resources *resources,
                          assay_vec2 point) {
    (void)resources;
    assay_text_metrics metrics;
    return assay_text_block_measure((const assay_text_block *)drawable, &metrics, NULL) ==
               ASSAY_OK &&
           assay_bounds_contain(assay_bounds_from_rect(metrics.box),
                                (assay_bounds){point.x, point.y, point.x, point.y});
}

/// An atlas changes often, but never in the texels that a block already shows.
static assay_revision text_revision(const assay_drawable *drawable,
                                    const assay_resources *resources) {
    (void)drawable, (void)resources;
    return (assay_revision){0};
}

static void release_text(assay_drawable *copy) {
    assay_text_cache *cache = ((assay_text_block *)copy)->cache;
    ASSAY_ARRAY_FREE(&cache->layout.quads);
    assay_free(cache);
}

static assay_status retain_text(assay_drawable *copy, assay_error *error) {
    assay_text_block *block = (assay_text_block *)copy;
    ASSAY_TRY(check(block, error));
    const size_t text = size_of(block->text), language = size_of(block->language);
    const size_t features = size_of(block->features), variations = size_of(block->variations);
    block->cache = assay_allocate(1, sizeof *block->cache + fallbacks_size(block) + text +
                                         language + features + variations);
    if (!block->cache)
        return assay_fail_memory(error);
    void *room = block->cache->owned;
    block->fallbacks = assay_keep(&room, block->fallbacks, fallbacks_size(block));
    block->text = assay_keep(&room, block->text, text);
    block->language = assay_keep(&room, block->language, language);
    block->features = assay_keep(&room, block->features, features);
    block->variations = assay_keep(&room, block->variations, variations);

    const assay_text_layout *layout;
    const assay_status status = assay_text_layout_of(block, NULL, &layout, error);
    if (status != ASSAY_OK)
        release_text(copy);
    return status;
}

const assay_drawable_class assay_text_block_class = {
    .name = "text",
    .size = sizeof(assay_text_block),
    .bounds = text_bounds,
    .contains = text_contains,
    .revision = text_revision,
    .retain = retain_text,
    .release = release_text,
};
