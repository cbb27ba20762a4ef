// The `assay` command: its list of subcommands, and its version.
#include "playing.h"
#include "review.h"

#include "assay/text.h"
#include "fakegl/trace.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

extern const cli_command cli_render_command, cli_cost_command, cli_compare_command,
    cli_certify_command, cli_schema_command;
extern const cli_command cli_check_command, cli_diff_command, cli_merge_command, cli_accept_command;
extern const cli_command cli_run_command, cli_trace_command;

static const cli_command *const commands[] = {
    &cli_render_command, &cli_cost_command,   &cli_compare_command, &cli_certify_command,
    &cli_check_command,  &cli_diff_command,   &cli_run_command,     &cli_trace_command,
    &cli_merge_command,  &cli_accept_command, &cli_schema_command,  NULL,
};

static const cli_command assay = {
    .name = "assay",
    .description = "Assay tests a renderer with no GPU, and gives the same answer on every "
                   "machine: are the pixels right, does it keep the contract, what did the frame "
                   "cost?\n"
                   "The exit status is 0 if all is well, 1 for a difference or a finding, and 2 "
                   "for bad usage or bad input. 'assay COMMAND --help' says more about a command.",
    .options = (const cli_option[]){{.name = "version", .help = "Show the versions."}, {0}},
    .examples =
        (const cli_example[]){{"assay check scenes", "Hold scene files against their goldens."},
                              {"assay run --golden goldens --frames 3 -- ./game",
                               "Do the same for an OpenGL ES program."},
                              {0}},
    .subcommands = commands,
};

static cli_exit print_version(void) {
    printf("assay %s\n", assay_version());
    printf("pixel contract %u\n", fakegl_pixel_contract_version());
    printf("scene format %d\n", ASSAY_SCENE_FILE_VERSION);
    printf("golden format %d\n", GOLDEN_FORMAT_VERSION);
    printf("trace format %d\n", FAKEGL_TRACE_VERSION);
    printf("certificate format %d\n", CLI_CERTIFICATE_VERSION);
    printf("extension SDK %d\n", ASSAY_SDK_VERSION);
    assay_text_library libraries[ASSAY_TEXT_LIBRARY_COUNT];
    assay_text_libraries(libraries);
    for (size_t at = 0; at < ASSAY_COUNT(libraries); at++)
        printf("%s %s\n", libraries[at].name, libraries[at].version);
    return CLI_EXIT_OK;
}

/// The process whose command has yet to give its status; 0 once it has.
static pid_t undecided;

/// An extension or a driver that calls `exit` must not choose the verdict.
static void refuse_early_exit(void) {
    if (undecided == getpid())
        _exit((int)cli_fail("a module or a driver called exit before the command had finished"));
}

int main(int count, char **words) {
    const cli_words arguments = {(const char **)words + 1, (size_t)count - 1};
    const bool asks_for_version = arguments.count && !strcmp(arguments.items[0], "--version");
    undecided = getpid();
    atexit(refuse_early_exit);
    const cli_exit result =
        asks_for_version ? print_version() : cli_dispatch(&assay, assay.name, arguments);
    undecided = 0;
    if (fflush(stdout) != 0 || ferror(stdout))
        return cli_fail("cannot write to standard output: %s", strerror(errno));
    return result;
}
