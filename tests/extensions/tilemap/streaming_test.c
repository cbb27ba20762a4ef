// A map in a scene: what streaming costs, and animation, parallax and the choice of layers.
#include "maps.h"

#include <stdio.h>

static stage on;

enum {
    /// The sheet has four tiles of this size in a row.
    TILE = 4,
    CHUNK = 32 * TILE
};

static uint32_t tile_at(int x, int y) {
    return (uint32_t)(x * x + y * 3 + (x >> 5)) % 4;
}

static void write_tiles(FILE *file, int left, int top, int side) {
    for (int at = 0; at < side * side; at++)
        fprintf(file, "%u,", 1 + tile_at(left + at % side, top + at / side));
}

static FILE *begin_map(int side, const char *attributes, const char *tiles) {
    write_chart("sheet.png", 4 * TILE, TILE, false);
    FILE *file = fopen(test_path("map.tmx"), "w");
    assert_non_null(file);
    fprintf(file,
            "<map width='%d' height='%d' tilewidth='4' tileheight='4' %s>"
            "<tileset firstgid='1' tilewidth='4' tileheight='4'><image "
            "source='sheet.png'/>%s</tileset>",
            side, side, attributes, tiles);
    return file;
}

static void add_layer(FILE *file, int side, const char *attributes) {
    fprintf(file, "<layer %s><data encoding='csv'>", attributes);
    write_tiles(file, 0, 0, side);
    fputs("</data></layer>", file);
}

/// Ends the map, and opens it with these keys beside 100 sprites that show nothing.
static void open_map(FILE *file, const char *keys) {
    fputs("</map>", file);
    assert_int_equal(fclose(file), 0);
    stage_open(
        &on,
        test_format(
            "'root': {'type': 'container', 'id': 'world', 'children': ["
            "{'type': 'tilemap', 'id': 'map', 'file': 'map.tmx' %s},"
            "{'type': 'sprite', 'tint': '#00000000', 'scale': 2000, 'grid': {'count': [10, 10]}}]}",
            keys),
        &assay_tilemap_extension);
}

static void open_square(int side, const char *attributes, const char *keys) {
    FILE *file = begin_map(side, "", "");
    add_layer(file, side, test_format("name='ground' %s", attributes));
    open_map(file, keys);
}

static void edit(const char *changes) {
    assert_ok(assay_scene_file_edit(on.file, json_of(changes)), &on.error);
}

/// Draws a frame whose top left corner is this point of the world.
static void look_from(int x, int y) {
    edit(test_format("{'view': {'center': [%d, %d]}}", x + 8, y + 8));
    stage_step(&on);
}

/// The picture must be the map from this pixel of it on.
static void assert_shows_map_from(int left, int top) {
    const golden_image picture = picture_of(&on);
    for (int at = 0; at < 16 * 16; at++) {
        const int x = left + at % 16, y = top + at / 16;
        assert_int_equal(__builtin_bswap32(((const uint32_t *)picture.samples)[at]),
                         chart_color(tile_at(x >> 2, y >> 2) * TILE + (x & 3), y & 3));
    }
}

static uint64_t counter(const char *name) {
    return assay_played_counter(on.frame, name);
}

static void a_chunk_is_one_node_on_every_tier(void **state) {
    (void)state;
    open_square(64, "", "");
    for (int frame = 0; frame < 4; frame++) {
        look_from(CHUNK - 8, CHUNK - 8);
        assert_int_equal(counter("submitted_nodes"), 4 + 100);
        assert_shows_map_from(CHUNK - 8, CHUNK - 8);
    }
    assert_int_equal(counter("batch_replays"), 4);
    stage_close(&on);
}

