// Threads that Assay starts inside someone else's program.
#include "base/thread.h"

#include <signal.h>

bool assay_thread_start(pthread_t *thread, size_t stack_size, void *(*run)(void *user),
                        void *user) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    sigset_t all, former;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    const bool has_started =
        (stack_size == 0 || pthread_attr_setstacksize(&attributes, stack_size) == 0) &&
        pthread_create(thread, &attributes, run, user) == 0;
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    pthread_attr_destroy(&attributes);
    return has_started;
}
