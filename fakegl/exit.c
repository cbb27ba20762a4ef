// Preloaded under `assay run`: lets the driver complete its results when a process leaves by a way
// that runs no exit handler. It is also how such a process is told from one that has crashed.
#include "driver/session/exit_hook.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef void leaver(int status);

static leaver *_Atomic listener;
static leaver *next_exit, *next_quick_exit;

/// Now, since a signal handler or the child of vfork() may not look anything up.
__attribute__((constructor)) static void find_next(void) {
    next_exit = (leaver *)dlsym(RTLD_NEXT, "_exit");
    next_quick_exit = (leaver *)dlsym(RTLD_NEXT, "quick_exit");
}

void assay_exit_listen(leaver *on_exit) {
    listener = on_exit;
}

/// `next` is NULL for a library that leaves from its constructor, ahead of ours.
static _Noreturn void leave(leaver *next, int status) {
    leaver *told = listener;
    if (told)
        told(status);
    if (next)
        next(status);
    for (;;)
        syscall(SYS_exit_group, status);
}

void _exit(int status) {
    leave(next_exit, status);
}

void _Exit(int status) {
    leave(next_exit, status);
}

void quick_exit(int status) {
    leave(next_quick_exit, status);
}
