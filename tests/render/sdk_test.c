// The renderer SDK, through small renderers that use each of its seams.
#include "common.h"

#include "assay/rows.h"

/// What the renderers here are told to do, and what they note.
typedef struct habits {
    assay_status (*before_flush)(assay_renderer *renderer, struct habits *self);
    assay_coordinator *coordinator;
    assay_target target;
    int connects, disconnects, destroys, patch_flushes;
} habits;

static habits *habits_of(const assay_renderer *renderer) {
    return (habits *)assay_renderer_options(renderer);
}

static const assay_drawable_class dots_class = {"dots", .size = sizeof(assay_drawable)};
static const assay_drawable dots = {&dots_class};

static test_engine *open_with(const assay_renderer_type *type, habits *options,
                              assay_backend_options backend) {
    const assay_renderer_binding binding = {(const assay_drawable_class *[]){&dots_class}, 1, type,
                                            options};
    return test_engine_open(
        &(test_engine_desc){.options = backend, .bindings = &binding, .binding_count = 1});
}

static assay_status put(assay_draw_list *list, const assay_drawable *drawable, float x, float y) {
    const assay_placement placement = assay_placement_at(x, y);
    return assay_list_draw(list, drawable, &placement);
}

typedef struct dot {
    uint32_t row;
    float x;
} dot;

/// Five white dots, two pixels apart.
static assay_status render_dots(assay_renderer *renderer, assay_draw_list *list,
                                const assay_drawable *drawable, const assay_placement *placement,
                                uint32_t row) {
    (void)renderer;
    (void)placement;
    const assay_item item = assay_item_for(drawable, (assay_texture){0});
    dot *instances = assay_list_emit(list, &item, 5);
    for (int i = 0; instances && i < 5; i++)
        instances[i] = (dot){row, (float)(2 * i)};
    return assay_list_status(list);
}

static const assay_batched_desc dots_base = {
    ASSAY_TRANSFORM_INCLUDE
    "layout(location = 1) in float a_x;\n"
    "void main() { gl_Position = assay_position(assay_corner() + vec2(a_x, 0)); }",
    "out vec4 o_color; void main() { o_color = vec4(1); }",
    .attributes = {{1, ASSAY_COMPONENT_FLOAT, 1, offsetof(dot, x)}},
};

static assay_status connect_dots(assay_renderer *renderer) {
    habits_of(renderer)->connects++;
    return assay_batched_connect(renderer);
}

static void disconnect_dots(assay_renderer *renderer) {
    habits_of(renderer)->disconnects++;
    assay_batched_disconnect(renderer);
}

static void destroy_dots(assay_renderer *renderer) {
    habits *self = habits_of(renderer);
    self->destroys += self->connects == self->disconnects;
}

static assay_status flush_dots(assay_renderer *renderer, const assay_batch *batch) {
    habits *self = habits_of(renderer);
    if (self->before_flush)
        ASSAY_TRY(self->before_flush(renderer, self));
    return assay_batched_flush(renderer, batch);
}

static const assay_renderer_type dots_type = {
    "dots",
    .instance_size = sizeof(dot),
    .batch_capacity = 4,
    .batched = &dots_base,
    .connect = connect_dots,
    .disconnect = disconnect_dots,
    .destroy = destroy_dots,
    .render = render_dots,
    .flush = flush_dots,
};

static void a_node_counts_once_however_many_instances_and_flushes_it_takes(void **state) {
    (void)state;
    habits log = {0};
    test_engine *engine = open_with(&dots_type, &log, (assay_backend_options){0});
    for (int frame = 0; frame < 2; frame++) {
        assay_draw_list *list = begin(engine);
        OK(put(list, &dots, 0, 0));
        OK(put(list, &dots, 1, 5));
        const assay_backend_counters *counters = test_engine_render(engine);
        assert_int_equal(counters->submitted_nodes, 2);
        assert_int_equal(counters->instances, 10);
        assert_int_equal(counters->batches, 3);
        assert_pixel(engine, 8, 0, WHITE);
        assert_pixel(engine, 9, 5, WHITE);
        assert_int_equal(log.connects, frame + 1);
        fakegl_driver_lose_context(engine->driver);
    }
    test_engine_close(engine);
    assert_int_equal(log.destroys, 1);
}

static assay_status decline(assay_renderer *renderer) {
    (void)renderer;
    return ASSAY_ERROR_UNSUPPORTED;
}

