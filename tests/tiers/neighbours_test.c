// No frame shows a texel of its neighbours in an atlas: the frame has no red, and they are all red.
#include "studio.h"
#include "support/test.h"

enum {
    SEEDS = 60,
    POSES = 3,
    SIDE = 96,
};

typedef struct atlas {
    uint32_t width, height, x, y, frame_width, frame_height;
} atlas;

static uint32_t between(studio *in, uint32_t least, uint32_t most) {
    return least + assay_random_below(&in->speaker.random, most - least + 1);
}

/// Writes an atlas, with a sheet, a font and a map that name its frame.
static atlas write_atlas(studio *in, uint32_t seed) {
    const uint32_t margin = between(in, 0, 9);
    atlas made = {.x = margin, .y = margin};
    made.frame_width = between(in, 3, 19);
    made.frame_height = between(in, 3, 19);
    made.width = made.x + made.frame_width + between(in, 1, 14);
    made.height = made.y + made.frame_height + between(in, 1, 14);
    assay_image image;
    assert_ok(assay_image_create(made.width, made.height, &image, &in->error), &in->error);
    for (uint32_t at = 0; at < made.width * made.height; at++) {
        const bool inside = at % made.width - made.x < made.frame_width &&
                            at / made.width - made.y < made.frame_height;
        ((assay_color *)image.pixels)[at] =
            inside ? (assay_color){0, 255, (uint8_t)(at * 37), 255} : (assay_color){255, 0, 0, 255};
    }
    assert_ok(assay_image_save(test_path(test_format("%u.png", seed)), &image, &in->error),
              &in->error);
    assay_image_destroy(&image);

    const bool rotated = between(in, 0, 1);
    test_write(test_format("%u.json", seed),
               test_format("{\"frames\": [{\"frame\": {\"x\": %u, \"y\": %u, \"w\": %u, \"h\": %u},"
                           " \"rotated\": %s}], \"meta\": {\"image\": \"%u.png\"}}",
                           made.x, made.y, rotated ? made.frame_height : made.frame_width,
                           rotated ? made.frame_width : made.frame_height,
                           rotated ? "true" : "false", seed));
    test_write(test_format("%u.fnt", seed),
               test_format("info size=16\ncommon lineHeight=16 base=16 pages=1\npage id=0 "
                           "file=\"%u.png\"\nchar id=65 x=%u y=%u width=%u height=%u xoffset=0 "
                           "yoffset=0 xadvance=9 page=0 chnl=15\n",
                           seed, made.x, made.y, made.frame_width, made.frame_height));
    test_write(test_format("%u.tmx", seed),
               test_format("<map width='2' height='1' tilewidth='%u' tileheight='%u'><tileset "
                           "firstgid='1' tilewidth='%u' tileheight='%u' margin='%u'><image "
                           "source='%u.png'/></tileset><layer><data encoding='csv'>1,%u</data>"
                           "</layer></map>",
                           made.frame_width, made.frame_height, made.frame_width, made.frame_height,
                           margin, seed, between(in, 0, 7) << 29 | 1));
    return made;
}

#define FRAMED "'texture': 'atlas', 'frame': $frame"

static const char *const kinds[] = {
    "'type': 'sprite', " FRAMED ", 'anchor': (0|0.5|<0.0 1>)",
    "'type': 'nine_slice', " FRAMED ", 'size': $size, 'border': [<0 1>, <0 1>, <0 1>, <0 1>],"
    " 'tiled': $flag, 'anchor': (0|0.5)",
    "'type': 'repeating_sprite', " FRAMED ", 'size': $size, 'tiling_x': $tiling, 'tiling_y':"
    " $tiling, 'offset': (0|0.5|[<-9.0 9>, <-9.0 9>]), 'tile_scale': (1|<0.2 3>)",
    "'type': 'animated_sprite', 'sheet': '$seed.json', 'anchor': (0|0.5)(|, 'texture': 'atlas')",
    "'type': 'video', 'images': ['$seed.png'], 'frame': $frame, 'anchor': (0|0.5),"
    " 'filter': '(linear|nearest)'",
    "'type': 'particles', " FRAMED ", 'seed': <0 99>, 'rate': 20, 'speed': [5, 40], 'head_start':"
    " 0.5, 'direction': [0, 360], 'size': [0.2, 1.5]",
    "'type': 'text', 'font': '$seed.fnt', 'text': 'AA', 'size': (16|<5.0 40>)",
    "'type': 'tilemap', 'file': '$seed.tmx'",
};

