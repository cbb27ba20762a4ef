/// Boils the state of a draw or a clear down to a command, and reports what came of it.
#include "batch/command.h"

static const uint32_t color_bytes = 0x00ffffffu, alpha_byte = 0xff000000u;
static const uint32_t color_layers = (1u << RASTER_MAX_COLOR_TARGETS) - 1;

/// NaN gives 0.
static float saturate(float value) {
    return ASSAY_CLAMP(value, 0.0f, 1.0f);
}

static uint32_t pack_bytes(const float color[4]) {
    uint32_t word = 0;
    for (uint32_t i = 0; i < 4; i++)
        word |= (uint32_t)(saturate(color[i]) * 255.0f + 0.5f) << (8 * i);
    return word;
}

static uint32_t bytes_of_channels(uint32_t channels) {
    uint32_t word = 0;
    for (uint32_t i = 0; i < 4; i++)
        word |= (channels >> i & 1) * 0xffu << (8 * i);
    return word;
}

static raster_blend_kind kind_of(raster_blend_equation equation) {
    if (equation.op != RASTER_BLEND_ADD ||
        (equation.source != RASTER_FACTOR_ONE && equation.source != RASTER_FACTOR_SOURCE_ALPHA))
        return RASTER_BLEND_KIND_OTHER;
    switch (equation.target) {
    case RASTER_FACTOR_ZERO: return RASTER_BLEND_KIND_REPLACE;
    case RASTER_FACTOR_ONE: return RASTER_BLEND_KIND_SUM;
    case RASTER_FACTOR_ONE_MINUS_SOURCE_ALPHA: return RASTER_BLEND_KIND_OVER;
    default: return RASTER_BLEND_KIND_OTHER;
    }
}

static raster_byte_blend plan_byte_blend(const raster_blend_state *blend) {
    if (!blend->enabled)
        return (raster_byte_blend){.kind = RASTER_BLEND_KIND_REPLACE};
    const raster_blend_kind kind = kind_of(blend->color);
    if (kind == RASTER_BLEND_KIND_OTHER || kind != kind_of(blend->alpha))
        return (raster_byte_blend){RASTER_BLEND_KIND_OTHER, 0, pack_bytes(blend->constant)};
    return (raster_byte_blend){
        .kind = kind,
        .weighted = (blend->color.source == RASTER_FACTOR_SOURCE_ALPHA ? color_bytes : 0) |
                    (blend->alpha.source == RASTER_FACTOR_SOURCE_ALPHA ? alpha_byte : 0),
    };
}

/// Keeps the first `round(4 * value)` samples, or the others.
static uint32_t dropped_coverage(const raster_coverage_state *coverage) {
    const uint32_t kept = (uint32_t)(saturate(coverage->value) * RASTER_MULTISAMPLE_COUNT + 0.5f);
    const uint32_t first = (1u << (kept * RASTER_QUAD_PIXELS)) - 1;
    return (coverage->invert ? first : ~first) << RASTER_COVERAGE_SHIFT;
}

static bool has_layer(const raster_layout *layout, uint32_t layer) {
    return (layout->present >> layer & 1) != 0;
}

static void init_tests(raster_command *command, const raster_layout *layout,
                       const raster_state *state) {
    raster_draw_state *draw = &command->draw;
    if (state->depth.enabled && has_layer(layout, RASTER_LAYER_DEPTH)) {
        draw->depth = state->depth;
        command->layers_read |= 1u << RASTER_LAYER_DEPTH;
        command->layers_written |= (uint32_t)state->depth.write << RASTER_LAYER_DEPTH;
    }
    if (state->stencil.enabled && has_layer(layout, RASTER_LAYER_STENCIL)) {
        draw->stencil = state->stencil;
        command->layers_read |= 1u << RASTER_LAYER_STENCIL;
        command->layers_written |= 1u << RASTER_LAYER_STENCIL;
    }
    if (layout->samples > 1) {
        draw->has_centroids = draw->pipeline->ports.centroids != 0;
        draw->alpha_to_coverage = state->coverage.from_alpha;
        draw->dropped_coverage = state->coverage.enabled ? dropped_coverage(&state->coverage) : 0;
    }
}

