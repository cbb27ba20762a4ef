// Textures and samplers, as a program uses them.
#include "fakegl/client.h"

static GLuint bound_texture(GLenum target) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    return texture;
}

static void set_filters(GLenum target, GLint min, GLint mag) {
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, min);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, mag);
}

static void specify_rgba(GLint level, GLsizei width, GLsizei height, const void *pixels) {
    glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 pixels);
}

/// Uses a program that paints `expression`, in which `image` is a sampler of this type.
static void use_lookup(const char *type, const char *expression) {
    client_program(client_cover_shader,
                   test_format(GLSL_300 "uniform highp %s image; in vec2 uv; out vec4 color;\n"
                                        "void main() { color = vec4(%s); }",
                               type, expression));
}

static uint32_t paint(void) {
    client_cover();
    return client_pixel(0, 0);
}

static void each_kind_of_format_samples_as_its_table_says(void **state) {
    (void)state;
    const struct {
        GLenum internal, format, type;
        const void *texel;
        uint32_t expected;
    } cases[] = {
        {GL_ALPHA, GL_ALPHA, GL_UNSIGNED_BYTE, "\x40", 0x00000040},
        {GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE, "\x10\x40", 0x10101040},
        {GL_RGB, GL_RGB, GL_UNSIGNED_BYTE, "\x01\x02\x03", 0x010203ff},
        {GL_BGRA_EXT, GL_BGRA_EXT, GL_UNSIGNED_BYTE, "\x01\x02\x03\x04", 0x03020104},
        {GL_RGBA4, GL_RGBA, GL_UNSIGNED_BYTE, "\x10\x20\xf0\xff", 0x1122eeff},
        {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, "\xbc\x00\xff\xbc", 0x8000ffbc},
        {GL_RG8_SNORM, GL_RG, GL_BYTE, "\x7f\x81", 0xff0000ff},
        {GL_RG16F, GL_RG, GL_FLOAT, (float[]){0.25f, 2}, 0x40ff00ff},
        {GL_RGB9_E5, GL_RGB, GL_FLOAT, (float[]){0.25f, 0, 0.75f}, 0x4000bfff},
        {GL_LUMINANCE, GL_LUMINANCE, GL_HALF_FLOAT_OES, (uint16_t[]){0x3400}, 0x404040ff},
        {GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, "\x77\0\0\x40", 0x400000ff},
        {GL_DEPTH_COMPONENT, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, "\0\x40", 0x404040ff},
    };
    use_lookup("sampler2D", "texture(image, uv)");
    bound_texture(GL_TEXTURE_2D);
    set_filters(GL_TEXTURE_2D, GL_NEAREST, GL_NEAREST);
    for (size_t i = 0; i < ASSAY_COUNT(cases); i++) {
        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)cases[i].internal, 1, 1, 0, cases[i].format,
                     cases[i].type, cases[i].texel);
        assert_int_equal(paint(), cases[i].expected);
    }
}

static void the_unpack_modes_pick_a_box_out_of_a_buffer(void **state) {
    (void)state;
    uint8_t bytes[128];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)i;
    client_buffer(GL_PIXEL_UNPACK_BUFFER, sizeof bytes, bytes);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 5);
    glPixelStorei(GL_UNPACK_IMAGE_HEIGHT, 4);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 2);
    glPixelStorei(GL_UNPACK_SKIP_IMAGES, 1);
    bound_texture(GL_TEXTURE_3D);
    set_filters(GL_TEXTURE_3D, GL_NEAREST, GL_NEAREST);
    // The last texel is 32 + 16 + 1 + 32 + 8 + 1 = 90 bytes after the offset.
    assert_gl_error(GL_INVALID_OPERATION, glTexImage3D(GL_TEXTURE_3D, 0, GL_R8, 2, 2, 2, 0, GL_RED,
                                                       GL_UNSIGNED_BYTE, (void *)38));
    glTexImage3D(GL_TEXTURE_3D, 0, GL_R8, 2, 2, 2, 0, GL_RED, GL_UNSIGNED_BYTE, (void *)37);
    use_lookup("sampler3D",
               "texelFetch(image, ivec3(0), 0).r, texelFetch(image, ivec3(1), 0).r, 0, 1");
    assert_int_equal(paint(), 0x567f00ff);
}

