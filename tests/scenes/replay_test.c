// The trace of every golden replays to its pixels and counters, and two runs write the same bytes.
#include "cases.h"

#include "base/file.h"
#include "fakegl/trace.h"

/// What a run showed, by the driver's frames.
typedef struct run {
    ASSAY_ARRAY(assay_image) images; ///< Without pixels where a frame is not a golden.
    fakegl_counters at_last_frame;
    uint64_t compared, draw_calls, fragments;
} run;

/// The surface as it is, which is how a replay gives it: goldens have straight alpha.
static void keep_surface(run *seen, assay_player *player, uint64_t frame, assay_error *error) {
    const assay_scene_file_info *info = assay_scene_file_query(assay_player_file(player));
    assay_device *device =
        assay_resources_device(assay_application_resources(assay_player_application(player)));
    while (seen->images.count <= frame)
        assert_true(ASSAY_PUSH(&seen->images, (assay_image){0}));
    assay_image *image = &seen->images.items[frame];
    assert_ok(assay_image_create(info->width, info->height, image, error), error);
    assert_ok(assay_device_read_pixels(device, ASSAY_ALPHA_PREMULTIPLIED, image->pixels,
                                       (size_t)image->width * image->height * 4),
              error);
}

static run record(const char *path, const char *trace, uint32_t threads) {
    assay_error error;
    assay_driver driver;
    run seen = {0};
    assert_ok(assay_fake_driver_open(
                  &(fakegl_driver_desc){&error, .threads = threads, .trace_path = trace}, &driver),
              &error);
    fakegl_driver *gpu = assay_fake_driver_gpu(&driver);
    assay_player *player = open_case(path, driver, &error);
    while (!assay_player_finished(player)) {
        const assay_played_frame *frame;
        assert_ok(assay_player_step(player, &frame), &error);
        if (!frame->skipped)
            seen.at_last_frame = fakegl_driver_counters(gpu);
        if (frame->checked) {
            assert_frame_is_golden(player, path, frame->index, &error);
            keep_surface(&seen, player, seen.at_last_frame.frames - 1, &error);
        }
    }
    assay_player_close(player);
    assert_ok(fakegl_driver_close_trace(gpu), &error);
    assay_fake_driver_close(&driver);
    return seen;
}

static void forget(run *seen) {
    for (size_t i = 0; i < seen->images.count; i++)
        assay_image_destroy(&seen->images.items[i]);
    ASSAY_ARRAY_FREE(&seen->images);
}

static assay_status compare_frame(void *user, const fakegl_frame *frame) {
    run *seen = user;
    assert_memory_equal(&frame->counters, &frame->recorded, sizeof frame->counters);
    if (frame->index < seen->at_last_frame.frames) {
        seen->draw_calls += frame->counters.draw_calls;
        seen->fragments += frame->counters.fragments;
    }
    const assay_image *image =
        frame->index < seen->images.count ? &seen->images.items[frame->index] : NULL;
    if (image && image->pixels) {
        const golden_image expected = golden_image_of(image),
                           actual = {frame->width, frame->height, frame->pixels};
        assert_true(golden_compare(&expected, &actual, NULL).matches);
        seen->compared++;
    }
    return ASSAY_OK;
}

static void replays_exactly(void **state) {
    const char *first = test_path("first.trace"), *second = test_path("second.trace");
    run seen = record(*state, first, 1), again = record(*state, second, 2);
    assert_exit(test_run("cmp", first, second), 0);

    assay_error error;
    assert_ok(fakegl_trace_replay(
                  &(fakegl_replay_desc){&error, first, .on_frame = compare_frame, .user = &seen}),
              &error);
    assert_true(seen.compared > 0);
    assert_int_equal(seen.draw_calls, seen.at_last_frame.draw_calls);
    assert_int_equal(seen.fragments, seen.at_last_frame.fragments);
    forget(&seen);
    forget(&again);
    remove(first);
    remove(second);
}

int main(void) {
    return run_for_each_case(replays_exactly);
}
