// A GLES program that clears the attachments of framebuffer objects, for `assay run` to test. Each
// setting is the value of one attachment, whose bottom row is cleared to it; the rest holds 1.
//
//     float=N  uint=N  int=N  half=N   colour attachments 0 to 3: RGBA32F, RGBA32UI, RG16I, R16F
//     depth=N  stencil=N               depth is 0.5 plus N of its smallest steps
//     byte=N                           an RGBA8 attachment of a framebuffer that is drawn before
//     finish, readback                 the call that ends the frame; otherwise a swap does
//     integer_first                    attachments 0 and 1 change places
//     unbind                           framebuffer 0 is bound before the frame ends
#include "common.h"

enum {
    SIDE = 4,
    COLORS = 4
};

static GLuint bind_new_framebuffer(void) {
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

static void attach(GLenum attachment, GLenum format) {
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, SIDE, SIDE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

static int value_of(const char *name, int usual, bool is_bottom) {
    return is_bottom ? setting(name, usual) : 1;
}

static void clear_all(GLint float_buffer, bool is_bottom) {
    glScissor(0, 0, SIDE, is_bottom ? 1 : SIDE);
    glClearBufferfv(GL_COLOR, float_buffer, (GLfloat[4]){(GLfloat)value_of("float", 2, is_bottom)});
    glClearBufferuiv(GL_COLOR, 1 - float_buffer,
                     (GLuint[4]){(GLuint)value_of("uint", 300, is_bottom)});
    glClearBufferiv(GL_COLOR, 2, (GLint[4]){value_of("int", -5, is_bottom)});
    glClearBufferfv(GL_COLOR, 3, (GLfloat[4]){(GLfloat)value_of("half", 3, is_bottom)});
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 0.5f + (GLfloat)value_of("depth", 0, is_bottom) * 0x1p-24f,
                    value_of("stencil", 7, is_bottom));
}

int main(int count, char **arguments) {
    words = arguments + (count > 0);
    const window own = open_window(SIDE, NULL);
    const GLuint first = bind_new_framebuffer();
    attach(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    glClearColor((GLfloat)setting("byte", 9) / 255, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    if (asked("reattach")) {
        attach(GL_COLOR_ATTACHMENT0, GL_RGBA8);
        glClearColor(0, 1, 0, 1);
        glClear(GL_COLOR_BUFFER_BIT);
    }
    if (asked("delete"))
        glDeleteFramebuffers(1, &first);

    const GLenum float_buffer = asked("integer_first");
    bind_new_framebuffer();
    attach(GL_COLOR_ATTACHMENT0 + float_buffer, GL_RGBA32F);
    attach(GL_COLOR_ATTACHMENT1 - float_buffer, GL_RGBA32UI);
    attach(GL_COLOR_ATTACHMENT2, GL_RG16I);
    attach(GL_COLOR_ATTACHMENT3, GL_R16F);
    attach(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH32F_STENCIL8);
    glDrawBuffers(COLORS, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1,
                                     GL_COLOR_ATTACHMENT2, GL_COLOR_ATTACHMENT3});
    glEnable(GL_SCISSOR_TEST);
    clear_all((GLint)float_buffer, false);
    clear_all((GLint)float_buffer, true);

    if (asked("unbind"))
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
    GLfloat pixel[4];
    if (asked("finish"))
        glFinish();
    else if (asked("readback"))
        glReadPixels(0, 0, 1, 1, GL_RGBA, GL_FLOAT, pixel);
    else
        eglSwapBuffers(own.display, own.surface);
    return glGetError() != GL_NO_ERROR;
}
