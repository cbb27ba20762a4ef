// The life of GL objects, and the tables that find them by name.
#include "gl/objects/object.h"

#include "base/map.h"
#include "gl/context.h"

struct fakegl_names {
    uint32_t users;
    assay_map objects; ///< From name_key() to the object's address.
    fakegl_object *first;
};

static uint64_t name_key(fakegl_object_type type, GLuint name) {
    return (uint64_t)type << 32 | name;
}

static fakegl_names *names_of(fakegl_context *context, fakegl_object_type type) {
    switch (type) {
    case FAKEGL_OBJECT_FRAMEBUFFER:
    case FAKEGL_OBJECT_QUERY:
    case FAKEGL_OBJECT_TRANSFORM_FEEDBACK:
    case FAKEGL_OBJECT_VERTEX_ARRAY: return context->own_names;
    default: return context->shared_names;
    }
}

static fakegl_object *look_up(fakegl_context *context, const fakegl_object_class *class,
                              GLuint name) {
    const uint64_t key = name_key(class->type, name);
    const uint64_t *address =
        assay_map_find(&names_of(context, class->type)->objects, &key, sizeof key);
    return address ? (fakegl_object *)(uintptr_t)*address : NULL;
}

static bool list(fakegl_names *names, fakegl_object *object) {
    const uint64_t key = name_key(object->class->type, object->record.name);
    if (!assay_map_put(&names->objects, &key, sizeof key, (uintptr_t)object))
        return false;
    object->names = names;
    object->next = names->first;
    if (object->next)
        object->next->previous = object;
    names->first = object;
    return true;
}

static void unlist(fakegl_object *object) {
    fakegl_names *names = object->names;
    const uint64_t key = name_key(object->class->type, object->record.name);
    assay_map_remove(&names->objects, &key, sizeof key);
    if (object->next)
        object->next->previous = object->previous;
    *(object->previous ? &object->previous->next : &names->first) = object->next;
    object->names = NULL;
    fakegl_ledger_drop_name(&object->record);
}

fakegl_names *fakegl_names_create(void) {
    fakegl_names *names = ASSAY_NEW(fakegl_names);
    return names ? fakegl_names_share(names) : NULL;
}

fakegl_names *fakegl_names_share(fakegl_names *names) {
    names->users++;
    return names;
}

void fakegl_names_release(fakegl_names *names) {
    if (!names || --names->users > 0)
        return;
    while (names->first) {
        fakegl_object *object = names->first;
        unlist(object);
        if (!object->is_doomed)
            fakegl_object_release(object);
    }
    assay_map_free(&names->objects);
    assay_free(names);
}

void *fakegl_object_create_default(fakegl_context *context, const fakegl_object_class *class) {
    fakegl_object *object = assay_allocate(1, class->size);
    if (!object)
        return NULL;
    *object = (fakegl_object){
        .record.type = class->type, .class = class, .gpu = context->gpu, .references = 1};
    if (class->initialize)
        class->initialize(object);
    return object;
}

static fakegl_object *create_named(fakegl_context *context, const fakegl_object_class *class,
                                   GLuint name) {
    fakegl_object *object = fakegl_object_create_default(context, class);
    if (object && fakegl_ledger_add(context, &object->record, class->type, name) &&
        list(names_of(context, class->type), object))
        return object;
    fakegl_object_release(object);
    fakegl_out_of_memory(context);
    return NULL;
}

void *fakegl_object_create(fakegl_context *context, const fakegl_object_class *class) {
    return create_named(context, class, fakegl_ledger_new_name(context, class->type));
}

void fakegl_objects_generate(fakegl_context *context, const fakegl_object_class *class,
                             GLsizei count, GLuint *names) {
    if (!fakegl_check_not_negative(context, count, "the number of names"))
        return;
    for (GLsizei i = 0; i < count; i++) {
        fakegl_object *object = fakegl_object_create(context, class);
        names[i] = fakegl_object_name(object);
        if (object) // A sampler can be used without ever being bound.
            object->is_reserved = class->type != FAKEGL_OBJECT_SAMPLER;
    }
}

void fakegl_objects_delete(fakegl_context *context, const fakegl_object_class *class, GLsizei count,
                           const GLuint *names) {
    if (!fakegl_check_not_negative(context, count, "the number of names"))
        return;
    for (GLsizei i = 0; i < count; i++) {
        fakegl_object *object = look_up(context, class, names[i]);
        if (!object)
            continue;
        if (class->unbind)
            class->unbind(context, object);
        unlist(object);
        fakegl_object_release(object);
    }
}

void fakegl_object_doom(fakegl_object *object) {
    if (object->is_doomed)
        return;
    object->is_doomed = true;
    fakegl_object_release(object);
}

bool fakegl_object_exists(fakegl_context *context, const fakegl_object_class *class, GLuint name) {
    return fakegl_object_find(context, class, name) != NULL;
}

void *fakegl_object_find(fakegl_context *context, const fakegl_object_class *class, GLuint name) {
    fakegl_object *object = look_up(context, class, name);
    return object && !object->is_reserved ? object : NULL;
}

void *fakegl_object_find_or_create(fakegl_context *context, const fakegl_object_class *class,
                                   GLuint name) {
    fakegl_object *object = look_up(context, class, name);
    if (!object)
        return create_named(context, class, name);
    object->is_reserved = false;
    return object;
}

void *fakegl_object_find_generated(fakegl_context *context, const fakegl_object_class *class,
                                   GLuint name) {
    fakegl_object *object = look_up(context, class, name);
    if (object)
        object->is_reserved = false;
    else
        fakegl_error(context, GL_INVALID_OPERATION, "%s %u was never generated, or is deleted",
                     fakegl_object_type_name(class->type), name);
    return object;
}

void *fakegl_object_retain(void *object) {
    if (object)
        ((fakegl_object *)object)->references++;
    return object;
}

void fakegl_object_release(void *object) {
    fakegl_object *header = object;
    if (!header || --header->references > 0)
        return;
    if (header->names)
        unlist(header);
    if (header->class->finalize)
        header->class->finalize(header);
    if (header->record.recorder)
        fakegl_ledger_remove(&header->record);
    assay_free(header);
}

void *fakegl_object_rebind(void *previous, void *object) {
    fakegl_object_retain(object);
    fakegl_object_release(previous);
    return object;
}
