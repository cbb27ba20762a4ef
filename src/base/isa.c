// Chooses the instruction set. The features tested are those of cmake/Compiler.cmake.
#include "base/isa.h"

#include <stdlib.h>
#include <strings.h>

bool assay_isa_available(assay_isa isa) {
    switch (isa) {
    case ASSAY_ISA_PORTABLE: return true;
#if defined(__x86_64__)
    case ASSAY_ISA_AVX2: // F16C is older, and not every compiler can ask for it.
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
               __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
    case ASSAY_ISA_AVX512:
        return assay_isa_available(ASSAY_ISA_AVX2) && __builtin_cpu_supports("avx512f") &&
               __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
               __builtin_cpu_supports("avx512vl");
#else
    case ASSAY_ISA_NEON: return true;
#endif
    default: return false;
    }
}

const char *assay_isa_name(assay_isa isa) {
    static const char *const names[ASSAY_ISA_COUNT] = {"auto", "portable", "avx2", "avx512",
                                                       "neon"};
    return (unsigned)isa < ASSAY_ISA_COUNT ? names[isa] : "unknown";
}

static assay_status read_environment(assay_isa *isa, assay_error *error) {
    const char *name = getenv("ASSAY_ISA");
    if (!name || !*name)
        return ASSAY_OK;
    for (*isa = ASSAY_ISA_AUTO; *isa < ASSAY_ISA_COUNT; ++*isa)
        if (strcasecmp(name, assay_isa_name(*isa)) == 0)
            return ASSAY_OK;
    return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                      "ASSAY_ISA is \"%s\"; expected portable, avx2, avx512 or neon", name);
}

assay_status assay_isa_choose(assay_isa wanted, assay_isa *chosen, assay_error *error) {
    if (wanted == ASSAY_ISA_AUTO)
        ASSAY_TRY(read_environment(&wanted, error));
    if (wanted == ASSAY_ISA_AUTO)
        for (wanted = ASSAY_ISA_COUNT - 1; !assay_isa_available(wanted);)
            wanted--;
    if (!assay_isa_available(wanted))
        return assay_fail(error, ASSAY_ERROR_UNSUPPORTED,
                          "this machine lacks the instruction set %s (see ASSAY_ISA)",
                          assay_isa_name(wanted));
    *chosen = wanted;
    return ASSAY_OK;
}
