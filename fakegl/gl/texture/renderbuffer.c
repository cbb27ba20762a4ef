// Renderbuffer objects, and the buffers of surfaces, which are renderbuffers without names.
#include "base/memory.h"
#include "gl/texture/specify.h"
#include "gl/texture/state.h"
#include "gl_functions.h"

static void unbind(fakegl_context *context, fakegl_object *object) {
    fakegl_renderbuffer **slot = &context->textures->renderbuffer;
    if (*slot == (fakegl_renderbuffer *)object)
        *slot = fakegl_object_rebind(*slot, NULL);
    fakegl_detach_from_bound(context, object);
}

static void finalize(fakegl_object *object) {
    fakegl_storage_destroy(object->gpu, &((fakegl_renderbuffer *)object)->storage);
}

const fakegl_object_class fakegl_renderbuffer_class = {
    .type = FAKEGL_OBJECT_RENDERBUFFER,
    .size = sizeof(fakegl_renderbuffer),
    .unbind = unbind,
    .finalize = finalize,
};

static bool check_target(fakegl_context *context, GLenum target) {
    return target == GL_RENDERBUFFER || fakegl_invalid_enum(context, target, "renderbuffer target");
}

static fakegl_renderbuffer *bound_renderbuffer(fakegl_context *context, GLenum target) {
    if (!check_target(context, target))
        return NULL;
    if (!context->textures->renderbuffer)
        fakegl_error(context, GL_INVALID_OPERATION, "no renderbuffer is bound");
    return context->textures->renderbuffer;
}

static const fakegl_format *find_renderable(fakegl_context *context, GLenum name) {
    const fakegl_format *format =
        fakegl_format_find(context, name == GL_BGRA_EXT ? GL_BGRA8_EXT : name);
    if (format && fakegl_format_is_renderable(context, format))
        return format;
    fakegl_invalid_enum(context, name, "renderable format");
    return NULL;
}

static GLint most_samples(const fakegl_context *context, const fakegl_format *format) {
    return raster_format_is_integer(fakegl_format_info(format)) ? 0 : context->limits.samples;
}

void fakegl_gl_gen_renderbuffers(fakegl_context *context, GLsizei n, GLuint *renderbuffers) {
    fakegl_objects_generate(context, &fakegl_renderbuffer_class, n, renderbuffers);
}

void fakegl_gl_delete_renderbuffers(fakegl_context *context, GLsizei n,
                                    const GLuint *renderbuffers) {
    fakegl_objects_delete(context, &fakegl_renderbuffer_class, n, renderbuffers);
}

GLboolean fakegl_gl_is_renderbuffer(fakegl_context *context, GLuint renderbuffer) {
    return fakegl_object_exists(context, &fakegl_renderbuffer_class, renderbuffer);
}

void fakegl_gl_bind_renderbuffer(fakegl_context *context, GLenum target, GLuint renderbuffer) {
    if (!check_target(context, target))
        return;
    fakegl_renderbuffer *object =
        renderbuffer
            ? fakegl_object_find_or_create(context, &fakegl_renderbuffer_class, renderbuffer)
            : NULL;
    fakegl_renderbuffer **slot = &context->textures->renderbuffer;
    if (object || !renderbuffer)
        *slot = fakegl_bind(context, *slot, object);
}

static bool check_size(fakegl_context *context, const fakegl_format *format, raster_box size,
                       GLsizei samples) {
    const GLint most = context->limits.texture_size;
    if (size.width < 0 || size.height < 0 || size.width > most || size.height > most)
        return fakegl_error(context, GL_INVALID_VALUE, "the size %dx%d is outside 0 to %d",
                            size.width, size.height, most);
    if (samples < 0 || samples > most_samples(context, format))
        return fakegl_error(context, samples < 0 ? GL_INVALID_VALUE : GL_INVALID_OPERATION,
                            "%d samples are outside 0 to %d for %s", samples,
                            most_samples(context, format), fakegl_enum_text(format->name));
    return true;
}

static void give_storage(fakegl_context *context, GLenum target, GLsizei samples,
                         GLenum internal_format, raster_box size) {
    fakegl_renderbuffer *renderbuffer = bound_renderbuffer(context, target);
    const fakegl_format *format = renderbuffer ? find_renderable(context, internal_format) : NULL;
    fakegl_storage storage;
    if (!format || !check_size(context, format, size, samples) ||
        !fakegl_allocate_storage(context, format, size, samples ? RASTER_MULTISAMPLE_COUNT : 1,
                                 &storage))
        return;
    storage.is_unsized = internal_format != format->name;
    fakegl_storage_destroy(context->gpu, &renderbuffer->storage);
    renderbuffer->storage = storage;
    fakegl_ledger_resize(&renderbuffer->object.record, fakegl_storage_bytes(&storage));
}

void fakegl_gl_renderbuffer_storage(fakegl_context *context, GLenum target, GLenum internalformat,
                                    GLsizei width, GLsizei height) {
    give_storage(context, target, 0, internalformat, (raster_box){0, 0, 0, width, height, 1});
}

