// Shader and program objects.
#pragma once

#include "gl/context.h"

/// A shader object.
typedef struct fakegl_shader {
    fakegl_object object;
    raster_stage stage;
    char *source;                       ///< NULL until one is given.
    const fakegl_glsl_shader *compiled; ///< The outcome of the last compilation, or NULL.
} fakegl_shader;

/// What a successful link leaves to draw with.
typedef struct fakegl_executable {
    const fakegl_glsl_program *code; ///< NULL if no link has succeeded.
    raster_pipeline *pipeline;
    uint32_t *words; ///< The default uniform block.
    GLuint block_bindings[RASTER_TEXEL_BLOCK - 1];
    GLenum feedback_mode;
    uint32_t attributes_read; ///< A bit for each location that the vertex shader reads.
    uint32_t samplers_read;   ///< A bit for each sampler slot that either stage may look up.
    bool samplers_agree;      ///< Known to be true since the last change to a sampler uniform.
} fakegl_executable;

struct fakegl_program {
    fakegl_object object;
    fakegl_shader *shaders[2]; ///< By stage.
    /// A link that fails leaves this as it was, and a context that has it in use goes on drawing.
    fakegl_executable executable;
    char *log;
    bool is_linked;
    bool is_validated;
    bool wants_binary;
    uint32_t feedback_users; ///< Transform feedback objects that are active with it.
    uint32_t share;          ///< What fakegl_share_of last gave for it.

    // For the next link.
    ASSAY_ARRAY(fakegl_glsl_binding) bindings;
    ASSAY_ARRAY(char *) feedback_names;
    GLenum feedback_mode;
};

extern const fakegl_object_class fakegl_shader_class;
extern const fakegl_object_class fakegl_program_class;

/// The shader or the program, as `class` says, of this name. NULL after GL_INVALID_OPERATION if the
/// name is of the other kind, or after GL_INVALID_VALUE if it is neither.
void *fakegl_find_shader_or_program(fakegl_context *context, const fakegl_object_class *class,
                                    GLuint name);

/// The program of this name. NULL after an error.
fakegl_program *fakegl_find_program(fakegl_context *context, GLuint name);

/// The same, for a call that needs the last link to have succeeded.
fakegl_program *fakegl_find_linked_program(fakegl_context *context, GLuint name);

/// What the program's last link found; nothing, if it failed.
const fakegl_glsl_program *fakegl_program_interface(const fakegl_program *program);

/// A texture unit that samplers of different types are set to, which no draw allows; or -1.
int fakegl_contested_unit(fakegl_executable *executable);
