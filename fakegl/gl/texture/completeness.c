// From a bound framebuffer to its images, and whether they can be drawn to (OpenGL ES 3.0, 4.4.4).
#include "base/common.h"
#include "gl/texture/state.h"
#include "gl_functions.h"

static bool is_texture(const fakegl_attachment *attachment) {
    return attachment->object && attachment->object->class == &fakegl_texture_class;
}

static fakegl_storage *surface_storage(fakegl_surface_buffers *surface, fakegl_slot slot) {
    if (slot < FAKEGL_SLOT_DEPTH)
        return slot == FAKEGL_SLOT_COLOR ? &surface->color : NULL;
    const fakegl_component component =
        slot == FAKEGL_SLOT_DEPTH ? FAKEGL_COMPONENT_DEPTH : FAKEGL_COMPONENT_STENCIL;
    return fakegl_format_bits(surface->depth_stencil.format, component) ? &surface->depth_stencil
                                                                        : NULL;
}

fakegl_plane fakegl_plane_at(const fakegl_framebuffer_binding *binding, fakegl_slot slot) {
    const fakegl_attachment *attachment = &binding->framebuffer->attachments[slot];
    if (fakegl_is_default(binding))
        return (fakegl_plane){binding->surface ? surface_storage(binding->surface, slot) : NULL, 0};
    if (!attachment->object)
        return (fakegl_plane){0};
    if (!is_texture(attachment))
        return (fakegl_plane){&((fakegl_renderbuffer *)attachment->object)->storage, 0};
    const fakegl_texture_image image = {(fakegl_texture *)attachment->object, attachment->level,
                                        attachment->face};
    return (fakegl_plane){fakegl_texture_storage(image), attachment->layer};
}

static fakegl_plane selected_plane(const fakegl_framebuffer_binding *binding, GLenum buffer) {
    if (buffer == GL_NONE)
        return (fakegl_plane){0};
    return fakegl_plane_at(binding, buffer == GL_BACK ? 0 : buffer - GL_COLOR_ATTACHMENT0);
}

fakegl_plane fakegl_draw_plane(const fakegl_framebuffer_binding *binding, size_t index) {
    return selected_plane(binding, binding->framebuffer->draw_buffers[index]);
}

fakegl_plane fakegl_read_plane(const fakegl_framebuffer_binding *binding) {
    return selected_plane(binding, binding->framebuffer->read_buffer);
}

/// Of a mutable texture in ES 3, only the base level and those of a whole chain can be drawn to.
static bool is_usable_level(const fakegl_context *context, const fakegl_attachment *attachment) {
    fakegl_texture *texture = (fakegl_texture *)attachment->object;
    if (fakegl_follows(context, FAKEGL_RULE_ANY_LEVEL_IS_TARGET) ||
        fakegl_texture_is_immutable(texture) ||
        attachment->level == texture->parameters[FAKEGL_PARAMETER_BASE_LEVEL].i)
        return true;
    fakegl_level_range levels;
    return !fakegl_texture_levels(texture, &levels) && attachment->level >= levels.base &&
           attachment->level <= levels.last && fakegl_texture_has_chain(texture, levels);
}

/// Why an attached image is not attachment complete, or NULL.
static const char *attachment_fault(const fakegl_context *context,
                                    const fakegl_attachment *attachment, fakegl_slot slot,
                                    fakegl_plane plane) {
    if (!plane.storage->image.texels)
        return "has an attachment with no storage, or an empty one";
    if (plane.layer >= plane.storage->image.layers)
        return "has a layer attached that its texture lacks";
    if (is_texture(attachment) && !is_usable_level(context, attachment))
        return "has a level attached that is not part of a complete mipmap chain";
    if (!fakegl_storage_is_renderable(context, plane.storage))
        return "has an attachment whose format is not renderable";

    const raster_format_info *info = fakegl_format_info(plane.storage->format);
    if (slot == FAKEGL_SLOT_DEPTH)
        return info->depth ? NULL : "has a depth attachment that holds no depth";
    if (slot == FAKEGL_SLOT_STENCIL)
        return info->stencil ? NULL : "has a stencil attachment that holds no stencil";
    return info->depth || info->stencil ? "has a colour attachment that holds no colour" : NULL;
}

static fakegl_completeness incomplete(GLenum status, const char *reason) {
    return (fakegl_completeness){.status = status, .reason = reason};
}

