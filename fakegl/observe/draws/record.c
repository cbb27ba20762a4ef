// Writes the draw record of an image: the steps of its frame, those of earlier frames that they
// read, and for each the part of the picture that it can reach.
#include "observe/draws/state.h"

#include <stdlib.h>

typedef struct writer {
    fakegl_draw_log *log;
    const fakegl_logged_frame *frame; ///< May be NULL.
    int32_t width, height;            ///< Of the picture.
    bool of_all_targets;
    ASSAY_ARRAY(fakegl_step *) steps;
    assay_map sources; ///< Those that are written.
} writer;

static void include(writer *self, fakegl_step *step) {
    if (!step || step->visit == self->log->visits)
        return;
    step->visit = self->log->visits;
    step->is_in_picture = self->of_all_targets;
    step->reach = (assay_record_box){0};
    self->log->record.failed |= !ASSAY_PUSH(&self->steps, step);
}

/// A record goes back to the frames that its own reads from, and no further.
static bool is_followed(const writer *self, const fakegl_step *step, const fakegl_link *link) {
    return link->step && (step->frame == self->frame || link->step->frame == step->frame);
}

static int by_call(const void *a, const void *b) {
    const uint64_t one = (*(fakegl_step *const *)a)->call, other = (*(fakegl_step *const *)b)->call;
    return (one > other) - (one < other);
}

static void gather_steps(writer *self, fakegl_step *last) {
    self->log->visits++;
    for (size_t at = 0; self->frame && at < self->frame->steps.count; at++)
        include(self, self->frame->steps.items[at]);
    include(self, last);
    for (size_t at = 0; at < self->steps.count; at++) {
        const fakegl_step *step = self->steps.items[at];
        for (const fakegl_link *link = step->links; link < step->links + step->link_count; link++)
            if (is_followed(self, step, link))
                include(self, link->step);
    }
    if (self->steps.count > 1)
        qsort(self->steps.items, self->steps.count, sizeof(fakegl_step *), by_call);
    if (last)
        last->is_in_picture = true;
}

static assay_record_box flipped(assay_record_box box, int32_t height) {
    return (assay_record_box){box.x0, ASSAY_MAX(height - box.y1, 0), box.x1, height - box.y0};
}

static assay_record_box box_of(const writer *self, const fakegl_step *step) {
    if (assay_record_box_is_empty(step->bounds) && !step->writes_buffers)
        return (assay_record_box){0};
    if (!step->is_in_picture)
        return step->reach;
    return assay_record_box_union(
        step->reach, flipped(step->bounds, self->of_all_targets ? step->height : self->height));
}

static int32_t scaled(int32_t place, int32_t from, int32_t to) {
    return (int32_t)((int64_t)place * to / ASSAY_MAX(from, 1));
}

/// Where a step would show if its target were stretched over the picture, as most are.
static assay_record_box spot_of(const writer *self, const fakegl_step *step) {
    const assay_record_box box = flipped(step->bounds, step->height);
    return (assay_record_box){
        scaled(box.x0, step->width, self->width), scaled(box.y0, step->height, self->height),
        scaled(box.x1, step->width, self->width), scaled(box.y1, step->height, self->height)};
}

static void trace_back(const writer *self) {
    for (size_t at = self->steps.count; at-- > 0;) {
        const fakegl_step *step = self->steps.items[at];
        for (const fakegl_link *link = step->links; link < step->links + step->link_count; link++) {
            if (!is_followed(self, step, link))
                continue;
            link->step->is_in_picture |= link->is_in_place && step->is_in_picture;
            link->step->reach = assay_record_box_union(
                link->step->reach, link->is_in_place ? step->reach : box_of(self, step));
        }
    }
}

static const char *caller_of(fakegl_draw_log *log, const fakegl_step *step) {
    const void *address = step->return_address;
    if (step->caller || !address)
        return step->caller ? step->caller : "";
    const uint64_t *known = assay_map_find(&log->callers, &address, sizeof address);
    if (known)
        return log->kept.items[*known];
    char location[FAKEGL_TEXT_SIZE];
    fakegl_name_caller(log->recorder, address, location);
    return fakegl_keep_string(log, &log->callers, &address, sizeof address, location);
}

static void write_step(const writer *self, const fakegl_step *step) {
    assay_text *record = &self->log->record;
    assay_record_item(record, "draw");
    assay_text_add(record, step->fields);
    uint64_t history = 0;
    for (const fakegl_link *link = step->links; link < step->links + step->link_count; link++)
        history = is_followed(self, step, link) ? history : history * 31 + link->digest;
    if (history) {
        assay_record_key(record, ASSAY_RECORD_HINT, "history", NULL);
        assay_record_hash(record, history);
    }
    const char *const notes[][2] = {{"into", step->into},
                                    {"from", caller_of(self->log, step)},
                                    {"earlier", step->frame == self->frame ? "" : "yes"}};
    for (size_t at = 0; at < ASSAY_COUNT(notes); at++)
        if (*notes[at][1])
            assay_record_field(record, ASSAY_RECORD_NOTE, notes[at][0], notes[at][1]);
    assay_record_box_field(record, ASSAY_RECORD_BOX, box_of(self, step));
    if (!step->is_in_picture && !assay_record_box_is_empty(step->reach))
        assay_record_box_field(record, ASSAY_RECORD_SPOT, spot_of(self, step));
}

static void write_sources(writer *self, const fakegl_step *step) {
    fakegl_draw_log *log = self->log;
    for (const uint64_t *hash = step->sources; hash < step->sources + 2; hash++) {
        const uint64_t *kept = assay_map_find(&log->sources, hash, sizeof *hash);
        if (!kept || assay_map_find(&self->sources, hash, sizeof *hash))
            continue;
        log->record.failed |= !assay_map_put(&self->sources, hash, sizeof *hash, 0);
        assay_text_add(&log->record, log->kept.items[*kept]);
    }
}

const char *fakegl_draw_log_record(fakegl_draw_log *log, const fakegl_context *context,
                                   fakegl_frame_end how, bool of_all_targets) {
    context = context ? context : log->latest;
    const fakegl_plane shown = context ? fakegl_shown_image(context, how).plane : (fakegl_plane){0};
    if (!context || log->failed || (!shown.storage && !of_all_targets))
        return NULL;
    writer self = {log, fakegl_frame_of(log, context),
                   shown.storage ? shown.storage->image.width : 0,
                   shown.storage ? shown.storage->image.height : 0, of_all_targets};
    log->record.length = 0;
    assay_text_add(&log->record, ASSAY_RECORD_HEADING);
    fakegl_describe_initial_state(&log->record);
    gather_steps(&self, fakegl_writer_of(shown, false));
    trace_back(&self);
    for (size_t at = 0; at < self.steps.count; at++) {
        write_step(&self, self.steps.items[at]);
        write_sources(&self, self.steps.items[at]);
    }
    ASSAY_ARRAY_FREE(&self.steps);
    assay_map_free(&self.sources);
    return log->failed || log->record.failed ? NULL : log->record.data;
}
