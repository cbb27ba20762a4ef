/// Status codes, and the message that goes with a failure. Every layer reports through these.
#pragma once

#include "assay/api.h"

#include <stdarg.h>

/// How a call ended. Only `ASSAY_OK` is success.
typedef enum assay_status {
    ASSAY_OK = 0,
    ASSAY_ERROR_ARGUMENT,     ///< a value that the call does not accept
    ASSAY_ERROR_HANDLE,       ///< a null, stale or foreign handle
    ASSAY_ERROR_STATE,        ///< a call at the wrong time, or an unbalanced one
    ASSAY_ERROR_CONFLICT,     ///< a second claim on one name or class, or a cycle
    ASSAY_ERROR_NOT_FOUND,    ///< a file or a named thing does not exist
    ASSAY_ERROR_IO,           ///< a file could not be read or written
    ASSAY_ERROR_FORMAT,       ///< malformed input
    ASSAY_ERROR_UNSUPPORTED,  ///< valid input that needs a feature or version that we lack
    ASSAY_ERROR_LIMIT,        ///< input past a documented limit
    ASSAY_ERROR_MEMORY,       ///< an allocation failed, on the CPU or the GPU
    ASSAY_ERROR_SHADER,       ///< a shader did not compile or link
    ASSAY_ERROR_DEVICE,       ///< EGL or GL failed
    ASSAY_ERROR_CONTEXT_LOST, ///< the GL context is gone until it is restored
} assay_status;

enum {
    ASSAY_ERROR_CAPACITY = 1020
};

/// The last failure: its status, and a message that names the object and the cause.
///
/// The caller owns it. A root object takes a pointer to one in its descriptor, and all that is
/// made from that object reports there too. Success leaves it alone. NULL is always accepted.
typedef struct assay_error {
    assay_status status;
    char message[ASSAY_ERROR_CAPACITY];
} assay_error;

/// Records a failure and returns `status`. The arguments may quote `error->message`.
ASSAY_API assay_status assay_fail(assay_error *error, assay_status status, const char *format, ...)
    ASSAY_PRINTF(3, 4);

/// `assay_fail` with a `va_list`.
ASSAY_API assay_status assay_fail_list(assay_error *error, assay_status status, const char *format,
                                       va_list arguments) ASSAY_PRINTF(3, 0);

/// Passes a callee's failure on, with "<place>: " put before its message. Returns `status`, and
/// does nothing if that is `ASSAY_OK`.
ASSAY_API assay_status assay_fail_within(assay_error *error, assay_status status,
                                         const char *format, ...) ASSAY_PRINTF(3, 4);

/// A few words for a status, such as "out of memory".
ASSAY_API const char *assay_status_name(assay_status status);

/// Returns from the calling function if `call` fails.
#define ASSAY_TRY(call)                                                                            \
    do {                                                                                           \
        const assay_status assay_tried = (call);                                                   \
        if (assay_tried != ASSAY_OK)                                                               \
            return assay_tried;                                                                    \
    } while (0)

/// Records that an allocation failed, and returns `ASSAY_ERROR_MEMORY`.
static inline assay_status assay_fail_memory(assay_error *error) {
    assay_fail(error, ASSAY_ERROR_MEMORY, "out of memory");
    return ASSAY_ERROR_MEMORY;
}
