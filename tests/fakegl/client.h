// A GL program in miniature, for tests of the driver: a context on a driver of its own.
#pragma once

#include "fakegl/record.h"
#include "support/test.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>

#define GL_GLEXT_PROTOTYPES
#include <GLES2/gl2ext.h>

/// The width and height of a client's surface.
enum {
    CLIENT_SIZE = 16
};

/// A driver, with a context that is current on an RGBA8, depth and stencil pbuffer.
typedef struct client {
    fakegl_driver *driver;
    EGLDisplay display;
    EGLConfig config;
    EGLSurface surface;
    EGLContext context;
} client;

/// Opens a client with a context of ES `version`; 2 implies minimum limits. `desc` may be NULL.
client client_open(int version, const fakegl_driver_desc *desc);

/// Destroys the client's driver, with all that is in it.
void client_close(client *opened);

/// A cmocka fixture whose state is an ES 3 client. Its teardown fails on a GL error left unread.
int client_setup(void **state);
int client_teardown(void **state);
#define client_test(test) cmocka_unit_test_setup_teardown(test, client_setup, client_teardown)

/// Goes before the body of an ES 3.00 shader of either stage.
#define GLSL_300 "#version 300 es\nprecision highp float;\nprecision highp int;\n"

/// A vertex shader for client_cover(), which gives `in vec2 uv` from (0, 0) to (1, 1).
extern const char client_cover_shader[];

/// A program with these shaders attached and compiled, but not linked.
GLuint client_attach(const char *vertex, const char *fragment);

/// Links a program and puts it in use, or fails with its log.
GLuint client_link(GLuint program);

/// Both of the above.
GLuint client_program(const char *vertex, const char *fragment);

/// Draws one triangle over the whole viewport, with client_cover_shader.
void client_cover(void);

/// A new buffer, left bound to `target`. `data` may be NULL.
GLuint client_buffer(GLenum target, size_t size, const void *data);

/// A pixel of the read framebuffer, as 0xRRGGBBAA.
uint32_t client_pixel(int x, int y);

/// One integer of the context's state.
GLint client_integer(GLenum name);

/// The names of the driver's findings since the last call, in order and joined by spaces.
const char *client_take_findings(const client *opened);

/// Asserts that a call raises this GL error, or none.
#define assert_gl_error(expected, call)                                                            \
    do {                                                                                           \
        assert_int_equal(glGetError(), GL_NO_ERROR);                                               \
        call;                                                                                      \
        assert_int_equal(glGetError(), expected);                                                  \
    } while (0)
