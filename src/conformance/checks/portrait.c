// Checks of the samples' own pictures, from which all others are predicted.
#include "rig.h"

#include "assay/random.h"
#include "assay/sprite.h"

#include <inttypes.h>

enum {
    CENTER = ASSAY_PICTURE_CENTER
};

typedef struct pose {
    float degrees;
    assay_vec2 scale;
    assay_color tint;
    /// It stands before a pattern, and the view's projection for 3D has an eye.
    bool is_staged;
} pose;

static const pose poses[ASSAY_PORTRAIT_POSES] = {
    {0, {1, 1}, {255, 255, 255, 255}},
    {20, {1.5F, 1.5F}, {255, 255, 255, 255}, true},
    {-50, {-0.45F, 0.3F}, {255, 200, 150, 220}},
};

/// Leaves the plane z = 0 as the view shows it, and looks at it from one side.
static assay_mat4 perspective(void) {
    const float pixel = 2.0F / ASSAY_PICTURE_SIDE, depth = -1 / 64.0F, nearing = -1 / 128.0F;
    return (assay_mat4){{pixel, 0, 0, 0, /**/ 0, -pixel, 0, 0, /**/ pixel / 4, 0, depth, nearing,
                         /**/ -1, 1, 0, 1}};
}

static assay_status draw_pose(assay_rig *rig, const assay_drawable *sample, const pose *in,
                              assay_picture *picture) {
    const assay_sprite pattern = {{&assay_sprite_class}, rig->kit.texture};
    const assay_drawable *const drawables[] = {&pattern.drawable, sample};
    const float zoom = (float)ASSAY_PICTURE_SIDE / ASSAY_KIT_TEXTURE_SIDE;
    const assay_placement placements[] = {
        {{zoom, 0, 0, zoom}, {110, 110, 110, 230}},
        {assay_affine_compose((assay_vec2){CENTER, CENTER}, in->degrees, in->scale), in->tint},
    };
    assay_shot shot = {0, !in->is_staged, 1 + in->is_staged, placements, drawables};
    if (in->is_staged)
        shot.view.view_projection = perspective();
    const assay_status status = assay_rig_draw(rig, &shot, picture);
    ASSAY_TRY(assay_rig_require_no_findings(rig));
    return status;
}

static assay_status draws(assay_trial *trial) {
    assay_rig *rig;
    assay_picture picture;
    ASSAY_TRY(assay_rig_open(trial, NULL, &rig));
    for (uint32_t i = 0; i < rig->sample_count; i++) {
        assay_trial_stage(trial, "sample %u", i);
        ASSAY_TRY(draw_pose(rig, rig->samples[i], poses, &picture));
        if (!assay_picture_coverage(&picture))
            return assay_trial_fail(trial, "it left no pixel");
    }
    return ASSAY_OK;
}

static uint64_t hash_picture(uint64_t hash, const assay_picture *picture) {
    for (size_t i = 0; i < ASSAY_PICTURE_AREA; i++) {
        const uint8_t *pixel = picture->channels[i];
        hash = assay_random_mix(hash + 1) ^
               ((uint32_t)pixel[0] << 24 | (uint32_t)pixel[1] << 16 | pixel[2] << 8 | pixel[3]);
    }
    return hash;
}

/// Bounds do not show in these pictures, but decide what is culled and how large a layer is.
static uint64_t hash_bounds(uint64_t hash, const assay_rig *rig, const assay_drawable *sample) {
    assay_bounds bounds;
    uint64_t words[sizeof bounds / sizeof(uint64_t)] = {0};
    if (assay_drawable_bounds(sample, rig->resources, &bounds))
        memcpy(words, &bounds, sizeof words);
    return assay_random_mix(assay_random_mix(hash ^ words[0]) ^ words[1]);
}

static assay_status portrait(assay_trial *trial) {
    assay_rig *rig;
    assay_portrait *taken = trial->portrait;
    ASSAY_TRY(assay_rig_open(trial, NULL, &rig));
    for (uint32_t i = 0; i < rig->sample_count; i++) {
        assay_trial_stage(trial, "sample %u", i);
        for (size_t j = 0; j < ASSAY_PORTRAIT_POSES; j++) {
            ASSAY_TRY(draw_pose(rig, rig->samples[i], &poses[j], &taken->pictures[i][j]));
            taken->hash = hash_picture(taken->hash, &taken->pictures[i][j]);
        }
        taken->hash = hash_bounds(taken->hash, rig, rig->samples[i]);
    }
    taken->sample_count = rig->sample_count;
    assay_trial_stage(trial, "the samples");
    if (!rig->pin)
        return assay_trial_skip(trial, "the specimen pins no portrait");
    if (rig->pin != taken->hash)
        return assay_trial_fail(trial,
                                "their portrait is 0x%016" PRIx64 ", and the pin 0x%016" PRIx64,
                                taken->hash, rig->pin);
    return ASSAY_OK;
}

const assay_checker assay_portrait_checks[] = {
    {{"draws", "Each sample leaves pixels, with no GL error and no finding.",
      "A shader that does not compile, or attributes that do not match the instance."},
     draws},
    {{"portrait", "The samples look as their specimen has pinned them.",
      "The renderer or the samples have changed. If `--portrait` shows them right, pin the new "
      "hash."},
     portrait},
    {{0}},
};
