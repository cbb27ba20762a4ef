// Edits a scene's JSON as its author would, and holds the causes against the edit.
#include "scene_edits.h"

#include "assay/random.h"
#include "base/file.h"
#include "playing.h"

#include <stdlib.h>

/// The id that an edited node is given, to see where it ends up.
#define MARKER "marked!"

enum {
    MOST_TRIES_AN_EDIT = 12
};

bool scene_play(const char *path, const char *text, played_scene *played) {
    static assay_error error;
    static assay_driver driver;
    if (!driver.user)
        assert_ok(assay_fake_driver_open(&(fakegl_driver_desc){.threads = 1}, &driver), &error);
    *played = (played_scene){0};
    const assay_player_desc desc = {path, text, driver, cli_built_in_extensions, .error = &error};
    if (assay_player_open(&desc, &played->player) != ASSAY_OK)
        return false;
    for (const assay_played_frame *frame = NULL; !frame || !frame->checked;)
        if (assay_player_step(played->player, &frame) != ASSAY_OK)
            return false;
    assert_ok(assay_player_pixels(played->player, &played->image), &error);
    assert_ok(assay_player_draw_record(played->player, &played->record), &error);
    return true;
}

static bool play_json(const char *path, const json_t *scene, played_scene *played) {
    char *text = json_dumps(scene, 0);
    const bool is_played = scene_play(path, text, played);
    free(text);
    return is_played;
}

/// A node's object, and the list that it is in, if any.
typedef struct place {
    json_t *node, *siblings;
    size_t index;
} place;

typedef ASSAY_ARRAY(place) places;

static void list_nodes(json_t *list, places *found) {
    for (size_t at = 0; at < json_array_size(list); at++) {
        assert_true(ASSAY_PUSH(found, (place){json_array_get(list, at), list, at}));
        list_nodes(json_object_get(json_array_get(list, at), "children"), found);
    }
}

typedef struct edit {
    assay_random *random;
    json_t *scene;
    place at;
    const char *property;
    json_t *subjects[2];  ///< the nodes that it touches, or none...
    const char *resource; ///< ...and then how the group of its causes begins
    bool is_removal;      ///< the subject is taken out only after its place is known
} edit;

static uint32_t below(const edit *it, size_t bound) {
    return assay_random_below(it->random, (uint32_t)bound);
}

static json_t *random_color(const edit *it) {
    return json_sprintf("#%06x", below(it, 1 << 24));
}

static bool set(edit *it, json_t *object, const char *key, json_t *value) {
    it->property = key;
    return json_object_set_new(object, key, value) == 0;
}

static json_t *shifted(const edit *it, const json_t *pair) {
    const double x = json_number_value(json_is_array(pair) ? json_array_get(pair, 0) : pair),
                 y = json_number_value(json_is_array(pair) ? json_array_get(pair, 1) : pair);
    return json_pack("[ff]", x + 1 + below(it, 8), y - below(it, 4));
}

static bool move(edit *it) {
    return set(it, it->at.node, "position", shifted(it, json_object_get(it->at.node, "position")));
}

static bool restyle(edit *it) {
    static const char *const styles[][2] = {
        {"visible", "false"},
        {"rotation", "17"},
        {"scale", "[1.25, 0.75]"},
        {"skew", "[12, 0]"},
        {"z", "3"},
        {"opacity", "0.4"},
        {"blend", "\"screen\""},
        {"clip", "[2, 2, 9, 9]"},
        {"visible", "false"},
        {"filters", "[{\"type\": \"blur\", \"sigma\": 1.5}]"},
    };
    const char *const *style = styles[below(it, ASSAY_COUNT(styles))];
    return set(it, it->at.node, style[0], json_loads(style[1], JSON_DECODE_ANY, NULL));
}

static bool tint(edit *it) {
    return set(it, it->at.node, "tint", random_color(it));
}

static void *random_member(const edit *it, json_t *object) {
    void *member = json_object_iter(object);
    for (uint32_t skipped = below(it, json_object_size(object)); member && skipped > 0; skipped--)
        member = json_object_iter_next(object, member);
    return member;
}

/// Another value of the same shape, or NULL.
static json_t *mutated(const edit *it, json_t *value) {
    const char *text = json_string_value(value);
    if (json_is_number(value))
        return json_is_integer(value) ? json_integer(json_integer_value(value) + 1)
                                      : json_real(json_real_value(value) * 0.5);
    if (json_is_boolean(value))
        return json_boolean(json_is_false(value));
    if (text)
        return *text == '#' ? random_color(it) : json_sprintf("%.*s", (int)strlen(text) / 2, text);
    json_t *copy = json_deep_copy(value);
    void *member = random_member(it, copy);
    const size_t index = below(it, json_array_size(copy));
    if (member ? json_object_iter_set_new(copy, member, mutated(it, json_object_iter_value(member)))
               : !json_array_size(copy) ||
                     json_array_set_new(copy, index, mutated(it, json_array_get(copy, index)))) {
        json_decref(copy);
        return NULL;
    }
    return copy;
}

