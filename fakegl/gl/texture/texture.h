// Texture objects.
#pragma once

#include "gl/texture/parameters.h"
#include "gl/texture/storage.h"

/// The binding points of a texture unit, one for each raster_texture_shape.
enum {
    FAKEGL_SHAPE_COUNT = RASTER_TEXTURE_CUBE + 1
};

/// A texture. Its first binding gives it a shape, and room for its levels.
typedef struct fakegl_texture {
    fakegl_object object;
    raster_texture_shape shape;
    raster_scalar parameters[FAKEGL_TEXTURE_PARAMETER_COUNT];
    fakegl_storage *storages; ///< RASTER_MAX_LEVELS levels, each with its faces.
    raster_image *images;     ///< Their images again, in the array that samplers point into.
} fakegl_texture;

/// One image of a texture, as a call names it.
typedef struct fakegl_texture_image {
    fakegl_texture *texture;
    int32_t level;
    int32_t face; ///< 0 unless the texture is a cube.
} fakegl_texture_image;

/// Levels from `base` to `last`, both included.
typedef struct fakegl_level_range {
    int32_t base, last;
} fakegl_level_range;

/// How textures are made and unmade.
extern const fakegl_object_class fakegl_texture_class;

/// Texture 0 of a shape. NULL if memory ran out.
fakegl_texture *fakegl_texture_create_default(fakegl_context *context, raster_texture_shape shape);

/// The texture bound to `target` on the active unit. NULL after GL_INVALID_ENUM.
fakegl_texture *fakegl_bound_texture(fakegl_context *context, GLenum target);

/// Reads the target of a call on one 2D image: GL_TEXTURE_2D or a face of a cube. False after
/// GL_INVALID_ENUM.
bool fakegl_parse_image_target(fakegl_context *context, GLenum target, raster_texture_shape *shape,
                               int32_t *face);

/// The largest level 0 that the context allows a shape.
raster_box fakegl_largest_texture(const fakegl_context *context, raster_texture_shape shape);

/// Whether a texture of this shape can have the level. If not, raises GL_INVALID_VALUE.
bool fakegl_check_level(fakegl_context *context, raster_texture_shape shape, GLint level);

/// The size of the level `steps` after one of this size.
raster_box fakegl_level_size(raster_texture_shape shape, raster_box size, int32_t steps);

/// The levels in a whole chain that starts at this size.
int32_t fakegl_chain_length(raster_texture_shape shape, raster_box size);

/// The images in each level.
static inline int32_t fakegl_texture_faces(const fakegl_texture *texture) {
    return texture->shape == RASTER_TEXTURE_CUBE ? RASTER_CUBE_FACES : 1;
}

/// Whether glTexStorage* has fixed its levels.
static inline bool fakegl_texture_is_immutable(const fakegl_texture *texture) {
    return texture->parameters[FAKEGL_PARAMETER_IMMUTABLE_FORMAT].i;
}

/// The storage of one image.
fakegl_storage *fakegl_texture_storage(fakegl_texture_image image);

/// Frees an image's storage and takes `storage` in its place.
void fakegl_texture_replace(fakegl_texture_image image, const fakegl_storage *storage);

/// Finds the levels that mipmapping would use. Returns why the base level cannot be used at all,
/// as a phrase that follows the texture's name, or NULL if it can.
const char *fakegl_texture_levels(fakegl_texture *texture, fakegl_level_range *levels);

/// Whether an image has the format and size that follow from level `base`.
bool fakegl_texture_image_fits(fakegl_texture_image image, int32_t base);

/// Whether all images of these levels do, and there is at least one level.
bool fakegl_texture_has_chain(fakegl_texture *texture, fakegl_level_range levels);
