// The rasterizer of a display, and the passing on of what it reports to the recorder.
#include "gl/gpu.h"

#include "gl/context.h"
#include "gl/objects/program.h"

#include <stdlib.h>

/// With this many draws remembered, they are completed so that they can be forgotten.
enum {
    MAX_PENDING_DRAWS = 8192
};

typedef struct pending_draw {
    fakegl_site site;
    fakegl_context *context;
    size_t first_watch, watch_count;
    uint32_t share;
} pending_draw;

typedef struct slot_watch {
    uint32_t slot;
    fakegl_watch watch; ///< Holds a reference to its texture.
} slot_watch;

struct fakegl_pending {
    ASSAY_ARRAY(pending_draw) draws; ///< By rising call index.
    ASSAY_ARRAY(slot_watch) watches;
    size_t completed;       ///< The draws before this one have reported their work, or have none.
    fakegl_context *guilty; ///< The first whose shader was stopped; the next flush resets it.
};

static int compare_call(const void *call, const void *draw) {
    const uint64_t a = *(const uint64_t *)call, b = ((const pending_draw *)draw)->site.call;
    return (a > b) - (a < b);
}

static void report_sampled(const fakegl_pending *pending, const pending_draw *draw, uint32_t slot) {
    for (size_t i = 0; i < draw->watch_count; i++) {
        const slot_watch *watched = &pending->watches.items[draw->first_watch + i];
        const fakegl_watch *watch = &watched->watch;
        if (watched->slot == slot)
            fakegl_record_finding(draw->context, watch->kind, &draw->site,
                                  watch->texture ? &watch->texture->record : NULL,
                                  "is sampled but %s", watch->reason);
    }
}

static void on_event(void *user, const raster_event *event) {
    fakegl_pending *pending = ((fakegl_gpu *)user)->pending;
    const pending_draw *draw = bsearch(&event->tag, pending->draws.items, pending->draws.count,
                                       sizeof *draw, compare_call);
    if (!draw)
        return;
    switch (event->kind) {
    case RASTER_EVENT_SAMPLED: report_sampled(pending, draw, event->slot); break;
    case RASTER_EVENT_TEXEL_OUT_OF_RANGE:
        fakegl_record_finding(draw->context, FAKEGL_FINDING_OUT_OF_RANGE_FETCH, &draw->site, NULL,
                              "texelFetch asks for a texel or a level that its texture lacks");
        break;
    case RASTER_EVENT_STEP_LIMIT:
        fakegl_record_finding(draw->context, FAKEGL_FINDING_RUNAWAY_SHADER, &draw->site, NULL,
                              "a shader was stopped after %d rounds of its loops",
                              RASTER_STEP_LIMIT);
        if (!pending->guilty)
            pending->guilty = draw->context;
        break;
    default: break; // The draw call finds stray vertices and indices itself, and can say more.
    }
}

static void on_work(void *user, uint64_t tag, const raster_work *work) {
    fakegl_pending *pending = ((fakegl_gpu *)user)->pending;
    const pending_draw *draws = pending->draws.items;
    while (pending->completed < pending->draws.count && draws[pending->completed].site.call < tag)
        pending->completed++;
    if (pending->completed < pending->draws.count)
        fakegl_count_work(draws[pending->completed].context, work, draws[pending->completed].share);
}

static void on_probe_hit(void *user, const raster_probe_hit *hit) {
    const fakegl_gpu *gpu = user;
    if (gpu->on_probe_hit)
        gpu->on_probe_hit(gpu->probe_user, hit);
}

static assay_status start(fakegl_gpu *gpu, const fakegl_driver_desc *options) {
    raster_context_desc desc = {0};
    ASSAY_TRY(raster_context_desc_from_environment(&desc, options->error));
    desc.error = options->error;
    desc.general_only |= options->no_fast_paths;
    if (options->isa)
        desc.isa = (assay_isa)options->isa;
    if (options->threads)
        desc.thread_count = options->threads;
    ASSAY_TRY(raster_context_create(&desc, &gpu->raster));
    raster_set_observer(gpu->raster, &(raster_observer){on_event, on_probe_hit, gpu, on_work});

    gpu->isa = raster_context_isa(gpu->raster);
    gpu->threads = raster_context_thread_count(gpu->raster);
    gpu->fast_paths = !desc.general_only;
    gpu->profile = fakegl_profile_of(gpu->recorder);
    gpu->pending = ASSAY_NEW(fakegl_pending);
    // With room for one draw, a draw that finds no more room can always finish the others.
    if (!gpu->pending || !ASSAY_RESERVE(&gpu->pending->draws, 1) ||
        fakegl_glsl_compiler_create(&gpu->compiler) != ASSAY_OK)
        return assay_fail_memory(options->error);
    return ASSAY_OK;
}

