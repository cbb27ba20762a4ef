// Scopes, branches, switches and jumps.
//
// A jump sets a flag. What follows a statement that may have jumped is run as one more branch, on
// no flag being set; the construct that the jump aims at clears its flag.
#include "glsl/lower/lowering.h"

static raster_value has_not_jumped(const glsl_lowering *lowering) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    const raster_value *flags = lowering->cells.items;
    return UNARY(NOT, BINARY(OR, BINARY(OR, flags[GLSL_BROKE], flags[GLSL_CONTINUED]),
                             flags[GLSL_RETURNED]));
}

/// For an arm that only lanes which have not jumped take. They have no result yet either.
static void clear_jumps(glsl_lowering *lowering) {
    for (glsl_flag flag = GLSL_BROKE; flag <= GLSL_RETURNED; flag++)
        glsl_set_flag(lowering, flag, false);
    glsl_clear(lowering, &lowering->result);
}

static bool goes_on(const glsl_statement *statement) {
    return statement && statement->kind != GLSL_LABEL && statement->is_reachable;
}

/// Runs statements up to the end of their list, or to a label.
static void run_list(glsl_lowering *lowering, const glsl_statement *statement) {
    glsl_go_deeper(lowering);
    for (; goes_on(statement); statement = statement->next) {
        const raster_value remaining = has_not_jumped(lowering);
        if (!glsl_is_known(lowering, remaining, true)) {
            const uint32_t length = glsl_statements_length(statement);
            const glsl_tally tally = glsl_tally_begin_stretch(lowering, length);
            glsl_fork fork;
            if (glsl_fork_begin(lowering, &fork, remaining, true)) {
                clear_jumps(lowering);
                run_list(lowering, statement);
            }
            glsl_fork_join(lowering, &fork);
            glsl_tally_end_stretch(lowering, length, &tally);
            break;
        }
        glsl_run_statement(lowering, statement);
    }
    lowering->depth--;
}

void glsl_allocate_declared(glsl_lowering *lowering, const glsl_declaration *declaration) {
    for (const glsl_declarator *each = declaration->declarators; each; each = each->next) {
        glsl_spend(lowering, 1);
        if (!each->variable->is_constant)
            glsl_allocate(lowering, each->variable);
    }
}

/// All variables of a scope exist from its start, since a switch can jump over a declaration.
static void allocate_scope(glsl_lowering *lowering, const glsl_statement *first) {
    for (const glsl_statement *each = first; each; each = each->next) {
        glsl_spend(lowering, 1);
        if (each->kind == GLSL_DECLARATION)
            glsl_allocate_declared(lowering, each->declaration);
    }
}

void glsl_run_scope(glsl_lowering *lowering, const glsl_statement *first) {
    const size_t outer_cells = lowering->cells.count;
    allocate_scope(lowering, first);
    run_list(lowering, first);
    lowering->cells.count = outer_cells;
}

static void run_declaration(glsl_lowering *lowering, const glsl_declaration *declaration) {
    for (const glsl_declarator *each = declaration->declarators; each; each = each->next)
        if (!each->variable->is_constant && each->variable->initializer)
            glsl_initialize(lowering, &lowering->bindings[each->variable->index].pointer,
                            each->variable->initializer);
}

static void run_if(glsl_lowering *lowering, const glsl_statement *statement) {
    const raster_value condition = glsl_scalar_value(lowering, statement->expression);
    const uint32_t length =
        glsl_statements_length(statement->body) + glsl_statements_length(statement->otherwise);
    const glsl_tally tally = glsl_tally_begin_stretch(lowering, length);
    glsl_fork fork;
    if (glsl_fork_begin(lowering, &fork, condition, true))
        glsl_run_scope(lowering, statement->body);
    if (statement->otherwise && glsl_fork_otherwise(lowering, &fork))
        glsl_run_scope(lowering, statement->otherwise);
    glsl_fork_join(lowering, &fork);
    glsl_tally_end_stretch(lowering, length, &tally);
}

