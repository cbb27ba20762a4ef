// Filters: each is a pass, or a few, from one transient image of its layer to the next.
#include "effects/effects.h"
#include "graph/graph.h"

#include <math.h>

enum {
    /// A Gaussian is cut at this many standard deviations, where 0.3% of it is left.
    BLUR_REACH = 3,
    /// The widest Gaussian of one pass, in strides.
    BLUR_SIGMA_TAPS = 8,
    /// blur.frag has room for the centre and this many.
    BLUR_RADIUS = BLUR_REACH * BLUR_SIGMA_TAPS,
    LUT_UNIT = 1,
};

/// A narrower blur, in pixels, moves less than a level of an 8-bit channel.
static const float least_sigma = 0.25f;

assay_status assay_filter_check(const assay_resources *resources, const assay_filter *filter) {
    switch (filter->kind) {
    case ASSAY_FILTER_BLUR:
        if (filter->sigma >= 0 && isfinite(filter->sigma))
            return ASSAY_OK;
        return assay_fail(resources->error, ASSAY_ERROR_ARGUMENT,
                          "a blur's sigma must be a number from 0 up");
    case ASSAY_FILTER_COLOR_MATRIX: return ASSAY_OK;
    case ASSAY_FILTER_LUT: {
        const assay_texture_info *lut = assay_texture_query(resources, filter->lut);
        if (!lut)
            return assay_fail_handle(&resources->textures, "LUT texture", filter->lut.id,
                                     resources->error);
        if (lut->desc.height >= 2 && lut->desc.width == lut->desc.height * lut->desc.height)
            return ASSAY_OK;
        return assay_fail(resources->error, ASSAY_ERROR_ARGUMENT,
                          "LUT \"%s\" is %ux%u, not N*N by N for an N of at least 2",
                          lut->desc.label, lut->desc.width, lut->desc.height);
    }
    case ASSAY_FILTER_SHADER:
        return assay_material_find(resources, filter->material) ? ASSAY_OK : ASSAY_ERROR_HANDLE;
    }
    return assay_fail(resources->error, ASSAY_ERROR_ARGUMENT, "unknown kind %d", (int)filter->kind);
}

float assay_filters_padding(const assay_resources *resources, const assay_filter *filters,
                            uint32_t count) {
    float padding = 0;
    for (uint32_t i = 0; i < count; i++) {
        const assay_material_info *material = assay_material_query(resources, filters[i].material);
        if (filters[i].kind == ASSAY_FILTER_BLUR && filters[i].sigma > 0)
            padding += BLUR_REACH * filters[i].sigma;
        if (filters[i].kind == ASSAY_FILTER_SHADER && material)
            padding += material->desc.padding;
    }
    return padding;
}

assay_revision assay_filters_revision(const assay_resources *resources, const assay_filter *filters,
                                      uint32_t count) {
    assay_revision newest = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (filters[i].kind == ASSAY_FILTER_LUT)
            newest =
                assay_revision_newest(newest, assay_texture_revision(resources, filters[i].lut));
        if (filters[i].kind == ASSAY_FILTER_SHADER)
            newest = assay_revision_newest(newest,
                                           assay_material_revision(resources, filters[i].material));
    }
    return newest;
}

/// One pass of a filter.
typedef struct step {
    const assay_filter *filter;
    assay_layer_space space;
    assay_graph_image input;
    float sigma;  ///< a blur's, in strides
    float stride; ///< in texels
    assay_vec2 axis;
} step;

static void set_blur(assay_program *program, const step *blur) {
    const int radius = ASSAY_MIN((int)ceilf(BLUR_REACH * blur->sigma), BLUR_RADIUS);
    double heights[BLUR_RADIUS + 2] = {0}, sum = 0;
    for (int at = 0; at <= radius; at++) {
        heights[at] = assay_exp(-0.5 * at * at / ((double)blur->sigma * blur->sigma));
        sum += at ? 2 * heights[at] : heights[at];
    }
    // One filtered tap between two neighbouring texels stands for both.
    const bool paired = blur->stride == 1;
    assay_vec2 taps[BLUR_RADIUS + 1] = {{0, (float)(heights[0] / sum)}};
    uint32_t count = 1;
    for (int at = 1; at <= radius; at += paired ? 2 : 1) {
        const double next = paired ? heights[at + 1] : 0, both = heights[at] + next;
        taps[count++] = (assay_vec2){(float)(at + next / both) * blur->stride, (float)(both / sum)};
    }
    assay_program_set(program, "u_taps", &taps->x, 2 * count);
    assay_program_set_scalar(program, "u_tap_count", (float)count);
    assay_program_set(program, "u_axis", &blur->axis.x, 2);
}

static void set_color_matrix(assay_program *program, const float rows[20]) {
    float columns[16], offset[4];
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++)
            columns[4 * column + row] = rows[5 * row + column];
        offset[row] = rows[5 * row + 4];
    }
    assay_program_set(program, "u_matrix", columns, ASSAY_COUNT(columns));
    assay_program_set(program, "u_offset", offset, ASSAY_COUNT(offset));
}

