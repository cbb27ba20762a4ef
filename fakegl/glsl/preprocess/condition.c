// The integer expressions of #if, #elif and #line. They have 32 bits, and wrap.
#include "glsl/literal.h"
#include "glsl/preprocess/preprocessor.h"

typedef struct evaluator {
    glsl_compilation *compilation;
    const glsl_token *at;
    uint32_t depth;
    bool is_ignored; ///< On the right of an && or || that is decided: no value is an error there.
} evaluator;

static int64_t evaluate_binary(evaluator *in, glsl_precedence lowest);

static int64_t wrapped(int64_t value) {
    return (int32_t)(uint32_t)value;
}

static int64_t evaluate_number(const evaluator *in, glsl_token token) {
    const glsl_literal literal = glsl_read_literal(in->compilation, token);
    if (literal.kind == FAKEGL_GLSL_FLOAT)
        glsl_fail(in->compilation, token.place, "a directive takes only integers, not %s",
                  token.word->text);
    if (literal.has_suffix)
        glsl_require(in->compilation, token.place, GLSL_RULE_UNSIGNED_IN_CONDITION);
    return wrapped(literal.value.bits);
}

static int64_t evaluate_brackets(evaluator *in) {
    const int64_t value = evaluate_binary(in, GLSL_PRECEDENCE_OR);
    if (in->at->kind != GLSL_TOKEN_CLOSE)
        glsl_fail(in->compilation, in->at->place, "expected ')'");
    in->at++;
    return value;
}

static int64_t evaluate_unary(evaluator *in);

static int64_t evaluate_from(evaluator *in, glsl_token first) {
    switch (first.kind) {
    case GLSL_TOKEN_NUMBER: return evaluate_number(in, first);
    case GLSL_TOKEN_OPEN: return evaluate_brackets(in);
    case GLSL_TOKEN_PLUS: return evaluate_unary(in);
    case GLSL_TOKEN_MINUS: return wrapped(-evaluate_unary(in));
    case GLSL_TOKEN_BIT_NOT: return ~evaluate_unary(in);
    case GLSL_TOKEN_NOT: return !evaluate_unary(in);
    case GLSL_TOKEN_NAME:
        if (!in->is_ignored)
            glsl_fail(in->compilation, first.place, "the macro '%s' is not defined",
                      first.word->text);
        return 0;
    default: glsl_fail(in->compilation, first.place, "expected an integer");
    }
}

// unary = NUMBER | "(" binary ")" | ("+" | "-" | "~" | "!") unary
static int64_t evaluate_unary(evaluator *in) {
    glsl_descend(in->compilation, in->at->place, &in->depth);
    const int64_t value = evaluate_from(in, *in->at++);
    in->depth--;
    return value;
}

static int64_t apply(const evaluator *in, glsl_token sign, int64_t a, int64_t b) {
    const bool divides = sign.kind == GLSL_TOKEN_SLASH || sign.kind == GLSL_TOKEN_PERCENT;
    if (divides && b == 0 && !in->is_ignored)
        glsl_fail(in->compilation, sign.place, "a directive divides by zero");
    switch (sign.kind) {
    case GLSL_TOKEN_STAR: return a * b;
    case GLSL_TOKEN_SLASH: return b ? a / b : 0;
    case GLSL_TOKEN_PERCENT: return b ? a % b : 0;
    case GLSL_TOKEN_PLUS: return a + b;
    case GLSL_TOKEN_MINUS: return a - b;
    case GLSL_TOKEN_SHIFT_LEFT: return (uint32_t)a << (b & 31);
    case GLSL_TOKEN_SHIFT_RIGHT: return a >> (b & 31);
    case GLSL_TOKEN_LESS: return a < b;
    case GLSL_TOKEN_GREATER: return a > b;
    case GLSL_TOKEN_LESS_EQUAL: return a <= b;
    case GLSL_TOKEN_GREATER_EQUAL: return a >= b;
    case GLSL_TOKEN_EQUAL: return a == b;
    case GLSL_TOKEN_NOT_EQUAL: return a != b;
    case GLSL_TOKEN_BIT_AND: return a & b;
    case GLSL_TOKEN_BIT_XOR: return a ^ b;
    case GLSL_TOKEN_BIT_OR: return a | b;
    case GLSL_TOKEN_AND: return a && b;
    case GLSL_TOKEN_OR: return a || b;
    default:
        glsl_fail(in->compilation, sign.place, "a directive has no '%s'", glsl_token_text(sign));
    }
}

// binary = unary { OPERATOR unary }, for the operators that bind at least as tightly as `lowest`
static int64_t evaluate_binary(evaluator *in, glsl_precedence lowest) {
    int64_t left = evaluate_unary(in);
    while (glsl_precedence_of(in->at->kind) >= lowest) {
        const glsl_token sign = *in->at++;
        const bool was_ignored = in->is_ignored;
        in->is_ignored |= sign.kind == (left ? GLSL_TOKEN_OR : GLSL_TOKEN_AND);
        const int64_t right = evaluate_binary(in, glsl_precedence_of(sign.kind) + 1);
        in->is_ignored = was_ignored;
        left = wrapped(apply(in, sign, left, right));
    }
    return left;
}

int32_t glsl_evaluate(glsl_compilation *compilation, const glsl_token **cursor) {
    evaluator in = {compilation, *cursor};
    const int64_t value = evaluate_binary(&in, GLSL_PRECEDENCE_OR);
    *cursor = in.at;
    return (int32_t)value;
}
