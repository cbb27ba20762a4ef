// The records of a trace, decoded one at a time. Nothing in the file is trusted.
#include "replay/reader.h"

#include "record/entry.h"

#include "profile/profile.h"
#include "record/state.h"

#include <stdio.h>

assay_status fakegl_trace_open(const char *path, fakegl_trace **trace, assay_error *error) {
    *trace = NULL;
    if (!path)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "a trace needs a path");
    fakegl_trace *opened = ASSAY_NEW(fakegl_trace);
    if (!opened)
        return assay_fail_memory(error);
    const assay_status status = fakegl_input_open(&opened->input, path, error);
    if (status == ASSAY_OK)
        *trace = opened;
    else
        fakegl_trace_close(opened);
    return status;
}

void fakegl_trace_close(fakegl_trace *trace) {
    if (!trace)
        return;
    fakegl_input_close(&trace->input);
    ASSAY_ARRAY_FREE(&trace->chunk);
    ASSAY_ARRAY_FREE(&trace->functions);
    for (size_t i = 0; i < trace->callers.count; i++)
        assay_free(trace->callers.items[i]);
    ASSAY_ARRAY_FREE(&trace->callers);
    assay_text_free(&trace->text);
    assay_free(trace);
}

bool fakegl_trace_is_complete(const fakegl_trace *trace) {
    return trace->input.is_complete;
}

/// NULL if the chunk has not so many left.
static const uint8_t *take(fakegl_trace *trace, uint64_t size) {
    trace->overran |= size > trace->chunk.count - trace->cursor;
    if (trace->overran)
        return NULL;
    trace->cursor += size;
    return trace->chunk.items + trace->cursor - size;
}

static uint64_t take_number(fakegl_trace *trace) {
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const uint8_t *byte = take(trace, 1);
        if (!byte)
            break;
        number |= (uint64_t)(*byte & 0x7f) << shift;
        if (*byte < 0x80)
            return number;
    }
    trace->overran = true;
    return 0;
}

/// Narrows the value to its parameter's type, so that it means here what it will mean to GL.
static fakegl_argument take_value(fakegl_trace *trace, const fakegl_parameter *parameter) {
    fakegl_argument value = {0};
    if (parameter->scalar == FAKEGL_SCALAR_FLOAT) {
        const uint8_t *bytes = take(trace, sizeof value.real);
        if (bytes)
            memcpy(&value.real, bytes, sizeof value.real);
        return value;
    }
    const uint64_t zigzag = take_number(trace);
    value.integer = (int64_t)(zigzag >> 1 ^ -(zigzag & 1));
    switch (parameter->scalar) {
    case FAKEGL_SCALAR_INT64:
    case FAKEGL_SCALAR_SYNC: break;
    case FAKEGL_SCALAR_INT:
    case FAKEGL_SCALAR_INT_OR_ENUM:
    case FAKEGL_SCALAR_LOCATION: value.integer = (int32_t)value.integer; break;
    default: value.integer = (uint32_t)value.integer; break;
    }
    return value;
}

static assay_status take_pointee(fakegl_trace *trace, fakegl_pointee *pointee) {
    const uint64_t form = take_number(trace);
    *pointee = (fakegl_pointee){(fakegl_pointer_form)ASSAY_MIN(form, FAKEGL_POINTER_BYTES)};
    trace->overran |= form > FAKEGL_POINTER_STORED;
    if (form >= FAKEGL_POINTER_OFFSET)
        pointee->size = take_number(trace);
    if (form == FAKEGL_POINTER_BYTES)
        pointee->bytes = take(trace, pointee->size);
    if (form != FAKEGL_POINTER_STORED)
        return ASSAY_OK;
    const uint64_t position = take_number(trace);
    return trace->overran
               ? ASSAY_OK
               : fakegl_input_data(&trace->input, position, pointee->size, &pointee->bytes);
}

