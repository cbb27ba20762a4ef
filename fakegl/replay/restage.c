// Turning a stored call back into arguments that GL can take.
#include "replay/restage.h"

enum {
    /// Each query gets room for this many values, and is told of no more.
    MAX_ANSWERS = 1 << 14,
    /// No call is given more memory behind one pointer.
    MAX_STAGED_SIZE = INT32_MAX,
};

static assay_status mismatch(const fakegl_stage *stage) {
    return fakegl_input_corrupt(&stage->trace->input, "a call's data does not fit its arguments");
}

static assay_status take_room(fakegl_stage *stage, uint64_t size, void **room) {
    if (size > MAX_STAGED_SIZE)
        return mismatch(stage);
    *room = assay_arena_take(&stage->arena, size + 1, FAKEGL_DATA_ALIGNMENT);
    return *room ? ASSAY_OK : assay_fail_memory(stage->trace->input.error);
}

/// An address from which `layout` leads to the rows at `first_row`.
static void *base_of(const void *first_row, const fakegl_layout *layout) {
    return (void *)((uintptr_t)first_row - layout->offset);
}

static assay_status lay_out(fakegl_stage *stage, const fakegl_pointee *data,
                            const fakegl_layout *layout, void **pointer) {
    if (data->form != FAKEGL_POINTER_BYTES || data->size != fakegl_layout_size(layout))
        return mismatch(stage);
    if (fakegl_layout_is_tight(layout) && (uintptr_t)data->bytes % FAKEGL_DATA_ALIGNMENT == 0) {
        *pointer = base_of(data->bytes, layout);
        return ASSAY_OK;
    }
    void *rows = NULL;
    ASSAY_TRY(take_room(stage, fakegl_layout_span(layout), &rows));
    fakegl_scatter(layout, data->bytes, rows);
    *pointer = base_of(rows, layout);
    return ASSAY_OK;
}

static assay_status copy_terminated(fakegl_stage *stage, const fakegl_pointee *data, void **copy) {
    if (data->form != FAKEGL_POINTER_BYTES)
        return mismatch(stage);
    *copy = assay_arena_copy(&stage->arena, data->bytes, data->size);
    return *copy ? ASSAY_OK : assay_fail_memory(stage->trace->input.error);
}

static assay_status split_strings(fakegl_stage *stage, const fakegl_pointee *data, int64_t count,
                                  void **pointer) {
    void *joined = NULL;
    ASSAY_TRY(copy_terminated(stage, data, &joined));
    if ((uint64_t)count > data->size)
        return mismatch(stage);
    ASSAY_TRY(take_room(stage, (uint64_t)count * sizeof(char *), pointer));
    const char **strings = *pointer;
    uint64_t at = 0;
    for (int64_t i = 0; i < count; i++) {
        if (at >= data->size)
            return mismatch(stage);
        strings[i] = (const char *)joined + at;
        at += strlen(strings[i]) + 1;
    }
    return ASSAY_OK;
}

/// Whether GL takes NULL there without following it.
static bool may_be_null(const fakegl_context *context, fakegl_call_id id,
                        const fakegl_argument *arguments, size_t position) {
    const fakegl_parameter *parameter = &fakegl_functions[id].parameters[position];
    switch (parameter->shape) {
    case FAKEGL_SHAPE_PIXELS:
    case FAKEGL_SHAPE_COMPRESSED: return true;
    case FAKEGL_SHAPE_STRING: return parameter->counter >= 0;
    case FAKEGL_SHAPE_STRINGS:
        return id == FAKEGL_CALL_SHADER_SOURCE || arguments[parameter->counter].integer == 0;
    default:
        return id == FAKEGL_CALL_BUFFER_DATA || id == FAKEGL_CALL_BUFFER_SUB_DATA ||
               fakegl_layout_of(context, id, arguments, position).row_size == 0;
    }
}

static assay_status stage_input(fakegl_stage *stage, fakegl_context *context,
                                const fakegl_past_call *call, fakegl_argument *arguments,
                                size_t position) {
    const fakegl_parameter *parameter = &fakegl_functions[call->id].parameters[position];
    const fakegl_pointee *data = &call->pointees[position];
    const int64_t count = parameter->counter >= 0 ? arguments[parameter->counter].integer : -1;
    void **pointer = &arguments[position].pointer;
    if (data->form == FAKEGL_POINTER_NULL)
        return may_be_null(context, call->id, arguments, position) ? ASSAY_OK : mismatch(stage);
    if (parameter->shape == FAKEGL_SHAPE_STRINGS)
        return split_strings(stage, data, count, pointer);
    if (parameter->shape == FAKEGL_SHAPE_STRING)
        return count <= (int64_t)data->size ? copy_terminated(stage, data, pointer)
                                            : mismatch(stage);
    const fakegl_layout layout = fakegl_layout_of(context, call->id, arguments, position);
    if (parameter->shape != FAKEGL_SHAPE_NEW_NAMES)
        return lay_out(stage, data, &layout, pointer);
    return data->size == layout.row_size ? copy_terminated(stage, data, pointer) : mismatch(stage);
}

