/// The general path: quads of many primitives fill the interpreter's lanes, and retire in order.
#include "tile/colors.h"
#include "tile/work.h"

static const raster_scalar zeros[RASTER_LANES];

ASSAY_INLINE void fill_input(raster_scalar *lanes, uint32_t offset, vu32 value) {
    if (offset != RASTER_ABSENT)
        vu32_store(lanes + offset, value);
}

/// Fills the inputs that GLSL names gl_FragCoord and gl_FrontFacing.
ASSAY_INLINE void fill_named_inputs(const raster_fragment_ports *ports,
                                    const raster_primitive *primitive, raster_places places,
                                    raster_scalar *lanes) {
    fill_input(lanes, ports->x, (vu32)(places.x + ((float)primitive->origin_x + 0.5f)));
    fill_input(lanes, ports->y, (vu32)(places.y + ((float)primitive->origin_y + 0.5f)));
    fill_input(lanes, ports->z, (vu32)raster_evaluate(primitive->planes, RASTER_CHANNEL_Z, places));
    fill_input(lanes, ports->inverse_w,
               (vu32)raster_evaluate(primitive->planes, RASTER_CHANNEL_INVERSE_W, places));
    fill_input(lanes, ports->front_facing,
               vu32_splat(primitive->flags & RASTER_PRIMITIVE_BACK ? 0 : UINT32_MAX));
}

/// Where the lanes of a run lie, a vector at a time.
typedef struct run_places {
    size_t count;
    raster_places at[RASTER_LANES / ASSAY_LANES];
    vf32 w[RASTER_LANES / ASSAY_LANES]; ///< In perspective.
} run_places;

ASSAY_INLINE void fill_register(raster_scalar *lanes, size_t count, uint32_t bits) {
    for (size_t i = 0; i < count; i++)
        vu32_store(lanes + i * ASSAY_LANES, vu32_splat(bits));
}

/// Fills the lanes of one input. `start` is NULL unless the primitive is in perspective.
ASSAY_INLINE void interpolate_channel(const raster_planes *groups, uint32_t channel,
                                      const raster_scalar *start, const run_places *places,
                                      raster_scalar *restrict lanes) {
    const raster_plane plane = raster_plane_of(groups, channel);
    if (!start && places->count > 1 &&
        (assay_float_bits(plane.dx) | assay_float_bits(plane.dy)) == 0) {
        fill_register(lanes, places->count, assay_float_bits(plane.c));
        return;
    }
    for (size_t i = 0; i < places->count; i++) {
        const vf32 value = raster_evaluate_plane(plane, places->at[i]);
        vf32_store(lanes + i * ASSAY_LANES,
                   start ? start[channel].f + value * places->w[i] : value);
    }
}

/// Fills the inputs of a run, whose lanes start at `lanes` in each register.
ASSAY_INLINE void interpolate(const raster_pipeline *pipeline, const raster_primitive *primitive,
                              run_places *places, raster_scalar *lanes) {
    const raster_fragment_ports *ports = &pipeline->ports;
    const raster_planes *groups = primitive->planes;
    const raster_scalar *flats = raster_primitive_flats(primitive, pipeline);
    const raster_route *route = ports->smooth, *end = route + ports->smooth_count;
    if (primitive->flags & RASTER_PRIMITIVE_PERSPECTIVE) {
        const raster_scalar *start = flats + pipeline->flat_words;
        for (size_t i = 0; i < places->count; i++)
            places->w[i] = 1.0f / raster_evaluate(groups, RASTER_CHANNEL_INVERSE_W, places->at[i]);
        for (; route < end; route++)
            interpolate_channel(groups, route->source, start, places, lanes + route->offset);
    } else {
        for (; route < end; route++)
            interpolate_channel(groups, route->source, NULL, places, lanes + route->offset);
    }
    for (route = ports->flat, end = route + ports->flat_count; route < end; route++)
        fill_register(lanes + route->offset, places->count, flats[route->source].u);
    for (size_t i = 0; ports->reads_named && i < places->count; i++)
        fill_named_inputs(ports, primitive, places->at[i], lanes + i * ASSAY_LANES);
}

