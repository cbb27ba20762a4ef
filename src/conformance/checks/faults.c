// Checks that inject a fault at every place where one can happen.
#include "rig.h"

#include <inttypes.h>

/// A frame that both draws live and replays, if the renderer records.
typedef struct ordeal {
    assay_rig *rig;
    bool records;
    assay_picture expected;
} ordeal;

static assay_status extract(const ordeal *test) {
    const uint32_t count = test->rig->sample_count;
    const assay_shot live = {.count = count};
    const assay_shot replayed = {.first = count, .count = count, .replays = test->records};
    assay_draw_list *list;
    ASSAY_TRY(assay_rig_begin(test->rig, &live, &list));
    ASSAY_TRY(assay_rig_add_nodes(test->rig, &live, list));
    return assay_rig_add_nodes(test->rig, &replayed, list);
}

static assay_status attempt_frame(const ordeal *test) {
    ASSAY_TRY(extract(test));
    return assay_backend_render(test->rig->backend, test->rig->frame);
}

static assay_status draw_good_frame(const ordeal *test, assay_picture *picture) {
    ASSAY_TRY(extract(test));
    return assay_rig_finish(test->rig, picture);
}

static assay_status prepare(assay_trial *trial, ordeal *test) {
    ASSAY_TRY(assay_rig_open(trial, NULL, &test->rig));
    ASSAY_TRY(assay_rig_prefer_recordable(test->rig, &test->records));
    return draw_good_frame(test, &test->expected);
}

static assay_status require_recovery(const ordeal *test) {
    assay_picture actual;
    fakegl_driver_set_faults(test->rig->gpu, NULL);
    const assay_status status = draw_good_frame(test, &actual);
    ASSAY_TRY(assay_rig_require_no_findings(test->rig));
    ASSAY_TRY(status);
    return assay_trial_same(test->rig->trial, &test->expected, &actual, "the one before the fault");
}

static assay_status require_no_leak(const ordeal *test) {
    assay_trial_stage(test->rig->trial, "once the backend is destroyed, after the faults");
    assay_rig_close(test->rig);
    return assay_rig_require_no_findings(test->rig);
}

/// A call of a frame, counted from 1.
typedef struct occasion {
    uint64_t call;
    const char *function;
} occasion;

typedef ASSAY_ARRAY(occasion) occasions;

static bool gives_result(const char *function) {
    static const char *const prefixes[] = {"glCheck", "glClientWait", "glCreate", "glFence",
                                           "glGen",   "glGet",        "glIs",     "glMap",
                                           "glRead",  "glUnmap"};
    for (size_t i = 0; i < ASSAY_COUNT(prefixes); i++) {
        if (!strncmp(function, prefixes[i], strlen(prefixes[i])))
            return true;
    }
    return false;
}

/// A program notices a loss only through a result, so losing the context at any other call is the
/// same as losing it at the next that gives one.
static assay_status find_occasions(const ordeal *test, bool cold, occasions *found,
                                   uint64_t *calls) {
    fakegl_driver *gpu = test->rig->gpu;
    fakegl_call call;
    if (cold)
        fakegl_driver_lose_context(gpu);
    const uint64_t before = fakegl_driver_counters(gpu).calls;
    ASSAY_TRY(attempt_frame(test));
    *calls = fakegl_driver_counters(gpu).calls - before;
    for (uint64_t i = 1; i <= *calls; i++) {
        if (fakegl_driver_call(gpu, before + i, &call) && gives_result(call.function) &&
            !ASSAY_PUSH(found, (occasion){i, call.function}))
            return ASSAY_ERROR_MEMORY;
    }
    return ASSAY_OK;
}

/// Each try draws the frame twice, so a long frame has time for only some calls of each function.
/// They are evenly spread, and one of 500 calls still gets 48.
static bool is_worth_trying(const occasions *all, size_t index, uint64_t calls) {
    enum {
        EFFORT = 48 * 500 * 500,
        FEWEST = 3,
    };
    uint64_t earlier = 0, total = 0;
    for (size_t i = 0; i < all->count; i++) {
        const bool is_alike = !strcmp(all->items[i].function, all->items[index].function);
        total += is_alike;
        earlier += is_alike && i < index;
    }
    return earlier * ASSAY_MAX(EFFORT / calls / calls, FEWEST) % total <
           ASSAY_MAX(EFFORT / calls / calls, FEWEST);
}

