// The latest calls, kept in a ring for tests to read.
#include "observe/history.h"

#include "record/state.h"
#include "registry/format.h"

#include <stdio.h>

/// Room for a 4x4 matrix, a few names or a label. Longer data is not kept.
enum {
    KEPT_BYTES = 64
};

typedef struct kept_call {
    uint64_t frame;
    fakegl_argument arguments[FAKEGL_MAX_ARGUMENTS];
    fakegl_argument result;
    uint16_t id, error;
    uint16_t offsets;     ///< A bit for each pointer that was an offset into a buffer.
    int8_t data_position; ///< The argument that `data` is of, or -1.
    uint8_t data_size;
    uint8_t data[KEPT_BYTES];
} kept_call;

struct fakegl_history {
    fakegl_listener listener;
    fakegl_recorder *recorder;
    kept_call calls[FAKEGL_KEPT_CALLS]; ///< A ring.
};

static void keep_pointee(kept_call *kept, const fakegl_entry *entry, size_t position) {
    const fakegl_shape shape = entry->function->parameters[position].shape;
    if (shape == FAKEGL_SHAPE_INDICES || shape == FAKEGL_SHAPE_ATTRIBUTE) {
        kept->offsets |= (uint16_t)(1 << position);
        return;
    }
    const void *pointer = entry->arguments[position].pointer;
    if (!pointer || entry->error || !fakegl_shape_is_array(shape) ||
        shape == FAKEGL_SHAPE_COMPRESSED)
        return;
    const size_t size = fakegl_array_size(entry->function, entry->arguments, position);
    if (size <= KEPT_BYTES) {
        kept->data_position = (int8_t)position;
        kept->data_size = (uint8_t)size;
        memcpy(kept->data, pointer, size);
    }
}

static void keep_call(fakegl_listener *self, const fakegl_entry *entry) {
    fakegl_history *history = (fakegl_history *)self;
    const fakegl_recorder *recorder = history->recorder;
    kept_call *kept = &history->calls[recorder->site.call % FAKEGL_KEPT_CALLS];
    *kept = (kept_call){.frame = recorder->site.frame,
                        .result = entry->result,
                        .id = (uint16_t)entry->id,
                        .error = (uint16_t)entry->error,
                        .data_position = -1};
    for (size_t i = 0; i < entry->function->parameter_count; i++) {
        kept->arguments[i] = entry->arguments[i];
        if (entry->function->parameters[i].shape != FAKEGL_SHAPE_VALUE)
            keep_pointee(kept, entry, i);
    }
}

assay_status fakegl_history_create(fakegl_recorder *recorder, fakegl_history **history) {
    static const fakegl_handlers handlers = {.call_ended = keep_call};
    *history = assay_reallocate(NULL, 1, sizeof **history); // Not zeroed: most pages stay unused.
    if (!*history)
        return assay_fail_memory(recorder->options.error);
    (*history)->recorder = recorder;
    fakegl_listen(recorder, &(*history)->listener, &handlers);
    return ASSAY_OK;
}

void fakegl_history_destroy(fakegl_history *history) {
    if (history)
        fakegl_stop_listening(history->recorder, &history->listener);
    assay_free(history);
}

static fakegl_pointee pointee_of(const kept_call *kept, size_t position) {
    const uintptr_t address = (uintptr_t)kept->arguments[position].pointer;
    if (kept->offsets >> position & 1)
        return (fakegl_pointee){FAKEGL_POINTER_OFFSET, NULL, address};
    if (kept->data_position == (int)position)
        return (fakegl_pointee){FAKEGL_POINTER_BYTES, kept->data, kept->data_size};
    return (fakegl_pointee){address ? FAKEGL_POINTER_OPAQUE : FAKEGL_POINTER_NULL};
}

static void describe(const kept_call *kept, uint64_t index, fakegl_call *call) {
    const fakegl_function *function = &fakegl_functions[kept->id];
    fakegl_past_call past = {.id = kept->id, .result = kept->result, .error = kept->error};
    *call = (fakegl_call){index, kept->frame, function->name, function->parameter_count};
    for (size_t i = 0; i < function->parameter_count; i++) {
        const fakegl_argument argument = past.arguments[i] = kept->arguments[i];
        if (function->parameters[i].shape != FAKEGL_SHAPE_VALUE) {
            past.pointees[i] = pointee_of(kept, i);
            call->arguments[i] = kept->offsets >> i & 1 ? (double)past.pointees[i].size : 0;
        } else if (function->parameters[i].scalar == FAKEGL_SCALAR_FLOAT) {
            call->arguments[i] = argument.real;
        } else {
            call->arguments[i] = (double)argument.integer;
        }
    }
    assay_text text = {0};
    fakegl_format_call(&text, &past);
    snprintf(call->text, sizeof call->text, "%s", assay_text_string(&text));
    assay_text_free(&text);
}

bool fakegl_history_find(const fakegl_history *history, uint64_t index, fakegl_call *call) {
    const uint64_t calls = history->recorder->counters.calls;
    const bool is_kept = index >= 1 && index <= calls && calls - index < FAKEGL_KEPT_CALLS;
    if (is_kept)
        describe(&history->calls[index % FAKEGL_KEPT_CALLS], index, call);
    return is_kept;
}
