// glGetString, and the list of extensions.
#include "gl/state/strings.h"

#include "gl_functions.h"

// clang-format off
#define COMMON_EXTENSIONS(X) \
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
    X(EXT_color_buffer_float) \
    X(EXT_float_blend)
// clang-format on

#define AS_ITEM(name) "GL_" #name,
#define AS_WORD(name) "GL_" #name " "

static const char *const common_extensions[] = {COMMON_EXTENSIONS(AS_ITEM)};
static const char *const es3_extensions[] = {ES3_EXTENSIONS(AS_ITEM)};

GLuint fakegl_extension_count(const fakegl_context *context) {
    return ASSAY_COUNT(common_extensions) +
           (context->version >= 3 ? ASSAY_COUNT(es3_extensions) : 0);
}

/// None of these names a release or a machine: a program may draw them, or branch on them.
static const char *find_string(const fakegl_context *context, GLenum name) {
    const bool is_es3 = context->version >= 3;
    switch (name) {
    case GL_VENDOR: return "Assay";
    case GL_RENDERER: return "Assay tile rasterizer";
    case GL_VERSION: return is_es3 ? "OpenGL ES 3.0 Assay" : "OpenGL ES 2.0 Assay";
    case GL_SHADING_LANGUAGE_VERSION:
        return is_es3 ? "OpenGL ES GLSL ES 3.00" : "OpenGL ES GLSL ES 1.00";
    case GL_EXTENSIONS:
        return is_es3 ? COMMON_EXTENSIONS(AS_WORD) ES3_EXTENSIONS(AS_WORD)
                      : COMMON_EXTENSIONS(AS_WORD);
    default: return NULL;
    }
}

const GLubyte *fakegl_gl_get_string(fakegl_context *context, GLenum name) {
    const char *string = find_string(context, name);
    if (!string)
        fakegl_invalid_enum(context, name, "string's name");
    return (const GLubyte *)string;
}

const GLubyte *fakegl_gl_get_stringi(fakegl_context *context, GLenum name, GLuint index) {
    if (!fakegl_require_es3(context) ||
        (name != GL_EXTENSIONS && !fakegl_invalid_enum(context, name, "list of strings")) ||
        !fakegl_check_index(context, index, fakegl_extension_count(context), "extension"))
        return NULL;
    const size_t common = ASSAY_COUNT(common_extensions);
    return (const GLubyte *)(index < common ? common_extensions[index]
                                            : es3_extensions[index - common]);
}

bool fakegl_give_string(fakegl_context *context, const char *text, GLsizei capacity,
                        GLsizei *length, GLchar *out) {
    if (!fakegl_check_not_negative(context, capacity, "the buffer's size"))
        return false;
    size_t copied = 0;
    if (out && capacity > 0) {
        copied = strnlen(text, (size_t)capacity - 1);
        memcpy(out, text, copied);
        out[copied] = '\0';
    }
    if (length)
        *length = (GLsizei)copied;
    return true;
}

GLint fakegl_string_size(const char *text) {
    return text && *text ? (GLint)strlen(text) + 1 : 0;
}
