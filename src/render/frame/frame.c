// The FrameData and its views, and the state that a list gives to its commands.
#include "frame/frame.h"

assay_status assay_frame_create(assay_backend *backend, assay_frame **frame) {
    *frame = ASSAY_NEW(assay_frame);
    if (!*frame)
        return assay_fail_memory(backend->error);
    (*frame)->backend = backend;
    (*frame)->next = backend->frames;
    (*frame)->serial = ++backend->frame_serial;
    backend->frames = *frame;
    const assay_status status = assay_storage_init(&(*frame)->storage, backend, "the frame", false);
    if (status != ASSAY_OK) {
        assay_frame_destroy(*frame);
        *frame = NULL;
    }
    return status;
}

void assay_frame_destroy(assay_frame *frame) {
    if (!frame)
        return;
    assay_frame **link = &frame->backend->frames;
    while (*link != frame)
        link = &(*link)->next;
    *link = frame->next;
    for (size_t i = 0; i < frame->lists.count; i++) {
        assay_list_free(frame->lists.items[i]);
        assay_free(frame->lists.items[i]);
    }
    assay_storage_free(&frame->storage);
    assay_arena_free(&frame->arena);
    ASSAY_ARRAY_FREE(&frame->lists);
    ASSAY_ARRAY_FREE(&frame->sort_room);
    assay_free(frame);
}

void assay_frame_reset(assay_frame *frame) {
    assay_storage_clear(&frame->storage);
    assay_arena_reset(&frame->arena);
    frame->serial = ++frame->backend->frame_serial;
    frame->view_count = 0;
    frame->compiled = false;
    frame->failure.status = ASSAY_OK;
}

uint64_t assay_frame_serial(const assay_frame *frame) {
    return frame->serial;
}

assay_backend *assay_frame_backend(const assay_frame *frame) {
    return frame->backend;
}

assay_status assay_frame_note(assay_frame *frame, assay_status status) {
    if (status == ASSAY_OK || frame->failure.status != ASSAY_OK)
        return status;
    if (frame->backend->error)
        frame->failure = *frame->backend->error;
    frame->failure.status = status;
    return status;
}

static assay_status check_open(assay_frame *frame) {
    if (frame->failure.status != ASSAY_OK || !frame->compiled)
        return frame->failure.status;
    return assay_frame_note(frame, assay_fail(frame->backend->error, ASSAY_ERROR_STATE,
                                              "the frame has been drawn; reset it first"));
}

assay_status assay_frame_compile(assay_frame *frame) {
    if (frame->failure.status != ASSAY_OK)
        return assay_fail(frame->backend->error, frame->failure.status, "%s",
                          frame->failure.message);
    if (frame->compiled)
        return ASSAY_OK;
    frame->compiled = true;
    return assay_frame_note(frame, assay_lists_compile(frame->lists.items, frame->view_count));
}

static assay_status fill_defaults(assay_frame *frame, assay_view_desc *view) {
    const assay_backend *backend = frame->backend;
    view->label = assay_arena_string(&frame->arena, view->label ? view->label : "view");
    if (!view->label)
        return assay_fail_memory(backend->error);
    assay_pass pass = {.viewport = view->viewport,
                       .world_to_pixels = view->world_to_pixels,
                       .view_projection = view->view_projection};
    assay_device_size(backend->device, &pass.target.width, &pass.target.height);
    if (view->target.id) {
        const assay_texture_entry *target = assay_target_find(backend->resources, view->target);
        if (!target)
            return assay_fail_within(backend->error, ASSAY_ERROR_HANDLE, "view \"%s\"",
                                     view->label);
        pass.target.width = target->info.desc.width;
        pass.target.height = target->info.desc.height;
    }
    const assay_pixel_rect reach = {-2 * ASSAY_MAX_TEXTURE_SIZE, -2 * ASSAY_MAX_TEXTURE_SIZE,
                                    4 * ASSAY_MAX_TEXTURE_SIZE, 4 * ASSAY_MAX_TEXTURE_SIZE};
    if (!assay_pixel_rect_is_empty(view->viewport) &&
        !assay_pixel_rect_equal(assay_pixel_rect_intersection(view->viewport, reach),
                                view->viewport))
        return assay_fail(backend->error, ASSAY_ERROR_LIMIT,
                          "view \"%s\": its viewport reaches more than %d pixels from the origin",
                          view->label, 2 * ASSAY_MAX_TEXTURE_SIZE);
    assay_pass_fill_defaults(&pass);
    view->viewport = pass.viewport;
    view->world_to_pixels = pass.world_to_pixels;
    view->view_projection = pass.view_projection;
    return ASSAY_OK;
}

