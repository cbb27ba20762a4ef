// Accounts, the reports that are made from them, and the words for tiers and causes.
#include "tiers/fragment.h"

#include <stdio.h>

// `words` follows the culprit's quoted name where `of_culprit` is set.
static const struct {
    const char *name, *words;
    bool of_culprit;
} causes[] = {
    [ASSAY_CAUSE_NONE] = {"none", "nothing changed"},
    [ASSAY_CAUSE_FIRST_FRAME] = {"first-frame", "first frame"},
    [ASSAY_CAUSE_FORCED] = {"forced", "Collect was forced"},
    [ASSAY_CAUSE_ADDED] = {"added", "was added", true},
    [ASSAY_CAUSE_REMOVED] = {"removed", "was removed", true},
    [ASSAY_CAUSE_DESTROYED] = {"destroyed", "was destroyed", true},
    [ASSAY_CAUSE_VISIBILITY] = {"visibility", "was shown or hidden", true},
    [ASSAY_CAUSE_ORDER] = {"order", "changed the paint order", true},
    [ASSAY_CAUSE_CONTENT] = {"content", "changed its content", true},
    [ASSAY_CAUSE_EFFECT] = {"effect", "changed its effects", true},
    [ASSAY_CAUSE_ANCESTRY] = {"ancestry", "has another world transform or other parents", true},
    [ASSAY_CAUSE_RESOURCE] = {"resource",
                              "uses a resource that was replaced, resized, flipped or "
                              "destroyed",
                              true},
    [ASSAY_CAUSE_BUNDLE_LOST] = {"bundle-lost", "the recording is gone, as after a lost context"},
    [ASSAY_CAUSE_OPTED_OUT] = {"opted-out", "has a renderer that declares no recording", true},
    [ASSAY_CAUSE_DISENGAGED] = {"disengaged", "bears an effect too deep inside", true},
    [ASSAY_CAUSE_MOVED] = {"moved", "moved", true},
    [ASSAY_CAUSE_TINTED] = {"tinted", "was tinted", true},
    [ASSAY_CAUSE_NEW_VIEW] = {"new-view", "a view has no capture"},
    [ASSAY_CAUSE_VIEW_MOVED] = {"view-moved", "the view left the captured rectangle"},
    [ASSAY_CAUSE_VIEW_READ] = {"view-read", "the view changed, and a drawable reads it"},
    [ASSAY_CAUSE_ENTERED_VIEW] = {"entered-view", "moved into view", true},
    [ASSAY_CAUSE_THRASH] = {"thrash", "captures kept dying before they were replayed"},
    [ASSAY_CAUSE_BARRIER] = {"barrier", "is a barrier, so entries are replayed", true},
    [ASSAY_CAUSE_RECORDING] = {"recording", "entries were replayed and recorded"},
    [ASSAY_CAUSE_VETO] = {"veto", "cannot be recorded, so entries are replayed", true},
    [ASSAY_CAUSE_POISON] = {"poison", "the recording was spoiled"},
    [ASSAY_CAUSE_CANNOT_PATCH] = {"cannot-patch",
                                  "a row cannot be patched, so entries are replayed"},
    [ASSAY_CAUSE_BUNDLE_IN_USE] = {"bundle-in-use", "an earlier view of this frame replays the "
                                                    "bundle, so entries are replayed"},
};

const char *assay_tier_name(assay_tier tier) {
    static const char *const names[] = {"replay", "select", "patch", "collect"};
    return (size_t)tier < ASSAY_COUNT(names) ? names[tier] : NULL;
}

const char *assay_cause_name(assay_cause cause) {
    return (size_t)cause < ASSAY_COUNT(causes) ? causes[cause].name : NULL;
}

void assay_tier_report_reason(const assay_tier_report *report, char *text, size_t size) {
    const assay_cause cause = assay_cause_name(report->cause) ? report->cause : ASSAY_CAUSE_NONE;
    if (cause == ASSAY_CAUSE_NONE && report->culled)
        snprintf(text, size, "nothing of it is in view");
    else if (causes[cause].of_culprit && report->culprit_name && report->detail)
        snprintf(text, size, "'%s' %s: %s", report->culprit_name, causes[cause].words,
                 report->detail);
    else if (causes[cause].of_culprit && report->culprit_name)
        snprintf(text, size, "'%s' %s", report->culprit_name, causes[cause].words);
    else if (report->detail)
        snprintf(text, size, "%s: %s", causes[cause].words, report->detail);
    else
        snprintf(text, size, "%s", causes[cause].words);
}

