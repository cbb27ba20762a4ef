// Repeating on another driver what replay has just done on the fake one.
#include "replay/mirror.h"

#include "call_through.h"
#include "gl/debug/debug.h"
#include "gl/objects/program.h"
#include "gl/objects/vertex_array.h"
#include "gl_functions.h"
#include "observe/frames.h"
#include "record/state.h"

#include <stdio.h>

/// GLSL allows no longer identifier, but a uniform's name joins several.
enum {
    MAX_NAME_SIZE = 4096
};

/// A name; or with `within`, a location or a block index in the program of that name.
typedef struct translation_key {
    uint32_t scope, type, name, within, index;
} translation_key;

static translation_key name_key(const fakegl_context *context, fakegl_object_type type,
                                GLuint name) {
    return (translation_key){fakegl_ledger_scope(context, type), type, name};
}

static translation_key member_key(const fakegl_context *context, GLuint program,
                                  fakegl_scalar within, int64_t index) {
    translation_key key = name_key(context, FAKEGL_OBJECT_PROGRAM, program);
    key.within = within;
    key.index = (uint32_t)index;
    return key;
}

static int64_t recall(const fakegl_mirror *mirror, translation_key key, int64_t otherwise) {
    const uint64_t *known = assay_map_find(&mirror->translations, &key, sizeof key);
    return known ? (int64_t)*known : otherwise;
}

static assay_status remember(fakegl_mirror *mirror, translation_key key, int64_t value) {
    return assay_map_put(&mirror->translations, &key, sizeof key, (uint64_t)value)
               ? ASSAY_OK
               : assay_fail_memory(mirror->player.error);
}

void fakegl_mirror_close(fakegl_mirror *mirror) {
    fakegl_player_close(&mirror->player);
    assay_map_free(&mirror->translations);
}

/// Questions change nothing, and the driver's debug output would have no one to go to.
static bool is_needless(fakegl_call_id id) {
    const char *name = fakegl_functions[id].name;
    return strncmp(name, "glGet", strlen("glGet")) == 0 || strstr(name, "Debug") ||
           strstr(name, "Label") || fakegl_functions[id].flags & FAKEGL_FLAG_TESTS_NAME;
}

/// The function that makes names of a type that binding can also bring into being.
static fakegl_call_id generator_of(fakegl_object_type type) {
    switch (type) {
    case FAKEGL_OBJECT_BUFFER: return FAKEGL_CALL_GEN_BUFFERS;
    case FAKEGL_OBJECT_TEXTURE: return FAKEGL_CALL_GEN_TEXTURES;
    case FAKEGL_OBJECT_FRAMEBUFFER: return FAKEGL_CALL_GEN_FRAMEBUFFERS;
    case FAKEGL_OBJECT_RENDERBUFFER: return FAKEGL_CALL_GEN_RENDERBUFFERS;
    default: return FAKEGL_CALL_COUNT;
    }
}

static assay_status translate_name(fakegl_mirror *mirror, const fakegl_context *context,
                                   fakegl_object_type type, int64_t *name) {
    const translation_key key = name_key(context, type, (GLuint)*name);
    const fakegl_call_id generator = generator_of(type);
    *name = recall(mirror, key, 0);
    if (*name || !key.name || generator == FAKEGL_CALL_COUNT)
        return ASSAY_OK;
    GLuint fresh = 0;
    ((PFNGLGENBUFFERSPROC)mirror->player.gl[generator])(1, &fresh);
    *name = fresh;
    return remember(mirror, key, fresh);
}

/// glGen* and glDelete*, whose arguments are a count and the names.
static assay_status repeat_for_names(fakegl_mirror *mirror, const fakegl_context *context,
                                     fakegl_call_id id, const fakegl_argument *arguments) {
    const fakegl_function *function = &fakegl_functions[id];
    const GLuint *names = arguments[1].pointer;
    for (int64_t i = 0; names && i < arguments[0].integer; i++) {
        const translation_key key = name_key(context, function->parameters[1].object, names[i]);
        GLuint name = (GLuint)recall(mirror, key, 0);
        function->invoke(mirror->player.gl[id],
                         (fakegl_argument[]){{.integer = 1}, {.pointer = &name}});
        if (function->flags & FAKEGL_FLAG_DELETES)
            assay_map_remove(&mirror->translations, &key, sizeof key);
        else
            ASSAY_TRY(remember(mirror, key, name));
    }
    return ASSAY_OK;
}

