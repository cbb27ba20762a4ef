// Keeps a model of the scene's graph, so that every edit is one that the scene must accept.
//
// Each script has only some kinds of node and of edit. One with all of them would collect in every
// frame, and hide what goes wrong in a long life of a recording.
#include "script.h"

#include "support/test.h"

#include <stdio.h>

enum {
    MAX_NODES = 512,
    MAX_VIEWS = 4,
    MAX_DEPTH = 4,
    MAX_CHILDREN = 4,
    MAX_EDITS_A_FRAME = 3,
    NONE = -1,
    /// The nodes that the screen and the target show. Neither is ever destroyed.
    WORLD = 0,
    STUDIO = 1,
    ID_SIZE = 16,
};

static const double tick_seconds = 0.125;

typedef struct model_node {
    const node_kind *kind; ///< NULL once it is destroyed
    int parent, mask;
    bool shows_studio;
} model_node;

typedef struct model {
    grammar speaker;
    script_tally *tally;
    bool has_node_kind[MAX_KINDS], has_edit_kind[MAX_KINDS];
    model_node nodes[MAX_NODES];
    int node_count;
    bool is_open[MAX_VIEWS];
    double time;
    /// What the edit that is being made is about, and the values of their variables.
    int node, other, view;
    char node_id[ID_SIZE], other_id[ID_SIZE], view_id[ID_SIZE];
} model;

static uint32_t below(model *m, uint32_t bound) {
    return assay_random_below(&m->speaker.random, bound);
}

static bool one_in(model *m, uint32_t count) {
    return below(m, count) == 0;
}

static json_t *spell(model *m, const char *pattern) {
    return grammar_spell(&m->speaker, pattern);
}

/// Adds the keys of a pattern to an object.
static void extend(model *m, json_t *object, const char *pattern) {
    assert_int_equal(json_object_update_new(object, spell(m, pattern)), 0);
}

// The graph

/// Whether drawing `from` involves drawing `to`.
static bool needs(const model *m, int from, int to) {
    if (from == to)
        return true;
    for (int user = 0; user < m->node_count; user++) {
        const model_node *node = &m->nodes[user];
        const bool uses =
            user == m->nodes[to].parent || node->mask == to || (node->shows_studio && to == STUDIO);
        if (node->kind && uses && needs(m, from, user))
            return true;
    }
    return false;
}

static bool contains(const model *m, int ancestor, int node) {
    while (node != NONE && node != ancestor)
        node = m->nodes[node].parent;
    return node == ancestor;
}

static void destroy(model *m, int top) {
    for (int node = 0; node < m->node_count; node++) {
        if (contains(m, top, node))
            m->nodes[node].kind = NULL;
    }
}

static int pick_node(model *m) {
    int node;
    do
        node = (int)below(m, (uint32_t)m->node_count);
    while (!m->nodes[node].kind);
    return node;
}

// New nodes

static const node_kind *pick_node_kind(model *m, bool container) {
    for (;;) {
        const uint32_t index = below(m, MAX_KINDS);
        if (m->has_node_kind[index] &&
            container == (node_kinds[index].always && !node_kinds[index].changes)) {
            m->tally->nodes[index]++;
            return &node_kinds[index];
        }
    }
}

static json_t *make_node(model *m, const node_kind *kind, int parent) {
    m->nodes[m->node_count] = (model_node){kind, parent, NONE};
    json_t *object = spell(m, test_format("{'id': 'n%d', %s%s}", m->node_count++, kind->keys,
                                          kind->textured ? ", 'texture': $texture" : ""));
    if (parent != NONE)
        extend(m, object, "$pose");
    return object;
}

static json_t *make_subtree(model *m, int parent, int depth);

static void add_children(model *m, json_t *object, int node, uint32_t count, int depth) {
    json_t *children = json_array();
    for (; count > 0 && m->node_count < MAX_NODES; count--)
        json_array_append_new(children, make_subtree(m, node, depth + 1));
    json_object_set_new(object, "children", children);
}

static json_t *make_subtree(model *m, int parent, int depth) {
    const int node = m->node_count;
    const bool branches = below(m, 2 * MAX_DEPTH) >= (uint32_t)(MAX_DEPTH + depth - 1);
    const node_kind *kind = pick_node_kind(m, branches && !one_in(m, 5));
    json_t *object = make_node(m, kind, parent);
    if (branches && !json_object_get(object, "children"))
        add_children(m, object, node, 1 + below(m, MAX_CHILDREN), depth);
    return object;
}

// Edits

static bool move_under(model *m, int parent) {
    if (parent == NONE || m->node == m->other || needs(m, m->node, parent))
        return false;
    m->nodes[m->node].parent = parent;
    return true;
}

