// The grammar of expressions.
#include "glsl/literal.h"
#include "glsl/parse/parser.h"

static glsl_expression *new_expression(glsl_parser *parser, glsl_expression_kind kind,
                                       glsl_place place, glsl_expression *const *operands,
                                       size_t count) {
    glsl_expression *expression = GLSL_NODE(parser, glsl_expression);
    *expression = (glsl_expression){.kind = kind, .place = place, .operand_count = (uint32_t)count};
    if (count > 0)
        expression->operands = GLSL_KEEP(&parser->compilation->job, glsl_expression *, count);
    for (size_t i = 0; i < count; i++) {
        expression->operands[i] = operands[i];
        expression->depth = ASSAY_MAX(expression->depth, operands[i]->depth);
    }
    glsl_descend(parser->compilation, place, &expression->depth);
    return expression;
}

/// An operator on one operand, or with `b` on two.
static glsl_expression *new_operation(glsl_parser *parser, glsl_expression_kind kind,
                                      glsl_token sign, glsl_expression *a, glsl_expression *b) {
    glsl_expression *expression =
        new_expression(parser, kind, sign.place, (glsl_expression *[]){a, b}, b ? 2 : 1);
    expression->sign = sign.kind;
    return expression;
}

static glsl_expression *new_step(glsl_parser *parser, glsl_expression_kind kind, glsl_token sign,
                                 glsl_expression *target) {
    sign.kind = sign.kind == GLSL_TOKEN_INCREMENT ? GLSL_TOKEN_PLUS : GLSL_TOKEN_MINUS;
    return new_operation(parser, kind, sign, target, NULL);
}

// list = assignment { "," assignment }, of which `first` has been read
static glsl_expression *parse_list(glsl_parser *parser, glsl_expression_kind kind, glsl_place place,
                                   glsl_expression *first) {
    const size_t start = parser->operands.count;
    for (glsl_expression *item = first; item;
         item = glsl_accept(parser, GLSL_TOKEN_COMMA) ? glsl_parse_assignment(parser) : NULL)
        GLSL_PUSH(&parser->compilation->job, &parser->operands, item);
    glsl_expression *list = new_expression(parser, kind, place, parser->operands.items + start,
                                           parser->operands.count - start);
    parser->operands.count = start;
    return list;
}

static glsl_expression *parse_literal(glsl_parser *parser) {
    const glsl_token token = *parser->at++;
    const glsl_literal literal =
        token.kind == GLSL_TOKEN_NUMBER
            ? glsl_read_literal(parser->compilation, token)
            : (glsl_literal){FAKEGL_GLSL_BOOL, {.bits = token.kind == GLSL_TOKEN_TRUE ? ~0u : 0}};
    if (literal.has_suffix)
        glsl_require(parser->compilation, token.place,
                     literal.kind == FAKEGL_GLSL_FLOAT ? GLSL_RULE_FLOAT_SUFFIX
                                                       : GLSL_RULE_UNSIGNED_LITERAL);
    glsl_scalar *value = GLSL_NODE(parser, glsl_scalar);
    *value = literal.value;
    glsl_expression *expression = new_expression(parser, GLSL_LITERAL, token.place, NULL, 0);
    expression->type = glsl_vector_type(literal.kind, 1);
    expression->constant = value;
    return expression;
}

// brackets = [ "[" [ assignment ] "]" ]
glsl_brackets glsl_parse_brackets(glsl_parser *parser) {
    glsl_brackets brackets = {.place = parser->at->place};
    brackets.are_present = glsl_accept(parser, GLSL_TOKEN_OPEN_BRACKET);
    if (brackets.are_present && !glsl_accept(parser, GLSL_TOKEN_CLOSE_BRACKET)) {
        brackets.size = glsl_parse_assignment(parser);
        glsl_expect(parser, GLSL_TOKEN_CLOSE_BRACKET);
    }
    if (brackets.are_present && glsl_sees(parser, GLSL_TOKEN_OPEN_BRACKET))
        glsl_fail(parser->compilation, parser->at->place, "there are no arrays of arrays");
    return brackets;
}

