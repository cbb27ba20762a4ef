// Where vertices go and which way they face: morphs, joints, lines, mirrors, copies and pointers.
#include "files.h"

#include <math.h>

static stage on;

/// One vector for each of the square's corners.
#define ALL(vector) "{'VEC3': [" vector "," vector "," vector "," vector "]}"

/// Two targets: 4 to the right, and the right edge alone 2 to the left.
#define MORPHED                                                                                    \
    PRIMITIVE "targets': [{'POSITION': " ALL(                                                      \
        "4,0,0") "}, {'POSITION': {'VEC3': [0,0,0, -2,0,0, -2,0,0, 0,0,0]}}]"

/// The clip drives the weights through these keys.
#define WEIGHTS(keys)                                                                              \
    "'animations/0/channels/0/target': {'node': 0, 'path': 'weights'}, "                           \
    "'animations/0/samplers/0/output': {'SCALAR': [" keys "]}"

#define HIDDEN "/extensions': {'KHR_node_visibility': {'visible': false}}"

/// A model, and the row through the top of its square.
typedef struct row_case {
    const char *row, *changes;
    double time;
    const char *keys;
} row_case;

static void assert_rows(const row_case *cases, size_t count) {
    for (const row_case *each = cases; each < cases + count; each++) {
        show_square(&on, each->changes, each->keys ? each->keys : "", each->time);
        if (strcmp(drawn_row(&on, 4), each->row) != 0)
            fail_msg("%s, not %s, of %s", drawn_row(&on, 4), each->row, each->changes);
        stage_close(&on);
    }
}

/// Simple lighting's grey, for a surface whose normal has this cosine to the light.
static void assert_lambert(double cosine) {
    assert_true(fabs((stage_pixel(&on, 8, 8) >> 24) - 255 * (0.4 + 0.6 * cosine)) < 0.51);
    stage_close(&on);
}

static void morph_weights_come_from_the_mesh_the_node_the_clip_and_the_scene(void **state) {
    (void)state;
    static const row_case cases[] = {
        {"....########....", MORPHED},
        {"......######....", MORPHED ", 'meshes/0/weights': [0.5, 1]"},
        {"########........", MORPHED ", 'meshes/0/weights': [0.5, 1], 'nodes/0/weights': [-1, 0]"},
        {"......#######...", MORPHED ", " WEIGHTS("0,1, 1,0"), 0.5},
        {"....######......",
         MORPHED ", " WEIGHTS("0,1, 1,0") ", 'animations/0/samplers/0/interpolation': 'STEP'", 0.5},
        // An out-tangent of 6 gives 6/8 half way.
        {".......########.",
         MORPHED
         ", " WEIGHTS("0,0, 0,0, 6,0,  0,0, 0,0, 0,0") ", 'animations/0/samplers/0/interpolation': "
                                                       "'CUBICSPLINE'",
         0.5},
        {".....########...", MORPHED ", " WEIGHTS("0,0, 1,0"), 0.5, ", 'clips': [{'weight': 0.5}]"},
        {"......######....",
         MORPHED
         ", " WEIGHTS("0,0, 1,0") ", 'meshes/0/extras': {'targetNames': ['slide', 'pinch']}",
         0.5, ", 'morphs': [{'name': 'pinch'}]"},
        {".....########...", MORPHED, 0, ", 'morphs': [{'index': 0, 'weight': 0.25}]"},
        {"....#######.....", MORPHED ", " DRIVES("/nodes/0/weights/1", "{'SCALAR': [0, 1]}"), 0.5},
        // It is morphed first, and then scaled.
        {"........####....", MORPHED ", 'meshes/0/weights': [1, 0], 'nodes/1/scale': [0.5, 1, 1]"},
        // Two nodes of one mesh.
        {"######..########", MORPHED
         ", " RIGID ", 'nodes/0/weights': [-1, 1], 'nodes/1': {'mesh': 0, 'weights': [1, 0]}"},
    };
    assert_rows(cases, ASSAY_COUNT(cases));
}

static void a_channel_of_weights_lengthens_its_clip(void **state) {
    (void)state;
    // Without the second channel, the clip would have looped by now, and the top would lean by 2.
#define LONGER                                                                                     \
    "'animations/0/samplers/1': {'input': {'SCALAR': [0, 2]}, 'output': {'SCALAR': [0, 0, 0, "     \
    "0]}}, "                                                                                       \
    "'animations/0/channels/1': {'sampler': 1, 'target': {'node': 0, 'path': 'weights'}}"
    static const row_case cases[] = {{"........########", MORPHED ", " LONGER, 1.5},
                                     {"........########", LONGER, 1.5}};
    assert_rows(cases, ASSAY_COUNT(cases));
}

