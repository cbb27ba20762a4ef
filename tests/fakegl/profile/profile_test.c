// Profiles: how one is named, what it gates, and that a trace keeps it.
#include "../client.h"
#include "dispatch/lookup.h"
#include "fakegl/trace.h"
#include "raster/raster.h"

#include <stdlib.h>

static assay_error error;

static client open_profile(const char *profile, int version) {
    return client_open(version, &(fakegl_driver_desc){.profile = profile});
}

static const char *resolve(const char *profile, bool minimum_limits) {
    const char *name;
    assert_ok(fakegl_profile_resolve(profile, minimum_limits, &name, &error), &error);
    return name;
}

static void names_resolve_with_or_without_minimum_limits(void **state) {
    (void)state;
    assert_string_equal(resolve(NULL, false), fakegl_profile_name(0));
    assert_string_equal(resolve("", true), test_format("%s-minimum", fakegl_profile_name(0)));
    for (size_t i = 0; fakegl_profile_name(i); i += 2) {
        const char *name = fakegl_profile_name(i), *minimum = test_format("%s-minimum", name);
        assert_string_equal(resolve(name, false), name);
        assert_string_equal(resolve(name, true), minimum);
        assert_string_equal(resolve(minimum, false), minimum);
        assert_string_equal(resolve(minimum, true), minimum);
    }
}

static void an_unknown_profile_is_refused_with_the_known_ones(void **state) {
    (void)state;
    fakegl_driver *driver;
    assert_int_equal(
        fakegl_driver_create(&(fakegl_driver_desc){&error, .profile = "gl4.6"}, &driver),
        ASSAY_ERROR_UNSUPPORTED);
    assert_contains(error.message, "no profile \"gl4.6\"");
    assert_contains(error.message, FAKEGL_FIRST_PROFILE);
}

static void no_limit_exceeds_the_drivers_capacity(void **state) {
    (void)state;
    for (size_t i = 0; i < fakegl_profile_count; i++) {
        FAKEGL_FOR_EACH_OFFER(offer, &fakegl_profiles[i]) {
            const fakegl_limits *limits = offer->limits;
            assert_in_range(limits->texture_size, 1, RASTER_MAX_IMAGE_SIZE);
            assert_in_range(limits->texture_size_3d, 1, RASTER_MAX_IMAGE_LAYERS);
            assert_in_range(limits->array_texture_layers, 1, RASTER_MAX_IMAGE_LAYERS);
            assert_in_range(-limits->min_texel_offset, 1, -RASTER_MIN_TEXEL_OFFSET);
            assert_in_range(limits->max_texel_offset, 1, RASTER_MAX_TEXEL_OFFSET);
            assert_in_range(limits->texture_units, 1, FAKEGL_MAX_TEXTURE_UNITS);
            assert_in_range(2 * limits->stage_samplers, 1, RASTER_MAX_SAMPLERS);
            assert_in_range(limits->vertex_attributes, 1, FAKEGL_MAX_VERTEX_ATTRIBUTES);
            assert_in_range(limits->varying_vectors, 1, limits->vertex_output_vectors);
            assert_in_range(4 * limits->vertex_output_vectors, 1, RASTER_MAX_VARYINGS);
            assert_in_range(limits->uniform_buffer_bindings, 1, FAKEGL_MAX_UNIFORM_BUFFER_BINDINGS);
            assert_in_range(limits->feedback_buffers, 1, FAKEGL_MAX_FEEDBACK_BUFFERS);
            assert_in_range(limits->draw_buffers, 1, FAKEGL_MAX_DRAW_BUFFERS);
            assert_int_equal(limits->samples, RASTER_MULTISAMPLE_COUNT);
            assert_in_range(limits->point_size, 1, RASTER_MAX_POINT_SIZE);
            assert_in_range(limits->line_width, 1, RASTER_MAX_LINE_WIDTH);
        }
    }
}

static void a_call_of_a_missing_feature_fails_and_names_it(void **state) {
    (void)state;
    client opened = open_profile("es3.0-bare", 3);
    assert_gl_error(GL_INVALID_OPERATION, glPopDebugGroupKHR());
    fakegl_finding finding;
    assert_true(fakegl_driver_finding(opened.driver, 0, &finding));
    assert_string_equal(finding.function, "glPopDebugGroup");
    assert_contains(finding.message, "needs GL_KHR_debug");
    assert_contains(finding.message, "es3.0-bare");
    client_close(&opened);

    opened = open_profile("es2.0", 2);
    assert_gl_error(GL_INVALID_OPERATION, glIsSync(NULL));
    assert_gl_error(GL_INVALID_OPERATION, assert_int_equal(glGetFragDataLocation(1, "color"), -1));
    assert_gl_error(GL_NO_ERROR, glBindVertexArrayOES(0));
    client_close(&opened);
}

