// Replay: makes a trace's calls again, through the entry points of a driver.
#include "replay/replay.h"

#include "dispatch/entry.h"
#include "observe/capture.h"
#include "observe/frames.h"
#include "observe/itemize.h"
#include "observe/reads.h"
#include "observe/watch.h"
#include "record/state.h"
#include "replay/mirror.h"
#include "replay/restage.h"

#include <inttypes.h>

/// What a context has drawn to since it last ended a frame.
typedef struct drawing {
    uint32_t context;
    fakegl_targets targets;
} drawing;

typedef struct replay {
    const fakegl_replay_desc *desc;
    fakegl_trace *trace;
    fakegl_recorder *recorder;
    fakegl_draw_log *draws;
    fakegl_watcher watcher;
    fakegl_itemizer itemizer;
    fakegl_player player;
    fakegl_mirror mirror;
    fakegl_stage stage;
    fakegl_counters counted, recorded; ///< At the end of the latest frame.
    ASSAY_ARRAY(drawing) drawings;
    bool is_done;
} replay;

static bool is_mirrored(const replay *self) {
    return self->desc->get_proc_address;
}

static assay_status corrupt(const replay *self, const char *cause) {
    return fakegl_input_corrupt(&self->trace->input, cause);
}

/// The current context, unless it is one that the caller had before the replay.
static fakegl_context *own_context(const replay *self) {
    fakegl_context *context = fakegl_current_context();
    return context && fakegl_recorder_of(context) == self->recorder ? context : NULL;
}

/// NULL if memory ran out.
static fakegl_targets *targets_of(replay *self, const fakegl_context *context) {
    for (size_t at = 0; at < self->drawings.count; at++)
        if (self->drawings.items[at].context == context->record.id)
            return &self->drawings.items[at].targets;
    return ASSAY_PUSH(&self->drawings, (drawing){context->record.id})
               ? &self->drawings.items[self->drawings.count - 1].targets
               : NULL;
}

static assay_status note_painting(replay *self, const fakegl_context *context) {
    fakegl_targets *targets = targets_of(self, context);
    return targets && fakegl_targets_add(targets, context) ? ASSAY_OK
                                                           : assay_fail_memory(self->desc->error);
}

/// Watches while the frame in progress is one to report.
static void update_watch(replay *self) {
    const fakegl_replay_desc *desc = self->desc;
    if (desc->on_touch && self->trace->frames == desc->first_frame)
        fakegl_watcher_aim(&self->watcher, self->recorder, self->draws, &desc->watched,
                           desc->on_touch, desc->user);
    if (desc->on_work && self->trace->frames == desc->first_frame)
        fakegl_itemizer_start(&self->itemizer, self->recorder, desc->on_work, desc->user);
}

static assay_status start(replay *self, const fakegl_replay_target *target) {
    assay_error *error = self->desc->error;
    update_watch(self);
    ASSAY_TRY(fakegl_player_open(&self->player, target->get_proc_address, target->display, error));
    return is_mirrored(self)
               ? fakegl_player_open(&self->mirror.player, self->desc->get_proc_address, NULL, error)
               : ASSAY_OK;
}

static void decode_options(const uint64_t *values, fakegl_driver_desc *options) {
    const int32_t delay = (int32_t)values[FAKEGL_OPTION_FENCE_DELAY];
    options->count_only = values[FAKEGL_OPTION_COUNT_ONLY] != 0;
    options->fence_delay = delay ? delay : FAKEGL_NO_FENCE_DELAY;
}

static void change_options(const replay *self, const uint64_t *values) {
    fakegl_driver_desc options = {0};
    decode_options(values, &options);
    fakegl_recorder_set_count_only(self->recorder, options.count_only);
    fakegl_timeline_set_delay(self->recorder, options.fence_delay);
}

/// A call that failed did nothing but raise its error. Its memory is not in the trace.
static void repeat_failure(const replay *self, const fakegl_past_call *call) {
    fakegl_entry entry;
    if (fakegl_enter(&entry, call->id, call->arguments, NULL)) {
        if (self->trace->rule[0])
            fakegl_record_error(entry.context, call->error, "%s", self->trace->rule);
        else
            fakegl_raise_fault(entry.context, call->error);
    }
    fakegl_leave(&entry);
}

