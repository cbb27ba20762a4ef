// Compiles and links through the front end's own interface, with no GL context.
#include "front_end.h"

#include "base/memory.h"

const fakegl_glsl_options test_options = {
    .vertex_uniform_vectors = 256,
    .fragment_uniform_vectors = 224,
    .varying_vectors = 15,
    .uniform_block_size = 16384,
    .lod_bias = 2,
    .highest_version = 300,
};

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

const fakegl_glsl_shader *compile(raster_stage stage, const char *source) {
    const fakegl_glsl_shader *shader;
    assert_int_equal(fakegl_glsl_compile(compiler, &test_options, stage, source, &shader),
                     ASSAY_OK);
    assert_true(ASSAY_PUSH(&shaders, shader));
    return shader;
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
