// `assay cost`: the tiers and the counters of frames and of whole scenes, as a table or JSON lines.
#include "breakdown.h"
#include "check_find.h"
#include "profile.h"

#include "golden/costs.h"

#include <inttypes.h>

typedef struct settings {
    bool json, time, frames, breakdown;
    cli_tier tier;
    const char *profile;
    cli_words modules, filters;
} settings;

typedef struct costing {
    const settings *given;
    assay_player_desc desc;
    /// Whether the scenes are told apart, and whether their frames are printed.
    bool is_list, shows_frames;
    ASSAY_ARRAY(double) times; ///< of the present scene's frames
    cli_breakdown breakdown;
    json_t *of_scene, *of_all; ///< totals
} costing;

/// The counters that a table has room for.
static const struct {
    const char *counter, *heading;
    int width;
} columns[] = {
    {"nodes_visited", "visited", 8},  {"submitted_nodes", "submitted", 10},
    {"culled_nodes", "culled", 8},    {"rows_patched", "patched", 8},
    {"generation_bumps", "bumps", 6}, {"batches", "batches", 8},
    {"passes", "passes", 7},          {"target_changes", "targets", 8},
    {"draw_calls", "draws", 6},       {"gl_calls", "calls", 7},
    {"upload_bytes", "uploaded", 10}, {"gpu_bytes", "held", 10},
    {"fragments", "fragments", 11},   {"engine_work", "engine_work", 12},
    {"gpu_work", "gpu_work", 13},
};

static const char *const skip_words[] = {
    [ASSAY_SKIP_NOT_ACQUIRED] = "not-acquired",
    [ASSAY_SKIP_CONTEXT_LOST] = "context-lost",
    [ASSAY_SKIP_STALE_BUNDLE] = "stale-bundle",
    [ASSAY_SKIP_FAILED] = "failed",
};

