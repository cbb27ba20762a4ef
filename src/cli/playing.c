// The extensions and the log of the commands that play scenes.
#include "playing.h"

#include "assay/model_extension.h"
#include "assay/particles.h"
#include "assay/tilemap.h"

const assay_extension *const cli_built_in_extensions[] = {
    &assay_particles_extension,
    &assay_tilemap_extension,
    &assay_model_extension,
    NULL,
};

assay_status cli_extensions_open(cli_words paths, cli_extensions *extensions, assay_error *error) {
    *extensions = (cli_extensions){0};
    if (!ASSAY_RESERVE(&extensions->list, ASSAY_COUNT(cli_built_in_extensions) + paths.count) ||
        !ASSAY_RESERVE(&extensions->modules, paths.count))
        return assay_fail_memory(error);
    for (size_t i = 0; cli_built_in_extensions[i]; i++)
        extensions->list.items[extensions->list.count++] = cli_built_in_extensions[i];
    for (size_t i = 0; i < paths.count; i++) {
        assay_module *module;
        ASSAY_TRY(assay_module_open(paths.items[i], &module, error));
        extensions->modules.items[extensions->modules.count++] = module;
        extensions->list.items[extensions->list.count++] = assay_module_extension(module);
    }
    extensions->list.items[extensions->list.count] = NULL;
    return ASSAY_OK;
}

void cli_extensions_close(cli_extensions *extensions) {
    while (extensions->modules.count)
        assay_module_close(extensions->modules.items[--extensions->modules.count]);
    ASSAY_ARRAY_FREE(&extensions->modules);
    ASSAY_ARRAY_FREE(&extensions->list);
}

static void print_warning(void *user, const char *message) {
    (void)user;
    fprintf(stderr, "assay: warning: %s\n", message);
}

const assay_log_sink cli_warnings = {print_warning, NULL};
