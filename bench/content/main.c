// What tile maps, particles and models cost the engine, on a GPU that only counts.
//
// The workloads of a group take turns, and each keeps its best round. Time is the process's CPU
// time. With --work it prints each workload's `engine_work` instead, for bench/work/engine.py:
// under Callgrind, each line has its own profile.
#include "assay/fake_driver.h"
#include "assay/model_extension.h"
#include "assay/model_renderer.h"
#include "assay/particles.h"
#include "assay/random.h"
#include "assay/tilemap.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <valgrind/callgrind.h>

enum {
    ROUNDS = 5,
    WARM_UP_FRAMES = 8,
    GROUP_SIZE = 3,
    /// Of a workload whose frames are all alike.
    PROFILED_FRAMES = 2,
};

typedef struct workload {
    const char *name;
    const char *scene; ///< its keys beside the version and the size
    uint32_t map_side; ///< of the map that it needs written, in tiles
} workload;

/// Means over the measured frames, and the time to open the scene.
typedef struct figures {
    double load_ms, frame_ms, draws, upload_bytes, poses;
} figures;

/// The view goes round a rectangle that fits the smaller map, 8 pixels a frame.
#define PANNING(centre)                                                                            \
    "\"root\": {\"type\": \"tilemap\", \"file\": \"map.tmx\"}, \"view\": {\"center\": " centre     \
    "},"                                                                                           \
    "\"frames\": [{\"repeat\": 8}, {\"repeat\": 90, \"pan\": [8, 0]}, {\"repeat\": 160, \"pan\": " \
    "[0, 8]},"                                                                                     \
    "{\"repeat\": 90, \"pan\": [-8, 0]}, {\"repeat\": 160, \"pan\": [0, -8]}]"

#define EMITTING(rate)                                                                             \
    "\"root\": {\"type\": \"particles\", \"position\": [640, 360], \"capacity\": 200000, "         \
    "\"rate\": " rate ","                                                                          \
    "\"life\": [1.5, 2.5], \"head_start\": 3, \"speed\": [20, 140], \"direction\": [0, 360],"      \
    "\"spin\": [-90, 90], \"size\": 4, \"drag\": 0.2, \"forces\": [{\"swirl\": 50, \"radius\": "   \
    "80}]},"                                                                                       \
    "\"frames\": [{\"repeat\": 28}]"

#define MOVING_SPRITES                                                                             \
    "\"root\": {\"type\": \"container\", \"id\": \"all\", \"children\": [{\"type\": \"sprite\","   \
    "\"frame\": [0, 0, 4, 4], \"grid\": {\"count\": [400, 250], \"step\": [3, 2.8]}}]},"           \
    "\"frames\": [{\"repeat\": 28, \"scatter\": {\"all\": {\"share\": 1}}}]"

/// Crowds of 100 models, `step` apart. The camera sees the first.
#define MODELS(count, step)                                                                        \
    "\"root\": {\"type\": \"container\", \"children\": [{\"type\": \"container\","                 \
    "\"grid\": {\"count\": [" count ", 1], \"step\": " step "},"                                   \
    "\"children\": [{\"type\": \"model\", \"file\": \"" SCENES "/models/sprout.gltf\","            \
    "\"grid\": {\"count\": [10, 10], \"step\": 3, \"centered\": true}}]}]},"                       \
    "\"view\": {\"perspective\": {\"eye\": [0, 0, 40], \"field_of_view\": 50}}, \"frames\": "      \
    "[{\"repeat\": 28}]"

/// A node "it" that gets the value `a`, then `b`, for one of its keys.
#define CHANGING(node, key, a, b)                                                                  \
    "\"root\": {\"id\": \"it\", " node "}, \"frames\": [{\"repeat\": 8},"                          \
    "{\"set\": {\"it\": {\"" key "\": " a "}}}, {\"set\": {\"it\": {\"" key "\": " b "}}}]"

#define SENTENCE "The quick brown fox jumps over the lazy dog, and is off again. "
#define PARAGRAPH                                                                                  \
    "\"type\": \"text\", \"font\": \"" SCENES                                                      \
    "/drawables/assets/round.ttf\", \"width\": 600, \"text\": \"" SENTENCE SENTENCE SENTENCE       \
        SENTENCE "\""

