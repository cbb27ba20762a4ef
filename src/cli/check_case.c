// One case of `assay check`.
#include "check_case.h"

#include "assay/text.h"
#include "base/file.h"
#include "blame.h"
#include "check_find.h"
#include "profile.h"
#include "records.h"

typedef struct scene_case {
    cli_checker *checker;
    golden_case *test;
    const char *profile;
    assay_player_desc desc;
    assay_player *player, *collecting;
    cli_scene_records records;
    golden_tolerance tolerance;
    assay_arena memory, frame_memory;
    uint32_t blamed, unlawful;
} scene_case;

static void note_warning(void *test, const char *message) {
    golden_case_report(test, GOLDEN_PASSED, "warning: %s", message);
}

static assay_status choose_profile(scene_case *it, const char *stem) {
    const char *name = it->checker->profile;
    if (!name)
        ASSAY_TRY(cli_stored_profile(stem, &name, it->desc.error));
    ASSAY_TRY(fakegl_profile_resolve(name, false, &it->profile, it->desc.error));
    cli_store_profile(it->test, it->profile);
    return ASSAY_OK;
}

static assay_status open_player(const scene_case *it, assay_driver *gpu, assay_player_desc desc,
                                assay_player **player) {
    const fakegl_driver_desc wanted = {.error = desc.error,
                                       .threads = it->checker->gpu_threads,
                                       .strict = true,
                                       .profile = it->profile};
    if (gpu->user && strcmp(fakegl_driver_profile(assay_fake_driver_gpu(gpu)), it->profile) != 0)
        assay_fake_driver_close(gpu);
    if (!gpu->user)
        ASSAY_TRY(assay_fake_driver_open(&wanted, gpu));
    desc.driver = *gpu;
    return assay_player_open(&desc, player);
}

static assay_status read_tolerance(scene_case *it, const assay_scene_tolerance *given) {
    golden_region *ignored = ASSAY_ARENA_NEW(&it->memory, golden_region, given->ignore_count);
    if (!ignored)
        return assay_fail_memory(it->desc.error);
    for (uint32_t at = 0; at < given->ignore_count; at++) {
        const assay_bounds picture = {0, 0, ASSAY_SCENE_FILE_MAX_SIDE, ASSAY_SCENE_FILE_MAX_SIDE};
        const assay_bounds box =
            assay_bounds_intersection(assay_bounds_from_rect(given->ignore[at]), picture);
        if (!assay_bounds_is_empty(box))
            ignored[at] = (golden_region){(uint32_t)box.min_x, (uint32_t)box.min_y,
                                          (uint32_t)(box.max_x - box.min_x),
                                          (uint32_t)(box.max_y - box.min_y)};
    }
    it->tolerance = (golden_tolerance){given->channel_delta, given->pixel_budget, ignored,
                                       given->ignore_count, given->antialiasing};
    return ASSAY_OK;
}

/// The first format of goldens that has a counter.
static uint32_t format_of(const char *counter) {
    static const char *const later[] = {"entry_replays", "engine_work", "gpu_work"};
    for (size_t at = 0; at < ASSAY_COUNT(later); at++)
        if (strcmp(counter, later[at]) == 0)
            return 2;
    return 1;
}

/// Whom to name if a cost rises. Returns the end of the list.
static golden_counter *list_shares(scene_case *it, const assay_played_frame *played,
                                   golden_counter *next) {
    const assay_played_root *const end = played->roots + played->root_count;
    for (const assay_played_root *root = played->roots; root < end; root++)
        *next++ = (golden_counter){root->id, root->engine_work, GOLDEN_SHARE,
                                   assay_arena_format(&it->frame_memory, "%s (%s)",
                                                      assay_tier_name(root->tier), root->reason),
                                   "engine_work_by_root"};
    for (const assay_played_root *root = played->roots; root < end; root++)
        if (root->replayed_entries)
            *next++ =
                (golden_counter){root->id, 1, GOLDEN_SHARE, root->reason, "entry_replays_by_root"};
    for (uint32_t at = 0; at < played->program_count; at++)
        *next++ = (golden_counter){played->programs[at].name, played->programs[at].gpu_work,
                                   GOLDEN_SHARE, .group = "gpu_work_by_program"};
    return next;
}

/// The tier of each root, and the counters that are worth storing.
static assay_status list_counters(scene_case *it, const assay_played_frame *played,
                                  golden_frame *frame) {
    golden_counter *next =
        ASSAY_ARENA_NEW(&it->frame_memory, golden_counter,
                        3 * played->root_count + played->counter_count + played->program_count);
    if (!next)
        return assay_fail_memory(it->desc.error);
    frame->counters = next;
    for (uint32_t at = 0; at < played->root_count; at++)
        *next++ =
            (golden_counter){played->roots[at].id, .text = assay_tier_name(played->roots[at].tier),
                             .group = "tiers"};
    for (uint32_t at = 0; at < played->counter_count; at++) {
        const assay_counter *counter = &played->counters[at];
        if (counter->kind != ASSAY_COUNTER_DETAIL)
            *next++ = (golden_counter){counter->name, counter->value,
                                       counter->kind == ASSAY_COUNTER_COST ? GOLDEN_CEILING
                                                                           : GOLDEN_EXACT,
                                       .since_format = format_of(counter->name)};
    }
    frame->counter_count = (size_t)(list_shares(it, played, next) - frame->counters);
    return ASSAY_OK;
}

