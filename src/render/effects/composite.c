// The quad that every effect pass draws, and the last step of a layer: joining its parent.
#include "effects/effects.h"

#include "backdrop.frag.h"
#include "blur.frag.h"
#include "color_matrix.frag.h"
#include "composite.frag.h"
#include "effect.vert.h"
#include "excess.frag.h"
#include "fade.frag.h"
#include "lut.frag.h"
#include "white.frag.h"

static const struct {
    const char *label, *source;
} effects[ASSAY_EFFECT_SHADER_COUNT] = {
    [ASSAY_EFFECT_COMPOSITE] = {"composite", composite_frag},
    [ASSAY_EFFECT_BACKDROP] = {"backdrop blend", backdrop_frag},
    [ASSAY_EFFECT_FADE] = {"fade", fade_frag},
    [ASSAY_EFFECT_EXCESS] = {"excess", excess_frag},
    [ASSAY_EFFECT_WHITE] = {"white", white_frag},
    [ASSAY_EFFECT_BLUR] = {"blur", blur_frag},
    [ASSAY_EFFECT_COLOR_MATRIX] = {"colour matrix", color_matrix_frag},
    [ASSAY_EFFECT_LUT] = {"LUT", lut_frag},
    [ASSAY_EFFECT_MATERIAL] = {"filter", composite_frag},
};

enum {
    INPUT_UNIT,
    MASK_UNIT,
    BACKDROP_UNIT,
};

static assay_status bind_image(assay_graph *graph, assay_graph_image image, uint32_t unit) {
    assay_texture texture = {0};
    if (image.id)
        ASSAY_TRY(assay_graph_texture(graph, image, &texture));
    return assay_texture_bind(assay_graph_backend(graph)->resources, texture, unit);
}

static void set_rect(assay_program *program, const char *name, assay_pixel_rect rect) {
    const float values[] = {(float)rect.x, (float)rect.y, (float)rect.width, (float)rect.height};
    assay_program_set(program, name, values, ASSAY_COUNT(values));
}

assay_status assay_effect_use(assay_graph *graph, assay_effect_shader effect,
                              assay_material material, const assay_layer_space *space,
                              assay_graph_image input, assay_program **program) {
    assay_backend *backend = assay_graph_backend(graph);
    assay_shader **shader = &backend->effect_shaders[effect];
    if (!*shader)
        ASSAY_TRY(assay_shader_create(
            backend,
            &(assay_shader_desc){effects[effect].label, effect_vert, effects[effect].source},
            shader));
    ASSAY_TRY(assay_shader_use(*shader, material, program));
    ASSAY_TRY(bind_image(graph, input, INPUT_UNIT));

    const assay_pass *pass = assay_device_pass(backend->device);
    const assay_pixel_rect region = space->region;
    const int32_t left = pass->viewport.x + region.x - pass->origin_x;
    const int32_t bottom = pass->viewport.y + region.y + region.height - pass->origin_y;
    const float offset[] = {(float)left, (float)((int32_t)pass->target.height - bottom)};
    assay_program_set(*program, "assay_u_offset", offset, ASSAY_COUNT(offset));
    set_rect(*program, "assay_u_region", region);
    set_rect(*program, "assay_u_area", space->area);
    assay_program_set(*program, "assay_u_content", &space->content.x, 4);
    assay_program_set_scalar(*program, "assay_u_scale", space->scale);
    return ASSAY_OK;
}

void assay_effect_draw(assay_graph *graph, assay_blend_function blend) {
    assay_device *device = assay_graph_backend(graph)->device;
    assay_device_set_draw_state(device, (assay_draw_state){.blend = blend});
    assay_device_set_vertex_input(device, NULL, 0, 0);
    assay_device_gl(device)->DrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static assay_blend_function function_for(const assay_composite *composite) {
    switch (composite->shader) {
    case ASSAY_EFFECT_COMPOSITE: return (assay_blend_function)composite->blend;
    case ASSAY_EFFECT_BACKDROP: return ASSAY_BLEND_FUNCTION_NORMAL;
    default: return ASSAY_BLEND_FUNCTION_REPLACE;
    }
}

assay_status assay_composite_draw(assay_graph *graph, const assay_composite *composite) {
    assay_program *program;
    ASSAY_TRY(assay_effect_use(graph, composite->shader, (assay_material){0}, &composite->space,
                               composite->content, &program));
    ASSAY_TRY(bind_image(graph, composite->mask, MASK_UNIT));
    assay_program_set_scalar(program, "u_mask", MASK_UNIT);
    assay_program_set_scalar(program, "u_masked", composite->mask.id != 0);
    assay_program_set_scalar(program, "u_opacity", composite->opacity);
    if (composite->backdrop.id) {
        ASSAY_TRY(bind_image(graph, composite->backdrop, BACKDROP_UNIT));
        assay_program_set_scalar(program, "u_backdrop", BACKDROP_UNIT);
        assay_program_set_scalar(program, "u_mode", (float)composite->blend);
    }
    assay_effect_draw(graph, function_for(composite));
    return ASSAY_OK;
}

static assay_status cover_pass(assay_graph *graph, assay_effect_shader effect,
                               assay_material material, assay_graph_image input,
                               assay_blend_function blend) {
    const assay_pass *pass = assay_device_pass(assay_graph_backend(graph)->device);
    const assay_pixel_rect all = {pass->origin_x, pass->origin_y, pass->viewport.width,
                                  pass->viewport.height};
    const assay_layer_space space = {
        all, all, {(float)all.x, (float)all.y, (float)all.width, (float)all.height}, 1};
    assay_program *program;
    ASSAY_TRY(assay_effect_use(graph, effect, material, &space, input, &program));
    assay_effect_draw(graph, blend);
    return ASSAY_OK;
}

assay_status assay_effect_fill_white(assay_graph *graph, assay_blend_function blend) {
    return cover_pass(graph, ASSAY_EFFECT_WHITE, (assay_material){0}, (assay_graph_image){0},
                      blend);
}

assay_status assay_graph_draw_material(assay_graph *graph, assay_material material,
                                       assay_graph_image input, assay_blend_function blend) {
    const assay_backend *backend = assay_graph_backend(graph);
    if (!assay_device_pass(backend->device))
        return assay_fail(backend->error, ASSAY_ERROR_STATE, "only a running pass can draw");
    if (!material.id)
        return assay_fail(backend->error, ASSAY_ERROR_HANDLE, "the material handle is zero");
    return cover_pass(graph, ASSAY_EFFECT_MATERIAL, material, input, blend);
}
