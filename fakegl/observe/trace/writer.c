// Turning calls and events into the records of a trace.
#include "observe/trace/writer.h"

#include "observe/trace/client_memory.h"
#include "observe/trace/mapped.h"
#include "observe/trace/output.h"
#include "record/state.h"

#include <errno.h>

/// The bytes of a mapping up to this size are stored as it ends.
enum {
    SMALL_MAPPING_SIZE = 4 * FAKEGL_GRAIN_SIZE
};

struct fakegl_trace_writer {
    fakegl_listener listener;
    fakegl_recorder *recorder;
    fakegl_output output;
    assay_bytes gathered;
    /// One more than each function's, or 0 before its first use.
    uint16_t numbers[FAKEGL_CALL_COUNT];
    uint16_t function_count;
    uint64_t current[3]; ///< The latest FAKEGL_RECORD_CURRENT.
    const void *caller;  ///< Of the latest FAKEGL_RECORD_CALLER.
    assay_map callers;   ///< The number of each return address.
};

static fakegl_pointee bytes_at(const void *bytes, uint64_t size) {
    return (fakegl_pointee){FAKEGL_POINTER_BYTES, bytes, size};
}

static void write_event(fakegl_trace_writer *writer, fakegl_record_tag tag, const uint64_t *values,
                        size_t count, fakegl_pointee payload) {
    fakegl_output *output = &writer->output;
    if (!fakegl_output_begin(output))
        return;
    fakegl_output_number(output, tag);
    fakegl_output_number(output, count);
    for (size_t i = 0; i < count; i++)
        fakegl_output_number(output, values[i]);
    fakegl_output_pointee(output, &payload);
}

/// Adds an event that is only numbers.
#define WRITE_NUMBERS(writer, tag, ...)                                                            \
    write_event(writer, tag, (const uint64_t[]){__VA_ARGS__},                                      \
                sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t), (fakegl_pointee){0})

static fakegl_trace_writer *writer_of(fakegl_listener *self) {
    return (fakegl_trace_writer *)self;
}

static void write_options(fakegl_listener *self, const fakegl_recorder *recorder) {
    const fakegl_profile *profile = fakegl_profile_of(recorder);
    const uint64_t values[] = {
        [FAKEGL_OPTION_CONTRACT] = RASTER_CONTRACT_VERSION,
        [FAKEGL_OPTION_MINIMUM_LIMITS] = profile->is_minimum,
        [FAKEGL_OPTION_COUNT_ONLY] = recorder->options.count_only,
        [FAKEGL_OPTION_FENCE_DELAY] = recorder->timeline.delay,
    };
    write_event(writer_of(self), FAKEGL_RECORD_OPTIONS, values, ASSAY_COUNT(values),
                bytes_at(profile->name, strlen(profile->name)));
}

/// Says that what follows happens in this context, unless the trace already does.
static void write_current(fakegl_listener *self, const fakegl_context *context) {
    const fakegl_context_record *record = fakegl_record_of(context);
    fakegl_trace_writer *writer = writer_of(self);
    const uint64_t current[] = {record->id, record->draw_surface, record->read_surface};
    if (memcmp(writer->current, current, sizeof current) == 0)
        return;
    memcpy(writer->current, current, sizeof current);
    write_event(writer, FAKEGL_RECORD_CURRENT, current, ASSAY_COUNT(current), (fakegl_pointee){0});
}

static void write_context(fakegl_listener *self, const fakegl_context *context,
                          const fakegl_context *share, const fakegl_context_facts *facts) {
    WRITE_NUMBERS(writer_of(self), FAKEGL_RECORD_CONTEXT, context->record.id,
                  share ? share->record.id : 0, facts->major_version, facts->debug,
                  facts->notify_reset);
}

static void write_surface(fakegl_listener *self, uint32_t id, const fakegl_surface_facts *facts) {
    WRITE_NUMBERS(writer_of(self), FAKEGL_RECORD_SURFACE, id, facts->width, facts->height,
                  facts->red_bits, facts->green_bits, facts->blue_bits, facts->alpha_bits,
                  facts->depth_bits, facts->stencil_bits, facts->samples, facts->srgb);
}

/// Replay releases the current context to destroy a context or a surface.
static void write_destruction(fakegl_trace_writer *writer, fakegl_record_tag tag, uint32_t id) {
    WRITE_NUMBERS(writer, tag, id);
    writer->current[0] = 0;
}

static void write_context_end(fakegl_listener *self, const fakegl_context *context) {
    write_destruction(writer_of(self), FAKEGL_RECORD_CONTEXT_END, context->record.id);
}

static void write_surface_end(fakegl_listener *self, uint32_t id) {
    write_destruction(writer_of(self), FAKEGL_RECORD_SURFACE_END, id);
}

