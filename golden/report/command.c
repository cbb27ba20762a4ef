// The `assay accept` command that a report offers, spelled so that a shell keeps each name whole.
#include "report.h"

#include "artifact.h"

/// Whether a golden that it would replace is not below the folder that its run started in.
static bool reaches_outside(const json_t *result) {
    const json_t *replacements = json_object_get(result, "replacements");
    for (size_t at = 0; at < json_array_size(replacements); at++)
        if (!golden_stays_inside(golden_member(json_array_get(replacements, at), "to")))
            return true;
    return false;
}

bool golden_result_is_acceptable(const json_t *result) {
    return golden_result_outcome(result) >= GOLDEN_FAILED &&
           json_array_size(json_object_get(result, "replacements")) > 0 &&
           (json_is_true(json_object_get(result, "asserted")) || !reaches_outside(result));
}

const char *golden_accept_place(const json_t *cases) {
    for (size_t at = 0; at < json_array_size(cases); at++) {
        const json_t *result = json_array_get(cases, at);
        if (golden_result_is_acceptable(result) && reaches_outside(result))
            return "in a folder above the goldens";
    }
    return "where the check started";
}

static void add_shell_word(assay_text *command, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";
    const char *quote = word[strspn(word, plain)] ? "'" : "";
    assay_text_add(command, quote);
    for (; *word; word++) {
        if (*word == '\'')
            assay_text_add(command, "'\\''");
        else
            assay_text_append(command, word, 1);
    }
    assay_text_add(command, quote);
}

void golden_add_accept_command(assay_text *command, const char *report_dir) {
    const char *folder = golden_relative_path(report_dir);
    assay_text_add(command, *folder == '-' || !*folder ? "assay accept ./" : "assay accept ");
    add_shell_word(command, folder);
}

/// A terminal acts on the control characters of a paste, and shells disagree about backslashes.
static bool survives_pasting(const char *name) {
    for (const unsigned char *at = (const unsigned char *)name; *at; at++)
        if (*at < ' ' || *at == '\x7f' || *at == '\\')
            return false;
    return *name != '\0';
}

void golden_add_case_option(assay_text *command, const json_t *result) {
    assay_arena strings = {0};
    const char *name = golden_member(result, "name");
    const char *word = survives_pasting(name) ? name : golden_evidence_folder(&strings, name);
    command->failed |= !word;
    assay_text_add(command, " --case=");
    add_shell_word(command, word ? word : "");
    assay_arena_free(&strings);
}
