#version 300 es
layout(location = 0) in vec2 a_corner;
layout(location = 3) in vec4 a_frame;
layout(location = 4) in vec4 a_color;
layout(location = 5) in float a_slot;
uniform mat4 u_projection;
uniform vec2 u_camera;
uniform highp sampler2D u_transforms;
out vec2 v_uv;
out vec4 v_color;
out float v_slot;
flat out int v_texture;

void main() {
    int columns = textureSize(u_transforms, 0).x / 2;
    ivec2 row = ivec2(gl_InstanceID % columns * 2, gl_InstanceID / columns);
    mat2 axes = mat2(texelFetch(u_transforms, row, 0));
    vec2 origin = texelFetch(u_transforms, row + ivec2(1, 0), 0).xy;
    gl_Position = u_projection * vec4(axes * a_corner + origin - u_camera, 0.0, 1.0);
    v_uv = mix(a_frame.xy, a_frame.zw, a_corner);
    v_color = a_color;
    v_slot = a_slot;
    v_texture = int(a_slot);
}
