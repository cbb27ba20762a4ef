// The inside of a draw log.
//
// A step is a call that writes an image: a draw, a clear, a blit or a copy. Each image knows the
// step that wrote it last, and each step links to those that wrote what it reads or paints over.
// Links to earlier frames are cut when the next frame starts, so a frame is kept only while an
// image still holds what it drew.
#pragma once

#include "formats/draw_record.h"
#include "gl/objects/program.h"
#include "gl/texture/state.h"
#include "observe/draws/log.h"
#include "observe/reads.h"
#include "record/state.h"

typedef struct fakegl_step fakegl_step;

typedef struct fakegl_link {
    fakegl_step *step; ///< NULL once it is cut.
    uint64_t digest;   ///< That step's.
    bool is_in_place;  ///< Its pixels stay where they are; otherwise they may go anywhere.
} fakegl_link;

/// The steps of one context in one frame.
typedef struct fakegl_logged_frame {
    uint32_t references; ///< From its context, from images, and from the links of other frames.
    bool has_ended;
    ASSAY_ARRAY(fakegl_step *) steps;
    assay_arena memory;
} fakegl_logged_frame;

struct fakegl_step {
    fakegl_logged_frame *frame;
    uint64_t call, frame_index;
    const char *fields; ///< Of its item in a record.
    const char *into;   ///< Its target in words, unless that is a surface.
    const char *caller; ///< In words, from a trace; or NULL, and then...
    const void *return_address;
    uint64_t digest;     ///< Of its properties, and of all that it links to.
    uint64_t sources[2]; ///< The hashes of its shaders; 0 if it is no draw.
    fakegl_link *links;
    uint32_t link_count;
    int32_t width, height;   ///< Of its target.
    assay_record_box bounds; ///< What it may have touched there, from the bottom left.
    bool writes_buffers;     ///< By transform feedback.

    // While a record is being written.
    uint64_t visit;
    bool is_in_picture;     ///< Its pixels stay where they are, all the way to the picture.
    assay_record_box reach; ///< Where in the picture its target is sampled.
};

/// What is known of a `fakegl_storage`, which points to it.
typedef struct fakegl_image_note {
    size_t place;           ///< In the log's `notes`.
    uint64_t hash;          ///< Of its texels...
    uint64_t hash_revision; ///< ...at one less than this revision; 0 if they were never hashed.
    bool is_drawn;          ///< It has writers, which stand for its texels.
    size_t writer_count;
    fakegl_step *writers[]; ///< For each layer: that of its colour or depth, then of its stencil.
} fakegl_image_note;

enum {
    FAKEGL_FEEDBACK_STEPS = 64
};

typedef struct fakegl_logged_context {
    const fakegl_context *context;
    fakegl_logged_frame *frame;
} fakegl_logged_context;

struct fakegl_draw_log {
    fakegl_listener listener;
    fakegl_recorder *recorder;
    bool failed; ///< Memory has run out, so no record would be whole.

    ASSAY_ARRAY(fakegl_logged_context) contexts;
    const fakegl_context *latest; ///< The one that made the latest step, or NULL.
    ASSAY_ARRAY(fakegl_image_note *) notes;
    fakegl_step *feedback[FAKEGL_FEEDBACK_STEPS]; ///< The latest that wrote buffers; a ring.
    size_t feedback_count;

    assay_arena strings;
    ASSAY_ARRAY(const char *) kept; ///< In `strings`. The maps to text have places in this.
    assay_map callers;              ///< A caller's words, or its return address -> the words.
    const char *caller;             ///< Of the trace's next step.
    assay_map programs; ///< A `fakegl_glsl_program *` and a stage -> the hash of its source.
    assay_map sources;  ///< Such a hash -> its items in a record.

    // The step in hand.
    fakegl_step step;
    assay_text properties, remarks; ///< Its fields: those that its digest covers, and the others.
    ASSAY_ARRAY(fakegl_link) links;
    const fakegl_storage *patched; ///< The image whose rows are out of its hash during an upload.

    assay_text record;
    uint64_t visits;
};

// log.c

/// The note of an image, which is made if it has none. NULL if memory ran out.
fakegl_image_note *fakegl_note_of(fakegl_draw_log *log, fakegl_storage *storage);
/// The step that last wrote a plane, or its stencil; or NULL.
fakegl_step *fakegl_writer_of(fakegl_plane plane, bool is_stencil);
/// An object's label, or NULL. The path of a file loses its folders, which depend on where the
/// program was started.
const char *fakegl_label_of(const fakegl_object *object);
/// Starts the step of the call in progress. `type` is what sort of step it is.
void fakegl_step_begin(fakegl_draw_log *log, const fakegl_context *context, const char *type);
/// Links the step in hand to one that it depends on, which may be NULL.
void fakegl_step_link(fakegl_draw_log *log, fakegl_step *earlier, bool is_in_place);
/// Keeps the step in hand. NULL if memory ran out.
fakegl_step *fakegl_step_end(fakegl_draw_log *log, const fakegl_context *context);
/// Makes a step, which may be NULL, the latest to have written a plane, which may be absent.
void fakegl_step_writes(fakegl_draw_log *log, fakegl_step *step, fakegl_plane plane,
                        bool is_stencil);
/// The context's frame in progress, or the last that it ended; or NULL.
fakegl_logged_frame *fakegl_frame_of(const fakegl_draw_log *log, const fakegl_context *context);
/// Maps a key to a copy of a string, which it returns.
const char *fakegl_keep_string(fakegl_draw_log *log, assay_map *map, const void *key, size_t size,
                               const char *string);
/// Keeps a step that has written buffers, for `fakegl_feedback_step`.
void fakegl_keep_feedback(fakegl_draw_log *log, fakegl_step *step);
/// The step whose transform feedback a buffer holds, or NULL.
fakegl_step *fakegl_feedback_step(const fakegl_draw_log *log, const fakegl_buffer *buffer);

// steps.c

/// Logs a draw that the rasterizer has been given, and that has touched `bounds`.
void fakegl_log_draw(fakegl_draw_log *log, const fakegl_context *context,
                     const raster_draw_desc *draw, raster_rect bounds);
/// Adds an object's label, or if it has none its type and name.
void fakegl_add_identity(assay_text *fields, const fakegl_object *object);
/// Logs a call that has succeeded, if it is a step other than a draw.
void fakegl_log_call(fakegl_draw_log *log, const fakegl_entry *entry);

// inputs.c

/// Adds the properties of a draw's shaders, vertices, uniforms and textures, with their links.
void fakegl_describe_inputs(fakegl_draw_log *log, const fakegl_context *context,
                            const raster_draw_desc *draw);
/// Keeps the sources of a program that has just been linked.
void fakegl_note_sources(fakegl_draw_log *log, const fakegl_program *program);

// texels.c

/// A hash of the texels of an image that is not drawn to.
uint64_t fakegl_hash_of_image(fakegl_draw_log *log, fakegl_storage *storage);
/// A hash of the texels in a box, which may reach past the image's first or last row.
uint64_t fakegl_hash_of_rows(const raster_image *image, raster_box box);
/// Takes the rows that a glTexSubImage2D is about to change out of its image's hash.
void fakegl_begin_patch(fakegl_draw_log *log, const fakegl_entry *entry);
/// Puts them back.
void fakegl_end_patch(fakegl_draw_log *log, const fakegl_entry *entry);

// fixed.c

/// Adds the properties of the state that bears on a draw, where it is not the initial one.
void fakegl_describe_state(assay_text *fields, const fakegl_state *state, bool is_draw);
/// Adds the item that has the values of those that are left out.
void fakegl_describe_initial_state(assay_text *record);
