// Textures: a copy on the CPU, which outlives any context, and one on the GPU that follows it.
#include "resources/registry.h"

static const assay_format_info formats[] = {
    [ASSAY_FORMAT_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4, true},
    [ASSAY_FORMAT_R8] = {GL_R8, GL_RED, GL_UNSIGNED_BYTE, 1, true},
    [ASSAY_FORMAT_ALPHA8] = {GL_R8, GL_RED, GL_UNSIGNED_BYTE, 1, true},
    [ASSAY_FORMAT_RGBA16F] = {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, 8, true},
    [ASSAY_FORMAT_R32F] = {GL_R32F, GL_RED, GL_FLOAT, 4, false},
    [ASSAY_FORMAT_RGBA32F] = {GL_RGBA32F, GL_RGBA, GL_FLOAT, 16, false},
    [ASSAY_FORMAT_SRGBA8] = {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, 4, true},
};

static const GLint wraps[] = {
    [ASSAY_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
    [ASSAY_WRAP_REPEAT] = GL_REPEAT,
    [ASSAY_WRAP_MIRROR] = GL_MIRRORED_REPEAT,
};

const assay_format_info *assay_format_info_of(assay_texel_format format) {
    return &formats[format];
}

assay_texture_entry *assay_texture_find(const assay_resources *resources, assay_texture texture) {
    assay_texture_entry *entry =
        assay_handle_get(&resources->textures, texture.id ? texture.id : resources->white.id);
    if (!entry)
        assay_fail_handle(&resources->textures, "texture", texture.id, resources->error);
    return entry;
}

const assay_texture_info *assay_texture_query(const assay_resources *resources,
                                              assay_texture texture) {
    const assay_texture_entry *entry = assay_handle_get(&resources->textures, texture.id);
    return entry ? &entry->info : NULL;
}

assay_revision assay_texture_revision(const assay_resources *resources, assay_texture texture) {
    const assay_texture_info *info = assay_texture_query(resources, texture);
    const uint64_t missing = texture.id ? UINT64_MAX : 0;
    return info ? info->revision : (assay_revision){missing, missing};
}

/// Finds a texture that has pixels to change.
static assay_status find_editable(assay_resources *resources, assay_texture texture,
                                  assay_texture_entry **entry) {
    *entry = assay_handle_get(&resources->textures, texture.id);
    if (!*entry)
        return assay_fail_handle(&resources->textures, "texture", texture.id, resources->error);
    if ((*entry)->info.target.id)
        return assay_fail(resources->error, ASSAY_ERROR_ARGUMENT,
                          "texture \"%s\" is a target's, and changes only by being drawn to",
                          (*entry)->info.desc.label);
    return ASSAY_OK;
}

assay_status assay_texture_check_size(const assay_resources *resources, const char *label,
                                      uint32_t width, uint32_t height) {
    const uint32_t limit =
        ASSAY_MIN(assay_device_max_texture_size(resources->device), ASSAY_MAX_TEXTURE_SIZE);
    if (width == 0 || height == 0)
        return assay_fail(resources->error, ASSAY_ERROR_ARGUMENT,
                          "texture \"%s\": %ux%u has no texel", label, width, height);
    if (width > limit || height > limit)
        return assay_fail(resources->error, ASSAY_ERROR_LIMIT,
                          "texture \"%s\": %ux%u is past the limit of %u a side", label, width,
                          height, limit);
    return ASSAY_OK;
}

static assay_status check(const assay_resources *resources, const assay_texture_desc *desc) {
    const char *label = desc->label ? desc->label : "";
    if ((size_t)desc->format >= ASSAY_COUNT(formats) ||
        (size_t)desc->wrap_x >= ASSAY_COUNT(wraps) || (size_t)desc->wrap_y >= ASSAY_COUNT(wraps) ||
        (size_t)desc->filter > ASSAY_FILTER_NEAREST ||
        (size_t)desc->min_filter > ASSAY_MINIFY_NEAREST ||
        (size_t)desc->mipmap_filter > ASSAY_MINIFY_NEAREST)
        return assay_fail(resources->error, ASSAY_ERROR_ARGUMENT,
                          "texture \"%s\": unknown format, filter or wrap mode", label);
    if (desc->mipmaps && formats[desc->format].type != GL_UNSIGNED_BYTE)
        return assay_fail(resources->error, ASSAY_ERROR_UNSUPPORTED,
                          "texture \"%s\": only 8-bit formats have mipmaps", label);
    return assay_texture_check_size(resources, label, desc->width, desc->height);
}

static assay_pixel_rect whole(const assay_texture_desc *desc) {
    return (assay_pixel_rect){0, 0, (int32_t)desc->width, (int32_t)desc->height};
}

static uint8_t *texel_at(const assay_texture_entry *entry, int32_t x, int32_t y) {
    const assay_texture_desc *desc = &entry->info.desc;
    return entry->pixels + ((size_t)y * desc->width + (size_t)x) * formats[desc->format].size;
}

static void store(const assay_resources *resources, assay_texture_entry *entry,
                  assay_pixel_rect region, const uint8_t *pixels) {
    const assay_texture_desc *desc = &entry->info.desc;
    const size_t row_size = (size_t)region.width * formats[desc->format].size;
    const bool straight = desc->format == ASSAY_FORMAT_RGBA8 && desc->alpha == ASSAY_ALPHA_STRAIGHT;
    const uint64_t row_work = straight ? (uint64_t)region.width * ASSAY_WEIGHT_PREMULTIPLIED_TEXEL
                                       : row_size / ASSAY_BYTES_PER_WORK;
    assay_work_add(resources->work, ASSAY_WORK_COPY, row_work * (uint64_t)region.height);
    for (int32_t y = 0; y < region.height; y++) {
        assay_color *row = memcpy(texel_at(entry, region.x, region.y + y),
                                  pixels + (size_t)y * row_size, row_size);
        for (int32_t x = 0; straight && x < region.width; x++)
            row[x] = assay_color_premultiply(row[x]);
    }
}

static void free_copies(assay_texture_entry *entry) {
    assay_free((char *)entry->info.desc.label);
    assay_free(entry->pixels);
}

static assay_status build_entry(const assay_resources *resources, const assay_texture_desc *desc,
                                bool is_target, assay_texture_entry *entry) {
    ASSAY_TRY(check(resources, desc));
    *entry = (assay_texture_entry){.info.desc = *desc};
    entry->info.desc.pixels = NULL;
    entry->info.desc.label = assay_copy_string(desc->label);
    if (!is_target)
        entry->pixels =
            assay_allocate((size_t)desc->width * desc->height, formats[desc->format].size);
    if (!entry->info.desc.label || (!is_target && !entry->pixels)) {
        free_copies(entry);
        return assay_fail_memory(resources->error);
    }
    if (desc->pixels)
        store(resources, entry, whole(desc), desc->pixels);
    return ASSAY_OK;
}

assay_status assay_texture_add(assay_resources *resources, const assay_texture_desc *desc,
                               bool is_target, uint64_t *id) {
    *id = 0;
    assay_texture_entry entry;
    ASSAY_TRY(build_entry(resources, desc, is_target, &entry));
    const assay_status status =
        assay_handle_add(&resources->textures, &entry, id, resources->error);
    if (status != ASSAY_OK)
        free_copies(&entry);
    return status;
}

assay_status assay_texture_create(assay_resources *resources, const assay_texture_desc *desc,
                                  assay_texture *texture) {
    return assay_texture_add(resources, desc, false, &texture->id);
}

void assay_texture_discard(assay_resources *resources, assay_texture_entry *entry) {
    assay_gl_name_discard(resources->device, ASSAY_GL_FRAMEBUFFER, &entry->framebuffer);
    assay_gl_name_discard(resources->device, ASSAY_GL_RENDERBUFFER, &entry->depth_stencil);
    assay_gl_name_discard(resources->device, ASSAY_GL_TEXTURE, &entry->gpu);
    entry->stamp = 0;
}

/// Puts `fresh` in the place of `entry`.
static void supersede(assay_resources *resources, assay_texture_entry *entry,
                      const assay_texture_entry *fresh) {
    const assay_texture_desc *old = &entry->info.desc, *new = &fresh->info.desc;
    const bool layout = old->width != new->width || old->height != new->height ||
                        old->flip_y != new->flip_y || old->wrap_x != new->wrap_x ||
                        old->wrap_y != new->wrap_y;
    assay_texture_discard(resources, entry);
    free_copies(entry);
    entry->info.desc = *new;
    entry->pixels = fresh->pixels;
    assay_resources_tick(resources, &entry->info.revision, layout);
}

assay_status assay_texture_replace(assay_resources *resources, assay_texture texture,
                                   const assay_texture_desc *desc) {
    assay_texture_entry *entry, fresh;
    ASSAY_TRY(find_editable(resources, texture, &entry));
    ASSAY_TRY(build_entry(resources, desc, false, &fresh));
    supersede(resources, entry, &fresh);
    return ASSAY_OK;
}

assay_status assay_texture_resize(assay_resources *resources, assay_texture texture, uint32_t width,
                                  uint32_t height) {
    assay_texture_entry *entry, fresh;
    ASSAY_TRY(find_editable(resources, texture, &entry));
    assay_texture_desc desc = entry->info.desc;
    if (desc.width == width && desc.height == height)
        return ASSAY_OK;
    desc.width = width;
    desc.height = height;
    ASSAY_TRY(build_entry(resources, &desc, false, &fresh));
    const assay_pixel_rect kept =
        assay_pixel_rect_intersection(whole(&desc), whole(&entry->info.desc));
    for (int32_t y = 0; y < kept.height; y++)
        memcpy(texel_at(&fresh, 0, y), texel_at(entry, 0, y),
               (size_t)kept.width * formats[desc.format].size);
    supersede(resources, entry, &fresh);
    return ASSAY_OK;
}

static assay_pixel_rect rect_union(assay_pixel_rect a, assay_pixel_rect b) {
    if (assay_pixel_rect_is_empty(a))
        return b;
    const int32_t x = ASSAY_MIN(a.x, b.x), y = ASSAY_MIN(a.y, b.y);
    return (assay_pixel_rect){x, y, ASSAY_MAX(a.x + a.width, b.x + b.width) - x,
                              ASSAY_MAX(a.y + a.height, b.y + b.height) - y};
}

assay_status assay_texture_update(assay_resources *resources, assay_texture texture,
                                  assay_pixel_rect region, const void *pixels) {
    assay_texture_entry *entry;
    ASSAY_TRY(find_editable(resources, texture, &entry));
    const assay_texture_desc *desc = &entry->info.desc;
    if (region.width == 0 || region.height == 0)
        return ASSAY_OK;
    if (!pixels ||
        !assay_pixel_rect_equal(assay_pixel_rect_intersection(region, whole(desc)), region))
        return assay_fail(resources->error, ASSAY_ERROR_ARGUMENT,
                          "texture \"%s\": an update of %dx%d at (%d, %d) needs pixels, and must "
                          "lie inside its %ux%u",
                          desc->label, region.width, region.height, region.x, region.y, desc->width,
                          desc->height);
    store(resources, entry, region, pixels);
    entry->dirty = rect_union(entry->dirty, region);
    assay_resources_tick(resources, &entry->info.revision, false);
    return ASSAY_OK;
}

assay_status assay_texture_set_flip_y(assay_resources *resources, assay_texture texture,
                                      bool flip_y) {
    assay_texture_entry *entry = assay_handle_get(&resources->textures, texture.id);
    if (!entry)
        return assay_fail_handle(&resources->textures, "texture", texture.id, resources->error);
    if (entry->info.desc.flip_y != flip_y)
        assay_resources_tick(resources, &entry->info.revision, true);
    entry->info.desc.flip_y = flip_y;
    return ASSAY_OK;
}

void assay_texture_remove(assay_resources *resources, uint64_t id) {
    assay_texture_entry *entry = assay_handle_get(&resources->textures, id);
    if (!entry->transient)
        assay_resources_tick(resources, &entry->info.revision, true);
    assay_texture_discard(resources, entry);
    free_copies(entry);
    assay_handle_remove(&resources->textures, id);
}

void assay_texture_destroy(assay_resources *resources, assay_texture texture) {
    const assay_texture_info *info = assay_texture_query(resources, texture);
    if (info && !info->target.id)
        assay_texture_remove(resources, texture.id);
}

static bool is_linear(const assay_texture_desc *desc, assay_minify choice) {
    return formats[desc->format].filterable &&
           (choice == ASSAY_MINIFY_AS_FILTER ? desc->filter == ASSAY_FILTER_LINEAR
                                             : choice == ASSAY_MINIFY_LINEAR);
}

static GLint min_filter_of(const assay_texture_desc *desc) {
    const bool in_level = is_linear(desc, desc->min_filter);
    if (!desc->mipmaps)
        return in_level ? GL_LINEAR : GL_NEAREST;
    if (is_linear(desc, desc->mipmap_filter))
        return in_level ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_LINEAR;
    return in_level ? GL_LINEAR_MIPMAP_NEAREST : GL_NEAREST_MIPMAP_NEAREST;
}

static void set_sampling(const assay_gl *gl, const assay_texture_desc *desc) {
    const GLint magnify = is_linear(desc, ASSAY_MINIFY_AS_FILTER) ? GL_LINEAR : GL_NEAREST;
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, magnify);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, min_filter_of(desc));
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[desc->wrap_x]);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[desc->wrap_y]);
    if (desc->format == ASSAY_FORMAT_ALPHA8)
        for (GLenum channel = GL_TEXTURE_SWIZZLE_G; channel <= GL_TEXTURE_SWIZZLE_A; channel++)
            gl->TexParameteri(GL_TEXTURE_2D, channel, GL_RED);
}

