// Shrinks a scene: whatever can be taken out while it still fails, is.
#include "timeline/timeline.h"

enum {
    /// Each test plays the scene twice, so this bounds the time.
    MAX_TESTS = 90
};

typedef struct shrinker {
    json_t *scene;
    assay_scene_test *still_fails;
    void *user;
    uint32_t tests;
} shrinker;

static bool holds(shrinker *run) {
    return run->tests++ < MAX_TESTS && run->still_fails(run->scene, run->user);
}

static bool try_without_items(shrinker *run, json_t *list, size_t first, size_t count) {
    json_t *whole = json_copy(list);
    for (size_t i = 0; whole && i < count; i++)
        json_array_remove(list, first);
    const bool is_smaller = whole && holds(run);
    if (whole && !is_smaller) {
        json_array_clear(list);
        json_array_extend(list, whole);
    }
    json_decref(whole);
    return is_smaller;
}

/// Tries large runs first, and from the end, since later items may name what earlier ones make.
static void thin_list(shrinker *run, json_t *list) {
    for (size_t run_length = json_array_size(list); run_length > 0; run_length /= 2) {
        for (size_t end = json_array_size(list); end >= run_length; end -= run_length)
            try_without_items(run, list, end - run_length, run_length);
    }
}

static bool is_needed(const char *key) {
    static const char *const keys[] = {"type", "id", "renderer", "texture", "children", "position"};
    for (size_t i = 0; i < ASSAY_COUNT(keys); i++) {
        if (!strcmp(key, keys[i]))
            return true;
    }
    return false;
}

/// The object is refilled for each test, so that its keys keep their order.
static void thin_object(shrinker *run, json_t *object) {
    json_t *kept = json_copy(object), *keys = json_copy(object), *value;
    const char *key;
    json_object_foreach(keys, key, value) {
        if (!kept || is_needed(key))
            continue;
        json_object_del(object, key);
        if (holds(run))
            json_object_del(kept, key);
        json_object_clear(object);
        json_object_update(object, kept);
    }
    json_decref(kept);
    json_decref(keys);
}

static void thin_entry(shrinker *run, json_t *entry) {
    if (json_object_size(entry) > 1)
        thin_object(run, entry);
    json_t *nodes = json_object_get(entry, "set");
    if (json_object_size(nodes) > 1)
        thin_object(run, nodes);
}

static void thin_tree(shrinker *run, json_t *node) {
    json_t *children = json_object_get(node, "children");
    thin_list(run, children);
    for (size_t i = 0; i < json_array_size(children); i++)
        thin_tree(run, json_array_get(children, i));
}

static void thin_nodes(shrinker *run, json_t *node) {
    json_t *children = json_object_get(node, "children");
    thin_object(run, node);
    for (size_t i = 0; i < json_array_size(children); i++)
        thin_nodes(run, json_array_get(children, i));
}

static void try_without_key(shrinker *run, json_t *object, const char *key) {
    json_t *value = json_incref(json_object_get(object, key));
    json_object_del(object, key);
    if (value && !holds(run))
        json_object_set(object, key, value);
    json_decref(value);
}

void assay_timeline_shrink(json_t *scene, assay_scene_test *still_fails, void *user) {
    shrinker run = {scene, still_fails, user};
    json_t *frames = json_object_get(scene, "frames"), *root = json_object_get(scene, "root");
    thin_list(&run, frames);
    for (size_t i = 0; i < json_array_size(frames); i++)
        thin_entry(&run, json_array_get(frames, i));
    thin_tree(&run, root);
    try_without_key(&run, scene, "materials");
    try_without_key(&run, scene, "views");
    thin_object(&run, json_object_get(scene, "textures"));
    thin_nodes(&run, root);
}
