// The tables of built-in functions, texture functions and variables.
#include "glsl/built_ins.h"

// clang-format off
#define FLOAT {GLSL_FLOATS, GLSL_SIZE_1}
#define UINT {GLSL_UINTS, GLSL_SIZE_1}
#define BOOL {GLSL_BOOLS, GLSL_SIZE_1}
#define VEC2 {GLSL_FLOATS, GLSL_SIZE_2}
#define VEC3 {GLSL_FLOATS, GLSL_SIZE_3}
#define GEN(kinds) {GLSL_##kinds, GLSL_SIZE_N}
#define GEN_OR_1(kinds) {GLSL_##kinds, GLSL_SIZE_N_OR_1}
#define VEC(kinds) {GLSL_##kinds, GLSL_SIZE_V}
#define MAT(size) {GLSL_FLOATS, GLSL_SIZE_##size}
#define F GEN(FLOATS)
#define F_OR_1 GEN_OR_1(FLOATS)
#define I GEN(INTEGERS)
#define I_OR_1 GEN_OR_1(INTEGERS)
#define ANYTHING {GLSL_NUMBERS | GLSL_BOOLS, GLSL_SIZE_V}

#define ALWAYS GLSL_ALWAYS
#define SINCE_300 GLSL_SINCE_300
#define DERIVATIVES (GLSL_SINCE_300 | GLSL_OES_STANDARD_DERIVATIVES)
#define FLOAT32 .is_float32 = true
#define OF_INTEGERS .rule = GLSL_RULE_INTEGER_BUILT_INS
#define OPERATOR(name) .sign = GLSL_TOKEN_##name

