// Particles in scene files: their pixels by formula, and what they cost.
#include "app/stage.h"

#include "assay/particles.h"

static stage on;

/// Opens a scene whose root is an emitter at (8, 8) with these keys, and draws it at `time`.
static void show(const char *keys, double time) {
    stage_open(
        &on,
        test_format("'textures': {'strip': {'pixels': ['rgb'], 'filter': 'nearest', 'palette':"
                    " {'r': '#ff0000', 'g': '#00ff00', 'b': '#0000ff'}}},"
                    "'root': {'type': 'particles', 'id': 'it', 'position': [8, 8], %s},"
                    "'frames': [{'time': %g}]",
                    keys, time),
        &assay_particles_extension);
    stage_step(&on);
}

static void assert_covers(assay_pixel_rect rect, uint32_t rgba) {
    for (int32_t y = 0; y < 16; y++)
        for (int32_t x = 0; x < 16; x++) {
            const bool is_inside =
                x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
            assert_int_equal(stage_pixel(&on, x, y), is_inside ? rgba : 0);
        }
}

static void a_particle_is_its_frame_scaled_turned_and_centred(void **state) {
    (void)state;
    show("'bursts': [{'count': 1}], 'frame': [0, 0, 3, 1], 'size': 2, 'speed': 6, 'spin': 900",
         0.5);
    assert_covers((assay_pixel_rect){10, 5, 2, 6}, 0xffffffff);
    stage_close(&on);

    show("'bursts': [{'count': 1}], 'texture': 'strip', 'size': 4, 'angle': 90", 0);
    assert_int_equal(stage_pixel(&on, 8, 3), 0xff0000ff);
    assert_int_equal(stage_pixel(&on, 8, 12), 0x0000ffff);
    stage_close(&on);
}

static void curves_give_size_and_colour_by_age(void **state) {
    (void)state;
    static const struct {
        double time;
        int32_t side;
        uint32_t rgba;
    } moments[] = {
        {0, 2, 0xff0000ff}, {1, 6, 0xff0000ff}, {2, 10, 0x800080ff}, {3.5, 10, 0x0000ffff}};
    for (size_t at = 0; at < ASSAY_COUNT(moments); at++) {
        show("'bursts': [{'count': 1}], 'life': 4, 'size': 2,"
             "'sizes': [{'at': 0, 'size': 1}, {'at': 0.5, 'size': 5}],"
             "'colors': [{'at': 0.25, 'color': '#ff0000'}, {'at': 0.75, 'color': '#0000ff'}]",
             moments[at].time);
        const int32_t side = moments[at].side;
        assert_covers((assay_pixel_rect){8 - side / 2, 8 - side / 2, side, side}, moments[at].rgba);
        stage_close(&on);
    }
}

static void a_particle_goes_through_its_frames_and_then_dies(void **state) {
    (void)state;
    static const uint32_t colors[] = {0xff0000ff, 0x00ff00ff, 0x0000ffff, 0};
    for (size_t second = 0; second < ASSAY_COUNT(colors); second++) {
        show("'bursts': [{'count': 1}], 'life': 3, 'texture': 'strip', 'frame_count': 3, 'size': 4",
             (double)second);
        assert_covers((assay_pixel_rect){6, 6, 4, 4}, colors[second]);
        stage_close(&on);
    }
}

static void a_head_start_is_time_that_has_passed(void **state) {
    (void)state;
    show("'bursts': [{'count': 1}], 'life': 3, 'size': 2, 'speed': 2, 'head_start': 1.5", 0.5);
    assert_covers((assay_pixel_rect){11, 7, 2, 2}, 0xffffffff);
    stage_close(&on);
}

static void an_emitter_is_culled_by_its_particles_and_not_by_its_origin(void **state) {
    (void)state;
    show("'bursts': [{'count': 1}], 'size': 8, 'origin': [-110, 0], 'speed': 200", 0);
    assert_int_equal(assay_played_counter(on.frame, "submitted_nodes"), 0);
    for (int frame = 0; frame < 30; frame++)
        stage_step(&on);
    assert_covers((assay_pixel_rect){0, 4, 2, 8}, 0xffffffff);
    stage_close(&on);
}

