// The list of configurations, their attributes, and eglChooseConfig's matching and order.
#include "window/egl/config.h"

#include "window/egl/display.h"

#include <stdlib.h>

#define WITH_SAMPLES(...)                                                                          \
    {__VA_ARGS__, 0}, {                                                                            \
        __VA_ARGS__, RASTER_MULTISAMPLE_COUNT                                                      \
    }
#define WITH_DEPTHS(...)                                                                           \
    WITH_SAMPLES(__VA_ARGS__, 24, 8), WITH_SAMPLES(__VA_ARGS__, 24, 0),                            \
        WITH_SAMPLES(__VA_ARGS__, 16, 0), WITH_SAMPLES(__VA_ARGS__, 0, 0)

static const fakegl_config configs[] = {
    WITH_DEPTHS(8, 8, 8, 8),
    WITH_DEPTHS(8, 8, 8, 0),
    WITH_DEPTHS(5, 6, 5, 0),
};

enum {
    CONFIG_COUNT = ASSAY_COUNT(configs),
    SURFACE_TYPES = EGL_PBUFFER_BIT | EGL_WINDOW_BIT | EGL_SWAP_BEHAVIOR_PRESERVED_BIT,
};

/// How eglChooseConfig holds a configuration against what was asked for (EGL 1.5, table 3.4).
typedef enum criterion {
    AT_LEAST,
    EXACT,
    MASK,
    IGNORED
} criterion;

typedef struct attribute {
    EGLint name;
    criterion criterion;
    EGLint unasked; ///< What is asked for when the program does not say.
    EGLint value;   ///< Of every configuration, unless value_of() knows better.
} attribute;

static const attribute attributes[] = {
    {EGL_CONFIG_ID, EXACT, EGL_DONT_CARE},
    {EGL_RED_SIZE},
    {EGL_GREEN_SIZE},
    {EGL_BLUE_SIZE},
    {EGL_ALPHA_SIZE},
    {EGL_BUFFER_SIZE},
    {EGL_DEPTH_SIZE},
    {EGL_STENCIL_SIZE},
    {EGL_SAMPLE_BUFFERS},
    {EGL_SAMPLES},
    {EGL_LUMINANCE_SIZE},
    {EGL_ALPHA_MASK_SIZE},
    {EGL_SURFACE_TYPE, MASK, EGL_WINDOW_BIT, SURFACE_TYPES},
    // EGL's default is ES 1, which would leave a program that names no API with nothing.
    {EGL_RENDERABLE_TYPE, MASK},
    {EGL_CONFORMANT, MASK},
    {EGL_COLOR_BUFFER_TYPE, EXACT, EGL_RGB_BUFFER, EGL_RGB_BUFFER},
    {EGL_CONFIG_CAVEAT, EXACT, EGL_DONT_CARE, EGL_NONE},
    {EGL_BIND_TO_TEXTURE_RGB, EXACT, EGL_DONT_CARE, EGL_FALSE},
    {EGL_BIND_TO_TEXTURE_RGBA, EXACT, EGL_DONT_CARE, EGL_FALSE},
    {EGL_LEVEL, EXACT, 0, 0},
    {EGL_MIN_SWAP_INTERVAL, EXACT, EGL_DONT_CARE, 0},
    {EGL_MAX_SWAP_INTERVAL, EXACT, EGL_DONT_CARE, 1},
    {EGL_NATIVE_RENDERABLE, EXACT, EGL_DONT_CARE, EGL_FALSE},
    {EGL_TRANSPARENT_TYPE, EXACT, EGL_NONE, EGL_NONE},
    // Only eglChooseConfig takes this one. No configuration can draw to a pixmap.
    {EGL_MATCH_NATIVE_PIXMAP, EXACT, EGL_NONE, EGL_NONE},
    {EGL_TRANSPARENT_RED_VALUE, IGNORED},
    {EGL_TRANSPARENT_GREEN_VALUE, IGNORED},
    {EGL_TRANSPARENT_BLUE_VALUE, IGNORED},
    {EGL_NATIVE_VISUAL_ID, IGNORED},
    {EGL_NATIVE_VISUAL_TYPE, IGNORED, 0, EGL_NONE},
    {EGL_MAX_PBUFFER_WIDTH, IGNORED, 0, RASTER_MAX_TARGET_SIZE},
    {EGL_MAX_PBUFFER_HEIGHT, IGNORED, 0, RASTER_MAX_TARGET_SIZE},
    {EGL_MAX_PBUFFER_PIXELS, IGNORED, 0, RASTER_MAX_TARGET_SIZE *RASTER_MAX_TARGET_SIZE},
};