/// Later calls use the names and locations that the trace has, so the driver must give the same.
static bool gave_same_names(const fakegl_past_call *call, const fakegl_argument *arguments,
                            fakegl_argument result) {
    const fakegl_function *function = &fakegl_functions[call->id];
    if (function->parameter_count == 2 && function->parameters[1].shape == FAKEGL_SHAPE_NEW_NAMES)
        return !arguments[1].pointer ||
               memcmp(arguments[1].pointer, call->pointees[1].bytes, call->pointees[1].size) == 0;
    const bool matters = function->result.object != FAKEGL_OBJECT_NONE ||
                         function->result.scalar == FAKEGL_SCALAR_LOCATION ||
                         function->result.scalar == FAKEGL_SCALAR_BLOCK_INDEX ||
                         call->id == FAKEGL_CALL_GET_ATTRIB_LOCATION;
    return !matters || result.integer == call->result.integer;
}

static assay_status repeat_call(replay *self, fakegl_context *context,
                                const fakegl_past_call *call) {
    const fakegl_function *function = &fakegl_functions[call->id];
    fakegl_argument arguments[FAKEGL_MAX_ARGUMENTS];
    uint32_t arrays = 0;
    ASSAY_TRY(fakegl_stage_call(&self->stage, context, call, arguments));
    if (function->flags & FAKEGL_FLAG_DRAWS)
        ASSAY_TRY(fakegl_stage_client_arrays(&self->stage, context, call->id, arguments, &arrays));

    if (self->draws)
        fakegl_draw_log_set_caller(self->draws, fakegl_trace_caller(self->trace, call->id));
    const fakegl_argument result = function->invoke(self->player.gl[call->id], arguments);
    const GLenum error = self->recorder->latest_error;
    if (error || !gave_same_names(call, arguments, result))
        return assay_fail(self->desc->error,
                          error == GL_OUT_OF_MEMORY ? ASSAY_ERROR_MEMORY : ASSAY_ERROR_FORMAT,
                          "%s: call %" PRIu64 ", %s, does not replay: it now gives %s",
                          self->desc->path, self->trace->calls, function->name,
                          error ? fakegl_enum_name(error) : "another name or location");
    if (fakegl_call_paints(call->id))
        ASSAY_TRY(note_painting(self, context));
    if (!is_mirrored(self))
        return ASSAY_OK;
    for (; arrays; arrays &= arrays - 1)
        fakegl_mirror_client_array(&self->mirror, context, (GLuint)__builtin_ctz(arrays));
    return fakegl_mirror_call(&self->mirror, context, call->id, arguments, result);
}

static assay_status write_mapped(replay *self, fakegl_context *context,
                                 const fakegl_trace_record *record) {
    const GLenum target = (GLenum)record->values[0];
    const uint64_t offset = record->values[1], size = record->payload.size;
    fakegl_buffer **binding = fakegl_buffer_binding(context, target);
    fakegl_buffer *buffer = binding ? *binding : NULL;
    if (!buffer || !(buffer->mapping.access & GL_MAP_WRITE_BIT) ||
        size > (uint64_t)buffer->mapping.length || offset > buffer->mapping.length - size)
        return corrupt(self, "a write is to memory that is not mapped");
    memcpy(buffer->data + buffer->mapping.offset + offset, record->payload.bytes, size);
    if (is_mirrored(self))
        fakegl_mirror_write_mapped(&self->mirror, target, offset, record->payload.bytes, size);
    return ASSAY_OK;
}

static assay_status write_contents(replay *self, fakegl_context *context,
                                   const fakegl_trace_record *record) {
    const GLuint name = (GLuint)record->values[0];
    const uint64_t offset = record->values[1], size = record->payload.size;
    fakegl_buffer *buffer =
        (fakegl_buffer *)fakegl_ledger_find(context, FAKEGL_OBJECT_BUFFER, name);
    if (!buffer || !record->payload.bytes || size == 0 || size > (uint64_t)buffer->size ||
        offset > buffer->size - size)
        return corrupt(self, "a write is to no buffer, or past its end");
    memcpy(buffer->data + offset, record->payload.bytes, size);
    return is_mirrored(self) ? fakegl_mirror_write_buffer(&self->mirror, context, name, offset,
                                                          record->payload.bytes, size)
                             : ASSAY_OK;
}

