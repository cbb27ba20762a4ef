#version 300 es
precision highp float;
uniform sampler2D u_textures[1];
uniform vec3 u_tint;
uniform float u_opacity;
in vec2 v_uv;
in vec4 v_color;
out vec4 color;

void main() {
    vec4 texel = texture(u_textures[0], v_uv) * v_color;
    if (texel.a < 0.02)
        discard;
    color = vec4(mix(texel.rgb, u_tint, 0.25), texel.a * u_opacity);
}