static bool mutate_member(edit *it, json_t *object) {
    void *member = random_member(it, object);
    const char *key = member ? test_format("%s", json_object_iter_key(member)) : "id";
    return !strstr(" id type children grid comment ", test_format(" %s ", key)) &&
           set(it, object, key, mutated(it, json_object_iter_value(member)));
}

static bool change_own_key(edit *it) {
    return mutate_member(it, it->at.node);
}

static bool remove_node(edit *it) {
    it->property = "removed";
    return it->is_removal = it->at.siblings;
}

static bool add_node(edit *it) {
    it->property = "added";
    it->subjects[0] =
        json_pack("{ss so s[ii] si}", "type", "sprite", "tint", random_color(it), "position",
                  below(it, 40), below(it, 40), "scale", 5 + below(it, 20));
    if (below(it, 2))
        json_object_set_new(it->subjects[0], "id", json_string("newcomer"));
    return json_array_insert_new(it->at.siblings, it->at.index, it->subjects[0]) == 0;
}

/// To pass one neighbour is also to be passed by it, and the scene does not say which happened.
static bool reorder(edit *it) {
    json_t *list = it->at.siblings;
    const size_t from = it->at.index, to = below(it, json_array_size(list));
    if (!list || to == from)
        return false;
    it->property = "order";
    if (to == from + 1 || from == to + 1)
        it->subjects[1] = json_array_get(list, to);
    else if (json_object_get(it->at.node, "grid"))
        return false; // its cells may outnumber all that it passes
    json_incref(it->at.node);
    return !json_array_remove(list, from) && !json_array_insert_new(list, to, it->at.node);
}

static bool change_resource(edit *it) {
    const char *noun = below(it, 3) ? "texture" : "material";
    json_t *section = json_object_get(it->scene, test_format("%ss", noun));
    void *member = random_member(it, section);
    it->resource = member ? test_format("%s \"%s\"", noun, json_object_iter_key(member)) : NULL;
    return member && mutate_member(it, json_object_iter_value(member));
}

static bool change_view(edit *it) {
    json_t *views = json_object_get(it->scene, "views");
    if (!views && !json_object_get(it->scene, "view"))
        json_object_set_new(it->scene, "view", json_object());
    json_t *view = views ? json_array_get(views, below(it, json_array_size(views)))
                         : json_object_get(it->scene, "view");
    it->resource = "view";
    return below(it, 2) ? mutate_member(it, view)
                        : set(it, view, "center", shifted(it, json_object_get(view, "center")));
}

static bool make_edit(edit *it) {
    static bool (*const kinds[])(edit *) = {
        move,           move,        tint,     restyle, restyle,         change_own_key,
        change_own_key, remove_node, add_node, reorder, change_resource, change_view};
    places nodes = {0};
    json_t *root = json_object_get(it->scene, "root");
    assert_true(!root || ASSAY_PUSH(&nodes, (place){root}));
    list_nodes(json_object_get(root, "children"), &nodes);
    const size_t attached = nodes.count;
    list_nodes(json_object_get(it->scene, "detached"), &nodes);
    const size_t chosen = below(it, nodes.count);
    it->at = nodes.count ? nodes.items[chosen] : (place){0};
    if (chosen >= attached && it->at.siblings == json_object_get(it->scene, "detached"))
        it->at.siblings = NULL;
    it->subjects[0] = it->at.node;
    ASSAY_ARRAY_FREE(&nodes);
    return kinds[below(it, ASSAY_COUNT(kinds))](it);
}

/// Adds "\nPATH\n" for each marked node, as the engine's own hierarchy has it.
static void find_marked(const assay_scene *scene, assay_node node, const char *path,
                        assay_text *paths) {
    const char *name = assay_node_name(scene, node);
    if (name && strncmp(name, MARKER, strlen(MARKER)) == 0)
        assay_text_format(paths, "\n%s\n", path);
    else if (name)
        path = name;
    uint32_t index = 0;
    for (assay_node child = assay_node_first_child(scene, node); child.id;
         child = assay_node_next_sibling(scene, child)) {
        char *below_it = assay_format("%s/%u", path, index++);
        find_marked(scene, child, below_it, paths);
        assay_free(below_it);
    }
}

