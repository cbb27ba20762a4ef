// Declares what the shader's language has built in.
#include "glsl/check/checker.h"

static glsl_word *word_for(const glsl_checker *checker, const char *name) {
    return glsl_intern(checker->compilation, name, strlen(name));
}

/// The first row that a name has in the language stands for them all.
static void declare_function(glsl_checker *checker, const char *name, glsl_symbol symbol) {
    glsl_word *word = word_for(checker, name);
    if (!word->symbol)
        glsl_declare(checker, word, 0, symbol);
}

static void declare_variable(glsl_checker *checker, glsl_variable variable) {
    variable.is_built_in = true;
    variable.is_read_only = variable.storage != GLSL_OUTPUT;
    glsl_declare(checker, word_for(checker, variable.name), 0,
                 (glsl_symbol){GLSL_SYMBOL_VARIABLE, {glsl_new_variable(checker, variable)}});
}

static void declare_port(glsl_checker *checker, const glsl_built_in_variable *row) {
    const glsl_type *type = glsl_vector_type(row->kind, row->size);
    if (row->is_per_draw_buffer)
        type = glsl_array_type(checker->job, type, checker->unit->offer->limits->draw_buffers);
    declare_variable(checker, (glsl_variable){
                                  .name = row->name,
                                  .type = type,
                                  .storage = row->storage,
                                  .is_flat = row->kind != FAKEGL_GLSL_FLOAT,
                                  .slot = row->slot,
                              });
}

static void declare_depth_range(glsl_checker *checker) {
    static const char *const names[] = {"near", "far", "diff"};
    glsl_member *members = GLSL_KEEP(checker->job, glsl_member, ASSAY_COUNT(names));
    for (size_t i = 0; i < ASSAY_COUNT(names); i++)
        members[i] = (glsl_member){word_for(checker, names[i])->text,
                                   glsl_vector_type(FAKEGL_GLSL_FLOAT, 1), GLSL_HIGHP};
    const glsl_type *type = glsl_structure_type(checker->job, "gl_DepthRangeParameters", members,
                                                ASSAY_COUNT(names), GLSL_NO_PACKING);
    glsl_declare(checker, word_for(checker, type->name), 0,
                 (glsl_symbol){GLSL_SYMBOL_TYPE, .type = type});
    declare_variable(checker, (glsl_variable){"gl_DepthRange", type, GLSL_UNIFORM});
}

static void declare_constant(glsl_checker *checker, const char *name, int64_t number) {
    glsl_scalar *value = GLSL_KEEP(checker->job, glsl_scalar, 1);
    glsl_expression *literal = GLSL_KEEP(checker->job, glsl_expression, 1);
    value->bits = (uint32_t)number;
    *literal = (glsl_expression){.type = glsl_vector_type(FAKEGL_GLSL_INT, 1), .constant = value};
    declare_variable(checker, (glsl_variable){name, literal->type, GLSL_GLOBAL,
                                              .initializer = literal, .is_constant = true});
}

static void declare_limits(glsl_checker *checker) {
    const fakegl_limits *offered = checker->unit->offer->limits;
    const struct {
        const char *name;
        glsl_gate gate;
        int64_t value;
    } limits[] = {
        {"gl_MaxVertexAttribs", GLSL_ALWAYS, offered->vertex_attributes},
        {"gl_MaxVertexUniformVectors", GLSL_ALWAYS, offered->vertex_uniform_vectors},
        {"gl_MaxFragmentUniformVectors", GLSL_ALWAYS, offered->fragment_uniform_vectors},
        {"gl_MaxVaryingVectors", GLSL_ES_100, offered->varying_vectors},
        {"gl_MaxVertexOutputVectors", GLSL_SINCE_300, offered->vertex_output_vectors},
        {"gl_MaxFragmentInputVectors", GLSL_SINCE_300, offered->varying_vectors},
        {"gl_MaxVertexTextureImageUnits", GLSL_ALWAYS, offered->stage_samplers},
        {"gl_MaxTextureImageUnits", GLSL_ALWAYS, offered->stage_samplers},
        {"gl_MaxCombinedTextureImageUnits", GLSL_ALWAYS, offered->texture_units},
        {"gl_MaxDrawBuffers", GLSL_ALWAYS, offered->draw_buffers},
        {"gl_MinProgramTexelOffset", GLSL_SINCE_300, offered->min_texel_offset},
        {"gl_MaxProgramTexelOffset", GLSL_SINCE_300, offered->max_texel_offset},
    };
    for (size_t i = 0; i < ASSAY_COUNT(limits); i++)
        if (glsl_opens(checker->language, limits[i].gate))
            declare_constant(checker, limits[i].name, limits[i].value);
}

static void set_default_precisions(glsl_checker *checker) {
    const bool is_fragment = checker->language->stage == RASTER_STAGE_FRAGMENT;
    glsl_defaults *defaults = &checker->scope.defaults;
    defaults->floats = is_fragment ? GLSL_NO_PRECISION : GLSL_HIGHP;
    defaults->integers = is_fragment ? GLSL_MEDIUMP : GLSL_HIGHP;
    defaults->samplers[FAKEGL_GLSL_FLOAT][RASTER_TEXTURE_2D][false] = GLSL_LOWP;
    defaults->samplers[FAKEGL_GLSL_FLOAT][RASTER_TEXTURE_CUBE][false] = GLSL_LOWP;
    if (glsl_opens(checker->language, GLSL_EXT_SHADOW_SAMPLERS))
        defaults->samplers[FAKEGL_GLSL_FLOAT][RASTER_TEXTURE_2D][true] = GLSL_LOWP;
}

void glsl_declare_built_ins(glsl_checker *checker) {
    const glsl_language *language = checker->language;
    for (const glsl_built_in *row = glsl_built_ins; row < glsl_built_ins + glsl_built_in_count;
         row++)
        if (glsl_offers(language, row->gate, row->stages))
            declare_function(checker, row->name,
                             (glsl_symbol){GLSL_SYMBOL_BUILT_IN, .built_in = row});
    for (const glsl_lookup *row = glsl_lookups; row < glsl_lookups + glsl_lookup_count; row++)
        if (glsl_offers(language, row->gate, row->stages))
            declare_function(checker, row->name, (glsl_symbol){GLSL_SYMBOL_LOOKUP, .lookup = row});
    for (size_t i = 0; i < glsl_built_in_variable_count; i++)
        if (glsl_offers(language, glsl_built_in_variables[i].gate,
                        glsl_built_in_variables[i].stages))
            declare_port(checker, &glsl_built_in_variables[i]);
    declare_depth_range(checker);
    declare_limits(checker);
    set_default_precisions(checker);
}
