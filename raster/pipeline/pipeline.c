/// Lays out the values that pass from a vertex shader to a fragment shader.
#include "pipeline/pipeline.h"

#include "base/memory.h"
#include "raster/raster.h"

/// A bit for each meter that may differ within a draw.
static uint32_t find_varying_meters(const raster_ir *ir) {
    uint32_t meters = 0;
    for (raster_meter meter = 0; meter < RASTER_METER_COUNT; meter++) {
        const raster_value value = ir->outputs[RASTER_OUTPUT_METERS + meter];
        if (value && ir->instructions[value].rate > RASTER_RATE_DRAW)
            meters |= 1u << meter;
    }
    return meters;
}

static void map_vertex_outputs(raster_pipeline *pipeline) {
    const raster_shader_info *info = pipeline->vertex_info;
    for (uint32_t slot = 0; slot < RASTER_OUTPUT_COUNT; slot++)
        pipeline->outputs[slot] = RASTER_REGISTER_ZERO;
    for (uint32_t i = 0; i < info->output_count; i++)
        pipeline->outputs[info->outputs[i].slot] = RASTER_REGISTER_SHADER + info->outputs[i].offset;
    pipeline->vertex_meters_vary = find_varying_meters(info->ir) != 0;
}

static uint32_t find_port(const raster_port *ports, uint32_t count, uint32_t slot) {
    for (uint32_t i = 0; i < count; i++)
        if (ports[i].slot == slot)
            return ports[i].offset;
    return RASTER_ABSENT;
}

static uint32_t find_input(const raster_shader_info *info, uint32_t slot) {
    return find_port(info->inputs, info->input_count, slot);
}

static uint32_t find_output(const raster_shader_info *info, uint32_t slot) {
    return find_port(info->outputs, info->output_count, slot);
}

static void map_named_ports(raster_fragment_ports *ports, const raster_shader_info *info) {
    ports->x = find_input(info, RASTER_INPUT_FRAG_X);
    ports->y = find_input(info, RASTER_INPUT_FRAG_Y);
    ports->z = find_input(info, RASTER_INPUT_FRAG_Z);
    ports->inverse_w = find_input(info, RASTER_INPUT_FRAG_W);
    ports->front_facing = find_input(info, RASTER_INPUT_FRONT_FACING);
    ports->reads_named =
        (ports->x & ports->y & ports->z & ports->inverse_w & ports->front_facing) != RASTER_ABSENT;
    ports->depth = find_output(info, RASTER_OUTPUT_DEPTH);
    ports->discard = find_output(info, RASTER_OUTPUT_DISCARD);
    for (raster_meter meter = 0; meter < RASTER_METER_COUNT; meter++)
        ports->meters[meter] = find_output(info, RASTER_OUTPUT_METERS + meter);
    ports->varying_meters = find_varying_meters(info->ir);
    for (uint32_t target = 0; target < RASTER_MAX_COLOR_TARGETS; target++) {
        for (uint32_t channel = 0; channel < 4; channel++) {
            ports->colors[target][channel] = find_output(info, 4 * target + channel);
            if (ports->colors[target][channel] != RASTER_ABSENT)
                ports->targets_written |= 1u << target;
        }
    }
}

static bool is_flat(const raster_shader_info *info, uint32_t slot) {
    return slot < RASTER_MAX_VARYINGS && (info->flat_inputs >> slot & 1) != 0;
}

static bool is_smooth(const raster_shader_info *info, uint32_t slot) {
    return slot < RASTER_MAX_VARYINGS ? !is_flat(info, slot) : slot >= RASTER_INPUT_POINT_S;
}

static uint32_t round_up_to_group(uint32_t count) {
    return (count + RASTER_GROUP_SIZE - 1) / RASTER_GROUP_SIZE * RASTER_GROUP_SIZE;
}

static uint32_t *value_registers(raster_pipeline *pipeline) {
    return pipeline->vertex_words + RASTER_VERTEX_HEADER_WORDS;
}

static void add_channel(raster_pipeline *pipeline, raster_port input, uint32_t channel) {
    const raster_shader *slice = pipeline->fusion.slice;
    pipeline->ports.smooth[pipeline->ports.smooth_count++] = (raster_route){channel, input.offset};
    if (input.slot == RASTER_INPUT_POINT_S)
        pipeline->point_s = channel;
    else if (input.slot == RASTER_INPUT_POINT_T)
        pipeline->point_t = channel;
    else
        value_registers(pipeline)[channel] = pipeline->outputs[input.slot];
    if (slice && find_input(raster_shader_get_info(slice), input.slot) != RASTER_ABSENT)
        pipeline->steady_channels[channel] = UINT32_MAX;
}

