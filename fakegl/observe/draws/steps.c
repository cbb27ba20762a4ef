// The calls that write images, as steps: what each writes, and what it keeps of what was there.
#include "observe/draws/state.h"

#include "gl/objects/feedback.h"
#include "registry/format.h"

enum {
    COLOR_SLOTS = (1 << FAKEGL_MAX_DRAW_BUFFERS) - 1,
    DEPTH_SLOT = 1 << FAKEGL_SLOT_DEPTH,
    STENCIL_SLOT = 1 << FAKEGL_SLOT_STENCIL,
};

/// What a step does to the draw framebuffer. A bit for each draw buffer, then depth and stencil.
typedef struct access {
    unsigned reads, writes;
} access;

static assay_record_box box_of(raster_rect rect) {
    const int64_t most = RASTER_MAX_IMAGE_SIZE;
    return (assay_record_box){rect.x, rect.y,
                              (int32_t)ASSAY_MIN((int64_t)rect.x + rect.width, most),
                              (int32_t)ASSAY_MIN((int64_t)rect.y + rect.height, most)};
}

static bool covers_target(const fakegl_step *step) {
    const assay_record_box box = step->bounds;
    return box.x0 <= 0 && box.y0 <= 0 && box.x1 >= step->width && box.y1 >= step->height;
}

static fakegl_plane plane_in(const fakegl_framebuffer_binding *binding, fakegl_slot slot) {
    return slot < FAKEGL_SLOT_DEPTH ? fakegl_draw_plane(binding, slot)
                                    : fakegl_plane_at(binding, slot);
}

static void name_object(char name[FAKEGL_TEXT_SIZE], const fakegl_object *object) {
    fakegl_name_object(name, object->record.type, object->record.name, fakegl_label_of(object));
}

void fakegl_add_identity(assay_text *fields, const fakegl_object *object) {
    char name[FAKEGL_TEXT_SIZE];
    name_object(name, object);
    const char *label = strchr(name, '"');
    assay_record_text(fields, label ? label : name);
}

/// The first thing that is attached, or NULL for a surface.
static const fakegl_object *first_attached(const fakegl_framebuffer_binding *binding) {
    for (fakegl_slot slot = 0; slot < FAKEGL_SLOT_COUNT; slot++)
        if (binding->framebuffer->attachments[slot].object)
            return binding->framebuffer->attachments[slot].object;
    return NULL;
}

/// Names shift when a program makes one more object, so they are only a hint.
static void name_attachments(assay_text *remarks, const char *key,
                             const fakegl_framebuffer_binding *binding) {
    assay_record_key(remarks, ASSAY_RECORD_HINT, key, NULL);
    const char *separator = "";
    for (fakegl_slot slot = 0; slot < FAKEGL_SLOT_COUNT; slot++) {
        const fakegl_attachment *it = &binding->framebuffer->attachments[slot];
        if (!it->object)
            continue;
        assay_text_add(remarks, separator);
        fakegl_add_identity(remarks, it->object);
        if (it->level || it->face || it->layer)
            assay_text_format(remarks, " (level %d, layer %d)", it->level, it->face + it->layer);
        separator = " and ";
    }
    assay_text_add(remarks, *separator ? "" : "the surface");
}

/// Starts a step that paints the draw framebuffer, as far as the scissor lets it.
static void begin_painting(fakegl_draw_log *log, const fakegl_context *context, const char *type) {
    const fakegl_framebuffer_binding *binding = &context->textures->draw;
    const fakegl_completeness size = fakegl_framebuffer_check(context, binding);
    fakegl_step_begin(log, context, type);
    fakegl_step *step = &log->step;
    step->width = size.width;
    step->height = size.height;
    step->bounds = (assay_record_box){0, 0, size.width, size.height};
    if (context->state.scissor_test)
        step->bounds = assay_record_box_intersection(step->bounds, box_of(context->state.scissor));

    assay_record_key(&log->properties, ASSAY_RECORD_PROPERTY, "the target", NULL);
    assay_text_format(&log->properties, "%s%dx%d",
                      fakegl_is_default(binding) ? "a surface of " : "", size.width, size.height);
    for (fakegl_slot slot = 0; slot < FAKEGL_SLOT_COUNT; slot++) {
        const fakegl_format *format = fakegl_plane_format(plane_in(binding, slot));
        if (!format || (slot == FAKEGL_SLOT_STENCIL && fakegl_format_info(format)->depth))
            continue;
        assay_text_add(&log->properties, " ");
        fakegl_format_enum(&log->properties, format->name);
    }
    if (size.samples > 1)
        assay_text_format(&log->properties, " with %d samples", size.samples);
    name_attachments(&log->remarks, "the framebuffer", binding);
}