assay_status fakegl_gpu_create(fakegl_recorder *recorder, fakegl_gpu **gpu) {
    const fakegl_driver_desc *options = fakegl_recorder_options(recorder);
    *gpu = ASSAY_NEW(fakegl_gpu);
    if (!*gpu)
        return assay_fail_memory(options->error);
    (*gpu)->recorder = recorder;
    const assay_status status = start(*gpu, options);
    if (status != ASSAY_OK) {
        fakegl_gpu_destroy(*gpu);
        *gpu = NULL;
    }
    return status;
}

void fakegl_gpu_destroy(fakegl_gpu *gpu) {
    if (!gpu)
        return;
    raster_context_destroy(gpu->raster);
    fakegl_glsl_compiler_destroy(gpu->compiler);
    if (gpu->pending) {
        ASSAY_ARRAY_FREE(&gpu->pending->draws);
        ASSAY_ARRAY_FREE(&gpu->pending->watches);
    }
    assay_free(gpu->pending);
    assay_free(gpu);
}

static void finish_draws(fakegl_gpu *gpu) {
    fakegl_pending *pending = gpu->pending;
    raster_finish(gpu->raster);
    for (size_t i = 0; i < pending->watches.count; i++)
        fakegl_object_release(pending->watches.items[i].watch.texture);
    pending->draws.count = pending->watches.count = pending->completed = 0;
}

uint64_t fakegl_gpu_begin_draw(fakegl_context *context, fakegl_program *program) {
    fakegl_pending *pending = context->gpu->pending;
    if (pending->draws.count == MAX_PENDING_DRAWS ||
        !ASSAY_RESERVE(&pending->draws, pending->draws.count + 1))
        finish_draws(context->gpu);

    const bool count_only = fakegl_recorder_options(context->gpu->recorder)->count_only;
    raster_set_mode(context->raster, count_only ? RASTER_MODE_COUNT_ONLY : RASTER_MODE_RENDER);
    const fakegl_site site = fakegl_current_site(context);
    if (program)
        program->share = fakegl_share_of(context, &program->object.record, program->share);
    pending->draws.items[pending->draws.count++] = (pending_draw){
        site, context, pending->watches.count, .share = program ? program->share : FAKEGL_NO_SHARE};
    return site.call;
}

void fakegl_gpu_watch(fakegl_gpu *gpu, uint32_t slot, const fakegl_watch *watch) {
    fakegl_pending *pending = gpu->pending;
    if (!ASSAY_PUSH(&pending->watches, (slot_watch){slot, *watch}))
        return; // The draw is still right; only its finding is lost.
    fakegl_object_retain(watch->texture);
    pending->draws.items[pending->draws.count - 1].watch_count++;
}

static void count_work(fakegl_context *context) {
    fakegl_gpu *gpu = context->gpu;
    const raster_statistics now = raster_get_statistics(gpu->raster);
    fakegl_counters *counters = fakegl_counters_of(context);
    counters->primitives += now.primitives - gpu->counted.primitives;
    counters->fragments += now.fragments - gpu->counted.fragments;

    fakegl_execution *execution = fakegl_execution_of(context);
    execution->isa = gpu->isa;
    execution->threads = gpu->threads;
    execution->fused_fragments += now.fused_fragments - gpu->counted.fused_fragments;
    execution->general_fragments += now.general_fragments - gpu->counted.general_fragments;
    gpu->counted = now;
}

void fakegl_context_flush(fakegl_context *context) {
    finish_draws(context->gpu);
    count_work(context);

    // The rasterizer meets a runaway shader whenever its batch happens to fill up. Resetting here
    // instead puts the loss at a call that depends on the program alone.
    fakegl_context *guilty = context->gpu->pending->guilty;
    context->gpu->pending->guilty = NULL;
    if (guilty)
        fakegl_reset_guilty(guilty);
}
