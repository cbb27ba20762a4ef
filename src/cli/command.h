/// What a subcommand of `assay` is made of: one table drives both its parsing and its help.
#pragma once

#include "assay/error.h"

#include <stdio.h>

/// The exit status of every command.
typedef enum cli_exit {
    CLI_EXIT_OK = 0,
    CLI_EXIT_FINDING = 1,   ///< A difference or a finding.
    CLI_EXIT_BAD_INPUT = 2, ///< Bad usage or bad input.
} cli_exit;

/// Words of the command line, followed by NULL.
typedef struct cli_words {
    const char **items;
    size_t count;
} cli_words;

/// The values of a whole-numbered option that may be repeated.
typedef struct cli_integers {
    int64_t *items;
    size_t count;
} cli_integers;

/// What an option takes, and so the type of its member in the command's settings.
typedef enum cli_option_type {
    CLI_FLAG,     ///< bool
    CLI_TEXT,     ///< const char *
    CLI_INTEGER,  ///< int64_t, from `minimum` to `maximum`
    CLI_REAL,     ///< double, from `minimum` to `maximum`
    CLI_CHOICE,   ///< int or an enum: the position of the word in `value`, which reads "a|b|c"
    CLI_LIST,     ///< cli_words: the option may be repeated
    CLI_INTEGERS, ///< cli_integers: a CLI_INTEGER that may be repeated
} cli_option_type;

/// Ends the command `path`, whose line cannot be used. `member` is that of the option.
typedef cli_exit cli_refusal(const void *member, const char *path, cli_words operands,
                             const char *message);

/// One option. It is given as `--name VALUE`, `--name=VALUE` or `-l VALUE`. One that has
/// room for a single value is refused a second.
typedef struct cli_option {
    const char *name; ///< Without its dashes. NULL ends a table.
    char letter;      ///< The short form, or 0.
    cli_option_type type;
    size_t offset;     ///< Of its member in the settings.
    const char *value; ///< What the help calls the value: "DIR".
    const char *help;
    bool required;
    double minimum;
    double maximum;      ///< 0 means no limit.
    cli_refusal *refuse; ///< For an option whose file has to tell of any slip on the line; or NULL.
} cli_option;

/// A command line, and what it is for.
typedef struct cli_example {
    const char *line; ///< NULL ends a table.
    const char *purpose;
} cli_example;

/// For `max_operands`.
#define CLI_ANY_NUMBER SIZE_MAX

/// A command, or a group of them. Help texts are wrapped when they are printed.
typedef struct cli_command {
    const char *name;
    const char *summary;     ///< One line, for the list of commands.
    const char *description; ///< Paragraphs, parted by '\n'. May be NULL.
    const char *operands;    ///< What the help calls them: "A.png B.png".
    size_t min_operands;
    size_t max_operands;
    bool operands_end_options;   ///< All from the first operand on is another program's.
    const cli_option *options;   ///< May be NULL.
    const cli_example *examples; ///< May be NULL.
    size_t settings_size;
    const void *defaults; ///< The settings before any option. NULL means zero.
    cli_exit (*run)(const void *settings, cli_words operands);
    const struct cli_command *const *subcommands; ///< Ends with NULL. A group has no `run`.
} cli_command;

/// Parses `arguments` for `command`, which the user typed as `path`, and runs it or its help.
cli_exit cli_dispatch(const cli_command *command, const char *path, cli_words arguments);

/// Prints usage, options and examples.
void cli_print_help(FILE *stream, const cli_command *command, const char *path);

/// Prints "assay: " and the message to standard error. Returns CLI_EXIT_BAD_INPUT.
cli_exit cli_fail(const char *format, ...) ASSAY_PRINTF(1, 2);