void fakegl_gl_renderbuffer_storage_multisample(fakegl_context *context, GLenum target,
                                                GLsizei samples, GLenum internalformat,
                                                GLsizei width, GLsizei height) {
    give_storage(context, target, samples, internalformat, (raster_box){0, 0, 0, width, height, 1});
}

static GLenum internal_format_of(const fakegl_storage *storage) {
    if (!storage->format)
        return GL_RGBA4;
    return storage->is_unsized ? storage->format->format : storage->format->name;
}

void fakegl_gl_get_renderbuffer_parameteriv(fakegl_context *context, GLenum target, GLenum pname,
                                            GLint *params) {
    const fakegl_renderbuffer *renderbuffer = bound_renderbuffer(context, target);
    if (!renderbuffer)
        return;
    const fakegl_storage *storage = &renderbuffer->storage;
    if (pname >= GL_RENDERBUFFER_RED_SIZE && pname <= GL_RENDERBUFFER_STENCIL_SIZE)
        *params = fakegl_format_bits(storage->format, pname - GL_RENDERBUFFER_RED_SIZE);
    else if (pname == GL_RENDERBUFFER_WIDTH)
        *params = storage->image.width;
    else if (pname == GL_RENDERBUFFER_HEIGHT)
        *params = storage->image.height;
    else if (pname == GL_RENDERBUFFER_INTERNAL_FORMAT)
        *params = (GLint)internal_format_of(storage);
    else if (pname == GL_RENDERBUFFER_SAMPLES && fakegl_knows(context, pname))
        *params = fakegl_storage_samples(storage);
    else
        fakegl_invalid_enum(context, pname, "renderbuffer parameter");
}

void fakegl_gl_get_internalformativ(fakegl_context *context, GLenum target, GLenum internalformat,
                                    GLenum pname, GLsizei count, GLint *params) {
    if (!check_target(context, target))
        return;
    // The unsized RGB and RGBA are colour-renderable too, though only as textures.
    const fakegl_format *format =
        internalformat == GL_RGB || internalformat == GL_RGBA
            ? fakegl_format_find_unsized(context, internalformat, GL_UNSIGNED_BYTE)
            : find_renderable(context, internalformat);
    if (!format)
        return;
    if (pname != GL_NUM_SAMPLE_COUNTS && pname != GL_SAMPLES)
        fakegl_invalid_enum(context, pname, "property of an internal format");
    else if (count < 0)
        fakegl_error(context, GL_INVALID_VALUE, "the room for %d values is negative", count);
    else if (count > 0 && pname == GL_NUM_SAMPLE_COUNTS)
        *params = most_samples(context, format) != 0;
    else if (count > 0 && most_samples(context, format) != 0)
        *params = most_samples(context, format);
}

// Surfaces

static GLenum surface_color_format(const fakegl_surface_facts *facts) {
    if (facts->srgb)
        return facts->alpha_bits != 0 ? GL_SRGB8_ALPHA8 : GL_SRGB8;
    if (facts->alpha_bits != 0)
        return GL_RGBA8;
    return facts->red_bits <= 5 && facts->green_bits <= 6 && facts->blue_bits <= 5 ? GL_RGB565
                                                                                   : GL_RGB8;
}

static GLenum surface_depth_stencil_format(const fakegl_surface_facts *facts) {
    if (facts->stencil_bits != 0)
        return facts->depth_bits != 0 ? GL_DEPTH24_STENCIL8 : GL_STENCIL_INDEX8;
    if (facts->depth_bits == 0)
        return GL_NONE;
    return facts->depth_bits <= 16 ? GL_DEPTH_COMPONENT16 : GL_DEPTH_COMPONENT24;
}

static bool create_surface_buffer(fakegl_storage *storage, GLenum format,
                                  const fakegl_surface_facts *facts) {
    const raster_box size = {0, 0, 0, (int32_t)facts->width, (int32_t)facts->height, 1};
    return format == GL_NONE ||
           fakegl_storage_create(storage, fakegl_format_find(NULL, format), size,
                                 facts->samples > 1 ? RASTER_MULTISAMPLE_COUNT : 1);
}

fakegl_surface_buffers *fakegl_surface_buffers_create(const fakegl_surface_facts *facts) {
    fakegl_surface_buffers *buffers = ASSAY_NEW(fakegl_surface_buffers);
    if (!buffers)
        return NULL;
    if (create_surface_buffer(&buffers->color, surface_color_format(facts), facts) &&
        create_surface_buffer(&buffers->depth_stencil, surface_depth_stencil_format(facts), facts))
        return buffers;
    raster_image_destroy(&buffers->color.image);
    assay_free(buffers);
    return NULL;
}

void fakegl_surface_buffers_destroy(fakegl_gpu *gpu, fakegl_surface_buffers *buffers) {
    if (!buffers)
        return;
    fakegl_storage_destroy(gpu, &buffers->color);
    fakegl_storage_destroy(gpu, &buffers->depth_stencil);
    assay_free(buffers);
}

void fakegl_set_surfaces(fakegl_context *context, fakegl_surface_buffers *draw,
                         fakegl_surface_buffers *read) {
    context->textures->draw.surface = draw;
    context->textures->read.surface = read;
}
