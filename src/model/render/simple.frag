// Simple lighting: one Lambert term over ambient light, on sRGB values.

// Toward the light, then the brightness of what it misses.
uniform vec4 u_light;

void main() {
    vec4 texel = BASE_COLOR_TEXEL;
#ifdef LINEAR_COLOR
    vec4 base = vec4(to_srgb(to_linear(texel.rgb) * v_base_color.rgb), texel.a * v_base_color.a);
#else
    vec4 base = texel * v_base_color;
#endif
    vec3 normal = seen_normal();
    float lit = max(dot(normal, u_light.xyz) / max(length(normal), 1e-6), 0.0);
    vec4 color = vec4(base.rgb * mix(lit, 1.0, u_light.w), 1.0);
#ifdef EMISSIVE
    color.rgb = to_srgb(to_linear(color.rgb) + emitted());
#endif
    finish(color, base.a);
}
