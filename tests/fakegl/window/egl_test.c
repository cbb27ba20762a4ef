// EGL: displays, configurations, surfaces, contexts, threads and syncs.
#include "fakegl/client.h"

#include <pthread.h>

#define ATTRIBUTES(...) ((const EGLint[]){__VA_ARGS__, EGL_NONE})

/// Asserts that a call returns false or no handle, with this error.
#define assert_egl_error(expected, call)                                                           \
    do {                                                                                           \
        assert_false(call);                                                                        \
        assert_int_equal(eglGetError(), expected);                                                 \
    } while (0)

static EGLContext make_context(const client *opened, EGLContext share) {
    return eglCreateContext(opened->display, opened->config, share,
                            ATTRIBUTES(EGL_CONTEXT_MAJOR_VERSION, 3));
}

static EGLConfig choose(const client *opened, const EGLint *wanted) {
    EGLConfig config = NULL;
    EGLint count;
    assert_true(eglChooseConfig(opened->display, wanted, &config, 1, &count));
    return config;
}

static EGLint config_value(const client *opened, EGLConfig config, EGLint name) {
    EGLint value = -1;
    assert_true(eglGetConfigAttrib(opened->display, config, name, &value));
    return value;
}

static void the_default_surfaceless_and_device_displays_all_work(void **state) {
    (void)state;
    EGLDeviceEXT device;
    EGLint count, major, minor;
    const PFNEGLQUERYDEVICESEXTPROC query_devices = (void *)eglGetProcAddress("eglQueryDevicesEXT");
    assert_true(query_devices(1, &device, &count));
    const EGLDisplay displays[] = {
        eglGetDisplay(EGL_DEFAULT_DISPLAY),
        eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL),
        eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL),
    };
    assert_ptr_equal(displays[0], eglGetDisplay(EGL_DEFAULT_DISPLAY));
    assert_ptr_equal(displays[0], fakegl_driver_display(fakegl_default_driver()));
    for (size_t i = 0; i < ASSAY_COUNT(displays); i++) {
        assert_egl_error(EGL_NOT_INITIALIZED, eglQueryString(displays[i], EGL_VENDOR));
        assert_true(eglInitialize(displays[i], &major, &minor));
        assert_int_equal(major * 10 + minor, 15);
        EGLContext context = eglCreateContext(displays[i], EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT,
                                              ATTRIBUTES(EGL_CONTEXT_MAJOR_VERSION, 3));
        assert_true(eglMakeCurrent(displays[i], EGL_NO_SURFACE, EGL_NO_SURFACE, context));
        assert_memory_equal(glGetString(GL_RENDERER), "Assay", 5);
        assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_UNDEFINED);
        assert_true(eglTerminate(displays[i]));
        assert_true(eglMakeCurrent(displays[i], EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
    }
}

static void handles_that_are_not_ours_are_refused_unread(void **state) {
    const client *opened = *state;
    void *wild = (void *)0x10;
    EGLint value;
    assert_egl_error(EGL_BAD_DISPLAY, eglInitialize(wild, NULL, NULL));
    assert_egl_error(EGL_BAD_CONFIG,
                     eglGetConfigAttrib(opened->display, wild, EGL_SAMPLES, &value));
    assert_egl_error(EGL_BAD_SURFACE, eglSwapBuffers(opened->display, wild));
    assert_egl_error(EGL_BAD_SURFACE, eglDestroySurface(opened->display, opened->context));
    assert_egl_error(EGL_BAD_CONTEXT, make_context(opened, wild));
    assert_egl_error(EGL_BAD_PARAMETER, eglDestroySync(opened->display, wild));
    assert_egl_error(EGL_BAD_PARAMETER, eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, wild, NULL));
    assert_int_equal(eglGetError(), EGL_SUCCESS);
}

