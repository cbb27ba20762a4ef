#include <assay/varyings.glsl>

// Toward the light, then the brightness of what it misses.
uniform vec4 u_light;
uniform float u_alpha_cutoff;
uniform bool u_translucent;
uniform bool u_mirrored;

in vec3 v_normal;
in vec4 v_base_color;

void main() {
    vec4 color = assay_sample(0, v_uv) * v_base_color;
    if (color.a < u_alpha_cutoff)
        discard;
    float facing = dot(v_normal, u_light.xyz) / max(length(v_normal), 1e-6);
    float lit = max(gl_FrontFacing != u_mirrored ? facing : -facing, 0.0);
    float alpha = u_translucent ? color.a : 1.0;
    o_color = vec4(color.rgb * mix(lit, 1.0, u_light.w), 1.0) * alpha * v_color;
}
