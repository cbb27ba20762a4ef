// Draws stamps with a flush of its own. A child pass punches the holes into a mask.
#include "bundle.h"
#include "stamp.h"

enum {
    /// The batch's textures take the units from 0; those after them, up to 9, are the renderer's.
    TEXTURE_SLOTS = 8,
    ROWS_UNIT = TEXTURE_SLOTS,
    MASK_UNIT,
    MASK_SIDE = 64,
};

static const char stamp_vertex[] =
    "#include <assay/instance.glsl>\n"
    "#include <assay/rows.glsl>\n"
    "#include <assay/varyings.glsl>\n"
    "#include <assay/view.glsl>\n"
    "layout(location = 1) in uint a_own_row;\n"
    "layout(location = 2) in vec2 a_size;\n"
    "uniform sampler2D u_rows;\n"
    "out vec2 v_corner;\n"
    "void main() {\n"
    "    vec4 axes = assay_fetch_row(u_rows, a_own_row, 3, 0);\n"
    "    vec4 rest = assay_fetch_row(u_rows, a_own_row, 3, 1);\n"
    "    assay_transform node = assay_transform(axes.xy, axes.zw, rest.xy, rest.z);\n"
    "    v_corner = assay_corner();\n"
    "    gl_Position = assay_pixels_to_clip(assay_to_pixels(node, (v_corner - 0.5) * a_size));\n"
    "    v_uv = assay_uv(assay_slot(), v_corner);\n"
    "    v_slot = assay_slot();\n"
    "    v_color = assay_fetch_row(u_rows, a_own_row, 3, 2);\n"
    "}\n";

static const char stamp_fragment[] =
    "#include <assay/varyings.glsl>\n"
    "uniform sampler2D u_mask;\n"
    "in vec2 v_corner;\n"
    "void main() {\n"
    "    vec4 mask = texture(u_mask, v_corner);\n"
    "    o_color = mix(vec4(1.0), assay_sample(v_slot, v_uv), mask.r) * mask.a * v_color;\n"
    "}\n";

static const char mask_vertex[] = "out vec2 v_place;\n"
                                  "void main() {\n"
                                  "    v_place = vec2(gl_VertexID & 1, gl_VertexID >> 1);\n"
                                  "    gl_Position = vec4(v_place * 2.0 - 1.0, 0.0, 1.0);\n"
                                  "}\n";

/// Alpha is the paper, and red is where the picture shows. Lengths are in the holes' spacing.
static const char mask_fragment[] =
    "uniform float u_holes;\n"
    "in vec2 v_place;\n"
    "out vec4 o_color;\n"
    "void main() {\n"
    "    vec2 to_edge = min(v_place, 1.0 - v_place) * u_holes;\n"
    "    vec2 along = fract(v_place * u_holes) - 0.5;\n"
    "    float to_hole = min(length(vec2(along.x, to_edge.y)), length(vec2(to_edge.x, along.y)));\n"
    "    float inside = step(0.5, min(to_edge.x, to_edge.y));\n"
    "    o_color = vec4(inside, 0.0, 0.0, smoothstep(0.25, 0.35, to_hole));\n"
    "}\n";

typedef struct instance {
    uint32_t row; ///< the engine's, which every instance starts with
    uint32_t own_row;
    assay_vec2 size;
} instance;

typedef struct renderer_state {
    assay_shader *stamp_shader, *mask_shader;
    assay_target mask;
    uint32_t holes; ///< that the mask has, or 0 if it holds nothing
} renderer_state;

static assay_device *device_of(const assay_renderer *renderer) {
    return assay_backend_device(assay_renderer_backend(renderer));
}

static assay_resources *resources_of(const assay_renderer *renderer) {
    return assay_backend_resources(assay_renderer_backend(renderer));
}

// The class

static assay_bounds bounds(const assay_drawable *drawable, const assay_resources *resources) {
    (void)resources;
    const assay_vec2 size = ((const stamp *)drawable)->size;
    return (assay_bounds){-size.x / 2, -size.y / 2, size.x / 2, size.y / 2};
}

static assay_revision revision(const assay_drawable *drawable, const assay_resources *resources) {
    return assay_texture_revision(resources, ((const stamp *)drawable)->picture);
}

const assay_drawable_class stamp_class = {
    .name = "stamp",
    .size = sizeof(stamp),
    .bounds = bounds,
    .revision = revision,
};

// Lifecycle

static assay_status connect_stamps(assay_renderer *renderer) {
    renderer_state *state = assay_renderer_state(renderer);
    assay_backend *backend = assay_renderer_backend(renderer);
    if (state->stamp_shader)
        return ASSAY_OK;
    const assay_shader_desc mask = {"stamp mask", mask_vertex, mask_fragment};
    const assay_shader_desc stamps = {"stamps", stamp_vertex, stamp_fragment,
                                      .texture_slots = TEXTURE_SLOTS};
    const assay_target_desc target = {"stamp mask", MASK_SIDE, MASK_SIDE};
    ASSAY_TRY(assay_target_create(resources_of(renderer), &target, &state->mask));
    ASSAY_TRY(assay_shader_create(backend, &mask, &state->mask_shader));
    return assay_shader_create(backend, &stamps, &state->stamp_shader);
}

