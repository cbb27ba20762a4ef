// Declarations and definitions of functions.
#include "glsl/check/checker.h"

enum {
    MAX_FUNCTIONS = 4096
};

static bool takes(const glsl_function *function, const glsl_type *const *arguments,
                  uint32_t count) {
    for (uint32_t i = 0; function->parameter_count == count && i < count; i++)
        if (!glsl_same_type(function->parameters[i]->type, arguments[i]))
            return false;
    return function->parameter_count == count;
}

glsl_function *glsl_find_overload(glsl_checker *checker, const glsl_symbol *symbol,
                                  const glsl_type *const *arguments, uint32_t count) {
    glsl_function *function = symbol->function;
    uint64_t tried = 0;
    for (; function && !takes(function, arguments, count); function = function->next_overload)
        tried++;
    glsl_charge(checker->job, tried * (count + 1) / 8);
    return function;
}

static glsl_variable *check_parameter(glsl_checker *checker, glsl_declaration *declaration) {
    const glsl_qualifiers *qualifiers = &declaration->qualifiers;
    const glsl_declarator *declarator = declaration->declarators;
    const glsl_token_kind direction = qualifiers->storage ? qualifiers->storage : GLSL_TOKEN_IN;
    const bool is_out = direction == GLSL_TOKEN_OUT || direction == GLSL_TOKEN_INOUT;
    glsl_limit_qualifiers(checker, qualifiers,
                          GLSL_MAY_HAVE_PRECISION | (is_out ? 0 : GLSL_MAY_BE_CONST) |
                              (is_out || direction == GLSL_TOKEN_IN ? GLSL_MAY_HAVE_STORAGE : 0),
                          is_out ? "an out parameter" : "a parameter");
    if (declaration->specifier.members)
        GLSL_FAIL(checker, declaration->specifier.place,
                  "a structure cannot be defined among parameters");
    const glsl_type *type = glsl_apply_brackets(
        checker, glsl_check_specifier(checker, &declaration->specifier), declarator->brackets);
    glsl_check_complete(checker, type, declarator);
    if (is_out && (type->contents & GLSL_SAMPLERS))
        GLSL_FAIL(checker, declarator->place, "an out parameter cannot hold a sampler");
    return glsl_new_variable(checker, (glsl_variable){
                                          .name = declarator->name ? declarator->name->text : "",
                                          .type = type,
                                          .precision = glsl_check_precision(
                                              checker, qualifiers, type, declarator->place),
                                          .is_read_only = qualifiers->is_const,
                                          .is_copied_in = direction != GLSL_TOKEN_OUT,
                                          .is_copied_out = is_out,
                                      });
}

static const glsl_type *check_result(glsl_checker *checker, glsl_declaration *head) {
    const glsl_type *type = glsl_check_specifier(checker, &head->specifier);
    glsl_limit_qualifiers(checker, &head->qualifiers, GLSL_MAY_HAVE_PRECISION, "a function");
    if (type->contents & GLSL_ARRAYS)
        glsl_require(checker->compilation, head->specifier.place, GLSL_RULE_ARRAY_VALUES);
    if (type->shape != GLSL_VOID) {
        glsl_check_complete(checker, type, head->declarators);
        glsl_check_whole_value(checker, type, head->specifier.place);
    }
    return type;
}

/// The function as this one declaration has it.
static glsl_function check_head(glsl_checker *checker, const glsl_statement *statement) {
    glsl_declaration *head = statement->declaration;
    glsl_function function = {.name = head->declarators->name->text,
                              .result = check_result(checker, head)};
    function.precision =
        glsl_check_precision(checker, &head->qualifiers, function.result, head->declarators->place);
    for (const glsl_declaration *each = statement->parameters; each; each = each->next)
        function.parameter_count++;
    function.parameters = GLSL_KEEP(checker->job, glsl_variable *, function.parameter_count);
    glsl_variable **parameter = function.parameters;
    for (glsl_declaration *each = statement->parameters; each; each = each->next)
        *parameter++ = each->declarators->variable = check_parameter(checker, each);

    if (strcmp(function.name, "main") == 0 &&
        (function.result->shape != GLSL_VOID || function.parameter_count > 0))
        GLSL_FAIL(checker, head->declarators->place, "main has to be 'void main()'");
    return function;
}

/// What two declarations of one overload disagree on, or NULL.
static const char *find_disagreement(const glsl_function *a, const glsl_function *b) {
    if (!glsl_same_type(a->result, b->result))
        return "the type of its result";
    if (a->precision != b->precision)
        return "the precision of its result";
    for (uint32_t i = 0; i < a->parameter_count; i++) {
        const glsl_variable *x = a->parameters[i], *y = b->parameters[i];
        if (x->is_copied_in != y->is_copied_in || x->is_copied_out != y->is_copied_out ||
            x->is_read_only != y->is_read_only)
            return "the qualifiers of a parameter";
    }
    return NULL;
}

