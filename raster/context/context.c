/// Makes and frees contexts, and keeps their settings.
#include "context/context.h"

#include <sched.h>
#include <stddef.h>
#include <stdlib.h>

/// More threads than this are started only if they are asked for.
enum {
    MAX_DEFAULT_THREADS = 16
};

static assay_status read_number(const char *name, uint32_t low, uint32_t high, uint32_t *number,
                                assay_error *error) {
    const char *text = getenv(name);
    if (!text || *text == '\0')
        return ASSAY_OK;
    char *end;
    const long value = strtol(text, &end, 10);
    if (*end != '\0' || value < (long)low || value > (long)high)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                          "%s is \"%s\"; it must be a whole number from %u to %u", name, text, low,
                          high);
    *number = (uint32_t)value;
    return ASSAY_OK;
}

assay_status raster_context_desc_from_environment(raster_context_desc *desc, assay_error *error) {
    *desc = (raster_context_desc){.error = error};
    uint32_t fast_paths = 1;
    ASSAY_TRY(assay_isa_choose(ASSAY_ISA_AUTO, &desc->isa, error));
    ASSAY_TRY(read_number("ASSAY_THREADS", 1, RASTER_MAX_THREADS, &desc->thread_count, error));
    ASSAY_TRY(read_number("ASSAY_FAST_PATHS", 0, 1, &fast_paths, error));
    desc->general_only = fast_paths == 0;
    return ASSAY_OK;
}

static uint32_t choose_thread_count(uint32_t wanted) {
    if (wanted > 0)
        return ASSAY_MIN(wanted, (uint32_t)RASTER_MAX_THREADS);
    cpu_set_t processors;
    if (sched_getaffinity(0, sizeof processors, &processors) != 0)
        return MAX_DEFAULT_THREADS; // it fails only where there are more than a set can hold
    const int count = CPU_COUNT(&processors);
    return (uint32_t)ASSAY_CLAMP(count, 1, MAX_DEFAULT_THREADS);
}

static raster_storage *create_storage(uint32_t thread_count) {
    const size_t size = sizeof(raster_storage) + thread_count * sizeof(raster_thread);
    raster_storage *storage = assay_heap_aligned(ASSAY_CACHE_LINE, size);
    if (!storage || !raster_batch_init(&storage->batch)) {
        assay_free(storage);
        return NULL;
    }
    for (raster_thread *thread = storage->threads; thread < storage->threads + thread_count;
         thread++) {
        memset(&thread->geometry.plan, 0, sizeof thread->geometry.plan);
        thread->geometry.next = thread->geometry.end = NULL;
        memset(thread->tile.quads, 0, sizeof thread->tile - offsetof(raster_tile, quads));
    }
    return storage;
}

assay_status raster_context_create(const raster_context_desc *desc, raster_context **context) {
    *context = NULL;
    assay_isa isa;
    ASSAY_TRY(assay_isa_choose(desc->isa, &isa, desc->error));
    const uint32_t thread_count = choose_thread_count(desc->thread_count);
    raster_context *made = ASSAY_NEW(raster_context);
    raster_storage *storage = made ? create_storage(thread_count) : NULL;
    if (!storage) {
        assay_free(made);
        return assay_fail_memory(desc->error);
    }
    made->error = desc->error;
    made->isa = isa;
    made->general_only = desc->general_only;
    made->generation = desc->general_only        ? RASTER_GENERATE_NEVER
                       : desc->generates_at_once ? RASTER_GENERATE_AT_ONCE
                                                 : RASTER_GENERATE_WHEN_HOT;
    made->geometry_kernels = ASSAY_KERNELS_FOR(raster_geometry_kernels, isa);
    made->tile_kernels = ASSAY_KERNELS_FOR(raster_tile_kernels, isa);
    made->thread_count = thread_count;
    made->storage = storage;
    made->batch = &storage->batch;
    raster_workers_init(&made->workers, thread_count);
    *context = made;
    return ASSAY_OK;
}

void raster_context_destroy(raster_context *context) {
    if (!context)
        return;
    raster_workers_finish(&context->workers);
    ASSAY_ARRAY_FREE(&context->prepared);
    ASSAY_ARRAY_FREE(&context->indices);
    assay_free(context->scratch);
    raster_batch_free(context->batch);
    assay_free(context->storage);
    assay_free(context);
}

assay_isa raster_context_isa(const raster_context *context) {
    return context->isa;
}

uint32_t raster_context_thread_count(const raster_context *context) {
    return context->thread_count;
}

void raster_set_observer(raster_context *context, const raster_observer *observer) {
    context->observer = observer ? *observer : (raster_observer){0};
}

void raster_set_mode(raster_context *context, raster_mode mode) {
    context->mode = mode;
}

void raster_set_probe(raster_context *context, const raster_rect *region) {
    context->probing = region != NULL;
    context->probe = region ? *region : (raster_rect){0};
}

raster_statistics raster_get_statistics(raster_context *context) {
    raster_finish(context);
    raster_statistics statistics = context->statistics;
    for (uint32_t i = 0; i < context->thread_count; i++) {
        statistics.general_fragments += context->storage->threads[i].tile.general_fragments;
        statistics.fused_fragments += context->storage->threads[i].tile.fused_fragments;
        statistics.hidden_fragments += context->storage->threads[i].tile.hidden_fragments;
    }
    statistics.fragments = statistics.general_fragments + statistics.fused_fragments;
    return statistics;
}
