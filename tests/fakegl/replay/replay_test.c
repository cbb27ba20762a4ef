// Traces: what they hold, and that replaying one gives the run back.
#include "scenario.h"

#include "base/file.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/stat.h>

static film recorded, replayed;
static assay_error error;

static size_t size_of(const char *path) {
    struct stat facts;
    assert_int_equal(stat(path, &facts), 0);
    return (size_t)facts.st_size;
}

static void replay_gives_the_pixels_and_counters_exactly(void **state) {
    (void)state;
    assert_ok(scenario_replay(scenario_record("a.trace", 0, &recorded), NULL, &replayed, &error),
              &error);
    assert_int_equal(replayed.count, SCENARIO_FRAMES);
    assert_memory_equal(replayed.counters, recorded.counters, sizeof recorded.counters);
    assert_memory_equal(replayed.pixels, recorded.pixels, sizeof recorded.pixels);
    for (size_t frame = 1; frame < SCENARIO_FRAMES; frame++)
        assert_memory_not_equal(recorded.pixels[frame], recorded.pixels[frame - 1],
                                sizeof *recorded.pixels);
}

static void replay_on_the_systems_driver_agrees(void **state) {
    (void)state;
    void *library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    assert_non_null(library);
    fakegl_proc (*system)(const char *) =
        (fakegl_proc(*)(const char *))dlsym(library, "eglGetProcAddress");
    assert_ptr_not_equal(system("glClear"), fakegl_get_proc_address("glClear"));
    assert_ok(scenario_replay(scenario_record("a.trace", 0, &recorded), system, &replayed, &error),
              &error);
    assert_int_equal(replayed.count, SCENARIO_FRAMES);
    for (size_t frame = 0; frame < SCENARIO_FRAMES; frame++)
        for (size_t i = 0; i < sizeof *recorded.pixels; i++)
            assert_in_range(abs(replayed.pixels[frame][i] - recorded.pixels[frame][i]), 0, 2);
    dlclose(library);
}

static void bytes_that_gl_does_not_read_leave_the_trace_identical(void **state) {
    (void)state;
    const char *first = scenario_record("a.trace", 0x11, &recorded),
               *second = scenario_record("b.trace", 0xee, &recorded);
    assert_int_equal(size_of(first), size_of(second));
    assert_memory_equal(test_read(first), test_read(second), size_of(first));
}

/// The file is never written again: it is what the first release's users have.
static void a_trace_of_version_1_still_replays(void **state) {
    (void)state;
    scenario_record("a.trace", 0, &recorded);
    assert_ok(scenario_replay(TEST_SOURCE_DIR "/tests/fakegl/replay/version-1.trace", NULL,
                              &replayed, &error),
              &error);
    assert_memory_equal(replayed.pixels, recorded.pixels, sizeof recorded.pixels);
}

static void entries_read_as_symbolic_text(void **state) {
    (void)state;
    fakegl_trace *trace;
    assert_ok(fakegl_trace_open(scenario_record("a.trace", 0, &recorded), &trace, &error), &error);
    assert_true(fakegl_trace_is_complete(trace));
    const char *text = "";
    fakegl_trace_item item;
    do {
        assert_ok(fakegl_trace_next(trace, &item), &error);
        text = test_format("%s%s\n", text, item.text);
    } while (item.kind != FAKEGL_TRACE_END);
    assert_int_equal(item.call, item.counters->calls);
    fakegl_trace_close(trace);

    assert_contains(text, "surface 1 created: 16x16 r8g8b8a8d24s8\n");
    assert_contains(text, "glGetUniformBlockIndex(1, \"Light\") = 0\n");
    assert_contains(text, "GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, <64 bytes, ");
    assert_contains(text, "GL_RGBA, GL_UNSIGNED_BYTE, +16)\n");
    assert_contains(text, "glClearBufferfv(GL_COLOR, 0, [0, 0.2, 0, 1])\n");
    assert_contains(text, "0, 5, \"quads\")\n");
    assert_contains(text, "1073741824, &data) raised GL_INVALID_VALUE: ");
    assert_contains(text, "written to mapped buffer 1 at 0: <16 bytes, ");
    assert_contains(text, "every context is lost\n");
    assert_contains(text, "end of frame 5\n");
}

