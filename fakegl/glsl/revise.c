// Checks and revises a shader between glslang's preprocessor and its parser.
#include "base/map.h"
#include "glsl/source.h"

/// Built-in functions that glslang does not fold, though they give constants for constants.
#define UNFOLDED                                                                                   \
    "sinh cosh tanh asinh acosh atanh floatBitsToInt floatBitsToUint intBitsToFloat "              \
    "uintBitsToFloat packSnorm2x16 unpackSnorm2x16 packUnorm2x16 unpackUnorm2x16 packHalf2x16 "    \
    "unpackHalf2x16 matrixCompMult transpose determinant inverse"

static void read_directives(const char *text, fakegl_glsl_revision *revision) {
    static const char invariant_all[] = "pragma STDGLinvariant(all)";
    const char *code = fakegl_glsl_next_code_token(text).start;
    for (const char *hash = strchr(text, '#'); hash; hash = strchr(hash + 1, '#')) {
        if (hash > code &&
            fakegl_glsl_token_is_one_of(fakegl_glsl_next_token(hash + 1), "extension"))
            revision->refusal = "ERROR: #extension must come before all declarations\n";
        revision->is_all_invariant |= strncmp(hash + 1, invariant_all, strlen(invariant_all)) == 0;
    }
}

/// A statement on its way by.
typedef struct statement {
    const char *start;
    const char *constant; ///< Its `const`, if it starts with one.
    bool is_computed;     ///< It uses an unfolded function, or a constant made with one.
    bool has_initializer;
} statement;

/// Remembers the names that a declaration gives initializers.
static bool note_declared(assay_map *names, const char *start, const char *end) {
    fakegl_glsl_token name = {0};
    int depth = 0;
    for (fakegl_glsl_token token = fakegl_glsl_next_code_token(start); token.start < end;
         token = fakegl_glsl_next_code_token(token.end)) {
        depth += (strchr("([", *token.start) != NULL) - (strchr(")]", *token.start) != NULL);
        if (depth == 0 && *token.start == '=' && name.start &&
            !assay_map_put(names, name.start, (size_t)(name.end - name.start), 0))
            return false;
        if (depth == 0 && *token.start != ']')
            name = token;
    }
    return true;
}

/// Turns each constant that glslang cannot compute into a variable, which our optimizer folds.
/// It can then no longer size an array or label a case.
static void relax_constants(const char *text, fakegl_glsl_revision *revision) {
    assay_map relaxed = {0};
    statement current = {0};
    const char *copied = text;
    int braces = 0;
    for (fakegl_glsl_token token = fakegl_glsl_next_code_token(text); *token.start;
         token = fakegl_glsl_next_code_token(token.end)) {
        if (!current.start)
            current = (statement){token.start,
                                  fakegl_glsl_token_is_one_of(token, "const") ? token.end : NULL};
        current.is_computed |=
            current.has_initializer &&
            (fakegl_glsl_token_is_one_of(token, UNFOLDED) ||
             assay_map_find(&relaxed, token.start, (size_t)(token.end - token.start)));
        current.has_initializer |= *token.start == '=';
        if (!strchr(";{}", *token.start))
            continue;

        revision->has_computed_globals |= current.is_computed && braces == 0;
        if (current.is_computed && current.constant) {
            assay_text_append(&revision->text, copied, (size_t)(current.start - copied));
            copied = current.constant;
            revision->text.failed |= !note_declared(&relaxed, current.start, token.start);
        }
        braces += (*token.start == '{') - (*token.start == '}');
        current.start = NULL;
    }
    if (copied != text)
        assay_text_add(&revision->text, copied);
    assay_map_free(&relaxed);
}

fakegl_glsl_revision fakegl_glsl_revise(const char *expanded, raster_stage stage,
                                        uint32_t version) {
    fakegl_glsl_revision revision = {0};
    read_directives(expanded, &revision);
    if (revision.is_all_invariant && stage == RASTER_STAGE_FRAGMENT && version >= 300)
        revision.refusal = "ERROR: #pragma STDGL invariant(all) is for vertex shaders only\n";
    if (!revision.refusal)
        revision.refusal = fakegl_glsl_check_size(expanded, &revision.text.failed);
    if (!revision.refusal)
        revision.refusal = fakegl_glsl_check_declarations(expanded, stage, &revision.text.failed);
    if (revision.refusal)
        return revision;

    assay_text restated = version == 100 ? fakegl_glsl_restate_100(expanded) : (assay_text){0};
    relax_constants(restated.data ? restated.data : expanded, &revision);
    if (restated.data && !revision.text.data)
        assay_text_add(&revision.text, restated.data);
    revision.text.failed |= restated.failed;
    assay_text_free(&restated);
    return revision;
}
