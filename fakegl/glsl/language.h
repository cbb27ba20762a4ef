// The languages that the compiler reads, as data: versions, extensions, and the rules on which they
// differ. No pass tests a version's number. It asks whether a gate is open, or a rule allows.
#pragma once

#include "glsl/glsl.h"

/// A version or an extension. A set of them is a gate, which any one of its members opens. Each
/// keyword, type, built-in and rule stands behind one.
typedef enum glsl_gate {
    GLSL_NEVER = 0,
    GLSL_ES_100 = 1 << 0,
    GLSL_ES_300 = 1 << 1,

    GLSL_EXT_DRAW_BUFFERS = 1 << 16,
    GLSL_EXT_FRAG_DEPTH = 1 << 17,
    GLSL_EXT_SHADER_TEXTURE_LOD = 1 << 18,
    GLSL_EXT_SHADOW_SAMPLERS = 1 << 19,
    GLSL_OES_STANDARD_DERIVATIVES = 1 << 20,

    GLSL_SINCE_300 = GLSL_ES_300,
    GLSL_ALWAYS = GLSL_ES_100 | GLSL_SINCE_300,
} glsl_gate;

enum {
    GLSL_STAGE_COUNT = RASTER_STAGE_FRAGMENT + 1
};

/// A set of stages.
typedef enum glsl_stages {
    GLSL_VERTEX = 1 << RASTER_STAGE_VERTEX,
    GLSL_FRAGMENT = 1 << RASTER_STAGE_FRAGMENT,
    GLSL_ANY_STAGE = GLSL_VERTEX | GLSL_FRAGMENT,
} glsl_stages;

/// What a #version directive can choose.
typedef struct glsl_version {
    uint32_t number;
    const char *profile; ///< The word after the number, or "".
    const char *title;   ///< For messages.
    glsl_gate gate;
} glsl_version;

/// The first is that of a shader without a directive.
extern const glsl_version glsl_versions[];
extern const size_t glsl_version_count;

/// What an #extension directive can switch on.
typedef struct glsl_extension {
    const char *name;
    fakegl_feature feature;
    glsl_gate gate;
    glsl_gate versions; ///< Those that it extends. In the others it is built in, or unknown.
    glsl_gate built_into;
} glsl_extension;

extern const glsl_extension glsl_extensions[];
extern const size_t glsl_extension_count;

/// Something that not every language allows.
typedef enum glsl_rule {
    GLSL_NO_RULE, ///< Every language allows this.
    // Text.
    GLSL_RULE_BYTE_ORDER_MARK,
    GLSL_RULE_LINE_CONTINUATION,
    GLSL_RULE_CONTINUED_COMMENT,
    GLSL_RULE_LINES_BEFORE_VERSION,
    GLSL_RULE_SKIPPED_STRANGE_CHARACTER,
    GLSL_RULE_DEFINED_FROM_MACRO,
    GLSL_RULE_UNSIGNED_IN_CONDITION,
    GLSL_RULE_BUILT_IN_EXTENSION,
    GLSL_RULE_INVARIANT_FRAGMENT_PRAGMA,
    GLSL_RULE_FLOAT_SUFFIX,
    GLSL_RULE_UNSIGNED_LITERAL,
    // Expressions.
    GLSL_RULE_INTEGER_OPERATORS,
    GLSL_RULE_ARRAY_VALUES,
    GLSL_RULE_ARRAYS_IN_STRUCTURE_VALUES,
    GLSL_RULE_CONSTANT_SEQUENCE,
    GLSL_RULE_VARIABLE_SAMPLER_INDEX,
    GLSL_RULE_VARIABLE_OUTPUT_INDEX,
    GLSL_RULE_RETIRED_LOOKUP,
    GLSL_RULE_INTEGER_BUILT_INS,
    // Declarations.
    GLSL_RULE_EMPTY_DECLARATION,
    GLSL_RULE_SIZE_AFTER_TYPE,
    GLSL_RULE_IN_AND_OUT,
    GLSL_RULE_UNIFORM_BLOCKS,
    GLSL_RULE_RICH_INTERFACE,
    GLSL_RULE_LATE_LAYOUT,
    GLSL_RULE_UNLOCATED_OUTPUTS,
    GLSL_RULE_INVARIANT_INPUT,
    GLSL_RULE_IDLE_PRECISION,
    GLSL_RULE_BLOCK_NAME_REUSED,
    GLSL_RULE_REPEATED_PROTOTYPE,
    GLSL_RULE_PARAMETER_PRECISION_CHANGED,
    GLSL_RULE_OVERLOADED_BUILT_IN,
    GLSL_RULE_HIDDEN_BUILT_IN,
    GLSL_RULE_HIDDEN_PARAMETER,
    // Links.
    GLSL_RULE_SHARED_ATTRIBUTE_LOCATION,
    GLSL_RULE_UNMATCHED_INVARIANCE,
    GLSL_RULE_UNMATCHED_IDLE_PRECISION,
    GLSL_RULE_COUNT,
} glsl_rule;

/// Where a rule allows.
typedef struct glsl_rule_row {
    const char *subject; ///< Completes "GLSL ES 1.00 does not allow ...".
    glsl_gate allowed;
    /// Where the specification forbids it, but Mesa accepts it, real shaders do it, and Khronos'
    /// tests do not demand refusal. Such a shader compiles, and is noted as not portable.
    glsl_gate tolerated;
} glsl_rule_row;

extern const glsl_rule_row glsl_rules[GLSL_RULE_COUNT];

/// The language of one shader.
typedef struct glsl_language {
    const glsl_version *version;
    glsl_gate open; ///< The version, and the extensions that are switched on.
    raster_stage stage;
} glsl_language;

/// Whether the language has what stands behind a gate.
static inline bool glsl_opens(const glsl_language *language, glsl_gate gate) {
    return (language->open & gate) != 0;
}

/// Whether the shader is of one of these stages.
static inline bool glsl_is_in(const glsl_language *language, glsl_stages stages) {
    return (stages >> language->stage & 1) != 0;
}

/// Whether the specification allows what a rule is about.
static inline bool glsl_allows(const glsl_language *language, glsl_rule rule) {
    return glsl_opens(language, glsl_rules[rule].allowed);
}

/// "vertex" or "fragment".
const char *glsl_stage_name(raster_stage stage);
