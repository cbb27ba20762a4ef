// Explains a changed region by the draws that painted it and the nodes that show in it.
#include "blame.h"

#include "base/map.h"
#include "check_case.h"

#include <inttypes.h>

enum {
    MOST_DRAWS = 12,
    MOST_NODES = 12
};

static void report_call(cli_blame *blame) {
    if (blame->written > 0 && blame->calls++ < MOST_DRAWS)
        golden_case_blame(blame->test, "%s: %" PRIu64 " pixels", blame->described, blame->written);
    blame->written = 0;
}

void cli_blame_touch(void *gathering, const fakegl_touch *touch) {
    cli_blame *blame = gathering;
    // A region of the picture is another region of any other target.
    if (touch->framebuffer != 0 && !blame->includes_framebuffers)
        return;
    if (touch->call != blame->call) {
        report_call(blame);
        blame->call = touch->call;
        snprintf(blame->described, sizeof blame->described, "call %" PRIu64 ", %s%s%s%s%s",
                 touch->call, touch->function, *touch->groups ? " in " : "", touch->groups,
                 *touch->objects ? " with " : "", touch->objects);
    }
    blame->written += touch->written;
}

void cli_blame_finish(cli_blame *blame) {
    report_call(blame);
    if (blame->calls > MOST_DRAWS)
        golden_case_blame(blame->test, "%u more calls", blame->calls - MOST_DRAWS);
}

static void blame_nodes(golden_case *test, assay_player *player) {
    assay_map named = {0};
    const golden_region *pixel;
    for (size_t at = 0; named.count < MOST_NODES && (pixel = golden_case_changed_pixel(test, at));
         at++) {
        const char *id = NULL;
        if (assay_player_pick(player, pixel->x, pixel->y, &id) == ASSAY_OK && id &&
            !assay_map_find_string(&named, id) && assay_map_put_string(&named, id, 0))
            golden_case_blame(test, "node \"%s\", topmost at (%u, %u)", id, pixel->x, pixel->y);
    }
    assay_map_free(&named);
}

void cli_blame_scene(golden_case *test, assay_player_desc desc, uint32_t frame,
                     golden_region region) {
    assay_error error = {0};
    assay_player *player = NULL;
    desc.error = &error;
    assay_status status =
        assay_fake_driver_open(&(fakegl_driver_desc){.error = &error}, &desc.driver);
    if (status == ASSAY_OK)
        status = assay_player_open(&desc, &player);
    for (uint32_t at = 0; at < frame && status == ASSAY_OK; at++)
        status = assay_player_step(player, NULL);
    if (status == ASSAY_OK) {
        fakegl_driver *gpu = assay_fake_driver_gpu(&desc.driver);
        cli_blame blame = {test};
        fakegl_driver_watch(gpu, &(fakegl_region){region.x, region.y, region.width, region.height},
                            cli_blame_touch, &blame);
        status = assay_player_step(player, NULL);
        fakegl_driver_watch(gpu, NULL, NULL, NULL);
        cli_blame_finish(&blame);
    }
    if (status == ASSAY_OK)
        blame_nodes(test, player);
    else
        golden_case_report(test, GOLDEN_PASSED, "  what painted it is not known: %s",
                           error.message);
    assay_player_close(player);
    assay_fake_driver_close(&desc.driver);
}
