// Gives a texture its levels: the checks that all such calls share, glTexStorage* and
// glGenerateMipmap.
#include "gl/texture/specify.h"

#include "gl/texture/state.h"
#include "gl_functions.h"

/// Storage for many images of a texture, made before any of them is replaced, so that a call which
/// runs out of memory changes nothing.
typedef struct batch {
    fakegl_texture_image images[RASTER_MAX_LEVELS * RASTER_CUBE_FACES];
    fakegl_storage storages[RASTER_MAX_LEVELS * RASTER_CUBE_FACES];
    size_t count;
} batch;

static fakegl_texture *find_layered_texture(fakegl_context *context, GLenum target) {
    if (target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY)
        return fakegl_bound_texture(context, target);
    fakegl_invalid_enum(context, target, "3D or array texture target");
    return NULL;
}

bool fakegl_find_image(fakegl_context *context, const fakegl_image_call *call,
                       fakegl_texture_image *image) {
    raster_texture_shape shape;
    *image = (fakegl_texture_image){.level = call->level};
    if (call->is_3d)
        image->texture = find_layered_texture(context, call->target);
    else if (fakegl_parse_image_target(context, call->target, &shape, &image->face))
        image->texture = fakegl_active_unit(context)->textures[shape];
    if (!image->texture || !fakegl_check_level(context, image->texture->shape, call->level))
        return false;

    const raster_box box = call->box;
    if (box.x < 0 || box.y < 0 || box.z < 0)
        return fakegl_error(context, GL_INVALID_VALUE, "the offset (%d, %d, %d) is negative", box.x,
                            box.y, box.z);
    if (box.width < 0 || box.height < 0 || box.layers < 0)
        return fakegl_error(context, GL_INVALID_VALUE, "the size %dx%dx%d is negative", box.width,
                            box.height, box.layers);
    return call->border == 0 ||
           fakegl_error(context, GL_INVALID_VALUE, "the border is %d, not 0", call->border);
}

bool fakegl_check_new_image(fakegl_context *context, const fakegl_image_call *call,
                            fakegl_texture_image image, const fakegl_format *format) {
    const raster_texture_shape shape = image.texture->shape;
    const raster_box box = call->box;
    const raster_box most =
        fakegl_level_size(shape, fakegl_largest_texture(context, shape), image.level);
    if (box.width > most.width || box.height > most.height || box.layers > most.layers)
        return fakegl_error(context, GL_INVALID_VALUE,
                            "the size %dx%dx%d is above the largest for level %d, %dx%dx%d",
                            box.width, box.height, box.layers, image.level, most.width, most.height,
                            most.layers);
    if (shape == RASTER_TEXTURE_CUBE && box.width != box.height)
        return fakegl_error(context, GL_INVALID_VALUE, "a cube's face of %dx%d is not square",
                            box.width, box.height);
    if (shape == RASTER_TEXTURE_3D && (format->compression || !fakegl_format_is_color(format)))
        return fakegl_error(context, GL_INVALID_OPERATION,
                            "a 3D texture cannot be compressed or hold depth");
    if (call->is_3d && format->name == GL_ETC1_RGB8_OES)
        return fakegl_error(context, GL_INVALID_OPERATION, "ETC1 is for 2D images only");
    return !fakegl_texture_is_immutable(image.texture) ||
           fakegl_error(context, GL_INVALID_OPERATION, "the texture's storage is immutable");
}

fakegl_storage *fakegl_find_region(fakegl_context *context, fakegl_texture_image image,
                                   raster_box box) {
    fakegl_storage *storage = fakegl_texture_storage(image);
    const raster_box size = fakegl_storage_box(storage);
    if (!storage->format) {
        fakegl_error(context, GL_INVALID_OPERATION, "the texture has no level %d", image.level);
        return NULL;
    }
    if (box.width > size.width - box.x || box.height > size.height - box.y ||
        box.layers > size.layers - box.z) {
        fakegl_error(context, GL_INVALID_VALUE,
                     "%dx%dx%d texels at (%d, %d, %d) reach outside the level, which is %dx%dx%d",
                     box.width, box.height, box.layers, box.x, box.y, box.z, size.width,
                     size.height, size.layers);
        return NULL;
    }
    return storage;
}

