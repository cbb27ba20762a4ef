// Every golden has the same pixels and counters on each ISA, thread count and path, with no
// finding.
#include "cases.h"

#include "assay/random.h"

#include <stdlib.h>

typedef struct machine {
    assay_isa isa;
    uint32_t threads;
    bool fast_paths;
} machine;

static uint64_t fused_fragments;

static void require_golden(assay_player *player, const char *path, uint32_t frame, machine on,
                           const assay_error *error) {
    const assay_image *image;
    assert_ok(assay_player_pixels(player, &image), error);
    golden_image expected = load_golden(path, frame);
    const golden_image actual = golden_image_of(image);
    if (!golden_compare(&expected, &actual, NULL).matches)
        fail_msg("frame %u differs on %s with %u threads and fast paths %s", frame,
                 assay_isa_name(on.isa), on.threads, on.fast_paths ? "on" : "off");
    golden_image_destroy(&expected);
}

/// Plays a case as a user would choose the machine, and returns a hash of all its counters.
static uint64_t play_on(const char *path, machine on) {
    setenv("ASSAY_ISA", assay_isa_name(on.isa), true);
    setenv("ASSAY_THREADS", test_format("%u", on.threads), true);
    setenv("ASSAY_FAST_PATHS", on.fast_paths ? "1" : "0", true);
    assay_error error;
    assay_driver driver;
    assert_ok(assay_fake_driver_open(&(fakegl_driver_desc){&error, .strict = true}, &driver),
              &error);
    assay_player *player = open_case(path, driver, &error);
    uint64_t hash = 0;
    while (!assay_player_finished(player)) {
        const assay_played_frame *frame;
        assert_ok(assay_player_step(player, &frame), &error);
        for (uint32_t i = 0; i < frame->counter_count; i++)
            hash = assay_random_mix(hash + frame->counters[i].value + 1);
        if (frame->checked)
            require_golden(player, path, frame->index, on, &error);
    }
    assay_player_close(player);

    fakegl_driver *gpu = assay_fake_driver_gpu(&driver);
    const fakegl_execution ran = fakegl_driver_execution(gpu);
    assert_int_equal(ran.isa, on.isa);
    assert_int_equal(ran.threads, on.threads);
    assert_true(on.fast_paths || (ran.fused_fragments == 0 && ran.general_fragments > 0));
    fused_fragments += ran.fused_fragments;
    fakegl_finding finding;
    if (fakegl_driver_finding(gpu, 0, &finding))
        fail_msg("%s in %s: %s", fakegl_finding_name(finding.kind), finding.function,
                 finding.message);
    assay_fake_driver_close(&driver);
    return hash;
}

static void is_the_same_on_every_machine(void **state) {
    const uint64_t counters = play_on(*state, (machine){ASSAY_ISA_PORTABLE, 1, true});
    assay_isa widest = ASSAY_ISA_PORTABLE;
    for (assay_isa isa = ASSAY_ISA_PORTABLE; isa < ASSAY_ISA_COUNT; isa++) {
        if (!assay_isa_available(isa))
            continue;
        assert_int_equal(play_on(*state, (machine){isa, 2, true}), counters);
        assert_int_equal(play_on(*state, (machine){isa, 1, false}), counters);
        widest = isa;
    }
    assert_int_equal(play_on(*state, (machine){widest, 5, true}), counters);
}

static void fast_paths_drew_some_of_them(void **state) {
    (void)state;
    assert_true(fused_fragments > 0);
}

int main(void) {
    const struct CMUnitTest afterwards[] = {cmocka_unit_test(fast_paths_drew_some_of_them)};
    const int failures = run_for_each_case(is_the_same_on_every_machine);
    return failures + cmocka_run_group_tests(afterwards, NULL, NULL);
}
