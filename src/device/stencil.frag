// Only the stencil is written.
out vec4 o_color;

void main() {
    o_color = vec4(0.0);
}
