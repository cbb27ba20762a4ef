/// Runs a draw's geometry in rounds of jobs, and adds what they make to the batch in order.
#include "context/context.h"

/// Fewer primitives than this are set up sooner than another thread takes them over.
enum {
    LEAST_JOB_PRIMITIVES = RASTER_JOB_PRIMITIVES / 6
};

/// What the jobs of a round need.
typedef struct round_of_jobs {
    const raster_context *context;
    const raster_geometry *geometry;
} round_of_jobs;

void raster_submission_begin(raster_context *context, raster_submission *submission,
                             const raster_draw_desc *draw, const raster_source *source) {
    raster_batch *batch = context->batch;
    const raster_pipeline *pipeline = draw->pipeline;
    raster_geometry *geometry = &submission->geometry;
    raster_geometry_init(geometry, batch, draw, source);
    geometry->command = (uint16_t)batch->command_count++;
    submission->command = &batch->commands[geometry->command];
    submission->epoch = context->epoch - 1;
    raster_command_init_draw(submission->command, &batch->layout, draw, context->probing);
    geometry->report = &submission->command->report;
    submission->command->draw.blends_by_reference = context->general_only;
    submission->command->draw.generation = geometry->generation = context->generation;
    if (!context->general_only && !context->probing)
        raster_geometry_allow_fast_paths(geometry, &submission->command->draw);

    uint32_t *prepared = context->prepared.items;
    uint32_t *slice_prepared = prepared + pipeline->vertex_info->prepared_size / sizeof *prepared;
    raster_shader_prepare(pipeline->vertex, draw->blocks, context->scratch, prepared);
    if (geometry->forms != 0)
        raster_shader_prepare(pipeline->fusion.slice, draw->blocks, context->scratch,
                              slice_prepared);
    geometry->prepared = prepared;
    geometry->slice_prepared = slice_prepared;
}

/// Copies the draw's bindings into the batch, unless they are there.
static void bind(raster_context *context, raster_submission *submission) {
    const raster_draw_desc *draw = submission->geometry.draw;
    if (submission->epoch == context->epoch)
        return;
    if (raster_batch_room(context->batch) < raster_batch_binding_size(draw))
        raster_context_render(context);
    submission->command->draw.bindings = raster_batch_bind(context->batch, draw, context->scratch);
    submission->geometry.samplers = submission->command->draw.bindings.samplers;
    submission->epoch = context->epoch;
}

/// How many jobs are likely to fit in the batch, and certain to fit in its list of items.
static uint32_t room_in_jobs(const raster_batch *batch, const raster_geometry *geometry) {
    const size_t job_size = (size_t)RASTER_JOB_PRIMITIVES * geometry->primitive_size;
    const size_t jobs = ASSAY_MIN(raster_batch_room(batch) / job_size,
                                  (batch->item_capacity - batch->item_count) / RASTER_JOB_ITEMS);
    return (uint32_t)ASSAY_MIN(jobs, (size_t)RASTER_ROUND_JOBS);
}

static void run_job(void *user, uint32_t job, uint32_t thread) {
    const round_of_jobs *current = user;
    raster_storage *storage = current->context->storage;
    current->context->geometry_kernels->run(current->geometry, &storage->threads[thread].geometry,
                                            &storage->jobs[job]);
}

raster_rect raster_measure(raster_context *context) {
    const raster_area area = context->measured;
    context->measuring = true;
    context->measured = (raster_area){INT32_MAX, INT32_MAX, 0, 0};
    return raster_area_is_empty(area)
               ? (raster_rect){0}
               : (raster_rect){area.x0, area.y0, area.x1 - area.x0, area.y1 - area.y0};
}

static void measure(raster_context *context, const raster_job *job) {
    raster_area *all = &context->measured;
    for (uint32_t i = 0; i < job->item_count; i++) {
        const raster_primitive *it = (const void *)(context->batch->memory + job->items[i].offset);
        *all = (raster_area){ASSAY_MIN(all->x0, it->x0), ASSAY_MIN(all->y0, it->y0),
                             ASSAY_MAX(all->x1, it->x1), ASSAY_MAX(all->y1, it->y1)};
    }
}

/// Adds the jobs' items to the batch, up to the first job that fell short. Later jobs will run
/// again, which is harmless. Returns the first primitive that is still to do.
static uint64_t commit(raster_context *context, const raster_submission *submission,
                       uint32_t job_count) {
    raster_batch *batch = context->batch;
    const raster_draw_state *draw = &submission->command->draw;
    for (const raster_job *job = context->storage->jobs;; job++) {
        memcpy(batch->items + batch->item_count, job->items, job->item_count * sizeof *job->items);
        batch->item_count += job->item_count;
        if (context->measuring)
            measure(context, job);
        batch->may_hide |=
            job->rectangle_count > 0 && (draw->overwrites || draw->overwrites_if_opaque);
        context->statistics.rectangles += job->rectangle_count;
        for (raster_meter meter = 0; meter < RASTER_METER_COUNT; meter++)
            submission->command->work.vertex_meters[meter] += job->meters[meter];
        if (job->stopped)
            submission->geometry.report->stopped = true;
        if (job->done < job->count || --job_count == 0)
            return job->first + job->done;
    }
}

/// A draw of a few hundred primitives gets smaller jobs, so that every thread has one.
static uint32_t job_size_for(const raster_context *context, uint64_t primitive_count) {
    const uint64_t shares = primitive_count / LEAST_JOB_PRIMITIVES;
    if (shares < 2 || primitive_count >= (uint64_t)context->thread_count * RASTER_JOB_PRIMITIVES)
        return RASTER_JOB_PRIMITIVES;
    const uint64_t job_count = ASSAY_MIN(shares, context->thread_count);
    const uint64_t size = (primitive_count + job_count - 1) / job_count;
    return (uint32_t)assay_align_up(size, 2); // the halves of a rectangle stay together
}

void raster_submission_add(raster_context *context, raster_submission *submission, uint64_t first,
                           uint64_t end) {
    const raster_geometry *geometry = &submission->geometry;
    // A job that is stopped has taken long, so a shader that can be gets few jobs at a time.
    uint32_t most = geometry->pipeline->vertex_info->has_loops ? 1 : RASTER_ROUND_JOBS;
    while (first < end && !geometry->report->stopped) {
        bind(context, submission);
        const uint32_t size = job_size_for(context, end - first);
        const uint64_t wanted = (end - first + size - 1) / size;
        const uint32_t room = room_in_jobs(context->batch, geometry);
        if (room < ASSAY_MIN(wanted, context->thread_count) && context->batch->item_count > 0) {
            raster_context_render(context);
            continue;
        }
        const uint32_t job_count = (uint32_t)ASSAY_MIN(wanted, ASSAY_CLAMP(room, 1, most));
        for (uint32_t i = 0; i < job_count; i++, first += size) {
            context->storage->jobs[i].first = first;
            context->storage->jobs[i].count = (uint32_t)ASSAY_MIN(end - first, size);
        }
        raster_workers_run(&context->workers, job_count, run_job,
                           &(round_of_jobs){context, geometry});
        const uint64_t planned = ASSAY_MIN(first, end);
        first = commit(context, submission, job_count);
        if (first < planned && raster_batch_room(context->batch) == 0)
            raster_context_render(context);
        most = ASSAY_MIN(2 * most, (uint32_t)RASTER_ROUND_JOBS);
    }
}
