// Buffers, vertex arrays and draws: what they read, and what happens when they read amiss.
#include "fakegl/client.h"

/// Paints pixel (vertex, instance) with attribute 0.
static void use_dot_program(void) {
    client_program(GLSL_300
                   "layout(location = 0) in vec4 value; flat out vec4 paint;"
                   "void main() {"
                   "  paint = value;"
                   "  gl_PointSize = 1.0;"
                   "  gl_Position = vec4((vec2(gl_VertexID, gl_InstanceID) - 7.5) / 8.0, 0, 1);"
                   "}",
                   GLSL_300 "flat in vec4 paint; out vec4 color; void main() { color = paint; }");
}

static void point_at_bytes(const void *pointer) {
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, pointer);
}

static const GLubyte colors[4][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}, {13, 14, 15, 16}};

static void every_attribute_type_is_converted(void **state) {
    (void)state;
    const struct {
        GLenum type;
        GLint size;
        bool normalized;
        const void *data;
        uint32_t expected;
    } cases[] = {
        {GL_FLOAT, 2, false, (GLfloat[]){0.2f, 1}, 0x33FF00FF},
        {GL_HALF_FLOAT, 1, false, (GLushort[]){0x3400}, 0x400000FF},
        {GL_FIXED, 1, true, (GLint[]){0x4000}, 0x400000FF},
        {GL_BYTE, 3, true, (GLbyte[]){127, -128, 127}, 0xFF00FFFF},
        {GL_UNSIGNED_SHORT, 2, true, (GLushort[]){0x3333, 0xFFFF}, 0x33FF00FF},
        {GL_SHORT, 4, false, (GLshort[]){0, 1, 0, 0}, 0x00FF0000},
        {GL_UNSIGNED_INT, 1, true, (GLuint[]){0x66666666}, 0x660000FF},
        {GL_UNSIGNED_INT_2_10_10_10_REV, 4, true, (GLuint[]){1u << 30 | 1023 << 10}, 0x00FF0055},
        {GL_INT_2_10_10_10_REV, 4, true, (GLuint[]){1u << 30 | 511}, 0xFF0000FF},
    };
    use_dot_program();
    glEnableVertexAttribArray(0);
    for (size_t i = 0; i < ASSAY_COUNT(cases); i++) {
        glVertexAttribPointer(0, cases[i].size, cases[i].type, cases[i].normalized, 0,
                              cases[i].data);
        glDrawArrays(GL_POINTS, 0, 1);
        assert_int_equal(client_pixel(0, 0), cases[i].expected);
    }
    glDisableVertexAttribArray(0);
    glVertexAttrib2f(0, 0.4f, 0.6f);
    glDrawArrays(GL_POINTS, 0, 1);
    assert_int_equal(client_pixel(0, 0), 0x669900FF);
}

static void a_divisor_steps_by_instances(void **state) {
    use_dot_program();
    client_buffer(GL_ARRAY_BUFFER, sizeof colors, colors);
    point_at_bytes((void *)8);
    glVertexAttribDivisor(0, 2);
    glDrawArraysInstanced(GL_POINTS, 9, 1, 4);
    assert_int_equal(client_pixel(9, 1), 0x090A0B0C);
    assert_int_equal(client_pixel(9, 2), 0x0D0E0F10);
    assert_string_equal(client_take_findings(*state), "");
}

static void the_restart_index_is_no_vertex_unless_restart_is_off(void **state) {
    use_dot_program();
    client_buffer(GL_ARRAY_BUFFER, sizeof colors, colors);
    point_at_bytes(NULL);
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glDrawElements(GL_POINTS, 2, GL_UNSIGNED_BYTE, (GLubyte[]){0xFF, 1});
    glDrawElements(GL_POINTS, 2, GL_UNSIGNED_SHORT, (GLushort[]){2, 0xFFFF});
    glDrawElements(GL_POINTS, 1, GL_UNSIGNED_INT, (GLuint[]){0xFFFFFFFF});
    assert_int_equal(client_pixel(1, 0), 0x05060708);
    assert_int_equal(client_pixel(2, 0), 0x090A0B0C);
    assert_string_equal(client_take_findings(*state), "");

    glDisable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glDrawElements(GL_POINTS, 1, GL_UNSIGNED_INT, (GLuint[]){0xFFFFFFFF});
    assert_string_equal(client_take_findings(*state), "out-of-range-fetch");
}

