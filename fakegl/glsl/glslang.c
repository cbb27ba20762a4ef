// Drives glslang through its C interface.
//
// glslang emits SPIR-V officially only for Vulkan and desktop GL. With no client and no target it
// applies the rules of GLSL ES 1.00 or 3.00 and emits a dialect: header version 0, loose uniforms,
// bools and samplers anywhere. tests/fakegl/glsl/glslang_test.c pins what we rely on.
#include "glsl/glslang.h"

#include "base/text.h"
#include "glsl/source.h"

#include <glslang/Include/glslang_c_interface.h>
#include <pthread.h>
#include <stdlib.h>

enum {
    MAX_ARRAY_LENGTH = 1 << 16
};

static void start_glslang(void) {
    glslang_initialize_process();
}

static glslang_resource_t resource_limits(const fakegl_glsl_options *options) {
    return (glslang_resource_t){
        .max_vertex_attribs = FAKEGL_GLSL_MAX_ATTRIBUTES,
        .max_vertex_texture_image_units = FAKEGL_GLSL_MAX_STAGE_SAMPLERS,
        .max_texture_image_units = FAKEGL_GLSL_MAX_STAGE_SAMPLERS,
        .max_combined_texture_image_units = RASTER_MAX_SAMPLERS,
        .max_draw_buffers = FAKEGL_GLSL_MAX_DRAW_BUFFERS,
        .max_vertex_uniform_vectors = (int)options->vertex_uniform_vectors,
        .max_fragment_uniform_vectors = (int)options->fragment_uniform_vectors,
        .max_varying_vectors = (int)options->varying_vectors,
        .max_vertex_output_vectors = RASTER_MAX_VARYINGS / 4,
        .max_fragment_input_vectors = (int)options->varying_vectors,
        .min_program_texel_offset = RASTER_MIN_TEXEL_OFFSET,
        .max_program_texel_offset = RASTER_MAX_TEXEL_OFFSET,
        .max_dual_source_draw_buffers_ext = 1,
        .limits = {true, true, true, true, true, true, true, true, true},
    };
}

/// The name of the object on a line such as `0:?  'u' ( uniform mediump float)`.
static const char *signature_name(assay_arena *arena, const char *quote, const char *end) {
    static const char anonymous[] = "'anon@", block_end[] = "})";
    if (strncmp(quote, anonymous, strlen(anonymous)) != 0)
        return assay_arena_copy(arena, quote + 1, strcspn(quote + 1, "'"));
    const char *name_end = end - strlen(block_end), *name = name_end;
    while (name[-1] != ' ')
        name--;
    return assay_arena_copy(arena, name, (size_t)(name_end - name));
}

/// The first letter of each of `words` that occurs in the dump of a type.
static const char *initials(assay_arena *arena, const char *type, const char *end,
                            const char *words) {
    char *letters = assay_arena_allocate(arena, (size_t)(end - type) / strlen("bool") + 1, 1);
    size_t count = 0;
    for (fakegl_glsl_token word = fakegl_glsl_next_token(type); letters && word.start < end;
         word = fakegl_glsl_next_token(word.end))
        if (fakegl_glsl_token_is_one_of(word, words))
            letters[count++] = *word.start;
    return letters;
}

/// Reads the signatures off the list of globals that ends glslang's dump of its syntax tree.
static bool read_signatures(assay_arena *arena, const char *dump,
                            fakegl_glsl_translation *translation) {
    const char *line = strstr(dump, "Linker Objects\n");
    for (const char *end; line && (end = strchr(line, '\n')); line = end + 1) {
        const char *quote = memchr(line, '\'', (size_t)(end - line));
        if (!quote)
            continue;
        fakegl_glsl_signature *signature = ASSAY_ARENA_NEW(arena, fakegl_glsl_signature, 1);
        if (!signature)
            return false;
        const char *type = strchr(quote + 1, '\''), *members = type + strcspn(type, "{\n");
        *signature = (fakegl_glsl_signature){
            .name = signature_name(arena, quote, end),
            .letters = initials(arena, type, end, "highp mediump lowp bool"),
            .orders = initials(arena, members, end, "row_major column_major"),
            .next = translation->signatures,
        };
        if (!signature->name || !signature->letters || !signature->orders)
            return false;
        translation->signatures = signature;
    }
    return true;
}

/// glslang copies and compares arrays element by element when it writes SPIR-V.
static bool has_huge_array(const char *dump) {
    static const char marker[] = "-element array";
    for (const char *end = strstr(dump, marker); end; end = strstr(end + 1, marker)) {
        const char *digits = end;
        while (digits[-1] != ' ')
            digits--;
        if (strtoul(digits, NULL, 10) > MAX_ARRAY_LENGTH)
            return true;
    }
    return false;
}

static const char *copy_log(assay_arena *arena, const char *log) {
    char *copy = assay_arena_string(arena, log);
    if (copy)
        fakegl_glsl_restore_names(copy);
    return copy;
}

/// glslang finds these only when it links, where other drivers fail the compilation.
static bool is_compile_error(const char *link_log) {
    return strstr(link_log, "Recursion detected") ||
           strstr(link_log, "gl_FragColor and gl_FragData");
}

