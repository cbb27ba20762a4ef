// The job of playing a file, on a driver whose own allocations succeed.
#include "starve.h"

#include "assay/fake_driver.h"
#include "playing.h"

#include <xxhash.h>

enum {
    MOST_FRAMES = 10
};

static assay_status play_frames(assay_player *player, uint64_t *pictures) {
    for (int at = 0; at < MOST_FRAMES && !assay_player_finished(player); at++) {
        const assay_played_frame *frame;
        const assay_image *image;
        ASSAY_TRY(assay_player_step(player, &frame));
        if (frame->skipped)
            continue;
        ASSAY_TRY(assay_player_pixels(player, &image));
        *pictures = XXH3_64bits_withSeed(image->pixels, (size_t)image->width * image->height * 4,
                                         *pictures);
    }
    return ASSAY_OK;
}

static assay_status play(const void *described, uint64_t *pictures, assay_error *error) {
    assay_player_desc desc = *(const assay_player_desc *)described;
    assay_player *player = NULL;
    desc.error = error;
    assay_status status = assay_player_open(&desc, &player);
    if (status == ASSAY_OK)
        status = play_frames(player, pictures);
    assay_player_close(player);

    fakegl_driver *gpu = assay_fake_driver_gpu(&desc.driver);
    fakegl_finding finding;
    if (fakegl_driver_finding(gpu, 0, &finding))
        fail_msg("%s in %s from %s: %s", fakegl_finding_name(finding.kind), finding.function,
                 finding.location, finding.message);
    assert_int_equal(fakegl_driver_live_objects(gpu, NULL, NULL), 0);
    fakegl_driver_set_faults(gpu, NULL);
    return status;
}

void starve_file(const char *path, uint64_t stride) {
    enum {
        FEWEST_ALLOCATIONS = 40
    };
    assay_player_desc desc = {path, .extensions = cli_built_in_extensions};
    assert_int_equal(assay_fake_driver_open(&(fakegl_driver_desc){.threads = 1}, &desc.driver),
                     ASSAY_OK);
    const uint64_t failures = test_exhaust(play, &desc, stride);
    assay_fake_driver_close(&desc.driver);
    print_message("%lu failures\n", failures);
    assert_true(failures >= FEWEST_ALLOCATIONS / stride);
}