static assay_status create_storage(assay_resources *resources, assay_texture_entry *entry) {
    const assay_gl *gl = assay_device_gl(resources->device);
    const assay_texture_desc *desc = &entry->info.desc;
    const int levels = desc->mipmaps ? 32 - __builtin_clz(desc->width | desc->height) : 1;
    entry->gpu = assay_gl_name_create(resources->device, ASSAY_GL_TEXTURE, desc->label);
    entry->stamp = 0;
    gl->TexStorage2D(GL_TEXTURE_2D, levels, formats[desc->format].internal_format,
                     (GLsizei)desc->width, (GLsizei)desc->height);
    set_sampling(gl, desc);
    ASSAY_TRY(assay_device_check(resources->device, desc->label));
    if (entry->info.target.id)
        return assay_target_attach(resources, entry);
    entry->dirty = whole(desc);
    return ASSAY_OK;
}

static assay_status send_dirty(assay_resources *resources, assay_texture_entry *entry) {
    const assay_gl *gl = assay_device_gl(resources->device);
    const assay_texture_desc *desc = &entry->info.desc;
    const assay_pixel_rect dirty = entry->dirty;
    const bool narrow = dirty.width < (int32_t)desc->width;
    entry->dirty = (assay_pixel_rect){0};
    assay_device_edit_texture(resources->device, entry->gpu.name);
    if (narrow)
        gl->PixelStorei(GL_UNPACK_ROW_LENGTH, (GLint)desc->width);
    gl->TexSubImage2D(GL_TEXTURE_2D, 0, dirty.x, dirty.y, dirty.width, dirty.height,
                      formats[desc->format].format, formats[desc->format].type,
                      texel_at(entry, dirty.x, dirty.y));
    if (narrow)
        gl->PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    if (desc->mipmaps)
        gl->GenerateMipmap(GL_TEXTURE_2D);
    return assay_device_check(resources->device, desc->label);
}