static void find_paths(const char *path, json_t *scene, json_t *subject, assay_text *paths) {
    played_scene marked;
    json_object_set_new(subject, "id", json_string(MARKER));
    if (play_json(path, scene, &marked)) {
        const assay_scene_file *file = assay_player_file(marked.player);
        const assay_scene *nodes = assay_scene_file_scene(file);
        assay_node top = {0};
        for (const char *id = MARKER; !top.id && strlen(id) < 20; id = test_format("%s.0", id))
            top = assay_scene_file_node(file, id);
        while (assay_node_parent(nodes, top).id)
            top = assay_node_parent(nodes, top);
        find_marked(nodes, top, subject == json_object_get(scene, "root") ? "root" : "", paths);
    }
    assay_player_close(marked.player);
    json_object_del(subject, "id");
}

static bool is_subject(const edit *it, const char *paths, const json_t *causes, size_t index) {
    if (it->resource)
        return strstr(judge_member(causes, index, "group"), it->resource);
    const char *blamed = judge_member(causes, index, "node");
    for (size_t at = 0; at < ASSAY_COUNT(it->subjects); at++) {
        const char *id = json_string_value(json_object_get(it->subjects[at], "id"));
        const char *rest = id && !strncmp(blamed, id, strlen(id)) ? blamed + strlen(id) : NULL;
        if (rest && (!*rest || (*rest == '.' && !rest[strspn(rest, ".0123456789")])))
            return true;
    }
    return strstr(paths, test_format("\n%s\n", blamed));
}

static void hold_against(const edit *it, const char *path, const char *paths, const json_t *causes,
                         judge_tally *tally) {
    const char *property = judge_member(causes, 0, "property");
    const size_t length = strcspn(property, ".[");
    const bool is_right = is_subject(it, paths, causes, 0) && strlen(it->property) == length &&
                          strncmp(property, it->property, length) == 0;
    bool is_slander = false;
    for (size_t at = 0; at < json_array_size(causes); at++)
        is_slander |= !is_subject(it, paths, causes, at);
    const char *id = json_string_value(json_object_get(it->subjects[0], "id"));
    judge_count(tally, is_right, is_slander,
                test_format("%s of %.40s in %s", it->property,
                            it->resource ? it->resource
                            : id         ? id
                                         : paths,
                            path),
                causes);
}

static void try_edit(const char *path, const json_t *original, assay_random *random,
                     judge_tally *tally) {
    edit it = {random, json_deep_copy(original)};
    if (!make_edit(&it)) {
        json_decref(it.scene);
        return;
    }
    json_t *subject = json_incref(it.subjects[0]);
    if (it.is_removal)
        json_array_remove(it.at.siblings, it.at.index);
    played_scene edited;
    const json_t *causes =
        play_json(path, it.scene, &edited) ? judge_causes(edited.image, edited.record) : NULL;
    assay_player_close(edited.player);
    if (it.is_removal)
        json_array_insert(it.at.siblings, it.at.index, subject);
    assay_text paths = {0};
    for (size_t at = 0; causes && !it.resource && at < ASSAY_COUNT(it.subjects); at++)
        if (it.subjects[at] && !json_object_get(it.subjects[at], "id"))
            find_paths(path, it.scene, it.subjects[at], &paths);
    if (causes)
        hold_against(&it, path, assay_text_string(&paths), causes, tally);
    assay_text_free(&paths);
    json_decref(subject);
    json_decref(it.scene);
}

judge_tally scene_edits_run(uint64_t seed, size_t stride, uint32_t count) {
    static const char suffix[] = ".expected.json";
    assay_error error;
    assay_paths goldens = {0};
    assert_ok(assay_folder_list(TEST_SOURCE_DIR "/golden/scenes", suffix, &goldens, &error),
              &error);
    judge_tally tally = {0};
    for (size_t at = 0; at < goldens.count; at += stride) {
        const char *golden = goldens.items[at];
        const char *path = test_format("%.*s.json", (int)(strlen(golden) - strlen(suffix)), golden);
        json_t *scene;
        played_scene original;
        assert_ok(assay_json_load(path, &scene, &error), &error);
        assert_true(play_json(path, scene, &original));
        judge_store(original.image, original.record);
        assay_player_close(original.player);
        assay_random random = {seed << 32 | at};
        const uint32_t wanted = tally.edits + count;
        for (uint32_t tries = 0; tally.edits < wanted && tries < MOST_TRIES_AN_EDIT * count;
             tries++)
            try_edit(path, scene, &random, &tally);
        json_decref(scene);
    }
    assay_paths_free(&goldens);
    return tally;
}
