#version 300 es
precision highp float;
uniform sampler2D u_textures[8];
uniform float u_opacity;
in vec2 v_uv;
in vec4 v_color;
flat in int v_texture;
out vec4 color;

vec4 sample_slot(int slot, vec2 uv) {
    switch (slot) {
    case 0: return texture(u_textures[0], uv);
    case 1: return texture(u_textures[1], uv);
    case 2: return texture(u_textures[2], uv);
    case 3: return texture(u_textures[3], uv);
    case 4: return texture(u_textures[4], uv);
    case 5: return texture(u_textures[5], uv);
    case 6: return texture(u_textures[6], uv);
    case 7: return texture(u_textures[7], uv);
    }
    return vec4(1.0, 0.0, 1.0, 1.0);
}

void main() {
    color = sample_slot(v_texture, v_uv) * v_color;
    color.rgb *= color.a;
    color *= u_opacity;
}
