// Fuzzes SVG path data through the stroker and the tessellator. The input's size picks the style.
#include "assay/shape.h"
#include "base/memory.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *path = assay_copy_bytes(bytes, size);
    const assay_shape shape = {
        {&assay_shape_class},
        .path = path,
        .fill.color.a = 1,
        .stroke.color.a = 1,
        .fill_rule = size % 2,
        .line = {(float)(size % 7), (assay_line_join)(size % 3), (assay_line_cap)(size / 3 % 3)}};
    assay_shape copy;
    if (assay_drawable_copy(&copy.drawable, &shape.drawable, NULL) == ASSAY_OK)
        assay_drawable_release(&copy.drawable);
    assay_free(path);
    return 0;
}
