// An effect that changes nothing changes no pixel, whatever the drawable and its blend mode.
#include "studio.h"
#include "support/test.h"

#include <stdlib.h>

enum {
    CELL = 40,
    TOLERANCE = 3,
    SEEDS = 5,
};

/// The picture has a cell for each. The first is the one to match, and the last has the backdrop
/// alone. An opacity of exactly 1 would be no effect at all.
static const char *const effects[] = {
    "{}",
    "{'opacity': 0.9999}",
    "{'mask': 'everywhere'}",
    "{'mask_texture': 'white', 'mask_rect': [-300, -300, 600, 600]}",
    "{'filters': {'type': 'color-matrix', 'matrix': [1,0,0,0,0, 0,1,0,0,0, 0,0,1,0,0, 0,0,0,1,0]}}",
    "{'filters': {'type': 'lut', 'lut': 'identity'}, 'opacity': 0.9999}",
    "{'clip': [-300, -300, 600, 600]}",
    "{'cache': true}",
    "{'cache': true, 'mask': 'everywhere'}",
    "{'visible': false}",
};

enum {
    CELLS = ASSAY_COUNT(effects)
};

static void open_cells(studio *in, uint32_t seed) {
    const char *roots = "", *views = "";
    for (int cell = 0; cell < CELLS; cell++) {
        roots = test_format("%s, {'type': 'container', 'id': 'cell%d', 'children': [{'type':"
                            " 'sprite', 'texture': 'ground', 'scale': 5}]}",
                            roots, cell);
        views = test_format("%s%s{'root': 'cell%d', 'viewport': [%d, 0, %d, %d], 'depth': true}",
                            views, cell ? ", " : "", cell, cell * CELL, CELL, CELL);
    }
    assay_image identity = {4, 2, (uint8_t[32]){0}};
    for (int at = 0; at < 8; at++)
        ((assay_color *)identity.pixels)[at] =
            (assay_color){at & 1 ? 255 : 0, at & 4 ? 255 : 0, at & 2 ? 255 : 0, 255};
    assay_error error;
    assert_ok(assay_image_save(test_path("identity.png"), &identity, &error), &error);
    studio_open(in, seed,
                test_format("{'version': 1, 'size': [%d, %d], 'frame_rate': 1000, 'textures': {"
                            " 't0': $image, 't1': $image, 't2': $image, 't3': $image,"
                            " 'ground': $image, 'white': {'pattern': 'checker', 'size': 1,"
                            " 'colors': '\\u0023fff'}, 'identity': {'file': 'identity.png'}},"
                            " 'detached': [{'type': 'sprite', 'id': 'everywhere', 'anchor': 0.5,"
                            " 'scale': 600}%s], 'views': [%s], 'frames': [{'repeat': 99999}]}",
                            CELLS * CELL, CELL, roots, views));
}

/// How many pixels are unlike the first cell's. They are compared premultiplied, as they are drawn.
static uint32_t count_changed(const assay_image *image, uint32_t cell) {
    uint32_t count = 0;
    for (uint32_t at = 0; at < CELL * CELL; at++) {
        const assay_color a = pixel_of(image, at % CELL, at / CELL);
        const assay_color b = pixel_of(image, cell * CELL + at % CELL, at / CELL);
        const int gaps[] = {a.r * a.a - b.r * b.a, a.g * a.a - b.g * b.a, a.b * a.a - b.b * b.a,
                            255 * (a.a - b.a)};
        bool changed = false;
        for (size_t channel = 0; channel < ASSAY_COUNT(gaps); channel++)
            changed |= (abs(gaps[channel]) + 127) / 255 > TOLERANCE;
        count += changed;
    }
    return count;
}

/// In free geometry, the centre of a pixel may lie on an edge or between two texels. Rounding
/// decides such a tie, and an image of another size rounds otherwise.
static uint32_t ties_of(const json_t *node) {
    return json_object_get(node, "vertices") || json_object_get(node, "path") ? 2 : 0;
}

/// A cache is resampled and then tinted, so its node stays untinted and on whole pixels.
static json_t *spell_node(studio *in, const node_kind *kind, assay_blend blend) {
    return grammar_spell(
        &in->speaker,
        test_format("{%s%s, 'blend': '%s', 'position': [<8 20>, <8 20>](||, 'children': [{'type':"
                    " 'sprite', 'texture': $texture, 'position': $near, 'tint': '#'}])}",
                    kind->keys, kind->textured ? ", 'texture': $texture" : "",
                    assay_blend_name(blend)));
}

