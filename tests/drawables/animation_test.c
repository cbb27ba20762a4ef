// Sprite sheets as their tools write them, animated sprites, and video.
#include "board.h"

#include "assay/animated_sprite.h"
#include "assay/video.h"

/// Writes a sheet of the image coin.png, which is 56x14, and returns its path.
static const char *write_sheet(const char *frames, const char *meta, const char *rest) {
    static int serial;
    return test_write(
        test_format("sheet %d.json", serial++),
        json_of(test_format("{'frames': %s,\n'meta': {'image': '" ASSETS "/coin.png'%s}%s}", frames,
                            meta, rest)));
}

static const char *frames_called(const char *const *names, const char *keys) {
    const char *frames = "";
    for (int i = 0; names[i]; i++)
        frames = test_format("%s%s'%s': {'frame': {'x': %d, 'y': 0, 'w': 1, 'h': 1}%s}", frames,
                             i ? ", " : "", names[i], i, keys);
    return test_format("{%s}", frames);
}

static const char *const four[] = {"a", "b", "c", "d", NULL};

/// The frames that twelve tenths of a second show, as digits.
static const char *sequence(const char *path, assay_animated_sprite sprite) {
    void *sheet;
    must(assay_asset_load(assay_player_application(board.player),
                          &(assay_asset_request){path, .type = ASSAY_SHEET_ASSET}, &sheet));
    sprite.sheet = sheet;
    char *digits = test_format("%12s", "");
    for (int i = 0; i < 12; i++)
        digits[i] =
            (char)('0' +
                   (int)assay_animated_sprite_frame(&sprite, sprite.time + i * 0.1)->region.x);
    return digits;
}

#define assert_plays(path, expected, ...)                                                          \
    assert_string_equal(sequence(path, (assay_animated_sprite){__VA_ARGS__}), expected)

static void tags_play_in_their_directions_and_repeat_as_often_as_they_say(void **state) {
    (void)state;
    board_open("", "");
    const char *path = write_sheet(
        frames_called(four, ", 'duration': 100"),
        ", 'frameTags': [{'name': 'on', 'from': 1, 'to': 3, 'direction': 'forward', 'color': "
        "'#000000ff'},"
        "{'name': 'back', 'from': 0, 'to': 2, 'direction': 'reverse', 'repeat': '2'},"
        "{'name': 'swing', 'from': 0, 'to': 3, 'direction': 'pingpong'},"
        "{'name': 'thrice', 'from': 1, 'to': 3, 'direction': 'pingpong_reverse', 'repeat': '3'},"
        "{'name': 'still', 'from': 2, 'to': 2, 'direction': 'pingpong'}]",
        "");
    assert_plays(path, "012301230123", .frame_rate = 1000);
    assert_plays(path, "123123123123", .animation = "on");
    assert_plays(path, "231231231231", .animation = "on", .time = -0.2);
    assert_plays(path, "111233333333", .animation = "on", .time = -0.2, .once = true);
    assert_plays(path, "210210000000", .animation = "back");
    assert_plays(path, "012321012321", .animation = "swing");
    assert_plays(path, "321232111111", .animation = "thrice");
    assert_plays(path, "222222222222", .animation = "still");
    assert_plays(path, "333333333333", .animation = "d");
    assert_plays(write_sheet("[{'frame': {'x': 0, 'y': 0, 'w': 1, 'h': 1}, 'duration': 300},"
                             " {'frame': {'x': 1, 'y': 0, 'w': 1, 'h': 1}}]",
                             "", ""),
                 "000110001100", .frame_rate = 5);
    stage_close(&board);
}

static void animations_are_listed_or_found_by_numbers_in_names(void **state) {
    (void)state;
    board_open("", "");
    assert_plays(
        write_sheet(frames_called(four, ""), "", ", 'animations': {'odd': ['d', 'b', 'b']}"),
        "311311311311", .animation = "odd");
    const char *const names[] = {"run_10.png", "jump/0001",  "run_9.png", "tree.png",
                                 "jump/0000",  "run_11.png", NULL};
    const char *path = write_sheet(frames_called(names, ""), "", "");
    assert_plays(path, "205205205205", .animation = "run");
    assert_plays(path, "414141414141", .animation = "jump");
    const char *page =
        test_format("{'image': '" ASSETS "/coin.png', 'frames': %s}", frames_called(four, ""));
    const char *other =
        test_format("{'image': '" ASSETS "/hero.png', 'frames': %s}", frames_called(names, ""));
    assert_plays(
        test_write("pages.json",
                   json_of(test_format("\xef\xbb\xbf{'textures':\r\n[%s, %s]}", page, other))),
        "012301234501", .time = 0);
    stage_close(&board);
}

static const char *write_pack(const char *name, const char *frame, int x, const char *image,
                              const char *related, const char *rest) {
    return test_write(
        name, json_of(test_format("{'frames': {'%s': {'frame': {'x': %d, 'y': 0, 'w': 1, 'h': 1}}},"
                                  " 'meta': {'image': '%s', 'related_multi_packs': [%s]}%s}",
                                  frame, x, image, related, rest)));
}

