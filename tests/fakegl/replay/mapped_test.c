// Large mappings: a trace holds the bytes that calls read, and replays as if it held them all.
#include "../client.h"

#include "fakegl/trace.h"

#include <stdlib.h>

enum {
    BUFFER_SIZE = 1 << 20,
    FRAMES = 60,
    PIXEL_BYTES = CLIENT_SIZE * CLIENT_SIZE * 4,
};

static uint8_t drawn[FRAMES][PIXEL_BYTES];

/// Writes a colour anywhere in a mapping of most of the buffer. It is flushed in some frames only.
static uintptr_t write_colour(unsigned *seed) {
    const int start = rand_r(seed) % 5000, at = (5000 + rand_r(seed) % (BUFFER_SIZE - 6000)) & ~3;
    const GLbitfield flushing = rand_r(seed) % 2 ? GL_MAP_FLUSH_EXPLICIT_BIT : 0;
    uint8_t *mapped =
        glMapBufferRange(GL_ARRAY_BUFFER, start, BUFFER_SIZE - start, GL_MAP_WRITE_BIT | flushing);
    for (int i = 0; i < 12; i++)
        mapped[at - start + i] = (uint8_t)rand_r(seed);
    if (flushing && rand_r(seed) % 2)
        glFlushMappedBufferRange(GL_ARRAY_BUFFER, at - start, 12);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    return (uintptr_t)at;
}

/// With `deletes`, the last frame draws from a buffer that only its vertex array keeps alive.
static const char *record(bool deletes) {
    const char *path = test_path("mapped.trace");
    client opened = client_open(3, &(fakegl_driver_desc){.trace_path = path});
    client_program(
        GLSL_300
        "layout(location = 0) in vec4 tint; out vec4 shade;\n"
        "void main() { shade = tint;\n"
        "    gl_Position = vec4(gl_VertexID & 1, gl_VertexID >> 1, 0.25, 0.5) * 4.0 - 1.0; }",
        GLSL_300 "in vec4 shade; out vec4 color; void main() { color = shade; }");
    const GLuint buffer = client_buffer(GL_ARRAY_BUFFER, BUFFER_SIZE, NULL);
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glEnableVertexAttribArray(0);
    for (unsigned frame = 0, seed = 1; frame < FRAMES; frame++) {
        glVertexAttribPointer(0, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, (void *)write_colour(&seed));
        if (deletes && frame == FRAMES - 1) {
            glBindVertexArray(0);
            glDeleteBuffers(1, &buffer);
            glBindVertexArray(array);
        }
        glDrawArrays(GL_TRIANGLES, 0, 3);
        for (int y = 0; y < CLIENT_SIZE; y++)
            glReadPixels(0, CLIENT_SIZE - 1 - y, CLIENT_SIZE, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                         drawn[frame] + y * CLIENT_SIZE * 4);
        eglSwapBuffers(opened.display, opened.surface);
    }
    assert_memory_not_equal(drawn[FRAMES - 1], drawn[FRAMES - 2], PIXEL_BYTES);
    client_close(&opened);
    return path;
}

static assay_status compare_frame(void *user, const fakegl_frame *frame) {
    ++*(int *)user;
    assert_memory_equal(frame->pixels, drawn[frame->index], PIXEL_BYTES);
    return ASSAY_OK;
}

static void a_replay_draws_what_was_written_flushed_or_not(void **state) {
    (void)state;
    assay_error error = {0};
    int frames = 0;
    assert_ok(
        fakegl_trace_replay(&(fakegl_replay_desc){
            .path = record(true), .error = &error, .on_frame = compare_frame, .user = &frames}),
        &error);
    assert_int_equal(frames, FRAMES);
}

static void only_the_bytes_around_those_that_are_read_are_traced(void **state) {
    (void)state;
    assay_error error = {0};
    fakegl_trace *trace;
    fakegl_trace_item item;
    int writes = 0;
    assert_ok(fakegl_trace_open(record(false), &trace, &error), &error);
    do {
        assert_ok(fakegl_trace_next(trace, &item), &error);
        writes += strstr(item.text, "written to mapped") != NULL;
    } while (*item.text);
    fakegl_trace_close(trace);
    assert_int_equal(writes, FRAMES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replay_draws_what_was_written_flushed_or_not),
        cmocka_unit_test(only_the_bytes_around_those_that_are_read_are_traced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
