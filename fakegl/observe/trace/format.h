// The numbers of the trace format, which docs/traces.md describes. They are a stored promise.
#pragma once

#include "registry/table.h"

/// A file starts with these bytes, and then its version in four more.
#define FAKEGL_TRACE_MAGIC "ASSAYTRC"

enum {
    FAKEGL_MAGIC_SIZE = 8,
    FAKEGL_FILE_HEADER_SIZE = 12,
    /// No chunk is larger, packed or not.
    FAKEGL_MAX_CHUNK_SIZE = INT32_MAX,
    /// Stored data starts at multiples of this, so that it can be passed to GL where it lies.
    FAKEGL_DATA_ALIGNMENT = 8,
    FAKEGL_MAX_EVENT_VALUES = 64,
};

/// What a chunk holds. Data comes before the records that refer to it.
typedef enum fakegl_chunk_kind {
    FAKEGL_CHUNK_DATA = 1,
    FAKEGL_CHUNK_RECORDS = 2,   ///< More of the same frame follows.
    FAKEGL_CHUNK_FRAME_END = 3, ///< Records, the last of a frame.
    FAKEGL_CHUNK_TRACE_END = 4, ///< Records, the last of all.
} fakegl_chunk_kind;

/// What comes before each chunk's zstd frame. Little-endian, as both our architectures are.
typedef struct fakegl_chunk_header {
    uint32_t kind;
    uint32_t size, packed_size;
    uint32_t header_hash; ///< The low half of XXH3 of the three before.
    uint64_t packed_hash;
} fakegl_chunk_header;

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "traces are little-endian");
_Static_assert(sizeof(fakegl_chunk_header) == 24, "a chunk's header has no padding");

/// The first number of a record. An event goes on with a count, so many numbers, and a pointee.
typedef enum fakegl_record_tag {
    FAKEGL_RECORD_FUNCTION = 1,      ///< The wire types of result and arguments; the name.
    FAKEGL_RECORD_COUNTER_NAMES = 2, ///< The names, each ended by NUL.
    FAKEGL_RECORD_OPTIONS = 3,       ///< See `fakegl_option_value`; the name of the profile.
    FAKEGL_RECORD_CONTEXT = 4,       ///< Id, id of one to share with, version, debug, notify reset.
    FAKEGL_RECORD_CONTEXT_END = 5,   ///< Id.
    FAKEGL_RECORD_SURFACE = 6,       ///< See `fakegl_surface_value`.
    FAKEGL_RECORD_SURFACE_END = 7,   ///< Id.
    FAKEGL_RECORD_CURRENT = 8,       ///< Context, draw surface, read surface.
    FAKEGL_RECORD_FRAME = 9,         ///< A `fakegl_frame_end`, then the counters.
    FAKEGL_RECORD_LOSS = 10,
    FAKEGL_RECORD_WAIT = 11,     ///< The call that EGL waited for.
    FAKEGL_RECORD_MAPPED = 12,   ///< Buffer target, offset into its mapping; the bytes written.
    FAKEGL_RECORD_VERTICES = 13, ///< Attribute; the elements that the next draw reads.
    FAKEGL_RECORD_RULE = 14,     ///< The words for the rule that the next call breaks.
    FAKEGL_RECORD_END = 15,      ///< The counters.
    /// Buffer name, offset; bytes that were written through a mapping, and the next call needs.
    FAKEGL_RECORD_CONTENTS = 16,
    /// The number of the place that the next draws, clears and blits are called from, in the order
    /// of first use; at that use, the place in words.
    FAKEGL_RECORD_CALLER = 17,
    /// Plus twice the function's number, in the order defined, plus one if the call failed. Then
    /// its arguments, and its result or else its error.
    FAKEGL_RECORD_CALL = 64,
} fakegl_record_tag;

/// The numbers of FAKEGL_RECORD_OPTIONS.
typedef enum fakegl_option_value {
    FAKEGL_OPTION_CONTRACT,
    FAKEGL_OPTION_MINIMUM_LIMITS,
    FAKEGL_OPTION_COUNT_ONLY,
    FAKEGL_OPTION_FENCE_DELAY,
} fakegl_option_value;

/// The numbers of FAKEGL_RECORD_SURFACE.
typedef enum fakegl_surface_value {
    FAKEGL_SURFACE_ID,
    FAKEGL_SURFACE_WIDTH,
    FAKEGL_SURFACE_HEIGHT,
    FAKEGL_SURFACE_BITS, ///< Red, green, blue, alpha, depth, stencil.
    FAKEGL_SURFACE_SAMPLES = FAKEGL_SURFACE_BITS + 6,
    FAKEGL_SURFACE_SRGB,
    FAKEGL_SURFACE_VALUES,
} fakegl_surface_value;

/// How a value is written.
typedef enum fakegl_wire_type {
    FAKEGL_WIRE_NONE = 0,
    FAKEGL_WIRE_INTEGER = 1, ///< Zigzag LEB128.
    FAKEGL_WIRE_FLOAT = 2,   ///< Four bytes.
    /// A `fakegl_pointer_form`, then an offset, or a size and the bytes; or FAKEGL_POINTER_STORED.
    FAKEGL_WIRE_POINTEE = 3,
} fakegl_wire_type;

/// One more form of pointee: a size, and a position in the data chunks laid end to end.
enum {
    FAKEGL_POINTER_STORED = 4
};

/// How an argument is written.
static inline fakegl_wire_type fakegl_wire_type_of(const fakegl_parameter *parameter) {
    if (parameter->shape != FAKEGL_SHAPE_VALUE)
        return FAKEGL_WIRE_POINTEE;
    return parameter->scalar == FAKEGL_SCALAR_FLOAT ? FAKEGL_WIRE_FLOAT : FAKEGL_WIRE_INTEGER;
}

/// How a result is written. Addresses are not.
static inline fakegl_wire_type fakegl_result_wire_type(const fakegl_function *function) {
    return function->result.scalar != FAKEGL_SCALAR_NONE &&
                   function->result.shape == FAKEGL_SHAPE_VALUE
               ? FAKEGL_WIRE_INTEGER
               : FAKEGL_WIRE_NONE;
}

/// What `header_hash` should be.
uint32_t fakegl_chunk_header_hash(const fakegl_chunk_header *header);

/// Whether a trace holds the memory behind an address of this shape, with the call.
static inline bool fakegl_shape_is_stored(fakegl_shape shape) {
    return fakegl_shape_is_array(shape) || shape == FAKEGL_SHAPE_STRINGS ||
           shape == FAKEGL_SHAPE_PIXELS || shape == FAKEGL_SHAPE_INDICES;
}