static void replay_leaves_the_callers_context_current(void **state) {
    (void)state;
    const char *path = scenario_record("a.trace", 0, &recorded);
    client opened = client_open(3, NULL);
    assert_ok(scenario_replay(path, NULL, &replayed, &error), &error);
    assert_ptr_equal(eglGetCurrentContext(), opened.context);
    assert_int_equal(fakegl_driver_counters(opened.driver).calls, 0);
    client_close(&opened);
}

static void fill_with_noise(uint32_t *words, size_t count, uint32_t seed) {
    for (size_t i = 0; i < count; i++)
        words[i] = seed = seed * 1664525u + 1013904223u;
}

static void an_upload_is_stored_once_and_compressed(void **state) {
    (void)state;
    static uint32_t noise[1 << 14], flat[1 << 19];
    fill_with_noise(noise, ASSAY_COUNT(noise), 1);
    client opened = client_open(3, &(fakegl_driver_desc){.trace_path = test_path("once.trace")});
    client_buffer(GL_ARRAY_BUFFER, sizeof flat, flat);
    for (int frame = 0; frame < MAX_FRAMES; frame++) {
        glBufferSubData(GL_ARRAY_BUFFER, frame, sizeof noise, noise);
        fakegl_driver_end_frame(opened.driver);
    }
    client_close(&opened);
    assert_in_range(size_of(test_path("once.trace")), sizeof noise, sizeof noise + 4096);
    assert_ok(scenario_replay(test_path("once.trace"), NULL, &replayed, &error), &error);
    assert_int_equal(replayed.counters[MAX_FRAMES - 1].upload_bytes, sizeof noise);
}

/// 300,000 different uploads and 300,000 objects, in one frame that never ends.
static void recording_memory_stays_bounded(void **state) {
    (void)state;
    client opened = client_open(
        3, &(fakegl_driver_desc){.trace_path = test_path("long.trace"), .keep_calls = true});
    uint32_t data[32] = {0};
    size_t most[2] = {0};
    for (uint32_t round = 0; round < 300000; round++) {
        data[0] = round;
        const GLuint buffer = client_buffer(GL_ARRAY_BUFFER, sizeof data, data);
        glDeleteBuffers(1, &buffer);
        if (round % 1000 == 0) {
            const struct mallinfo2 heap = mallinfo2();
            most[round >= 150000] = ASSAY_MAX(most[round >= 150000], heap.uordblks + heap.hblkhd);
        }
    }
    client_close(&opened);
    assert_in_range(most[1], 0, most[0] + (1 << 20));
}

static void a_trace_that_cannot_be_written_is_an_error(void **state) {
    (void)state;
    fakegl_driver *driver;
    assert_int_equal(
        fakegl_driver_create(&(fakegl_driver_desc){.error = &error, .trace_path = "/dev/full"},
                             &driver),
        ASSAY_ERROR_IO);
    assert_contains(error.message, "/dev/full: cannot write the trace: No space left");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replay_gives_the_pixels_and_counters_exactly),
        cmocka_unit_test(bytes_that_gl_does_not_read_leave_the_trace_identical),
        cmocka_unit_test(a_trace_of_version_1_still_replays),
        cmocka_unit_test(entries_read_as_symbolic_text),
        cmocka_unit_test(replay_leaves_the_callers_context_current),
        cmocka_unit_test(an_upload_is_stored_once_and_compressed),
        cmocka_unit_test(recording_memory_stays_bounded),
        cmocka_unit_test(a_trace_that_cannot_be_written_is_an_error),
        cmocka_unit_test(replay_on_the_systems_driver_agrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