static void init_colors(raster_command *command, const raster_layout *layout,
                        const raster_state *state) {
    raster_draw_state *draw = &command->draw;
    draw->channels = RASTER_CHANNEL_ALL & ~(uint32_t)state->masked_channels;
    if (draw->channels == 0)
        return;
    draw->color_targets = layout->present & draw->pipeline->ports.targets_written;
    draw->blend = state->blend;
    draw->byte_blend = plan_byte_blend(&state->blend);
    const uint32_t bytes = bytes_of_channels(draw->channels);
    for (uint32_t i = 0; i < RASTER_MAX_COLOR_TARGETS; i++)
        draw->write_masks[i] = bytes & layout->layers[i].mask;
    command->layers_read |= draw->color_targets;
    command->layers_written |= draw->color_targets;
}

void raster_command_init_draw(raster_command *command, const raster_layout *layout,
                              const raster_draw_desc *draw, bool probed) {
    *command = (raster_command){
        .draw = {.pipeline = draw->pipeline, .counts_samples = draw->query != NULL},
        .tag = draw->tag,
        .query = draw->query,
        .watched_samplers = draw->watched_samplers,
    };
    init_tests(command, layout, draw->state);
    init_colors(command, layout, draw->state);

    const raster_shader_info *shader = draw->pipeline->fragment_info;
    raster_draw_state *state = &command->draw;
    state->rejects_early = !shader->discards && !shader->writes_depth && !state->alpha_to_coverage;
    state->tests_early = state->rejects_early && !state->has_centroids && !probed;
    state->shades = state->color_targets != 0 || !state->tests_early;
    state->only_blends = layout->samples == 1 && !state->depth.enabled && !state->stencil.enabled &&
                         !state->counts_samples;
    // A shader with a loop may be stopped before it has written anything.
    const bool writes_all = state->only_blends && state->tests_early && !shader->has_loops &&
                            state->channels == RASTER_CHANNEL_ALL && state->color_targets != 0;
    state->overwrites = writes_all && state->byte_blend.kind == RASTER_BLEND_KIND_REPLACE;
    state->overwrites_if_opaque = writes_all && state->byte_blend.kind == RASTER_BLEND_KIND_OVER;
}

static raster_layer_clear clear_color(const raster_layer *layer, const raster_clear_desc *clear) {
    const uint32_t channels = RASTER_CHANNEL_ALL & ~(uint32_t)clear->masked_channels;
    raster_layer_clear result = {0};
    if (layer->cached) {
        const float color[4] = {clear->color[0].f, clear->color[1].f, clear->color[2].f,
                                clear->color[3].f};
        result.value.word = (pack_bytes(color) & layer->mask) | layer->fill;
        result.mask.word = bytes_of_channels(channels) | ~layer->mask;
    } else {
        raster_format_encode_texel(layer->image.format, clear->color, result.value.texel);
        raster_format_write_mask(layer->image.format, channels, result.mask.texel);
    }
    return result;
}

/// As the depth test converts a fragment's depth, so that equal depths compare equal.
static uint32_t depth_word(const raster_layout *layout, float depth) {
    const raster_scalar clamped = {.f = saturate(depth)};
    if (layout->depth_scale == 0.0f)
        return clamped.u;
    const uint32_t rounded = (uint32_t)(clamped.f * layout->depth_scale + 0.5f);
    return ASSAY_MIN(rounded, layout->layers[RASTER_LAYER_DEPTH].mask);
}

