/// A hash map from byte strings to 64-bit values.
#pragma once

#include "base/memory.h"

/// Zero is an empty map. It keeps its own copy of each key, and has no order to depend on.
typedef struct assay_map {
    struct assay_map_entry *entries;
    size_t count, capacity;
} assay_map;

/// The value under a key, or NULL. The pointer lasts until the map next changes.
uint64_t *assay_map_find(const assay_map *map, const void *key, size_t key_size);

/// Stores or replaces a value. False, with the map unchanged, if there is no room.
bool assay_map_put(assay_map *map, const void *key, size_t key_size, uint64_t value);

/// Removes a key. False if it was absent.
bool assay_map_remove(assay_map *map, const void *key, size_t key_size);

/// Frees the entries. The map is empty again.
void assay_map_free(assay_map *map);

/// `assay_map_find` with a string as the key.
static inline uint64_t *assay_map_find_string(const assay_map *map, const char *key) {
    return assay_map_find(map, key, strlen(key));
}

/// `assay_map_put` with a string as the key.
static inline bool assay_map_put_string(assay_map *map, const char *key, uint64_t value) {
    return assay_map_put(map, key, strlen(key), value);
}
