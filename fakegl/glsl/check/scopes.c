// Scopes, and the names that are declared in them.
#include "glsl/check/checker.h"

glsl_scope glsl_open_scope(glsl_checker *checker, glsl_scope_kind kind) {
    const glsl_scope outer = checker->scope;
    checker->scope = (glsl_scope){kind, outer.level + 1, checker->symbols.count, outer.defaults};
    return outer;
}

void glsl_close_scope(glsl_checker *checker, glsl_scope outer) {
    while (checker->symbols.count > checker->scope.first_symbol) {
        const glsl_symbol *symbol = checker->symbols.items[--checker->symbols.count];
        symbol->word->symbol = symbol->hidden;
    }
    checker->scope = outer;
}

static void check_hiding(glsl_checker *checker, const glsl_symbol *earlier, glsl_symbol_kind kind,
                         glsl_place place) {
    const glsl_scope *scope = &checker->scope;
    const bool is_just_outside = earlier->level + 1 == scope->level;
    if (earlier->level == scope->level || (is_just_outside && scope->kind == GLSL_SCOPE_LOOP_BODY))
        GLSL_FAIL(checker, place, "'%s' is already declared in this scope", earlier->word->text);
    if (is_just_outside && scope->kind == GLSL_SCOPE_FUNCTION_BODY)
        glsl_require(checker->compilation, place, GLSL_RULE_HIDDEN_PARAMETER);
    if (is_just_outside && scope->level == GLSL_GLOBAL_LEVEL)
        glsl_require(checker->compilation, place,
                     kind == GLSL_SYMBOL_FUNCTION ? GLSL_RULE_OVERLOADED_BUILT_IN
                                                  : GLSL_RULE_HIDDEN_BUILT_IN);
}

glsl_symbol *glsl_declare(glsl_checker *checker, glsl_word *name, glsl_place place,
                          glsl_symbol symbol) {
    if (checker->scope.level > GLSL_BUILT_IN_LEVEL && strncmp(name->text, "gl_", 3) == 0)
        GLSL_FAIL(checker, place, "'%s' cannot be declared: names that start with gl_ are reserved",
                  name->text);
    if (name->symbol)
        check_hiding(checker, name->symbol, symbol.kind, place);
    symbol.level = checker->scope.level;
    symbol.word = name;
    symbol.hidden = name->symbol;
    name->symbol = GLSL_KEEP(checker->job, glsl_symbol, 1);
    *name->symbol = symbol;
    GLSL_PUSH(checker->job, &checker->symbols, name->symbol);
    return name->symbol;
}

glsl_variable *glsl_new_variable(glsl_checker *checker, glsl_variable variable) {
    glsl_variable *made = GLSL_KEEP(checker->job, glsl_variable, 1);
    *made = variable;
    made->index = checker->unit->variable_count++;
    if (made->storage != GLSL_LOCAL && !made->is_constant)
        GLSL_PUSH(checker->job, &checker->globals, made);
    return made;
}

/// Why a shader lacks a built-in that stands behind this gate, or NULL if it does not.
static const char *why_absent(glsl_checker *checker, glsl_gate gate, glsl_stages stages) {
    const glsl_language *language = checker->language;
    if (stages && !glsl_is_in(language, stages))
        return GLSL_FORMAT(checker->job, "a %s shader does not have it",
                           glsl_stage_name(language->stage));
    for (size_t i = 0; i < glsl_extension_count; i++)
        if ((glsl_extensions[i].gate & gate) &&
            glsl_is_extended_by(checker->unit, &glsl_extensions[i]))
            return GLSL_FORMAT(checker->job, "it needs #extension %s : enable",
                               glsl_extensions[i].name);
    return GLSL_FORMAT(checker->job, "%s does not have it", language->version->title);
}

/// Why a built-in of another language or stage is not there, or NULL if the name is no built-in.
static const char *explain_absence(glsl_checker *checker, const char *name) {
    for (size_t i = 0; i < glsl_built_in_count; i++)
        if (strcmp(glsl_built_ins[i].name, name) == 0)
            return why_absent(checker, glsl_built_ins[i].gate, glsl_built_ins[i].stages);
    for (size_t i = 0; i < glsl_lookup_count; i++)
        if (strcmp(glsl_lookups[i].name, name) == 0)
            return why_absent(checker, glsl_lookups[i].gate, glsl_lookups[i].stages);
    for (size_t i = 0; i < glsl_built_in_variable_count; i++)
        if (strcmp(glsl_built_in_variables[i].name, name) == 0)
            return why_absent(checker, glsl_built_in_variables[i].gate,
                              glsl_built_in_variables[i].stages);
    return NULL;
}

void glsl_fail_undeclared(glsl_checker *checker, const glsl_word *name, glsl_place place) {
    const size_t most_offers = 4096;
    const char *reason = explain_absence(checker, name->text);
    if (reason)
        GLSL_FAIL(checker, place, "'%s' is not declared: %s", name->text, reason);
    assay_suggestion suggestion = {.typed = name->text};
    for (size_t i = 0; i < checker->symbols.count && i < most_offers; i++)
        assay_suggestion_offer(&suggestion,
                               checker->symbols.items[checker->symbols.count - 1 - i]->word->text);
    if (suggestion.nearest)
        GLSL_FAIL(checker, place, "'%s' is not declared; did you mean '%s'?", name->text,
                  suggestion.nearest);
    GLSL_FAIL(checker, place, "'%s' is not declared", name->text);
}

const glsl_variable *glsl_find_global(const glsl_unit *unit, const char *name) {
    const glsl_word *word = glsl_find_word(unit, name, strlen(name));
    const glsl_symbol *symbol = word ? word->symbol : NULL;
    return symbol && symbol->kind <= GLSL_SYMBOL_MEMBER ? symbol->variable : NULL;
}

const glsl_variable *glsl_find_block(const glsl_unit *unit, const char *name) {
    const glsl_word *word = glsl_find_word(unit, name, strlen(name));
    return word ? word->block : NULL;
}