static void an_incomplete_texture_is_black_and_a_finding(void **state) {
    use_lookup("sampler2D", "textureLod(image, uv, 1.0)");
    bound_texture(GL_TEXTURE_2D);
    specify_rgba(0, 2, 1, "\x00\x10\x20\x30\x20\x30\x40\x50");
    assert_int_equal(paint(), 0x000000ff);
    assert_string_equal(client_take_findings(*state), "incomplete-texture");
    glGenerateMipmap(GL_TEXTURE_2D);
    assert_int_equal(paint(), 0x10203040);
    assert_string_equal(client_take_findings(*state), "");
}

static void a_texture_that_holds_nothing_is_a_finding(void **state) {
    use_lookup("sampler2D", "texture(image, uv)");
    bound_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4);
    assert_int_equal(paint(), 0);
    assert_string_equal(client_take_findings(*state), "uninitialized-read");
}

static void only_a_lookup_that_reaches_an_unwritten_level_is_a_finding(void **state) {
    bound_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA8, 2, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, "\2\2\2\2\2\2\2\2");
    const struct {
        const char *lookup, *findings;
        uint32_t expected;
    } cases[] = {
        {"texture(image, uv)", "", 0x02020202},
        {"textureLod(image, uv, 0.5)", "uninitialized-read", 0x01010101},
        {"texelFetch(image, ivec2(0), 0)", "", 0x02020202},
        {"texelFetch(image, ivec2(0), 1)", "uninitialized-read", 0},
        {"uv.x < 2.0 ? vec4(0) : textureLod(image, uv, 1.0)", "", 0},
    };
    for (size_t i = 0; i < ASSAY_COUNT(cases); i++) {
        use_lookup("sampler2D", cases[i].lookup);
        assert_int_equal(paint(), cases[i].expected);
        assert_string_equal(client_take_findings(*state), cases[i].findings);
    }
}

static void only_a_lookup_that_reaches_an_unwritten_face_is_a_finding(void **state) {
    bound_texture(GL_TEXTURE_CUBE_MAP);
    glTexStorage2D(GL_TEXTURE_CUBE_MAP, 1, GL_RGBA8, 1, 1);
    glTexSubImage2D(GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                    "\1\2\3\4");
    use_lookup("samplerCube", "texture(image, vec3(0, -1, 0))");
    assert_int_equal(paint(), 0x01020304);
    assert_string_equal(client_take_findings(*state), "");
    use_lookup("samplerCube", "texture(image, vec3(0, 1, 0))");
    assert_int_equal(paint(), 0);
    assert_string_equal(client_take_findings(*state), "uninitialized-read");
}

static void a_bias_is_clamped_to_the_limit_of_the_context(void **unused) {
    (void)unused;
    for (int is_minimum = 0; is_minimum < 2; is_minimum++) {
        client opened = client_open(3, &(fakegl_driver_desc){.minimum_limits = is_minimum});
        for (GLint level = 0; level < 5; level++) {
            uint8_t reds[CLIENT_SIZE * 4];
            memset(reds, level, sizeof reds);
            specify_rgba(level, CLIENT_SIZE >> level, 1, reds);
        }
        use_lookup("sampler2D",
                   "texture(image, uv, 4.0).r, texture(image, uv * 16.0, -4.0).r, 0, 0");
        assert_int_equal(paint(), is_minimum ? 0x02020000 : 0x04000000);
        client_close(&opened);
    }
}

