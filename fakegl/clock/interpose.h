/// Standing in for functions of the C library, from a library that is preloaded.
#pragma once

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>

/// The function that `name` would be without this library.
#define REAL(name)                                                                                 \
    ({                                                                                             \
        static void *_Atomic real_function;                                                        \
        if (!real_function)                                                                        \
            real_function = dlsym(RTLD_NEXT, #name);                                               \
        (__typeof__(&(name)))real_function;                                                        \
    })

/// Exports `virtual_<name>` as `symbol`.
#define INTERPOSE_AS(name, symbol)                                                                 \
    extern __typeof__(virtual_##name) exported_##symbol __asm__(#symbol)                           \
        __attribute__((alias("virtual_" #name), visibility("default")))

/// Exports `virtual_<name>` in place of the C library's function, whose type it must have.
#define INTERPOSE(name)                                                                            \
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), __typeof__(virtual_##name)),     \
                   #name);                                                                         \
    INTERPOSE_AS(name, name)

/// A variable of each thread that is safe to use in a signal handler or an allocator.
#define PER_THREAD _Thread_local __attribute__((tls_model("initial-exec")))

/// Turns 0 or an errno into 0, or -1 with `errno` set.
static inline int clock_report_in_errno(int error) {
    if (error)
        errno = error;
    return error ? -1 : 0;
}
