// Formats failure messages, without allocating.
#include "assay/error.h"

#include <stdio.h>
#include <string.h>

/// Drops a last UTF-8 sequence that truncation may have cut, so that the message stays text.
static void trim_cut_character(char *message) {
    size_t end = strlen(message);
    while (end > 0 && ((unsigned char)message[end - 1] & 0xc0) == 0x80)
        end--;
    if (end > 0 && (unsigned char)message[end - 1] >= 0xc0)
        end--;
    message[end] = '\0';
}

assay_status assay_fail_list(assay_error *error, assay_status status, const char *format,
                             va_list arguments) {
    if (!error)
        return status;
    assay_error next = {.status = status};
    if (vsnprintf(next.message, sizeof next.message, format, arguments) >= ASSAY_ERROR_CAPACITY)
        trim_cut_character(next.message);
    *error = next;
    return status;
}

assay_status assay_fail(assay_error *error, assay_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    assay_fail_list(error, status, format, arguments);
    va_end(arguments);
    return status;
}

assay_status assay_fail_within(assay_error *error, assay_status status, const char *format, ...) {
    if (!error || status == ASSAY_OK)
        return status;
    assay_error place;
    va_list arguments;
    va_start(arguments, format);
    assay_fail_list(&place, status, format, arguments);
    va_end(arguments);
    // A user's callback may return a status without leaving a message.
    const char *cause = error->status == status ? error->message : assay_status_name(status);
    return assay_fail(error, status, "%s: %s", place.message, cause);
}

const char *assay_status_name(assay_status status) {
    switch (status) {
    case ASSAY_OK: return "ok";
    case ASSAY_ERROR_ARGUMENT: return "invalid argument";
    case ASSAY_ERROR_HANDLE: return "invalid handle";
    case ASSAY_ERROR_STATE: return "invalid state";
    case ASSAY_ERROR_CONFLICT: return "conflict";
    case ASSAY_ERROR_NOT_FOUND: return "not found";
    case ASSAY_ERROR_IO: return "input or output failed";
    case ASSAY_ERROR_FORMAT: return "malformed input";
    case ASSAY_ERROR_UNSUPPORTED: return "unsupported";
    case ASSAY_ERROR_LIMIT: return "limit exceeded";
    case ASSAY_ERROR_MEMORY: return "out of memory";
    case ASSAY_ERROR_SHADER: return "shader failed";
    case ASSAY_ERROR_DEVICE: return "device failed";
    case ASSAY_ERROR_CONTEXT_LOST: return "context lost";
    }
    return "unknown status";
}
