/// FrameData: the plain data from which a backend draws one frame.
///
/// Clients fill it on the CPU; nothing here calls GL. A frame has views, and each view has a list
/// of draws in paint order. Nothing that is passed in is pointed to after the call returns.
/// The first failure sticks to the frame: assay_backend_render reports it and draws nothing.
#pragma once

#include "assay/drawable.h"

/// Draws frames. See assay/backend.h.
typedef struct assay_backend assay_backend;

/// The views of one frame. It keeps its memory from one frame to the next.
typedef struct assay_frame assay_frame;

/// The draws of a view, or of a bundle that is being recorded. Valid until the frame is reset.
typedef struct assay_draw_list assay_draw_list;

/// Creates an empty frame. It must be destroyed before its backend.
ASSAY_API assay_status assay_frame_create(assay_backend *backend, assay_frame **frame);

/// Destroys a frame. Accepts NULL.
ASSAY_API void assay_frame_destroy(assay_frame *frame);

/// Empties the frame, for the next extraction.
ASSAY_API void assay_frame_reset(assay_frame *frame);

/// A number that is new at every reset, among all frames of the backend.
ASSAY_API uint64_t assay_frame_serial(const assay_frame *frame);

/// The backend that the frame was made for.
ASSAY_API assay_backend *assay_frame_backend(const assay_frame *frame);

/// Describes a view. Views of one target are drawn in the order in which they were added. A
/// view that samples a target sees the views of it that were added earlier, or else all of them.
typedef struct assay_view_desc {
    const char *label;
    /// Zero is the backbuffer.
    assay_target target;
    /// In the target's pixels. All zero is the whole target.
    assay_pixel_rect viewport;
    /// From the world to the viewport's pixels, for 2D renderers. All zero is the identity.
    assay_affine world_to_pixels;
    /// From the world to clip space, for 3D renderers. All zero follows `world_to_pixels`.
    assay_mat4 view_projection;
    /// Whether the viewport is filled with `clear_color` first.
    bool clear;
    assay_color clear_color;
    /// Whether the view has a depth buffer, which starts at the far plane.
    bool depth;
    /// What assay_target_stamp returns once this view has been drawn.
    uint64_t stamp;
} assay_view_desc;

/// Adds a view. The lists of several views may be filled in any interleaving.
ASSAY_API assay_status assay_frame_add_view(assay_frame *frame, const assay_view_desc *desc,
                                            assay_draw_list **list);

/// Draws one node.
ASSAY_API assay_status assay_list_draw(assay_draw_list *list, const assay_drawable *drawable,
                                       const assay_placement *placement);

/// Draws `count` nodes of any classes, as assay_list_draw would, but several times faster.
ASSAY_API assay_status assay_list_draw_many(assay_draw_list *list,
                                            const assay_drawable *const *drawables,
                                            const assay_placement *placements, uint32_t count);

/// Sets the matrix from group space to the world for the draws that follow; NULL is the identity.
/// It is applied as a replay's is, so both give the same bits. It spoils a recording.
ASSAY_API assay_status assay_list_set_group(assay_draw_list *list, const assay_affine *matrix);

/// The matrix that was last set.
ASSAY_API assay_affine assay_list_group(const assay_draw_list *list);

/// Sets the high bits of the sort key of the draws and replays that follow; it starts at 0. Lower
/// orders are painted first, and equal ones as they were added. Nothing is sorted across the
/// start or end of a clip, a layer or an unordered run.
ASSAY_API void assay_list_set_order(assay_draw_list *list, uint32_t order);

/// Starts a run whose draws of equal order may be painted in whichever sequence batches best.
/// Runs nest; the outermost one counts.
ASSAY_API assay_status assay_list_begin_unordered(assay_draw_list *list);

/// Ends that run.
ASSAY_API assay_status assay_list_end_unordered(assay_draw_list *list);

/// The list's view, with its defaults filled in. Reading it spoils a recording, since that will
/// be replayed under other views, and gives the view that the recording was begun for.
ASSAY_API const assay_view_desc *assay_list_read_view(assay_draw_list *list);

/// Gives the list's view a depth buffer, if it did not ask for one. A renderer that tests depth
/// calls this as it extracts, and is not recorded.
ASSAY_API void assay_list_need_depth(assay_draw_list *list);

/// How many times assay_list_read_view has been called on this list.
ASSAY_API uint32_t assay_list_view_reads(const assay_draw_list *list);