static GLint program_count(fakegl_context *context, GLuint program, GLenum name) {
    GLint count = 0;
    fakegl_gl_get_programiv(context, program, name, &count);
    return count;
}

/// Gives attributes the fake's locations, so that those need no translation.
static void bind_attributes(fakegl_mirror *mirror, fakegl_context *context, GLuint program,
                            GLuint twin) {
    for (GLint i = 0; i < program_count(context, program, GL_ACTIVE_ATTRIBUTES); i++) {
        char name[MAX_NAME_SIZE];
        GLint size;
        GLenum type;
        fakegl_gl_get_active_attrib(context, program, i, sizeof name, NULL, &size, &type, name);
        const GLint location = fakegl_gl_get_attrib_location(context, program, name);
        if (location >= 0)
            fakegl_call_bind_attrib_location(mirror->player.gl, twin, location, name);
    }
}

static assay_status match_uniform(fakegl_mirror *mirror, fakegl_context *context, GLuint program,
                                  GLuint twin, GLuint index) {
    char name[MAX_NAME_SIZE + sizeof "[2147483647]"];
    GLint size;
    GLenum type;
    fakegl_gl_get_active_uniform(context, program, index, MAX_NAME_SIZE, NULL, &size, &type, name);
    char *subscript = strrchr(name, '[');
    for (GLint element = 0; element < size; element++) {
        if (element > 0 && subscript)
            snprintf(subscript, sizeof "[2147483647]", "[%d]", element);
        const GLint location = fakegl_gl_get_uniform_location(context, program, name);
        if (location >= 0)
            ASSAY_TRY(remember(mirror,
                               member_key(context, program, FAKEGL_SCALAR_LOCATION, location),
                               fakegl_call_get_uniform_location(mirror->player.gl, twin, name)));
    }
    return ASSAY_OK;
}

static assay_status match_blocks(fakegl_mirror *mirror, fakegl_context *context, GLuint program,
                                 GLuint twin) {
    const GLint count = fakegl_knows(context, GL_ACTIVE_UNIFORM_BLOCKS)
                            ? program_count(context, program, GL_ACTIVE_UNIFORM_BLOCKS)
                            : 0;
    for (GLint i = 0; i < count; i++) {
        char name[MAX_NAME_SIZE];
        fakegl_gl_get_active_uniform_block_name(context, program, i, sizeof name, NULL, name);
        ASSAY_TRY(remember(mirror, member_key(context, program, FAKEGL_SCALAR_BLOCK_INDEX, i),
                           fakegl_call_get_uniform_block_index(mirror->player.gl, twin, name)));
    }
    return ASSAY_OK;
}

static assay_status link_program(fakegl_mirror *mirror, fakegl_context *context, GLuint program) {
    if (!program_count(context, program, GL_LINK_STATUS))
        return ASSAY_OK;
    const GLuint twin =
        (GLuint)recall(mirror, name_key(context, FAKEGL_OBJECT_PROGRAM, program), 0);
    bind_attributes(mirror, context, program, twin);
    fakegl_call_link_program(mirror->player.gl, twin);
    GLint is_linked = GL_FALSE;
    fakegl_call_get_programiv(mirror->player.gl, twin, GL_LINK_STATUS, &is_linked);
    if (!is_linked) {
        char log[FAKEGL_TEXT_SIZE] = "";
        fakegl_call_get_program_info_log(mirror->player.gl, twin, sizeof log, NULL, log);
        return assay_fail(mirror->player.error, ASSAY_ERROR_SHADER,
                          "the driver does not link program %u: %s", program, log);
    }
    for (GLint i = 0; i < program_count(context, program, GL_ACTIVE_UNIFORMS); i++)
        ASSAY_TRY(match_uniform(mirror, context, program, twin, i));
    return match_blocks(mirror, context, program, twin);
}

