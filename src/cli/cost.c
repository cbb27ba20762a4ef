// `assay cost`: the tiers and the counters of each frame, as a table or as JSON lines.
#include "playing.h"
#include "profile.h"

#include "formats/json_file.h"

#include <inttypes.h>

typedef struct settings {
    bool json, time;
    cli_tier tier;
    const char *profile;
    cli_words modules;
} settings;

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
    {"fragments", "fragments", 11},
};

static const char *const skip_words[] = {
    [ASSAY_SKIP_NOT_ACQUIRED] = "not-acquired",
    [ASSAY_SKIP_CONTEXT_LOST] = "context-lost",
    [ASSAY_SKIP_STALE_BUNDLE] = "stale-bundle",
    [ASSAY_SKIP_FAILED] = "failed",
};

static void print_heading(const settings *chosen) {
    printf("frame");
    for (size_t i = 0; i < ASSAY_COUNT(columns); i++)
        printf("%*s", columns[i].width, columns[i].heading);
    puts(chosen->time ? "  engine ms" : "");
}

static void print_row(const assay_played_frame *frame, const double *engine_ms) {
    printf("%5u", frame->index);
    for (size_t i = 0; i < ASSAY_COUNT(columns); i++)
        printf(" %*" PRIu64, columns[i].width - 1, assay_played_counter(frame, columns[i].counter));
    if (engine_ms)
        printf(" %10.3f", *engine_ms);
    putchar('\n');
    if (frame->skipped)
        printf("       skipped: %s\n", skip_words[frame->skipped]);
    for (const assay_played_root *root = frame->roots; root < frame->roots + frame->root_count;
         root++)
        printf("       %s: %s (%s)\n", root->id, assay_tier_name(root->tier), root->reason);
}

static assay_status print_json(const assay_played_frame *frame, const double *engine_ms,
                               assay_error *error) {
    json_t *tiers = json_object(), *causes = json_object(), *reasons = json_object();
    json_t *line =
        json_pack("{sI so so so ss*}", "frame", (json_int_t)frame->index, "tiers", tiers, "causes",
                  causes, "reasons", reasons, "skipped", skip_words[frame->skipped]);
    bool failed = !line;
    for (uint32_t i = 0; !failed && i < frame->root_count; i++) {
        const assay_played_root *root = &frame->roots[i];
        failed =
            json_object_set_new(tiers, root->id, json_string(assay_tier_name(root->tier))) ||
            json_object_set_new(causes, root->id, json_string(assay_cause_name(root->cause))) ||
            json_object_set_new(reasons, root->id, assay_json_text(root->reason));
    }
    for (uint32_t i = 0; !failed && i < frame->counter_count; i++)
        failed = json_object_set_new(line, frame->counters[i].name,
                                     json_integer((json_int_t)frame->counters[i].value));
    if (!failed && engine_ms)
        failed = json_object_set_new(line, "engine_ms", json_real(*engine_ms));
    if (!failed) {
        json_dumpf(line, stdout, JSON_REAL_PRECISION(6));
        putchar('\n');
    }
    json_decref(line);
    return failed ? assay_fail_memory(error) : ASSAY_OK;
}

typedef ASSAY_ARRAY(double) timings;

/// Plays the file in count-only mode, where no shader takes the engine's time or its caches.
static assay_status time_frames(assay_player *player, timings *times, assay_error *error) {
    while (!assay_player_finished(player)) {
        const assay_played_frame *frame;
        ASSAY_TRY(assay_player_step(player, &frame));
        if (!ASSAY_PUSH(times, frame->engine_ms))
            return assay_fail_memory(error);
    }
    return ASSAY_OK;
}

static assay_status print_frames(const settings *chosen, assay_player *player, const timings *times,
                                 assay_error *error) {
    if (!chosen->json)
        print_heading(chosen);
    while (!assay_player_finished(player)) {
        const assay_played_frame *frame;
        ASSAY_TRY(assay_player_step(player, &frame));
        const double *engine_ms = chosen->time ? &times->items[frame->index] : NULL;
        if (chosen->json)
            ASSAY_TRY(print_json(frame, engine_ms, error));
        else
            print_row(frame, engine_ms);
    }
    return ASSAY_OK;
}

static assay_status play(const settings *chosen, assay_player_desc desc, bool count_only,
                         timings *times) {
    assay_player *player;
    ASSAY_TRY(assay_fake_driver_open(&(fakegl_driver_desc){.error = desc.error,
                                                           .count_only = count_only,
                                                           .profile = chosen->profile},
                                     &desc.driver));
    desc.log = count_only ? (assay_log_sink){0} : cli_warnings;
    assay_status status = assay_player_open(&desc, &player);
    if (status == ASSAY_OK)
        status = count_only ? time_frames(player, times, desc.error)
                            : print_frames(chosen, player, times, desc.error);
    assay_player_close(player);
    assay_fake_driver_close(&desc.driver);
    return status;
}

static cli_exit run(const void *given, cli_words operands) {
    const settings *chosen = given;
    assay_error error;
    cli_extensions extensions;
    timings times = {0};
    assay_status status = cli_extensions_open(chosen->modules, &extensions, &error);
    const assay_player_desc desc = {
        .path = operands.items[0],
        .extensions = extensions.list.items,
        .force_collect = chosen->tier == CLI_TIER_COLLECT,
        .error = &error,
    };
    if (status == ASSAY_OK && chosen->time)
        status = play(chosen, desc, true, &times);
    if (status == ASSAY_OK)
        status = play(chosen, desc, false, &times);
    ASSAY_ARRAY_FREE(&times);
    cli_extensions_close(&extensions);
    return status == ASSAY_OK ? CLI_EXIT_OK : cli_fail("%s", error.message);
}

static const cli_option options[] = {
    {"json", 0, CLI_FLAG, offsetof(settings, json), NULL,
     "Print one JSON object a frame, with every counter."},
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
    {"assay cost level.json --json --time --tier collect",
     "Gives the figures to compare with: the same frames with no tiers."},
    {0},
};

const cli_command cli_cost_command = {
    .name = "cost",
    .summary = "Print the tiers and the counters of each frame of a scene.",
    .description =
        "Plays a scene file, and prints for each frame its counters, the tier of each "
        "root and retained container, and why no cheaper tier served. The counters are "
        "the same on every machine. 'assay check' holds them against a scene's 'expect'.",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .options = options,
    .examples = examples,
    .settings_size = sizeof(settings),
    .run = run,
};
