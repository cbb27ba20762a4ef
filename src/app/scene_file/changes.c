// Makes the changes that a timeline's entries describe.
#include "scene_file/scene_file.h"

#include "assay/random.h"
#include "base/weights.h"

/// Changes the node that a member's key names, by that member's value.
typedef assay_status node_change(assay_scene_file *file, assay_node node, assay_value value);

static assay_status change_each(assay_scene_file *file, assay_value by_id, node_change *change) {
    ASSAY_TRY(assay_value_allow_object(by_id));
    ASSAY_FOR_EACH_VALUE(entry, by_id) {
        assay_node node;
        ASSAY_TRY(assay_file_find_node(file, entry.key, entry, &node));
        ASSAY_TRY(change(file, node, entry));
    }
    return ASSAY_OK;
}

static assay_status add_children(assay_scene_file *file, assay_node parent, assay_value nodes) {
    if (assay_value_kind_of(nodes) != ASSAY_VALUE_LIST)
        return assay_file_add_node(file, nodes, parent);
    ASSAY_FOR_EACH_VALUE(object, nodes) {
        ASSAY_TRY(assay_file_add_node(file, object, parent));
    }
    return ASSAY_OK;
}

static const assay_field sibling_fields[] = {
    {"before", ASSAY_FIELD_VALUE, .required = true, .json_schema = ASSAY_SHAPE("id"),
     .help = "The node that it is painted just before."},
    {0},
};

const assay_schema assay_sibling_schema = {sizeof(assay_value), sibling_fields};

static assay_status reparent(assay_scene_file *file, assay_node node, assay_value where) {
    const bool names_sibling = assay_value_kind_of(where) == ASSAY_VALUE_OBJECT;
    assay_value id = where;
    if (names_sibling)
        ASSAY_TRY(assay_value_read_object(where, &assay_sibling_schema, &id));
    assay_node other;
    ASSAY_TRY(assay_file_read_node_id(file, id, &other));
    file->nodes.structure_revision++;
    return assay_value_blame(where, names_sibling
                                        ? assay_node_insert_before(file->scene, other, node)
                                        : assay_node_add_child(file->scene, other, node));
}

/// Removes or destroys the node with one id, or each node of a list.
static assay_status take_away(assay_scene_file *file, assay_value ids,
                              assay_status (*take)(assay_scene *, assay_node)) {
    if (!assay_value_is_given(ids))
        return ASSAY_OK;
    const bool is_list = assay_value_kind_of(ids) == ASSAY_VALUE_LIST;
    for (size_t i = 0; i < (is_list ? assay_value_count(ids) : 1); i++) {
        const assay_value id = is_list ? assay_value_item(ids, i) : ids;
        assay_node node;
        ASSAY_TRY(assay_file_read_node_id(file, id, &node));
        file->nodes.structure_revision++;
        ASSAY_TRY(assay_value_blame(id, take(file->scene, node)));
    }
    return ASSAY_OK;
}

static assay_status make_steps(assay_scene_file *file, assay_value steps) {
    if (assay_value_is_given(steps))
        ASSAY_TRY(assay_value_require(steps, ASSAY_VALUE_LIST));
    ASSAY_FOR_EACH_VALUE(step, steps) {
        assay_changes changes;
        ASSAY_TRY(assay_value_read_object(step, &assay_changes_schema, &changes));
        ASSAY_TRY(assay_file_change(file, &changes));
        ASSAY_TRY(assay_file_animate(file, &changes));
    }
    return ASSAY_OK;
}

assay_status assay_file_change(assay_scene_file *file, const assay_changes *changes) {
    file->nodes.pending_masks.count = 0;
    if (changes->size.x != 0)
        assay_file_resize(file, changes->size);
    if (assay_value_is_given(changes->clear))
        ASSAY_TRY(ASSAY_READ(changes->clear, COLOR, &file->keys.clear));
    ASSAY_TRY(assay_file_change_textures(file, changes->textures));
    ASSAY_TRY(assay_file_change_materials(file, changes->materials));
    ASSAY_TRY(change_each(file, changes->add, add_children));
    ASSAY_TRY(change_each(file, changes->reparent, reparent));
    ASSAY_TRY(change_each(file, changes->set, assay_file_set_node));
    ASSAY_TRY(assay_file_resolve_masks(file));
    ASSAY_TRY(take_away(file, changes->remove, assay_node_remove));
    ASSAY_TRY(take_away(file, changes->destroy, assay_node_destroy));
    ASSAY_TRY(assay_file_change_first_view(file, changes->view));
    ASSAY_TRY(assay_file_change_views(file, changes->views));
    return make_steps(file, changes->steps);
}

