// KHR_debug's messages, filters and groups. Findings reach the program through them.
//
// A callback is called as the GL call that caused the message returns, when the driver is in order
// again, so the callback may itself call GL.
#include "gl/debug/debug.h"

#include "gl_functions.h"
#include "record/state.h"

#include <stdio.h>

enum {
    MAX_MESSAGE_LENGTH = 1024,
    MAX_LOGGED_MESSAGES = 64,
    MAX_GROUP_DEPTH = 64
};

typedef struct message {
    GLenum source, type, severity;
    GLuint id;
    char *text;
    GLsizei length;
} message;

typedef struct message_queue {
    message items[MAX_LOGGED_MESSAGES];
    size_t first, count;
} message_queue;

/// One glDebugMessageControl. The latest that matches a message decides it.
typedef struct filter {
    GLenum source, type, severity;
    bool has_id;
    GLuint id;
    bool enables;
} filter;

typedef struct group {
    message pushed;
    size_t outer_filters; ///< How many filters there were before it.
} group;

struct fakegl_debug {
    bool output, synchronous;
    GLDEBUGPROCKHR callback;
    const void *user;
    message_queue log, undelivered;
    ASSAY_ARRAY(filter) filters;
    ASSAY_ARRAY(char) names; ///< The groups' texts, end to end: pushing one allocates nothing.
    group groups[MAX_GROUP_DEPTH - 1];
    size_t depth;
};

static message dequeue(message_queue *queue) {
    const message oldest = queue->items[queue->first];
    queue->first = (queue->first + 1) % MAX_LOGGED_MESSAGES;
    queue->count--;
    return oldest;
}

fakegl_debug *fakegl_debug_create(bool is_debug_context) {
    fakegl_debug *debug = ASSAY_NEW(fakegl_debug);
    if (debug)
        debug->output = is_debug_context;
    return debug;
}

void fakegl_debug_destroy(fakegl_debug *debug) {
    if (!debug)
        return;
    while (debug->log.count)
        assay_free(dequeue(&debug->log).text);
    while (debug->undelivered.count)
        assay_free(dequeue(&debug->undelivered).text);
    ASSAY_ARRAY_FREE(&debug->filters);
    ASSAY_ARRAY_FREE(&debug->names);
    assay_free(debug);
}

static bool matches(GLenum pattern, GLenum value) {
    return pattern == GL_DONT_CARE || pattern == value;
}

static bool is_enabled(const fakegl_debug *debug, const message *candidate) {
    for (size_t i = debug->filters.count; i-- > 0;) {
        const filter *each = &debug->filters.items[i];
        if (matches(each->source, candidate->source) && matches(each->type, candidate->type) &&
            matches(each->severity, candidate->severity) &&
            (!each->has_id || each->id == candidate->id))
            return each->enables;
    }
    return candidate->severity != GL_DEBUG_SEVERITY_LOW_KHR;
}

static void emit(fakegl_debug *debug, message emitted, const char *text) {
    message_queue *queue = debug->callback ? &debug->undelivered : &debug->log;
    if (!debug->output || queue->count == MAX_LOGGED_MESSAGES || !is_enabled(debug, &emitted))
        return;
    emitted.text = assay_copy_bytes(text, (size_t)emitted.length);
    if (emitted.text)
        queue->items[(queue->first + queue->count++) % MAX_LOGGED_MESSAGES] = emitted;
}

