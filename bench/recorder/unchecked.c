// The product has no switch for its checks, so the linker routes them through here.
#include "unchecked.h"

#include "dispatch/entry.h"
#include "gl/objects/vertex_array.h"
#include "record/recorder.h"

bool checks_are_cut;

#define WRAPPED(name) __typeof__(name) __real_##name, __wrap_##name
WRAPPED(fakegl_enter);
WRAPPED(fakegl_leave);
WRAPPED(fakegl_buffer_note_read);
WRAPPED(fakegl_index_span);
WRAPPED(fakegl_attribute_span);
WRAPPED(fakegl_gpu_watch);

bool __wrap_fakegl_enter(fakegl_entry *entry, fakegl_call_id id, const fakegl_argument *arguments,
                         const void *caller) {
    if (!checks_are_cut)
        return __real_fakegl_enter(entry, id, arguments, caller);
    entry->context = fakegl_current_context();
    return true;
}

void __wrap_fakegl_leave(fakegl_entry *entry) {
    if (!checks_are_cut)
        __real_fakegl_leave(entry);
}

void __wrap_fakegl_buffer_note_read(fakegl_context *context, fakegl_buffer *buffer,
                                    fakegl_span span, uint64_t call) {
    if (!checks_are_cut)
        __real_fakegl_buffer_note_read(context, buffer, span, call);
}

fakegl_span __wrap_fakegl_index_span(const raster_indices *indices, uint32_t count) {
    return checks_are_cut ? (fakegl_span){0, 1} : __real_fakegl_index_span(indices, count);
}

fakegl_span __wrap_fakegl_attribute_span(const fakegl_attribute *attribute, fakegl_span vertices,
                                         uint32_t instance_count) {
    return checks_are_cut ? (fakegl_span){0, 1}
                          : __real_fakegl_attribute_span(attribute, vertices, instance_count);
}

void __wrap_fakegl_gpu_watch(fakegl_gpu *gpu, uint32_t slot, const fakegl_watch *watch) {
    if (!checks_are_cut)
        __real_fakegl_gpu_watch(gpu, slot, watch);
}
