// Render targets: textures with a framebuffer, whose content lives on the GPU alone.
#include "resources/registry.h"

static assay_texture_entry *lookup(const assay_resources *resources, assay_target target) {
    assay_texture_entry *entry = assay_handle_get(&resources->textures, target.id);
    return entry && entry->info.target.id ? entry : NULL;
}

assay_texture_entry *assay_target_find(const assay_resources *resources, assay_target target) {
    assay_texture_entry *entry = lookup(resources, target);
    if (!entry)
        assay_fail_handle(&resources->textures, "target", target.id, resources->error);
    return entry;
}

assay_status assay_target_create(assay_resources *resources, const assay_target_desc *desc,
                                 assay_target *target) {
    *target = (assay_target){0};
    if (desc->format == ASSAY_FORMAT_ALPHA8)
        return assay_fail(resources->error, ASSAY_ERROR_UNSUPPORTED,
                          "target \"%s\": ALPHA8 cannot be drawn to",
                          desc->label ? desc->label : "");
    const assay_texture_desc texture = {.label = desc->label,
                                        .width = desc->width,
                                        .height = desc->height,
                                        .format = desc->format,
                                        .alpha = ASSAY_ALPHA_PREMULTIPLIED,
                                        .filter = desc->filter,
                                        .wrap_x = desc->wrap_x,
                                        .wrap_y = desc->wrap_y};
    ASSAY_TRY(assay_texture_add(resources, &texture, true, &target->id));
    assay_texture_entry *entry = assay_handle_get(&resources->textures, target->id);
    entry->info.target = *target;
    entry->info.revision.content = UINT64_MAX;
    return ASSAY_OK;
}

assay_status assay_target_resize(assay_resources *resources, assay_target target, uint32_t width,
                                 uint32_t height) {
    assay_texture_entry *entry = assay_target_find(resources, target);
    if (!entry)
        return ASSAY_ERROR_HANDLE;
    assay_texture_desc *desc = &entry->info.desc;
    if (desc->width == width && desc->height == height)
        return ASSAY_OK;
    ASSAY_TRY(assay_texture_check_size(resources, desc->label, width, height));
    desc->width = width;
    desc->height = height;
    assay_texture_discard(resources, entry);
    assay_resources_tick(resources, &entry->info.revision, true);
    return ASSAY_OK;
}

void assay_target_destroy(assay_resources *resources, assay_target target) {
    if (lookup(resources, target))
        assay_texture_remove(resources, target.id);
}

assay_texture assay_target_texture(const assay_resources *resources, assay_target target) {
    return (assay_texture){lookup(resources, target) ? target.id : 0};
}

uint64_t assay_target_stamp(const assay_resources *resources, assay_target target) {
    const assay_texture_entry *entry = lookup(resources, target);
    const bool intact = entry && assay_gl_name_get(resources->device, entry->gpu) &&
                        !assay_device_was_lost(resources->device);
    return intact ? entry->stamp : 0;
}

static assay_framebuffer framebuffer_of(const assay_texture_entry *entry) {
    return (assay_framebuffer){entry->framebuffer.name, entry->info.desc.width,
                               entry->info.desc.height, entry->depth_stencil.name != 0};
}

/// Checks the framebuffer that is bound for reading, and clears its new attachment.
static assay_status complete(assay_resources *resources, const assay_texture_entry *entry,
                             assay_pass clearing) {
    assay_device *device = resources->device;
    const GLenum status = assay_device_gl(device)->CheckFramebufferStatus(GL_READ_FRAMEBUFFER);
    ASSAY_TRY(assay_device_check(device, entry->info.desc.label));
    if (status != GL_FRAMEBUFFER_COMPLETE)
        return assay_fail(resources->error, ASSAY_ERROR_UNSUPPORTED,
                          "target \"%s\": the driver cannot draw to its format",
                          entry->info.desc.label);
    const assay_pass_state saved = *assay_device_pass_state(device);
    clearing.target = framebuffer_of(entry);
    assay_device_open_pass(device, &clearing);
    assay_device_set_pass_state(device, &saved);
    return ASSAY_OK;
}

assay_status assay_target_attach(assay_resources *resources, assay_texture_entry *entry) {
    assay_device *device = resources->device;
    entry->depth_stencil = (assay_gl_name){0};
    entry->framebuffer = assay_gl_name_create(device, ASSAY_GL_FRAMEBUFFER, entry->info.desc.label);
    assay_device_gl(device)->FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                                  GL_TEXTURE_2D, entry->gpu.name, 0);
    return complete(resources, entry, (assay_pass){.clear = true});
}

static assay_status attach_depth_stencil(assay_resources *resources, assay_texture_entry *entry) {
    assay_device *device = resources->device;
    const assay_gl *gl = assay_device_gl(device);
    const assay_texture_desc *desc = &entry->info.desc;
    entry->depth_stencil = assay_gl_name_create(device, ASSAY_GL_RENDERBUFFER, desc->label);
    gl->RenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, (GLsizei)desc->width,
                            (GLsizei)desc->height);
    const assay_status status = assay_device_check(device, desc->label);
    if (status != ASSAY_OK) {
        assay_gl_name_delete(device, ASSAY_GL_RENDERBUFFER, &entry->depth_stencil);
        return status;
    }
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, entry->framebuffer.name);
    gl->FramebufferRenderbuffer(GL_READ_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                                entry->depth_stencil.name);
    return complete(resources, entry, (assay_pass){.clear_depth = true});
}

assay_status assay_target_framebuffer(assay_resources *resources, assay_target target,
                                      bool with_depth_stencil, assay_framebuffer *framebuffer) {
    if (!target.id) {
        *framebuffer = assay_device_backbuffer(resources->device);
        return ASSAY_OK;
    }
    assay_texture_entry *entry = assay_target_find(resources, target);
    if (!entry)
        return ASSAY_ERROR_HANDLE;
    ASSAY_TRY(assay_texture_upload(resources, entry));
    if (with_depth_stencil && !entry->depth_stencil.name)
        ASSAY_TRY(attach_depth_stencil(resources, entry));
    assay_device_unbind_texture(resources->device, entry->gpu.name);
    *framebuffer = framebuffer_of(entry);
    return ASSAY_OK;
}

assay_status assay_target_read_pixels(assay_resources *resources, assay_target target,
                                      assay_alpha alpha, uint8_t *pixels, size_t size) {
    const assay_texture_entry *entry = assay_target_find(resources, target);
    if (!entry)
        return ASSAY_ERROR_HANDLE;
    if (assay_format_info_of(entry->info.desc.format)->type != GL_UNSIGNED_BYTE)
        return assay_fail(resources->error, ASSAY_ERROR_UNSUPPORTED,
                          "target \"%s\": only 8-bit formats can be read", entry->info.desc.label);
    assay_framebuffer framebuffer;
    ASSAY_TRY(assay_device_enter(resources->device));
    ASSAY_TRY(assay_target_framebuffer(resources, target, false, &framebuffer));
    return assay_device_read(resources->device, framebuffer, alpha, pixels, size);
}
