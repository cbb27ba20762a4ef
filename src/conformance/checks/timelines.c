// The check that plays random timelines on the tiers and by Collect, and shrinks one that fails.
#include "rig.h"
#include "timeline/timeline.h"

#include "assay/random.h"

/// How a play went wrong.
typedef enum symptom {
    SOUND,
    ENDED_EARLY, ///< by a crash, a hang or an exit
    ERROR,
    FINDING,
    WRONG_PICTURE,
} symptom;

/// One play of the trial's scene, in a process and in shared memory of its own.
typedef struct play {
    assay_trial trial;
    symptom symptom;
    uint32_t frame;
    uint32_t tiers; ///< a bit for each that answered
    assay_error error;
} play;

typedef struct contestant {
    assay_driver driver;
    assay_player *player;
    const assay_played_frame *frame;
} contestant;

static bool is_in_core(const assay_renderer_binding *binding) {
    for (size_t i = 0; assay_core_extension.renderers[i]; i++) {
        if (assay_core_extension.renderers[i]->type == binding->type)
            return true;
    }
    return false;
}

static assay_status open_contestant(play *run, bool force_collect, contestant *made) {
    const assay_specimen *specimen = run->trial.specimen;
    const assay_renderer_binding *const bindings[] = {specimen->binding, NULL};
    const assay_extension extension = {
        "assay.certification", .renderers = is_in_core(specimen->binding) ? NULL : bindings,
        .specimens = (const assay_specimen *const[]){specimen, NULL}};
    const fakegl_driver_desc gpu = {.error = &run->error,
                                    .threads = 1,
                                    .strict = true,
                                    .fence_delay = FAKEGL_DEFAULT_FENCE_DELAY};
    ASSAY_TRY(assay_fake_driver_open(&gpu, &made->driver));
    const assay_player_desc desc = {
        .path = "timeline",
        .text = run->trial.scene,
        .driver = made->driver,
        .extensions = (const assay_extension *const[]){&extension, NULL},
        .force_collect = force_collect,
        .error = &run->error,
    };
    return assay_player_open(&desc, &made->player);
}

static assay_status step(play *run, contestant *side, assay_picture *picture) {
    const assay_image *image;
    fakegl_finding finding;
    run->symptom = ERROR;
    ASSAY_TRY(assay_player_step(side->player, &side->frame));
    if (side->frame->skipped == ASSAY_SKIP_STALE_BUNDLE)
        return assay_trial_fail(&run->trial, "a bundle's generation changed during the frame");
    if (!side->frame->skipped) {
        ASSAY_TRY(assay_player_pixels(side->player, &image));
        memcpy(picture, image->pixels, sizeof *picture);
    }
    run->symptom = FINDING;
    if (assay_find_finding(assay_fake_driver_gpu(&side->driver), false, &(size_t){0}, &finding))
        return assay_trial_fail(&run->trial, "%s in %s: %s", fakegl_finding_name(finding.kind),
                                finding.function, finding.message);
    return ASSAY_OK;
}

static assay_status play_both_ways(assay_trial *trial) {
    play *run = (play *)trial;
    contestant collected, tiered;
    assay_picture expected, actual;
    trial->error = &run->error;
    run->symptom = ERROR;
    ASSAY_TRY(open_contestant(run, true, &collected));
    ASSAY_TRY(open_contestant(run, false, &tiered));
    for (; !assay_player_finished(tiered.player); run->frame++) {
        ASSAY_TRY(step(run, &collected, &expected));
        ASSAY_TRY(step(run, &tiered, &actual));
        for (uint32_t i = 0; i < tiered.frame->root_count; i++)
            run->tiers |= 1U << tiered.frame->roots[i].tier;
        run->symptom = WRONG_PICTURE;
        if (!collected.frame->skipped && !tiered.frame->skipped)
            ASSAY_TRY(assay_trial_same(trial, &expected, &actual, "a forced Collect"));
    }
    run->symptom = SOUND;
    return ASSAY_OK;
}

/// The search for a small scene that fails as the first one did.
typedef struct hunt {
    assay_trial *trial;
    play *latest, *failure;
} hunt;

static bool spell(const json_t *scene, size_t flags, char text[ASSAY_SCENE_SIZE]) {
    const size_t length = json_dumpb(scene, text, ASSAY_SCENE_SIZE, flags);
    const bool fits = length > 0 && length < ASSAY_SCENE_SIZE;
    text[fits ? length : 0] = '\0';
    return fits;
}

static assay_status play_apart(hunt *search, const json_t *scene) {
    play *run = search->latest;
    *run = (play){{search->trial->specimen, .timeout_ms = search->trial->timeout_ms}};
    if (!spell(scene, JSON_COMPACT, run->trial.scene))
        return ASSAY_ERROR_MEMORY;
    assay_trial_process process;
    ASSAY_TRY(assay_trial_start(play_both_ways, &run->trial, &process, NULL));
    assay_trial_await(&run->trial, process);
    if (!run->trial.finished)
        run->symptom = ENDED_EARLY;
    return ASSAY_OK;
}

/// A message ends with its cause; what comes before are places, which shrinking changes.
static const char *cause_of(const play *run) {
    const char *colon = strrchr(run->trial.evidence, ':');
    return colon ? colon : run->trial.evidence;
}

