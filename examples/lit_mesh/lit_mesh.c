// An ordinary OpenGL ES 3.0 program that knows nothing of Assay: two linked rings, textured,
// depth-tested and lit, written to a PPM file.
//
//     cc lit_mesh.c -o lit_mesh -lEGL -lGLESv2 -lm
//     ./lit_mesh rings.ppm                 on the system's driver
//     assay run -- ./lit_mesh rings.ppm    on Assay
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum {
    WIDTH = 480,
    HEIGHT = 320,
    TEXTURE_SIZE = 64,
    SEGMENTS = 64, // Around the ring.
    SIDES = 32,    // Around its tube.
    INDEX_COUNT = SEGMENTS * SIDES * 6,
};

static const float turn = 6.2831853f;

static const char vertex_source[] =
    "#version 300 es\n"
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec2 uv;\n"
    "uniform mat4 projection;\n"
    "uniform mat3 rotation;\n"
    "out vec3 v_position;\n"
    "out vec3 v_normal;\n"
    "out vec2 v_uv;\n"
    "flat out vec3 v_tint;\n"
    "void main() {\n"
    "    bool first = gl_InstanceID == 0;\n"
    "    mat3 upright = first ? mat3(1.0) : mat3(1, 0, 0, 0, 0, 1, 0, -1, 0);\n"
    "    vec3 center = vec3(first ? -0.5 : 0.5, 0, 0);\n"
    "    v_position = rotation * (upright * position + center) - vec3(0, 0, 4.5);\n"
    "    v_normal = rotation * upright * normal;\n"
    "    v_uv = uv;\n"
    "    v_tint = first ? vec3(1.0, 0.6, 0.25) : vec3(0.35, 0.7, 1.0);\n"
    "    gl_Position = projection * vec4(v_position, 1);\n"
    "}\n";

static const char fragment_source[] =
    "#version 300 es\n"
    "precision highp float;\n"
    "uniform sampler2D weave;\n"
    "in vec3 v_position;\n"
    "in vec3 v_normal;\n"
    "in vec2 v_uv;\n"
    "flat in vec3 v_tint;\n"
    "out vec4 color;\n"
    "void main() {\n"
    "    vec3 normal = normalize(v_normal);\n"
    "    vec3 light = normalize(vec3(-3, 4, 0) - v_position);\n"
    "    vec3 halfway = normalize(light - normalize(v_position));\n"
    "    float diffuse = 0.2 + 0.8 * max(dot(normal, light), 0.0);\n"
    "    float specular = 0.5 * pow(max(dot(normal, halfway), 0.0), 40.0);\n"
    "    color = vec4(texture(weave, v_uv).rgb * v_tint * diffuse + specular, 1);\n"
    "}\n";

typedef struct vertex {
    float position[3], normal[3], uv[2];
} vertex;

/// The objects that the picture needs.
typedef struct scene {
    GLuint program, vertex_array, buffers[2], texture;
} scene;

