// Parses a command line by a command's table, and runs the command.
#include "command.h"

#include "base/text.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

/// One command line on its way into a command's settings.
typedef struct parser {
    const cli_command *command;
    const char *path;
    cli_words arguments;
    size_t next;
    char *settings;
    cli_words operands;
    uint64_t given; ///< a bit for each option, by its position in the table
    assay_arena arena;
} parser;

cli_exit cli_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("assay: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return CLI_EXIT_BAD_INPUT;
}

static bool asks_for_help(const char *word) {
    return !strcmp(word, "--help") || !strcmp(word, "-h");
}

static assay_status fail_unknown(const char *kind, const char *dashes, assay_suggestion suggestion,
                                 const char *path, assay_error *error) {
    if (suggestion.nearest)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "unknown %s '%s%s'; did you mean '%s%s'?",
                          kind, dashes, suggestion.typed, dashes, suggestion.nearest);
    return assay_fail(error, ASSAY_ERROR_ARGUMENT, "unknown %s '%s%s'; see '%s --help'", kind,
                      dashes, suggestion.typed, path);
}

static assay_status append_word(parser *parse, cli_words *words, const char *word,
                                assay_error *error) {
    if (!words->count)
        words->items = ASSAY_ARENA_NEW(&parse->arena, const char *, parse->arguments.count + 1);
    if (!words->items)
        return assay_fail_memory(error);
    words->items[words->count++] = word;
    return ASSAY_OK;
}

static assay_status store_number(const cli_option *option, const char *word, void *member,
                                 assay_error *error) {
    const bool whole = option->type != CLI_REAL;
    char *end;
    errno = 0;
    const int64_t integer = whole ? strtoll(word, &end, 10) : 0;
    const double number = whole ? (double)integer : strtod(word, &end);
    if (end == word || *end || errno || !isfinite(number))
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "--%s takes a %snumber, not '%s'",
                          option->name, whole ? "whole " : "", word);
    if (number < option->minimum)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "--%s takes at least %.15g, not %s",
                          option->name, option->minimum, word);
    if (option->maximum != 0 && number > option->maximum)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "--%s takes at most %.15g, not %s",
                          option->name, option->maximum, word);
    if (whole)
        *(int64_t *)member = integer;
    else
        *(double *)member = number;
    return ASSAY_OK;
}

static assay_status append_integer(parser *parse, const cli_option *option, const char *word,
                                   cli_integers *integers, assay_error *error) {
    if (!integers->count)
        integers->items = ASSAY_ARENA_NEW(&parse->arena, int64_t, parse->arguments.count);
    if (!integers->items)
        return assay_fail_memory(error);
    return store_number(option, word, &integers->items[integers->count++], error);
}

static assay_status store_choice(const cli_option *option, const char *word, int *member,
                                 assay_error *error) {
    int position = 0;
    for (const char *choice = option->value; *choice; position++) {
        const size_t length = strcspn(choice, "|");
        if (strlen(word) == length && !memcmp(word, choice, length)) {
            *member = position;
            return ASSAY_OK;
        }
        choice += length + (choice[length] == '|');
    }
    return assay_fail(error, ASSAY_ERROR_ARGUMENT, "--%s takes %s, not '%s'", option->name,
                      option->value, word);
}

/// `word` is the value that was attached with '=', or NULL.
static assay_status store_option(parser *parse, const cli_option *option, const char *word,
                                 assay_error *error) {
    void *member = parse->settings + option->offset;
    const uint64_t bit = UINT64_C(1) << (option - parse->command->options);
    const bool is_repeated = parse->given & bit;
    parse->given |= bit;
    if (option->type == CLI_FLAG) {
        *(bool *)member = true;
        return word ? assay_fail(error, ASSAY_ERROR_ARGUMENT, "--%s takes no value", option->name)
                    : ASSAY_OK;
    }
    // An empty shell variable must not make the next option vanish into this one.
    if (!word && parse->next < parse->arguments.count &&
        strncmp(parse->arguments.items[parse->next], "--", 2) != 0)
        word = parse->arguments.items[parse->next++];
    if (!word || !*word)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "--%s needs a value: %s", option->name,
                          option->value);
    if (is_repeated && option->type != CLI_LIST && option->type != CLI_INTEGERS)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "--%s is given twice, and takes only one %s",
                          option->name, option->type == CLI_CHOICE ? "value" : option->value);
    switch (option->type) {
    case CLI_INTEGER:
    case CLI_REAL: return store_number(option, word, member, error);
    case CLI_CHOICE: return store_choice(option, word, member, error);
    case CLI_INTEGERS: return append_integer(parse, option, word, member, error);
    case CLI_LIST: return append_word(parse, member, word, error);
    default: *(const char **)member = word; return ASSAY_OK;
    }
}

