// Loads an extension from a shared library.
#include "assay/extension.h"

#include "base/file.h"
#include "base/text.h"

#include <dlfcn.h>

struct assay_module {
    void *library;
    const assay_extension *extension;
};

static assay_status read_entry(const char *path, assay_module *module, assay_error *error) {
    const assay_module_entry *entry = dlsym(module->library, "assay_module_main");
    if (!entry || !entry->extension)
        return assay_fail(error, ASSAY_ERROR_FORMAT,
                          "%s: not an Assay module: it has no ASSAY_MODULE(extension)", path);
    if (entry->sdk_version != ASSAY_SDK_VERSION)
        return assay_fail(error, ASSAY_ERROR_UNSUPPORTED,
                          "%s: the extension '%s' was built for version %u of the SDK, but Assay "
                          "%s has version %d; build it again",
                          path, entry->extension->id ? entry->extension->id : "",
                          entry->sdk_version, assay_version(), ASSAY_SDK_VERSION);
    module->extension = entry->extension;
    return ASSAY_OK;
}

static assay_status load(const char *path, const char *located, int binding, assay_module *module,
                         assay_error *error) {
    module->library = dlopen(located, binding | RTLD_LOCAL);
    if (!module->library)
        return assay_fail(error, ASSAY_ERROR_FORMAT, "%s: cannot be loaded as a module: %s", path,
                          dlerror());
    const assay_status status = read_entry(path, module, error);
    if (status != ASSAY_OK)
        dlclose(module->library);
    return status;
}

assay_status assay_module_open(const char *path, assay_module **module, assay_error *error) {
    *module = NULL;
    if (!assay_path_exists(path))
        return assay_fail(error, ASSAY_ERROR_NOT_FOUND, "%s: there is no such module", path);
    // Without a slash, dlopen would search the library path and not the current folder.
    char *located = assay_format("%s%s", strchr(path, '/') ? "" : "./", path);
    assay_module *made = ASSAY_NEW(assay_module);
    assay_status status =
        located && made ? load(path, located, RTLD_NOW, made, error) : assay_fail_memory(error);
    if (status == ASSAY_ERROR_FORMAT) {
        // A module for another version may want functions that this one lacks. Say so by version.
        assay_error lazy_error;
        const assay_status lazy = load(path, located, RTLD_LAZY, made, &lazy_error);
        if (lazy == ASSAY_OK)
            dlclose(made->library);
        else if (lazy == ASSAY_ERROR_UNSUPPORTED)
            status = assay_fail(error, lazy, "%s", lazy_error.message);
    }
    assay_free(located);
    if (status == ASSAY_OK)
        *module = made;
    else
        assay_free(made);
    return status;
}

const assay_extension *assay_module_extension(const assay_module *module) {
    return module->extension;
}

void assay_module_close(assay_module *module) {
    if (module)
        dlclose(module->library);
    assay_free(module);
}
