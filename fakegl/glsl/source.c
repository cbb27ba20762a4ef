// Adapts and checks the text of a shader, token by token.
#include "glsl/source.h"

#include "glsl/glsl.h"

/// Appended to a name so that glslang does not know it.
#define DISGUISE "0Disguised0"

/// glslang lacks GL_EXT_draw_buffers but already allows what it adds, so another extension, which
/// has no effect before GLSL ES 3.10, stands in for it.
#define DRAW_BUFFERS "GL_EXT_draw_buffers"
#define DRAW_BUFFERS_STAND_IN "GL_OES_shader_image_atomic"

#define MACROS "GL_ES GL_FRAGMENT_PRECISION_HIGH"
#define EXTENSIONS_100                                                                             \
    "GL_OES_standard_derivatives GL_EXT_shader_texture_lod GL_EXT_frag_depth "                     \
    "GL_EXT_shadow_samplers"

static bool is_word_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

static const char *skip_blanks(const char *text) {
    for (;;) {
        text += strspn(text, " \t\r\n\v\f");
        if (text[0] == '/' && text[1] == '/') {
            text += strcspn(text, "\r\n");
        } else if (text[0] == '/' && text[1] == '*') {
            const char *close = strstr(text + 2, "*/");
            text = close ? close + 2 : text + strlen(text);
        } else {
            return text;
        }
    }
}

fakegl_glsl_token fakegl_glsl_next_token(const char *text) {
    const char *start = skip_blanks(text), *end = start;
    while (is_word_character(*end))
        end++;
    return (fakegl_glsl_token){start, end == start && *end ? end + 1 : end};
}

fakegl_glsl_token fakegl_glsl_next_code_token(const char *text) {
    fakegl_glsl_token token = fakegl_glsl_next_token(text);
    while (*token.start == '#')
        token = fakegl_glsl_next_token(token.end + strcspn(token.end, "\n"));
    return token;
}

bool fakegl_glsl_token_is_one_of(fakegl_glsl_token token, const char *words) {
    const size_t length = (size_t)(token.end - token.start);
    while (*words) {
        const size_t word_length = strcspn(words, " ");
        if (word_length == length && memcmp(words, token.start, length) == 0)
            return true;
        words += word_length + (words[word_length] == ' ');
    }
    return false;
}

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
    if (fakegl_glsl_token_is_one_of(token, "__LINE__ __FILE__ __VERSION__"))
        return NULL;
    return memmem(token.start, (size_t)(token.end - token.start), "__", 2);
}

/// Copies the text up to `place`, and adds the disguise there.
static void disguise_at(fakegl_glsl_source *adapted, const char **copied, const char *place) {
    assay_text_append(&adapted->text, *copied, (size_t)(place - *copied));
    assay_text_add(&adapted->text, DISGUISE);
    *copied = place;
}

static void disguise_names(const char *source, fakegl_glsl_source *adapted) {
    const char *copied = source;
    bool in_layout = false, after_extension = false;
    for (fakegl_glsl_token token = fakegl_glsl_next_token(source); *token.start;
         token = fakegl_glsl_next_token(token.end)) {
        if (adapted->version == 100 && fakegl_glsl_token_is_one_of(token, DRAW_BUFFERS)) {
            assay_text_append(&adapted->text, copied, (size_t)(token.start - copied));
            assay_text_add(&adapted->text, DRAW_BUFFERS_STAND_IN);
            adapted->enables_draw_buffers |= after_extension;
            copied = token.end;
        } else if (is_foreign_macro(token, adapted->version) ||
                   (!in_layout && fakegl_glsl_token_is_one_of(token, "shared"))) {
            disguise_at(adapted, &copied, token.end);
        } else if (adapted->version == 100) {
            for (fakegl_glsl_token rest = token; (rest.start = find_double_underscore(rest));)
                disguise_at(adapted, &copied, ++rest.start);
        }
        in_layout = in_layout ? *token.start != ')' : fakegl_glsl_token_is_one_of(token, "layout");
        after_extension = fakegl_glsl_token_is_one_of(token, "extension");
    }
    assay_text_add(&adapted->text, copied);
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
        disguise_names(source, &adapted);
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
