// Expands macros, as C does.
//
// Tokens come from a stack of runs: the replacements of the macros in progress, above the text that
// is being expanded. A macro is switched off while its run is on the stack. A name that is read
// while its macro is off stays a plain name for good, so no macro can recurse.
#include "glsl/preprocess/preprocessor.h"

enum {
    MAX_TOKENS = 1 << 20,
    /// Each step of an expansion copies tokens, so this bounds its time and its memory.
    MAX_COPIED_TOKENS = 1 << 20,
};

/// Tokens that are yet to be read.
typedef struct run {
    const glsl_token *next, *end;
    glsl_macro *macro; ///< That they replace, or NULL.
} run;

/// One expansion: of the source, of a directive's line, or of an argument.
typedef struct expander {
    glsl_preprocessor *preprocessor;
    ASSAY_ARRAY(run) runs;
    bool reads_source; ///< Once the runs are used up.
    bool is_condition;
    bool has_unread;
    glsl_token unread;
} expander;

/// An argument of a macro, which is expanded when the body first names it.
typedef struct argument {
    glsl_tokens written, expanded;
    bool is_expanded;
} argument;

static glsl_job *job_of(const expander *in) {
    return &in->preprocessor->compilation->job;
}

static void copy_token(const expander *in, glsl_tokens *tokens, glsl_token token) {
    if (++in->preprocessor->expanded_count > MAX_COPIED_TOKENS)
        glsl_fail(in->preprocessor->compilation, token.place,
                  "the shader's macros expand to more than %d tokens", MAX_COPIED_TOKENS);
    GLSL_PUSH(job_of(in), tokens, token);
}

static void push_run(expander *in, const glsl_token *tokens, size_t count, glsl_macro *macro) {
    if (count == 0)
        return;
    GLSL_PUSH(job_of(in), &in->runs, (run){tokens, tokens + count, macro});
    if (macro)
        macro->is_expanding = true;
}

static glsl_token line_or_file(const expander *in, glsl_token name, glsl_macro_kind kind) {
    glsl_preprocessor *preprocessor = in->preprocessor;
    const glsl_compilation *compilation = preprocessor->compilation;
    const glsl_line_mark mark = compilation->line_marks.items[compilation->line_marks.count - 1];
    const uint32_t line = preprocessor->lexer.token_line + mark.shift;
    return glsl_number_token(preprocessor, kind == GLSL_MACRO_LINE ? line : mark.file, name.place);
}

/// A __LINE__ among the arguments of a macro gives its own line, not that of the call's end.
static glsl_token read_source(const expander *in) {
    const glsl_token token = glsl_next_code_token(in->preprocessor);
    const glsl_macro *macro = token.word ? token.word->macro : NULL;
    return macro && macro->kind == GLSL_MACRO_LINE ? line_or_file(in, token, macro->kind) : token;
}

/// The next token, unexpanded.
static glsl_token read_token(expander *in) {
    if (in->has_unread) {
        in->has_unread = false;
        return in->unread;
    }
    for (; in->runs.count > 0; in->runs.count--) {
        run *top = &in->runs.items[in->runs.count - 1];
        if (top->next < top->end) {
            glsl_token token = *top->next++;
            token.is_spent |= token.word && token.word->macro && token.word->macro->is_expanding;
            return token;
        }
        if (top->macro)
            top->macro->is_expanding = false;
    }
    return in->reads_source ? read_source(in) : (glsl_token){.kind = GLSL_TOKEN_END};
}

/// Takes the next token if it is of this kind.
static bool accept(expander *in, glsl_token_kind kind) {
    in->unread = read_token(in);
    in->has_unread = in->unread.kind != kind;
    return !in->has_unread;
}

/// Reads up to the ')' of a call.
static argument *read_arguments(expander *in, glsl_token name, const glsl_macro *macro) {
    glsl_compilation *compilation = in->preprocessor->compilation;
    const size_t wanted = macro->parameters.count;
    argument *arguments = GLSL_BORROW(job_of(in), argument, wanted + 1);
    size_t commas = 0, depth = 0;
    for (glsl_token token = read_token(in); depth > 0 || token.kind != GLSL_TOKEN_CLOSE;
         token = read_token(in)) {
        if (token.kind == GLSL_TOKEN_END || token.kind == GLSL_TOKEN_NEWLINE)
            glsl_fail(compilation, name.place, "the arguments of the macro '%s' have no ')'",
                      name.word->text);
        depth += (token.kind == GLSL_TOKEN_OPEN) - (token.kind == GLSL_TOKEN_CLOSE);
        if (depth == 0 && token.kind == GLSL_TOKEN_COMMA)
            commas++;
        else
            copy_token(in, &arguments[ASSAY_MIN(commas, wanted)].written, token);
    }
    const size_t given = commas + (commas > 0 || wanted > 0 || arguments[0].written.count > 0);
    if (given != wanted)
        glsl_fail(compilation, name.place, "the macro '%s' takes %zu argument%s, not %zu",
                  name.word->text, wanted, wanted == 1 ? "" : "s", given);
    in->preprocessor->expanded_count += wanted;
    return arguments;
}

