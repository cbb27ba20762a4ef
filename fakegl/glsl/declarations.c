// Checks the rules on declarations that glslang lacks, on text whose macros are expanded.
#include "base/map.h"
#include "glsl/source.h"

#define PRECISIONS "highp mediump lowp"
#define QUALIFIERS "const in out inout " PRECISIONS

/// What the declarations so far have said. A precision is its first letter.
typedef struct declared {
    char float_precision, int_precision;
    assay_map functions; ///< From a name with its parameters' types to the precision of its result.
    assay_text key;
} declared;

static bool names_front_facing(fakegl_glsl_token token) {
    for (; *token.start && *token.start != ';'; token = fakegl_glsl_next_code_token(token.end))
        if (fakegl_glsl_token_is_one_of(token, "gl_FrontFacing"))
            return true;
    return false;
}

/// Where the default precision of a type is kept; NULL for a type that has none.
static char *default_precision(declared *state, fakegl_glsl_token type) {
    if (fakegl_glsl_token_is_one_of(type, "int ivec2 ivec3 ivec4 uint uvec2 uvec3 uvec4"))
        return &state->int_precision;
    const bool is_float = fakegl_glsl_token_is_one_of(
        type, "float vec2 vec3 vec4 mat2 mat3 mat4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 "
              "mat4x2 mat4x3 mat4x4");
    return is_float ? &state->float_precision : NULL;
}

/// Makes the key of a function: its name, then its parameters without qualifiers and names.
static void make_key(assay_text *key, fakegl_glsl_token token) {
    bool has_type = false, in_size = false;
    key->length = 0;
    for (; *token.start && !strchr(";{", *token.start);
         token = fakegl_glsl_next_code_token(token.end)) {
        if (fakegl_glsl_token_is_one_of(token, "void " QUALIFIERS))
            continue;
        const bool is_name = fakegl_glsl_token_is_name(token);
        in_size = in_size ? *token.start != ']' : *token.start == '[';
        if (!is_name || !has_type || in_size)
            assay_text_append(key, token.start, fakegl_glsl_token_size(token));
        has_type = !strchr("(,", *token.start) && (has_type || is_name);
    }
}

/// Reads a declaration outside functions. False if it gives a function another result than before.
static bool read_declaration(declared *state, fakegl_glsl_token first) {
    const bool is_default = fakegl_glsl_token_is_one_of(first, "precision");
    if (is_default)
        first = fakegl_glsl_next_code_token(first.end);
    const bool has_precision = fakegl_glsl_token_is_one_of(first, PRECISIONS);
    const fakegl_glsl_token type = has_precision ? fakegl_glsl_next_code_token(first.end) : first;
    const fakegl_glsl_token name = fakegl_glsl_next_code_token(type.end);
    char *usual = default_precision(state, type);
    if (usual && is_default)
        *usual = *first.start;
    if (!usual || is_default || *fakegl_glsl_next_code_token(name.end).start != '(')
        return true;

    const uint64_t precision = (uint8_t)(has_precision ? *first.start : *usual);
    assay_text *key = &state->key;
    make_key(key, name);
    if (key->failed || key->length == 0)
        return true;
    const uint64_t *earlier = assay_map_find(&state->functions, key->data, key->length);
    if (earlier)
        return *earlier == precision;
    key->failed = !assay_map_put(&state->functions, key->data, key->length, precision);
    return true;
}

const char *fakegl_glsl_check_declarations(const char *expanded, raster_stage stage, bool *failed) {
    declared state = {'h', stage == RASTER_STAGE_VERTEX ? 'h' : 'm'};
    const char *refusal = NULL;
    int braces = 0;
    bool is_first = true;
    for (fakegl_glsl_token token = fakegl_glsl_next_code_token(expanded); *token.start && !refusal;
         token = fakegl_glsl_next_code_token(token.end)) {
        if (is_first && fakegl_glsl_token_is_one_of(token, "invariant") &&
            names_front_facing(token))
            refusal = "ERROR: gl_FrontFacing cannot be invariant\n";
        else if (is_first && !read_declaration(&state, token))
            refusal = "ERROR: a function's declarations disagree on the precision of its result\n";
        braces += (*token.start == '{') - (*token.start == '}');
        is_first = braces == 0 && strchr(";}", *token.start);
    }
    *failed |= state.key.failed;
    assay_map_free(&state.functions);
    assay_text_free(&state.key);
    return refusal;
}
