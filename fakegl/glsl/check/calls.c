// Calls: of constructors, of built-in functions and of the shader's own.
#include "glsl/check/checker.h"

enum {
    MAX_LISTED = 12 ///< Types in a list, and overloads, in a message.
};

static void check_parts(glsl_checker *checker, const glsl_expression *call) {
    const glsl_type *type = call->type;
    if (call->operand_count != type->length)
        GLSL_FAIL(checker, call->place, "%s is made of %u values, not %u", type->name, type->length,
                  call->operand_count);
    for (uint32_t i = 0; i < type->length; i++)
        if (!glsl_same_type(call->operands[i]->type, glsl_part(type, i)))
            GLSL_FAIL(checker, call->operands[i]->place, "this part of %s has to be %s, not %s",
                      type->name, glsl_part(type, i)->name, call->operands[i]->type->name);
}

static void check_components(glsl_checker *checker, const glsl_expression *call) {
    const glsl_type *type = call->type;
    uint32_t count = 0;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const glsl_expression *operand = call->operands[i];
        const bool is_resized = type->shape == GLSL_MATRIX && operand->type->shape == GLSL_MATRIX;
        if (!glsl_is_made_of(operand->type, GLSL_NUMBERS | GLSL_BOOLS))
            GLSL_FAIL(checker, operand->place, "%s cannot be made of %s", type->name,
                      operand->type->name);
        if (is_resized && call->operand_count > 1)
            GLSL_FAIL(checker, operand->place, "a matrix that makes a matrix has to stand alone");
        if (count >= type->scalar_count)
            GLSL_FAIL(checker, operand->place, "%s is complete before this argument", type->name);
        count += is_resized ? type->scalar_count : operand->type->scalar_count;
    }
    if (count != 1 && count < type->scalar_count)
        GLSL_FAIL(checker, call->place, "%s needs %u components, and gets %u", type->name,
                  type->scalar_count, count);
}

static void check_constructor(glsl_checker *checker, glsl_expression *call) {
    if (call->callee->brackets.are_present)
        glsl_require(checker->compilation, call->place, GLSL_RULE_ARRAY_VALUES);
    const glsl_type *type = glsl_check_specifier(checker, call->callee);
    if (type->shape == GLSL_VOID || (type->contents & GLSL_SAMPLERS))
        GLSL_FAIL(checker, call->place, "%s has no constructor", type->name);
    if (call->operand_count == 0)
        GLSL_FAIL(checker, call->place, "a constructor needs arguments");
    if (type->shape == GLSL_ARRAY && type->length == 0)
        type = glsl_array_type(checker->job, type->element, call->operand_count);
    call->kind = GLSL_CONSTRUCTOR;
    call->type = type;
    if (type->shape == GLSL_ARRAY || type->shape == GLSL_STRUCTURE)
        check_parts(checker, call);
    else
        check_components(checker, call);
    glsl_fold(checker, call);
}

static void call_function(glsl_checker *checker, glsl_expression *call, glsl_function *function) {
    call->function = function;
    call->type = function->result;
    call->has_effects = true;
    for (uint32_t i = 0; i < call->operand_count; i++)
        if (function->parameters[i]->is_copied_out)
            glsl_check_target(checker, call->operands[i]);
    glsl_add_mention(checker, (glsl_mention){.callee = function, .place = call->place});
}

static void call_built_in(glsl_checker *checker, glsl_expression *call, const glsl_built_in *row,
                          const glsl_type *const *types) {
    glsl_require(checker->compilation, call->place, row->rule);
    call->kind = GLSL_BUILT_IN;
    call->built_in = row;
    call->type = glsl_match_built_in(row, types, call->operand_count);
    call->is_float32 |= row->is_float32;
    call->has_effects |= row->has_output;
    if (row->has_output)
        glsl_check_target(checker, call->operands[call->operand_count - 1]);
    glsl_fold(checker, call);
}

/// The offset follows the sampler, the coordinates, and any level or gradients.
static void check_offset(glsl_checker *checker, const glsl_expression *call) {
    const fakegl_limits *limits = checker->unit->offer->limits;
    const glsl_lookup_form form = call->lookup->form;
    const glsl_expression *offset = call->operands[form & GLSL_BY_GRADIENTS ? 4
                                                   : form & GLSL_AT_LEVEL   ? 3
                                                                            : 2];
    if (!offset->constant)
        GLSL_FAIL(checker, offset->place, "a texel offset has to be constant");
    for (uint32_t i = 0; i < offset->type->scalar_count; i++) {
        const int32_t texels = (int32_t)offset->constant[i].bits;
        if (texels < limits->min_texel_offset || texels > limits->max_texel_offset)
            GLSL_FAIL(checker, offset->place, "a texel offset is from %d to %d, not %d",
                      limits->min_texel_offset, limits->max_texel_offset, texels);
    }
}