static void configurations_sort_by_deepest_asked_colour_then_least_else(void **state) {
    const client *opened = *state;
    assert_int_equal(config_value(opened, choose(opened, NULL), EGL_BUFFER_SIZE), 16);
    EGLConfig config = choose(opened, ATTRIBUTES(EGL_RED_SIZE, 1, EGL_DEPTH_SIZE, 1));
    assert_int_equal(config_value(opened, config, EGL_BUFFER_SIZE), 24);
    assert_int_equal(config_value(opened, config, EGL_DEPTH_SIZE), 16);
    assert_int_equal(config_value(opened, config, EGL_SAMPLES), 0);
    config = choose(opened, ATTRIBUTES(EGL_SAMPLES, 2));
    assert_int_equal(config_value(opened, config, EGL_SAMPLES), 4);

    const EGLint id = config_value(opened, config, EGL_CONFIG_ID);
    assert_ptr_equal(choose(opened, ATTRIBUTES(EGL_CONFIG_ID, id, EGL_RED_SIZE, 99)), config);
    assert_null(choose(opened, ATTRIBUTES(EGL_SAMPLES, 8)));
    assert_egl_error(EGL_BAD_ATTRIBUTE, eglChooseConfig(opened->display, ATTRIBUTES(EGL_WIDTH, 1),
                                                        NULL, 0, &(EGLint){0}));
}

static void other_apis_and_versions_are_refused(void **state) {
    const client *opened = *state;
    assert_egl_error(EGL_BAD_PARAMETER, eglBindAPI(EGL_OPENGL_API));
    assert_null(choose(opened, ATTRIBUTES(EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT)));
    assert_egl_error(EGL_BAD_MATCH, eglCreateContext(opened->display, opened->config, NULL, NULL));
    assert_egl_error(EGL_BAD_MATCH, eglCreateContext(opened->display, opened->config, NULL,
                                                     ATTRIBUTES(EGL_CONTEXT_MAJOR_VERSION, 3,
                                                                EGL_CONTEXT_MINOR_VERSION, 1)));
}

static void a_request_for_es2_gets_es3(void **state) {
    const client *opened = *state;
    EGLContext context = eglCreateContext(opened->display, opened->config, NULL,
                                          ATTRIBUTES(EGL_CONTEXT_CLIENT_VERSION, 2));
    assert_true(eglMakeCurrent(opened->display, NULL, NULL, context));
    assert_int_equal(client_integer(GL_MAJOR_VERSION), 3);
}

static void asking_for_no_pixmap_matches_every_config(void **state) {
    const client *opened = *state;
    assert_ptr_equal(choose(opened, ATTRIBUTES(EGL_MATCH_NATIVE_PIXMAP, EGL_NONE)),
                     choose(opened, NULL));
    assert_non_null(choose(opened, NULL));
    assert_null(choose(opened, ATTRIBUTES(EGL_MATCH_NATIVE_PIXMAP, 1)));
    assert_egl_error(EGL_BAD_ATTRIBUTE, eglGetConfigAttrib(opened->display, opened->config,
                                                           EGL_MATCH_NATIVE_PIXMAP, &(EGLint){0}));
}

static void an_rgb8_surface_can_be_srgb(void **state) {
    const client *opened = *state;
    const EGLint *srgb =
        ATTRIBUTES(EGL_WIDTH, 4, EGL_HEIGHT, 4, EGL_GL_COLORSPACE, EGL_GL_COLORSPACE_SRGB);
    for (EGLint samples = 0; samples <= 4; samples += 4) {
        EGLConfig config = choose(opened, ATTRIBUTES(EGL_RED_SIZE, 8, EGL_SAMPLES, samples));
        EGLSurface surface = eglCreatePbufferSurface(opened->display, config, srgb);
        EGLContext context = eglCreateContext(opened->display, config, NULL,
                                              ATTRIBUTES(EGL_CONTEXT_MAJOR_VERSION, 3));
        assert_true(eglMakeCurrent(opened->display, surface, surface, context));
        assert_int_equal(client_integer(GL_ALPHA_BITS), 0);
        glClearColor(0.5f, 0, 1, 0);
        glClear(GL_COLOR_BUFFER_BIT);
        assert_int_equal(client_pixel(3, 3), 0xBC00FFFF);

        // Blending is linear, and finds an alpha of 1 where there is none.
        client_program(client_cover_shader,
                       GLSL_300 "out vec4 color; void main() { color = vec4(0.25); }");
        glEnable(GL_BLEND);
        glBlendFunc(GL_DST_ALPHA, GL_ONE);
        client_cover();
        assert_int_equal(client_pixel(3, 3), 0xE189FFFF);
    }
    assert_egl_error(EGL_BAD_MATCH,
                     eglCreatePbufferSurface(opened->display, choose(opened, NULL), srgb));
}

