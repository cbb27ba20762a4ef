// Texture objects: their bindings, their levels, and what a draw sees of them.
#include "gl/texture/texture.h"

#include "base/memory.h"
#include "gl/texture/state.h"
#include "gl_functions.h"

static size_t image_count(const fakegl_texture *texture) {
    return (size_t)RASTER_MAX_LEVELS * (size_t)fakegl_texture_faces(texture);
}

static void initialize(fakegl_object *object) {
    fakegl_parameters_initialize(((fakegl_texture *)object)->parameters,
                                 FAKEGL_TEXTURE_PARAMETER_COUNT);
}

static void unbind(fakegl_context *context, fakegl_object *object) {
    fakegl_texture *texture = (fakegl_texture *)object;
    fakegl_texture_state *state = context->textures;
    for (size_t unit = 0; unit < FAKEGL_MAX_TEXTURE_UNITS; unit++) {
        fakegl_texture **slot = &state->units[unit].textures[texture->shape];
        if (*slot == texture)
            *slot = fakegl_object_rebind(*slot, state->default_textures[texture->shape]);
    }
    fakegl_detach_from_bound(context, object);
}

static void finalize(fakegl_object *object) {
    fakegl_texture *texture = (fakegl_texture *)object;
    for (size_t i = 0; texture->storages && i < image_count(texture); i++)
        fakegl_storage_destroy(object->gpu, &texture->storages[i]);
    assay_free(texture->storages);
}

const fakegl_object_class fakegl_texture_class = {
    .type = FAKEGL_OBJECT_TEXTURE,
    .size = sizeof(fakegl_texture),
    .initialize = initialize,
    .unbind = unbind,
    .finalize = finalize,
};

/// The two arrays share one allocation.
static bool give_shape(fakegl_texture *texture, raster_texture_shape shape) {
    texture->shape = shape;
    texture->storages =
        assay_allocate(image_count(texture), sizeof(fakegl_storage) + sizeof(raster_image));
    if (texture->storages)
        texture->images = (raster_image *)(texture->storages + image_count(texture));
    return texture->storages;
}

fakegl_texture *fakegl_texture_create_default(fakegl_context *context, raster_texture_shape shape) {
    fakegl_texture *texture = fakegl_object_create_default(context, &fakegl_texture_class);
    if (texture && !give_shape(texture, shape)) {
        fakegl_object_release(texture);
        return NULL;
    }
    return texture;
}

// Targets and bindings

fakegl_texture *fakegl_bound_texture(fakegl_context *context, GLenum target) {
    fakegl_texture *const *bound = fakegl_active_unit(context)->textures;
    switch (fakegl_known(context, target)) {
    case GL_TEXTURE_2D: return bound[RASTER_TEXTURE_2D];
    case GL_TEXTURE_CUBE_MAP: return bound[RASTER_TEXTURE_CUBE];
    case GL_TEXTURE_2D_ARRAY: return bound[RASTER_TEXTURE_2D_ARRAY];
    case GL_TEXTURE_3D: return bound[RASTER_TEXTURE_3D];
    default: fakegl_invalid_enum(context, target, "texture target"); return NULL;
    }
}

bool fakegl_parse_image_target(fakegl_context *context, GLenum target, raster_texture_shape *shape,
                               int32_t *face) {
    const bool is_face = target - GL_TEXTURE_CUBE_MAP_POSITIVE_X < RASTER_CUBE_FACES;
    *shape = is_face ? RASTER_TEXTURE_CUBE : RASTER_TEXTURE_2D;
    *face = is_face ? (int32_t)(target - GL_TEXTURE_CUBE_MAP_POSITIVE_X) : 0;
    return is_face || target == GL_TEXTURE_2D ||
           fakegl_invalid_enum(context, target, "2D texture target or cube face");
}

void fakegl_gl_gen_textures(fakegl_context *context, GLsizei n, GLuint *textures) {
    fakegl_objects_generate(context, &fakegl_texture_class, n, textures);
}

void fakegl_gl_delete_textures(fakegl_context *context, GLsizei n, const GLuint *textures) {
    fakegl_objects_delete(context, &fakegl_texture_class, n, textures);
}

GLboolean fakegl_gl_is_texture(fakegl_context *context, GLuint texture) {
    return fakegl_object_exists(context, &fakegl_texture_class, texture);
}

