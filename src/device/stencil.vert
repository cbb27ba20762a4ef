// A fan of points, already in clip space. They come as uniforms, so a clip needs no buffer.
uniform vec2 u_points[FAN_POINTS];

void main() {
    gl_Position = vec4(u_points[gl_VertexID], 0.0, 1.0);
}