/// The value asked for of each attribute, in the table's order.
typedef struct request {
    EGLint values[ASSAY_COUNT(attributes)];
} request;

const fakegl_config *fakegl_config_find(EGLConfig handle) {
    for (size_t i = 0; i < CONFIG_COUNT; i++)
        if (handle == &configs[i])
            return handle;
    return fakegl_egl_fail(EGL_BAD_CONFIG);
}

EGLint fakegl_config_id(const fakegl_config *config) {
    return config ? (EGLint)(config - configs) + 1 : 0;
}

static const attribute *find_attribute(EGLint name) {
    for (size_t i = 0; i < ASSAY_COUNT(attributes); i++)
        if (attributes[i].name == name)
            return &attributes[i];
    return fakegl_egl_fail(EGL_BAD_ATTRIBUTE);
}

static EGLint value_of(const fakegl_config *config, EGLint name) {
    switch (name) {
    case EGL_CONFIG_ID: return fakegl_config_id(config);
    case EGL_RED_SIZE: return config->red;
    case EGL_GREEN_SIZE: return config->green;
    case EGL_BLUE_SIZE: return config->blue;
    case EGL_ALPHA_SIZE: return config->alpha;
    case EGL_BUFFER_SIZE: return config->red + config->green + config->blue + config->alpha;
    case EGL_DEPTH_SIZE: return config->depth;
    case EGL_STENCIL_SIZE: return config->stencil;
    case EGL_SAMPLE_BUFFERS: return config->samples > 0;
    case EGL_SAMPLES: return config->samples;
    default: return find_attribute(name)->value;
    }
}

static EGLint asked_for(const request *asked, EGLint name) {
    return asked->values[find_attribute(name) - attributes];
}

static bool read_request(const EGLint *list, request *asked) {
    for (size_t i = 0; i < ASSAY_COUNT(attributes); i++)
        asked->values[i] = attributes[i].unasked;
    for (; list && list[0] != EGL_NONE; list += 2) {
        const attribute *known = find_attribute(list[0]);
        if (!known)
            return false;
        asked->values[known - attributes] = list[1];
    }
    return true;
}

/// An attribute of a configuration, as this display offers it.
static EGLint offered_value(const fakegl_display *display, const fakegl_config *config,
                            EGLint name) {
    const bool lists_apis = name == EGL_RENDERABLE_TYPE || name == EGL_CONFORMANT;
    return lists_apis ? fakegl_profile_egl_bits(display->profile) : value_of(config, name);
}

static bool matches(const fakegl_display *display, const fakegl_config *config,
                    const request *asked) {
    if (asked_for(asked, EGL_CONFIG_ID) != EGL_DONT_CARE)
        return asked_for(asked, EGL_CONFIG_ID) == fakegl_config_id(config);
    for (size_t i = 0; i < ASSAY_COUNT(attributes); i++) {
        const EGLint wanted = asked->values[i],
                     value = offered_value(display, config, attributes[i].name);
        const bool is_met[] = {[AT_LEAST] = value >= wanted,
                               [EXACT] = value == wanted,
                               [MASK] = (value & wanted) == wanted,
                               [IGNORED] = true};
        if (wanted != EGL_DONT_CARE && !is_met[attributes[i].criterion])
            return false;
    }
    return true;
}

