// The tree of a shader. The parser builds it from names alone. The checker then gives it meaning in
// place: it resolves the names, and sets the members that are marked "checked".
#pragma once

#include "glsl/token.h"

typedef struct glsl_expression glsl_expression;
typedef struct glsl_declaration glsl_declaration;
typedef struct glsl_statement glsl_statement;
typedef struct glsl_function glsl_function;

/// One scalar of a constant. A float has two forms: `real` for further folding, and its `bits`,
/// rounded to float32, for a shader. Truth is all ones.
typedef struct glsl_scalar {
    double real;
    uint32_t bits;
} glsl_scalar;

/// Where a variable lives.
typedef enum glsl_storage {
    GLSL_LOCAL, ///< Or a parameter.
    GLSL_GLOBAL,
    GLSL_INPUT,
    GLSL_OUTPUT,
    GLSL_UNIFORM,
    GLSL_BLOCK, ///< A uniform block, or an array of them.
} glsl_storage;

/// The place of an input or an output that has none.
#define GLSL_NO_SLOT UINT32_MAX

/// A variable, a parameter or a constant.
typedef struct glsl_variable {
    const char *name; ///< "" for a block or a parameter that has none.
    const glsl_type *type;
    glsl_storage storage;
    glsl_precision precision;
    uint32_t index; ///< Among all of its shader's, in the order of their declaration.
    const glsl_expression *initializer;

    bool is_constant;  ///< Its initializer stands for it.
    bool is_read_only; ///< Constants, inputs, uniforms and const parameters are.
    bool is_copied_in; ///< Of a parameter.
    bool is_copied_out;

    // Of an input or an output.
    bool is_flat;
    bool is_centroid;
    bool is_invariant;
    bool has_location;
    uint32_t location;
    bool is_built_in;
    uint32_t slot; ///< The first raster_input or raster_output of a built-in, or GLSL_NO_SLOT.

    // What the shader does with it.
    bool is_named;   ///< By any expression so far.
    bool is_written; ///< By anything but its initializer or the call that binds it.
    bool is_indexed; ///< It has an array in it whose index is not always a constant expression.
    bool is_listed;  ///< It has its place among the shader's globals.
    bool is_active;  ///< Named where control can get to, in main or a function that main calls.
} glsl_variable;

/// One use of a variable, or one call. A shader lists them in the order of evaluation, so what a
/// loop or a function touches is a run of that list.
typedef struct glsl_mention {
    glsl_variable *variable;
    glsl_function *callee;
    glsl_place place;
    bool is_write;
    bool is_reachable;
} glsl_mention;

/// A run of mentions.
typedef struct glsl_span {
    uint32_t first, end;
} glsl_span;

/// One overload of a function of the shader's own.
struct glsl_function {
    const char *name;
    const glsl_type *result;
    glsl_precision precision;
    glsl_variable **parameters;
    uint32_t parameter_count;
    const glsl_statement *body; ///< NULL while it is only declared.
    glsl_span mentions;
    uint32_t index;
    glsl_function *next_overload;
};

/// `[size]`, after a type or a name.
typedef struct glsl_brackets {
    bool are_present;
    glsl_place place;
    glsl_expression *size; ///< NULL for `[]`.
} glsl_brackets;

/// A type, as it is written.
typedef struct glsl_specifier {
    glsl_place place;
    glsl_word *name;           ///< NULL for a structure that has none.
    glsl_declaration *members; ///< If it defines a structure or a block.
    bool is_block;
    glsl_brackets brackets;
} glsl_specifier;

/// What an expression is, and so what its operands are.
typedef enum glsl_expression_kind {
    GLSL_LITERAL,
    GLSL_VARIABLE,    ///< A `name`, which the checker makes a `variable`.
    GLSL_UNARY,       ///< `sign a`
    GLSL_BINARY,      ///< `a sign b`
    GLSL_ASSIGNMENT,  ///< `a = b`, where the sign is ASSIGN; otherwise `a sign= b`.
    GLSL_PREFIX,      ///< `++a` or `--a`: the sign is PLUS or MINUS.
    GLSL_POSTFIX,     ///< `a++` or `a--`, likewise.
    GLSL_CONDITIONAL, ///< `a ? b : c`
    GLSL_SEQUENCE,    ///< `a, b, ...`
    GLSL_INDEX,       ///< `a[b]`
    GLSL_MEMBER,      ///< `a.name`, which the checker makes a `member` or a swizzle.
    GLSL_METHOD,      ///< `a.name()`
    GLSL_CALL,        ///< `callee(a, ...)`, which it makes a `function` or one of the last three.
    GLSL_SWIZZLE,
    GLSL_CONSTRUCTOR,
    GLSL_BUILT_IN,
    GLSL_LOOKUP,
} glsl_expression_kind;