scene_account *assay_account_open(const assay_scene *scene, scene_fragment *reporter) {
    scene_account *account = &reporter->account;
    if (account->frame != scene->frame_number)
        *account = (scene_account){.frame = scene->frame_number, .tier = ASSAY_TIER_REPLAY};
    return account;
}

// A frame that patched the source and then had to select from it was answered by Select.
static int rank(assay_tier tier) {
    static const int ranks[] = {[ASSAY_TIER_REPLAY] = 0,
                                [ASSAY_TIER_PATCH] = 1,
                                [ASSAY_TIER_SELECT] = 2,
                                [ASSAY_TIER_COLLECT] = 3};
    return ranks[tier];
}

void assay_account_note(const assay_scene *scene, scene_fragment *reporter, assay_tier tier,
                        const scene_reason *reason) {
    scene_account *account = assay_account_open(scene, reporter);
    const bool tells_more =
        account->reason.cause == ASSAY_CAUSE_NONE || reason->cause == ASSAY_CAUSE_CANNOT_PATCH;
    if (rank(tier) > rank(account->tier) || (tier == account->tier && tells_more)) {
        account->tier = tier;
        account->reason = *reason;
    }
}

// A container that its holder culled is never visited, but is as much part of the frame.
static bool is_in_frame(const assay_scene *scene, const scene_fragment *fragment) {
    for (int depth = 0; fragment && depth <= ASSAY_SCENE_MAX_BARRIER_DEPTH; depth++) {
        if (fragment->account.frame == scene->frame_number)
            return true;
        fragment = fragment_holding(scene, fragment->head);
    }
    return false;
}

static const char *name_of(const assay_scene *scene, assay_node node, scene_label *label) {
    const char *name = assay_node_name(scene, node);
    if (!name && assay_node_exists(scene, node))
        *label = assay_scene_label(scene, (uint32_t)node.id);
    return name ? name : label->text;
}

static assay_tier_report report_on(const assay_scene *scene, scene_fragment *fragment) {
    scene_account *account = assay_account_open(scene, fragment);
    scene_reason *reason = &account->reason;
    const assay_node node = assay_nodes_handle(&scene->nodes, fragment->head);
    return (assay_tier_report){
        .node = node,
        .name = name_of(scene, node, &account->label),
        .tier = account->tier,
        .cause = reason->cause,
        .culprit = reason->culprit,
        .culprit_name = reason->culprit.id ? name_of(scene, reason->culprit, &reason->label) : NULL,
        .detail = reason->detail,
        .batches = account->shown && !account->live,
        .culled = !account->shown,
        .replayed_entries = account->replayed_entries,
        .work = account->work,
    };
}

static void list_role(assay_scene *scene, uint32_t role, uint32_t unless) {
    for (size_t index = 0; index < scene->fragments.count; index++) {
        scene_fragment *fragment = scene->fragments.items[index];
        if (fragment && (fragment_head(scene, fragment)->flags & (role | unless)) == role &&
            is_in_frame(scene, fragment))
            scene->reports.items[scene->reports.count++] = report_on(scene, fragment);
    }
}

uint32_t assay_scene_report_count(assay_scene *scene) {
    if (!scene->reports_listed && scene->frame_number) {
        scene->reports.count = 0;
        list_role(scene, NODE_ROOT, 0);
        list_role(scene, NODE_RETAINED, NODE_ROOT);
        scene->reports_listed = true;
    }
    return (uint32_t)scene->reports.count;
}

const assay_tier_report *assay_scene_report(assay_scene *scene, uint32_t index) {
    return index < assay_scene_report_count(scene) ? &scene->reports.items[index] : NULL;
}

const assay_scene_counters *assay_scene_frame_counters(const assay_scene *scene) {
    return &scene->counters;
}