/// Returns whether the node showed at all.
static bool check_node(studio *in, json_t *node, uint32_t seed) {
    assay_scene_file *file = assay_player_file(in->player);
    json_t *changes = json_pack("{s{}}", "add"), *ids = json_array();
    for (int cell = 0; cell < CELLS; cell++) {
        json_t *copy = json_deep_copy(node), *id = json_sprintf("node%d", cell);
        json_object_update_new(copy, grammar_spell(&in->speaker, effects[cell]));
        json_object_set(copy, "id", id);
        json_array_append_new(ids, id);
        json_object_set_new(json_object_get(changes, "add"), test_format("cell%d", cell), copy);
    }
    assert_ok(assay_scene_file_edit(file, studio_text(changes)), &in->error);
    const assay_image *image = studio_draw(in);
    for (uint32_t cell = 1; cell < CELLS - 1; cell++) {
        if (count_changed(image, cell) > ties_of(node))
            fail_msg("seed %u: %s changes %u pixels of %s", seed, effects[cell],
                     count_changed(image, cell), studio_text(json_incref(node)));
    }
    const bool showed = count_changed(image, CELLS - 1) > 0;
    assert_ok(assay_scene_file_edit(file, studio_text(json_pack("{so}", "destroy", ids))),
              &in->error);
    json_decref(node);
    return showed;
}

static void check_seed(uint32_t seed) {
    static const char *const grounds[] = {"ff", "90", "00"};
    studio in;
    open_cells(&in, seed);
    uint32_t tried = 0, shown = 0;
    for (const node_kind *kind = node_kinds; kind->name; kind++) {
        for (assay_blend blend = 0; kind->changes && assay_blend_name(blend); blend++) {
            const char *alpha = grounds[assay_random_below(&in.speaker.random, 3)];
            studio_edit(&in, test_format("{'clear': '\\u0023%06x%s', 'textures': {'ground': {"
                                         "'pattern': 'disc', 'size': 6, 'colors': '#'}}}",
                                         assay_random_below(&in.speaker.random, 1 << 24), alpha));
            shown += check_node(&in, spell_node(&in, kind, blend), seed);
            tried++;
        }
    }
    assert_true(shown > tried * 3 / 4);
    studio_close(&in);
}

static void an_idle_effect_changes_no_pixel_by_more_than_3(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < SEEDS; seed++)
        check_seed(seed);
}

/// On (200, 100, 40), the sprite's (128, 64, 255) multiplies to (100, 25, 40). Its child is white.
static void half_an_effect_goes_half_the_way_to_the_blended_colour(void **state) {
    (void)state;
    static const char *const halves[] = {"'opacity': 0.5", "'opacity': 0.5, 'cache': true",
                                         "'mask': 'half'",
                                         ("'filters': {'type': 'color-matrix', 'matrix': "
                                          "[1,0,0,0,0, 0,1,0,0,0, 0,0,1,0,0, 0,0,0,0.5,0]}")};
    for (size_t at = 0; at < 2 * ASSAY_COUNT(halves); at++) {
        studio in;
        studio_open(
            &in, 0,
            test_format("{'version': 1, 'size': [2, 1], 'clear': '\\u0023c86428', 'detached':"
                        " [{'type': 'sprite', 'id': 'half', 'scale': 2, 'tint':"
                        " '\\u0023ffffff80'}], 'textures': {'blue': {'pattern': 'checker',"
                        " 'size': 1, 'colors': '\\u00238040ff'}}, 'root': {'type': 'sprite',"
                        " 'texture': 'blue', 'blend': 'multiply', %s, 'children': [%s]}}",
                        halves[at / 2], at % 2 ? "{'type': 'sprite', 'position': [1, 0]}" : ""));
        const assay_image *image = studio_draw(&in);
        assert_in_range(pixel_of(image, 0, 0).r, 149, 151);
        assert_in_range(pixel_of(image, 0, 0).g, 62, 63);
        assert_in_range(pixel_of(image, 0, 0).b, 39, 41);
        assert_in_range(pixel_of(image, 1, 0).b, at % 2 ? 147 : 40, at % 2 ? 148 : 40);
        studio_close(&in);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_idle_effect_changes_no_pixel_by_more_than_3),
        cmocka_unit_test(half_an_effect_goes_half_the_way_to_the_blended_colour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
