// compile_shaders FILE...: has the system's GLES driver compile each .vert or .frag. Prints, as
// glslangValidator does, each path on a line and then any errors. The renderer's name comes first.
#include "base/file.h"

#include <EGL/egl.h>
#include <GLES3/gl3.h>
#include <stdio.h>

static bool open_context(void) {
    EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    if (!eglInitialize(display, NULL, NULL))
        return false;
    EGLContext context = eglCreateContext(display, NULL, EGL_NO_CONTEXT,
                                          (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    return context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

static void compile(const char *path, const char *source) {
    const bool is_vertex = strcmp(strrchr(path, '.'), ".vert") == 0;
    const GLuint shader = glCreateShader(is_vertex ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    GLint is_valid;
    char log[1024];
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_valid);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glDeleteShader(shader);
    printf("%s\n", path);
    if (!is_valid)
        printf("ERROR: %s\n", log);
}

int main(int count, char **words) {
    if (!open_context())
        return 1;
    puts((const char *)glGetString(GL_RENDERER));
    for (int i = 1; i < count; i++) {
        assay_bytes source = {0};
        if (assay_file_read(words[i], 1 << 20, &source, NULL) != ASSAY_OK)
            return 1;
        compile(words[i], (const char *)source.items);
        ASSAY_ARRAY_FREE(&source);
    }
    return 0;
}