bool fakegl_allocate_storage(fakegl_context *context, const fakegl_format *format, raster_box box,
                             int32_t samples, fakegl_storage *storage) {
    return fakegl_allow_allocation(context, fakegl_format_bytes(format, box, samples)) &&
           (fakegl_storage_create(storage, format, box, samples) || fakegl_out_of_memory(context));
}

/// Replaces the images of a batch with new ones of `format`, in the chain in which level `base` has
/// `size`. False after GL_OUT_OF_MEMORY.
static bool replace_batch(fakegl_context *context, batch *made, const fakegl_format *format,
                          raster_box size, int32_t base) {
    raster_box sizes[ASSAY_COUNT(made->images)];
    uint64_t bytes = 0;
    for (size_t i = 0; i < made->count; i++) {
        const fakegl_texture_image image = made->images[i];
        sizes[i] = fakegl_level_size(image.texture->shape, size, image.level - base);
        bytes += fakegl_format_bytes(format, sizes[i], 1);
    }
    if (made->count != 0 && !fakegl_allow_allocation(context, bytes))
        return false;
    for (size_t i = 0; i < made->count; i++) {
        if (!fakegl_storage_create(&made->storages[i], format, sizes[i], 1)) {
            while (i > 0)
                fakegl_storage_destroy(context->gpu, &made->storages[--i]);
            return fakegl_out_of_memory(context);
        }
    }
    for (size_t i = 0; i < made->count; i++)
        fakegl_texture_replace(made->images[i], &made->storages[i]);
    return true;
}

// glTexStorage*

static bool check_storage(fakegl_context *context, fakegl_texture *texture, GLsizei levels,
                          const fakegl_format *format, const fakegl_image_call *call) {
    const raster_box size = call->box;
    if (levels < 1 || size.width < 1 || size.height < 1 || size.layers < 1)
        return fakegl_error(context, GL_INVALID_VALUE, "%d levels of %dx%dx%d hold no texel",
                            levels, size.width, size.height, size.layers);
    if (!fakegl_check_new_image(context, call, (fakegl_texture_image){.texture = texture}, format))
        return false;
    if (levels > fakegl_chain_length(texture->shape, size))
        return fakegl_error(context, GL_INVALID_OPERATION, "this size has %d levels, not %d",
                            fakegl_chain_length(texture->shape, size), levels);
    return fakegl_object_name(texture) != 0 ||
           fakegl_error(context, GL_INVALID_OPERATION, "texture 0 cannot have immutable storage");
}

static void make_immutable(fakegl_context *context, fakegl_texture *texture, GLsizei levels,
                           GLenum internal_format, const fakegl_image_call *call) {
    const fakegl_format *format = fakegl_format_find(context, internal_format);
    if (!format || format->name == GL_STENCIL_INDEX8) {
        fakegl_invalid_enum(context, internal_format, "sized internal format of textures");
        return;
    }
    if (!check_storage(context, texture, levels, format, call))
        return;
    const int32_t faces = fakegl_texture_faces(texture);
    batch made = {.count = (size_t)levels * (size_t)faces};
    for (int32_t i = 0; i < levels * faces; i++)
        made.images[i] = (fakegl_texture_image){texture, i / faces, i % faces};
    if (!replace_batch(context, &made, format, call->box, 0))
        return;
    for (int32_t i = levels * faces; i < RASTER_MAX_LEVELS * faces; i++)
        fakegl_texture_replace((fakegl_texture_image){texture, i / faces, i % faces},
                               &(fakegl_storage){0});
    texture->parameters[FAKEGL_PARAMETER_IMMUTABLE_FORMAT].i = GL_TRUE;
    texture->parameters[FAKEGL_PARAMETER_IMMUTABLE_LEVELS].i = levels;
}

