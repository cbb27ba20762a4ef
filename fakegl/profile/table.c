// The one table of what the driver offers.
//
// Stored goldens and traces name these rows, so neither a row that has been released nor anything
// that it refers to may change. Add a row, and put it first to make it the default.
#include "base/common.h"
#include "call_ids.h"
#include "profile/profile.h"

#include <EGL/egl.h>

// Versions. No string names a release or a machine: a program may draw it, or branch on it.

static const fakegl_version es_2_0 = {
    .egl_api = EGL_OPENGL_ES_API,
    .egl_bit = EGL_OPENGL_ES2_BIT,
    .major = 2,
    .name = "OpenGL ES 2.0",
    .string = "OpenGL ES 2.0 Assay",
    .glsl_string = "OpenGL ES GLSL ES 1.00",
    .feature = FAKEGL_ES_VERSION_2_0,
    .glsl_versions = {100},
    .rules = FAKEGL_RULE_NO_TRANSPOSING | FAKEGL_RULE_NARROW_ATTRIBUTES |
             FAKEGL_RULE_CLAMPED_COLORS | FAKEGL_RULE_SATURATE_SOURCE_ONLY |
             FAKEGL_RULE_UNSIZED_IMAGES | FAKEGL_RULE_DEPTH_IS_LUMINANCE | FAKEGL_RULE_CUBE_SEAMS |
             FAKEGL_RULE_LATE_MINIFYING | FAKEGL_RULE_MIPMAPS_OF_NOTHING |
             FAKEGL_RULE_ANY_LEVEL_IS_TARGET | FAKEGL_RULE_ONE_TARGET_SIZE |
             FAKEGL_RULE_SEPARATE_STENCIL | FAKEGL_RULE_NO_UNSIZED_RGB16F |
             FAKEGL_RULE_FLOATS_READ_AS_BYTES | FAKEGL_RULE_ONLY_REAL_ATTACHMENTS,
};

static const fakegl_version es_3_0 = {
    .egl_api = EGL_OPENGL_ES_API,
    .egl_bit = EGL_OPENGL_ES3_BIT,
    .major = 3,
    .name = "OpenGL ES 3.0",
    .string = "OpenGL ES 3.0 Assay",
    .glsl_string = "OpenGL ES GLSL ES 3.00",
    .feature = FAKEGL_ES_VERSION_3_0,
    .includes = &es_2_0,
    .glsl_versions = {100, 300},
};

// Extensions

// clang-format off
#define ES2_EXTENSIONS(X) \
    X(EXT_color_buffer_half_float) \
    X(EXT_discard_framebuffer) \
    X(EXT_read_format_bgra) \
    X(EXT_robustness) \
    X(EXT_texture_filter_anisotropic) \
    X(EXT_texture_format_BGRA8888) \
    X(KHR_debug) \
    X(KHR_robust_buffer_access_behavior) \
    X(KHR_robustness) \
    X(OES_compressed_ETC1_RGB8_texture) \
    X(OES_mapbuffer) \
    X(OES_surfaceless_context) \
    X(OES_texture_float) \
    X(OES_texture_float_linear) \
    X(OES_texture_half_float) \
    X(OES_texture_half_float_linear) \
    /* What follows is core in ES 3.0. Programs written for ES 2.0 look for it there too. */ \
    X(ANGLE_instanced_arrays) \
    X(EXT_blend_minmax) \
    X(EXT_draw_buffers) \
    X(EXT_draw_instanced) \
    X(EXT_frag_depth) \
    X(EXT_instanced_arrays) \
    X(EXT_map_buffer_range) \
    X(EXT_occlusion_query_boolean) \
    X(EXT_shader_texture_lod) \
    X(EXT_shadow_samplers) \
    X(EXT_texture_rg) \
    X(EXT_texture_storage) \
    X(EXT_unpack_subimage) \
    X(NV_framebuffer_blit) \
    X(NV_pack_subimage) \
    X(NV_read_buffer) \
    X(OES_depth24) \
    X(OES_depth_texture) \
    X(OES_depth_texture_cube_map) \
    X(OES_element_index_uint) \
    X(OES_fbo_render_mipmap) \
    X(OES_packed_depth_stencil) \
    X(OES_rgb8_rgba8) \
    X(OES_standard_derivatives) \
    X(OES_texture_npot) \
    X(OES_vertex_array_object) \
    X(OES_vertex_half_float)

#define ES3_EXTENSIONS(X) \
    ES2_EXTENSIONS(X) \
    X(EXT_color_buffer_float) \
    X(EXT_float_blend)

/// EGL_KHR_surfaceless_context needs this one.
#define BARE_EXTENSIONS(X) X(OES_surfaceless_context)

#define AS_FEATURE(name) FAKEGL_##name,
#define AS_WORD(name) "GL_" #name " "
#define LIST(type, ...) (const type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}) / sizeof(type)
#define EXTENSIONS(each) {LIST(fakegl_feature, each(AS_FEATURE)), each(AS_WORD)}
// clang-format on

static const fakegl_extensions es2_extensions = EXTENSIONS(ES2_EXTENSIONS);
static const fakegl_extensions es3_extensions = EXTENSIONS(ES3_EXTENSIONS);
static const fakegl_extensions bare_extensions = EXTENSIONS(BARE_EXTENSIONS);

