// Textures that hold data and not colours.
#include "board.h"

#include "assay/sprite.h"

static const char reader[] =
    "#include <assay/varyings.glsl>\n"
    "uniform sampler2D u_data;\n"
    "void main() { o_color = vec4(texture(u_data, v_uv).rg / 1000.0, 0, 1); }\n";

static void floats_reach_a_material_unchanged_through_updates_and_a_lost_context(void **state) {
    (void)state;
    board_open("", "");
    assay_resources *resources =
        assay_application_resources(assay_player_application(board.player));
    const float texels[][4] = {{200, 400, 0, 0}, {600, 1000, 0, -5}};
    assay_texture data;
    must(assay_texture_create(
        resources, &(assay_texture_desc){"data", 2, 1, ASSAY_FORMAT_RGBA32F, texels}, &data));
    assay_sprite sprite = {.drawable.type = &assay_sprite_class};
    must(assay_material_create(
        resources,
        &(assay_material_desc){"reader", .fragment_source = reader, .textures = {{"u_data", data}}},
        &sprite.drawable.material));
    assay_node node;
    must(assay_node_create(
        board.scene, &(assay_node_desc){"a", stage_node(&board, "root"), &sprite.drawable}, &node));
    must(assay_node_set_scale(board.scene, node, (assay_vec2){BOARD_SIZE, BOARD_SIZE}));
    for (int frame = 0; frame < 4; frame++)
        stage_step(&board);
    assert_int_equal(stage_pixel(&board, 31, 0), 0x336600ff);
    assert_int_equal(stage_pixel(&board, 32, 0), 0x99ff00ff);

    must(assay_texture_update(resources, data, (assay_pixel_rect){1, 0, 1, 1},
                              (const float[]){800, 0, 0, 0}));
    stage_step(&board);
    assert_int_equal(board_tier(), ASSAY_TIER_REPLAY);
    assert_int_equal(board_counter("upload_bytes"), sizeof texels[0]);
    board.driver.lose_context(board.driver.user, 0);
    stage_step(&board);
    assert_int_equal(stage_pixel(&board, 31, 0), 0x336600ff);
    assert_int_equal(stage_pixel(&board, 32, 0), 0xcc0000ff);
    stage_close(&board);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_reach_a_material_unchanged_through_updates_and_a_lost_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