static void write_wait(fakegl_listener *self, const fakegl_context *context, uint64_t call) {
    write_current(self, context);
    WRITE_NUMBERS(writer_of(self), FAKEGL_RECORD_WAIT, call);
}

static void write_loss(fakegl_listener *self, const fakegl_recorder *recorder) {
    (void)recorder;
    write_event(writer_of(self), FAKEGL_RECORD_LOSS, NULL, 0, (fakegl_pointee){0});
}

static void write_rule(fakegl_listener *self, const char *rule) {
    write_event(writer_of(self), FAKEGL_RECORD_RULE, NULL, 0, bytes_at(rule, strlen(rule)));
}

/// The program writes to the storage itself, so even what it does not flush may be drawn.
static void note_unmapping(fakegl_trace_writer *writer, fakegl_context *context, GLenum target) {
    fakegl_buffer **binding = fakegl_buffer_binding(context, target);
    fakegl_buffer *buffer = binding ? *binding : NULL;
    if (!buffer || !(buffer->mapping.access & GL_MAP_WRITE_BIT))
        return;
    const uint64_t offset = (uint64_t)buffer->mapping.offset,
                   size = (uint64_t)buffer->mapping.length;
    // Another driver, which a replay may feed, would ignore what comes after the flushes.
    const bool is_flushed = buffer->mapping.access & GL_MAP_FLUSH_EXPLICIT_BIT;
    if ((size <= SMALL_MAPPING_SIZE && !is_flushed) || !buffer->object.record.named) {
        write_current(&writer->listener, context);
        write_event(writer, FAKEGL_RECORD_MAPPED, (const uint64_t[]){target, 0}, 2,
                    bytes_at(buffer->data + offset, size));
    } else if (!fakegl_untraced_add(buffer, (fakegl_span){offset, offset + size})) {
        writer->output.failure = ENOMEM;
    }
}

static void write_contents(fakegl_listener *self, const fakegl_context *context,
                           fakegl_object_record *record, uint64_t begin, uint64_t end) {
    fakegl_buffer *buffer = (fakegl_buffer *)record;
    for (fakegl_span rest = {begin, end}, piece; fakegl_untraced_take(buffer, &rest, &piece);) {
        write_current(self, context);
        write_event(writer_of(self), FAKEGL_RECORD_CONTENTS,
                    (const uint64_t[]){record->name, piece.begin}, 2,
                    bytes_at(buffer->data + piece.begin, piece.end - piece.begin));
    }
}

/// A buffer that is deleted may still be read through a vertex array, with no name to go by.
static void on_call_beginning(fakegl_listener *self, const fakegl_entry *entry) {
    const fakegl_argument *arguments = entry->arguments;
    if (entry->id == FAKEGL_CALL_UNMAP_BUFFER)
        note_unmapping(writer_of(self), entry->context, (GLenum)arguments[0].integer);
    if (entry->id != FAKEGL_CALL_DELETE_BUFFERS || !arguments[1].pointer)
        return;
    for (int64_t at = 0; at < arguments[0].integer; at++) {
        fakegl_object_record *buffer = fakegl_ledger_find(
            entry->context, FAKEGL_OBJECT_BUFFER, ((const GLuint *)arguments[1].pointer)[at]);
        if (buffer)
            write_contents(self, entry->context, buffer, 0, FAKEGL_MAX_BUFFER_SIZE);
    }
}

static fakegl_pointee fail_to_gather(fakegl_trace_writer *writer) {
    writer->output.failure = ENOMEM;
    return (fakegl_pointee){FAKEGL_POINTER_OPAQUE};
}

/// The result lasts until the next gathering.
static fakegl_pointee gather(fakegl_trace_writer *writer, const void *pointer,
                             const fakegl_layout *layout) {
    const uint8_t *first_row = (const uint8_t *)pointer + layout->offset;
    const uint64_t size = fakegl_layout_size(layout);
    if (fakegl_layout_is_tight(layout))
        return bytes_at(first_row, size);
    if (!ASSAY_RESERVE(&writer->gathered, size))
        return fail_to_gather(writer);
    fakegl_gather(layout, first_row, writer->gathered.items);
    return bytes_at(writer->gathered.items, size);
}

