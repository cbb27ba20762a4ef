// A GL call in progress.
#pragma once

#include "base/float_state.h"
#include "record/recorder.h"
#include "registry/table.h"

/// What is known of the call so far. It lives in the frame of the entry point.
typedef struct fakegl_entry {
    fakegl_context *context; ///< NULL if the thread has none.
    const fakegl_function *function;
    const fakegl_argument *arguments;
    fakegl_argument result;
    fakegl_call_id id;
    GLenum error;       ///< The first that the call has raised.
    bool has_dead_name; ///< That is the finding; an error that follows from it is not another.
    bool is_redundant;
    assay_float_state float_state;
} fakegl_entry;

/// Whether a call writes to the draw framebuffer: a draw, a clear or a blit.
static inline bool fakegl_call_paints(fakegl_call_id id) {
    return fakegl_functions[id].flags & (FAKEGL_FLAG_DRAWS | FAKEGL_FLAG_CLEARS) ||
           id == FAKEGL_CALL_BLIT_FRAMEBUFFER;
}
