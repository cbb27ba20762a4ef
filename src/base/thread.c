// Threads that Assay starts inside someone else's program.
#include "base/thread.h"

#include "base/file.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>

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
    if (has_started)
        pthread_setname_np(*thread, ASSAY_THREAD_NAME);
    return has_started;
}

static bool is_programs(const char *id) {
    char path[sizeof "/proc/self/task//comm" + NAME_MAX];
    snprintf(path, sizeof path, "/proc/self/task/%s/comm", id);
    assay_bytes name;
    const bool is_foreign = assay_file_read(path, NAME_MAX, &name, NULL) == ASSAY_OK &&
                            strcmp((const char *)name.items, ASSAY_THREAD_NAME "\n") != 0;
    ASSAY_ARRAY_FREE(&name);
    return is_foreign;
}

bool assay_program_has_other_threads(void) {
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return true;
    size_t count = 0;
    for (const struct dirent *entry; count < 2 && (entry = readdir(threads));)
        count += entry->d_name[0] != '.' && is_programs(entry->d_name);
    closedir(threads);
    return count != 1;
}
