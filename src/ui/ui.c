// The UI plugin: joining a frame's lists, and the overlay feature that draws them.
#include "ui.h"

#include "ui.frag.h"
#include "ui.vert.h"

static const assay_attribute attributes[] = {
    {1, ASSAY_COMPONENT_FLOAT, 2, offsetof(assay_ui_vertex, position)},
    {2, ASSAY_COMPONENT_FLOAT, 2, offsetof(assay_ui_vertex, uv)},
    {3, ASSAY_COMPONENT_UNORM8, 4, offsetof(assay_ui_vertex, color)},
    {0},
};

static void drop_lists(assay_ui *ui) {
    ui->vertices.count = ui->indices.count = ui->draws.count = 0;
}

static void cancel_frame(void *user) {
    assay_ui *ui = user;
    if (ui->frame_open && ui->desc.cancel_frame)
        ui->desc.cancel_frame(ui->desc.user);
    ui->frame_open = false;
    drop_lists(ui);
}

void assay_ui_begin_frame(assay_ui *ui) {
    cancel_frame(ui);
    ui->frame_open = true;
    if (ui->desc.begin_frame)
        ui->desc.begin_frame(ui->desc.user);
}

static assay_status add_command(assay_ui *ui, const assay_ui_list *list,
                                const assay_ui_command *command) {
    if (command->index_count % 3 ||
        (uint64_t)command->first_index + command->index_count > list->index_count)
        return assay_fail(ui->error, ASSAY_ERROR_ARGUMENT,
                          "%u indices from %u are not whole triangles among the list's %u",
                          command->index_count, command->first_index, list->index_count);
    if (command->index_count == 0 || command->clip.width <= 0 || command->clip.height <= 0)
        return ASSAY_OK;
    const assay_ui_draw draw = {command->clip, command->texture, (uint32_t)ui->indices.count,
                                command->index_count};
    uint32_t *indices = ASSAY_EXTEND(&ui->indices, command->index_count);
    if (!indices || !ASSAY_PUSH(&ui->draws, draw))
        return assay_fail_memory(ui->error);
    for (uint32_t i = 0; i < command->index_count; i++) {
        const uint64_t index =
            (uint64_t)command->base_vertex + list->indices[command->first_index + i];
        if (index >= list->vertex_count)
            return assay_fail(ui->error, ASSAY_ERROR_ARGUMENT,
                              "index %u is past the list's %u vertices", command->first_index + i,
                              list->vertex_count);
        indices[i] = (uint32_t)(ui->vertices.count + index);
    }
    return ASSAY_OK;
}

static assay_status add_list(assay_ui *ui, const assay_ui_list *list) {
    for (uint32_t i = 0; i < list->command_count; i++)
        ASSAY_TRY(assay_fail_within(ui->error, add_command(ui, list, &list->commands[i]),
                                    "UI command %u", i));
    if (list->vertex_count == 0)
        return ASSAY_OK;
    assay_ui_vertex *vertices = ASSAY_EXTEND(&ui->vertices, list->vertex_count);
    if (!vertices)
        return assay_fail_memory(ui->error);
    memcpy(vertices, list->vertices, list->vertex_count * sizeof *vertices);
    return ASSAY_OK;
}

assay_status assay_ui_add_list(assay_ui *ui, const assay_ui_list *list) {
    const size_t index_count = ui->indices.count, draw_count = ui->draws.count;
    const assay_status status = add_list(ui, list);
    if (status != ASSAY_OK) {
        ui->indices.count = index_count;
        ui->draws.count = draw_count;
    }
    return status;
}

static assay_status upload(void *user, uint64_t frame_index) {
    (void)frame_index;
    assay_ui *ui = user;
    const bool was_open = ui->frame_open;
    ui->frame_open = false;
    if (was_open && ui->desc.end_frame)
        ASSAY_TRY(ui->desc.end_frame(ui->desc.user, ui));
    if (ui->draws.count == 0)
        return ASSAY_OK;
    ASSAY_TRY(assay_ring_upload(
        ui->vertex_ring, &(assay_snapshot){ui->vertices.items, (uint32_t)ui->vertices.count}));
    return assay_ring_upload(ui->index_ring,
                             &(assay_snapshot){ui->indices.items, (uint32_t)ui->indices.count});
}

