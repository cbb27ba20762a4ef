/// What every public header needs: export and linkage markers, and the library's version.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define ASSAY_LINKAGE extern "C"
#else
#define ASSAY_LINKAGE extern
#endif

/// Marks a function or constant that the shared libraries export. It has C linkage in C++.
#define ASSAY_API ASSAY_LINKAGE __attribute__((visibility("default")))

/// Has the compiler check a printf-style format, given the positions of it and its arguments.
#define ASSAY_PRINTF(format_at, arguments_at)                                                      \
    __attribute__((format(printf, format_at, arguments_at)))

/// The release of the library in use, such as "0.1.0".
ASSAY_API const char *assay_version(void);
