// A material that suits any vertex stage, since it takes no input.
uniform vec4 certify_u_color;
uniform sampler2D certify_u_0, certify_u_1, certify_u_2, certify_u_3;

out vec4 o_color;

void main() {
    vec2 middle = vec2(0.5);
    vec4 sum = texture(certify_u_0, middle) + texture(certify_u_1, middle) +
               texture(certify_u_2, middle) + texture(certify_u_3, middle);
    o_color = certify_u_color * sum / 4.0;
}
