// Patch: placing what is marked, and carrying the new rows to the index and to every capture.
#include "tiers/fragment.h"

enum {
    /// Changed entries are passed on this many at a time.
    PATCH_CHUNK = 64,
    /// A move that takes more entries along than this is named before smaller ones.
    LARGE_MOVE = 64,
};

// One pass over a fragment's marks.
typedef struct patch_pass {
    const scene_refresh *refresh;
    scene_fragment *fragment;
    /// Where the head goes, should it have moved.
    const assay_affine *origin;
    scene_placing placing;
    /// Whether a drawable has changed, and whether a barrier's summary has.
    bool patched, summary_changed;
    uint32_t changed[PATCH_CHUNK], changed_count;
    /// Those among them that changed alone, and are still to be placed.
    uint32_t loners[PATCH_CHUNK], loner_count;
} patch_pass;

static void give_up_recording(assay_backend *backend, scene_capture *capture) {
    capture->refused_patch = assay_bundle_generation(backend, capture->bundle) != 0;
    capture->generation = 0;
}

// Patches the rows that a capture has, and ends it if it lacks one that it now needs.
static void update_capture(const patch_pass *pass, scene_capture *capture) {
    assay_scene *scene = pass->refresh->scene;
    const scene_placing arrays = pass->placing;
    scene_book(scene, ASSAY_WORK_CULL, pass->changed_count, ASSAY_WEIGHT_CAPTURE_TEST);
    for (uint32_t index = 0; index < pass->changed_count; index++) {
        const uint32_t entry = pass->changed[index], slot = arrays.slots[entry];
        const scene_node *node = &scene->nodes.records[slot];
        uint32_t row;
        if (!capture_find_row(capture, entry, &row)) {
            if (!bounds_meet(bounds_at(arrays.bounds, entry), capture->rect))
                continue;
            const scene_reason reason = reason_of(scene, ASSAY_CAUSE_ENTERED_VIEW, slot);
            assay_capture_kill(scene, capture, &reason);
            return;
        }
        scene->counters.rows_patched += !barrier_fragment(node, entry);
        if (!capture->generation)
            continue; // entry replay reads the source
        assay_placement placement;
        place_row(&placement, arrays.transforms, entry, slot, node);
        untint_if_cached(&placement, node);
        if (!assay_bundle_patch(scene->backend, capture->bundle, row, &placement))
            give_up_recording(scene->backend, capture);
    }
}

static void pass_on(patch_pass *pass) {
    const assay_scene *scene = pass->refresh->scene;
    scene_fragment *fragment = pass->fragment;
    uint32_t placed = scene->kernels->place_listed(&pass->placing, pass->loners, pass->loner_count);
    for (; placed < pass->loner_count; placed++)
        place_entry(&pass->placing, pass->loners[placed]);
    assay_source_moved(&fragment->source, scene->kernels, pass->changed, pass->changed_count);
    scene_book(scene, ASSAY_WORK_PLACE, pass->loner_count, ASSAY_WEIGHT_MARK);
    scene_book(scene, ASSAY_WORK_PLACE, pass->changed_count, ASSAY_WEIGHT_CHANGED_ENTRY);
    scene_book(scene, ASSAY_WORK_CULL, fragment->source.grid.built ? pass->changed_count : 0,
               ASSAY_WEIGHT_INDEXED_ENTRY);
    for (size_t index = 0; index < fragment->captures.views.count; index++) {
        scene_capture *capture = &fragment->captures.views.items[index];
        if (capture->alive)
            update_capture(pass, capture);
        else if (capture->death.cause == ASSAY_CAUSE_ENTERED_VIEW)
            capture->disturbed_frame = scene->frame_number;
    }
    pass->changed_count = pass->loner_count = 0;
}

// Runs before the first row of a pass changes.
static void begin_rows(patch_pass *pass, uint32_t culprit, scene_mark kind) {
    const assay_scene *scene = pass->refresh->scene;
    scene_fragment *fragment = pass->fragment;
    const scene_reason reason =
        reason_of(scene, kind == MARK_MOVED ? ASSAY_CAUSE_MOVED : ASSAY_CAUSE_TINTED, culprit);
    assay_account_note(scene, pass->refresh->reporter, ASSAY_TIER_PATCH, &reason);
    pass->patched = true;
    fragment->moved_frame = scene->frame_number;
    // An earlier view of this frame replays such a bundle as it is, so the recording is given up.
    for (size_t index = 0; index < fragment->captures.views.count; index++) {
        scene_capture *capture = &fragment->captures.views.items[index];
        if (capture->generation && assay_frame_names_bundle(pass->refresh->frame, capture->bundle))
            capture->generation = 0;
    }
}

