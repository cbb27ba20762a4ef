// The cases of a run: one for each surface of each process, and one for each golden that is left
// without its surface.
#include "run.h"

#include "profile.h"
#include "run_folder.h"

#include <inttypes.h>
#include <unistd.h>

typedef struct judge {
    cli_run *run;
    assay_text breaches; ///< Of the run as a whole, which fail every case.
    bool is_spoiled;     ///< Some part has failed, so no more goldens are written.
    bool is_out_of_memory;
    uint32_t case_count;
} judge;

/// One process, and the number under which it is judged.
typedef struct part {
    const cli_run_process *process;
    uint32_t number;
    assay_text breaches;
    cli_run_tally tally; ///< Over its surfaces so far.
} part;

/// A case in progress.
typedef struct open_case {
    const char *name;
    golden_case *test;
} open_case;

static void report_breaches(judge *self, golden_case *test, const assay_text *breaches) {
    self->is_out_of_memory |= breaches->failed;
    if (breaches->length > 0)
        golden_case_report(test, GOLDEN_FAILED, "%s", assay_text_string(breaches));
}

static open_case begin_case(judge *self, uint32_t process, uint32_t surface, bool has_goldens) {
    cli_run *run = self->run;
    const char *name = cli_run_part(
        &run->strings, cli_run_part(&run->strings, run->name, CLI_RUN_PROCESS, process),
        CLI_RUN_SURFACE, surface);
    const char *stem =
        has_goldens ? cli_run_stem(&run->strings, run->settings->golden, process, surface) : NULL;
    self->is_out_of_memory |= !name || (has_goldens && !stem);
    golden_case *test = golden_case_begin(
        run->suite, &(golden_case_desc){name, stem, fakegl_pixel_contract_version()});
    cli_store_profile(test, run->profile);
    if (stem && run->goldens.is_one_sequence)
        golden_case_keep_format_1(test);
    report_breaches(self, test, &self->breaches);
    const cli_tree_census *leftover = &run->ending.leftover;
    if (self->case_count++ == 0 && leftover->count > 0)
        golden_case_report(test, GOLDEN_PASSED, "ended what the program left running: %s%s",
                           leftover->name, leftover->count > 1 ? " and more" : "");
    return (open_case){name ? name : run->name, test};
}

static void end_case(judge *self, open_case open) {
    const golden_verdict verdict = golden_case_end(open.test);
    self->is_spoiled |= verdict.outcome >= GOLDEN_FAILED;
    cli_print_verdict(open.name, verdict);
}

/// What is said once for a process, in its first case.
static void judge_report(const judge *self, const part *it, golden_case *test) {
    if (!it->process->report) {
        golden_case_report(test, GOLDEN_BROKEN, "%s: the results could not be saved",
                           it->process->folder);
        return;
    }
    cli_run_judge_findings(test, &self->run->allowed, it->process->report);
    cli_run_note_faults(test, it->process);
    if (self->run->settings->update && cli_number_in(it->process->facts, "threads") > 1)
        golden_case_report(
            test, GOLDEN_PASSED,
            "several threads use GL, so the counters that their timing decides get no ceiling");
}

/// One surface may have fewer frames than `--frames`, as a splash screen does, if another has them
/// all. But not fewer than it had: an update would cut its goldens down.
static void judge_length(const judge *self, const part *it, const cli_run_surface *surface,
                         const cli_run_golden *golden, golden_case *test) {
    const uint64_t asked = (uint64_t)self->run->settings->frames;
    if (golden && it->process->frames >= asked &&
        surface->frames < ASSAY_MIN(golden->frames, asked))
        golden_case_report(test, GOLDEN_FAILED,
                           "this surface stopped after %" PRIu64 " of the %" PRIu64
                           " frames in its goldens, short of --frames %" PRIu64,
                           surface->frames, golden->frames, asked);
}

static void summarize(const cli_run_surface *surface, cli_run_tally tally, golden_case *test) {
    if (tally.kept < surface->frames)
        golden_case_report(test, GOLDEN_PASSED, "%" PRIu64 " of %" PRIu64 " frames saved in %s",
                           tally.kept, surface->frames, surface->folder);
    else if (tally.kept > 0)
        golden_case_report(test, GOLDEN_PASSED, "%" PRIu64 " frame%s saved in %s", tally.kept,
                           tally.kept == 1 ? "" : "s", surface->folder);
    if (tally.lost > 0)
        golden_case_report(test, GOLDEN_PASSED,
                           "%" PRIu64 " of them ended on a lost context, with no image",
                           tally.lost);
}

/// With no goldens, frames on a lost context are what a fault asked for.
static void require_an_image(const judge *self, const part *it, golden_case *test) {
    if (it->tally.kept > 0 && it->tally.images == 0 &&
        (self->run->settings->golden || it->tally.lost == 0))
        golden_case_report(
            test, GOLDEN_FAILED,
            "no frame ended with an image; --frame-end names the call that ends one");
}

