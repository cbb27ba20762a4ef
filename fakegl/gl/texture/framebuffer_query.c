// The queries of a framebuffer and of its attachments.
#include "gl/texture/state.h"
#include "gl_functions.h"

/// The colour image whose sizes GL_RED_BITS and its kin report: the first that is drawn to.
static fakegl_plane first_drawn_plane(const fakegl_framebuffer_binding *binding) {
    fakegl_plane plane = {0};
    for (size_t i = 0; i < FAKEGL_MAX_DRAW_BUFFERS && !plane.storage; i++)
        plane = fakegl_draw_plane(binding, i);
    return plane;
}

static GLint bits_of(const fakegl_framebuffer_binding *binding, fakegl_component component) {
    fakegl_plane plane = first_drawn_plane(binding);
    if (component == FAKEGL_COMPONENT_DEPTH)
        plane = fakegl_plane_at(binding, FAKEGL_SLOT_DEPTH);
    else if (component == FAKEGL_COMPONENT_STENCIL)
        plane = fakegl_plane_at(binding, FAKEGL_SLOT_STENCIL);
    return fakegl_format_bits(fakegl_plane_format(plane), component);
}

/// The format or the type in which the read buffer is read without conversion.
static fakegl_value preferred_read(fakegl_context *context, GLenum name) {
    const fakegl_framebuffer_binding *binding = &context->textures->read;
    const fakegl_format *format = fakegl_plane_format(fakegl_read_plane(binding));
    if (!format || fakegl_framebuffer_check(context, binding).reason) {
        fakegl_error(context, GL_INVALID_OPERATION,
                     "the read framebuffer is incomplete or has no read buffer");
        return (fakegl_value){.count = 0};
    }
    if (name == GL_IMPLEMENTATION_COLOR_READ_FORMAT)
        return fakegl_integer_value(format->format);
    const bool is_half_of_es2 =
        format->types[0] == GL_HALF_FLOAT && !fakegl_knows(context, GL_HALF_FLOAT);
    return fakegl_integer_value(is_half_of_es2 ? GL_HALF_FLOAT_OES : format->types[0]);
}

bool fakegl_framebuffer_get(fakegl_context *context, GLenum name, fakegl_value *value) {
    const fakegl_framebuffer_binding *draw = &context->textures->draw;
    if (name >= GL_RED_BITS && name <= GL_STENCIL_BITS)
        *value = fakegl_integer_value(bits_of(draw, name - GL_RED_BITS));
    else if (name - GL_DRAW_BUFFER0 < (GLuint)context->limits.draw_buffers)
        *value = fakegl_integer_value(draw->framebuffer->draw_buffers[name - GL_DRAW_BUFFER0]);
    else if (name == GL_READ_BUFFER)
        *value = fakegl_integer_value(context->textures->read.framebuffer->read_buffer);
    else if (name == GL_SAMPLES)
        *value = fakegl_integer_value(fakegl_framebuffer_check(context, draw).samples);
    else if (name == GL_SAMPLE_BUFFERS)
        *value = fakegl_integer_value(fakegl_framebuffer_check(context, draw).samples != 0);
    else if (name == GL_IMPLEMENTATION_COLOR_READ_FORMAT ||
             name == GL_IMPLEMENTATION_COLOR_READ_TYPE)
        *value = preferred_read(context, name);
    else
        return false;
    return true;
}

/// The slots that a query names, as bits. 0 after an error.
static unsigned queried_slots(fakegl_context *context, const fakegl_framebuffer_binding *binding,
                              GLenum attachment) {
    if (!fakegl_is_default(binding))
        return fakegl_parse_attachment(context, attachment);
    if (fakegl_follows(context, FAKEGL_RULE_ONLY_REAL_ATTACHMENTS)) {
        fakegl_error(context, GL_INVALID_OPERATION, "ES 2 cannot query framebuffer 0");
        return 0;
    }
    switch (attachment) {
    case GL_BACK: return 1U << FAKEGL_SLOT_COLOR;
    case GL_DEPTH: return 1U << FAKEGL_SLOT_DEPTH;
    case GL_STENCIL: return 1U << FAKEGL_SLOT_STENCIL;
    default: fakegl_invalid_enum(context, attachment, "buffer of framebuffer 0"); return 0;
    }
}