static assay_status set_lut(assay_resources *resources, assay_program *program, assay_texture lut) {
    ASSAY_TRY(assay_texture_bind(resources, lut, LUT_UNIT));
    assay_program_set_scalar(program, "u_lut", LUT_UNIT);
    assay_program_set_scalar(program, "u_flipped",
                             assay_texture_is_flipped(assay_texture_find(resources, lut)));
    return ASSAY_OK;
}

static assay_status run_step(assay_graph *graph, void *data) {
    static const assay_effect_shader shaders[] = {
        [ASSAY_FILTER_BLUR] = ASSAY_EFFECT_BLUR,
        [ASSAY_FILTER_COLOR_MATRIX] = ASSAY_EFFECT_COLOR_MATRIX,
        [ASSAY_FILTER_LUT] = ASSAY_EFFECT_LUT,
        [ASSAY_FILTER_SHADER] = ASSAY_EFFECT_MATERIAL,
    };
    const step *job = data;
    const assay_filter *filter = job->filter;
    const assay_material material =
        filter->kind == ASSAY_FILTER_SHADER ? filter->material : (assay_material){0};
    assay_program *program;
    ASSAY_TRY(assay_effect_use(graph, shaders[filter->kind], material, &job->space, job->input,
                               &program));
    if (filter->kind == ASSAY_FILTER_BLUR)
        set_blur(program, job);
    if (filter->kind == ASSAY_FILTER_COLOR_MATRIX)
        set_color_matrix(program, filter->matrix);
    if (filter->kind == ASSAY_FILTER_LUT)
        ASSAY_TRY(set_lut(graph->backend->resources, program, filter->lut));
    assay_effect_draw(graph, ASSAY_BLEND_FUNCTION_REPLACE);
    return ASSAY_OK;
}

assay_graph_image assay_layer_image(assay_graph *graph, const char *label,
                                    const assay_layer_space *space) {
    return assay_graph_create_image(
        graph,
        &(assay_target_desc){label, (uint32_t)space->region.width, (uint32_t)space->region.height});
}

/// Declares `job`, and leaves it with the result as its input.
static assay_status declare_step(assay_graph *graph, const char *label, step *job) {
    assay_read_set reads = {0};
    ASSAY_TRY(assay_read_set_add(graph, &reads, job->input));
    if (job->filter->kind == ASSAY_FILTER_LUT)
        ASSAY_TRY(assay_read_set_add_texture(graph, &reads, job->filter->lut));
    if (job->filter->kind == ASSAY_FILTER_SHADER)
        ASSAY_TRY(assay_read_set_add_material(graph, &reads, job->filter->material));
    const assay_graph_pass pass = {
        .setup = {label, .origin_x = job->space.region.x, .origin_y = job->space.region.y},
        .image = assay_layer_image(graph, label, &job->space),
        .read_images = reads.images,
        .read_image_count = reads.count,
        .execute = run_step,
        .data = job,
        .data_size = sizeof *job,
        .keeps_state_cache = true,
    };
    ASSAY_TRY(assay_graph_add_pass(graph, &pass));
    job->input = pass.image;
    return ASSAY_OK;
}

/// Variances add, so a wide blur is a narrow one followed by sparser ones. Taps are never further
/// apart than the blur so far is wide, and so cannot be told from dense ones.
static assay_status declare_blur(assay_graph *graph, const char *label, step *job) {
    const float sigma = ASSAY_MIN(job->filter->sigma * job->space.scale,
                                  (float)ASSAY_MAX_FILTER_REACH / BLUR_REACH);
    for (float done = 0; sigma * sigma - done * done > least_sigma * least_sigma;) {
        const float left = sqrtf(sigma * sigma - done * done);
        const float stride = ASSAY_MAX(ASSAY_MIN(ceilf(left / BLUR_SIGMA_TAPS), floorf(done)), 1);
        const float taken = ASSAY_MIN(left, stride * BLUR_SIGMA_TAPS);
        job->sigma = taken / stride;
        job->stride = stride;
        job->axis = (assay_vec2){1, 0};
        ASSAY_TRY(declare_step(graph, label, job));
        job->axis = (assay_vec2){0, 1};
        ASSAY_TRY(declare_step(graph, label, job));
        done = taken == left ? sigma : sqrtf(done * done + taken * taken);
    }
    return ASSAY_OK;
}

assay_status assay_filters_declare(assay_graph *graph, const assay_layer *layer,
                                   const assay_layer_space *space, assay_graph_image *image) {
    step job = {.space = *space, .input = *image};
    for (uint32_t i = 0; i < layer->filter_count; i++) {
        job.filter = &layer->filters[i];
        const char *label = assay_arena_format(&graph->arena, "%s: filter %u", layer->label, i);
        if (!label)
            return assay_fail_memory(graph->backend->error);
        ASSAY_TRY(job.filter->kind == ASSAY_FILTER_BLUR ? declare_blur(graph, label, &job)
                                                        : declare_step(graph, label, &job));
    }
    *image = job.input;
    return ASSAY_OK;
}
