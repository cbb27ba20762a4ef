// #define and #undef, and the macros that the language defines.
#include "glsl/preprocess/preprocessor.h"

#include <stdio.h>

enum {
    MAX_PARAMETERS = 256
};

glsl_token glsl_number_token(glsl_preprocessor *preprocessor, uint32_t number, glsl_place place) {
    char text[sizeof "4294967295"];
    const int length = snprintf(text, sizeof text, "%u", number);
    return (glsl_token){glsl_intern(preprocessor->compilation, text, (size_t)length), place,
                        GLSL_TOKEN_NUMBER};
}

void glsl_predefine(glsl_preprocessor *preprocessor, const char *name, glsl_macro_kind kind,
                    uint32_t number) {
    glsl_job *job = &preprocessor->compilation->job;
    glsl_macro *macro = GLSL_BORROW(job, glsl_macro, 1);
    *macro = (glsl_macro){.kind = kind, .is_predefined = true};
    GLSL_PUSH(job, &macro->body, glsl_number_token(preprocessor, number, 0));
    glsl_intern(preprocessor->compilation, name, strlen(name))->macro = macro;
}

/// The name that the present directive defines or undefines.
static glsl_token changeable_name(glsl_preprocessor *preprocessor) {
    const glsl_token name = glsl_directive_subject(preprocessor);
    if (name.word->macro && name.word->macro->is_predefined)
        glsl_fail(preprocessor->compilation, name.place, "the macro %s cannot be changed",
                  name.word->text);
    if (strncmp(name.word->text, "GL_", strlen("GL_")) == 0)
        glsl_fail(preprocessor->compilation, name.place,
                  "names of macros that start with GL_ are reserved");
    return name;
}

static void add_parameter(glsl_compilation *compilation, glsl_macro *macro, glsl_token name) {
    if (name.kind != GLSL_TOKEN_NAME)
        glsl_fail(compilation, name.place, "expected the name of a parameter");
    if (macro->parameters.count == MAX_PARAMETERS)
        glsl_fail(compilation, name.place, "a macro has more than %d parameters", MAX_PARAMETERS);
    for (size_t i = 0; i < macro->parameters.count; i++)
        if (macro->parameters.items[i].word == name.word)
            glsl_fail(compilation, name.place, "the macro has two parameters named '%s'",
                      name.word->text);
    GLSL_PUSH(&compilation->job, &macro->parameters, name);
}

/// Reads from the '(' at `open` on, and gives the token after the ')'.
static const glsl_token *read_parameters(glsl_compilation *compilation, glsl_macro *macro,
                                         const glsl_token *open) {
    const glsl_token *at = open;
    if (open[1].kind == GLSL_TOKEN_CLOSE)
        return open + 2;
    do {
        add_parameter(compilation, macro, at[1]);
        at += 2;
    } while (at->kind == GLSL_TOKEN_COMMA);
    if (at->kind != GLSL_TOKEN_CLOSE)
        glsl_fail(compilation, at->place, "expected ',' or ')' after a parameter");
    return at + 1;
}

static bool are_same_tokens(const glsl_tokens *a, const glsl_tokens *b, bool space_counts) {
    for (size_t i = 0; a->count == b->count && i < a->count; i++) {
        const glsl_token x = a->items[i], y = b->items[i];
        if (x.kind != y.kind || x.word != y.word ||
            (space_counts && i > 0 && x.follows_space != y.follows_space))
            return false;
    }
    return a->count == b->count;
}

static bool are_same_macro(const glsl_macro *a, const glsl_macro *b) {
    return a->kind == b->kind && are_same_tokens(&a->parameters, &b->parameters, false) &&
           are_same_tokens(&a->body, &b->body, true);
}

void glsl_define(glsl_preprocessor *preprocessor) {
    glsl_compilation *compilation = preprocessor->compilation;
    const glsl_token name = changeable_name(preprocessor);
    glsl_macro *macro = GLSL_BORROW(&compilation->job, glsl_macro, 1);
    const glsl_token *at = preprocessor->line.items + 2;
    if (at->kind == GLSL_TOKEN_OPEN && !at->follows_space) {
        macro->kind = GLSL_MACRO_FUNCTION;
        at = read_parameters(compilation, macro, at);
    }
    for (; at->kind != GLSL_TOKEN_NEWLINE; at++)
        GLSL_PUSH(&compilation->job, &macro->body, *at);

    if (name.word->macro && !are_same_macro(name.word->macro, macro))
        glsl_fail(compilation, name.place, "the macro '%s' is already defined as something else",
                  name.word->text);
    name.word->macro = macro;
}

void glsl_undefine(glsl_preprocessor *preprocessor) {
    changeable_name(preprocessor).word->macro = NULL;
    glsl_expect_line_end(preprocessor, glsl_line_token(preprocessor, 2));
}
