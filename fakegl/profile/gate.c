// From the features of an offer to the calls and enumerants that they bring.
#include "profile/gate.h"

static void admit_parts(fakegl_gate *gate, const fakegl_parts *parts) {
    for (size_t i = 0; i < parts->call_count; i++)
        gate->calls[parts->calls[i]] = true;
    for (size_t i = 0; i < parts->enum_count; i++)
        gate->enums[parts->enums[i] / CHAR_BIT] |= (uint8_t)(1 << parts->enums[i] % CHAR_BIT);
}

void fakegl_gate_admit(fakegl_gate *gate, const fakegl_profile *profile,
                       const fakegl_offer *offer) {
    gate->rules |= profile->rules | offer->version->rules;
    for (fakegl_feature feature = 0; feature < FAKEGL_FEATURE_COUNT; feature++) {
        if (fakegl_offer_has(offer, feature)) {
            gate->features[feature] = true;
            admit_parts(gate, &fakegl_features[feature].parts);
        }
    }
    if (offer->extras)
        admit_parts(gate, offer->extras);
}
