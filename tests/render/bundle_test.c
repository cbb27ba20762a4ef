// Bundles: recording, replay, patches and generations.
#include "common.h"

#include <stdlib.h>

/// Unit sprites that fill the surface row by row, over and over, recorded in one bundle.
typedef struct field {
    test_engine *engine;
    assay_sprite sprite;
    const assay_drawable **drawables;
    assay_placement *placements;
    uint32_t count, generation;
    assay_bundle bundle;
} field;

static void record(field *f, assay_draw_list *view, uint32_t count) {
    test_engine *engine = f->engine;
    assay_draw_list *recording;
    const char *poison;
    OK(assay_bundle_begin(view, f->bundle, &recording));
    OK(assay_list_draw_many(recording, f->drawables, f->placements, count));
    OK(assay_bundle_end(recording, &poison));
    assert_null(poison);
    f->generation = assay_bundle_generation(engine->backend, f->bundle);
    assert_int_not_equal(f->generation, 0);
}

static field *field_open(uint32_t count, const test_engine_desc *desc) {
    field *f = calloc(1, sizeof *f);
    test_engine *engine = test_engine_open(desc);
    *f = (field){engine, sprite_of(solid(engine, WHITE)), calloc(count, sizeof *f->drawables),
                 calloc(count, sizeof *f->placements), count};
    for (uint32_t i = 0; i < count; i++) {
        f->drawables[i] = &f->sprite.drawable;
        f->placements[i] = assay_placement_at((float)(i % 64), (float)(i / 64 % 64));
        f->placements[i].tint =
            (assay_color){(uint8_t)i, (uint8_t)(i >> 8), (uint8_t)(i >> 16), 255};
    }
    OK(assay_bundle_create(engine->backend, "field", &f->bundle));
    record(f, begin(engine), count);
    return f;
}

static void field_close(field *f) {
    test_engine_close(f->engine);
    free(f->drawables);
    free(f->placements);
    free(f);
}

static void extract(field *f, const assay_affine *matrix) {
    test_engine *engine = f->engine;
    OK(assay_list_replay(begin(engine), f->bundle, f->generation, matrix));
}

/// Replays the bundle, asserts that the same nodes drawn live give the same bits, and returns
/// the replay's counters.
static assay_backend_counters replay_as_live(field *f, const assay_affine *matrix) {
    test_engine *engine = f->engine;
    extract(f, matrix);
    const assay_backend_counters counters = *test_engine_render(engine);
    const assay_color *replayed = test_engine_snapshot(engine);
    assay_draw_list *list = begin(engine);
    OK(assay_list_set_group(list, matrix));
    OK(assay_list_draw_many(list, f->drawables, f->placements, f->count));
    assert_int_equal(test_engine_render(engine)->submitted_nodes, counters.submitted_nodes);
    assert_int_equal(test_engine_differences(engine, replayed, 0), 0);
    return counters;
}

static void nudge(field *f, uint32_t row, bool tint_too) {
    f->placements[row].transform.tx += 3;
    if (tint_too)
        f->placements[row].tint.b += 77;
    assert_true(assay_bundle_patch(f->engine->backend, f->bundle, row, &f->placements[row]));
}

static void a_replay_equals_live_draws_under_any_matrix_and_packing(void **state) {
    (void)state;
    const assay_affine turned =
        assay_affine_compose((assay_vec2){20.3f, 1.7f}, 25, (assay_vec2){2, 3});
    const assay_color *usual = NULL;
    for (int alternate = 0; alternate < 2; alternate++) {
        field *f =
            field_open(3000, &(test_engine_desc){.options.alternate_row_packing = alternate});
        assert_int_equal(replay_as_live(f, NULL).submitted_nodes, 3000);
        assert_pixel(f->engine, 5, 4, 0x050100ff);
        nudge(f, 1100, true);
        assert_int_equal(replay_as_live(f, &turned).replayed_batches, 1);
        if (usual)
            assert_int_equal(test_engine_differences(f->engine, usual, 0), 0);
        usual = test_engine_snapshot(f->engine);
        field_close(f);
    }
}

static void steady_frames_upload_create_and_allocate_nothing(void **state) {
    (void)state;
    field *f = field_open(5000, NULL);
    test_engine *engine = f->engine;
    replay_as_live(f, NULL);
    fakegl_counters mark = {0};
    uint64_t allocations = 0;
    for (int frame = 0; frame < 12; frame++) {
        const fakegl_counters before = fakegl_driver_counters(engine->driver);
        if (frame == 8) {
            mark = before;
            allocations = test_allocation_count();
        }
        assay_draw_list *list;
        assay_frame_reset(engine->frame);
        OK(assay_frame_add_view(engine->frame, &(assay_view_desc){.clear = true}, &list));
        OK(assay_list_replay(list, f->bundle, f->generation,
                             &(assay_affine){1, 0, 0, 1, (float)frame, 0}));
        assert_int_equal(counted_since(engine, &before).calls, 0);
        OK(assay_backend_render(engine->backend, engine->frame));
    }
    const fakegl_counters steady = counted_since(engine, &mark);
    assert_int_equal(test_allocation_count(), allocations);
    assert_int_equal(steady.upload_bytes + steady.allocations + steady.blocking_waits, 0);
    assert_int_equal(steady.draw_calls, 4);
    assert_int_equal(steady.objects_created, 4); // each frame's fence
    field_close(f);
}

