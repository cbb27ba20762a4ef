// Makes up timelines. Jansson passes NULL along, so a lack of memory only leaves parts out.
#include "timeline/timeline.h"

#include "assay/drawable.h"
#include "assay/random.h"
#include "picture.h"

#include "stage.json.h"

#include <stdio.h>

enum {
    GROUPS = 3,
    FIRST_NODES = 15,
    MAX_NODES = 32,
    ENTRIES = 22,
    /// Where some nodes lie, which only a far pan brings into view.
    FAR = 1000,
    /// Nodes keep this far from the view's edges, where a pixel beyond their bounds would be
    /// culled.
    MARGIN = 30,
};

typedef struct author {
    const assay_timeline_desc *desc;
    assay_random random;
    uint32_t node_count;
    bool is_gone[MAX_NODES], is_hidden[MAX_NODES];
    bool looks_far;
} author;

/// An id such as "n3".
typedef struct name {
    char text[sizeof "n4294967295"];
} name;

static name name_of(char kind, uint32_t index) {
    name made;
    snprintf(made.text, sizeof made.text, "%c%u", kind, index);
    return made;
}

static uint32_t below(author *by, uint32_t bound) {
    return assay_random_below(&by->random, bound);
}

static bool one_in(author *by, uint32_t count) {
    return !below(by, count);
}

#define PICK(by, list) (list)[below(by, ASSAY_COUNT(list))]

/// In eighths, which read well and are exact.
static double between(author *by, int low, int high) {
    return low + below(by, 8 * (uint32_t)(high - low) + 1) / 8.0;
}

static json_t *point(author *by, int low, int high, int shift) {
    const double x = between(by, low, high) + shift;
    return json_pack("[ff]", x, between(by, low, high));
}

static json_t *color(author *by) {
    static const char *const colors[] = {"#fff", "#f83", "#4cf", "#8f6", "#f4a8", "#ffe6", "#0000"};
    return json_string(PICK(by, colors));
}

static json_t *blend(author *by) {
    return json_string(assay_blend_name((assay_blend)below(by, ASSAY_BLEND_SCREEN + 1)));
}

static json_t *snap(author *by) {
    static const char *const modes[] = {"none", "position", "geometry"};
    return json_string(PICK(by, modes));
}

static json_t *scale(author *by) {
    static const double factors[] = {0.5, 0.75, 1, 1.25, -0.75};
    const double x = PICK(by, factors);
    return json_pack("[ff]", x, PICK(by, factors));
}

static json_t *position(author *by, bool is_far) {
    return point(by, MARGIN, ASSAY_PICTURE_SIDE - MARGIN, is_far ? FAR : 0);
}

static uint32_t pick_sample(author *by) {
    const assay_timeline_desc *desc = by->desc;
    const bool any_will_do = !desc->recordable || desc->plot == ASSAY_PLOT_REORDERED;
    uint32_t sample = below(by, desc->sample_count);
    while (!any_will_do && !(desc->recordable >> sample & 1))
        sample = (sample + 1) % desc->sample_count;
    return sample;
}

/// A sprite reads the shared rows, a text has rows of its own, and a shape has both.
static json_t *invent_node(author *by) {
    static const char *const neighbours[] = {"sprite", "text", "shape"};
    const uint32_t index = by->node_count++;
    const bool is_neighbour = index % 3 == 1;
    const char *renderer =
        is_neighbour ? neighbours[(by->desc->plot + index / 3 % 2) % ASSAY_COUNT(neighbours)]
                     : by->desc->renderer;
    json_t *node = json_pack("{ss ss ss}", "type", "sample", "id", name_of('n', index).text,
                             "renderer", renderer);
    json_object_set_new(node, "index", json_integer(is_neighbour ? 0 : pick_sample(by)));
    json_object_set_new(node, "texture", json_string(one_in(by, 2) ? "a" : "b"));
    json_object_set_new(node, "position", position(by, index % 5 == 4));
    if (one_in(by, 2))
        json_object_set_new(node, "scale", scale(by));
    if (one_in(by, 3))
        json_object_set_new(node, "rotation", json_integer(15 * below(by, 24)));
    if (one_in(by, 2))
        json_object_set_new(node, "tint", color(by));
    if (one_in(by, 2))
        json_object_set_new(node, "snap", snap(by));
    if (one_in(by, 5))
        json_object_set_new(node, "blend", blend(by));
    return node;
}

static json_t *invent_group(author *by, uint32_t index) {
    static const char *const effects[GROUPS] = {
        "{\"cache\": true}", "{\"clip\": [[10, 10], [90, 25], [40, 90]]}", "{\"opacity\": 0.75}"};
    const assay_plot plot = by->desc->plot;
    const bool is_retained =
        plot == ASSAY_PLOT_RETAINED ? index != 1 : plot != ASSAY_PLOT_CULLING && index == 1;
    json_t *group = json_pack("{ss ss}", "type", is_retained ? "retained" : "container", "id",
                              name_of('g', index).text);
    if (plot == ASSAY_PLOT_EFFECTS)
        json_object_update_new(group, json_loads(effects[index], 0, NULL));
    if (plot == ASSAY_PLOT_REORDERED)
        json_object_set_new(group, "sort_by_material", json_true());
    json_t *children = json_array();
    while (by->node_count < FIRST_NODES * (index + 1) / GROUPS)
        json_array_append_new(children, invent_node(by));
    json_object_set_new(group, "children", children);
    return group;
}

