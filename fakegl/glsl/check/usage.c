// What a whole shader does: which functions main calls, and which globals those use.
#include "glsl/check/checker.h"

/// How far the search through the calls is with a function.
typedef enum visit {
    UNVISITED,
    IN_PROGRESS,
    VISITED,
} visit;

void glsl_add_mention(glsl_checker *checker, glsl_mention mention) {
    mention.is_reachable = checker->is_reachable;
    GLSL_PUSH(checker->job, &checker->mentions, mention);
}

/// Visits all that a function calls, and gives one of those that has no body, or NULL.
static const glsl_function *follow_calls(glsl_checker *checker, const glsl_function *function,
                                         visit *visits) {
    const glsl_function *missing = function->body ? NULL : function;
    visits[function->index] = IN_PROGRESS;
    for (uint32_t i = function->mentions.first; i < function->mentions.end; i++) {
        const glsl_mention *call = &checker->mentions.items[i];
        if (call->callee && visits[call->callee->index] == IN_PROGRESS)
            GLSL_FAIL(checker, call->place, "'%s' comes to call itself, and GLSL has no recursion",
                      call->callee->name);
        if (call->callee && visits[call->callee->index] == UNVISITED) {
            const glsl_function *found = follow_calls(checker, call->callee, visits);
            missing = found ? found : missing;
        }
    }
    visits[function->index] = VISITED;
    return missing;
}

typedef ASSAY_ARRAY(const glsl_variable *) variable_list;

static void list_global(glsl_checker *checker, glsl_variable *global, variable_list *globals) {
    if (!global->is_listed)
        GLSL_PUSH(checker->job, globals, global);
    global->is_listed = true;
}

/// Locations go by this order, and stored traces hold locations, so it cannot change: the order in
/// which the functions that are called, as they stand in the source, first name the globals; then
/// the others, as they are declared.
static void list_globals(glsl_checker *checker, const visit *visits) {
    variable_list globals = {0};
    for (size_t i = 0; i < checker->definitions.count; i++) {
        const glsl_function *function = checker->definitions.items[i];
        for (uint32_t k = function->mentions.first;
             visits[function->index] == VISITED && k < function->mentions.end; k++) {
            const glsl_mention *mention = &checker->mentions.items[k];
            if (mention->variable && mention->variable->storage != GLSL_LOCAL) {
                list_global(checker, mention->variable, &globals);
                mention->variable->is_active |= mention->is_reachable;
            }
        }
    }
    for (size_t i = 0; i < checker->globals.count; i++) {
        glsl_variable *global = checker->globals.items[i];
        global->is_invariant |= checker->unit->is_all_invariant && global->storage == GLSL_OUTPUT;
        list_global(checker, global, &globals);
    }
    checker->unit->globals = GLSL_KEEP_ITEMS(checker->job, &globals);
    checker->unit->global_count = (uint32_t)globals.count;
}

static void check_color_outputs(glsl_checker *checker) {
    const glsl_variable *color = glsl_find_global(checker->unit, "gl_FragColor");
    const glsl_variable *data = glsl_find_global(checker->unit, "gl_FragData");
    if (!color || !color->is_written)
        return;
    for (size_t i = 0; i < checker->mentions.count; i++)
        if (checker->mentions.items[i].variable == data && checker->mentions.items[i].is_write)
            GLSL_FAIL(checker, checker->mentions.items[i].place,
                      "a shader cannot write both gl_FragColor and gl_FragData");
}

void glsl_check_usage(glsl_checker *checker) {
    glsl_unit *unit = checker->unit;
    visit *visits = GLSL_BORROW(checker->job, visit, unit->function_count);
    const glsl_function *missing = unit->main ? follow_calls(checker, unit->main, visits) : NULL;
    unit->missing = missing ? missing->name : NULL;
    list_globals(checker, visits);

    for (size_t i = 0; i < checker->definitions.count; i++)
        if (visits[checker->definitions.items[i]->index] == UNVISITED)
            follow_calls(checker, checker->definitions.items[i], visits);
    check_color_outputs(checker);
    unit->mentions = GLSL_KEEP_ITEMS(checker->job, &checker->mentions);
}