static void a_class_has_one_renderer_which_its_descendants_share(void **state) {
    (void)state;
    static const assay_drawable_class video = {"video", &assay_sprite_class, sizeof(assay_sprite)};
    static const assay_drawable_class trailer = {"trailer", &video, sizeof(assay_sprite)};
    assay_renderer_type declining = dots_type;
    declining.create = decline;
    habits log = {0};
    test_engine *engine = open_with(&declining, &log, (assay_backend_options){0});
    FAILS(put(begin(engine), &dots, 0, 0), ASSAY_ERROR_NOT_FOUND,
          "no renderer draws the class \"dots\"");
    assay_draw_list *list = begin(engine);
    OK(put(list, &(assay_sprite){{&trailer}, solid(engine, RED)}.drawable, 0, 0));
    fill(list, 1, 0, 1, 1, BLUE);
    assert_int_equal(test_engine_render(engine)->batches, 1);
    assert_pixel(engine, 0, 0, RED);

    assay_renderer_binding twice[] = {assay_sprite_binding, assay_sprite_binding};
    twice[1].type = &dots_type;
    twice[1].options = &log;
    assay_backend *backend;
    FAILS(assay_backend_create(&(assay_backend_desc){engine->resources, twice, 2}, &backend),
          ASSAY_ERROR_CONFLICT,
          "renderer \"dots\": class \"sprite\" already has the renderer \"sprite\"");
    test_engine_close(engine);
}

static bool refuse_additive(assay_renderer *renderer, const assay_drawable *drawable) {
    (void)renderer;
    return drawable->blend != ASSAY_BLEND_ADD;
}

static void an_absent_opt_in_is_the_conservative_answer(void **state) {
    (void)state;
    for (int opt_ins = 0; opt_ins < 3; opt_ins++) {
        assay_renderer_type type = dots_type;
        type.supports_retained_batches = opt_ins > 0;
        type.can_record_retained_drawable = opt_ins > 1 ? assay_record_any_material : NULL;
        type.admits_retained_recording = opt_ins > 1 ? refuse_additive : NULL;
        habits log = {0};
        test_engine *engine = open_with(&type, &log, (assay_backend_options){0});
        assay_drawable shaded = dots, additive = {&dots_class, .blend = ASSAY_BLEND_ADD};
        OK(assay_material_create(engine->resources, &(assay_material_desc){0}, &shaded.material));
        assert_int_equal(assay_backend_can_record(engine->backend, &dots), opt_ins > 0);
        assert_int_equal(assay_backend_can_record(engine->backend, &shaded), opt_ins > 1);
        assert_int_equal(assay_backend_can_record(engine->backend, &additive), opt_ins == 1);
        test_engine_close(engine);
    }
}

static assay_status fail_inside(void *user) {
    assay_backend *backend = user;
    assay_coordinator *coordinator = assay_backend_coordinator(backend);
    if (coordinator)
        ASSAY_TRY(assay_coordinator_push_scissor(coordinator, (assay_pixel_rect){0}));
    return ASSAY_ERROR_IO;
}

static assay_status run_failing_child(assay_renderer *renderer, habits *self) {
    assay_backend *backend = assay_renderer_backend(renderer);
    assay_pass pass = {"child", .world_to_pixels = {9, 0, 0, 9, 9, 9}, .clear = true,
                       .clear_color = test_color(BLUE)};
    ASSAY_TRY(assay_target_framebuffer(assay_backend_resources(backend), self->target, false,
                                       &pass.target));
    assert_int_equal(assay_backend_with_child_pass(backend, &pass, fail_inside, backend),
                     ASSAY_ERROR_IO);
    return ASSAY_OK;
}

static void a_child_pass_puts_all_back_with_a_coordinator_or_without(void **state) {
    (void)state;
    for (int absent = 0; absent < 2; absent++) {
        habits log = {run_failing_child};
        test_engine *engine =
            open_with(&dots_type, &log, (assay_backend_options){.no_coordinator = absent});
        assert_int_equal(assay_backend_coordinator(engine->backend) == NULL, absent);
        log.target = target_of(engine, "own", 1);
        assay_draw_list *list = begin(engine);
        OK(assay_list_push_clip(
            list,
            &(assay_clip){.points = (assay_vec2[]){{0, 0}, {7, 0}, {0, 7}}, .point_count = 3}));
        OK(put(list, &dots, 0, 2));
        OK(assay_list_pop(list));
        test_engine_render(engine);
        assert_pixel(engine, 2, 2, WHITE);
        assert_pixel(engine, 6, 2, BLACK);
        uint8_t pixel[4];
        OK(assay_target_read_pixels(engine->resources, log.target, ASSAY_ALPHA_STRAIGHT, pixel, 4));
        assert_int_equal(pixel[2], 255);
        test_engine_close(engine);
    }
}