void fakegl_gl_active_texture(fakegl_context *context, GLenum texture) {
    const GLuint unit = texture - GL_TEXTURE0;
    if (unit < (GLuint)context->limits.texture_units)
        fakegl_set_state(context, &context->textures->active_unit, &unit, sizeof unit);
    else
        fakegl_invalid_enum(context, texture, "texture unit");
}

void fakegl_gl_bind_texture(fakegl_context *context, GLenum target, GLuint texture) {
    fakegl_texture *previous = fakegl_bound_texture(context, target);
    if (!previous)
        return;
    const raster_texture_shape shape = previous->shape;
    fakegl_texture *object =
        texture ? fakegl_object_find_or_create(context, &fakegl_texture_class, texture)
                : context->textures->default_textures[shape];
    if (!object)
        return;
    if (!object->storages && !give_shape(object, shape))
        fakegl_out_of_memory(context);
    else if (object->shape != shape)
        fakegl_error(context, GL_INVALID_OPERATION, "texture %u was first bound to another target",
                     texture);
    else
        fakegl_active_unit(context)->textures[shape] = fakegl_bind(context, previous, object);
}

// Levels

raster_box fakegl_largest_texture(const fakegl_context *context, raster_texture_shape shape) {
    const fakegl_limits *limits = &context->limits;
    if (shape == RASTER_TEXTURE_3D) {
        const GLint side = limits->texture_size_3d;
        return (raster_box){.width = side, .height = side, .layers = side};
    }
    return (raster_box){.width = limits->texture_size,
                        .height = limits->texture_size,
                        .layers =
                            shape == RASTER_TEXTURE_2D_ARRAY ? limits->array_texture_layers : 1};
}

bool fakegl_check_level(fakegl_context *context, raster_texture_shape shape, GLint level) {
    const int32_t count = fakegl_chain_length(shape, fakegl_largest_texture(context, shape));
    return (level >= 0 && level < count) ||
           fakegl_error(context, GL_INVALID_VALUE, "level %d is outside 0 to %d", level, count - 1);
}

raster_box fakegl_level_size(raster_texture_shape shape, raster_box size, int32_t steps) {
    size.width = ASSAY_MAX(size.width >> steps, 1);
    size.height = ASSAY_MAX(size.height >> steps, 1);
    if (shape == RASTER_TEXTURE_3D)
        size.layers = ASSAY_MAX(size.layers >> steps, 1);
    return size;
}

int32_t fakegl_chain_length(raster_texture_shape shape, raster_box size) {
    const int32_t sides = size.width | size.height | (shape == RASTER_TEXTURE_3D ? size.layers : 1);
    return 32 - __builtin_clz((unsigned)sides | 1);
}

fakegl_storage *fakegl_texture_storage(fakegl_texture_image image) {
    return &image.texture->storages[image.level * fakegl_texture_faces(image.texture) + image.face];
}

void fakegl_texture_replace(fakegl_texture_image image, const fakegl_storage *storage) {
    fakegl_object *object = &image.texture->object;
    fakegl_storage *slot = fakegl_texture_storage(image);
    fakegl_ledger_resize(&object->record, object->record.bytes - fakegl_storage_bytes(slot) +
                                              fakegl_storage_bytes(storage));
    fakegl_storage_destroy(object->gpu, slot);
    *slot = *storage;
    image.texture->images[slot - image.texture->storages] = storage->image;
}

bool fakegl_texture_image_fits(fakegl_texture_image image, int32_t base) {
    const fakegl_storage *first =
        fakegl_texture_storage((fakegl_texture_image){image.texture, base, 0});
    const fakegl_storage *storage = fakegl_texture_storage(image);
    const raster_box size =
        fakegl_level_size(image.texture->shape, fakegl_storage_box(first), image.level - base);
    return storage->format == first->format && storage->image.width == size.width &&
           storage->image.height == size.height && storage->image.layers == size.layers;
}

bool fakegl_texture_has_chain(fakegl_texture *texture, fakegl_level_range levels) {
    if (fakegl_texture_is_immutable(texture))
        return true;
    for (int32_t level = levels.base; level <= levels.last; level++) {
        for (int32_t face = 0; face < fakegl_texture_faces(texture); face++) {
            if (level >= RASTER_MAX_LEVELS ||
                !fakegl_texture_image_fits((fakegl_texture_image){texture, level, face},
                                           levels.base))
                return false;
        }
    }
    return levels.base <= levels.last;
}

