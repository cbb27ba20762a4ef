// Which formats and types go together (OpenGL ES 3.0, tables 3.2, 3.3 and 3.15 to 3.18).
#include "fakegl/client.h"

/// What the newest profile answers. The first one takes every row.
typedef struct image_case {
    GLenum internal, format, type, error;
} image_case;

static const image_case images[] = {
    {GL_RGBA, GL_RGBA, GL_HALF_FLOAT_OES, GL_NO_ERROR},
    {GL_RGBA, GL_RGBA, GL_FLOAT, GL_NO_ERROR},
    {GL_RGBA, GL_RGBA, GL_HALF_FLOAT, GL_INVALID_OPERATION},
    {GL_RGB, GL_RGB, GL_HALF_FLOAT, GL_INVALID_OPERATION},
    {GL_RED, GL_RED, GL_HALF_FLOAT, GL_INVALID_OPERATION},
    {GL_ALPHA, GL_ALPHA, GL_HALF_FLOAT, GL_INVALID_OPERATION},
    {GL_LUMINANCE, GL_LUMINANCE, GL_HALF_FLOAT, GL_INVALID_OPERATION},
    {GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, GL_HALF_FLOAT, GL_INVALID_OPERATION},
    {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, GL_NO_ERROR},
    {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT_OES, GL_INVALID_OPERATION},
    {GL_R11F_G11F_B10F, GL_RGB, GL_HALF_FLOAT_OES, GL_INVALID_OPERATION},
    {GL_R16F, GL_RED, GL_HALF_FLOAT_OES, GL_NO_ERROR},
    {GL_LUMINANCE32F_EXT, GL_LUMINANCE, GL_FLOAT, GL_INVALID_VALUE},
};

typedef struct copy_case {
    GLenum from, to, error;
} copy_case;

static const copy_case copies[] = {
    {GL_RGBA8, GL_LUMINANCE_ALPHA, GL_NO_ERROR},
    {GL_RGB565, GL_RGB, GL_NO_ERROR},
    {GL_RGBA16F, GL_RG16F, GL_NO_ERROR},
    {GL_RGBA16F, GL_RGBA, GL_INVALID_OPERATION},
    {GL_RGBA32F, GL_RGB, GL_INVALID_OPERATION},
    {GL_R16F, GL_LUMINANCE, GL_INVALID_OPERATION},
    {GL_RGBA16F, GL_ALPHA16F_EXT, GL_INVALID_ENUM},
    {GL_SRGB8_ALPHA8, GL_SRGB8, GL_NO_ERROR},
    {GL_SRGB8_ALPHA8, GL_RGBA, GL_INVALID_OPERATION},
};

static void check_cases(const char *profile, bool takes_all) {
    client opened = client_open(3, &(fakegl_driver_desc){.profile = profile});
    for (const image_case *row = images; row < images + ASSAY_COUNT(images); row++)
        assert_gl_error(takes_all ? GL_NO_ERROR : row->error,
                        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)row->internal, 1, 1, 0, row->format,
                                     row->type, NULL));

    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    glBindRenderbuffer(GL_RENDERBUFFER, 1);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, 1);
    for (const copy_case *row = copies; row < copies + ASSAY_COUNT(copies); row++) {
        glRenderbufferStorage(GL_RENDERBUFFER, row->from, 1, 1);
        assert_gl_error(takes_all ? GL_NO_ERROR : row->error,
                        glCopyTexImage2D(GL_TEXTURE_2D, 0, row->to, 0, 0, 1, 1, 0));
    }
    client_close(&opened);
}

static void combinations_outside_the_tables_are_errors(void **state) {
    (void)state;
    check_cases(NULL, false);
}

static void the_first_profile_still_takes_them(void **state) {
    (void)state;
    check_cases(FAKEGL_FIRST_PROFILE, true);
}

static void check_image(const char *profile, int version, image_case row) {
    client opened = client_open(version, &(fakegl_driver_desc){.profile = profile});
    assert_gl_error(row.error, glTexImage2D(GL_TEXTURE_2D, 0, (GLint)row.internal, 1, 1, 0,
                                            row.format, row.type, NULL));
    client_close(&opened);
}

static void extensions_decide_sized_floats_in_es2_and_unsized_depth_in_es3(void **state) {
    (void)state;
    check_image("es2.0", 2, (image_case){GL_RGB32F, GL_RGB, GL_FLOAT, GL_NO_ERROR});
    check_image(FAKEGL_FIRST_PROFILE, 2,
                (image_case){GL_RGB32F, GL_RGB, GL_FLOAT, GL_INVALID_VALUE});
    image_case depth = {GL_DEPTH_COMPONENT, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, GL_NO_ERROR};
    check_image(NULL, 3, depth);
    depth.error = GL_INVALID_OPERATION;
    check_image("es3.0-bare", 3, depth);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(combinations_outside_the_tables_are_errors),
        cmocka_unit_test(extensions_decide_sized_floats_in_es2_and_unsized_depth_in_es3),
        cmocka_unit_test(the_first_profile_still_takes_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
