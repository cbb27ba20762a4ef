// Restates what GLSL ES 1.00 programs may say and glslang refuses, keeping every line in place.
#include "base/map.h"
#include "glsl/source.h"

#define CONSTANT_WORDS                                                                             \
    "true false float int bool vec2 vec3 vec4 ivec2 ivec3 ivec4 bvec2 bvec3 bvec4 mat2 mat3 mat4"

enum {
    /// A longer array size is left where it is, so that copies of it cannot swell the text.
    MAX_SIZE_LENGTH = 128
};

// `(a, b)` is a constant expression if both are. A constant `a` has no effect, so it is blanked.

/// What is known of the text up to a token.
typedef struct sequences {
    /// For each open bracket, where its latest operand starts; NULL if commas separate arguments.
    ASSAY_ARRAY(char *) operands;
    assay_map constants;
    const char *last_variable; ///< The last token that no constant expression has.
    bool is_in_constant;       ///< In a statement that starts with `const`.
} sequences;

/// A name may hide a constant, so operators that write are looked for too.
static bool is_variable(const sequences *seen, fakegl_glsl_token previous,
                        fakegl_glsl_token token) {
    const char *at = token.start;
    if (fakegl_glsl_token_is_name(token))
        return *previous.start != '.' && !fakegl_glsl_token_is_one_of(token, CONSTANT_WORDS) &&
               !assay_map_find(&seen->constants, at, fakegl_glsl_token_size(token));
    if (*at == '=')
        return at[1] != '=' && !strchr("=<>!", *previous.start);
    return strchr("+-", *at) && at[1] == *at;
}

static void end_operand(const sequences *seen, char **operand, const char *end) {
    const bool is_constant = seen->last_variable < *operand;
    for (; *operand < end; ++*operand)
        if (is_constant && **operand != '\n')
            **operand = ' ';
}

/// False if there is no memory.
static bool read_token(sequences *seen, fakegl_glsl_token previous, fakegl_glsl_token token) {
    const char c = *token.start;
    char **operand = seen->operands.count ? &seen->operands.items[seen->operands.count - 1] : NULL;
    seen->is_in_constant =
        seen->is_in_constant ? !strchr(";{", c) : fakegl_glsl_token_is_one_of(token, "const");
    if (is_variable(seen, previous, token))
        seen->last_variable = token.start;

    if (c == '(' || c == '[') {
        const bool is_group = c == '(' && !fakegl_glsl_token_is_name(previous);
        return ASSAY_PUSH(&seen->operands, is_group ? (char *)token.end : NULL);
    }
    if (operand && (c == ')' || c == ']'))
        seen->operands.count--;
    else if (operand && *operand && c == ',')
        end_operand(seen, operand, token.end);
    else if (!operand && c == '=' && seen->is_in_constant)
        return assay_map_put(&seen->constants, previous.start, fakegl_glsl_token_size(previous), 0);
    return true;
}

static void drop_constant_operands(assay_text *text) {
    sequences seen = {.last_variable = text->data};
    fakegl_glsl_token previous = fakegl_glsl_next_token(";");
    for (fakegl_glsl_token token = fakegl_glsl_next_code_token(text->data);
         *token.start && !text->failed;
         previous = token, token = fakegl_glsl_next_code_token(token.end))
        text->failed = !read_token(&seen, previous, token);
    ASSAY_ARRAY_FREE(&seen.operands);
    assay_map_free(&seen.constants);
}

// `float[2] a, b;` becomes `float a[2], b[2];`.

/// The name of the next declarator after `name`, if there is a plain one; otherwise empty.
static fakegl_glsl_token next_declarator(fakegl_glsl_token name) {
    const fakegl_glsl_token comma = fakegl_glsl_next_code_token(name.end);
    const fakegl_glsl_token next = fakegl_glsl_next_code_token(comma.end);
    const char after = *fakegl_glsl_next_code_token(next.end).start;
    return *comma.start == ',' && (after == ',' || after == ';') ? next : (fakegl_glsl_token){0};
}

static void move_array_sizes(const char *expanded, assay_text *text) {
    const char *copied = expanded, *open = NULL;
    for (fakegl_glsl_token token = fakegl_glsl_next_code_token(expanded); *token.start;
         token = fakegl_glsl_next_code_token(token.end)) {
        open = *token.start == '[' ? token.start : open;
        if (*token.start != ']' || !open || open < copied || token.end - open > MAX_SIZE_LENGTH)
            continue;
        fakegl_glsl_token name = fakegl_glsl_next_code_token(token.end);
        if (!fakegl_glsl_token_is_name(name))
            continue;
        assay_text_format(text, "%.*s ", (int)(open - copied), copied);
        for (copied = token.end; name.start; name = next_declarator(name)) {
            assay_text_append(text, copied, (size_t)(name.end - copied));
            assay_text_append(text, open, (size_t)(token.end - open));
            copied = name.end;
        }
    }
    assay_text_add(text, copied);
}

assay_text fakegl_glsl_restate_100(const char *expanded) {
    assay_text text = {0};
    move_array_sizes(expanded, &text);
    if (text.data && !text.failed)
        drop_constant_operands(&text);
    if (!text.failed && strcmp(assay_text_string(&text), expanded) == 0)
        assay_text_free(&text);
    return text;
}
