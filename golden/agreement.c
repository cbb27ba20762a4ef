// The measure of whether two drivers drew the same picture; docs/goldens.md gives its reasons.
#include "image.h"

enum {
    NEAR = 2 * GOLDEN_LEVEL,
    FAR = 8 * GOLDEN_LEVEL,
    BLOCK = 4,
    REACH = 8, ///< of a cluster, to each side of its centre
    MOST_IN_CLUSTER = 5,
};

static bool starts_solid_block(const golden_image *a, const golden_image *b, uint32_t x,
                               uint32_t y) {
    if (x + BLOCK > a->width || y + BLOCK > a->height)
        return false;
    for (uint32_t at = 0; at < BLOCK * BLOCK; at++)
        if (golden_delta_at(a, b, x + at % BLOCK, y + at / BLOCK) <= FAR)
            return false;
    return true;
}

/// Drivers differ over where an edge falls, but a pixel that no such shift explains is a stray.
static bool is_stray(const golden_image *a, const golden_image *b, uint32_t x, uint32_t y,
                     uint64_t slack) {
    return golden_delta_at(a, b, x, y) > slack && !golden_is_edge_effect(a, b, x, y, slack);
}

static uint32_t count_cluster(const golden_image *a, const golden_image *b, uint32_t x, uint32_t y,
                              uint64_t slack) {
    uint32_t strays = 0;
    for (uint32_t row = y - ASSAY_MIN(y, REACH); row <= y + REACH && row < a->height; row++)
        for (uint32_t column = x - ASSAY_MIN(x, REACH); column <= x + REACH && column < a->width;
             column++)
            strays += is_stray(a, b, column, row, slack);
    return strays;
}

golden_agreement golden_agree(const golden_image *a, const golden_image *b,
                              golden_content content) {
    if (a->width != b->width || a->height != b->height)
        return (golden_agreement){.share_over_2 = 1, .share_over_8 = 1};
    const uint64_t pixels = (uint64_t)a->width * a->height;
    const uint64_t leeway = content == GOLDEN_CONTENT_MIPMAPPED_3D ? 2 : 1;
    uint64_t over_near = 0, over_far = 0, blocks = 0;
    uint32_t cluster = 0;
    for (uint32_t y = 0; y < a->height; y++) {
        for (uint32_t x = 0; x < a->width; x++) {
            const uint32_t delta = golden_delta_at(a, b, x, y);
            over_near += delta > NEAR;
            if (delta <= FAR)
                continue;
            over_far++;
            blocks += starts_solid_block(a, b, x, y);
            // Past the share there is no agreement anyway, and counting would take long.
            if (over_far * 1000 > pixels * leeway || !is_stray(a, b, x, y, FAR * leeway))
                continue;
            const uint32_t around = count_cluster(a, b, x, y, FAR * leeway);
            cluster = ASSAY_MAX(cluster, around);
        }
    }
    return (golden_agreement){
        .agrees = over_near * 100 <= pixels * 3 * leeway && over_far * 1000 <= pixels * leeway &&
                  blocks == 0 && cluster <= MOST_IN_CLUSTER,
        .share_over_2 = (double)over_near / (double)pixels,
        .share_over_8 = (double)over_far / (double)pixels,
        .solid_blocks = blocks,
        .largest_cluster = cluster,
    };
}
