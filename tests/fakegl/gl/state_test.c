// Fixed-function state, glGet*, limits, and the differences of an ES 2.0 context.
#include "fakegl/client.h"

static const char solid_shader[] =
    GLSL_300 "uniform vec4 paint; out vec4 color; void main() { color = paint; }";

static void cover_with(GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) {
    glUniform4f(glGetUniformLocation(client_integer(GL_CURRENT_PROGRAM), "paint"), red, green, blue,
                alpha);
    client_cover();
}

static void a_new_context_has_the_initial_state_of_the_specification(void **state) {
    (void)state;
    static const GLint expected[][2] = {
        {GL_DITHER, GL_TRUE},
        {GL_BLEND, GL_FALSE},
        {GL_DEPTH_FUNC, GL_LESS},
        {GL_DEPTH_WRITEMASK, GL_TRUE},
        {GL_CULL_FACE_MODE, GL_BACK},
        {GL_FRONT_FACE, GL_CCW},
        {GL_BLEND_SRC_ALPHA, GL_ONE},
        {GL_BLEND_DST_RGB, GL_ZERO},
        {GL_STENCIL_BACK_FUNC, GL_ALWAYS},
        {GL_STENCIL_PASS_DEPTH_FAIL, GL_KEEP},
        {GL_LINE_WIDTH, 1},
        {GL_DEPTH_CLEAR_VALUE, INT32_MAX},
        {GL_UNPACK_ALIGNMENT, 4},
        {GL_ACTIVE_TEXTURE, GL_TEXTURE0},
        {GL_VERTEX_ARRAY_BINDING, 0},
        {GL_DEPTH_BITS, 24},
    };
    for (size_t i = 0; i < ASSAY_COUNT(expected); i++)
        assert_int_equal(client_integer(expected[i][0]), expected[i][1]);
}

static void each_get_converts_as_the_specification_says(void **state) {
    (void)state;
    GLint integers[4];
    GLboolean booleans[4];
    GLfloat floats[4];
    GLint64 wide;
    glClearColor(1, 0, -1, 4);
    glGetIntegerv(GL_COLOR_CLEAR_VALUE, integers);
    assert_memory_equal(integers, ((GLint[]){INT32_MAX, 0, -INT32_MAX, INT32_MAX}),
                        sizeof integers);
    glGetBooleanv(GL_COLOR_CLEAR_VALUE, booleans);
    assert_memory_equal(booleans, ((GLboolean[]){1, 0, 1, 1}), sizeof booleans);
    glGetFloatv(GL_SCISSOR_BOX, floats);
    assert_memory_equal(floats, ((GLfloat[]){0, 0, CLIENT_SIZE, CLIENT_SIZE}), sizeof floats);
    glPolygonOffset(-2.6f, 1e30f);
    assert_int_equal(client_integer(GL_POLYGON_OFFSET_FACTOR), -3);
    assert_int_equal(client_integer(GL_POLYGON_OFFSET_UNITS), INT32_MAX);
    glGetInteger64v(GL_MAX_ELEMENT_INDEX, &wide);
    assert_int_equal(wide, UINT32_MAX);
    assert_int_equal(client_integer(GL_MAX_ELEMENT_INDEX), INT32_MAX);
}

static void a_call_that_fails_changes_nothing_and_says_why(void **state) {
    const client *opened = *state;
    assert_gl_error(GL_INVALID_ENUM, glBlendFunc(GL_SRC_ALPHA, GL_LESS));
    assert_int_equal(client_integer(GL_BLEND_SRC_RGB), GL_ONE);
    fakegl_finding finding;
    assert_true(fakegl_driver_finding(opened->driver, 0, &finding));
    assert_contains(finding.message, "GL_LESS is not a blend factor");

    assert_gl_error(GL_INVALID_ENUM, glEnable(GL_TEXTURE_2D));
    assert_gl_error(GL_INVALID_ENUM, glStencilOpSeparate(GL_CCW, GL_ZERO, GL_ZERO, GL_ZERO));
    assert_gl_error(GL_INVALID_ENUM, client_integer(GL_TRIANGLES));
    assert_gl_error(GL_INVALID_VALUE, glViewport(0, 0, -1, 1));
    assert_gl_error(GL_INVALID_VALUE, glLineWidth(0));
    assert_gl_error(GL_INVALID_VALUE, glClear(1));
    assert_gl_error(GL_INVALID_VALUE, glGetIntegeri_v(GL_UNIFORM_BUFFER_SIZE, 24, &(GLint){0}));
}

