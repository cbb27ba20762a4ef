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
    const assay_texture_desc desc = {atlas->label, FIRST_SIZE, FIRST_SIZE, ASSAY_FORMAT_ALPHA8};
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

/// The pixels that a tessellation touches, and a clear ring that makes its quad's edges smooth.
static assay_pixel_rect box_around(const assay_tessellator *mesh) {
    assay_point low = mesh->points.items[0], high = low;
    for (size_t i = 1; i < mesh->points.count; i++) {
        const assay_point at = mesh->points.items[i];
        low = (assay_point){fmin(low.x, at.x), fmin(low.y, at.y)};
        high = (assay_point){fmax(high.x, at.x), fmax(high.y, at.y)};
    }
    const int32_t x = (int32_t)floor(low.x) - 1, y = (int32_t)floor(low.y) - 1;
    return (assay_pixel_rect){x, y, (int32_t)ceil(high.x) + 1 - x, (int32_t)ceil(high.y) + 1 - y};
}

static assay_bounds edges_of(assay_pixel_rect rect) {
    return (assay_bounds){(float)rect.x, (float)rect.y, (float)(rect.x + rect.width),
                          (float)(rect.y + rect.height)};
}

static assay_status store(assay_atlas *atlas, const assay_tessellator *mesh,
                          assay_glyph_image *image, assay_error *error) {
    const assay_pixel_rect box = box_around(mesh);
    if (box.width > ASSAY_MAX_GLYPH_SIZE || box.height > ASSAY_MAX_GLYPH_SIZE)
        return assay_fail(error, ASSAY_ERROR_LIMIT, "%dx%d pixels are past the limit of %d a side",
                          box.width, box.height, ASSAY_MAX_GLYPH_SIZE);
    assay_pixel_rect spot = box;
    ASSAY_TRY(reserve(atlas, &spot, error));
    *image = (assay_glyph_image){last_page(atlas), edges_of(box), edges_of(spot)};
    uint8_t *coverage = assay_allocate(box.width, box.height);
    const assay_status status =
        coverage && assay_coverage_fill(mesh, box, coverage)
            ? assay_texture_update(atlas->resources, image->texture, spot, coverage)
            : assay_fail_memory(error);
    assay_free(coverage);
    return status;
}

assay_status assay_atlas_add(assay_atlas *atlas, assay_glyph_key key, const assay_outline *outline,
                             assay_glyph_image *image, assay_error *error) {
    *image = (assay_glyph_image){0};
    assay_tessellator mesh = {0};
    assay_status status = assay_tessellate(&mesh, outline, 1, ASSAY_FILL_NONZERO, error);
    if (status == ASSAY_OK && mesh.indices.count)
        status = store(atlas, &mesh, image, error);
    assay_tessellator_free(&mesh);
    ASSAY_TRY(status);
    if (!ASSAY_RESERVE(&atlas->images, atlas->images.count + 1) ||
        !assay_map_put(&atlas->by_key, &key, sizeof key, atlas->images.count))
        return assay_fail_memory(error);
    atlas->images.items[atlas->images.count++] = *image;
    return ASSAY_OK;
}

const assay_glyph_image *assay_atlas_find(const assay_atlas *atlas, assay_glyph_key key) {
    const uint64_t *position = assay_map_find(&atlas->by_key, &key, sizeof key);
    return position ? &atlas->images.items[*position] : NULL;
}

void assay_atlas_free(assay_atlas *atlas) {
    while (atlas->page_count)
        assay_texture_destroy(atlas->resources, atlas->pages[--atlas->page_count]);
    ASSAY_ARRAY_FREE(&atlas->shelves);
    ASSAY_ARRAY_FREE(&atlas->images);
    assay_map_free(&atlas->by_key);
}
