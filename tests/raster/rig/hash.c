/// Checks the pinned hash of the pixel contract on every instruction set of this machine, on
/// several thread counts, and with the fast paths on and off.
#include "rig.h"

#include <inttypes.h>
#include <stdio.h>

/// It may change only together with RASTER_CONTRACT_VERSION, or with the scenes.
static const uint64_t pinned = 0xfdd5b116f65b56bbu;

static bool check(raster_context_desc context) {
    uint64_t hash = 0, fused = 0, general = 0;
    for (uint32_t scene = 0; scene < RIG_SCENES; scene++) {
        raster_statistics statistics;
        hash = assay_random_mix(hash) + rig_scene_hash(context, scene, &statistics);
        fused += statistics.fused_fragments;
        general += statistics.general_fragments;
    }
    const bool passed = hash == pinned && general > 0 && (fused == 0) == context.general_only;
    printf("%-8s %u threads, %7" PRIu64 " fused and %7" PRIu64 " general fragments: %016" PRIx64
           " %s\n",
           assay_isa_name(context.isa), context.thread_count, fused, general, hash,
           passed ? "ok" : "WRONG");
    return passed;
}

int main(void) {
    bool passed = true;
    uint32_t threads = 0;
    for (assay_isa isa = ASSAY_ISA_PORTABLE; isa < ASSAY_ISA_COUNT; isa++) {
        static const uint32_t thread_counts[] = {1, 2, 5, 8, 3, 1};
        for (int general_only = 0; general_only < 2 && assay_isa_available(isa); general_only++)
            passed &= check((raster_context_desc){isa, thread_counts[threads++], general_only,
                                                  .generates_at_once = true});
    }
    return passed ? 0 : 1;
}