/// True where the selector equals one of the labels from `first` up to `end`.
static raster_value matches(glsl_lowering *lowering, raster_value selector,
                            const glsl_statement *first, const glsl_statement *end) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    raster_value any = TRUTH(false);
    for (const glsl_statement *each = first; each != end; each = each->next)
        if (each->kind == GLSL_LABEL && each->expression)
            any = BINARY(OR, any,
                         BINARY(INT_EQUAL, selector, BITS(each->expression->constant->bits)));
    return any;
}

/// True where the selector of a switch leads straight to the labels from `first` up to `end`.
static raster_value selects_case(glsl_lowering *lowering, const glsl_statement *statement,
                                 raster_value selector, const glsl_statement *first,
                                 const glsl_statement *end) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    for (const glsl_statement *label = first; label != end; label = label->next) {
        if (!label->expression) {
            const raster_value earlier = matches(lowering, selector, statement->body, first);
            return UNARY(NOT, BINARY(OR, earlier, matches(lowering, selector, end, NULL)));
        }
    }
    return matches(lowering, selector, first, end);
}

/// Each case is a branch of its own. Between cases, the flag for `break` says the opposite: that
/// the lane falls through to the next.
static void run_switch(glsl_lowering *lowering, const glsl_statement *statement) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    const raster_value selector = glsl_scalar_value(lowering, statement->expression);
    const size_t outer_cells = lowering->cells.count;
    allocate_scope(lowering, statement->body);
    for (const glsl_statement *label = statement->body, *next; label; label = next) {
        const glsl_statement *body = label;
        while (body->kind == GLSL_LABEL)
            body = body->next;
        for (next = body; next && next->kind != GLSL_LABEL;)
            next = next->next;

        const raster_value selected = selects_case(lowering, statement, selector, label, body);
        const raster_value entering = BINARY(OR, lowering->cells.items[GLSL_BROKE], selected);
        glsl_set_flag(lowering, GLSL_BROKE, false);
        glsl_fork fork;
        if (glsl_fork_begin(lowering, &fork, entering, true)) {
            clear_jumps(lowering);
            run_list(lowering, body);
            const raster_value falls_through = has_not_jumped(lowering);
            lowering->cells.items[GLSL_BROKE] = falls_through;
        }
        glsl_fork_join(lowering, &fork);
    }
    glsl_set_flag(lowering, GLSL_BROKE, false);
    lowering->cells.count = outer_cells;
}

static void run_return(glsl_lowering *lowering, const glsl_statement *statement) {
    if (statement->expression)
        glsl_initialize(lowering, &lowering->result, statement->expression);
    glsl_set_flag(lowering, GLSL_RETURNED, true);
}

void glsl_run_statement(glsl_lowering *lowering, const glsl_statement *statement) {
    switch (statement->kind) {
    case GLSL_EVALUATION: glsl_run_expression(lowering, statement->expression); break;
    case GLSL_DECLARATION: run_declaration(lowering, statement->declaration); break;
    case GLSL_COMPOUND: glsl_run_scope(lowering, statement->body); break;
    case GLSL_IF: run_if(lowering, statement); break;
    case GLSL_SWITCH: run_switch(lowering, statement); break;
    case GLSL_LOOP: glsl_run_loop(lowering, statement); break;
    case GLSL_BREAK: glsl_set_flag(lowering, GLSL_BROKE, true); break;
    case GLSL_CONTINUE: glsl_set_flag(lowering, GLSL_CONTINUED, true); break;
    case GLSL_RETURN: run_return(lowering, statement); break;
    case GLSL_DISCARD:
        glsl_set_flag(lowering, GLSL_DISCARDED, true);
        glsl_tally_discards(lowering);
        break;
    default: break; // The rest speak only to the checker.
    }
}
