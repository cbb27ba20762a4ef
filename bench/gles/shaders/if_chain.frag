#version 300 es
precision highp float;
uniform sampler2D u_textures[16];
in vec2 v_uv;
in vec4 v_color;
in float v_slot;
out vec4 color;

void main() {
    vec4 texel;
    if (v_slot < 0.5) texel = texture(u_textures[0], v_uv);
    else if (v_slot < 1.5) texel = texture(u_textures[1], v_uv);
    else if (v_slot < 2.5) texel = texture(u_textures[2], v_uv);
    else if (v_slot < 3.5) texel = texture(u_textures[3], v_uv);
    else if (v_slot < 4.5) texel = texture(u_textures[4], v_uv);
    else if (v_slot < 5.5) texel = texture(u_textures[5], v_uv);
    else if (v_slot < 6.5) texel = texture(u_textures[6], v_uv);
    else if (v_slot < 7.5) texel = texture(u_textures[7], v_uv);
    else if (v_slot < 8.5) texel = texture(u_textures[8], v_uv);
    else if (v_slot < 9.5) texel = texture(u_textures[9], v_uv);
    else if (v_slot < 10.5) texel = texture(u_textures[10], v_uv);
    else if (v_slot < 11.5) texel = texture(u_textures[11], v_uv);
    else if (v_slot < 12.5) texel = texture(u_textures[12], v_uv);
    else if (v_slot < 13.5) texel = texture(u_textures[13], v_uv);
    else if (v_slot < 14.5) texel = texture(u_textures[14], v_uv);
    else texel = texture(u_textures[15], v_uv);
    color = texel * v_color;
}
