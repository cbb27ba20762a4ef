// Meshes, depth and a perspective view, through a renderer made of the batched base alone.
#include "common.h"

typedef struct solid_mesh {
    assay_drawable drawable;
    assay_mesh mesh;
    float distance;
} solid_mesh;

typedef struct instance {
    uint32_t row;
    float distance;
} instance;

static assay_status render_solid(assay_renderer *renderer, assay_draw_list *list,
                                 const assay_drawable *drawable, const assay_placement *placement,
                                 uint32_t row) {
    (void)renderer;
    (void)placement;
    const solid_mesh *self = (const solid_mesh *)drawable;
    instance *emitted = assay_list_emit(list, &(assay_item){.mesh = self->mesh}, 1);
    if (emitted)
        *emitted = (instance){row, self->distance};
    return assay_list_status(list);
}

static assay_status test_depth(assay_renderer *renderer, const assay_batch *batch,
                               assay_program *program, assay_draw_state *state) {
    (void)renderer;
    (void)batch;
    (void)program;
    state->depth = ASSAY_DEPTH_TEST_AND_WRITE;
    state->cull = ASSAY_CULL_CLOCKWISE;
    return ASSAY_OK;
}

static const assay_batched_desc base = {
    ASSAY_TRANSFORM_INCLUDE
    "#include <assay/varyings.glsl>\n"
    "layout(location = 1) in vec2 a_position; layout(location = 2) in vec4 a_absent_color;\n"
    "layout(location = 3) in float a_distance;\nvoid main() {\n"
    "  gl_Position = assay_u_view_projection * vec4(a_position, -a_distance, 1);\n"
    "  v_uv = vec2(0); v_slot = 0; v_color = a_absent_color * assay_tint(); }",
    .geometry = ASSAY_GEOMETRY_MESH,
    .attributes = {{3, ASSAY_COMPONENT_FLOAT, 1, offsetof(instance, distance)}},
    .prepare = test_depth,
};

static const assay_drawable_class solid_class = {"solid", .size = sizeof(solid_mesh)};
static const assay_renderer_type solid_type = {"solid", .instance_size = sizeof(instance),
                                               .batched = &base, .render = render_solid};

/// A square from the axis up and to the right, whose second triangle faces away if `folded`.
static assay_mesh_desc square(bool folded) {
    static const assay_vec2 corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    static const uint32_t indices[][6] = {{0, 1, 2, 0, 2, 3}, {0, 1, 2, 0, 3, 2}};
    return (assay_mesh_desc){
        "square",        corners, 4, sizeof *corners, {{1, ASSAY_COMPONENT_FLOAT, 2, 0}},
        indices[folded], 6};
}

/// A red square 16 pixels wide, a blue one behind it, and a translucent green one in front.
static const assay_backend_counters *draw_squares(test_engine *engine, assay_mesh mesh,
                                                  bool layered) {
    const assay_view_desc view = {
        .viewport = {8, 0, 48, 64},
        .depth = true,
        .view_projection = {{4.0f / 3, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -1, 0}}};
    assay_draw_list *list = begin(engine);
    OK(assay_frame_add_view(engine->frame, &view, &list));
    if (layered)
        OK(assay_list_push_layer(list, &(assay_layer){.bounds = {21, 9, 47, 40}}));
    const struct {
        float distance;
        uint32_t color;
    } squares[] = {{2, RED}, {4, BLUE}, {1.6f, 0x00ff0080}};
    for (size_t i = 0; i < ASSAY_COUNT(squares); i++) {
        assay_placement placement = assay_placement_at(0, 0);
        placement.tint = test_color(squares[i].color);
        OK(assay_list_draw(list, &(solid_mesh){{&solid_class}, mesh, squares[i].distance}.drawable,
                           &placement));
    }
    if (layered)
        OK(assay_list_pop(list));
    return test_engine_render(engine);
}

static void instances_of_a_mesh_are_projected_depth_tested_and_culled(void **state) {
    (void)state;
    const assay_renderer_binding binding = {(const assay_drawable_class *[]){&solid_class}, 1,
                                            &solid_type};
    test_engine *engine =
        test_engine_open(&(test_engine_desc){.bindings = &binding, .binding_count = 1});
    assay_mesh mesh;
    assay_mesh_desc desc = square(false);
    OK(assay_mesh_create(engine->resources, &desc, &mesh));
    assert_int_equal(draw_squares(engine, mesh, false)->batches, 1);
    assert_pixel(engine, 32, 31, 0x7f8000ff);
    assert_pixel(engine, 47, 16, 0x7f8000ff);
    assert_pixel(engine, 51, 12, 0x008000ff);
    assert_pixel(engine, 52, 12, BLACK);

    const assay_color *direct = test_engine_snapshot(engine);
    fakegl_driver_lose_context(engine->driver);
    draw_squares(engine, mesh, true);
    assert_int_equal(test_engine_differences(engine, direct, 0), 0);

    desc = square(true);
    OK(assay_mesh_replace(engine->resources, mesh, &desc));
    draw_squares(engine, mesh, false);
    assert_pixel(engine, 47, 30, 0x7f8000ff);
    assert_pixel(engine, 33, 16, BLACK);
    test_engine_close(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instances_of_a_mesh_are_projected_depth_tested_and_culled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
