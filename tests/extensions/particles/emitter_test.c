// The simulation, held against closed formulas.
#include "support/test.h"

#include "assay/particles.h"

#include <math.h>

static assay_error error;

static const assay_burst one = {.count = 1}, thousand = {.count = 1000};

static assay_emitter *run(assay_emitter_desc desc, double time) {
    assay_emitter *emitter;
    assert_ok(assay_emitter_create(&desc, &emitter, &error), &error);
    assay_emitter_advance(emitter, time);
    return emitter;
}

static uint32_t count_at(assay_emitter_desc desc, double time) {
    assay_emitter *emitter = run(desc, time);
    const uint32_t count = assay_emitter_count(emitter);
    assay_emitter_destroy(emitter);
    return count;
}

/// The one particle of a burst at time 0.
static assay_particle follow(assay_emitter_desc desc, double time) {
    desc.bursts = &one;
    desc.burst_count = 1;
    desc.life = (assay_particle_range){10, 10};
    assay_emitter *emitter = run(desc, time);
    assert_int_equal(assay_emitter_count(emitter), 1);
    const assay_particle particle = assay_emitter_particle(emitter, 0);
    assay_emitter_destroy(emitter);
    return particle;
}

static bool are_equal(const assay_emitter *a, const assay_emitter *b) {
    assert_true(assay_emitter_count(a) > 0);
    bool equal = assay_emitter_count(a) == assay_emitter_count(b);
    for (uint32_t at = 0; equal && at < assay_emitter_count(a); at++) {
        const assay_particle left = assay_emitter_particle(a, at),
                             right = assay_emitter_particle(b, at);
        equal = memcmp(&left, &right, sizeof left) == 0;
    }
    return equal;
}

static const assay_particle_force vortices[] = {{{30, -20}, 80, 150, 12}, {{-5, 5}, -40, 0, 0}};
static const assay_burst volleys[] = {{0.25f, 37, 0.3f}};
static const assay_emitter_desc storm = {.seed = 7,
                                         .rate = 333,
                                         .bursts = volleys,
                                         .burst_count = 1,
                                         .shape = ASSAY_EMITTER_DISC,
                                         .extent = {40, 20},
                                         .life = {0.2f, 1.1f},
                                         .speed = {10, 90},
                                         .direction = {0, 360},
                                         .rotation = {0, 360},
                                         .spin = {-90, 90},
                                         .size = {1, 3},
                                         .gravity = {3, 50},
                                         .drag = 0.7f,
                                         .forces = vortices,
                                         .force_count = ASSAY_COUNT(vortices)};

static void a_thrown_particle_follows_the_sum_of_its_steps(void **state) {
    (void)state;
    const assay_particle thrown = follow((assay_emitter_desc){.step_rate = 100,
                                                              .origin = {5, 7},
                                                              .speed = {40, 40},
                                                              .direction = {-60, -60},
                                                              .rotation = {10, 10},
                                                              .spin = {45, 45},
                                                              .gravity = {0, 30}},
                                         2);
    const double steps = 200, seconds = 0.01, rise = -40 * sqrt(3) / 2;
    assert_float_equal(thrown.position.x, 5 + 20 * 2, 1e-3);
    assert_float_equal(thrown.position.y,
                       (7 + rise * 2 + 30 * seconds * seconds * steps * (steps + 1) / 2), 1e-3);
    assert_float_equal(thrown.velocity.y, (rise + 30 * 2), 1e-3);
    assert_float_equal(thrown.rotation, 100, 1e-3);
    assert_float_equal(thrown.age, 0.2, 1e-6);
}

static void drag_takes_a_share_of_the_speed_in_each_step(void **state) {
    (void)state;
    assert_float_equal(follow((assay_emitter_desc){.speed = {100, 100}, .drag = 3}, 1).velocity.x,
                       (100 * pow(1 - 3.0 / 60, 60)), 1e-4);
    assert_true(follow((assay_emitter_desc){.speed = {100, 100}, .drag = 500}, 1).position.x == 0);
}

static void a_force_peaks_at_its_radius_and_swirls_clockwise(void **state) {
    (void)state;
    const assay_particle_force force = {{100, 50}, 60, 120, 10};
    static const float distances[] = {0, 5, 10, 20, 1000};
    for (size_t at = 0; at < ASSAY_COUNT(distances); at++) {
        const float distance = distances[at], share = 20 * distance / (distance * distance + 100);
        const assay_particle right_of_it = follow(
            (assay_emitter_desc){
                .origin = {100 + distance, 50}, .forces = &force, .force_count = 1},
            1 / 60.0);
        assert_float_equal(right_of_it.velocity.x, -share, 1e-5);
        assert_float_equal(right_of_it.velocity.y, 2 * share, 1e-5);
    }
}

