// A compiled shader, and the passes that make one: preprocess, parse, check.
#pragma once

#include "base/map.h"
#include "glsl/tree.h"

enum {
    /// Of macro calls, brackets, operators and statements, each counted apart.
    GLSL_MAX_NESTING = 2048,
    GLSL_MAX_NAME_LENGTH = 1024,
};

/// What the cache knows a shader or a program by: a 128-bit hash of all that went into it.
typedef struct glsl_key {
    uint64_t words[2];
} glsl_key;

/// All of a fakegl_glsl_shader, which comes first so that each can be had from the other.
typedef struct glsl_unit {
    fakegl_glsl_shader shader;
    uint32_t references;
    glsl_key key;
    assay_arena arena;
    const fakegl_offer *offer;
    glsl_language language;
    bool is_all_invariant;
    assay_map words; ///< From a spelling to its glsl_word.

    const glsl_function *main; ///< NULL if there is none.
    const char *missing;       ///< A function that main needs and that has no body, or NULL.
    /// Those that are not constants, in the order in which a link gives out locations.
    const glsl_variable *const *globals;
    uint32_t global_count;
    const glsl_mention *mentions;
    uint32_t variable_count, function_count, loop_count;
} glsl_unit;

/// What a #line directive says of the text from `place` on.
typedef struct glsl_line_mark {
    glsl_place place;
    uint32_t shift; ///< Added to the number that a line has in the source; it wraps.
    uint32_t file;
} glsl_line_mark;

/// A compilation under way.
typedef struct glsl_compilation {
    glsl_job job;
    glsl_unit *unit;
    const char *source;
    ASSAY_ARRAY(glsl_line_mark) line_marks;
    uint32_t warning_count;
} glsl_compilation;

/// The word with this spelling, or NULL if the shader has none.
glsl_word *glsl_find_word(const glsl_unit *unit, const char *text, size_t length);

/// The word with this spelling, which is made if it is new.
glsl_word *glsl_intern(glsl_compilation *compilation, const char *text, size_t length);

/// Logs an error with its line, its column and a copy of the line, and ends the compilation.
_Noreturn void glsl_fail(glsl_compilation *compilation, glsl_place place, const char *format, ...)
    ASSAY_PRINTF(3, 4);

/// Logs a warning likewise.
void glsl_warn(glsl_compilation *compilation, glsl_place place, const char *format, ...)
    ASSAY_PRINTF(3, 4);

/// Fails unless the language allows what a rule is about, or tolerates it, which is noted.
void glsl_require(glsl_compilation *compilation, glsl_place place, glsl_rule rule);

/// Counts one more level in `depth`, and fails past GLSL_MAX_NESTING.
void glsl_descend(glsl_compilation *compilation, glsl_place place, uint32_t *depth);

/// Whether a shader, of the version that it has, can switch an extension on.
bool glsl_is_extended_by(const glsl_unit *unit, const glsl_extension *extension);

/// Obeys the directives, which sets the unit's language, and expands the macros. The last token is
/// GLSL_TOKEN_END.
glsl_tokens glsl_preprocess(glsl_compilation *compilation);

/// Makes the tree: the list of what stands outside functions.
glsl_statement *glsl_parse(glsl_compilation *compilation, glsl_tokens tokens);

/// Holds the tree against the rules of the language, gives it types, and completes the unit.
void glsl_check(glsl_compilation *compilation, glsl_statement *first);

/// The input, output or uniform of a checked unit with this name, or the block; NULL if none. For
/// the member of a block that has no name of its own, it is that block.
const glsl_variable *glsl_find_global(const glsl_unit *unit, const char *name);
const glsl_variable *glsl_find_block(const glsl_unit *unit, const char *name);
