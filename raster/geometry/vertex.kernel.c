/// The vertex stage: shades a batch of lanes, projects them, and turns them into records.
#include "geometry/work.h"
#include "pipeline/group.h"

static bool shade(const raster_geometry *geometry, raster_geometry_worker *worker) {
    uint8_t notes[RASTER_MAX_SAMPLERS] = {0};
    ASSAY_KERNEL(raster_fetch_vertices)(geometry, worker);
    const raster_shader_batch batch = {
        .isa = ASSAY_KERNEL_ISA,
        .generation = geometry->generation,
        .lane_count = worker->plan.lane_count,
        .scratch = worker->scratch + RASTER_REGISTER_SHADER,
        .prepared = geometry->prepared,
        .blocks = geometry->draw->blocks,
        .samplers = geometry->samplers,
        .notes = notes,
    };
    const bool finished = raster_shader_run(geometry->pipeline->vertex, &batch);
    raster_report_take_notes(geometry->report, notes);
    return finished;
}

static void fill_constants(raster_scalar *registers, uint32_t lane_count) {
    for (uint32_t lane = 0; lane < lane_count; lane += ASSAY_LANES) {
        vf32_store(registers + RASTER_REGISTER_ZERO + lane, vf32_splat(0.0f));
        vf32_store(registers + RASTER_REGISTER_ONE + lane, vf32_splat(1.0f));
    }
}

ASSAY_INLINE vi32 classify(const raster_geometry *geometry, vf32 x, vf32 y, vf32 z, vf32 w) {
    const vi32 in_reach = (vf32_abs(x) <= geometry->guard[0] * w) &
                          (vf32_abs(y) <= geometry->guard[1] * w) & (vf32_abs(z) <= w) &
                          (w > 0.0f) & (w < __builtin_inff());
    const vi32 near = z<-w, far = z> w;
    return ((x < -w) & RASTER_OUTSIDE_LEFT) | ((x > w) & RASTER_OUTSIDE_RIGHT) |
           ((y < -w) & RASTER_OUTSIDE_BOTTOM) | ((y > w) & RASTER_OUTSIDE_TOP) |
           (near & RASTER_OUTSIDE_NEAR) | (far & RASTER_OUTSIDE_FAR) |
           (~in_reach & RASTER_OUTSIDE_GUARD);
}

/// The limits bite only where w is too small to invert.
ASSAY_INLINE vi32 snap(const raster_geometry *geometry, vf32 normalized, int axis) {
    const float guard = geometry->guard[axis];
    const vf32 window =
        vf32_clamp(normalized, -guard, guard) * geometry->scale[axis] + geometry->offset[axis];
    return vi32_truncate_in_range(vf32_floor(window + 0.5f));
}

/// Finds window positions. False if all vertices lie beyond one side of the view.
static bool project(const raster_geometry *shared, raster_scalar *registers, uint32_t lane_count) {
    const raster_geometry geometry = *shared;
    const uint32_t *position = geometry.pipeline->outputs + RASTER_OUTPUT_POSITION_X;
    vi32 common = vi32_splat(RASTER_OUTSIDE_VIEW);
    for (uint32_t lane = 0; lane < lane_count; lane += ASSAY_LANES) {
        raster_scalar *at = registers + lane;
        const vf32 x = vf32_load(at + position[0]), y = vf32_load(at + position[1]);
        const vf32 z = vf32_load(at + position[2]), w = vf32_load(at + position[3]);
        const vf32 inverse_w = 1.0f / w;
        const vi32 outside = classify(&geometry, x, y, z, w);
        common &= outside;
        vi32_store(at + RASTER_REGISTER_OUTSIDE, outside);
        vi32_store(at + RASTER_REGISTER_CHOICE, vi32_splat(0));
        vi32_store(at + RASTER_REGISTER_X, snap(&geometry, x * inverse_w, 0));
        vi32_store(at + RASTER_REGISTER_Y, snap(&geometry, y * inverse_w, 1));
        vf32_store(at + RASTER_REGISTER_Z, z * inverse_w * geometry.scale[2] + geometry.offset[2]);
        vf32_store(at + RASTER_REGISTER_INVERSE_W, inverse_w);
    }
    int32_t all = geometry.source->corner_count == 3 ? RASTER_OUTSIDE_VIEW : RASTER_OUTSIDE_DEPTH;
    for (int lane = 0; lane < ASSAY_LANES; lane++)
        all &= common[lane];
    return all == 0;
}