static assay_status take_call(fakegl_trace *trace, uint64_t code, fakegl_past_call *call) {
    if (code / 2 >= trace->functions.count)
        return fakegl_input_corrupt(&trace->input, "a call is to a function that is not defined");
    *call = (fakegl_past_call){.id = trace->functions.items[code / 2]};
    const fakegl_function *function = &fakegl_functions[call->id];
    for (size_t i = 0; i < function->parameter_count; i++) {
        if (function->parameters[i].shape == FAKEGL_SHAPE_VALUE)
            call->arguments[i] = take_value(trace, &function->parameters[i]);
        else
            ASSAY_TRY(take_pointee(trace, &call->pointees[i]));
    }
    if (code % 2) {
        call->error = (uint32_t)take_number(trace);
        trace->overran |= call->error < GL_INVALID_ENUM || call->error > GL_CONTEXT_LOST_KHR;
    } else if (fakegl_result_wire_type(function) != FAKEGL_WIRE_NONE) {
        call->result = take_value(trace, &function->result);
    }
    trace->calls++;
    return ASSAY_OK;
}

static assay_status take_event(fakegl_trace *trace, fakegl_trace_record *record) {
    record->value_count = take_number(trace);
    trace->overran |= record->value_count > FAKEGL_MAX_EVENT_VALUES;
    for (size_t i = 0; i < FAKEGL_MAX_EVENT_VALUES; i++)
        record->values[i] = i < record->value_count ? take_number(trace) : 0;
    ASSAY_TRY(take_pointee(trace, &record->payload));
    if (record->payload.form != FAKEGL_POINTER_BYTES)
        record->payload = (fakegl_pointee){FAKEGL_POINTER_BYTES, "", 0};
    return ASSAY_OK;
}

static void copy_text(char text[FAKEGL_TEXT_SIZE], const void *bytes, uint64_t size) {
    snprintf(text, FAKEGL_TEXT_SIZE, "%.*s", (int)ASSAY_MIN(size, FAKEGL_TEXT_SIZE),
             (const char *)bytes);
}

static assay_status define_function(fakegl_trace *trace, const fakegl_trace_record *record) {
    char name[FAKEGL_TEXT_SIZE];
    copy_text(name, record->payload.bytes, record->payload.size);
    const fakegl_call_id id = fakegl_find_function(name);
    if (id == FAKEGL_CALL_COUNT)
        return assay_fail(trace->input.error, ASSAY_ERROR_UNSUPPORTED,
                          "%s: the trace calls %s, which this Assay lacks; a newer one wrote it",
                          trace->input.path, name);
    const fakegl_function *function = &fakegl_functions[id];
    bool agrees = record->value_count == function->parameter_count + 1u &&
                  record->values[0] == fakegl_result_wire_type(function);
    for (size_t i = 0; i < function->parameter_count; i++)
        agrees &= record->values[i + 1] == fakegl_wire_type_of(&function->parameters[i]);
    if (!agrees)
        return fakegl_input_corrupt(&trace->input, "a function has the wrong arguments");
    return ASSAY_PUSH(&trace->functions, id) ? ASSAY_OK : assay_fail_memory(trace->input.error);
}

static void define_counters(fakegl_trace *trace, const fakegl_pointee *names) {
    trace->counter_count = 0;
    for (uint64_t at = 0; at < names->size && trace->counter_count < FAKEGL_MAX_EVENT_VALUES - 1;) {
        char name[FAKEGL_TEXT_SIZE];
        copy_text(name, (const char *)names->bytes + at, names->size - at);
        at += strlen(name) + 1;
        int *place = &trace->counter_places[trace->counter_count++];
        *place = -1;
        for (int i = 0; fakegl_counter_name((size_t)i); i++)
            if (strcmp(name, fakegl_counter_name((size_t)i)) == 0)
                *place = i;
    }
}

bool fakegl_trace_has_counter(const fakegl_trace *trace, size_t index) {
    for (size_t i = 0; i < trace->counter_count; i++)
        if (trace->counter_places[i] == (int)index)
            return true;
    return false;
}

