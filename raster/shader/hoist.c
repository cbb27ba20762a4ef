// Moves narrow steps ahead of wide ones, as far as the last jump or label. None of them reads a
// wide result, and the arithmetic that is left together can become one loop of generated code.
#include "shader/schedule.h"

static bool is_barrier(const raster_step *step) {
    return raster_step_jumps(step) || step->op == RASTER_STEP_REGROUP ||
           step->op == RASTER_STEP_END || (step->op == RASTER_STEP_LABEL && step->result != 0);
}

void raster_hoist_narrow_steps(raster_schedule *schedule) {
    raster_steps *body = &schedule->shader->body;
    raster_step *waiting = assay_allocate(body->count, sizeof *waiting);
    schedule->is_out_of_memory |= !waiting;
    size_t placed = 0, waiting_count = 0;
    for (size_t index = 0; waiting && index < body->count; index++) {
        const raster_step step = body->items[index];
        if (is_barrier(&step)) {
            memcpy(body->items + placed, waiting, waiting_count * sizeof step);
            placed += waiting_count;
            waiting_count = 0;
        } else if (step.is_wide) {
            waiting[waiting_count++] = step;
            continue;
        }
        body->items[placed++] = step;
    }
    assay_free(waiting);
}
