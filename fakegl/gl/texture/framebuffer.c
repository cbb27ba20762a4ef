// Framebuffer objects: their bindings, their attachments and their choice of buffers.
#include "gl/texture/framebuffer.h"

#include "gl/texture/state.h"
#include "gl_functions.h"

/// GL numbers this many colour attachments, whether or not a driver has them.
enum {
    NAMED_COLOR_ATTACHMENTS = 32
};

static void initialize(fakegl_object *object) {
    fakegl_framebuffer *framebuffer = (fakegl_framebuffer *)object;
    framebuffer->draw_buffers[0] = framebuffer->read_buffer = GL_COLOR_ATTACHMENT0;
}

static void unbind(fakegl_context *context, fakegl_object *object) {
    fakegl_texture_state *state = context->textures;
    if (state->draw.framebuffer == (fakegl_framebuffer *)object)
        state->draw.framebuffer = fakegl_object_rebind(object, state->default_framebuffer);
    if (state->read.framebuffer == (fakegl_framebuffer *)object)
        state->read.framebuffer = fakegl_object_rebind(object, state->default_framebuffer);
}

static void finalize(fakegl_object *object) {
    for (size_t slot = 0; slot < FAKEGL_SLOT_COUNT; slot++)
        fakegl_object_release(((fakegl_framebuffer *)object)->attachments[slot].object);
}

static const fakegl_object_class framebuffer_class = {
    .type = FAKEGL_OBJECT_FRAMEBUFFER,
    .size = sizeof(fakegl_framebuffer),
    .initialize = initialize,
    .unbind = unbind,
    .finalize = finalize,
};

fakegl_framebuffer *fakegl_framebuffer_create_default(fakegl_context *context) {
    fakegl_framebuffer *framebuffer = fakegl_object_create_default(context, &framebuffer_class);
    if (framebuffer)
        framebuffer->draw_buffers[0] = framebuffer->read_buffer = GL_BACK;
    return framebuffer;
}

fakegl_framebuffer *fakegl_framebuffer_find(const fakegl_context *context, GLuint name) {
    return name ? fakegl_object_find((fakegl_context *)context, &framebuffer_class, name)
                : context->textures->default_framebuffer;
}

fakegl_framebuffer_binding *fakegl_framebuffer_target(fakegl_context *context, GLenum target) {
    if (target == GL_FRAMEBUFFER || target == GL_DRAW_FRAMEBUFFER)
        return &context->textures->draw;
    if (target == GL_READ_FRAMEBUFFER)
        return &context->textures->read;
    fakegl_invalid_enum(context, target, "framebuffer target");
    return NULL;
}

void fakegl_gl_gen_framebuffers(fakegl_context *context, GLsizei n, GLuint *framebuffers) {
    fakegl_objects_generate(context, &framebuffer_class, n, framebuffers);
}

void fakegl_gl_delete_framebuffers(fakegl_context *context, GLsizei n, const GLuint *framebuffers) {
    fakegl_objects_delete(context, &framebuffer_class, n, framebuffers);
}

GLboolean fakegl_gl_is_framebuffer(fakegl_context *context, GLuint framebuffer) {
    return fakegl_object_exists(context, &framebuffer_class, framebuffer);
}

void fakegl_gl_bind_framebuffer(fakegl_context *context, GLenum target, GLuint framebuffer) {
    fakegl_framebuffer_binding *first = fakegl_framebuffer_target(context, target);
    if (!first)
        return;
    fakegl_framebuffer_binding *second =
        target == GL_FRAMEBUFFER ? &context->textures->read : first;
    fakegl_framebuffer *object =
        framebuffer ? fakegl_object_find_or_create(context, &framebuffer_class, framebuffer)
                    : context->textures->default_framebuffer;
    if (!object)
        return;
    if (first->framebuffer == object && second->framebuffer == object)
        fakegl_count_redundant(context);
    first->framebuffer = fakegl_object_rebind(first->framebuffer, object);
    second->framebuffer = fakegl_object_rebind(second->framebuffer, object);
}

