// Reads the source line by line: obeys directives, and passes over the groups that they skip.
#include "glsl/preprocess/preprocessor.h"

void glsl_expect_line_end(glsl_preprocessor *preprocessor, glsl_token token) {
    if (token.kind != GLSL_TOKEN_NEWLINE)
        glsl_fail(preprocessor->compilation, token.place, "unexpected '%s' at the end of #%s",
                  glsl_token_text(token), glsl_token_text(glsl_line_token(preprocessor, 0)));
}

glsl_token glsl_directive_subject(glsl_preprocessor *preprocessor) {
    const glsl_token subject = glsl_line_token(preprocessor, 1);
    if (subject.kind != GLSL_TOKEN_NAME)
        glsl_fail(preprocessor->compilation, subject.place, "#%s needs a name",
                  glsl_token_text(glsl_line_token(preprocessor, 0)));
    return subject;
}

static bool condition_holds(glsl_preprocessor *preprocessor) {
    const glsl_token directive = glsl_line_token(preprocessor, 0);
    if (glsl_token_is(directive, "ifdef") || glsl_token_is(directive, "ifndef")) {
        const bool is_defined = glsl_directive_subject(preprocessor).word->macro != NULL;
        glsl_expect_line_end(preprocessor, glsl_line_token(preprocessor, 2));
        return is_defined == glsl_token_is(directive, "ifdef");
    }
    const glsl_token *cursor = glsl_expand_line(preprocessor, true).items;
    const int32_t value = glsl_evaluate(preprocessor->compilation, &cursor);
    glsl_expect_line_end(preprocessor, *cursor);
    return value != 0;
}

/// The #if that the present directive continues.
static glsl_conditional *open_conditional(glsl_preprocessor *preprocessor) {
    const glsl_token directive = glsl_line_token(preprocessor, 0);
    if (preprocessor->conditionals.count == 0)
        glsl_fail(preprocessor->compilation, directive.place, "#%s without #if",
                  directive.word->text);
    return &preprocessor->conditionals.items[preprocessor->conditionals.count - 1];
}

/// Starts the group after #if, #elif or #else.
static void start_group(glsl_preprocessor *preprocessor) {
    glsl_conditional *conditional = open_conditional(preprocessor);
    const glsl_token directive = glsl_line_token(preprocessor, 0);
    if (conditional->has_had_else)
        glsl_fail(preprocessor->compilation, directive.place, "#%s after #else",
                  directive.word->text);
    conditional->has_had_else = glsl_token_is(directive, "else");
    if (conditional->has_had_else && !conditional->is_in_skipped_text)
        glsl_expect_line_end(preprocessor, glsl_line_token(preprocessor, 1));

    const bool is_taken = !conditional->is_in_skipped_text && !conditional->has_taken_group &&
                          (conditional->has_had_else || condition_holds(preprocessor));
    conditional->has_taken_group |= is_taken;
    preprocessor->is_skipping = !is_taken;
}

static void start_conditional(glsl_preprocessor *preprocessor) {
    const glsl_conditional conditional = {.place = glsl_line_token(preprocessor, 0).place,
                                          .is_in_skipped_text = preprocessor->is_skipping};
    GLSL_PUSH(&preprocessor->compilation->job, &preprocessor->conditionals, conditional);
    start_group(preprocessor);
}

static void end_conditional(glsl_preprocessor *preprocessor) {
    preprocessor->is_skipping = open_conditional(preprocessor)->is_in_skipped_text;
    preprocessor->conditionals.count--;
    if (!preprocessor->is_skipping)
        glsl_expect_line_end(preprocessor, glsl_line_token(preprocessor, 1));
}

static void raise_error(glsl_preprocessor *preprocessor) {
    const glsl_place start = glsl_line_token(preprocessor, 0).place;
    const glsl_place end = glsl_line_token(preprocessor, SIZE_MAX).place;
    glsl_fail(preprocessor->compilation, start, "#%.*s", (int)(end - start),
              preprocessor->compilation->source + start);
}

/// `#line LINE [FILE]` numbers the line after it.
static void renumber(glsl_preprocessor *preprocessor) {
    glsl_compilation *compilation = preprocessor->compilation;
    const glsl_token *cursor = glsl_expand_line(preprocessor, false).items;
    glsl_line_mark mark = compilation->line_marks.items[compilation->line_marks.count - 1];
    mark.place = (glsl_place)(preprocessor->lexer.at - compilation->source);
    mark.shift = (uint32_t)glsl_evaluate(compilation, &cursor) - preprocessor->lexer.line;
    if (cursor->kind != GLSL_TOKEN_NEWLINE)
        mark.file = (uint32_t)glsl_evaluate(compilation, &cursor);
    glsl_expect_line_end(preprocessor, *cursor);
    GLSL_PUSH(&compilation->job, &compilation->line_marks, mark);
}

/// Only one pragma has an effect.
static void obey_pragma(glsl_preprocessor *preprocessor) {
    static const char *const invariant_all[] = {"pragma", "STDGL", "invariant", "(", "all", ")"};
    glsl_unit *unit = preprocessor->compilation->unit;
    for (size_t i = 0; i < ASSAY_COUNT(invariant_all); i++)
        if (strcmp(glsl_token_text(glsl_line_token(preprocessor, i)), invariant_all[i]) != 0)
            return;
    if (unit->language.stage == RASTER_STAGE_FRAGMENT)
        glsl_require(preprocessor->compilation, glsl_line_token(preprocessor, 0).place,
                     GLSL_RULE_INVARIANT_FRAGMENT_PRAGMA);
    unit->is_all_invariant = true;
}

