// Finding entry points by name.
#include "dispatch/lookup.h"

#include <stdlib.h>
#include <string.h>

static int compare_to_proc(const void *name, const void *row) {
    return strcmp(name, ((const fakegl_named_proc *)row)->name);
}

fakegl_proc fakegl_find_proc(const fakegl_proc_table *table, const char *name) {
    const fakegl_named_proc *row =
        bsearch(name, table->rows, table->count, sizeof *row, compare_to_proc);
    return row ? row->proc : NULL;
}