/// This is also the path of a lost context, which takes the mask's pixels with it.
static void disconnect_stamps(assay_renderer *renderer) {
    renderer_state *state = assay_renderer_state(renderer);
    assay_shader_destroy(state->stamp_shader);
    assay_shader_destroy(state->mask_shader);
    assay_target_destroy(resources_of(renderer), state->mask);
    *state = (renderer_state){0};
}

// Extraction

static assay_status render(assay_renderer *renderer, assay_draw_list *list,
                           const assay_drawable *drawable, const assay_placement *placement,
                           uint32_t row) {
    const stamp *shown = (const stamp *)drawable;
    uint32_t own_row;
    ASSAY_TRY(
        stamp_bundle_add(renderer, assay_list_renderer_bundle(list), row, placement, &own_row));
    assay_item item = assay_item_for(drawable, shown->picture);
    item.variant = shown->holes; // a batch has one mask
    instance *emitted = assay_list_emit(list, &item, 1);
    if (emitted)
        *emitted = (instance){row, own_row, shown->size};
    return assay_list_status(list);
}

// Execution. All state goes through the device's cache, as `keeps_state_cache` promises.

static assay_status punch_holes(void *user) {
    const renderer_state *state = assay_renderer_state(user);
    assay_device *device = device_of(user);
    assay_program *program;
    ASSAY_TRY(assay_shader_use(state->mask_shader, (assay_material){0}, &program));
    assay_program_set_scalar(program, "u_holes", (float)state->holes);
    assay_device_set_draw_state(device, (assay_draw_state){ASSAY_BLEND_FUNCTION_REPLACE});
    assay_device_set_vertex_input(device, NULL, 0, 0);
    assay_device_gl(device)->DrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    return ASSAY_OK;
}

static assay_status prepare_mask(assay_renderer *renderer, uint32_t holes) {
    renderer_state *state = assay_renderer_state(renderer);
    if (state->holes == holes)
        return ASSAY_OK;
    assay_pass pass = {.label = "stamp mask"};
    ASSAY_TRY(assay_target_framebuffer(resources_of(renderer), state->mask, false, &pass.target));
    state->holes = holes;
    const assay_status status = assay_backend_with_child_pass(assay_renderer_backend(renderer),
                                                              &pass, punch_holes, renderer);
    if (status != ASSAY_OK)
        state->holes = 0;
    return status;
}

static assay_status flush(assay_renderer *renderer, const assay_batch *batch) {
    static const assay_attribute attributes[] = {
        {0, ASSAY_COMPONENT_UINT32, 1, offsetof(instance, row)},
        {1, ASSAY_COMPONENT_UINT32, 1, offsetof(instance, own_row)},
        {2, ASSAY_COMPONENT_FLOAT, 2, offsetof(instance, size)},
        {0},
    };
    const renderer_state *state = assay_renderer_state(renderer);
    assay_resources *resources = resources_of(renderer);
    assay_device *device = device_of(renderer);
    if (!state->stamp_shader || batch->instance_count == 0)
        return ASSAY_OK;

    // The child pass comes first, since it takes the program and the draw state.
    ASSAY_TRY(prepare_mask(renderer, batch->variant));
    assay_program *program;
    ASSAY_TRY(assay_shader_use_batch(state->stamp_shader, batch, &program));
    ASSAY_TRY(
        assay_texture_bind(resources, assay_target_texture(resources, state->mask), MASK_UNIT));
    stamp_bundle_bind(batch->bundle, ROWS_UNIT);
    assay_program_set_scalar(program, "u_mask", MASK_UNIT);
    assay_program_set_scalar(program, "u_rows", ROWS_UNIT);

    const assay_vertex_stream instances = {batch->buffer, batch->buffer_offset, sizeof(instance),
                                           true, attributes};
    assay_device_set_vertex_input(device, &instances, 1, 0);
    assay_device_set_draw_state(device, (assay_draw_state){(assay_blend_function)batch->blend});
    assay_device_gl(device)->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4,
                                                 (GLsizei)batch->instance_count);
    return ASSAY_OK;
}

static const assay_renderer_type renderer = {
    .name = "stamp",
    .state_size = sizeof(renderer_state),
    .instance_size = sizeof(instance),
    .texture_slots = TEXTURE_SLOTS,
    .connect = connect_stamps,
    .disconnect = disconnect_stamps,
    .render = render,
    .flush = flush,
    .keeps_state_cache = true,
    .supports_retained_batches = true,
    .can_record_retained_drawable = assay_record_any_material,
    .skips_shared_transform = true,
    .bundle = &stamp_bundle_methods,
};

const assay_renderer_binding stamp_binding = {
    .classes = (const assay_drawable_class *const[]){&stamp_class},
    .class_count = 1,
    .type = &renderer,
};