const glsl_built_in glsl_built_ins[] = {
    {"radians", GLSL_RADIANS, ALWAYS, F, {F}},
    {"degrees", GLSL_DEGREES, ALWAYS, F, {F}},
    {"sin", GLSL_SIN, ALWAYS, F, {F}},
    {"cos", GLSL_COS, ALWAYS, F, {F}},
    {"tan", GLSL_TAN, ALWAYS, F, {F}},
    {"asin", GLSL_ASIN, ALWAYS, F, {F}},
    {"acos", GLSL_ACOS, ALWAYS, F, {F}},
    {"atan", GLSL_ATAN, ALWAYS, F, {F}},
    {"atan", GLSL_ATAN2, ALWAYS, F, {F, F}},
    {"sinh", GLSL_SINH, SINCE_300, F, {F}, FLOAT32},
    {"cosh", GLSL_COSH, SINCE_300, F, {F}, FLOAT32},
    {"tanh", GLSL_TANH, SINCE_300, F, {F}, FLOAT32},
    {"asinh", GLSL_ASINH, SINCE_300, F, {F}, FLOAT32},
    {"acosh", GLSL_ACOSH, SINCE_300, F, {F}, FLOAT32},
    {"atanh", GLSL_ATANH, SINCE_300, F, {F}, FLOAT32},

    {"pow", GLSL_POW, ALWAYS, F, {F, F}},
    {"exp", GLSL_EXP, ALWAYS, F, {F}},
    {"log", GLSL_LOG, ALWAYS, F, {F}},
    {"exp2", GLSL_EXP2, ALWAYS, F, {F}},
    {"log2", GLSL_LOG2, ALWAYS, F, {F}},
    {"sqrt", GLSL_SQRT, ALWAYS, F, {F}},
    {"inversesqrt", GLSL_INVERSE_SQRT, ALWAYS, F, {F}},

    {"abs", GLSL_ABS, ALWAYS, F, {F}},
    {"abs", GLSL_ABS, ALWAYS, GEN(INTS), {GEN(INTS)}, OF_INTEGERS},
    {"sign", GLSL_SIGN, ALWAYS, F, {F}},
    {"sign", GLSL_SIGN, ALWAYS, GEN(INTS), {GEN(INTS)}, OF_INTEGERS},
    {"floor", GLSL_FLOOR, ALWAYS, F, {F}},
    {"trunc", GLSL_TRUNC, SINCE_300, F, {F}},
    {"round", GLSL_ROUND, SINCE_300, F, {F}},
    {"roundEven", GLSL_ROUND, SINCE_300, F, {F}},
    {"ceil", GLSL_CEIL, ALWAYS, F, {F}},
    {"fract", GLSL_FRACT, ALWAYS, F, {F}},
    {"mod", GLSL_MOD, ALWAYS, F, {F, F_OR_1}},
    {"modf", GLSL_MODF, SINCE_300, F, {F, F}, .has_output = true},
    {"min", GLSL_MIN, ALWAYS, F, {F, F_OR_1}},
    {"min", GLSL_MIN, ALWAYS, I, {I, I_OR_1}, OF_INTEGERS},
    {"max", GLSL_MAX, ALWAYS, F, {F, F_OR_1}},
    {"max", GLSL_MAX, ALWAYS, I, {I, I_OR_1}, OF_INTEGERS},
    {"clamp", GLSL_CLAMP, ALWAYS, F, {F, F_OR_1, F_OR_1}},
    {"clamp", GLSL_CLAMP, ALWAYS, I, {I, I_OR_1, I_OR_1}, OF_INTEGERS},
    {"mix", GLSL_MIX, ALWAYS, F, {F, F, F_OR_1}},
    {"mix", GLSL_CHOOSE, SINCE_300, F, {F, F, GEN(BOOLS)}},
    {"step", GLSL_STEP, ALWAYS, F, {F_OR_1, F}},
    {"smoothstep", GLSL_SMOOTH_STEP, ALWAYS, F, {F_OR_1, F_OR_1, F}},
    {"isnan", GLSL_IS_NAN, SINCE_300, GEN(BOOLS), {F}},
    {"isinf", GLSL_IS_INF, SINCE_300, GEN(BOOLS), {F}},

    {"floatBitsToInt", GLSL_FLOAT_TO_BITS, SINCE_300, GEN(INTS), {F}, FLOAT32},
    {"floatBitsToUint", GLSL_FLOAT_TO_BITS, SINCE_300, GEN(UINTS), {F}, FLOAT32},
    {"intBitsToFloat", GLSL_BITS_TO_FLOAT, SINCE_300, F, {GEN(INTS)}, FLOAT32},
    {"uintBitsToFloat", GLSL_BITS_TO_FLOAT, SINCE_300, F, {GEN(UINTS)}, FLOAT32},
    {"packSnorm2x16", GLSL_PACK_SNORM, SINCE_300, UINT, {VEC2}, FLOAT32},
    {"packUnorm2x16", GLSL_PACK_UNORM, SINCE_300, UINT, {VEC2}, FLOAT32},
    {"packHalf2x16", GLSL_PACK_HALF, SINCE_300, UINT, {VEC2}, FLOAT32},
    {"unpackSnorm2x16", GLSL_UNPACK_SNORM, SINCE_300, VEC2, {UINT}, FLOAT32},
    {"unpackUnorm2x16", GLSL_UNPACK_UNORM, SINCE_300, VEC2, {UINT}, FLOAT32},
    {"unpackHalf2x16", GLSL_UNPACK_HALF, SINCE_300, VEC2, {UINT}, FLOAT32},

    {"length", GLSL_LENGTH, ALWAYS, FLOAT, {F}},
    {"distance", GLSL_DISTANCE, ALWAYS, FLOAT, {F, F}},
    {"dot", GLSL_DOT, ALWAYS, FLOAT, {F, F}},
    {"cross", GLSL_CROSS, ALWAYS, VEC3, {VEC3, VEC3}},
    {"normalize", GLSL_NORMALIZE, ALWAYS, F, {F}},
    {"faceforward", GLSL_FACE_FORWARD, ALWAYS, F, {F, F, F}},
    {"reflect", GLSL_REFLECT, ALWAYS, F, {F, F}},
    {"refract", GLSL_REFRACT, ALWAYS, F, {F, F, FLOAT}},

    {"matrixCompMult", GLSL_OPERATE, ALWAYS, MAT(V_BY_W), {MAT(V_BY_W), MAT(V_BY_W)},
     OPERATOR(STAR), FLOAT32},
    {"outerProduct", GLSL_OUTER_PRODUCT, SINCE_300, MAT(W_BY_V),
     {VEC(FLOATS), {GLSL_FLOATS, GLSL_SIZE_W}}},
    {"transpose", GLSL_TRANSPOSE, SINCE_300, MAT(W_BY_V), {MAT(V_BY_W)}, FLOAT32},
    {"determinant", GLSL_DETERMINANT, SINCE_300, FLOAT, {MAT(V_BY_V)}, FLOAT32},
    {"inverse", GLSL_INVERSE, SINCE_300, MAT(V_BY_V), {MAT(V_BY_V)}, FLOAT32},

    {"lessThan", GLSL_OPERATE, ALWAYS, VEC(BOOLS), {VEC(NUMBERS), VEC(NUMBERS)}, OPERATOR(LESS)},
    {"lessThanEqual", GLSL_OPERATE, ALWAYS, VEC(BOOLS), {VEC(NUMBERS), VEC(NUMBERS)},
     OPERATOR(LESS_EQUAL)},
    {"greaterThan", GLSL_OPERATE, ALWAYS, VEC(BOOLS), {VEC(NUMBERS), VEC(NUMBERS)},
     OPERATOR(GREATER)},
    {"greaterThanEqual", GLSL_OPERATE, ALWAYS, VEC(BOOLS), {VEC(NUMBERS), VEC(NUMBERS)},
     OPERATOR(GREATER_EQUAL)},
    {"equal", GLSL_OPERATE, ALWAYS, VEC(BOOLS), {ANYTHING, ANYTHING}, OPERATOR(EQUAL)},
    {"notEqual", GLSL_OPERATE, ALWAYS, VEC(BOOLS), {ANYTHING, ANYTHING}, OPERATOR(NOT_EQUAL)},
    {"any", GLSL_ANY, ALWAYS, BOOL, {VEC(BOOLS)}},
    {"all", GLSL_ALL, ALWAYS, BOOL, {VEC(BOOLS)}},
    {"not", GLSL_NOT, ALWAYS, VEC(BOOLS), {VEC(BOOLS)}},

    {"dFdx", GLSL_DERIVATIVE_X, DERIVATIVES, F, {F}, GLSL_FRAGMENT},
    {"dFdy", GLSL_DERIVATIVE_Y, DERIVATIVES, F, {F}, GLSL_FRAGMENT},
    {"fwidth", GLSL_WIDTH, DERIVATIVES, F, {F}, GLSL_FRAGMENT},
};
const size_t glsl_built_in_count = ASSAY_COUNT(glsl_built_ins);

