#version 300 es
precision mediump float;
precision lowp sampler3D;
flat in ivec2 cell;
centroid in highp vec3 normal;
uniform sampler3D volume;
uniform mediump sampler2DShadow shadows[2];
uniform bool is_lit;
layout(location = 0) out vec4 colors[2];
layout(location = 2) out uvec2 tag;
const int modes = 3;

bool is_inside(vec3 point, out float margin) {
    margin = 1.0 - length(point);
    return margin >= 0.0 && !isnan(margin);
}

void main() {
    vec4 color = textureGrad(volume, normal, dFdx(normal), dFdy(normal));
    float margin, history[modes + 1];
    switch (cell.x % modes) {
    case 0:
        color.a = textureProjOffset(shadows[1], color, ivec2(1), 0.5);
    case modes - 2: {
        color = is_lit ? round(color) : textureLod(volume, color.bgr, 1.0);
        break;
    }
    default:
        int k = cell.y;
        while (bool inside = is_inside(normal * float(k), margin)) {
            history[k++ & 3] = mix(margin, 0.0, inside);
            if (k > 9)
                return;
        }
    }
    for (uint i = 0u; i < 2u; i += 1u)
        tag |= uint(history[i]) << i;
    {
        struct Local { mat2x3 m; } local = Local(mat2x3(normal, color.rgb));
        colors[1] = vec4(local.m * vec2(cell), history == float[4](1., 2., 3., 4.));
    }
    colors[0] = color;
    gl_FragDepth = gl_FragCoord.z;
}
