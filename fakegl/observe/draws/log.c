// Steps, the frames that hold them, and the images that they wrote.
#include "observe/draws/state.h"

#include "gl/debug/debug.h"
#include "gl/objects/vertex_array.h"

#include <xxhash.h>

/// A context that ends no frames starts a new one after so many steps.
enum {
    MOST_STEPS = 1 << 18
};

static void release(fakegl_logged_frame *frame) {
    if (!frame || --frame->references > 0)
        return;
    ASSAY_ARRAY_FREE(&frame->steps);
    assay_arena_free(&frame->memory);
    assay_free(frame);
}

static void hold(fakegl_step **holder, fakegl_step *step) {
    if (step)
        step->frame->references++;
    if (*holder)
        release((*holder)->frame);
    *holder = step;
}

/// Cuts a frame's links to others, and lets go of it.
static void retire(fakegl_logged_frame *frame) {
    for (size_t at = 0; frame && at < frame->steps.count; at++) {
        const fakegl_step *step = frame->steps.items[at];
        for (fakegl_link *link = step->links; link < step->links + step->link_count; link++)
            if (link->step && link->step->frame != frame)
                hold(&link->step, NULL);
    }
    release(frame);
}

static fakegl_logged_context *find_context(const fakegl_draw_log *log,
                                           const fakegl_context *context) {
    for (size_t at = 0; at < log->contexts.count; at++)
        if (log->contexts.items[at].context == context)
            return &log->contexts.items[at];
    return NULL;
}

fakegl_logged_frame *fakegl_frame_of(const fakegl_draw_log *log, const fakegl_context *context) {
    const fakegl_logged_context *logged = find_context(log, context);
    return logged ? logged->frame : NULL;
}

/// The context's frame in progress, or NULL if memory ran out.
static fakegl_logged_frame *open_frame(fakegl_draw_log *log, const fakegl_context *context) {
    if (!find_context(log, context) &&
        !ASSAY_PUSH(&log->contexts, (fakegl_logged_context){context}))
        return NULL;
    fakegl_logged_frame **frame = &find_context(log, context)->frame;
    if (*frame && !(*frame)->has_ended && (*frame)->steps.count < MOST_STEPS)
        return *frame;
    retire(*frame);
    *frame = ASSAY_NEW(fakegl_logged_frame);
    if (*frame)
        (*frame)->references = 1;
    return *frame;
}

// Images

fakegl_image_note *fakegl_note_of(fakegl_draw_log *log, fakegl_storage *storage) {
    if (storage->note)
        return storage->note;
    const size_t writers = 2 * (size_t)storage->image.layers;
    fakegl_image_note *note = assay_allocate(1, sizeof *note + writers * sizeof(fakegl_step *));
    if (!note || !ASSAY_PUSH(&log->notes, note)) {
        assay_free(note);
        log->failed = true;
        return NULL;
    }
    note->place = log->notes.count - 1;
    note->writer_count = writers;
    return storage->note = note;
}

static void forget_image(fakegl_listener *self, void *forgotten) {
    fakegl_draw_log *log = (fakegl_draw_log *)self;
    fakegl_image_note *note = forgotten, *last = log->notes.items[--log->notes.count];
    log->notes.items[last->place = note->place] = last;
    for (size_t at = 0; at < note->writer_count; at++)
        hold(&note->writers[at], NULL);
    assay_free(note);
}

static fakegl_step **writer_in(fakegl_image_note *note, fakegl_plane plane, bool is_stencil) {
    const size_t place = 2 * (size_t)plane.layer + is_stencil;
    return note && place < note->writer_count ? &note->writers[place] : NULL;
}

fakegl_step *fakegl_writer_of(fakegl_plane plane, bool is_stencil) {
    fakegl_step **writer = writer_in(plane.storage ? plane.storage->note : NULL, plane, is_stencil);
    return writer ? *writer : NULL;
}

void fakegl_step_writes(fakegl_draw_log *log, fakegl_step *step, fakegl_plane plane,
                        bool is_stencil) {
    fakegl_image_note *note = step && plane.storage ? fakegl_note_of(log, plane.storage) : NULL;
    fakegl_step **writer = writer_in(note, plane, is_stencil);
    if (!writer)
        return;
    note->is_drawn = true;
    hold(writer, step);
}