static void a_rate_gives_its_births_without_drift_until_the_duration_ends(void **state) {
    (void)state;
    assay_emitter_desc desc = {.rate = 7, .life = {120, 120}};
    assert_int_equal(count_at(desc, 0), 0);
    assert_int_equal(count_at(desc, 0.5), 3);
    assert_int_equal(count_at(desc, 100), 700);
    desc.duration = 3;
    assert_int_equal(count_at(desc, 100), 21);
    assert_int_equal(count_at((assay_emitter_desc){.rate = 120, .life = {2, 2}}, 1e6), 240);
}

static void bursts_go_off_at_their_times_and_again_at_their_intervals(void **state) {
    (void)state;
    const assay_burst bursts[] = {{0, 1}, {0.5f, 10, 0.25f}, {1, 100}};
    const assay_emitter_desc desc = {.bursts = bursts, .burst_count = 3, .life = {9, 9}};
    static const struct {
        int step;
        uint32_t count;
    } expected[] = {{0, 1}, {29, 1}, {30, 11}, {44, 11}, {45, 21}, {59, 21}, {60, 131}, {120, 171}};
    for (size_t at = 0; at < ASSAY_COUNT(expected); at++)
        assert_int_equal(count_at(desc, expected[at].step / 60.0), expected[at].count);
}

static void a_full_emitter_bears_no_more_and_the_dead_leave_the_rest_in_order(void **state) {
    (void)state;
    assert_int_equal(count_at((assay_emitter_desc){.capacity = 17, .rate = 1e9f}, 0.5), 17);
    // All move alike, so the older lie farther out.
    assay_emitter *emitter =
        run((assay_emitter_desc){.rate = 600, .life = {0.1f, 1}, .speed = {60, 60}}, 2);
    assert_in_range(assay_emitter_count(emitter), 300, 360);
    for (uint32_t at = 1; at < assay_emitter_count(emitter); at++) {
        const assay_particle particle = assay_emitter_particle(emitter, at);
        assert_true(particle.age < 1);
        assert_true(particle.position.x <= assay_emitter_particle(emitter, at - 1).position.x);
    }
    assay_emitter_destroy(emitter);
}

static void shapes_are_filled_evenly(void **state) {
    (void)state;
    // The share of each shape that lies within the ellipse of half its extent.
    static const double inner_shares[] = {3.14159 / 16, 0.25, 0};
    for (assay_emitter_shape shape = ASSAY_EMITTER_BOX; shape <= ASSAY_EMITTER_RING; shape++) {
        assay_emitter *emitter = run((assay_emitter_desc){.bursts = &thousand,
                                                          .burst_count = 1,
                                                          .shape = shape,
                                                          .origin = {7, 9},
                                                          .extent = {40, 10}},
                                     0);
        int inner = 0, first_quarter = 0;
        for (uint32_t at = 0; at < thousand.count; at++) {
            const assay_vec2 place = assay_emitter_particle(emitter, at).position;
            const double x = (place.x - 7) / 20, y = (place.y - 9) / 5, radius = hypot(x, y);
            assert_true((shape == ASSAY_EMITTER_BOX ? fmax(fabs(x), fabs(y)) : radius) < 1.0001);
            assert_true(shape != ASSAY_EMITTER_RING || radius > 0.9999);
            inner += radius < 0.5;
            first_quarter += x > 0 && y > 0;
        }
        assert_float_equal(inner, (1000 * inner_shares[shape]), 45);
        assert_float_equal(first_quarter, 250, 45);
        assay_emitter_destroy(emitter);
    }
}

static void every_instruction_set_gives_the_same_bits(void **state) {
    (void)state;
    assay_emitter_desc desc = storm;
    desc.isa = ASSAY_ISA_PORTABLE;
    assay_emitter *reference = run(desc, 1.5);
    for (; desc.isa < ASSAY_ISA_COUNT; desc.isa++) {
        if (!assay_isa_available(desc.isa))
            continue;
        assay_emitter *emitter = run(desc, 1.5);
        assert_int_equal(assay_emitter_isa(emitter), desc.isa);
        assert_true(are_equal(reference, emitter));
        assay_emitter_destroy(emitter);
    }
    assay_emitter_destroy(reference);
}

