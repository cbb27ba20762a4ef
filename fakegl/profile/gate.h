// What one context has, worked out from its offer into a form that each call can afford to ask.
#pragma once

#include "call_ids.h"
#include "profile/profile.h"

#include <limits.h>

/// The features, calls, enumerants and rules of a context.
typedef struct fakegl_gate {
    unsigned rules; ///< Of `fakegl_rule`.
    bool features[FAKEGL_FEATURE_COUNT];
    bool calls[FAKEGL_CALL_COUNT];
    uint8_t enums[(UINT16_MAX + 1) / CHAR_BIT]; ///< A bit for each value.
} fakegl_gate;

/// Adds all that one of the profile's offers has to a gate, which starts as zero.
void fakegl_gate_admit(fakegl_gate *gate, const fakegl_profile *profile, const fakegl_offer *offer);

/// Whether some feature of the context has an enumerant of this value, for any use.
static inline bool fakegl_gate_knows(const fakegl_gate *gate, GLenum value) {
    return value <= UINT16_MAX && gate->enums[value / CHAR_BIT] >> value % CHAR_BIT & 1;
}

/// Whether the context has one of a short list of features.
static inline bool fakegl_gate_has_any(const fakegl_gate *gate,
                                       const fakegl_feature features[FAKEGL_SHORT_LIST]) {
    bool has = false;
    for (size_t i = 0; i < FAKEGL_SHORT_LIST; i++)
        has |= gate->features[features[i]];
    return has;
}