static void a_draw_keeps_the_data_that_it_was_issued_with(void **state) {
    use_dot_program();
    const GLuint buffer = client_buffer(GL_ARRAY_BUFFER, sizeof colors, colors);
    point_at_bytes(NULL);
    glDrawArrays(GL_POINTS, 0, 1);
    glBufferSubData(GL_ARRAY_BUFFER, 0, 8, colors[2]);
    glDrawArrays(GL_POINTS, 1, 1);
    glDeleteBuffers(1, &buffer);
    assert_int_equal(client_pixel(0, 0), 0x01020304);
    assert_int_equal(client_pixel(1, 0), 0x0D0E0F10);
    assert_string_equal(client_take_findings(*state), "");
}

static void reads_past_a_buffer_are_defined_and_reported(void **state) {
    use_dot_program();
    client_buffer(GL_ARRAY_BUFFER, sizeof colors - 1, colors);
    point_at_bytes(NULL);
    glDrawArrays(GL_POINTS, 0, 4);
    assert_int_equal(client_pixel(2, 0), 0x090A0B0C);
    assert_int_equal(client_pixel(3, 0), 0x000000FF);
    assert_string_equal(client_take_findings(*state), "out-of-range-fetch");

    client_buffer(GL_ELEMENT_ARRAY_BUFFER, 1, (GLubyte[]){0});
    glDrawElements(GL_POINTS, INT32_MAX, GL_UNSIGNED_BYTE, NULL);
    assert_string_equal(client_take_findings(*state), "out-of-range-fetch");
    point_at_bytes((void *)UINTPTR_MAX);
    glDrawArrays(GL_POINTS, 0, 1);
    assert_int_equal(client_pixel(0, 0), 0x000000FF);
    assert_string_equal(client_take_findings(*state), "out-of-range-fetch");
}

static void an_offset_is_never_followed_as_an_address(void **state) {
    use_dot_program();
    const GLuint buffer = client_buffer(GL_ARRAY_BUFFER, 1 << 20, NULL);
    point_at_bytes((void *)(1 << 19));
    glDeleteBuffers(1, &buffer);
    glDrawArrays(GL_POINTS, 0, 1);
    assert_string_equal(client_take_findings(*state), "out-of-range-fetch");

    point_at_bytes(colors);
    glDrawElements(GL_POINTS, 1, GL_UNSIGNED_SHORT, (void *)12);
    assert_string_equal(client_take_findings(*state), "out-of-range-fetch");
}

static void a_vertex_array_keeps_a_deleted_buffer_alive(void **state) {
    const client *opened = *state;
    use_dot_program();
    GLuint array;
    glGenVertexArrays(1, &array);
    assert_false(glIsVertexArray(array));
    glBindVertexArray(array);
    assert_gl_error(GL_INVALID_OPERATION, point_at_bytes(colors));
    const GLuint buffer = client_buffer(GL_ARRAY_BUFFER, sizeof colors, colors);
    point_at_bytes(NULL);
    glBindVertexArray(0);
    glDeleteBuffers(1, &buffer);
    assert_false(glIsBuffer(buffer));

    glBindVertexArray(array);
    glDrawArrays(GL_POINTS, 0, 1);
    assert_int_equal(client_pixel(0, 0), 0x01020304);
    glDeleteVertexArrays(1, &array);
    assert_int_equal(client_integer(GL_VERTEX_ARRAY_BINDING), 0);
    assert_int_equal(fakegl_driver_counters(opened->driver).live_bytes, 0);
    assert_gl_error(GL_INVALID_OPERATION, glBindVertexArray(array));
}