static void uploads_follow_the_dirty_regions(void **state) {
    (void)state;
    field *f = field_open(100000, &(test_engine_desc){.fake.count_only = true});
    const uint64_t transform_size = 32, tint_size = 4;
    replay_as_live(f, NULL);

    for (uint32_t row = 50; row < 1050; row++)
        nudge(f, row, true);
    assay_backend_counters counters = replay_as_live(f, NULL);
    assert_int_equal(counters.rows_patched, 1000);
    assert_int_equal(counters.generation_bumps, 0);
    assert_in_range(counters.row_uploads, 2, 6);
    assert_int_equal(counters.row_upload_bytes, 1000 * (transform_size + tint_size));

    for (uint32_t row = 99999; row > 0; row -= ASSAY_MIN(row, 100))
        nudge(f, row, false);
    counters = replay_as_live(f, NULL);
    assert_int_equal(counters.row_uploads, 1000);
    assert_int_equal(counters.row_upload_bytes, 1000 * transform_size);

    // Seven clean rows between two dirty ones are sent along; eight are not.
    nudge(f, 0, false);
    nudge(f, 8, false);
    nudge(f, 17, false);
    counters = replay_as_live(f, NULL);
    assert_int_equal(counters.row_uploads, 2);
    assert_int_equal(counters.row_upload_bytes, 10 * transform_size);
    assert_int_equal(assay_bundle_generation(f->engine->backend, f->bundle), f->generation);
    field_close(f);
}

static void skip_a_frame(field *f) {
    test_engine *engine = f->engine;
    extract(f, NULL);
    fakegl_driver_set_faults(engine->driver, &(fakegl_faults){.fail_acquires = 1});
    OK(assay_backend_render(engine->backend, engine->frame));
    assert_int_equal(assay_backend_last_frame(engine->backend)->skipped, ASSAY_SKIP_NOT_ACQUIRED);
}

static void a_skipped_frame_loses_no_recording_and_no_patch(void **state) {
    (void)state;
    field *f = field_open(100, NULL);
    skip_a_frame(f);
    replay_as_live(f, NULL);
    nudge(f, 99, true);
    skip_a_frame(f);
    replay_as_live(f, NULL);
    assert_pixel(f->engine, 38, 1, 0x63004dff);
    field_close(f);
}

static void more_rows_than_a_line_of_the_narrowest_texture_holds(void **state) {
    (void)state;
    field *f = field_open(70000, &(test_engine_desc){.fake.minimum_limits = true});
    assert_int_equal(replay_as_live(f, NULL).batches, 1);
    assert_pixel(f->engine, 69999 % 64, 69999 / 64 % 64, 0x6f1101ff);
    field_close(f);
}

static void an_older_recording_is_rejected_and_skips_the_frame(void **state) {
    (void)state;
    field *f = field_open(5000, NULL);
    test_engine *engine = f->engine;
    record(f, begin(engine), 10);
    extract(f, NULL);
    test_engine_render(engine);
    const uint32_t older = f->generation;

    assay_draw_list *list = begin(engine);
    record(f, list, 5000);
    assert_int_not_equal(f->generation, older);
    OK(assay_list_replay(list, f->bundle, older, NULL));
    OK(assay_backend_render(engine->backend, engine->frame));
    assert_int_equal(assay_backend_last_frame(engine->backend)->skipped, ASSAY_SKIP_STALE_BUNDLE);
    replay_as_live(f, NULL);
    field_close(f);
}

static void a_bundle_that_the_frame_names_cannot_be_recorded(void **state) {
    (void)state;
    field *f = field_open(10, NULL);
    test_engine *engine = f->engine;
    assay_draw_list *list = begin(engine), *recording;
    assert_false(assay_frame_names_bundle(engine->frame, f->bundle));
    OK(assay_list_replay(list, f->bundle, f->generation, NULL));
    assert_true(assay_frame_names_bundle(engine->frame, f->bundle));
    FAILS(assay_bundle_begin(list, f->bundle, &recording), ASSAY_ERROR_STATE,
          "bundle \"field\" cannot be recorded");
    replay_as_live(f, NULL);
    field_close(f);
}