static void particles_depend_on_seed_and_time_and_not_on_the_frames_between(void **state) {
    (void)state;
    assay_emitter *jumped = run(storm, 5), *stepped = run(storm, 0);
    static const int frame_rates[] = {7, 60, 144};
    for (size_t at = 0; at < ASSAY_COUNT(frame_rates); at++) {
        for (int frame = 0; frame <= 5 * frame_rates[at]; frame++)
            assay_emitter_advance(stepped, (double)frame / frame_rates[at]);
        assert_true(are_equal(jumped, stepped));
    }
    assert_false(assay_emitter_advance(stepped, 5.001));
    assert_true(assay_emitter_advance(stepped, 9));
    assert_true(assay_emitter_advance(stepped, 5));
    assert_true(are_equal(jumped, stepped));

    assay_emitter_desc reseeded = storm;
    reseeded.seed++;
    assay_emitter *other = run(reseeded, 5);
    assert_false(are_equal(jumped, other));
    assay_emitter_destroy(other);
    assay_emitter_destroy(stepped);
    assay_emitter_destroy(jumped);
}

static void live_particles_outlast_a_change_of_origin_life_and_capacity(void **state) {
    (void)state;
    assay_emitter_desc desc = {.rate = 10, .life = {10, 10}};
    assay_emitter *emitter = run(desc, 1);
    desc = (assay_emitter_desc){.capacity = 50, .rate = 10, .origin = {9, 0}, .life = {0.1f, 0.1f}};
    assert_ok(assay_emitter_change(emitter, &desc, &error), &error);
    assay_emitter_advance(emitter, 3);
    assert_int_equal(assay_emitter_count(emitter), 11);
    assert_true(assay_emitter_particle(emitter, 9).position.x == 0);
    assert_true(assay_emitter_particle(emitter, 10).position.x == 9);
    desc.capacity = 4;
    assert_ok(assay_emitter_change(emitter, &desc, &error), &error);
    assert_int_equal(assay_emitter_count(emitter), 4);
    assay_emitter_destroy(emitter);
}

static void a_bad_description_is_refused_by_name_and_changes_nothing(void **state) {
    (void)state;
    const struct {
        assay_emitter_desc desc;
        const char *message;
    } faults[] = {
        {{.capacity = ASSAY_MAX_PARTICLES + 1}, "at most 2097152 particles, not 2097153"},
        {{.life = {0, 121}}, "at most 120 seconds of life"},
        {{.step_rate = 1001}, "steps a second"},
        {{.force_count = 17}, "at most 16 forces"},
        {{.size_count = 1}, "is NULL"},
        {{.rate = -1}, "rate must be at least 0"},
        {{.rate = INFINITY}, "rate must be"},
        {{.drag = NAN}, "drag must be"},
        {{.life = {2, 1}}, "life must be a range with its least first"},
        {{.speed = {-3e38f, 3e38f}}, "speed must be"},
        {{.gravity = {0, NAN}}, "gravity must be finite"},
        {{.shape = ASSAY_EMITTER_RING + 1}, "shape is unknown"},
        {{.bursts = &(assay_burst){-1, 1}, .burst_count = 1}, "bursts must be"},
        {{.forces = &(assay_particle_force){.radius = -1}, .force_count = 1}, "forces must be"},
        {{.sizes = (assay_size_stop[]){{0.5f, 1}, {0.2f, 1}}, .size_count = 2}, "stops that rise"},
        {{.colors = &(assay_color_stop){NAN}, .color_count = 1}, "colors must be"},
    };
    assay_emitter *emitter = run(storm, 1), *untouched = run(storm, 2);
    for (size_t at = 0; at < ASSAY_COUNT(faults); at++) {
        assay_emitter *made;
        assert_int_not_equal(assay_emitter_create(&faults[at].desc, &made, &error), ASSAY_OK);
        assert_null(made);
        assert_contains(error.message, faults[at].message);
        assert_int_not_equal(assay_emitter_change(emitter, &faults[at].desc, &error), ASSAY_OK);
    }
    assay_emitter_advance(emitter, 2);
    assert_true(are_equal(emitter, untouched));
    assay_emitter_destroy(untouched);
    assay_emitter_destroy(emitter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thrown_particle_follows_the_sum_of_its_steps),
        cmocka_unit_test(drag_takes_a_share_of_the_speed_in_each_step),
        cmocka_unit_test(a_force_peaks_at_its_radius_and_swirls_clockwise),
        cmocka_unit_test(a_rate_gives_its_births_without_drift_until_the_duration_ends),
        cmocka_unit_test(bursts_go_off_at_their_times_and_again_at_their_intervals),
        cmocka_unit_test(a_full_emitter_bears_no_more_and_the_dead_leave_the_rest_in_order),
        cmocka_unit_test(shapes_are_filled_evenly),
        cmocka_unit_test(every_instruction_set_gives_the_same_bits),
        cmocka_unit_test(particles_depend_on_seed_and_time_and_not_on_the_frames_between),
        cmocka_unit_test(live_particles_outlast_a_change_of_origin_life_and_capacity),
        cmocka_unit_test(a_bad_description_is_refused_by_name_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