/// Loses the context throughout a frame: one that builds everything, if it is `cold`.
static assay_status lose_throughout(const ordeal *test, bool cold) {
    assay_rig *rig = test->rig;
    occasions found = {0};
    uint64_t calls;
    ASSAY_TRY(find_occasions(test, cold, &found, &calls));
    for (size_t i = 0; i < found.count; i++) {
        const occasion *at = &found.items[i];
        if (!is_worth_trying(&found, i, calls))
            continue;
        if (cold)
            fakegl_driver_lose_context(rig->gpu);
        assay_trial_stage(rig->trial, "with the context lost at call %" PRIu64 " of a %s frame, %s",
                          at->call, cold ? "first" : "steady", at->function);
        fakegl_driver_set_faults(rig->gpu, &(fakegl_faults){.lose_at_call = at->call});
        const assay_status status = attempt_frame(test);
        if (status != ASSAY_ERROR_CONTEXT_LOST)
            ASSAY_TRY(status);
        ASSAY_TRY(require_recovery(test));
    }
    return ASSAY_OK;
}

static assay_status context_loss(assay_trial *trial) {
    ordeal test;
    ASSAY_TRY(prepare(trial, &test));
    ASSAY_TRY(lose_throughout(&test, false));
    ASSAY_TRY(lose_throughout(&test, true));
    return require_no_leak(&test);
}

static assay_status allocation_failure(assay_trial *trial) {
    ordeal test;
    ASSAY_TRY(prepare(trial, &test));
    assay_rig *rig = test.rig;
    // A new context has nothing, so its first frame makes every allocation that there is.
    fakegl_driver_lose_context(rig->gpu);
    const uint64_t before = fakegl_driver_counters(rig->gpu).allocations;
    ASSAY_TRY(draw_good_frame(&test, NULL));
    const uint64_t count = fakegl_driver_counters(rig->gpu).allocations - before;
    for (uint64_t nth = 1; nth <= count; nth++) {
        assay_trial_stage(trial, "after allocation %" PRIu64 " of %" PRIu64 " failed", nth, count);
        fakegl_driver_lose_context(rig->gpu);
        fakegl_driver_set_faults(rig->gpu, &(fakegl_faults){.fail_allocation = nth});
        // That frame may fail in any way, and GL may complain; the next must be right.
        attempt_frame(&test);
        fakegl_driver_clear_findings(rig->gpu);
        ASSAY_TRY(require_recovery(&test));
    }
    return require_no_leak(&test);
}

/// A material that has been destroyed makes assay_list_emit fail, just as a full heap does.
static assay_status failed_emit(assay_trial *trial) {
    ordeal test;
    assay_material stale;
    bool any_failed = false;
    ASSAY_TRY(assay_rig_open(trial, NULL, &test.rig));
    assay_rig *rig = test.rig;
    test.records = false;
    ASSAY_TRY(draw_good_frame(&test, &test.expected));
    ASSAY_TRY(assay_material_create(rig->resources, &(assay_material_desc){"stale"}, &stale));
    assay_material_destroy(rig->resources, stale);
    for (uint32_t i = 0; i < rig->sample_count; i++) {
        assay_trial_stage(trial, "when sample %u could not be emitted", i);
        const assay_material own = rig->samples[i]->material;
        rig->samples[i]->material = stale;
        any_failed |= attempt_frame(&test) != ASSAY_OK;
        rig->samples[i]->material = own;
        ASSAY_TRY(require_recovery(&test));
    }
    return any_failed ? ASSAY_OK : assay_trial_skip(trial, "its items take no material to fail by");
}

const assay_checker assay_fault_checks[] = {
    {{"context-loss", "Whichever GL call loses the context, the next frame is right.",
      "A GL name is kept across `disconnect`, or a result of GL is used without a look at it."},
     context_loss},
    {{"allocation-failure", "Whichever GPU allocation fails, the next frame is right.",
      "Storage is noted as allocated with no assay_device_check after the call."},
     allocation_failure},
    {{"failed-emit", "When assay_list_emit fails, `render` returns, and the next frame is right.",
      "The instances are written with no test for NULL."},
     failed_emit},
    {{0}},
};
