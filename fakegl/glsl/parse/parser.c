// Tells keywords from names, and reads a whole shader.
#include "glsl/parse/parser.h"

#define AS_KEYWORD(name, text, gate) {text, GLSL_TOKEN_##name, gate},

static const struct {
    const char *text;
    glsl_token_kind kind;
    glsl_gate gate;
} keywords[] = {GLSL_KEYWORDS(AS_KEYWORD)};

/// Words that a language keeps for later. A keyword or a type that is there wins over this.
static const struct {
    glsl_gate gate;
    const char *words;
} reserved[] = {
    {GLSL_ALWAYS,
     "asm class union enum typedef template this goto inline noinline volatile public static "
     "extern external interface long short double half fixed unsigned superp input output hvec2 "
     "hvec3 hvec4 dvec2 dvec3 dvec4 fvec2 fvec3 fvec4 sampler1D sampler1DShadow sampler2DRect "
     "sampler3DRect sampler2DRectShadow sizeof cast namespace using"},
    {GLSL_ES_100, "packed switch default flat sampler3D sampler2DShadow"},
    {GLSL_ES_300,
     "attribute varying coherent restrict readonly writeonly resource atomic_uint noperspective "
     "patch sample subroutine common partition active filter image1D image2D image3D imageCube "
     "iimage1D iimage2D iimage3D iimageCube uimage1D uimage2D uimage3D uimageCube image1DArray "
     "image2DArray iimage1DArray iimage2DArray uimage1DArray uimage2DArray imageBuffer "
     "iimageBuffer uimageBuffer sampler1DArray sampler1DArrayShadow isampler1D isampler1DArray "
     "usampler1D usampler1DArray isampler2DRect usampler2DRect samplerBuffer isamplerBuffer "
     "usamplerBuffer sampler2DMS isampler2DMS usampler2DMS sampler2DMSArray isampler2DMSArray "
     "usampler2DMSArray"},
};

/// Makes a keyword of a word, if the shader has it at all.
static glsl_word *classify(glsl_compilation *compilation, const char *text, size_t length,
                           glsl_gate gate, glsl_token_kind kind) {
    glsl_word *word = glsl_find_word(compilation->unit, text, length);
    if (!word || !glsl_opens(&compilation->unit->language, gate))
        return NULL;
    word->keyword = kind;
    return word;
}

static void classify_type(void *user, const char *name, const glsl_type *type, glsl_gate gate) {
    glsl_word *word = classify(user, name, strlen(name), gate, GLSL_TOKEN_TYPE);
    if (word)
        word->type = type;
}

static void classify_words(glsl_compilation *compilation) {
    for (size_t i = 0; i < ASSAY_COUNT(reserved); i++) {
        for (const char *text = reserved[i].words; *text; text += strspn(text, " ")) {
            const size_t length = strcspn(text, " ");
            classify(compilation, text, length, reserved[i].gate, GLSL_TOKEN_RESERVED);
            text += length;
        }
    }
    for (size_t i = 0; i < ASSAY_COUNT(keywords); i++)
        classify(compilation, keywords[i].text, strlen(keywords[i].text), keywords[i].gate,
                 keywords[i].kind);
    glsl_visit_type_names(classify_type, compilation);
}

void glsl_unexpected(glsl_parser *parser, const char *wanted) {
    glsl_compilation *compilation = parser->compilation;
    const glsl_token found = *parser->at;
    if (found.kind == GLSL_TOKEN_STRANGE)
        glsl_fail(compilation, found.place, "GLSL does not have this character");
    if (found.kind == GLSL_TOKEN_RESERVED)
        glsl_fail(compilation, found.place, "'%s' is a reserved word in %s", found.word->text,
                  compilation->unit->language.version->title);
    const char *mark = found.kind == GLSL_TOKEN_END ? "" : "'";
    glsl_fail(compilation, found.place, "expected %s before %s%s%s", wanted, mark,
              glsl_token_text(found), mark);
}

glsl_token glsl_expect(glsl_parser *parser, glsl_token_kind kind) {
    if (glsl_accept(parser, kind))
        return parser->at[-1];
    glsl_unexpected(parser, kind == GLSL_TOKEN_NAME ? "a name"
                                                    : GLSL_FORMAT(&parser->compilation->job, "'%s'",
                                                                  glsl_kind_text(kind)));
}

const glsl_token *glsl_past_brackets(const glsl_token *token) {
    for (size_t depth = 0; token->kind != GLSL_TOKEN_END; token++) {
        if (depth == 0 && token->kind != GLSL_TOKEN_OPEN_BRACKET)
            break;
        depth += token->kind == GLSL_TOKEN_OPEN_BRACKET;
        depth -= token->kind == GLSL_TOKEN_CLOSE_BRACKET;
    }
    return token;
}

glsl_statement *glsl_new_statement(glsl_parser *parser, glsl_statement_kind kind) {
    glsl_statement *statement = GLSL_NODE(parser, glsl_statement);
    statement->kind = kind;
    statement->place = parser->at->place;
    return statement;
}

// shader = declaration { declaration }
glsl_statement *glsl_parse(glsl_compilation *compilation, glsl_tokens tokens) {
    classify_words(compilation);
    for (glsl_token *token = tokens.items; token < tokens.items + tokens.count; token++)
        if (token->kind == GLSL_TOKEN_NAME)
            token->kind = token->word->keyword;

    glsl_parser parser = {compilation, tokens.items};
    glsl_statement *first = NULL, **link = &first;
    do {
        if (glsl_accept(&parser, GLSL_TOKEN_SEMICOLON)) {
            glsl_require(compilation, parser.at[-1].place, GLSL_RULE_EMPTY_DECLARATION);
        } else {
            *link = glsl_parse_declaration(&parser);
            link = &(*link)->next;
        }
    } while (!glsl_sees(&parser, GLSL_TOKEN_END));
    return first;
}
