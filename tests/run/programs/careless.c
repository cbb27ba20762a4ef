// A program that draws `frames` frames, and makes the mistakes that its command line names.
#include "common.h"
#include "toolkit.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static void attach(GLuint program, GLenum type, const char *source) {
    const GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint build(const char *fragment) {
    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER,
           "attribute vec4 at; varying vec2 uv; void main() { gl_Position = at; uv = at.xy; }");
    attach(program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    return program;
}

static void make_texture(void) {
    static const GLubyte texels[64 * 64 * 4] = {255, 128};
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 64, 64, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glGenerateMipmap(GL_TEXTURE_2D);
}

static void ask_for_other_apis(const window *it) {
    void *desktop = dlopen("libGL.so.1", RTLD_NOW);
    void *(*find)(const char *) = (void *(*)(const char *))dlsym(desktop, "glXGetProcAddressARB");
    for (char name[] = "glXA"; asked("glx") && name[3] <= 'Z'; name[3]++)
        find(name);
    if (asked("polygon"))
        ((void (*)(GLenum, GLenum))dlsym(desktop, "glPolygonMode"))(GL_FRONT_AND_BACK, 0);
    if (asked("major"))
        eglCreateContext(it->display, NULL, NULL,
                         (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, setting("major", 0),
                                    EGL_CONTEXT_MINOR_VERSION, setting("minor", 0), EGL_NONE});
    if (asked("es1"))
        eglChooseConfig(it->display, (EGLint[]){EGL_RENDERABLE_TYPE, EGL_OPENGL_ES_BIT, EGL_NONE},
                        NULL, 0, &(EGLint){0});
}

static void make_mistakes(int frame) {
    GLuint buffer;
    if (asked("leak") && frame % setting("leak", 1) == 0 && frame < setting("until", frame + 1))
        glGenBuffers(1, &buffer);
    if (asked("toolkit"))
        toolkit_begin_frame();
    if (asked("own"))
        glEnable(GL_TEXTURE_2D);
    if (asked("draw"))
        glDrawArrays(GL_TRIANGLES, 0, -3);
    if (asked("clear"))
        glClear(~0u);
    while (asked("drain") && frame < setting("until", frame + 1) && glGetError() != GL_NO_ERROR)
        continue;
}

static void *draw(void *unused) {
    static const GLfloat corners[] = {-1, -1, 3, -1, -1, 3};
    const window it = open_window(64, EGL_NO_CONTEXT);
    ask_for_other_apis(&it);
    if (asked("shader"))
        build("void main() {\n gl_FragColor = missing_colour;\n}");
    glUseProgram(build("precision highp float; uniform sampler2D image; varying vec2 uv;\n"
                       "void main() { gl_FragColor = texture2D(image, uv * 3.0) + sin(uv.x); }"));
    make_texture();
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    for (int frame = 0; frame < setting("frames", 2); frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        if (frame < 2)
            glDrawArrays(GL_TRIANGLES, 0, 3);
        make_mistakes(frame);
        eglSwapBuffers(it.display, it.surface);
    }
    if (asked("helper"))
        raise(asked("crash") ? SIGKILL : SIGSTOP);
    if (asked("raw_exit"))
        syscall(SYS_exit_group, 0);
    close_window(&it);
    return unused;
}

int main(int count, char **arguments) {
    words = arguments + (count > 0);
    const pid_t helper = asked("helper") ? fork() : 0;
    if (helper > 0)
        return waitid(P_PID, (id_t)helper, &(siginfo_t){0}, WSTOPPED | WEXITED | WNOWAIT) ||
               kill(helper, SIGKILL);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    if (asked("stack"))
        pthread_attr_setstacksize(&attributes, (size_t)setting("stack", 0) << 10);
    return pthread_create(&thread, &attributes, draw, NULL) || pthread_join(thread, NULL);
}