static void judge_surface(judge *self, part *it, uint32_t number) {
    cli_run *run = self->run;
    const cli_run_surface *surface = &it->process->surfaces[number - 1];
    cli_run_golden *golden = cli_run_golden_of(&run->goldens, it->number, number);
    if (golden)
        golden->is_drawn = true;
    const open_case open = begin_case(self, it->number, number, run->settings->golden);
    report_breaches(self, open.test, &it->breaches);
    if (run->settings->update && self->is_spoiled &&
        self->breaches.length + it->breaches.length == 0)
        golden_case_report(open.test, GOLDEN_FAILED, "another part of the run has failed");
    if (number == 1)
        judge_report(self, it, open.test);
    judge_length(self, it, surface, golden, open.test);

    const cli_run_tally tally = cli_run_judge_frames(run, it->process, surface, open.test);
    summarize(surface, tally, open.test);
    it->tally = (cli_run_tally){it->tally.kept + tally.kept, it->tally.images + tally.images,
                                it->tally.lost + tally.lost};
    if (number == it->process->surface_count)
        require_an_image(self, it, open.test);
    end_case(self, open);
}

static void judge_process(judge *self, part *it) {
    if (it->process->frames > 0) {
        for (uint32_t number = 1; number <= it->process->surface_count; number++)
            judge_surface(self, it, number);
        return;
    }
    cli_run_golden *golden = cli_run_golden_of(&self->run->goldens, it->number, 1);
    const open_case open = begin_case(self, it->number, 1, false);
    report_breaches(self, open.test, &it->breaches);
    judge_report(self, it, open.test);
    if (golden) {
        golden->is_drawn = true;
        golden_case_report(open.test, GOLDEN_FAILED,
                           "none of the frames in %s.expected.json was drawn", golden->stem);
    }
    end_case(self, open);
}

/// Their folders go too, unless they hold anything else.
static assay_status remove_goldens(cli_run *run, const cli_run_golden *golden, assay_error *error) {
    ASSAY_TRY(golden_suite_remove(run->suite, golden->stem, NULL, error));
    const char *process =
        cli_run_part(&run->strings, run->settings->golden, CLI_RUN_PROCESS, golden->process);
    const char *surface = cli_run_part(&run->strings, process, CLI_RUN_SURFACE, golden->surface);
    if (surface && rmdir(surface) == 0 && golden->process > 1)
        rmdir(process);
    return ASSAY_OK;
}

/// Goldens whose process or surface has gone fail, until an update removes them.
static void judge_undrawn(judge *self, const cli_run_golden *golden) {
    const open_case open = begin_case(self, golden->process, golden->surface, false);
    const char *kind = golden->surface == 1 ? "process" : "surface";
    assay_error error = {0};
    if (!self->run->settings->update || self->is_spoiled)
        golden_case_report(open.test, GOLDEN_FAILED,
                           "this %s drew nothing, and is in the goldens: %s.expected.json", kind,
                           golden->stem);
    else if (remove_goldens(self->run, golden, &error) == ASSAY_OK)
        golden_case_report(open.test, GOLDEN_UPDATED, "this %s is gone; removed %s.expected.*",
                           kind, golden->stem);
    else
        golden_case_report(open.test, GOLDEN_BROKEN, "%s", error.message);
    end_case(self, open);
}

static bool has_anything_to_tell(const cli_run_process *process) {
    return json_array_size(json_object_get(process->report, "findings")) > 0 ||
           json_array_size(json_object_get(process->report, "refused")) > 0 ||
           json_array_size(json_object_get(process->report, "faults")) > 0;
}

/// Processes that drew or failed take the numbers of the goldens. The others, such as probes, come
/// after those, and only if they have something to tell.
static void number_parts(judge *self, part *parts) {
    const cli_run *run = self->run;
    uint32_t last = 0;
    for (size_t at = 0; at < run->processes.count; at++) {
        part *it = &parts[at];
        it->process = &run->processes.items[at];
        cli_run_find_process_breaches(run, it->process, &it->breaches);
        const bool has_failed = it->breaches.length > 0 || !it->process->report;
        self->is_spoiled |= has_failed;
        if (has_failed || it->process->frames > 0)
            it->number = ++last;
    }
    if (last > 0)
        last = ASSAY_MAX(last, run->goldens.last_process);
    for (size_t at = 0; at < run->processes.count; at++)
        if (!parts[at].number && has_anything_to_tell(parts[at].process))
            parts[at].number = ++last;
}

assay_status cli_run_judge(cli_run *run, assay_error *error) {
    part *parts = ASSAY_ARENA_NEW(&run->strings, part, run->processes.count + 1);
    if (!parts)
        return assay_fail_memory(error);
    judge self = {run};
    cli_run_find_breaches(run, &self.breaches);
    self.is_spoiled = self.breaches.length > 0;
    number_parts(&self, parts);
    for (size_t at = 0; at < run->processes.count; at++) {
        if (parts[at].number)
            judge_process(&self, &parts[at]);
        assay_text_free(&parts[at].breaches);
    }
    for (size_t at = 0; at < run->goldens.parts.count; at++)
        if (!run->goldens.parts.items[at].is_drawn)
            judge_undrawn(&self, &run->goldens.parts.items[at]);
    if (self.case_count == 0)
        end_case(&self, begin_case(&self, 1, 1, false));
    assay_text_free(&self.breaches);
    return self.is_out_of_memory ? assay_fail_memory(error) : ASSAY_OK;
}