void fakegl_keep_feedback(fakegl_draw_log *log, fakegl_step *step) {
    hold(&log->feedback[log->feedback_count++ % FAKEGL_FEEDBACK_STEPS], step);
}

fakegl_step *fakegl_feedback_step(const fakegl_draw_log *log, const fakegl_buffer *buffer) {
    for (size_t at = 0; buffer && buffer->last_write && at < FAKEGL_FEEDBACK_STEPS; at++)
        if (log->feedback[at] && log->feedback[at]->call == buffer->last_write)
            return log->feedback[at];
    return NULL;
}

// Steps

const char *fakegl_label_of(const fakegl_object *object) {
    const char *label = object->record.label, *slash = label ? strrchr(label, '/') : NULL;
    return slash && strchr(slash, '.') ? slash + 1 : label;
}

void fakegl_step_begin(fakegl_draw_log *log, const fakegl_context *context, const char *type) {
    const fakegl_entry *entry = log->recorder->entry;
    log->step = (fakegl_step){.call = log->recorder->site.call,
                              .frame_index = log->recorder->site.frame,
                              .into = "",
                              .caller = log->caller,
                              .return_address = log->recorder->site.caller};
    log->properties.length = log->remarks.length = log->links.count = 0;
    assay_record_field(&log->properties, ASSAY_RECORD_PROPERTY, "type", type);

    char groups[FAKEGL_TEXT_SIZE];
    fakegl_debug_group_path(context, groups);
    const bool draws = entry->function->flags & FAKEGL_FLAG_DRAWS;
    const char *const labels[][2] = {
        {" in \"", groups},
        {" with program \"", draws ? fakegl_label_of(&context->program->object) : NULL},
        {" of \"", draws ? fakegl_label_of(&context->vertex_array->object) : NULL},
    };
    assay_record_field(&log->remarks, ASSAY_RECORD_NAME, "", entry->function->name);
    for (size_t at = 0; at < ASSAY_COUNT(labels); at++) {
        if (!labels[at][1] || !*labels[at][1])
            continue;
        assay_text_add(&log->remarks, labels[at][0]);
        assay_record_text(&log->remarks, labels[at][1]);
        assay_text_add(&log->remarks, "\"");
    }
}

void fakegl_step_link(fakegl_draw_log *log, fakegl_step *earlier, bool is_in_place) {
    if (earlier)
        log->failed |=
            !ASSAY_PUSH(&log->links, (fakegl_link){earlier, earlier->digest, is_in_place});
}

static fakegl_step *keep_step(fakegl_draw_log *log, fakegl_logged_frame *frame) {
    fakegl_step *step = ASSAY_ARENA_NEW(&frame->memory, fakegl_step, 1);
    fakegl_link *links = ASSAY_ARENA_NEW(&frame->memory, fakegl_link, log->links.count + 1);
    const uint64_t hash = XXH3_64bits(log->properties.data, log->properties.length);
    assay_text_append(&log->properties, log->remarks.data, log->remarks.length);
    const char *fields =
        assay_arena_copy(&frame->memory, log->properties.data, log->properties.length);
    const char *into = assay_arena_string(&frame->memory, log->step.into);
    if (!step || !links || !fields || !into || log->properties.failed ||
        !ASSAY_PUSH(&frame->steps, step))
        return NULL;
    *step = log->step;
    step->frame = frame;
    step->fields = fields;
    step->into = into;
    step->digest = hash;
    step->links = links;
    for (; step->link_count < log->links.count; step->link_count++) {
        const fakegl_link link = links[step->link_count] = log->links.items[step->link_count];
        step->digest = XXH3_64bits_withSeed(&link.digest, sizeof link.digest, step->digest);
        link.step->frame->references += link.step->frame != frame;
    }
    return step;
}

fakegl_step *fakegl_step_end(fakegl_draw_log *log, const fakegl_context *context) {
    log->failed |= log->properties.failed || log->remarks.failed;
    fakegl_logged_frame *frame = log->failed ? NULL : open_frame(log, context);
    fakegl_step *step = frame ? keep_step(log, frame) : NULL;
    log->failed |= !step;
    log->latest = context;
    return step;
}

