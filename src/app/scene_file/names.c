// Maps names to handles and back.
#include "scene_file/names.h"

#include "document/document.h"

assay_named *assay_names_enter(assay_names *names, const char *name) {
    const uint64_t *index = assay_map_find_string(&names->by_name, name);
    if (index)
        return &names->entries.items[*index];
    if (!ASSAY_RESERVE(&names->entries, names->entries.count + 1) ||
        !assay_map_put_string(&names->by_name, name, names->entries.count))
        return NULL;
    assay_named *entry = &names->entries.items[names->entries.count++];
    *entry = (assay_named){.name = name};
    return entry;
}

bool assay_names_bind(assay_names *names, assay_named *entry, uint64_t handle) {
    entry->handle = handle;
    return assay_map_put(&names->by_handle, &handle, sizeof handle,
                         (uint64_t)(entry - names->entries.items));
}

uint64_t assay_names_handle(const assay_names *names, const char *name) {
    const uint64_t *index = assay_map_find_string(&names->by_name, name);
    return index ? names->entries.items[*index].handle : 0;
}

const char *assay_names_name_of(const assay_names *names, uint64_t handle) {
    const uint64_t *index = assay_map_find(&names->by_handle, &handle, sizeof handle);
    const assay_named *entry = index ? &names->entries.items[*index] : NULL;
    return entry && entry->handle == handle ? entry->name : NULL;
}

assay_status assay_names_fail_unknown(const assay_names *names, const char *noun, const char *name,
                                      assay_value place) {
    assay_vocabulary known = {.suggestion.typed = name};
    for (size_t i = 0; i < names->entries.count; i++) {
        if (names->entries.items[i].handle)
            assay_vocabulary_add(&known, names->entries.items[i].name);
    }
    return assay_value_fail_unknown(place, noun, &known);
}

void assay_names_free(assay_names *names) {
    ASSAY_ARRAY_FREE(&names->entries);
    assay_map_free(&names->by_name);
    assay_map_free(&names->by_handle);
}
