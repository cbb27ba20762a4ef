// Lines and clipped triangles are left out: drivers may give them different pixels.
#include "states.h"

#include "grammar.h"

#include <GLES3/gl3.h>

enum {
    SIZE = RANDOM_IMAGE_SIZE,
    VERTICES = 9,
};

static GLenum one_of(assay_random *random, const GLenum *choices, size_t size) {
    return choices[assay_random_below(random, (uint32_t)(size / sizeof *choices))];
}
#define ONE_OF(random, ...) one_of(random, (GLenum[]){__VA_ARGS__}, sizeof((GLenum[]){__VA_ARGS__}))

static bool one_in(assay_random *random, uint32_t count) {
    return assay_random_below(random, count) == 0;
}

static void set_blending(assay_random *random) {
    GLenum sources[2], targets[2], equations[2];
    for (int i = 0; i < 2; i++) {
        sources[i] = ONE_OF(random, GL_ONE, GL_SRC_ALPHA, GL_SRC_COLOR, GL_DST_COLOR, GL_DST_ALPHA,
                            GL_ONE_MINUS_DST_COLOR, GL_CONSTANT_COLOR, GL_SRC_ALPHA_SATURATE);
        targets[i] = ONE_OF(random, GL_ZERO, GL_ONE_MINUS_SRC_ALPHA, GL_ONE_MINUS_SRC_COLOR,
                            GL_ONE_MINUS_DST_ALPHA, GL_ONE_MINUS_CONSTANT_ALPHA);
        equations[i] = ONE_OF(random, GL_FUNC_ADD, GL_FUNC_ADD, GL_FUNC_SUBTRACT,
                              GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX);
    }
    glBlendFuncSeparate(sources[0], targets[0], sources[1], targets[1]);
    glBlendEquationSeparate(equations[0], equations[1]);
    glBlendColor(0.5f, 0.25f, 0.75f, 0.5f);
    glColorMask(GL_TRUE, !one_in(random, 4), GL_TRUE, GL_TRUE);
}

static void set_depth(assay_random *random) {
    glDepthFunc(ONE_OF(random, GL_LESS, GL_LEQUAL, GL_GREATER, GL_GEQUAL, GL_ALWAYS));
    glDepthMask(!one_in(random, 4));
    const float near = (float)assay_random_below(random, 3) / 8;
    if (one_in(random, 4))
        glDepthRangef(1 - near, near);
    else
        glDepthRangef(near, 1);
    glPolygonOffset(assay_random_range(random, -2, 2), 0); // A unit is each driver's own.
}

static void set_stencil(assay_random *random, GLenum face) {
    const GLenum function = ONE_OF(random, GL_NOTEQUAL, GL_GREATER, GL_GEQUAL, GL_ALWAYS);
    glStencilFuncSeparate(face, function, 1 + (GLint)assay_random_below(random, 2), 3);
    GLenum operations[3];
    for (int i = 0; i < 3; i++)
        operations[i] = ONE_OF(random, GL_KEEP, GL_ZERO, GL_REPLACE, GL_INCR, GL_DECR, GL_INVERT,
                               GL_INCR_WRAP, GL_DECR_WRAP);
    glStencilOpSeparate(face, operations[0], operations[1], operations[2]);
    glStencilMaskSeparate(face, one_in(random, 3) ? 1 : UINT8_MAX);
}

void random_state(assay_random *random) {
    static const GLenum capabilities[] = {GL_BLEND,        GL_DEPTH_TEST, GL_STENCIL_TEST,
                                          GL_SCISSOR_TEST, GL_CULL_FACE,  GL_POLYGON_OFFSET_FILL};
    for (size_t i = 0; i < ASSAY_COUNT(capabilities); i++)
        (one_in(random, 3) ? glEnable : glDisable)(capabilities[i]);
    set_blending(random);
    set_depth(random);
    set_stencil(random, GL_FRONT);
    set_stencil(random, GL_BACK);
    glCullFace(ONE_OF(random, GL_FRONT, GL_BACK));
    glFrontFace(ONE_OF(random, GL_CW, GL_CCW));
    glScissor((GLint)assay_random_below(random, SIZE / 2), 5, SIZE / 2, SIZE - 12);
    glViewport(one_in(random, 3) ? -7 : 0, 0, SIZE, SIZE);
}

typedef struct vertices {
    GLfloat positions[VERTICES][3];
    GLfloat floats[VERTICES][4];
    GLshort shorts[VERTICES][4];
} vertices;

/// Corners lie on quarter pixels, which every driver holds exactly. Points lie a little off them,
/// so that no edge of one meets a sample, and well within the view.
static void make_vertices(assay_random *random, bool are_points, vertices *made) {
    for (int vertex = 0; vertex < VERTICES; vertex++) {
        for (int axis = 0; axis < 2; axis++) {
            const float quarters = (float)assay_random_below(random, 4 * SIZE);
            made->positions[vertex][axis] =
                (are_points ? SIZE + quarters / 2 + 0.25f : quarters) / (2 * SIZE) - 1;
        }
        made->positions[vertex][2] = assay_random_range(random, -0.9f, 0.9f);
        for (int i = 0; i < 4; i++) {
            made->floats[vertex][i] = assay_random_range(random, -1, 1);
            made->shorts[vertex][i] = (GLshort)(made->floats[vertex][i] * INT16_MAX);
        }
    }
}

void random_draw(assay_random *random) {
    static const GLubyte indices[] = {8, 2, 5, UINT8_MAX, 0, 7, 1, 4, 3, 6};
    const GLenum mode =
        ONE_OF(random, GL_TRIANGLES, GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN, GL_POINTS);
    vertices made;
    make_vertices(random, mode == GL_POINTS, &made);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, made.positions);
    if (one_in(random, 3))
        glVertexAttribPointer(1, 4, GL_SHORT, GL_TRUE, 0, made.shorts);
    else
        glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, 0, made.floats);

    const GLsizei instances = one_in(random, 5) ? 2 : 1;
    glVertexAttribDivisor(1, instances > 1);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    if (one_in(random, 3))
        glDrawElementsInstanced(mode, sizeof indices, GL_UNSIGNED_BYTE, indices, instances);
    else
        glDrawArraysInstanced(mode, 0, VERTICES, instances);
}