static void a_window_is_drawn_off_screen(void **state) {
    const client *opened = *state;
    EGLSurface window = eglCreateWindowSurface(opened->display, opened->config, 1, NULL);
    EGLContext context = make_context(opened, NULL);
    assert_true(eglMakeCurrent(opened->display, window, window, context));
    GLint viewport[4];
    glGetIntegerv(GL_VIEWPORT, viewport);
    assert_memory_equal(viewport, ((GLint[]){0, 0, 1280, 720}), sizeof viewport);
    glClearColor(1, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    assert_true(eglSwapBuffers(opened->display, window));
    assert_int_equal(client_pixel(1279, 719), 0xFF00FFFF);
    assert_int_equal(fakegl_driver_counters(opened->driver).frames, 1);
}

static void a_pbuffer_that_is_too_large_fails_or_shrinks_as_asked(void **state) {
    const client *opened = *state;
    assert_egl_error(EGL_BAD_ALLOC, eglCreatePbufferSurface(opened->display, opened->config,
                                                            ATTRIBUTES(EGL_WIDTH, 1 << 30)));
    EGLSurface surface = eglCreatePbufferSurface(
        opened->display, opened->config,
        ATTRIBUTES(EGL_WIDTH, 1 << 30, EGL_HEIGHT, 1, EGL_LARGEST_PBUFFER, EGL_TRUE));
    EGLint width = 0;
    assert_true(eglQuerySurface(opened->display, surface, EGL_WIDTH, &width));
    assert_int_equal(width, config_value(opened, opened->config, EGL_MAX_PBUFFER_WIDTH));
}

static void what_is_current_outlives_its_handle(void **state) {
    const client *opened = *state;
    client_buffer(GL_ARRAY_BUFFER, 4, NULL);
    assert_true(eglDestroySurface(opened->display, opened->surface));
    assert_true(eglDestroyContext(opened->display, opened->context));
    assert_egl_error(EGL_BAD_CONTEXT, eglDestroyContext(opened->display, opened->context));
    glClearColor(0, 1, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    assert_int_equal(client_pixel(0, 0), 0x00FF00FF);
    assert_string_equal(client_take_findings(opened), "");

    assert_true(eglReleaseThread());
    assert_null(eglGetCurrentContext());
    assert_string_equal(client_take_findings(opened), "leak");
}

static void shared_contexts_share_data_but_not_containers(void **state) {
    const client *opened = *state;
    const GLuint buffer = client_buffer(GL_ARRAY_BUFFER, 4, NULL);
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    EGLContext sharing = make_context(opened, opened->context), apart = make_context(opened, NULL);

    assert_true(eglMakeCurrent(opened->display, NULL, NULL, apart));
    assert_false(glIsBuffer(buffer));
    assert_true(eglMakeCurrent(opened->display, NULL, NULL, sharing));
    assert_true(eglDestroyContext(opened->display, opened->context));
    assert_true(glIsBuffer(buffer));
    assert_false(glIsVertexArray(array));
}

typedef struct worker {
    const client *opened;
    EGLContext context;
    GLuint program;
    uint32_t level;
    EGLint error_of_taking_anothers;
    int right_frames;
} worker;

enum {
    WORKER_FRAMES = 50
};

static void *draw_frames(void *argument) {
    worker *self = argument;
    const client *opened = self->opened;
    eglMakeCurrent(opened->display, NULL, NULL, opened->context);
    self->error_of_taking_anothers = eglGetError();

    EGLSurface surface = eglCreatePbufferSurface(opened->display, opened->config,
                                                 ATTRIBUTES(EGL_WIDTH, 8, EGL_HEIGHT, 8));
    eglMakeCurrent(opened->display, surface, surface, self->context);
    glUseProgram(self->program);
    for (uint32_t frame = 0; frame < WORKER_FRAMES; frame++) {
        const GLfloat color[4] = {(float)self->level / 255, (float)frame / 255, 0, 1};
        const GLuint buffer = client_buffer(GL_UNIFORM_BUFFER, sizeof color, color);
        glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
        client_cover();
        glDeleteBuffers(1, &buffer);
        self->right_frames += client_pixel(3, 3) == (self->level << 24 | frame << 16 | 0xFF);
    }
    eglReleaseThread();
    return NULL;
}

static void contexts_on_several_threads_draw_with_one_program(void **state) {
    const client *opened = *state;
    const GLuint program = client_program(client_cover_shader, GLSL_300
                                          "uniform Paint { vec4 paint; };"
                                          "out vec4 color; void main() { color = paint; }");
    worker workers[3];
    pthread_t threads[3];
    for (uint32_t i = 0; i < 3; i++) {
        workers[i] = (worker){opened, make_context(opened, opened->context), program, 50 * i};
        assert_int_equal(pthread_create(&threads[i], NULL, draw_frames, &workers[i]), 0);
    }
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < 3; i++) {
        assert_int_equal(workers[i].error_of_taking_anothers, EGL_BAD_ACCESS);
        assert_int_equal(workers[i].right_frames, WORKER_FRAMES);
    }
}

static void a_fence_signals_when_its_frame_retires_or_its_context_goes(void **state) {
    const client *opened = *state;
    glClear(GL_COLOR_BUFFER_BIT);
    EGLSync sync = eglCreateSync(opened->display, EGL_SYNC_FENCE, NULL);
    assert_int_equal(eglClientWaitSync(opened->display, sync, 0, 0), EGL_TIMEOUT_EXPIRED);
    for (int i = 0; i < FAKEGL_DEFAULT_FENCE_DELAY; i++)
        eglSwapBuffers(opened->display, opened->surface);
    assert_int_equal(eglClientWaitSync(opened->display, sync, 0, 0), EGL_CONDITION_SATISFIED);

    glClear(GL_COLOR_BUFFER_BIT);
    sync = eglCreateSync(opened->display, EGL_SYNC_FENCE, NULL);
    eglDestroyContext(opened->display, opened->context);
    eglReleaseThread();
    EGLAttrib status = 0;
    assert_true(eglGetSyncAttrib(opened->display, sync, EGL_SYNC_STATUS, &status));
    assert_int_equal(status, EGL_SIGNALED);
}

static void a_lost_context_fails_its_swap_and_a_new_one_works(void **state) {
    const client *opened = *state;
    const EGLint *robust =
        ATTRIBUTES(EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_OPENGL_ROBUST_ACCESS, EGL_TRUE,
                   EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET);
    assert_egl_error(EGL_BAD_MATCH,
                     eglCreateContext(opened->display, opened->config, opened->context, robust));
    EGLContext context = eglCreateContext(opened->display, opened->config, NULL, robust);
    assert_true(eglMakeCurrent(opened->display, opened->surface, opened->surface, context));
    assert_int_equal(client_integer(GL_RESET_NOTIFICATION_STRATEGY_KHR),
                     GL_LOSE_CONTEXT_ON_RESET_KHR);
    assert_true(client_integer(GL_CONTEXT_ROBUST_ACCESS_KHR));

    fakegl_driver_lose_context(opened->driver);
    assert_egl_error(EGL_CONTEXT_LOST, eglSwapBuffers(opened->display, opened->surface));
    assert_egl_error(EGL_CONTEXT_LOST, eglMakeCurrent(opened->display, NULL, NULL, context));
    context = eglCreateContext(opened->display, opened->config, NULL, robust);
    assert_true(eglMakeCurrent(opened->display, opened->surface, opened->surface, context));
    assert_true(eglSwapBuffers(opened->display, opened->surface));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_surfaceless_and_device_displays_all_work),
        client_test(handles_that_are_not_ours_are_refused_unread),
        client_test(configurations_sort_by_deepest_asked_colour_then_least_else),
        client_test(other_apis_and_versions_are_refused),
        client_test(a_request_for_es2_gets_es3),
        client_test(asking_for_no_pixmap_matches_every_config),
        client_test(an_rgb8_surface_can_be_srgb),
        client_test(a_window_is_drawn_off_screen),
        client_test(a_pbuffer_that_is_too_large_fails_or_shrinks_as_asked),
        client_test(what_is_current_outlives_its_handle),
        client_test(shared_contexts_share_data_but_not_containers),
        client_test(contexts_on_several_threads_draw_with_one_program),
        client_test(a_fence_signals_when_its_frame_retires_or_its_context_goes),
        client_test(a_lost_context_fails_its_swap_and_a_new_one_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