static void write_texel(const char *name, assay_color color) {
    assay_error error;
    assert_ok(
        assay_image_save(test_write(name, ""), &(assay_image){1, 1, (uint8_t *)&color}, &error),
        &error);
}

static void the_packs_of_a_multi_pack_make_one_sheet_from_any_of_them(void **state) {
    (void)state;
    board_open("", "");
    const char *first = write_pack("p0.json", "a", 1, ASSETS "/coin.png", "'more/p1.json'",
                                   ", 'animations': {'all': ['c', 'a', 'b']}");
    const char *second =
        write_pack("more/p1.json", "b", 2, ASSETS "/hero.png", "'../p0.json', 'p2.json'", "");
    write_pack("more/p2.json", "c", 3, ASSETS "/coin.png", "'p1.json', 'gone.json'", "");
    assert_plays(first, "123123123123", .time = 0);
    assert_plays(first, "312312312312", .animation = "all");
    assert_plays(second, "312312312312", .animation = "all");
    stage_close(&board);
}

static void a_texture_stands_in_for_the_first_image_alone_even_if_that_is_gone(void **state) {
    (void)state;
    const char *path = write_pack("s0.json", "a", 3, "/nowhere/lost.png", "'s1.json'", "");
    write_pack("s1.json", "b", 0, "C:\\\\Art\\\\blue.png", "", "");
    write_texel("blue.png", (assay_color){0, 0, 255, 255});
    const char *node = test_format("'type': 'animated_sprite', 'sheet': '%s'", path);
    board_open("", test_format("{%s, 'texture': 'map'}, {%s, 'texture': 'map', 'animation': 'b',"
                               " 'position': [1, 0]}",
                               node, node));
    assert_int_equal(stage_pixel(&board, 0, 0) >> 16, 3 * 32 << 8);
    assert_int_equal(stage_pixel(&board, 1, 0), 0x0000ffff);
    stage_close(&board);
    board_refuses(test_format("{%s}", node), "s0.json:1:", "lost.png: No such file");
    board_refuses(test_format("{%s, 'texture': '%s'}", node, test_path("blue.png")),
                  "frame 0, \"a\"", "1x1 at (3, 0) leaves");
}

static void a_trimmed_and_rotated_frame_stands_upright_in_its_place(void **state) {
    (void)state;
    const char *path = write_sheet(
        "[{'frame': {'x': 1, 'y': 2, 'w': 5, 'h': 3}, 'rotated': true, 'pivot': {'x': 0.5, 'y': 1},"
        " 'spriteSourceSize': {'x': 2, 'y': 4, 'w': 5, 'h': 3}, 'sourceSize': {'w': 8, 'h': 10}}]",
        "", "");
    board_open("", test_format("{'type': 'animated_sprite', 'sheet': '%s', 'texture': 'map', "
                               "'use_pivots': true, 'position': [4, 10]}",
                               path));
    const assay_color(*pixels)[BOARD_SIZE] = board_pixels();
    for (int y = 0; y < 12; y++) {
        for (int x = 0; x < 12; x++) {
            const bool inside = x >= 2 && x < 7 && y >= 4 && y < 7;
            // A quarter turn clockwise takes the top left to the top right.
            assert_int_equal(pixels[y][x].r, inside ? 32 * (3 - (y - 4)) : 0);
            assert_int_equal(pixels[y][x].g, inside ? 32 * (2 + (x - 2)) : 0);
        }
    }
    stage_close(&board);
}

static void a_timeline_pauses_seeks_and_restarts_and_only_a_new_step_collects(void **state) {
    (void)state;
    const char *path =
        write_sheet(frames_called(four, ""), "", ", 'animations': {'back': ['d', 'c', 'b']}");
    must(board_try(
        "'frame_rate': 30, 'frames': [{'repeat': 7}, {'set': {'a': {'anchor': 0}}}, {'repeat': 2},"
        "{'set': {'a': {'speed': 0}}, 'repeat': 4}, {'set': {'a': {'speed': -3, 'time': 0.2}}, "
        "'repeat': 4},"
        "{'set': {'a': {'animation': 'back', 'speed': 3}}, 'repeat': 3}],",
        test_format("{'type': 'animated_sprite', 'id': 'a', 'sheet': '%s', 'texture': 'map'}",
                    path)));
    char shown[32] = "", collected[32] = "";
    for (int i = 0; !assay_player_finished(board.player); i++) {
        stage_step(&board);
        shown[i] = (char)('0' + board_pixels()[0][0].r / 32);
        collected[i] = board_tier() == ASSAY_TIER_COLLECT ? 'c' : '.';
    }
    assert_string_equal(shown, "0001112223"
                               "3333"
                               "2103"
                               "321");
    assert_memory_equal(collected, "c..c..c", 7);
    stage_close(&board);
}

static void refuses_sheet(const char *path, const char *cause) {
    board_refuses(test_format("{'type': 'animated_sprite', 'sheet': '%s'}", path), path, cause);
}