static void setting_what_is_already_set_counts_as_redundant(void **state) {
    const client *opened = *state;
    const GLuint buffer = client_buffer(GL_ARRAY_BUFFER, 4, NULL);
    client_program(client_cover_shader, solid_shader);
    const fakegl_counters before = fakegl_driver_counters(opened->driver);
    for (int i = 0; i < 2; i++) {
        glEnable(GL_BLEND);
        glStencilFuncSeparate(GL_BACK, GL_LESS, 1, 1);
        glBindBuffer(GL_UNIFORM_BUFFER, buffer);
        glVertexAttribPointer(0, 2, GL_SHORT, GL_FALSE, 0, NULL);
        glUniform4f(0, 1, 2, 3, 4);
    }
    const fakegl_counters after = fakegl_driver_counters(opened->driver);
    assert_int_equal(after.state_changes - before.state_changes, 10);
    assert_int_equal(after.redundant_state_changes - before.redundant_state_changes, 5);
}

static void blending_masks_and_the_scissor_reach_the_pixels(void **state) {
    (void)state;
    client_program(client_cover_shader, solid_shader);
    cover_with(0.2f, 0.4f, 0.6f, 1);
    glEnable(GL_BLEND);
    glBlendEquationSeparate(GL_FUNC_REVERSE_SUBTRACT, GL_MIN);
    glBlendFunc(GL_CONSTANT_COLOR, GL_ONE);
    glBlendColor(1, 0, 1, 0);
    glColorMask(GL_TRUE, GL_TRUE, GL_FALSE, GL_TRUE);
    glEnable(GL_SCISSOR_TEST);
    glScissor(4, 4, 1, 1);
    cover_with(0.2f, 0.2f, 0.2f, 0.4f);
    assert_int_equal(client_pixel(4, 4), 0x00669966);
    assert_int_equal(client_pixel(5, 4), 0x336699FF);
}

static void each_facing_has_its_own_stencil_state(void **state) {
    (void)state;
    client_program(client_cover_shader, solid_shader);
    glEnable(GL_STENCIL_TEST);
    glStencilFuncSeparate(GL_FRONT, GL_ALWAYS, 1, 0xFF);
    glStencilFuncSeparate(GL_BACK, GL_ALWAYS, 0x33, 0xFF);
    glStencilMaskSeparate(GL_BACK, 0x0F);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    glFrontFace(GL_CW);
    cover_with(1, 0, 0, 1);
    glStencilFunc(GL_EQUAL, 3, 0xFF);
    cover_with(0, 1, 0, 1);
    glStencilFunc(GL_EQUAL, 1, 0xFF);
    cover_with(0, 0, 1, 1);
    assert_int_equal(client_pixel(0, 0), 0x00FF00FF);
}

static void clears_obey_masks_and_rasterizer_discard(void **state) {
    (void)state;
    glClearBufferfv(GL_COLOR, 0, (GLfloat[]){1, 1, 1, 1});
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 0.25f, 0);
    glColorMask(GL_TRUE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDepthMask(GL_FALSE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glEnable(GL_RASTERIZER_DISCARD);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_RASTERIZER_DISCARD);

    // At depth 0.5 this is behind the first clear, and would be before the second.
    client_program(client_cover_shader, solid_shader);
    glEnable(GL_DEPTH_TEST);
    cover_with(0, 0, 0, 0);
    assert_int_equal(client_pixel(0, 0), 0x00FFFFFF);
    assert_gl_error(GL_INVALID_ENUM, glClearBufferuiv(GL_DEPTH, 0, (GLuint[4]){0}));
    assert_gl_error(GL_INVALID_VALUE, glClearBufferfv(GL_COLOR, 4, (GLfloat[4]){0}));
}

static void a_point_shows_in_part_while_its_centre_is_beside_the_view(void **state) {
    client_program(GLSL_300
                   "void main() { gl_Position = vec4(1.125, 0, 0, 1); gl_PointSize = 6.0; }",
                   solid_shader);
    glDrawArrays(GL_POINTS, 0, 1);
    assert_int_equal(fakegl_driver_counters(((client *)*state)->driver).fragments, 2 * 6);
}

static void a_wide_line_beside_the_view_reaches_into_it(void **state) {
    client_program(GLSL_300 "void main() { gl_Position = vec4(gl_VertexID * 6 - 3, 1.25, 0, 1); }",
                   solid_shader);
    glViewport(4, 4, 8, 8);
    glLineWidth(6);
    glDrawArrays(GL_LINES, 0, 2);
    assert_int_equal(fakegl_driver_counters(((client *)*state)->driver).fragments, 8 * 2);
}