// call = (NAME | TYPE) brackets "(" [ "void" | list ] ")"
static glsl_expression *parse_call(glsl_parser *parser) {
    glsl_specifier *callee = GLSL_NODE(parser, glsl_specifier);
    *callee = (glsl_specifier){parser->at->place, parser->at->word};
    parser->at++;
    callee->brackets = glsl_parse_brackets(parser);
    glsl_expect(parser, GLSL_TOKEN_OPEN);
    if (glsl_token_is(*parser->at, "void") && parser->at[1].kind == GLSL_TOKEN_CLOSE)
        parser->at++;
    glsl_expression *call =
        glsl_sees(parser, GLSL_TOKEN_CLOSE)
            ? new_expression(parser, GLSL_CALL, callee->place, NULL, 0)
            : parse_list(parser, GLSL_CALL, callee->place, glsl_parse_assignment(parser));
    glsl_expect(parser, GLSL_TOKEN_CLOSE);
    call->callee = callee;
    if (callee->brackets.size)
        call->depth = ASSAY_MAX(call->depth, callee->brackets.size->depth + 1);
    return call;
}

static bool sees_call(const glsl_parser *parser) {
    const glsl_token *after = glsl_past_brackets(parser->at + 1);
    glsl_charge(&parser->compilation->job, (uint64_t)(after - parser->at) / 8);
    return after->kind == GLSL_TOKEN_OPEN;
}

// primary = NUMBER | "true" | "false" | NAME | call | "(" expression ")"
static glsl_expression *parse_primary(glsl_parser *parser) {
    const glsl_token first = *parser->at;
    if (first.kind == GLSL_TOKEN_NUMBER || first.kind == GLSL_TOKEN_TRUE ||
        first.kind == GLSL_TOKEN_FALSE)
        return parse_literal(parser);
    if (first.kind == GLSL_TOKEN_TYPE || (first.kind == GLSL_TOKEN_NAME && sees_call(parser)))
        return parse_call(parser);
    if (glsl_accept(parser, GLSL_TOKEN_NAME)) {
        glsl_expression *variable = new_expression(parser, GLSL_VARIABLE, first.place, NULL, 0);
        variable->name = first.word;
        return variable;
    }
    if (!glsl_accept(parser, GLSL_TOKEN_OPEN))
        glsl_unexpected(parser, "an expression");
    glsl_expression *inner = glsl_parse_expression(parser);
    glsl_expect(parser, GLSL_TOKEN_CLOSE);
    return inner;
}

// selection = NAME [ "(" ")" ]
static glsl_expression *parse_selection(glsl_parser *parser, glsl_expression *whole) {
    const glsl_token name = glsl_expect(parser, GLSL_TOKEN_NAME);
    const bool is_method = glsl_accept(parser, GLSL_TOKEN_OPEN);
    if (is_method)
        glsl_expect(parser, GLSL_TOKEN_CLOSE);
    glsl_expression *part =
        new_expression(parser, is_method ? GLSL_METHOD : GLSL_MEMBER, name.place, &whole, 1);
    part->name = name.word;
    return part;
}

// postfix = primary { "[" expression "]" | "." selection | "++" | "--" }
static glsl_expression *parse_postfix(glsl_parser *parser) {
    for (glsl_expression *whole = parse_primary(parser);;) {
        const glsl_token sign = *parser->at;
        if (glsl_accept(parser, GLSL_TOKEN_OPEN_BRACKET)) {
            whole = new_operation(parser, GLSL_INDEX, sign, whole, glsl_parse_expression(parser));
            glsl_expect(parser, GLSL_TOKEN_CLOSE_BRACKET);
        } else if (glsl_accept(parser, GLSL_TOKEN_DOT)) {
            whole = parse_selection(parser, whole);
        } else if (glsl_accept(parser, GLSL_TOKEN_INCREMENT) ||
                   glsl_accept(parser, GLSL_TOKEN_DECREMENT)) {
            whole = new_step(parser, GLSL_POSTFIX, sign, whole);
        } else {
            return whole;
        }
    }
}

