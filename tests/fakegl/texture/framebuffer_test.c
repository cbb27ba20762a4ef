// Framebuffers, renderbuffers, readback, copies and blits, as a program uses them.
#include "fakegl/client.h"

static GLuint bound_framebuffer(GLenum target) {
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(target, framebuffer);
    return framebuffer;
}

static GLuint attach_renderbuffer(GLenum attachment, GLenum format, GLsizei size, GLsizei samples) {
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    if (samples)
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size, size);
    else
        glRenderbufferStorage(GL_RENDERBUFFER, format, size, size);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    return renderbuffer;
}

/// Attaches a new texture of 2x2 texels, whose reds are 1 to 4, as colour 0.
static GLuint attach_counting_texture(void) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 2, 2);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE,
                    (uint32_t[]){1, 2, 3, 4});
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    return texture;
}

static void assert_status(GLenum expected) {
    assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), expected);
}

static void completeness_follows_the_attachments(void **state) {
    (void)state;
    bound_framebuffer(GL_FRAMEBUFFER);
    assert_status(GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT);
    assert_gl_error(GL_INVALID_FRAMEBUFFER_OPERATION, glClear(GL_COLOR_BUFFER_BIT));
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_DEPTH_COMPONENT16, 4, 0);
    assert_status(GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGB565, 4, 4);
    assert_status(GL_FRAMEBUFFER_COMPLETE);
    assert_int_equal(client_integer(GL_GREEN_BITS), 6);

    const GLuint multisampled = attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH24_STENCIL8, 8, 2);
    assert_status(GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE);
    glDeleteRenderbuffers(1, &multisampled);
    attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, 8, 0);
    assert_status(GL_FRAMEBUFFER_COMPLETE);
    attach_renderbuffer(GL_STENCIL_ATTACHMENT, GL_STENCIL_INDEX8, 8, 0);
    assert_status(GL_FRAMEBUFFER_UNSUPPORTED);
}

static void es2_wants_one_size_and_allows_separate_stencil(void **unused) {
    (void)unused;
    client opened = client_open(2, NULL);
    bound_framebuffer(GL_FRAMEBUFFER);
    attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, 8, 0);
    attach_renderbuffer(GL_STENCIL_ATTACHMENT, GL_STENCIL_INDEX8, 8, 0);
    assert_status(GL_FRAMEBUFFER_COMPLETE);
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA4, 4, 0);
    assert_status(GL_FRAMEBUFFER_INCOMPLETE_DIMENSIONS);
    client_close(&opened);
}

static void only_some_unsized_floats_are_renderable(void **unused) {
    (void)unused;
    static const struct {
        GLenum format, type;
        int first_version;
    } cases[] = {
        {GL_RGBA, GL_HALF_FLOAT_OES, 2},
        {GL_RGB, GL_HALF_FLOAT_OES, 3},
        {GL_RG, GL_FLOAT, 3},
        {GL_RGBA, GL_FLOAT, INT32_MAX},
    };
    for (int version = 2; version <= 3; version++) {
        client opened = client_open(version, NULL);
        bound_framebuffer(GL_FRAMEBUFFER);
        glBindTexture(GL_TEXTURE_2D, 1);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 1, 0);
        for (size_t i = 0; i < ASSAY_COUNT(cases); i++) {
            assert_gl_error(GL_NO_ERROR, glTexImage2D(GL_TEXTURE_2D, 0, (GLint)cases[i].format, 1,
                                                      1, 0, cases[i].format, cases[i].type, NULL));
            assert_status(version >= cases[i].first_version ? GL_FRAMEBUFFER_COMPLETE
                                                            : GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT);
        }
        client_close(&opened);
    }
}