static void the_first_profile_keeps_the_es3_queries_that_its_es2_had(void **state) {
    (void)state;
    client opened = open_profile(FAKEGL_FIRST_PROFILE, 2);
    assert_gl_error(GL_NO_ERROR, glGetInteger64v(GL_MAX_TEXTURE_SIZE, &(GLint64){0}));
    assert_gl_error(GL_NO_ERROR, glIsSync(NULL));
    assert_gl_error(GL_INVALID_OPERATION, glGenSamplers(1, &(GLuint){0}));
    client_close(&opened);
}

/// What a linear filter reads from a white texture of 32-bit floats.
static uint32_t filter_floats(void) {
    client_program(client_cover_shader,
                   GLSL_300 "uniform sampler2D image; out vec4 color;\n"
                            "void main() { color = texture(image, vec2(0.5)); }");
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 1, 1, 0, GL_RGBA, GL_FLOAT, (GLfloat[]){1, 1, 1, 1});
    client_cover();
    return client_pixel(0, 0);
}

static void without_its_extension_a_format_is_not_filtered_drawn_to_or_known(void **state) {
    (void)state;
    for (int is_bare = 0; is_bare < 2; is_bare++) {
        client opened = open_profile(is_bare ? "es3.0-bare" : NULL, 3);
        const GLenum unknown = is_bare ? GL_INVALID_ENUM : GL_NO_ERROR;
        assert_int_equal(filter_floats(), is_bare ? 0x000000ff : 0xffffffff);
        assert_string_equal(client_take_findings(&opened), is_bare ? "incomplete-texture" : "");
        glBindRenderbuffer(GL_RENDERBUFFER, 1);
        assert_gl_error(unknown, glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA16F, 1, 1));
        assert_gl_error(unknown, glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, 2));
        assert_gl_error(unknown, glEnable(GL_DEBUG_OUTPUT_KHR));
        assert_gl_error(unknown,
                        glReadPixels(0, 0, 1, 1, GL_BGRA_EXT, GL_UNSIGNED_BYTE, &(GLuint){0}));
        client_close(&opened);
    }
}

/// Level 0 is black and level 1 white. The footprint is two texels long, so two probes read black.
static uint32_t filter_footprint(const char *profile, float width) {
    client opened = open_profile(profile, 3);
    client_program(client_cover_shader,
                   test_format(GLSL_300 "uniform sampler2D image; out vec4 color;\n"
                                        "void main() { color = textureGrad(image, vec2(0.5),\n"
                                        "    vec2(1, 0), vec2(0, %f)); }",
                               (double)width / 2));
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, (GLuint[4]){0});
    glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &(GLuint){~0u});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, 16);
    client_cover();
    const uint32_t pixel = client_pixel(0, 0);
    client_close(&opened);
    return pixel;
}

static void anisotropy_is_rounded_up_except_in_the_first_profile(void **state) {
    (void)state;
    assert_int_equal(filter_footprint(NULL, 1.99f), 0xffffffff);
    assert_int_equal(filter_footprint(NULL, 1.6f), 0);
    assert_int_equal(filter_footprint(FAKEGL_FIRST_PROFILE, 1.6f), 0xffffffff);
    assert_int_equal(filter_footprint(FAKEGL_FIRST_PROFILE, 1.2f), 0);
}

static void egl_offers_only_the_profiles_versions(void **state) {
    (void)state;
    client opened = open_profile("es2.0", 2);
    EGLint count = -1;
    eglChooseConfig(opened.display, (EGLint[]){EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_NONE},
                    NULL, 0, &count);
    assert_int_equal(count, 0);
    assert_null(eglCreateContext(opened.display, opened.config, EGL_NO_CONTEXT,
                                 (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE}));
    assert_int_equal(eglGetError(), EGL_BAD_MATCH);
    client_close(&opened);
}