static void sixty_four_targets_add_up(void **state) {
    (void)state;
    const char *targets = "", *weights = "";
    for (int at = 0; at < 64; at++) {
        targets = test_format("%s%s{'POSITION': 0}", targets, at ? "," : "");
        weights = test_format("%s%s%g", weights, at ? "," : "", 0.5 / 64);
    }
    assert_rows(&(row_case){"..############..",
                            test_format(PRIMITIVE "targets': [%s], 'nodes/0/weights': [%s]",
                                        targets, weights)},
                1);
}

static void targets_move_normals_colours_and_coordinates(void **state) {
    (void)state;
    show_square(&on,
                LIT ", 'nodes/0/weights': [0.5], " PRIMITIVE
                    "attributes/NORMAL': " ALL("0,0,1") ", " PRIMITIVE
                                                        "targets': [{'NORMAL': " ALL("2,0,0") "}]",
                ", 'light': [0, 0, 1]", 0);
    assert_lambert(sqrt(0.5));
    // Without normals, those of the moved triangles: z = 0.75 x.
    show_square(&on,
                LIT ", 'nodes/0/weights': [1], " PRIMITIVE
                    "targets': [{'POSITION': {'VEC3': [0,0,-3, 0,0,3, 0,0,3, 0,0,-3]}}]",
                ", 'light': [-1, 0, 0]", 0);
    assert_lambert(0.6);

    show_square(&on,
                "'nodes/0/weights': [0.5], " PRIMITIVE
                "attributes/COLOR_0': " ALL("1,1,1") ", " PRIMITIVE
                                                     "targets': [{'COLOR_0': " ALL("-1,0,-2") "}]",
                "", 0);
    assert_light(&on, 8, 8, 0.5, 1, 0);
    stage_close(&on);
    show_square(&on,
                "'nodes/0/weights': [0.5], " METAL "baseColorTexture': {'index': 0}, " PRIMITIVE
                "targets': [{'TEXCOORD_0': {'VEC2': [1,0, 1,0, 1,0, 1,0]}}]",
                "", 0);
    assert_light(&on, 5, 5, 0, 1, 0);
    stage_close(&on);
}

static void every_set_of_joints_has_its_share(void **state) {
    (void)state;
    // Set 0 gives all corners to node 1, and the others give the top to node 2, which is 4 away.
#define FIRST_SET                                                                                  \
    "'nodes/2/translation': [4, 0, 0], 'accessors/9': {'componentType': 5121, 'type': 'VEC4', "    \
    "'count': 4}, " PRIMITIVE "attributes/JOINTS_0': 9"
#define SET(n)                                                                                     \
    ", " PRIMITIVE "attributes/JOINTS_" #n "': 2, " PRIMITIVE "attributes/WEIGHTS_" #n "': 3"
    static const row_case cases[] = {
        {"....########....", FIRST_SET, 0, ", 'rest': true"},
        {"......########..", FIRST_SET SET(1), 0, ", 'rest': true"},
        {".......########.", FIRST_SET SET(1) SET(2) SET(3), 0, ", 'rest': true"},
    };
    assert_rows(cases, ASSAY_COUNT(cases));
}

static void lines_and_points_are_a_pixel_wide_and_unlit(void **state) {
    (void)state;
    // The corners lie on the centres of pixels: x is 4 or 12, and y is 12 or 4.
    static const struct {
        int mode;
        const char *middle;
        bool has_top;
    } modes[] = {{0, "................"},
                 {1, "................", true},
                 {2, "....#.......#...", true},
                 {3, "............#...", true}};
    for (size_t at = 0; at < ASSAY_COUNT(modes); at++) {
        show_square(&on,
                    test_format(LIT ", " PRIMITIVE "indices': null, " PRIMITIVE "mode': %d",
                                modes[at].mode),
                    ", 'offset': [0.5, -0.5, 0], 'light': [0, 0, -1]", 0);
        assert_string_equal(drawn_row(&on, 8), modes[at].middle);
        assert_string_equal(drawn_row(&on, 3), "................");
        assert_int_equal(stage_pixel(&on, 8, 4), modes[at].has_top ? 0xffffffff : 0);
        assert_int_equal(stage_pixel(&on, 8, 12), modes[at].has_top ? 0xffffffff : 0);
        if (modes[at].mode == 0)
            assert_string_equal(drawn_row(&on, 4), "....#.......#...");
        stage_close(&on);
    }
    show_square(&on,
                LIT ", " PRIMITIVE "mode': 3, " PRIMITIVE "attributes/NORMAL': " ALL("0.6,0,0.8"),
                ", 'offset': [0.5, 0.5, 0], 'light': [0, 0, 1]", 0);
    assert_int_equal(stage_pixel(&on, 8, 11) >> 24, 224); // 0.4 + 0.6 * 0.8
    stage_close(&on);
}

