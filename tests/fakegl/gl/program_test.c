// Shader and program objects, uniforms and uniform blocks.
#include "fakegl/client.h"

/// A program in use that covers the viewport with `expression`, after these declarations.
static GLuint paint_with(const char *declarations, const char *expression) {
    return client_program(client_cover_shader,
                          test_format(GLSL_300 "%s out vec4 color; void main() { color = %s; }",
                                      declarations, expression));
}

static uint32_t painted(void) {
    client_cover();
    return client_pixel(0, 0);
}

static GLint program_value(GLuint program, GLenum name) {
    GLint value = -1;
    glGetProgramiv(program, name, &value);
    return value;
}

static void source_is_joined_from_pieces_and_read_back_within_the_buffer(void **state) {
    (void)state;
    const GLuint shader = glCreateShader(GL_FRAGMENT_SHADER);
    glShaderSource(shader, 3, (const char *[]){"void ", "main()???", "{}"}, (GLint[]){-1, 6, 2});
    char text[10];
    GLsizei length;
    glGetShaderSource(shader, sizeof text, &length, text);
    assert_string_equal(text, "void main");
    assert_int_equal(length, 9);
    glGetShaderiv(shader, GL_SHADER_SOURCE_LENGTH, &length);
    assert_int_equal(length, sizeof "void main(){}");
}

static void a_name_of_the_wrong_kind_is_told_from_no_name(void **state) {
    (void)state;
    const GLuint program = glCreateProgram(), shader = glCreateShader(GL_VERTEX_SHADER);
    assert_gl_error(GL_INVALID_OPERATION, glCompileShader(program));
    assert_gl_error(GL_INVALID_OPERATION, glLinkProgram(shader));
    assert_gl_error(GL_INVALID_VALUE, glLinkProgram(shader + 100));
    assert_gl_error(GL_INVALID_OPERATION, glUseProgram(program));
    assert_gl_error(GL_INVALID_OPERATION, glDetachShader(program, shader));
    glAttachShader(program, shader);
    assert_gl_error(GL_INVALID_OPERATION,
                    glAttachShader(program, glCreateShader(GL_VERTEX_SHADER)));
}

static void a_deleted_program_and_its_shaders_last_while_it_is_in_use(void **state) {
    const GLuint program = paint_with("", "vec4(1)");
    GLuint shader;
    glGetAttachedShaders(program, 1, NULL, &shader);
    glDeleteProgram(program);
    assert_true(glIsProgram(program) && glIsShader(shader));
    assert_true(program_value(program, GL_DELETE_STATUS));
    client_cover();
    glUseProgram(0);
    assert_false(glIsProgram(program) || glIsShader(shader));
    assert_int_equal(client_pixel(0, 0), 0xFFFFFFFF);
    assert_string_equal(client_take_findings(*state), "");
}

static void a_failed_link_leaves_the_program_in_use_drawing(void **state) {
    (void)state;
    const GLuint program = paint_with("uniform float level;", "vec4(level)");
    const GLint location = glGetUniformLocation(program, "level");
    GLuint shader;
    glGetAttachedShaders(program, 1, NULL, &shader);
    glDetachShader(program, shader);
    glLinkProgram(program);
    assert_false(program_value(program, GL_LINK_STATUS));
    assert_true(program_value(program, GL_INFO_LOG_LENGTH) > 1);
    assert_int_equal(program_value(program, GL_ACTIVE_UNIFORMS), 0);
    glUniform1f(location, 0.2f);
    assert_int_equal(painted(), 0x33333333);
}

static void a_link_resets_uniforms_and_applies_attribute_bindings(void **state) {
    (void)state;
    const GLuint program =
        client_program("attribute vec4 position; void main() { gl_Position = position; }",
                       "uniform lowp vec4 paint; void main() { gl_FragColor = paint; }");
    glUniform4f(glGetUniformLocation(program, "paint"), 1, 1, 1, 1);
    glBindAttribLocation(program, 3, "position");
    glBindAttribLocation(program, 5, "position");
    assert_int_equal(glGetAttribLocation(program, "position"), 0);
    client_link(program);
    assert_int_equal(glGetAttribLocation(program, "position"), 5);
    GLfloat paint[4];
    glGetUniformfv(program, glGetUniformLocation(program, "paint"), paint);
    assert_memory_equal(paint, (GLfloat[4]){0}, sizeof paint);
}

static void an_array_is_set_from_any_element_and_never_past_its_end(void **state) {
    (void)state;
    const GLuint program = paint_with("uniform float levels[3]; uniform float next;",
                                      "vec4(levels[0], levels[1], levels[2], next)");
    glUniform1fv(glGetUniformLocation(program, "levels[1]"), 4, (GLfloat[]){0.2f, 0.4f, 1, 1});
    assert_int_equal(painted(), 0x00336600);
    assert_gl_error(GL_INVALID_OPERATION,
                    glUniform1fv(glGetUniformLocation(program, "next"), 2, (GLfloat[2]){0}));
}

