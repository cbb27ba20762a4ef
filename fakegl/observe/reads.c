// Tells images apart, and describes reads from them.
#include "observe/reads.h"

#include "observe/draws/state.h"

#include <xxhash.h>

fakegl_texture_image fakegl_image_named(const fakegl_context *context, GLenum target, GLint level) {
    const GLenum face = target - GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    const bool is_face = face < RASTER_CUBE_FACES;
    const raster_texture_shape shape = is_face || target == GL_TEXTURE_CUBE_MAP
                                           ? RASTER_TEXTURE_CUBE
                                       : target == GL_TEXTURE_3D       ? RASTER_TEXTURE_3D
                                       : target == GL_TEXTURE_2D_ARRAY ? RASTER_TEXTURE_2D_ARRAY
                                                                       : RASTER_TEXTURE_2D;
    return (fakegl_texture_image){fakegl_active_unit(context)->textures[shape], level,
                                  is_face ? (int32_t)face : 0};
}

static fakegl_found_image identify(fakegl_plane plane, const fakegl_attachment *place) {
    const fakegl_object_record *record = &place->object->record;
    const int64_t parts[] = {record->type, record->name, record->scope,
                             place->level, place->face,  place->layer};
    return (fakegl_found_image){XXH3_64bits(parts, sizeof parts), plane, place->object};
}

fakegl_found_image fakegl_image_of_texture(fakegl_texture_image image, int32_t layer) {
    return identify((fakegl_plane){fakegl_texture_storage(image), layer},
                    &(fakegl_attachment){&image.texture->object, image.level, image.face, layer});
}

/// The image that a plane of a bound framebuffer is.
static fakegl_found_image image_in(const fakegl_context *context,
                                   const fakegl_framebuffer_binding *binding, fakegl_plane plane) {
    for (fakegl_slot slot = 0; plane.storage && slot < FAKEGL_SLOT_COUNT; slot++) {
        const fakegl_attachment *attachment = &binding->framebuffer->attachments[slot];
        const fakegl_plane attached = fakegl_plane_at(binding, slot);
        if (attachment->object && attached.storage == plane.storage &&
            attached.layer == plane.layer)
            return identify(plane, attachment);
    }
    const bool is_read = binding == &context->textures->read;
    const uint64_t surface = is_read ? context->record.read_surface : context->record.draw_surface;
    return plane.storage ? (fakegl_found_image){surface, plane} : (fakegl_found_image){0};
}

fakegl_found_image fakegl_shown_image(const fakegl_context *context, fakegl_frame_end how) {
    const fakegl_framebuffer_binding *draw = &context->textures->draw,
                                     *read = &context->textures->read;
    if (how == FAKEGL_FRAME_END_READBACK)
        return image_in(context, read, fakegl_read_plane(read));
    if (how == FAKEGL_FRAME_END_FINISH)
        return image_in(context, draw, fakegl_draw_plane(draw, 0));
    return image_in(context, draw, (fakegl_plane){draw->surface ? &draw->surface->color : NULL});
}

uint32_t fakegl_list_drawn_images(const fakegl_context *context, uint64_t ids[FAKEGL_SLOT_COUNT]) {
    const fakegl_framebuffer_binding *draw = &context->textures->draw;
    uint32_t count = 0;
    for (fakegl_slot slot = 0; slot < FAKEGL_SLOT_COUNT; slot++) {
        const fakegl_plane plane =
            slot < FAKEGL_SLOT_DEPTH ? fakegl_draw_plane(draw, slot) : fakegl_plane_at(draw, slot);
        if (plane.storage || (slot == FAKEGL_SLOT_DEPTH - 1 && count == 0))
            ids[count++] = image_in(context, draw, plane).id;
    }
    return count;
}

const char *fakegl_name_image(fakegl_found_image image, assay_arena *names) {
    char name[FAKEGL_TEXT_SIZE] = "the surface";
    if (image.object)
        fakegl_name_object(name, image.object->record.type, image.object->record.name,
                           image.object->record.label);
    const char *kept = assay_arena_string(names, name);
    return kept ? kept : "an image";
}

