// Preloaded under `assay run`: lets the driver complete its results when a process leaves by a way
// that runs no exit handler. It is also how such a process is told from one that has crashed,
// and so is one that the program has ended on purpose.
#include "driver/session/exit_hook.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef void leaver(int status);

static leaver *_Atomic listener;
static leaver *next_exit, *next_quick_exit;
static int (*next_kill)(pid_t id, int number);
static char dismissals[PATH_MAX]; ///< The file in which `assay run` looks for them.

/// Now, since a signal handler or the child of vfork() may not look anything up.
__attribute__((constructor)) static void find_next(void) {
    next_exit = (leaver *)dlsym(RTLD_NEXT, "_exit");
    next_quick_exit = (leaver *)dlsym(RTLD_NEXT, "quick_exit");
    next_kill = (int (*)(pid_t, int))dlsym(RTLD_NEXT, "kill");
    const char *path = getenv("ASSAY_RUN_DISMISSALS");
    snprintf(dismissals, sizeof dismissals, "%s", path ? path : "");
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

/// A browser ends its own GPU process so. A shell or `timeout` that kills is another executable,
/// and a process that has already crashed has none.
static bool is_dismissal(pid_t id, int number) {
    if ((number != SIGTERM && number != SIGKILL) || id <= 0 || id == getpid())
        return false;
    char path[sizeof "/proc/2147483647/exe"];
    snprintf(path, sizeof path, "/proc/%d/exe", id);
    struct stat own, other;
    return stat("/proc/self/exe", &own) == 0 && stat(path, &other) == 0 &&
           own.st_dev == other.st_dev && own.st_ino == other.st_ino;
}

/// Noted first, since the run may be over as soon as the signal is sent.
int kill(pid_t pid, int sig) {
    const int error = errno;
    const int file = is_dismissal(pid, sig)
                         ? open(dismissals, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666)
                         : -1;
    if (file >= 0) {
        while (write(file, &pid, sizeof pid) < 0 && errno == EINTR)
            continue;
        close(file);
    }
    errno = error;
    return next_kill ? next_kill(pid, sig) : (int)syscall(SYS_kill, pid, sig);
}