static void a_chunk_load_records_only_its_own_group(void **state) {
    (void)state;
    open_square(256, "", "");
    for (int frame = 0; frame < 3; frame++)
        look_from(0, 0);
    uint64_t recordings = 0;
    int loads = 0;
    for (int x = 4; x <= 6 * CHUNK + CHUNK / 2; x += 4) {
        look_from(x, 0);
        assert_shows_map_from(x, 0);
        assert_true(counter("nodes_visited") < 10);
        assert_int_not_equal(assay_played_root_named(on.frame, "world")->tier, ASSAY_TIER_COLLECT);
        for (const assay_played_root *root = on.frame->roots;
             root < on.frame->roots + on.frame->root_count; root++) {
            if (!strchr(root->id, '/') || root->tier != ASSAY_TIER_COLLECT)
                continue;
            assert_int_equal(root->cause, ASSAY_CAUSE_FIRST_FRAME);
            loads++;
        }
        recordings += counter("recordings");
    }
    assert_int_equal(loads, 7);
    assert_int_equal(recordings, 6); // the last has not come into view
    stage_close(&on);
}

static void a_large_map_costs_what_a_small_one_does(void **state) {
    (void)state;
    static const char *const names[] = {"nodes_visited", "submitted_nodes", "gl_calls",
                                        "upload_bytes", "gpu_bytes"};
    uint64_t sums[2][ASSAY_COUNT(names) + 1] = {0};
    for (int large = 0; large < 2; large++) {
        open_square(large ? 512 : 128, "", "");
        for (int step = 0; step < 2 * CHUNK; step += 8) {
            look_from(step, step);
            for (size_t at = 0; at < ASSAY_COUNT(names); at++)
                sums[large][at] += counter(names[at]);
            sums[large][ASSAY_COUNT(names)] += assay_scene_node_count(on.scene);
        }
        stage_close(&on);
    }
    assert_memory_equal(sums[0], sums[1], sizeof *sums);
}

static void an_infinite_map_streams_islands_that_lie_far_apart(void **state) {
    (void)state;
    static const int corners[][2] = {{-16, -16}, {-40000, 3200}, {40000, -32000}};
    FILE *file = begin_map(1, "infinite='1'", "");
    fputs("<layer name='ground'><data encoding='csv'>", file);
    for (size_t at = 0; at < ASSAY_COUNT(corners); at++) {
        fprintf(file, "<chunk x='%d' y='%d' width='16' height='16'>", corners[at][0],
                corners[at][1]);
        write_tiles(file, corners[at][0], corners[at][1], 16);
        fputs("</chunk>", file);
    }
    fputs("</data></layer>", file);
    open_map(file, "");
    const uint32_t without_chunks = assay_scene_node_count(on.scene);
    for (size_t at = 0; at < 2 * ASSAY_COUNT(corners); at++) {
        const int x = corners[at % 3][0] * TILE + 21, y = corners[at % 3][1] * TILE + 30;
        look_from(x, y);
        assert_shows_map_from(x, y);
        assert_int_equal(assay_scene_node_count(on.scene), without_chunks + 2);
    }
    stage_close(&on);
}

static void a_view_that_trembles_at_a_boundary_loads_nothing(void **state) {
    (void)state;
    open_square(128, "", "");
    void *map;
    assay_tilemap *tilemap;
    assert_ok(assay_asset_load(assay_player_application(on.player),
                               &(assay_asset_request){test_path("map.tmx")}, &map),
              &on.error);
    assert_ok(assay_tilemap_create(&(assay_tilemap_desc){map, on.scene, stage_node(&on, "world"),
                                                         .error = &on.error},
                                   &tilemap),
              &on.error);
    const assay_tilemap_counters *counters = assay_tilemap_last_update(tilemap);
    uint32_t loaded = 0, dropped = 0;
    for (int step = 0; step < 800; step++) {
        const float x = (float)step / 2 + (step % 2 ? 30.0f : 0);
        assert_ok(assay_tilemap_update(tilemap, (assay_bounds){x, 0, x + 16, 16}, 0), &on.error);
        loaded += counters->loaded;
        dropped += counters->dropped;
    }
    assert_int_equal(loaded, 4);
    assert_int_equal(dropped, 2);
    assert_int_equal(counters->resident, 2);
    assay_tilemap_destroy(tilemap);
    stage_close(&on);
}

