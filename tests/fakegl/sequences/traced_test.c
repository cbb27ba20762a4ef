// Whatever calls a program makes, valid or not, its trace replays them exactly.
#include "player.h"

#include "assay/random.h"
#include "fakegl/trace.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct last_frame {
    uint8_t pixels[CLIENT_SIZE * CLIENT_SIZE * 4];
    fakegl_counters counters, recorded;
    bool has_image;
} last_frame;

static assay_status keep_frame(void *user, const fakegl_frame *frame) {
    last_frame *kept = user;
    *kept = (last_frame){.counters = frame->counters, frame->recorded, frame->pixels != NULL};
    for (uint32_t y = 0; y < frame->height; y++)
        memcpy(kept->pixels + (CLIENT_SIZE - 1 - y) * CLIENT_SIZE * 4,
               frame->pixels + y * CLIENT_SIZE * 4, CLIENT_SIZE * 4);
    return ASSAY_OK;
}

static void assert_seed_replays(uint64_t seed, const char *path) {
    assay_random random = {seed};
    uint8_t slips[4 * 24];
    for (size_t i = 0; i < sizeof slips; i++)
        slips[i] = (uint8_t)assay_random_next(&random);
    client opened = client_open(3, &(fakegl_driver_desc){.trace_path = path});
    player_play(slips, seed % (sizeof slips / 4) * 4);
    eglSwapBuffers(opened.display, opened.surface);

    last_frame seen = {0}, replayed;
    EGLContext fresh = eglCreateContext(opened.display, opened.config, EGL_NO_CONTEXT,
                                        (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    eglMakeCurrent(opened.display, opened.surface, opened.surface, fresh);
    glReadPixels(0, 0, CLIENT_SIZE, CLIENT_SIZE, GL_RGBA, GL_UNSIGNED_BYTE, seen.pixels);
    client_close(&opened);

    assay_error error = {0};
    if (fakegl_trace_replay(&(fakegl_replay_desc){&error, path, .on_frame = keep_frame,
                                                  .user = &replayed}) != ASSAY_OK)
        fail_msg("seed %lu: %s", seed, error.message);
    for (size_t i = 0; fakegl_counter_name(i); i++)
        if (fakegl_counter_value(&replayed.counters, i) !=
            fakegl_counter_value(&replayed.recorded, i))
            fail_msg("seed %lu: %s differs", seed, fakegl_counter_name(i));
    if (replayed.has_image && memcmp(replayed.pixels, seen.pixels, sizeof seen.pixels) != 0)
        fail_msg("seed %lu: the pixels differ", seed);
    remove(path);
}

static void spoiled_tours_replay_exactly(void **state) {
    (void)state;
    const char *setting = getenv("ASSAY_TEST_ROUNDS"), *path = test_path("tour.trace");
    const uint64_t rounds = setting ? strtoull(setting, NULL, 10) : 60;
    for (uint64_t seed = 0; seed < rounds; seed++)
        assert_seed_replays(seed, path);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(spoiled_tours_replay_exactly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