assay_status assay_texture_upload(assay_resources *resources, assay_texture_entry *entry) {
    assay_device *device = resources->device;
    const bool exists = assay_gl_name_get(device, entry->gpu);
    if (exists && assay_pixel_rect_is_empty(entry->dirty))
        return ASSAY_OK;
    const GLuint displaced = assay_device_bound_texture(device, ASSAY_UPLOAD_UNIT);
    assay_status status = exists ? ASSAY_OK : create_storage(resources, entry);
    if (status == ASSAY_OK && entry->pixels)
        status = send_dirty(resources, entry);
    if (status != ASSAY_OK)
        assay_texture_discard(resources, entry);
    assay_device_bind_texture(device, ASSAY_UPLOAD_UNIT, displaced);
    return status;
}

assay_status assay_texture_bind(assay_resources *resources, assay_texture texture, uint32_t unit) {
    assay_texture_entry *entry = assay_texture_find(resources, texture);
    if (!entry)
        return ASSAY_ERROR_HANDLE;
    ASSAY_TRY(assay_texture_upload(resources, entry));
    const assay_pass *pass = assay_device_pass(resources->device);
    if (entry->info.target.id && pass && pass->target.name == entry->framebuffer.name)
        return assay_fail(resources->error, ASSAY_ERROR_CONFLICT,
                          "target \"%s\" is sampled while pass \"%s\" draws to it",
                          entry->info.desc.label, pass->label);
    assay_device_bind_texture(resources->device, unit, entry->gpu.name);
    return ASSAY_OK;
}
