// Ends a layer that was drawn straight onto its backdrop: takes back what its mask and its opacity
// do not let through.
#include <private/layer.glsl>

void main() {
    o_color = mix(layer_backdrop(), assay_input(), layer_coverage());
}
