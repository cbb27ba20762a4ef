// The tables of the keys that every node has, and their way into the scene and back.
#include "scene_file/node_keys.h"

#include "document/json_schema.h"

enum {
    MAX_BLUR_SIGMA = 1024,
    MAX_CACHE_RESOLUTION = 64,
    MIN_POLYGON_POINTS = 3,
};

static const assay_field structure_fields[] = {
    {ASSAY_FIELD(assay_structure_keys, type, STRING), .required = true,
     .help = "What the node is, and so which other keys it has."},
    {ASSAY_FIELD(assay_structure_keys, id, STRING),
     .help = "A name that is unique in the file, for timelines, masks, views and reports."},
    {ASSAY_FIELD(assay_structure_keys, children, VALUE), .json_schema = ASSAY_SHAPE("nodes"),
     .help = "Nodes, in paint order."},
    {ASSAY_FIELD(assay_structure_keys, grid, VALUE), .json_schema = ASSAY_SHAPE("grid"),
     .help = "Repeats the node on a grid."},
    {ASSAY_FIELD(assay_structure_keys, comment, STRING), .help = "Any text."},
    {0},
};

static const assay_field placement_fields[] = {
    {ASSAY_FIELD(assay_placement_keys, position, VEC2),
     .help = "Where the node's origin lies in its parent's space."},
    {ASSAY_FIELD(assay_placement_keys, scale, VEC2), .help = "A negative factor mirrors."},
    {ASSAY_FIELD(assay_placement_keys, rotation, FLOAT), .help = "Clockwise, in degrees."},
    {ASSAY_FIELD(assay_placement_keys, skew, VEC2), .minimum = -90, .maximum = 90,
     .help = "In degrees, as in CSS."},
    {ASSAY_FIELD(assay_placement_keys, tint, COLOR),
     .help = "Multiplies the node's own drawable. Children do not inherit it."},
    {ASSAY_FIELD(assay_placement_keys, z, INT),
     .help = "Among siblings, a higher one is painted later."},
    {ASSAY_FIELD(assay_placement_keys, visible, BOOL), .help = "False hides the subtree."},
    {ASSAY_FIELD(assay_placement_keys, snap, CHOICE),
     .choices = (const char *const[]){"none", "position", "geometry", NULL},
     .help = "Rounds the origin, or also upright edges, to device pixels."},
    {ASSAY_FIELD(assay_placement_keys, sort_by_material, BOOL),
     .help = "Lets the draws below the node be reordered, for fewer batches."},
    {0},
};

static const assay_placement_keys placement_defaults = {
    .scale = {1, 1},
    .tint = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX},
    .visible = true,
};

const char *const assay_blend_choices[] = {
    "normal",  "add",         "subtract",   "multiply",   "screen",     "overlay",    "darken",
    "lighten", "color-dodge", "color-burn", "hard-light", "soft-light", "difference", "exclusion",
    "hue",     "saturation",  "color",      "luminosity", NULL,
};
_Static_assert(ASSAY_COUNT(assay_blend_choices) == ASSAY_BLEND_LUMINOSITY + 2, "a name per mode");

static const assay_field look_fields[] = {
    {ASSAY_FIELD(assay_look_keys, blend, CHOICE), .choices = assay_blend_choices,
     .help = "How the node's drawable, or else its subtree, is combined with what is behind."},
    {ASSAY_FIELD(assay_look_keys, material, MATERIAL), .help = "The shaders of its drawable."},
    {0},
};

#define FILTER_FIELD(member, type, kind)                                                           \
    ASSAY_FIELD(assay_filter, member, type), .required = true, .only_for = 1 << ASSAY_FILTER_##kind

static const assay_field filter_fields[] = {
    {.key = "type",
     .type = ASSAY_FIELD_CHOICE,
     .offset = offsetof(assay_filter, kind),
     .choices = (const char *const[]){"blur", "color-matrix", "lut", "shader", NULL},
     .required = true},
    {FILTER_FIELD(sigma, FLOAT, BLUR), .maximum = MAX_BLUR_SIGMA,
     .help = "The standard deviation."},
    {FILTER_FIELD(matrix, FLOATS, COLOR_MATRIX), .length = 20,
     .help = "Four rows of r, g, b, a and offset."},
    {FILTER_FIELD(lut, TEXTURE, LUT), .help = "N slices of NxN, side by side."},
    {FILTER_FIELD(material, MATERIAL, SHADER), .help = "Its fragment stage is the filter."},
    {0},
};

