// Statements, and which of them control can get to.
#include "glsl/check/checker.h"

enum {
    MAX_LABELS = 4096
};

static void check_statement(glsl_checker *checker, glsl_statement *statement);

/// Checks the one statement that an if or a loop governs, in a scope of its own.
static void check_governed(glsl_checker *checker, glsl_statement *statement, glsl_scope_kind kind) {
    const glsl_scope outer = glsl_open_scope(checker, kind);
    if (statement->kind == GLSL_COMPOUND) {
        statement->is_reachable = checker->is_reachable;
        glsl_check_statements(checker, statement->body);
    } else {
        check_statement(checker, statement);
    }
    glsl_close_scope(checker, outer);
}

static bool only_names_a_variable(const glsl_expression *expression) {
    return expression->kind == GLSL_VARIABLE ||
           (expression->kind == GLSL_SWIZZLE && only_names_a_variable(expression->operands[0]));
}

static void check_evaluation(glsl_checker *checker, glsl_expression *expression) {
    const size_t first = checker->mentions.count;
    glsl_check_expression(checker, expression);
    // Nothing is read, so this does not make a uniform active.
    for (size_t i = first; only_names_a_variable(expression) && i < checker->mentions.count; i++)
        checker->mentions.items[i].is_reachable = false;
}

static void check_if(glsl_checker *checker, glsl_statement *statement) {
    glsl_check_condition(checker, statement->expression);
    check_governed(checker, statement->body, GLSL_SCOPE_PLAIN);
    const bool first_arm_ends = checker->is_reachable;
    checker->is_reachable = statement->is_reachable;
    if (statement->otherwise)
        check_governed(checker, statement->otherwise, GLSL_SCOPE_PLAIN);
    checker->is_reachable |= first_arm_ends;
}

/// The labels of a switch so far.
typedef struct label_set {
    ASSAY_ARRAY(uint32_t) values;
    bool has_default;
} label_set;

static void check_label(glsl_checker *checker, glsl_statement *label, const glsl_type *type,
                        label_set *labels) {
    if (!label->next)
        GLSL_FAIL(checker, label->place, "a label needs a statement after it");
    if (!label->expression) {
        if (labels->has_default)
            GLSL_FAIL(checker, label->place, "the switch already has a default");
        labels->has_default = true;
        return;
    }
    const int64_t value = glsl_check_constant_integer(checker, label->expression, "a case");
    if (label->expression->type != type)
        GLSL_FAIL(checker, label->expression->place, "the switch is on %s, but this case is %s",
                  type->name, label->expression->type->name);
    if (labels->values.count == MAX_LABELS)
        GLSL_FAIL(checker, label->place, "the switch has more than %d cases", MAX_LABELS);
    glsl_charge(checker->job, labels->values.count / 16);
    for (size_t i = 0; i < labels->values.count; i++)
        if (labels->values.items[i] == (uint32_t)value)
            GLSL_FAIL(checker, label->place, "the switch already has a case %lld",
                      (long long)value);
    GLSL_PUSH(checker->job, &labels->values, (uint32_t)value);
}

static void check_switch(glsl_checker *checker, glsl_statement *statement) {
    const glsl_expression *selector = statement->expression;
    glsl_check_expression(checker, statement->expression);
    if (!glsl_is_scalar(selector->type, GLSL_INTEGERS))
        GLSL_FAIL(checker, selector->place, "a switch is on an int or a uint, not on %s",
                  selector->type->name);
    if (statement->body && statement->body->kind != GLSL_LABEL)
        GLSL_FAIL(checker, statement->body->place, "a switch has to start with a label");

    const glsl_scope outer = glsl_open_scope(checker, GLSL_SCOPE_PLAIN);
    glsl_jump_target *const outer_target = checker->break_target, end = {0};
    label_set labels = {0};
    checker->break_target = &end;
    for (glsl_statement *each = statement->body; each; each = each->next) {
        if (each->kind == GLSL_LABEL) {
            checker->is_reachable = statement->is_reachable;
            check_label(checker, each, selector->type, &labels);
        } else {
            check_statement(checker, each);
        }
    }
    checker->break_target = outer_target;
    checker->is_reachable |= end.is_reached || (statement->is_reachable && !labels.has_default);
    glsl_close_scope(checker, outer);
}

/// Turns the condition `bool name = value` into a variable, and the expression `name = value`.
static void check_condition_variable(glsl_checker *checker, glsl_statement *loop) {
    glsl_declarator *declarator = loop->declaration->declarators;
    glsl_check_variables(checker, loop->declaration);
    glsl_variable *variable = declarator->variable;
    if (!glsl_is_scalar(variable->type, GLSL_BOOLS))
        GLSL_FAIL(checker, declarator->place, "a condition has to be one bool, not %s",
                  variable->type->name);
    if (variable->is_constant) {
        loop->expression = declarator->initializer;
        return;
    }
    glsl_expression **operands = GLSL_KEEP(checker->job, glsl_expression *, 2);
    operands[0] = GLSL_KEEP(checker->job, glsl_expression, 1);
    operands[1] = declarator->initializer;
    *operands[0] = (glsl_expression){GLSL_VARIABLE, .variable = variable, .type = variable->type};
    loop->expression = GLSL_KEEP(checker->job, glsl_expression, 1);
    *loop->expression =
        (glsl_expression){GLSL_ASSIGNMENT,    GLSL_TOKEN_ASSIGN,      .operands = operands,
                          .operand_count = 2, .type = variable->type, .has_effects = true};
    variable->initializer = NULL;
    glsl_check_target(checker, operands[0]);
}

