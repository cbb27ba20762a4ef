/// What the workloads share. Nothing here knows Assay: this is anyone's GLES 3.0 program.
#pragma once

#include <GLES3/gl3.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/// One way of writing a sprite shader.
typedef struct sprite_style {
    const char *name;
    const char *fragment_source;
    bool instanced;
    bool premultiplied_texels, premultiplied_output;
    int texture_count;
} sprite_style;

/// The styles that the 2D workloads come in.
extern const sprite_style sprite_styles[5];

/// What a workload is asked to draw.
typedef struct settings {
    int width, height;
    float load; ///< Scales the number of sprites, draws or triangles.
    const sprite_style *style;
    const void *variant; ///< That of the workload.
} settings;

/// A scene. `prepare` leaves its objects bound, and `draw` relies on that.
typedef struct workload {
    const char *name;
    int width, height;
    void (*prepare)(const settings *with);
    void (*draw)(const settings *with, int frame);
    const void *variant; ///< What sets it apart from others with the same functions.
    bool has_depth;
} workload;

/// The workloads of the performance page, and the least frame that there is.
extern const workload field_workload, swarm_workload, particles_workload, tiles_workload,
    ui_workload, blur_workload, alu_workload, mesh_workload, bones_workload, pbr_workload,
    start_workload;
extern const workload loop_workloads[8], format_workloads[18];

/// Prints a message and ends the program.
_Noreturn void die(const char *message);

/// Zeroed memory, or the end of the program.
void *allocate(size_t count, size_t size);

/// The next number of a fixed sequence, from 0 up to `bound`.
static inline uint32_t random_below(uint32_t *state, uint32_t bound) {
    *state = *state * 1664525u + 1013904223u;
    return (uint32_t)((uint64_t)*state * bound >> 32);
}

/// A direction.
typedef struct rotation {
    float cosine, sine;
} rotation;

/// The direction at a fraction of a whole turn, the same with every libm.
rotation rotation_of(double turns);

/// Compiles, links and uses a program.
GLuint use_program(const char *vertex_source, const char *fragment_source);

/// The same, with lines of `defines` after the first line of the fragment shader.
GLuint use_program_with(const char *vertex_source, const char *defines,
                        const char *fragment_source);

/// A uniform of the current program.
GLint uniform(const char *name);

/// Makes and binds a buffer.
GLuint make_buffer(GLenum target, size_t size, const void *data);

/// Points an attribute at floats in the bound array buffer.
void point_at_floats(GLuint location, GLint count, size_t stride, size_t offset, GLuint divisor);

/// Feeds location 0 the corners of the unit square, as a strip.
void bind_unit_square(void);

/// Draws the unit square, with the uniform `u_time` set for the frame.
void draw_screen(const settings *with, int frame);

/// Makes and binds a framebuffer of one new texture, which is bound to the active unit.
GLuint make_framebuffer(GLenum attachment, GLenum format, int width, int height, GLint filter);

/// Makes a clamped RGBA8 texture, bound to the active unit. `texels` may be NULL.
GLuint make_texture(int width, int height, GLint filter, const void *texels);

/// Makes a square texture of `cells` by `cells` patterned discs with soft edges. Outside the discs
/// it is clear, but for the first `solid_rows` rows of cells.
GLuint make_atlas(int size, int cells, int solid_rows, bool premultiplied, GLint filter,
                  uint32_t seed);

/// Uses a style's fragment shader with `vertex_source`, and sets its uniforms and blending.
void use_style(const settings *with, const char *vertex_source, bool additive);