static fakegl_pointee gather_strings(fakegl_trace_writer *writer, const fakegl_entry *entry,
                                     size_t position) {
    const char *const *strings = entry->arguments[position].pointer;
    const GLint *lengths =
        entry->id == FAKEGL_CALL_SHADER_SOURCE ? entry->arguments[position + 1].pointer : NULL;
    const int64_t count = entry->arguments[entry->function->parameters[position].counter].integer;
    writer->gathered.count = 0;
    for (int64_t i = 0; i < count; i++) {
        const char *string = strings[i] ? strings[i] : "";
        const size_t length =
            lengths && lengths[i] >= 0 ? strnlen(string, (size_t)lengths[i]) : strlen(string);
        if (!assay_bytes_append(&writer->gathered, string, length) ||
            !ASSAY_PUSH(&writer->gathered, '\0'))
            return fail_to_gather(writer);
    }
    return bytes_at(writer->gathered.items, writer->gathered.count);
}

static fakegl_pointee capture(fakegl_trace_writer *writer, const fakegl_entry *entry,
                              size_t position) {
    const fakegl_shape shape = entry->function->parameters[position].shape;
    const void *pointer = entry->arguments[position].pointer;
    // A failed call's offset may be an address that was passed by mistake, and differ between runs.
    if (!entry->error && fakegl_is_offset(entry->context, shape, pointer))
        return (fakegl_pointee){FAKEGL_POINTER_OFFSET, NULL, (uintptr_t)pointer};
    if (!pointer)
        return (fakegl_pointee){FAKEGL_POINTER_NULL};
    // The sizes that a failed call gave may be wrong, so its memory is left alone.
    if (entry->error || !fakegl_shape_is_stored(shape))
        return (fakegl_pointee){FAKEGL_POINTER_OPAQUE};
    if (shape == FAKEGL_SHAPE_STRINGS)
        return gather_strings(writer, entry, position);
    const fakegl_layout layout =
        fakegl_layout_of(entry->context, entry->id, entry->arguments, position);
    return gather(writer, pointer, &layout);
}

static void write_client_arrays(fakegl_trace_writer *writer, const fakegl_entry *entry) {
    fakegl_layout layouts[FAKEGL_MAX_VERTEX_ATTRIBUTES];
    for (uint32_t rest = fakegl_client_arrays(entry->context, entry->id, entry->arguments, layouts);
         rest; rest &= rest - 1) {
        const uint64_t location = (uint64_t)__builtin_ctz(rest);
        const void *pointer = entry->context->vertex_array->attributes[location].pointer;
        write_event(writer, FAKEGL_RECORD_VERTICES, &location, 1,
                    gather(writer, pointer, &layouts[location]));
    }
}

static void define_function(fakegl_trace_writer *writer, const fakegl_entry *entry) {
    const fakegl_function *function = entry->function;
    uint64_t types[1 + FAKEGL_MAX_ARGUMENTS] = {fakegl_result_wire_type(function)};
    for (size_t i = 0; i < function->parameter_count; i++)
        types[1 + i] = fakegl_wire_type_of(&function->parameters[i]);
    write_event(writer, FAKEGL_RECORD_FUNCTION, types, 1u + function->parameter_count,
                bytes_at(function->name, strlen(function->name)));
    writer->numbers[entry->id] = ++writer->function_count;
}

static void write_argument(fakegl_trace_writer *writer, const fakegl_entry *entry,
                           size_t position) {
    const fakegl_argument *argument = &entry->arguments[position];
    switch (fakegl_wire_type_of(&entry->function->parameters[position])) {
    case FAKEGL_WIRE_INTEGER: fakegl_output_integer(&writer->output, argument->integer); break;
    case FAKEGL_WIRE_FLOAT:
        fakegl_output_bytes(&writer->output, &argument->real, sizeof argument->real);
        break;
    default: {
        const fakegl_pointee pointee = capture(writer, entry, position);
        fakegl_output_pointee(&writer->output, &pointee);
    }
    }
}

static void write_caller(fakegl_trace_writer *writer, const void *caller) {
    if (caller == writer->caller)
        return;
    writer->caller = caller;
    const uint64_t *known = assay_map_find(&writer->callers, &caller, sizeof caller);
    const uint64_t number = known ? *known : writer->callers.count;
    char location[FAKEGL_TEXT_SIZE];
    location[0] = '\0';
    if (!known)
        fakegl_name_caller(writer->recorder, caller, location);
    if (!known && !assay_map_put(&writer->callers, &caller, sizeof caller, number))
        writer->output.failure = ENOMEM;
    write_event(writer, FAKEGL_RECORD_CALLER, &number, 1, bytes_at(location, strlen(location)));
}

