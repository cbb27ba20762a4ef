// Finding entry points by name.
#include "dispatch/lookup.h"

#include "profile/gate.h"

#include <stdlib.h>
#include <string.h>

static int compare_to_proc(const void *name, const void *row) {
    return strcmp(name, ((const fakegl_named_proc *)row)->name);
}

const fakegl_named_proc *fakegl_find_proc(const fakegl_proc_table *table, const char *name) {
    return bsearch(name, table->rows, table->count, sizeof *table->rows, compare_to_proc);
}

fakegl_proc fakegl_find_offered_proc(const fakegl_profile *profile, const char *name) {
    const fakegl_named_proc *row = fakegl_find_proc(&fakegl_gl_procs, name);
    if (!row)
        return NULL;
    fakegl_gate gate = {0};
    FAKEGL_FOR_EACH_OFFER(offer, profile) {
        fakegl_gate_admit(&gate, profile, offer);
    }
    return gate.calls[row->id] ? row->proc : NULL;
}