static void a_read_leaves_alone_what_lies_outside(void **state) {
    (void)state;
    bound_framebuffer(GL_FRAMEBUFFER);
    attach_counting_texture();
    uint32_t pixels[8] = {9, 9, 9, 9, 9, 9, 9, 9};
    glPixelStorei(GL_PACK_ROW_LENGTH, 4);
    glPixelStorei(GL_PACK_SKIP_PIXELS, 1);
    glReadPixels(-1, 1, 3, 2, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glReadPixels(INT32_MAX, INT32_MIN, 3, 2, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    assert_memory_equal(pixels, ((uint32_t[]){9, 9, 3, 4, 9, 9, 9, 9}), sizeof pixels);
    assert_gl_error(GL_INVALID_OPERATION, glReadPixels(0, 0, 1, 1, GL_RGBA, GL_FLOAT, pixels));
}

static void draw_buffers_reach_targets_of_different_formats(void **state) {
    (void)state;
    assert_gl_error(GL_INVALID_OPERATION, glDrawBuffers(2, (GLenum[]){GL_BACK, GL_LINEAR}));
    bound_framebuffer(GL_FRAMEBUFFER);
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RG16F, 4, 0);
    attach_renderbuffer(GL_COLOR_ATTACHMENT2, GL_R16I, 4, 0);
    glDrawBuffers(3, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_NONE, GL_COLOR_ATTACHMENT2});
    client_program(client_cover_shader,
                   GLSL_300 "layout(location = 0) out vec2 a; layout(location = 2) out int b;\n"
                            "void main() { a = vec2(2.5, -1); b = -300; }");
    client_cover();
    float floats[4];
    GLint integers[4];
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_FLOAT, floats);
    glReadBuffer(GL_COLOR_ATTACHMENT2);
    glReadPixels(0, 0, 1, 1, GL_RGBA_INTEGER, GL_INT, integers);
    assert_memory_equal(floats, ((float[]){2.5f, -1, 0, 1}), sizeof floats);
    assert_memory_equal(integers, ((GLint[]){-300, 0, 0, 1}), sizeof integers);
    assert_int_equal(client_integer(GL_IMPLEMENTATION_COLOR_READ_TYPE), GL_SHORT);
}

static void a_clear_writes_only_the_buffers_that_it_names(void **state) {
    bound_framebuffer(GL_FRAMEBUFFER);
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4, 0);
    attach_renderbuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16, 4, 0);
    glClear(GL_DEPTH_BUFFER_BIT);
    client_pixel(0, 0);
    assert_string_equal(client_take_findings(*state), "uninitialized-read");
    glClear(GL_COLOR_BUFFER_BIT);
    client_pixel(0, 0);
    assert_string_equal(client_take_findings(*state), "");
}

/// The left edge of the triangle, x = 2.75, leaves pixel 2 its sample at 2.875 alone.
static void a_centroid_varying_is_taken_within_the_primitive(void **state) {
    (void)state;
    const GLuint multisampled = bound_framebuffer(GL_FRAMEBUFFER);
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, CLIENT_SIZE, 4);
    const GLuint program = client_program(
        GLSL_300 "uniform float w; centroid out float inside; out float centre;\n"
                 "void main() { vec2 at = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 32.0;\n"
                 "  inside = centre = at.x += 2.75;\n"
                 "  gl_Position = vec4(at / 8.0 - 1.0, 0, 1) * (gl_VertexID == 2 ? w : 1.0); }",
        GLSL_300 "centroid in float inside; in float centre; out vec4 color;\n"
                 "void main() { color = vec4(inside, centre, 0, 0) * (32.0 / 255.0); }");
    for (int w = 1; w <= 2; w++) {
        glUniform1f(glGetUniformLocation(program, "w"), (float)w);
        glBindFramebuffer(GL_FRAMEBUFFER, multisampled);
        glClear(GL_COLOR_BUFFER_BIT);
        client_cover();
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
        glBlitFramebuffer(0, 0, CLIENT_SIZE, CLIENT_SIZE, 0, 0, CLIENT_SIZE, CLIENT_SIZE,
                          GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
        assert_int_equal(client_pixel(2, 0), (92 / 4) << 24 | (80 / 4) << 16);
        assert_int_equal(client_pixel(3, 0), 112 << 24 | 112 << 16);
    }
}

