// Turning a stored call back into arguments that GL can take, with memory of the right size behind
// every pointer. The file is not trusted: sizes come from the context's state.
#pragma once

#include "observe/trace/client_memory.h"
#include "replay/reader.h"

/// Memory for the next call.
typedef struct fakegl_stage {
    fakegl_trace *trace;
    assay_arena arena;
    /// What the trace has given for the client-side arrays of the next draw.
    fakegl_pointee arrays[FAKEGL_MAX_VERTEX_ATTRIBUTES];
} fakegl_stage;

/// Keeps a FAKEGL_RECORD_VERTICES for the next draw.
assay_status fakegl_stage_vertices(fakegl_stage *stage, const fakegl_trace_record *record);

/// Fills in the arguments of a call that succeeded when it was recorded.
assay_status fakegl_stage_call(fakegl_stage *stage, fakegl_context *context,
                               const fakegl_past_call *call, fakegl_argument *arguments);

/// Points the client-side arrays of a staged draw at their data, and gives a bit for each.
assay_status fakegl_stage_client_arrays(fakegl_stage *stage, fakegl_context *context,
                                        fakegl_call_id id, const fakegl_argument *arguments,
                                        uint32_t *attributes);

/// Forgets the call's memory.
void fakegl_stage_reset(fakegl_stage *stage);
