/// The names that a scene file gives to its textures or its materials.
#pragma once

#include "assay/document.h"
#include "base/map.h"

/// One name.
typedef struct assay_named {
    const char *name; ///< in a document
    uint64_t handle;  ///< zero once the thing is destroyed; the name may then be given again
    void *definition; ///< the owner's
} assay_named;

/// Zero is empty.
typedef struct assay_names {
    ASSAY_ARRAY(assay_named) entries; ///< in the order of their first definition
    assay_map by_name, by_handle;
} assay_names;

/// The entry of a name until the next is added, made if there is none; NULL without memory.
assay_named *assay_names_enter(assay_names *names, const char *name);

/// Gives an entry its handle. False without memory, though the entry has the handle.
bool assay_names_bind(assay_names *names, assay_named *entry, uint64_t handle);

/// The handle of a name, or zero.
uint64_t assay_names_handle(const assay_names *names, const char *name);

/// The name of a live handle, or NULL.
const char *assay_names_name_of(const assay_names *names, uint64_t handle);

/// Fails at `place` with "unknown <noun> <name>", and the nearest live name.
assay_status assay_names_fail_unknown(const assay_names *names, const char *noun, const char *name,
                                      assay_value place);

/// Frees the table, but not what it names.
void assay_names_free(assay_names *names);
