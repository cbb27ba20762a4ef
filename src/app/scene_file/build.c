// Makes nodes from their objects, and repeats them on grids.
#include "scene_file/scene_file.h"

#include "application.h"
#include "assay/random.h"
#include "nodes/nodes.h"

typedef struct grid {
    assay_vec2 count, step, jitter;
    bool centered;
    uint32_t seed;
    assay_value cycle;
} grid;

enum {
    MAX_JITTER = 1 << 20
};

static const assay_field grid_fields[] = {
    {ASSAY_FIELD(grid, count, VEC2), .required = true, .whole = true, .minimum = 1,
     .maximum = ASSAY_SCENE_FILE_MAX_NODES, .help = "Columns and rows."},
    {ASSAY_FIELD(grid, step, VEC2), .help = "From one column, and one row, to the next."},
    {ASSAY_FIELD(grid, centered, BOOL),
     .help = "Puts the grid's middle at `position`, and not its first cell."},
    {ASSAY_FIELD(grid, jitter, VEC2), .whole = true, .maximum = MAX_JITTER,
     .help = "Shifts each cell at random, by up to so many whole pixels either way."},
    {ASSAY_FIELD(grid, seed, UINT), .help = "For the jitter."},
    {ASSAY_FIELD(grid, cycle, VALUE), .json_schema = ASSAY_SHAPE("cycle"),
     .help = "For any key, the values that cells take in turn."},
    {0},
};

const assay_schema assay_grid_schema = {sizeof(grid), grid_fields};

/// One call of assay_file_add_node.
typedef struct builder {
    assay_scene_file *file;
    assay_text suffix;      ///< ".3.0": the cell in each grid around the node being made
    const char *unnamed_as; ///< the name of the outermost node, if it has no id
    assay_node last;
} builder;

static assay_status read_grid(assay_value value, grid *cells) {
    *cells = (grid){.count = {1, 1}};
    if (!assay_value_is_given(value))
        return ASSAY_OK;
    ASSAY_TRY(assay_value_read_object(value, &assay_grid_schema, cells));
    ASSAY_TRY(assay_value_allow_object(cells->cycle));
    ASSAY_FOR_EACH_VALUE(values, cells->cycle) {
        if (assay_value_kind_of(values) != ASSAY_VALUE_LIST || !assay_value_count(values))
            return assay_value_fail_expected(values, "a list of the values to take in turn");
    }
    return ASSAY_OK;
}

/// Counts what an object would make, so that too much is refused before any of it is made.
static assay_status count_nodes(assay_value object, uint32_t depth, double room, double *count) {
    if (depth > ASSAY_SCENE_FILE_MAX_DEPTH)
        return assay_value_fail(object, ASSAY_ERROR_LIMIT, "nodes are nested more than %d deep",
                                ASSAY_SCENE_FILE_MAX_DEPTH);
    grid cells;
    ASSAY_TRY(read_grid(assay_value_member(object, "grid"), &cells));
    double each = 1;
    ASSAY_FOR_EACH_VALUE(child, assay_value_member(object, "children")) {
        double below;
        ASSAY_TRY(count_nodes(child, depth + 1, room, &below));
        each += below;
    }
    *count = each * cells.count.x * cells.count.y;
    if (*count > room)
        return assay_value_fail(object, ASSAY_ERROR_LIMIT,
                                "%.0f nodes here take the scene past its limit of %d", *count,
                                ASSAY_SCENE_FILE_MAX_NODES);
    return ASSAY_OK;
}

static assay_status find_serializer(const assay_scene_file *file, assay_value object,
                                    const assay_serializer **serializer) {
    const assay_extension_set *set = &file->application->set;
    if (assay_value_kind_of(object) != ASSAY_VALUE_OBJECT)
        return assay_value_fail_expected(object, "a node, such as {\"type\": \"sprite\"}");
    const assay_value type = assay_value_member(object, "type");
    if (!assay_value_exists(type))
        return assay_value_fail(object, ASSAY_ERROR_FORMAT, "the key \"type\" is missing");
    const char *name;
    ASSAY_TRY(ASSAY_READ(type, STRING, &name));
    *serializer = assay_extension_set_serializer(set, name);
    if (*serializer)
        return ASSAY_OK;
    assay_vocabulary known = {.suggestion.typed = name};
    for (size_t i = 0; i < set->serializers.count; i++)
        assay_vocabulary_add(&known, set->serializers.items[i].type);
    return assay_value_fail_unknown(type, "node type", &known);
}

static assay_status create_named(builder *build, const assay_serializer *serializer,
                                 assay_value object, const char *id, assay_node parent) {
    assay_scene_file *file = build->file;
    if (id && !*id)
        return assay_value_fail_expected(assay_value_member(object, "id"), "a name");
    if (id && assay_scene_file_node(file, id).id)
        return assay_value_fail(assay_value_member(object, "id"), ASSAY_ERROR_CONFLICT,
                                "duplicate id \"%s\": another node has it", id);
    const assay_node_desc desc = {
        .name = id ? id : build->unnamed_as,
        .parent = parent,
        .retained = !strcmp(serializer->type, assay_retained_serializer.type),
    };
    build->unnamed_as = NULL;
    ASSAY_TRY(assay_value_blame(object, assay_node_create(file->scene, &desc, &build->last)));
    return assay_file_register_node(file, build->last, serializer, id);
}