/// The source, type and severity of a finding's message.
static message classify(const fakegl_report *report) {
    switch (report->kind) {
    case FAKEGL_FINDING_SHADER_ERROR:
        return (message){.source = GL_DEBUG_SOURCE_SHADER_COMPILER_KHR,
                         .type = GL_DEBUG_TYPE_ERROR_KHR,
                         .severity = GL_DEBUG_SEVERITY_HIGH_KHR};
    case FAKEGL_FINDING_NONPORTABLE_SHADER:
        return (message){.source = GL_DEBUG_SOURCE_SHADER_COMPILER_KHR,
                         .type = GL_DEBUG_TYPE_PORTABILITY_KHR,
                         .severity = GL_DEBUG_SEVERITY_LOW_KHR};
    case FAKEGL_FINDING_LEAK:
    case FAKEGL_FINDING_DOUBLE_DELETE:
        return (message){.source = GL_DEBUG_SOURCE_API_KHR,
                         .type = GL_DEBUG_TYPE_OTHER_KHR,
                         .severity = GL_DEBUG_SEVERITY_MEDIUM_KHR};
    default:
        return (message){.source = GL_DEBUG_SOURCE_API_KHR,
                         .type = report->error ? GL_DEBUG_TYPE_ERROR_KHR
                                               : GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR_KHR,
                         .severity = GL_DEBUG_SEVERITY_HIGH_KHR};
    }
}

void fakegl_debug_report(fakegl_context *context, const fakegl_report *report, const char *text) {
    fakegl_debug *debug = context->debug;
    if (!debug->output)
        return;
    char line[MAX_MESSAGE_LENGTH];
    message told = classify(report);
    told.id = report->error ? report->error : report->kind + 1;
    told.length =
        snprintf(line, sizeof line, "%s: %s: %s", fakegl_finding_name(report->kind),
                 report->unoffered_function ? report->unoffered_function
                                            : fakegl_functions[report->site.function].name,
                 text);
    emit(debug, told, line);
}

void fakegl_debug_deliver(fakegl_context *context) {
    fakegl_debug *debug = context->debug;
    while (debug->undelivered.count) {
        const message next = dequeue(&debug->undelivered);
        if (debug->callback)
            debug->callback(next.source, next.type, next.id, next.severity, next.length, next.text,
                            debug->user);
        assay_free(next.text);
    }
}

void fakegl_debug_group_path(const fakegl_context *context, char path[FAKEGL_TEXT_SIZE]) {
    const fakegl_debug *debug = context->debug;
    size_t length = 0, name = 0;
    path[0] = '\0';
    for (size_t i = 0; i < debug->depth && length < FAKEGL_TEXT_SIZE; i++) {
        const GLsizei size = debug->groups[i].pushed.length;
        length += (size_t)snprintf(path + length, FAKEGL_TEXT_SIZE - length, "%s%.*s",
                                   i ? " / " : "", size, debug->names.items + name);
        name += (size_t)size;
    }
}

bool *fakegl_debug_switch(fakegl_context *context, GLenum capability) {
    switch (capability) {
    case GL_DEBUG_OUTPUT_KHR: return &context->debug->output;
    case GL_DEBUG_OUTPUT_SYNCHRONOUS_KHR: return &context->debug->synchronous;
    default: return NULL;
    }
}

bool fakegl_debug_get(fakegl_context *context, GLenum name, GLint *value) {
    const fakegl_debug *debug = context->debug;
    const message_queue *log = &debug->log;
    switch (name) {
    case GL_DEBUG_OUTPUT_KHR: *value = debug->output; break;
    case GL_DEBUG_OUTPUT_SYNCHRONOUS_KHR: *value = debug->synchronous; break;
    case GL_DEBUG_LOGGED_MESSAGES_KHR: *value = (GLint)log->count; break;
    case GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH_KHR:
        *value = log->count ? log->items[log->first].length + 1 : 0;
        break;
    case GL_DEBUG_GROUP_STACK_DEPTH_KHR: *value = (GLint)debug->depth + 1; break;
    case GL_MAX_DEBUG_MESSAGE_LENGTH_KHR: *value = MAX_MESSAGE_LENGTH; break;
    case GL_MAX_DEBUG_LOGGED_MESSAGES_KHR: *value = MAX_LOGGED_MESSAGES; break;
    case GL_MAX_DEBUG_GROUP_STACK_DEPTH_KHR: *value = MAX_GROUP_DEPTH; break;
    case GL_MAX_LABEL_LENGTH_KHR: *value = FAKEGL_MAX_LABEL_LENGTH; break;
    default: return false;
    }
    return true;
}

