/// Transform feedback. A primitive's number gives its place, so jobs write in any order.
#include "geometry/geometry.h"

uint64_t raster_feedback_capacity(const raster_feedback *feedback, const raster_source *source) {
    if (!feedback)
        return 0;
    uint64_t capacity = source->primitive_count;
    for (uint32_t i = 0; i < feedback->buffer_count; i++) {
        const raster_feedback_buffer *buffer = &feedback->buffers[i];
        const size_t size = sizeof(raster_scalar) * buffer->output_count * source->corner_count;
        if (size > 0)
            capacity = ASSAY_MIN(capacity, buffer->size / size);
    }
    return capacity;
}

void raster_feedback_write(const raster_geometry *geometry, const raster_geometry_worker *worker,
                           uint64_t first) {
    const raster_feedback *feedback = geometry->draw->feedback;
    const uint32_t corner_count = geometry->source->corner_count;
    const uint64_t count =
        ASSAY_MIN(worker->plan.primitive_count, geometry->feedback_capacity - first);
    for (uint32_t i = 0; i < feedback->buffer_count; i++) {
        const raster_feedback_buffer *buffer = &feedback->buffers[i];
        size_t place = first * corner_count * buffer->output_count;
        for (uint32_t corner = 0; corner < count * corner_count; corner++) {
            for (uint32_t word = 0; word < buffer->output_count; word++, place++) {
                const raster_scalar value = raster_vertex_output(
                    geometry, worker, buffer->outputs[word], worker->plan.corners[corner]);
                memcpy((uint8_t *)buffer->data + place * sizeof value, &value, sizeof value);
            }
        }
    }
}
