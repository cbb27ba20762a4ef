/// GL for renderers and features: the function table, a cache of the state that changes between
/// draws, and programs. Call these only while the engine has called you, so that the context is
/// current.
#pragma once

#include "assay/device.h"
#include "assay/gl_table.h"

/// The driver's entry points. The table lasts as long as the device.
ASSAY_API const assay_gl *assay_device_gl(const assay_device *device);

/// Reads GL's error flags, as is due after giving an object storage. `what` names that object.
/// Gives ASSAY_ERROR_MEMORY, ASSAY_ERROR_CONTEXT_LOST or ASSAY_ERROR_DEVICE.
ASSAY_API assay_status assay_device_check(assay_device *device, const char *what);

/// The kinds of GL object that the device can create and delete.
typedef enum assay_gl_object {
    ASSAY_GL_BUFFER,
    ASSAY_GL_TEXTURE,
    ASSAY_GL_VERTEX_ARRAY,
    ASSAY_GL_FRAMEBUFFER,
    ASSAY_GL_RENDERBUFFER,
} assay_gl_object;

/// The texture units that every driver has, and the one that uploads go through.
enum {
    ASSAY_TEXTURE_UNITS = 16,
    ASSAY_UPLOAD_UNIT = 0
};

/// Creates an object, labels it and leaves it bound: a buffer to GL_ARRAY_BUFFER, a texture to
/// ASSAY_UPLOAD_UNIT. A framebuffer is bound for reading, so that the open pass is not disturbed.
ASSAY_API GLuint assay_device_create_object(assay_device *device, assay_gl_object kind,
                                            const char *label);

/// Deletes `*name` unless it is 0, tells the cache, and sets it to 0.
ASSAY_API void assay_device_delete_object(assay_device *device, assay_gl_object kind, GLuint *name);

/// Binds a 2D texture to a unit, for drawing.
ASSAY_API void assay_device_bind_texture(assay_device *device, uint32_t unit, GLuint texture);

/// Binds a 2D texture to ASSAY_UPLOAD_UNIT and makes that unit active, for changing it.
ASSAY_API void assay_device_edit_texture(assay_device *device, GLuint texture);

/// Binds a vertex array.
ASSAY_API void assay_device_bind_vertex_array(assay_device *device, GLuint vertex_array);

/// Binds a buffer to GL_ARRAY_BUFFER.
ASSAY_API void assay_device_bind_array_buffer(assay_device *device, GLuint buffer);

/// Attributes that are interleaved in one buffer.
typedef struct assay_vertex_stream {
    GLuint buffer;
    /// In bytes.
    size_t offset;
    uint32_t stride;
    bool per_instance;
    /// Up to ASSAY_MAX_ATTRIBUTES, ended by a `count` of 0 if there are fewer.
    const assay_attribute *attributes;
} assay_vertex_stream;

/// Feeds the next draws from these streams and indices, through the device's own vertex array.
/// A location that no stream has reads (1, 1, 1, 1).
ASSAY_API void assay_device_set_vertex_input(assay_device *device,
                                             const assay_vertex_stream *streams, uint32_t count,
                                             GLuint index_buffer);

/// How premultiplied fragments are written.
typedef enum assay_blend_function {
    ASSAY_BLEND_FUNCTION_NORMAL,
    ASSAY_BLEND_FUNCTION_ADD,
    ASSAY_BLEND_FUNCTION_SUBTRACT,
    ASSAY_BLEND_FUNCTION_MULTIPLY,
    ASSAY_BLEND_FUNCTION_SCREEN,
    ASSAY_BLEND_FUNCTION_REPLACE, ///< Blending is off.
    /// These add and subtract the colour as far as the target is transparent.
    ASSAY_BLEND_FUNCTION_ADD_BEHIND,
    ASSAY_BLEND_FUNCTION_SUBTRACT_BEHIND,
} assay_blend_function;

/// The use of the depth buffer. Nearer or equal fragments pass.
typedef enum assay_depth {
    ASSAY_DEPTH_OFF,
    ASSAY_DEPTH_TEST,
    ASSAY_DEPTH_TEST_AND_WRITE,
} assay_depth;

/// Which triangles are dropped, by their winding in clip space.
typedef enum assay_cull {
    ASSAY_CULL_NONE,
    ASSAY_CULL_CLOCKWISE,
    ASSAY_CULL_COUNTERCLOCKWISE,
} assay_cull;

/// The fixed-function state of a draw. Zero suits 2D.
typedef struct assay_draw_state {
    assay_blend_function blend;
    assay_depth depth;
    assay_cull cull;
} assay_draw_state;

/// Sets that state.
ASSAY_API void assay_device_set_draw_state(assay_device *device, assay_draw_state state);

/// Forgets what the cache knows, and puts back the open pass and all that the engine takes for
/// granted. It is due after changing state through the table, before using the calls above again.
/// The engine does it after each flush and pass that does not promise to keep the cache true.
ASSAY_API void assay_device_restore_state(assay_device *device);

/// Asks the driver for its state, and fails with the first thing that is not as the cache has it or
/// as the engine takes for granted. It is slow, and meant for tests.
ASSAY_API assay_status assay_device_audit_state(assay_device *device);

// Programs

/// A linked program that remembers its uniforms. It does not outlive its context.
typedef struct assay_program assay_program;

/// The text that stands for `#include <name>`.
typedef struct assay_shader_include {
    const char *name;
    const char *source;
} assay_shader_include;

/// Describes a program.
typedef struct assay_program_desc {
    const char *label;
    /// GLSL ES 3.00. `#version 300 es` and high precision are supplied if they are missing.
    const char *vertex_source, *fragment_source;
    /// Lines that go first in both stages, such as `#define`s.
    const char *preamble;
    const assay_shader_include *includes;
    uint32_t include_count;
    /// The outputs that transform feedback writes, interleaved.
    const char *const *feedback_varyings;
    uint32_t feedback_varying_count;
    /// What the driver is to call it, and so its share of `gpu_work`. NULL is `label`.
    const char *debug_label;
} assay_program_desc;

/// Compiles and links. A failure names the label and the stage, with the driver's log.
ASSAY_API assay_status assay_program_create(assay_device *device, const assay_program_desc *desc,
                                            assay_program **program);

/// Deletes a program. Accepts NULL, and a program whose context was lost.
ASSAY_API void assay_program_destroy(assay_program *program);

/// Makes it the current program.
ASSAY_API void assay_program_use(assay_program *program);

/// Its GL name, for calls of your own such as glUniformBlockBinding.
ASSAY_API GLuint assay_program_name(const assay_program *program);

/// Sets a uniform of the current program, or the start of an array, from up to `count` values,
/// unless it has them already. Integers, booleans and samplers are converted; matrices are
/// column-major. A uniform that the program does not use is ignored.
ASSAY_API void assay_program_set(assay_program *program, const char *name, const float *values,
                                 uint32_t count);

/// Sets a scalar, or gives a sampler its unit.
static inline void assay_program_set_scalar(assay_program *program, const char *name, float value) {
    assay_program_set(program, name, &value, 1);
}
