// Holds the compiler's verdicts on mutated shaders against those of Mesa and glslangValidator.
#include "verdict_check.h"

#include "base/memory.h"
#include "front_end.h"
#include "mutants.h"

#include <stdlib.h>

typedef enum peer {
    MESA = 1,
    GLSLANG = 2,
} peer;

/// A way in which a peer is known to depart from the specification.
typedef struct explanation {
    peer peers;
    const char *message; ///< A part of what the one that refuses says.
} explanation;

// clang-format off
/// Assay refuses these, and a peer does not.
static const explanation too_lax[] = {
    // Qualifiers where the grammar or the text has none.
    {GLSLANG, "a function cannot be"},
    {MESA | GLSLANG, "a global that is no uniform cannot be"},
    {MESA | GLSLANG, "a uniform cannot be shared, packed or std140"},
    {MESA | GLSLANG, "'a parameter' cannot be void"},
    {MESA, "does not allow 'in' and 'out' on global variables"},
    // Types that are not compared or checked.
    {MESA | GLSLANG, "has the type Joint, but its initializer has the type Joint"},
    {GLSLANG, "'+' does not take b"},
    {GLSLANG, "an array's size has to be one integer"},
    {GLSLANG, "the switch is on int, but this case is uint"},
    {MESA, "void has no constructor"},
    {MESA, "does not allow the suffix 'u'"},
    // Mesa takes a call's result as a target, and a sequence as a constant.
    {MESA, "only a variable, or a part of one, can be assigned to"},
    {MESA, "a case has to be constant"},
    // Mesa takes a directive in the middle of a line.
    {MESA, "this #if has no #endif"},
    // Rules that the peer leaves to the link, or drops.
    {GLSLANG, "GLSL has no recursion"},
    {GLSLANG, "#extension has to come before all declarations"},
    {MESA, "holds integers, so it has to be flat"},
    {MESA, "a texel offset is from"},
};

/// A peer refuses these, and Assay does not.
static const explanation too_strict[] = {
    // A pragma that is not understood is to be ignored, wherever it stands.
    {GLSLANG, "'#pragma'"},
    {MESA, "unexpected PRAGMA_OPTIMIZE"},
    {MESA, "#extension directive is not allowed in the middle"},
    // Skipped text, and the right of a || that is decided, are not looked into.
    {GLSLANG, "bad character in float exponent"},
    {GLSLANG, "can't evaluate expression"},
    // In GLSL ES 1.00, a sequence can be constant, and a body is a scope inside the parameters'.
    {GLSLANG, "global const initializers must be constant"},
    {MESA, "`point' redeclared"},
    // Assay says so in the link.
    {GLSLANG, "overlapping use of location"},
};
// clang-format on

static bool is_explained(const explanation *list, size_t count, peer who, const char *message) {
    for (size_t i = 0; i < count; i++)
        if ((list[i].peers & who) && strstr(message, list[i].message))
            return true;
    return false;
}

/// The first error that a peer gave for a file, or NULL. `output` moves on to that file.
static const char *error_for(const char **output, const char *name) {
    *output = strstr(*output, name);
    assert_non_null(*output);
    const char *next = strstr(*output + 1, "mutant-");
    const char *said = test_format("%.*s", (int)(next ? next - *output : INT16_MAX), *output);
    return strstr(said, "ERROR");
}

/// What is only tolerated is held against Mesa, and as refused against glslangValidator.
static bool agrees(const fakegl_glsl_shader *ours, peer who, const char *error) {
    if (!ours->is_valid)
        return error || is_explained(too_lax, ASSAY_COUNT(too_lax), who, ours->log);
    return !error || (ours->nonportable && who == GLSLANG) ||
           is_explained(too_strict, ASSAY_COUNT(too_strict), who, error);
}

static uint32_t count_disagreements(peer who, const char *output, const char *const *names,
                                    const fakegl_glsl_shader *const *ours, uint32_t count) {
    uint32_t disagreements = 0;
    for (uint32_t i = 0; i < count; i++) {
        const char *error = error_for(&output, names[i]);
        if (agrees(ours[i], who, error) && (i >= MUTANT_SEED_COUNT || !error))
            continue;
        print_error(
            "%s: %s %s\n%s\n", names[i], who == MESA ? "Mesa" : "glslangValidator",
            error ? "refuses it:" : "accepts it, but Assay says:", error ? error : ours[i]->log);
        disagreements++;
    }
    return disagreements;
}

void check_verdicts(uint32_t count) {
    const fakegl_glsl_shader **ours = assay_allocate(count, sizeof *ours);
    const char **command = assay_allocate(count + 2, sizeof *command), **names = command + 1;
    uint32_t valid_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const mutant shader = make_mutant(i);
        names[i] =
            test_format("mutant-%u.%s", i, shader.stage == RASTER_STAGE_VERTEX ? "vert" : "frag");
        test_write(names[i], shader.source);
        ours[i] = compile(shader.stage, shader.source);
        valid_count += ours[i]->is_valid;
    }
    assert_in_range(valid_count, count / 10, count / 2);

    setenv("EGL_PLATFORM", "surfaceless", true);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", true);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
    setenv("ASAN_OPTIONS", "detect_leaks=0", true);
    command[0] = COMPILE_SHADERS;
    const test_result mesa = test_run_words(command);
    assert_exit(mesa, 0);
    assert_contains(mesa.out, "llvmpipe");
    command[0] = "glslangValidator";
    const test_result glslang = test_run_words(command);
    assert_int_equal(count_disagreements(MESA, mesa.out, names, ours, count) +
                         count_disagreements(GLSLANG, glslang.out, names, ours, count),
                     0);
    assay_free(command);
    assay_free(ours);
}
