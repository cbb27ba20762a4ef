// Players, each on a strict GPU of its own.
#include "judge.h"

#include "playing.h"
#include "support/test.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

enum {
    /// Enough for the graph to free the targets that it pools.
    IDLE_FRAMES = 18
};

typedef struct side {
    const char *name;
    assay_error error;
    assay_driver driver;
    assay_player *player;
    const assay_played_frame *frame;
    /// NULL if the frame was skipped.
    const assay_image *image;
} side;

typedef struct trial {
    side tiers, collect;
    verdict verdict;
    coverage *reached;
    /// Of the last frame: whether it was drawn with no fault, and the hash of its picture.
    bool was_quiet;
    uint64_t picture;
} trial;

/// Returns false, so that a check can end with it.
ASSAY_PRINTF(3, 4) static bool convict(trial *t, offence found, const char *format, ...) {
    if (t->verdict.offence)
        return false;
    t->verdict.offence = found;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(t->verdict.message, sizeof t->verdict.message, format, arguments);
    va_end(arguments);
    return false;
}

static bool succeeds(trial *t, const side *s, assay_status status) {
    t->verdict.status = status;
    return status == ASSAY_OK ||
           convict(t, OFFENCE_ERROR, "the player %s: %s", s->name, s->error.message);
}

static fakegl_driver *gpu_of(const side *s) {
    return assay_fake_driver_gpu(&s->driver);
}

static bool open_side(trial *t, side *s, const char *path, const char *text) {
    const fakegl_driver_desc gpu = {.error = &s->error, .threads = 1, .strict = true};
    assert_ok(assay_fake_driver_open(&gpu, &s->driver), &s->error);
    const assay_player_desc desc = {path,
                                    text,
                                    s->driver,
                                    cli_built_in_extensions,
                                    .force_collect = s == &t->collect,
                                    .error = &s->error};
    return succeeds(t, s, assay_player_open(&desc, &s->player));
}

static bool has_no_finding(trial *t, const side *s) {
    fakegl_finding finding;
    return !fakegl_driver_finding(gpu_of(s), 0, &finding) ||
           convict(t, OFFENCE_FINDING, "the GPU %s: %s in %s: %s", s->name,
                   fakegl_finding_name(finding.kind), finding.function, finding.message);
}

static void close_side(trial *t, side *s) {
    assay_player_close(s->player);
    if (gpu_of(s))
        has_no_finding(t, s);
    assay_fake_driver_close(&s->driver);
}

static uint64_t counter(const side *s, const char *name) {
    return assay_played_counter(s->frame, name);
}

static bool step(trial *t, side *s, const json_t *entry) {
    s->image = NULL;
    if (!succeeds(t, s, assay_player_step(s->player, &s->frame)) || !has_no_finding(t, s))
        return false;
    if (!s->frame->skipped)
        return succeeds(t, s, assay_player_pixels(s->player, &s->image));
    return json_object_get(entry, "skip") ||
           json_is_number(json_object_get(entry, "lose_context")) ||
           convict(t, OFFENCE_SKIP, "the frame %s was skipped", s->name);
}

static bool pictures_agree(trial *t, const side *other, offence otherwise) {
    const assay_image *ours = t->tiers.image, *theirs = other->image;
    const size_t size = sizeof(assay_color);
    for (uint32_t index = 0; ours && theirs && index < ours->width * ours->height; index++) {
        if (memcmp(ours->pixels + index * size, theirs->pixels + index * size, size) != 0)
            return convict(t, otherwise, "pixel (%u, %u) differs from that %s", index % ours->width,
                           index / ours->width, other->name);
    }
    return true;
}

/// The scene also counts a node that its renderer leaves out, such as a model that is gated.
static bool counts_each_node_once(trial *t, const side *s) {
    const assay_scene_counters *scene =
        assay_scene_frame_counters(assay_scene_file_scene(assay_player_file(s->player)));
    return (counter(s, "submitted_nodes") <= scene->submitted_nodes &&
            scene->culled_nodes <= ASSAY_SCENE_MAX_NODES) ||
           convict(t, OFFENCE_COUNT, "the counts %s are wrong", s->name);
}

/// A view that makes a root of a node cuts it out of a source that an earlier view has just used.
static bool follows_a_new_root(const side *s) {
    for (uint32_t index = 0; index < s->frame->root_count; index++) {
        if (s->frame->roots[index].cause == ASSAY_CAUSE_NEW_VIEW)
            return true;
    }
    return false;
}