/// Only for --work: they reach the parts of `engine_work` that the groups below do not.
static const workload further[][GROUP_SIZE] = {
    {{"a paragraph set again", CHANGING(PARAGRAPH, "align", "\"center\"", "\"right\"")},
     {"a paragraph at new sizes", CHANGING(PARAGRAPH, "size", "20", "24")}},
    {{"a shape tessellated again", CHANGING("\"type\": \"shape\", \"rect\": [9, 9, 600, 600], "
                                            "\"fill\": \"#fff\", \"stroke\": \"#f00\"",
                                            "radius", "200", "250")},
     {"100 blurred sprites", "\"root\": {\"type\": \"container\", \"children\": [{\"type\": "
                             "\"sprite\", \"frame\": [0, 0, 9, 9],"
                             "\"filters\": {\"type\": \"blur\", \"sigma\": 2}, \"grid\": "
                             "{\"count\": [10, 10], \"step\": 40}}]},"
                             "\"frames\": [{\"repeat\": 10}]"}},
};

static const workload groups[][GROUP_SIZE] = {
    {{"128x128 tiles", PANNING("[660, 380]"), 128},
     {"1024x1024 tiles", PANNING("[7828, 7548]"), 1024}},
    {{"100,000 particles", EMITTING("50000")},
     {"10,000 particles", EMITTING("5000")},
     {"100,000 moving sprites", MOVING_SPRITES}},
    {{"100 models", MODELS("1", "0")},
     {"1,000 models, 100 seen", MODELS("10", "200")},
     {"1,000 models, all seen", MODELS("10", "0.2")}},
};

static double cpu_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

/// Grass everywhere, and a plant on one cell in eight.
static assay_status write_map(uint32_t side, assay_error *error) {
    enum {
        FIRST_GRASS = 65,
        FIRST_PLANT = 69
    };
    FILE *file = fopen("map.tmx", "w");
    if (!file)
        return assay_fail(error, ASSAY_ERROR_IO, "map.tmx cannot be written");
    fprintf(file,
            "<map width='%u' height='%u' tilewidth='16' tileheight='16'>"
            "<tileset firstgid='1' source=\"%s/tilemaps/meadow.tsx\"/>",
            side, side, SCENES);
    assay_random random = {0};
    for (int is_plants = 0; is_plants < 2; is_plants++) {
        fputs("<layer><data encoding='csv'>", file);
        for (uint32_t cell = 0; cell < side * side; cell++) {
            const uint32_t luck = assay_random_below(&random, 32);
            fprintf(file, "%u,",
                    !is_plants ? FIRST_GRASS + luck % 4
                    : luck < 4 ? FIRST_PLANT + luck
                               : 0);
        }
        fputs("</data></layer>", file);
    }
    fputs("</map>", file);
    return fclose(file) == 0 ? ASSAY_OK
                             : assay_fail(error, ASSAY_ERROR_IO, "map.tmx cannot be written");
}

static assay_status play(assay_player *player, figures *found) {
    const assay_scheduler *scheduler =
        assay_backend_scheduler(assay_application_backend(assay_player_application(player)));
    const double frames =
        assay_scene_file_query(assay_player_file(player))->frame_count - WARM_UP_FRAMES;
    for (int frame = 0; frame < WARM_UP_FRAMES; frame++)
        ASSAY_TRY(assay_player_step(player, NULL));
    const double start = cpu_ms();
    while (!assay_player_finished(player)) {
        const assay_played_frame *frame;
        ASSAY_TRY(assay_player_step(player, &frame));
        found->draws += (double)assay_played_counter(frame, "draw_calls") / frames;
        found->upload_bytes += (double)assay_played_counter(frame, "upload_bytes") / frames;
        found->poses += (double)assay_scheduler_frame(scheduler)->poses_sampled / frames;
    }
    found->frame_ms = (cpu_ms() - start) / frames;
    return ASSAY_OK;
}