/// A frame as `on_frame` gets it, and what lies behind it.
typedef struct ended_frame {
    fakegl_frame frame;
    fakegl_draw_log *draws;
    const fakegl_context *context;
    fakegl_frame_end how;
    const replay *owner;
    const fakegl_targets *targets;
} ended_frame;

assay_status fakegl_frame_images(const fakegl_frame *frame, fakegl_image_visitor visit,
                                 void *user) {
    const ended_frame *it = (const ended_frame *)frame;
    const assay_image picture = {frame->width, frame->height, (uint8_t *)frame->pixels};
    if (is_mirrored(it->owner))
        return frame->pixels ? visit(user, "", &picture, (assay_texels){0}) : ASSAY_OK;
    assay_spool spool = {0};
    assay_spooled_image image;
    assay_status status =
        fakegl_capture_frame(it->context, it->how, it->targets, &spool, it->owner->desc->error);
    for (size_t cursor = 0; status == ASSAY_OK && assay_spool_next(&spool, &cursor, &image);)
        status = visit(user, image.name, &image.picture, image.texels);
    assay_spool_free(&spool);
    return status;
}

const char *fakegl_frame_draw_record(const fakegl_frame *frame, bool of_all_targets) {
    const ended_frame *it = (const ended_frame *)frame;
    return it->draws && it->context
               ? fakegl_draw_log_record(it->draws, it->context, it->how, of_all_targets)
               : NULL;
}

static assay_status end_frame(replay *self, fakegl_frame_end how) {
    const fakegl_replay_desc *desc = self->desc;
    fakegl_recorder *recorder = self->recorder;
    fakegl_context *context = own_context(self);
    const uint64_t index = self->trace->frames - 1;
    fakegl_targets *targets = context ? targets_of(self, context) : NULL;
    if (context && !targets)
        return assay_fail_memory(desc->error);
    fakegl_end_frame(recorder, context, how);

    assay_image image = {0};
    assay_status status = ASSAY_OK;
    if (desc->on_frame && index >= desc->first_frame) {
        status = fakegl_frame_image(context, how, &image, desc->error);
        if (status == ASSAY_OK && image.pixels && is_mirrored(self))
            status = fakegl_mirror_read_frame(&self->mirror, how, &image);
        fakegl_frame frame = {
            index,
            image.width,
            image.height,
            image.pixels,
            fakegl_counters_between(&self->counted, &recorder->counters),
            fakegl_counters_between(&self->recorded, &self->trace->counters),
            context ? fakegl_shown_image(context, how).id : 0,
        };
        for (size_t i = 0; fakegl_counter_name(i); i++)
            if (!fakegl_trace_has_counter(self->trace, i))
                *fakegl_counter_at(&frame.recorded, i) = fakegl_counter_value(&frame.counters, i);
        const ended_frame ended = {frame, self->draws, context, how, self, targets};
        if (status == ASSAY_OK)
            status = desc->on_frame(desc->user, &ended.frame);
    }
    assay_image_destroy(&image);
    if (targets)
        fakegl_targets_free(targets);
    self->counted = recorder->counters;
    self->recorded = self->trace->counters;
    self->is_done =
        index >= desc->first_frame && index - desc->first_frame + 1 == desc->frame_count;
    update_watch(self);
    return status;
}

static assay_status play_in_context(replay *self, fakegl_context *context,
                                    const fakegl_trace_record *record) {
    assay_status status = ASSAY_OK;
    switch (record->tag) {
    case FAKEGL_RECORD_WAIT: fakegl_timeline_wait(context, record->values[0]); return ASSAY_OK;
    case FAKEGL_RECORD_MAPPED: return write_mapped(self, context, record);
    case FAKEGL_RECORD_CONTENTS: return write_contents(self, context, record);
    default:
        if (record->call.error)
            repeat_failure(self, &record->call);
        else
            status = repeat_call(self, context, &record->call);
        fakegl_stage_reset(&self->stage);
        return status;
    }
}