// Attachments

static bool is_color_attachment(GLenum name) {
    return name - GL_COLOR_ATTACHMENT0 < NAMED_COLOR_ATTACHMENTS;
}

unsigned fakegl_parse_attachment(fakegl_context *context, GLenum attachment) {
    const GLenum color = attachment - GL_COLOR_ATTACHMENT0;
    if (color < (GLuint)context->limits.draw_buffers)
        return 1U << color;
    if (attachment == GL_DEPTH_ATTACHMENT)
        return 1U << FAKEGL_SLOT_DEPTH;
    if (attachment == GL_STENCIL_ATTACHMENT)
        return 1U << FAKEGL_SLOT_STENCIL;
    if (fakegl_known(context, attachment) == GL_DEPTH_STENCIL_ATTACHMENT)
        return FAKEGL_DEPTH_AND_STENCIL;
    if (!fakegl_follows(context, FAKEGL_RULE_ONLY_REAL_ATTACHMENTS) &&
        is_color_attachment(attachment))
        fakegl_error(context, GL_INVALID_OPERATION, "colour attachment %u is above the last, %d",
                     color, context->limits.draw_buffers - 1);
    else
        fakegl_invalid_enum(context, attachment, "point of attachment");
    return 0;
}

static void attach(fakegl_framebuffer *framebuffer, unsigned slots, fakegl_attachment attachment) {
    for (size_t slot = 0; slot < FAKEGL_SLOT_COUNT; slot++) {
        if (slots >> slot & 1) {
            fakegl_object_rebind(framebuffer->attachments[slot].object, attachment.object);
            framebuffer->attachments[slot] = attachment;
        }
    }
}

void fakegl_detach_from_bound(fakegl_context *context, const fakegl_object *object) {
    fakegl_framebuffer *const bound[] = {context->textures->draw.framebuffer,
                                         context->textures->read.framebuffer};
    for (size_t i = 0; i < 2; i++) {
        for (size_t slot = 0; slot < FAKEGL_SLOT_COUNT; slot++) {
            if (bound[i]->attachments[slot].object == object)
                attach(bound[i], 1U << slot, (fakegl_attachment){0});
        }
    }
}

/// The framebuffer object and the slots that a glFramebuffer* call changes. NULL after an error.
static fakegl_framebuffer *find_slots(fakegl_context *context, GLenum target, GLenum attachment,
                                      unsigned *slots) {
    const fakegl_framebuffer_binding *binding = fakegl_framebuffer_target(context, target);
    *slots = binding ? fakegl_parse_attachment(context, attachment) : 0;
    if (*slots == 0)
        return NULL;
    if (!fakegl_is_default(binding))
        return binding->framebuffer;
    fakegl_error(context, GL_INVALID_OPERATION, "nothing can be attached to framebuffer 0");
    return NULL;
}

void fakegl_gl_framebuffer_renderbuffer(fakegl_context *context, GLenum target, GLenum attachment,
                                        GLenum renderbuffertarget, GLuint renderbuffer) {
    if (renderbuffertarget != GL_RENDERBUFFER) {
        fakegl_invalid_enum(context, renderbuffertarget, "renderbuffer target");
        return;
    }
    unsigned slots;
    fakegl_framebuffer *framebuffer = find_slots(context, target, attachment, &slots);
    if (!framebuffer)
        return;
    fakegl_object *object =
        renderbuffer ? fakegl_object_find(context, &fakegl_renderbuffer_class, renderbuffer) : NULL;
    if (renderbuffer && !object)
        fakegl_error(context, GL_INVALID_OPERATION, "there is no renderbuffer %u", renderbuffer);
    else
        attach(framebuffer, slots, (fakegl_attachment){.object = object});
}