static assay_status add_view(assay_frame *frame, assay_view_desc view, assay_draw_list **list) {
    ASSAY_TRY(fill_defaults(frame, &view));
    if (frame->view_count == frame->lists.count) {
        assay_draw_list *fresh = ASSAY_NEW(assay_draw_list);
        if (!fresh || !ASSAY_PUSH(&frame->lists, fresh)) {
            assay_free(fresh);
            return assay_fail_memory(frame->backend->error);
        }
    }
    if (frame->view_count == 0)
        frame->epoch = assay_device_epoch(frame->backend->device);
    *list = frame->lists.items[frame->view_count++];
    assay_list_open(*list, frame, &frame->storage);
    (*list)->view = view;
    return ASSAY_OK;
}

assay_status assay_frame_add_view(assay_frame *frame, const assay_view_desc *desc,
                                  assay_draw_list **list) {
    *list = NULL;
    ASSAY_TRY(check_open(frame));
    return assay_frame_note(frame, add_view(frame, *desc, list));
}

void assay_list_open(assay_draw_list *list, assay_frame *frame, assay_storage *storage) {
    *list = (assay_draw_list){frame, storage, .commands = list->commands, .batches = list->batches};
    list->commands.count = list->batches.count = 0;
}

void assay_list_free(assay_draw_list *list) {
    ASSAY_ARRAY_FREE(&list->commands);
    ASSAY_ARRAY_FREE(&list->batches);
}

assay_status assay_list_check_open(assay_draw_list *list) {
    assay_frame *frame = list->frame;
    if (list->storage->retained && !list->recording)
        return assay_frame_note(frame,
                                assay_fail(frame->backend->error, ASSAY_ERROR_STATE,
                                           "the recording of %s has ended", list->storage->label));
    return check_open(frame);
}

assay_status assay_list_append(assay_draw_list *list, assay_command command) {
    command.span = list->span;
    command.key |= (uint64_t)list->order << 32;
    if (list->commands.count) {
        const assay_command *last = &list->commands.items[list->commands.count - 1];
        list->out_of_order |= last->span == command.span && last->key > command.key;
    }
    if (ASSAY_PUSH(&list->commands, command))
        return ASSAY_OK;
    return assay_frame_note(list->frame, assay_fail_memory(list->frame->backend->error));
}

assay_status assay_list_status(const assay_draw_list *list) {
    return list->frame->failure.status;
}

assay_status assay_list_set_group(assay_draw_list *list, const assay_affine *matrix) {
    ASSAY_TRY(assay_list_check_open(list));
    const assay_affine old = assay_group_matrix(list->group), new = assay_group_matrix(matrix);
    if (memcmp(&old, &new, sizeof old) == 0)
        return ASSAY_OK;
    assay_list_poison(list, "a group matrix was set");
    list->group = matrix ? assay_arena_copy(&list->frame->arena, matrix, sizeof *matrix) : NULL;
    if (matrix && !list->group)
        return assay_frame_note(list->frame, assay_fail_memory(list->frame->backend->error));
    return ASSAY_OK;
}

assay_affine assay_list_group(const assay_draw_list *list) {
    return assay_group_matrix(list->group);
}

void assay_list_set_order(assay_draw_list *list, uint32_t order) {
    list->order = order;
}

assay_status assay_list_begin_unordered(assay_draw_list *list) {
    ASSAY_TRY(assay_list_check_open(list));
    list->span += list->unordered_depth++ == 0;
    return ASSAY_OK;
}

assay_status assay_list_end_unordered(assay_draw_list *list) {
    ASSAY_TRY(assay_list_check_open(list));
    if (list->unordered_depth == 0)
        return assay_frame_note(list->frame,
                                assay_fail(list->frame->backend->error, ASSAY_ERROR_STATE,
                                           "view \"%s\" is unbalanced: no unordered run is open",
                                           list->view.label));
    list->span += --list->unordered_depth == 0;
    return ASSAY_OK;
}

const assay_view_desc *assay_list_read_view(assay_draw_list *list) {
    list->view_reads++;
    assay_list_poison(list, "the view was read");
    return &list->view;
}

void assay_list_need_depth(assay_draw_list *list) {
    assay_list_poison(list, "it needs a depth buffer");
    list->view.depth = true;
}

uint32_t assay_list_view_reads(const assay_draw_list *list) {
    return list->view_reads;
}

bool assay_list_is_recording(const assay_draw_list *list) {
    return list->recording != NULL;
}

void assay_list_poison(assay_draw_list *list, const char *reason) {
    if (list->recording && !list->poison)
        list->poison = reason ? reason : "a renderer spoiled it";
}
