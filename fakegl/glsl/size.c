// Refuses shaders that would take glslang's stack, heap or time before it gets to parse them: it
// has no limits of its own, and cannot be interrupted.
#include "base/map.h"
#include "glsl/source.h"

enum {
    /// glslang walks its tree by recursion, which has to fit the stack of any thread.
    MAX_TREE_DEPTH = 1024,
    /// A comma nests only as an operator, so long lists of constants get this many a level.
    COMMAS_PER_LEVEL = 32,
    MAX_TOKENS = 100000,
    /// Of functions, of case labels and of a structure's members; glslang searches lists of them.
    MAX_LIST = 4096,
};

/// What adds to the depth of the syntax tree within one pair of brackets.
typedef struct nesting {
    uint32_t base, operators, commas, branches;
} nesting;

/// Estimates the depth of the syntax tree from above: a level for each bracket that is open, and
/// for each operator and `else` so far within it.
static bool is_too_deep(const char *text) {
    nesting levels[MAX_TREE_DEPTH + 2] = {0}, *level = levels;
    char previous = ';';
    for (fakegl_glsl_token token = fakegl_glsl_next_code_token(text); *token.start;
         previous = token.end[-1], token = fakegl_glsl_next_code_token(token.end)) {
        const char c = *token.start;
        if (fakegl_glsl_token_is_one_of(token, "else"))
            level->branches++;
        else if (previous == ';' || previous == '}')
            level->branches = 0;
        if (previous == ';' || previous == ',')
            level->operators = 0;
        level->commas = previous == ';' ? 0 : level->commas + (c == ',');
        level->operators +=
            strchr("+-*/%<>=&|^!~?[.", c) && !(c == '.' && strchr("0123456789", previous));

        const uint32_t depth =
            level->base + level->operators + level->branches + level->commas / COMMAS_PER_LEVEL;
        if (depth > MAX_TREE_DEPTH)
            return true;
        if (strchr("([{", c))
            *++level = (nesting){.base = depth + 1};
        else if (strchr(")]}", c) && level > levels)
            level--;
    }
    return false;
}

static const char *check_counts(const char *text) {
    uint32_t tokens = 0, bodies = 0, labels = 0;
    int braces = 0;
    for (fakegl_glsl_token token = fakegl_glsl_next_code_token(text); *token.start;
         token = fakegl_glsl_next_code_token(token.end)) {
        tokens++;
        bodies += *token.start == '{' && braces == 0;
        labels += fakegl_glsl_token_is_one_of(token, "case");
        braces += (*token.start == '{') - (*token.start == '}');
    }
    if (tokens > MAX_TOKENS)
        return "ERROR: the shader has more than 100,000 tokens\n";
    if (bodies > MAX_LIST || labels > MAX_LIST)
        return "ERROR: the shader has more than 4096 functions or case labels\n";
    return NULL;
}

/// Counts the members of the structure whose body starts at `token`, with those of the structures
/// within it. Leaves `token` at its end.
static uint64_t count_members(const assay_map *structures, fakegl_glsl_token *token) {
    uint64_t total = 0, each = 1;
    for (; *token->start && *token->start != '}';
         *token = fakegl_glsl_next_code_token(token->end)) {
        const uint64_t *inner =
            assay_map_find(structures, token->start, (size_t)(token->end - token->start));
        each = inner ? ASSAY_MAX(each, *inner) : each;
        total += *token->start == ',' || *token->start == ';' ? each : 0;
        each = *token->start == ';' ? 1 : each;
    }
    return total;
}

static bool has_huge_structure(const char *text, bool *failed) {
    assay_map structures = {0};
    uint64_t members = 0;
    for (fakegl_glsl_token token = fakegl_glsl_next_code_token(text);
         *token.start && members <= MAX_LIST; token = fakegl_glsl_next_code_token(token.end)) {
        if (!fakegl_glsl_token_is_one_of(token, "struct"))
            continue;
        const fakegl_glsl_token name = fakegl_glsl_next_code_token(token.end);
        token = fakegl_glsl_next_code_token(name.end);
        members = count_members(&structures, &token);
        *failed |=
            !assay_map_put(&structures, name.start, (size_t)(name.end - name.start), members);
    }
    assay_map_free(&structures);
    return members > MAX_LIST;
}

const char *fakegl_glsl_check_size(const char *expanded, bool *failed) {
    if (is_too_deep(expanded))
        return "ERROR: the shader nests more than 1024 operators and branches\n";
    if (has_huge_structure(expanded, failed))
        return "ERROR: a structure has more than 4096 members, with those of inner structures\n";
    return check_counts(expanded);
}