#define PROJECTS GLSL_PROJECTS
#define LEVEL GLSL_AT_LEVEL
#define GRADIENTS GLSL_BY_GRADIENTS
#define OFFSET GLSL_WITH_OFFSET

#define PROJECTABLE (GLSL_2D | GLSL_3D | GLSL_2D_SHADOW)
#define FETCHABLE (GLSL_2D | GLSL_3D | GLSL_2D_ARRAY)
#define OFFSETTABLE (PROJECTABLE | GLSL_2D_ARRAY)
#define BIASABLE (OFFSETTABLE | GLSL_CUBE | GLSL_CUBE_SHADOW)
#define EVERY (BIASABLE | GLSL_2D_ARRAY_SHADOW)

const glsl_lookup glsl_lookups[] = {
    {"texture", GLSL_SAMPLES, EVERY, SINCE_300, BIASABLE},
    {"textureOffset", OFFSET, OFFSETTABLE, SINCE_300, OFFSETTABLE},
    {"textureProj", PROJECTS, PROJECTABLE, SINCE_300, PROJECTABLE},
    {"textureProjOffset", PROJECTS | OFFSET, PROJECTABLE, SINCE_300, PROJECTABLE},
    {"textureLod", LEVEL, OFFSETTABLE | GLSL_CUBE, SINCE_300},
    {"textureLodOffset", LEVEL | OFFSET, OFFSETTABLE, SINCE_300},
    {"textureProjLod", PROJECTS | LEVEL, PROJECTABLE, SINCE_300},
    {"textureProjLodOffset", PROJECTS | LEVEL | OFFSET, PROJECTABLE, SINCE_300},
    {"textureGrad", GRADIENTS, EVERY, SINCE_300},
    {"textureGradOffset", GRADIENTS | OFFSET, OFFSETTABLE | GLSL_2D_ARRAY_SHADOW, SINCE_300},
    {"textureProjGrad", PROJECTS | GRADIENTS, PROJECTABLE, SINCE_300},
    {"textureProjGradOffset", PROJECTS | GRADIENTS | OFFSET, PROJECTABLE, SINCE_300},
    {"texelFetch", GLSL_FETCHES | LEVEL, FETCHABLE, SINCE_300},
    {"texelFetchOffset", GLSL_FETCHES | LEVEL | OFFSET, FETCHABLE, SINCE_300},
    {"textureSize", GLSL_MEASURES | LEVEL, EVERY, SINCE_300},

    {"texture2D", GLSL_SAMPLES, GLSL_2D, GLSL_ES_100, GLSL_2D},
    {"texture2DProj", PROJECTS, GLSL_2D, GLSL_ES_100, GLSL_2D},
    {"textureCube", GLSL_SAMPLES, GLSL_CUBE, GLSL_ES_100, GLSL_CUBE},
    {"texture2DLod", LEVEL, GLSL_2D, GLSL_ES_100, .stages = GLSL_VERTEX},
    {"texture2DProjLod", PROJECTS | LEVEL, GLSL_2D, GLSL_ES_100, .stages = GLSL_VERTEX},
    {"textureCubeLod", LEVEL, GLSL_CUBE, GLSL_ES_100, .stages = GLSL_VERTEX},

    {"texture2DLodEXT", LEVEL, GLSL_2D, GLSL_EXT_SHADER_TEXTURE_LOD},
    {"texture2DProjLodEXT", PROJECTS | LEVEL, GLSL_2D, GLSL_EXT_SHADER_TEXTURE_LOD},
    {"textureCubeLodEXT", LEVEL, GLSL_CUBE, GLSL_EXT_SHADER_TEXTURE_LOD},
    {"texture2DGradEXT", GRADIENTS, GLSL_2D, GLSL_EXT_SHADER_TEXTURE_LOD},
    {"texture2DProjGradEXT", PROJECTS | GRADIENTS, GLSL_2D, GLSL_EXT_SHADER_TEXTURE_LOD},
    {"textureCubeGradEXT", GRADIENTS, GLSL_CUBE, GLSL_EXT_SHADER_TEXTURE_LOD},
    {"shadow2DEXT", GLSL_SAMPLES, GLSL_2D_SHADOW, GLSL_EXT_SHADOW_SAMPLERS},
    {"shadow2DProjEXT", PROJECTS, GLSL_2D_SHADOW, GLSL_EXT_SHADOW_SAMPLERS},
};
const size_t glsl_lookup_count = ASSAY_COUNT(glsl_lookups);

