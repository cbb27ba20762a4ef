// Adapts and checks the text of a shader, token by token.
#include "glsl/source.h"

#include "base/map.h"
#include "glsl/glsl.h"

/// Appended to a name so that glslang does not know it.
#define DISGUISE "0Disguised0"

/// glslang lacks GL_EXT_draw_buffers but already allows what it adds, so another extension, which
/// has no effect before GLSL ES 3.10, stands in for it.
#define DRAW_BUFFERS "GL_EXT_draw_buffers"
#define DRAW_BUFFERS_STAND_IN "GL_OES_shader_image_atomic"

#define NUMBER_MACROS "__LINE__ __FILE__ __VERSION__"
#define MACROS "GL_ES GL_FRAGMENT_PRECISION_HIGH"
#define EXTENSIONS_100                                                                             \
    "GL_OES_standard_derivatives GL_EXT_shader_texture_lod GL_EXT_frag_depth "                     \
    "GL_EXT_shadow_samplers"

/// 100 or 300; or 0 for any other version.
static uint32_t read_version(const char *source) {
    const fakegl_glsl_token hash = fakegl_glsl_next_token(source);
    const fakegl_glsl_token directive = fakegl_glsl_next_token(hash.end);
    const fakegl_glsl_token number = fakegl_glsl_next_token(directive.end);
    if (*hash.start != '#' || !fakegl_glsl_token_is_one_of(directive, "version") ||
        fakegl_glsl_token_is_one_of(number, "100"))
        return 100;
    return fakegl_glsl_token_is_one_of(number, "300") ? 300 : 0;
}

static bool is_foreign_macro(fakegl_glsl_token token, uint32_t version) {
    return strncmp(token.start, "GL_", 3) == 0 && !fakegl_glsl_token_is_one_of(token, MACROS) &&
           !(version == 100 && fakegl_glsl_token_is_one_of(token, EXTENSIONS_100));
}

/// Where a name has two underscores in a row, which glslang alone takes for an error; or NULL.
static const char *find_double_underscore(fakegl_glsl_token token) {
    if (fakegl_glsl_token_is_one_of(token, NUMBER_MACROS))
        return NULL;
    return memmem(token.start, (size_t)(token.end - token.start), "__", 2);
}

/// A token, with what stands around it.
typedef struct cursor {
    fakegl_glsl_token token;
    fakegl_glsl_token previous;  ///< The last before it that is no opening bracket.
    fakegl_glsl_token directive; ///< The name of the one that it is in; otherwise empty.
    fakegl_glsl_token subject;   ///< The token after that name.
    const char *directive_end;
} cursor;

static cursor cursor_before(const char *text) {
    const fakegl_glsl_token empty = {text, text};
    return (cursor){empty, empty, empty, empty, text};
}

/// False at the end of the text.
static bool advance(cursor *at) {
    if (*at->token.start != '(')
        at->previous = at->token;
    at->token = fakegl_glsl_next_token(at->token.end);
    if (at->token.start >= at->directive_end) {
        at->directive.end = at->directive.start;
        if (*at->token.start == '#') {
            at->directive = fakegl_glsl_next_token(at->token.end);
            at->subject = fakegl_glsl_next_token(at->directive.end);
            at->directive_end = fakegl_glsl_line_end(at->token.end);
        }
    }
    return *at->token.start;
}

static bool is_in(const cursor *at, const char *directives) {
    return fakegl_glsl_token_is_one_of(at->directive, directives);
}

/// What it takes to tell the operator `defined` from a macro of that name, which glslang refuses.
typedef struct conditions {
    bool has_macro_named_defined;
    assay_map names; ///< Those in the conditions of #if and #elif, from that macro on.
} conditions;

static bool read_conditions(const char *source, conditions *found) {
    for (cursor at = cursor_before(source); advance(&at);) {
        found->has_macro_named_defined |=
            is_in(&at, "define") && fakegl_glsl_token_is_one_of(at.subject, "defined");
        if (found->has_macro_named_defined && is_in(&at, "if elif") &&
            !assay_map_put(&found->names, at.token.start, fakegl_glsl_token_size(at.token), 0))
            return false;
    }
    return true;
}

/// It is the operator in a condition, and in the body of a macro that a condition names.
static bool is_macro_named_defined(const cursor *at, const conditions *found) {
    if (!found->has_macro_named_defined || !fakegl_glsl_token_is_one_of(at->token, "defined") ||
        is_in(at, "if elif"))
        return false;
    return !is_in(at, "define") || at->token.start == at->subject.start ||
           !assay_map_find(&found->names, at->subject.start, fakegl_glsl_token_size(at->subject));
}