/// Makes an edit in the model, unless its rule forbids that.
static bool apply_rule(model *m, edit_rule rule) {
    model_node *node = &m->nodes[m->node];
    switch (rule) {
    case EDIT_CONTENT: return node->kind->changes != NULL;
    case EDIT_TEXTURE:
    case EDIT_SAMPLE:
        if (!node->kind->textured || (rule == EDIT_SAMPLE && needs(m, STUDIO, m->node)))
            return false;
        node->shows_studio = rule == EDIT_SAMPLE;
        return true;
    case EDIT_ADD: return m->node_count < MAX_NODES;
    case EDIT_REMOVE: node->parent = NONE; return true;
    case EDIT_DESTROY:
        if (contains(m, m->node, WORLD) || contains(m, m->node, STUDIO))
            return false;
        destroy(m, m->node);
        return true;
    case EDIT_REPARENT: return move_under(m, m->other);
    case EDIT_INSERT: return move_under(m, m->nodes[m->other].parent);
    case EDIT_MASK:
        if (needs(m, m->other, m->node))
            return false;
        node->mask = m->other;
        return true;
    case EDIT_UNMASK: node->mask = NONE; return true;
    case EDIT_VIEW: return m->is_open[m->view];
    case EDIT_OPEN:
    case EDIT_CLOSE:
        if (m->view == 0 || (rule == EDIT_CLOSE && !m->is_open[m->view]))
            return false;
        m->is_open[m->view] = rule == EDIT_OPEN;
        return true;
    case EDIT_TICK: m->time += tick_seconds; return true;
    case EDIT_ANY:
    case EDIT_CUE: break;
    }
    return true;
}

static const edit_kind *pick_edit_kind(model *m) {
    uint32_t total = 0;
    const edit_kind *picked = edit_kinds;
    for (const edit_kind *kind = edit_kinds; kind->name; kind++) {
        if (!m->has_edit_kind[kind - edit_kinds])
            continue;
        total += kind->weight;
        picked = below(m, total) < kind->weight ? kind : picked;
    }
    return picked;
}

/// Faults live where two edits meet, so the last one's node or its parent often comes again.
static void pick_subjects(model *m) {
    const model_node *last = &m->nodes[m->node];
    if (!last->kind || !one_in(m, 4))
        m->node = pick_node(m);
    else if (last->parent > STUDIO && one_in(m, 3))
        m->node = last->parent;
    m->other = pick_node(m);
    m->view = (int)below(m, MAX_VIEWS);
    snprintf(m->node_id, ID_SIZE, "n%d", m->node);
    snprintf(m->other_id, ID_SIZE, "n%d", m->other);
    snprintf(m->view_id, ID_SIZE, "v%d", m->view);
}

static json_t *spell_step(model *m, const edit_kind *kind) {
    if (kind->rule == EDIT_ADD)
        return json_pack("{s{so}}", "add", m->node_id, make_subtree(m, m->node, MAX_DEPTH / 2));
    if (kind->rule == EDIT_CONTENT)
        return spell(m, test_format("{'set': {'$node': {%s}}}", m->nodes[m->node].kind->changes));
    return spell(m, kind->pattern);
}

static void add_edit(model *m, json_t *entry, json_t *steps) {
    const int attempts = 8;
    const edit_kind *kind = pick_edit_kind(m);
    for (int attempt = 0; attempt < attempts; attempt++) {
        pick_subjects(m);
        if (!apply_rule(m, kind->rule))
            continue;
        m->tally->edits[kind - edit_kinds]++;
        if (kind->rule == EDIT_CUE)
            extend(m, entry, kind->pattern);
        else if (kind->rule != EDIT_TICK)
            json_array_append_new(steps, spell_step(m, kind));
        return;
    }
}

static json_t *make_entry(model *m) {
    json_t *entry = json_object(), *steps = json_array();
    for (uint32_t count = below(m, MAX_EDITS_A_FRAME + 1); count > 0; count--)
        add_edit(m, entry, steps);
    json_object_set_new(entry, "time", json_real(m->time));
    if (json_array_size(steps))
        json_object_set(entry, "steps", steps);
    json_decref(steps);
    return entry;
}

/// Seeds take turns at the kinds of node, so that a short run of them has every one.
static void choose_kinds(model *m, uint32_t seed) {
    uint32_t count = 0;
    for (; node_kinds[count].name; count++)
        m->has_node_kind[count] = one_in(m, 8) || node_kinds[count].always;
    m->has_node_kind[seed % count] = true;
    for (uint32_t index = 0; index < count; index++) {
        if (m->has_node_kind[index] && node_kinds[index].has_history)
            m->time = tick_seconds;
    }
    for (size_t index = 0; edit_kinds[index].name; index++)
        m->has_edit_kind[index] = one_in(m, 2);
}

json_t *script_write(uint32_t seed, uint32_t frames, script_tally *tally) {
    model m = {.speaker = {{assay_random_mix(seed)}, vocabulary_rules}, tally, .is_open = {true}};
    m.speaker.variables = (const grammar_rule[]){{"node", m.node_id},
                                                 {"other", m.other_id},
                                                 {"view", m.view_id},
                                                 {"source", TEST_SOURCE_DIR},
                                                 {NULL}};
    choose_kinds(&m, seed);
    json_t *script = spell(&m, "$file");
    json_t *world = make_node(&m, pick_node_kind(&m, true), NONE);
    json_t *studio = make_node(&m, pick_node_kind(&m, true), NONE);
    add_children(&m, world, WORLD, MAX_CHILDREN, 0);
    add_children(&m, studio, STUDIO, 1, MAX_DEPTH / 2);
    json_t *entries = json_array();
    for (uint32_t frame = 0; frame < frames; frame++)
        json_array_append_new(entries, make_entry(&m));
    json_object_update_new(script,
                           json_pack("{ss+ so s[o] so}", "comment", "The model test's script ",
                                     test_format("of seed %u.", seed), "root", world, "detached",
                                     studio, "frames", entries));
    return script;
}
