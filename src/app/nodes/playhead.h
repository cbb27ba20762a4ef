/// The time of a node that plays, which follows the scene's clock at a speed of its own.
#pragma once

#include "assay/serializer.h"

/// Zero has not started.
typedef struct assay_playhead {
    double at_zero; ///< the node's time when the clock's is 0, which is what a save keeps
    double speed;
    bool started;
} assay_playhead;

/// The node's time in the frame being prepared.
static inline double assay_playhead_time(const assay_playhead *head,
                                         const assay_node_context *context) {
    return head->at_zero + head->speed * context->clock.time;
}

/// Whether the object being applied has a key.
static inline bool assay_node_gives(const assay_node_context *context, const char *key) {
    return assay_value_exists(assay_value_member(context->value, key));
}

/// For `apply`: goes to `time` if the node is new or was given one, and otherwise plays on.
static inline void assay_playhead_apply(assay_playhead *head, const assay_node_context *context,
                                        double time, double speed) {
    if (head->started && !assay_node_gives(context, "time"))
        time = assay_playhead_time(head, context);
    *head = (assay_playhead){time - speed * context->clock.time, speed, true};
}
