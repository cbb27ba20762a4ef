// The hash map: linear probing in a table that is at most three quarters full.
#include "base/map.h"

#include "assay/random.h"

enum {
    INLINE_KEY_SIZE = 16,
    FIRST_CAPACITY = 16
};

typedef struct assay_map_entry {
    uint64_t hash; ///< zero marks a vacant entry
    uint64_t value;
    size_t key_size;
    union {
        uint8_t bytes[INLINE_KEY_SIZE];
        uint8_t *heap; ///< for keys that do not fit in `bytes`
    } key;
} assay_map_entry;

static uint64_t hash_key(const uint8_t *key, size_t size) {
    uint64_t hash = size;
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, key + at, ASSAY_MIN(sizeof word, size - at));
        hash = assay_random_mix(hash ^ word);
    }
    return hash | UINT64_C(1) << 63;
}

static const uint8_t *key_of(const assay_map_entry *entry) {
    return entry->key_size > INLINE_KEY_SIZE ? entry->key.heap : entry->key.bytes;
}

static void free_key(assay_map_entry *entry) {
    if (entry->key_size > INLINE_KEY_SIZE)
        assay_free(entry->key.heap);
}

/// The entry that holds a key, or the vacant one where it would go.
static assay_map_entry *probe(const assay_map *map, uint64_t hash, const void *key, size_t size) {
    for (size_t at = hash;; at++) {
        assay_map_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (entry->hash == 0 || (entry->hash == hash && entry->key_size == size &&
                                 memcmp(key_of(entry), key, size) == 0))
            return entry;
    }
}

static assay_map_entry *find(const assay_map *map, const void *key, size_t size) {
    assay_map_entry *entry = map->count ? probe(map, hash_key(key, size), key, size) : NULL;
    return entry && entry->hash ? entry : NULL;
}

static bool grow(assay_map *map) {
    assay_map grown = {.count = map->count,
                       .capacity = ASSAY_MAX(map->capacity * 2, FIRST_CAPACITY)};
    grown.entries = assay_allocate(grown.capacity, sizeof *grown.entries);
    if (!grown.entries)
        return false;
    for (size_t at = 0; at < map->capacity; at++) {
        const assay_map_entry *entry = &map->entries[at];
        if (entry->hash)
            *probe(&grown, entry->hash, key_of(entry), entry->key_size) = *entry;
    }
    assay_free(map->entries);
    *map = grown;
    return true;
}

uint64_t *assay_map_find(const assay_map *map, const void *key, size_t key_size) {
    assay_map_entry *entry = find(map, key, key_size);
    return entry ? &entry->value : NULL;
}

bool assay_map_put(assay_map *map, const void *key, size_t key_size, uint64_t value) {
    if (map->count * 4 >= map->capacity * 3 && !grow(map))
        return false;
    const uint64_t hash = hash_key(key, key_size);
    assay_map_entry *entry = probe(map, hash, key, key_size);
    if (entry->hash == 0) {
        assay_map_entry added = {.hash = hash, .key_size = key_size};
        if (key_size <= INLINE_KEY_SIZE)
            memcpy(added.key.bytes, key, key_size);
        else
            added.key.heap = assay_copy_bytes(key, key_size);
        if (!key_of(&added))
            return false;
        *entry = added;
        map->count++;
    }
    entry->value = value;
    return true;
}

bool assay_map_remove(assay_map *map, const void *key, size_t key_size) {
    assay_map_entry *entry = find(map, key, key_size);
    if (!entry)
        return false;
    free_key(entry);
    // Pull back each later entry of the run whose probe passed over the hole.
    const size_t mask = map->capacity - 1;
    size_t hole = (size_t)(entry - map->entries);
    for (size_t at = (hole + 1) & mask; map->entries[at].hash; at = (at + 1) & mask) {
        if (((at - map->entries[at].hash) & mask) >= ((at - hole) & mask)) {
            map->entries[hole] = map->entries[at];
            hole = at;
        }
    }
    map->entries[hole] = (assay_map_entry){0};
    map->count--;
    return true;
}

void assay_map_free(assay_map *map) {
    for (size_t at = 0; at < map->capacity; at++)
        free_key(&map->entries[at]);
    assay_free(map->entries);
    *map = (assay_map){0};
}
