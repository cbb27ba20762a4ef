// Which bytes of a buffer the program may have written through a mapping, and a trace still lacks.
//
// Programs map megabytes to write a few bytes, many times a frame, and nothing says which. So the
// bytes of a large mapping enter the trace only when a call reads them.
#pragma once

#include "gl/objects/buffer.h"

enum {
    /// Bytes are accounted for this many at a time.
    FAKEGL_GRAIN_SIZE = 1024
};

/// Adds to them. False if memory ran out.
bool fakegl_untraced_add(fakegl_buffer *buffer, fakegl_span span);

/// Takes out the next stretch, of at most 64 grains, that reaches into `within`, and moves the
/// start of that past it. False if there is none.
bool fakegl_untraced_take(fakegl_buffer *buffer, fakegl_span *within, fakegl_span *taken);
