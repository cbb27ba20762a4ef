// The engine survives a fault at any GL call or allocation of a busy frame.
#include "cases.h"

/// The frames of that scene that have goldens: the one that makes everything, and a warm one.
enum {
    BUSY_FIRST_FRAME = 0,
    BUSY_PATCHED_FRAME = 3
};

/// What goes wrong.
typedef enum busy_fault {
    BUSY_LOSE_CONTEXT,
    BUSY_FAIL_ALLOCATION
} busy_fault;

static const char busy_scene[] = CASES_DIR "/tiers/busy.json";

static uint64_t struck(const fakegl_counters *counters, busy_fault fault) {
    return fault == BUSY_LOSE_CONTEXT ? counters->calls : counters->allocations;
}

/// Plays with the fault at its `nth` place, or with none for 0. Returns what that frame counted.
static fakegl_counters play(const assay_driver *driver, uint32_t broken, busy_fault fault,
                            uint64_t nth, assay_error *error) {
    fakegl_driver *gpu = assay_fake_driver_gpu(driver);
    assay_player *player = open_case(busy_scene, *driver, error);
    for (uint32_t frame = 0; frame < broken; frame++)
        assert_ok(assay_player_step(player, NULL), error);

    const fakegl_counters before = fakegl_driver_counters(gpu);
    fakegl_driver_set_faults(gpu, fault == BUSY_LOSE_CONTEXT
                                      ? &(fakegl_faults){.lose_at_call = nth}
                                      : &(fakegl_faults){.fail_allocation = nth});
    const assay_played_frame *frame;
    const assay_status status = assay_player_step(player, &frame);
    const fakegl_counters after = fakegl_driver_counters(gpu);
    if (status != ASSAY_OK && !(fault == BUSY_FAIL_ALLOCATION && status == ASSAY_ERROR_MEMORY))
        fail_msg("with the fault at %lu: %s", nth, error->message);
    if (fault == BUSY_LOSE_CONTEXT)
        assert_int_equal(after.context_losses - before.context_losses, nth != 0);

    // A frame that claims to have been drawn must be right too.
    if (!frame->skipped)
        assert_frame_is_golden(player, busy_scene, broken, error);
    assert_ok(assay_player_step(player, &frame), error);
    assert_false(frame->skipped);
    assert_frame_is_golden(player, busy_scene, broken, error);
    assay_player_close(player);

    fakegl_finding finding;
    if (fakegl_driver_finding(gpu, 0, &finding))
        fail_msg("with the fault at %lu: %s in %s from %s: %s", nth,
                 fakegl_finding_name(finding.kind), finding.function, finding.location,
                 finding.message);
    assert_int_equal(fakegl_driver_live_objects(gpu, NULL, NULL), 0);
    return fakegl_counters_between(&before, &after);
}

/// Plays the scene once for each place in `frame` where the fault can strike. Each time, the next
/// good frame must be the golden, with no finding and no object left. Returns how many places.
static uint64_t break_busy_frame(uint32_t frame, busy_fault fault) {
    assay_error error;
    assay_driver driver;
    assert_ok(assay_fake_driver_open(&(fakegl_driver_desc){&error, .threads = 1, .strict = true},
                                     &driver),
              &error);
    const fakegl_counters unbroken = play(&driver, frame, fault, 0, &error);
    for (uint64_t nth = 1; nth <= struck(&unbroken, fault); nth++)
        play(&driver, frame, fault, nth, &error);
    assay_fake_driver_close(&driver);
    print_message("%lu places\n", struck(&unbroken, fault));
    return struck(&unbroken, fault);
}

static void the_context_is_lost_at_every_call_of_a_warm_frame(void **state) {
    (void)state;
    assert_true(break_busy_frame(BUSY_PATCHED_FRAME, BUSY_LOSE_CONTEXT) > 100);
}

static void the_context_is_lost_at_every_call_of_the_first_frame(void **state) {
    (void)state;
    assert_true(break_busy_frame(BUSY_FIRST_FRAME, BUSY_LOSE_CONTEXT) > 200);
}

static void every_allocation_of_the_first_frame_fails(void **state) {
    (void)state;
    assert_true(break_busy_frame(BUSY_FIRST_FRAME, BUSY_FAIL_ALLOCATION) > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_context_is_lost_at_every_call_of_a_warm_frame),
        cmocka_unit_test(the_context_is_lost_at_every_call_of_the_first_frame),
        cmocka_unit_test(every_allocation_of_the_first_frame_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
