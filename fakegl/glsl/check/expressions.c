// Expressions: their types, their values if they are constant, and what they assign to.
#include "glsl/check/checker.h"

enum {
    MAX_CONSTANT_SCALARS = 1 << 16,
    /// A folded scalar stays in memory, so it costs more than a step that leaves nothing behind.
    WORK_PER_FOLDED_SCALAR = 4,
};

static bool are_operands_constant(const glsl_expression *expression) {
    for (uint32_t i = 0; i < expression->operand_count; i++)
        if (!expression->operands[i]->constant)
            return false;
    return true;
}

void glsl_fold(glsl_checker *checker, glsl_expression *expression) {
    glsl_arithmetic *arithmetic = &checker->arithmetic;
    const uint32_t count = expression->type->scalar_count;
    if (!are_operands_constant(expression))
        return;
    if (count > MAX_CONSTANT_SCALARS)
        GLSL_FAIL(checker, expression->place, "a constant has more than %d scalars",
                  MAX_CONSTANT_SCALARS);

    arithmetic->is_float32 = expression->is_float32;
    arithmetic->scalars.count = checker->values.count = 0;
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        const glsl_expression *operand = expression->operands[i];
        glsl_charge(checker->job, operand->type->scalar_count);
        for (uint32_t k = 0; k < operand->type->scalar_count; k++)
            GLSL_PUSH(checker->job, &checker->values,
                      glsl_emit_scalar(arithmetic, operand->constant[k]));
    }
    GLSL_RESERVE(checker->job, &checker->values, checker->values.count + count);
    raster_value *result = checker->values.items + checker->values.count;
    glsl_compute(arithmetic, expression, checker->values.items, result);

    glsl_charge(checker->job, (uint64_t)WORK_PER_FOLDED_SCALAR * count);
    glsl_scalar *constant = GLSL_KEEP(checker->job, glsl_scalar, count);
    for (uint32_t i = 0; i < count; i++)
        constant[i] = arithmetic->scalars.items[result[i]];
    expression->constant = constant;
}

/// Makes an expression part `index` of its first operand.
static void take_part(glsl_expression *expression, uint32_t index) {
    const glsl_expression *whole = expression->operands[0];
    expression->type = glsl_part(whole->type, index);
    if (are_operands_constant(expression))
        expression->constant = whole->constant + glsl_first_scalar(whole->type, index);
}

static void name_variable(glsl_checker *checker, glsl_expression *expression,
                          glsl_variable *variable) {
    expression->kind = GLSL_VARIABLE;
    expression->variable = variable;
    expression->type = variable->type;
    variable->is_named = true;
    if (variable->is_constant) {
        expression->constant = variable->initializer->constant;
        expression->is_float32 = variable->initializer->is_float32;
    } else if (variable->storage != GLSL_LOCAL) {
        glsl_add_mention(checker, (glsl_mention){variable, .place = expression->place});
    }
}

static void check_name(glsl_checker *checker, glsl_expression *expression) {
    const glsl_symbol *symbol = expression->name->symbol;
    if (!symbol)
        glsl_fail_undeclared(checker, expression->name, expression->place);
    if (symbol->kind == GLSL_SYMBOL_VARIABLE) {
        name_variable(checker, expression, symbol->variable);
        return;
    }
    if (symbol->kind != GLSL_SYMBOL_MEMBER)
        GLSL_FAIL(checker, expression->place, "'%s' is not a variable", expression->name->text);
    expression->operands = GLSL_KEEP(checker->job, glsl_expression *, 1);
    expression->operands[0] = GLSL_KEEP(checker->job, glsl_expression, 1);
    expression->operands[0]->place = expression->place;
    name_variable(checker, expression->operands[0], symbol->variable);
    expression->kind = GLSL_MEMBER;
    expression->operand_count = 1;
    expression->member = symbol->member;
    take_part(expression, symbol->member);
}

