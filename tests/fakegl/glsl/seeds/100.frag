#extension GL_OES_standard_derivatives : enable
#pragma optimize(on)
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif
#line 20 1
varying vec2 at;
varying lowp vec4 tint;
uniform sampler2D images[2];
uniform samplerCube sky;
uniform struct Fog { vec3 color; float depths[2]; } fog;
struct Pair { vec2 first; mat2 second; };
const float edge = max(0.5, sin(.25)) * 2.0;

vec4 pick(sampler2D image, vec2 where) { return texture2D(image, where, -1.0); }
mediump vec4 pick(samplerCube cube, vec3 way) { return textureCube(cube, way); }
void brighten(inout vec4 color, float by[2]) { color.rgb *= by[0] + by[1]; }

void main() {
    vec4 color = pick(images[1], at) * tint;
    Pair a = Pair(at, mat2(1.0)), b = a;
    bvec2 sides = greaterThan(at, vec2(edge));
    int rounds = 0;
    do {
        b.second[1][0] += fwidth(at.x);
        b.first.yx = b.second * b.first;
    } while (++rounds < 0x3 && a != b);
    if (all(sides) || !gl_FrontFacing)
        discard;
    else if (sides.x == sides[1]) {
        float edge = smoothstep(0.0, edge, gl_FragCoord.z);
        color = mix(color, pick(sky, reflect(fog.color, vec3(gl_PointCoord, 0))), edge);
    }
    brighten(color, fog.depths);
    gl_FragColor = color + texture2DProj(images[0], tint);
}