/// A scene that has lost a node which it names fails too, but with another error.
static bool still_fails(const json_t *scene, void *user) {
    hunt *search = user;
    if (play_apart(search, scene) != ASSAY_OK ||
        search->latest->symptom != search->failure->symptom ||
        (search->latest->symptom == ERROR &&
         strcmp(cause_of(search->latest), cause_of(search->failure)) != 0))
        return false;
    *search->failure = *search->latest;
    return true;
}

/// Ends a timeline with a frame, and gives that frame's entry.
static json_t *end_at(json_t *scene, uint32_t frame) {
    json_t *entries = json_object_get(scene, "frames");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i), *repeat = json_object_get(entry, "repeat");
        const uint32_t length = repeat ? (uint32_t)json_integer_value(repeat) : 1;
        if (frame < length) {
            json_integer_set(repeat, frame + 1);
            while (json_array_remove(entries, i + 1) == 0)
                continue;
            return entry;
        }
        frame -= length;
    }
    return NULL;
}

/// Makes `assay check` fail on the scene, at the first pixel that is wrong.
static void expect_collected_pixel(json_t *entry, const assay_trial *failed) {
    for (int i = 0; i < ASSAY_PICTURE_AREA; i++) {
        const uint8_t *right = failed->expected.channels[i];
        if (!memcmp(right, failed->actual.channels[i], ASSAY_CHANNELS))
            continue;
        json_t *color = json_sprintf("#%02x%02x%02x%02x", right[0], right[1], right[2], right[3]);
        json_object_set_new(entry, "expect",
                            json_pack("{s[{s[ii] so}]}", "pixels", "at", i % ASSAY_PICTURE_SIDE,
                                      i / ASSAY_PICTURE_SIDE, "color", color));
        return;
    }
}

static assay_status report(hunt *search, json_t *scene, uint32_t number) {
    assay_trial *trial = search->trial;
    const play *failure = search->failure;
    *search->failure = *search->latest;
    end_at(scene, failure->frame);
    assay_timeline_shrink(scene, still_fails, search);
    json_t *last = end_at(scene, failure->frame);
    if (failure->trial.has_pictures) {
        trial->has_pictures = true;
        trial->expected = failure->trial.expected;
        trial->actual = failure->trial.actual;
        expect_collected_pixel(last, &failure->trial);
    }
    spell(scene, 0, trial->scene);
    assay_trial_stage(trial, "timeline %u of seed %u, shrunk to the scene below, frame %u", number,
                      trial->seed, failure->frame);
    return assay_trial_fail(trial, "%s", failure->trial.evidence);
}

static assay_status describe_samples(assay_trial *trial, assay_timeline_desc *desc) {
    assay_rig *rig;
    ASSAY_TRY(assay_rig_open(trial, &(assay_rig_options){.count_only = true}, &rig));
    *desc = (assay_timeline_desc){
        .renderer = trial->specimen->binding->type->name,
        .sample_count = rig->sample_count,
        .takes_materials = assay_trial_honours(trial, ASSAY_PROPERTY_MATERIAL),
    };
    for (uint32_t i = 0; i < rig->sample_count; i++)
        desc->recordable |= (uint32_t)assay_backend_can_record(rig->backend, rig->samples[i]) << i;
    return ASSAY_OK;
}

/// A scene file has the core's renderers, so none can be put in the place of those.
static bool clashes_with_core(const assay_renderer_binding *binding) {
    for (size_t i = 0; !is_in_core(binding) && assay_core_extension.renderers[i]; i++) {
        const assay_renderer_binding *core = assay_core_extension.renderers[i];
        for (uint32_t j = 0; j < core->class_count * binding->class_count; j++) {
            if (core->classes[j / binding->class_count] ==
                binding->classes[j % binding->class_count])
                return true;
        }
    }
    return false;
}

static assay_status random_timelines(assay_trial *trial) {
    if (clashes_with_core(trial->specimen->binding))
        return assay_trial_skip(trial, "it draws a class that a built-in renderer has in scenes");
    assay_timeline_desc desc;
    ASSAY_TRY(describe_samples(trial, &desc));
    hunt search = {trial, assay_share_memory(sizeof(play)), ASSAY_NEW(play)};
    if (!search.latest || !search.failure)
        return ASSAY_ERROR_MEMORY;
    uint32_t tiers = 0;
    for (uint32_t i = 0; i < ASSAY_PLOT_COUNT; i++) {
        desc.plot = (assay_plot)i;
        desc.seed = assay_random_mix((uint64_t)trial->seed << 32 | i);
        json_t *scene = assay_timeline_invent(&desc);
        assay_trial_stage(trial, "timeline %u of seed %u", i, trial->seed);
        spell(scene, 0, trial->scene); // in case the renderer hangs, and this process is stopped
        ASSAY_TRY(play_apart(&search, scene));
        if (search.latest->symptom)
            return report(&search, scene, i);
        tiers |= search.latest->tiers;
    }
    for (assay_tier tier = ASSAY_TIER_REPLAY; tier <= ASSAY_TIER_COLLECT; tier++) {
        if (tiers >> tier & 1)
            assay_trial_note(trial, "frames were answered by %s", assay_tier_name(tier));
    }
    return ASSAY_OK;
}

const assay_checker assay_timeline_checks[] = {
    {{"random-timelines",
      "Among other renderers, and whatever changes, each tier gives the pixels of Collect.",
      "Something outlives the recording or the frame that it was made for. The scene shows when."},
     random_timelines},
    {{0}},
};