static bool is_source(GLenum value) {
    return value >= GL_DEBUG_SOURCE_API_KHR && value <= GL_DEBUG_SOURCE_OTHER_KHR;
}

static bool is_own_source(GLenum value) {
    return value == GL_DEBUG_SOURCE_APPLICATION_KHR || value == GL_DEBUG_SOURCE_THIRD_PARTY_KHR;
}

static bool is_type(GLenum value) {
    return (value >= GL_DEBUG_TYPE_ERROR_KHR && value <= GL_DEBUG_TYPE_OTHER_KHR) ||
           (value >= GL_DEBUG_TYPE_MARKER_KHR && value <= GL_DEBUG_TYPE_POP_GROUP_KHR);
}

static bool is_severity(GLenum value) {
    return (value >= GL_DEBUG_SEVERITY_HIGH_KHR && value <= GL_DEBUG_SEVERITY_LOW_KHR) ||
           value == GL_DEBUG_SEVERITY_NOTIFICATION_KHR;
}

static bool require_enum(fakegl_context *context, bool is_valid, GLenum value, const char *what) {
    if (!is_valid)
        fakegl_record_error(context, GL_INVALID_ENUM, "0x%04X is not a %s", value, what);
    return is_valid;
}

bool fakegl_debug_measure(fakegl_context *context, const GLchar *text, GLsizei limit,
                          GLsizei *length) {
    if (!text && *length != 0) {
        fakegl_record_error(context, GL_INVALID_VALUE, "the text is NULL");
        return false;
    }
    if (*length < 0)
        *length = (GLsizei)strnlen(text, (size_t)limit);
    if (*length >= limit)
        fakegl_record_error(context, GL_INVALID_VALUE, "the text is longer than %d bytes",
                            limit - 1);
    return *length < limit;
}

/// Replaces the innermost group's filter of the same pattern, so that repeats take no more room.
static bool add_filter(fakegl_debug *debug, filter added) {
    size_t kept = debug->depth ? debug->groups[debug->depth - 1].outer_filters : 0;
    for (size_t i = kept; i < debug->filters.count; i++) {
        const filter each = debug->filters.items[i];
        if (each.source != added.source || each.type != added.type ||
            each.severity != added.severity || each.has_id != added.has_id || each.id != added.id)
            debug->filters.items[kept++] = each;
    }
    debug->filters.count = kept;
    return ASSAY_PUSH(&debug->filters, added);
}

void fakegl_gl_debug_message_control(fakegl_context *context, GLenum source, GLenum type,
                                     GLenum severity, GLsizei count, const GLuint *ids,
                                     GLboolean enabled) {
    if (!require_enum(context, source == GL_DONT_CARE || is_source(source), source, "source") ||
        !require_enum(context, type == GL_DONT_CARE || is_type(type), type, "message type") ||
        !require_enum(context, severity == GL_DONT_CARE || is_severity(severity), severity,
                      "severity"))
        return;
    if (count < 0 || (count > 0 && !ids)) {
        fakegl_record_error(context, GL_INVALID_VALUE, "there are not %d ids", count);
        return;
    }
    if (count > 0 && (source == GL_DONT_CARE || type == GL_DONT_CARE || severity != GL_DONT_CARE)) {
        fakegl_record_error(context, GL_INVALID_OPERATION,
                            "ids need a source and a type, and no severity");
        return;
    }
    for (GLsizei i = 0; i < ASSAY_MAX(count, 1); i++) {
        const filter added = {source, type, severity, count > 0, count ? ids[i] : 0, enabled};
        if (!add_filter(context->debug, added))
            fakegl_raise_fault(context, GL_OUT_OF_MEMORY);
    }
}

void fakegl_gl_debug_message_insert(fakegl_context *context, GLenum source, GLenum type, GLuint id,
                                    GLenum severity, GLsizei length, const GLchar *buf) {
    if (require_enum(context, is_own_source(source), source, "program's source") &&
        require_enum(context, is_type(type), type, "message type") &&
        require_enum(context, is_severity(severity), severity, "severity") &&
        fakegl_debug_measure(context, buf, MAX_MESSAGE_LENGTH, &length))
        emit(context->debug, (message){source, type, severity, id, .length = length},
             buf ? buf : "");
}