// unary = ("++" | "--" | "+" | "-" | "!" | "~") unary | postfix
static glsl_expression *parse_unary(glsl_parser *parser) {
    const glsl_token sign = *parser->at;
    const bool steps = sign.kind == GLSL_TOKEN_INCREMENT || sign.kind == GLSL_TOKEN_DECREMENT;
    if (!steps && sign.kind != GLSL_TOKEN_PLUS && sign.kind != GLSL_TOKEN_MINUS &&
        sign.kind != GLSL_TOKEN_NOT && sign.kind != GLSL_TOKEN_BIT_NOT)
        return parse_postfix(parser);
    parser->at++;
    glsl_descend(parser->compilation, sign.place, &parser->expression_depth);
    glsl_expression *operand = parse_unary(parser);
    parser->expression_depth--;
    return steps ? new_step(parser, GLSL_PREFIX, sign, operand)
                 : new_operation(parser, GLSL_UNARY, sign, operand, NULL);
}

// binary = unary { OPERATOR unary }, for the operators that bind at least as tightly as `lowest`
static glsl_expression *parse_binary(glsl_parser *parser, glsl_precedence lowest) {
    glsl_expression *left = parse_unary(parser);
    while (glsl_precedence_of(parser->at->kind) >= lowest) {
        const glsl_token sign = *parser->at++;
        left = new_operation(parser, GLSL_BINARY, sign, left,
                             parse_binary(parser, glsl_precedence_of(sign.kind) + 1));
    }
    return left;
}

// conditional = binary [ "?" expression ":" assignment ]
static glsl_expression *parse_conditional(glsl_parser *parser) {
    glsl_expression *operands[3] = {parse_binary(parser, GLSL_PRECEDENCE_OR)};
    const glsl_place place = parser->at->place;
    if (!glsl_accept(parser, GLSL_TOKEN_QUESTION))
        return operands[0];
    operands[1] = glsl_parse_expression(parser);
    glsl_expect(parser, GLSL_TOKEN_COLON);
    operands[2] = glsl_parse_assignment(parser);
    return new_expression(parser, GLSL_CONDITIONAL, place, operands, 3);
}

/// The operator that an assignment applies; GLSL_TOKEN_END if `kind` is no assignment.
static glsl_token_kind applied_operator(glsl_token_kind kind) {
    switch (kind) {
    case GLSL_TOKEN_ASSIGN: return GLSL_TOKEN_ASSIGN;
    case GLSL_TOKEN_ADD_ASSIGN: return GLSL_TOKEN_PLUS;
    case GLSL_TOKEN_SUBTRACT_ASSIGN: return GLSL_TOKEN_MINUS;
    case GLSL_TOKEN_MULTIPLY_ASSIGN: return GLSL_TOKEN_STAR;
    case GLSL_TOKEN_DIVIDE_ASSIGN: return GLSL_TOKEN_SLASH;
    case GLSL_TOKEN_REMAINDER_ASSIGN: return GLSL_TOKEN_PERCENT;
    case GLSL_TOKEN_SHIFT_LEFT_ASSIGN: return GLSL_TOKEN_SHIFT_LEFT;
    case GLSL_TOKEN_SHIFT_RIGHT_ASSIGN: return GLSL_TOKEN_SHIFT_RIGHT;
    case GLSL_TOKEN_BIT_AND_ASSIGN: return GLSL_TOKEN_BIT_AND;
    case GLSL_TOKEN_BIT_OR_ASSIGN: return GLSL_TOKEN_BIT_OR;
    case GLSL_TOKEN_BIT_XOR_ASSIGN: return GLSL_TOKEN_BIT_XOR;
    default: return GLSL_TOKEN_END;
    }
}

// assignment = conditional [ ("=" | "+=" | ...) assignment ]
glsl_expression *glsl_parse_assignment(glsl_parser *parser) {
    glsl_descend(parser->compilation, parser->at->place, &parser->expression_depth);
    glsl_expression *expression = parse_conditional(parser);
    glsl_token sign = *parser->at;
    sign.kind = applied_operator(sign.kind);
    if (sign.kind != GLSL_TOKEN_END) {
        parser->at++;
        expression =
            new_operation(parser, GLSL_ASSIGNMENT, sign, expression, glsl_parse_assignment(parser));
    }
    parser->expression_depth--;
    return expression;
}

// expression = list
glsl_expression *glsl_parse_expression(glsl_parser *parser) {
    glsl_expression *first = glsl_parse_assignment(parser);
    return glsl_sees(parser, GLSL_TOKEN_COMMA)
               ? parse_list(parser, GLSL_SEQUENCE, parser->at->place, first)
               : first;
}
