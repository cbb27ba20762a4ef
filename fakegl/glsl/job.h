// What a compilation and a link share: memory, a log, a budget, and one way to stop.
//
// All that a job allocates belongs to one of its two arenas, so any function may end it on the
// spot, and none has to pass a failure back.
#pragma once

#include "base/text.h"

#include <setjmp.h>

/// How a job ended.
typedef enum glsl_outcome {
    GLSL_DONE,
    GLSL_REFUSED, ///< The log says why.
    GLSL_OUT_OF_MEMORY,
} glsl_outcome;

/// A compilation or a link under way.
typedef struct glsl_job {
    assay_arena *kept;   ///< For the result.
    assay_arena scratch; ///< Freed when the job ends.
    assay_text log;
    uint64_t work; ///< Steps taken so far, of those that the source's length does not bound.
    glsl_outcome outcome;
    jmp_buf stop;
} glsl_job;

/// Calls `work` on a stack that holds the deepest source, whatever the caller's thread has, and in
/// the contract's floating-point mode. Then frees the job, and leaves its log in the kept arena.
glsl_outcome glsl_run_job(glsl_job *job, void (*work)(void *user), void *user, const char **log);

/// Ends the job.
_Noreturn void glsl_stop(glsl_job *job, glsl_outcome outcome);

/// Adds an error that has no place in the source to the log, and ends the job.
_Noreturn void glsl_refuse(glsl_job *job, const char *format, ...) ASSAY_PRINTF(2, 3);

/// Counts `work` steps, and refuses a shader that takes more than about a second's worth.
void glsl_charge(glsl_job *job, uint64_t work);

/// Gives back what was just allocated, or ends the job if that is NULL.
void *glsl_allocated(glsl_job *job, void *block);

/// `count` zeroed elements that outlive the job, and that do not.
#define GLSL_KEEP(job, type, count)                                                                \
    ((type *)glsl_allocated(job, ASSAY_ARENA_NEW((job)->kept, type, count)))
#define GLSL_BORROW(job, type, count)                                                              \
    ((type *)glsl_allocated(job, ASSAY_ARENA_NEW(&(job)->scratch, type, count)))

/// A formatted string that outlives the job.
#define GLSL_FORMAT(job, ...)                                                                      \
    ((const char *)glsl_allocated(job, assay_arena_format((job)->kept, __VA_ARGS__)))

/// The slow path of GLSL_RESERVE; `items` is the address of the array's pointer.
void glsl_grow(glsl_job *job, void *items, size_t *capacity, size_t wanted, size_t element_size);

/// Makes room for `wanted` items in an ASSAY_ARRAY that lives in the job's scratch arena.
#define GLSL_RESERVE(job, array, wanted)                                                           \
    ((size_t)(wanted) <= (array)->capacity                                                         \
         ? (void)0                                                                                 \
         : glsl_grow(job, &(array)->items, &(array)->capacity, wanted, sizeof *(array)->items))

/// Appends a value to such an array. Computing the value must not change the array.
#define GLSL_PUSH(job, array, ...)                                                                 \
    (GLSL_RESERVE(job, array, (array)->count + 1), (array)->items[(array)->count] = (__VA_ARGS__), \
     (void)(array)->count++)

/// A copy of the items of such an array that outlives the job.
#define GLSL_KEEP_ITEMS(job, array)                                                                \
    glsl_allocated(job, assay_arena_copy((job)->kept, (array)->items,                              \
                                         (array)->count * sizeof *(array)->items))