void raster_command_init_clear(raster_command *command, const raster_layout *layout,
                               const raster_clear_desc *clear) {
    const uint32_t colors = clear->masked_channels == RASTER_CHANNEL_ALL ? 0 : clear->color_targets;
    const uint32_t layers = (colors & color_layers) |
                            (uint32_t)clear->clear_depth << RASTER_LAYER_DEPTH |
                            (uint32_t)(clear->stencil_write_mask != 0) << RASTER_LAYER_STENCIL;
    *command = (raster_command){
        .is_clear = true, .layers_written = layers & layout->present, .tag = clear->tag};
    for (uint32_t i = 0; i < RASTER_MAX_COLOR_TARGETS; i++)
        if (command->layers_written >> i & 1)
            command->clear[i] = clear_color(&layout->layers[i], clear);
    command->clear[RASTER_LAYER_DEPTH] =
        (raster_layer_clear){{.word = depth_word(layout, clear->depth)}, {.word = UINT32_MAX}};
    command->clear[RASTER_LAYER_STENCIL] = (raster_layer_clear){
        {.word = clear->stencil}, {.word = clear->stencil_write_mask | ~(uint32_t)UINT8_MAX}};
}

void raster_report_take_notes(raster_report *report, uint8_t notes[RASTER_MAX_SAMPLERS]) {
    static const uint8_t none[RASTER_MAX_SAMPLERS];
    if (memcmp(notes, none, sizeof none) == 0)
        return;
    for (uint32_t slot = 0; slot < RASTER_MAX_SAMPLERS; slot++) {
        if (notes[slot] & (RASTER_NOTE_INCOMPLETE | RASTER_NOTE_UNWRITTEN))
            atomic_fetch_or(&report->samplers_noted, 1u << slot);
        if (notes[slot] & RASTER_NOTE_OUT_OF_RANGE)
            atomic_fetch_or(&report->samplers_missed, 1u << slot);
        notes[slot] = 0;
    }
}

static void tell(const raster_observer *observer, const raster_command *command,
                 raster_event_kind kind, uint32_t slots) {
    for (; slots != 0; slots &= slots - 1) {
        const raster_event event = {kind, (uint32_t)__builtin_ctz(slots), command->tag};
        observer->on_event(observer->user, &event);
    }
}

/// What a stopped shader did depends on the threads, so none of it counts.
static void complete_draw_work(raster_command *command) {
    const raster_draw_state *draw = &command->draw;
    const _Atomic uint64_t *tallies = command->report.tallies;
    raster_work *work = &command->work;
    if (command->report.stopped || command->corners == 0) {
        *work = (raster_work){0};
        return;
    }
    const bool is_shaded = draw->color_targets != 0 || !draw->rejects_early;
    for (raster_meter meter = 0; meter < RASTER_METER_COUNT; meter++) {
        const __uint128_t sum = work->vertex_meters[meter];
        work->vertex_meters[meter] = (uint64_t)(sum * work->vertices / command->corners);
        work->fragment_meters[meter] = is_shaded ? tallies[RASTER_TALLY_METERS + meter] : 0;
    }
    work->pixels = is_shaded ? tallies[RASTER_TALLY_PIXELS] : 0;
    work->tested = tallies[RASTER_TALLY_COVERED] * (draw->depth.enabled + draw->stencil.enabled);
    work->written =
        tallies[RASTER_TALLY_PASSED] * (uint32_t)__builtin_popcount(draw->color_targets);
    work->blended = draw->blend.enabled ? work->written : 0;
}

void raster_command_complete(raster_command *command, const raster_observer *observer) {
    raster_report *report = &command->report;
    if (command->query)
        command->query->samples_passed += report->samples_passed;
    if (observer->on_work && (command->is_clear || !command->draw.only_marks)) {
        if (!command->is_clear)
            complete_draw_work(command);
        observer->on_work(observer->user, command->tag, &command->work);
    }
    if (!observer->on_event)
        return;
    tell(observer, command, RASTER_EVENT_INDEX_OUT_OF_RANGE, report->indices_missed);
    tell(observer, command, RASTER_EVENT_VERTEX_OUT_OF_RANGE, report->attributes_missed);
    tell(observer, command, RASTER_EVENT_SAMPLED,
         report->samplers_noted & command->watched_samplers);
    tell(observer, command, RASTER_EVENT_TEXEL_OUT_OF_RANGE, report->samplers_missed);
    tell(observer, command, RASTER_EVENT_STEP_LIMIT, report->stopped);
}