const char *fakegl_texture_levels(fakegl_texture *texture, fakegl_level_range *levels) {
    int32_t base = texture->parameters[FAKEGL_PARAMETER_BASE_LEVEL].i;
    int32_t last = texture->parameters[FAKEGL_PARAMETER_MAX_LEVEL].i;
    if (fakegl_texture_is_immutable(texture)) {
        const int32_t top = texture->parameters[FAKEGL_PARAMETER_IMMUTABLE_LEVELS].i - 1;
        base = ASSAY_MIN(base, top);
        last = ASSAY_CLAMP(last, base, top);
    }
    *levels = (fakegl_level_range){base, last};
    const fakegl_storage *first =
        base < RASTER_MAX_LEVELS ? fakegl_texture_storage((fakegl_texture_image){texture, base, 0})
                                 : NULL;
    if (!first || !first->image.texels)
        return "has no image at its base level";
    const int32_t length = fakegl_chain_length(texture->shape, fakegl_storage_box(first));
    levels->last = ASSAY_MIN(last, base + length - 1);
    if (!fakegl_texture_has_chain(texture, (fakegl_level_range){base, base}))
        return "lacks a face, or has faces of different sizes or formats";
    return NULL;
}

// Sampling

static raster_texture_shape shape_of_sampler(GLenum type, bool *is_integer) {
    *is_integer = true;
    switch (type) {
    case GL_INT_SAMPLER_2D:
    case GL_UNSIGNED_INT_SAMPLER_2D: return RASTER_TEXTURE_2D;
    case GL_INT_SAMPLER_2D_ARRAY:
    case GL_UNSIGNED_INT_SAMPLER_2D_ARRAY: return RASTER_TEXTURE_2D_ARRAY;
    case GL_INT_SAMPLER_3D:
    case GL_UNSIGNED_INT_SAMPLER_3D: return RASTER_TEXTURE_3D;
    case GL_INT_SAMPLER_CUBE:
    case GL_UNSIGNED_INT_SAMPLER_CUBE: return RASTER_TEXTURE_CUBE;
    default: break;
    }
    *is_integer = false;
    switch (type) {
    case GL_SAMPLER_2D_ARRAY:
    case GL_SAMPLER_2D_ARRAY_SHADOW: return RASTER_TEXTURE_2D_ARRAY;
    case GL_SAMPLER_3D: return RASTER_TEXTURE_3D;
    case GL_SAMPLER_CUBE:
    case GL_SAMPLER_CUBE_SHADOW: return RASTER_TEXTURE_CUBE;
    default: return RASTER_TEXTURE_2D;
    }
}

/// OES_depth_texture reads depth as luminance, and filters it. Sized formats give it as red.
static bool is_luminance_depth(const fakegl_context *context, const fakegl_storage *storage) {
    return fakegl_format_info(storage->format)->depth &&
           (storage->is_unsized || fakegl_follows(context, FAKEGL_RULE_DEPTH_IS_LUMINANCE));
}

/// Finds the levels that `state` reads. Returns why the texture is incomplete, or NULL.
static const char *find_sampled_levels(const fakegl_context *context, fakegl_texture *texture,
                                       const raster_sampler_state *state,
                                       fakegl_level_range *levels) {
    const char *fault = fakegl_texture_levels(texture, levels);
    if (fault)
        return fault;
    if (state->mip_filter == RASTER_MIP_NONE)
        levels->last = levels->base;
    else if (!fakegl_texture_has_chain(texture, *levels))
        return "lacks the mipmaps that its minification filter needs";

    const fakegl_storage *first =
        fakegl_texture_storage((fakegl_texture_image){texture, levels->base, 0});
    const raster_format_info *info = fakegl_format_info(first->format);
    if (state->mag_filter == RASTER_FILTER_NEAREST && state->min_filter == RASTER_FILTER_NEAREST &&
        state->mip_filter != RASTER_MIP_LINEAR)
        return NULL;
    if (raster_format_is_integer(info))
        return "holds integers, which only nearest filters can sample";
    if (info->depth && !state->compare && !is_luminance_depth(context, first))
        return "holds depth, which only nearest filters can sample without a comparison";
    if (!fakegl_format_is_filterable(context, first->format))
        return "holds 32-bit floats, which only nearest filters can sample in this profile";
    return NULL;
}

