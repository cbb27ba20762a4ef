// Nine-slices and repeating sprites: which texel each pixel shows.
#include "board.h"

#include "assay/sliced.h"

/// The texel for a pixel along one axis, or -1 if the pixel is outside.
typedef int axis_formula(int pixel);

static void assert_texels(axis_formula *across, axis_formula *down) {
    const assay_color(*pixels)[BOARD_SIZE] = board_pixels();
    for (int y = 0; y < BOARD_SIZE; y++) {
        for (int x = 0; x < BOARD_SIZE; x++) {
            const assay_color got = pixels[y][x];
            const bool inside = across(x) >= 0 && down(y) >= 0;
            if (inside ? got.r != 32 * across(x) || got.g != 32 * down(y) || !got.b : got.b != 0)
                fail_msg("(%d, %d) shows texel (%d, %d), not (%d, %d)", x, y, got.r / 32,
                         got.g / 32, across(x), down(y));
        }
    }
}

static int stretched_x(int x) { // 2 + 3 * 10 + 3
    return x < 2 ? x : x < 32 ? 2 + (x - 2) / 10 : x < 35 ? x - 27 : -1;
}

static int stretched_y(int y) { // 1 + 5 * 4 + 2
    return y < 1 ? y : y < 21 ? 1 + (y - 1) / 4 : y < 23 ? y - 15 : -1;
}

static int tiled_x(int x) {
    return x < 2 || x >= 32 ? stretched_x(x) : 2 + (x - 2) % 3;
}

static int tiled_y(int y) { // the last tile is cut after 2 of its 5 texels
    return y < 1 ? y : y < 23 ? 1 + (y - 1) % 5 : y < 25 ? y - 17 : -1;
}

static const char slice[] =
    "{'type': 'nine_slice', 'id': 'a', 'texture': 'map', 'border': [2, 1, 3, 2], 'size': [35, 23]}";

static void a_nine_slice_keeps_its_corners_and_stretches_or_tiles_the_rest(void **state) {
    (void)state;
    board_open("", slice);
    assert_texels(stretched_x, stretched_y);
    assert_int_equal(board_counter("instances"), 9);
    board_edit("{'set': {'a': {'tiled': true, 'size': [35, 25]}}}");
    assert_texels(tiled_x, tiled_y);
    board_edit("{'set': {'a': {'tiled': false, 'hollow': true}}}");
    assert_int_equal(board_counter("instances"), 8);
    assert_int_equal(stage_pixel(&board, 10, 10), 0x000000ff);
    stage_close(&board);
}

static int squeezed_x(int x) { // 5 texels of border in 2.5 units, seen at 8 pixels to a unit
    return x < 8 ? x / 4 : x < 20 ? 3 + x / 4 : -1;
}

static int squeezed_y(int y) {
    return y < 4 ? 0 : y < 24 ? 1 + (y - 4) / 4 : y < 32 ? y / 4 : -1;
}

static void borders_that_do_not_fit_shrink_together(void **state) {
    (void)state;
    board_open("", slice);
    board_edit("{'set': {'a': {'size': [2.5, 4], 'scale': 8}}}");
    assert_texels(squeezed_x, squeezed_y);
    board_edit("{'set': {'a': {'size': [0, 4]}}}");
    assert_int_equal(board_counter("submitted_nodes"), 0);
    stage_close(&board);
}

static int repeated(int x) {
    return x < 50 ? (x + 64 - 6) / 2 % 8 : -1;
}

static int mirrored(int y) {
    const int texel = (y + 21) % 16;
    return y >= 40 ? -1 : texel < 8 ? texel : 15 - texel;
}

static int framed(int x) {
    return x < 50 ? 1 + (x + 60 - 6) / 2 % 3 : -1;
}

static int stretched(int y) {
    return y < 40 ? 2 + y / 8 : -1;
}

static void tiles_and_the_sampler_give_the_same_pattern(void **state) {
    (void)state;
    board_open("", "{'type': 'repeating_sprite', 'id': 'a', 'texture': 'map', 'size': [50, 40],"
                   " 'tiling_y': 'mirror', 'offset': [6, -21], 'tile_scale': [2, 1]}");
    assert_texels(repeated, mirrored);
    assert_int_equal(board_counter("instances"), 4 * 6);
    board_edit("{'textures': {'map': {'wrap': 'repeat'}}}");
    assert_texels(repeated, mirrored);
    assert_int_equal(board_counter("instances"), 6);
    stage_step(&board);
    stage_step(&board); // from a recording, which counts on the wrap mode
    board_edit("{'textures': {'map': {'wrap': 'mirror'}}}");
    assert_texels(repeated, mirrored);
    assert_int_equal(board_counter("instances"), 4);
    board_edit("{'set': {'a': {'frame': [1, 2, 3, 5], 'tiling_y': 'stretch'}}}");
    assert_texels(framed, stretched);
    stage_close(&board);
}

static void slices_leave_no_crack_under_any_transform(void **state) {
    (void)state;
    board_open("", slice);
    for (int turn = 0; turn < 360; turn += 23) {
        board_edit(test_format(
            "{'set': {'a': {'tiled': true, 'size': [91.3, 77.7], 'anchor': 0.5, 'position': 32.3,"
            " 'scale': 1.37, 'rotation': %d, 'tint': '#ffffff80'}}}",
            turn));
        const assay_color(*pixels)[BOARD_SIZE] = board_pixels();
        for (int i = 0; i < BOARD_SIZE * BOARD_SIZE; i++)
            assert_int_equal(pixels[i / BOARD_SIZE][i % BOARD_SIZE].b, 0x80);
    }
    stage_close(&board);
}

static void what_cannot_be_drawn_is_refused_with_its_place(void **state) {
    (void)state;
    board_refuses("{'type': 'nine_slice', 'texture': 'map', 'border': [4, 0, 4, 0], 'size': 20}",
                  "scene.json:2:", "borders of [4, 0, 4, 0] leave no middle in its frame of 8x8");
    board_refuses("{'type': 'repeating_sprite', 'texture': 'map', 'size': 1e6}",
                  "scene.json:2:", "15625000000 tiles are past the limit of 1048576");
    board_refuses("{'type': 'repeating_sprite', 'texture': 'map', 'size': -1}", "size",
                  "below the minimum");

    board_open("", slice);
    must(assay_scene_file_edit(board.file, json_of("{'textures': {'map': null}}")));
    must_fail(assay_player_step(board.player, NULL), ASSAY_ERROR_HANDLE, "destroyed");
    stage_close(&board);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_nine_slice_keeps_its_corners_and_stretches_or_tiles_the_rest),
        cmocka_unit_test(borders_that_do_not_fit_shrink_together),
        cmocka_unit_test(tiles_and_the_sampler_give_the_same_pattern),
        cmocka_unit_test(slices_leave_no_crack_under_any_transform),
        cmocka_unit_test(what_cannot_be_drawn_is_refused_with_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
