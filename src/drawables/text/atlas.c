// Packs glyphs on shelves. A texture that grows keeps its texels in place, and quads address them
// by texel, so what has been laid out stays right.
#include "text/atlas.h"

#include "common/common.h"

enum {
    FIRST_SIZE = 128,
    /// Shelves come in multiples of this height.
    SHELF_STEP = 8,
};

static assay_texture last_page(const assay_atlas *atlas) {
    return atlas->pages[atlas->page_count - 1];
}

static assay_status add_page(assay_atlas *atlas, assay_error *error) {
    if (atlas->page_count == ASSAY_MAX_FONT_PAGES)
        return assay_fail(error, ASSAY_ERROR_LIMIT,
                          "its atlas is full, at %d textures: use fewer sizes, and scale the node",
                          ASSAY_MAX_FONT_PAGES);
    const assay_texture_desc desc = {atlas->label, FIRST_SIZE, FIRST_SIZE, atlas->format,
                                     .alpha = ASSAY_ALPHA_PREMULTIPLIED};
    ASSAY_TRY(assay_texture_create(atlas->resources, &desc, &atlas->pages[atlas->page_count]));
    atlas->page_count++;
    atlas->shelves.count = 0;
    return ASSAY_OK;
}

/// Finds a shelf with room for `spot`, or makes one; or leaves `*found` NULL if the page is full.
static bool find_shelf(assay_atlas *atlas, const assay_texture_desc *page, assay_pixel_rect spot,
                       assay_shelf **found) {
    const uint32_t height = (uint32_t)assay_align_up(spot.height, SHELF_STEP);
    uint32_t bottom = 0;
    for (size_t i = 0; i < atlas->shelves.count; i++) {
        assay_shelf *shelf = &atlas->shelves.items[i];
        bottom = shelf->y + shelf->height;
        if (shelf->height == height && shelf->used + spot.width <= page->width) {
            *found = shelf;
            return true;
        }
    }
    if (bottom + height > page->height || (uint32_t)spot.width > page->width)
        return true;
    if (!ASSAY_PUSH(&atlas->shelves, (assay_shelf){bottom, height}))
        return false;
    *found = &atlas->shelves.items[atlas->shelves.count - 1];
    return true;
}

/// Gives `spot` a place on the last page.
static assay_status reserve(assay_atlas *atlas, assay_pixel_rect *spot, assay_error *error) {
    if (atlas->page_count == 0)
        ASSAY_TRY(add_page(atlas, error));
    for (;;) {
        const assay_texture_desc page =
            assay_texture_query(atlas->resources, last_page(atlas))->desc;
        assay_shelf *shelf = NULL;
        if (!find_shelf(atlas, &page, *spot, &shelf))
            return assay_fail_memory(error);
        if (shelf) {
            spot->x = (int32_t)shelf->used;
            spot->y = (int32_t)shelf->y;
            shelf->used += spot->width;
            return ASSAY_OK;
        }
        const bool widens = page.width == page.height;
        ASSAY_TRY(page.height == ASSAY_ATLAS_PAGE_SIZE
                      ? add_page(atlas, error)
                      : assay_texture_resize(atlas->resources, last_page(atlas),
                                             page.width << widens, page.height << !widens));
    }
}

assay_status assay_atlas_add(assay_atlas *atlas, const void *texels, assay_texture *texture,
                             assay_pixel_rect *spot, assay_error *error) {
    ASSAY_TRY(reserve(atlas, spot, error));
    *texture = last_page(atlas);
    return assay_texture_update(atlas->resources, *texture, *spot, texels);
}

void assay_atlas_free(assay_atlas *atlas) {
    while (atlas->page_count)
        assay_texture_destroy(atlas->resources, atlas->pages[--atlas->page_count]);
    ASSAY_ARRAY_FREE(&atlas->shelves);
}