static void a_blit_mirrors_within_the_scissor(void **state) {
    (void)state;
    bound_framebuffer(GL_FRAMEBUFFER);
    attach_counting_texture();
    assert_gl_error(GL_INVALID_OPERATION,
                    glBlitFramebuffer(0, 0, 1, 1, 1, 1, 2, 2, GL_COLOR_BUFFER_BIT, GL_NEAREST));
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glEnable(GL_SCISSOR_TEST);
    glScissor(1, 0, INT32_MAX, INT32_MAX);
    glBlitFramebuffer(0, 0, 2, 2, 0, 4, 4, 0, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT,
                      GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    assert_int_equal(client_pixel(0, 0), 0);
    assert_int_equal(client_pixel(1, 0), 3 << 24);
    assert_int_equal(client_pixel(3, 3), 2 << 24);
}

static void a_multisampled_image_is_read_through_a_resolve(void **state) {
    (void)state;
    bound_framebuffer(GL_FRAMEBUFFER);
    attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4, 4);
    glClear(GL_COLOR_BUFFER_BIT);
    client_program(client_cover_shader, GLSL_300 "out vec4 c; void main() { c = vec4(1); }");
    glEnable(GL_SAMPLE_COVERAGE);
    glSampleCoverage(0.25f, GL_FALSE);
    client_cover();
    assert_gl_error(GL_INVALID_OPERATION, client_pixel(0, 0));
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, 4, 4, 0, 0, 4, 4, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    assert_int_equal(client_pixel(1, 1), 0x40404040);
}

static void a_copy_may_replace_the_image_that_it_reads(void **state) {
    (void)state;
    bound_framebuffer(GL_FRAMEBUFFER);
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 "\1\2\3\4\5\6\7\10");
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 1, 0, 1, 1, 0);
    assert_int_equal(client_pixel(0, 0), 0x050607ff);
    assert_gl_error(GL_INVALID_OPERATION,
                    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 0, 0, 1, 1, 0));
}

static void sampling_the_target_is_a_finding(void **state) {
    bound_framebuffer(GL_FRAMEBUFFER);
    attach_counting_texture();
    client_program(client_cover_shader,
                   GLSL_300 "uniform sampler2D image; in vec2 uv; out vec4 c;\n"
                            "void main() { c = texture(image, uv); }");
    client_cover();
    assert_string_equal(client_take_findings(*state), "feedback-loop");
}

static void reading_what_was_invalidated_is_a_finding(void **state) {
    bound_framebuffer(GL_FRAMEBUFFER);
    attach_counting_texture();
    glInvalidateSubFramebuffer(GL_FRAMEBUFFER, 1, &(GLenum){GL_COLOR_ATTACHMENT0}, 1, 0, 1, 2);
    assert_int_equal(client_pixel(0, 0), 1 << 24);
    assert_string_equal(client_take_findings(*state), "");
    glInvalidateFramebuffer(GL_FRAMEBUFFER, 1, &(GLenum){GL_COLOR_ATTACHMENT0});
    assert_int_equal(client_pixel(0, 0), 1 << 24);
    assert_string_equal(client_take_findings(*state), "uninitialized-read");
}

static void a_deleted_texture_lives_on_in_an_unbound_framebuffer(void **state) {
    (void)state;
    const GLuint framebuffer = bound_framebuffer(GL_FRAMEBUFFER);
    const GLuint texture = attach_counting_texture();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDeleteTextures(1, &texture);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    assert_int_equal(client_pixel(1, 1), 4 << 24);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        client_test(completeness_follows_the_attachments),
        cmocka_unit_test(es2_wants_one_size_and_allows_separate_stencil),
        cmocka_unit_test(only_some_unsized_floats_are_renderable),
        client_test(a_read_leaves_alone_what_lies_outside),
        client_test(draw_buffers_reach_targets_of_different_formats),
        client_test(a_clear_writes_only_the_buffers_that_it_names),
        client_test(a_centroid_varying_is_taken_within_the_primitive),
        client_test(a_blit_mirrors_within_the_scissor),
        client_test(a_multisampled_image_is_read_through_a_resolve),
        client_test(a_copy_may_replace_the_image_that_it_reads),
        client_test(sampling_the_target_is_a_finding),
        client_test(reading_what_was_invalidated_is_a_finding),
        client_test(a_deleted_texture_lives_on_in_an_unbound_framebuffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