static void storage_that_was_never_written_is_zero_and_reported(void **state) {
    use_dot_program();
    client_buffer(GL_ARRAY_BUFFER, sizeof colors, colors);
    glBufferData(GL_ARRAY_BUFFER, sizeof colors, NULL, GL_STREAM_DRAW);
    glBufferSubData(GL_ARRAY_BUFFER, 0, 4, colors);
    point_at_bytes(NULL);
    glDrawArrays(GL_POINTS, 0, 1);
    assert_string_equal(client_take_findings(*state), "");
    glDrawArrays(GL_POINTS, 1, 1);
    assert_int_equal(client_pixel(1, 0), 0);
    assert_string_equal(client_take_findings(*state), "uninitialized-read");
}

static void touch(GLintptr offset, GLsizeiptr size, GLbitfield access) {
    assert_non_null(glMapBufferRange(GL_ARRAY_BUFFER, offset, size, access));
    assert_true(glUnmapBuffer(GL_ARRAY_BUFFER));
}

enum {
    UNSYNCHRONIZED = GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT
};

static void only_bytes_that_an_unretired_draw_reads_are_in_flight(void **state) {
    use_dot_program();
    client_buffer(GL_ARRAY_BUFFER, sizeof colors, colors);
    point_at_bytes(NULL);
    glDrawArrays(GL_POINTS, 1, 1);
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glDrawElements(GL_POINTS, 1, GL_UNSIGNED_BYTE, (GLubyte[]){2});
    touch(0, 4, UNSYNCHRONIZED);
    touch(12, 4, UNSYNCHRONIZED);
    assert_string_equal(client_take_findings(*state), "");
    touch(7, 1, UNSYNCHRONIZED);
    assert_string_equal(client_take_findings(*state), "write-in-flight");

    assert_int_equal(glClientWaitSync(fence, 0, 1), GL_CONDITION_SATISFIED);
    glMapBufferRange(GL_ARRAY_BUFFER, 4, 12, UNSYNCHRONIZED | GL_MAP_FLUSH_EXPLICIT_BIT);
    glFlushMappedBufferRange(GL_ARRAY_BUFFER, 0, 4);
    assert_string_equal(client_take_findings(*state), "");
    glFlushMappedBufferRange(GL_ARRAY_BUFFER, 4, 1);
    assert_string_equal(client_take_findings(*state), "write-in-flight");
    glUnmapBuffer(GL_ARRAY_BUFFER);

    glBufferData(GL_ARRAY_BUFFER, sizeof colors, NULL, GL_STREAM_DRAW);
    touch(0, sizeof colors, UNSYNCHRONIZED);
    assert_string_equal(client_take_findings(*state), "");
}

static void a_synchronized_map_stalls_only_to_write_what_is_in_flight(void **state) {
    const client *opened = *state;
    use_dot_program();
    client_buffer(GL_ARRAY_BUFFER, sizeof colors, colors);
    point_at_bytes(NULL);
    glDrawArrays(GL_POINTS, 0, 1);
    touch(0, 4, GL_MAP_READ_BIT);
    touch(4, 4, GL_MAP_WRITE_BIT);
    touch(0, 4, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT);
    assert_int_equal(fakegl_driver_counters(opened->driver).implicit_stalls, 0);
    touch(0, 4, GL_MAP_WRITE_BIT);
    assert_int_equal(fakegl_driver_counters(opened->driver).implicit_stalls, 1);
    assert_int_equal(fakegl_driver_counters(opened->driver).upload_bytes, sizeof colors + 3 * 4);
}