/// Sets the scissor through the table, which works on a backend with no coordinator too.
static assay_status draw(assay_ui *ui, const assay_ui_draw *triangles) {
    assay_device *device = assay_resources_device(ui->resources);
    const assay_gl *gl = assay_device_gl(device);
    const assay_batch batch = {&triangles->texture, 1, .group = assay_affine_identity()};
    assay_program *program;
    ASSAY_TRY(assay_shader_use_batch(ui->shader, &batch, &program));
    const assay_pixel_rect clip = triangles->clip;
    const int64_t bottom = (int64_t)assay_device_pass(device)->target.height - clip.y - clip.height;
    gl->Enable(GL_SCISSOR_TEST);
    gl->Scissor(clip.x, (GLint)ASSAY_CLAMP(bottom, INT32_MIN, INT32_MAX), clip.width, clip.height);
    gl->DrawElements(GL_TRIANGLES, (GLsizei)triangles->index_count, GL_UNSIGNED_INT,
                     (const void *)(triangles->first_index * sizeof(uint32_t)));
    return ASSAY_OK;
}

static assay_status draw_lists(assay_graph *graph, void *data) {
    (void)graph;
    assay_ui *ui = *(assay_ui **)data;
    assay_device *device = assay_resources_device(ui->resources);
    const assay_vertex_stream stream = {assay_ring_consume(ui->vertex_ring), 0,
                                        sizeof(assay_ui_vertex), false, attributes};
    assay_device_set_vertex_input(device, &stream, 1, assay_ring_consume(ui->index_ring));
    assay_device_set_draw_state(device, (assay_draw_state){0});
    for (size_t i = 0; i < ui->draws.count; i++)
        ASSAY_TRY(draw(ui, &ui->draws.items[i]));
    drop_lists(ui);
    return ASSAY_OK;
}

static assay_status add_pass(void *user, assay_graph *graph) {
    assay_ui *ui = user;
    ui->shown.count = 0;
    for (size_t i = 0; i < ui->draws.count; i++) {
        const assay_texture_info *info =
            assay_texture_query(ui->resources, ui->draws.items[i].texture);
        if (info && info->target.id &&
            !ASSAY_PUSH(&ui->shown, assay_graph_import_target(graph, info->target)))
            return assay_fail_memory(ui->error);
    }
    if (ui->draws.count == 0) {
        drop_lists(ui);
        return ASSAY_OK;
    }
    return assay_graph_add_pass(graph, &(assay_graph_pass){
                                           .setup.label = "ui",
                                           .image = assay_graph_backbuffer(graph),
                                           .read_images = ui->shown.items,
                                           .read_image_count = (uint32_t)ui->shown.count,
                                           .execute = draw_lists,
                                           .data = &ui,
                                           .data_size = sizeof ui,
                                       });
}

static assay_status set_up(assay_ui *ui) {
    assay_backend *backend = ui->desc.backend;
    assay_device *device = assay_backend_device(backend);
    ASSAY_TRY(assay_ring_create(device, &(assay_ring_desc){"ui vertices", sizeof(assay_ui_vertex)},
                                &ui->vertex_ring));
    ASSAY_TRY(assay_ring_create(device, &(assay_ring_desc){"ui indices", sizeof(uint32_t)},
                                &ui->index_ring));
    ASSAY_TRY(
        assay_shader_create(backend, &(assay_shader_desc){"ui", ui_vert, ui_frag}, &ui->shader));
    return assay_backend_add_feature(backend, &(assay_feature){
                                                  .name = "ui",
                                                  .phase = ASSAY_PHASE_OVERLAY,
                                                  .user = ui,
                                                  .begin_frame = upload,
                                                  .keeps_state_cache = true,
                                                  .add_passes = add_pass,
                                                  .frame_skipped = cancel_frame,
                                              });
}

assay_status assay_ui_create(const assay_ui_desc *desc, assay_ui **ui) {
    assay_error *error = assay_device_error(assay_backend_device(desc->backend));
    *ui = ASSAY_NEW(assay_ui);
    if (!*ui)
        return assay_fail_memory(error);
    **ui = (assay_ui){*desc, assay_backend_resources(desc->backend), error};
    const assay_status status = set_up(*ui);
    if (status != ASSAY_OK) {
        assay_ui_destroy(*ui);
        *ui = NULL;
    }
    return status;
}

void assay_ui_destroy(assay_ui *ui) {
    if (!ui)
        return;
    cancel_frame(ui);
    assay_backend_remove_feature(ui->desc.backend, ui);
    assay_texture_destroy(ui->resources, ui->font);
    assay_shader_destroy(ui->shader);
    assay_ring_destroy(ui->index_ring);
    assay_ring_destroy(ui->vertex_ring);
    ASSAY_ARRAY_FREE(&ui->vertices);
    ASSAY_ARRAY_FREE(&ui->indices);
    ASSAY_ARRAY_FREE(&ui->draws);
    ASSAY_ARRAY_FREE(&ui->shown);
    assay_free(ui);
}