static assay_status patch_barrier(patch_pass *pass, uint32_t entry, scene_fragment *nested) {
    ASSAY_TRY(
        assay_fragment_refresh_barrier(pass->refresh, &pass->fragment->source, entry, nested));
    if (memcmp(&nested->outer, &nested->outer_seen, sizeof nested->outer) != 0)
        pass->summary_changed = true;
    return ASSAY_OK;
}

ASSAY_INLINE void add_changed(patch_pass *pass, uint32_t entry) {
    const uint32_t count = pass->changed_count + 1;
    pass->changed_count = count;
    pass->changed[count - 1] = entry;
    if (count == PATCH_CHUNK)
        pass_on(pass);
}

static assay_status patch_run(patch_pass *pass, uint32_t begin, uint32_t end, scene_mark kind) {
    const assay_scene *scene = pass->refresh->scene;
    const scene_node *nodes = scene->nodes.records;
    const uint32_t *slots = pass->placing.slots;
    scene_book(scene, ASSAY_WORK_PLACE, 1, ASSAY_WEIGHT_MARK);
    if (kind == MARK_MOVED && begin == 0)
        assay_source_place_all(&pass->fragment->source, scene, *pass->origin);
    else if (kind == MARK_MOVED)
        assay_source_place(&pass->fragment->source, scene, begin, end);
    for (uint32_t entry = begin; entry < end; entry++) {
        const scene_node *node = &nodes[slots[entry]];
        scene_fragment *nested = barrier_fragment(node, entry);
        if (nested)
            ASSAY_TRY(patch_barrier(pass, entry, nested));
        else if (!(node->flags & NODE_SHOWS))
            continue;
        else if (ASSAY_UNLIKELY(!pass->patched))
            begin_rows(pass, slots[begin], kind);
        add_changed(pass, entry);
    }
    return ASSAY_OK;
}

// The largest move so far, if any is large.
typedef struct large_move {
    uint32_t entry, size;
} large_move;

static void blame_large_move(const patch_pass *pass, large_move move) {
    const assay_scene *scene = pass->refresh->scene;
    scene_account *account = assay_account_open(scene, pass->refresh->reporter);
    if (account->reason.cause == ASSAY_CAUSE_MOVED)
        account->reason = reason_of(scene, ASSAY_CAUSE_MOVED, pass->placing.slots[move.entry]);
}

// Marks come in paint order, so a moved node covers the marks of its descendants, and neighbours
// join into one run for the kernel. They do so once a culprit has been named.
assay_status assay_fragment_patch(const scene_refresh *refresh, scene_fragment *fragment,
                                  const assay_affine *origin) {
    scene_source *source = &fragment->source;
    patch_pass pass = {refresh, fragment, origin, source_placing(source, &refresh->scene->nodes)};
    const scene_node *nodes = refresh->scene->nodes.records;
    const uint32_t *slots = source->slots, *ends = source->ends;
    scene_marks_reader marks = {&fragment->marks};
    large_move largest = {.size = LARGE_MOVE};
    uint32_t mark = marks_take(&marks);
    while (mark != MARKS_END) {
        const uint32_t begin = mark / 2;
        const scene_mark kind = mark % 2;
        uint32_t end = begin;
        do {
            const uint32_t entry = end;
            end = kind == MARK_MOVED ? ends[entry] : entry + 1;
            if (ASSAY_UNLIKELY(end - entry > largest.size))
                largest = (large_move){entry, end - entry};
            while (mark / 2 < end)
                mark = marks_take(&marks);
        } while (mark == 2 * end + kind && pass.patched);

        const uint32_t flags = nodes[slots[begin]].flags & (NODE_SHOWS | NODE_BOUNDARY);
        if (end - begin == 1 && flags == NODE_SHOWS && pass.patched) {
            pass.loners[pass.loner_count++] = begin;
            add_changed(&pass, begin);
        } else {
            ASSAY_TRY(patch_run(&pass, begin, end, kind));
        }
    }
    if (pass.changed_count)
        pass_on(&pass);
    if (pass.patched && largest.size > LARGE_MOVE)
        blame_large_move(&pass, largest);
    assay_source_settle(source, refresh->scene->kernels);
    if (pass.summary_changed)
        assay_fragment_summarize(refresh->scene, fragment);
    return ASSAY_OK;
}
