/// The insides of a scheduler and its instances.
#pragma once

#include "assay/scheduler.h"
#include "base/map.h"
#include "base/pool.h"
#include "base/weights.h"
#include "model_state.h"

/// The weight at the end of a spring bone.
typedef struct assay_spring_state {
    bool has_started;
    assay_vec3 tail, previous_tail; ///< in the world
    assay_quaternion swing;         ///< added to the bone's animated rotation
} assay_spring_state;

/// The frame in which a view last marked an instance.
typedef struct assay_view_mark {
    uint64_t view, frame;
} assay_view_mark;

/// One instance. The lists of `desc` point into the arrays here.
typedef struct assay_instance_state {
    assay_instance_desc desc;
    ASSAY_ARRAY(assay_clip_layer) layers;
    ASSAY_ARRAY(assay_spring_bone) springs;
    ASSAY_ARRAY(assay_spring_state) swings;
    ASSAY_ARRAY(assay_held_morph) morphs;
    ASSAY_ARRAY(assay_view_mark) marks;

    /// Made when it is first posed, so that an instance that is never seen costs little.
    assay_mat4 *bones;
    assay_joint_matrix *joints;
    assay_bone_state *bone_states;
    void *driven[ASSAY_TRACK_TARGETS]; ///< copies of the model's lists that can change
    uint64_t pose_version;
    double posed_at;
    bool is_posed; ///< the pose is that of `posed_at`, and the present layers, morphs and swings
} assay_instance_state;

struct assay_scheduler {
    assay_error *error;
    assay_pool instances;
    assay_map views; ///< from a view's name to its number
    uint64_t frame;
    double time;
    uint32_t physics_rate;
    double steps_taken;
    bool is_stepping;
    ASSAY_ARRAY(uint32_t) ancestors; ///< scratch, for the springs
    assay_scheduler_counters counters;
    assay_work *work; ///< or NULL
};

/// Adds to `engine_work`.
static inline void assay_scheduler_book(const assay_scheduler *scheduler, uint64_t amount) {
    if (scheduler->work)
        assay_work_add(scheduler->work, ASSAY_WORK_POSE, amount);
}

/// The instance behind a handle, or NULL.
static inline assay_instance_state *assay_instance_find(const assay_scheduler *scheduler,
                                                        assay_model_instance instance) {
    return assay_pool_get(&scheduler->instances, assay_slot_from_id(instance.id));
}

/// Finds an instance, or reports that it is gone.
assay_status assay_instance_require(const assay_scheduler *scheduler, assay_model_instance instance,
                                    assay_instance_state **state);

/// A bone's transform in its parent's space: its animation at `time`, and its spring's swing.
assay_trs assay_instance_bone(const assay_instance_state *state, double time, uint32_t bone);

/// Frees an instance's pose.
void assay_instance_free_pose(assay_instance_state *state);

/// The built-in physics hook, whose `user` is the scheduler.
assay_status assay_step_springs(void *user, assay_model_instance instance, double time,
                                double seconds);
