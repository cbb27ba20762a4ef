// Runs a lookup step: hands its lanes to the samplers that they name.
#include "shader/steps.h"

/// A lookup step on its way through the lanes.
typedef struct request {
    const raster_machine *machine;
    const raster_lookup_step *step;
    bool is_wide;
} request;

static raster_scalar *lanes_of(const request *job, raster_register place, uint32_t first) {
    return place ? job->machine->scratch + place + first : NULL;
}

/// Sets each field in place: zeroing and copying the whole would cost as much as sampling a vector.
static void describe_lanes(const request *job, uint32_t first, uint32_t count,
                           raster_lookup *restrict lookup) {
    const raster_lookup_step *step = job->step;
    const raster_register *operands = step->operands;
    lookup->count = count;
    lookup->lod_source = step->op == RASTER_OP_SAMPLE            ? RASTER_LOD_IMPLICIT
                         : step->op == RASTER_OP_SAMPLE_GRADIENT ? RASTER_LOD_GRADIENTS
                                                                 : RASTER_LOD_EXPLICIT;
    lookup->reference = lanes_of(job, operands[RASTER_LOOKUP_REFERENCE], first);
    lookup->lod = lanes_of(job, operands[RASTER_LOOKUP_LOD], first);
    lookup->live = NULL;
    for (int axis = 0; axis < 3; axis++) {
        lookup->coordinates[axis] = lanes_of(job, operands[RASTER_LOOKUP_S + axis], first);
        lookup->offset[axis] = step->offset[axis];
    }
    for (int axis = 0; axis < 3 && step->op == RASTER_OP_SAMPLE_GRADIENT; axis++) {
        lookup->gradient_x[axis] = lanes_of(job, operands[RASTER_LOOKUP_GRADIENT_X + axis], first);
        lookup->gradient_y[axis] = lanes_of(job, operands[RASTER_LOOKUP_GRADIENT_Y + axis], first);
    }
    for (int channel = 0; channel < 4; channel++)
        lookup->results[channel] = lanes_of(job, step->results[channel], first);
}

/// Whether the source, run in this lane alone, would have looked into sampler `slot`.
static bool counts_for_notes(const request *job, uint32_t lane, uint32_t slot) {
    const raster_shader_batch *batch = job->machine->batch;
    const raster_lookup_step *step = job->step;
    const raster_scalar *samplers = lanes_of(job, step->operands[RASTER_LOOKUP_SAMPLER], 0);
    const raster_scalar *reached = lanes_of(job, step->operands[RASTER_LOOKUP_REACHED], 0);
    const size_t in_batch = raster_lane_at(job->machine, lane);
    return in_batch < batch->lane_count && (!batch->live || batch->live[in_batch].u) &&
           (!step->running || lanes_of(job, step->running, lane)->u) &&
           reached[step->has_wide_reached ? lane : 0].u &&
           samplers[step->has_wide_sampler ? lane : 0].u == slot;
}

static unsigned call_sampler(const request *job, uint32_t slot, const raster_lookup *lookup) {
    const raster_sampler *sampler = job->machine->batch->samplers[slot];
    if (job->step->op == RASTER_OP_TEXTURE_SIZE) {
        raster_texture_size(sampler, lookup);
        return 0;
    }
    return job->step->op == RASTER_OP_FETCH ? raster_fetch(sampler, lookup)
                                            : raster_sample(sampler, lookup);
}

/// Notes are rare, so which lanes count is worked out only after some lane has raised one.
static void confirm_notes(const request *job, uint32_t slot, raster_lookup lookup, uint32_t first) {
    raster_scalar live[RASTER_LANES] = {0};
    const uint32_t count = job->is_wide ? (uint32_t)lookup.count : job->machine->lane_count;
    for (uint32_t lane = 0; lane < count; lane++)
        if (counts_for_notes(job, first + lane, slot))
            live[job->is_wide ? lane : 0].u = RASTER_TRUE;
    lookup.live = live;
    job->machine->batch->notes[slot] |= (uint8_t)call_sampler(job, slot, &lookup);
}