static int64_t integer_value(const glsl_expression *constant) {
    const uint32_t bits = constant->constant->bits;
    return constant->type->basic.kind == FAKEGL_GLSL_INT ? (int64_t)(int32_t)bits : (int64_t)bits;
}

static void check_variable_index(glsl_checker *checker, const glsl_expression *expression) {
    const glsl_expression *whole = expression->operands[0];
    const glsl_place place = expression->operands[1]->place;
    glsl_variable *root = glsl_root_of(whole);
    if (whole->type->shape != GLSL_ARRAY)
        return;
    if (whole->type->element->shape == GLSL_SAMPLER)
        glsl_require(checker->compilation, place, GLSL_RULE_VARIABLE_SAMPLER_INDEX);
    if (!root)
        return;
    root->is_indexed = true;
    if (root->storage == GLSL_BLOCK && whole->kind == GLSL_VARIABLE)
        GLSL_FAIL(checker, place, "an index into uniform blocks has to be constant");
    if (root->storage == GLSL_OUTPUT && checker->language->stage == RASTER_STAGE_FRAGMENT)
        glsl_require(checker->compilation, place, GLSL_RULE_VARIABLE_OUTPUT_INDEX);
}

static void check_index(glsl_checker *checker, glsl_expression *expression) {
    const glsl_type *whole = expression->operands[0]->type;
    const glsl_expression *index = expression->operands[1];
    if (!whole->element)
        GLSL_FAIL(checker, expression->place, "%s cannot be indexed", whole->name);
    if (!glsl_is_scalar(index->type, GLSL_INTEGERS))
        GLSL_FAIL(checker, index->place, "an index has to be one integer, not %s",
                  index->type->name);
    const int64_t number = index->constant ? integer_value(index) : 0;
    if (number < 0 || number >= whole->length)
        GLSL_FAIL(checker, index->place, "the index %lld is out of range for %s", (long long)number,
                  whole->name);
    if (!index->constant)
        check_variable_index(checker, expression);
    take_part(expression, (uint32_t)number);
}

static void check_swizzle(glsl_checker *checker, glsl_expression *expression) {
    static const char *const alphabets[] = {"xyzw", "rgba", "stpq"};
    const glsl_expression *whole = expression->operands[0];
    const char *letters = expression->name->text;
    const size_t count = strlen(letters);
    const char *alphabet = NULL;
    for (size_t i = 0; i < ASSAY_COUNT(alphabets); i++)
        if (strspn(letters, alphabets[i]) == count && count <= 4)
            alphabet = alphabets[i];
    if (!alphabet)
        GLSL_FAIL(checker, expression->place,
                  "'%s' is no swizzle: that is up to four letters from one of xyzw, rgba and stpq",
                  letters);

    glsl_swizzle swizzle = {0};
    glsl_scalar *constant = whole->constant ? GLSL_KEEP(checker->job, glsl_scalar, count) : NULL;
    for (size_t i = 0; i < count; i++) {
        swizzle.components[i] = (uint8_t)(strchr(alphabet, letters[i]) - alphabet);
        if (swizzle.components[i] >= whole->type->length)
            GLSL_FAIL(checker, expression->place, "%s has no component '%c'", whole->type->name,
                      letters[i]);
        if (constant)
            constant[i] = whole->constant[swizzle.components[i]];
    }
    expression->kind = GLSL_SWIZZLE;
    expression->swizzle = swizzle;
    expression->type = glsl_vector_type(whole->type->basic.kind, (uint32_t)count);
    expression->constant = constant;
}

static void check_member(glsl_checker *checker, glsl_expression *expression) {
    const glsl_type *whole = expression->operands[0]->type;
    if (whole->shape == GLSL_VECTOR) {
        check_swizzle(checker, expression);
        return;
    }
    for (uint32_t i = 0; whole->members && i < whole->length; i++) {
        if (whole->members[i].name == expression->name->text) {
            glsl_charge(checker->job, i / 16);
            expression->member = i;
            take_part(expression, i);
            return;
        }
    }
    GLSL_FAIL(checker, expression->place, "%s has no member '%s'", whole->name,
              expression->name->text);
}