static void a_damaged_sheet_names_the_file_and_the_cause(void **state) {
    (void)state;
    const char *frames = frames_called(four, "");
    refuses_sheet(test_write("cut.json", "{\"frames\": {"), "cut.json:1:");
    refuses_sheet(test_write("list.json", "[]"), "expected an object");
    refuses_sheet(test_write("other.json", "{}"),
                  "the key \"frames\" of a sprite sheet is missing");
    refuses_sheet(test_write("bare.json", "{\"frames\": []}"), "the key \"image\"");
    refuses_sheet(test_write("lost.json", json_of("{'frames': [], 'meta': {'image': 'gone.png'}}")),
                  "gone.png: No such file");
    refuses_sheet(write_sheet("[]", "", ""), "has no frames");
    refuses_sheet(write_sheet("{'a': {'frame': {'x': 0, 'y': 0, 'w': 1}}}", "", ""),
                  "frames.a.frame: the key \"h\" is missing");
    refuses_sheet(
        write_sheet("{'a': {'frame': {'x': 0, 'y': 0, 'w': 15, 'h': 2}, 'rotated': true}}", "", ""),
        "frame 0, \"a\": 2x15 at (0, 0) leaves \"coin.png\", which is 56x14");
    refuses_sheet(write_sheet(frames, ", 'frameTags': [{'name': 't', 'from': 2, 'to': 4}]", ""),
                  "from frame 2 to 4, and there are 4");
    refuses_sheet(write_sheet(frames,
                              ", 'frameTags': [{'name': 't', 'from': 0, 'to': 1, 'repeat': 'x'}]",
                              ""),
                  "repeat: expected a count");
    refuses_sheet(write_sheet(frames, "", ", 'animations': {'t': ['a', 'e']}"),
                  "animations.t[1]: there is no frame \"e\"");
    board_refuses("{'type': 'animated_sprite', 'sheet': 'hero.sheet.json', 'animation': 'wlak'}",
                  "unknown animation", "walk");
}

typedef struct decoder {
    uint32_t calls;
    assay_color texels[16];
} decoder;

/// Frame n is red n, and 2x2 until frame 5, then 4x4. Frame 7 is damaged.
static assay_status decode(void *user, uint64_t frame, assay_image *picture) {
    decoder *self = user;
    self->calls++;
    for (size_t i = 0; i < ASSAY_COUNT(self->texels); i++)
        self->texels[i] = (assay_color){(uint8_t)frame, 0, 255, 255};
    const uint32_t side = frame < 5 ? 2 : 4;
    *picture = (assay_image){side, side, (uint8_t *)self->texels};
    return frame == 7 ? assay_fail(&board.error, ASSAY_ERROR_FORMAT, "frame 7 is damaged")
                      : ASSAY_OK;
}

static void a_video_is_drawn_by_the_sprite_renderer_and_keeps_its_recording(void **state) {
    (void)state;
    board_open("", "{'type': 'sprite', 'texture': 'map', 'position': 20}");
    assay_application *application = assay_player_application(board.player);
    assay_resources *resources = assay_application_resources(application);
    decoder source = {0};
    assay_video video = {.sprite.drawable.type = &assay_video_class,
                         .source = {decode, &source, 10, 9}};
    must(assay_video_seek(&video, resources, 0));
    assay_node node;
    must(assay_node_create(
        board.scene, &(assay_node_desc){"v", stage_node(&board, "root"), &video.sprite.drawable},
        &node));
    for (uint32_t frame = 0; frame < 15; frame++) {
        must(assay_video_seek(&video, resources, frame / 30.0));
        stage_step(&board);
        assert_int_equal(board_pixels()[1][1].r, frame / 3);
        assert_int_equal(board_counter("draw_calls"), 1);
        if (frame >= 2)
            assert_int_equal(board_counter("upload_bytes"), frame % 3 ? 0 : 2 * 2 * 4);
    }
    assert_int_equal(source.calls, 5);
    must_fail(assay_video_seek(&video, resources, 0.7), ASSAY_ERROR_FORMAT, "frame 7 is damaged");
    must(assay_video_seek(&video, resources, 100));
    stage_step(&board);
    assert_int_equal(stage_pixel(&board, 3, 3), 0x0800ffff);
    video.source.loop = true;
    must(assay_video_seek(&video, resources, 1.1));
    assert_int_equal(video.shown, 2);
    stage_close(&board);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tags_play_in_their_directions_and_repeat_as_often_as_they_say),
        cmocka_unit_test(animations_are_listed_or_found_by_numbers_in_names),
        cmocka_unit_test(the_packs_of_a_multi_pack_make_one_sheet_from_any_of_them),
        cmocka_unit_test(a_texture_stands_in_for_the_first_image_alone_even_if_that_is_gone),
        cmocka_unit_test(a_trimmed_and_rotated_frame_stands_upright_in_its_place),
        cmocka_unit_test(a_timeline_pauses_seeks_and_restarts_and_only_a_new_step_collects),
        cmocka_unit_test(a_damaged_sheet_names_the_file_and_the_cause),
        cmocka_unit_test(a_video_is_drawn_by_the_sprite_renderer_and_keeps_its_recording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