static assay_status profile(assay_player *player, const workload *load) {
    for (int frame = 0; frame < WARM_UP_FRAMES; frame++)
        ASSAY_TRY(assay_player_step(player, NULL));
    uint32_t frames = 0;
    double work = 0;
    CALLGRIND_START_INSTRUMENTATION;
    for (; !assay_player_finished(player) && (load->map_side || frames < PROFILED_FRAMES);
         frames++) {
        ASSAY_TRY(assay_player_step(player, NULL));
        work += (double)assay_backend_last_frame(
                    assay_application_backend(assay_player_application(player)))
                    ->work.total;
    }
    CALLGRIND_DUMP_STATS;
    CALLGRIND_STOP_INSTRUMENTATION;
    printf("{\"workload\": \"%s\", \"frames\": %u, \"engine_work\": %.0f}\n", load->name, frames,
           work / frames);
    return ASSAY_OK;
}

/// Without `found`, it is profiled.
static assay_status measure(const workload *load, assay_error *error, figures *found) {
    static const assay_extension *const extensions[] = {
        &assay_particles_extension, &assay_tilemap_extension, &assay_model_extension, NULL};
    char text[2048];
    snprintf(text, sizeof text, "{\"version\": 1, \"size\": [1280, 720], %s}", load->scene);
    if (load->map_side)
        ASSAY_TRY(write_map(load->map_side, error));
    assay_player_desc desc = {"scene.json", text, .extensions = extensions, .error = error};
    ASSAY_TRY(assay_fake_driver_open(&(fakegl_driver_desc){error, .threads = 1, .count_only = true},
                                     &desc.driver));
    assay_player *player;
    const double start = cpu_ms();
    assay_status status = assay_player_open(&desc, &player);
    if (found)
        *found = (figures){cpu_ms() - start};
    if (status == ASSAY_OK)
        status = found ? play(player, found) : profile(player, load);
    assay_player_close(player);
    assay_fake_driver_close(&desc.driver);
    return status;
}

static assay_status compare(const workload group[GROUP_SIZE], assay_error *error) {
    figures best[GROUP_SIZE] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        for (int at = 0; at < GROUP_SIZE && group[at].name; at++) {
            figures found;
            ASSAY_TRY(measure(&group[at], error, &found));
            if (round == 0 || found.frame_ms < best[at].frame_ms)
                best[at] = found;
        }
    }
    for (int at = 0; at < GROUP_SIZE && group[at].name; at++)
        printf("| %s | %.3f | %.2f | %.1f | %.0f | %.0f | %.0f |\n", group[at].name,
               best[at].frame_ms, best[at].frame_ms / best[0].frame_ms, best[at].draws,
               best[at].upload_bytes, best[at].poses, best[at].load_ms);
    return ASSAY_OK;
}

static assay_status profile_group(const workload group[GROUP_SIZE], assay_error *error) {
    for (int at = 0; at < GROUP_SIZE && group[at].name; at++)
        ASSAY_TRY(measure(&group[at], error, NULL));
    return ASSAY_OK;
}

int main(int count, char **words) {
    const bool profiles = count > 1 && strcmp(words[1], "--work") == 0;
    char folder[] = P_tmpdir "/assay-bench-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0) {
        perror(folder);
        return 1;
    }
    if (!profiles)
        puts("| workload | ms a frame | to the group's first | draws | bytes uploaded | poses | ms "
             "to "
             "load |\n"
             "|---|--:|--:|--:|--:|--:|--:|");
    assay_error error;
    assay_status status = ASSAY_OK;
    for (size_t at = 0; at < sizeof groups / sizeof *groups && status == ASSAY_OK; at++)
        status = (profiles ? profile_group : compare)(groups[at], &error);
    for (size_t at = 0; profiles && at < sizeof further / sizeof *further && status == ASSAY_OK;
         at++)
        status = profile_group(further[at], &error);
    if (status != ASSAY_OK)
        fprintf(stderr, "%s\n", error.message);
    remove("map.tmx");
    remove(folder);
    return status == ASSAY_OK ? 0 : 1;
}
