// The calls that read a context's error and its reset status.
#include "gl/context.h"
#include "gl_functions.h"

GLenum fakegl_gl_get_error(fakegl_context *context) {
    return fakegl_take_error(context);
}

GLenum fakegl_gl_get_graphics_reset_status(fakegl_context *context) {
    fakegl_context_flush(context); // A shader that never ends is found only when it is run.
    return fakegl_take_reset_status(context);
}