static void buffer_calls_raise_the_errors_of_the_specification(void **state) {
    (void)state;
    const GLenum target = GL_ARRAY_BUFFER;
    assert_gl_error(GL_INVALID_OPERATION, glBufferData(target, 4, NULL, GL_STATIC_DRAW));
    client_buffer(target, sizeof colors, colors);
    assert_gl_error(GL_OUT_OF_MEMORY, glBufferData(target, INT64_MAX, NULL, GL_STATIC_DRAW));
    assert_gl_error(GL_INVALID_VALUE, glBufferSubData(target, INT64_MAX, INT64_MAX, colors));
    assert_gl_error(GL_INVALID_VALUE, glCopyBufferSubData(target, target, 0, 3, 4));
    assert_gl_error(GL_NO_ERROR, glCopyBufferSubData(target, target, 0, 4, 4));
    assert_gl_error(GL_INVALID_OPERATION, glMapBufferRange(target, 0, 0, GL_MAP_READ_BIT));
    assert_gl_error(GL_INVALID_OPERATION,
                    glMapBufferRange(target, 0, 4, GL_MAP_READ_BIT | GL_MAP_UNSYNCHRONIZED_BIT));

    assert_memory_equal(glMapBufferRange(target, 4, 4, GL_MAP_READ_BIT), colors[0], 4);
    point_at_bytes(NULL);
    assert_gl_error(GL_INVALID_OPERATION, glDrawArrays(GL_POINTS, 0, 1));
    assert_gl_error(GL_INVALID_OPERATION, glBufferSubData(target, 0, 1, colors));
    assert_gl_error(GL_INVALID_OPERATION, glFlushMappedBufferRange(target, 0, 1));
    assert_true(glUnmapBuffer(target));
    assert_gl_error(GL_INVALID_OPERATION, glUnmapBuffer(target));
}

// Queries and transform feedback

static GLuint query_value(GLuint query, GLenum name) {
    GLuint value = UINT32_MAX;
    glGetQueryObjectuiv(query, name, &value);
    return value;
}

static void an_occlusion_query_is_ready_when_its_frame_retires(void **state) {
    const client *opened = *state;
    use_dot_program();
    GLuint queries[2];
    glGenQueries(2, queries);
    for (int i = 0; i < 2; i++) {
        glBeginQuery(GL_ANY_SAMPLES_PASSED, queries[i]);
        glDrawArrays(GL_POINTS, i * 100, 1);
        assert_gl_error(GL_INVALID_OPERATION, query_value(queries[i], GL_QUERY_RESULT));
        glEndQuery(GL_ANY_SAMPLES_PASSED);
    }
    for (int frame = 0; frame < FAKEGL_DEFAULT_FENCE_DELAY; frame++) {
        assert_false(query_value(queries[1], GL_QUERY_RESULT_AVAILABLE));
        eglSwapBuffers(opened->display, opened->surface);
    }
    assert_true(query_value(queries[1], GL_QUERY_RESULT_AVAILABLE));
    assert_int_equal(query_value(queries[0], GL_QUERY_RESULT), 1);
    assert_int_equal(query_value(queries[1], GL_QUERY_RESULT), 0);
}

static void a_query_may_be_deleted_while_its_draws_are_pending(void **state) {
    (void)state;
    use_dot_program();
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    glDrawArrays(GL_POINTS, 0, 1);
    glDeleteQueries(1, &query);
    assert_false(glIsQuery(query));
    assert_gl_error(GL_NO_ERROR, glEndQuery(GL_ANY_SAMPLES_PASSED));
    assert_int_equal(client_pixel(0, 0), 0x000000FF);
}

static void use_capturing_program(GLenum mode) {
    const GLuint program = client_attach(
        GLSL_300 "flat out int vertex; flat out ivec2 pair;"
                 "void main() { vertex = gl_VertexID; pair = ivec2(gl_InstanceID, 7); }",
        GLSL_300 "void main() {}");
    glTransformFeedbackVaryings(program, 2, (const char *[]){"pair", "vertex"}, mode);
    client_link(program);
    glEnable(GL_RASTERIZER_DISCARD);
}