static void lay_out_channels(raster_pipeline *pipeline) {
    const raster_shader_info *info = pipeline->fragment_info;
    const raster_fusion *fusion = &pipeline->fusion;
    value_registers(pipeline)[RASTER_CHANNEL_Z] = RASTER_REGISTER_Z;
    value_registers(pipeline)[RASTER_CHANNEL_INVERSE_W] = RASTER_REGISTER_INVERSE_W;
    pipeline->steady_channels[RASTER_CHANNEL_INVERSE_W] = UINT32_MAX; // no fused perspective

    uint32_t next = fusion->textured ? RASTER_GROUP_SIZE : RASTER_CHANNEL_U;
    for (uint32_t i = 0; i < info->input_count; i++) {
        const raster_port input = info->inputs[i];
        if (fusion->textured && input.slot == fusion->coordinates[0])
            add_channel(pipeline, input, RASTER_CHANNEL_U);
        else if (fusion->textured && input.slot == fusion->coordinates[1])
            add_channel(pipeline, input, RASTER_CHANNEL_V);
        else if (is_smooth(info, input.slot))
            add_channel(pipeline, input, next++);
    }
    pipeline->group_count = round_up_to_group(next) / RASTER_GROUP_SIZE;
}

static void lay_out_vertex(raster_pipeline *pipeline) {
    static const uint32_t header[RASTER_VERTEX_HEADER_WORDS] = {
        RASTER_REGISTER_X, RASTER_REGISTER_Y, RASTER_REGISTER_OUTSIDE, RASTER_REGISTER_CHOICE};
    memcpy(pipeline->vertex_words, header, sizeof header);
    lay_out_channels(pipeline);

    const raster_shader_info *info = pipeline->fragment_info;
    raster_fragment_ports *ports = &pipeline->ports;
    uint32_t *flats = value_registers(pipeline) + pipeline->group_count * RASTER_GROUP_SIZE;
    for (uint32_t i = 0; i < info->input_count; i++) {
        if (!is_flat(info, info->inputs[i].slot))
            continue;
        flats[ports->flat_count] = pipeline->outputs[info->inputs[i].slot];
        ports->flat[ports->flat_count] = (raster_route){ports->flat_count, info->inputs[i].offset};
        ports->flat_count++;
    }
    pipeline->flat_words = round_up_to_group(ports->flat_count);
    for (uint32_t word = 0; word < RASTER_TINT_WORDS; word++)
        flats[pipeline->flat_words + word] = RASTER_REGISTER_TINT + word * RASTER_LANES;
}

static void find_centroids(raster_fragment_ports *ports, const raster_shader_info *info,
                           uint64_t varyings) {
    for (; varyings != 0; varyings &= varyings - 1) {
        const uint32_t offset = find_input(info, (uint32_t)__builtin_ctzll(varyings));
        for (uint32_t i = 0; i < ports->smooth_count; i++)
            if (ports->smooth[i].offset == offset)
                ports->centroids |= UINT64_C(1) << i;
    }
}

assay_status raster_pipeline_create(const raster_pipeline_desc *desc, raster_pipeline **pipeline) {
    *pipeline = NULL;
    raster_pipeline *made = ASSAY_NEW(raster_pipeline);
    if (!made)
        return assay_fail_memory(desc->error);
    made->vertex = desc->vertex;
    made->fragment = desc->fragment;
    made->vertex_info = raster_shader_get_info(desc->vertex);
    made->fragment_info = raster_shader_get_info(desc->fragment);

    const uint32_t scalar_size = sizeof(raster_scalar);
    uint32_t vertex_size = RASTER_REGISTER_SHADER * scalar_size + made->vertex_info->scratch_size;
    const assay_status status =
        raster_fusion_find(&made->fusion, desc->fragment, vertex_size / scalar_size, desc->error);
    if (status != ASSAY_OK) {
        raster_pipeline_free(made);
        return status;
    }
    if (made->fusion.slice)
        vertex_size += raster_shader_get_info(made->fusion.slice)->scratch_size;
    made->scratch_size = ASSAY_MAX(vertex_size, made->fragment_info->scratch_size);

    map_vertex_outputs(made);
    map_named_ports(&made->ports, made->fragment_info);
    lay_out_vertex(made);
    find_centroids(&made->ports, made->fragment_info, desc->centroid_varyings);
    *pipeline = made;
    return ASSAY_OK;
}

void raster_pipeline_free(raster_pipeline *pipeline) {
    raster_shader_destroy(pipeline->fusion.slice);
    assay_free(pipeline);
}