void fakegl_gl_debug_message_callback(fakegl_context *context, GLDEBUGPROCKHR callback,
                                      const void *userParam) {
    context->debug->callback = callback;
    context->debug->user = userParam;
    context->had_debug_callback = true;
}

GLuint fakegl_gl_get_debug_message_log(fakegl_context *context, GLuint count, GLsizei bufSize,
                                       GLenum *sources, GLenum *types, GLuint *ids,
                                       GLenum *severities, GLsizei *lengths, GLchar *messageLog) {
    if (bufSize < 0 && messageLog) {
        fakegl_record_error(context, GL_INVALID_VALUE, "the size %d is negative", bufSize);
        return 0;
    }
    fakegl_context_flush(context);
    message_queue *log = &context->debug->log;
    GLuint taken = 0;
    for (; taken < count && log->count; taken++) {
        const GLsizei size = log->items[log->first].length + 1;
        if (messageLog && size > bufSize)
            break;
        const message next = dequeue(log);
        if (sources)
            sources[taken] = next.source;
        if (types)
            types[taken] = next.type;
        if (ids)
            ids[taken] = next.id;
        if (severities)
            severities[taken] = next.severity;
        if (lengths)
            lengths[taken] = size;
        if (messageLog) {
            messageLog = mempcpy(messageLog, next.text, (size_t)size);
            bufSize -= size;
        }
        assay_free(next.text);
    }
    return taken;
}

void fakegl_gl_push_debug_group(fakegl_context *context, GLenum source, GLuint id, GLsizei length,
                                const GLchar *text) {
    fakegl_debug *debug = context->debug;
    if (!require_enum(context, is_own_source(source), source, "program's source") ||
        !fakegl_debug_measure(context, text, MAX_MESSAGE_LENGTH, &length))
        return;
    if (debug->depth == ASSAY_COUNT(debug->groups)) {
        fakegl_record_error(context, GL_STACK_OVERFLOW_KHR, "%zu debug groups are open already",
                            debug->depth);
        return;
    }
    if (!ASSAY_RESERVE(&debug->names, debug->names.count + (size_t)length + 1)) {
        fakegl_raise_fault(context, GL_OUT_OF_MEMORY);
        return;
    }
    char *name = debug->names.items + debug->names.count;
    memcpy(name, text ? text : "", (size_t)length);
    debug->names.count += (size_t)length;
    const message pushed = {source, GL_DEBUG_TYPE_PUSH_GROUP_KHR,
                            GL_DEBUG_SEVERITY_NOTIFICATION_KHR, id, .length = length};
    debug->groups[debug->depth++] = (group){pushed, debug->filters.count};
    emit(debug, pushed, name);
}

void fakegl_gl_pop_debug_group(fakegl_context *context) {
    fakegl_debug *debug = context->debug;
    if (debug->depth == 0) {
        fakegl_record_error(context, GL_STACK_UNDERFLOW_KHR, "no debug group is open");
        return;
    }
    group popped = debug->groups[--debug->depth];
    debug->filters.count = popped.outer_filters;
    debug->names.count -= (size_t)popped.pushed.length;
    popped.pushed.type = GL_DEBUG_TYPE_POP_GROUP_KHR;
    emit(debug, popped.pushed, debug->names.items + debug->names.count);
}

void fakegl_gl_get_pointerv(fakegl_context *context, GLenum pname, void **params) {
    const bool is_callback = pname == GL_DEBUG_CALLBACK_FUNCTION_KHR;
    const fakegl_debug *debug = context->debug;
    if (require_enum(context, is_callback || pname == GL_DEBUG_CALLBACK_USER_PARAM_KHR, pname,
                     "pointer's name") &&
        params)
        *params = is_callback ? (void *)debug->callback : (void *)debug->user;
}
