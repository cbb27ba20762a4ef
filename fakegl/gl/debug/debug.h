// What the rest of the driver needs of KHR_debug. Its own calls are in debug.c and labels.c.
#pragma once

#include "gl/context.h"

enum {
    FAKEGL_MAX_LABEL_LENGTH = 1024
};

/// The debug state of a new context, or NULL.
fakegl_debug *fakegl_debug_create(bool is_debug_context);

/// Frees it. Takes NULL.
void fakegl_debug_destroy(fakegl_debug *debug);

/// The switch behind GL_DEBUG_OUTPUT or GL_DEBUG_OUTPUT_SYNCHRONOUS; NULL for any other capability.
bool *fakegl_debug_switch(fakegl_context *context, GLenum capability);

/// Answers a query of KHR_debug's state or limits. False if `name` is not one of them.
bool fakegl_debug_get(fakegl_context *context, GLenum name, GLint *value);

/// Makes `length` that of the text, if it is negative. False after GL_INVALID_VALUE.
bool fakegl_debug_measure(fakegl_context *context, const GLchar *text, GLsizei limit,
                          GLsizei *length);

/// Passes a finding to the context's debug output.
void fakegl_debug_report(fakegl_context *context, const fakegl_report *report, const char *text);

/// Calls the context's debug callback with the messages that wait for it.
void fakegl_debug_deliver(fakegl_context *context);

/// Writes the open debug groups, outermost first: "frame / sprites".
void fakegl_debug_group_path(const fakegl_context *context, char path[FAKEGL_TEXT_SIZE]);

/// The type that glObjectLabel means by an identifier, or FAKEGL_OBJECT_NONE.
fakegl_object_type fakegl_type_of_identifier(GLenum identifier);