static void check_method(glsl_checker *checker, glsl_expression *expression) {
    const glsl_type *whole = expression->operands[0]->type;
    if (whole->shape != GLSL_ARRAY || strcmp(expression->name->text, "length") != 0)
        GLSL_FAIL(checker, expression->place, "%s has no method '%s'", whole->name,
                  expression->name->text);
    glsl_require(checker->compilation, expression->place, GLSL_RULE_ARRAY_VALUES);
    glsl_scalar *length = GLSL_KEEP(checker->job, glsl_scalar, 1);
    length->bits = whole->length;
    expression->type = glsl_vector_type(FAKEGL_GLSL_INT, 1);
    expression->constant = length;
    expression->is_float32 = false;
}

void glsl_check_whole_value(glsl_checker *checker, const glsl_type *type, glsl_place place) {
    if (type->shape == GLSL_VOID || (type->contents & GLSL_SAMPLERS))
        GLSL_FAIL(checker, place, "%s cannot be assigned, compared, chosen or returned",
                  type->name);
    if (type->contents & GLSL_ARRAYS)
        glsl_require(checker->compilation, place,
                     type->shape == GLSL_ARRAY ? GLSL_RULE_ARRAY_VALUES
                                               : GLSL_RULE_ARRAYS_IN_STRUCTURE_VALUES);
}

static bool repeats_a_component(const glsl_expression *swizzle) {
    uint32_t seen = 0;
    for (uint32_t i = 0; i < swizzle->type->scalar_count; i++)
        seen |= 1u << swizzle->swizzle.components[i];
    return (uint32_t)__builtin_popcount(seen) < swizzle->type->scalar_count;
}

static const char *why_read_only(const glsl_variable *variable) {
    if (variable->storage == GLSL_INPUT)
        return "an input";
    return variable->storage == GLSL_UNIFORM || variable->storage == GLSL_BLOCK ? "a uniform"
                                                                                : "const";
}

void glsl_check_target(glsl_checker *checker, const glsl_expression *target) {
    glsl_variable *root = glsl_root_of(target);
    if (!root)
        GLSL_FAIL(checker, target->place, "only a variable, or a part of one, can be assigned to");
    if (root->is_read_only)
        GLSL_FAIL(checker, target->place, "'%s' is %s, so it cannot be assigned to",
                  *root->name ? root->name : root->type->name, why_read_only(root));
    for (const glsl_expression *part = target; glsl_is_part(part); part = part->operands[0])
        if (part->kind == GLSL_SWIZZLE && repeats_a_component(part))
            GLSL_FAIL(checker, part->place,
                      "a swizzle that repeats a component cannot be assigned to");
    root->is_written = true;
    glsl_add_mention(checker, (glsl_mention){root, .place = target->place, .is_write = true});
}

static void check_assignment(glsl_checker *checker, glsl_expression *expression) {
    const glsl_type *target = expression->operands[0]->type;
    const glsl_type *value = expression->sign == GLSL_TOKEN_ASSIGN
                                 ? expression->operands[1]->type
                                 : glsl_binary_type(checker, expression);
    glsl_check_target(checker, expression->operands[0]);
    if (!glsl_same_type(target, value))
        GLSL_FAIL(checker, expression->place, "%s cannot be assigned to %s", value->name,
                  target->name);
    glsl_check_whole_value(checker, target, expression->place);
    expression->type = target;
    expression->has_effects = true;
}

static void expect_bool(glsl_checker *checker, const glsl_expression *condition) {
    if (!glsl_is_scalar(condition->type, GLSL_BOOLS))
        GLSL_FAIL(checker, condition->place, "a condition has to be one bool, not %s",
                  condition->type->name);
}

