// The lives of shaders and programs, and the cache that saves making one twice.
#include "glsl/link/linker.h"

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

/// Each cache is direct-mapped: a newcomer replaces what has its place.
enum {
    CACHE_SIZE = 128
};

struct fakegl_glsl_compiler {
    glsl_unit *units[CACHE_SIZE];
    glsl_linked *programs[CACHE_SIZE];
};

assay_status fakegl_glsl_compiler_create(fakegl_glsl_compiler **compiler) {
    *compiler = ASSAY_NEW(fakegl_glsl_compiler);
    return *compiler ? ASSAY_OK : ASSAY_ERROR_MEMORY;
}

void fakegl_glsl_compiler_destroy(fakegl_glsl_compiler *compiler) {
    for (size_t i = 0; compiler && i < CACHE_SIZE; i++) {
        fakegl_glsl_shader_release((fakegl_glsl_shader *)compiler->units[i]);
        fakegl_glsl_program_release((fakegl_glsl_program *)compiler->programs[i]);
    }
    assay_free(compiler);
}

void fakegl_glsl_shader_release(const fakegl_glsl_shader *shader) {
    glsl_unit *unit = (glsl_unit *)shader;
    if (!unit || --unit->references > 0)
        return;
    assay_map_free(&unit->words);
    assay_arena_free(&unit->arena);
    assay_free(unit);
}

void fakegl_glsl_program_release(const fakegl_glsl_program *program) {
    glsl_linked *linked = (glsl_linked *)program;
    if (!linked || --linked->references > 0)
        return;
    raster_shader_destroy(linked->shaders[RASTER_STAGE_VERTEX]);
    raster_shader_destroy(linked->shaders[RASTER_STAGE_FRAGMENT]);
    assay_arena_free(&linked->arena);
    assay_free(linked);
}

static void hash_string(XXH3_state_t *state, const char *string) {
    XXH3_128bits_update(state, string, strlen(string) + 1);
}

static void hash_number(XXH3_state_t *state, uint64_t number) {
    XXH3_128bits_update(state, &number, sizeof number);
}

static glsl_key digest(const XXH3_state_t *state) {
    const XXH128_hash_t hash = XXH3_128bits_digest(state);
    return (glsl_key){{hash.low64, hash.high64}};
}

static glsl_key shader_key(const fakegl_offer *offer, raster_stage stage, const char *source) {
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    hash_number(&state, (uintptr_t)offer);
    hash_number(&state, stage);
    hash_string(&state, source);
    return digest(&state);
}

static void hash_shader(XXH3_state_t *state, const fakegl_glsl_shader *shader) {
    const glsl_key key = shader ? ((const glsl_unit *)shader)->key : (glsl_key){0};
    XXH3_128bits_update(state, &key, sizeof key);
}

static glsl_key program_key(const fakegl_glsl_link_desc *desc) {
    XXH3_state_t state;
    XXH3_128bits_reset(&state);
    hash_shader(&state, desc->vertex);
    hash_shader(&state, desc->fragment);
    hash_number(&state, desc->binding_count);
    for (uint32_t i = 0; i < desc->binding_count; i++) {
        hash_string(&state, desc->bindings[i].name);
        hash_number(&state, desc->bindings[i].location);
    }
    hash_number(&state, desc->feedback_is_separate);
    for (uint32_t i = 0; i < desc->feedback_count; i++)
        hash_string(&state, desc->feedback_names[i]);
    return digest(&state);
}

static bool is_same_key(glsl_key a, glsl_key b) {
    return a.words[0] == b.words[0] && a.words[1] == b.words[1];
}

static void run_passes(void *user) {
    glsl_compilation *compilation = user;
    if (strlen(compilation->source) > FAKEGL_GLSL_MAX_SOURCE_SIZE)
        glsl_refuse(&compilation->job, "the source is longer than %d bytes",
                    FAKEGL_GLSL_MAX_SOURCE_SIZE);
    glsl_check(compilation, glsl_parse(compilation, glsl_preprocess(compilation)));
}

static assay_status compile_unit(glsl_unit *unit, const char *source) {
    glsl_compilation compilation = {{&unit->arena}, unit, source};
    const glsl_outcome outcome =
        glsl_run_job(&compilation.job, run_passes, &compilation, &unit->shader.log);
    unit->shader.is_valid = outcome == GLSL_DONE;
    return outcome == GLSL_OUT_OF_MEMORY ? ASSAY_ERROR_MEMORY : ASSAY_OK;
}

assay_status fakegl_glsl_compile(fakegl_glsl_compiler *compiler, const fakegl_offer *offer,
                                 raster_stage stage, const char *source,
                                 const fakegl_glsl_shader **shader) {
    const glsl_key key = shader_key(offer, stage, source);
    glsl_unit **cached = &compiler->units[key.words[0] % CACHE_SIZE];
    if (!*cached || !is_same_key((*cached)->key, key)) {
        glsl_unit *unit = ASSAY_NEW(glsl_unit);
        if (!unit)
            return ASSAY_ERROR_MEMORY;
        *unit = (glsl_unit){.references = 1, .key = key, .offer = offer, .language.stage = stage};
        const assay_status status = compile_unit(unit, source);
        fakegl_glsl_shader_release((fakegl_glsl_shader *)(status == ASSAY_OK ? *cached : unit));
        ASSAY_TRY(status);
        *cached = unit;
    }
    (*cached)->references++;
    *shader = &(*cached)->shader;
    return ASSAY_OK;
}

assay_status fakegl_glsl_link(fakegl_glsl_compiler *compiler, const fakegl_glsl_link_desc *desc,
                              const fakegl_glsl_program **program) {
    const glsl_key key = program_key(desc);
    glsl_linked **cached = &compiler->programs[key.words[0] % CACHE_SIZE];
    if (!*cached || !is_same_key((*cached)->key, key)) {
        glsl_linked *linked = ASSAY_NEW(glsl_linked);
        if (!linked)
            return ASSAY_ERROR_MEMORY;
        *linked = (glsl_linked){.references = 1, .key = key};
        const assay_status status = glsl_link(desc, linked);
        fakegl_glsl_program_release((fakegl_glsl_program *)(status == ASSAY_OK ? *cached : linked));
        ASSAY_TRY(status);
        *cached = linked;
    }
    (*cached)->references++;
    *program = &(*cached)->program;
    return ASSAY_OK;
}