/// Returns whether control gets to the condition.
static bool check_loop_condition(glsl_checker *checker, glsl_statement *loop) {
    if (loop->declaration)
        check_condition_variable(checker, loop);
    else if (loop->expression)
        glsl_check_condition(checker, loop->expression);
    return loop->expression && checker->is_reachable;
}

static void check_loop(glsl_checker *checker, glsl_statement *loop) {
    const glsl_scope outer = glsl_open_scope(checker, GLSL_SCOPE_PLAIN);
    if (loop->start)
        check_statement(checker, loop->start);
    loop->loop_index = checker->unit->loop_count++;
    loop->mentions.first = (uint32_t)checker->mentions.count;
    bool may_end = !loop->tests_last && check_loop_condition(checker, loop);
    loop->first_inner_variable = checker->unit->variable_count;

    glsl_jump_target *const outer_break = checker->break_target, end = {0};
    glsl_jump_target *const outer_continue = checker->continue_target, step = {0};
    checker->break_target = &end;
    checker->continue_target = &step;
    check_governed(checker, loop->body, GLSL_SCOPE_LOOP_BODY);
    checker->break_target = outer_break;
    checker->continue_target = outer_continue;

    checker->is_reachable |= step.is_reached;
    if (loop->step)
        glsl_check_expression(checker, loop->step);
    may_end |= loop->tests_last && check_loop_condition(checker, loop);
    loop->repeats = checker->is_reachable;
    loop->mentions.end = (uint32_t)checker->mentions.count;
    checker->is_reachable = may_end || end.is_reached;
    glsl_close_scope(checker, outer);
}

static void check_return(glsl_checker *checker, const glsl_statement *statement) {
    const glsl_function *function = checker->function;
    if (statement->expression)
        glsl_check_expression(checker, statement->expression);
    const glsl_type *given = statement->expression ? statement->expression->type : &glsl_void;
    if (statement->expression && function->result->shape == GLSL_VOID)
        GLSL_FAIL(checker, statement->place, "'%s' is void, so it cannot return a value",
                  function->name);
    if (!glsl_same_type(given, function->result))
        GLSL_FAIL(checker, statement->place, "'%s' has to return %s, not %s", function->name,
                  function->result->name, given->name);
    checker->has_return = true;
}

static void check_jump(glsl_checker *checker, const glsl_statement *jump) {
    if (jump->kind == GLSL_RETURN) {
        check_return(checker, jump);
    } else if (jump->kind == GLSL_DISCARD) {
        if (checker->language->stage != RASTER_STAGE_FRAGMENT)
            GLSL_FAIL(checker, jump->place, "only a fragment shader can discard");
    } else {
        const bool breaks = jump->kind == GLSL_BREAK;
        glsl_jump_target *target = breaks ? checker->break_target : checker->continue_target;
        if (!target)
            GLSL_FAIL(checker, jump->place, "'%s' is not inside a loop%s",
                      breaks ? "break" : "continue", breaks ? " or a switch" : "");
        target->is_reached |= checker->is_reachable;
    }
    checker->is_reachable = false;
}

static void check_statement(glsl_checker *checker, glsl_statement *statement) {
    statement->is_reachable = checker->is_reachable;
    switch (statement->kind) {
    case GLSL_EVALUATION:
        if (statement->expression)
            check_evaluation(checker, statement->expression);
        break;
    case GLSL_DECLARATION: glsl_check_variables(checker, statement->declaration); break;
    case GLSL_COMPOUND: check_governed(checker, statement, GLSL_SCOPE_PLAIN); break;
    case GLSL_IF: check_if(checker, statement); break;
    case GLSL_SWITCH: check_switch(checker, statement); break;
    case GLSL_LABEL:
        GLSL_FAIL(checker, statement->place, "a label has to stand directly in a switch");
    case GLSL_LOOP: check_loop(checker, statement); break;
    case GLSL_BREAK:
    case GLSL_CONTINUE:
    case GLSL_RETURN:
    case GLSL_DISCARD: check_jump(checker, statement); break;
    case GLSL_FUNCTION: glsl_check_function(checker, statement); break;
    case GLSL_DEFAULT_PRECISION:
        glsl_check_default_precision(checker, statement->declaration);
        break;
    case GLSL_DEFAULT_LAYOUT: glsl_check_default_layout(checker, statement->declaration); break;
    case GLSL_INVARIANCE: glsl_check_invariance(checker, statement->declaration); break;
    }
}

void glsl_check_statements(glsl_checker *checker, glsl_statement *first) {
    for (glsl_statement *statement = first; statement; statement = statement->next)
        check_statement(checker, statement);
}

void glsl_check(glsl_compilation *compilation, glsl_statement *first) {
    glsl_checker checker = {
        .compilation = compilation,
        .job = &compilation->job,
        .unit = compilation->unit,
        .language = &compilation->unit->language,
        .default_packing = GLSL_SHARED,
        .default_order = GLSL_COLUMN_MAJOR,
        .is_reachable = true,
        .arithmetic = {&compilation->job},
    };
    glsl_declare_built_ins(&checker);
    glsl_open_scope(&checker, GLSL_SCOPE_PLAIN); // It stays open, for the link to look into.
    glsl_check_statements(&checker, first);
    glsl_check_usage(&checker);
}
