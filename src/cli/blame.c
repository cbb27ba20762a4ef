// For a difference with no known cause: the draws that painted it, and the nodes that show in it.
#include "blame.h"

#include "assay/fake_driver.h"
#include "base/map.h"
#include "fakegl/trace.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MOST_DRAWS = 12,
    MOST_NODES = 12
};

/// A call that wrote pixels of the region.
typedef struct painter {
    uint64_t call, written;
    char described[ASSAY_ERROR_CAPACITY];
} painter;

/// The latest such calls, whose paint lies on top; a ring.
typedef struct painters {
    const cli_traced_frame *traced; ///< NULL for a scene.
    uint64_t count;
    painter latest[MOST_DRAWS];
} painters;

static void note_touch(void *gathered, const fakegl_touch *touch) {
    painters *all = gathered;
    // A region of the picture is another region of any other target.
    const cli_traced_frame *traced = all->traced;
    const bool is_in_picture = touch->framebuffer != 0
                                   ? traced && traced->is_off_screen
                                   : !traced || touch->surface == traced->surface;
    if (touch->written == 0 || !is_in_picture)
        return;
    painter *last = &all->latest[(all->count + MOST_DRAWS - 1) % MOST_DRAWS];
    if (last->call != touch->call) {
        last = &all->latest[all->count++ % MOST_DRAWS];
        *last = (painter){touch->call};
        snprintf(last->described, sizeof last->described, "%s%s%s%s%s%s%s", touch->function,
                 touch->framebuffer ? " into " : "", touch->framebuffer ? touch->target : "",
                 *touch->groups ? " in " : "", touch->groups, *touch->objects ? " with " : "",
                 touch->objects);
    }
    last->written += touch->written;
}

static void blame_calls(golden_case *test, const painters *all) {
    golden_case_report(test, GOLDEN_PASSED,
                       "  no cause is known; this lists what painted the region, changed or not:");
    const uint64_t first = all->count - ASSAY_MIN(all->count, MOST_DRAWS);
    if (first > 0)
        golden_case_blame(test, "%" PRIu64 " earlier calls, which this list leaves out", first);
    for (uint64_t at = first; at < all->count; at++) {
        const painter *each = &all->latest[at % MOST_DRAWS];
        golden_case_blame(test, "call %" PRIu64 ", %s: %" PRIu64 " pixels", each->call,
                          each->described, each->written);
    }
}

static void give_up(golden_case *test, const assay_error *error) {
    golden_case_report(test, GOLDEN_PASSED, "  what painted it is not known: %s", error->message);
}

static void blame_nodes(golden_case *test, assay_player *player) {
    assay_map named = {0};
    const golden_region *pixel;
    for (size_t at = 0; (pixel = golden_case_changed_pixel(test, at)); at++) {
        const char *id = NULL;
        if (assay_player_pick(player, pixel->x, pixel->y, &id) == ASSAY_OK && id &&
            !assay_map_find_string(&named, id) && assay_map_put_string(&named, id, 0) &&
            named.count <= MOST_NODES)
            golden_case_blame(test, "node \"%s\", topmost at (%u, %u)", id, pixel->x, pixel->y);
    }
    if (named.count > MOST_NODES)
        golden_case_blame(test, "%zu more nodes or so, which this list leaves out",
                          named.count - MOST_NODES);
    assay_map_free(&named);
}

void cli_blame_scene(golden_case *test, assay_player_desc desc, const char *profile, uint32_t frame,
                     golden_region region) {
    assay_error error = {0};
    assay_player *player = NULL;
    desc.error = &error;
    assay_status status = assay_fake_driver_open(
        &(fakegl_driver_desc){.error = &error, .profile = profile}, &desc.driver);
    if (status == ASSAY_OK)
        status = assay_player_open(&desc, &player);
    for (uint32_t at = 0; at < frame && status == ASSAY_OK; at++)
        status = assay_player_step(player, NULL);
    if (status == ASSAY_OK) {
        fakegl_driver *gpu = assay_fake_driver_gpu(&desc.driver);
        painters found = {0};
        fakegl_driver_watch(gpu, &(fakegl_region){region.x, region.y, region.width, region.height},
                            note_touch, &found);
        status = assay_player_step(player, NULL);
        fakegl_driver_watch(gpu, NULL, NULL, NULL);
        blame_calls(test, &found);
    }
    if (status == ASSAY_OK)
        blame_nodes(test, player);
    else
        give_up(test, &error);
    assay_player_close(player);
    assay_fake_driver_close(&desc.driver);
}

void cli_blame_trace(golden_case *test, const cli_traced_frame *frame, golden_region region) {
    assay_error error = {0};
    painters found = {frame};
    const fakegl_replay_desc desc = {
        .error = &error,
        .path = frame->path,
        .first_frame = frame->first,
        .frame_count = frame->count,
        .on_touch = note_touch,
        .watched = {region.x, region.y, region.width, region.height},
        .user = &found,
    };
    if (fakegl_trace_replay(&desc) == ASSAY_OK)
        blame_calls(test, &found);
    else
        give_up(test, &error);
}
