/// What is pending and when it completes; events, modes, the probe, and failures.
#include "rig.h"
#include "support/test.h"

#include <stdlib.h>

static const float white[4] = {1, 1, 1, 1}, red[4] = {1, 0, 0, 1};

static uint32_t peek(const raster_image *image) {
    uint32_t word;
    memcpy(&word, image->texels, sizeof word);
    return word;
}

static void work_stays_pending_until_its_memory_is_asked_for(void **unused) {
    (void)unused;
    rig *self = rig_open((rig_desc){.width = 32, .height = 32});
    const raster_image *target = &self->target.colors[0], *sampled = &self->textures[0];
    rig_fill(self, RIG_TINTED, white, 0.5f);
    raster_prepare_read(self->context, sampled->texels, raster_image_size(sampled));
    raster_prepare_write(self->context, self->textures[1].texels, 4);
    assert_int_equal(peek(target), 0);
    raster_prepare_write(self->context, sampled->texels + raster_image_size(sampled) - 1, 1);
    assert_int_equal(peek(target), peek(sampled));

    rig_fill(self, RIG_COLOR, white, 0.5f);
    raster_pipeline_destroy(self->context, self->pipelines[RIG_COLOR]);
    self->pipelines[RIG_COLOR] = NULL;
    assert_int_equal(peek(target), UINT32_MAX);
    rig_close(self);
}

static void a_pending_draw_keeps_the_uniforms_and_samplers_that_it_was_given(void **unused) {
    (void)unused;
    for (int general_only = 0; general_only < 2; general_only++) {
        rig *self = rig_open((rig_desc){{.general_only = general_only}, .width = 32, .height = 32});
        self->state.scissor_enabled = true;
        for (int32_t i = 0; i < 3; i++) {
            memset(self->tint, 0, sizeof self->tint);
            self->tint[i] = 1;
            self->state.scissor = (raster_rect){i, 0, 1, 1};
            rig_bind(self, 0, &self->textures[i], RASTER_FILTER_NEAREST, RASTER_WRAP_CLAMP);
            rig_fill(self, RIG_TWICE_TINTED, white, 0.5f);
        }
        for (int32_t i = 0; i < 3; i++)
            assert_int_equal(rig_pixel(self, i, 0),
                             rig_word(self, &self->textures[i], i, 0, 0) & 0xffu << 8 * i);
        assert_int_equal(raster_get_statistics(self->context).batches, 1);
        rig_close(self);
    }
}

static void a_draw_that_samples_its_target_reads_it_as_it_was(void **unused) {
    (void)unused;
    enum {
        SIDE = 256
    };
    rig *self = rig_open((rig_desc){{.thread_count = 4}, .width = SIDE, .height = SIDE});
    rig_fill(self, RIG_BUILT_INS, white, 0.5f);
    rig_vertex mirrored[6];
    rig_rectangle(self, mirrored, SIDE, SIDE, 0, 0, white);
    rig_bind(self, 0, &self->target.colors[0], RASTER_FILTER_NEAREST, RASTER_WRAP_CLAMP);
    rig_draw(self, RIG_TINTED, RASTER_TOPOLOGY_TRIANGLES, mirrored, 6);
    for (int32_t i = 0; i < SIDE; i++)
        assert_int_equal(rig_pixel(self, i, i) & 0xffff, (SIDE - 1 - i) * 0x101);
    rig_close(self);
}

static void a_watched_sampler_is_reported_only_if_it_is_sampled(void **unused) {
    (void)unused;
    rig *self = rig_open((rig_desc){0});
    rig_bind(self, 2, NULL, RASTER_FILTER_NEAREST, RASTER_WRAP_CLAMP);
    for (uint32_t slot = 0; slot < 3; slot++) {
        rig_vertex vertices[6];
        rig_rectangle(self, vertices, 0, 0, 10, 10, white);
        for (int i = 0; i < 6; i++)
            vertices[i].slot = (float)slot;
        raster_draw_desc draw =
            rig_describe(self, RIG_CHAIN, RASTER_TOPOLOGY_TRIANGLES, vertices, 6);
        draw.watched_samplers = 6;
        draw.tag = 10 + slot;
        assert_int_equal(raster_draw(self->context, &draw), ASSAY_OK);
    }
    assert_int_equal(raster_get_statistics(self->context).fused_fragments, 100);
    assert_int_equal(self->event_count, 2);
    for (uint32_t i = 0; i < 2; i++) {
        assert_int_equal(self->events[i].kind, RASTER_EVENT_SAMPLED);
        assert_int_equal(self->events[i].slot, 1 + i);
        assert_int_equal(self->events[i].tag, 11 + i);
    }
    rig_close(self);
}

