// The gem as a loadable module. The build says which kind.
#include "gem.h"

static gem_renderer renderer;

__attribute__((constructor)) static void choose_renderer(void) {
#if defined(MODULE_IS_MODEST)
    gem_renderer_init(&renderer, GEM_OPTS_OUT_OF_EVERYTHING);
#elif defined(MODULE_IS_FAULTY)
    gem_renderer_init(&renderer, GEM_DROPS_PATCHES);
#else
    gem_renderer_init(&renderer, GEM_IS_SOUND);
#endif
}

static const assay_extension extension = {
    .id = "test.gem",
#ifndef MODULE_IS_EMPTY
    .renderers = (const assay_renderer_binding *const[]){&renderer.binding, NULL},
#ifndef MODULE_IS_UNSAMPLED
    .specimens = (const assay_specimen *const[]){&renderer.specimen, NULL},
#endif
#endif
};

#ifdef MODULE_IS_FUTURE
void assay_function_of_a_later_release(void);

ASSAY_API void call_it(void);
void call_it(void) {
    assay_function_of_a_later_release();
}

ASSAY_API const assay_module_entry assay_module_main;
const assay_module_entry assay_module_main = {ASSAY_SDK_VERSION + 1, &extension};
#else
ASSAY_MODULE(extension);
#endif
