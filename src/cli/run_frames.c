// Holds the frames of one surface against their goldens, one frame in memory at a time.
#include "run.h"

#include "base/file.h"
#include "blame.h"
#include "fakegl/work.h"
#include "records.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

/// A job that is being cancelled is killed a few seconds later, and its reports come first.
static const double seconds_after_cancelling = 2;

/// Once two threads use the driver, these depend on how their calls fall between each other.
static const char *const shared_by_threads[] = {"blocking_waits",
                                                "implicit_stalls",
                                                "context_losses",
                                                "live_objects",
                                                "live_bytes",
                                                "peak_bytes",
                                                NULL};

/// Of the threads that end no frame, what is the same whichever of them takes which job.
static const char *const work_of_other_threads[] = {
    "draw_calls",     "instances",       "vertices",     "primitives",     "fragments", "clears",
    "buffer_uploads", "texture_uploads", "upload_bytes", "readback_bytes", "gpu_work",  NULL};

typedef struct reader {
    cli_run *run;
    const cli_run_process *process;
    const cli_run_surface *surface;
    golden_case *test;
    uint64_t frame, last_kept;
    cli_traced_frame traced;
    cli_trace_records records;
    uint32_t blamed;
    cli_run_tally tally;
    ASSAY_ARRAY(golden_counter) counters;
    assay_arena strings; ///< Of one frame.
    assay_error error;
} reader;

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

static assay_status add_counter(reader *self, golden_counter counter) {
    return ASSAY_PUSH(&self->counters, counter) ? ASSAY_OK : assay_fail_memory(&self->error);
}

static bool has_threads(const reader *self) {
    return cli_number_in(self->process->facts, "threads") > 1;
}

/// Their work belongs to no frame, so its sum stands with the last. It is a fixed amount if they
/// finished by themselves; if the end of the run cut them short, timing has decided it.
static assay_status gather_other_threads(reader *self) {
    const json_t *work = json_object_get(self->process->report, "other_threads");
    const bool is_fixed =
        json_is_true(json_object_get(work, "is_settled")) && cli_number_in(work, "calls") > 0;
    for (const char *const *name = work_of_other_threads; *name; name++)
        ASSAY_TRY(
            add_counter(self, (golden_counter){*name, cli_number_in(work, *name),
                                               is_fixed ? GOLDEN_CEILING : GOLDEN_CEILING_IF_STORED,
                                               .group = "other_threads", .since_format = 2}));
    return ASSAY_OK;
}

static assay_status gather_counters(reader *self, const json_t *line) {
    self->counters.count = 0;
    for (size_t i = 0; fakegl_counter_name(i); i++) {
        const char *name = fakegl_counter_name(i);
        const uint64_t polls = strcmp(name, "calls") == 0 ? cli_number_in(line, "polls") : 0;
        const golden_rule rule = has_threads(self) && is_among(name, shared_by_threads)
                                     ? GOLDEN_CEILING_IF_STORED
                                     : GOLDEN_CEILING;
        const uint32_t since_format = strcmp(name, "gpu_work") == 0 ? 2 : 0;
        if (json_object_get(line, name) && !fakegl_counter_is_work_part(i))
            ASSAY_TRY(add_counter(self, (golden_counter){name, cli_number_in(line, name) - polls,
                                                         rule, .since_format = since_format}));
    }
    json_t *programs = json_object_get(line, "gpu_work_by_program");
    for (void *at = json_object_iter(programs); at && !has_threads(self);
         at = json_object_iter_next(programs, at)) {
        const char *name = json_object_iter_key(at);
        ASSAY_TRY(
            add_counter(self, (golden_counter){name, cli_number_in(programs, name), GOLDEN_SHARE,
                                               .group = "gpu_work_by_program"}));
    }
    return self->frame == self->last_kept && self->surface == self->process->surfaces
               ? gather_other_threads(self)
               : ASSAY_OK;
}

/// NULL if memory ran out.
static const char *image_path(reader *self, const char *name) {
    return assay_arena_format(&self->strings, "%s/frame-%04" PRIu64 "%s%s.png",
                              self->surface->folder, self->frame, *name ? "." : "", name);
}

static void explain(reader *self, golden_region differs, bool is_off_screen) {
    if (!differs.width || golden_case_has_causes(self->test) ||
        self->run->ending.cancelling_signal || self->blamed++ >= CLI_MOST_EXPLAINED)
        return;
    self->traced.is_off_screen =
        is_off_screen || self->run->settings->frame_end != FAKEGL_FRAME_END_SWAP;
    cli_blame_trace(self->test, &self->traced, differs);
}

/// `name` is empty for the frame's own picture, which goes with its counters, or NULL for those
/// alone.
static assay_status check_image(reader *self, const char *name) {
    const char *path = name ? image_path(self, name) : "";
    if (!path)
        return assay_fail_memory(&self->error);
    const golden_frame frame = {(uint32_t)self->frame, NULL, self->counters.items,
                                self->counters.count};
    self->records.of_all_targets = name && *name;
    if (!name)
        golden_case_frame(self->test, &frame);
    else if (*name)
        explain(self, golden_case_image_file(self->test, name, path), true);
    else
        explain(self, golden_case_frame_file(self->test, &frame, path), false);
    return ASSAY_OK;
}