static void a_shader_that_never_ends_is_stopped_and_reported_once(void **unused) {
    (void)unused;
    rig *self = rig_open((rig_desc){.width = 512, .height = 512});
    rig_fill(self, RIG_ENDLESS, (const float[]){0, 1, 1, 1}, 0.5f);
    assert_int_equal(rig_pixel(self, 0, 0), 0xffffff00);
    assert_int_equal(self->event_count, 0);
    rig_fill(self, RIG_ENDLESS, white, 0.5f);
    assert_int_equal(raster_get_statistics(self->context).fragments, 2 * 512 * 512);
    assert_int_equal(self->event_count, 1);
    assert_int_equal(self->events[0].kind, RASTER_EVENT_STEP_LIMIT);
    rig_close(self);
}

static void count_only_mode_counts_and_draws_nothing(void **unused) {
    (void)unused;
    rig *self = rig_open((rig_desc){0});
    raster_set_mode(self->context, RASTER_MODE_COUNT_ONLY);
    rig_clear(self, white, 1, 0);
    rig_fill(self, RIG_ENDLESS, white, 0.5f);
    const raster_statistics statistics = raster_get_statistics(self->context);
    assert_int_equal(statistics.vertices, 6);
    assert_int_equal(statistics.primitives, 2);
    assert_int_equal(statistics.fragments + statistics.batches + self->event_count, 0);
    assert_int_equal(rig_pixel(self, 0, 0), 0);
    rig_close(self);
}

static raster_outcome probe_fill(rig *self, raster_state state, rig_shader shader, float alpha) {
    state.viewport = self->state.viewport;
    self->state = state;
    self->hit_count = 0;
    rig_fill(self, shader, (const float[]){1, 1, 1, alpha}, 0.75f);
    assert_int_equal(self->hit_count, 1);
    assert_int_equal(self->hits[0].written, 0);
    assert_memory_equal(self->hits[0].after, red, sizeof red);
    return self->hits[0].outcome;
}

static void the_probe_names_the_stage_that_stopped_a_fragment(void **unused) {
    (void)unused;
    rig *self = rig_open((rig_desc){.samples = 4, .depth = RASTER_FORMAT_D24_S8});
    rig_clear(self, red, 0.5f, 0);
    raster_set_probe(self->context, &(raster_rect){5, 9, 1, 1});
    raster_state state = {.scissor_enabled = true,
                          .cull = RASTER_CULL_FRONT,
                          .depth = {true, true, RASTER_TEST_LESS},
                          .stencil = {true},
                          .coverage = {.enabled = true}};
    assert_int_equal(probe_fill(self, state, RIG_CUTOUT, 0), RASTER_OUTCOME_CULLED);
    state.cull = RASTER_CULL_BACK;
    assert_int_equal(probe_fill(self, state, RIG_CUTOUT, 0), RASTER_OUTCOME_SCISSORED);
    state.scissor_enabled = false;
    assert_int_equal(probe_fill(self, state, RIG_CUTOUT, 0), RASTER_OUTCOME_DISCARDED);
    assert_int_equal(probe_fill(self, state, RIG_COLOR, 1), RASTER_OUTCOME_COVERAGE_FAILED);
    state.coverage.enabled = false;
    assert_int_equal(probe_fill(self, state, RIG_COLOR, 1), RASTER_OUTCOME_STENCIL_FAILED);
    state.stencil.front.test = RASTER_TEST_ALWAYS;
    assert_int_equal(probe_fill(self, state, RIG_COLOR, 1), RASTER_OUTCOME_DEPTH_FAILED);
    rig_close(self);
}

static void the_probe_gives_the_colour_before_and_after_each_primitive(void **unused) {
    (void)unused;
    rig *self = rig_open((rig_desc){.width = 128});
    raster_set_probe(self->context, &(raster_rect){62, 10, 4, 4});
    rig_clear(self, red, 1, 0);
    rig_vertex points[2] = {rig_at(self, 9, 9), rig_at(self, 65, 11)};
    memcpy(points[1].color, (float[]){0, 0.2f, 0, 0}, sizeof points[1].color);
    points[1].point_size = 4;
    rig_blend(self, RASTER_BLEND_ADD, RASTER_FACTOR_ONE, RASTER_FACTOR_ONE);
    raster_draw_desc draw = rig_describe(self, RIG_COLOR, RASTER_TOPOLOGY_POINTS, points, 2);
    draw.instance_count = 2;
    draw.tag = 5;
    assert_int_equal(raster_draw(self->context, &draw), ASSAY_OK);

    assert_int_equal(self->hit_count, 3);
    assert_int_equal(self->hits[0].outcome, RASTER_OUTCOME_CLEARED);
    assert_int_equal(self->hits[0].written, 16);
    assert_memory_equal(self->hits[0].after, red, sizeof red);
    for (uint32_t instance = 0; instance < 2; instance++) {
        const raster_probe_hit *hit = &self->hits[1 + instance];
        assert_true(hit->tag == 5 && hit->instance == instance && hit->primitive == 1);
        assert_true(hit->x == 63 && hit->y == 10 && hit->written == 9);
        assert_int_equal(hit->outcome, RASTER_OUTCOME_WRITTEN);
        assert_float_equal(hit->before[1], 0.2f * (float)instance, 1e-6);
        assert_float_equal(hit->after[1], 0.2f * (float)(instance + 1), 1e-6);
    }
    rig_close(self);
}