static void check_conditional(glsl_checker *checker, glsl_expression *expression) {
    glsl_expression *const *operands = expression->operands;
    expect_bool(checker, operands[0]);
    expression->type = operands[1]->type;
    if (!glsl_same_type(operands[1]->type, operands[2]->type))
        GLSL_FAIL(checker, expression->place, "'?:' cannot choose between %s and %s",
                  operands[1]->type->name, operands[2]->type->name);
    if (expression->type->shape != GLSL_VOID)
        glsl_check_whole_value(checker, expression->type, expression->place);
    if (are_operands_constant(expression))
        expression->constant = operands[operands[0]->constant->bits ? 1 : 2]->constant;
}

static void check_sequence(glsl_checker *checker, glsl_expression *expression) {
    const glsl_expression *last = expression->operands[expression->operand_count - 1];
    expression->type = last->type;
    if (glsl_allows(checker->language, GLSL_RULE_CONSTANT_SEQUENCE) &&
        are_operands_constant(expression))
        expression->constant = last->constant;
}

static void check_operands(glsl_checker *checker, glsl_expression *expression) {
    const size_t mention_count = checker->mentions.count;
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        glsl_expression *operand = expression->operands[i];
        glsl_check_expression(checker, operand);
        expression->has_effects |= operand->has_effects;
        expression->is_float32 |= operand->is_float32;
        const glsl_variable *variable = glsl_root_of(operand);
        const bool is_block =
            variable && variable->storage == GLSL_BLOCK &&
            glsl_without_array(operand->type) == glsl_without_array(variable->type);
        if (is_block && !glsl_is_part(expression) && expression->kind != GLSL_METHOD)
            GLSL_FAIL(checker, operand->place, "a block is no value: only its members can be used");
    }
    // The length of an array does not use the array.
    if (expression->kind == GLSL_METHOD && !expression->has_effects)
        checker->mentions.count = mention_count;
}

void glsl_check_expression(glsl_checker *checker, glsl_expression *expression) {
    check_operands(checker, expression);
    switch (expression->kind) {
    case GLSL_VARIABLE: check_name(checker, expression); break;
    case GLSL_UNARY:
        expression->type = glsl_unary_type(checker, expression);
        glsl_fold(checker, expression);
        break;
    case GLSL_BINARY:
        expression->type = glsl_binary_type(checker, expression);
        glsl_fold(checker, expression);
        break;
    case GLSL_PREFIX:
    case GLSL_POSTFIX:
        expression->type = glsl_unary_type(checker, expression);
        expression->has_effects = true;
        glsl_check_target(checker, expression->operands[0]);
        break;
    case GLSL_ASSIGNMENT: check_assignment(checker, expression); break;
    case GLSL_CONDITIONAL: check_conditional(checker, expression); break;
    case GLSL_SEQUENCE: check_sequence(checker, expression); break;
    case GLSL_INDEX: check_index(checker, expression); break;
    case GLSL_MEMBER: check_member(checker, expression); break;
    case GLSL_METHOD: check_method(checker, expression); break;
    case GLSL_CALL: glsl_check_call(checker, expression); break;
    default: break; // A literal is complete.
    }
}

void glsl_check_condition(glsl_checker *checker, glsl_expression *expression) {
    glsl_check_expression(checker, expression);
    expect_bool(checker, expression);
}

int64_t glsl_check_constant_integer(glsl_checker *checker, glsl_expression *expression,
                                    const char *subject) {
    glsl_check_expression(checker, expression);
    if (!glsl_is_scalar(expression->type, GLSL_INTEGERS))
        GLSL_FAIL(checker, expression->place, "%s has to be one integer, not %s", subject,
                  expression->type->name);
    if (!expression->constant)
        GLSL_FAIL(checker, expression->place, "%s has to be constant", subject);
    return integer_value(expression);
}
