#include <private/layer.glsl>

void main() {
    o_color = layer_color();
}