static assay_status end_the_engines_pass(assay_renderer *renderer, habits *self) {
    (void)self;
    assay_coordinator_end_pass(assay_backend_coordinator(assay_renderer_backend(renderer)));
    return ASSAY_OK;
}

static assay_status leave_a_pass_open(assay_renderer *renderer, habits *self) {
    (void)self;
    assay_backend *backend = assay_renderer_backend(renderer);
    return assay_coordinator_begin_pass(assay_backend_coordinator(backend),
                                        assay_device_pass(assay_backend_device(backend)));
}

static assay_status use_a_kept_coordinator(assay_renderer *renderer, habits *self) {
    (void)renderer;
    return assay_coordinator_push_scissor(self->coordinator, (assay_pixel_rect){0});
}

static void misuse_of_the_coordinator_names_the_renderer(void **state) {
    (void)state;
    const struct {
        assay_status (*misuse)(assay_renderer *renderer, habits *self);
        const char *message;
    } cases[] = {
        {end_the_engines_pass, "renderer \"dots\" is unbalanced: it ended a pass"},
        {leave_a_pass_open, "renderer \"dots\" is unbalanced: it left a pass open"},
        {use_a_kept_coordinator, "renderer \"dots\": this pass coordinator was kept"},
    };
    habits log = {0};
    test_engine *engine = open_with(&dots_type, &log, (assay_backend_options){0});
    log.coordinator = assay_backend_coordinator(engine->backend);
    fakegl_driver_lose_context(engine->driver);
    for (size_t i = 0; i < ASSAY_COUNT(cases); i++) {
        log.before_flush = cases[i].misuse;
        OK(put(begin(engine), &dots, 0, 0));
        FAILS(assay_backend_render(engine->backend, engine->frame), ASSAY_ERROR_STATE,
              cases[i].message);
        assert_next_frame_is_right(engine);
    }
    test_engine_close(engine);
}

static assay_status wreck_state(assay_renderer *renderer, const assay_batch *batch) {
    (void)batch;
    const assay_gl *gl = assay_device_gl(assay_backend_device(assay_renderer_backend(renderer)));
    gl->UseProgram(0);
    gl->Viewport(0, 0, 1, 1);
    gl->ColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    gl->BlendFunc(GL_ZERO, GL_ONE);
    gl->Enable(GL_SCISSOR_TEST);
    gl->Scissor(0, 0, 0, 0);
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, 1);
    gl->VertexAttribDivisor(1, 0);
    gl->DisableVertexAttribArray(2);
    gl->BindTexture(GL_TEXTURE_2D, 0);
    gl->ActiveTexture(GL_TEXTURE5);
    return ASSAY_OK;
}

static void raw_gl_in_a_foreign_renderer_does_not_reach_the_next_one(void **state) {
    (void)state;
    const assay_renderer_type type = {"vandal", .instance_size = sizeof(dot), .render = render_dots,
                                      .flush = wreck_state};
    test_engine *engine = open_with(&type, NULL, (assay_backend_options){0});
    assay_draw_list *list = begin(engine);
    fill(list, 0, 0, 2, 2, RED);
    OK(put(list, &dots, 0, 0));
    OK(show(list, quadrants(engine), 10, 10, 4));
    test_engine_render(engine);
    assert_pixel(engine, 17, 10, GREEN);
    assert_pixel(engine, 10, 17, BLUE);
    test_engine_close(engine);
}

/// A bundle with each node's position in a store of its own, as text has.
typedef struct origins {
    assay_renderer_bundle base;
    assay_row_store *store;
} origins;

static assay_row_store *store_of(assay_renderer_bundle *bundle) {
    return ((origins *)bundle)->store;
}

static assay_status render_private(assay_renderer *renderer, assay_draw_list *list,
                                   const assay_drawable *drawable, const assay_placement *placement,
                                   uint32_t row) {
    origins *own = (origins *)assay_list_renderer_bundle(list);
    if (!own->store)
        ASSAY_TRY(assay_row_store_create(
            assay_renderer_backend(renderer),
            &(assay_row_store_desc){"origins", ASSAY_FORMAT_RGBA32F, 1}, &own->store));
    float *texel = assay_row_store_append(own->store, 1);
    memcpy(texel, (float[4]){placement->transform.tx, placement->transform.ty}, 4 * sizeof *texel);
    return render_dots(renderer, list, drawable, placement, row);
}

static void reset_private(assay_renderer *renderer, assay_renderer_bundle *bundle) {
    (void)renderer;
    assay_row_store_clear(store_of(bundle));
}

static assay_status upload_private(assay_renderer *renderer, assay_renderer_bundle *bundle) {
    (void)renderer;
    bool grew;
    const assay_status status = assay_row_store_upload(store_of(bundle), &grew);
    bundle->generation += grew;
    return status;
}