static assay_status build_node(builder *build, assay_value object, assay_node parent);

static assay_status build_cell(builder *build, const assay_serializer *serializer,
                               assay_node_keys *keys, assay_value object, assay_node parent) {
    const char *suffix = assay_text_string(&build->suffix);
    char *id = keys->structure.id ? assay_format("%s%s", keys->structure.id, suffix) : NULL;
    const assay_status status = build->suffix.failed || (keys->structure.id && !id)
                                    ? assay_fail_memory(build->file->error)
                                    : create_named(build, serializer, object, id, parent);
    assay_free(id);
    ASSAY_TRY(status);

    const assay_node node = build->last;
    keys->parts[ASSAY_PART_PROPERTIES].touched = true;
    ASSAY_TRY(assay_file_apply_keys(build->file, node, keys, object, suffix));
    if (assay_value_is_given(keys->structure.children))
        ASSAY_TRY(assay_value_require(keys->structure.children, ASSAY_VALUE_LIST));
    ASSAY_FOR_EACH_VALUE(child, keys->structure.children) {
        ASSAY_TRY(build_node(build, child, node));
    }
    build->last = node;
    return ASSAY_OK;
}

static float cell_offset(uint32_t place, float count, float step, bool centered) {
    return ((float)place - (centered ? (count - 1) / 2 : 0)) * step;
}

static float jitter(assay_random *random, float reach) {
    return (float)assay_random_below(random, 2 * (uint32_t)reach + 1) - reach;
}

/// `properties` is room for a cell's own copy of them.
static assay_status build_grid(builder *build, const assay_serializer *serializer,
                               const assay_node_keys *shared, void *properties, assay_value object,
                               assay_node parent) {
    grid cells;
    ASSAY_TRY(read_grid(shared->structure.grid, &cells));
    assay_random random = {cells.seed};
    const size_t outer_length = build->suffix.length;
    const uint32_t columns = (uint32_t)cells.count.x;
    for (uint32_t i = 0; i < columns * (uint32_t)cells.count.y; i++) {
        assay_node_keys keys = *shared;
        memcpy(properties, shared->parts[ASSAY_PART_PROPERTIES].target, serializer->schema.size);
        assay_node_keys_bind(&keys, serializer, properties);
        ASSAY_FOR_EACH_VALUE(values, cells.cycle) {
            const assay_value turn = assay_value_item(values, i % assay_value_count(values));
            ASSAY_TRY(assay_parts_read_one(keys.parts, ASSAY_PART_STRUCTURE, values, turn));
        }
        assay_vec2 *position = &keys.placement.position;
        position->x += cell_offset(i % columns, cells.count.x, cells.step.x, cells.centered);
        position->y += cell_offset(i / columns, cells.count.y, cells.step.y, cells.centered);
        position->x += jitter(&random, cells.jitter.x);
        position->y += jitter(&random, cells.jitter.y);
        keys.parts[ASSAY_PART_PLACEMENT].touched = true;

        assay_text_format(&build->suffix, ".%u", i);
        ASSAY_TRY(build_cell(build, serializer, &keys, object, parent));
        build->suffix.data[build->suffix.length = outer_length] = '\0';
    }
    return ASSAY_OK;
}

static assay_status build_node(builder *build, assay_value object, assay_node parent) {
    const assay_serializer *serializer = NULL;
    ASSAY_TRY(find_serializer(build->file, object, &serializer));
    const size_t size = assay_align_up(serializer->schema.size + 1, _Alignof(max_align_t));
    char *properties = assay_allocate(2, size);
    if (!properties)
        return assay_fail_memory(build->file->error);
    assay_node_keys keys = {0};
    assay_node_keys_bind(&keys, serializer, properties);
    assay_status status = assay_parts_read(keys.parts, ASSAY_PART_COUNT, object);
    if (status == ASSAY_OK)
        status = assay_value_is_given(keys.structure.grid)
                     ? build_grid(build, serializer, &keys, properties + size, object, parent)
                     : build_cell(build, serializer, &keys, object, parent);
    assay_free(properties);
    return status;
}

static assay_status build_tree(builder *build, assay_value object, assay_node parent) {
    assay_scene_file *file = build->file;
    double count;
    const double room = (double)ASSAY_SCENE_FILE_MAX_NODES - assay_scene_node_count(file->scene);
    ASSAY_TRY(count_nodes(object, 1, room, &count));
    file->nodes.structure_revision++;
    const assay_status status = build_node(build, object, parent);
    assay_text_free(&build->suffix);
    return status;
}

assay_status assay_file_add_node(assay_scene_file *file, assay_value object, assay_node parent) {
    return build_tree(&(builder){file}, object, parent);
}

assay_status assay_file_add_root(assay_scene_file *file, assay_value object) {
    const assay_value repeated = assay_value_member(object, "grid");
    if (assay_value_is_given(repeated))
        return assay_value_fail(repeated, ASSAY_ERROR_FORMAT,
                                "there is only one root: put this node in a container");
    builder build = {.file = file, .unnamed_as = "root"};
    ASSAY_TRY(build_tree(&build, object, (assay_node){0}));
    file->root = build.last;
    const char *name = assay_node_name(file->scene, file->root);
    if (assay_scene_file_node(file, name).id)
        return ASSAY_OK;
    return assay_file_name_node(file, file->root, name);
}
