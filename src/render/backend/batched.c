// The batched base: one shader, and one draw call for each batch.
#include "backend/backend.h"

#include "textured.frag.h"

_Static_assert((int)ASSAY_BLEND_SCREEN == (int)ASSAY_BLEND_FUNCTION_SCREEN,
               "the fixed-function modes are the device's first functions");

static const assay_attribute node_attribute[] = {{0, ASSAY_COMPONENT_UINT32, 1, 0}, {0}};

assay_status assay_batched_connect(assay_renderer *renderer) {
    const assay_renderer_type *type = renderer->type;
    const assay_batched_desc *base = type->batched;
    if (!base)
        return assay_fail(renderer->backend->error, ASSAY_ERROR_STATE, "it has no batched base");
    if (renderer->shader)
        return ASSAY_OK;
    const bool flat = base->geometry == ASSAY_GEOMETRY_QUAD && !base->smooth_color;
    const assay_shader_desc desc = {
        .label = type->name,
        .vertex_source = base->vertex_source,
        .fragment_source = base->fragment_source ? base->fragment_source : textured_frag,
        .preamble = flat ? "#define ASSAY_FLAT_COLOR\n" : NULL,
        .texture_slots = type->texture_slots,
    };
    return assay_shader_create(renderer->backend, &desc, &renderer->shader);
}

void assay_batched_disconnect(assay_renderer *renderer) {
    assay_shader_destroy(renderer->shader);
    renderer->shader = NULL;
}

bool assay_batched_is_connected(const assay_renderer *renderer) {
    return renderer->shader != NULL;
}

/// `streams` has the instances' two, and room for the mesh's.
static assay_status draw_mesh(assay_backend *backend, const assay_batch *batch,
                              assay_vertex_stream streams[3]) {
    static const GLenum modes[] = {[ASSAY_TOPOLOGY_TRIANGLES] = GL_TRIANGLES,
                                   [ASSAY_TOPOLOGY_LINES] = GL_LINES,
                                   [ASSAY_TOPOLOGY_POINTS] = GL_POINTS};
    assay_mesh_entry *mesh = assay_mesh_find(backend->resources, batch->mesh);
    if (!mesh)
        return ASSAY_ERROR_HANDLE;
    ASSAY_TRY(assay_mesh_upload(backend->resources, mesh));
    const assay_gl *gl = assay_device_gl(backend->device);
    const assay_mesh_desc *desc = &mesh->info.desc;
    const GLsizei instances = (GLsizei)batch->instance_count;
    streams[2] =
        (assay_vertex_stream){mesh->vertices.name, 0, desc->vertex_size, false, desc->attributes};
    assay_device_set_vertex_input(backend->device, streams, 3,
                                  desc->indices ? mesh->indices.name : 0);
    if (desc->indices)
        gl->DrawElementsInstanced(modes[desc->topology], (GLsizei)desc->index_count,
                                  GL_UNSIGNED_INT, NULL, instances);
    else
        gl->DrawArraysInstanced(modes[desc->topology], 0, (GLsizei)desc->vertex_count, instances);
    return ASSAY_OK;
}

static assay_status draw(assay_renderer *renderer, const assay_batch *batch) {
    assay_device *device = renderer->backend->device;
    const assay_batched_desc *base = renderer->type->batched;
    const assay_vertex_stream instances = {batch->buffer, batch->buffer_offset,
                                           renderer->type->instance_size,
                                           base->geometry != ASSAY_GEOMETRY_VERTEX, node_attribute};
    assay_vertex_stream streams[3] = {instances, instances};
    streams[1].attributes = base->attributes;
    if (base->geometry == ASSAY_GEOMETRY_MESH)
        return draw_mesh(renderer->backend, batch, streams);

    const assay_gl *gl = assay_device_gl(device);
    assay_device_set_vertex_input(device, streams, 2, 0);
    if (base->geometry == ASSAY_GEOMETRY_VERTEX)
        gl->DrawArrays(GL_TRIANGLES, 0, (GLsizei)batch->instance_count);
    else
        gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)batch->instance_count);
    return ASSAY_OK;
}

assay_status assay_batched_flush(assay_renderer *renderer, const assay_batch *batch) {
    return assay_batched_flush_with(renderer, renderer->shader, batch);
}

assay_status assay_batched_flush_with(assay_renderer *renderer, assay_shader *shader,
                                      const assay_batch *batch) {
    if (!shader || batch->instance_count == 0)
        return ASSAY_OK;
    assay_backend_book(renderer->backend, ASSAY_WORK_SUBMIT, ASSAY_WEIGHT_DRAW);
    assay_program *program;
    const assay_batched_desc *base = renderer->type->batched;
    const bool mipmapped_frames =
        assay_batch_has_mipmaps(renderer->backend->resources, batch) &&
        !(base->shows_whole_textures && base->shows_whole_textures(renderer, batch));
    ASSAY_TRY(assay_shader_use_sampling(shader, batch, mipmapped_frames, &program));
    assay_draw_state state = {.blend = (assay_blend_function)batch->blend};
    if (base->prepare)
        ASSAY_TRY(base->prepare(renderer, batch, program, &state));
    assay_device_set_draw_state(renderer->backend->device, state);
    return draw(renderer, batch);
}
