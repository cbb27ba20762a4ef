// `assay render`: one frame of a scene, as a PNG.
#include "playing.h"
#include "profile.h"

#include "golden/files.h"

#include <inttypes.h>

typedef enum gl_choice {
    GL_FAKE,
    GL_SYSTEM,
} gl_choice;

enum {
    LAST_FRAME = -1,
    MAX_SECONDS = 86400,
};

typedef struct settings {
    const char *output, *profile;
    int64_t frame;
    double time;
    gl_choice gl;
    cli_tier tier;
    cli_words modules;
} settings;

/// An earlier render may since have become a texture of the scene.
static assay_status claim_output(const char *output, const char *scene, const assay_player *player,
                                 assay_error *error) {
    const assay_application *application = assay_player_application(player);
    size_t count = 0;
    while (assay_asset_path(application, count))
        count++;
    const char **inputs = assay_allocate(count + 2, sizeof *inputs);
    if (!inputs)
        return assay_fail_memory(error);
    for (size_t at = 0; at < count; at++)
        inputs[at] = assay_asset_path(application, at);
    inputs[count] = scene;
    const assay_status status = golden_file_claim(output, GOLDEN_FILE_IMAGE, inputs, error);
    assay_free(inputs);
    return status;
}

static assay_status write_frame(const settings *chosen, const char *path, assay_player *player,
                                assay_error *error) {
    const uint32_t last = assay_scene_file_query(assay_player_file(player))->frame_count - 1;
    const int64_t wanted = chosen->frame == LAST_FRAME ? last : chosen->frame;
    if (wanted > last)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                          "%s: there is no frame %" PRId64
                          ": frames count from 0, and the last is %u",
                          path, wanted, last);
    for (int64_t i = 0; i <= wanted; i++)
        ASSAY_TRY(assay_player_step(player, NULL));
    const assay_image *image;
    ASSAY_TRY(assay_player_pixels(player, &image));
    ASSAY_TRY(claim_output(chosen->output, path, player, error));
    return assay_image_save(chosen->output, image, error);
}

static cli_exit run(const void *given, cli_words operands) {
    const settings *chosen = given;
    if (chosen->profile && chosen->gl == GL_SYSTEM)
        return cli_fail("--profile is for Assay's own GPU, and cannot go with --gl system");
    assay_error error;
    cli_extensions extensions;
    assay_player *player = NULL;
    assay_player_desc desc = {
        .path = operands.items[0],
        .force_collect = chosen->tier == CLI_TIER_COLLECT,
        .start_time = chosen->time,
        .log = cli_warnings,
        .error = &error,
    };
    assay_status status = cli_extensions_open(chosen->modules, &extensions, &error);
    desc.extensions = extensions.list.items;
    if (status == ASSAY_OK && chosen->gl == GL_FAKE)
        status = assay_fake_driver_open(
            &(fakegl_driver_desc){.error = &error, .profile = chosen->profile}, &desc.driver);
    if (status == ASSAY_OK)
        status = assay_player_open(&desc, &player);
    if (status == ASSAY_OK)
        status = write_frame(chosen, desc.path, player, &error);
    const cli_exit result = status == ASSAY_OK ? CLI_EXIT_OK : cli_fail("%s", error.message);
    assay_player_close(player);
    assay_fake_driver_close(&desc.driver);
    cli_extensions_close(&extensions);
    return result;
}

static const cli_option options[] = {
    {"output", 'o', CLI_TEXT, offsetof(settings, output), "OUT.png",
     "Where to write the picture, as RGBA with straight alpha.", .required = true},
    {"frame", 0, CLI_INTEGER, offsetof(settings, frame), "N",
     "The frame to write, counted from 0. The default is the last."},
    {"time", 0, CLI_REAL, offsetof(settings, time), "SECONDS",
     "The time of frame 0, for what is animated.", .maximum = MAX_SECONDS},
    {"gl", 0, CLI_CHOICE, offsetof(settings, gl), "fake|system",
     "Draw on Assay's own GPU (the default), or on the system's EGL driver."},
    CLI_PROFILE_OPTION(settings, profile, "the newest"),
    CLI_TIER_OPTION(settings, tier),
    CLI_EXTENSION_OPTION(settings, modules),
    {0},
};

static const cli_example examples[] = {
    {"assay render menu.json -o menu.png", "Draws the last frame of a scene."},
    {"assay render menu.json -o mesa.png --gl system",
     "Gets a second opinion from another driver."},
    {"assay render hero.glb --time 0.5 -o hero.png",
     "Frames a model, half a second into its clip."},
    {0},
};

const cli_command cli_render_command = {
    .name = "render",
    .summary = "Draw a frame of a scene, a map or a model to a PNG.",
    .description = "Plays a scene file up to a frame, and writes that frame. FILE may also be an "
                   "asset that an extension can show, such as a Tiled map or a glTF model.",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .options = options,
    .examples = examples,
    .settings_size = sizeof(settings),
    .defaults = &(const settings){.frame = LAST_FRAME},
    .run = run,
};
