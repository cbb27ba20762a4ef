// Compiling lists: a stable sort if they need one, then merging neighbouring draws into batches.
#include "frame/frame.h"

enum {
    /// Where the slot goes in an instance's first word, above its row.
    SLOT_SHIFT = 24
};
_Static_assert(ASSAY_MAX_ROWS == 1 << SLOT_SHIFT, "a row fits below the slot");

static bool precedes(const assay_command *a, const assay_command *b) {
    return a->span != b->span ? a->span < b->span : a->key < b->key;
}

static void merge_runs(const assay_command *from, assay_command *to, size_t middle, size_t end) {
    for (size_t left = 0, right = middle, out = 0; out < end; out++) {
        const bool take_right =
            left == middle || (right < end && precedes(&from[right], &from[left]));
        to[out] = from[take_right ? right++ : left++];
    }
}

/// A merge sort, since qsort is not stable and allocates.
static bool sort(assay_commands *commands, assay_commands *room) {
    const size_t count = commands->count;
    if (!ASSAY_RESERVE(room, count))
        return false;
    assay_command *from = commands->items, *to = room->items;
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t first = 0; first < count; first += 2 * width)
            merge_runs(from + first, to + first, ASSAY_MIN(width, count - first),
                       ASSAY_MIN(2 * width, count - first));
        assay_command *const written = to;
        to = from;
        from = written;
    }
    if (from != commands->items)
        memcpy(commands->items, from, count * sizeof *from);
    return true;
}

static uint32_t instance_size(const assay_storage *storage, uint32_t renderer) {
    return storage->backend->renderers.items[renderer]->type->instance_size;
}

static void gather_list(assay_draw_list *list) {
    for (size_t i = 0; i < list->commands.count; i++) {
        if (list->commands.items[i].kind != ASSAY_COMMAND_DRAW)
            continue;
        assay_draw *draw = &list->commands.items[i].draw;
        assay_lane *lane = &list->storage->lanes[draw->renderer];
        const size_t size = instance_size(list->storage, draw->renderer);
        memcpy(lane->sorted.items + lane->sorted.count, lane->instances.items + draw->first * size,
               draw->count * size);
        draw->first = (uint32_t)(lane->sorted.count / size);
        lane->sorted.count += draw->count * size;
    }
}

/// Lays the instances out in the order of their draws, so that neighbours can merge.
static bool gather(assay_draw_list *const *lists, uint32_t count) {
    const assay_storage *storage = lists[0]->storage;
    assay_lane *const end = storage->lanes + storage->backend->renderers.count;
    for (assay_lane *lane = storage->lanes; lane < end; lane++) {
        lane->sorted.count = 0;
        if (!ASSAY_RESERVE(&lane->sorted, lane->instances.count))
            return false;
    }
    for (uint32_t i = 0; i < count; i++)
        gather_list(lists[i]);
    for (assay_lane *lane = storage->lanes; lane < end; lane++)
        if (lane->sorted.count)
            memcpy(lane->instances.items, lane->sorted.items, lane->sorted.count);
    return true;
}

static bool can_follow(const assay_draw *batch, const assay_draw *draw) {
    return batch->renderer == draw->renderer && batch->first + batch->count == draw->first &&
           batch->item.material.id == draw->item.material.id &&
           batch->item.mesh.id == draw->item.mesh.id && batch->item.blend == draw->item.blend &&
           batch->item.variant == draw->item.variant;
}

/// Adds a draw to a batch if that has a slot for its texture, and writes the slot to its instances.
static bool join(assay_storage *storage, assay_merged_draw *batch, const assay_draw *draw) {
    const assay_renderer_type *type = storage->backend->renderers.items[draw->renderer]->type;
    uint32_t slot = 0;
    while (slot < batch->texture_count && batch->textures[slot].id != draw->item.texture.id)
        slot++;
    if (slot == assay_slots_for(type->texture_slots, draw->item.material))
        return false;
    batch->textures[slot] = draw->item.texture;
    batch->texture_count = ASSAY_MAX(batch->texture_count, slot + 1);
    batch->draw.count += draw->count;
    uint8_t *instance =
        storage->lanes[draw->renderer].instances.items + (size_t)draw->first * type->instance_size;
    for (uint32_t i = 0; slot && i < draw->count; i++, instance += type->instance_size)
        *(uint32_t *)instance |= slot << SLOT_SHIFT;
    return true;
}

static bool merge(assay_draw_list *list) {
    assay_command *commands = list->commands.items;
    size_t kept = 0;
    for (size_t i = 0; i < list->commands.count; i++) {
        assay_command command = commands[i];
        if (command.kind == ASSAY_COMMAND_DRAW) {
            const assay_draw *draw = &commands[i].draw;
            const assay_command *last = kept ? &commands[kept - 1] : NULL;
            if (last && last->kind == ASSAY_COMMAND_BATCH && last->group == command.group &&
                can_follow(&list->batches.items[last->batch].draw, draw) &&
                join(list->storage, &list->batches.items[last->batch], draw))
                continue;
            if (!ASSAY_PUSH(&list->batches, (assay_merged_draw){*draw, 1, {draw->item.texture}}))
                return false;
            command.kind = ASSAY_COMMAND_BATCH;
            command.batch = (uint32_t)list->batches.count - 1;
        }
        commands[kept++] = command;
    }
    list->commands.count = kept;
    return true;
}

assay_status assay_lists_compile(assay_draw_list *const *lists, uint32_t count) {
    bool reordered = false;
    for (uint32_t i = 0; i < count; i++) {
        assay_draw_list *list = lists[i];
        assay_error *error = list->frame->backend->error;
        if (list->scope_depth || list->unordered_depth)
            return assay_fail(error, ASSAY_ERROR_STATE,
                              "view \"%s\" is unbalanced: %s is left open", list->view.label,
                              list->scope_depth ? "a clip or layer" : "an unordered run");
        if (list->out_of_order && !sort(&list->commands, &list->frame->sort_room))
            return assay_fail_memory(error);
        reordered |= list->out_of_order;
    }
    bool room = !reordered || gather(lists, count);
    for (uint32_t i = 0; room && i < count; i++)
        room = merge(lists[i]);
    return room ? ASSAY_OK : assay_fail_memory(lists[0]->frame->backend->error);
}