static GLenum object_type(const fakegl_attachment *attachment, fakegl_plane plane) {
    if (!attachment->object)
        return plane.storage ? GL_FRAMEBUFFER_DEFAULT : GL_NONE;
    return attachment->object->class == &fakegl_texture_class ? GL_TEXTURE : GL_RENDERBUFFER;
}

static bool get_texture_property(const fakegl_attachment *attachment, GLenum name, GLint *value) {
    const bool is_cube = ((const fakegl_texture *)attachment->object)->shape == RASTER_TEXTURE_CUBE;
    if (name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL)
        *value = attachment->level;
    else if (name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE)
        *value = is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + attachment->face : 0;
    else if (name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER)
        *value = attachment->layer;
    else
        return false;
    return true;
}

static bool get_format_property(const fakegl_format *format, fakegl_slot slot, GLenum name,
                                GLint *value) {
    if (name == GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) {
        const GLenum type = format ? fakegl_format_component_type(format) : GL_NONE;
        *value = (GLint)(format && slot == FAKEGL_SLOT_STENCIL ? GL_UNSIGNED_INT : type);
        return true;
    }
    if (name >= GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE &&
        name <= GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE)
        *value = fakegl_format_bits(format, name - GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
    else if (name == GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING)
        *value =
            format && fakegl_format_info(format)->kind == RASTER_KIND_SRGB ? GL_SRGB : GL_LINEAR;
    else
        return false;
    return true;
}

static void get_property(fakegl_context *context, const fakegl_framebuffer_binding *binding,
                         fakegl_slot slot, GLenum name, GLint *value) {
    const fakegl_attachment *attachment = &binding->framebuffer->attachments[slot];
    const fakegl_plane plane = fakegl_plane_at(binding, slot);
    const GLenum type = object_type(attachment, plane);
    const GLenum known = fakegl_known(context, name);
    const bool knows_empty = !fakegl_follows(context, FAKEGL_RULE_ONLY_REAL_ATTACHMENTS);
    const bool has_name = attachment->object || (type == GL_NONE && knows_empty);
    if (name == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)
        *value = (GLint)type;
    else if (name == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME && has_name)
        *value = (GLint)fakegl_object_name(attachment->object);
    else if (type == GL_NONE)
        fakegl_error(context, knows_empty ? GL_INVALID_OPERATION : GL_INVALID_ENUM,
                     "nothing is attached there, so there is no %s", fakegl_enum_text(name));
    else if (!(type == GL_TEXTURE && get_texture_property(attachment, known, value)) &&
             !get_format_property(plane.storage->format, slot, known, value))
        fakegl_invalid_enum(context, name, "property of this attachment");
}

void fakegl_gl_get_framebuffer_attachment_parameteriv(fakegl_context *context, GLenum target,
                                                      GLenum attachment, GLenum pname,
                                                      GLint *params) {
    const fakegl_framebuffer_binding *binding = fakegl_framebuffer_target(context, target);
    const unsigned slots = binding ? queried_slots(context, binding, attachment) : 0;
    if (slots == 0)
        return;
    const fakegl_attachment *attached = binding->framebuffer->attachments;
    const bool is_both = slots == FAKEGL_DEPTH_AND_STENCIL;
    if (is_both && attached[FAKEGL_SLOT_DEPTH].object != attached[FAKEGL_SLOT_STENCIL].object)
        fakegl_error(context, GL_INVALID_OPERATION, "depth and stencil have different attachments");
    else if (is_both && pname == GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE)
        fakegl_error(context, GL_INVALID_OPERATION, "depth and stencil have no one component type");
    else
        get_property(context, binding, (fakegl_slot)__builtin_ctz(slots), pname, params);
}