static assay_status translate(fakegl_mirror *mirror, const fakegl_context *context,
                              const fakegl_function *function, const fakegl_argument *arguments,
                              fakegl_argument *translated) {
    for (size_t i = 0; i < function->parameter_count; i++) {
        const fakegl_parameter *parameter = &function->parameters[i];
        const fakegl_scalar scalar = parameter->scalar;
        translated[i] = arguments[i];
        if (parameter->shape != FAKEGL_SHAPE_VALUE)
            continue;
        if (parameter->object != FAKEGL_OBJECT_NONE) {
            ASSAY_TRY(translate_name(mirror, context, parameter->object, &translated[i].integer));
        } else if (scalar == FAKEGL_SCALAR_LOCATION || scalar == FAKEGL_SCALAR_BLOCK_INDEX) {
            const GLuint program = scalar == FAKEGL_SCALAR_LOCATION
                                       ? fakegl_object_name(context->program)
                                       : (GLuint)arguments[0].integer;
            translated[i].integer =
                recall(mirror, member_key(context, program, scalar, arguments[i].integer), -1);
        }
    }
    return ASSAY_OK;
}

assay_status fakegl_mirror_call(fakegl_mirror *mirror, fakegl_context *context, fakegl_call_id id,
                                const fakegl_argument *arguments, fakegl_argument result) {
    const fakegl_function *function = &fakegl_functions[id];
    if (is_needless(id))
        return ASSAY_OK;
    if (!mirror->player.gl[id])
        return assay_fail(mirror->player.error, ASSAY_ERROR_UNSUPPORTED, "the driver lacks %s",
                          function->registry_name);
    if (id == FAKEGL_CALL_LINK_PROGRAM)
        return link_program(mirror, context, (GLuint)arguments[0].integer);
    if (function->parameter_count == 2 && function->parameters[1].object != FAKEGL_OBJECT_NONE &&
        function->parameters[1].shape != FAKEGL_SHAPE_VALUE)
        return repeat_for_names(mirror, context, id, arguments);

    fakegl_argument translated[FAKEGL_MAX_ARGUMENTS];
    ASSAY_TRY(translate(mirror, context, function, arguments, translated));
    // The program waited for the fake's fences, which say nothing of where this driver has got to.
    if (id == FAKEGL_CALL_MAP_BUFFER_RANGE)
        translated[3].integer &= ~GL_MAP_UNSYNCHRONIZED_BIT;
    const fakegl_argument made = function->invoke(mirror->player.gl[id], translated);
    if (id == FAKEGL_CALL_DELETE_SYNC) {
        const translation_key key =
            name_key(context, FAKEGL_OBJECT_SYNC, (GLuint)arguments[0].integer);
        assay_map_remove(&mirror->translations, &key, sizeof key);
    }
    if (function->result.object == FAKEGL_OBJECT_NONE)
        return ASSAY_OK;
    return remember(mirror, name_key(context, function->result.object, (GLuint)result.integer),
                    made.integer);
}

static GLint get_integer(const fakegl_mirror *mirror, GLenum name) {
    GLint value = 0;
    fakegl_call_get_integerv(mirror->player.gl, name, &value);
    return value;
}

void fakegl_mirror_client_array(fakegl_mirror *mirror, fakegl_context *context, GLuint location) {
    const fakegl_attribute *array = &context->vertex_array->attributes[location];
    const GLint bound = get_integer(mirror, GL_ARRAY_BUFFER_BINDING);
    fakegl_call_bind_buffer(mirror->player.gl, GL_ARRAY_BUFFER, 0);
    if (array->is_integer)
        fakegl_call_vertex_attrib_i_pointer(mirror->player.gl, location, array->size, array->type,
                                            array->stride, array->pointer);
    else
        fakegl_call_vertex_attrib_pointer(mirror->player.gl, location, array->size, array->type,
                                          array->is_normalized, array->stride, array->pointer);
    fakegl_call_bind_buffer(mirror->player.gl, GL_ARRAY_BUFFER, bound);
}