static void check_repetition(glsl_checker *checker, const glsl_function *earlier,
                             const glsl_function *now, const glsl_statement *statement) {
    const glsl_place place = statement->declaration->declarators->place;
    const char *disagreement = find_disagreement(earlier, now);
    if (disagreement)
        GLSL_FAIL(checker, place, "an earlier declaration of '%s' disagrees on %s", now->name,
                  disagreement);
    for (uint32_t i = 0; i < now->parameter_count; i++)
        if (earlier->parameters[i]->precision != now->parameters[i]->precision)
            glsl_require(checker->compilation, place, GLSL_RULE_PARAMETER_PRECISION_CHANGED);
    if (earlier->body && statement->body)
        GLSL_FAIL(checker, place, "'%s' is already defined with these parameters", now->name);
    if (!earlier->body && !statement->body)
        glsl_require(checker->compilation, place, GLSL_RULE_REPEATED_PROTOTYPE);
}

static bool is_built_in(const glsl_checker *checker, const glsl_symbol *symbol,
                        const glsl_type *const *types, uint32_t count) {
    if (symbol && symbol->kind == GLSL_SYMBOL_LOOKUP)
        return glsl_match_lookup(symbol->lookup, checker->language->stage, types, count);
    const glsl_built_in *row = symbol && symbol->kind == GLSL_SYMBOL_BUILT_IN
                                   ? glsl_find_built_in(checker, symbol, types, count)
                                   : NULL;
    return row && glsl_allows(checker->language, row->rule);
}

/// The overload that a declaration is about, which is added if it is new.
static glsl_function *declare_overload(glsl_checker *checker, const glsl_function *declared,
                                       const glsl_statement *statement) {
    const glsl_declarator *declarator = statement->declaration->declarators;
    const uint32_t count = declared->parameter_count;
    const glsl_type **types = GLSL_BORROW(checker->job, const glsl_type *, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = declared->parameters[i]->type;

    glsl_symbol *symbol = declarator->name->symbol;
    if (!symbol || symbol->kind != GLSL_SYMBOL_FUNCTION)
        symbol = glsl_declare(checker, declarator->name, declarator->place,
                              (glsl_symbol){.kind = GLSL_SYMBOL_FUNCTION});
    if (is_built_in(checker, symbol->hidden, types, count))
        GLSL_FAIL(checker, declarator->place, "'%s' is built in with these parameters",
                  declared->name);
    glsl_function *function = glsl_find_overload(checker, symbol, types, count);
    if (function) {
        check_repetition(checker, function, declared, statement);
        return function;
    }
    if (checker->unit->function_count == MAX_FUNCTIONS)
        GLSL_FAIL(checker, declarator->place, "the shader has more than %d functions",
                  MAX_FUNCTIONS);
    function = GLSL_KEEP(checker->job, glsl_function, 1);
    *function = *declared;
    function->index = checker->unit->function_count++;
    function->next_overload = symbol->function;
    return symbol->function = function;
}

static void check_body(glsl_checker *checker, glsl_function *function, glsl_statement *body) {
    checker->function = function;
    checker->has_return = false;
    checker->is_reachable = true;
    function->body = body;
    function->mentions.first = (uint32_t)checker->mentions.count;
    const glsl_scope outer = glsl_open_scope(checker, GLSL_SCOPE_FUNCTION_BODY);
    glsl_check_statements(checker, body->body);
    glsl_close_scope(checker, outer);
    function->mentions.end = (uint32_t)checker->mentions.count;
    checker->is_reachable = true;

    if (function->result->shape != GLSL_VOID && !checker->has_return)
        GLSL_FAIL(checker, body->place, "'%s' has to return %s, but has no return statement",
                  function->name, function->result->name);
    GLSL_PUSH(checker->job, &checker->definitions, function);
    if (strcmp(function->name, "main") == 0)
        checker->unit->main = function;
}

void glsl_check_function(glsl_checker *checker, glsl_statement *statement) {
    const glsl_function declared = check_head(checker, statement);
    glsl_function *function = declare_overload(checker, &declared, statement);
    const glsl_scope outer = glsl_open_scope(checker, GLSL_SCOPE_PLAIN);
    for (const glsl_declaration *each = statement->parameters; each; each = each->next)
        if (each->declarators->name && statement->body)
            glsl_declare(checker, each->declarators->name, each->declarators->place,
                         (glsl_symbol){GLSL_SYMBOL_VARIABLE, {each->declarators->variable}});
    if (statement->body) {
        function->parameters = declared.parameters;
        check_body(checker, function, statement->body);
    }
    glsl_close_scope(checker, outer);
}