/// A context that another thread had current may have been lost since, and EGL would refuse it.
static assay_status make_current(replay *self, const uint64_t *values) {
    fakegl_context *context = self->recorder->contexts;
    while (context && context->record.id != values[0])
        context = context->record.next;
    if (!context)
        return corrupt(self, "a context is made current that does not exist");
    const bool is_lost = context->record.lost;
    context->record.lost = false;
    const assay_status status = fakegl_player_event(&self->player, FAKEGL_RECORD_CURRENT, values);
    context->record.lost = is_lost;
    return status;
}

static assay_status play(replay *self, const fakegl_trace_record *record) {
    fakegl_context *context = own_context(self);
    switch (record->tag) {
    case FAKEGL_RECORD_CALL:
    case FAKEGL_RECORD_WAIT:
    case FAKEGL_RECORD_MAPPED:
    case FAKEGL_RECORD_CONTENTS:
        return context ? play_in_context(self, context, record)
                       : corrupt(self, "a call has no context");
    case FAKEGL_RECORD_VERTICES: return fakegl_stage_vertices(&self->stage, record);
    case FAKEGL_RECORD_OPTIONS: change_options(self, record->values); return ASSAY_OK;
    case FAKEGL_RECORD_LOSS: fakegl_faults_lose_contexts(self->recorder); return ASSAY_OK;
    case FAKEGL_RECORD_FRAME: return end_frame(self, (fakegl_frame_end)record->values[0]);
    default:
        ASSAY_TRY(record->tag == FAKEGL_RECORD_CURRENT
                      ? make_current(self, record->values)
                      : fakegl_player_event(&self->player, record->tag, record->values));
        return is_mirrored(self)
                   ? fakegl_player_event(&self->mirror.player, record->tag, record->values)
                   : ASSAY_OK;
    }
}

static assay_status play_all(replay *self, const fakegl_replay_target *target) {
    ASSAY_TRY(start(self, target));
    fakegl_trace_record record;
    while (!self->is_done) {
        ASSAY_TRY(fakegl_trace_read(self->trace, &record));
        if (!record.tag)
            break;
        ASSAY_TRY(play(self, &record));
    }
    return ASSAY_OK;
}

/// Frames end at swaps, which replay never makes: the trace says where they end.
assay_status fakegl_replay_read_options(fakegl_trace *trace, fakegl_driver_desc *options) {
    fakegl_trace_record record;
    ASSAY_TRY(fakegl_trace_read(trace, &record));
    if (!record.tag)
        return ASSAY_OK;
    if (record.tag != FAKEGL_RECORD_OPTIONS)
        return fakegl_input_corrupt(&trace->input, "it does not start with its options");
    if (!trace->profile[0])
        return fakegl_input_corrupt(&trace->input, "it names no profile");
    decode_options(record.values, options);
    assay_error cause = {0};
    const assay_status status =
        fakegl_profile_resolve(trace->profile, false, &options->profile, &cause);
    return status == ASSAY_OK
               ? status
               : assay_fail(options->error, status, "%s: %s", trace->input.path, cause.message);
}

assay_status fakegl_replay(const fakegl_replay_desc *desc, fakegl_trace *trace,
                           const fakegl_replay_target *target) {
    replay self = {.desc = desc,
                   .trace = trace,
                   .recorder = target->recorder,
                   .draws = target->draws,
                   .stage.trace = trace};
    const assay_status status = play_all(&self, target);
    fakegl_stop_listening(self.recorder, &self.watcher.listener);
    fakegl_stop_listening(self.recorder, &self.itemizer.listener);
    fakegl_mirror_close(&self.mirror);
    fakegl_player_close(&self.player);
    assay_arena_free(&self.stage.arena);
    for (size_t at = 0; at < self.drawings.count; at++)
        fakegl_targets_free(&self.drawings.items[at].targets);
    ASSAY_ARRAY_FREE(&self.drawings);
    return status;
}
