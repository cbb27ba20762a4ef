// Calls as text: glBindTexture(GL_TEXTURE_2D, 3).
#pragma once

#include "base/text.h"
#include "registry/table.h"

/// What is known of a pointer argument once the call is over. Traces store these numbers.
typedef enum fakegl_pointer_form {
    FAKEGL_POINTER_NULL = 0,
    FAKEGL_POINTER_OPAQUE = 1, ///< It pointed somewhere, and what was there is not kept.
    FAKEGL_POINTER_OFFSET = 2, ///< It was an offset into a buffer: `size`.
    FAKEGL_POINTER_BYTES = 3,  ///< What it pointed to is kept. Each of several strings ends in NUL.
} fakegl_pointer_form;

/// A pointer argument, apart from the process that passed it.
typedef struct fakegl_pointee {
    fakegl_pointer_form form;
    const void *bytes; ///< At any alignment.
    uint64_t size;
} fakegl_pointee;

/// A call that is over. A GLsync is an integer here, and pointers are in `pointees` only.
typedef struct fakegl_past_call {
    fakegl_call_id id;
    fakegl_argument arguments[FAKEGL_MAX_ARGUMENTS];
    fakegl_pointee pointees[FAKEGL_MAX_ARGUMENTS];
    fakegl_argument result;
    uint32_t error; ///< The GL error that it raised.
} fakegl_past_call;

/// Appends the call, with its result and its error. Calls that differ give different texts: data
/// that is too long to show is given by its hash.
void fakegl_format_call(assay_text *text, const fakegl_past_call *call);

/// Appends an enum's name, or its number if it has none.
void fakegl_format_enum(assay_text *text, uint32_t value);

/// Appends "<4096 bytes, hash>".
void fakegl_format_digest(assay_text *text, const void *bytes, uint64_t size);
