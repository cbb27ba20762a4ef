/// What a FrameData is made of: lists of commands over a shared storage.
#pragma once

#include "assay/effect.h"
#include "frame/storage.h"

/// What a command does. Draws become batches when the list is compiled.
typedef enum assay_command_kind {
    ASSAY_COMMAND_DRAW,
    ASSAY_COMMAND_BATCH,
    ASSAY_COMMAND_REPLAY,
    ASSAY_COMMAND_PUSH_CLIP,
    ASSAY_COMMAND_PUSH_LAYER,
    ASSAY_COMMAND_BEGIN_MASK,
    ASSAY_COMMAND_POP,
} assay_command_kind;

/// Instances that lie together in a renderer's lane, and their draw item.
typedef struct assay_draw {
    assay_item item;
    uint32_t renderer, first, count;
    /// One for each instance, in the frame's arena; or NULL, if all have the item's.
    const assay_texture *textures;
} assay_draw;

/// Draws that were merged. The item's texture is the first slot's.
typedef struct assay_merged_draw {
    assay_draw draw;
    uint32_t texture_count;
    assay_texture textures[ASSAY_MAX_TEXTURE_SLOTS];
} assay_merged_draw;

/// A clip in its view's pixels: a scissor, or a polygon with the rectangle around it.
typedef struct assay_pixel_clip {
    assay_pixel_rect rect;
    const assay_vec2 *points;
    uint32_t point_count;
} assay_pixel_clip;

/// One step of a list. What it points to is in the frame's arena.
typedef struct assay_command {
    assay_command_kind kind;
    /// Commands are sorted by span, then by key. Whatever must not be crossed starts a span.
    uint32_t span;
    uint64_t key;              ///< paint order in the high half, material bits in the low
    const assay_affine *group; ///< NULL is the identity
    union {
        assay_draw draw;
        uint32_t batch; ///< an index into the list's
        struct {
            assay_bundle bundle;
            uint32_t generation;
        } replay;
        const assay_pixel_clip *clip;
        const assay_layer *layer;
    };
} assay_command;

/// A growable array of commands.
typedef ASSAY_ARRAY(assay_command) assay_commands;

struct assay_draw_list {
    assay_frame *frame;
    assay_storage *storage;
    assay_view_desc view;
    assay_commands commands;
    ASSAY_ARRAY(assay_merged_draw) batches;
    bool out_of_order; ///< some command was added with a lower key than the one before it

    // What the next command gets.
    const assay_affine *group;
    uint32_t span, order, unordered_depth;
    uint8_t scopes[ASSAY_MAX_EFFECT_DEPTH]; ///< the kind of command that opened each
    uint32_t scope_depth;

    assay_renderer *rendering; ///< the one whose `render` is running
    uint32_t view_reads;

    struct assay_bundle_entry *recording; ///< NULL for a view
    const char *poison;
};

struct assay_frame {
    assay_backend *backend;
    assay_frame *next; ///< among the backend's
    uint64_t serial;
    assay_storage storage;
    assay_arena arena;
    ASSAY_ARRAY(assay_draw_list *) lists; ///< kept for reuse; the first `view_count` are in use
    uint32_t view_count;
    uint32_t epoch; ///< the device's, when the first view was added
    assay_commands sort_room;
    bool compiled;
    assay_error failure; ///< the first
};

/// Makes `status`, if it is a failure and the first, stick to the frame. Returns it.
assay_status assay_frame_note(assay_frame *frame, assay_status status);

/// Sorts and batches the views, once.
assay_status assay_frame_compile(assay_frame *frame);

/// Empties a list for new use, and keeps its memory.
void assay_list_open(assay_draw_list *list, assay_frame *frame, assay_storage *storage);

/// Frees a list's memory, but not the list.
void assay_list_free(assay_draw_list *list);

/// ASSAY_OK if more may be added to the list.
assay_status assay_list_check_open(assay_draw_list *list);

/// Appends a command, with the list's span and order, and the low bits of its own key.
assay_status assay_list_append(assay_draw_list *list, assay_command command);

/// Checks that nothing is left open in lists that share a storage, sorts them, and merges their
/// draws into batches.
assay_status assay_lists_compile(assay_draw_list *const *lists, uint32_t count);

/// Checks that an item's handles are live.
assay_status assay_item_check(const assay_resources *resources, const assay_item *item);

/// From the space of a command's rows to the world.
static inline assay_affine assay_group_matrix(const assay_affine *group) {
    return group ? *group : assay_affine_identity();
}
