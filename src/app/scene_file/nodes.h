/// The nodes of a scene file: making them, finding them, changing them and writing them.
#pragma once

#include "assay/scene_file.h"
#include "base/map.h"
#include "scene_file/node_keys.h"

/// What is kept for a node whose serializer has methods or properties that the scene does not hold.
typedef struct assay_instance {
    const assay_serializer *serializer;
    assay_node_context context;
    void *properties; ///< with room for a copy after them; NULL if they are the node's drawable
} assay_instance;

/// What the file knows of a node that it made.
typedef struct assay_node_record {
    assay_node node;
    const assay_serializer *serializer;
    assay_instance *instance; ///< or NULL
    bool has_scattered;       ///< a timeline has moved some of its children at random
} assay_node_record;

/// A `mask` that waits until the node that it names may exist.
typedef struct assay_pending_mask {
    assay_node node;
    assay_value id;
    const char *suffix; ///< of the grid cells around the node
} assay_pending_mask;

/// Zero is empty.
typedef struct assay_file_nodes {
    ASSAY_ARRAY(assay_node_record) records;  ///< by the nodes' slots
    ASSAY_ARRAY(assay_instance *) instances; ///< oldest first
    ASSAY_ARRAY(assay_pending_mask) pending_masks;
    assay_map by_id;
    assay_arena scratch;         ///< the properties of the node that is being set
    uint64_t structure_revision; ///< counts the changes that the file made to the hierarchy
} assay_file_nodes;

/// The keys of a grid.
extern const assay_schema assay_grid_schema;

/// Makes the node or nodes that an object describes, below `parent`, which may be zero.
/// Masks wait for assay_file_resolve_masks.
assay_status assay_file_add_node(assay_scene_file *file, assay_value object, assay_node parent);

/// Makes the file's root, which is called "root" unless it has an id.
assay_status assay_file_add_root(assay_scene_file *file, assay_value object);

/// Gives each node that waits for a mask the node that it named.
assay_status assay_file_resolve_masks(assay_scene_file *file);

/// Changes the keys of a node that an object holds.
assay_status assay_file_set_node(assay_scene_file *file, assay_node node, assay_value object);

/// Finds the node with an id, or fails at `place` with the nearest id.
assay_status assay_file_find_node(const assay_scene_file *file, const char *id, assay_value place,
                                  assay_node *node);

/// `assay_file_find_node` for an id that is a value.
assay_status assay_file_read_node_id(const assay_scene_file *file, assay_value id,
                                     assay_node *node);

/// Notes a new node under its id, which may be NULL, and starts its instance if it needs one.
assay_status assay_file_register_node(assay_scene_file *file, assay_node node,
                                      const assay_serializer *serializer, const char *id);

/// Makes `id` lead to a node.
assay_status assay_file_name_node(assay_scene_file *file, assay_node node, const char *id);

/// The record of a live node, or NULL if the file did not make it.
const assay_node_record *assay_file_record(const assay_scene_file *file, assay_node node);

/// The live node whose record is at an index, or zero.
assay_node assay_file_recorded_node(const assay_scene_file *file, size_t index);

/// Gives a node its touched keys, through the scene and its serializer.
assay_status assay_file_apply_keys(assay_scene_file *file, assay_node node, assay_node_keys *keys,
                                   assay_value object, const char *suffix);

/// Reads all keys of a node back, but for its structure. `properties` receives the serializer's.
void assay_file_fetch_keys(const assay_scene_file *file, assay_node node,
                           const assay_serializer *serializer, void *properties,
                           assay_node_keys *keys);

/// Releases the instances of nodes that have been destroyed.
void assay_file_sweep_instances(assay_scene_file *file);

/// Releases every instance, the latest first, and frees the tables.
void assay_file_free_nodes(assay_scene_file *file);
