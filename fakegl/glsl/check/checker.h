// The checker: resolves names, gives expressions their types, folds those that are constant, and
// holds all against the rules of the language.
#pragma once

#include "glsl/arithmetic/arithmetic.h"
#include "glsl/built_ins.h"
#include "glsl/unit.h"

/// What a name is declared as.
typedef enum glsl_symbol_kind {
    GLSL_SYMBOL_VARIABLE,
    GLSL_SYMBOL_MEMBER, ///< Of a block that has no name of its own.
    GLSL_SYMBOL_BLOCK,
    GLSL_SYMBOL_TYPE,
    GLSL_SYMBOL_FUNCTION,
    GLSL_SYMBOL_BUILT_IN,
    GLSL_SYMBOL_LOOKUP,
} glsl_symbol_kind;

/// The scopes that are always there. Each further one has the next number.
enum {
    GLSL_BUILT_IN_LEVEL,
    GLSL_GLOBAL_LEVEL,
};

/// One declaration of a name.
typedef struct glsl_symbol {
    glsl_symbol_kind kind;
    union {
        glsl_variable *variable;
        const glsl_type *type;
        glsl_function *function;       ///< The latest overload.
        const glsl_built_in *built_in; ///< The first row with the name.
        const glsl_lookup *lookup;
    };
    uint32_t member;
    uint32_t level;
    glsl_word *word;
    struct glsl_symbol *hidden; ///< What the name means outside this one's scope.
} glsl_symbol;

/// How a scope stands to the one around it.
typedef enum glsl_scope_kind {
    GLSL_SCOPE_PLAIN,
    GLSL_SCOPE_LOOP_BODY,     ///< It cannot declare again what the loop's head declares.
    GLSL_SCOPE_FUNCTION_BODY, ///< Nor, in most languages, a parameter.
} glsl_scope_kind;

/// The default precisions of float, int and each sampler type.
typedef struct glsl_defaults {
    uint8_t floats, integers; ///< Each is a glsl_precision.
    uint8_t samplers[FAKEGL_GLSL_UINT + 1][RASTER_TEXTURE_CUBE + 1][2];
} glsl_defaults;

/// A scope.
typedef struct glsl_scope {
    glsl_scope_kind kind;
    uint32_t level;
    size_t first_symbol;
    glsl_defaults defaults;
} glsl_scope;

/// The loop or the switch that a jump aims at.
typedef struct glsl_jump_target {
    bool is_reached; ///< By a jump that control can get to.
} glsl_jump_target;

/// The state of the whole pass.
typedef struct glsl_checker {
    glsl_compilation *compilation;
    glsl_job *job;
    glsl_unit *unit;
    const glsl_language *language;

    glsl_scope scope;
    ASSAY_ARRAY(glsl_symbol *) symbols; ///< A stack of those in all open scopes.
    glsl_packing default_packing;
    glsl_order default_order;
    const glsl_variable *first_color; ///< The first fragment output that the shader declares.
    uint32_t latest_mark;             ///< For glsl_word.

    // In a function.
    glsl_function *function;
    bool has_return;
    bool is_reachable; ///< Control can get to the present statement.
    glsl_jump_target *break_target, *continue_target;

    ASSAY_ARRAY(glsl_variable *) globals; ///< In the order of their declaration.
    ASSAY_ARRAY(glsl_function *) definitions;
    ASSAY_ARRAY(glsl_mention) mentions;

    // For folding.
    glsl_arithmetic arithmetic;
    ASSAY_ARRAY(raster_value) values;
} glsl_checker;

/// Fails at a place.
#define GLSL_FAIL(checker, place, ...) glsl_fail((checker)->compilation, place, __VA_ARGS__)

// scopes.c

/// Opens a scope, and gives the one to go back to.
glsl_scope glsl_open_scope(glsl_checker *checker, glsl_scope_kind kind);
void glsl_close_scope(glsl_checker *checker, glsl_scope outer);

/// Declares a name in the present scope, or fails if it cannot be.
glsl_symbol *glsl_declare(glsl_checker *checker, glsl_word *name, glsl_place place,
                          glsl_symbol symbol);

/// A new variable, which is not yet declared.
glsl_variable *glsl_new_variable(glsl_checker *checker, glsl_variable variable);

/// Fails because a name is not declared, and says what was probably meant.
_Noreturn void glsl_fail_undeclared(glsl_checker *checker, const glsl_word *name, glsl_place place);

/// Fills the built-in scope.
void glsl_declare_built_ins(glsl_checker *checker);

// specifiers.c

/// The type that a specifier names or defines. An array of unstated size has the length 0.
const glsl_type *glsl_check_specifier(glsl_checker *checker, glsl_specifier *specifier);

/// `type`, or with brackets an array of it.
const glsl_type *glsl_apply_brackets(glsl_checker *checker, const glsl_type *type,
                                     glsl_brackets brackets);