static void what_cannot_be_replayed_poisons_the_recording(void **state) {
    (void)state;
    field *f = field_open(1, NULL);
    test_engine *engine = f->engine;
    const char *const reasons[] = {"view was read", "group matrix", "clip or a layer"};
    for (size_t i = 0; i < ASSAY_COUNT(reasons); i++) {
        assay_draw_list *recording;
        const char *poison;
        OK(assay_bundle_begin(begin(engine), f->bundle, &recording));
        if (i == 0)
            assert_int_equal(assay_list_read_view(recording)->viewport.width, 64);
        if (i == 1)
            OK(assay_list_set_group(recording, &(assay_affine){2, 0, 0, 2, 0, 0}));
        f->sprite.drawable.blend = i == 2 ? ASSAY_BLEND_HUE : ASSAY_BLEND_NORMAL;
        assert_int_equal(assay_backend_can_record(engine->backend, f->drawables[0]), i != 2);
        OK(assay_list_draw(recording, f->drawables[0], f->placements));
        OK(assay_bundle_end(recording, &poison));
        assert_contains(poison, reasons[i]);
        assert_int_equal(assay_bundle_generation(engine->backend, f->bundle), 0);
    }
    field_close(f);
}

static void a_new_layout_of_its_texture_ends_a_recording_and_new_pixels_do_not(void **state) {
    (void)state;
    field *f = field_open(10, NULL);
    test_engine *engine = f->engine;
    const assay_texture texture = f->sprite.texture;
    assay_texture_destroy(engine->resources, solid(engine, RED));
    OK(assay_texture_update(engine->resources, texture, (assay_pixel_rect){0, 0, 1, 1},
                            &(assay_color){0, 0, 0, 0}));
    assert_int_equal(assay_bundle_generation(engine->backend, f->bundle), f->generation);
    for (int change = 0; change < 3; change++) {
        record(f, begin(engine), f->count);
        if (change == 0)
            OK(assay_texture_resize(engine->resources, texture, 2, 2));
        if (change == 1)
            OK(assay_texture_set_flip_y(engine->resources, texture, true));
        if (change == 2)
            assay_texture_destroy(engine->resources, texture);
        assert_int_equal(assay_bundle_generation(engine->backend, f->bundle), 0);
    }
    field_close(f);
}

static void a_restore_bumps_the_generation_and_a_destroy_frees_the_memory(void **state) {
    (void)state;
    field *f = field_open(5000, NULL);
    test_engine *engine = f->engine;
    replay_as_live(f, NULL);
    fakegl_driver_lose_context(engine->driver);
    assay_draw_list *list = begin(engine);
    assert_int_equal(assay_bundle_generation(engine->backend, f->bundle), 0);
    assert_false(assay_bundle_patch(engine->backend, f->bundle, 0, f->placements));
    record(f, list, f->count);
    assert_int_equal(replay_as_live(f, NULL).generation_bumps, 2);

    const uint64_t held = fakegl_driver_counters(engine->driver).live_bytes;
    assay_bundle_destroy(engine->backend, f->bundle);
    FAILS(assay_list_replay(begin(engine), f->bundle, f->generation, NULL), ASSAY_ERROR_HANDLE,
          "bundle 0 is stale");
    assert_next_frame_is_right(engine);
    assert_true(held - fakegl_driver_counters(engine->driver).live_bytes >= 5000 * 64);
    field_close(f);
}

static void a_backend_without_row_patches_refuses_them(void **state) {
    (void)state;
    field *f = field_open(10, &(test_engine_desc){.options.no_row_patches = true});
    assert_false(assay_bundle_patch(f->engine->backend, f->bundle, 0, f->placements));
    assert_int_equal(replay_as_live(f, NULL).rows_patched, 0);
    field_close(f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replay_equals_live_draws_under_any_matrix_and_packing),
        cmocka_unit_test(steady_frames_upload_create_and_allocate_nothing),
        cmocka_unit_test(uploads_follow_the_dirty_regions),
        cmocka_unit_test(a_skipped_frame_loses_no_recording_and_no_patch),
        cmocka_unit_test(more_rows_than_a_line_of_the_narrowest_texture_holds),
        cmocka_unit_test(an_older_recording_is_rejected_and_skips_the_frame),
        cmocka_unit_test(a_bundle_that_the_frame_names_cannot_be_recorded),
        cmocka_unit_test(what_cannot_be_replayed_poisons_the_recording),
        cmocka_unit_test(a_new_layout_of_its_texture_ends_a_recording_and_new_pixels_do_not),
        cmocka_unit_test(a_restore_bumps_the_generation_and_a_destroy_frees_the_memory),
        cmocka_unit_test(a_backend_without_row_patches_refuses_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