static fakegl_step *end_painting(fakegl_draw_log *log, const fakegl_context *context, access does) {
    const fakegl_framebuffer_binding *binding = &context->textures->draw;
    char into[FAKEGL_TEXT_SIZE] = "";
    if (first_attached(binding))
        name_object(into, first_attached(binding));
    log->step.into = into;
    for (fakegl_slot slot = 0; slot < FAKEGL_SLOT_COUNT; slot++)
        if (does.reads >> slot & 1)
            fakegl_step_link(
                log, fakegl_writer_of(plane_in(binding, slot), slot == FAKEGL_SLOT_STENCIL), true);
    fakegl_step *step = fakegl_step_end(log, context);
    log->step.into = NULL;
    for (fakegl_slot slot = 0; slot < FAKEGL_SLOT_COUNT; slot++)
        if (does.writes >> slot & 1)
            fakegl_step_writes(log, step, plane_in(binding, slot), slot == FAKEGL_SLOT_STENCIL);
    return step;
}

static size_t count_channels(const fakegl_state *state) {
    const bool *mask = state->color_mask;
    return (size_t)mask[0] + mask[1] + mask[2] + mask[3];
}

void fakegl_log_draw(fakegl_draw_log *log, const fakegl_context *context,
                     const raster_draw_desc *draw, raster_rect bounds) {
    const fakegl_state *state = &context->state;
    begin_painting(log, context, "draw");
    log->step.bounds = box_of(bounds);
    log->step.writes_buffers = draw->feedback;
    fakegl_describe_inputs(log, context, draw);
    fakegl_describe_state(&log->properties, state, true);
    const unsigned reads = (count_channels(state) ? COLOR_SLOTS : 0) |
                           (state->depth_test ? DEPTH_SLOT : 0) |
                           (state->stencil_test ? STENCIL_SLOT : 0);
    const access does = {reads, state->depth_mask ? reads : reads & ~DEPTH_SLOT};
    fakegl_step *step = end_painting(log, context, state->rasterizer_discard ? (access){0} : does);
    if (step && draw->feedback)
        fakegl_keep_feedback(log, step);
}

static unsigned slots_of_mask(int64_t mask) {
    return (mask & GL_COLOR_BUFFER_BIT ? COLOR_SLOTS : 0) |
           (mask & GL_DEPTH_BUFFER_BIT ? DEPTH_SLOT : 0) |
           (mask & GL_STENCIL_BUFFER_BIT ? STENCIL_SLOT : 0);
}

/// What a clear asks for.
typedef struct clearing {
    unsigned slots;
    float color[4], depth, stencil;
} clearing;

static clearing read_clear(const fakegl_entry *entry) {
    const fakegl_state *state = &entry->context->state;
    const fakegl_argument *arguments = entry->arguments;
    clearing asked = {0};
    if (entry->id == FAKEGL_CALL_CLEAR) {
        asked = (clearing){slots_of_mask(arguments[0].integer), .depth = state->clear_depth,
                           .stencil = (float)state->clear_stencil};
        memcpy(asked.color, state->clear_color, sizeof asked.color);
        return asked;
    }
    if (entry->id == FAKEGL_CALL_CLEAR_BUFFERFI)
        return (clearing){DEPTH_SLOT | STENCIL_SLOT, .depth = arguments[2].real,
                          .stencil = (float)arguments[3].integer};
    const int64_t buffer = arguments[0].integer;
    const raster_scalar *values = arguments[2].pointer;
    for (size_t at = 0; at < (buffer == GL_COLOR ? 4 : 1); at++)
        asked.color[at] = entry->id == FAKEGL_CALL_CLEAR_BUFFERFV   ? values[at].f
                          : entry->id == FAKEGL_CALL_CLEAR_BUFFERIV ? (float)values[at].i
                                                                    : (float)values[at].u;
    asked.depth = asked.stencil = asked.color[0];
    asked.slots = buffer == GL_COLOR   ? 1u << arguments[1].integer
                  : buffer == GL_DEPTH ? DEPTH_SLOT
                                       : STENCIL_SLOT;
    return asked;
}