static json_int_t number_in(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

static void print_heading(const costing *it) {
    fputs(it->shows_frames ? "frame" : "frames", stdout);
    for (size_t i = 0; i < ASSAY_COUNT(columns); i++)
        printf("%*s", columns[i].width, columns[i].heading);
    printf("%s%s\n", it->given->time ? "  engine ms" : "", it->shows_frames ? "" : "  scene");
}

static void print_columns(const costing *it, const json_t *line) {
    for (size_t i = 0; i < ASSAY_COUNT(columns); i++)
        printf(" %*lld", columns[i].width - 1, number_in(line, columns[i].counter));
    if (it->given->time)
        printf(" %10.3f", json_real_value(json_object_get(line, "engine_ms")));
}

static void print_frame(const costing *it, const assay_played_frame *frame, json_t *line) {
    printf("%5u", frame->index);
    print_columns(it, line);
    putchar('\n');
    if (frame->skipped)
        printf("       skipped: %s\n", skip_words[frame->skipped]);
    for (const assay_played_root *root = frame->roots; root < frame->roots + frame->root_count;
         root++)
        printf("       %s: %s (%s)\n", root->id, assay_tier_name(root->tier), root->reason);
    if (it->given->breakdown)
        cli_breakdown_print(line);
}

/// `name` is NULL for the totals of all scenes.
static void print_totals(const costing *it, const json_t *totals, const char *name) {
    if (it->given->json) {
        if (it->is_list)
            cli_print_json_line(totals);
        return;
    }
    if (it->shows_frames)
        fputs("total", stdout);
    else
        printf("%6lld", number_in(totals, "frames"));
    print_columns(it, totals);
    if (it->is_list)
        printf("  %s", name ? name : "total");
    putchar('\n');
}

/// Sets what `group` of a frame says of a root.
static bool set_of_root(json_t *line, const char *group, const assay_played_root *root,
                        json_t *value) {
    return json_object_set_new(json_object_get(line, group), root->id, value) == 0;
}

static bool describe_roots(const assay_played_frame *frame, json_t *line) {
    bool is_whole = true;
    for (const assay_played_root *root = frame->roots; root < frame->roots + frame->root_count;
         root++) {
        const json_int_t work = number_in(json_object_get(line, "engine_work_by_root"), root->id) +
                                (json_int_t)root->engine_work;
        is_whole &= set_of_root(line, "tiers", root, json_string(assay_tier_name(root->tier))) &&
                    set_of_root(line, "causes", root, json_string(assay_cause_name(root->cause))) &&
                    set_of_root(line, "reasons", root, assay_json_text(root->reason)) &&
                    set_of_root(line, "replays", root, json_string(assay_played_replay(root))) &&
                    set_of_root(line, "engine_work_by_root", root, json_integer(work));
    }
    return is_whole;
}

static bool describe_programs(const assay_played_frame *frame, json_t *line) {
    json_t *programs = json_object();
    bool is_whole = json_object_set_new(line, "gpu_work_by_program", programs) == 0;
    for (uint32_t i = 0; is_whole && i < frame->program_count; i++) {
        json_t *name = assay_json_text(frame->programs[i].name);
        is_whole = json_object_set_new(programs, json_string_value(name),
                                       json_integer((json_int_t)frame->programs[i].gpu_work)) == 0;
        json_decref(name);
    }
    return is_whole;
}

/// Fills in a frame's object. False without memory.
static bool describe(costing *it, const assay_played_frame *frame, json_t *line) {
    bool is_whole = true;
    for (uint32_t i = 0; i < frame->counter_count; i++)
        is_whole &= json_object_set_new(line, frame->counters[i].name,
                                        json_integer((json_int_t)frame->counters[i].value)) == 0;
    is_whole &= json_object_set_new(line, "engine_work_by_root", json_object()) == 0 &&
                describe_roots(frame, line) && describe_programs(frame, line);
    if (it->given->breakdown)
        is_whole &= cli_breakdown_take(&it->breakdown, line);
    if (it->given->time)
        is_whole &=
            json_object_set_new(line, "engine_ms", json_real(it->times.items[frame->index])) == 0;
    return is_whole;
}

static bool add_number(json_t *totals, const char *name, json_int_t value) {
    const json_int_t so_far = number_in(totals, name);
    return json_object_set_new(totals, name,
                               json_integer(golden_is_level(name) ? ASSAY_MAX(so_far, value)
                                                                  : so_far + value)) == 0;
}

static bool add_to_totals(const costing *it, const assay_played_frame *frame, json_t *totals) {
    bool is_whole = add_number(totals, "frames", 1);
    for (uint32_t i = 0; i < frame->counter_count; i++)
        is_whole &=
            add_number(totals, frame->counters[i].name, (json_int_t)frame->counters[i].value);
    if (!it->given->time)
        return is_whole;
    const double so_far = json_real_value(json_object_get(totals, "engine_ms"));
    return is_whole && json_object_set_new(totals, "engine_ms",
                                           json_real(so_far + it->times.items[frame->index])) == 0;
}

static assay_status take_frame(costing *it, const assay_played_frame *frame) {
    json_t *line = json_pack("{so* sI s{} s{} s{} s{} ss*}", "scene",
                             it->is_list ? assay_json_text(it->desc.path) : NULL, "frame",
                             (json_int_t)frame->index, "tiers", "causes", "reasons", "replays",
                             "skipped", skip_words[frame->skipped]);
    const bool is_whole = describe(it, frame, line) && add_to_totals(it, frame, it->of_scene) &&
                          add_to_totals(it, frame, it->of_all);
    if (is_whole && it->shows_frames && it->given->json)
        cli_print_json_line(line);
    else if (is_whole && it->shows_frames)
        print_frame(it, frame, line);
    json_decref(line);
    return is_whole ? ASSAY_OK : assay_fail_memory(it->desc.error);
}

static assay_status play_frames(costing *it, assay_player *player, bool is_timing) {
    if (!is_timing && it->shows_frames && !it->given->json) {
        if (it->is_list)
            printf("%s\n", it->desc.path);
        print_heading(it);
    }
    while (!assay_player_finished(player)) {
        const assay_played_frame *frame;
        ASSAY_TRY(assay_player_step(player, &frame));
        if (!is_timing)
            ASSAY_TRY(take_frame(it, frame));
        else if (!ASSAY_PUSH(&it->times, frame->engine_ms))
            return assay_fail_memory(it->desc.error);
    }
    return ASSAY_OK;
}

/// A scene is timed in count-only mode, where no shader takes the engine's time or its caches.
static assay_status play(costing *it, bool is_timing) {
    assay_player_desc desc = it->desc;
    ASSAY_TRY(assay_fake_driver_open(&(fakegl_driver_desc){.error = desc.error,
                                                           .count_only = is_timing,
                                                           .profile = it->given->profile},
                                     &desc.driver));
    desc.log = is_timing ? (assay_log_sink){0} : cli_warnings;
    assay_player *player;
    assay_status status = assay_player_open(&desc, &player);
    if (!is_timing && it->given->breakdown)
        fakegl_driver_itemize(assay_fake_driver_gpu(&desc.driver), cli_breakdown_add,
                              &it->breakdown);
    if (status == ASSAY_OK)
        status = play_frames(it, player, is_timing);
    assay_player_close(player);
    assay_fake_driver_close(&desc.driver);
    json_decref(it->breakdown.draws);
    it->breakdown = (cli_breakdown){0};
    return status;
}

static assay_status cost_scene(costing *it, const char *path) {
    it->desc.path = path;
    it->times.count = 0;
    json_decref(it->of_scene);
    it->of_scene = json_pack("{so}", "scene", assay_json_text(path));
    if (it->given->time)
        ASSAY_TRY(play(it, true));
    ASSAY_TRY(play(it, false));
    print_totals(it, it->of_scene, path);
    return ASSAY_OK;
}

/// A broken scene does not stop the others, but then there is no total: it would be too low.
static cli_exit cost_scenes(costing *it, const assay_paths *scenes) {
    cli_exit result = CLI_EXIT_OK;
    it->of_all = json_pack("{sb sI}", "total", true, "scenes", (json_int_t)scenes->count);
    if (!it->shows_frames && !it->given->json)
        print_heading(it);
    for (size_t at = 0; at < scenes->count; at++) {
        const assay_status status = cost_scene(it, scenes->items[at]);
        fflush(stdout);
        if (status != ASSAY_OK)
            result = cli_fail("%s", it->desc.error->message);
    }
    if (result == CLI_EXIT_OK && it->is_list)
        print_totals(it, it->of_all, NULL);
    json_decref(it->of_scene);
    json_decref(it->of_all);
    ASSAY_ARRAY_FREE(&it->times);
    return result;
}

/// The scenes are those that `assay check` would take.
static assay_status find_scenes(const costing *it, cli_words operands, assay_paths *scenes) {
    cli_search search = {.extensions = it->desc.extensions, .allows_orphans = true};
    ASSAY_TRY(golden_suite_create(
        &(golden_suite_desc){"assay check", .filters = it->given->filters.items}, &search.suite,
        it->desc.error));
    const assay_status status = cli_find_cases(&search, operands, scenes, it->desc.error);
    golden_suite_destroy(search.suite);
    return status;
}

static cli_exit run(const void *given, cli_words operands) {
    const settings *chosen = given;
    assay_error error;
    cli_extensions extensions;
    assay_paths scenes = {0};
    assay_status status = cli_extensions_open(chosen->modules, &extensions, &error);
    costing it = {chosen,
                  {.extensions = extensions.list.items,
                   .force_collect = chosen->tier == CLI_TIER_COLLECT,
                   .error = &error},
                  .is_list = operands.count > 1 || assay_is_folder(operands.items[0])};
    it.shows_frames = !it.is_list || chosen->frames || chosen->breakdown;
    if (status == ASSAY_OK)
        status = find_scenes(&it, operands, &scenes);
    const cli_exit result =
        status == ASSAY_OK ? cost_scenes(&it, &scenes) : cli_fail("%s", error.message);
    assay_paths_free(&scenes);
    cli_extensions_close(&extensions);
    return result;
}

static const cli_option options[] = {
    {"json", 0, CLI_FLAG, offsetof(settings, json), NULL,
     "Print one JSON object a frame or a scene, with every counter."},
    {"breakdown", 0, CLI_FLAG, offsetof(settings, breakdown), NULL,
     "Break each frame's work down by part, root, pass, program and draw."},
    {"frames", 0, CLI_FLAG, offsetof(settings, frames), NULL,
     "Print the frames of several scenes too, and not only their totals."},
    {"filter", 0, CLI_LIST, offsetof(settings, filters), "PATTERN",
     "Take only the scenes whose path matches a shell pattern. May be repeated."},
    {"time", 0, CLI_FLAG, offsetof(settings, time), NULL,
     "Add the engine's time for each frame, measured in a separate pass that runs no shader. It "
     "alone differs from run to run."},
    CLI_PROFILE_OPTION(settings, profile, "the newest"),
    CLI_TIER_OPTION(settings, tier),
    CLI_EXTENSION_OPTION(settings, modules),
    {0},
};

static const cli_example examples[] = {
    {"assay cost level.json", "Shows which tier answered each frame, why, and what it cost."},
    {"assay cost level.json --breakdown", "Shows where the work of each frame went."},
    {"assay cost scenes", "Gives the totals of each scene in a folder, and of all."},
    {"assay cost level.json --json --time --tier collect",
     "Gives the figures to compare with: the same frames with no tiers."},
    {0},
};

const cli_command cli_cost_command = {
    .name = "cost",
    .summary = "Print the tiers and the counters of each frame of a scene.",
    .description =
        "Plays a scene file, and prints for each frame its counters, the tier of each "
        "root and retained container, and why no cheaper tier served. Of a folder or several "
        "files it prints the totals of each scene. The counters are "
        "the same on every machine. 'assay check' holds them against a scene's 'expect'.",
    .operands = "FILE|FOLDER...",
    .min_operands = 1,
    .max_operands = CLI_ANY_NUMBER,
    .options = options,
    .examples = examples,
    .settings_size = sizeof(settings),
    .run = run,
};