static glsl_token next_token(expander *in);

static glsl_tokens expand_tokens(glsl_preprocessor *preprocessor, const glsl_token *tokens,
                                 size_t count, bool is_condition) {
    expander inner = {preprocessor, .is_condition = is_condition};
    glsl_tokens expanded = {0};
    push_run(&inner, tokens, count, NULL);
    for (glsl_token token = next_token(&inner); token.kind != GLSL_TOKEN_END;
         token = next_token(&inner))
        copy_token(&inner, &expanded, token);
    return expanded;
}

static const glsl_tokens *expanded_argument(const expander *in, argument *given, glsl_place place) {
    glsl_preprocessor *preprocessor = in->preprocessor;
    if (!given->is_expanded) {
        glsl_descend(preprocessor->compilation, place, &preprocessor->expansion_depth);
        given->expanded = expand_tokens(preprocessor, given->written.items, given->written.count,
                                        in->is_condition);
        given->is_expanded = true;
        preprocessor->expansion_depth--;
    }
    return &given->expanded;
}

/// The number of the parameter that a token names, or that of all parameters.
static size_t find_parameter(const glsl_macro *macro, glsl_token token) {
    size_t index = 0;
    while (index < macro->parameters.count && macro->parameters.items[index].word != token.word)
        index++;
    return index;
}

/// Puts a macro's body in front of what is left to read. Its tokens take the place of the name.
static void replace(expander *in, glsl_token name, glsl_macro *macro, argument *arguments) {
    glsl_tokens replacement = {0};
    glsl_charge(job_of(in), 1 + macro->body.count * (1 + macro->parameters.count / 8));
    for (size_t i = 0; i < macro->body.count; i++) {
        glsl_token token = macro->body.items[i];
        const size_t parameter = find_parameter(macro, token);
        if (parameter == macro->parameters.count) {
            token.place = name.place;
            token.is_from_macro = true;
            copy_token(in, &replacement, token);
            continue;
        }
        const glsl_tokens *given = expanded_argument(in, &arguments[parameter], name.place);
        for (size_t k = 0; k < given->count; k++)
            copy_token(in, &replacement, given->items[k]);
    }
    push_run(in, replacement.items, replacement.count, macro);
}

/// `defined NAME` or `defined(NAME)`, as a number.
static glsl_token apply_defined(expander *in, glsl_token keyword) {
    glsl_compilation *compilation = in->preprocessor->compilation;
    if (keyword.is_from_macro)
        glsl_require(compilation, keyword.place, GLSL_RULE_DEFINED_FROM_MACRO);
    const bool has_brackets = accept(in, GLSL_TOKEN_OPEN);
    const glsl_token name = read_token(in);
    if (name.kind != GLSL_TOKEN_NAME || (has_brackets && !accept(in, GLSL_TOKEN_CLOSE)))
        glsl_fail(compilation, keyword.place, "'defined' takes one name, alone or in brackets");
    return glsl_number_token(in->preprocessor, name.word->macro != NULL, keyword.place);
}

/// The next token that is no macro.
static glsl_token next_token(expander *in) {
    for (;;) {
        const glsl_token token = read_token(in);
        if (in->is_condition && token.word == in->preprocessor->defined)
            return apply_defined(in, token);
        glsl_macro *macro = token.word && !token.is_spent ? token.word->macro : NULL;
        if (!macro || (macro->kind == GLSL_MACRO_FUNCTION && !accept(in, GLSL_TOKEN_OPEN)))
            return token;
        if (macro->kind == GLSL_MACRO_LINE || macro->kind == GLSL_MACRO_FILE)
            return line_or_file(in, token, macro->kind);
        replace(in, token, macro,
                macro->kind == GLSL_MACRO_FUNCTION ? read_arguments(in, token, macro) : NULL);
    }
}

glsl_tokens glsl_expand_line(glsl_preprocessor *preprocessor, bool is_condition) {
    const glsl_tokens *line = &preprocessor->line;
    return expand_tokens(preprocessor, line->items + 1, line->count - 1, is_condition);
}

glsl_tokens glsl_expand_source(glsl_preprocessor *preprocessor) {
    expander in = {preprocessor, .reads_source = true};
    glsl_tokens tokens = {0};
    glsl_token token;
    do {
        token = next_token(&in);
        preprocessor->has_seen_code = true;
        if (tokens.count == MAX_TOKENS)
            glsl_fail(preprocessor->compilation, token.place,
                      "the shader has more than %d tokens once its macros are expanded",
                      MAX_TOKENS);
        GLSL_PUSH(job_of(&in), &tokens, token);
    } while (token.kind != GLSL_TOKEN_END);
    return tokens;
}
