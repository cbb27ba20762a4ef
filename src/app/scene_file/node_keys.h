/// The keys that every node has, in the groups in which they reach the scene.
#pragma once

#include "assay/scene_effects.h"
#include "assay/serializer.h"
#include "document/document.h"

/// What is fixed when a node is made.
typedef struct assay_structure_keys {
    const char *type, *id, *comment;
    assay_value children, grid;
} assay_structure_keys;

/// Where a node is, and how it is shown.
typedef struct assay_placement_keys {
    assay_vec2 position, scale, skew;
    float rotation;
    assay_color tint;
    int32_t z;
    assay_snap snap;
    bool visible, sort_by_material;
} assay_placement_keys;

/// What goes to the drawable, if the node has one.
typedef struct assay_look_keys {
    assay_material material;
    assay_blend blend;
} assay_look_keys;

/// The effects that are plain data.
typedef struct assay_effect_keys {
    assay_effects effects;
    float opacity;
} assay_effect_keys;

/// The keys that take more than a table to read. Each is a group, since each may be absent or null.
typedef struct assay_lone_key {
    assay_value value;
} assay_lone_key;

/// The groups, as positions among a node's parts. A `set` takes all but the last.
typedef enum assay_node_part {
    ASSAY_PART_PLACEMENT,
    ASSAY_PART_PROPERTIES, ///< the serializer's own
    ASSAY_PART_LOOK,
    ASSAY_PART_EFFECTS,
    ASSAY_PART_CLIP,
    ASSAY_PART_MASK,
    ASSAY_PART_PARALLAX,
    ASSAY_PART_STRUCTURE,
    ASSAY_PART_COUNT,
} assay_node_part;

/// The schema of each group; NULL for the properties.
extern const assay_schema *const assay_node_schemas[ASSAY_PART_COUNT];

/// The names of the blend modes, as a field's choices.
extern const char *const assay_blend_choices[];

/// The keys of a parallax.
extern const assay_schema assay_parallax_schema;

/// All keys of one node.
typedef struct assay_node_keys {
    assay_placement_keys placement;
    assay_look_keys look;
    assay_effect_keys effects;
    assay_lone_key clip, mask, parallax;
    assay_structure_keys structure;
    assay_part parts[ASSAY_PART_COUNT];
} assay_node_keys;

/// Points the parts at their groups, and at the serializer's `properties`. `touched` is kept.
void assay_node_keys_bind(assay_node_keys *keys, const assay_serializer *serializer,
                          void *properties);

/// Whether every node has this key.
bool assay_is_shared_node_key(const char *key);

/// Reads a node's placement and effects back from the scene.
void assay_node_keys_fetch(assay_node_keys *keys, const assay_scene *scene, assay_node node);

/// Gives a node its placement.
assay_status assay_node_keys_place(const assay_placement_keys *keys, assay_scene *scene,
                                   assay_node node);

/// Gives a node its effects, clip and parallax, but no new mask. `blend` is the subtree's.
assay_status assay_node_keys_set_effects(const assay_node_keys *keys, assay_blend blend,
                                         assay_scene *scene, assay_node node, assay_value object);

/// The keys of a filter.
extern const assay_schema assay_filter_schema;