// Changes. Each gives an entry of the timeline, or a part of one.

static uint32_t pick_node(author *by) {
    uint32_t index = below(by, by->node_count);
    while (by->is_gone[index])
        index = (index + 1) % by->node_count;
    return index;
}

static json_t *set(name node, const char *key, json_t *value) {
    return json_pack("{s{s{so}}}", "set", node.text, key, value);
}

static json_t *move_node(author *by) {
    const name node = name_of('n', pick_node(by));
    switch (below(by, 4)) {
    case 0: return set(node, "rotation", json_integer(15 * below(by, 24)));
    case 1: return set(node, "scale", scale(by));
    default: return set(node, "position", position(by, one_in(by, 8)));
    }
}

static json_t *tint_node(author *by) {
    const name node = name_of('n', pick_node(by));
    return set(node, "tint", color(by));
}

static json_t *move_group(author *by) {
    const name group = name_of('g', below(by, GROUPS));
    switch (below(by, 3)) {
    case 0: return set(group, "rotation", json_real(between(by, -6, 6)));
    case 1: return set(group, "scale", json_real(one_in(by, 2) ? 0.875 : 1.125));
    default: return set(group, "position", point(by, -4, 4, 0));
    }
}

static json_t *move_view(author *by) {
    by->looks_far = !by->looks_far && one_in(by, 2);
    json_t *center =
        point(by, ASSAY_PICTURE_CENTER - 3, ASSAY_PICTURE_CENTER + 3, by->looks_far ? FAR : 0);
    const double zoom = one_in(by, 3) ? 0.75 : 1;
    return json_pack("{s{so sf si}}", "view", "center", center, "zoom", zoom, "rotation",
                     one_in(by, 3) ? 20 : 0);
}

static json_t *restyle_node(author *by) {
    const name node = name_of('n', pick_node(by));
    switch (below(by, by->desc->takes_materials ? 4 : 3)) {
    case 0: return set(node, "snap", snap(by));
    case 1: return set(node, "blend", blend(by));
    case 2: return set(node, "z", json_integer((int)below(by, 3) - 1));
    default: return set(node, "material", json_string("wash"));
    }
}

static json_t *restructure(author *by) {
    const uint32_t index = pick_node(by);
    const name node = name_of('n', index), group = name_of('g', below(by, GROUPS));
    switch (below(by, 4)) {
    case 0:
        by->is_hidden[index] = !by->is_hidden[index];
        return set(node, "visible", json_boolean(!by->is_hidden[index]));
    case 1: return json_pack("{s{ss}}", "reparent", node.text, group.text);
    case 2:
        // One node stays, so that there is always one to pick.
        by->is_gone[index] = index > 0;
        return index ? json_pack("{s[s]}", "destroy", node.text) : json_object();
    default:
        return by->node_count < MAX_NODES ? json_pack("{s{so}}", "add", group.text, invent_node(by))
                                          : json_object();
    }
}

static json_t *change_resource(author *by) {
    const char *texture = one_in(by, 2) ? "a" : "b";
    switch (below(by, 4)) {
    case 0: return json_pack("{s{s{sb}}}", "textures", texture, "flip_y", one_in(by, 2));
    case 1: return json_pack("{s{s{si}}}", "textures", texture, "size", 16 + 2 * below(by, 3));
    case 2: return json_pack("{s{s{s[so]}}}", "textures", texture, "colors", "#c62", color(by));
    default:
        return json_pack("{s{s{s{so}}}}", "materials", "wash", "uniforms", "wash_u_color",
                         color(by));
    }
}

static json_t *upset_driver(author *by) {
    enum {
        LATEST_CALL = 60
    };
    switch (below(by, 4)) {
    case 0: return json_pack("{sb}", "lose_context", true);
    case 1: return json_pack("{si}", "lose_context", 1 + below(by, LATEST_CALL));
    default: {
        json_t *entry = move_node(by);
        json_object_set_new(entry, "skip", json_true());
        return entry;
    }
    }
}

static json_t *invent_entry(author *by) {
    static json_t *(*const cheap[])(author *) = {move_node, move_node, tint_node, move_group,
                                                 move_view};
    static json_t *(*const costly[])(author *) = {restyle_node, restructure, restructure,
                                                  change_resource, upset_driver};
    // After a costly change it takes two still frames for batches to be replayed again.
    if (one_in(by, 3)) {
        json_t *entry = PICK(by, costly)(by);
        if (!one_in(by, 4))
            json_object_set_new(entry, "repeat", json_integer(3));
        return entry;
    }
    json_t *entry = json_object();
    for (uint32_t count = 1 + below(by, 3); count > 0; count--) {
        json_t *change = PICK(by, cheap)(by);
        json_object_update_recursive(entry, change);
        json_decref(change);
    }
    return entry;
}

json_t *assay_timeline_invent(const assay_timeline_desc *desc) {
    author by = {desc, {desc->seed}};
    json_t *scene = json_loads(stage_json, 0, NULL);
    if (desc->plot != ASSAY_PLOT_RETAINED)
        json_array_remove(json_object_get(scene, "views"), 1);
    json_t *groups = json_object_get(json_object_get(scene, "root"), "children");
    for (uint32_t i = 0; i < GROUPS; i++)
        json_array_append_new(groups, invent_group(&by, i));
    for (int i = 0; i < ENTRIES; i++)
        json_array_append_new(json_object_get(scene, "frames"), invent_entry(&by));
    return scene;
}