/// The texture of this name, if it has one of two shapes. NULL after GL_INVALID_OPERATION.
static fakegl_texture *find_attachable(fakegl_context *context, GLuint name,
                                       raster_texture_shape shape, raster_texture_shape other) {
    fakegl_texture *texture = fakegl_object_find(context, &fakegl_texture_class, name);
    if (!texture || !texture->storages)
        fakegl_error(context, GL_INVALID_OPERATION, "there is no texture %u", name);
    else if (texture->shape != shape && texture->shape != other)
        fakegl_error(context, GL_INVALID_OPERATION, "texture %u is of another target", name);
    else
        return texture;
    return NULL;
}

void fakegl_gl_framebuffer_texture2d(fakegl_context *context, GLenum target, GLenum attachment,
                                     GLenum textarget, GLuint texture, GLint level) {
    unsigned slots;
    fakegl_framebuffer *framebuffer = find_slots(context, target, attachment, &slots);
    fakegl_attachment image = {0};
    if (!framebuffer)
        return;
    if (texture != 0) {
        raster_texture_shape shape;
        if (!fakegl_parse_image_target(context, textarget, &shape, &image.face))
            return;
        image.object = (fakegl_object *)find_attachable(context, texture, shape, shape);
        image.level = level;
        if (!image.object || !fakegl_check_level(context, shape, level))
            return;
    }
    attach(framebuffer, slots, image);
}

void fakegl_gl_framebuffer_texture_layer(fakegl_context *context, GLenum target, GLenum attachment,
                                         GLuint texture, GLint level, GLint layer) {
    unsigned slots;
    fakegl_framebuffer *framebuffer = find_slots(context, target, attachment, &slots);
    if (!framebuffer)
        return;
    if (texture == 0) {
        attach(framebuffer, slots, (fakegl_attachment){0});
        return;
    }
    fakegl_texture *object =
        find_attachable(context, texture, RASTER_TEXTURE_3D, RASTER_TEXTURE_2D_ARRAY);
    if (!object || !fakegl_check_level(context, object->shape, level))
        return;
    const int32_t layers = fakegl_largest_texture(context, object->shape).layers;
    if (layer < 0 || layer >= layers)
        fakegl_error(context, GL_INVALID_VALUE, "layer %d is outside 0 to %d", layer, layers - 1);
    else
        attach(framebuffer, slots, (fakegl_attachment){&object->object, level, 0, layer});
}

// The choice of buffers

static bool check_buffer_name(fakegl_context *context, GLenum buffer) {
    return buffer == GL_NONE || buffer == GL_BACK || is_color_attachment(buffer) ||
           fakegl_invalid_enum(context, buffer, "colour buffer");
}

static bool check_draw_buffers(fakegl_context *context, GLsizei count, const GLenum *buffers) {
    const bool is_default = fakegl_is_default(&context->textures->draw);
    if (count < 0 || count > context->limits.draw_buffers)
        return fakegl_error(context, GL_INVALID_VALUE, "%d buffers are outside 0 to %d", count,
                            context->limits.draw_buffers);
    if (is_default && count != 1)
        return fakegl_error(context, GL_INVALID_OPERATION, "framebuffer 0 has one draw buffer");
    for (GLsizei i = 0; i < count; i++) {
        if (!check_buffer_name(context, buffers[i]))
            return false;
    }
    for (GLsizei i = 0; i < count; i++) {
        const GLenum own = is_default ? GL_BACK : GL_COLOR_ATTACHMENT0 + (GLenum)i;
        if (buffers[i] != GL_NONE && buffers[i] != own)
            return fakegl_error(context, GL_INVALID_OPERATION,
                                "draw buffer %d must be %s or GL_NONE", i, fakegl_enum_text(own));
    }
    return true;
}