static void an_animation_follows_its_durations_and_touches_only_its_chunk(void **state) {
    (void)state;
    FILE *file = begin_map(1, "",
                           "<tile id='3'><animation><frame tileid='1' duration='50'/>"
                           "<frame tileid='2' duration='100'/></animation></tile>");
    fputs("<layer name='still'><data encoding='csv'>1</data></layer>"
          "<layer name='moving' offsetx='4'><data encoding='csv'>4</data></layer>",
          file);
    open_map(file, "");
    for (int frame = 0; frame < 20; frame++) {
        stage_step(&on);
        assert_int_equal(stage_pixel(&on, 4, 0), chart_color(frame % 9 < 3 ? 4 : 8, 0));
        const bool has_turned = frame % 9 == 0 || frame % 9 == 3;
        assert_int_equal(assay_played_root_named(on.frame, "moving/0,0")->tier ==
                             ASSAY_TIER_COLLECT,
                         has_turned);
        assert_int_equal(assay_played_root_named(on.frame, "still/0,0")->tier == ASSAY_TIER_COLLECT,
                         frame == 0);
    }
    stage_close(&on);
}

static void parallax_multiplies_through_groups_from_the_maps_origin(void **state) {
    (void)state;
    for (int ignores = 0; ignores < 2; ignores++) {
        FILE *file = begin_map(256, "parallaxoriginx='40' parallaxoriginy='8'", "");
        fputs("<group parallaxx='0.5'>", file);
        add_layer(file, 256, "parallaxx='0.5' parallaxy='2'");
        fputs("</group>", file);
        open_map(file, ignores ? ", 'layer_parallax': false" : "");
        for (int x = 32; x < 900; x += 200) {
            const int y = x / 2;
            look_from(x, y);
            assert_shows_map_from(ignores ? x : 32 + (x - 32) / 4, ignores ? y : 2 * y);
        }
        stage_close(&on);
    }
}

static void a_repeating_image_covers_the_view_wherever_it_is(void **state) {
    (void)state;
    FILE *file = begin_map(1, "", "");
    fputs("<imagelayer repeatx='1' offsetx='3'><image source='sheet.png'/></imagelayer>", file);
    open_map(file, "");
    static const int places[] = {0, -1000, 100001};
    for (size_t at = 0; at < ASSAY_COUNT(places); at++) {
        look_from(places[at], 0);
        for (int x = 0; x < 16; x++) {
            assert_int_equal(stage_pixel(&on, x, 3), chart_color((places[at] + x - 3) & 15, 3));
            assert_int_equal(stage_pixel(&on, x, 4), 0);
        }
    }
    stage_close(&on);
}

static void no_seam_opens_between_tiles_or_chunks_at_any_zoom(void **state) {
    (void)state;
    open_square(64, "", "");
    for (int step = 0; step < 60; step++) {
        edit(test_format("{'view': {'center': [%g, %g], 'zoom': %g, 'rotation': %d}}",
                         CHUNK + step / 16.0, CHUNK - step / 8.0, 0.25 + step / 20.0,
                         step % 2 * step));
        stage_step(&on);
        assert_int_equal(counter("fragments"), (1 + 100) * 16 * 16);
    }
    stage_close(&on);
}

static void the_node_moves_and_tints_its_map(void **state) {
    (void)state;
    open_square(256, "tintcolor='#ff00ff'", ", 'position': [-600, -300]");
    look_from(0, 0);
    const uint32_t color = chart_color(tile_at(150, 75) * TILE + 1, 2);
    assert_int_equal(stage_pixel(&on, 1, 2), color & 0xff00ffff);
    edit("{'set': {'map': {'tint': '#00ffff'}}}");
    stage_step(&on);
    assert_int_equal(stage_pixel(&on, 1, 2), color & 0x0000ffff);
    stage_close(&on);
}

