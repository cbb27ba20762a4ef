// Declarations of variables and of uniform blocks.
#include "glsl/check/checker.h"

/// What the variables of one storage, in some stages, can be.
typedef struct storage_rules {
    glsl_storage storage;
    glsl_stages stages;
    const char *subject;
    glsl_qualifier_set qualifiers; ///< Beside a precision.
    glsl_contents contents;
    bool may_be_matrix;
} storage_rules;

#define PLAIN_DATA (GLSL_NUMBERS | GLSL_BOOLS | GLSL_ARRAYS | GLSL_STRUCTURES)
#define VARYING_DATA (GLSL_NUMBERS | GLSL_ARRAYS | GLSL_STRUCTURES)
#define VARYING_QUALIFIERS (GLSL_MAY_HAVE_STORAGE | GLSL_MAY_INTERPOLATE | GLSL_MAY_BE_INVARIANT)
#define LOCATED (GLSL_MAY_HAVE_STORAGE | GLSL_MAY_HAVE_LOCATION)

// clang-format off
static const storage_rules all_storage_rules[] = {
    {GLSL_LOCAL, GLSL_ANY_STAGE, "a local variable", GLSL_MAY_BE_CONST, PLAIN_DATA, true},
    {GLSL_GLOBAL, GLSL_ANY_STAGE, "a global that is no uniform", GLSL_MAY_BE_CONST, PLAIN_DATA, true},
    {GLSL_UNIFORM, GLSL_ANY_STAGE, "a uniform", GLSL_MAY_HAVE_STORAGE, PLAIN_DATA | GLSL_SAMPLERS, true},
    {GLSL_INPUT, GLSL_VERTEX, "an attribute", LOCATED, GLSL_NUMBERS, true},
    {GLSL_OUTPUT, GLSL_VERTEX, "a varying", VARYING_QUALIFIERS, VARYING_DATA, true},
    {GLSL_INPUT, GLSL_FRAGMENT, "a varying", VARYING_QUALIFIERS, VARYING_DATA, true},
    {GLSL_OUTPUT, GLSL_FRAGMENT, "a fragment output", LOCATED | GLSL_MAY_BE_INVARIANT, GLSL_NUMBERS | GLSL_ARRAYS},
};
// clang-format on

static glsl_storage storage_of(glsl_checker *checker, const glsl_qualifiers *qualifiers) {
    const bool is_vertex = checker->language->stage == RASTER_STAGE_VERTEX;
    if (checker->scope.level > GLSL_GLOBAL_LEVEL)
        return GLSL_LOCAL;
    switch (qualifiers->storage) {
    case GLSL_TOKEN_UNIFORM: return GLSL_UNIFORM;
    case GLSL_TOKEN_VARYING: return is_vertex ? GLSL_OUTPUT : GLSL_INPUT;
    case GLSL_TOKEN_ATTRIBUTE:
        if (!is_vertex)
            GLSL_FAIL(checker, qualifiers->place, "only a vertex shader has attributes");
        return GLSL_INPUT;
    case GLSL_TOKEN_IN:
    case GLSL_TOKEN_OUT:
        glsl_require(checker->compilation, qualifiers->place, GLSL_RULE_IN_AND_OUT);
        return qualifiers->storage == GLSL_TOKEN_IN ? GLSL_INPUT : GLSL_OUTPUT;
    default: return GLSL_GLOBAL;
    }
}

static const storage_rules *rules_for(const glsl_checker *checker, glsl_storage storage) {
    const storage_rules *rules = all_storage_rules;
    while (rules->storage != storage || !glsl_is_in(checker->language, rules->stages))
        rules++;
    return rules;
}

static bool is_varying(const storage_rules *rules) {
    return rules->qualifiers & GLSL_MAY_INTERPOLATE;
}

/// A varying may be an array or a structure, but neither may hold the other, nor a structure one.
static bool is_too_deep_to_vary(const glsl_type *type) {
    glsl_contents inside = type->shape == GLSL_ARRAY ? type->element->contents : 0;
    for (uint32_t i = 0; type->members && i < type->length; i++)
        inside |= type->members[i].type->contents;
    return inside & (GLSL_ARRAYS | GLSL_STRUCTURES);
}

static void check_type(glsl_checker *checker, const storage_rules *rules,
                       const glsl_variable *variable, glsl_place place) {
    const glsl_type *type = variable->type;
    const bool flows = variable->storage == GLSL_INPUT || variable->storage == GLSL_OUTPUT;
    glsl_charge(checker->job, is_varying(rules) && type->members ? type->length : 0);
    if ((type->contents & ~rules->contents) || (!rules->may_be_matrix && type->basic.columns > 1) ||
        (is_varying(rules) && is_too_deep_to_vary(type)))
        GLSL_FAIL(checker, place, "%s cannot have the type %s", rules->subject, type->name);
    if (flows && (type->contents & (GLSL_INTEGERS | GLSL_STRUCTURES)))
        glsl_require(checker->compilation, place, GLSL_RULE_RICH_INTERFACE);
    if (is_varying(rules) && (type->contents & GLSL_INTEGERS) && !variable->is_flat)
        GLSL_FAIL(checker, place, "the varying '%s' holds integers, so it has to be flat",
                  variable->name);
}

