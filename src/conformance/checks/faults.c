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

/// Loses the context at each call of a frame: of one that builds everything, if it is `cold`.
static assay_status lose_at_every_call(const ordeal *test, bool cold) {
    assay_rig *rig = test->rig;
    for (uint64_t call = 1;; call++) {
        if (cold)
            fakegl_driver_lose_context(rig->gpu);
        const uint64_t losses = fakegl_driver_counters(rig->gpu).context_losses;
        assay_trial_stage(rig->trial, "with the context lost at call %" PRIu64 " of a %s frame",
                          call, cold ? "first" : "steady");
        fakegl_driver_set_faults(rig->gpu, &(fakegl_faults){.lose_at_call = call});
        const assay_status status = attempt_frame(test);
        const bool was_lost = fakegl_driver_counters(rig->gpu).context_losses > losses;
        if (status != ASSAY_ERROR_CONTEXT_LOST)
            ASSAY_TRY(status);
        ASSAY_TRY(require_recovery(test));
        if (!was_lost)
            return ASSAY_OK;
    }
}

static assay_status context_loss(assay_trial *trial) {
    ordeal test;
    ASSAY_TRY(prepare(trial, &test));
    ASSAY_TRY(lose_at_every_call(&test, false));
    ASSAY_TRY(lose_at_every_call(&test, true));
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