/// The law of the tiers: whichever answered, the pixels are those of a forced Collect.
static assay_status hold_against_collect(scene_case *it, uint32_t index, const assay_image *image) {
    const assay_played_frame *played;
    const assay_image *collected;
    ASSAY_TRY(assay_player_step(it->collecting, &played));
    if (!image || played->skipped || it->unlawful >= CLI_MOST_EXPLAINED)
        return ASSAY_OK;
    ASSAY_TRY(assay_player_pixels(it->collecting, &collected));
    const char *title =
        assay_arena_format(&it->frame_memory, "frame %u against a forced Collect", index);
    if (!title)
        return assay_fail_memory(it->desc.error);
    const golden_image expected = golden_image_of(collected), actual = golden_image_of(image);
    it->unlawful += !golden_case_compare(it->test, title, &expected, &actual, NULL).matches;
    return ASSAY_OK;
}

static assay_status check_frame(scene_case *it) {
    const assay_played_frame *played;
    const assay_image *image = NULL;
    assay_arena_reset(&it->frame_memory);
    ASSAY_TRY(assay_player_step(it->player, &played));
    for (uint32_t at = 0; at < played->failure_count; at++)
        golden_case_report(it->test, GOLDEN_FAILED, "%s", played->failures[at]);
    if (played->checked || (it->collecting && !played->skipped))
        ASSAY_TRY(assay_player_pixels(it->player, &image));
    if (it->collecting)
        ASSAY_TRY(hold_against_collect(it, played->index, image));

    golden_frame frame = {played->index, played->checked ? image : NULL,
                          .tolerance = &it->tolerance};
    ASSAY_TRY(list_counters(it, played, &frame));
    it->records.frame = played->index;
    const golden_region changed = golden_case_frame(it->test, &frame);
    if (changed.width > 0 && !golden_case_has_causes(it->test) && it->blamed++ < CLI_MOST_EXPLAINED)
        cli_blame_scene(it->test, it->desc, it->profile, played->index, changed);
    return ASSAY_OK;
}

/// Text alone rests on libraries whose next version may draw other pixels.
static void note_text_libraries(const scene_case *it) {
    if (!assay_asset_count(assay_player_application(it->player), ASSAY_FONT_ASSET))
        return;
    assay_text_library libraries[ASSAY_TEXT_LIBRARY_COUNT];
    assay_text_libraries(libraries);
    for (size_t at = 0; at < ASSAY_COUNT(libraries); at++)
        golden_case_fact(it->test, libraries[at].name, libraries[at].version);
}

static assay_status play(scene_case *it, const char *stem) {
    ASSAY_TRY(choose_profile(it, stem));
    it->records = (cli_scene_records){it->desc, it->profile};
    golden_case_record_draws(it->test, cli_record_scene, &it->records);
    cli_checker *checker = it->checker;
    assay_player_desc desc = it->desc;
    desc.log = (assay_log_sink){note_warning, it->test};
    ASSAY_TRY(open_player(it, &checker->gpu, desc, &it->player));
    const assay_scene_file_info *info = assay_scene_file_query(assay_player_file(it->player));
    ASSAY_TRY(read_tolerance(it, &info->tolerance));
    // A first frame is collected anyway.
    if (info->frame_count > 1) {
        desc = it->desc;
        desc.force_collect = true;
        ASSAY_TRY(open_player(it, &checker->collecting_gpu, desc, &it->collecting));
    }
    while (!assay_player_finished(it->player))
        ASSAY_TRY(check_frame(it));
    note_text_libraries(it); // a late frame may load the first font
    return ASSAY_OK;
}

/// Leaves the GPU as the next case expects it.
static void take_findings(golden_case *test, const assay_driver *driver) {
    fakegl_driver *gpu = assay_fake_driver_gpu(driver);
    if (!gpu)
        return;
    fakegl_finding finding;
    for (size_t at = 0; fakegl_driver_finding(gpu, at, &finding); at++)
        golden_case_report(
            test, finding.kind == FAKEGL_FINDING_NONPORTABLE_SHADER ? GOLDEN_PASSED : GOLDEN_FAILED,
            "%s in %s: %s", fakegl_finding_name(finding.kind), finding.function, finding.message);
    fakegl_driver_clear_findings(gpu);
    fakegl_driver_set_faults(gpu, NULL);
}

static bool has_goldens(scene_case *it, const char *stem) {
    const char *record = stem ? assay_arena_format(&it->memory, "%s.expected.json", stem) : NULL;
    return record && assay_path_exists(record);
}

golden_verdict cli_check_case(cli_checker *checker, const char *path) {
    scene_case it = {checker,
                     .desc = {path, .extensions = checker->extensions, .error = &checker->error}};
    const char *stem = assay_arena_copy(&it.memory, path, cli_stem_length(path));
    it.test = golden_case_begin(
        checker->suite, &(golden_case_desc){path, stem, fakegl_pixel_contract_version(), path});
    if (!assay_path_exists(path) && has_goldens(&it, stem))
        golden_case_report(
            it.test, GOLDEN_BROKEN,
            "%s is gone, but its goldens are there; put it back, or delete them with "
            "assay check --prune",
            path);
    else if ((stem ? play(&it, stem) : assay_fail_memory(&checker->error)) != ASSAY_OK)
        golden_case_report(it.test, GOLDEN_BROKEN, "%s", checker->error.message);
    assay_player_close(it.player);
    assay_player_close(it.collecting);
    cli_scene_records_close(&it.records);
    take_findings(it.test, &checker->gpu);
    take_findings(it.test, &checker->collecting_gpu);
    assay_arena_free(&it.memory);
    assay_arena_free(&it.frame_memory);

    const golden_verdict verdict = golden_case_end(it.test);
    if (verdict.outcome >= GOLDEN_FAILED)
        cli_checker_close(checker);
    return verdict;
}

void cli_checker_close(cli_checker *checker) {
    assay_fake_driver_close(&checker->gpu);
    assay_fake_driver_close(&checker->collecting_gpu);
}
