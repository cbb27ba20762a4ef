// The foreign renderers, which draw nothing: one spoils the state of GL, and one takes up rows.
#include "rig.h"

static const assay_drawable_class intruder_class = {.name = "intruder",
                                                    .size = sizeof(assay_drawable)};

const assay_drawable assay_intruder = {.type = &intruder_class};

static assay_status render(assay_renderer *renderer, assay_draw_list *list,
                           const assay_drawable *drawable, const assay_placement *placement,
                           uint32_t row) {
    (void)renderer, (void)drawable, (void)placement;
    uint32_t *instance = assay_list_emit(list, &(assay_item){0}, 1);
    if (instance)
        *instance = row;
    return assay_list_status(list);
}

static assay_status flush(assay_renderer *renderer, const assay_batch *batch) {
    (void)batch;
    const assay_gl *gl = assay_device_gl(assay_backend_device(assay_renderer_backend(renderer)));
    gl->UseProgram(0);
    gl->BindVertexArray(0);
    gl->BindBuffer(GL_ARRAY_BUFFER, 0);
    for (GLenum unit = 0; unit < ASSAY_TEXTURE_UNITS; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        gl->BindTexture(GL_TEXTURE_2D, 0);
    }
    gl->Enable(GL_BLEND);
    gl->BlendEquation(GL_FUNC_REVERSE_SUBTRACT);
    gl->BlendFunc(GL_ZERO, GL_ZERO);
    gl->Enable(GL_CULL_FACE); // as a model leaves it
    gl->CullFace(GL_FRONT_AND_BACK);
    return ASSAY_OK;
}

static const assay_renderer_type intruder_renderer = {
    .name = "intruder",
    .instance_size = sizeof(uint32_t),
    .render = render,
    .flush = flush,
    .skips_shared_transform = true,
};

const assay_renderer_binding assay_intruder_binding = {
    (const assay_drawable_class *const[]){&intruder_class}, 1, &intruder_renderer};

static const assay_drawable_class bystander_class = {.name = "bystander",
                                                     .size = sizeof(assay_drawable)};

const assay_drawable assay_bystander = {.type = &bystander_class};

static assay_status emit_nothing(assay_renderer *renderer, assay_draw_list *list,
                                 const assay_nodes *nodes) {
    (void)renderer, (void)list, (void)nodes;
    return ASSAY_OK;
}

static const assay_renderer_type bystander_renderer = {
    .name = "bystander",
    .instance_size = sizeof(uint32_t),
    .render_many = emit_nothing,
    .flush = flush,
    .supports_retained_batches = true,
    .skips_shared_transform = true,
};

const assay_renderer_binding assay_bystander_binding = {
    (const assay_drawable_class *const[]){&bystander_class}, 1, &bystander_renderer};