static bool is_drawn_to(const fakegl_context *context, const fakegl_texture *texture,
                        fakegl_level_range levels) {
    const fakegl_attachment *attachments = context->textures->draw.framebuffer->attachments;
    for (size_t slot = 0; slot < FAKEGL_SLOT_COUNT; slot++) {
        if (attachments[slot].object == &texture->object &&
            attachments[slot].level >= levels.base && attachments[slot].level <= levels.last)
            return true;
    }
    return false;
}

static void describe_view(const fakegl_context *context, const fakegl_texture *texture,
                          fakegl_level_range levels, raster_texture_view *view) {
    const int32_t first = levels.base * fakegl_texture_faces(texture);
    view->images = &texture->images[first];
    view->level_count = levels.last - levels.base + 1;

    const bool is_luminance = is_luminance_depth(context, &texture->storages[first]);
    for (int c = 0; c < 4; c++) {
        const int32_t source = texture->parameters[FAKEGL_PARAMETER_SWIZZLE_R + c].i;
        view->swizzle[c] =
            (raster_swizzle)(RASTER_SWIZZLE_RED + (is_luminance && source < 3 ? 0 : source));
    }
}

/// Marks the images of a view that hold nothing. Returns the finding for a lookup of one, or NULL.
static const char *mark_unwritten(const fakegl_texture *texture, fakegl_level_range levels,
                                  raster_texture_view *view) {
    const int32_t faces = fakegl_texture_faces(texture), count = view->level_count * faces;
    const fakegl_storage *storages = &texture->storages[levels.base * faces];
    int32_t unwritten = 0;
    for (int32_t i = 0; i < count; i++)
        unwritten += !storages[i].is_written;
    view->unwritten = unwritten == count;
    if (view->unwritten || unwritten == 0)
        return view->unwritten ? "has had nothing stored in it" : NULL;
    for (int32_t i = 0; i < count; i++)
        view->unwritten_faces[i / faces] |= (uint8_t)(!storages[i].is_written << i % faces);
    return faces > 1 ? "has had nothing stored in a face or a mipmap level that is read"
                     : "has had nothing stored in a mipmap level that is read";
}

/// Late minifying is for where the minified texture would otherwise look sharper than the magnified
/// one (OpenGL ES 2.0, section 3.7.8).
static void follow_rules(const fakegl_context *context, raster_sampler_state *state) {
    state->separate_faces = fakegl_follows(context, FAKEGL_RULE_CUBE_SEAMS);
    state->rounds_probes_up = !fakegl_follows(context, FAKEGL_RULE_FEWER_PROBES);
    if (fakegl_follows(context, FAKEGL_RULE_LATE_MINIFYING) &&
        state->mag_filter == RASTER_FILTER_LINEAR && state->min_filter == RASTER_FILTER_NEAREST &&
        state->mip_filter != RASTER_MIP_NONE)
        state->magnify_up_to = 0.5f;
}

const fakegl_object *fakegl_sampled_texture(const fakegl_context *context, GLuint unit,
                                            GLenum type) {
    bool is_integer;
    return &context->textures->units[unit].textures[shape_of_sampler(type, &is_integer)]->object;
}

void fakegl_resolve_sampler(fakegl_context *context, GLuint unit, GLenum type,
                            raster_sampler *sampler, fakegl_watch *watch) {
    const fakegl_texture_unit *bound = &context->textures->units[unit];
    raster_texture_view view = {0};
    view.shape = shape_of_sampler(type, &view.integer);
    fakegl_texture *texture = bound->textures[view.shape];
    raster_sampler_state state = fakegl_parameters_sampler_state(
        bound->sampler ? bound->sampler->parameters : texture->parameters);
    follow_rules(context, &state);

    fakegl_level_range levels;
    *watch = (fakegl_watch){FAKEGL_FINDING_INCOMPLETE_TEXTURE, &texture->object,
                            find_sampled_levels(context, texture, &state, &levels)};
    if (!watch->reason) {
        describe_view(context, texture, levels, &view);
        if (is_drawn_to(context, texture, levels)) {
            watch->kind = FAKEGL_FINDING_FEEDBACK_LOOP;
            watch->reason = "is also attached to the framebuffer that is being drawn to";
        } else {
            watch->kind = FAKEGL_FINDING_UNINITIALIZED_READ;
            watch->reason = mark_unwritten(texture, levels, &view);
        }
    }
    raster_sampler_prepare(sampler, &view, &state, context->gpu->isa, context->gpu->fast_paths);
}
