// Checks of capture and of batch recording.
#include "rig.h"

static assay_status require_recording(assay_trial *trial) {
    return trial->specimen->binding->type->supports_retained_batches
               ? ASSAY_OK
               : assay_trial_skip(trial, "the renderer does not record");
}

static assay_status stable_verdict(assay_trial *trial) {
    enum {
        FRAMES = 3,
        QUESTIONS = 3,
    };
    assay_rig *rig;
    bool first[ASSAY_MAX_SAMPLES];
    ASSAY_TRY(require_recording(trial));
    ASSAY_TRY(assay_rig_open(trial, &(assay_rig_options){.count_only = true}, &rig));
    for (uint32_t asked = 0; asked < FRAMES * QUESTIONS; asked++) {
        for (uint32_t i = 0; i < rig->sample_count; i++) {
            const bool verdict = assay_backend_can_record(rig->backend, rig->samples[i]);
            if (asked && verdict != first[i])
                return assay_trial_fail(trial,
                                        "sample %u was %s at first, but not when asked again "
                                        "after %u frames",
                                        i, first[i] ? "admitted" : "refused", asked / QUESTIONS);
            first[i] = verdict;
        }
        if (asked % QUESTIONS == QUESTIONS - 1)
            ASSAY_TRY(assay_rig_draw(rig, &(assay_shot){0}, NULL));
    }
    return ASSAY_OK;
}

static assay_status veto(assay_trial *trial) {
    assay_rig *rig;
    ASSAY_TRY(require_recording(trial));
    ASSAY_TRY(assay_rig_open(trial, NULL, &rig));
    for (uint32_t i = 0; i < rig->sample_count; i++) {
        const char *poison = NULL;
        if (assay_backend_can_record(rig->backend, rig->samples[i]))
            ASSAY_TRY(assay_rig_try_recording(rig, rig->samples[i], &poison));
        if (poison)
            return assay_trial_fail(
                trial, "sample %u is admitted, and then spoils the recording: %s", i, poison);
    }
    return ASSAY_OK;
}

/// Draws a shot live, and then by replay, which must come from the recording that there is.
static assay_status replays_as_live(assay_rig *rig, assay_shot shot) {
    assay_picture live, replayed;
    ASSAY_TRY(assay_rig_draw(rig, &shot, &live));
    // Other live nodes come between, so that a replay cannot live off what was just drawn.
    ASSAY_TRY(assay_rig_draw(rig, &(assay_shot){.first = 7, .count = 2}, NULL));
    const uint32_t recorded = rig->generation;
    shot.replays = true;
    const assay_status status = assay_rig_draw(rig, &shot, &replayed);
    ASSAY_TRY(assay_rig_require_no_findings(rig));
    ASSAY_TRY(status);
    if (recorded && recorded != rig->generation)
        return assay_trial_fail(rig->trial, "the recording went stale, though nothing had changed");
    if (!assay_backend_last_frame(rig->backend)->replayed_batches)
        return assay_trial_fail(rig->trial, "the recording holds no batch");
    return assay_trial_same(rig->trial, &live, &replayed, "the same nodes drawn live");
}

static assay_status records_a_batch(assay_trial *trial) {
    assay_rig *rig;
    ASSAY_TRY(assay_rig_open_recording(trial, NULL, &rig));
    assay_trial_stage(trial, "the first replay");
    ASSAY_TRY(replays_as_live(rig, (assay_shot){0}));
    assay_trial_stage(trial, "the second replay");
    return replays_as_live(rig, (assay_shot){0});
}

static assay_status another_view(assay_trial *trial) {
    const assay_affine turned =
        assay_affine_compose((assay_vec2){30, -6}, 20, (assay_vec2){1.25F, 1});
    const struct {
        const char *name;
        assay_shot shot;
    } others[] = {
        {"another camera", {.view.world_to_pixels = turned}},
        {"another viewport", {.view.viewport = {20, 10, 64, 72}}},
        {"a group matrix", {.group = &turned}},
    };
    assay_rig *rig;
    ASSAY_TRY(assay_rig_open_recording(trial, NULL, &rig));
    ASSAY_TRY(assay_rig_draw(rig, &(assay_shot){.replays = true}, NULL));
    for (size_t i = 0; i < ASSAY_COUNT(others); i++) {
        assay_trial_stage(trial, "replayed under %s", others[i].name);
        ASSAY_TRY(replays_as_live(rig, others[i].shot));
    }
    return ASSAY_OK;
}

/// Halving keeps a value within most ranges that a shader may count on.
static assay_status halve_uniforms(assay_rig *rig, assay_material material) {
    const assay_material_info *info = assay_material_query(rig->resources, material);
    for (size_t i = 0; info && i < ASSAY_MAX_MATERIAL_UNIFORMS && info->desc.uniforms[i].name;
         i++) {
        assay_uniform uniform = info->desc.uniforms[i];
        for (size_t j = 0; j < ASSAY_COUNT(uniform.values); j++)
            uniform.values[j] /= 2;
        ASSAY_TRY(assay_material_set_uniform(rig->resources, material, uniform.name, uniform.values,
                                             ASSAY_COUNT(uniform.values)));
    }
    return ASSAY_OK;
}

static assay_status material_stays_live(assay_trial *trial) {
    assay_rig *rig;
    assay_picture before, after;
    ASSAY_TRY(assay_rig_open_recording(trial, NULL, &rig));
    ASSAY_TRY(assay_rig_draw(rig, &(assay_shot){0}, &before));
    ASSAY_TRY(assay_rig_draw(rig, &(assay_shot){.replays = true}, NULL));
    for (uint32_t i = 0; i < rig->sample_count; i++)
        ASSAY_TRY(halve_uniforms(rig, rig->samples[i]->material));
    ASSAY_TRY(assay_rig_draw(rig, &(assay_shot){0}, &after));
    if (!memcmp(&before, &after, sizeof after))
        return assay_trial_skip(trial, "no recorded sample shows a material's uniform");
    assay_trial_stage(trial, "replayed after its material's uniforms have changed");
    return replays_as_live(rig, (assay_shot){0});
}

const assay_checker assay_recording_checks[] = {
    {{"stable-verdict", "Whether a drawable may be recorded is the same each time it is asked.",
      "The answer depends on the renderer's state, not on the drawable alone."},
     stable_verdict},
    {{"veto", "A drawable that would spoil a recording is refused beforehand.",
      "`render` poisons or reads the view, and there is no `admits_retained_recording` to match."},
     veto},
    {{"records-a-batch", "What is drawn into a recording replays, with the pixels of a live draw.",
      "`render` leaves data in the renderer's state, where the next frame overwrites it."},
     records_a_batch},
    {{"another-view", "A recording is right under any view and any group matrix.",
      "The camera, the viewport or the group matrix is baked into what is recorded or uploaded."},
     another_view},
    {{"material-stays-live", "A recording follows the uniforms of its material.",
      "`render` reads the material, yet `can_record_retained_drawable` accepts the drawable."},
     material_stays_live},
    {{0}},
};