static assay_status parse_option(parser *parse, const char *word, assay_error *error) {
    const bool is_long = word[1] == '-';
    const char *start = word + 1 + is_long;
    const size_t length = strcspn(start, "=");
    assay_suggestion suggestion = {.typed = assay_arena_copy(&parse->arena, start, length)};
    if (!suggestion.typed)
        return assay_fail_memory(error);
    for (const cli_option *option = parse->command->options; option && option->name; option++) {
        if (is_long ? !strcmp(suggestion.typed, option->name)
                    : length == 1 && *start == option->letter)
            return store_option(parse, option, start[length] ? start + length + 1 : NULL, error);
        if (is_long)
            assay_suggestion_offer(&suggestion, option->name);
    }
    return fail_unknown("option", is_long ? "--" : "-", suggestion, parse->path, error);
}

static assay_status check_complete(const parser *parse, assay_error *error) {
    const cli_command *command = parse->command;
    if (parse->operands.count < command->min_operands)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "%s needs %s; see '%s --help'",
                          command->name, command->operands, parse->path);
    if (parse->operands.count > command->max_operands)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "unexpected argument '%s'; see '%s --help'",
                          parse->operands.items[command->max_operands], parse->path);
    for (const cli_option *option = command->options; option && option->name; option++) {
        if (option->required && !(parse->given >> (option - command->options) & 1))
            return assay_fail(error, ASSAY_ERROR_ARGUMENT, "%s needs --%s %s", command->name,
                              option->name, option->value);
    }
    return ASSAY_OK;
}

static cli_exit refuse(const parser *parse, const char *message) {
    for (const cli_option *option = parse->command->options; option && option->name; option++)
        if (option->refuse)
            return option->refuse(parse->settings + option->offset, parse->path, parse->operands,
                                  message);
    return cli_fail("%s", message);
}

/// Reads on past the first slip, since the reports that the rest names have to fail too.
static cli_exit parse_and_run(parser *parse) {
    const cli_command *command = parse->command;
    assay_error slip = {0};
    bool options_ended = false;
    while (parse->next < parse->arguments.count) {
        const char *word = parse->arguments.items[parse->next++];
        assay_error *error = slip.status == ASSAY_OK ? &slip : NULL;
        if (options_ended || word[0] != '-' || !word[1]) {
            append_word(parse, &parse->operands, word, error);
            options_ended |= command->operands_end_options;
        } else if (!strcmp(word, "--")) {
            options_ended = true;
        } else if (asks_for_help(word) && error) {
            cli_print_help(stdout, command, parse->path);
            return CLI_EXIT_OK;
        } else {
            parse_option(parse, word, error);
        }
    }
    if (slip.status != ASSAY_OK || check_complete(parse, &slip) != ASSAY_OK)
        return refuse(parse, slip.message);
    return command->run(parse->settings, parse->operands);
}

static cli_exit dispatch_in_group(const cli_command *group, const char *path, cli_words arguments) {
    if (!arguments.count) {
        cli_print_help(stderr, group, path);
        return CLI_EXIT_BAD_INPUT;
    }
    assay_suggestion suggestion = {.typed = arguments.items[0]};
    if (asks_for_help(suggestion.typed)) {
        cli_print_help(stdout, group, path);
        return CLI_EXIT_OK;
    }
    for (const cli_command *const *command = group->subcommands; *command; command++) {
        if (!strcmp(suggestion.typed, (*command)->name)) {
            char longer[FILENAME_MAX];
            snprintf(longer, sizeof longer, "%s %s", path, (*command)->name);
            return cli_dispatch(*command, longer,
                                (cli_words){arguments.items + 1, arguments.count - 1});
        }
        assay_suggestion_offer(&suggestion, (*command)->name);
    }
    assay_error error;
    fail_unknown("command", "", suggestion, path, &error);
    return cli_fail("%s", error.message);
}

cli_exit cli_dispatch(const cli_command *command, const char *path, cli_words arguments) {
    if (command->subcommands)
        return dispatch_in_group(command, path, arguments);
    parser parse = {.command = command, .path = path, .arguments = arguments};
    parse.operands.items = arguments.items + arguments.count;
    parse.settings = assay_arena_allocate(&parse.arena, 1, command->settings_size + 1);
    if (parse.settings && command->defaults)
        memcpy(parse.settings, command->defaults, command->settings_size);
    const cli_exit result = parse.settings ? parse_and_run(&parse) : cli_fail("out of memory");
    assay_arena_free(&parse.arena);
    return result;
}