static void a_hundred_thousand_particles_are_one_node_and_one_draw_call(void **state) {
    (void)state;
    show("'capacity': 100000, 'bursts': [{'count': 100000}], 'extent': 16, 'blend': 'add'", 0);
    const assay_particles *particles =
        (const assay_particles *)assay_node_drawable(on.scene, stage_node(&on, "it"));
    assert_int_equal(assay_emitter_count(particles->emitter), 100000);
    assert_int_equal(assay_played_counter(on.frame, "submitted_nodes"), 1);
    assert_int_equal(assay_played_counter(on.frame, "draw_calls"), 1);
    assert_in_range(assay_played_counter(on.frame, "fragments"), 99000, 100000);
    stage_close(&on);
}

static void an_emitter_that_has_ended_lets_the_scene_replay(void **state) {
    (void)state;
    show("'bursts': [{'count': 5}], 'life': 0.05", 0);
    stage_step(&on);
    assert_int_equal(assay_played_counter(on.frame, "nodes_visited"), 1);
    for (int frame = 0; frame < 6; frame++)
        stage_step(&on);
    assert_int_equal(assay_played_counter(on.frame, "nodes_visited"), 0);
    stage_close(&on);
}

static void a_saved_emitter_loads_to_the_same_picture(void **state) {
    (void)state;
    show("'seed': 4, 'rate': 50, 'head_start': 2, 'shape': 'ring', 'extent': [9, 5], 'angle': [0, "
         "90],"
         "'speed': [1, 4], 'direction': [0, 360], 'bursts': [{'count': 3, 'interval': 0.5}],"
         "'forces': [{'swirl': 9, 'radius': 3}], 'sizes': [{'size': 2}], 'texture': 'strip',"
         "'colors': [{'color': '#ff8000'}, {'at': 1, 'color': '#0080ff40'}]",
         0);
    stage loaded;
    assert_ok(assay_scene_file_save(on.file, test_path("saved.json")), &on.error);
    const assay_extension *const extensions[] = {&assay_particles_extension, NULL};
    assert_ok(
        stage_try(&loaded, (assay_player_desc){test_path("saved.json"), .extensions = extensions}),
        &loaded.error);
    stage_step(&loaded);
    int painted = 0;
    for (uint32_t at = 0; at < 16 * 16; at++) {
        assert_int_equal(stage_pixel(&loaded, at % 16, at / 16),
                         stage_pixel(&on, at % 16, at / 16));
        painted += stage_pixel(&on, at % 16, at / 16) != 0;
    }
    assert_true(painted > 50);
    stage_close(&loaded);
    stage_close(&on);
}

static void a_bad_emitter_names_its_file_its_place_and_its_cause(void **state) {
    (void)state;
    const assay_extension *const extensions[] = {&assay_particles_extension, NULL};
    assay_player_desc desc = {"fire.json",
                              small_scene("'root': {'type': 'particles', 'speed': [9, 1]}"),
                              .extensions = extensions};
    assert_int_equal(stage_try(&on, desc), ASSAY_ERROR_ARGUMENT);
    assert_contains(on.error.message, "fire.json:1:");
    assert_contains(on.error.message, "root: an emitter's speed must be a range");
    stage_close(&on);

    desc.extensions = NULL; // linking the extension installs nothing
    assert_int_not_equal(stage_try(&on, desc), ASSAY_OK);
    assert_contains(on.error.message, "particles");
    stage_close(&on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_particle_is_its_frame_scaled_turned_and_centred),
        cmocka_unit_test(curves_give_size_and_colour_by_age),
        cmocka_unit_test(a_particle_goes_through_its_frames_and_then_dies),
        cmocka_unit_test(a_head_start_is_time_that_has_passed),
        cmocka_unit_test(an_emitter_is_culled_by_its_particles_and_not_by_its_origin),
        cmocka_unit_test(a_hundred_thousand_particles_are_one_node_and_one_draw_call),
        cmocka_unit_test(an_emitter_that_has_ended_lets_the_scene_replay),
        cmocka_unit_test(a_saved_emitter_loads_to_the_same_picture),
        cmocka_unit_test(a_bad_emitter_names_its_file_its_place_and_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
