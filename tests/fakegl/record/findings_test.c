// Each finding has a small program that triggers exactly it, and a correct twin that triggers none.
#include "../client.h"

static const char sampling_shader[] =
    GLSL_300 "in vec2 uv; out vec4 color;\n"
             "uniform sampler2D image; uniform float threshold;\n"
             "void main() {\n"
             "    color = uv.x > threshold ? texture(image, uv) : vec4(1);\n"
             "}\n";

static GLuint make_texture(GLenum filter, const void *pixels) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, (GLint)filter);
    return texture;
}

/// Draws with the bound texture, sampling it only right of `threshold`.
static void draw_sampling(float threshold) {
    const GLuint program = client_program(client_cover_shader, sampling_shader);
    glUniform1f(glGetUniformLocation(program, "threshold"), threshold);
    client_cover();
    glDeleteProgram(program);
}

/// Draws `count` points from the bound array buffer, of eight bytes each.
static void draw_points(GLsizei count) {
    const GLuint program = client_program(
        GLSL_300
        "layout(location = 0) in vec4 at; void main() { gl_Position = at; gl_PointSize = 1.0; }",
        GLSL_300 "out vec4 color; void main() { color = vec4(1); }");
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glDrawArrays(GL_POINTS, 0, count);
    glDeleteProgram(program);
}

