// The probe's class and renderer.
#include "probe.h"

#include "assay/renderer.h"

typedef struct probe {
    assay_drawable drawable;
    probe_habit habit;
} probe;

typedef struct quarter {
    uint32_t row;
    assay_vec2 corner;
} quarter;

static assay_bounds probe_bounds(const assay_drawable *drawable, const assay_resources *resources) {
    (void)resources;
    const float far = __builtin_inff();
    return ((const probe *)drawable)->habit == PROBE_READS_VIEW
               ? (assay_bounds){-far, -far, far, far}
               : (assay_bounds){0, 0, SPRITE_SIZE, SPRITE_SIZE};
}

static assay_revision no_revision(const assay_drawable *drawable,
                                  const assay_resources *resources) {
    (void)drawable, (void)resources;
    return (assay_revision){0};
}

static const assay_drawable_class probe_class = {
    .name = "probe", .size = sizeof(probe), .bounds = probe_bounds, .revision = no_revision};

static assay_status render(assay_renderer *renderer, assay_draw_list *list,
                           const assay_drawable *drawable, const assay_placement *placement,
                           uint32_t row) {
    (void)renderer, (void)placement;
    const probe_habit habit = ((const probe *)drawable)->habit;
    assay_affine to_world = {0};
    if (habit == PROBE_READS_VIEW)
        assay_affine_invert(assay_list_read_view(list)->world_to_pixels, &to_world);
    if (habit == PROBE_POISONS || habit == PROBE_VETOES)
        assay_list_poison(list, "the probe objects");

    const assay_item item = assay_item_for(drawable, (assay_texture){0});
    quarter *quarters = assay_list_emit(list, &item, 4);
    if (!quarters)
        return assay_list_status(list);
    for (int index = 0; index < 4; index++)
        quarters[index] = (quarter){
            row, {to_world.tx + (index & 1 ? 4.0f : 0), to_world.ty + (index & 2 ? 4.0f : 0)}};
    return ASSAY_OK;
}

static bool admits(assay_renderer *renderer, const assay_drawable *drawable) {
    (void)renderer;
    return ((const probe *)drawable)->habit != PROBE_VETOES;
}

static const assay_batched_desc base = {
    .vertex_source = ASSAY_TRANSFORM_INCLUDE
    "#include <assay/varyings.glsl>\n"
    "layout(location = 1) in vec2 a_corner;\n"
    "void main() {\n"
    "    gl_Position = assay_position(a_corner + 4.0 * assay_corner());\n"
    "    v_uv = vec2(0.0);\n"
    "    v_slot = 0;\n"
    "    v_color = assay_tint();\n"
    "}\n",
    .attributes = {{1, ASSAY_COMPONENT_FLOAT, 2, offsetof(quarter, corner)}},
};

static const assay_renderer_type probe_renderer = {
    .name = "probe",
    .instance_size = sizeof(quarter),
    .batched = &base,
    .render = render,
    .supports_retained_batches = true,
    .admits_retained_recording = admits,
};

stage *probe_stage(void) {
    static const assay_drawable_class *const classes[] = {&probe_class};
    static const assay_renderer_binding binding = {classes, 1, &probe_renderer};
    return stage_open(&(stage_desc){.binding = &binding});
}

stage *probe_stage_that_opts_out(void) {
    static const assay_renderer_type type = {
        .name = "shy", .instance_size = sizeof(quarter), .batched = &base, .render = render};
    static const assay_drawable_class *const classes[] = {&probe_class};
    static const assay_renderer_binding binding = {classes, 1, &type};
    return stage_open(&(stage_desc){.binding = &binding});
}

assay_node probe_add(stage *s, assay_node parent, probe_habit habit) {
    const probe drawable = {.drawable.type = &probe_class, .habit = habit};
    const assay_node_desc desc = {
        .name = "probe", .parent = parent, .drawable = &drawable.drawable};
    assay_node node;
    must(assay_node_create(s->scene, &desc, &node));
    return node;
}