static void check_initializer(glsl_checker *checker, const storage_rules *rules,
                              const glsl_variable *variable, glsl_place place) {
    const glsl_expression *value = variable->initializer;
    if (!value && variable->is_constant)
        GLSL_FAIL(checker, place, "the constant '%s' needs an initializer", variable->name);
    if (!value)
        return;
    if (variable->storage != GLSL_LOCAL && variable->storage != GLSL_GLOBAL)
        GLSL_FAIL(checker, place, "%s cannot have an initializer", rules->subject);
    if (!glsl_same_type(variable->type, value->type))
        GLSL_FAIL(checker, place, "'%s' has the type %s, but its initializer has the type %s",
                  variable->name, variable->type->name, value->type->name);
    glsl_check_whole_value(checker, variable->type, place);
    if (!value->constant && (variable->is_constant || variable->storage == GLSL_GLOBAL))
        GLSL_FAIL(checker, value->place, "the initializer of the %s '%s' is not constant",
                  variable->is_constant ? "constant" : "global", variable->name);
}

/// The declared type. An array without a size takes that of its initializer.
static const glsl_type *type_of(glsl_checker *checker, const glsl_type *base,
                                const glsl_declarator *declarator) {
    const glsl_type *type = glsl_apply_brackets(checker, base, declarator->brackets);
    if (declarator->initializer) {
        glsl_check_expression(checker, declarator->initializer);
        const glsl_type *given = declarator->initializer->type;
        if (type->shape == GLSL_ARRAY && type->length == 0 && given->shape == GLSL_ARRAY)
            type = glsl_array_type(checker->job, type->element, given->length);
    }
    glsl_check_complete(checker, type, declarator);
    return type;
}

static void check_color(glsl_checker *checker, const glsl_variable *color, glsl_place place) {
    if (!checker->first_color)
        checker->first_color = color;
    else if (!color->has_location || !checker->first_color->has_location)
        glsl_require(checker->compilation, place, GLSL_RULE_UNLOCATED_OUTPUTS);
}

static void declare_variable(glsl_checker *checker, const storage_rules *rules,
                             const glsl_qualifiers *qualifiers, const glsl_type *base,
                             glsl_declarator *declarator) {
    const glsl_type *type = type_of(checker, base, declarator);
    const glsl_variable variable = {
        .name = declarator->name->text,
        .type = type,
        .storage = rules->storage,
        .precision = glsl_check_precision(checker, qualifiers, type, declarator->place),
        .initializer = declarator->initializer,
        .is_constant = qualifiers->is_const,
        .is_read_only =
            qualifiers->is_const || rules->storage == GLSL_INPUT || rules->storage == GLSL_UNIFORM,
        .is_flat = qualifiers->interpolation == GLSL_TOKEN_FLAT,
        .is_centroid = qualifiers->is_centroid,
        .is_invariant = qualifiers->is_invariant,
        .has_location = qualifiers->has_location,
        .location = qualifiers->location,
        .slot = GLSL_NO_SLOT,
    };
    check_type(checker, rules, &variable, declarator->place);
    check_initializer(checker, rules, &variable, declarator->place);
    declarator->variable = glsl_new_variable(checker, variable);
    if (rules->storage == GLSL_OUTPUT && !is_varying(rules))
        check_color(checker, declarator->variable, declarator->place);
    glsl_declare(checker, declarator->name, declarator->place,
                 (glsl_symbol){GLSL_SYMBOL_VARIABLE, {declarator->variable}});
}

static void check_is_uniform(glsl_checker *checker, const glsl_qualifiers *qualifiers,
                             const char *subject) {
    glsl_require(checker->compilation, qualifiers->place, GLSL_RULE_UNIFORM_BLOCKS);
    if (qualifiers->storage != GLSL_TOKEN_UNIFORM || checker->scope.level > GLSL_GLOBAL_LEVEL)
        GLSL_FAIL(checker, qualifiers->place, "%s has to be uniform, and outside functions",
                  subject);
    glsl_limit_qualifiers(checker, qualifiers,
                          GLSL_MAY_HAVE_STORAGE | GLSL_MAY_HAVE_PACKING | GLSL_MAY_HAVE_ORDER,
                          subject);
}

void glsl_check_default_layout(glsl_checker *checker, const glsl_declaration *declaration) {
    const glsl_qualifiers *qualifiers = &declaration->qualifiers;
    check_is_uniform(checker, qualifiers, "a default layout");
    if (qualifiers->packing)
        checker->default_packing = qualifiers->packing;
    if (qualifiers->order)
        checker->default_order = qualifiers->order;
}