static bool rests_without_edits(trial *t, const json_t *entry, const json_t *previous) {
    const bool is_idle =
        t->was_quiet && !follows_a_new_root(&t->tiers) && json_object_size(entry) == 1 &&
        json_equal(json_object_get(entry, "time"), json_object_get(previous, "time"));
    t->was_quiet = t->tiers.image && !json_object_get(entry, "lose_context");
    return !is_idle ||
           counter(&t->tiers, "nodes_visited") + counter(&t->tiers, "rows_patched") == 0 ||
           convict(t, OFFENCE_WORK, "nothing changed, but nodes were walked or patched");
}

static void note_picture(trial *t) {
    const assay_image *image = t->tiers.image;
    if (!image || !t->collect.image)
        return;
    const uint64_t hash =
        XXH3_64bits(image->pixels, sizeof(assay_color) * image->width * image->height);
    t->reached->compared++;
    t->reached->changed += hash != t->picture;
    t->picture = hash;
}

static void note_coverage(coverage *reached, const side *s) {
    for (uint32_t index = 0; index < s->frame->root_count; index++) {
        reached->tiers[s->frame->roots[index].tier]++;
        reached->causes |= (uint64_t)1 << s->frame->roots[index].cause;
    }
    reached->batch_replays += counter(s, "batch_replays");
    reached->entry_replays += counter(s, "entry_replays");
    reached->rows_patched += counter(s, "rows_patched");
    reached->cache_redraws += counter(s, "cache_redraws");
}

static bool judge_frames(trial *t, const json_t *entries) {
    const json_t *previous = NULL;
    for (uint32_t frame = 0; frame < json_array_size(entries); frame++) {
        const json_t *entry = json_array_get(entries, frame);
        t->verdict.frame = frame;
        if (!step(t, &t->tiers, entry) || !step(t, &t->collect, entry) ||
            !pictures_agree(t, &t->collect, OFFENCE_PICTURE) ||
            !counts_each_node_once(t, &t->tiers) || !rests_without_edits(t, entry, previous))
            return false;
        note_picture(t);
        note_coverage(t->reached, &t->tiers);
        previous = entry;
    }
    return true;
}

/// Both sides have been through the same edits, so they would share stale bounds or a stale order.
/// A copy that is loaded from a file shares nothing.
static bool judge_saved_copy(trial *t) {
    if (!t->tiers.image || t->tiers.frame->time != 0)
        return true;
    const char *path = test_path("copy.json");
    side copy = {"of a saved copy"};
    const bool agrees =
        succeeds(t, &t->tiers, assay_scene_file_save(assay_player_file(t->tiers.player), path)) &&
        open_side(t, &copy, path, NULL) && step(t, &copy, NULL) &&
        pictures_agree(t, &copy, OFFENCE_COPY);
    close_side(t, &copy);
    t->reached->copies++;
    return agrees;
}

static void accuse_if_a_node_s(void *user, const fakegl_live_object *object) {
    const char *label = object->label;
    if (strncmp(label, "bundle", strlen("bundle")) == 0 ||
        (label[0] == 'n' && isdigit((unsigned char)label[1])))
        convict(user, OFFENCE_HELD, "the %s %s outlived its node",
                fakegl_object_type_name(object->type), label);
}

/// A backend frees what is left in it, so the driver cannot tell what the scene forgot to destroy.
static void judge_release(trial *t, side *s) {
    assay_scene *scene = assay_scene_file_scene(assay_player_file(s->player));
    for (uint32_t slot = 1; assay_scene_node_count(scene) > 0; slot++) {
        const assay_node node = assay_scene_picked_node(scene, slot);
        if (node.id)
            assert_ok(assay_node_destroy(scene, node), &s->error);
    }
    for (int frame = 0; frame < IDLE_FRAMES; frame++) {
        if (!succeeds(t, s, assay_player_step(s->player, NULL)))
            return;
    }
    fakegl_driver_live_objects(gpu_of(s), accuse_if_a_node_s, t);
}

verdict judge_script(const json_t *script, coverage *reached) {
    trial t = {
        .tiers.name = "of the tiers", .collect.name = "of a forced Collect", .reached = reached};
    char *text = json_dumps(script, JSON_COMPACT);
    assert_non_null(text);
    if (open_side(&t, &t.tiers, "script", text) && open_side(&t, &t.collect, "script", text) &&
        judge_frames(&t, json_object_get(script, "frames")) && judge_saved_copy(&t))
        judge_release(&t, &t.tiers);
    close_side(&t, &t.tiers);
    close_side(&t, &t.collect);
    free(text);
    return t.verdict;
}