static void spy_on(const request *job, uint32_t slot, const raster_lookup *lookup, uint32_t first) {
    const raster_shader_batch *batch = job->machine->batch;
    raster_spy *spy = batch->spy;
    const uint32_t count = job->is_wide ? (uint32_t)lookup->count : job->machine->lane_count;
    for (uint32_t lane = 0; lane < count && spy->count < RASTER_MOST_SPIED; lane++) {
        const size_t own = job->is_wide ? lane : 0;
        int32_t place[4];
        if (job->step->op == RASTER_OP_TEXTURE_SIZE ||
            raster_lane_at(job->machine, first + lane) != spy->lane ||
            !counts_for_notes(job, first + lane, slot) ||
            !raster_locate_lookup(batch->samplers[slot], lookup, own,
                                  job->step->op == RASTER_OP_FETCH, place))
            continue;
        raster_spied_lookup *seen = &spy->lookups[spy->count++];
        *seen = (raster_spied_lookup){slot, place[0], place[1], place[2], place[3]};
        for (int channel = 0; channel < 4; channel++) {
            if (!lookup->results[channel])
                continue;
            seen->result[channel] = lookup->results[channel][own];
            seen->channels |= (uint8_t)(1 << channel);
        }
    }
}

static void look_up(const request *job, uint32_t slot, const raster_lookup *lookup,
                    uint32_t first) {
    // A slot may be anything in a lane that pads the batch, or whose result nothing will read.
    if (slot >= RASTER_MAX_SAMPLERS || !(job->machine->shader->info.samplers >> slot & 1))
        return;
    const uint8_t *known = job->machine->batch->notes;
    const unsigned notes = call_sampler(job, slot, lookup);
    if (known && (notes & ~known[slot]))
        confirm_notes(job, slot, *lookup, first);
    if (ASSAY_UNLIKELY(job->machine->batch->spy))
        spy_on(job, slot, lookup, first);
}

static bool is_all(const raster_scalar group[RASTER_LANE_GROUP], uint32_t slot) {
    uint32_t differences = 0;
    for (int lane = 0; lane < RASTER_LANE_GROUP; lane++)
        differences |= group[lane].u ^ slot;
    return differences == 0;
}

/// Looks a whole group up in each sampler that it names, and keeps that sampler's lanes.
static void look_up_mixed_group(const request *job, const raster_scalar *slots, uint32_t first) {
    raster_lookup wanted;
    describe_lanes(job, first, RASTER_LANE_GROUP, &wanted);
    raster_scalar texels[4][RASTER_LANE_GROUP] = {0};
    raster_lookup lookup = wanted;
    for (int channel = 0; channel < 4; channel++)
        lookup.results[channel] = wanted.results[channel] ? texels[channel] : NULL;

    uint32_t done = 0;
    for (int leader = 0; leader < RASTER_LANE_GROUP; leader++) {
        const uint32_t slot = slots[leader].u;
        if (slot >= RASTER_MAX_SAMPLERS || done >> slot & 1)
            continue;
        done |= 1u << slot;
        look_up(job, slot, &lookup, first);
        for (int channel = 0; channel < 4; channel++) {
            raster_scalar *result = wanted.results[channel];
            for (int lane = 0; result && lane < RASTER_LANE_GROUP; lane++)
                result[lane].u = slots[lane].u == slot ? texels[channel][lane].u : result[lane].u;
        }
    }
}

static void look_up_by_lane(const request *job, const raster_scalar *slots) {
    const uint32_t count = job->machine->lane_count;
    for (uint32_t first = 0, end; first < count; first = end) {
        for (end = first; end < count && is_all(slots + end, slots[first].u);)
            end += RASTER_LANE_GROUP;
        if (end > first) {
            raster_lookup lookup;
            describe_lanes(job, first, end - first, &lookup);
            look_up(job, slots[first].u, &lookup, first);
        } else {
            look_up_mixed_group(job, slots + first, first);
            end += RASTER_LANE_GROUP;
        }
    }
}

/// A narrow lookup computes one lane; its results have to fill their vectors.
static void spread_results(const raster_lookup *lookup) {
    for (int channel = 0; channel < 4; channel++) {
        raster_scalar *lanes = lookup->results[channel];
        for (int lane = 1; lanes && lane < RASTER_NARROW_SIZE; lane++)
            lanes[lane].u = lanes[0].u;
    }
}

void raster_run_lookup(const raster_machine *machine, const raster_step *step) {
    const request job = {machine, &machine->shader->lookups.items[step->immediate], step->is_wide};
    const raster_scalar *slots = lanes_of(&job, job.step->operands[RASTER_LOOKUP_SAMPLER], 0);
    if (job.step->has_wide_sampler) {
        look_up_by_lane(&job, slots);
        return;
    }
    raster_lookup lookup;
    describe_lanes(&job, 0, job.is_wide ? machine->lane_count : 1, &lookup);
    look_up(&job, slots->u, &lookup, 0);
    if (!job.is_wide)
        spread_results(&lookup);
}