static void a_sampler_overrides_the_texture_until_it_is_deleted(void **state) {
    (void)state;
    use_lookup("sampler2D", "texture(image, vec2(1.25, 0.5))");
    bound_texture(GL_TEXTURE_2D);
    specify_rgba(0, 2, 1, "\x11\x11\x11\x11\x22\x22\x22\x22");
    set_filters(GL_TEXTURE_2D, GL_NEAREST, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_G, GL_ONE);
    GLuint sampler;
    glGenSamplers(1, &sampler);
    glSamplerParameterf(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glBindSampler(0, sampler);
    assert_int_equal(paint(), 0x22ff2222);
    glDeleteSamplers(1, &sampler);
    assert_int_equal(paint(), 0x11ff1111);
}

static void a_draw_keeps_the_texels_that_it_was_given(void **state) {
    (void)state;
    use_lookup("sampler2D", "texture(image, uv)");
    const GLuint texture = bound_texture(GL_TEXTURE_2D);
    for (int x = 0; x < 3; x++) {
        glViewport(x, 0, 1, 1);
        if (x == 1)
            glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, "\1\0\0\0");
        else
            specify_rgba(0, 1, 1, (uint8_t[4]){(uint8_t)x, 0, 0, 0});
        client_cover();
    }
    glDeleteTextures(1, &texture);
    for (int x = 0; x < 3; x++)
        assert_int_equal(client_pixel(x, 0), x << 24);
}

static void storage_and_uploads_are_counted_in_bytes(void **state) {
    const client *opened = *state;
    const fakegl_counters before = fakegl_driver_counters(opened->driver);
    bound_texture(GL_TEXTURE_CUBE_MAP);
    glTexStorage2D(GL_TEXTURE_CUBE_MAP, 2, GL_COMPRESSED_RGB8_ETC2, 8, 8);
    glCompressedTexSubImage2D(GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, 0, 4, 0, 4, 8,
                              GL_COMPRESSED_RGB8_ETC2, 16, (uint8_t[16]){0});
    const fakegl_counters after = fakegl_driver_counters(opened->driver);
    assert_int_equal(after.live_bytes - before.live_bytes, 6 * (4 + 1) * 8);
    assert_int_equal(after.allocations - before.allocations, 1);
    assert_int_equal(after.upload_bytes - before.upload_bytes, 16);
}

static void storage_that_runs_out_of_memory_changes_nothing(void **state) {
    (void)state;
    use_lookup("sampler2D", "texture(image, uv)");
    bound_texture(GL_TEXTURE_2D);
    specify_rgba(0, 1, 1, "\1\2\3\4");
    for (uint64_t level = 0; level < 3; level++) {
        test_fail_allocation(level + 1);
        assert_gl_error(GL_OUT_OF_MEMORY, glTexStorage2D(GL_TEXTURE_2D, 3, GL_R8, 4, 4));
        assert_int_equal(paint(), 0x01020304);
    }
    assert_gl_error(GL_NO_ERROR, glTexStorage2D(GL_TEXTURE_2D, 3, GL_R8, 4, 4));
}

