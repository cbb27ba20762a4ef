// The scheduler's clock, its fixed physics steps, and the gates that a view puts instances through.
#include "scheduler_state.h"

assay_status assay_scheduler_create(const assay_scheduler_desc *desc, assay_scheduler **scheduler) {
    *scheduler = ASSAY_NEW(assay_scheduler);
    if (!*scheduler)
        return assay_fail_memory(desc->error);
    **scheduler = (assay_scheduler){
        .error = desc->error,
        .work = desc->work,
        .instances.item_size = sizeof(assay_instance_state),
        .physics_rate = desc->physics_rate ? desc->physics_rate : ASSAY_DEFAULT_PHYSICS_RATE,
    };
    return ASSAY_OK;
}

static assay_model_instance instance_at(const assay_scheduler *scheduler, uint32_t index) {
    return (assay_model_instance){assay_slot_id(assay_pool_slot(&scheduler->instances, index))};
}

void assay_scheduler_destroy(assay_scheduler *scheduler) {
    if (!scheduler)
        return;
    for (uint32_t index = 0; index < scheduler->instances.generations.count; index++)
        assay_instance_destroy(scheduler, instance_at(scheduler, index));
    assay_pool_free(&scheduler->instances);
    assay_map_free(&scheduler->views);
    ASSAY_ARRAY_FREE(&scheduler->ancestors);
    assay_free(scheduler);
}

/// One step of every instance. Says whether any has physics at all.
static assay_status step(assay_scheduler *scheduler, double time, bool *has_physics) {
    *has_physics = false;
    for (uint32_t index = 0; index < scheduler->instances.generations.count; index++) {
        const assay_model_instance instance = instance_at(scheduler, index);
        const assay_instance_desc *desc = assay_instance_query(scheduler, instance);
        if (!desc || (!desc->physics.step && desc->spring_count == 0))
            continue;
        const assay_physics_hook hooks[] = {desc->physics, {assay_step_springs, scheduler}};
        for (size_t at = 0; at < ASSAY_COUNT(hooks); at++)
            if (hooks[at].step)
                ASSAY_TRY(
                    hooks[at].step(hooks[at].user, instance, time, 1.0 / scheduler->physics_rate));
        scheduler->counters.physics_steps++;
        assay_scheduler_book(scheduler, (uint64_t)desc->spring_count * ASSAY_WEIGHT_SPRING);
        *has_physics = true;
    }
    return ASSAY_OK;
}

assay_status assay_scheduler_begin_frame(assay_scheduler *scheduler, double time) {
    if (!isfinite(time) || scheduler->is_stepping)
        return assay_fail(scheduler->error, ASSAY_ERROR_ARGUMENT,
                          "a frame begins at a finite time, and not inside a physics hook");
    scheduler->frame++;
    scheduler->time = time;
    scheduler->counters = (assay_scheduler_counters){0};

    const double rounding = 1e-6; // frame n at n / 60 seconds is due n steps, not one fewer
    const double due = floor(time * scheduler->physics_rate + rounding);
    const int steps = (int)ASSAY_CLAMP(due - scheduler->steps_taken, 0, ASSAY_MAX_PHYSICS_STEPS);
    scheduler->steps_taken = due;
    scheduler->is_stepping = true;
    assay_status status = ASSAY_OK;
    bool has_physics = true;
    for (int left = steps - 1; left >= 0 && has_physics && status == ASSAY_OK; left--)
        status = step(scheduler, (due - left) / scheduler->physics_rate, &has_physics);
    scheduler->is_stepping = false;
    return status;
}

const assay_scheduler_counters *assay_scheduler_frame(const assay_scheduler *scheduler) {
    return &scheduler->counters;
}

static assay_view_mark *find_mark(const assay_scheduler *scheduler,
                                  const assay_instance_state *state, const char *view) {
    const uint64_t *number = assay_map_find_string(&scheduler->views, view);
    for (size_t at = 0; number && at < state->marks.count; at++)
        if (state->marks.items[at].view == *number)
            return &state->marks.items[at];
    return NULL;
}

