/// Instances of models, and the scheduler that decides which of them a view needs posed.
///
/// The host begins each frame, and marks what it wants seen. A backend then asks, for each view,
/// whether an instance passes its policy, the distance gate and the frustum gate, and only then
/// for its pose. Physics advances when the frame begins, whoever is looking.
#pragma once

#include "assay/model.h"
#include "assay/work.h"

/// Holds instances and their clock.
typedef struct assay_scheduler assay_scheduler;

/// A model with a place and a pose of its own. Zero is none.
typedef struct assay_model_instance {
    uint64_t id;
} assay_model_instance;

enum {
    /// Physics steps in a second, unless the descriptor says otherwise.
    ASSAY_DEFAULT_PHYSICS_RATE = 60,
    /// After a longer gap between two frames, only this many of the latest steps are taken.
    ASSAY_MAX_PHYSICS_STEPS = 3600,
};

/// Describes a scheduler.
typedef struct assay_scheduler_desc {
    uint32_t physics_rate;
    assay_error *error;
    assay_work *work; ///< where its work is booked; may be NULL
} assay_scheduler_desc;

/// Creates a scheduler, at time 0.
ASSAY_API assay_status assay_scheduler_create(const assay_scheduler_desc *desc,
                                              assay_scheduler **scheduler);

/// Destroys a scheduler and its instances. Accepts NULL.
ASSAY_API void assay_scheduler_destroy(assay_scheduler *scheduler);

/// Moves the clock to `time`, in seconds; lets the marks expire; and takes the physics steps that
/// have come due.
ASSAY_API assay_status assay_scheduler_begin_frame(assay_scheduler *scheduler, double time);

/// Who decides whether an instance may be seen.
typedef enum assay_schedule {
    ASSAY_SCHEDULE_ALWAYS,
    ASSAY_SCHEDULE_MANUAL, ///< its `shown`
    ASSAY_SCHEDULE_MARKED, ///< assay_instance_mark, anew for each view in each frame
} assay_schedule;

/// A bone that lags behind its animation: the point `tail` of its space swings like a weight.
typedef struct assay_spring_bone {
    uint32_t bone;
    assay_vec3 tail;
    float stiffness;    ///< the pull toward the animated place, per second squared
    float drag;         ///< the share of its speed that it loses per second
    assay_vec3 gravity; ///< in the world, per second squared
} assay_spring_bone;

/// Runs at every physics step. It may change its own instance, but not add or destroy any.
typedef struct assay_physics_hook {
    assay_status (*step)(void *user, assay_model_instance instance, double time, double seconds);
    void *user;
} assay_physics_hook;

/// Holds one of the model's morph weights at a value, whatever the clips say.
typedef struct assay_held_morph {
    uint32_t morph;
    float weight; ///< from 0 to 1
} assay_held_morph;

/// The state of an instance. The lists are copied.
typedef struct assay_instance_desc {
    assay_model *model;
    /// From the model's space to the world. All zero is the identity.
    assay_mat4 transform;
    const assay_clip_layer *layers;
    uint32_t layer_count;
    assay_schedule schedule;
    bool shown;
    /// It is not drawn when its origin is farther from the eye. Zero is any distance.
    float max_distance;
    /// In the order of their bones.
    const assay_spring_bone *springs;
    uint32_t spring_count;
    /// Runs before the springs.
    assay_physics_hook physics;
    const assay_held_morph *morphs;
    uint32_t morph_count;
    /// Under physical lighting: a factor on all light that leaves it. Zero is 1.
    float exposure;
    assay_tone_mapping tone_mapping;
} assay_instance_desc;

/// Creates an instance.
ASSAY_API assay_status assay_instance_create(assay_scheduler *scheduler,
                                             const assay_instance_desc *desc,
                                             assay_model_instance *instance);

/// Changes all but the model. Springs that stay on their bones keep swinging. After a failure the
/// instance is as it was.
ASSAY_API assay_status assay_instance_update(assay_scheduler *scheduler,
                                             assay_model_instance instance,
                                             const assay_instance_desc *desc);

/// Destroys an instance. Ignores one that is zero or stale.
ASSAY_API void assay_instance_destroy(assay_scheduler *scheduler, assay_model_instance instance);

/// The state of an instance until the scheduler's instances next change, or NULL if it is gone.
ASSAY_API const assay_instance_desc *assay_instance_query(const assay_scheduler *scheduler,
                                                          assay_model_instance instance);

/// Lets the view of this name see the instance in this frame.
ASSAY_API assay_status assay_instance_mark(assay_scheduler *scheduler,
                                           assay_model_instance instance, const char *view);

/// The first test that an instance fails, in the order in which they are made.
typedef enum assay_gate {
    ASSAY_GATE_PASSED,
    ASSAY_GATE_SCHEDULE,
    ASSAY_GATE_DISTANCE,
    ASSAY_GATE_FRUSTUM,
} assay_gate;

/// Tests an instance against a view, without posing it. The eye is where the matrix puts it; a
/// parallel projection has none, and no distance gate. A distance that is NaN is an error.
ASSAY_API assay_status assay_instance_gate(assay_scheduler *scheduler,
                                           assay_model_instance instance, const char *view,
                                           const assay_mat4 *world_to_clip, assay_gate *gate);

/// A joint's matrix, from its geometry's space to the model's, as three rows.
typedef struct assay_joint_matrix {
    float rows[3][4];
} assay_joint_matrix;

/// What a bone has from itself and from those above it.
typedef struct assay_bone_state {
    bool is_hidden, is_mirrored;
} assay_bone_state;

/// An instance's pose. It lasts until the instance or the clock changes.
typedef struct assay_pose {
    const assay_mat4 *bones;          ///< to the model's space
    const assay_joint_matrix *joints; ///< one for each of the model's joints
    uint64_t version;                 ///< rises whenever the pose is sampled
    const assay_bone_state *bone_states;
    /// The model's lists, as the clips have left them.
    const float *morph_weights;
    const assay_model_material *materials;
    const assay_model_light *lights;
    const assay_model_camera *cameras;
} assay_pose;

/// The pose now. It is sampled at most once a frame, and not at all while nothing moves it.
ASSAY_API assay_status assay_instance_pose(assay_scheduler *scheduler,
                                           assay_model_instance instance, assay_pose *pose);

/// The `view_projection` that looks through one of the model's cameras, as it is posed now, in a
/// viewport whose width over its height is `aspect`. A viewport of another shape than the camera's
/// own shows more than that would.
ASSAY_API assay_status assay_instance_camera(assay_scheduler *scheduler,
                                             assay_model_instance instance, uint32_t camera,
                                             float aspect, assay_mat4 *world_to_clip);

/// Where a spring's tail has swung to, in the world. False before its first step.
ASSAY_API bool assay_instance_spring_tail(const assay_scheduler *scheduler,
                                          assay_model_instance instance, uint32_t spring,
                                          assay_vec3 *tail);

/// What the scheduler has done since the frame began.
typedef struct assay_scheduler_counters {
    uint64_t poses_sampled;
    uint64_t physics_steps;                 ///< one for each step of each instance that has physics
    uint64_t gates[ASSAY_GATE_FRUSTUM + 1]; ///< tests, by how they ended
} assay_scheduler_counters;

/// The counters of this frame.
ASSAY_API const assay_scheduler_counters *assay_scheduler_frame(const assay_scheduler *scheduler);