static void destroy_private(assay_renderer *renderer, assay_renderer_bundle *bundle) {
    (void)renderer;
    assay_row_store_destroy(store_of(bundle));
}

static void patch_origin(assay_renderer *renderer, assay_renderer_bundle *bundle, uint32_t row,
                         const assay_placement *placement) {
    (void)renderer;
    assay_row_store_patch(store_of(bundle), row, 0, &placement->transform.tx, 2 * sizeof(float));
}

/// It wrongly bumps the generation for a red tint.
static void patch_tint(assay_renderer *renderer, assay_renderer_bundle *bundle, uint32_t row,
                       assay_color tint) {
    (void)renderer;
    (void)row;
    bundle->generation += tint.g == 0;
}

static assay_status flush_patches(assay_renderer *renderer, assay_renderer_bundle *bundle) {
    habits_of(renderer)->patch_flushes++;
    return upload_private(renderer, bundle);
}

static assay_status bind_private(assay_renderer *renderer, const assay_batch *batch,
                                 assay_program *program, assay_draw_state *state) {
    (void)renderer;
    (void)state;
    assay_row_store_bind(store_of(batch->bundle), 1);
    assay_program_set_scalar(program, "u_origins", 1);
    return ASSAY_OK;
}

static void a_renderer_with_a_bundle_of_its_own_is_patched_through_it(void **state) {
    (void)state;
    assay_batched_desc base = dots_base;
    base.prepare = bind_private;
    base.vertex_source =
        "#include <assay/instance.glsl>\n#include <assay/rows.glsl>\n#include <assay/view.glsl>\n"
        "uniform sampler2D u_origins; layout(location = 1) in float a_x;\nvoid main() {\n"
        "  vec2 origin = assay_fetch_row(u_origins, assay_row(), 1, 0).xy;\n"
        "  gl_Position = assay_pixels_to_clip(origin + assay_corner() + vec2(a_x, 0)); }";
    assay_bundle_methods methods = {sizeof(origins), reset_private, upload_private, NULL,
                                    destroy_private, patch_origin,  patch_tint,     flush_patches};
    const assay_renderer_type type = {"private",
                                      .instance_size = sizeof(dot),
                                      .batched = &base,
                                      .render = render_private,
                                      .supports_retained_batches = true,
                                      .skips_shared_transform = true,
                                      .bundle = &methods};
    habits log = {0};
    test_engine *engine = open_with(&type, &log, (assay_backend_options){0});
    assay_bundle bundle;
    assay_draw_list *recording;
    const char *poison;
    OK(assay_bundle_create(engine->backend, "private", &bundle));
    OK(assay_bundle_begin(begin(engine), bundle, &recording));
    OK(put(recording, &dots, 0, 0));
    OK(put(recording, &dots, 0, 1));
    OK(assay_bundle_end(recording, &poison));
    const uint32_t generation = assay_bundle_generation(engine->backend, bundle);
    assay_placement moved = assay_placement_at(20, 30);
    for (int frame = 0; frame < 3; frame++) {
        for (uint32_t row = 0; frame == 1 && row < 2; row++)
            assert_true(assay_bundle_patch(engine->backend, bundle, row, &moved));
        OK(assay_list_replay(begin(engine), bundle, generation, NULL));
        assert_int_equal(test_engine_render(engine)->row_upload_bytes, frame < 2 ? 2 * 16 : 0);
        assert_pixel(engine, 28, 30, frame ? WHITE : BLACK);
    }
    assert_int_equal(log.patch_flushes, 1);
    methods.patch_tint_row = NULL;
    assert_false(assay_bundle_patch(engine->backend, bundle, 0, &moved));
    methods.patch_tint_row = patch_tint;
    moved.tint = test_color(RED);
    assert_true(assay_bundle_patch(engine->backend, bundle, 0, &moved));
    assert_int_equal(assay_bundle_generation(engine->backend, bundle), 0);
    test_engine_close(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_node_counts_once_however_many_instances_and_flushes_it_takes),
        cmocka_unit_test(a_class_has_one_renderer_which_its_descendants_share),
        cmocka_unit_test(an_absent_opt_in_is_the_conservative_answer),
        cmocka_unit_test(a_child_pass_puts_all_back_with_a_coordinator_or_without),
        cmocka_unit_test(misuse_of_the_coordinator_names_the_renderer),
        cmocka_unit_test(raw_gl_in_a_foreign_renderer_does_not_reach_the_next_one),
        cmocka_unit_test(a_renderer_with_a_bundle_of_its_own_is_patched_through_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
