// `assay diff`: compares two PNGs, or two folders of them.
#include "review.h"

#include "base/file.h"
#include "base/text.h"
#include "formats/json_file.h"

#include <pthread.h>

typedef enum agreement {
    AGREE_NO,
    AGREE_2D,
    AGREE_3D
} agreement;

typedef struct settings {
    cli_reports reports;
    const char *output;
    bool json, antialiasing;
    int64_t channel_delta, pixel_budget;
    cli_words ignored;
    agreement agree;
} settings;

typedef struct differ {
    const settings *given;
    golden_tolerance tolerance;
    golden_suite *suite;
    assay_arena strings;
    size_t pairs; ///< found in the folders
} differ;

typedef struct side {
    const char *path;
    golden_image image;
    assay_error error;
} side;

static void *load(void *loading) {
    side *it = loading;
    golden_image_load(it->path, &it->image, &it->error);
    return NULL;
}

/// Decoding is nearly all of the time, so the two files are decoded at once.
static void load_both(side sides[2]) {
    pthread_t thread;
    const bool is_threaded = pthread_create(&thread, NULL, load, &sides[0]) == 0;
    load(&sides[1]);
    if (is_threaded)
        pthread_join(thread, NULL);
    else
        load(&sides[0]);
}

static json_t *describe_side(const side *it) {
    if (it->error.status != ASSAY_OK)
        return json_null();
    return json_pack("{so s[II] si ss}", "path", assay_json_text(it->path), "size",
                     (json_int_t)it->image.width, (json_int_t)it->image.height, "depth",
                     it->image.is_16_bit ? 16 : 8, "color_chunks", it->image.color_chunks);
}

static void print_json(const side sides[2], const golden_difference *found,
                       golden_verdict verdict) {
    const golden_region box = found->box;
    json_t *line = json_pack(
        "{so so sb sb sI sI sI s[IIII] so}", "expected", describe_side(&sides[0]), "actual",
        describe_side(&sides[1]), "matches", verdict.outcome == GOLDEN_PASSED, "size_differs",
        found->size_differs, "pixels", (json_int_t)found->pixels, "tolerated",
        (json_int_t)found->tolerated, "max_delta", (json_int_t)found->max_delta, "box",
        (json_int_t)box.x, (json_int_t)box.y, (json_int_t)box.width, (json_int_t)box.height,
        "details", assay_json_text(verdict.details));
    json_dumpf(line, stdout, 0);
    printf("\n");
    json_decref(line);
}

/// Whether the images agree as two drivers do, with the evidence noted on the case.
static bool agree(const differ *run, golden_case *test, const side sides[2]) {
    const golden_content content =
        run->given->agree == AGREE_3D ? GOLDEN_CONTENT_MIPMAPPED_3D : GOLDEN_CONTENT_2D;
    const golden_agreement found = golden_agree(&sides[0].image, &sides[1].image, content);
    golden_case_report(test, found.agrees ? GOLDEN_PASSED : GOLDEN_FAILED,
                       "%.3f%% of pixels are off by more than 2, %.3f%% by more than 8, and %llu "
                       "blocks of 4x4 throughout; the largest cluster has %u stray pixels",
                       found.share_over_2 * 100, found.share_over_8 * 100,
                       (unsigned long long)found.solid_blocks, found.largest_cluster);
    return found.agrees;
}

static void draw(const differ *run, golden_case *test, const side sides[2]) {
    assay_image picture;
    assay_error error = {0};
    if (golden_draw_difference(&sides[0].image, &sides[1].image, &run->tolerance, &picture,
                               &error) != ASSAY_OK ||
        assay_image_save(run->given->output, &picture, &error) != ASSAY_OK)
        golden_case_report(test, GOLDEN_BROKEN, "%s", error.message);
    assay_image_destroy(&picture);
}

/// `absence` is what it comes to when a file is missing.
static void compare_files(const differ *run, const char *name, const char *expected,
                          const char *actual, golden_outcome absence) {
    side sides[2] = {{expected}, {actual}};
    load_both(sides);
    golden_case *test = golden_case_begin(run->suite, &(golden_case_desc){.name = name});
    for (const side *it = sides; it < sides + 2; it++)
        if (it->error.status != ASSAY_OK)
            golden_case_report(test,
                               it->error.status == ASSAY_ERROR_NOT_FOUND ? absence : GOLDEN_BROKEN,
                               "%s", it->error.message);

    golden_difference found = {0};
    if (sides[0].image.samples && sides[1].image.samples) {
        found = run->given->agree != AGREE_NO && agree(run, test, sides)
                    ? golden_compare(&sides[0].image, &sides[1].image, &run->tolerance)
                    : golden_case_compare(test, assay_path_name(name), &sides[0].image,
                                          &sides[1].image, &run->tolerance);
        if (run->given->output)
            draw(run, test, sides);
    }
    const golden_verdict verdict = golden_case_end(test);
    if (run->given->json && verdict.outcome != GOLDEN_BROKEN)
        print_json(sides, &found, verdict);
    else
        cli_print_verdict(name, verdict);
    golden_image_destroy(&sides[0].image);
    golden_image_destroy(&sides[1].image);
}

