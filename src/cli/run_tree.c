// Finds the descendants of this process in /proc. Process groups would not do: a program may start
// one of its own, and must stay in ours to keep the terminal.
#include "run_tree.h"

#include "base/file.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_STAT_SIZE = 4096
};

typedef struct process {
    pid_t id, parent;
    char state;
    char name[CLI_PROCESS_NAME_SIZE];
} process;

typedef ASSAY_ARRAY(process) processes;

/// The file reads "ID (NAME) STATE PARENT ...", and a name may hold any character.
static bool read_process(pid_t id, process *found) {
    char path[sizeof "/proc/2147483647/stat"];
    snprintf(path, sizeof path, "/proc/%d/stat", id);
    assay_bytes text;
    if (assay_file_read(path, MAX_STAT_SIZE, &text, NULL) != ASSAY_OK)
        return false;
    const char *open = strchr((const char *)text.items, '(');
    const char *close = open ? strrchr(open, ')') : NULL;
    const bool is_whole = close && strlen(close) > strlen(") S ");
    if (is_whole) {
        *found = (process){id, (pid_t)strtol(close + strlen(") S "), NULL, 10), close[2]};
        snprintf(found->name, sizeof found->name, "%.*s", (int)(close - open - 1), open + 1);
    }
    ASSAY_ARRAY_FREE(&text);
    return is_whole;
}

static processes list_processes(void) {
    processes all = {0};
    DIR *listing = opendir("/proc");
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        const pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        process found;
        if (id > 0 && read_process(id, &found) && !ASSAY_PUSH(&all, found))
            break;
    }
    if (listing)
        closedir(listing);
    return all;
}

/// Moves the descendants to the front of the list, parents first, and returns their number.
static size_t gather_descendants(processes *all) {
    size_t count = 0, visited = 0;
    for (pid_t parent = getpid();; parent = all->items[visited++].id) {
        for (size_t at = count; at < all->count; at++) {
            const process each = all->items[at];
            if (each.parent == parent) {
                all->items[at] = all->items[count];
                all->items[count++] = each;
            }
        }
        if (visited == count)
            return count;
    }
}

cli_tree_census cli_tree_signal(int number) {
    processes all = list_processes();
    cli_tree_census census = {0};
    for (size_t at = 0, count = gather_descendants(&all); at < count; at++) {
        const process *each = &all.items[at];
        // What we may not signal, such as a program under sudo, is not waited for either.
        if (kill(each->id, number) != 0)
            continue;
        census.count++;
        census.is_busy |= each->state == 'R' || each->state == 'D';
        memcpy(census.name, each->name, sizeof census.name);
    }
    ASSAY_ARRAY_FREE(&all);
    return census;
}