void fakegl_gl_tex_storage2d(fakegl_context *context, GLenum target, GLsizei levels,
                             GLenum internalformat, GLsizei width, GLsizei height) {
    if (target == GL_TEXTURE_2D || target == GL_TEXTURE_CUBE_MAP)
        make_immutable(context, fakegl_bound_texture(context, target), levels, internalformat,
                       &(fakegl_image_call){.box = {0, 0, 0, width, height, 1}});
    else
        fakegl_invalid_enum(context, target, "2D or cube texture target");
}

void fakegl_gl_tex_storage3d(fakegl_context *context, GLenum target, GLsizei levels,
                             GLenum internalformat, GLsizei width, GLsizei height, GLsizei depth) {
    fakegl_texture *texture = find_layered_texture(context, target);
    if (texture)
        make_immutable(context, texture, levels, internalformat,
                       &(fakegl_image_call){.is_3d = true, .box = {0, 0, 0, width, height, depth}});
}

// glGenerateMipmap

static bool can_generate_from(const fakegl_context *context, const fakegl_storage *base) {
    const fakegl_format *format = base->format;
    return fakegl_format_is_color(format) &&
           !raster_format_is_integer(fakegl_format_info(format)) &&
           (base->is_unsized || fakegl_format_is_renderable(context, format) ||
            fakegl_format_info(format)->luminance || format->format == GL_ALPHA);
}

static void generate_levels(fakegl_context *context, fakegl_texture *texture,
                            fakegl_level_range levels) {
    const fakegl_storage *base =
        fakegl_texture_storage((fakegl_texture_image){texture, levels.base, 0});
    const int32_t faces = fakegl_texture_faces(texture);
    const int32_t first = (levels.base + 1) * faces;
    const int32_t end = ASSAY_MIN(levels.last + 1, RASTER_MAX_LEVELS) * faces;
    batch made = {.count = 0};
    for (int32_t i = first; i < end; i++) {
        const fakegl_texture_image image = {texture, i / faces, i % faces};
        if (!fakegl_texture_image_fits(image, levels.base))
            made.images[made.count++] = image;
    }
    if (!replace_batch(context, &made, base->format, fakegl_storage_box(base), levels.base))
        return;
    for (int32_t i = first; i < end; i++) {
        fakegl_storage *smaller = &texture->storages[i];
        const fakegl_storage *larger = &texture->storages[i - faces];
        raster_downsample(context->raster, fakegl_storage_write(context->gpu, smaller),
                          fakegl_storage_read(context->gpu, larger));
        const raster_box box = fakegl_storage_box(smaller);
        fakegl_count_resampling(context, (uint64_t)box.width * box.height * box.layers, 4);
        smaller->is_unsized = larger->is_unsized;
        smaller->is_written = larger->is_written;
    }
}

void fakegl_gl_generate_mipmap(fakegl_context *context, GLenum target) {
    fakegl_texture *texture = fakegl_bound_texture(context, target);
    if (!texture)
        return;
    fakegl_level_range levels;
    const char *fault = fakegl_texture_levels(texture, &levels);
    const fakegl_storage *base =
        levels.base < RASTER_MAX_LEVELS
            ? fakegl_texture_storage((fakegl_texture_image){texture, levels.base, 0})
            : NULL;
    const bool has_format = base && base->format;
    if (has_format && !can_generate_from(context, base))
        fakegl_error(context, GL_INVALID_OPERATION,
                     "the base level's format is not both colour-renderable and filterable");
    else if (!fault)
        generate_levels(context, texture, levels);
    else if (texture->shape == RASTER_TEXTURE_CUBE ||
             (!has_format && !fakegl_follows(context, FAKEGL_RULE_MIPMAPS_OF_NOTHING)))
        fakegl_error(context, GL_INVALID_OPERATION, "the texture %s", fault);
}