static assay_status check_frame(reader *self, const json_t *line) {
    ASSAY_TRY(gather_counters(self, line));
    const json_t *names = json_object_get(line, "images");
    const char *first = json_string_value(json_array_get(names, 0));
    if (!first || *first)
        ASSAY_TRY(check_image(self, NULL));
    for (size_t at = 0; at < json_array_size(names); at++)
        ASSAY_TRY(check_image(self, json_string_value(json_array_get(names, at))));
    return ASSAY_OK;
}

/// The spool holds one frame, and a process may die while it fills that with the next.
static bool has_images(reader *self, const json_t *line) {
    const json_t *names = json_object_get(line, "images");
    for (size_t at = 0; at < json_array_size(names); at++) {
        const char *name = json_string_value(json_array_get(names, at));
        const char *path = name ? image_path(self, name) : NULL;
        if (!path || !assay_path_exists(path))
            return false;
    }
    return true;
}

static assay_status judge_kept_frame(reader *self, const json_t *line) {
    if (!has_images(self, line)) {
        golden_case_report(self->test, GOLDEN_FAILED,
                           "frame %" PRIu64 " was not saved; `assay trace replay` can draw it",
                           self->frame);
        return ASSAY_OK;
    }
    self->tally.kept++;
    self->tally.images += json_array_size(json_object_get(line, "images")) > 0;
    self->tally.lost += json_is_true(json_object_get(line, "lost"));
    return self->run->settings->golden ? check_frame(self, line) : ASSAY_OK;
}

static assay_status judge_line(reader *self, const char *file, const char *text, size_t length) {
    json_t *line;
    ASSAY_TRY(assay_json_parse(file, text, length, &line, &self->error));
    cli_traced_frame *traced = &self->traced;
    const uint64_t ended = cli_number_in(line, "trace_frame");
    traced->first = self->frame == 0 && self->process->surface_count == 1
                        ? ended
                        : traced->first + traced->count;
    traced->count = ended + 1 - traced->first;
    self->records.path = traced->path;
    self->records.frame = ended;
    traced->surface = (uint32_t)cli_number_in(line, "trace_surface");
    const assay_status status = cli_kept_has(&self->run->kept, self->frame, self->surface->frames)
                                    ? judge_kept_frame(self, line)
                                    : ASSAY_OK;
    json_decref(line);
    assay_arena_reset(&self->strings);
    return status;
}

/// A signal may also come while the frames are being compared.
static bool is_out_of_time(reader *self) {
    cli_run *run = self->run;
    if (!run->ending.cancelling_signal &&
        (run->ending.cancelling_signal = cli_run_pending_signal()))
        run->cancelled_at = cli_seconds();
    if (!run->ending.cancelling_signal ||
        cli_seconds() < run->cancelled_at + seconds_after_cancelling)
        return false;
    golden_case_report(self->test, GOLDEN_FAILED,
                       "the frames from %" PRIu64 " on were not checked, as the run was cancelled",
                       self->frame);
    return true;
}

static assay_status judge_lines(reader *self) {
    const char *path =
        assay_arena_format(&self->run->strings, "%s/counters.jsonl", self->surface->folder);
    self->traced.path =
        assay_arena_format(&self->run->strings, "%s/run.trace", self->process->folder);
    if (!path || !self->traced.path)
        return assay_fail_memory(&self->error);
    FILE *file = fopen(path, "re");
    if (!file)
        return assay_fail(&self->error, ASSAY_ERROR_IO, "%s: cannot open: %s", path,
                          strerror(errno));
    char *text = NULL;
    size_t capacity = 0;
    assay_status status = ASSAY_OK;
    for (; status == ASSAY_OK && self->frame < self->surface->frames && !is_out_of_time(self);
         self->frame++) {
        const ssize_t length = getline(&text, &capacity, file);
        status = length > 0 ? judge_line(self, path, text, (size_t)length)
                            : assay_fail(&self->error, ASSAY_ERROR_IO, "%s: cannot read", path);
    }
    free(text);
    fclose(file);
    return status;
}

/// A replay may take longer than a job that is being cancelled has left.
static const char *record_draws(void *user) {
    reader *self = user;
    return self->run->ending.cancelling_signal ? NULL : cli_record_trace(&self->records);
}

cli_run_tally cli_run_judge_frames(cli_run *run, const cli_run_process *process,
                                   const cli_run_surface *surface, golden_case *test) {
    reader self = {run, process, surface, test};
    for (uint64_t frame = 0; frame < surface->frames; frame++)
        if (cli_kept_has(&run->kept, frame, surface->frames))
            self.last_kept = frame;
    golden_case_record_draws(test, record_draws, &self);
    if (judge_lines(&self) != ASSAY_OK)
        golden_case_report(test, GOLDEN_BROKEN, "%s", self.error.message);
    golden_case_record_draws(test, NULL, NULL);
    cli_trace_records_close(&self.records);
    ASSAY_ARRAY_FREE(&self.counters);
    assay_arena_free(&self.strings);
    return self.tally;
}