/// Returns whether a symbol has an overload for the arguments.
static bool resolve(glsl_checker *checker, glsl_expression *call, const glsl_symbol *symbol,
                    const glsl_type *const *types) {
    const uint32_t count = call->operand_count;
    if (symbol->kind == GLSL_SYMBOL_FUNCTION) {
        glsl_function *function = glsl_find_overload(checker, symbol, types, count);
        if (function)
            call_function(checker, call, function);
        return function || (symbol->hidden && resolve(checker, call, symbol->hidden, types));
    }
    if (symbol->kind == GLSL_SYMBOL_BUILT_IN) {
        const glsl_built_in *row = glsl_find_built_in(checker, symbol, types, count);
        if (row)
            call_built_in(checker, call, row, types);
        return row;
    }
    call->type = glsl_match_lookup(symbol->lookup, checker->language->stage, types, count);
    if (!call->type)
        return false;
    call->kind = GLSL_LOOKUP;
    call->lookup = symbol->lookup;
    if (call->lookup->form & GLSL_WITH_OFFSET)
        check_offset(checker, call);
    return true;
}

/// Adds an item to a list in a message, which stops after a few.
static const char *extend(glsl_checker *checker, const char *list, uint32_t index,
                          const char *separator, const char *item) {
    if (index > MAX_LISTED)
        return list;
    return GLSL_FORMAT(checker->job, "%s%s%s", list, index ? separator : "",
                       index == MAX_LISTED ? "..." : item);
}

static const char *describe_parameters(glsl_checker *checker, const glsl_function *function) {
    const char *list = "";
    for (uint32_t i = 0; i < function->parameter_count; i++)
        list = extend(checker, list, i, ", ", function->parameters[i]->type->name);
    return GLSL_FORMAT(checker->job, "(%s)", list);
}

/// The parameters of each overload, or "" for a texture function.
static const char *describe_overloads(glsl_checker *checker, const glsl_symbol *symbol) {
    const char *list = "";
    uint32_t count = 0;
    if (symbol->kind == GLSL_SYMBOL_FUNCTION)
        for (const glsl_function *each = symbol->function; each && count <= MAX_LISTED;
             each = each->next_overload)
            list = extend(checker, list, count++, " or ", describe_parameters(checker, each));
    for (size_t i = 0; symbol->kind == GLSL_SYMBOL_BUILT_IN && i < glsl_built_in_count; i++) {
        const glsl_built_in *row = &glsl_built_ins[i];
        if (strcmp(row->name, symbol->word->text) == 0 &&
            glsl_offers(checker->language, row->gate, row->stages) &&
            glsl_allows(checker->language, row->rule))
            list =
                extend(checker, list, count++, " or ", glsl_describe_built_in(checker->job, row));
    }
    return list;
}

_Noreturn static void fail_unmatched(glsl_checker *checker, const glsl_expression *call,
                                     const glsl_symbol *symbol) {
    const char *given = "", *overloads = describe_overloads(checker, symbol);
    for (uint32_t i = 0; i < call->operand_count; i++)
        given = extend(checker, given, i, ", ", call->operands[i]->type->name);
    GLSL_FAIL(checker, call->place, "'%s' does not take (%s)%s%s", symbol->word->text, given,
              *overloads ? "; it takes " : "", overloads);
}

/// What a name that is not declared can still be called as. These are not in the built-in scope,
/// since a shader is free to define them.
static const glsl_symbol *find_retired(glsl_checker *checker, glsl_word *name, glsl_place place) {
    for (const glsl_lookup *row = glsl_lookups; row < glsl_lookups + glsl_lookup_count; row++) {
        if (row->gate == GLSL_ES_100 && !glsl_opens(checker->language, row->gate) &&
            strcmp(row->name, name->text) == 0) {
            glsl_require(checker->compilation, place, GLSL_RULE_RETIRED_LOOKUP);
            glsl_symbol *symbol = GLSL_BORROW(checker->job, glsl_symbol, 1);
            *symbol = (glsl_symbol){GLSL_SYMBOL_LOOKUP, .lookup = row, .word = name};
            return symbol;
        }
    }
    glsl_fail_undeclared(checker, name, place);
}

void glsl_check_call(glsl_checker *checker, glsl_expression *call) {
    glsl_word *name = call->callee->name;
    const glsl_symbol *symbol = name->symbol;
    if (name->type || call->callee->brackets.are_present ||
        (symbol && symbol->kind == GLSL_SYMBOL_TYPE)) {
        check_constructor(checker, call);
        return;
    }
    if (!symbol)
        symbol = find_retired(checker, name, call->place);
    if (symbol->kind < GLSL_SYMBOL_FUNCTION)
        GLSL_FAIL(checker, call->place, "'%s' is not a function here%s", name->text,
                  symbol->hidden ? ": a declaration hides it" : "");

    const glsl_type **types = GLSL_BORROW(checker->job, const glsl_type *, call->operand_count);
    for (uint32_t i = 0; i < call->operand_count; i++)
        types[i] = call->operands[i]->type;
    if (!resolve(checker, call, symbol, types))
        fail_unmatched(checker, call, symbol);
}