/// Adds a call that has been carried out, with the memory that it read.
static void write_call(fakegl_listener *self, const fakegl_entry *entry) {
    fakegl_trace_writer *writer = writer_of(self);
    fakegl_output *output = &writer->output;
    const fakegl_function *function = entry->function;
    write_current(self, entry->context);
    if (function->flags & FAKEGL_FLAG_DRAWS && !entry->error)
        write_client_arrays(writer, entry);
    if (writer->recorder->options.trace_callers && fakegl_call_paints(entry->id))
        write_caller(writer, writer->recorder->site.caller);
    if (!writer->numbers[entry->id])
        define_function(writer, entry);
    if (!fakegl_output_begin(output))
        return;

    const uint64_t number = writer->numbers[entry->id] - 1u;
    fakegl_output_number(output, FAKEGL_RECORD_CALL + 2 * number + (entry->error != GL_NO_ERROR));
    for (size_t i = 0; i < function->parameter_count; i++)
        write_argument(writer, entry, i);
    if (entry->error)
        fakegl_output_number(output, entry->error);
    else if (fakegl_result_wire_type(function) != FAKEGL_WIRE_NONE)
        fakegl_output_integer(output, entry->result.integer);
}

/// Adds an event that ends in the counters.
static void write_counters(fakegl_trace_writer *writer, fakegl_record_tag tag,
                           uint64_t values[FAKEGL_MAX_EVENT_VALUES], size_t count) {
    for (size_t i = 0; fakegl_counter_name(i); i++)
        values[count++] = fakegl_counter_value(&writer->recorder->counters, i);
    write_event(writer, tag, values, count, (fakegl_pointee){0});
}

static void write_frame(fakegl_listener *self, const fakegl_context *context,
                        fakegl_frame_end how) {
    fakegl_trace_writer *writer = writer_of(self);
    if (context)
        write_current(self, context);
    write_counters(writer, FAKEGL_RECORD_FRAME, (uint64_t[FAKEGL_MAX_EVENT_VALUES]){how}, 1);
    fakegl_output_flush(&writer->output, FAKEGL_CHUNK_FRAME_END);
}

static void write_counter_names(fakegl_trace_writer *writer) {
    assay_bytes *names = &writer->gathered;
    for (size_t i = 0; fakegl_counter_name(i); i++)
        if (!assay_bytes_append(names, fakegl_counter_name(i), strlen(fakegl_counter_name(i)) + 1))
            fail_to_gather(writer);
    write_event(writer, FAKEGL_RECORD_COUNTER_NAMES, NULL, 0, bytes_at(names->items, names->count));
}

static const fakegl_handlers handlers = {
    .call_begins = on_call_beginning,
    .buffer_read = write_contents,
    .rule_broken = write_rule,
    .call_ended = write_call,
    .frame_ended = write_frame,
    .context_created = write_context,
    .context_destroyed = write_context_end,
    .surface_created = write_surface,
    .surface_destroyed = write_surface_end,
    .made_current = write_current,
    .waited = write_wait,
    .contexts_lost = write_loss,
    .options_changed = write_options,
};

static assay_status close_writer(fakegl_trace_writer *writer, assay_error *error) {
    const assay_status status = fakegl_output_close(&writer->output, error);
    ASSAY_ARRAY_FREE(&writer->gathered);
    assay_map_free(&writer->callers);
    assay_free(writer);
    return status;
}

assay_status fakegl_trace_start(fakegl_recorder *recorder, const char *path,
                                fakegl_trace_writer **writer) {
    *writer = NULL;
    fakegl_trace_writer *made = ASSAY_NEW(fakegl_trace_writer);
    if (!made)
        return assay_fail_memory(recorder->options.error);
    const assay_status status = fakegl_output_open(&made->output, path, recorder->options.error);
    if (status != ASSAY_OK) {
        close_writer(made, NULL);
        return status;
    }
    made->recorder = recorder;
    fakegl_listen(recorder, &made->listener, &handlers);
    write_counter_names(made);
    write_options(&made->listener, recorder);
    *writer = made;
    return ASSAY_OK;
}

void fakegl_trace_hold(fakegl_trace_writer *writer) {
    if (writer)
        fakegl_output_hold(&writer->output);
}

void fakegl_trace_branch(fakegl_trace_writer *writer, const char *path) {
    if (writer)
        fakegl_output_branch(&writer->output, path);
}

bool fakegl_trace_has_failed(const fakegl_trace_writer *writer) {
    return writer && writer->output.failure;
}

assay_status fakegl_trace_finish(fakegl_trace_writer **writer, assay_error *error) {
    fakegl_trace_writer *ending = *writer;
    if (!ending)
        return ASSAY_OK;
    fakegl_recorder_settle(ending->recorder);
    fakegl_stop_listening(ending->recorder, &ending->listener);
    *writer = NULL;
    write_counters(ending, FAKEGL_RECORD_END, (uint64_t[FAKEGL_MAX_EVENT_VALUES]){0}, 0);
    fakegl_output_flush(&ending->output, FAKEGL_CHUNK_TRACE_END);
    return close_writer(ending, error);
}