static void run_slice(const raster_geometry *geometry, raster_scalar *registers,
                      uint32_t lane_count) {
    const raster_pipeline *pipeline = geometry->pipeline;
    const raster_shader_info *info = raster_shader_get_info(pipeline->fusion.slice);
    raster_scalar *scratch = registers + pipeline->fusion.slice_registers;
    for (const raster_port *port = info->inputs; port < info->inputs + info->input_count; port++)
        memcpy(scratch + port->offset, registers + pipeline->outputs[port->slot],
               lane_count * sizeof *scratch);
    const raster_shader_batch batch = {
        .isa = ASSAY_KERNEL_ISA,
        .generation = geometry->generation,
        .lane_count = lane_count,
        .scratch = scratch,
        .prepared = geometry->slice_prepared,
        .blocks = geometry->draw->blocks,
    };
    raster_shader_run(pipeline->fusion.slice, &batch);
}

/// Packs the tints that are whole numbers of 255ths, and returns their lanes. The product of two
/// bytes over 255 is never within 1/510 of a half, so such a tint rounds alike in integers and in
/// floats, even if it is a little off.
ASSAY_INLINE vi32 pack_tint(const vf32 tint[RASTER_TINT_WORDS], bool tints_after, vu32 *bytes) {
    const float leeway = 1.0f / 1024;
    vi32 fits = vi32_splat(-1);
    *bytes = vu32_splat(0);
    RASTER_UNROLL
    for (int i = 0; i < 4; i++) {
        const vf32 scaled = tint[i] * 255.0f;
        const vi32 whole = vi32_truncate_in_range(vf32_clamp(scaled, 0.0f, 255.0f) + 0.5f);
        fits &= vf32_abs(scaled - vf32_from_int(whole)) < leeway;
        if (tints_after)
            fits &= tint[4 + i] == 1.0f;
        *bytes |= (vu32)whole << 8 * i;
    }
    return fits;
}

/// Gives their choice and their tint to the vertices at `at` for which form `number` holds.
ASSAY_INLINE void try_form(const raster_geometry *geometry, uint32_t number, raster_scalar *at) {
    const raster_form *form = &geometry->pipeline->fusion.forms[number];
    vi32 holds = vi32_splat(-1);
    for (const raster_guard *guard = form->guards; guard < form->guards + form->guard_count;
         guard++)
        holds &= vi32_load(at + guard->condition) ^ (guard->expected ? 0 : -1);

    vu32 choice = vu32_splat(RASTER_PRIMITIVE_FUSED | number << RASTER_PRIMITIVE_FORM_SHIFT);
    choice |= raster_pack_work(form, at, &holds);
    if (form->textured) {
        const vu32 slot = vu32_load(at + form->sampler);
        const vu32 allowed = vu32_splat(geometry->fused_samplers) >> slot % RASTER_MAX_SAMPLERS;
        holds &= (slot < RASTER_MAX_SAMPLERS) & ((allowed & 1) != 0);
        choice |= slot << 8;
    }
    vf32 tint[RASTER_TINT_WORDS];
    RASTER_UNROLL
    for (uint32_t word = 0; word < RASTER_TINT_WORDS; word++)
        tint[word] = vf32_load(at + form->tint[word]);
    if (!form->premultiplies) {
        vu32 bytes;
        const vi32 packed = pack_tint(tint, form->tints_after, &bytes);
        tint[0] = vf32_select(packed, (vf32)bytes, tint[0]);
        choice |= (vu32)packed & RASTER_PRIMITIVE_BYTE_TINT;
    }
    RASTER_UNROLL
    for (uint32_t word = 0; word < RASTER_TINT_WORDS; word++) {
        raster_scalar *lanes = at + RASTER_REGISTER_TINT + word * RASTER_LANES;
        vf32_store(lanes, vf32_select(holds, tint[word], vf32_load(lanes)));
    }
    raster_scalar *chosen = at + RASTER_REGISTER_CHOICE;
    vu32_store(chosen, vu32_select(holds, choice, vu32_load(chosen)));
}

