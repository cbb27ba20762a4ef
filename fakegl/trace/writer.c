// Turning calls and events into the records of a trace.
#include "trace/writer.h"

#include "recorder/state.h"
#include "trace/client_memory.h"
#include "trace/output.h"

#include <errno.h>

/// Mapped memory is stored in pieces, so that those which have not changed are stored once.
enum {
    MAPPED_PIECE_SIZE = 1 << 16
};

struct fakegl_trace_writer {
    fakegl_output output;
    assay_bytes gathered;
    uint16_t
        numbers[FAKEGL_CALL_COUNT]; ///< One more than each function's, or 0 before its first use.
    uint16_t function_count;
    uint64_t current[3]; ///< The latest FAKEGL_RECORD_CURRENT.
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

void fakegl_trace_numbers(fakegl_recorder *recorder, fakegl_record_tag tag, const uint64_t *values,
                          size_t count) {
    fakegl_trace_writer *writer = recorder->trace;
    if (!writer)
        return;
    write_event(writer, tag, values, count, (fakegl_pointee){0});
    if (tag == FAKEGL_RECORD_CONTEXT_END || tag == FAKEGL_RECORD_SURFACE_END)
        writer->current[0] = 0; // Replay releases the current context to destroy either.
}

void fakegl_trace_options(fakegl_recorder *recorder) {
    FAKEGL_TRACE(recorder, FAKEGL_RECORD_OPTIONS, fakegl_pixel_contract_version(),
                 recorder->options.minimum_limits, recorder->options.count_only,
                 recorder->timeline.delay);
}

void fakegl_trace_current(const fakegl_context *context) {
    const fakegl_context_record *record = fakegl_record_of(context);
    fakegl_trace_writer *writer = record->recorder->trace;
    const uint64_t current[] = {record->id, record->draw_surface, record->read_surface};
    if (!writer || memcmp(writer->current, current, sizeof current) == 0)
        return;
    memcpy(writer->current, current, sizeof current);
    write_event(writer, FAKEGL_RECORD_CURRENT, current, ASSAY_COUNT(current), (fakegl_pointee){0});
}

void fakegl_trace_rule(fakegl_recorder *recorder, const char *rule) {
    if (recorder->trace)
        write_event(recorder->trace, FAKEGL_RECORD_RULE, NULL, 0, bytes_at(rule, strlen(rule)));
}

/// The program writes to the storage itself, so even what it does not flush may be drawn.
void fakegl_trace_mapped_memory(const fakegl_entry *entry) {
    const fakegl_argument *arguments = entry->arguments;
    fakegl_buffer **binding = fakegl_buffer_binding(entry->context, (GLenum)arguments[0].integer);
    const fakegl_buffer *buffer = binding ? *binding : NULL;
    if (!buffer || !(buffer->mapping.access & GL_MAP_WRITE_BIT))
        return;
    const fakegl_mapping *mapping = &buffer->mapping;
    const bool is_flush = entry->id == FAKEGL_CALL_FLUSH_MAPPED_BUFFER_RANGE;
    const int64_t offset = is_flush ? arguments[1].integer : 0;
    const int64_t size = is_flush ? arguments[2].integer : mapping->length;
    if (offset < 0 || size <= 0 || offset > mapping->length - size)
        return;
    fakegl_trace_current(entry->context);
    for (int64_t at = offset; at < offset + size; at += MAPPED_PIECE_SIZE)
        write_event(fakegl_recorder_of(entry->context)->trace, FAKEGL_RECORD_MAPPED,
                    (const uint64_t[]){arguments[0].integer, at}, 2,
                    bytes_at(buffer->data + mapping->offset + at,
                             ASSAY_MIN(offset + size - at, MAPPED_PIECE_SIZE)));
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

void fakegl_trace_call(const fakegl_entry *entry) {
    fakegl_trace_writer *writer = fakegl_recorder_of(entry->context)->trace;
    fakegl_output *output = &writer->output;
    const fakegl_function *function = entry->function;
    fakegl_trace_current(entry->context);
    if (function->flags & FAKEGL_FLAG_DRAWS && !entry->error)
        write_client_arrays(writer, entry);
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
static void write_counters(fakegl_recorder *recorder, fakegl_record_tag tag,
                           uint64_t values[FAKEGL_MAX_EVENT_VALUES], size_t count) {
    for (size_t i = 0; fakegl_counter_name(i); i++)
        values[count++] = fakegl_counter_value(&recorder->counters, i);
    fakegl_trace_numbers(recorder, tag, values, count);
}

void fakegl_trace_frame(fakegl_recorder *recorder, fakegl_frame_end how) {
    if (!recorder->trace)
        return;
    write_counters(recorder, FAKEGL_RECORD_FRAME, (uint64_t[FAKEGL_MAX_EVENT_VALUES]){how}, 1);
    fakegl_output_flush(&recorder->trace->output, FAKEGL_CHUNK_FRAME_END);
}

static void write_counter_names(fakegl_trace_writer *writer) {
    assay_bytes *names = &writer->gathered;
    for (size_t i = 0; fakegl_counter_name(i); i++)
        if (!assay_bytes_append(names, fakegl_counter_name(i), strlen(fakegl_counter_name(i)) + 1))
            fail_to_gather(writer);
    write_event(writer, FAKEGL_RECORD_COUNTER_NAMES, NULL, 0, bytes_at(names->items, names->count));
}

static assay_status close_writer(fakegl_recorder *recorder, assay_error *error) {
    fakegl_trace_writer *writer = recorder->trace;
    const assay_status status = fakegl_output_close(&writer->output, error);
    ASSAY_ARRAY_FREE(&writer->gathered);
    assay_free(writer);
    recorder->trace = NULL;
    return status;
}

assay_status fakegl_trace_start(fakegl_recorder *recorder, const char *path) {
    recorder->trace = ASSAY_NEW(fakegl_trace_writer);
    if (!recorder->trace)
        return assay_fail_memory(recorder->options.error);
    const assay_status status =
        fakegl_output_open(&recorder->trace->output, path, recorder->options.error);
    if (status != ASSAY_OK) {
        close_writer(recorder, NULL);
        return status;
    }
    write_counter_names(recorder->trace);
    fakegl_trace_options(recorder);
    return ASSAY_OK;
}

bool fakegl_trace_has_failed(const fakegl_recorder *recorder) {
    return recorder->trace && recorder->trace->output.failure;
}

assay_status fakegl_trace_finish(fakegl_recorder *recorder, assay_error *error) {
    if (!recorder->trace)
        return ASSAY_OK;
    fakegl_recorder_settle(recorder);
    write_counters(recorder, FAKEGL_RECORD_END, (uint64_t[FAKEGL_MAX_EVENT_VALUES]){0}, 0);
    fakegl_output_flush(&recorder->trace->output, FAKEGL_CHUNK_TRACE_END);
    return close_writer(recorder, error);
}
