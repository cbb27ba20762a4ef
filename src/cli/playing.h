/// What the commands that play scenes share: their extensions, their tier and their log.
#pragma once

#include "command.h"

#include "assay/extension.h"
#include "assay/fake_driver.h"
#include "base/memory.h"

/// The values of --tier.
typedef enum cli_tier {
    CLI_TIER_AUTO,
    CLI_TIER_COLLECT,
} cli_tier;

/// The row of --extension, for a cli_words member of a command's settings.
#define CLI_EXTENSION_OPTION(settings, member)                                                     \
    {                                                                                              \
        .name = "extension", .type = CLI_LIST, .offset = offsetof(settings, member),               \
        .value = "MODULE.so", .help = "Load an extension. May be repeated."                        \
    }

/// The row of --tier, for a cli_tier member.
#define CLI_TIER_OPTION(settings, member)                                                          \
    {                                                                                              \
        .name = "tier", .type = CLI_CHOICE, .offset = offsetof(settings, member),                  \
        .value = "auto|collect",                                                                   \
        .help = "Answer each frame by the cheapest tier (the default), or always by Collect."      \
    }

/// The extensions that come with the command. Ends with NULL.
extern const assay_extension *const cli_built_in_extensions[];

/// The built-in extensions, then those of the user's modules. Zero is empty.
typedef struct cli_extensions {
    ASSAY_ARRAY(const assay_extension *) list; ///< NULL follows the last
    ASSAY_ARRAY(assay_module *) modules;
} cli_extensions;

/// Loads the modules at `paths`. Close the extensions even on failure.
assay_status cli_extensions_open(cli_words paths, cli_extensions *extensions, assay_error *error);

/// Unloads them, once no player uses them.
void cli_extensions_close(cli_extensions *extensions);

/// Prints each line of a log to standard error, as a warning.
extern const assay_log_sink cli_warnings;