static void refuse_late_version(glsl_preprocessor *preprocessor) {
    glsl_fail(preprocessor->compilation, glsl_line_token(preprocessor, 0).place,
              "#version has to come first, and only once");
}

static void obey_directive(glsl_preprocessor *preprocessor) {
    static const struct {
        const char *name;
        void (*obey)(glsl_preprocessor *preprocessor);
        bool counts_in_skipped_text;
    } directives[] = {
        {"if", start_conditional, true},
        {"ifdef", start_conditional, true},
        {"ifndef", start_conditional, true},
        {"elif", start_group, true},
        {"else", start_group, true},
        {"endif", end_conditional, true},
        {"define", glsl_define},
        {"undef", glsl_undefine},
        {"error", raise_error},
        {"line", renumber},
        {"pragma", obey_pragma},
        {"extension", glsl_switch_extension},
        {"version", refuse_late_version},
    };
    const glsl_token name = glsl_line_token(preprocessor, 0);
    for (size_t i = 0; i < ASSAY_COUNT(directives); i++) {
        if (!glsl_token_is(name, directives[i].name))
            continue;
        if (!preprocessor->is_skipping || directives[i].counts_in_skipped_text)
            directives[i].obey(preprocessor);
        return;
    }
    if (!preprocessor->is_skipping && name.kind != GLSL_TOKEN_NEWLINE)
        glsl_fail(preprocessor->compilation, name.place, "there is no directive #%s",
                  glsl_token_text(name));
}

/// Reads what follows a '#'. The end of the source ends the line too.
static void read_directive(glsl_preprocessor *preprocessor) {
    preprocessor->line.count = 0;
    glsl_token token;
    do {
        token = glsl_lex(&preprocessor->lexer);
        if (token.kind == GLSL_TOKEN_END)
            token.kind = GLSL_TOKEN_NEWLINE;
        GLSL_PUSH(&preprocessor->compilation->job, &preprocessor->line, token);
    } while (token.kind != GLSL_TOKEN_NEWLINE);
}

glsl_token glsl_next_code_token(glsl_preprocessor *preprocessor) {
    for (;;) {
        const glsl_token token = glsl_lex(&preprocessor->lexer);
        if (token.kind == GLSL_TOKEN_HASH && preprocessor->is_at_line_start) {
            read_directive(preprocessor);
            obey_directive(preprocessor);
            continue;
        }
        preprocessor->is_at_line_start = token.kind == GLSL_TOKEN_NEWLINE;
        if (token.kind == GLSL_TOKEN_END)
            return token;
        if (preprocessor->is_skipping && token.kind == GLSL_TOKEN_STRANGE)
            glsl_require(preprocessor->compilation, token.place,
                         GLSL_RULE_SKIPPED_STRANGE_CHARACTER);
        if (!preprocessor->is_skipping && token.kind != GLSL_TOKEN_NEWLINE)
            return token;
    }
}

/// Reads a #version directive, if nothing but space and comments comes before one.
static void read_version(glsl_preprocessor *preprocessor) {
    glsl_lexer ahead = preprocessor->lexer;
    glsl_token hash = glsl_lex(&ahead);
    while (hash.kind == GLSL_TOKEN_NEWLINE)
        hash = glsl_lex(&ahead);
    glsl_lexer further = ahead;
    const bool has_directive =
        hash.kind == GLSL_TOKEN_HASH && glsl_token_is(glsl_lex(&further), "version");
    if (has_directive) {
        preprocessor->lexer = ahead;
        read_directive(preprocessor);
    }
    glsl_choose_version(preprocessor, has_directive);
    if (has_directive && ahead.token_line > 1)
        glsl_require(preprocessor->compilation, hash.place, GLSL_RULE_LINES_BEFORE_VERSION);
}

glsl_tokens glsl_preprocess(glsl_compilation *compilation) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const bool is_marked = !strncmp(compilation->source, byte_order_mark, strlen(byte_order_mark));
    compilation->source += is_marked ? strlen(byte_order_mark) : 0;
    glsl_preprocessor preprocessor = {
        .compilation = compilation,
        .lexer = {compilation, compilation->source, .line = 1},
        .is_at_line_start = true,
        .defined = glsl_intern(compilation, "defined", strlen("defined")),
    };
    compilation->unit->language.version = &glsl_versions[0];
    compilation->unit->language.open = glsl_versions[0].gate;
    GLSL_PUSH(&compilation->job, &compilation->line_marks, (glsl_line_mark){0});
    read_version(&preprocessor);
    if (is_marked)
        glsl_require(compilation, 0, GLSL_RULE_BYTE_ORDER_MARK);

    const glsl_tokens tokens = glsl_expand_source(&preprocessor);
    if (preprocessor.conditionals.count > 0)
        glsl_fail(compilation, preprocessor.conditionals.items[0].place, "this #if has no #endif");
    return tokens;
}
