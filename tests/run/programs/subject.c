// A GLES program for `assay run` to test. It draws three frames of 32x24, in which a white square
// lies over blue near the top left; each word on its command line changes one thing.
#include <EGL/egl.h>
#include <GLES3/gl32.h>

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static char **words;
static GLuint program;

static bool asked(const char *word) {
    for (char **each = words; *each; each++)
        if (strcmp(*each, word) == 0)
            return true;
    return false;
}

static void attach(GLenum type, const char *source) {
    const GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static void clean_up(void) {
    glDeleteProgram(program);
}

static void start(void) {
    EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    EGLConfig config;
    EGLint count;
    if (!eglInitialize(display, NULL, NULL) ||
        !eglBindAPI(asked("desktop") ? EGL_OPENGL_API : EGL_OPENGL_ES_API))
        exit(3);
    eglChooseConfig(display, (EGLint[]){EGL_ALPHA_SIZE, 8, EGL_NONE}, &config, 1, &count);
    EGLSurface surface = eglCreatePbufferSurface(
        display, config, (EGLint[]){EGL_WIDTH, 32, EGL_HEIGHT, 24, EGL_NONE});
    eglMakeCurrent(display, surface, surface,
                   eglCreateContext(display, config, NULL,
                                    (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE}));

    program = glCreateProgram();
    attach(GL_VERTEX_SHADER, "attribute vec4 at; void main() { gl_Position = at; }");
    attach(GL_FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(1); }");
    glLinkProgram(program);
    glUseProgram(program);
    glObjectLabel(GL_PROGRAM, program, -1, "white </script>");
}

static void draw(int frame) {
    const GLfloat right = frame == 1 && asked("wider") ? 0 : -0.5f;
    const GLfloat corners[] = {-1, 0.5f, right, 0.5f, -1, 1, right, 1};
    glClearColor(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "squares");
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    for (int pass = 0; pass < (asked("twice") ? 2 : 1); pass++)
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glPopDebugGroup();
}

static void end_frame(void) {
    GLubyte pixel[4];
    if (asked("finish"))
        glFinish();
    else if (asked("readback"))
        glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    else
        eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
}

static void misuse_a_texture(void) {
    GLuint texture;
    glGenTextures(1, &texture);
    glDeleteTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
}

static void print_state(int frame) {
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glBufferData(GL_COPY_READ_BUFFER, 4, NULL, GL_STATIC_DRAW);
    glDeleteBuffers(1, &buffer);
    GLsync sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    const bool is_done = glClientWaitSync(sync, 0, 0) != GL_TIMEOUT_EXPIRED;
    glDeleteSync(sync);
    printf("frame %d: limit %d, error %X, done %d\n", frame, limit, glGetError(), is_done);
}

static long long microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

static void *sleep_aside(void *unused) {
    usleep(1000);
    return unused;
}

static void print_time(int frame, long long started) {
    pthread_t other;
    pthread_create(&other, NULL, sleep_aside, NULL);
    pthread_join(other, NULL);
    if (frame == 1)
        sleep(1000);
    for (const long long from = microseconds(); frame == 2 && microseconds() < from + 500;)
        continue;
    printf("frame %d at %lld\n", frame, microseconds() - started);
}

int main(int count, char **arguments) {
    words = arguments + (count > 0);
    const long long started = microseconds();
    if (asked("glx"))
        return ((void *(*)(void))dlsym(dlopen("libGL.so.1", RTLD_NOW), "glXChooseVisual"))() ? 0
                                                                                             : 3;
    if (!asked("leak"))
        atexit(clean_up);
    start();
    for (int frame = 0; frame < 3 || asked("forever"); frame++) {
        draw(frame);
        if (asked("state"))
            print_state(frame);
        if (asked("time"))
            print_time(frame, started);
        if (frame == 2 && asked("misuse"))
            misuse_a_texture();
        if (frame == 2 && asked("compute"))
            glDispatchCompute(1, 1, 1);
        if (frame == 2 && asked("crash"))
            raise(SIGKILL);
        if (frame == 1 && asked("fork") && (fork() == 0 || wait(NULL) < 0))
            exit(0);
        end_frame();
    }
    return asked("fail") ? 7 : 0;
}