static assay_status shift(assay_scene *scene, assay_node node, assay_vec2 by) {
    const assay_vec2 position = assay_node_position(scene, node);
    return assay_node_set_position(scene, node, (assay_vec2){position.x + by.x, position.y + by.y});
}

static assay_status move(assay_scene_file *file, assay_node node, assay_value value) {
    assay_vec2 by;
    ASSAY_TRY(ASSAY_READ(value, VEC2, &by));
    return assay_value_blame(value, shift(file->scene, node, by));
}

typedef struct scattering {
    double share;
    uint32_t distance, seed;
} scattering;

static const assay_field scatter_fields[] = {
    {ASSAY_FIELD(scattering, share, DOUBLE), .required = true, .maximum = 1,
     .help = "The share of the children that move in each frame, from 0 to 1."},
    {ASSAY_FIELD(scattering, distance, UINT), .minimum = 1, .maximum = ASSAY_SCENE_FILE_MAX_SIDE,
     .help = "The most whole pixels that one moves along an axis."},
    {ASSAY_FIELD(scattering, seed, UINT)},
    {0},
};

const assay_schema assay_scatter_schema = {sizeof(scattering), scatter_fields,
                                           &(const scattering){.distance = 4}};

/// The children are listed once for as long as the hierarchy holds, so that a frame costs only
/// those that move. NULL without memory.
static assay_scatter_group *scatter_group_of(assay_scene_file *file, assay_node parent) {
    assay_timeline *timeline = &file->timeline;
    size_t index = 0;
    while (index < timeline->scatter_groups.count &&
           timeline->scatter_groups.items[index].parent.id != parent.id)
        index++;
    if (index == timeline->scatter_groups.count &&
        !ASSAY_PUSH(&timeline->scatter_groups, (assay_scatter_group){.parent = parent}))
        return NULL;
    assay_scatter_group *group = &timeline->scatter_groups.items[index];
    if (group->structure_revision == file->nodes.structure_revision)
        return group;
    group->children.count = 0;
    for (assay_node child = assay_node_first_child(file->scene, parent); child.id;
         child = assay_node_next_sibling(file->scene, child)) {
        if (!ASSAY_PUSH(&group->children, child))
            return NULL;
    }
    group->structure_revision = file->nodes.structure_revision;
    return group;
}

/// Any whole offset within `distance` on both axes, but never none.
static assay_vec2 random_offset(assay_random *random, uint32_t distance) {
    const uint32_t side = 2 * distance + 1, cells = side * side;
    uint32_t cell = assay_random_below(random, cells - 1);
    cell += cell >= cells / 2;
    const uint32_t column = cell % side, row = cell / side;
    return (assay_vec2){(float)column - (float)distance, (float)row - (float)distance};
}

static assay_status scatter(assay_scene_file *file, assay_node parent, assay_value value) {
    scattering keys;
    ASSAY_TRY(assay_value_read_object(value, &assay_scatter_schema, &keys));
    const assay_scatter_group *group = scatter_group_of(file, parent);
    if (!group)
        return assay_fail_memory(file->error);
    ((assay_node_record *)assay_file_record(file, parent))->has_scattered = true;
    assay_node *children = group->children.items;
    const uint32_t count = (uint32_t)group->children.count;
    const uint32_t rounded = (uint32_t)(2 * keys.share * count + 1) / 2;
    const uint32_t moving = ASSAY_CLAMP(rounded, (uint32_t)(keys.share > 0), count);
    assay_work_add(assay_resources_work(file->resources), ASSAY_WORK_EDIT,
                   (uint64_t)moving * ASSAY_WEIGHT_SCATTER);
    assay_random random = {assay_random_mix((uint64_t)keys.seed << 32 ^ file->clock.frame)};
    for (uint32_t i = 0; i < moving; i++) {
        // The start of a Fisher-Yates shuffle, which picks no child twice. All need no picking.
        const uint32_t pick = moving == count ? i : i + assay_random_below(&random, count - i);
        const assay_node child = children[pick];
        children[pick] = children[i];
        children[i] = child;
        ASSAY_TRY(assay_value_blame(
            value, shift(file->scene, child, random_offset(&random, keys.distance))));
    }
    return ASSAY_OK;
}

assay_status assay_file_animate(assay_scene_file *file, const assay_changes *changes) {
    ASSAY_TRY(change_each(file, changes->move, move));
    ASSAY_TRY(change_each(file, changes->scatter, scatter));
    return assay_file_pan(file, changes->pan);
}
