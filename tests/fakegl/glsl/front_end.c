// Compiles and links through the front end's own interface, with no GL context.
#include "front_end.h"

#include "base/text.h"

#include <EGL/egl.h>

const fakegl_offer *test_offer(void) {
    return fakegl_profile_choose(fakegl_profile_find(NULL, true), EGL_OPENGL_ES_API, 3, 0);
}

static fakegl_glsl_compiler *compiler;
static ASSAY_ARRAY(const fakegl_glsl_shader *) shaders;
static ASSAY_ARRAY(const fakegl_glsl_program *) programs;

int front_end_setup(void **state) {
    (void)state;
    return fakegl_glsl_compiler_create(&compiler);
}

int front_end_teardown(void **state) {
    (void)state;
    fakegl_glsl_compiler_destroy(compiler);
    for (size_t i = 0; i < shaders.count; i++)
        fakegl_glsl_shader_release(shaders.items[i]);
    for (size_t i = 0; i < programs.count; i++)
        fakegl_glsl_program_release(programs.items[i]);
    ASSAY_ARRAY_FREE(&shaders);
    ASSAY_ARRAY_FREE(&programs);
    return 0;
}

const fakegl_glsl_shader *compile_for(const fakegl_offer *offer, raster_stage stage,
                                      const char *source) {
    const fakegl_glsl_shader *shader;
    assert_int_equal(fakegl_glsl_compile(compiler, offer, stage, source, &shader), ASSAY_OK);
    assert_true(ASSAY_PUSH(&shaders, shader));
    return shader;
}

const fakegl_glsl_shader *compile(raster_stage stage, const char *source) {
    return compile_for(test_offer(), stage, source);
}

const fakegl_glsl_program *link_with(const char *vertex, const char *fragment,
                                     fakegl_glsl_link_desc desc) {
    const fakegl_glsl_program *program;
    desc.vertex = compile(RASTER_STAGE_VERTEX, vertex);
    desc.fragment = compile(RASTER_STAGE_FRAGMENT, fragment);
    if (!desc.vertex->is_valid || !desc.fragment->is_valid)
        fail_msg("%s%s", desc.vertex->log, desc.fragment->log);
    assert_int_equal(fakegl_glsl_link(compiler, &desc, &program), ASSAY_OK);
    assert_true(ASSAY_PUSH(&programs, program));
    return program;
}

const fakegl_glsl_program *link_valid(const char *vertex, const char *fragment) {
    const fakegl_glsl_program *program = link_with(vertex, fragment, (fakegl_glsl_link_desc){0});
    if (!program->is_valid)
        fail_msg("%s", program->log);
    return program;
}

const fakegl_glsl_shader *compile_fragment(const char *source) {
    return compile(RASTER_STAGE_FRAGMENT, source);
}

void assert_accepted(const char *source) {
    const fakegl_glsl_shader *shader = compile_fragment(source);
    if (!shader->is_valid || shader->nonportable)
        fail_msg("%.300s\n%s", source, shader->is_valid ? shader->nonportable : shader->log);
}

uint32_t folded_red(const char *source) {
    const char *vertex = strstr(source, "#version 300") ? EMPTY_300 : "void main() {}";
    const raster_ir *ir = raster_shader_get_info(link_valid(vertex, source)->fragment)->ir;
    assert_int_equal(ir->instructions[ir->outputs[0]].op, RASTER_OP_CONSTANT);
    return ir->instructions[ir->outputs[0]].immediate;
}

const char *repeated(const char *text, int count) {
    assay_text whole = {0};
    for (int i = 0; i < count; i++)
        assay_text_add(&whole, text);
    const char *kept = test_format("%s", whole.data);
    assay_text_free(&whole);
    return kept;
}