void fakegl_draw_log_set_caller(fakegl_draw_log *log, const char *caller) {
    if (log->caller && strcmp(log->caller, caller) == 0)
        return;
    const uint64_t *known = assay_map_find_string(&log->callers, caller);
    log->caller = known ? log->kept.items[*known]
                        : fakegl_keep_string(log, &log->callers, caller, strlen(caller), caller);
}

const char *fakegl_draw_log_caller(const fakegl_draw_log *log) {
    return log && log->caller ? log->caller : "";
}

const char *fakegl_keep_string(fakegl_draw_log *log, assay_map *map, const void *key, size_t size,
                               const char *string) {
    const char *kept = assay_arena_string(&log->strings, string);
    const bool is_kept =
        kept && ASSAY_PUSH(&log->kept, kept) && assay_map_put(map, key, size, log->kept.count - 1);
    log->failed |= !is_kept;
    return is_kept ? kept : "";
}

// Listening

static void begin_call(fakegl_listener *self, const fakegl_entry *entry) {
    if (entry->id == FAKEGL_CALL_TEX_SUB_IMAGE2D)
        fakegl_begin_patch((fakegl_draw_log *)self, entry);
    else if (entry->function->flags & FAKEGL_FLAG_DRAWS)
        raster_measure(entry->context->raster);
}

static void log_draw(fakegl_listener *self, const fakegl_context *context,
                     const raster_draw_desc *draw) {
    fakegl_log_draw((fakegl_draw_log *)self, context, draw, raster_measure(context->raster));
}

static void end_call(fakegl_listener *self, const fakegl_entry *entry) {
    fakegl_draw_log *log = (fakegl_draw_log *)self;
    if (log->patched)
        fakegl_end_patch(log, entry);
    if (!entry->error)
        fakegl_log_call(log, entry);
}

/// A frame with no step must not pass for the one before.
static void end_frame(fakegl_listener *self, const fakegl_context *context, fakegl_frame_end how) {
    (void)how;
    fakegl_draw_log *log = (fakegl_draw_log *)self;
    fakegl_logged_frame *frame = fakegl_frame_of(log, context);
    if (frame && frame->has_ended)
        frame = open_frame(log, context);
    if (frame)
        frame->has_ended = true;
}

static void forget_context(fakegl_listener *self, const fakegl_context *context) {
    fakegl_draw_log *log = (fakegl_draw_log *)self;
    fakegl_logged_context *logged = find_context(log, context);
    if (!logged)
        return;
    retire(logged->frame);
    *logged = log->contexts.items[--log->contexts.count];
    log->latest = log->latest == context ? NULL : log->latest;
}

assay_status fakegl_draw_log_create(fakegl_recorder *recorder, fakegl_draw_log **log) {
    static const fakegl_handlers handlers = {.call_begins = begin_call,
                                             .drawn = log_draw,
                                             .call_ended = end_call,
                                             .frame_ended = end_frame,
                                             .image_freed = forget_image,
                                             .context_destroyed = forget_context};
    *log = ASSAY_NEW(fakegl_draw_log);
    if (!*log)
        return assay_fail_memory(recorder->options.error);
    (*log)->recorder = recorder;
    fakegl_listen(recorder, &(*log)->listener, &handlers);
    return ASSAY_OK;
}

void fakegl_draw_log_destroy(fakegl_draw_log *log) {
    if (!log)
        return;
    fakegl_stop_listening(log->recorder, &log->listener);
    while (log->contexts.count > 0)
        forget_context(&log->listener, log->contexts.items[0].context);
    while (log->notes.count > 0)
        forget_image(&log->listener, log->notes.items[0]);
    for (size_t at = 0; at < FAKEGL_FEEDBACK_STEPS; at++)
        hold(&log->feedback[at], NULL);
    ASSAY_ARRAY_FREE(&log->contexts);
    ASSAY_ARRAY_FREE(&log->notes);
    ASSAY_ARRAY_FREE(&log->kept);
    ASSAY_ARRAY_FREE(&log->links);
    assay_arena_free(&log->strings);
    assay_map_free(&log->callers);
    assay_map_free(&log->programs);
    assay_map_free(&log->sources);
    assay_text_free(&log->properties);
    assay_text_free(&log->remarks);
    assay_text_free(&log->record);
    assay_free(log);
}