static void read_counters(fakegl_trace *trace, const uint64_t *values) {
    for (size_t i = 0; i < trace->counter_count; i++)
        if (trace->counter_places[i] >= 0)
            *fakegl_counter_at(&trace->counters, (size_t)trace->counter_places[i]) = values[i];
}

/// Version 1 names no profile: there was only the first, and its minimum form.
static void read_profile(fakegl_trace *trace, const fakegl_trace_record *options) {
    const bool is_minimum = options->values[FAKEGL_OPTION_MINIMUM_LIMITS] != 0;
    const char *first = fakegl_profile_find(FAKEGL_FIRST_PROFILE, is_minimum)->name;
    if (trace->input.version == 1)
        copy_text(trace->profile, first, strlen(first));
    else
        copy_text(trace->profile, options->payload.bytes, options->payload.size);
}

static assay_status read_caller(fakegl_trace *trace, const fakegl_trace_record *record) {
    if (record->values[0] > trace->callers.count)
        return fakegl_input_corrupt(&trace->input, "a caller is not defined");
    trace->caller = record->values[0] + 1;
    if (trace->caller <= trace->callers.count)
        return ASSAY_OK;
    char *caller =
        assay_copy_bytes(record->payload.bytes, ASSAY_MIN(record->payload.size, FAKEGL_TEXT_SIZE));
    if (caller && ASSAY_PUSH(&trace->callers, caller))
        return ASSAY_OK;
    assay_free(caller);
    trace->caller = 0;
    return assay_fail_memory(trace->input.error);
}

const char *fakegl_trace_caller(const fakegl_trace *trace, fakegl_call_id id) {
    return trace->caller && fakegl_call_paints(id) ? trace->callers.items[trace->caller - 1] : "";
}

static assay_status take_record(fakegl_trace *trace, fakegl_trace_record *record) {
    const uint64_t tag = take_number(trace);
    record->tag = (fakegl_record_tag)ASSAY_MIN(tag, FAKEGL_RECORD_CALL);
    if (tag >= FAKEGL_RECORD_CALL)
        ASSAY_TRY(take_call(trace, tag - FAKEGL_RECORD_CALL, &record->call));
    else
        ASSAY_TRY(take_event(trace, record));
    if (trace->overran || tag == 0 || (tag > FAKEGL_RECORD_CALLER && tag < FAKEGL_RECORD_CALL))
        return fakegl_input_corrupt(&trace->input, "a record is malformed");
    return ASSAY_OK;
}

assay_status fakegl_trace_read(fakegl_trace *trace, fakegl_trace_record *record) {
    trace->rule[0] = '\0';
    fakegl_input_trim(&trace->input);
    for (;;) {
        if (trace->cursor == trace->chunk.count) {
            trace->cursor = 0;
            record->tag = 0;
            ASSAY_TRY(fakegl_input_next(&trace->input, &trace->chunk));
            if (trace->chunk.count == 0)
                return ASSAY_OK;
        }
        ASSAY_TRY(take_record(trace, record));
        switch (record->tag) {
        case FAKEGL_RECORD_FUNCTION: ASSAY_TRY(define_function(trace, record)); break;
        case FAKEGL_RECORD_COUNTER_NAMES: define_counters(trace, &record->payload); break;
        case FAKEGL_RECORD_CALLER: ASSAY_TRY(read_caller(trace, record)); break;
        case FAKEGL_RECORD_RULE:
            copy_text(trace->rule, record->payload.bytes, record->payload.size);
            break;
        case FAKEGL_RECORD_OPTIONS: read_profile(trace, record); return ASSAY_OK;
        case FAKEGL_RECORD_END: read_counters(trace, record->values); break;
        case FAKEGL_RECORD_FRAME:
            read_counters(trace, record->values + 1);
            trace->frames++;
            return ASSAY_OK;
        default: return ASSAY_OK;
        }
    }
}
