// Fuzzes the shader compiler: compiles the input as each stage, and links and prepares what is
// valid.
#include "base/float_state.h"
#include "base/text.h"
#include "glsl/glsl.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/// A shader of the other stage that links with `source`, if any does: the same declarations of
/// varyings, turned round.
static char *partner_of(const char *source, raster_stage stage) {
    const bool is_300 = strstr(source, "#version 300 es") != NULL;
    assay_text text = {0};
    assay_text_add(&text, is_300 ? "#version 300 es\n" : "");
    assay_text_add(&text, "precision highp float;\n");
    for (const char *line = source; *line && stage == RASTER_STAGE_FRAGMENT;
         line += strspn(line, "\n")) {
        const int length = (int)strcspn(line, "\n");
        const char *in = memmem(line, (size_t)length, " in ", 4);
        if (strncmp(line, "varying ", 8) == 0)
            assay_text_format(&text, "%.*s\n", length, line);
        else if (in && line[length - 1] == ';')
            assay_text_format(&text, "%.*s out %.*s\n", (int)(in - line), line,
                              (int)(line + length - in) - 4, in + 4);
        line += length;
    }
    assay_text_add(&text, "void main() {}");
    return text.data;
}

/// With no block bound every load gives 0, so this only has to keep within its own memory.
static void prepare(const raster_shader *shader) {
    const raster_shader_info *info = raster_shader_get_info(shader);
    const raster_block blocks[RASTER_MAX_BLOCKS] = {0};
    raster_scalar *scratch =
        aligned_alloc(RASTER_SCRATCH_ALIGNMENT, info->scratch_size + RASTER_SCRATCH_ALIGNMENT);
    uint32_t *prepared = malloc(info->prepared_size + 1);
    const assay_float_state caller = assay_float_state_enter();
    raster_shader_prepare(shader, blocks, scratch, prepared);
    assay_float_state_leave(caller);
    free(prepared);
    free(scratch);
}

static const fakegl_glsl_shader *compile(fakegl_glsl_compiler *compiler, raster_stage stage,
                                         const char *source) {
    const fakegl_glsl_shader *shader;
    const fakegl_offer *offer = fakegl_profile_find(NULL, false)->offers;
    if (fakegl_glsl_compile(compiler, offer, stage, source, &shader) != ASSAY_OK ||
        (!shader->is_valid && !strstr(shader->log, "ERROR: ")))
        abort();
    return shader;
}

static void link_as(fakegl_glsl_compiler *compiler, raster_stage stage, const char *source,
                    const fakegl_glsl_shader *shader) {
    char *other_source = partner_of(source, stage);
    const bool is_vertex = stage == RASTER_STAGE_VERTEX;
    const fakegl_glsl_shader *other =
        compile(compiler, is_vertex ? RASTER_STAGE_FRAGMENT : RASTER_STAGE_VERTEX, other_source);
    const fakegl_glsl_link_desc desc = {is_vertex ? shader : other, is_vertex ? other : shader};
    const fakegl_glsl_program *program;
    if (fakegl_glsl_link(compiler, &desc, &program) != ASSAY_OK ||
        program->is_valid == (*program->log != '\0'))
        abort();
    if (program->is_valid)
        prepare(is_vertex ? program->vertex : program->fragment);
    fakegl_glsl_program_release(program);
    fakegl_glsl_shader_release(other);
    assay_free(other_source);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *source = assay_copy_bytes(bytes, size);
    fakegl_glsl_compiler *compiler;
    if (fakegl_glsl_compiler_create(&compiler) != ASSAY_OK)
        abort();
    for (raster_stage stage = RASTER_STAGE_VERTEX; stage <= RASTER_STAGE_FRAGMENT; stage++) {
        const fakegl_glsl_shader *shader = compile(compiler, stage, source);
        if (shader->is_valid)
            link_as(compiler, stage, source, shader);
        fakegl_glsl_shader_release(shader);
    }
    fakegl_glsl_compiler_destroy(compiler);
    assay_free(source);
    return 0;
}
