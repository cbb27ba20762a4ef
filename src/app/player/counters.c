// The table of counters.
#include "player/counters.h"

#include "base/common.h"

typedef struct row {
    const char *name;
    size_t offset;
    assay_counter_kind kind;
} row;

// NOLINTBEGIN(bugprone-macro-parentheses): a member's designator takes none
#define COUNTER(source, member, kind)                                                              \
    { #member, offsetof(assay_counter_sources, source.member), ASSAY_COUNTER_##kind }
#define ENGINE_WORK(name, member, kind)                                                            \
    { name, offsetof(assay_counter_sources, backend.work.member), ASSAY_COUNTER_##kind }
// NOLINTEND(bugprone-macro-parentheses)

static const row rows[] = {
    COUNTER(scene, nodes_visited, COST),
    COUNTER(backend, submitted_nodes, EXACT),
    COUNTER(scene, culled_nodes, DETAIL),
    COUNTER(scene, rows_patched, EXACT),
    COUNTER(backend, generation_bumps, EXACT),
    COUNTER(driver, draw_calls, COST),
    COUNTER(driver, gl_calls, COST),
    COUNTER(driver, upload_bytes, COST),
    COUNTER(driver, fragments, COST),
    COUNTER(driver, gpu_bytes, COST),
    COUNTER(driver, objects_created, DETAIL),
    COUNTER(backend, batches, DETAIL),
    COUNTER(backend, replayed_batches, DETAIL),
    COUNTER(backend, instances, DETAIL),
    COUNTER(backend, passes, COST),
    COUNTER(backend, target_changes, DETAIL),
    COUNTER(backend, transient_targets, DETAIL),
    COUNTER(backend, row_uploads, DETAIL),
    COUNTER(backend, row_upload_bytes, DETAIL),
    COUNTER(scene, items_examined, DETAIL),
    COUNTER(scene, captures, DETAIL),
    COUNTER(scene, recordings, DETAIL),
    COUNTER(scene, entry_replays, COST),
    COUNTER(scene, batch_replays, DETAIL),
    COUNTER(scene, barriers, DETAIL),
    COUNTER(scene, cache_redraws, DETAIL),
    ENGINE_WORK("engine_work", total, COST),
    ENGINE_WORK("edit_work", parts[ASSAY_WORK_EDIT], DETAIL),
    ENGINE_WORK("walk_work", parts[ASSAY_WORK_WALK], DETAIL),
    ENGINE_WORK("place_work", parts[ASSAY_WORK_PLACE], DETAIL),
    ENGINE_WORK("cull_work", parts[ASSAY_WORK_CULL], DETAIL),
    ENGINE_WORK("emit_work", parts[ASSAY_WORK_EMIT], DETAIL),
    ENGINE_WORK("batch_work", parts[ASSAY_WORK_BATCH], DETAIL),
    ENGINE_WORK("submit_work", parts[ASSAY_WORK_SUBMIT], DETAIL),
    ENGINE_WORK("copy_work", parts[ASSAY_WORK_COPY], DETAIL),
    ENGINE_WORK("pose_work", parts[ASSAY_WORK_POSE], DETAIL),
    ENGINE_WORK("text_work", parts[ASSAY_WORK_TEXT], DETAIL),
    ENGINE_WORK("shape_work", parts[ASSAY_WORK_SHAPE], DETAIL),
    ENGINE_WORK("extension_work", parts[ASSAY_WORK_EXTENSION], DETAIL),
    COUNTER(driver, gpu_work, COST),
    COUNTER(driver, vertex_work, DETAIL),
    COUNTER(driver, primitive_work, DETAIL),
    COUNTER(driver, fragment_work, DETAIL),
    COUNTER(driver, texel_work, DETAIL),
    COUNTER(driver, sample_work, DETAIL),
};
_Static_assert(ASSAY_COUNT(rows) <= ASSAY_MAX_COUNTERS, "a frame has room for every counter");

const char *assay_counter_name(size_t index) {
    return index < ASSAY_COUNT(rows) ? rows[index].name : NULL;
}

void assay_counters_subtract(assay_driver_counters *now, const assay_driver_counters *before) {
    const uint64_t level = now->gpu_bytes;
    uint64_t totals[sizeof *now / sizeof(uint64_t)], marks[ASSAY_COUNT(totals)];
    memcpy(totals, now, sizeof totals);
    memcpy(marks, before, sizeof marks);
    for (size_t i = 0; i < ASSAY_COUNT(totals); i++)
        totals[i] -= marks[i];
    memcpy(now, totals, sizeof totals);
    now->gpu_bytes = level;
}

uint32_t assay_counters_gather(const assay_counter_sources *sources, bool with_driver,
                               assay_counter counters[ASSAY_MAX_COUNTERS]) {
    uint32_t count = 0;
    for (const row *next = rows; next < rows + ASSAY_COUNT(rows); next++) {
        const uint64_t *value = (const uint64_t *)((const char *)sources + next->offset);
        if (with_driver || next->offset < offsetof(assay_counter_sources, driver))
            counters[count++] = (assay_counter){next->name, *value, next->kind};
    }
    return count;
}

uint64_t assay_played_counter(const assay_played_frame *frame, const char *name) {
    for (uint32_t i = 0; i < frame->counter_count; i++) {
        if (!strcmp(frame->counters[i].name, name))
            return frame->counters[i].value;
    }
    return UINT64_MAX;
}
