// Errors, warnings and notes that point into the source.
#include "glsl/unit.h"

enum {
    MAX_WARNINGS = 16,
    QUOTED_BYTES = 60, ///< Of a line, on each side of the place.
};

/// A place, as an editor shows it.
typedef struct position {
    uint32_t file, line, column;
    const char *line_start;
} position;

static bool starts_character(char byte) {
    return (byte & 0xc0) != 0x80;
}

static position locate(const glsl_compilation *compilation, glsl_place place) {
    const char *source = compilation->source;
    position found = {.line = 1, .column = 1, .line_start = source};
    for (const char *at = source; at < source + place; at++) {
        found.column += starts_character(*at);
        if (*at == '\n' || (*at == '\r' && at[1] != '\n'))
            found = (position){.line = found.line + 1, .column = 1, .line_start = at + 1};
    }
    for (size_t i = compilation->line_marks.count; i-- > 0;) {
        const glsl_line_mark *mark = &compilation->line_marks.items[i];
        if (mark->place <= place)
            return (position){mark->file, found.line + mark->shift, found.column, found.line_start};
    }
    return found;
}

/// Copies the text around `at`, and puts a caret below it. What is not printable ASCII becomes one
/// plain character, so the caret lines up and the log is valid in any encoding.
static void quote(assay_text *log, const char *line_start, const char *at) {
    const char *start = at - line_start > QUOTED_BYTES ? at - QUOTED_BYTES : line_start;
    const char *end = at + ASSAY_MIN(strcspn(at, "\r\n"), QUOTED_BYTES);
    int indent = 0;
    assay_text_add(log, "    ");
    for (const char *byte = start; byte < end; byte++) {
        const bool is_printable = *byte >= ' ' && *byte <= '~';
        if (starts_character(*byte))
            assay_text_append(log, is_printable ? byte : *byte == '\t' ? " " : "?", 1);
        indent += byte < at && starts_character(*byte);
    }
    assay_text_format(log, "\n    %*s^\n", indent, "");
}

/// Programs such as three.js find the line of an error by the pattern "ERROR: 0:12".
ASSAY_PRINTF(4, 0)
static void add_message(glsl_compilation *compilation, const char *severity, glsl_place place,
                        const char *format, va_list arguments) {
    assay_text *log = &compilation->job.log;
    const position at = locate(compilation, place);
    assay_text_format(log, "%s: %u:%u:%u: ", severity, at.file, at.line, at.column);
    assay_text_format_list(log, format, arguments);
    assay_text_add(log, "\n");
    quote(log, at.line_start, compilation->source + place);
}

void glsl_fail(glsl_compilation *compilation, glsl_place place, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_message(compilation, "ERROR", place, format, arguments);
    va_end(arguments);
    glsl_stop(&compilation->job, GLSL_REFUSED);
}

void glsl_warn(glsl_compilation *compilation, glsl_place place, const char *format, ...) {
    if (compilation->warning_count++ >= MAX_WARNINGS)
        return;
    va_list arguments;
    va_start(arguments, format);
    add_message(compilation, "WARNING", place, format, arguments);
    va_end(arguments);
}

void glsl_require(glsl_compilation *compilation, glsl_place place, glsl_rule rule) {
    glsl_unit *unit = compilation->unit;
    const char *title = unit->language.version->title, *subject = glsl_rules[rule].subject;
    if (glsl_allows(&unit->language, rule))
        return;
    if (!glsl_opens(&unit->language, glsl_rules[rule].tolerated))
        glsl_fail(compilation, place, "%s does not allow %s", title, subject);
    if (unit->shader.nonportable)
        return;
    const position at = locate(compilation, place);
    unit->shader.nonportable = GLSL_FORMAT(&compilation->job, "%u:%u:%u: %s does not allow %s",
                                           at.file, at.line, at.column, title, subject);
}

void glsl_descend(glsl_compilation *compilation, glsl_place place, uint32_t *depth) {
    if (++*depth > GLSL_MAX_NESTING)
        glsl_fail(compilation, place, "the shader nests more than %d levels deep",
                  GLSL_MAX_NESTING);
}