const assay_schema assay_filter_schema = {sizeof(assay_filter), filter_fields};

#define EFFECT_FIELD(member, kind)                                                                 \
    .key = #member, .type = ASSAY_FIELD_##kind,                                                    \
    .offset = offsetof(assay_effect_keys, effects.member)

static const assay_field effect_fields[] = {
    {ASSAY_FIELD(assay_effect_keys, opacity, FLOAT), .maximum = 1,
     .help = "Fades the subtree as one picture."},
    {EFFECT_FIELD(filters, OBJECT), .schema = &assay_filter_schema, .is_list = true,
     .count_offset = offsetof(assay_effect_keys, effects.filter_count),
     .help = "Applied to the subtree, in order."},
    {EFFECT_FIELD(cache, BOOL), .help = "Draws the subtree to a texture, only when it changes."},
    {EFFECT_FIELD(cache_resolution, FLOAT), .maximum = MAX_CACHE_RESOLUTION,
     .help = "Texels of that texture to a unit."},
    {EFFECT_FIELD(mask_texture, TEXTURE), .help = "Shows the subtree as far as this is opaque."},
    {EFFECT_FIELD(mask_rect, RECT), .help = "Where that texture lies."},
    {0},
};

static const assay_effect_keys effect_defaults = {.opacity = 1};

static const assay_field parallax_fields[] = {
    {ASSAY_FIELD(assay_parallax, factor, VEC2), .required = true,
     .help = "1 scrolls with the world, and 0 stays on the screen."},
    {ASSAY_FIELD(assay_parallax, origin, VEC2),
     .help = "With the view's centre here, the subtree is not shifted."},
    {0},
};

const assay_schema assay_parallax_schema = {sizeof(assay_parallax), parallax_fields};

// clang-format off
#define LONE_KEY(name, shape, sentence) \
    &(const assay_schema){sizeof(assay_lone_key), (const assay_field[]){ \
        {name, ASSAY_FIELD_VALUE, .json_schema = ASSAY_SHAPE(shape), .help = (sentence)}, {0}}}
// clang-format on

const assay_schema *const assay_node_schemas[ASSAY_PART_COUNT] = {
    [ASSAY_PART_PLACEMENT] =
        &(const assay_schema){sizeof(assay_placement_keys), placement_fields, &placement_defaults},
    [ASSAY_PART_LOOK] = &(const assay_schema){sizeof(assay_look_keys), look_fields},
    [ASSAY_PART_EFFECTS] =
        &(const assay_schema){sizeof(assay_effect_keys), effect_fields, &effect_defaults},
    [ASSAY_PART_CLIP] = LONE_KEY("clip", "clip", "A rectangle, or the points of a polygon."),
    [ASSAY_PART_MASK] = LONE_KEY("mask", "id", "The id of the node whose alpha masks the subtree."),
    [ASSAY_PART_PARALLAX] =
        LONE_KEY("parallax", "parallax", "Makes the subtree follow the view in part."),
    [ASSAY_PART_STRUCTURE] = &(const assay_schema){sizeof(assay_structure_keys), structure_fields},
};

void assay_node_keys_bind(assay_node_keys *keys, const assay_serializer *serializer,
                          void *properties) {
    void *const targets[ASSAY_PART_COUNT] = {
        [ASSAY_PART_PLACEMENT] = &keys->placement, [ASSAY_PART_PROPERTIES] = properties,
        [ASSAY_PART_LOOK] = &keys->look,           [ASSAY_PART_EFFECTS] = &keys->effects,
        [ASSAY_PART_CLIP] = &keys->clip,           [ASSAY_PART_MASK] = &keys->mask,
        [ASSAY_PART_PARALLAX] = &keys->parallax,   [ASSAY_PART_STRUCTURE] = &keys->structure,
    };
    for (size_t i = 0; i < ASSAY_PART_COUNT; i++) {
        keys->parts[i].schema = assay_node_schemas[i] ? assay_node_schemas[i] : &serializer->schema;
        keys->parts[i].target = targets[i];
    }
}