static void assert_captured(GLuint buffer, const GLint *expected, size_t size) {
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    assert_memory_equal(glMapBufferRange(GL_COPY_READ_BUFFER, 0, size, GL_MAP_READ_BIT), expected,
                        size);
}

static void feedback_appends_whole_primitives_until_the_buffer_is_full(void **state) {
    (void)state;
    const GLint expected[] = {0, 0, 7, 4, 0, 7, 5, 0, 7, 0, 0, 7, 1, 1, 7, 0, 1, 7, 1};
    use_capturing_program(GL_INTERLEAVED_ATTRIBS);
    const GLuint buffer = client_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, sizeof expected, NULL);
    glBindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer, 4, 1024);
    GLuint query;
    glGenQueries(1, &query);
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
    glBeginTransformFeedback(GL_LINES);
    glDrawArrays(GL_LINES, 4, 3);
    glPauseTransformFeedback();
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glResumeTransformFeedback();
    glDrawArraysInstanced(GL_LINES, 0, 2, 2);
    assert_gl_error(GL_INVALID_OPERATION, glDrawArrays(GL_LINES, 0, 2));
    glEndTransformFeedback();
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    assert_int_equal(query_value(query, GL_QUERY_RESULT), 3);
    assert_captured(buffer, expected, sizeof expected);
}

static void active_feedback_pins_its_program_and_its_buffers(void **state) {
    (void)state;
    use_capturing_program(GL_SEPARATE_ATTRIBS);
    const GLuint pairs = client_buffer(GL_ARRAY_BUFFER, 16, NULL);
    const GLuint vertices = client_buffer(GL_ARRAY_BUFFER, 8, NULL);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, pairs);
    assert_gl_error(GL_INVALID_OPERATION, glBeginTransformFeedback(GL_POINTS));
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 1, vertices);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 3, 1);

    assert_gl_error(GL_INVALID_OPERATION, glUseProgram(0));
    assert_gl_error(GL_INVALID_OPERATION, glLinkProgram(client_integer(GL_CURRENT_PROGRAM)));
    assert_gl_error(GL_INVALID_OPERATION, glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0));
    assert_gl_error(GL_INVALID_OPERATION, glDrawArrays(GL_LINES, 0, 0));
    assert_gl_error(GL_INVALID_OPERATION, glDrawElements(GL_POINTS, 0, GL_UNSIGNED_BYTE, NULL));
    glDeleteBuffers(1, &pairs);
    assert_gl_error(GL_INVALID_OPERATION, glDrawArrays(GL_POINTS, 0, 1));
    glEndTransformFeedback();
    assert_captured(vertices, (GLint[]){3, 0}, 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        client_test(every_attribute_type_is_converted),
        client_test(a_divisor_steps_by_instances),
        client_test(the_restart_index_is_no_vertex_unless_restart_is_off),
        client_test(a_draw_keeps_the_data_that_it_was_issued_with),
        client_test(reads_past_a_buffer_are_defined_and_reported),
        client_test(an_offset_is_never_followed_as_an_address),
        client_test(a_vertex_array_keeps_a_deleted_buffer_alive),
        client_test(storage_that_was_never_written_is_zero_and_reported),
        client_test(only_bytes_that_an_unretired_draw_reads_are_in_flight),
        client_test(a_synchronized_map_stalls_only_to_write_what_is_in_flight),
        client_test(buffer_calls_raise_the_errors_of_the_specification),
        client_test(an_occlusion_query_is_ready_when_its_frame_retires),
        client_test(a_query_may_be_deleted_while_its_draws_are_pending),
        client_test(feedback_appends_whole_primitives_until_the_buffer_is_full),
        client_test(active_feedback_pins_its_program_and_its_buffers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