static const char pose[] =
    "'position': ([<30 60>, <30 60>]|[<30 60>.5, <30 60>.5]|[<30.0 60>, <30.0 60>]),"
    " 'scale': (1|1|[-1, 1]|0.5|<0.1 0.6>|<1.0 5>|[<0.1 3>, <-3.0 -0.1>]), 'rotation': $angle,"
    " 'snap': '(none|none|position|geometry)'";

typedef struct census {
    uint32_t own, foreign;
} census;

static census draw_node(studio *in, const char *node) {
    studio_edit(in, test_format("{'add': {'root': %s}}", node));
    const assay_image *image = studio_draw(in);
    census found = {0};
    for (uint32_t at = 0; at < SIDE * SIDE; at++) {
        found.own += pixel_of(image, at % SIDE, at / SIDE).g != 0;
        found.foreign += pixel_of(image, at % SIDE, at / SIDE).r != 0;
    }
    studio_edit(in, "{'destroy': 'node'}");
    return found;
}

static void open_empty(studio *in) {
    studio_open(in, 0,
                test_format("{'version': 1, 'size': %d, 'root': {'type': 'container'},"
                            " 'frames': [{'repeat': 99999}]}",
                            SIDE));
}

static void no_filter_scale_or_offset_samples_outside_a_frame(void **state) {
    (void)state;
    studio in;
    open_empty(&in);
    uint32_t shown = 0;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        const atlas made = write_atlas(&in, seed);
        const grammar_rule variables[] = {
            {"seed", test_format("%u", seed)},
            {"frame",
             test_format("[%u, %u, %u, %u]", made.x, made.y, made.frame_width, made.frame_height)},
            {NULL}};
        in.speaker.variables = variables;
        const char *texture = studio_spell(
            &in, "{'textures': {'atlas': {'file': '$seed.png', 'filter': '(linear|nearest)',"
                 " 'wrap': '(clamp|repeat|mirror)', 'mipmaps': $flag}}}");
        studio_edit(&in, texture);
        for (size_t at = 0; at < ASSAY_COUNT(kinds) * POSES; at++) {
            const char *node =
                studio_spell(&in, test_format("{'id': 'node', %s, %s}", kinds[at / POSES], pose));
            const census found = draw_node(&in, node);
            if (found.foreign)
                fail_msg("%u pixels show a neighbour: %s with %s, of %ux%u", found.foreign, node,
                         texture, made.width, made.height);
            shown += found.own > 0;
        }
        assert_true(draw_node(&in, "{'id': 'node', 'type': 'sprite', 'texture': 'atlas'}").foreign);
    }
    assert_true(shown > SEEDS * ASSAY_COUNT(kinds) * POSES * 9 / 10);
    studio_close(&in);
}

static void frames_stay_on_the_fused_paths(void **state) {
    (void)state;
    studio in;
    open_empty(&in);
    const atlas made = write_atlas(&in, SEEDS);
    const grammar_rule variables[] = {{"seed", test_format("%d", SEEDS)},
                                      {"frame", test_format("[%u, %u, 3, 3]", made.x, made.y)},
                                      {NULL}};
    in.speaker.variables = variables;
    for (size_t at = 0; at < ASSAY_COUNT(kinds) * POSES * 4; at++) {
        studio_edit(&in, "{'textures': {'atlas': {'file': '$seed.png',"
                         " 'filter': '(linear|nearest)'}}}");
        draw_node(&in, test_format("{'id': 'node', %s, %s}", kinds[at % ASSAY_COUNT(kinds)], pose));
    }
    const fakegl_execution ran = fakegl_driver_execution(assay_fake_driver_gpu(&in.driver));
    assert_true(ran.fused_fragments > 0);
    assert_int_equal(ran.general_fragments, 0);
    studio_close(&in);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_filter_scale_or_offset_samples_outside_a_frame),
        cmocka_unit_test(frames_stay_on_the_fused_paths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