static void add_clear_value(fakegl_draw_log *log, const char *key, bool is_cleared,
                            const float *values, size_t count) {
    assay_record_key(&log->properties, ASSAY_RECORD_PROPERTY, key, NULL);
    if (is_cleared)
        assay_record_floats(&log->properties, values, count);
    else
        assay_text_add(&log->properties, "none");
}

static void log_clear(fakegl_draw_log *log, const fakegl_entry *entry) {
    const fakegl_context *context = entry->context;
    const fakegl_state *state = &context->state;
    const clearing asked = read_clear(entry);
    const unsigned slots = state->rasterizer_discard ? 0
                           : state->depth_mask       ? asked.slots
                                                     : asked.slots & ~DEPTH_SLOT;
    begin_painting(log, context, "clear");
    add_clear_value(log, "the clear colour", slots & COLOR_SLOTS, asked.color, 4);
    add_clear_value(log, "the clear depth", slots & DEPTH_SLOT, &asked.depth, 1);
    add_clear_value(log, "the clear stencil", slots & STENCIL_SLOT, &asked.stencil, 1);
    fakegl_describe_state(&log->properties, state, false);
    const unsigned masked = (count_channels(state) < 4 ? COLOR_SLOTS : 0) |
                            ((uint8_t)~state->stencil[0].write_mask ? STENCIL_SLOT : 0);
    end_painting(log, context, (access){covers_target(&log->step) ? slots & masked : slots, slots});
}

static void add_integers(fakegl_draw_log *log, const char *key, const fakegl_argument *arguments,
                         size_t count) {
    float numbers[8];
    for (size_t at = 0; at < count; at++)
        numbers[at] = (float)arguments[at].integer;
    assay_record_key(&log->properties, ASSAY_RECORD_PROPERTY, key, NULL);
    assay_record_floats(&log->properties, numbers, count);
}

/// Links to what wrote the image that is being copied, or if that was uploaded adds its hash.
static void read_source(fakegl_draw_log *log, fakegl_plane plane, bool is_stencil,
                        bool is_in_place) {
    fakegl_step *writer = fakegl_writer_of(plane, is_stencil);
    fakegl_step_link(log, writer, is_in_place);
    if (writer || !plane.storage)
        return;
    assay_record_key(&log->properties, ASSAY_RECORD_PROPERTY, "the source's contents", NULL);
    assay_record_hash(&log->properties, fakegl_hash_of_image(log, plane.storage));
}

static void log_blit(fakegl_draw_log *log, const fakegl_entry *entry) {
    const fakegl_context *context = entry->context;
    const fakegl_framebuffer_binding *read = &context->textures->read;
    const fakegl_argument *from = entry->arguments, *to = from + 4;
    const unsigned slots = slots_of_mask(entry->arguments[8].integer);
    begin_painting(log, context, "blit");
    int32_t corners[4];
    bool is_in_place = true;
    for (size_t at = 0; at < ASSAY_COUNT(corners); at++) {
        corners[at] = (int32_t)to[at].integer;
        is_in_place &= from[at].integer == to[at].integer;
    }
    log->step.bounds = assay_record_box_intersection(
        log->step.bounds,
        (assay_record_box){ASSAY_MIN(corners[0], corners[2]), ASSAY_MIN(corners[1], corners[3]),
                           ASSAY_MAX(corners[0], corners[2]), ASSAY_MAX(corners[1], corners[3])});
    add_integers(log, "the source corners", from, 4);
    add_integers(log, "the destination corners", to, 4);
    assay_record_key(&log->properties, ASSAY_RECORD_PROPERTY, "what is copied", NULL);
    assay_text_format(&log->properties, "%s%s%sby ", slots & COLOR_SLOTS ? "colour " : "",
                      slots & DEPTH_SLOT ? "depth " : "", slots & STENCIL_SLOT ? "stencil " : "");
    fakegl_format_enum(&log->properties, (uint32_t)entry->arguments[9].integer);
    fakegl_describe_state(&log->properties, &context->state, false);
    name_attachments(&log->remarks, "the source", read);
    if (slots & COLOR_SLOTS)
        read_source(log, fakegl_read_plane(read), false, is_in_place);
    for (fakegl_slot slot = FAKEGL_SLOT_DEPTH; slot < FAKEGL_SLOT_COUNT; slot++)
        if (slots >> slot & 1)
            read_source(log, fakegl_plane_at(read, slot), slot == FAKEGL_SLOT_STENCIL, is_in_place);
    end_painting(log, context, (access){covers_target(&log->step) ? 0 : slots, slots});
}

