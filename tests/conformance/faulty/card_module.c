// The card as a loadable module. CARD_FAULT names its fault, and CARD_IGNORES gives its waivers.
#include "card.h"

#include <stdlib.h>
#include <string.h>

static card_renderer renderer;

__attribute__((constructor)) static void choose_renderer(void) {
    const char *name = getenv("CARD_FAULT"), *ignores = getenv("CARD_IGNORES");
    card_fault chosen = CARD_IS_SOUND;
#define CHOOSE(fault, check, words) chosen = name && !strcmp(name, #fault) ? CARD_##fault : chosen;
    CARD_FAULTS(CHOOSE)
    card_renderer_init(&renderer, chosen);
    renderer.specimen.ignores = ignores ? (uint32_t)strtoul(ignores, NULL, 0) : 0;
}

static const assay_extension extension = {
    .id = "test.card",
    .renderers = (const assay_renderer_binding *const[]){&renderer.binding, NULL},
    .specimens = (const assay_specimen *const[]){&renderer.specimen, NULL},
};

ASSAY_MODULE(extension);