static bool generate(assay_arena *arena, glslang_shader_t *shader, glslang_stage_t stage,
                     fakegl_glsl_translation *translation) {
    const char *log = NULL;
    glslang_program_t *program = glslang_program_create();
    glslang_program_add_shader(program, shader);
    if (glslang_program_link(program, GLSLANG_MSG_DEFAULT_BIT)) {
        glslang_program_SPIRV_generate_with_options(
            program, stage, &(glslang_spv_options_t){.disable_optimizer = true});
        translation->word_count = glslang_program_SPIRV_get_size(program);
        translation->words = ASSAY_ARENA_NEW(arena, uint32_t, translation->word_count);
        if (translation->words)
            glslang_program_SPIRV_get(program, translation->words);
    } else {
        log = copy_log(arena, glslang_program_get_info_log(program));
        if (log && is_compile_error(log))
            translation->log = log;
        else
            translation->link_log = log;
    }
    glslang_program_delete(program);
    return translation->words || log;
}

/// Whether a log's first error is a `defined` that came out of a macro. GLSL ES leaves that
/// undefined, and other drivers take it as C compilers do.
static bool complains_of_defined(const char *log) {
    static const char complaint[] = "when expanded from macros";
    const char *line = strstr(log, "ERROR: ");
    return line && memmem(line, strcspn(line, "\n"), complaint, strlen(complaint));
}

/// Replaces `shader` by one whose macros are expanded from `input`. Returns whether that worked.
static bool preprocess(glslang_shader_t **shader, const glslang_input_t *input) {
    if (*shader)
        glslang_shader_delete(*shader);
    *shader = glslang_shader_create(input);
    return glslang_shader_preprocess(*shader, input);
}

static bool preprocess_leniently(glslang_shader_t **shader, const glslang_input_t *input) {
    glslang_input_t relaxed = *input;
    relaxed.messages |= GLSLANG_MSG_RELAXED_ERRORS_BIT;
    return preprocess(shader, input) ||
           (complains_of_defined(glslang_shader_get_info_log(*shader)) &&
            preprocess(shader, &relaxed));
}

/// The C interface parses only text that it has preprocessed, so a revision goes through again.
static bool parse(glslang_shader_t **shader, glslang_input_t input,
                  const fakegl_glsl_revision *revision) {
    input.code = revision->text.data;
    if (revision->refusal || revision->text.failed || (input.code && !preprocess(shader, &input)))
        return false;
    if (revision->has_computed_globals)
        glslang_shader_set_preamble(
            *shader, "#extension GL_EXT_shader_non_constant_global_initializers : enable\n");
    return glslang_shader_parse(*shader, &input);
}

static bool compile(assay_arena *arena, const glslang_input_t *input, raster_stage stage,
                    fakegl_glsl_translation *translation) {
    glslang_shader_t *shader = NULL;
    fakegl_glsl_revision revision = {0};
    bool is_valid = preprocess_leniently(&shader, input);
    if (is_valid) {
        revision = fakegl_glsl_revise(glslang_shader_get_preprocessed_code(shader), stage,
                                      translation->version);
        is_valid = parse(&shader, *input, &revision);
    }
    if (is_valid && has_huge_array(glslang_shader_get_info_debug_log(shader))) {
        revision.refusal = "ERROR: an array has more than 65,536 elements\n";
        is_valid = false;
    }
    translation->is_all_invariant = revision.is_all_invariant;
    translation->log =
        revision.refusal ? revision.refusal : copy_log(arena, glslang_shader_get_info_log(shader));
    bool has_memory = translation->log && !revision.text.failed;
    if (is_valid && has_memory)
        has_memory =
            read_signatures(arena, glslang_shader_get_info_debug_log(shader), translation) &&
            generate(arena, shader, input->stage, translation);
    glslang_shader_delete(shader);
    assay_text_free(&revision.text);
    return has_memory;
}

assay_status fakegl_glsl_translate(assay_arena *arena, const fakegl_glsl_options *options,
                                   raster_stage stage, const char *source,
                                   fakegl_glsl_translation *translation) {
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, start_glslang);

    fakegl_glsl_source adapted = fakegl_glsl_adapt_source(source, options->highest_version);
    const glslang_resource_t resource = resource_limits(options);
    const glslang_input_t input = {
        .language = GLSLANG_SOURCE_GLSL,
        .stage = stage == RASTER_STAGE_VERTEX ? GLSLANG_STAGE_VERTEX : GLSLANG_STAGE_FRAGMENT,
        .code = assay_text_string(&adapted.text),
        .default_version = 100,
        .default_profile = GLSLANG_ES_PROFILE,
        .messages = GLSLANG_MSG_AST_BIT,
        .resource = &resource,
    };
    *translation = (fakegl_glsl_translation){
        .log = adapted.refusal,
        .version = adapted.version,
        .enables_draw_buffers = adapted.enables_draw_buffers,
    };
    const bool has_memory =
        !adapted.text.failed && (adapted.refusal || compile(arena, &input, stage, translation));
    assay_text_free(&adapted.text);
    return has_memory ? ASSAY_OK : ASSAY_ERROR_MEMORY;
}
