// Saves a fuzzer's input, and plays it on a driver that lasts from one input to the next.
#include "play.h"

#include "assay/fake_driver.h"
#include "base/file.h"
#include "playing.h"
#include "support/test.h"

#include <stdlib.h>

enum {
    MOST_FRAMES = 6,
    /// A larger picture is only counted, since painting it would take the time of many inputs.
    MOST_PAINTED_PIXELS = 512 * 512,
};

static const char *input_path;
static assay_error error;

static void require(bool condition, const char *rule) {
    if (condition)
        return;
    fprintf(stderr, "%s\nthe last error: %s\n", rule, error.message);
    abort();
}

static bool succeeded(assay_status status) {
    require(status == ASSAY_OK || (status == error.status && *error.message),
            "a failure must leave its status and a message");
    return status == ASSAY_OK;
}

static void set_up(const char *name, assay_driver *driver) {
    input_path = test_path(name);
    require(assay_fake_driver_open(&(fakegl_driver_desc){&error, .threads = 1}, driver) == ASSAY_OK,
            "the driver must start");
}

static void play_frames(assay_player *player, fakegl_driver *gpu) {
    const assay_scene_file_info *info = assay_scene_file_query(assay_player_file(player));
    for (int frame = 0; frame < MOST_FRAMES && !assay_player_finished(player); frame++) {
        fakegl_driver_set_count_only(gpu,
                                     frame > 1 || info->width * info->height > MOST_PAINTED_PIXELS);
        if (!succeeded(assay_player_step(player, NULL)))
            return;
    }
}

void fuzz_play(const char *name, const uint8_t *bytes, size_t size) {
    static assay_driver driver; // It keeps its compiled shaders.
    if (!driver.user)
        set_up(name, &driver);
    fakegl_driver *gpu = assay_fake_driver_gpu(&driver);
    remove(input_path); // Replacing a file would make some file systems wait for the disk.
    require(assay_file_write(input_path, bytes, size, &error) == ASSAY_OK,
            "the input is not saved");

    const int64_t blocks = test_live_allocations();
    const assay_player_desc desc = {input_path, NULL, driver, cli_built_in_extensions,
                                    .error = &error};
    assay_player *player = NULL;
    error = (assay_error){0};
    if (succeeded(assay_player_open(&desc, &player)))
        play_frames(player, gpu);
    assay_player_close(player);
    require(test_live_allocations() == blocks, "the engine must free all its memory");
    require(fakegl_driver_live_objects(gpu, NULL, NULL) == 0, "the engine must delete its objects");
    fakegl_driver_set_faults(gpu, NULL);
    fakegl_driver_clear_findings(gpu);
}