void fakegl_gl_draw_buffers(fakegl_context *context, GLsizei n, const GLenum *bufs) {
    if (!check_draw_buffers(context, n, bufs))
        return;
    GLenum chosen[FAKEGL_MAX_DRAW_BUFFERS] = {GL_NONE};
    for (GLsizei i = 0; i < n; i++)
        chosen[i] = bufs[i];
    fakegl_set_state(context, context->textures->draw.framebuffer->draw_buffers, chosen,
                     sizeof chosen);
}

void fakegl_gl_read_buffer(fakegl_context *context, GLenum src) {
    if (!check_buffer_name(context, src))
        return;
    const fakegl_framebuffer_binding *binding = &context->textures->read;
    const bool exists = fakegl_is_default(binding)
                            ? src == GL_BACK
                            : src - GL_COLOR_ATTACHMENT0 < (GLuint)context->limits.draw_buffers;
    if (exists || src == GL_NONE)
        fakegl_set_state(context, &binding->framebuffer->read_buffer, &src, sizeof src);
    else
        fakegl_error(context, GL_INVALID_OPERATION, "framebuffer %u has no buffer %s",
                     fakegl_object_name(binding->framebuffer), fakegl_enum_text(src));
}

// Invalidation

/// The slots that a list of attachments names. False after an error.
static bool parse_discarded(fakegl_context *context, const fakegl_framebuffer_binding *binding,
                            GLsizei count, const GLenum *attachments, unsigned *slots) {
    *slots = 0;
    for (GLsizei i = 0; i < count; i++) {
        const GLenum name = attachments[i];
        if (!fakegl_is_default(binding)) {
            const unsigned named = fakegl_parse_attachment(context, name);
            if (named == 0)
                return false;
            *slots |= named;
        } else if (name != GL_COLOR && name != GL_DEPTH && name != GL_STENCIL) {
            return fakegl_invalid_enum(context, name, "buffer of framebuffer 0");
        }
    }
    return true;
}

/// The texels stay as they are. An image that is discarded whole only counts as unwritten again, so
/// that reading it is a finding.
static void discard(const fakegl_framebuffer_binding *binding, unsigned slots, raster_rect rect) {
    for (fakegl_slot slot = 0; slot < FAKEGL_SLOT_COUNT; slot++) {
        fakegl_storage *storage = fakegl_plane_at(binding, slot).storage;
        if (!(slots >> slot & 1) || !storage || !storage->format)
            continue;
        const raster_format_info *info = fakegl_format_info(storage->format);
        const bool keeps_other = info->depth && info->stencil &&
                                 (slots & FAKEGL_DEPTH_AND_STENCIL) != FAKEGL_DEPTH_AND_STENCIL;
        if (!keeps_other && storage->image.layers == 1 && rect.x <= 0 && rect.y <= 0 &&
            rect.x + rect.width >= storage->image.width &&
            rect.y + rect.height >= storage->image.height)
            storage->is_written = false;
    }
}

static void invalidate(fakegl_context *context, GLenum target, GLsizei count,
                       const GLenum *attachments, raster_rect rect) {
    const fakegl_framebuffer_binding *binding = fakegl_framebuffer_target(context, target);
    unsigned slots;
    if (!binding)
        return;
    if (count < 0 || rect.width < 0 || rect.height < 0)
        fakegl_error(context, GL_INVALID_VALUE, "the count or the size is negative");
    else if (parse_discarded(context, binding, count, attachments, &slots))
        discard(binding, slots, rect);
}

void fakegl_gl_invalidate_framebuffer(fakegl_context *context, GLenum target,
                                      GLsizei numAttachments, const GLenum *attachments) {
    invalidate(context, target, numAttachments, attachments,
               (raster_rect){0, 0, INT32_MAX, INT32_MAX});
}

void fakegl_gl_invalidate_sub_framebuffer(fakegl_context *context, GLenum target,
                                          GLsizei numAttachments, const GLenum *attachments,
                                          GLint x, GLint y, GLsizei width, GLsizei height) {
    invalidate(context, target, numAttachments, attachments, (raster_rect){x, y, width, height});
}