static fakegl_completeness complete_like(const fakegl_storage *storage) {
    return (fakegl_completeness){.status = GL_FRAMEBUFFER_COMPLETE,
                                 .width = storage->image.width,
                                 .height = storage->image.height,
                                 .samples = fakegl_storage_samples(storage)};
}

fakegl_completeness fakegl_framebuffer_check(const fakegl_context *context,
                                             const fakegl_framebuffer_binding *binding) {
    if (fakegl_is_default(binding))
        return binding->surface ? complete_like(&binding->surface->color)
                                : incomplete(GL_FRAMEBUFFER_UNDEFINED, "has no surface");

    fakegl_completeness found =
        incomplete(GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT, "has no attachment");
    fakegl_plane planes[FAKEGL_SLOT_COUNT];
    for (fakegl_slot slot = 0; slot < FAKEGL_SLOT_COUNT; slot++) {
        planes[slot] = fakegl_plane_at(binding, slot);
        if (!planes[slot].storage)
            continue;
        const char *fault =
            attachment_fault(context, &binding->framebuffer->attachments[slot], slot, planes[slot]);
        if (fault)
            return incomplete(GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT, fault);
        const fakegl_completeness own = complete_like(planes[slot].storage);
        if (found.reason)
            found = own;
        if (own.samples != found.samples)
            return incomplete(GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE,
                              "has attachments with different sample counts");
        if (fakegl_follows(context, FAKEGL_RULE_ONE_TARGET_SIZE) &&
            (own.width != found.width || own.height != found.height))
            return incomplete(GL_FRAMEBUFFER_INCOMPLETE_DIMENSIONS,
                              "has attachments of different sizes");
        found.width = ASSAY_MIN(found.width, own.width);
        found.height = ASSAY_MIN(found.height, own.height);
    }

    const fakegl_plane depth = planes[FAKEGL_SLOT_DEPTH];
    const fakegl_plane stencil = planes[FAKEGL_SLOT_STENCIL];
    if (!fakegl_follows(context, FAKEGL_RULE_SEPARATE_STENCIL) && depth.storage &&
        stencil.storage && (depth.storage != stencil.storage || depth.layer != stencil.layer))
        return incomplete(GL_FRAMEBUFFER_UNSUPPORTED, "has separate images for depth and stencil");
    return found;
}

bool fakegl_require_complete(fakegl_context *context, const fakegl_framebuffer_binding *binding,
                             fakegl_completeness *found) {
    *found = fakegl_framebuffer_check(context, binding);
    return !found->reason ||
           fakegl_error(context, GL_INVALID_FRAMEBUFFER_OPERATION, "framebuffer %u %s",
                        fakegl_object_name(binding->framebuffer), found->reason);
}

GLenum fakegl_gl_check_framebuffer_status(fakegl_context *context, GLenum target) {
    const fakegl_framebuffer_binding *binding = fakegl_framebuffer_target(context, target);
    return binding ? fakegl_framebuffer_check(context, binding).status : 0;
}

static raster_image image_to_draw(fakegl_plane plane) {
    return plane.storage ? raster_image_layer(&plane.storage->image, plane.layer)
                         : (raster_image){0};
}

bool fakegl_draw_target(fakegl_context *context, raster_target *target) {
    const fakegl_framebuffer_binding *binding = &context->textures->draw;
    fakegl_completeness found;
    if (!fakegl_require_complete(context, binding, &found))
        return false;
    target->width = (uint32_t)found.width;
    target->height = (uint32_t)found.height;
    for (size_t i = 0; i < FAKEGL_MAX_DRAW_BUFFERS; i++)
        target->colors[i] = image_to_draw(fakegl_draw_plane(binding, i));
    target->depth = image_to_draw(fakegl_plane_at(binding, FAKEGL_SLOT_DEPTH));
    target->stencil = image_to_draw(fakegl_plane_at(binding, FAKEGL_SLOT_STENCIL));
    return true;
}

static void note_written(fakegl_plane plane, bool is_written) {
    if (plane.storage)
        plane.storage->is_written |= is_written;
}

void fakegl_note_drawn(fakegl_context *context, unsigned draw_buffers, bool depth, bool stencil) {
    const fakegl_framebuffer_binding *binding = &context->textures->draw;
    for (size_t i = 0; i < FAKEGL_MAX_DRAW_BUFFERS; i++)
        note_written(fakegl_draw_plane(binding, i), draw_buffers >> i & 1);
    note_written(fakegl_plane_at(binding, FAKEGL_SLOT_DEPTH), depth);
    note_written(fakegl_plane_at(binding, FAKEGL_SLOT_STENCIL), stencil);
}
