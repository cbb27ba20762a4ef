// The extension: the renderer, its specimen and a node type.
#include "stamp.h"

// A node is {"type": "stamp", "picture": "harbour.png", "size": [40, 48], "holes": 6}.

static const assay_field fields[] = {
    {ASSAY_FIELD(stamp, picture, TEXTURE)},
    {ASSAY_FIELD(stamp, size, VEC2), .required = true, .minimum = 1, .maximum = 1e6},
    {ASSAY_FIELD(stamp, holes, UINT), .minimum = 1, .maximum = STAMP_MAX_HOLES},
    {0},
};

static const assay_serializer node_type = {
    .type = "stamp",
    .drawable_class = &stamp_class,
    .schema = {sizeof(stamp), fields, &(const stamp){.holes = 6}},
};

/// The samples differ in their holes, so that the mask is punched again within a frame.
static assay_status make_samples(const assay_sample_kit *kit) {
    const stamp pictured = {{&stamp_class}, kit->texture, {36, 28}, 6};
    const stamp blank = {{&stamp_class}, .size = {15, 21}, .holes = 1};
    kit->pin(kit, 0x21010595a7378789);
    ASSAY_TRY(kit->add(kit, &pictured.drawable));
    return kit->add(kit, &blank.drawable);
}

const assay_specimen stamp_specimen = {&stamp_binding, make_samples, .overflow_count = 2000};

static const assay_extension extension = {
    .id = "com.example.stamps",
    .renderers = (const assay_renderer_binding *const[]){&stamp_binding, NULL},
    .serializers = (const assay_serializer *const[]){&node_type, NULL},
    .specimens = (const assay_specimen *const[]){&stamp_specimen, NULL},
};

ASSAY_MODULE(extension);