/// Adds a run to the queue. Its last vector may spill into lanes that the next run fills again.
ASSAY_INLINE void add_run(raster_tile *tile, const raster_primitive *primitive,
                          const raster_quad *quads, uint32_t count, size_t vector_count) {
    raster_queue *queue = &tile->queue;
    const raster_frame frame = raster_frame_at(tile, primitive->origin_x, primitive->origin_y);
    const vu32 any_sample = raster_lane_bits(RASTER_VECTOR_QUADS) * RASTER_PIXEL_SAMPLES;
    const uint32_t first = queue->quad_count;
    queue->runs[queue->run_count++] = (raster_run){primitive, first, count};
    queue->quad_count += count;
    run_places places;
    places.count = vector_count;
    for (size_t i = 0, at = first; i < vector_count; i++, at += RASTER_VECTOR_QUADS) {
        const raster_quad *next = quads + i * RASTER_VECTOR_QUADS;
        const vu32 spread = raster_spread(next);
        memcpy(queue->quads + at, next, RASTER_VECTOR_QUADS * sizeof *quads);
        vi32_store(queue->live + at * RASTER_QUAD_PIXELS, (spread & any_sample) != 0);
        places.at[i] = raster_locate(spread, frame);
    }
    interpolate(tile->command->draw.pipeline, primitive, &places,
                tile->scratch + first * RASTER_QUAD_PIXELS);
}

void ASSAY_KERNEL(raster_enqueue)(raster_tile *tile, const raster_primitive *primitive,
                                  uint32_t count) {
    for (uint32_t done = 0; done < count;) {
        const uint32_t free_quads = RASTER_BATCH_QUADS - tile->queue.quad_count;
        const uint32_t taken =
            ASSAY_MIN(count - done, free_quads - free_quads % RASTER_VECTOR_QUADS);
        const size_t vector_count = (taken + RASTER_VECTOR_QUADS - 1) / RASTER_VECTOR_QUADS;
        if (vector_count == 1) // as for most triangles of a mesh; this copy has no inner loops
            add_run(tile, primitive, tile->quads + done, taken, 1);
        else
            add_run(tile, primitive, tile->quads + done, taken, vector_count);
        done += taken;
        if (free_quads - taken < RASTER_VECTOR_QUADS)
            ASSAY_KERNEL(raster_drain)(tile);
    }
}

/// Fills the last group with helpers like the last quad: stale inputs could loop for long.
static void pad_lanes(raster_tile *tile, const raster_shader_info *info) {
    const uint32_t end = tile->queue.quad_count * RASTER_QUAD_PIXELS;
    for (uint32_t lane = end; lane % RASTER_LANE_GROUP != 0; lane += RASTER_QUAD_PIXELS) {
        raster_int4_store(tile->queue.live + lane, (raster_int4){0});
        for (uint32_t i = 0; i < info->input_count; i++) {
            raster_scalar *input = tile->scratch + info->inputs[i].offset;
            raster_int4_store(input + lane, raster_int4_load(input + end - RASTER_QUAD_PIXELS));
        }
    }
}

/// False if the draw has hit the step limit, here or in another tile.
static bool shade(raster_tile *tile) {
    raster_command *command = tile->command;
    const raster_pipeline *pipeline = command->draw.pipeline;
    if (atomic_load_explicit(&command->report.stopped, memory_order_relaxed))
        return false;
    if (ASSAY_UNLIKELY(command->draw.has_centroids))
        raster_tile_move_centroids(tile);
    pad_lanes(tile, pipeline->fragment_info);
    const raster_shader_batch batch = {
        .isa = ASSAY_KERNEL_ISA,
        .generation = command->draw.generation,
        .lane_count = tile->queue.quad_count * RASTER_QUAD_PIXELS,
        .scratch = tile->scratch,
        .prepared = command->draw.bindings.prepared,
        .blocks = command->draw.bindings.blocks,
        .samplers = command->draw.bindings.samplers,
        .live = tile->queue.live,
        .notes = tile->notes,
        .spy = ASSAY_UNLIKELY(command->draw.marks) ? raster_tile_aim_spy(tile) : NULL,
    };
    if (raster_shader_run(pipeline->fragment, &batch))
        return true;
    atomic_store(&command->report.stopped, true);
    return false;
}

static const raster_scalar *output(const raster_tile *tile, uint32_t offset) {
    return offset == RASTER_ABSENT ? zeros : tile->scratch + offset;
}

static void mark_queue(const raster_tile *tile, uint8_t mark) {
    if (ASSAY_UNLIKELY(tile->command->draw.marks))
        raster_tile_mark(tile, tile->queue.quads, tile->queue.quad_count, mark);
}

static void apply_discards(raster_tile *tile, const raster_scalar *discarded) {
    const size_t count = tile->queue.quad_count;
    for (uint32_t sample = 0; sample < tile->layout->samples; sample++)
        for (size_t i = 0; i < count; i += RASTER_VECTOR_QUADS)
            raster_uncover(tile->queue.quads + i, sample,
                           vi32_load(discarded + i * RASTER_QUAD_PIXELS));
}

/// Keeps the first `round(4 * alpha)` samples.
static void apply_alpha_coverage(raster_tile *tile, const raster_scalar *alphas) {
    for (uint32_t i = 0; i < tile->queue.quad_count; i += RASTER_VECTOR_QUADS) {
        const vf32 alpha = vf32_load(alphas + i * RASTER_QUAD_PIXELS);
        for (uint32_t sample = 0; sample < RASTER_MULTISAMPLE_COUNT; sample++) {
            const float needed = ((float)sample + 0.5f) / RASTER_MULTISAMPLE_COUNT;
            raster_uncover(tile->queue.quads + i, sample, ~(alpha >= needed));
        }
    }
}