static assay_status stage_pointer(fakegl_stage *stage, fakegl_context *context,
                                  const fakegl_past_call *call, fakegl_argument *arguments,
                                  size_t position) {
    const fakegl_shape shape = fakegl_functions[call->id].parameters[position].shape;
    const fakegl_pointee *data = &call->pointees[position];
    void **pointer = &arguments[position].pointer;
    const bool is_offset = data->form == FAKEGL_POINTER_OFFSET;
    // Any real address will do for a client-side array: each draw points it at its own data.
    *pointer = is_offset ? (void *)(uintptr_t)data->size : stage;
    if (is_offset != fakegl_is_offset(context, shape, *pointer))
        return mismatch(stage);
    if (is_offset || shape == FAKEGL_SHAPE_ATTRIBUTE)
        return ASSAY_OK;
    *pointer = NULL;
    if (fakegl_shape_is_stored(shape))
        return stage_input(stage, context, call, arguments, position);
    if (shape == FAKEGL_SHAPE_OUTPUT)
        return take_room(stage, MAX_ANSWERS * sizeof(GLint64), pointer);
    if (shape != FAKEGL_SHAPE_READBACK || data->form == FAKEGL_POINTER_NULL)
        return ASSAY_OK;
    const fakegl_layout layout = fakegl_layout_of(context, call->id, arguments, position);
    void *rows = NULL;
    ASSAY_TRY(take_room(stage, fakegl_layout_span(&layout), &rows));
    *pointer = base_of(rows, &layout);
    return ASSAY_OK;
}

assay_status fakegl_stage_call(fakegl_stage *stage, fakegl_context *context,
                               const fakegl_past_call *call, fakegl_argument *arguments) {
    const fakegl_function *function = &fakegl_functions[call->id];
    memcpy(arguments, call->arguments, sizeof call->arguments);
    for (size_t i = 0; i < function->parameter_count; i++)
        if (function->parameters[i].shape != FAKEGL_SHAPE_VALUE)
            ASSAY_TRY(stage_pointer(stage, context, call, arguments, i));
    for (size_t i = 0; i < function->parameter_count; i++) {
        const fakegl_parameter *parameter = &function->parameters[i];
        if (parameter->shape == FAKEGL_SHAPE_OUTPUT && parameter->counter >= 0) {
            int64_t *capacity = &arguments[parameter->counter].integer;
            *capacity = ASSAY_MIN(*capacity, MAX_ANSWERS);
        }
    }
    return ASSAY_OK;
}

assay_status fakegl_stage_vertices(fakegl_stage *stage, const fakegl_trace_record *record) {
    if (record->values[0] >= FAKEGL_MAX_VERTEX_ATTRIBUTES)
        return mismatch(stage);
    void *copy = NULL;
    ASSAY_TRY(copy_terminated(stage, &record->payload, &copy));
    stage->arrays[record->values[0]] =
        (fakegl_pointee){FAKEGL_POINTER_BYTES, copy, record->payload.size};
    return ASSAY_OK;
}

assay_status fakegl_stage_client_arrays(fakegl_stage *stage, fakegl_context *context,
                                        fakegl_call_id id, const fakegl_argument *arguments,
                                        uint32_t *attributes) {
    fakegl_layout layouts[FAKEGL_MAX_VERTEX_ATTRIBUTES];
    *attributes = fakegl_client_arrays(context, id, arguments, layouts);
    for (uint32_t rest = *attributes; rest; rest &= rest - 1) {
        const int location = __builtin_ctz(rest);
        void *pointer = NULL;
        ASSAY_TRY(lay_out(stage, &stage->arrays[location], &layouts[location], &pointer));
        context->vertex_array->attributes[location].pointer = pointer;
    }
    return ASSAY_OK;
}

void fakegl_stage_reset(fakegl_stage *stage) {
    assay_arena_reset(&stage->arena);
    memset(stage->arrays, 0, sizeof stage->arrays);
}