assay_status assay_instance_mark(assay_scheduler *scheduler, assay_model_instance instance,
                                 const char *view) {
    assay_instance_state *state;
    ASSAY_TRY(assay_instance_require(scheduler, instance, &state));
    view = view ? view : "";
    assay_view_mark *mark = find_mark(scheduler, state, view);
    if (mark) {
        mark->frame = scheduler->frame;
        return ASSAY_OK;
    }
    const uint64_t *known = assay_map_find_string(&scheduler->views, view);
    const uint64_t number = known ? *known : scheduler->views.count;
    if (!assay_map_put_string(&scheduler->views, view, number) ||
        !ASSAY_PUSH(&state->marks, (assay_view_mark){number, scheduler->frame}))
        return assay_fail_memory(scheduler->error);
    return ASSAY_OK;
}

static bool is_scheduled(const assay_scheduler *scheduler, const assay_instance_state *state,
                         const char *view) {
    if (state->desc.schedule != ASSAY_SCHEDULE_MARKED)
        return state->desc.schedule == ASSAY_SCHEDULE_ALWAYS || state->desc.shown;
    const assay_view_mark *mark = find_mark(scheduler, state, view);
    return mark && mark->frame == scheduler->frame;
}

static float distance_from_eye(const assay_mat4 *world_to_clip, assay_vec3 point) {
    if (!assay_all_finite(world_to_clip->m, ASSAY_COUNT(world_to_clip->m)))
        return NAN;
    assay_vec3 eye;
    return assay_find_eye(world_to_clip, &eye) ? assay_vec3_length(assay_vec3_subtract(point, eye))
                                               : 0;
}

/// Whether a sphere lies wholly outside one of the six planes w + x = 0, w - x = 0, and so on.
static bool is_outside_frustum(const assay_mat4 *world_to_clip, assay_vec3 centre, float radius) {
    for (int plane = 0; plane < 6; plane++) {
        const int axis = plane / 2;
        const float side = plane % 2 ? -1 : 1;
        const assay_vec3 normal =
            assay_vec3_add(assay_mat4_row(world_to_clip, 3),
                           assay_vec3_scale(assay_mat4_row(world_to_clip, axis), side));
        const float height = assay_mat4_coordinate(world_to_clip, 3, centre) +
                             side * assay_mat4_coordinate(world_to_clip, axis, centre);
        if (height < -radius * assay_vec3_length(normal))
            return true;
    }
    return false;
}

assay_status assay_instance_gate(assay_scheduler *scheduler, assay_model_instance instance,
                                 const char *view, const assay_mat4 *world_to_clip,
                                 assay_gate *gate) {
    assay_instance_state *state;
    ASSAY_TRY(assay_instance_require(scheduler, instance, &state));
    const assay_instance_desc *desc = &state->desc;
    view = view ? view : "";
    *gate = ASSAY_GATE_SCHEDULE;
    if (is_scheduled(scheduler, state, view)) {
        const assay_vec3 origin = assay_mat4_column(&desc->transform, 3);
        const float distance = distance_from_eye(world_to_clip, origin);
        if (isnan(distance))
            return assay_fail(scheduler->error, ASSAY_ERROR_ARGUMENT,
                              "%s: its distance from the eye of view \"%s\" is NaN",
                              desc->model->desc.label, view);
        const float radius = desc->model->reach * assay_mat4_stretch(&desc->transform);
        if (desc->max_distance > 0 && distance > desc->max_distance)
            *gate = ASSAY_GATE_DISTANCE;
        else
            *gate = is_outside_frustum(world_to_clip, origin, radius) ? ASSAY_GATE_FRUSTUM
                                                                      : ASSAY_GATE_PASSED;
    }
    scheduler->counters.gates[*gate]++;
    assay_scheduler_book(scheduler, ASSAY_WEIGHT_GATE);
    return ASSAY_OK;
}