static void probing_changes_no_pixel_and_no_counter(void **unused) {
    (void)unused;
    uint64_t hashes[2];
    for (int probed = 0; probed < 2; probed++) {
        rig *self = rig_open((rig_desc){.width = 100, .height = 90});
        raster_set_probe(self->context, probed ? &(raster_rect){20, 20, 60, 999} : NULL);
        rig_draw_sprites(self, RIG_CHAIN, 1);
        hashes[probed] = rig_hash(self);
        assert_int_equal(self->hit_count > 0, probed);
        rig_close(self);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

/// Makes a context and a pipeline, and draws with restarts, a probe and a copy of the target.
static assay_status draw_from_scratch(rig *self, assay_error *error) {
    static const uint8_t indices[] = {0, 1, 2, 255, 3, 4, 5};
    rig_vertex vertices[6];
    rig_rectangle(self, vertices, 0, 0, 9, 9, white);
    raster_draw_desc draw =
        rig_describe(self, RIG_TINTED, RASTER_TOPOLOGY_TRIANGLE_FAN, vertices, 6);
    draw.indices = (raster_indices){1, true, indices, sizeof indices};
    draw.count = sizeof indices;
    raster_context *context;
    ASSAY_TRY(raster_context_create(&(raster_context_desc){.error = error}, &context));
    raster_set_probe(context, &(raster_rect){0, 0, 4, 4});
    const raster_pipeline_desc stages = {self->vertex_shader, self->fragment_shaders[RIG_TINTED],
                                         .error = error};
    raster_pipeline *pipeline;
    assay_status status = raster_pipeline_create(&stages, &pipeline);
    draw.pipeline = pipeline;
    if (status == ASSAY_OK)
        status = raster_draw(context, &draw);
    raster_pipeline_destroy(context, pipeline);
    raster_context_destroy(context);
    return status;
}

static void each_failed_allocation_is_an_error(void **unused) {
    (void)unused;
    rig *self = rig_open((rig_desc){0});
    rig_bind(self, 0, &self->target.colors[0], RASTER_FILTER_NEAREST, RASTER_WRAP_CLAMP);
    assay_error error = {0};
    assert_ok(draw_from_scratch(self, &error), &error);
    for (uint64_t nth = 1;; nth++) {
        error.status = ASSAY_OK;
        test_fail_allocation(nth);
        const assay_status status = draw_from_scratch(self, &error);
        const bool failed = test_allocation_failed();
        test_fail_allocation(0);
        assert_int_equal(status, failed ? ASSAY_ERROR_MEMORY : ASSAY_OK);
        assert_int_equal(error.status, status);
        if (!failed)
            break;
    }
    rig_close(self);
}

static void steady_frames_allocate_nothing(void **unused) {
    (void)unused;
    rig *self = rig_open((rig_desc){.width = 200, .height = 200});
    rig_draw_sprites(self, RIG_CHAIN, 1);
    const uint64_t before = test_allocation_count();
    rig_draw_sprites(self, RIG_CHAIN, 2);
    raster_finish(self->context);
    assert_int_equal(test_allocation_count(), before);
    rig_close(self);
}

static void the_environment_sets_threads_and_paths_or_names_its_fault(void **unused) {
    (void)unused;
    raster_context_desc desc;
    assay_error error = {0};
    setenv("ASSAY_THREADS", "5", 1);
    setenv("ASSAY_FAST_PATHS", "0", 1);
    assert_ok(raster_context_desc_from_environment(&desc, &error), &error);
    assert_true(desc.thread_count == 5 && desc.general_only);
    setenv("ASSAY_THREADS", "many", 1);
    assert_int_equal(raster_context_desc_from_environment(&desc, &error), ASSAY_ERROR_ARGUMENT);
    assert_contains(error.message, "ASSAY_THREADS is \"many\"");
}

static void a_copy_on_several_threads_converts_every_row(void **unused) {
    (void)unused;
    enum {
        WIDTH = 700,
        HEIGHT = 301
    };
    rig *self = rig_open((rig_desc){.context = {.thread_count = 3}});
    raster_image from, to;
    assert_true(raster_image_create(&from, RASTER_FORMAT_RGBA8, WIDTH, HEIGHT, 1, 1));
    assert_true(raster_image_create(&to, RASTER_FORMAT_R8, WIDTH, HEIGHT, 1, 1));
    for (size_t i = 0; i < raster_image_size(&from); i++)
        from.texels[i] = (uint8_t)(1 + i % 251);
    raster_copy(self->context, &to, &from);
    for (size_t i = 0; i < raster_image_size(&to); i++)
        assert_int_equal(to.texels[i], from.texels[4 * i]);
    raster_image_destroy(&from);
    raster_image_destroy(&to);
    rig_close(self);
}

static raster_image noise_image(raster_format format, int32_t width, int32_t height,
                                int32_t samples, uint64_t seed) {
    raster_image image;
    assay_random random = {seed};
    assert_true(raster_image_create(&image, format, width, height, 1, samples));
    for (size_t at = 0; at < raster_image_size(&image); at++)
        image.texels[at] = (uint8_t)assay_random_next(&random);
    return image;
}

/// Resolves, makes a mipmap level or blits, by `kind`.
static raster_image transfer(raster_context *context, raster_format format, int kind,
                             int32_t height) {
    const int32_t width = 301 + (int32_t)format % 2;
    raster_image from = noise_image(format, width, height, kind == 0 ? 4 : 1, format);
    raster_image to = noise_image(format, width >> (kind == 1), height >> (kind == 1), 1, 1);
    const raster_blit blit = {
        &to, &from, {-3, height, width, 1}, {0, 0, width / 2, height}, {1, 1, width, height},
        15,  true};
    if (kind == 0)
        raster_copy(context, &to, &from);
    else if (kind == 1)
        raster_downsample(context, &to, &from);
    else
        raster_copy_scaled(context, &blit);
    raster_image_destroy(&from);
    return to;
}

static void operations_on_images_give_the_bits_of_plain_c_in_simd_and_in_bands(void **unused) {
    (void)unused;
    for (assay_isa isa = ASSAY_ISA_PORTABLE; isa < ASSAY_ISA_COUNT; isa++) {
        if (!assay_isa_available(isa))
            continue;
        rig *self = rig_open((rig_desc){{isa, 3}}),
            *plain_rig = rig_open((rig_desc){{isa, 1, true}});
        for (raster_format format = RASTER_FORMAT_R8; format < RASTER_FORMAT_R8UI; format++) {
            for (int kind = 0; kind < 3; kind++) {
                const int32_t height = format == RASTER_FORMAT_R16F ? 901 : 5;
                raster_image plain = transfer(plain_rig->context, format, kind, height);
                raster_image fast = transfer(self->context, format, kind, height);
                if (memcmp(plain.texels, fast.texels, raster_image_size(&plain)) != 0)
                    fail_msg("%s on %s, kind %d", raster_format_describe(format)->name,
                             assay_isa_name(isa), kind);
                raster_image_destroy(&plain);
                raster_image_destroy(&fast);
            }
        }
        rig_close(self);
        rig_close(plain_rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_stays_pending_until_its_memory_is_asked_for),
        cmocka_unit_test(a_pending_draw_keeps_the_uniforms_and_samplers_that_it_was_given),
        cmocka_unit_test(a_draw_that_samples_its_target_reads_it_as_it_was),
        cmocka_unit_test(a_watched_sampler_is_reported_only_if_it_is_sampled),
        cmocka_unit_test(a_shader_that_never_ends_is_stopped_and_reported_once),
        cmocka_unit_test(count_only_mode_counts_and_draws_nothing),
        cmocka_unit_test(the_probe_names_the_stage_that_stopped_a_fragment),
        cmocka_unit_test(the_probe_gives_the_colour_before_and_after_each_primitive),
        cmocka_unit_test(probing_changes_no_pixel_and_no_counter),
        cmocka_unit_test(each_failed_allocation_is_an_error),
        cmocka_unit_test(steady_frames_allocate_nothing),
        cmocka_unit_test(the_environment_sets_threads_and_paths_or_names_its_fault),
        cmocka_unit_test(a_copy_on_several_threads_converts_every_row),
        cmocka_unit_test(operations_on_images_give_the_bits_of_plain_c_in_simd_and_in_bands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