static void replace_context(client *opened) {
    eglMakeCurrent(opened->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(opened->display, opened->context);
    opened->context = eglCreateContext(opened->display, opened->config, EGL_NO_CONTEXT,
                                       (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    assert_true(eglMakeCurrent(opened->display, opened->surface, opened->surface, opened->context));
}

static const uint8_t zeros[64];

static void leak(client *opened, bool is_faulty) {
    (void)opened;
    const GLuint buffer = client_buffer(GL_ARRAY_BUFFER, 64, zeros);
    glObjectLabelKHR(GL_BUFFER_KHR, buffer, -1, "quads");
    if (!is_faulty)
        glDeleteBuffers(1, &buffer);
}

static void growth(client *opened, bool is_faulty) {
    GLuint buffers[10];
    for (size_t frame = 0; frame < ASSAY_COUNT(buffers); frame++) {
        buffers[frame] = client_buffer(GL_ARRAY_BUFFER, 64, zeros);
        if (!is_faulty && frame > 0)
            glDeleteBuffers(1, &buffers[frame - 1]);
        eglSwapBuffers(opened->display, opened->surface);
    }
    glDeleteBuffers(is_faulty ? 10 : 1, is_faulty ? buffers : buffers + 9);
}

static void use_after_delete(client *opened, bool is_faulty) {
    (void)opened;
    const GLuint texture = make_texture(GL_NEAREST, zeros);
    glObjectLabelKHR(GL_TEXTURE, texture, -1, "atlas");
    glDeleteTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, is_faulty ? texture : 0);
}

static void use_after_delete_that_is_an_error_too(client *opened, bool is_faulty) {
    (void)opened;
    const GLuint program = client_program(client_cover_shader, sampling_shader);
    glDeleteProgram(program);
    if (is_faulty)
        glUseProgram(0);
    glUseProgram(program);
}

static void double_delete(client *opened, bool is_faulty) {
    (void)opened;
    GLsync sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glDeleteSync(sync);
    glDeleteSync(is_faulty ? sync : NULL);
}

static void stale_after_loss(client *opened, bool is_faulty) {
    GLuint texture = make_texture(GL_NEAREST, zeros);
    fakegl_driver_lose_context(opened->driver);
    replace_context(opened);
    if (!is_faulty)
        texture = make_texture(GL_NEAREST, zeros);
    glDeleteTextures(1, &texture);
}

static void gl_error(client *opened, bool is_faulty) {
    (void)opened;
    glViewport(0, 0, is_faulty ? -1 : 1, 1);
}

static void gl_error_read_back(client *opened, bool is_faulty) {
    gl_error(opened, is_faulty);
    glGetError();
}

static void draw_rejected_and_read_back(client *opened, bool is_faulty) {
    (void)opened;
    const GLuint buffer = client_buffer(GL_ARRAY_BUFFER, 64, zeros);
    draw_points(is_faulty ? -1 : 1);
    glGetError();
    glDeleteBuffers(1, &buffer);
}

static void compile(const char *source) {
    const GLuint shader = glCreateShader(GL_VERTEX_SHADER);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glDeleteShader(shader);
}

static void failed_compile(client *opened, bool is_faulty) {
    (void)opened;
    compile(is_faulty ? "void main() { gl_Position = nowhere; }" : "void main() {}");
}

static void nonportable_shader(client *opened, bool is_faulty) {
    (void)opened;
    compile(is_faulty ? "void main() {};" : "void main() {}");
}

static GLuint link_or_fail(bool fails) {
    const GLuint program = client_attach(fails ? GLSL_300 "void main() { gl_Position = vec4(0); }"
                                               : client_cover_shader,
                                         sampling_shader);
    glLinkProgram(program);
    return program;
}

static void failed_link_overlooked(client *opened, bool is_faulty) {
    (void)opened;
    glDeleteProgram(link_or_fail(is_faulty));
}

static void failed_link_checked(client *opened, bool is_faulty) {
    (void)opened;
    const GLuint program = link_or_fail(is_faulty);
    glGetProgramiv(program, GL_LINK_STATUS, &(GLint){0});
    glDeleteProgram(program);
}

static void feedback_loop(client *opened, bool is_faulty) {
    (void)opened;
    const GLuint textures[] = {make_texture(GL_NEAREST, zeros), make_texture(GL_NEAREST, zeros)};
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, textures[is_faulty],
                           0);
    draw_sampling(0);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteTextures(2, textures);
}

static void out_of_range_fetch(client *opened, bool is_faulty) {
    (void)opened;
    const GLuint buffer = client_buffer(GL_ARRAY_BUFFER, 64, zeros);
    draw_points(is_faulty ? 9 : 8);
    glDeleteBuffers(1, &buffer);
}

static void uninitialized_buffer(client *opened, bool is_faulty) {
    (void)opened;
    const GLuint buffer = client_buffer(GL_ARRAY_BUFFER, 64, NULL);
    glBufferSubData(GL_ARRAY_BUFFER, 0, 32, zeros);
    draw_points(is_faulty ? 5 : 4);
    glDeleteBuffers(1, &buffer);
}

static void uninitialized_texture(client *opened, bool is_faulty) {
    (void)opened;
    const GLuint texture = make_texture(GL_NEAREST, is_faulty ? NULL : zeros);
    draw_sampling(0);
    glDeleteTextures(1, &texture);
}

static void incomplete_texture(client *opened, bool is_faulty) {
    (void)opened;
    const GLuint texture = make_texture(is_faulty ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR, zeros);
    draw_sampling(0);
    glDeleteTextures(1, &texture);
}

static void incomplete_texture_that_only_some_lanes_reach(client *opened, bool is_faulty) {
    (void)opened;
    const GLuint texture = make_texture(GL_LINEAR_MIPMAP_LINEAR, zeros);
    draw_sampling(is_faulty ? 0.95f : 0.99f); // The last column of pixels is at 0.969.
    glDeleteTextures(1, &texture);
}

static void write_in_flight(client *opened, bool is_faulty) {
    const GLuint buffer = client_buffer(GL_ARRAY_BUFFER, 64, zeros);
    draw_points(8);
    for (int frame = 0; frame < FAKEGL_DEFAULT_FENCE_DELAY - is_faulty; frame++)
        eglSwapBuffers(opened->display, opened->surface);
    memset(glMapBufferRange(GL_ARRAY_BUFFER, 8, 8, GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT), 0,
           8);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    glDeleteBuffers(1, &buffer);
}

static void runaway_shader(client *opened, bool is_faulty) {
    (void)opened;
    const GLuint program =
        client_program(client_cover_shader, GLSL_300
                       "uniform int stride; out vec4 color;\n"
                       "void main() { int i = 0; while (i < 9) i += stride; color = vec4(i); }");
    glUniform1i(glGetUniformLocation(program, "stride"), is_faulty ? 0 : 1);
    glViewport(0, 0, 1, 1);
    client_cover();
    assert_int_equal(glGetGraphicsResetStatusKHR(),
                     is_faulty ? GL_GUILTY_CONTEXT_RESET_KHR : GL_NO_ERROR);
    glDeleteProgram(program);
}

typedef struct twins {
    const char *title;
    void (*run)(client *opened, bool is_faulty);
    const char *name;
    bool is_error;
    const char *function, *words;
} twins;

#define TWINS(program, ...)                                                                        \
    { #program, program, __VA_ARGS__ }

static const twins all_twins[] = {
    TWINS(leak, "leak", false, "glGenBuffers", "buffer 1 \"quads\" was never deleted (64 bytes)"),
    TWINS(growth, "leak", true, "glGenBuffers", "keeps growing"),
    TWINS(use_after_delete, "use-after-delete", true, "glBindTexture",
          "texture 1 \"atlas\" was deleted at call 6"),
    TWINS(use_after_delete_that_is_an_error_too, "use-after-delete", true, "glUseProgram",
          "program 1"),
    TWINS(double_delete, "double-delete", false, "glDeleteSync", "sync 1 was already deleted"),
    TWINS(stale_after_loss, "stale-after-loss", true, "glDeleteTextures", "texture 1"),
    TWINS(gl_error, "gl-error", true, "glViewport", "negative"),
    TWINS(gl_error_read_back, "gl-error", false, "glViewport", "GL_INVALID_VALUE"),
    TWINS(draw_rejected_and_read_back, "gl-error", true, "glDrawArrays", "GL_INVALID_VALUE"),
    TWINS(failed_compile, "shader-error", false, "glCompileShader", "nowhere"),
    TWINS(failed_link_overlooked, "shader-error", true, "glLinkProgram", "uv"),
    TWINS(failed_link_checked, "shader-error", false, "glLinkProgram", "did not link"),
    TWINS(nonportable_shader, "nonportable-shader", false, "glCompileShader", "0:1:15: GLSL ES"),
    TWINS(feedback_loop, "feedback-loop", true, "glDrawArrays", "texture 2"),
    TWINS(out_of_range_fetch, "out-of-range-fetch", true, "glDrawArrays", "buffer 1 has 64 bytes"),
    TWINS(uninitialized_buffer, "uninitialized-read", true, "glDrawArrays", "buffer 1"),
    TWINS(uninitialized_texture, "uninitialized-read", true, "glDrawArrays", "texture 1"),
    TWINS(incomplete_texture, "incomplete-texture", true, "glDrawArrays", "texture 1"),
    TWINS(incomplete_texture_that_only_some_lanes_reach, "incomplete-texture", true, "glDrawArrays",
          "texture 1"),
    TWINS(write_in_flight, "write-in-flight", true, "glMapBufferRange", "bytes 8 to 15"),
    TWINS(runaway_shader, "runaway-shader", true, "glDrawArrays", "stopped"),
};

/// Runs a program to the end of its context, and gives its first finding.
static const char *run_program(const twins *pair, bool is_faulty, bool strict,
                               fakegl_finding *first) {
    client opened = client_open(3, &(fakegl_driver_desc){.strict = strict});
    pair->run(&opened, is_faulty);
    replace_context(&opened);
    fakegl_driver_finding(opened.driver, 0, first);
    const char *names = client_take_findings(&opened);
    client_close(&opened);
    return names;
}

static void only_the_faulty_twin_has_the_finding(void **state) {
    const twins *pair = *state;
    fakegl_finding finding;
    assert_string_equal(run_program(pair, false, true, &finding), "");
    assert_string_equal(run_program(pair, true, false, &finding), pair->name);
    assert_int_equal(finding.is_error, pair->is_error);
    assert_string_equal(finding.function, pair->function);
    assert_contains(finding.message, pair->words);
    assert_string_equal(run_program(pair, true, true, &finding), pair->name);
    assert_true(finding.is_error);
}

static void every_kind_of_finding_has_twins(void **state) {
    (void)state;
    for (int kind = 0; fakegl_finding_name(kind); kind++) {
        bool is_covered = false;
        for (size_t i = 0; i < ASSAY_COUNT(all_twins); i++)
            is_covered |= strcmp(all_twins[i].name, fakegl_finding_name(kind)) == 0;
        assert_true(is_covered);
    }
}

static void what_is_legal_and_harmless_is_no_finding(void **state) {
    glDeleteTextures(1, (GLuint[]){0});
    glDeleteProgram(0);
    const GLuint bound = make_texture(GL_NEAREST, zeros);
    glDeleteTextures(1, &bound);
    assert_false(glIsTexture(bound));

    const GLuint program = client_program(client_cover_shader, sampling_shader);
    GLuint attached[2];
    glGetAttachedShaders(program, 2, NULL, attached); // Deleted already, and still attached.
    glDetachShader(program, attached[0]);
    glDeleteProgram(program);
    glUniform1f(glGetUniformLocation(program, "threshold"), 2);
    client_cover();

    for (int round = 0; round < 2; round++) { // ES lets a program choose its own names.
        glBindBuffer(GL_ARRAY_BUFFER, 1000);
        glDeleteBuffers(1, (GLuint[]){1000});
    }
    replace_context(*state);
    assert_string_equal(client_take_findings(*state), "");
}

static void shared_objects_leak_only_with_their_last_context(void **state) {
    client *opened = *state;
    EGLContext other = eglCreateContext(opened->display, opened->config, opened->context,
                                        (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    make_texture(GL_NEAREST, zeros);
    replace_context(opened);
    assert_string_equal(client_take_findings(opened), "");
    eglDestroyContext(opened->display, other);
    assert_string_equal(client_take_findings(opened), "leak");
}

static void growth_that_stops_is_withdrawn(void **state) {
    client *opened = *state;
    for (int frame = 0; frame < 20; frame++) {
        if (frame < 10)
            client_buffer(GL_ARRAY_BUFFER, 64, zeros);
        eglSwapBuffers(opened->display, opened->surface);
        assert_int_equal(fakegl_driver_finding_count(opened->driver), frame >= 8 && frame < 17);
    }
}

/// Makes a buffer in every `period`th of so many frames, or in none for 0. True if it is a leak.
static bool grows(const client *opened, int frames, int period) {
    for (int frame = 1; frame <= frames; frame++) {
        if (period && frame % period == 0)
            glGenBuffers(1, &(GLuint){0});
        eglSwapBuffers(opened->display, opened->surface);
    }
    bool is_leak = false;
    fakegl_finding finding;
    for (size_t at = 0; fakegl_driver_finding(opened->driver, at, &finding); at++)
        is_leak |= finding.kind == FAKEGL_FINDING_LEAK && finding.is_error;
    return is_leak;
}

static void slow_growth_is_a_leak_if_it_is_even(void **state) {
    for (int period = 10; period < 800; period *= 2) // As a cache misses less and less.
        assert_false(grows(*state, period, period));
    assert_false(grows(*state, 6 * 60, 60));
    assert_true(grows(*state, 2 * 60, 60));
}

static void uneven_growth_is_a_leak_only_if_it_goes_on(void **state) {
    for (int rise = 1; rise <= 24; rise++)
        assert_int_equal(grows(*state, 1 + rise % 3, 1 + rise % 3), rise == 24);
}

static void two_frames_in_three_are_an_even_pace(void **state) {
    for (int rise = 1; rise <= 8; rise++)
        assert_int_equal(grows(*state, 1 + rise % 2, 1 + rise % 2), rise == 8);
}

static void long_growth_needs_a_long_rest(void **state) {
    assert_true(grows(*state, 400, 2));
    assert_true(grows(*state, 190, 0));
    assert_false(grows(*state, 10, 0));
}

static void growth_is_undone_by_deleting_and_not_by_losing_the_context(void **state) {
    client *opened = *state;
    assert_true(grows(opened, 100, 2));
    for (GLuint name = 1; name <= 50; name++)
        glDeleteBuffers(1, &name);
    assert_false(grows(opened, 1, 0));
    assert_true(grows(opened, 100, 1));
    replace_context(opened);
    assert_true(grows(opened, 10, 0));
}

static void using_a_program_that_did_not_link_is_an_error_though_checked(void **state) {
    const GLuint program = link_or_fail(true);
    glGetProgramiv(program, GL_LINK_STATUS, &(GLint){0});
    assert_gl_error(GL_INVALID_OPERATION, glUseProgram(program));
    fakegl_finding finding;
    assert_true(fakegl_driver_finding(((client *)*state)->driver, 0, &finding));
    assert_int_equal(finding.kind, FAKEGL_FINDING_SHADER_ERROR);
    assert_true(finding.is_error);
}

static void an_error_that_another_hid_was_not_read_back(void **state) {
    const client *opened = *state;
    glViewport(0, 0, -1, 1);
    glEnable(GL_RGBA);
    assert_int_equal(glGetError(), GL_INVALID_VALUE);
    fakegl_finding read, hidden;
    assert_true(fakegl_driver_finding(opened->driver, 0, &read));
    assert_true(fakegl_driver_finding(opened->driver, 1, &hidden));
    assert_false(read.is_error);
    assert_true(hidden.is_error);
    assert_int_equal(hidden.gl_error, GL_INVALID_ENUM);
}

__attribute__((noinline)) static void break_a_rule(GLint width) {
    glViewport(0, 0, width, 1);
    glGetError();
}

static void a_finding_has_its_call_frame_and_caller_and_counts_repeats(void **state) {
    const client *opened = *state;
    glFlush();
    eglSwapBuffers(opened->display, opened->surface);
    for (GLint width = -1; width >= -1000; width--)
        break_a_rule(width);
    fakegl_finding finding;
    assert_int_equal(fakegl_driver_finding_count(opened->driver), 1);
    assert_true(fakegl_driver_finding(opened->driver, 0, &finding));
    assert_int_equal(finding.call, 2);
    assert_int_equal(finding.frame, 1);
    assert_int_equal(finding.count, 1000);
    assert_contains(finding.location, "break_a_rule");
}

static void a_flood_of_findings_is_bounded_and_hides_no_kind(void **state) {
    const client *opened = *state;
    for (int i = 0; i < 26 * 26; i++) {
        const GLuint buffer = client_buffer(GL_ARRAY_BUFFER, 1, zeros);
        glObjectLabelKHR(GL_BUFFER_KHR, buffer, 2,
                         (char[]){(char)('a' + i / 26), (char)('a' + i % 26)});
        glDeleteBuffers(1, &buffer);
        glDeleteBuffers(1, &buffer);
    }
    assert_gl_error(GL_INVALID_ENUM, glEnable(GL_RGBA));
    const size_t count = fakegl_driver_finding_count(opened->driver);
    assert_in_range(count, 2, 300);
    fakegl_finding last;
    assert_true(fakegl_driver_finding(opened->driver, count - 1, &last));
    assert_int_equal(last.kind, FAKEGL_FINDING_GL_ERROR);
}

int main(void) {
    struct CMUnitTest pairs[ASSAY_COUNT(all_twins)];
    for (size_t i = 0; i < ASSAY_COUNT(pairs); i++)
        pairs[i] = (struct CMUnitTest){all_twins[i].title, only_the_faulty_twin_has_the_finding,
                                       .initial_state = (void *)&all_twins[i]};
    const struct CMUnitTest rules[] = {
        cmocka_unit_test(every_kind_of_finding_has_twins),
        client_test(what_is_legal_and_harmless_is_no_finding),
        client_test(shared_objects_leak_only_with_their_last_context),
        client_test(growth_that_stops_is_withdrawn),
        client_test(slow_growth_is_a_leak_if_it_is_even),
        client_test(uneven_growth_is_a_leak_only_if_it_goes_on),
        client_test(two_frames_in_three_are_an_even_pace),
        client_test(long_growth_needs_a_long_rest),
        client_test(growth_is_undone_by_deleting_and_not_by_losing_the_context),
        client_test(using_a_program_that_did_not_link_is_an_error_though_checked),
        client_test(an_error_that_another_hid_was_not_read_back),
        client_test(a_finding_has_its_call_frame_and_caller_and_counts_repeats),
        client_test(a_flood_of_findings_is_bounded_and_hides_no_kind),
    };
    return cmocka_run_group_tests(pairs, NULL, NULL) + cmocka_run_group_tests(rules, NULL, NULL);
}
