#version 300 es
precision highp float;
uniform sampler2D u_albedo;
uniform highp sampler2DShadow u_shadow;
uniform mat4 u_view_to_shadow;
uniform vec3 u_lights[8];
in vec3 v_position;
in vec3 v_normal;
in vec2 v_uv;
out vec4 color;

const float PI = 3.14159265;

float visibility(vec3 at) {
    vec2 texel = 1.0 / vec2(textureSize(u_shadow, 0));
    float sum = 0.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            sum += texture(u_shadow, vec3(at.xy + vec2(x, y) * texel, at.z - 0.004));
    return sum / 9.0;
}

vec3 reflectance(vec3 n, vec3 v, vec3 l, vec3 albedo, float roughness) {
    vec3 h = normalize(v + l);
    float nl = max(dot(n, l), 0.0), nv = max(dot(n, v), 0.001), nh = max(dot(n, h), 0.0);
    float a2 = roughness * roughness * roughness * roughness;
    float denominator = nh * nh * (a2 - 1.0) + 1.0;
    float distribution = a2 / (PI * denominator * denominator);
    float k = (roughness + 1.0) * (roughness + 1.0) / 8.0;
    float masking = 1.0 / ((nl * (1.0 - k) + k) * (nv * (1.0 - k) + k));
    vec3 fresnel = vec3(0.04) + 0.96 * pow(1.0 - clamp(dot(h, v), 0.0, 1.0), 5.0);
    return ((1.0 - fresnel) * albedo / PI + 0.25 * distribution * masking * fresnel) * nl;
}

void main() {
    vec4 albedo = texture(u_albedo, v_uv);
    vec3 n = normalize(v_normal), v = normalize(-v_position);
    vec3 sum = 0.05 * albedo.rgb;
    for (int i = 0; i < 8; i++) {
        vec3 to_light = u_lights[i] - v_position;
        vec3 l = normalize(to_light);
        vec4 at = u_view_to_shadow * vec4(v_position + 0.03 * l, 1.0);
        sum += reflectance(n, v, l, albedo.rgb, 0.3 + 0.4 * albedo.g) * 14.0 /
               dot(to_light, to_light) * visibility(at.xyz / at.w);
    }
    color = vec4(pow(sum / (1.0 + sum), vec3(1.0 / 2.2)), 1.0);
}