/// Copies the text up to a token, and adds `replacement` in the token's place.
static void replace(fakegl_glsl_source *adapted, const char **copied, fakegl_glsl_token token,
                    const char *replacement) {
    assay_text_append(&adapted->text, *copied, (size_t)(token.start - *copied));
    assay_text_add(&adapted->text, replacement);
    *copied = token.end;
}

static void disguise_at(fakegl_glsl_source *adapted, const char **copied, const char *place) {
    replace(adapted, copied, (fakegl_glsl_token){place, place}, DISGUISE);
}

static void disguise_names(const char *source, const conditions *found,
                           fakegl_glsl_source *adapted) {
    const char *copied = source;
    bool in_layout = false;
    for (cursor at = cursor_before(source); advance(&at);) {
        const fakegl_glsl_token token = at.token;
        if (adapted->version == 100 && fakegl_glsl_token_is_one_of(token, DRAW_BUFFERS)) {
            replace(adapted, &copied, token, DRAW_BUFFERS_STAND_IN);
            adapted->enables_draw_buffers |= is_in(&at, "extension");
        } else if (fakegl_glsl_token_is_one_of(token, NUMBER_MACROS) &&
                   fakegl_glsl_token_is_one_of(at.previous, "defined ifdef ifndef")) {
            replace(adapted, &copied, token, "GL_ES"); // glslang expands them, but denies them.
        } else if (is_foreign_macro(token, adapted->version) ||
                   is_macro_named_defined(&at, found) ||
                   (!in_layout && fakegl_glsl_token_is_one_of(token, "shared"))) {
            disguise_at(adapted, &copied, token.end);
        } else if (adapted->version == 100) {
            for (fakegl_glsl_token rest = token; (rest.start = find_double_underscore(rest));)
                disguise_at(adapted, &copied, ++rest.start);
        }
        in_layout = in_layout ? *token.start != ')' : fakegl_glsl_token_is_one_of(token, "layout");
    }
    assay_text_add(&adapted->text, copied);
}

/// Other drivers allow comments and empty lines before `#version 300 es`. This starts the text with
/// the directive and then as many lines, and returns the rest of the source.
static const char *hoist_version(const char *source, assay_text *text) {
    const fakegl_glsl_token hash = fakegl_glsl_next_token(source);
    fakegl_glsl_token profile = hash;
    for (int i = 0; i < 3; i++)
        profile = fakegl_glsl_next_token(profile.end);
    if (!fakegl_glsl_token_is_one_of(profile, "es") || profile.end > fakegl_glsl_line_end(hash.end))
        return source;
    assay_text_append(text, hash.start, (size_t)(profile.end - hash.start));
    for (; source < hash.start; source++)
        if (*source == '\n')
            assay_text_add(text, "\n");
    return profile.end;
}

static void adapt(const char *source, fakegl_glsl_source *adapted) {
    conditions found = {0};
    if (adapted->version == 300)
        source = hoist_version(source, &adapted->text);
    adapted->text.failed |= !read_conditions(source, &found);
    disguise_names(source, &found, adapted);
    assay_map_free(&found.names);
}

fakegl_glsl_source fakegl_glsl_adapt_source(const char *source, uint32_t highest_version) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(source, byte_order_mark, strlen(byte_order_mark)) == 0)
        source += strlen(byte_order_mark);

    fakegl_glsl_source adapted = {.version = read_version(source)};
    if (strlen(source) > FAKEGL_GLSL_MAX_SOURCE_SIZE)
        adapted.refusal = "ERROR: the shader is longer than 1 MiB\n";
    else if (adapted.version == 0)
        adapted.refusal = "ERROR: #version: only 100 and 300 es are supported\n";
    else if (adapted.version > highest_version)
        adapted.refusal = "ERROR: #version: 300 es needs an OpenGL ES 3 context\n";
    else if (fakegl_glsl_macros_may_explode(source, &adapted.text.failed))
        adapted.refusal = "ERROR: the shader's macros may expand to more than a million tokens\n";
    else
        adapt(source, &adapted);
    return adapted;
}

void fakegl_glsl_restore_names(char *text) {
    char *kept = text;
    while (*text) {
        if (strncmp(text, DISGUISE, strlen(DISGUISE)) == 0)
            text += strlen(DISGUISE);
        else
            *kept++ = *text++;
    }
    *kept = '\0';
}