/// More bits in the channels that were asked for come first; after that, less of everything.
static int compare(const void *first, const void *second, void *asked) {
    static const EGLint channels[] = {EGL_RED_SIZE, EGL_GREEN_SIZE, EGL_BLUE_SIZE, EGL_ALPHA_SIZE};
    static const EGLint sizes[] = {EGL_BUFFER_SIZE, EGL_SAMPLES, EGL_DEPTH_SIZE, EGL_STENCIL_SIZE,
                                   EGL_CONFIG_ID};
    const fakegl_config *a = *(const EGLConfig *)first, *b = *(const EGLConfig *)second;
    int order = 0;
    for (size_t i = 0; i < ASSAY_COUNT(channels); i++)
        if (asked_for(asked, channels[i]) > 0)
            order += value_of(b, channels[i]) - value_of(a, channels[i]);
    for (size_t i = 0; i < ASSAY_COUNT(sizes) && order == 0; i++)
        order = value_of(a, sizes[i]) - value_of(b, sizes[i]);
    return order;
}

static EGLBoolean give_configs(const EGLConfig *found, EGLint found_count, EGLConfig *out,
                               EGLint capacity, EGLint *count) {
    if (!count)
        return fakegl_egl_result(EGL_BAD_PARAMETER);
    *count = out ? ASSAY_CLAMP(capacity, 0, found_count) : found_count;
    if (out)
        memcpy(out, found, *count * sizeof *out);
    return EGL_TRUE;
}

EGLBoolean fakegl_egl_get_configs(EGLDisplay handle, EGLConfig *out, EGLint capacity,
                                  EGLint *count) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    EGLConfig all[CONFIG_COUNT];
    for (size_t i = 0; i < CONFIG_COUNT; i++)
        all[i] = (EGLConfig)&configs[i];
    return display && give_configs(all, CONFIG_COUNT, out, capacity, count);
}

static void name_refused_apis(const fakegl_display *display, EGLint apis) {
    const EGLint refused =
        apis == EGL_DONT_CARE ? 0 : apis & ~fakegl_profile_egl_bits(display->profile);
    if (refused & EGL_OPENGL_BIT)
        fakegl_record_refusal(display->recorder, "eglChooseConfig with EGL_OPENGL_BIT");
    if (refused & EGL_OPENGL_ES_BIT)
        fakegl_record_refusal(display->recorder,
                              "eglChooseConfig with EGL_OPENGL_ES_BIT, for ES 1");
    if (refused & EGL_OPENVG_BIT)
        fakegl_record_refusal(display->recorder, "eglChooseConfig with EGL_OPENVG_BIT");
}

EGLBoolean fakegl_egl_choose_config(EGLDisplay handle, const EGLint *list, EGLConfig *out,
                                    EGLint capacity, EGLint *count) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    request asked;
    if (!display || !read_request(list, &asked))
        return EGL_FALSE;

    name_refused_apis(display, asked_for(&asked, EGL_RENDERABLE_TYPE));

    EGLConfig found[CONFIG_COUNT];
    EGLint found_count = 0;
    for (size_t i = 0; i < CONFIG_COUNT; i++)
        if (matches(display, &configs[i], &asked))
            found[found_count++] = (EGLConfig)&configs[i];
    qsort_r(found, found_count, sizeof *found, compare, &asked);
    return give_configs(found, found_count, out, capacity, count);
}

EGLBoolean fakegl_egl_get_config_attrib(EGLDisplay handle, EGLConfig config, EGLint name,
                                        EGLint *value) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    if (!display || !fakegl_config_find(config) || !find_attribute(name))
        return EGL_FALSE;
    if (name == EGL_MATCH_NATIVE_PIXMAP)
        return fakegl_egl_result(EGL_BAD_ATTRIBUTE);
    if (!value)
        return fakegl_egl_result(EGL_BAD_PARAMETER);
    *value = name == EGL_NATIVE_VISUAL_ID ? fakegl_native_visual(display->native)
                                          : offered_value(display, config, name);
    return EGL_TRUE;
}
