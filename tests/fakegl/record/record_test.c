// What a test can read of a driver, and do to it: counters, calls, objects, the timeline, faults.
#include "../client.h"

#include <pthread.h>

static const char white_shader[] = GLSL_300 "out vec4 color; void main() { color = vec4(1); }";
static const uint8_t zeros[256];

static void swap(const client *opened) {
    eglSwapBuffers(opened->display, opened->surface);
}

static fakegl_counters since(const client *opened, const fakegl_counters *mark) {
    const fakegl_counters now = fakegl_driver_counters(opened->driver);
    return fakegl_counters_between(mark, &now);
}

static EGLContext new_context(const client *opened) {
    return eglCreateContext(opened->display, opened->config, EGL_NO_CONTEXT,
                            (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
}

static void counters_between_marks_are_of_the_calls_between(void **state) {
    const client *opened = *state;
    client_program(client_cover_shader, white_shader);
    const fakegl_counters mark = fakegl_driver_counters(opened->driver);
    const GLuint buffer = client_buffer(GL_ARRAY_BUFFER, 100, zeros);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 2);
    assert_gl_error(GL_INVALID_VALUE, glDrawArrays(GL_TRIANGLES, 0, -1));
    client_pixel(0, 0);
    glDeleteBuffers(1, &buffer);
    swap(opened);

    const fakegl_counters expected = {
        .frames = 1,
        .calls = 11,
        .draw_calls = 1,
        .instances = 2,
        .vertices = 6,
        .primitives = 2,
        .fragments = 2 * CLIENT_SIZE * CLIENT_SIZE,
        .clears = 1,
        .state_changes = 2,
        .redundant_state_changes = 1,
        .buffer_uploads = 1,
        .upload_bytes = 100,
        .readback_bytes = 4,
        .allocations = 1,
        .implicit_stalls = 1,
        .objects_created = 1,
        .objects_deleted = 1,
        .live_objects = 1,
        .peak_bytes = 100,
    };
    const fakegl_counters counted = since(opened, &mark);
    for (size_t i = 0; strcmp(fakegl_counter_name(i), "gpu_work") != 0; i++) // see work_test.c
        if (fakegl_counter_value(&counted, i) != fakegl_counter_value(&expected, i))
            fail_msg("%s is %lu", fakegl_counter_name(i), fakegl_counter_value(&counted, i));
}

static void count_only_mode_counts_and_paints_nothing(void **state) {
    const client *opened = *state;
    client_program(client_cover_shader, white_shader);
    fakegl_driver_set_count_only(opened->driver, true);
    client_cover();
    assert_int_equal(client_pixel(0, 0), 0);
    assert_int_equal(fakegl_driver_counters(opened->driver).draw_calls, 1);
    assert_int_equal(fakegl_driver_counters(opened->driver).fragments, 0);
    fakegl_driver_set_count_only(opened->driver, false);
    client_cover();
    assert_int_equal(client_pixel(0, 0), 0xffffffff);
}

static void execution_tells_which_code_ran(void **state) {
    (void)state;
    client opened = client_open(
        3, &(fakegl_driver_desc){.isa = ASSAY_ISA_PORTABLE, .threads = 3, .no_fast_paths = true});
    client_program(client_cover_shader, white_shader);
    client_cover();
    const fakegl_execution execution = fakegl_driver_execution(opened.driver);
    assert_int_equal(execution.isa, ASSAY_ISA_PORTABLE);
    assert_int_equal(execution.threads, 3);
    assert_int_equal(execution.fused_fragments, 0);
    assert_int_equal(execution.general_fragments, CLIENT_SIZE * CLIENT_SIZE);
    client_close(&opened);
}

static void calls_are_kept_in_order_under_their_core_names(void **state) {
    (void)state;
    client opened = client_open(3, &(fakegl_driver_desc){.keep_calls = true});
    GLuint arrays[2];
    glGenVertexArraysOES(2, arrays);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    swap(&opened);
    glClearColor(0.1f, 0.25f, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glPushDebugGroupKHR(GL_DEBUG_SOURCE_APPLICATION_KHR, 0, -1, "a \"pass\"");
    glDrawArrays(GL_POINTS, 0, -1);
    glGetError();
    static const char *const expected[] = {
        "glGenVertexArrays(2, [1, 2])",
        "glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA)",
        "glClearColor(0.1, 0.25, 0, 1)",
        "glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT)",
        "glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, \"a \\\"pass\\\"\")",
        "glDrawArrays(GL_POINTS, 0, -1) raised GL_INVALID_VALUE",
        "glGetError() = GL_INVALID_VALUE",
    };
    fakegl_call call;
    for (size_t i = 0; i < ASSAY_COUNT(expected); i++) {
        assert_true(fakegl_driver_call(opened.driver, i + 1, &call));
        assert_string_equal(call.text, expected[i]);
        assert_int_equal(call.frame, i >= 2);
    }
    assert_true(fakegl_driver_call(opened.driver, 3, &call));
    assert_true(call.arguments[1] == 0.25);
    assert_false(fakegl_driver_call(opened.driver, ASSAY_COUNT(expected) + 1, &call));

    const uint64_t allocations = test_allocation_count();
    for (int i = 0; i < FAKEGL_KEPT_CALLS; i++)
        glFlush();
    assert_int_equal(test_allocation_count(), allocations);
    assert_false(fakegl_driver_call(opened.driver, ASSAY_COUNT(expected), &call));
    assert_true(fakegl_driver_call(opened.driver, ASSAY_COUNT(expected) + 1, &call));
    client_close(&opened);
}

static void list_object(void *user, const fakegl_live_object *object) {
    const char **list = user;
    *list = test_format("%s%s %u '%s' %lu bytes, epoch %u, %s at %lu; ", *list,
                        fakegl_object_type_name(object->type), object->name, object->label,
                        object->bytes, object->epoch, object->function, object->call);
}

static void the_ledger_has_every_type_of_object(void **state) {
    client *opened = *state;
    static const PFNGLGENBUFFERSPROC generators[] = {
        glGenBuffers,      glGenTextures,      glGenSamplers, glGenVertexArrays,
        glGenFramebuffers, glGenRenderbuffers, glGenQueries,  glGenTransformFeedbacks};
    GLuint name;
    for (size_t i = 0; i < ASSAY_COUNT(generators); i++)
        generators[i](1, &name);
    glCreateShader(GL_VERTEX_SHADER);
    glCreateProgram();
    glObjectPtrLabelKHR(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), -1, "frame");
    const char *list = "";
    assert_int_equal(fakegl_driver_live_objects(opened->driver, list_object, &list), 11);
    for (int type = FAKEGL_OBJECT_BUFFER; fakegl_object_type_name(type); type++)
        assert_contains(list, fakegl_object_type_name(type));
    assert_contains(list, "sync 1 'frame' 0 bytes, epoch 0, glFenceSync at 11");

    fakegl_driver_lose_context(opened->driver);
    eglMakeCurrent(opened->display, opened->surface, opened->surface, new_context(opened));
    client_buffer(GL_ARRAY_BUFFER, 40, zeros);
    list = "";
    fakegl_driver_live_objects(opened->driver, list_object, &list);
    assert_string_equal(list, "buffer 2 '' 40 bytes, epoch 1, glGenBuffers at 13; ");
}

static GLsync fence(void) {
    return glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

static bool poll_fence(GLsync sync) {
    return glClientWaitSync(sync, 0, 0) != GL_TIMEOUT_EXPIRED;
}

static void work_retires_the_set_number_of_frames_later(void **state) {
    const client *opened = *state;
    for (uint32_t delay = 0; delay <= 5; delay++) {
        fakegl_driver_set_fence_delay(opened->driver,
                                      delay ? (int32_t)delay : FAKEGL_NO_FENCE_DELAY);
        GLsync sync = fence();
        uint32_t frames = 0;
        for (; !poll_fence(sync) && frames < 10; frames++)
            swap(opened);
        assert_int_equal(frames, delay);
        glDeleteSync(sync);
    }
    assert_int_equal(fakegl_driver_counters(opened->driver).blocking_waits, 0);
}

static void waits_readbacks_and_the_64th_poll_retire_work_at_once(void **state) {
    const client *opened = *state;
    GLsync sync = fence();
    for (int poll = 1; poll <= 40; poll++)
        assert_false(poll_fence(sync));
    swap(opened);
    for (int poll = 1; poll <= 64; poll++)
        assert_int_equal(poll_fence(sync), poll == 64);

    sync = fence();
    glFinish();
    assert_true(poll_fence(sync));
    sync = fence();
    client_pixel(0, 0);
    assert_true(poll_fence(sync));
    sync = fence();
    GLsync later = fence();
    assert_int_equal(glClientWaitSync(sync, 0, 1), GL_CONDITION_SATISFIED);
    assert_false(poll_fence(later));
    assert_int_equal(fakegl_driver_counters(opened->driver).blocking_waits, 3);
    assert_int_equal(fakegl_driver_counters(opened->driver).implicit_stalls, 1);
}

static void a_lost_context_does_nothing_and_blocks_nobody(void **state) {
    const client *opened = *state;
    GLsync sync = fence();
    fakegl_driver_set_faults(opened->driver, &(fakegl_faults){.lose_at_call = 2});
    assert_int_equal(glGetGraphicsResetStatusKHR(), GL_NO_ERROR);
    assert_int_equal(glCreateProgram(), 0);
    GLint status = GL_UNSIGNALED;
    glGetSynciv(sync, GL_SYNC_STATUS, 1, NULL, &status);
    assert_int_equal(status, GL_SIGNALED);
    assert_int_equal(glGetError(), GL_CONTEXT_LOST_KHR);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    assert_int_equal(glGetGraphicsResetStatusKHR(), GL_UNKNOWN_CONTEXT_RESET_KHR);
    assert_int_equal(glGetGraphicsResetStatusKHR(), GL_NO_ERROR);
    assert_false(eglSwapBuffers(opened->display, opened->surface));
    assert_int_equal(eglGetError(), EGL_CONTEXT_LOST);
    assert_string_equal(client_take_findings(opened), "");
}

static void a_reset_lasts_until_it_is_restored(void **state) {
    const client *opened = *state;
    fakegl_driver_set_faults(opened->driver,
                             &(fakegl_faults){.lose_at_frame = 1, .restore_at_frame = 2});
    assert_true(eglSwapBuffers(opened->display, opened->surface));
    for (int frame = 0; frame < 2; frame++) {
        assert_int_equal(glGetGraphicsResetStatusKHR(), GL_UNKNOWN_CONTEXT_RESET_KHR);
        assert_null(new_context(opened));
        swap(opened);
    }
    assert_true(
        eglMakeCurrent(opened->display, opened->surface, opened->surface, new_context(opened)));

    fakegl_driver_set_faults(opened->driver, &(fakegl_faults){.restore_manually = true});
    fakegl_driver_lose_context(opened->driver);
    assert_null(new_context(opened));
    fakegl_driver_restore_context(opened->driver);
    assert_true(
        eglMakeCurrent(opened->display, opened->surface, opened->surface, new_context(opened)));
    assert_int_equal(fakegl_driver_counters(opened->driver).context_losses, 2);
}

static void only_the_nth_allocation_fails_and_is_no_finding(void **state) {
    const client *opened = *state;
    fakegl_driver_set_faults(opened->driver, &(fakegl_faults){.fail_allocation = 2});
    assert_gl_error(GL_NO_ERROR, client_buffer(GL_ARRAY_BUFFER, 10, zeros));
    assert_gl_error(GL_OUT_OF_MEMORY, glBufferData(GL_ARRAY_BUFFER, 20, zeros, GL_STATIC_DRAW));
    assert_int_equal(fakegl_driver_counters(opened->driver).live_bytes, 10);
    assert_gl_error(GL_NO_ERROR, glBufferData(GL_ARRAY_BUFFER, 20, zeros, GL_STATIC_DRAW));
    assert_string_equal(client_take_findings(opened), "");
}

static void storage_past_the_gpus_memory_is_refused(void **state) {
    const client *opened = *state;
    glBindTexture(GL_TEXTURE_3D, 1);
    assert_gl_error(GL_OUT_OF_MEMORY, glTexStorage3D(GL_TEXTURE_3D, 1, GL_RGBA8, 2048, 2048, 257));
    fakegl_finding finding;
    assert_true(fakegl_driver_finding(opened->driver, 0, &finding));
    assert_contains(finding.message, "would pass the GPU's 4294967296");
}

static void acquiring_a_frame_fails_as_often_as_asked(void **state) {
    const client *opened = *state;
    fakegl_driver_set_faults(opened->driver, &(fakegl_faults){.fail_acquires = 2});
    for (int attempt = 0; attempt < 3; attempt++) {
        eglMakeCurrent(opened->display, opened->surface, opened->surface, opened->context);
        assert_int_equal(eglGetError(), attempt < 2 ? EGL_BAD_ALLOC : EGL_SUCCESS);
    }
}

static void minimum_limits_are_reported_and_enforced(void **state) {
    (void)state;
    client opened = client_open(3, &(fakegl_driver_desc){.minimum_limits = true});
    assert_int_equal(client_integer(GL_MAX_TEXTURE_SIZE), 2048);
    assert_gl_error(GL_INVALID_VALUE, glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2049, 1, 0, GL_RGBA,
                                                   GL_UNSIGNED_BYTE, NULL));
    client_close(&opened);
}

static void frames_end_at_the_chosen_call(void **state) {
    (void)state;
    for (int end = FAKEGL_FRAME_END_SWAP; end <= FAKEGL_FRAME_END_READBACK; end++) {
        client opened = client_open(3, &(fakegl_driver_desc){.frame_end = end});
        swap(&opened);
        for (int i = 0; i < 2; i++)
            glFinish();
        for (int i = 0; i < 3; i++)
            client_pixel(0, 0);
        assert_int_equal(fakegl_driver_counters(opened.driver).frames, end + 1);
        client_close(&opened);
    }
}

enum {
    THREAD_CALLS = 5000
};

static void *make_calls(void *user) {
    const client *opened = user;
    eglMakeCurrent(opened->display, EGL_NO_SURFACE, EGL_NO_SURFACE, new_context(opened));
    for (int i = 0; i < THREAD_CALLS / 2; i++) {
        GLuint name;
        glGenTextures(1, &name);
        glDeleteTextures(1, &name);
    }
    eglReleaseThread();
    return NULL;
}

static void threads_share_a_drivers_record_and_drivers_share_nothing(void **state) {
    (void)state;
    client first = client_open(3, NULL), second = client_open(3, NULL);
    client *const users[] = {&first, &first, &second};
    pthread_t threads[ASSAY_COUNT(users)];
    for (size_t i = 0; i < ASSAY_COUNT(users); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, make_calls, users[i]), 0);
    for (size_t i = 0; i < ASSAY_COUNT(users); i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(fakegl_driver_counters(first.driver).calls, 2 * THREAD_CALLS);
    assert_int_equal(fakegl_driver_counters(second.driver).calls, THREAD_CALLS);
    assert_string_equal(client_take_findings(&first), "");
    client_close(&second);
    client_close(&first);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        client_test(counters_between_marks_are_of_the_calls_between),
        client_test(count_only_mode_counts_and_paints_nothing),
        cmocka_unit_test(execution_tells_which_code_ran),
        cmocka_unit_test(calls_are_kept_in_order_under_their_core_names),
        client_test(the_ledger_has_every_type_of_object),
        client_test(work_retires_the_set_number_of_frames_later),
        client_test(waits_readbacks_and_the_64th_poll_retire_work_at_once),
        client_test(a_lost_context_does_nothing_and_blocks_nobody),
        client_test(a_reset_lasts_until_it_is_restored),
        client_test(only_the_nth_allocation_fails_and_is_no_finding),
        client_test(storage_past_the_gpus_memory_is_refused),
        client_test(acquiring_a_frame_fails_as_often_as_asked),
        cmocka_unit_test(minimum_limits_are_reported_and_enforced),
        cmocka_unit_test(frames_end_at_the_chosen_call),
        cmocka_unit_test(threads_share_a_drivers_record_and_drivers_share_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