static void the_node_decides_the_winding_and_no_joint_does(void **state) {
    (void)state;
    static const row_case cases[] = {
        // A first joint that is mirrored, and moves no vertex.
        {"....########....",
         "'nodes/3': {'scale': [-1, 1, 1]}, 'skins/0/joints': [3, 2], 'accessors/2/byteOffset': 0, "
         "'accessors/2/bufferView': 2, 'bufferViews/2': {'buffer': 1, 'byteLength': 16}, "
         "'buffers/1': {'uri': 'data:;base64,AQEBAQEBAQEBAQEBAQEBAQ=='}"},
        {"................", "'nodes/1/scale': [-1, 1, 1]"},
        {"................", "'nodes/0/scale': [-1, 1, 1]"},
        {"....########....", "'nodes/0/scale': [-1, 1, 1], 'nodes/1/scale': [-1, 1, 1]"},
        {"....########....", RIGID ", 'nodes/0/scale': [-1, 1, 0]"},
        {"................", RIGID ", 'nodes/0/scale': [1, 1, -1]"},
    };
    assert_rows(cases, ASSAY_COUNT(cases));
}

static void a_flat_scale_keeps_the_normal(void **state) {
    (void)state;
    static const char *const scales[] = {"1, 1, 1", "1, 1, 0", "-1, 1, 0", "-1, -1, 0",
                                         "2, 1, 1e-20"};
    for (size_t at = 0; at < ASSAY_COUNT(scales); at++) {
        show_square(
            &on,
            test_format(LIT
                        ", " RIGID
                        ", 'nodes/0/scale': [%s], 'nodes/0/rotation': [0, 0.258819, 0, 0.965926]",
                        scales[at]),
            ", 'light': [1, 0, 0]", 0);
        assert_lambert(0.5);
    }
}

static void instances_are_placed_within_their_node(void **state) {
    (void)state;
#define COPIES(attributes)                                                                         \
    RIGID ", 'nodes/0/extensions': {'EXT_mesh_gpu_instancing': {'attributes': {" attributes "}}}"
#define APART "'TRANSLATION': {'VEC3': [-8,0,0, 8,0,0]}"
    static const row_case cases[] = {
        {"####........####", COPIES(APART)},
        {"..####....####..", COPIES(APART) ", 'nodes/0/scale': [0.5, 1, 1]"},
        {"#.............##", COPIES(APART ", 'SCALE': {'VEC3': [0.25,1,1, -0.5,1,1]}")},
        // The second shows its back.
        {"####............", COPIES(APART ", 'ROTATION': {'VEC4': [0,0,0,1, 0,1,0,0]}")},
    };
    assert_rows(cases, ASSAY_COUNT(cases));
}

static void a_hidden_node_hides_those_below_it_and_pointers_drive_nodes(void **state) {
    (void)state;
#define SHOWS                                                                                      \
    DRIVES("/nodes/0/extensions/KHR_node_visibility/visible", "{'SCALAR': [0, 1]}")                \
    ", 'animations/0/samplers/0/interpolation': 'STEP'"
    static const row_case cases[] = {
        {"................", "'nodes/0" HIDDEN},
        {"................", "'nodes/1/children': [2, 0], 'scenes/0/nodes': [1], 'nodes/1" HIDDEN},
        {"....########....", "'nodes/1" HIDDEN}, // only a joint
        {"................", SHOWS, 0.5},
        {"....########....", SHOWS ", 'nodes/0" HIDDEN, 1.5, ", 'clips': [{'loop': false}]"},
        {"......########..", DRIVES("/nodes/1/translation", "5"), 0.5},
        {"..############..", DRIVES("/nodes/1/scale", "{'VEC3': [1,1,1, 2,1,1]}"), 0.5},
        // Half of a turn by 120 degrees about y.
        {"......####......", DRIVES("/nodes/1/rotation", "{'VEC4': [0,0,0,1, 0,0.866025,0,0.5]}"),
         0.5},
    };
    assert_rows(cases, ASSAY_COUNT(cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(morph_weights_come_from_the_mesh_the_node_the_clip_and_the_scene),
        cmocka_unit_test(a_channel_of_weights_lengthens_its_clip),
        cmocka_unit_test(sixty_four_targets_add_up),
        cmocka_unit_test(targets_move_normals_colours_and_coordinates),
        cmocka_unit_test(every_set_of_joints_has_its_share),
        cmocka_unit_test(lines_and_points_are_a_pixel_wide_and_unlit),
        cmocka_unit_test(the_node_decides_the_winding_and_no_joint_does),
        cmocka_unit_test(a_flat_scale_keeps_the_normal),
        cmocka_unit_test(instances_are_placed_within_their_node),
        cmocka_unit_test(a_hidden_node_hides_those_below_it_and_pointers_drive_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