static const fakegl_egl_offer egl = {
    .apis = "OpenGL_ES",
    .client_extensions =
        "EGL_EXT_client_extensions EGL_EXT_device_base EGL_EXT_device_enumeration "
        "EGL_EXT_device_query EGL_EXT_platform_base EGL_EXT_platform_device "
        "EGL_EXT_platform_wayland EGL_EXT_platform_x11 EGL_KHR_client_get_all_proc_addresses "
        "EGL_KHR_platform_wayland EGL_KHR_platform_x11 EGL_MESA_platform_surfaceless",
    .display_extensions =
        "EGL_EXT_create_context_robustness EGL_KHR_create_context EGL_KHR_fence_sync "
        "EGL_KHR_get_all_proc_addresses EGL_KHR_gl_colorspace EGL_KHR_no_config_context "
        "EGL_KHR_surfaceless_context EGL_KHR_wait_sync",
};

// Extras

/// Programs written against Mesa ask for these without looking for their extensions.
#define MESA_QUERIES                                                                               \
    GL_MAX_CLIP_DISTANCES_EXT, GL_NUM_PROGRAM_BINARY_FORMATS, GL_PROGRAM_BINARY_FORMATS

static const fakegl_parts mesa_queries = {.enums = LIST(uint16_t, MESA_QUERIES)};

/// And what of ES 3.0 works in the first profile's ES 2.0.
static const fakegl_parts first_extras = {
    .calls =
        LIST(uint16_t, FAKEGL_CALL_BIND_TRANSFORM_FEEDBACK, FAKEGL_CALL_DELETE_SYNC,
             FAKEGL_CALL_DELETE_TRANSFORM_FEEDBACKS, FAKEGL_CALL_GET_BUFFER_PARAMETERI64V,
             FAKEGL_CALL_GET_INTEGER64V, FAKEGL_CALL_GET_UNIFORMUIV,
             FAKEGL_CALL_GET_VERTEX_ATTRIB_IIV, FAKEGL_CALL_GET_VERTEX_ATTRIB_IUIV,
             FAKEGL_CALL_GETN_UNIFORMUIV, FAKEGL_CALL_IS_SYNC, FAKEGL_CALL_IS_TRANSFORM_FEEDBACK),
    .enums = LIST(uint16_t, MESA_QUERIES, GL_BUFFER_ACCESS_FLAGS, GL_BUFFER_MAP_LENGTH,
                  GL_BUFFER_MAP_OFFSET),
};

// Limits. They are written as numbers, so that none follows a capacity when that grows.

// clang-format off
#define COMMON_LIMITS \
    .anisotropy = 16, .min_texel_offset = -8, .max_texel_offset = 7, \
    .texture_units = 32, .stage_samplers = 16, .vertex_attributes = 16, \
    .vertex_output_vectors = 16, .stage_uniform_blocks = 12, .uniform_buffer_bindings = 24, \
    .feedback_buffers = 4, .feedback_interleaved_components = 64, \
    .feedback_separate_components = 4, .draw_buffers = 4, .samples = 4

#define MINIMUM_LIMITS \
    COMMON_LIMITS, .texture_size = 2048, .texture_size_3d = 256, .array_texture_layers = 256, \
    .vertex_uniform_vectors = 256, .fragment_uniform_vectors = 224, .varying_vectors = 15, \
    .uniform_block_size = 16384, .uniform_buffer_alignment = 256, .point_size = 1, .line_width = 1

static const fakegl_limits usual = {
    COMMON_LIMITS, .texture_size = 8192, .texture_size_3d = 2048, .array_texture_layers = 2048,
    .vertex_uniform_vectors = 1024, .fragment_uniform_vectors = 1024, .varying_vectors = 16,
    .uniform_block_size = 65536, .uniform_buffer_alignment = 16, .point_size = 1024,
    .line_width = 255, .texture_lod_bias = 16,
};
static const fakegl_limits least_es3 = {MINIMUM_LIMITS, .texture_lod_bias = 2};
/// ES 2.0 sets no limit to the bias, and 16 spans every mipmap chain.
static const fakegl_limits least_es2 = {MINIMUM_LIMITS, .texture_lod_bias = 16};

#define FIRST_RULES \
    (FAKEGL_RULE_LAX_FORMATS | FAKEGL_RULE_SRGB_NEEDS_ALPHA | FAKEGL_RULE_FEWER_PROBES | \
     FAKEGL_RULE_UNSIZED_FLOATS)

// Profiles: name, is minimum, EGL, rules; and for each context version, extensions, limits, extras.

const fakegl_profile fakegl_profiles[] = {
    {"es3.0-v2", false, &egl, 0, {
        {&es_3_0, &es3_extensions, &usual, &mesa_queries}}},
    {"es3.0-v2-minimum", true, &egl, 0, {
        {&es_2_0, &es2_extensions, &least_es2, &mesa_queries},
        {&es_3_0, &es3_extensions, &least_es3, &mesa_queries}}},

    {"es3.0-v1", false, &egl, FIRST_RULES, {
        {&es_3_0, &es3_extensions, &usual, &first_extras}}},
    {"es3.0-v1-minimum", true, &egl, FIRST_RULES, {
        {&es_2_0, &es2_extensions, &least_es2, &first_extras},
        {&es_3_0, &es3_extensions, &least_es3, &first_extras}}},

    {"es3.0-bare", false, &egl, 0, {
        {&es_3_0, &bare_extensions, &usual}}},
    {"es3.0-bare-minimum", true, &egl, 0, {
        {&es_3_0, &bare_extensions, &least_es3}}},

    {"es2.0", false, &egl, 0, {
        {&es_2_0, &es2_extensions, &usual, &mesa_queries}}},
    {"es2.0-minimum", true, &egl, 0, {
        {&es_2_0, &es2_extensions, &least_es2, &mesa_queries}}},
};
// clang-format on

const size_t fakegl_profile_count = ASSAY_COUNT(fakegl_profiles);
