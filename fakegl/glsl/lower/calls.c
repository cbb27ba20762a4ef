// Calls of the shader's own functions.
//
// GLSL copies arguments in and out. An array is not copied where no shader could tell, so that a
// callee indexes a uniform, a constant or its caller's scratch memory in place.
#include "glsl/lower/lowering.h"

/// Whether the callee of `call` can work on argument `index` itself.
static bool can_share(glsl_lowering *lowering, const glsl_expression *call, uint32_t index) {
    const glsl_variable *parameter = call->function->parameters[index];
    const glsl_expression *argument = call->operands[index];
    const glsl_variable *root = glsl_root_of(argument);
    if (!(parameter->type->contents & GLSL_ARRAYS) ||
        (parameter->is_written && !parameter->is_copied_out))
        return false;
    if (argument->constant || (root && root->is_read_only))
        return true;
    if (!root || root->storage != GLSL_LOCAL)
        return false;

    // Nothing else may change a local from here to the end of the call, or see it change.
    glsl_spend(lowering, call->operand_count);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const bool is_changed =
            parameter->is_copied_out || call->function->parameters[i]->is_copied_out;
        if ((i > index && call->operands[i]->has_effects) ||
            (i != index && is_changed && glsl_root_of(call->operands[i]) == root))
            return false;
    }
    return true;
}

static glsl_argument take_argument(glsl_lowering *lowering, const glsl_expression *call,
                                   uint32_t index) {
    const glsl_variable *parameter = call->function->parameters[index];
    glsl_argument argument = {glsl_locate(lowering, call->operands[index]),
                              .is_shared = can_share(lowering, call, index)};
    argument.copy = lowering->stack.count;
    if (parameter->is_copied_in && !argument.is_shared)
        glsl_load(lowering, &argument.pointer);
    return argument;
}

static void bind_parameter(glsl_lowering *lowering, const glsl_variable *parameter,
                           const glsl_argument *argument) {
    if (argument->is_shared) {
        lowering->bindings[parameter->index].pointer = argument->pointer;
        if (!parameter->is_copied_in)
            glsl_clear(lowering, &argument->pointer);
        return;
    }
    const glsl_pointer *pointer = glsl_allocate(lowering, parameter);
    if (parameter->is_copied_in)
        glsl_store(lowering, pointer, argument->copy);
}

static void copy_out(glsl_lowering *lowering, const glsl_variable *parameter,
                     const glsl_argument *argument) {
    const size_t first = lowering->stack.count;
    glsl_load(lowering, &lowering->bindings[parameter->index].pointer);
    glsl_store(lowering, &argument->pointer, first);
    lowering->stack.count = first;
}

void glsl_run_function(glsl_lowering *lowering, const glsl_function *function) {
    const glsl_pointer outer_result = lowering->result;
    lowering->result = glsl_new_cells(lowering, function->result);
    glsl_run_scope(lowering, function->body->body);
    glsl_set_flag(lowering, GLSL_RETURNED, false);
    glsl_load(lowering, &lowering->result);
    lowering->cells.count = lowering->result.offset;
    lowering->result = outer_result;
}

void glsl_push_call(glsl_lowering *lowering, const glsl_expression *call) {
    glsl_variable *const *parameters = call->function->parameters;
    const size_t first = lowering->arguments.count, outer_cells = lowering->cells.count;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const glsl_argument argument = take_argument(lowering, call, i);
        GLSL_PUSH(lowering->job, &lowering->arguments, argument);
    }
    for (uint32_t i = 0; i < call->operand_count; i++)
        bind_parameter(lowering, parameters[i], &lowering->arguments.items[first + i]);

    glsl_run_function(lowering, call->function);

    for (uint32_t i = 0; i < call->operand_count; i++)
        if (parameters[i]->is_copied_out && !lowering->arguments.items[first + i].is_shared)
            copy_out(lowering, parameters[i], &lowering->arguments.items[first + i]);
    lowering->arguments.count = first;
    lowering->cells.count = outer_cells;
}