static void declare_members(glsl_checker *checker, const glsl_specifier *specifier,
                            glsl_variable *block) {
    uint32_t index = 0;
    for (const glsl_declaration *line = specifier->members; line; line = line->next)
        for (const glsl_declarator *each = line->declarators; each; each = each->next)
            glsl_declare(checker, each->name, each->place,
                         (glsl_symbol){GLSL_SYMBOL_MEMBER, {block}, index++});
}

static void declare_block_name(glsl_checker *checker, const glsl_specifier *specifier,
                               glsl_variable *block) {
    glsl_word *name = specifier->name;
    const glsl_symbol *taken = name->symbol;
    if (taken && taken->kind == GLSL_SYMBOL_MEMBER && taken->variable == block)
        glsl_require(checker->compilation, specifier->place, GLSL_RULE_BLOCK_NAME_REUSED);
    else
        glsl_declare(checker, name, specifier->place, (glsl_symbol){GLSL_SYMBOL_BLOCK});
    name->block = block;
}

static void check_block(glsl_checker *checker, const glsl_declaration *declaration) {
    const glsl_qualifiers *qualifiers = &declaration->qualifiers;
    const glsl_specifier *specifier = &declaration->specifier;
    const glsl_declarator *instance = declaration->declarators;
    check_is_uniform(checker, qualifiers, "a block");
    if (specifier->brackets.are_present || (instance && (instance->next || instance->initializer)))
        GLSL_FAIL(checker, specifier->place, "a block ends with at most one name, and its size");

    const glsl_type *type = glsl_check_members(
        checker, specifier, qualifiers->packing ? qualifiers->packing : checker->default_packing,
        qualifiers->order ? qualifiers->order : checker->default_order);
    if (type->contents & GLSL_SAMPLERS)
        GLSL_FAIL(checker, specifier->place, "a block cannot hold samplers");
    glsl_variable *block =
        glsl_new_variable(checker, (glsl_variable){
                                       .name = instance ? instance->name->text : "",
                                       .type = instance ? type_of(checker, type, instance) : type,
                                       .storage = GLSL_BLOCK,
                                       .is_read_only = true,
                                   });
    if (instance)
        glsl_declare(checker, instance->name, instance->place,
                     (glsl_symbol){GLSL_SYMBOL_VARIABLE, {block}});
    else
        declare_members(checker, specifier, block);
    declare_block_name(checker, specifier, block);
}

void glsl_check_variables(glsl_checker *checker, glsl_declaration *declaration) {
    if (declaration->specifier.is_block) {
        check_block(checker, declaration);
        return;
    }
    const glsl_qualifiers *qualifiers = &declaration->qualifiers;
    const storage_rules *rules = rules_for(checker, storage_of(checker, qualifiers));
    glsl_limit_qualifiers(checker, qualifiers, rules->qualifiers | GLSL_MAY_HAVE_PRECISION,
                          rules->subject);
    if (qualifiers->is_invariant && rules->storage == GLSL_INPUT)
        glsl_require(checker->compilation, qualifiers->place, GLSL_RULE_INVARIANT_INPUT);
    const glsl_type *base = glsl_check_specifier(checker, &declaration->specifier);
    if (!declaration->declarators && base->shape == GLSL_ARRAY && base->length == 0)
        GLSL_FAIL(checker, declaration->specifier.place, "this array needs a size");
    if (qualifiers->precision && (base->contents & (GLSL_BOOLS | GLSL_STRUCTURES)))
        GLSL_FAIL(checker, qualifiers->place, "the type %s has no precision", base->name);
    for (glsl_declarator *each = declaration->declarators; each; each = each->next)
        declare_variable(checker, rules, qualifiers, base, each);
}

static void make_invariant(glsl_checker *checker, const glsl_declarator *declarator) {
    const glsl_symbol *symbol = declarator->name->symbol;
    if (!symbol)
        glsl_fail_undeclared(checker, declarator->name, declarator->place);
    glsl_variable *variable = symbol->kind == GLSL_SYMBOL_VARIABLE ? symbol->variable : NULL;
    const bool is_interpolated = variable && variable->storage == GLSL_INPUT &&
                                 checker->language->stage == RASTER_STAGE_FRAGMENT &&
                                 !(variable->type->contents & GLSL_BOOLS);
    if (!variable || (variable->storage != GLSL_OUTPUT && !is_interpolated) ||
        declarator->brackets.are_present || declarator->initializer)
        GLSL_FAIL(checker, declarator->place, "'%s' cannot be invariant", declarator->name->text);
    if (is_interpolated)
        glsl_require(checker->compilation, declarator->place, GLSL_RULE_INVARIANT_INPUT);
    if (variable->is_named)
        GLSL_FAIL(checker, declarator->place, "'%s' has to be made invariant before it is used",
                  variable->name);
    variable->is_invariant = true;
}

void glsl_check_invariance(glsl_checker *checker, const glsl_declaration *declaration) {
    if (checker->scope.level > GLSL_GLOBAL_LEVEL)
        GLSL_FAIL(checker, declaration->qualifiers.place,
                  "a variable can be made invariant only outside functions");
    for (const glsl_declarator *each = declaration->declarators; each; each = each->next)
        make_invariant(checker, each);
}
