// A GLES program of several threads or processes, for `assay run` to test: concurrent SCENE
// [WORD...]. The scenes are listed at the end. Each window shows a white triangle on a ground that
// tells its number and the frame's. These words apply to all:
//
//     frames=N   draw so many, or for ever with -1; the default is 3
//     wrong=K    window K has another ground in frame 1
//     twice=K    window K draws its triangle twice
//     short=K    window K closes after its first frame
//     late=K     the thread or process of window K starts after the other has drawn
//     side=N     the size of the windows
#include "common.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static sem_t first_frame;
static atomic_bool is_over;

static void attach(GLuint program, GLenum type, const char *source) {
    const GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static window open_with_program(void) {
    static const GLfloat corners[] = {-1, -1, 1, -1, -1, 1};
    const window made = open_window(setting("side", 16), NULL);
    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, "attribute vec4 at; void main() { gl_Position = at; }");
    attach(program, GL_FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(1); }");
    glLinkProgram(program);
    glUseProgram(program);
    glDeleteProgram(program);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    return made;
}

static bool has_frame(int number, int frame) {
    const int frames = setting("short", 0) == number ? 1 : setting("frames", 3);
    return frames < 0 || frame < frames;
}

static void draw(int number, int frame) {
    const bool is_wrong = frame == 1 && setting("wrong", 0) == number;
    glClearColor((float)number / 4, (float)(frame % 16) / 16, is_wrong, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    for (int pass = 0; pass < (setting("twice", 0) == number ? 2 : 1); pass++)
        glDrawArrays(GL_TRIANGLES, 0, 3);
}

static bool show(const window *it, int number, int frame) {
    draw(number, frame);
    return eglSwapBuffers(it->display, it->surface);
}

static void show_all(const window *it, int number) {
    for (int frame = 0; has_frame(number, frame); frame++) {
        show(it, number, frame);
        sem_post(&first_frame);
    }
}

static void *run_window(void *argument) {
    const int number = (int)(intptr_t)argument;
    if (setting("late", 0) == number)
        sem_wait(&first_frame);
    const window own = open_with_program();
    show_all(&own, number);
    close_window(&own);
    return NULL;
}

// Threads

/// One window. The process then leaves, with `status=N`, in the way that a word names.
static void one(void) {
    const window own = open_with_program();
    show_all(&own, 1);
    if (asked("sample")) { // A finding that only drawing reveals, in calls that no frame follows.
        GLuint program = glCreateProgram();
        attach(program, GL_VERTEX_SHADER, "attribute vec4 at; void main() { gl_Position = at; }");
        attach(program, GL_FRAGMENT_SHADER,
               "uniform sampler2D s; void main() { gl_FragColor = texture2D(s, vec2(0)); }");
        glLinkProgram(program);
        glUseProgram(program);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    if (asked("_exit"))
        _exit(setting("status", 0));
    if (asked("quick_exit"))
        quick_exit(setting("status", 0));
    if (asked("crash")) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        abort();
    }
    if (asked("hang")) {
        signal(SIGTERM, SIG_IGN);
        fclose(fopen("hanging", "w"));
        while (true)
            pause();
    }
    exit(setting("status", 0));
}

/// Two windows on two threads; with `only`, the second is never opened.
static void threads(void) {
    pthread_t each[2];
    const int count = asked("only") ? 1 : 2;
    for (intptr_t i = 0; i < count; i++)
        pthread_create(&each[i], NULL, run_window, (void *)(i + 1));
    for (int i = 0; i < count; i++)
        pthread_join(each[i], NULL);
}

/// Two windows on one thread. Both are drawn before either is swapped; the late one goes second.
static void alternate(void) {
    const window windows[] = {open_with_program(), open_with_program()};
    for (int frame = 0; has_frame(1, frame); frame++) {
        for (int step = 0; step < 4; step++) {
            const int index = (step + (frame > 0 && setting("late", 0) == 1)) % 2;
            if (!has_frame(index + 1, frame))
                continue;
            enter(&windows[index]);
            if (step < 2)
                draw(index + 1, frame);
            else
                eglSwapBuffers(windows[index].display, windows[index].surface);
        }
    }
}

static void *load(void *shared) {
    static const GLubyte texels[8 * 8 * 4];
    const window own = open_window(0, shared);
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    for (int i = 0; i < setting("uploads", 4); i++)
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glFinish();
    sem_post(&first_frame);
    while (asked("endless") && !is_over)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    close_window(&own);
    return NULL;
}

/// A loader thread makes `uploads=N` during frame `during=N`, or goes on to the end if `endless`.
static void loader(void) {
    const window own = open_with_program();
    pthread_t thread;
    for (int frame = 0; has_frame(1, frame); frame++) {
        draw(1, frame);
        if (frame == setting("during", 0)) {
            pthread_create(&thread, NULL, load, own.context);
            if (asked("endless"))
                sem_wait(&first_frame);
            else
                pthread_join(thread, NULL);
        }
        eglSwapBuffers(own.display, own.surface);
    }
    is_over = true;
    if (asked("endless"))
        pthread_join(thread, NULL);
}

/// Asks `times=N` in each frame whether things have happened, and makes `extra=N` other calls.
static void polls(void) {
    GLenum (*const reset_status)(void) =
        (GLenum(*)(void))eglGetProcAddress("glGetGraphicsResetStatusEXT");
    const window own = open_with_program();
    for (int frame = 0; has_frame(1, frame); frame++) {
        GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        for (int i = 0; i < setting("times", 1); i++) {
            reset_status();
            glClientWaitSync(fence, 0, 0);
            glGetError();
        }
        glDeleteSync(fence);
        for (int i = 0; i < setting("extra", 0); i++)
            glGetError();
        show(&own, 1, frame);
    }
}

/// Opens its window again whenever the context is lost.
static void recover(void) {
    window own = open_with_program();
    for (int frame = 0; has_frame(1, frame); frame++) {
        if (!show(&own, 1, frame)) {
            close_window(&own);
            own = open_with_program();
        }
    }
}

// Processes

/// Forks after its first frame, and the child draws as window 2 in the same context. With `orphan`
/// the parent does not wait, and the child draws only once it has gone.
static void forks(void) {
    const window own = open_with_program();
    show(&own, 1, 0);
    const pid_t parent = getpid();
    if (!asked("only") && fork() == 0) {
        while (asked("orphan") && getppid() == parent)
            usleep(1000);
        show_all(&own, 2);
        if (asked("crash"))
            raise(SIGKILL);
        _exit(0);
    }
    if (!asked("orphan"))
        wait(NULL);
    show(&own, 1, 1);
}

/// Two processes side by side, of which the late one waits until the other has gone.
static void processes(void) {
    int gate[2];
    if (pipe(gate) != 0)
        exit(3);
    for (int number = 1; number <= 2; number++) {
        if (fork() != 0)
            continue;
        char byte;
        if (setting("late", 0) == number && (close(gate[1]) != 0 || read(gate[0], &byte, 1) != 0))
            exit(3);
        const window own = open_with_program();
        show_all(&own, number);
        exit(0);
    }
    close(gate[1]);
    while (wait(NULL) > 0)
        continue;
}

/// Only asks what the driver is, as a browser does before it starts.
static void probe(void) {
    const window own = open_window(1, NULL);
    puts((const char *)glGetString(GL_RENDERER));
    close_window(&own);
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {{"one", one},       {"threads", threads},     {"alternate", alternate},
                  {"loader", loader}, {"polls", polls},         {"recover", recover},
                  {"forks", forks},   {"processes", processes}, {"probe", probe}};
    words = arguments + 1;
    sem_init(&first_frame, 0, 0);
    for (size_t i = 0; count > 1 && i < sizeof scenes / sizeof *scenes; i++) {
        if (strcmp(words[0], scenes[i].name) == 0) {
            scenes[i].play();
            return 0;
        }
    }
    return 3;
}