static bool open_context(EGLDisplay display, EGLSurface *surface) {
    // clang-format off
    const EGLint wanted[] = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT,
        EGL_RED_SIZE, 8, EGL_GREEN_SIZE, 8, EGL_BLUE_SIZE, 8, EGL_ALPHA_SIZE, 8,
        EGL_DEPTH_SIZE, 24, EGL_NONE,
    };
    // clang-format on
    EGLConfig configs[64];
    EGLint count = 0, red = 0, index = 0;
    if (!eglInitialize(display, NULL, NULL) ||
        !eglChooseConfig(display, wanted, configs, 64, &count))
        return false;
    // Deeper configurations sort first.
    while (index < count && eglGetConfigAttrib(display, configs[index], EGL_RED_SIZE, &red) &&
           red > 8)
        index++;
    if (index == count)
        return false;

    *surface = eglCreatePbufferSurface(display, configs[index],
                                       (EGLint[]){EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE});
    EGLContext context = eglCreateContext(display, configs[index], EGL_NO_CONTEXT,
                                          (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    return context && eglMakeCurrent(display, *surface, *surface, context);
}

static void attach(GLuint program, GLenum type, const char *source) {
    const GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    char log[1024] = "";
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    fputs(log, stderr);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint make_program(void) {
    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, vertex_source);
    attach(program, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(program);
    return program;
}

static vertex ring_vertex(int segment, int side) {
    const float u = (float)segment / SEGMENTS, v = (float)side / SIDES, tube = 0.36f;
    const float x = cosf(turn * u), y = sinf(turn * u), out = cosf(turn * v), up = sinf(turn * v);
    return (vertex){
        .position = {x * (1 + tube * out), y * (1 + tube * out), tube * up},
        .normal = {x * out, y * out, up},
        .uv = {6 * u, 2 * v},
    };
}

static void make_ring(scene *objects) {
    static vertex vertices[SEGMENTS + 1][SIDES + 1];
    static GLushort indices[SEGMENTS][SIDES][6];
    static const int corners[6] = {0, SIDES + 1, 1, 1, SIDES + 1, SIDES + 2};
    for (int segment = 0; segment <= SEGMENTS; segment++) {
        for (int side = 0; side <= SIDES; side++) {
            vertices[segment][side] = ring_vertex(segment, side);
            for (int i = 0; i < 6 && segment < SEGMENTS && side < SIDES; i++)
                indices[segment][side][i] = (GLushort)(segment * (SIDES + 1) + side + corners[i]);
        }
    }
    glGenVertexArrays(1, &objects->vertex_array);
    glBindVertexArray(objects->vertex_array);
    glGenBuffers(2, objects->buffers);
    glBindBuffer(GL_ARRAY_BUFFER, objects->buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, sizeof vertices, vertices, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, objects->buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);

    const size_t offsets[] = {offsetof(vertex, position), offsetof(vertex, normal),
                              offsetof(vertex, uv)};
    for (GLuint i = 0; i < 3; i++) {
        glEnableVertexAttribArray(i);
        glVertexAttribPointer(i, i < 2 ? 3 : 2, GL_FLOAT, GL_FALSE, sizeof(vertex),
                              (const void *)offsets[i]);
    }
}

static GLuint make_texture(void) {
    static GLubyte texels[TEXTURE_SIZE][TEXTURE_SIZE][3];
    for (int y = 0; y < TEXTURE_SIZE; y++) {
        for (int x = 0; x < TEXTURE_SIZE; x++) {
            const float wave =
                sinf(2 * turn * (float)x / TEXTURE_SIZE) * sinf(2 * turn * (float)y / TEXTURE_SIZE);
            for (int channel = 0; channel < 3; channel++)
                texels[y][x][channel] = (GLubyte)(195 + 60 * fmaxf(-1, fminf(1, 3 * wave)));
        }
    }
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, TEXTURE_SIZE, TEXTURE_SIZE, 0, GL_RGB, GL_UNSIGNED_BYTE,
                 texels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return texture;
}

static void draw(const scene *objects) {
    const float focal = 2.8f, near = 1, far = 10, c = cosf(0.7f), s = sinf(0.7f);
    const float projection[16] = {
        [0] = focal * HEIGHT / WIDTH,         [5] = focal,
        [10] = (far + near) / (near - far),   [11] = -1,
        [14] = 2 * far * near / (near - far),
    };
    const float rotation[9] = {1, 0, 0, 0, c, s, 0, -s, c};
    glUseProgram(objects->program);
    glUniformMatrix4fv(glGetUniformLocation(objects->program, "projection"), 1, GL_FALSE,
                       projection);
    glUniformMatrix3fv(glGetUniformLocation(objects->program, "rotation"), 1, GL_FALSE, rotation);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glClearColor(0.06f, 0.08f, 0.12f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawElementsInstanced(GL_TRIANGLES, INDEX_COUNT, GL_UNSIGNED_SHORT, NULL, 2);
}

static bool save(const char *path) {
    static GLubyte pixels[HEIGHT][WIDTH][4];
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    fprintf(file, "P6\n%d %d\n255\n", WIDTH, HEIGHT);
    for (int y = HEIGHT - 1; y >= 0; y--)
        for (int x = 0; x < WIDTH; x++)
            fwrite(pixels[y][x], 1, 3, file);
    const bool is_written = !ferror(file);
    return fclose(file) == 0 && is_written;
}

static void destroy(const scene *objects) {
    glDeleteProgram(objects->program);
    glDeleteVertexArrays(1, &objects->vertex_array);
    glDeleteBuffers(2, objects->buffers);
    glDeleteTextures(1, &objects->texture);
}

int main(int count, char **arguments) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLSurface surface;
    if (!open_context(display, &surface)) {
        fprintf(stderr, "no OpenGL ES 3.0 context: EGL error 0x%X\n", eglGetError());
        return 1;
    }
    printf("%s\n", glGetString(GL_RENDERER));

    scene objects = {.program = make_program(), .texture = make_texture()};
    make_ring(&objects);
    draw(&objects);
    const bool is_saved = count < 2 || save(arguments[1]);
    if (!is_saved)
        perror(arguments[1]);
    eglSwapBuffers(display, surface);
    destroy(&objects);

    const GLenum error = glGetError();
    if (error != GL_NO_ERROR)
        fprintf(stderr, "GL error 0x%X\n", error);
    eglReleaseThread();
    eglTerminate(display);
    return is_saved && error == GL_NO_ERROR ? 0 : 1;
}
