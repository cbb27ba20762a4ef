// Judging what one process left under `assay run`: its frames against the goldens, its findings,
// and whether it reached the driver at all.
#include "run.h"

#include "base/file.h"
#include "base/text.h"
#include "blame.h"
#include "fakegl/record.h"
#include "formats/json_file.h"

#include <inttypes.h>

enum {
    MAX_COUNTERS = 64
};

typedef struct judge {
    const cli_run_process *process;
    assay_arena strings;
    assay_error error;
    uint64_t frames, images, losses;
    uint32_t blamed;
} judge;

int cli_finding_named(const char *name, size_t length) {
    for (int kind = 0; fakegl_finding_name(kind); kind++)
        if (strncmp(name, fakegl_finding_name(kind), length) == 0 &&
            fakegl_finding_name(kind)[length] == '\0')
            return kind;
    return -1;
}

/// A file of the process's; "" if memory ran out, which then fails to open.
static const char *path_of(judge *self, const char *name) {
    const char *path = assay_arena_format(&self->strings, "%s/%s", self->process->folder, name);
    return path ? path : "";
}

static uint64_t number_in(const json_t *object, const char *key) {
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

static const char *text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static assay_status check_frame(judge *self, json_t *values, const char *image_path) {
    golden_counter counters[MAX_COUNTERS];
    size_t count = 0;
    for (size_t i = 0; fakegl_counter_name(i) && count < MAX_COUNTERS; i++) {
        const char *name = fakegl_counter_name(i);
        if (json_object_get(values, name))
            counters[count++] = (golden_counter){name, number_in(values, name), GOLDEN_CEILING};
    }
    assay_image image = {0};
    if (image_path)
        ASSAY_TRY(assay_image_load(image_path, &image, &self->error));
    const golden_region differs = golden_case_frame(
        self->process->test,
        &(golden_frame){(uint32_t)self->frames, image_path ? &image : NULL, counters, count});
    assay_image_destroy(&image);
    if (differs.width && self->blamed++ < CLI_MOST_EXPLAINED)
        cli_blame_trace(self->process->test, path_of(self, "run.trace"), self->frames, differs,
                        self->process->settings->frame_end != FAKEGL_FRAME_END_SWAP);
    return ASSAY_OK;
}

static assay_status judge_frame(judge *self, const char *file, const char *line, size_t length) {
    json_t *values;
    ASSAY_TRY(assay_json_parse(file, line, length, &values, &self->error));
    char name[sizeof "frame-18446744073709551615.png"];
    snprintf(name, sizeof name, "frame-%04" PRIu64 ".png", self->frames);
    const char *image_path = path_of(self, name);
    const bool has_image = assay_path_exists(image_path);
    const assay_status status = self->process->settings->golden
                                    ? check_frame(self, values, has_image ? image_path : NULL)
                                    : ASSAY_OK;
    self->frames++;
    self->images += has_image;
    self->losses += number_in(values, "context_losses");
    json_decref(values);
    return status;
}

static assay_status judge_frames(judge *self) {
    const char *file = path_of(self, "counters.jsonl");
    assay_bytes lines = {0};
    assay_status status = assay_file_read(file, SIZE_MAX - 1, &lines, &self->error);
    for (const char *line = (const char *)lines.items, *end;
         status == ASSAY_OK && (end = strchr(line, '\n')); line = end + 1)
        status = judge_frame(self, file, line, (size_t)(end - line));
    ASSAY_ARRAY_FREE(&lines);
    return status;
}

static void judge_finding(const judge *self, const json_t *finding) {
    const char *name = text_in(finding, "name"), *location = text_in(finding, "location");
    const int kind = cli_finding_named(name, strlen(name));
    const bool is_error = json_is_true(json_object_get(finding, "error"));
    const bool is_allowed = kind >= 0 && self->process->allowed >> kind & 1;
    char repeats[sizeof ", 18446744073709551615 times"] = "";
    if (number_in(finding, "count") > 1)
        snprintf(repeats, sizeof repeats, ", %" PRIu64 " times", number_in(finding, "count"));
    golden_case_report(self->process->test, is_error && !is_allowed ? GOLDEN_FAILED : GOLDEN_PASSED,
                       "%s: %s: %s\n    %s, call %" PRIu64 ", frame %" PRIu64 "%s%s%s",
                       !is_error    ? "note"
                       : is_allowed ? "allowed"
                                    : "error",
                       name, text_in(finding, "message"), text_in(finding, "function"),
                       number_in(finding, "call"), number_in(finding, "frame"),
                       *location ? ", from " : "", location, repeats);
}

/// A program that is refused one API may go on to another, so a refusal alone fails nothing.
static void judge_reach(const judge *self, const json_t *report) {
    golden_case *test = self->process->test;
    const json_t *refused = json_object_get(report, "refused");
    for (size_t i = 0; i < json_array_size(refused); i++)
        golden_case_report(test, GOLDEN_PASSED,
                           "refused: %s; Assay offers OpenGL ES 2.0 and 3.0 on EGL, not desktop "
                           "GL, GLX or a later ES",
                           json_string_value(json_array_get(refused, i)));
    if (number_in(report, "calls") == 0)
        golden_case_report(test, GOLDEN_FAILED,
                           "the program never reached Assay with a GL call, though it loaded it");
}

static void summarize(const judge *self, uint64_t calls) {
    const cli_run_settings *settings = self->process->settings;
    golden_case *test = self->process->test;
    if (self->frames > 0)
        golden_case_report(test, GOLDEN_PASSED, "%" PRIu64 " frame%s saved in %s", self->frames,
                           self->frames == 1 ? "" : "s", self->process->folder);
    if (calls > 0 && self->images == 0)
        golden_case_report(
            test, settings->golden ? GOLDEN_FAILED : GOLDEN_PASSED,
            "no frame ended with an image; --frame-end names the call that ends one");
    if (self->frames > 0 && self->losses == 0 &&
        (settings->lose_at_call > 0 || settings->lose_at_frame >= 0))
        golden_case_report(test, GOLDEN_PASSED, "the context was not lost within these frames");
}

void cli_run_judge(const cli_run_process *process) {
    judge self = {.process = process};
    json_t *report = NULL;
    assay_status status = assay_json_load(path_of(&self, "findings.json"), &report, &self.error);
    if (status == ASSAY_ERROR_NOT_FOUND)
        assay_fail(&self.error, status, "%s: the results could not be saved", process->folder);
    if (status == ASSAY_OK) {
        judge_reach(&self, report);
        const json_t *findings = json_object_get(report, "findings");
        for (size_t i = 0; i < json_array_size(findings); i++)
            judge_finding(&self, json_array_get(findings, i));
        status = judge_frames(&self);
    }
    if (status == ASSAY_OK)
        summarize(&self, number_in(report, "calls"));
    else
        golden_case_report(process->test, GOLDEN_BROKEN, "%s", self.error.message);
    json_decref(report);
    assay_arena_free(&self.strings);
}