/// The components that a swizzle picks. Its type says how many.
typedef struct glsl_swizzle {
    uint8_t components[4];
} glsl_swizzle;

/// An expression.
struct glsl_expression {
    glsl_expression_kind kind;
    glsl_token_kind sign;
    glsl_place place;
    uint32_t depth; ///< Of the tree below it.
    glsl_expression **operands;
    uint32_t operand_count;
    union {
        glsl_word *name;
        glsl_specifier *callee;
        // Checked.
        glsl_variable *variable;
        uint32_t member;
        glsl_swizzle swizzle;
        const glsl_function *function;
        const struct glsl_built_in *built_in;
        const struct glsl_lookup *lookup;
    };

    // Checked, but for a literal.
    const glsl_type *type;
    const glsl_scalar *constant; ///< The value of a constant expression, or NULL.
    bool is_float32;             ///< The constant came through a function that rounds.
    bool has_effects;            ///< It assigns, or calls a function of the shader's own.
};

/// Whether a checked expression is a part of its first operand.
static inline bool glsl_is_part(const glsl_expression *expression) {
    return expression->kind == GLSL_INDEX || expression->kind == GLSL_MEMBER ||
           expression->kind == GLSL_SWIZZLE;
}

/// The variable that a checked expression is, or is a part of; or NULL.
static inline glsl_variable *glsl_root_of(const glsl_expression *expression) {
    while (glsl_is_part(expression))
        expression = expression->operands[0];
    return expression->kind == GLSL_VARIABLE ? expression->variable : NULL;
}

/// The qualifiers of a declaration. A kind of zero means that there is none.
typedef struct glsl_qualifiers {
    glsl_place place;
    bool is_const;
    glsl_token_kind storage;       ///< ATTRIBUTE, VARYING, UNIFORM, IN, OUT or INOUT.
    glsl_token_kind interpolation; ///< FLAT or SMOOTH.
    bool is_centroid;
    bool is_invariant;
    glsl_precision precision;

    // Those of `layout(...)`.
    bool has_location;
    uint32_t location;
    glsl_packing packing;
    glsl_order order;
} glsl_qualifiers;

/// One of the names that a declaration declares.
typedef struct glsl_declarator {
    glsl_word *name; ///< NULL for a parameter that has none.
    glsl_place place;
    glsl_brackets brackets;
    glsl_expression *initializer;
    glsl_variable *variable; ///< Checked.
    struct glsl_declarator *next;
} glsl_declarator;

/// A declaration of variables, members, a parameter, or the head of a function.
struct glsl_declaration {
    glsl_qualifiers qualifiers;
    glsl_specifier specifier;
    glsl_declarator *declarators;
    glsl_declaration *next; ///< In a list of members or parameters.
};

/// What a statement is, and so which members it has. Those outside functions are statements too.
typedef enum glsl_statement_kind {
    GLSL_EVALUATION,  ///< `expression;` or a lone `;`
    GLSL_DECLARATION, ///< `declaration;`
    GLSL_COMPOUND,    ///< `{ body... }`
    GLSL_IF,          ///< `if (expression) body else otherwise`
    GLSL_SWITCH,      ///< `switch (expression) { body... }`
    GLSL_LABEL,       ///< `case expression:` or `default:`
    GLSL_LOOP,        ///< `for (start; expression; step) body`, or one that `tests_last`
    GLSL_BREAK,
    GLSL_CONTINUE,
    GLSL_RETURN, ///< `return expression;`
    GLSL_DISCARD,
    GLSL_FUNCTION,          ///< `declaration(parameters) body`
    GLSL_DEFAULT_PRECISION, ///< `precision declaration;`
    GLSL_DEFAULT_LAYOUT,    ///< `layout(...) uniform;`
    GLSL_INVARIANCE,        ///< `invariant declarators;`
} glsl_statement_kind;

/// A statement.
struct glsl_statement {
    glsl_statement_kind kind;
    glsl_place place;
    glsl_statement *next;
    glsl_expression *expression;
    /// In a loop: the variable that its condition declares. The checker makes `expression` set it.
    glsl_declaration *declaration;
    glsl_declaration *parameters;
    glsl_statement *start, *body, *otherwise;
    glsl_expression *step;
    bool tests_last;

    // Checked.
    bool is_reachable;
    bool repeats; ///< Control can get to the end of the loop's body.
    uint32_t loop_index;
    uint32_t first_inner_variable; ///< Variables from this index on live for one round of the loop.
    glsl_span mentions;            ///< Of a loop's condition, body and step.
};
