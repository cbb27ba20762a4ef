// Adding can leave a colour above its alpha. A trip over white cuts that excess off everywhere, and
// this gives it back to the pixels that nothing was multiplied onto.
#include <private/layer.glsl>

void main() {
    vec4 before = layer_backdrop();
    vec4 cut = min(before, before.a);
    if (cut == before || assay_input() != cut) discard;
    o_color = before;
}