/// Fails unless a variable, a member or a parameter can have this type.
void glsl_check_complete(glsl_checker *checker, const glsl_type *type,
                         const glsl_declarator *declarator);

/// The precision of what is declared with these qualifiers and this type.
glsl_precision glsl_check_precision(glsl_checker *checker, const glsl_qualifiers *qualifiers,
                                    const glsl_type *type, glsl_place place);

/// Obeys a `precision` statement.
void glsl_check_default_precision(glsl_checker *checker, glsl_declaration *declaration);

/// The type of a structure, or with a packing that of a block, whose members inherit `order`.
const glsl_type *glsl_check_members(glsl_checker *checker, const glsl_specifier *specifier,
                                    glsl_packing packing, glsl_order order);

/// The groups of qualifiers.
typedef enum glsl_qualifier_set {
    GLSL_MAY_BE_CONST = 1 << 0,
    GLSL_MAY_HAVE_STORAGE = 1 << 1,
    GLSL_MAY_INTERPOLATE = 1 << 2,
    GLSL_MAY_BE_INVARIANT = 1 << 3,
    GLSL_MAY_HAVE_PRECISION = 1 << 4,
    GLSL_MAY_HAVE_LOCATION = 1 << 5,
    GLSL_MAY_HAVE_PACKING = 1 << 6,
    GLSL_MAY_HAVE_ORDER = 1 << 7,
} glsl_qualifier_set;

/// Fails if there is a qualifier outside `allowed`. `subject` is such as "a parameter".
void glsl_limit_qualifiers(glsl_checker *checker, const glsl_qualifiers *qualifiers,
                           glsl_qualifier_set allowed, const char *subject);

// variables.c

void glsl_check_variables(glsl_checker *checker, glsl_declaration *declaration);
void glsl_check_default_layout(glsl_checker *checker, const glsl_declaration *declaration);
void glsl_check_invariance(glsl_checker *checker, const glsl_declaration *declaration);

// functions.c

void glsl_check_function(glsl_checker *checker, glsl_statement *statement);

/// The overload of the shader's own that takes exactly these arguments, or NULL.
glsl_function *glsl_find_overload(glsl_checker *checker, const glsl_symbol *symbol,
                                  const glsl_type *const *arguments, uint32_t count);

// statements.c

/// Checks a list of statements in the present scope.
void glsl_check_statements(glsl_checker *checker, glsl_statement *first);

// expressions.c

void glsl_check_expression(glsl_checker *checker, glsl_expression *expression);

/// Checks an expression that has to be a constant int or uint. `subject` is such as "a size".
int64_t glsl_check_constant_integer(glsl_checker *checker, glsl_expression *expression,
                                    const char *subject);

/// Checks an expression that has to be one bool.
void glsl_check_condition(glsl_checker *checker, glsl_expression *expression);

/// Fails unless a checked expression can be assigned to, and notes that it is.
void glsl_check_target(glsl_checker *checker, const glsl_expression *target);

/// Fails unless a value of this type can be assigned, compared or returned as a whole.
void glsl_check_whole_value(glsl_checker *checker, const glsl_type *type, glsl_place place);

/// Gives a checked operator, constructor or built-in function its value, if its operands have one.
void glsl_fold(glsl_checker *checker, glsl_expression *expression);

// operators.c

/// The type of `a sign b`, or a failure.
const glsl_type *glsl_binary_type(glsl_checker *checker, const glsl_expression *expression);

/// The type of `sign a`, `++a` or `a++`, or a failure.
const glsl_type *glsl_unary_type(glsl_checker *checker, const glsl_expression *expression);

// calls.c

/// Resolves a GLSL_CALL whose operands are checked.
void glsl_check_call(glsl_checker *checker, glsl_expression *call);

// overloads.c

/// The type that a built-in function gives for these arguments, or NULL if it does not take them.
const glsl_type *glsl_match_built_in(const glsl_built_in *built_in,
                                     const glsl_type *const *arguments, uint32_t count);
const glsl_type *glsl_match_lookup(const glsl_lookup *lookup, raster_stage stage,
                                   const glsl_type *const *arguments, uint32_t count);

/// The row of a built-in symbol that takes these arguments in this language, or NULL.
const glsl_built_in *glsl_find_built_in(const glsl_checker *checker, const glsl_symbol *symbol,
                                        const glsl_type *const *arguments, uint32_t count);

/// Describes the parameters of a built-in function as the specification does, such as "(genType)".
const char *glsl_describe_built_in(glsl_job *job, const glsl_built_in *built_in);

// usage.c

/// Adds to the shader's list of mentions.
void glsl_add_mention(glsl_checker *checker, glsl_mention mention);

/// Follows the calls from main, and completes the unit.
void glsl_check_usage(glsl_checker *checker);