void fakegl_mirror_write_mapped(fakegl_mirror *mirror, GLenum target, uint64_t offset,
                                const void *bytes, size_t size) {
    void *mapped = NULL;
    fakegl_call_get_buffer_pointerv(mirror->player.gl, target, GL_BUFFER_MAP_POINTER, &mapped);
    if (mapped)
        memcpy((uint8_t *)mapped + offset, bytes, size);
}

assay_status fakegl_mirror_write_buffer(fakegl_mirror *mirror, const fakegl_context *context,
                                        GLuint name, uint64_t offset, const void *bytes,
                                        size_t size) {
    int64_t twin = name;
    ASSAY_TRY(translate_name(mirror, context, FAKEGL_OBJECT_BUFFER, &twin));
    const GLint bound = get_integer(mirror, GL_ARRAY_BUFFER_BINDING);
    fakegl_call_bind_buffer(mirror->player.gl, GL_ARRAY_BUFFER, (GLuint)twin);
    fakegl_call_buffer_sub_data(mirror->player.gl, GL_ARRAY_BUFFER, (GLintptr)offset,
                                (GLsizeiptr)size, bytes);
    fakegl_call_bind_buffer(mirror->player.gl, GL_ARRAY_BUFFER, bound);
    return ASSAY_OK;
}

/// Reads tight rows into the image, and leaves the pack state as it was.
static void read_pixels(const fakegl_mirror *mirror, assay_image *image) {
    static const GLenum modes[] = {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS,
                                   GL_PACK_SKIP_PIXELS};
    GLint saved[ASSAY_COUNT(modes)];
    const GLint buffer = get_integer(mirror, GL_PIXEL_PACK_BUFFER_BINDING);
    for (size_t i = 0; i < ASSAY_COUNT(modes); i++) {
        saved[i] = get_integer(mirror, modes[i]);
        fakegl_call_pixel_storei(mirror->player.gl, modes[i], modes[i] == GL_PACK_ALIGNMENT);
    }
    fakegl_call_bind_buffer(mirror->player.gl, GL_PIXEL_PACK_BUFFER, 0);
    fakegl_call_read_pixels(mirror->player.gl, 0, 0, image->width, image->height, GL_RGBA,
                            GL_UNSIGNED_BYTE, image->pixels);
    fakegl_call_bind_buffer(mirror->player.gl, GL_PIXEL_PACK_BUFFER, buffer);
    for (size_t i = 0; i < ASSAY_COUNT(modes); i++)
        fakegl_call_pixel_storei(mirror->player.gl, modes[i], saved[i]);
}

assay_status fakegl_mirror_read_frame(fakegl_mirror *mirror, fakegl_frame_end how,
                                      assay_image *image) {
    const GLint bound = get_integer(mirror, GL_READ_FRAMEBUFFER_BINDING);
    const GLint source = how == FAKEGL_FRAME_END_SWAP ? 0
                         : how == FAKEGL_FRAME_END_FINISH
                             ? get_integer(mirror, GL_DRAW_FRAMEBUFFER_BINDING)
                             : bound;
    fakegl_call_bind_framebuffer(mirror->player.gl, GL_READ_FRAMEBUFFER, source);
    fakegl_call_get_error(mirror->player.gl);
    read_pixels(mirror, image);
    const GLenum error = fakegl_call_get_error(mirror->player.gl);
    fakegl_call_bind_framebuffer(mirror->player.gl, GL_READ_FRAMEBUFFER, bound);
    if (error != GL_NO_ERROR)
        return assay_fail(mirror->player.error, ASSAY_ERROR_DEVICE,
                          "the driver cannot read the frame as RGBA8 (GL error 0x%04X)", error);
    fakegl_flip_rows(image);
    return ASSAY_OK;
}
