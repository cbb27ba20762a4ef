// What every GL object has in common: a name that is never reused, references, a ledger entry.
#pragma once

#include "gl/gpu.h"
#include "registry/api.h"

/// The objects that a share group, or one context, knows by name.
typedef struct fakegl_names fakegl_names;

/// How the objects of one type are made and unmade. Each type has one, constant.
typedef struct fakegl_object_class {
    fakegl_object_type type;
    /// Of the whole struct, whose first member is the fakegl_object.
    size_t size;
    /// Sets the initial state of a zeroed object. May be NULL.
    void (*initialize)(fakegl_object *object);
    /// Drops the bindings that `context` has to an object that is being deleted. May be NULL.
    void (*unbind)(fakegl_context *context, fakegl_object *object);
    /// Frees what the object holds, when its last reference goes. May be NULL.
    void (*finalize)(fakegl_object *object);
} fakegl_object_class;

/// The first member of every object.
struct fakegl_object {
    fakegl_object_record record; ///< Name, label, size and origin. Default objects are named 0.
    const fakegl_object_class *class;
    fakegl_gpu *gpu;
    fakegl_names *names;            ///< The table that lists it, or NULL once the name is gone.
    fakegl_object *previous, *next; ///< In that table.
    uint32_t references;            ///< One for the name, and one for each binding and attachment.
    bool is_reserved;               ///< Generated but never bound: to glIs* it does not exist yet.
    bool is_doomed; ///< A shader or program that was deleted in use, and is still listed.
};

/// An empty table with one user, or NULL.
fakegl_names *fakegl_names_create(void);

/// Adds a user to the table, and returns it.
fakegl_names *fakegl_names_share(fakegl_names *names);

/// Removes a user. The last one takes all the objects with it. Takes NULL.
void fakegl_names_release(fakegl_names *names);

/// glGen*: reserves `count` names that this driver has never handed out.
void fakegl_objects_generate(fakegl_context *context, const fakegl_object_class *class,
                             GLsizei count, GLuint *names);

/// glDelete*: unbinds each object from `context` and frees its name. Ignores 0 and unknown names.
void fakegl_objects_delete(fakegl_context *context, const fakegl_object_class *class, GLsizei count,
                           const GLuint *names);

/// Deletes a shader or a program, whose name lasts for as long as something uses it.
void fakegl_object_doom(fakegl_object *object);

/// glIs*: whether `name` names an object. A generated name that was never bound does not.
bool fakegl_object_exists(fakegl_context *context, const fakegl_object_class *class, GLuint name);

/// The object of this name, or NULL; one that is only reserved is not found. Sets no GL error.
void *fakegl_object_find(fakegl_context *context, const fakegl_object_class *class, GLuint name);

/// glBind* of buffers, textures, renderbuffers and framebuffers: the object of a nonzero name,
/// made now if there is none. NULL after GL_OUT_OF_MEMORY.
void *fakegl_object_find_or_create(fakegl_context *context, const fakegl_object_class *class,
                                   GLuint name);

/// The same for the types whose names must come from glGen*: any other is GL_INVALID_OPERATION.
void *fakegl_object_find_generated(fakegl_context *context, const fakegl_object_class *class,
                                   GLuint name);

/// glCreate*: a new object under a new name. NULL after GL_OUT_OF_MEMORY.
void *fakegl_object_create(fakegl_context *context, const fakegl_object_class *class);

/// A default object, named 0, whose one reference is the caller's. NULL if memory ran out.
void *fakegl_object_create_default(fakegl_context *context, const fakegl_object_class *class);

/// Adds a reference to `object`, which may be NULL, and returns it.
void *fakegl_object_retain(void *object);

/// Drops a reference to `object`, which may be NULL.
void fakegl_object_release(void *object);

/// Retains `object`, releases `previous` and returns `object`: `slot = rebind(slot, object)`.
void *fakegl_object_rebind(void *previous, void *object);

/// The name of `object`, or 0 for NULL.
static inline GLuint fakegl_object_name(const void *object) {
    return object ? ((const fakegl_object *)object)->record.name : 0;
}
