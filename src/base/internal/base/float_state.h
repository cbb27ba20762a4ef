/// The floating-point mode that the pixel contract assumes, whatever the caller has set:
/// round to nearest, denormals kept, no traps.
#pragma once

#include <stdint.h>

/// The caller's mode.
typedef struct assay_float_state {
    uint64_t control;
} assay_float_state;

#if defined(__x86_64__)
enum {
    ASSAY_FLOAT_CONTROL = 0x1f80,
    ASSAY_FLOAT_STICKY_FLAGS = 0x3f
};

static inline uint64_t assay_float_control_read(void) {
    uint32_t control;
    __asm__ volatile("stmxcsr %0" : "=m"(control) : : "memory");
    return control;
}

static inline void assay_float_control_write(uint64_t control) {
    const uint32_t word = (uint32_t)control;
    __asm__ volatile("ldmxcsr %0" : : "m"(word) : "memory");
}
#else
enum {
    ASSAY_FLOAT_CONTROL = 0,
    ASSAY_FLOAT_STICKY_FLAGS = 0
};

static inline uint64_t assay_float_control_read(void) {
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control) : : "memory");
    return control;
}

static inline void assay_float_control_write(uint64_t control) {
    __asm__ volatile("msr fpcr, %0" : : "r"(control) : "memory");
}
#endif

/// Whether a mode is already ours. Writing the register is slow, so the usual case skips it.
static inline _Bool assay_float_state_is_ours(assay_float_state state) {
    return (state.control & ~(uint64_t)ASSAY_FLOAT_STICKY_FLAGS) == ASSAY_FLOAT_CONTROL;
}

/// Sets our mode on this thread, and returns the one to restore.
static inline assay_float_state assay_float_state_enter(void) {
    const assay_float_state saved = {assay_float_control_read()};
    if (!assay_float_state_is_ours(saved))
        assay_float_control_write(ASSAY_FLOAT_CONTROL);
    return saved;
}

/// Restores the caller's mode.
static inline void assay_float_state_leave(assay_float_state saved) {
    if (!assay_float_state_is_ours(saved))
        assay_float_control_write(saved.control);
}