/// Compares each PNG of one folder with its namesake. From the second, only the unpaired ones.
static assay_status compare_folder(differ *run, const char *const folders[2], int from,
                                   assay_error *error) {
    assay_paths paths = {0};
    assay_status status = assay_folder_list(folders[from], ".png", &paths, error);
    for (size_t at = 0; at < paths.count && status == ASSAY_OK; at++) {
        const char *name = paths.items[at] + strlen(folders[from]);
        name += *name == '/';
        const char *expected = assay_arena_format(&run->strings, "%s/%s", folders[0], name);
        const char *actual = assay_arena_format(&run->strings, "%s/%s", folders[1], name);
        if (!expected || !actual) {
            status = assay_fail_memory(error);
        } else if (from == 0 || !assay_path_exists(expected)) {
            compare_files(run, name, expected, actual, GOLDEN_FAILED);
            run->pairs++;
        }
    }
    assay_paths_free(&paths);
    return status;
}

static assay_status read_tolerance(differ *run, assay_error *error) {
    const settings *given = run->given;
    golden_region *regions = ASSAY_ARENA_NEW(&run->strings, golden_region, given->ignored.count);
    if (!regions)
        return assay_fail_memory(error);
    for (size_t at = 0; at < given->ignored.count; at++) {
        uint32_t numbers[4];
        if (!cli_read_numbers(given->ignored.items[at], ',', numbers, 4))
            return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                              "--ignore takes X,Y,WIDTH,HEIGHT, not \"%s\"",
                              given->ignored.items[at]);
        regions[at] = (golden_region){numbers[0], numbers[1], numbers[2], numbers[3]};
    }
    run->tolerance =
        (golden_tolerance){(uint32_t)given->channel_delta, (uint64_t)given->pixel_budget, regions,
                           given->ignored.count, given->antialiasing};
    return ASSAY_OK;
}

static assay_status compare(differ *run, const char *const *paths, assay_error *error) {
    ASSAY_TRY(read_tolerance(run, error));
    if (!assay_is_folder(paths[0]) && !assay_is_folder(paths[1])) {
        if (run->given->output)
            ASSAY_TRY(golden_file_remove(run->given->output, GOLDEN_FILE_IMAGE, paths, error));
        compare_files(run, paths[1], paths[0], paths[1], GOLDEN_BROKEN);
        return ASSAY_OK;
    }
    if (!assay_is_folder(paths[0]) || !assay_is_folder(paths[1]))
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "only one of %s and %s is a folder",
                          paths[0], paths[1]);
    if (run->given->output)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                          "-o draws one difference; for folders, use --report DIR");
    ASSAY_TRY(compare_folder(run, paths, 0, error));
    ASSAY_TRY(compare_folder(run, paths, 1, error));
    return run->pairs ? ASSAY_OK
                      : assay_fail(error, ASSAY_ERROR_NOT_FOUND, "neither folder has a PNG");
}

static cli_exit run_diff(const void *given, cli_words paths) {
    differ run = {.given = given};
    golden_suite_desc desc = cli_suite_desc("assay diff", &run.given->reports);
    desc.inputs = paths.items;
    assay_error error = {0};
    assay_status status = golden_suite_create(&desc, &run.suite, &error);
    if (status == ASSAY_OK)
        status = compare(&run, paths.items, &error);
    const cli_exit result = status == ASSAY_OK ? cli_close_suite(run.suite, &(golden_totals){0})
                                               : cli_abandon_suite(run.suite, error.message);
    golden_suite_destroy(run.suite);
    assay_arena_free(&run.strings);
    return result;
}

static const cli_option options[] = {
    {"output", 'o', CLI_TEXT, offsetof(settings, output), "DIFF.png", "Draw the difference."},
    {"json", 0, CLI_FLAG, offsetof(settings, json), NULL,
     "Print one JSON object a line, for each pair."},
    {"channel-delta", 0, CLI_INTEGER, offsetof(settings, channel_delta), "N",
     "Let each channel be off by N of 255.", .maximum = 255},
    {"pixel-budget", 0, CLI_INTEGER, offsetof(settings, pixel_budget), "N", "Let N pixels differ."},
    {"ignore", 0, CLI_LIST, offsetof(settings, ignored), "X,Y,W,H",
     "Leave a rectangle out. May be repeated."},
    {"antialiasing", 0, CLI_FLAG, offsetof(settings, antialiasing), NULL,
     "Let an edge pixel be any mix of the colours around it."},
    {"agree", 0, CLI_CHOICE, offsetof(settings, agree), "no|2d|3d",
     "Pass images that agree as those of two drivers do."},
    CLI_REPORT_OPTIONS(settings),
    {0},
};

const cli_command cli_diff_command = {
    .name = "diff",
    .summary = "Compare two PNGs, or two folders of them.",
    .description = "A is the expected image and B the actual one. The comparison is exact unless "
                   "an option relaxes it, and covers alpha, size and all 16 bits of a deep PNG.",
    .operands = "A B",
    .min_operands = 2,
    .max_operands = 2,
    .options = options,
    .examples = (const cli_example[]){{"assay diff old.png new.png -o diff.png",
                                       "Show where two images differ."},
                                      {"assay diff ours/ theirs/ --agree 2d --report report",
                                       "Hold two drivers' frames against each other."},
                                      {0}},
    .settings_size = sizeof(settings),
    .run = run_diff,
};
