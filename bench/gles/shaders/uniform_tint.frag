#version 300 es
precision highp float;
uniform sampler2D u_textures[1];
uniform vec3 u_tint;
uniform float u_opacity;
in vec2 v_uv;
out vec4 color;

void main() {
    vec4 texel = texture(u_textures[0], v_uv);
    color = vec4(u_tint * texel.rgb, texel.a * u_opacity);
}