static void bad_calls_raise_the_errors_of_the_specification(void **state) {
    (void)state;
    const GLuint texture = bound_texture(GL_TEXTURE_2D);
    assert_gl_error(GL_INVALID_OPERATION, glBindTexture(GL_TEXTURE_3D, texture));
    assert_gl_error(GL_INVALID_VALUE, specify_rgba(14, 1, 1, NULL));
    assert_gl_error(GL_INVALID_VALUE, specify_rgba(1, 8192, 1, NULL));
    assert_gl_error(GL_INVALID_OPERATION,
                    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, 1, 1, 0, GL_RED, GL_FLOAT, NULL));
    assert_gl_error(GL_INVALID_ENUM,
                    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, 1, 1, 0, GL_RED, GL_RED, NULL));
    assert_gl_error(GL_INVALID_OPERATION, glTexStorage2D(GL_TEXTURE_2D, 4, GL_RGBA8, 4, 4));
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8UI, 4, 4);
    assert_gl_error(GL_INVALID_OPERATION, specify_rgba(0, 4, 4, NULL));
    assert_gl_error(GL_INVALID_OPERATION, glGenerateMipmap(GL_TEXTURE_2D));
    assert_gl_error(GL_INVALID_VALUE, glTexSubImage2D(GL_TEXTURE_2D, 0, INT32_MAX, 0, 2, 1,
                                                      GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, ""));
    assert_gl_error(GL_INVALID_ENUM, glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_LINEAR));
    assert_gl_error(GL_INVALID_VALUE, glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, -1));
    glTexImage3D(GL_TEXTURE_3D, 0, GL_R8, 1, 1, 1, 0, GL_RED, GL_UNSIGNED_BYTE, NULL);
    assert_gl_error(GL_INVALID_OPERATION,
                    glCompressedTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 0, 4, 4, 1,
                                              GL_COMPRESSED_R11_EAC, 8, NULL));
    glPixelStorei(GL_UNPACK_ROW_LENGTH, INT32_MAX);
    glPixelStorei(GL_UNPACK_IMAGE_HEIGHT, INT32_MAX);
    assert_gl_error(GL_INVALID_OPERATION,
                    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA32F, 1, 1, 2, 0, GL_RGBA, GL_FLOAT, ""));
}

static void an_es2_context_lacks_what_es3_added(void **unused) {
    (void)unused;
    client opened = client_open(2, NULL);
    assert_gl_error(GL_INVALID_ENUM, glBindTexture(GL_TEXTURE_3D, 0));
    assert_gl_error(GL_INVALID_ENUM, glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1));
    assert_gl_error(GL_INVALID_VALUE, glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA,
                                                   GL_UNSIGNED_BYTE, 0));
    assert_gl_error(GL_NO_ERROR,
                    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, 1, 1, 0, GL_RED, GL_UNSIGNED_BYTE, 0));
    assert_int_equal(client_integer(GL_NUM_COMPRESSED_TEXTURE_FORMATS), 1);
    client_close(&opened);
}

static void es2_magnifies_half_a_level_longer_before_nearest_mipmaps(void **unused) {
    (void)unused;
    for (int version = 2; version <= 3; version++) {
        client opened = client_open(version, NULL);
        client_program("uniform sampler2D image; varying vec4 color;\n"
                       "void main() { color = texture2DLod(image, vec2(0.5), 0.25);\n"
                       "  gl_Position = vec4(-0.95, -0.95, 0, 1); gl_PointSize = 1.0; }",
                       "varying lowp vec4 color; void main() { gl_FragColor = color; }");
        specify_rgba(0, 2, 1, "\0\0\0\0\x80\0\0\0");
        glGenerateMipmap(GL_TEXTURE_2D);
        set_filters(GL_TEXTURE_2D, GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR);
        glDrawArrays(GL_POINTS, 0, 1);
        assert_int_equal(client_pixel(0, 0), version == 2 ? 0x40000000 : 0x80000000);
        client_close(&opened);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        client_test(each_kind_of_format_samples_as_its_table_says),
        client_test(the_unpack_modes_pick_a_box_out_of_a_buffer),
        client_test(an_incomplete_texture_is_black_and_a_finding),
        client_test(a_texture_that_holds_nothing_is_a_finding),
        client_test(only_a_lookup_that_reaches_an_unwritten_level_is_a_finding),
        client_test(only_a_lookup_that_reaches_an_unwritten_face_is_a_finding),
        cmocka_unit_test(a_bias_is_clamped_to_the_limit_of_the_context),
        client_test(a_sampler_overrides_the_texture_until_it_is_deleted),
        client_test(a_draw_keeps_the_texels_that_it_was_given),
        client_test(storage_and_uploads_are_counted_in_bytes),
        client_test(storage_that_runs_out_of_memory_changes_nothing),
        client_test(bad_calls_raise_the_errors_of_the_specification),
        cmocka_unit_test(an_es2_context_lacks_what_es3_added),
        cmocka_unit_test(es2_magnifies_half_a_level_longer_before_nearest_mipmaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
