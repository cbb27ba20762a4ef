// Runs a job on a thread of its own, and gives it memory and a budget.
#include "glsl/job.h"

#include "base/float_state.h"
#include "base/thread.h"

enum {
    /// Each pass counts how deep it recurses; this holds the deepest, under a sanitizer too. Only
    /// the pages that are touched cost memory.
    STACK_SIZE = 32 << 20,
    MAX_WORK = 1 << 24,
    FIRST_CAPACITY = 4,
};

typedef struct task {
    glsl_job *job;
    void (*work)(void *user);
    void *user;
} task;

static void *run_task(void *argument) {
    const task *given = argument;
    assay_float_state_enter();
    given->job->outcome = GLSL_DONE;
    if (setjmp(given->job->stop) == 0)
        given->work(given->user);
    return NULL;
}

glsl_outcome glsl_run_job(glsl_job *job, void (*work)(void *user), void *user, const char **log) {
    task given = {job, work, user};
    pthread_t thread;
    job->outcome = GLSL_OUT_OF_MEMORY;
    if (assay_thread_start(&thread, STACK_SIZE, run_task, &given))
        pthread_join(thread, NULL);

    *log = assay_arena_string(job->kept, assay_text_string(&job->log));
    const bool has_log = *log && !job->log.failed;
    assay_text_free(&job->log);
    assay_arena_free(&job->scratch);
    return has_log ? job->outcome : GLSL_OUT_OF_MEMORY;
}

void glsl_stop(glsl_job *job, glsl_outcome outcome) {
    job->outcome = outcome;
    longjmp(job->stop, 1);
}

void glsl_refuse(glsl_job *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    assay_text_add(&job->log, "ERROR: ");
    assay_text_format_list(&job->log, format, arguments);
    assay_text_add(&job->log, "\n");
    va_end(arguments);
    glsl_stop(job, GLSL_REFUSED);
}

void glsl_charge(glsl_job *job, uint64_t work) {
    job->work += work;
    if (job->work > MAX_WORK)
        glsl_refuse(job, "a shader is too large: it takes more than %d steps to compile", MAX_WORK);
}

void *glsl_allocated(glsl_job *job, void *block) {
    if (!block)
        glsl_stop(job, GLSL_OUT_OF_MEMORY);
    return block;
}

void glsl_grow(glsl_job *job, void *items, size_t *capacity, size_t wanted, size_t element_size) {
    const size_t doubled = *capacity ? 2 * *capacity : FIRST_CAPACITY;
    const size_t count = ASSAY_MAX(doubled, wanted);
    void *larger = glsl_allocated(
        job, assay_arena_take(&job->scratch, count * element_size, _Alignof(max_align_t)));
    void **pointer = items;
    if (*capacity > 0)
        memcpy(larger, *pointer, *capacity * element_size);
    *pointer = larger;
    *capacity = count;
}
