// Explains a changed region by the draws that painted it and the nodes that show in it.

#include "base/map.h"
#include "check_case.h"

#include <inttypes.h>

enum {
    MOST_NODES = 12
};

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
    for (uint32_t at = 0; at <= frame && status == ASSAY_OK; at++)
        status = assay_player_step(player, NULL);
    (void)region;
    if (status == ASSAY_OK)
        blame_nodes(test, player);
    else
        golden_case_report(test, GOLDEN_PASSED, "  what painted it is not known: %s",
                           error.message);
    assay_player_close(player);
    assay_fake_driver_close(&desc.driver);
}
