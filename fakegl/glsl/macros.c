// Bounds the size of a shader's expansion beforehand. glslang's preprocessor cannot be stopped, and
// forty short macros can ask it for a terabyte.
//
// A macro's size is taken as `fixed + copies * (the size of its arguments)`, where `copies` is for
// the parameter used most. Conditionals are ignored, a macro with several definitions counts as the
// largest, and a call that only an expansion puts together is missed.
#include "base/map.h"
#include "glsl/source.h"

enum {
    MAX_TOKENS = 1 << 20,
    MAX_NESTING = 256, ///< Of macros in macros, and of calls in their arguments.
};

/// A number of tokens, and a number of copies of the arguments of the macro being measured.
typedef struct size {
    uint64_t fixed, copies;
} size;

typedef struct definition {
    const char *parameters; ///< Just past the name.
    const char *body, *end;
    uint32_t earlier; ///< Another definition of the name, plus one; or 0.
    bool is_measured;
    size total; ///< With the earlier ones.
} definition;

typedef struct estimate {
    ASSAY_ARRAY(definition) definitions;
    assay_map latest; ///< From a name to the index of its last definition.
    uint32_t nesting;
    bool is_too_deep;
} estimate;

/// The end of the directive that starts with `hash`, if it is a #define; or NULL.
static const char *define_end(fakegl_glsl_token hash) {
    if (*hash.start != '#' ||
        !fakegl_glsl_token_is_one_of(fakegl_glsl_next_token(hash.end), "define"))
        return NULL;
    return fakegl_glsl_line_end(hash.end);
}

static bool find_definitions(estimate *pass, const char *source) {
    for (fakegl_glsl_token token = fakegl_glsl_next_token(source); *token.start;
         token = fakegl_glsl_next_token(token.end)) {
        const char *end = define_end(token);
        if (!end)
            continue;
        const fakegl_glsl_token name =
            fakegl_glsl_next_token(fakegl_glsl_next_token(token.end).end);
        const size_t length = (size_t)(name.end - name.start);
        const uint64_t *earlier = assay_map_find(&pass->latest, name.start, length);
        const char *body = *name.end == '(' ? name.end + strcspn(name.end, ")") : name.end;
        const definition found = {name.end, body + (*body == ')'), end,
                                  earlier ? (uint32_t)*earlier + 1 : 0};
        if (!assay_map_put(&pass->latest, name.start, length, pass->definitions.count) ||
            !ASSAY_PUSH(&pass->definitions, found))
            return false;
        token.end = end;
    }
    return true;
}

static bool is_same_token(fakegl_glsl_token a, fakegl_glsl_token b) {
    const size_t length = (size_t)(a.end - a.start);
    return length == (size_t)(b.end - b.start) && memcmp(a.start, b.start, length) == 0;
}

static size plus(size a, size b, uint64_t times) {
    return (size){ASSAY_MIN(a.fixed + b.fixed * times, MAX_TOKENS),
                  ASSAY_MIN(a.copies + b.copies * times, MAX_TOKENS)};
}

static size measure_macro(estimate *pass, definition *macro);

/// Measures from `*text` to `end`, or to the bracket that closes a call.
static size measure(estimate *pass, const char **text, const char *end, fakegl_glsl_token parameter,
                    bool is_call) {
    size total = {0};
    pass->is_too_deep |= ++pass->nesting > MAX_NESTING;
    for (int brackets = 0; !pass->is_too_deep;) {
        const fakegl_glsl_token token = fakegl_glsl_next_token(*text);
        if (token.start >= end)
            break;
        const char *skipped = define_end(token);
        *text = skipped ? skipped : token.end;
        brackets += (*token.start == '(') - (*token.start == ')');
        if (is_call && brackets <= 0)
            break;

        const uint64_t *index =
            assay_map_find(&pass->latest, token.start, (size_t)(token.end - token.start));
        if (is_same_token(token, parameter)) {
            total = plus(total, (size){.copies = 1}, 1);
            continue;
        }
        const size macro =
            index ? measure_macro(pass, &pass->definitions.items[*index]) : (size){0};
        total = plus(total, (size){macro.fixed + 1}, 1);
        if (macro.copies > 0 && *fakegl_glsl_next_token(*text).start == '(')
            total = plus(total, measure(pass, text, end, parameter, true), macro.copies);
    }
    pass->nesting--;
    return total;
}

/// Raises `total` to the size of a definition, for each parameter in turn; or once, if it has none.
static void measure_definition(estimate *pass, const definition *macro, size *total) {
    fakegl_glsl_token separator = fakegl_glsl_next_token(macro->parameters);
    do {
        const fakegl_glsl_token name = fakegl_glsl_next_token(separator.end);
        const char *text = macro->body;
        const size one = measure(pass, &text, macro->end,
                                 name.end < macro->body ? name : (fakegl_glsl_token){0}, false);
        *total = (size){ASSAY_MAX(total->fixed, one.fixed), ASSAY_MAX(total->copies, one.copies)};
        separator = fakegl_glsl_next_token(name.end);
    } while (separator.end < macro->body);
}

static size measure_macro(estimate *pass, definition *macro) {
    if (macro->is_measured) // Or it is being measured, and does not expand within itself.
        return macro->total;
    macro->is_measured = true;
    for (const definition *each = macro;; each = &pass->definitions.items[each->earlier - 1]) {
        measure_definition(pass, each, &macro->total);
        if (!each->earlier)
            return macro->total;
    }
}

bool fakegl_glsl_macros_may_explode(const char *source, bool *failed) {
    estimate pass = {0};
    bool may_explode = false;
    if (!find_definitions(&pass, source)) {
        *failed = true;
    } else if (pass.definitions.count > 0) {
        const size whole =
            measure(&pass, &source, source + strlen(source), (fakegl_glsl_token){0}, false);
        may_explode = whole.fixed >= MAX_TOKENS || pass.is_too_deep;
    }
    ASSAY_ARRAY_FREE(&pass.definitions);
    assay_map_free(&pass.latest);
    return may_explode;
}