static void layers_are_chosen_by_name_and_a_bad_choice_keeps_the_old(void **state) {
    (void)state;
    FILE *file = begin_map(1, "", "");
    fputs("<layer name='a'><data encoding='csv'>1</data></layer><group name='both' visible='0'>"
          "<layer name='b' offsetx='4'><data encoding='csv'>2</data></layer>"
          "<layer name='c' offsetx='8' visible='0'><data encoding='csv'>3</data></layer></group>",
          file);
    open_map(file, "");
    static const struct {
        const char *names;
        int shown;
    } choices[] = {{"", 1}, {"'both'", 2}, {"'c', 'a'", 5}, {"'d'", 5}};
    for (size_t at = 0; at < ASSAY_COUNT(choices); at++) {
        const assay_status status = assay_scene_file_edit(
            on.file, json_of(test_format("{'set': {'map': {'layers': [%s]}}}", choices[at].names)));
        assert_int_equal(status, at == 3 ? ASSAY_ERROR_NOT_FOUND : ASSAY_OK);
        if (status != ASSAY_OK)
            assert_contains(on.error.message, "the map has no layer \"d\"");
        stage_step(&on);
        for (uint32_t layer = 0; layer < 3; layer++)
            assert_int_equal(stage_pixel(&on, layer * TILE, 0),
                             choices[at].shown >> layer & 1 ? chart_color(layer * TILE, 0) : 0);
    }
    stage_close(&on);
}

static void a_saved_scene_holds_the_map_and_not_its_chunks(void **state) {
    (void)state;
    open_square(64, "", ", 'position': [-20, -9], 'layers': ['ground']");
    stage_step(&on);
    assert_ok(assay_scene_file_save(on.file, test_path("saved/scene.json")), &on.error);
    stage_close(&on);
    assert_null(strstr(test_read(test_path("saved/scene.json")), "ground/"));
    show_map(&on, test_path("saved/scene.json"));
    assert_shows_map_from(20, 9);
    stage_close(&on);
}

static void an_oblique_map_loads_the_chunks_that_its_skew_brings_into_view(void **state) {
    (void)state;
    enum {
        SIDE = 200
    };
    FILE *file = begin_map(SIDE, "orientation='oblique' skewx='-8'", "");
    add_layer(file, SIDE, "name='ground'");
    open_map(file, ", 'position': [1000, -600]");
    stage_step(&on);
    for (int at = 0; at < 16 * 16; at++) {
        const int y = at / 16 + 600, x = at % 16 - 1000 + 8 * (y / TILE + 1);
        assert_int_equal(stage_pixel(&on, at % 16, at / 16),
                         chart_color(tile_at(x / TILE, y / TILE) * TILE + x % TILE, y % TILE));
    }
    assert_in_range(assay_scene_node_count(on.scene), 0, 100 + 2 * SIDE * 2);
    stage_close(&on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_oblique_map_loads_the_chunks_that_its_skew_brings_into_view),
        cmocka_unit_test(a_chunk_is_one_node_on_every_tier),
        cmocka_unit_test(a_chunk_load_records_only_its_own_group),
        cmocka_unit_test(a_large_map_costs_what_a_small_one_does),
        cmocka_unit_test(an_infinite_map_streams_islands_that_lie_far_apart),
        cmocka_unit_test(a_view_that_trembles_at_a_boundary_loads_nothing),
        cmocka_unit_test(an_animation_follows_its_durations_and_touches_only_its_chunk),
        cmocka_unit_test(parallax_multiplies_through_groups_from_the_maps_origin),
        cmocka_unit_test(a_repeating_image_covers_the_view_wherever_it_is),
        cmocka_unit_test(no_seam_opens_between_tiles_or_chunks_at_any_zoom),
        cmocka_unit_test(the_node_moves_and_tints_its_map),
        cmocka_unit_test(layers_are_chosen_by_name_and_a_bad_choice_keeps_the_old),
        cmocka_unit_test(a_saved_scene_holds_the_map_and_not_its_chunks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