static void one_unit_of_polygon_offset_moves_every_fragment(void **state) {
    (void)state;
    client_program(GLSL_300
                   "void main() {"
                   "  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;"
                   "  gl_Position = vec4(corner, 0.6 + dot(corner, vec2(0.071, 0.033)), 1);"
                   "}",
                   solid_shader);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glDepthFunc(GL_ALWAYS);
    cover_with(0, 0, 0, 0);
    glDepthFunc(GL_EQUAL);
    glPolygonOffset(0, 1);
    cover_with(1, 1, 1, 1);
    for (int i = 0; i < CLIENT_SIZE * CLIENT_SIZE; i++)
        assert_int_equal(client_pixel(i % CLIENT_SIZE, i / CLIENT_SIZE), 0);
}

static void both_forms_of_the_extension_list_agree(void **state) {
    (void)state;
    const char *joined = "";
    const GLint count = client_integer(GL_NUM_EXTENSIONS);
    for (GLint i = 0; i < count; i++)
        joined = test_format("%s%s ", joined, glGetStringi(GL_EXTENSIONS, i));
    assert_string_equal(joined, glGetString(GL_EXTENSIONS));
    assert_contains(joined, "GL_EXT_color_buffer_float ");
    assert_gl_error(GL_INVALID_VALUE, glGetStringi(GL_EXTENSIONS, count));
}

static void minimum_limits_are_reported_and_enforced(void **state) {
    (void)state;
    client opened = client_open(3, &(fakegl_driver_desc){.minimum_limits = true});
    assert_int_equal(client_integer(GL_MAX_TEXTURE_SIZE), 2048);
    assert_int_equal(client_integer(GL_MAX_VARYING_COMPONENTS), 60);
    assert_int_equal(client_integer(GL_MAX_FRAGMENT_UNIFORM_COMPONENTS), 896);
    const GLuint buffer = client_buffer(GL_UNIFORM_BUFFER, 512, NULL);
    assert_gl_error(GL_INVALID_VALUE, glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffer, 128, 16));
    assert_gl_error(GL_INVALID_VALUE, glTexStorage2D(GL_TEXTURE_2D, 1, GL_R8, 4096, 1));

    client_program(GLSL_300
                   "void main() { gl_Position = vec4(0.05, 0.05, 0, 1); gl_PointSize = 8.0; }",
                   solid_shader);
    glDrawArrays(GL_POINTS, 0, 1);
    assert_int_equal(fakegl_driver_counters(opened.driver).fragments, 1);
    client_close(&opened);
}

static void an_es2_context_has_its_extensions_and_nothing_else_of_es3(void **state) {
    (void)state;
    client opened = client_open(2, NULL);
    assert_memory_equal(glGetString(GL_VERSION), "OpenGL ES 2.0", 13);
    GLuint array;
    assert_gl_error(GL_NO_ERROR, glGenVertexArraysOES(1, &array); glBindVertexArrayOES(array));
    assert_gl_error(GL_NO_ERROR, glVertexAttribDivisorEXT(0, 1));
    assert_gl_error(GL_INVALID_ENUM, client_integer(GL_MAJOR_VERSION));
    assert_gl_error(GL_INVALID_ENUM, glBindBuffer(GL_UNIFORM_BUFFER, 0));
    assert_gl_error(GL_INVALID_ENUM, glEnable(GL_RASTERIZER_DISCARD));
    assert_gl_error(GL_INVALID_OPERATION, glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));

    const GLuint shader = glCreateShader(GL_VERTEX_SHADER);
    glShaderSource(shader, 1, &(const char *){client_cover_shader}, NULL);
    glCompileShader(shader);
    GLint is_compiled = GL_TRUE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    assert_false(is_compiled);
    client_close(&opened);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        client_test(a_new_context_has_the_initial_state_of_the_specification),
        client_test(each_get_converts_as_the_specification_says),
        client_test(a_call_that_fails_changes_nothing_and_says_why),
        client_test(setting_what_is_already_set_counts_as_redundant),
        client_test(blending_masks_and_the_scissor_reach_the_pixels),
        client_test(each_facing_has_its_own_stencil_state),
        client_test(clears_obey_masks_and_rasterizer_discard),
        client_test(a_point_shows_in_part_while_its_centre_is_beside_the_view),
        client_test(a_wide_line_beside_the_view_reaches_into_it),
        client_test(one_unit_of_polygon_offset_moves_every_fragment),
        client_test(both_forms_of_the_extension_list_agree),
        cmocka_unit_test(minimum_limits_are_reported_and_enforced),
        cmocka_unit_test(an_es2_context_has_its_extensions_and_nothing_else_of_es3),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