/// Ends a step that writes `box` of a texture's image.
static void end_in_texture(fakegl_draw_log *log, const fakegl_context *context,
                           fakegl_texture_image image, raster_box box) {
    const fakegl_plane plane = {fakegl_texture_storage(image), box.z};
    char into[FAKEGL_TEXT_SIZE];
    name_object(into, &image.texture->object);
    log->step.into = into;
    log->step.width = plane.storage->image.width;
    log->step.height = plane.storage->image.height;
    log->step.bounds = box_of((raster_rect){box.x, box.y, box.width, box.height});
    if (!covers_target(&log->step))
        fakegl_step_link(log, fakegl_writer_of(plane, false), true);
    fakegl_step_writes(log, fakegl_step_end(log, context), plane, false);
    log->step.into = NULL;
}

static fakegl_texture_image image_of(const fakegl_entry *entry) {
    return fakegl_image_named(entry->context, (GLenum)entry->arguments[0].integer,
                              (GLint)entry->arguments[1].integer);
}

static void log_copy(fakegl_draw_log *log, const fakegl_entry *entry, size_t offsets) {
    const fakegl_context *context = entry->context;
    const fakegl_argument *offset = entry->arguments + 2, *from = offset + ASSAY_MAX(offsets, 1);
    int32_t to[3] = {0};
    for (size_t at = 0; at < offsets; at++)
        to[at] = (int32_t)offset[at].integer;
    fakegl_step_begin(log, context, "copy");
    add_integers(log, "the source rectangle", from, 4);
    if (offsets > 0)
        add_integers(log, "the offset", offset, offsets);
    name_attachments(&log->remarks, "the source", &context->textures->read);
    read_source(log, fakegl_read_plane(&context->textures->read), false, false);
    end_in_texture(
        log, context, image_of(entry),
        (raster_box){to[0], to[1], to[2], (int32_t)from[2].integer, (int32_t)from[3].integer, 1});
}

/// Texels stand for an upload, unless their image is also drawn to.
static void log_upload(fakegl_draw_log *log, const fakegl_entry *entry) {
    const fakegl_argument *place = entry->arguments + 2;
    const fakegl_texture_image image = image_of(entry);
    const fakegl_plane plane = {fakegl_texture_storage(image)};
    if (!fakegl_writer_of(plane, false))
        return;
    const raster_box box = {(int32_t)place[0].integer, (int32_t)place[1].integer, 0,
                            (int32_t)place[2].integer, (int32_t)place[3].integer, 1};
    fakegl_step_begin(log, entry->context, "upload");
    add_integers(log, "the rectangle", place, 4);
    assay_record_key(&log->properties, ASSAY_RECORD_PROPERTY, "the texels", NULL);
    assay_record_hash(&log->properties, fakegl_hash_of_rows(&plane.storage->image, box));
    end_in_texture(log, entry->context, image, box);
}

/// The smaller levels of a texture that is drawn to are as old as its latest such call.
static void log_mipmaps(fakegl_draw_log *log, const fakegl_entry *entry) {
    fakegl_texture_image image =
        fakegl_image_named(entry->context, (GLenum)entry->arguments[0].integer, 0);
    const fakegl_plane base = {fakegl_texture_storage(image)};
    if (!fakegl_writer_of(base, false))
        return;
    fakegl_step_begin(log, entry->context, "mipmaps");
    fakegl_step_link(log, fakegl_writer_of(base, false), true);
    end_in_texture(log, entry->context, image, fakegl_storage_box(base.storage));
}

void fakegl_log_call(fakegl_draw_log *log, const fakegl_entry *entry) {
    if (entry->function->flags & FAKEGL_FLAG_CLEARS)
        log_clear(log, entry);
    if (fakegl_copy_offsets(entry->id) >= 0)
        log_copy(log, entry, (size_t)fakegl_copy_offsets(entry->id));
    switch (entry->id) {
    case FAKEGL_CALL_BLIT_FRAMEBUFFER: log_blit(log, entry); break;
    case FAKEGL_CALL_TEX_SUB_IMAGE2D: log_upload(log, entry); break;
    case FAKEGL_CALL_GENERATE_MIPMAP: log_mipmaps(log, entry); break;
    case FAKEGL_CALL_LINK_PROGRAM:
        fakegl_note_sources(log, fakegl_object_find(entry->context, &fakegl_program_class,
                                                    (GLuint)entry->arguments[0].integer));
        break;
    default: break;
    }
}
