// The busy frame.
#include "busy.h"

busy busy_open(void) {
    test_engine *engine = test_engine_open(&(test_engine_desc){32, 32, .fake.threads = 1});
    busy b = {engine, sprite_of(quadrants(engine)), sprite_of(solid(engine, RED)),
              target_of(engine, "cache", 8)};
    const assay_material_desc desc = {"swap", NULL,
                                      "#include <assay/varyings.glsl>\nvoid main() { o_color = "
                                      "assay_sample(v_slot, v_uv).grba; }"};
    OK(assay_material_create(engine->resources, &desc, &b.shaded.drawable.material));
    OK(assay_bundle_create(engine->backend, "busy", &b.bundle));
    return b;
}

static assay_status extract_bundle(busy *b, assay_draw_list *list) {
    assay_backend *backend = b->engine->backend;
    if (!b->generation || assay_bundle_generation(backend, b->bundle) != b->generation) {
        const assay_placement placements[] = {placed(0, 0, 3), placed(30, 30, 1)};
        const assay_drawable *drawables[] = {&b->plain.drawable, &b->shaded.drawable};
        assay_draw_list *recording;
        const char *poison;
        ASSAY_TRY(assay_bundle_begin(list, b->bundle, &recording));
        ASSAY_TRY(assay_list_draw_many(recording, drawables, placements, 2));
        ASSAY_TRY(assay_bundle_end(recording, &poison));
        b->generation = assay_bundle_generation(backend, b->bundle);
    }
    for (int x = 7; x <= 8; x++) {
        const assay_placement moved = placed((float)x, 0, 4);
        assert_true(assay_bundle_patch(backend, b->bundle, 1, &moved));
    }
    return assay_list_replay(list, b->bundle, b->generation, NULL);
}

static assay_status extract_effects(busy *b, assay_draw_list *list) {
    const assay_vec2 wedge[] = {{0, 8}, {32, 12}, {8, 32}};
    const assay_filter blur = {ASSAY_FILTER_BLUR, 1};
    const assay_layer layer = {
        "fx", {4, 10, 20, 26}, false, &blur, 1, .blend = ASSAY_BLEND_LIGHTEN};
    ASSAY_TRY(assay_list_push_layer(list, &layer));
    ASSAY_TRY(assay_list_push_clip(list, &(assay_clip){.points = wedge, .point_count = 3}));
    ASSAY_TRY(show(list, assay_target_texture(b->engine->resources, b->cache), 4, 10, 2));
    ASSAY_TRY(assay_list_pop(list));
    ASSAY_TRY(assay_list_begin_mask(list));
    ASSAY_TRY(show(list, (assay_texture){0}, 0, 0, 22));
    return assay_list_pop(list);
}

assay_status busy_draw(busy *b) {
    test_engine *engine = b->engine;
    assay_draw_list *list, *cache;
    ASSAY_TRY(assay_backend_recover(engine->backend));
    assay_frame_reset(engine->frame);
    ASSAY_TRY(
        assay_frame_add_view(engine->frame, &(assay_view_desc){"main", .clear = true}, &list));
    if (assay_target_stamp(engine->resources, b->cache) != 1) {
        const assay_view_desc view = {"cache", b->cache, .clear = true, .stamp = 1};
        ASSAY_TRY(assay_frame_add_view(engine->frame, &view, &cache));
        ASSAY_TRY(show(cache, b->plain.texture, 0, 0, 4));
    }
    ASSAY_TRY(extract_bundle(b, list));
    ASSAY_TRY(extract_effects(b, list));
    assay_list_set_order(list, 1);
    ASSAY_TRY(show(list, b->plain.texture, 26, 0, 2));
    assay_list_set_order(list, 0);
    ASSAY_TRY(show(list, b->shaded.texture, 24, 0, 8));
    return assay_backend_render(engine->backend, engine->frame);
}

const assay_color *busy_draw_well(busy *b, const assay_color *expected) {
    test_engine *engine = b->engine;
    OK(busy_draw(b));
    assert_int_equal(assay_backend_last_frame(engine->backend)->skipped, ASSAY_SKIP_NONE);
    assay_color pixels[32 * 32];
    OK(assay_device_read_pixels(engine->device, ASSAY_ALPHA_PREMULTIPLIED, &pixels->r,
                                sizeof pixels));
    if (expected)
        assert_memory_equal(pixels, expected, sizeof pixels);
    else
        test_engine_render(engine);
    return expected ? expected : test_engine_snapshot(engine);
}

void busy_lose_at_each_call(bool restoring) {
    busy b = busy_open();
    test_engine *engine = b.engine;
    const assay_color *expected = busy_draw_well(&b, NULL);
    assert_pixel(engine, 9, 1, GREEN);
    assert_true(engine->pixels[15 * 32 + 9].r > 250);
    uint64_t call = 1;
    for (;; call++) {
        if (restoring)
            fakegl_driver_lose_context(engine->driver);
        const fakegl_counters mark = fakegl_driver_counters(engine->driver);
        fakegl_driver_set_faults(engine->driver, &(fakegl_faults){.lose_at_call = call});
        const assay_status status = busy_draw(&b);
        fakegl_driver_set_faults(engine->driver, NULL);
        if (counted_since(engine, &mark).calls < call)
            break;
        // A loss that is found before extraction costs no frame.
        if (status == ASSAY_OK && !restoring && call > 1)
            assert_int_not_equal(assay_backend_last_frame(engine->backend)->skipped,
                                 ASSAY_SKIP_NONE);
        assert_true(status == ASSAY_OK || status == ASSAY_ERROR_CONTEXT_LOST);
        busy_draw_well(&b, expected);
    }
    assert_true(call > 100);
    test_engine_close(engine);
}
