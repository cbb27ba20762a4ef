// Compiling lists: a stable sort if they need one, then merging neighbouring draws into batches.
#include "frame/frame.h"

enum {
    /// Where the slot goes in an instance's first word, above its row.
    SLOT_SHIFT = 24,
    SLOT_GUESSES = 32,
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

/// The slot of a texture, which takes a free one if need be; `limit` if there is none.
ASSAY_INLINE uint32_t find_slot(assay_merged_draw *batch, assay_texture texture, uint32_t limit) {
    const uint32_t taken = batch->texture_count;
    uint32_t slot = 0;
    while (slot < taken && batch->textures[slot].id != texture.id)
        slot++;
    if (slot == taken && slot < limit)
        batch->textures[batch->texture_count++] = texture;
    return slot;
}

/// Moves instances from a draw to a batch while that has slots for their textures, and writes
/// each one's slot.
static void join(assay_storage *storage, assay_merged_draw *batch, assay_draw *draw) {
    const assay_renderer_type *type = storage->backend->renderers.items[draw->renderer]->type;
    const uint32_t limit = assay_slots_for(type->texture_slots, draw->item.material);
    const uint32_t count = draw->count, size = type->instance_size;
    const assay_texture *textures = draw->textures;
    uint8_t *instance = storage->lanes[draw->renderer].instances.items + (size_t)draw->first * size;
    uint32_t joined = 0;
    if (textures) {
        // A texture's slot is first looked for where the last one with its low bits was.
        uint8_t guesses[SLOT_GUESSES] = {0};
        for (; joined < count; joined++, instance += size) {
            uint8_t *guess = &guesses[textures[joined].id % SLOT_GUESSES];
            if (batch->textures[*guess].id != textures[joined].id) {
                const uint32_t slot = find_slot(batch, textures[joined], limit);
                if (slot == limit)
                    break;
                *guess = (uint8_t)slot;
            }
            *(uint32_t *)instance |= (uint32_t)*guess << SLOT_SHIFT;
        }
        draw->textures += joined;
    } else {
        const uint32_t slot = find_slot(batch, draw->item.texture, limit);
        joined = slot == limit ? 0 : count;
        for (uint32_t i = 0; slot && i < joined; i++, instance += size)
            *(uint32_t *)instance |= slot << SLOT_SHIFT;
    }
    batch->draw.count += joined;
    draw->first += joined;
    draw->count -= joined;
}

/// Joins a draw to the last of the merged commands, and to as many new batches as it needs.
static bool merge_draw(assay_draw_list *list, const assay_command *command,
                       assay_commands *merged) {
    assay_draw draw = command->draw;
    const assay_command *last = merged->count ? &merged->items[merged->count - 1] : NULL;
    if (last && last->kind == ASSAY_COMMAND_BATCH && last->group == command->group &&
        can_follow(&list->batches.items[last->batch].draw, &draw))
        join(list->storage, &list->batches.items[last->batch], &draw);
    while (draw.count) {
        assay_merged_draw *batch = ASSAY_EXTEND(&list->batches, 1);
        if (!batch || !ASSAY_PUSH(merged, *command))
            return false;
        if (draw.textures)
            draw.item.texture = draw.textures[0];
        *batch =
            (assay_merged_draw){{draw.item, draw.renderer, draw.first}, 1, {draw.item.texture}};
        merged->items[merged->count - 1].kind = ASSAY_COMMAND_BATCH;
        merged->items[merged->count - 1].batch = (uint32_t)list->batches.count - 1;
        join(list->storage, batch, &draw);
    }
    return true;
}

static bool merge(assay_draw_list *list) {
    assay_commands *merged = &list->frame->sort_room;
    merged->count = 0;
    for (size_t i = 0; i < list->commands.count; i++) {
        const assay_command *command = &list->commands.items[i];
        if (!(command->kind == ASSAY_COMMAND_DRAW ? merge_draw(list, command, merged)
                                                  : ASSAY_PUSH(merged, *command)))
            return false;
    }
    if (!ASSAY_RESERVE(&list->commands, merged->count))
        return false;
    for (size_t i = 0; i < merged->count; i++)
        list->commands.items[i] = merged->items[i];
    list->commands.count = merged->count;
    return true;
}

/// An item's texture was checked when it was emitted, but not one that came with an instance.
static assay_status check_textures(const assay_draw_list *list) {
    const assay_backend *backend = list->frame->backend;
    for (size_t i = 0; i < list->batches.count; i++) {
        const assay_merged_draw *batch = &list->batches.items[i];
        for (uint32_t slot = 0; slot < batch->texture_count; slot++)
            if (!assay_texture_find(backend->resources, batch->textures[slot]))
                return assay_fail_within(
                    backend->error, ASSAY_ERROR_HANDLE, "view \"%s\": renderer \"%s\"",
                    list->view.label, backend->renderers.items[batch->draw.renderer]->type->name);
    }
    return ASSAY_OK;
}

static uint64_t work_of(const assay_draw_list *list) {
    uint64_t each = ASSAY_WEIGHT_COMMAND;
    for (size_t width = 1; list->out_of_order && width < list->commands.count; width *= 2)
        each += ASSAY_WEIGHT_SORT_STEP;
    return each * list->commands.count;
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
        assay_backend_book(list->frame->backend, ASSAY_WORK_BATCH, work_of(list));
        if (list->out_of_order && !sort(&list->commands, &list->frame->sort_room))
            return assay_fail_memory(error);
        reordered |= list->out_of_order;
    }
    bool room = !reordered || gather(lists, count);
    for (uint32_t i = 0; room && i < count; i++) {
        room = merge(lists[i]);
        if (room)
            ASSAY_TRY(check_textures(lists[i]));
    }
    return room ? ASSAY_OK : assay_fail_memory(lists[0]->frame->backend->error);
}