static void egl_finds_only_the_functions_of_the_processs_profile(void **state) {
    (void)state;
    setenv(FAKEGL_PROFILE_VARIABLE, "es2.0", true);
    assert_null(eglGetProcAddress("glFenceSync"));
    assert_non_null(eglGetProcAddress("glBindVertexArrayOES"));
    assert_non_null(eglGetProcAddress("eglCreateSyncKHR"));
    assert_non_null(fakegl_get_proc_address("glFenceSync"));

    // The count is that of Assay 0.1.0.
    setenv(FAKEGL_PROFILE_VARIABLE, FAKEGL_FIRST_PROFILE, true);
    size_t found = 0;
    for (size_t i = 0; i < fakegl_gl_procs.count; i++)
        found += eglGetProcAddress(fakegl_gl_procs.rows[i].name) != NULL;
    assert_int_equal(found, 312);
    unsetenv(FAKEGL_PROFILE_VARIABLE);
}

static const char *first_entry(const char *path) {
    fakegl_trace *trace;
    fakegl_trace_item item;
    assert_ok(fakegl_trace_open(path, &trace, &error), &error);
    assert_ok(fakegl_trace_next(trace, &item), &error);
    const char *text = test_format("%s", item.text);
    fakegl_trace_close(trace);
    return text;
}

static assay_status keep_pixel(void *pixel, const fakegl_frame *frame) {
    *(uint32_t *)pixel = __builtin_bswap32(*(const uint32_t *)frame->pixels);
    return ASSAY_OK;
}

static void a_trace_replays_under_the_profile_that_it_was_made_with(void **state) {
    (void)state;
    uint32_t drawn[2], replayed[2];
    const char *const profiles[] = {"es3.0-bare", FAKEGL_FIRST_PROFILE},
                      *path = test_path("a.trace");
    for (size_t i = 0; i < ASSAY_COUNT(profiles); i++) {
        client opened =
            client_open(3, &(fakegl_driver_desc){.profile = profiles[i], .trace_path = path});
        assert_string_equal(fakegl_driver_profile(opened.driver), profiles[i]);
        // Only the first profile takes this.
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_HALF_FLOAT, NULL);
        drawn[i] = filter_floats();
        eglSwapBuffers(opened.display, opened.surface);
        client_close(&opened);

        assert_contains(first_entry(path), test_format("profile %s,", profiles[i]));
        assert_ok(fakegl_trace_replay(&(fakegl_replay_desc){&error, path, .on_frame = keep_pixel,
                                                            .user = &replayed[i]}),
                  &error);
    }
    assert_int_not_equal(drawn[0], drawn[1]);
    assert_memory_equal(replayed, drawn, sizeof drawn);
}

static void a_trace_of_version_1_has_the_first_profile(void **state) {
    (void)state;
    assert_contains(first_entry(TEST_SOURCE_DIR "/tests/fakegl/replay/version-1.trace"),
                    "profile es3.0-v1,");
    const char *minimum = TEST_SOURCE_DIR "/tests/fakegl/profile/version-1-minimum.trace";
    assert_contains(first_entry(minimum), "profile es3.0-v1-minimum,");
    // On ES 2.0 it calls glGetInteger64v, and draws with a green texture of GL_HALF_FLOAT.
    uint32_t pixel = 0;
    assert_ok(fakegl_trace_replay(
                  &(fakegl_replay_desc){&error, minimum, .on_frame = keep_pixel, .user = &pixel}),
              &error);
    assert_int_equal(pixel, 0x00ff00ff);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_resolve_with_or_without_minimum_limits),
        cmocka_unit_test(an_unknown_profile_is_refused_with_the_known_ones),
        cmocka_unit_test(no_limit_exceeds_the_drivers_capacity),
        cmocka_unit_test(a_call_of_a_missing_feature_fails_and_names_it),
        cmocka_unit_test(the_first_profile_keeps_the_es3_queries_that_its_es2_had),
        cmocka_unit_test(without_its_extension_a_format_is_not_filtered_drawn_to_or_known),
        cmocka_unit_test(anisotropy_is_rounded_up_except_in_the_first_profile),
        cmocka_unit_test(egl_offers_only_the_profiles_versions),
        cmocka_unit_test(egl_finds_only_the_functions_of_the_processs_profile),
        cmocka_unit_test(a_trace_replays_under_the_profile_that_it_was_made_with),
        cmocka_unit_test(a_trace_of_version_1_has_the_first_profile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