static void choose_forms(const raster_geometry *geometry, raster_scalar *registers,
                         uint32_t lane_count) {
    run_slice(geometry, registers, lane_count);
    for (uint32_t left = geometry->forms; left != 0; left &= left - 1)
        for (uint32_t lane = 0; lane < lane_count; lane += ASSAY_LANES)
            try_form(geometry, (uint32_t)__builtin_ctz(left), registers + lane);
}

/// Turns registers into a record a vertex, four words of four vertices at a time.
static void transpose(const raster_geometry *geometry, raster_geometry_worker *worker) {
    const size_t stride = geometry->vertex_words, lane_count = worker->plan.lane_count;
    for (size_t word = 0; word < stride; word += 4) {
        const uint32_t *sources = geometry->pipeline->vertex_words + word;
        const raster_scalar *a = worker->scratch + sources[0], *b = worker->scratch + sources[1];
        const raster_scalar *c = worker->scratch + sources[2], *d = worker->scratch + sources[3];
        uint32_t *to = worker->vertices + word;
        for (size_t lane = 0; lane < lane_count; lane += 4, to += 4 * stride) {
            const raster_int4 rows[4] = {raster_int4_load(a + lane), raster_int4_load(b + lane),
                                         raster_int4_load(c + lane), raster_int4_load(d + lane)};
            const raster_int4 ab_low = __builtin_shufflevector(rows[0], rows[1], 0, 4, 1, 5);
            const raster_int4 ab_high = __builtin_shufflevector(rows[0], rows[1], 2, 6, 3, 7);
            const raster_int4 cd_low = __builtin_shufflevector(rows[2], rows[3], 0, 4, 1, 5);
            const raster_int4 cd_high = __builtin_shufflevector(rows[2], rows[3], 2, 6, 3, 7);
            raster_int4_store(to, raster_int4_low_halves(ab_low, cd_low));
            raster_int4_store(to + stride, raster_int4_high_halves(ab_low, cd_low));
            raster_int4_store(to + 2 * stride, raster_int4_low_halves(ab_high, cd_high));
            raster_int4_store(to + 3 * stride, raster_int4_high_halves(ab_high, cd_high));
        }
    }
}

/// Takes a shaded batch as far as the job's items. Returns how many primitives there was room for.
static uint32_t finish_batch(const raster_geometry *geometry, raster_geometry_worker *worker,
                             raster_job *job) {
    const uint32_t lane_count =
        (uint32_t)assay_align_up(worker->plan.lane_count, RASTER_LANE_GROUP);
    fill_constants(worker->scratch, lane_count);
    if (job->first + job->done < geometry->feedback_capacity)
        raster_feedback_write(geometry, worker, job->first + job->done);
    if (raster_area_is_empty(geometry->limit) || !project(geometry, worker->scratch, lane_count))
        return worker->plan.primitive_count;
    if (geometry->forms != 0)
        choose_forms(geometry, worker->scratch, lane_count);
    transpose(geometry, worker);
    return ASSAY_KERNEL(raster_set_up)(geometry, worker, job);
}

static void run_job(const raster_geometry *geometry, raster_geometry_worker *worker,
                    raster_job *job) {
    job->done = job->item_count = job->rectangle_count = 0;
    job->stopped = false;
    memset(job->meters, 0, sizeof job->meters);
    while (job->done < job->count) {
        raster_assemble(geometry->source, job->first + job->done, job->count - job->done,
                        &worker->plan);
        job->stopped = !shade(geometry, worker);
        if (job->stopped)
            return;
        const uint32_t done = finish_batch(geometry, worker, job);
        raster_count_corners(geometry, worker, done, job);
        job->done += done;
        if (done < worker->plan.primitive_count)
            return;
    }
}

const raster_geometry_kernels ASSAY_KERNEL(raster_geometry_kernels) = {run_job};
