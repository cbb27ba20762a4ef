// Sync objects, glFlush and glFinish. Nothing here ever blocks: waiting moves the timeline.
#include "gl/objects/sync.h"

#include "gl_functions.h"

typedef struct sync_object {
    fakegl_object object;
    fakegl_fence fence;
} sync_object;

static const fakegl_object_class sync_class = {FAKEGL_OBJECT_SYNC, sizeof(sync_object)};

GLenum fakegl_fence_wait(fakegl_context *context, fakegl_fence *fence, uint64_t timeout) {
    if (fakegl_timeline_is_retired(context, fence->call))
        return GL_ALREADY_SIGNALED;
    if (timeout == 0)
        return fakegl_timeline_poll(context, fence->call, &fence->polls) ? GL_ALREADY_SIGNALED
                                                                         : GL_TIMEOUT_EXPIRED;
    fakegl_timeline_wait(context, fence->call);
    return GL_CONDITION_SATISFIED;
}

/// A GLsync is its object's name, so that a stale one is never followed.
static sync_object *look_up(fakegl_context *context, GLsync handle) {
    const uintptr_t name = (uintptr_t)handle;
    return name <= UINT32_MAX ? fakegl_object_find(context, &sync_class, (GLuint)name) : NULL;
}

static sync_object *find_sync(fakegl_context *context, GLsync handle) {
    sync_object *sync = look_up(context, handle);
    if (!sync)
        fakegl_error(context, GL_INVALID_VALUE, "the handle is not that of a sync object");
    return sync;
}

static bool check_flags(fakegl_context *context, GLbitfield flags, GLbitfield known) {
    return !(flags & ~known) || fakegl_error(context, GL_INVALID_VALUE,
                                             "0x%X are no flags of this call", flags & ~known);
}

GLsync fakegl_gl_fence_sync(fakegl_context *context, GLenum condition, GLbitfield flags) {
    if (condition != GL_SYNC_GPU_COMMANDS_COMPLETE) {
        fakegl_invalid_enum(context, condition, "sync condition");
        return NULL;
    }
    if (!check_flags(context, flags, 0))
        return NULL;
    sync_object *sync = fakegl_object_create(context, &sync_class);
    if (sync)
        sync->fence.call = fakegl_current_site(context).call;
    return (GLsync)(uintptr_t)fakegl_object_name(sync);
}

void fakegl_gl_delete_sync(fakegl_context *context, GLsync handle) {
    if (handle && find_sync(context, handle))
        fakegl_objects_delete(context, &sync_class, 1, &(GLuint){(GLuint)(uintptr_t)handle});
}

GLboolean fakegl_gl_is_sync(fakegl_context *context, GLsync handle) {
    return look_up(context, handle) != NULL;
}

GLenum fakegl_gl_client_wait_sync(fakegl_context *context, GLsync handle, GLbitfield flags,
                                  GLuint64 timeout) {
    sync_object *sync = find_sync(context, handle);
    return sync && check_flags(context, flags, GL_SYNC_FLUSH_COMMANDS_BIT)
               ? fakegl_fence_wait(context, &sync->fence, timeout)
               : GL_WAIT_FAILED;
}

void fakegl_gl_wait_sync(fakegl_context *context, GLsync handle, GLbitfield flags,
                         GLuint64 timeout) {
    // All contexts feed one queue, so later work already comes after the fence.
    if (find_sync(context, handle) && check_flags(context, flags, 0) &&
        timeout != GL_TIMEOUT_IGNORED)
        fakegl_error(context, GL_INVALID_VALUE, "the timeout is not GL_TIMEOUT_IGNORED");
}

void fakegl_gl_get_synciv(fakegl_context *context, GLsync handle, GLenum parameter,
                          GLsizei capacity, GLsizei *length, GLint *out) {
    sync_object *sync = find_sync(context, handle);
    if (!sync || !fakegl_check_not_negative(context, capacity, "the array's size"))
        return;
    GLint value;
    switch (parameter) {
    case GL_OBJECT_TYPE: value = GL_SYNC_FENCE; break;
    case GL_SYNC_CONDITION: value = GL_SYNC_GPU_COMMANDS_COMPLETE; break;
    case GL_SYNC_FLAGS: value = 0; break;
    case GL_SYNC_STATUS:
        value = fakegl_fence_wait(context, &sync->fence, 0) == GL_TIMEOUT_EXPIRED ? GL_UNSIGNALED
                                                                                  : GL_SIGNALED;
        break;
    default: fakegl_invalid_enum(context, parameter, "sync parameter"); return;
    }
    if (capacity > 0)
        *out = value;
    if (length)
        *length = capacity > 0;
}

void fakegl_gl_flush(fakegl_context *context) {
    (void)context; // Work is queued as it is called for, and done when its result is needed.
}

void fakegl_gl_finish(fakegl_context *context) {
    fakegl_timeline_wait(context, fakegl_current_site(context).call);
    fakegl_context_flush(context);
}
