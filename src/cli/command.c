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

static cli_exit fail_unknown(const char *kind, const char *dashes, assay_suggestion suggestion,
                             const char *path) {
    if (suggestion.nearest)
        return cli_fail("unknown %s '%s%s'; did you mean '%s%s'?", kind, dashes, suggestion.typed,
                        dashes, suggestion.nearest);
    return cli_fail("unknown %s '%s%s'; see '%s --help'", kind, dashes, suggestion.typed, path);
}

static cli_exit append_word(parser *parse, cli_words *words, const char *word) {
    if (!words->count)
        words->items = ASSAY_ARENA_NEW(&parse->arena, const char *, parse->arguments.count + 1);
    if (!words->items)
        return cli_fail("out of memory");
    words->items[words->count++] = word;
    return CLI_EXIT_OK;
}

static cli_exit store_number(const cli_option *option, const char *word, void *member) {
    const bool whole = option->type != CLI_REAL;
    char *end;
    errno = 0;
    const int64_t integer = whole ? strtoll(word, &end, 10) : 0;
    const double number = whole ? (double)integer : strtod(word, &end);
    if (end == word || *end || errno || !isfinite(number))
        return cli_fail("--%s takes a %snumber, not '%s'", option->name, whole ? "whole " : "",
                        word);
    if (number < option->minimum)
        return cli_fail("--%s takes at least %.15g, not %s", option->name, option->minimum, word);
    if (option->maximum != 0 && number > option->maximum)
        return cli_fail("--%s takes at most %.15g, not %s", option->name, option->maximum, word);
    if (whole)
        *(int64_t *)member = integer;
    else
        *(double *)member = number;
    return CLI_EXIT_OK;
}

static cli_exit append_integer(parser *parse, const cli_option *option, const char *word,
                               cli_integers *integers) {
    if (!integers->count)
        integers->items = ASSAY_ARENA_NEW(&parse->arena, int64_t, parse->arguments.count);
    if (!integers->items)
        return cli_fail("out of memory");
    return store_number(option, word, &integers->items[integers->count++]);
}

static cli_exit store_choice(const cli_option *option, const char *word, int *member) {
    int position = 0;
    for (const char *choice = option->value; *choice; position++) {
        const size_t length = strcspn(choice, "|");
        if (strlen(word) == length && !memcmp(word, choice, length)) {
            *member = position;
            return CLI_EXIT_OK;
        }
        choice += length + (choice[length] == '|');
    }
    return cli_fail("--%s takes %s, not '%s'", option->name, option->value, word);
}

/// `word` is the value that was attached with '=', or NULL.
static cli_exit store_option(parser *parse, const cli_option *option, const char *word) {
    void *member = parse->settings + option->offset;
    const uint64_t bit = UINT64_C(1) << (option - parse->command->options);
    const bool can_repeat =
        option->type == CLI_FLAG || option->type == CLI_LIST || option->type == CLI_INTEGERS;
    if (parse->given & bit && !can_repeat)
        return cli_fail("--%s is given twice, and takes only one %s", option->name,
                        option->type == CLI_CHOICE ? "value" : option->value);
    parse->given |= bit;
    if (option->type == CLI_FLAG) {
        *(bool *)member = true;
        return word ? cli_fail("--%s takes no value", option->name) : CLI_EXIT_OK;
    }
    if (!word && parse->next < parse->arguments.count)
        word = parse->arguments.items[parse->next++];
    if (!word || !*word)
        return cli_fail("--%s needs a value: %s", option->name, option->value);
    switch (option->type) {
    case CLI_INTEGER:
    case CLI_REAL: return store_number(option, word, member);
    case CLI_CHOICE: return store_choice(option, word, member);
    case CLI_INTEGERS: return append_integer(parse, option, word, member);
    case CLI_LIST: return append_word(parse, member, word);
    default: *(const char **)member = word; return CLI_EXIT_OK;
    }
}

static cli_exit parse_option(parser *parse, const char *word) {
    const bool is_long = word[1] == '-';
    const char *start = word + 1 + is_long;
    const size_t length = strcspn(start, "=");
    assay_suggestion suggestion = {.typed = assay_arena_copy(&parse->arena, start, length)};
    if (!suggestion.typed)
        return cli_fail("out of memory");
    for (const cli_option *option = parse->command->options; option && option->name; option++) {
        if (is_long ? !strcmp(suggestion.typed, option->name)
                    : length == 1 && *start == option->letter)
            return store_option(parse, option, start[length] ? start + length + 1 : NULL);
        if (is_long)
            assay_suggestion_offer(&suggestion, option->name);
    }
    return fail_unknown("option", is_long ? "--" : "-", suggestion, parse->path);
}

static cli_exit check_complete(const parser *parse) {
    const cli_command *command = parse->command;
    if (parse->operands.count < command->min_operands)
        return cli_fail("%s needs %s; see '%s --help'", command->name, command->operands,
                        parse->path);
    if (parse->operands.count > command->max_operands)
        return cli_fail("unexpected argument '%s'; see '%s --help'",
                        parse->operands.items[command->max_operands], parse->path);
    for (const cli_option *option = command->options; option && option->name; option++) {
        if (option->required && !(parse->given >> (option - command->options) & 1))
            return cli_fail("%s needs --%s %s", command->name, option->name, option->value);
    }
    return CLI_EXIT_OK;
}

static cli_exit parse_and_run(parser *parse) {
    const cli_command *command = parse->command;
    bool options_ended = false;
    while (parse->next < parse->arguments.count) {
        const char *word = parse->arguments.items[parse->next++];
        cli_exit result = CLI_EXIT_OK;
        if (options_ended || word[0] != '-' || !word[1]) {
            result = append_word(parse, &parse->operands, word);
            options_ended |= command->operands_end_options;
        } else if (!strcmp(word, "--")) {
            options_ended = true;
        } else if (asks_for_help(word)) {
            cli_print_help(stdout, command, parse->path);
            return CLI_EXIT_OK;
        } else {
            result = parse_option(parse, word);
        }
        if (result != CLI_EXIT_OK)
            return result;
    }
    const cli_exit result = check_complete(parse);
    return result == CLI_EXIT_OK ? command->run(parse->settings, parse->operands) : result;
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
    return fail_unknown("command", "", suggestion, path);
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
