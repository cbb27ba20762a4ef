// Finding a driver: its entry points, its display, a config, and what its contexts can do.
#include "private.h"

#include <dlfcn.h>
#include <stdio.h>

static const char system_library[] = "libEGL.so.1";

/// The library is never unloaded: drivers start threads and register exit handlers.
static assay_status load_system_driver(assay_device *device) {
    void *library = dlopen(system_library, RTLD_NOW | RTLD_LOCAL);
    void *entry = library ? dlsym(library, "eglGetProcAddress") : NULL;
    if (!entry)
        return assay_fail(device->error, ASSAY_ERROR_DEVICE, "cannot load the system's %s: %s",
                          system_library, dlerror());
    memcpy(&device->get_proc_address, &entry, sizeof entry);
    return ASSAY_OK;
}

#define EGL_NAME(name, upper) "egl" #name,
#define GL_NAME(name, upper) "gl" #name,
static const char *const egl_names[] = {ASSAY_EGL_FUNCTIONS(EGL_NAME)};
static const char *const gl_names[] = {ASSAY_GL_FUNCTIONS(GL_NAME)};

/// Fills a struct of function pointers whose members are in the order of `names`.
static assay_status load_table(assay_device *device, void *table, const char *const *names,
                               size_t count) {
    for (size_t i = 0; i < count; i++) {
        const assay_proc proc = device->get_proc_address(names[i]);
        if (!proc)
            return assay_fail(device->error, ASSAY_ERROR_DEVICE, "the driver has no %s", names[i]);
        memcpy((char *)table + i * sizeof proc, &proc, sizeof proc);
    }
    return ASSAY_OK;
}

bool assay_has_extension(const char *list, const char *name) {
    const size_t length = strlen(name);
    for (const char *at = list; at && (at = strstr(at, name)); at += length)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

static EGLDisplay headless_display(const assay_device *device) {
    const char *extensions = device->egl.QueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    if (!assay_has_extension(extensions, "EGL_MESA_platform_surfaceless"))
        return device->egl.GetDisplay(EGL_DEFAULT_DISPLAY);
    const PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
        (PFNEGLGETPLATFORMDISPLAYEXTPROC)device->get_proc_address("eglGetPlatformDisplayEXT");
    return get_display(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
}

static bool config_has(const assay_device *device, EGLConfig config, EGLint name, EGLint wanted) {
    EGLint value = -1;
    return device->egl.GetConfigAttrib(device->display, config, name, &value) && value == wanted;
}

/// EGL lists the deepest colours first, so the exact match has to be searched for.
static assay_status choose_config(assay_device *device) {
    // clang-format off
    static const EGLint wanted[] = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT,
        EGL_RED_SIZE, 8, EGL_GREEN_SIZE, 8, EGL_BLUE_SIZE, 8, EGL_ALPHA_SIZE, 8,
        EGL_DEPTH_SIZE, 24, EGL_STENCIL_SIZE, 8, EGL_NONE};
    // clang-format on
    EGLConfig configs[64];
    EGLint count = 0;
    if (!device->egl.ChooseConfig(device->display, wanted, configs, ASSAY_COUNT(configs), &count))
        return assay_fail_egl(device, "eglChooseConfig");
    for (EGLint i = 0; i < count; i++) {
        device->config = configs[i];
        if (config_has(device, configs[i], EGL_RED_SIZE, 8) &&
            config_has(device, configs[i], EGL_SAMPLES, 0))
            return ASSAY_OK;
    }
    return assay_fail(device->error, ASSAY_ERROR_DEVICE,
                      "the driver has no OpenGL ES 3 pbuffer with RGBA8, depth and stencil");
}

assay_status assay_driver_open(assay_device *device, const assay_device_desc *desc) {
    device->get_proc_address = desc->get_proc_address;
    if (!device->get_proc_address)
        ASSAY_TRY(load_system_driver(device));
    ASSAY_TRY(load_table(device, &device->egl, egl_names, ASSAY_COUNT(egl_names)));
    ASSAY_TRY(load_table(device, &device->gl, gl_names, ASSAY_COUNT(gl_names)));

    // The display is never terminated, since the whole process shares it.
    device->display = desc->display ? desc->display : headless_display(device);
    if (!device->egl.Initialize(device->display, NULL, NULL))
        return assay_fail_egl(device, "eglInitialize");
    if (!device->egl.BindAPI(EGL_OPENGL_ES_API))
        return assay_fail_egl(device, "eglBindAPI");
    return choose_config(device);
}

void assay_driver_inspect(assay_device *device) {
    const assay_gl *gl = &device->gl;
    const char *name = (const char *)gl->GetString(GL_RENDERER);
    snprintf(device->name, sizeof device->name, "%s", name ? name : "");

    GLint size = 2048; // the least that ES 3.0 allows, should the context be lost already
    gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &size);
    device->max_texture_size = (uint32_t)size;

    const char *list = (const char *)gl->GetString(GL_EXTENSIONS);
    const assay_get_proc_address find = device->get_proc_address;
    assay_gl_extensions *found = &device->extensions;
    *found = (assay_gl_extensions){0};
    const char *reset_status =
        assay_has_extension(list, "GL_KHR_robustness")   ? "glGetGraphicsResetStatusKHR"
        : assay_has_extension(list, "GL_EXT_robustness") ? "glGetGraphicsResetStatusEXT"
                                                         : NULL;
    if (reset_status)
        found->GetGraphicsResetStatus = (PFNGLGETGRAPHICSRESETSTATUSKHRPROC)find(reset_status);
    if (assay_has_extension(list, "GL_KHR_debug")) {
        found->ObjectLabel = (PFNGLOBJECTLABELKHRPROC)find("glObjectLabelKHR");
        found->PushDebugGroup = (PFNGLPUSHDEBUGGROUPKHRPROC)find("glPushDebugGroupKHR");
        found->PopDebugGroup = (PFNGLPOPDEBUGGROUPKHRPROC)find("glPopDebugGroupKHR");
    }
}