int fakegl_copy_offsets(fakegl_call_id id) {
    switch (id) {
    case FAKEGL_CALL_COPY_TEX_IMAGE2D: return 0;
    case FAKEGL_CALL_COPY_TEX_SUB_IMAGE2D: return 2;
    case FAKEGL_CALL_COPY_TEX_SUB_IMAGE3D: return 3;
    default: return -1;
    }
}

static fakegl_texel_read describe(fakegl_found_image image, int64_t x, int64_t y,
                                  const raster_scalar value[4], assay_arena *names) {
    const raster_image *texels = &image.plane.storage->image;
    const fakegl_step *writer = fakegl_writer_of(image.plane, false);
    fakegl_texel_read read = {.sampler = "",
                              .source = fakegl_name_image(image, names),
                              .image = image.id,
                              .x = (uint32_t)x,
                              .y = (uint32_t)y,
                              .height = (uint32_t)texels->height,
                              .channels = RASTER_CHANNEL_ALL,
                              .drawn_by = writer ? writer->call : 0,
                              .drawn_in = writer ? writer->frame_index : 0};
    const raster_format_kind kind = raster_format_describe(texels->format)->kind;
    for (size_t at = 0; at < ASSAY_COUNT(read.value); at++)
        read.value[at] = kind == RASTER_KIND_UINT   ? (float)value[at].u
                         : kind == RASTER_KIND_SINT ? (float)value[at].i
                                                    : value[at].f;
    return read;
}

fakegl_texel_read fakegl_describe_lookup(const fakegl_context *context,
                                         const raster_spied_lookup *lookup, assay_arena *names) {
    const fakegl_executable *executable = &context->program->executable;
    const fakegl_glsl_sampler *slot = &executable->code->samplers[lookup->slot];
    fakegl_texture *texture = (fakegl_texture *)fakegl_sampled_texture(
        context, executable->words[slot->word], slot->type);
    fakegl_level_range levels;
    fakegl_texture_levels(texture, &levels);
    const bool is_cube = texture->shape == RASTER_TEXTURE_CUBE;
    fakegl_texture_image image = {texture, levels.base + lookup->level,
                                  is_cube ? lookup->layer : 0};
    const int32_t layer = is_cube ? 0 : lookup->layer;

    // A level that was not drawn to may have been made from one that was.
    int32_t steps = 0;
    const fakegl_texture_image base = {texture, levels.base, image.face};
    if (!fakegl_writer_of(fakegl_image_of_texture(image, layer).plane, false) &&
        fakegl_writer_of(fakegl_image_of_texture(base, layer).plane, false)) {
        steps = lookup->level;
        image = base;
    }
    fakegl_texel_read read = describe(fakegl_image_of_texture(image, layer), lookup->x << steps,
                                      lookup->y << steps, lookup->result, names);
    read.sampler = executable->code->uniforms.items[slot->uniform].name;
    read.level = (uint32_t)image.level;
    read.layer = (uint32_t)lookup->layer;
    read.channels = lookup->channels;
    return read;
}

fakegl_texel_read fakegl_describe_copied(const fakegl_context *context, int64_t x, int64_t y,
                                         assay_arena *names) {
    const fakegl_framebuffer_binding *binding = &context->textures->read;
    const fakegl_found_image source = image_in(context, binding, fakegl_read_plane(binding));
    const raster_image *image =
        source.id ? fakegl_storage_read(context->gpu, source.plane.storage) : NULL;
    if (!image || x < 0 || y < 0 || x >= image->width || y >= image->height)
        return (fakegl_texel_read){0};
    raster_scalar value[4];
    raster_format_decode_texel(
        image->format, raster_image_texel(image, (int32_t)x, (int32_t)y, source.plane.layer),
        value);
    return describe(source, x, y, value, names);
}