/// All that can remove a sample, in GL's order, for a draw that could not test early.
static void test_late(raster_tile *tile) {
    const raster_draw_state *draw = &tile->command->draw;
    const raster_fragment_ports *ports = &draw->pipeline->ports;
    raster_queue *queue = &tile->queue;
    mark_queue(tile, RASTER_OUTCOME_DISCARDED);
    if (ports->discard != RASTER_ABSENT)
        apply_discards(tile, output(tile, ports->discard));
    mark_queue(tile, RASTER_OUTCOME_COVERAGE_FAILED);
    if (draw->alpha_to_coverage)
        apply_alpha_coverage(tile, output(tile, ports->colors[0][3]));
    for (uint32_t i = 0; draw->dropped_coverage && i < queue->quad_count; i++)
        queue->quads[i] &= ~draw->dropped_coverage;

    mark_queue(tile,
               draw->stencil.enabled ? RASTER_OUTCOME_STENCIL_FAILED : RASTER_OUTCOME_DEPTH_FAILED);
    const bool tests = draw->depth.enabled || draw->stencil.enabled;
    for (const raster_run *run = queue->runs; tests && run < queue->runs + queue->run_count;
         run++) {
        const raster_scalar *depths =
            ports->depth == RASTER_ABSENT
                ? NULL
                : output(tile, ports->depth) + run->first * RASTER_QUAD_PIXELS;
        ASSAY_KERNEL(raster_test_quads)
        (tile, run->primitive, queue->quads + run->first, run->count, depths);
    }
    mark_queue(tile, RASTER_MARK_WRITTEN);
    if (draw->counts_samples)
        raster_count_passed(tile, queue->quads, queue->quad_count);
}

static void write_cached(raster_tile *tile, uint32_t layer, const raster_scalar *const colors[4]) {
    const raster_queue *queue = &tile->queue;
    const raster_scalar *red = colors[0], *green = colors[1], *blue = colors[2], *alpha = colors[3];
    raster_colors bytes;
    for (size_t lane = 0, end = queue->quad_count * RASTER_QUAD_PIXELS; lane < end;
         lane += ASSAY_LANES)
        raster_colors_store(&bytes, lane,
                            raster_quantize_color(vf32_load(red + lane), vf32_load(green + lane),
                                                  vf32_load(blue + lane), vf32_load(alpha + lane)));
    ASSAY_KERNEL(raster_write_runs)
    (tile, layer, queue->quads, queue->runs, queue->run_count, &bytes);
}

static void write_in_place(raster_tile *tile, uint32_t layer,
                           const raster_scalar *const colors[4]) {
    const raster_queue *queue = &tile->queue;
    if (tile->layout->layers[layer].has_kernel && !tile->command->draw.blends_by_reference) {
        ASSAY_KERNEL(raster_write_in_place)(tile, layer, colors);
        return;
    }
    for (const raster_run *run = queue->runs; run < queue->runs + queue->run_count; run++) {
        const uint32_t lane = run->first * RASTER_QUAD_PIXELS;
        const raster_scalar *const from[4] = {colors[0] + lane, colors[1] + lane, colors[2] + lane,
                                              colors[3] + lane};
        raster_tile_write_reference(tile, layer, queue->quads + run->first, run->count, from);
    }
}

static void retire(raster_tile *tile) {
    const raster_draw_state *draw = &tile->command->draw;
    if (!draw->rejects_early)
        raster_count_shaded(tile);
    if (!draw->tests_early)
        test_late(tile);
    if (!draw->tests_early && draw->rejects_early)
        raster_update_live(&tile->queue);
    const raster_extent passed =
        draw->rejects_early ? raster_count_shaded(tile)
                            : raster_extent_of(tile, tile->queue.quads, tile->queue.quad_count);
    tile->tallies[RASTER_TALLY_PASSED] += passed.samples;
    for (uint32_t left = draw->color_targets; left != 0; left &= left - 1) {
        const uint32_t layer = (uint32_t)__builtin_ctz(left);
        const raster_scalar *colors[4];
        for (int channel = 0; channel < 4; channel++)
            colors[channel] = output(tile, draw->pipeline->ports.colors[layer][channel]);
        (tile->layout->layers[layer].cached ? write_cached : write_in_place)(tile, layer, colors);
    }
}

void ASSAY_KERNEL(raster_drain)(raster_tile *tile) {
    if (shade(tile))
        retire(tile);
    tile->queue.quad_count = tile->queue.run_count = 0;
}