bool assay_is_shared_node_key(const char *key) {
    for (size_t i = 0; i < ASSAY_PART_COUNT; i++) {
        if (assay_node_schemas[i] && assay_schema_find(assay_node_schemas[i], key))
            return true;
    }
    return false;
}

void assay_node_keys_fetch(assay_node_keys *keys, const assay_scene *scene, assay_node node) {
    keys->placement = (assay_placement_keys){
        .position = assay_node_position(scene, node),
        .scale = assay_node_scale(scene, node),
        .skew = assay_node_skew(scene, node),
        .rotation = assay_node_rotation(scene, node),
        .tint = assay_node_tint(scene, node),
        .z = assay_node_z(scene, node),
        .snap = assay_node_snap(scene, node),
        .visible = assay_node_visible(scene, node),
        .sort_by_material = assay_node_sorts_by_material(scene, node),
    };
    const assay_effects *effects = assay_node_effects(scene, node);
    keys->effects =
        effects ? (assay_effect_keys){*effects, 1 - effects->transparency} : effect_defaults;
}

assay_status assay_node_keys_place(const assay_placement_keys *keys, assay_scene *scene,
                                   assay_node node) {
    ASSAY_TRY(assay_node_set_position(scene, node, keys->position));
    ASSAY_TRY(assay_node_set_scale(scene, node, keys->scale));
    ASSAY_TRY(assay_node_set_skew(scene, node, keys->skew));
    ASSAY_TRY(assay_node_set_rotation(scene, node, keys->rotation));
    ASSAY_TRY(assay_node_set_tint(scene, node, keys->tint));
    ASSAY_TRY(assay_node_set_z(scene, node, keys->z));
    ASSAY_TRY(assay_node_set_snap(scene, node, keys->snap));
    ASSAY_TRY(assay_node_set_visible(scene, node, keys->visible));
    return assay_node_set_sort_by_material(scene, node, keys->sort_by_material);
}

static assay_status read_clip(assay_value clip, assay_effects *effects) {
    static const assay_field polygon = {
        ASSAY_LIST_FIELD(assay_effects, clip_points, clip_point_count, VEC2)};
    effects->clip = assay_value_is_given(clip);
    effects->clip_rect = (assay_rect){0};
    effects->clip_points = NULL;
    effects->clip_point_count = 0;
    if (!effects->clip)
        return ASSAY_OK;
    if (assay_value_kind_of(assay_value_item(clip, 0)) != ASSAY_VALUE_LIST)
        return ASSAY_READ(clip, RECT, &effects->clip_rect);
    if (assay_value_count(clip) < MIN_POLYGON_POINTS)
        return assay_value_fail(clip, ASSAY_ERROR_FORMAT, "a polygon needs at least %d points",
                                MIN_POLYGON_POINTS);
    return assay_value_read(clip, &polygon, effects);
}

static assay_status set_parallax(assay_value value, assay_scene *scene, assay_node node) {
    assay_parallax parallax;
    if (assay_value_is_given(value))
        ASSAY_TRY(assay_value_read_object(value, &assay_parallax_schema, &parallax));
    return assay_value_blame(
        value,
        assay_node_set_parallax(scene, node, assay_value_is_given(value) ? &parallax : NULL));
}

assay_status assay_node_keys_set_effects(const assay_node_keys *keys, assay_blend blend,
                                         assay_scene *scene, assay_node node, assay_value object) {
    const assay_part *parts = keys->parts;
    if (parts[ASSAY_PART_PARALLAX].touched)
        ASSAY_TRY(set_parallax(keys->parallax.value, scene, node));
    assay_effects effects = keys->effects.effects;
    const bool unmasked = parts[ASSAY_PART_MASK].touched && !assay_value_is_given(keys->mask.value);
    if (!parts[ASSAY_PART_EFFECTS].touched && !parts[ASSAY_PART_CLIP].touched && !unmasked &&
        blend == effects.blend)
        return ASSAY_OK;
    effects.blend = blend;
    effects.transparency = 1 - keys->effects.opacity;
    if (unmasked)
        effects.mask = (assay_node){0};
    if (parts[ASSAY_PART_CLIP].touched)
        ASSAY_TRY(read_clip(keys->clip.value, &effects));
    return assay_value_blame(object, assay_node_set_effects(scene, node, &effects));
}
