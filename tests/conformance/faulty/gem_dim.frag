flat in vec4 v_color;
uniform float u_level;
out vec4 o_color;

void main() {
    o_color = v_color * u_level;
}