static void matrices_transpose_and_bools_take_any_scalar(void **state) {
    (void)state;
    const GLuint program =
        paint_with("uniform mat2x3 matrix; uniform bool flag;", "vec4(matrix[1], float(flag))");
    const GLint matrix = glGetUniformLocation(program, "matrix");
    const GLint flag = glGetUniformLocation(program, "flag");
    glUniformMatrix2x3fv(matrix, 1, GL_TRUE, (GLfloat[]){0, 0.2f, 0, 0.4f, 0, 0.6f});
    glUniform1f(flag, -0.0f);
    assert_int_equal(painted(), 0x33669900);
    glUniform1ui(flag, 8);
    assert_int_equal(painted(), 0x336699FF);

    assert_gl_error(GL_INVALID_OPERATION, glUniformMatrix3x2fv(matrix, 1, false, (GLfloat[6]){0}));
    assert_gl_error(GL_INVALID_OPERATION, glGetnUniformfvKHR(program, matrix, 23, (GLfloat[6]){0}));
    assert_gl_error(GL_INVALID_OPERATION, glUniform1f(99, 0));
    assert_gl_error(GL_NO_ERROR, glUniform1f(-1, 0));
}

static void samplers_of_two_types_cannot_share_a_unit(void **state) {
    (void)state;
    const GLuint program = paint_with("uniform sampler2D plane; uniform samplerCube cube;",
                                      "texture(plane, vec2(0)) + texture(cube, vec3(1))");
    const GLint cube = glGetUniformLocation(program, "cube");
    assert_gl_error(GL_INVALID_OPERATION, client_cover());
    glValidateProgram(program);
    assert_false(program_value(program, GL_VALIDATE_STATUS));
    assert_gl_error(GL_INVALID_VALUE, glUniform1i(cube, -1));
    glUniform1i(cube, 1);
    assert_gl_error(GL_NO_ERROR, client_cover());
    glUniform1i(cube, 0);
    assert_gl_error(GL_INVALID_OPERATION, client_cover());
}

static void a_block_reads_its_range_and_zeros_beyond_it(void **state) {
    const GLuint program = paint_with("layout(std140) uniform Paint { vec4 first, second; };",
                                      "vec4(first.xy, second.xy)");
    const GLfloat data[12] = {[4] = 0.2f, 0.4f, [8] = 0.6f, 0.8f};
    const GLuint buffer = client_buffer(GL_UNIFORM_BUFFER, sizeof data, data);
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Paint"), 7);
    glBindBufferRange(GL_UNIFORM_BUFFER, 7, buffer, 16, 32);
    assert_int_equal(painted(), 0x336699CC);
    assert_string_equal(client_take_findings(*state), "");

    glBindBufferRange(GL_UNIFORM_BUFFER, 7, buffer, 16, 16);
    assert_int_equal(painted(), 0x33660000);
    assert_string_equal(client_take_findings(*state), "out-of-range-fetch");
    glDeleteBuffers(1, &buffer);
    assert_int_equal(painted(), 0);
    assert_string_equal(client_take_findings(*state), "out-of-range-fetch");
}

static void the_depth_range_reaches_the_shader(void **state) {
    (void)state;
    paint_with("", "vec4(gl_DepthRange.near, gl_DepthRange.far, gl_DepthRange.diff, 1)");
    glDepthRangef(0.2f, 0.6f);
    assert_int_equal(painted(), 0x339966FF);
}

static void there_is_no_binary_format(void **state) {
    (void)state;
    const GLuint program = paint_with("", "vec4(1)");
    assert_int_equal(client_integer(GL_NUM_PROGRAM_BINARY_FORMATS), 0);
    assert_gl_error(GL_INVALID_OPERATION, glGetProgramBinary(program, 0, NULL, NULL, NULL));
    assert_gl_error(GL_INVALID_ENUM, glProgramBinary(program, 1, "", 0));
    assert_false(program_value(program, GL_LINK_STATUS));
}

static void a_shader_that_never_ends_resets_the_context_at_the_next_finish(void **state) {
    const client *opened = *state;
    paint_with("uniform float step_size;"
               "float climb() { float x = 0.0; while (x < 1.0) x += step_size; return x; }",
               "vec4(climb())");
    glViewport(0, 0, 1, 1);
    client_cover();
    assert_int_equal(glGetError(), GL_NO_ERROR);
    glFinish();
    assert_int_equal(glGetError(), GL_CONTEXT_LOST_KHR);
    assert_string_equal(client_take_findings(opened), "runaway-shader");
    eglReleaseThread();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        client_test(source_is_joined_from_pieces_and_read_back_within_the_buffer),
        client_test(a_name_of_the_wrong_kind_is_told_from_no_name),
        client_test(a_deleted_program_and_its_shaders_last_while_it_is_in_use),
        client_test(a_failed_link_leaves_the_program_in_use_drawing),
        client_test(a_link_resets_uniforms_and_applies_attribute_bindings),
        client_test(an_array_is_set_from_any_element_and_never_past_its_end),
        client_test(matrices_transpose_and_bools_take_any_scalar),
        client_test(samplers_of_two_types_cannot_share_a_unit),
        client_test(a_block_reads_its_range_and_zeros_beyond_it),
        client_test(the_depth_range_reaches_the_shader),
        client_test(there_is_no_binary_format),
        client_test(a_shader_that_never_ends_resets_the_context_at_the_next_finish),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
