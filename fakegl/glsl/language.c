// The tables of versions, extensions and rules.
#include "glsl/language.h"

#include "base/common.h"

const glsl_version glsl_versions[] = {
    {100, "", "GLSL ES 1.00", GLSL_ES_100},
    {300, "es", "GLSL ES 3.00", GLSL_ES_300},
};
const size_t glsl_version_count = ASSAY_COUNT(glsl_versions);

#define FEATURE(name) "GL_" #name, FAKEGL_##name

const glsl_extension glsl_extensions[] = {
    {FEATURE(EXT_draw_buffers), GLSL_EXT_DRAW_BUFFERS, GLSL_ES_100, GLSL_SINCE_300},
    {FEATURE(EXT_frag_depth), GLSL_EXT_FRAG_DEPTH, GLSL_ES_100, GLSL_SINCE_300},
    {FEATURE(EXT_shader_texture_lod), GLSL_EXT_SHADER_TEXTURE_LOD, GLSL_ES_100, GLSL_SINCE_300},
    {FEATURE(EXT_shadow_samplers), GLSL_EXT_SHADOW_SAMPLERS, GLSL_ES_100, GLSL_SINCE_300},
    {FEATURE(OES_standard_derivatives), GLSL_OES_STANDARD_DERIVATIVES, GLSL_ES_100, GLSL_SINCE_300},
};
const size_t glsl_extension_count = ASSAY_COUNT(glsl_extensions);

#define RULE(name, ...) [GLSL_RULE_##name] = {__VA_ARGS__}

const glsl_rule_row glsl_rules[GLSL_RULE_COUNT] = {
    [GLSL_NO_RULE] = {"", GLSL_ALWAYS},

    RULE(BYTE_ORDER_MARK, "a byte order mark", GLSL_NEVER, GLSL_ALWAYS),
    RULE(LINE_CONTINUATION, "a backslash that joins two lines", GLSL_SINCE_300, GLSL_ES_100),
    RULE(CONTINUED_COMMENT, "a backslash that continues a comment", GLSL_SINCE_300),
    RULE(LINES_BEFORE_VERSION, "other lines before #version", GLSL_ES_100, GLSL_SINCE_300),
    RULE(SKIPPED_STRANGE_CHARACTER, "this character, even in skipped text", GLSL_NEVER,
         GLSL_ALWAYS),
    RULE(DEFINED_FROM_MACRO, "a 'defined' that comes out of a macro", GLSL_NEVER, GLSL_ALWAYS),
    RULE(UNSIGNED_IN_CONDITION, "an unsigned number in a directive", GLSL_NEVER, GLSL_ALWAYS),
    RULE(BUILT_IN_EXTENSION, "asking for an extension that it has built in", GLSL_NEVER,
         GLSL_ALWAYS),
    RULE(INVARIANT_FRAGMENT_PRAGMA, "#pragma STDGL invariant(all) in a fragment shader",
         GLSL_ES_100),
    RULE(FLOAT_SUFFIX, "the suffix 'f' on a number", GLSL_SINCE_300, GLSL_ES_100),
    RULE(UNSIGNED_LITERAL, "the suffix 'u' on a number", GLSL_SINCE_300),

    RULE(INTEGER_OPERATORS, "the operators % << >> & | ^ and ~", GLSL_SINCE_300),
    RULE(ARRAY_VALUES, "an array as a value: only its elements can be used", GLSL_SINCE_300),
    RULE(ARRAYS_IN_STRUCTURE_VALUES, "a structure that holds an array as a value", GLSL_SINCE_300,
         GLSL_ES_100),
    RULE(CONSTANT_SEQUENCE, "a comma in a constant expression", GLSL_ES_100),
    RULE(VARIABLE_SAMPLER_INDEX, "an index into samplers that is not constant", GLSL_ES_100),
    RULE(VARIABLE_OUTPUT_INDEX, "an index into fragment outputs that is not constant", GLSL_ES_100,
         GLSL_SINCE_300),
    RULE(RETIRED_LOOKUP, "texture2D, textureCube and their like: use texture", GLSL_ES_100,
         GLSL_SINCE_300),
    RULE(INTEGER_BUILT_INS, "abs, sign, min, max or clamp of integers", GLSL_SINCE_300,
         GLSL_ES_100),

    RULE(EMPTY_DECLARATION, "a ';' that ends no declaration", GLSL_NEVER, GLSL_ALWAYS),
    RULE(SIZE_AFTER_TYPE, "an array's size after its type", GLSL_SINCE_300, GLSL_ES_100),
    RULE(IN_AND_OUT, "'in' and 'out' on global variables: use 'attribute' or 'varying'",
         GLSL_SINCE_300),
    RULE(UNIFORM_BLOCKS, "uniform blocks", GLSL_SINCE_300),
    RULE(RICH_INTERFACE, "integers or structures as attributes or varyings", GLSL_SINCE_300),
    RULE(LATE_LAYOUT, "'layout' after another qualifier", GLSL_NEVER, GLSL_ALWAYS),
    RULE(UNLOCATED_OUTPUTS, "several fragment outputs, unless each has a location", GLSL_NEVER,
         GLSL_ALWAYS),
    RULE(INVARIANT_INPUT, "an input to be invariant", GLSL_ES_100),
    RULE(IDLE_PRECISION, "a precision on a type that has none", GLSL_NEVER, GLSL_ALWAYS),
    RULE(BLOCK_NAME_REUSED, "a block's name for one of its members", GLSL_NEVER, GLSL_ALWAYS),
    RULE(PARAMETER_PRECISION_CHANGED, "another precision for a parameter than it was declared with",
         GLSL_NEVER, GLSL_ALWAYS),
    RULE(REPEATED_PROTOTYPE, "a function to be declared twice", GLSL_SINCE_300),
    RULE(OVERLOADED_BUILT_IN, "a function with the name of a built-in one", GLSL_ES_100),
    RULE(HIDDEN_BUILT_IN, "a global with the name of a built-in function", GLSL_ES_100,
         GLSL_SINCE_300),
    RULE(HIDDEN_PARAMETER, "a local variable with the name of a parameter", GLSL_ES_100),

    RULE(SHARED_ATTRIBUTE_LOCATION, "two attributes at one location", GLSL_ES_100),
    RULE(UNMATCHED_INVARIANCE, "a varying that is invariant in one stage only", GLSL_SINCE_300),
    // GLSL ES 1.00 forbids it too, but its programs have long got away with it.
    RULE(UNMATCHED_IDLE_PRECISION, "another precision for a uniform in a stage that ignores it",
         GLSL_ES_100),
};

const char *glsl_stage_name(raster_stage stage) {
    return stage == RASTER_STAGE_VERTEX ? "vertex" : "fragment";
}