#define INPUT(stage, kind, size) GLSL_##stage, GLSL_INPUT, FAKEGL_GLSL_##kind, size
#define OUTPUT(stage, size) GLSL_##stage, GLSL_OUTPUT, FAKEGL_GLSL_FLOAT, size

const glsl_built_in_variable glsl_built_in_variables[] = {
    {"gl_VertexID", SINCE_300, INPUT(VERTEX, INT, 1), RASTER_INPUT_VERTEX_ID},
    {"gl_InstanceID", SINCE_300, INPUT(VERTEX, INT, 1), RASTER_INPUT_INSTANCE_ID},
    {"gl_Position", ALWAYS, OUTPUT(VERTEX, 4), RASTER_OUTPUT_POSITION_X},
    {"gl_PointSize", ALWAYS, OUTPUT(VERTEX, 1), RASTER_OUTPUT_POINT_SIZE},
    {"gl_FragCoord", ALWAYS, INPUT(FRAGMENT, FLOAT, 4), RASTER_INPUT_FRAG_X},
    {"gl_FrontFacing", ALWAYS, INPUT(FRAGMENT, BOOL, 1), RASTER_INPUT_FRONT_FACING},
    {"gl_PointCoord", ALWAYS, INPUT(FRAGMENT, FLOAT, 2), RASTER_INPUT_POINT_S},
    {"gl_FragColor", GLSL_ES_100, OUTPUT(FRAGMENT, 4), GLSL_NO_SLOT},
    {"gl_FragData", GLSL_ES_100, OUTPUT(FRAGMENT, 4), GLSL_NO_SLOT, .is_per_draw_buffer = true},
    {"gl_FragDepth", SINCE_300, OUTPUT(FRAGMENT, 1), RASTER_OUTPUT_DEPTH},
    {"gl_FragDepthEXT", GLSL_EXT_FRAG_DEPTH, OUTPUT(FRAGMENT, 1), RASTER_OUTPUT_DEPTH},
};
const size_t glsl_built_in_variable_count = ASSAY_COUNT(glsl_built_in_variables);
// clang-format on
