// Prints a command's help from its table.
#include "command.h"

#include <string.h>

enum {
    PAGE_WIDTH = 80,
    INDENT = 2,
    OPTION_COLUMN = 28,
    COMMAND_COLUMN = 12
};

/// Continues a line that has reached `column`; every line of the text starts at `indent`.
static void print_wrapped(FILE *stream, const char *text, int column, int indent) {
    if (column > 0 && column >= indent) {
        fputc('\n', stream);
        column = 0;
    }
    while (*text) {
        int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > PAGE_WIDTH) {
            fputc('\n', stream);
            column = 0;
        }
        int gap = column > indent ? 1 : indent - column;
        column += fprintf(stream, "%*s%.*s", gap, "", length, text);
        text += length;
        if (*text == '\n') {
            fputs("\n\n", stream);
            column = 0;
        }
        text += *text != '\0';
    }
    fputc('\n', stream);
}

static void print_usage(FILE *stream, const cli_command *command, const char *path) {
    fprintf(stream, "Usage: %s %s", path, command->subcommands ? "COMMAND" : "[OPTION...]");
    if (command->operands) {
        fprintf(stream, " %s", command->operands);
    }
    for (const cli_option *option = command->options; option && option->name; option++) {
        if (option->required && option->letter) {
            fprintf(stream, " -%c %s", option->letter, option->value);
        } else if (option->required) {
            fprintf(stream, " --%s %s", option->name, option->value);
        }
    }
    fputs("\n\n", stream);
}

static void print_option(FILE *stream, const cli_option *option) {
    int column = option->letter ? fprintf(stream, "%*s-%c, ", INDENT, "", option->letter)
                                : fprintf(stream, "%*s    ", INDENT, "");
    column += fprintf(stream, "--%s", option->name);
    if (option->value) {
        column += fprintf(stream, " %s", option->value);
    }
    print_wrapped(stream, option->help, column, OPTION_COLUMN);
}

static void print_options(FILE *stream, const cli_option *options) {
    fputs("\nOptions:\n", stream);
    for (const cli_option *option = options; option && option->name; option++) {
        print_option(stream, option);
    }
    print_option(stream, &(cli_option){.name = "help", .letter = 'h', .help = "Show this help."});
}

static void print_subcommands(FILE *stream, const cli_command *const *commands) {
    fputs("\nCommands:\n", stream);
    for (; *commands; commands++) {
        int column = fprintf(stream, "%*s%s", INDENT, "", (*commands)->name);
        print_wrapped(stream, (*commands)->summary, column, COMMAND_COLUMN);
    }
}

static void print_examples(FILE *stream, const cli_example *examples) {
    fputs("\nExamples:\n", stream);
    for (; examples->line; examples++) {
        fprintf(stream, "%*s%s\n", INDENT, "", examples->line);
        print_wrapped(stream, examples->purpose, 0, 3 * INDENT);
    }
}

void cli_print_help(FILE *stream, const cli_command *command, const char *path) {
    print_usage(stream, command, path);
    print_wrapped(stream, command->description ? command->description : command->summary, 0, 0);
    if (command->subcommands) {
        print_subcommands(stream, command->subcommands);
    }
    print_options(stream, command->options);
    if (command->examples) {
        print_examples(stream, command->examples);
    }
}
