// `assay schema`: the JSON Schema of scene files, with the node types of any modules.
#include "playing.h"

#include "golden/files.h"

typedef struct settings {
    const char *output;
    cli_words modules;
} settings;

static cli_exit run(const void *given, cli_words operands) {
    (void)operands;
    const settings *chosen = given;
    assay_error error;
    cli_extensions extensions;
    assay_status status = cli_extensions_open(chosen->modules, &extensions, &error);
    if (status == ASSAY_OK)
        status = golden_file_claim(chosen->output, GOLDEN_FILE_SCHEMA, NULL, &error);
    if (status == ASSAY_OK)
        status = assay_scene_file_save_schema(extensions.list.items, chosen->output, &error);
    cli_extensions_close(&extensions);
    return status == ASSAY_OK ? CLI_EXIT_OK : cli_fail("%s", error.message);
}

static const cli_option options[] = {
    {"output", 'o', CLI_TEXT, offsetof(settings, output), "FILE", "Where to write it.",
     .required = true},
    CLI_EXTENSION_OPTION(settings, modules),
    {0},
};

static const cli_example examples[] = {
    {"assay schema --extension ./confetti.so -o scene.schema.json",
     "Lets an editor complete and check scenes that have confetti in them."},
    {0},
};

const cli_command cli_schema_command = {
    .name = "schema",
    .summary = "Write the JSON Schema of scene files.",
    .description = "The schema is made from the tables that the loader reads by, so it knows the "
                   "node types of your modules too. The one for the built-in types is installed as "
                   "share/assay/scene.schema.json.",
    .options = options,
    .examples = examples,
    .settings_size = sizeof(settings),
    .run = run,
};
