// The samples of the canvas's triangles.
#include "nodes/nodes.h"

#include "assay/triangles.h"

static assay_status make_samples(const assay_sample_kit *kit) {
    static const assay_vertex corners[] = {
        {{-10, -8}, {0, 0}, {255, 80, 80, 255}},
        {{12, -10}, {1, 0}, {80, 255, 80, 255}},
        {{-8, 12}, {0, 1}, {80, 80, 255, 160}},
        {{14, 14}, {1, 1}, {255, 255, 255, 255}},
    };
    static const uint32_t quad[] = {0, 1, 2, 2, 1, 3};
    const assay_triangles plain = {{&assay_triangles_class}, {0}, corners, 3};
    const assay_triangles indexed = {{&assay_triangles_class}, kit->texture, corners, 4, quad, 6};
    ASSAY_TRY(kit->add(kit, &plain.drawable));
    return kit->add(kit, &indexed.drawable);
}

const assay_specimen assay_triangles_specimen = {&assay_triangles_binding, make_samples};
