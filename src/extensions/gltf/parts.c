// The meshes of a glTF scene, as parts: with their joints, their instances and their morph weights.
#include "gltf.h"

#include "model/space.h"

/// A run of the file's joints, or of a mesh's parts.
typedef struct run {
    bool is_read;
    uint32_t first, count;
} run;

typedef struct part_reader {
    assay_gltf *file;
    run *skins;
    run *meshes; ///< two for each: rigid, and skinned
    ASSAY_ARRAY(assay_model_part) mesh_parts;
} part_reader;

/// The copies of a node's mesh. An attribute has no `floats` if it is absent.
typedef struct instances {
    uint32_t count;
    assay_gltf_accessor translations, rotations, scales;
} instances;

static assay_status read_skin(part_reader *reader, assay_value index, run *joints) {
    assay_gltf *file = reader->file;
    assay_value skin;
    ASSAY_TRY(assay_gltf_follow(index, assay_gltf_list(file, "skins"), &skin));
    *joints = reader->skins[skin.index];
    if (joints->is_read)
        return ASSAY_OK;

    const assay_value list = assay_value_member(skin, "joints"),
                      binds = assay_value_member(skin, "inverseBindMatrices");
    ASSAY_TRY(assay_value_require(list, ASSAY_VALUE_LIST));
    *joints = reader->skins[skin.index] =
        (run){true, (uint32_t)file->joints.count, (uint32_t)assay_value_count(list)};
    assay_gltf_accessor matrices = {0};
    if (assay_gltf_given(binds))
        ASSAY_TRY(assay_gltf_unpack(file, binds, (assay_gltf_shape){16, 16}, &matrices));
    if (matrices.floats && matrices.count < joints->count)
        return assay_value_fail(binds, ASSAY_ERROR_FORMAT, "there are %u matrices for %u joints",
                                matrices.count, joints->count);
    ASSAY_FOR_EACH_VALUE(each, list) {
        assay_value node;
        ASSAY_TRY(assay_gltf_follow(each, assay_gltf_list(file, "nodes"), &node));
        const assay_mat4 bind = matrices.floats ? ((const assay_mat4 *)matrices.floats)[each.index]
                                                : assay_mat4_identity();
        if (!ASSAY_PUSH(&file->joints, (assay_joint){file->nodes[node.index].bone, bind}))
            return assay_fail_memory(file->source->error);
    }
    return ASSAY_OK;
}

static assay_status read_mesh(part_reader *reader, assay_value mesh, bool is_skinned, run *parts) {
    run *known = &reader->meshes[mesh.index * 2 + is_skinned];
    if (!known->is_read) {
        const assay_value primitives = assay_value_member(mesh, "primitives");
        ASSAY_TRY(assay_value_require(primitives, ASSAY_VALUE_LIST));
        *known = (run){true, (uint32_t)reader->mesh_parts.count};
        ASSAY_FOR_EACH_VALUE(primitive, primitives) {
            assay_model_part part;
            bool has_part;
            ASSAY_TRY(assay_gltf_primitive(reader->file, primitive, is_skinned, &part, &has_part));
            if (has_part && !ASSAY_PUSH(&reader->mesh_parts, part))
                return assay_fail_memory(reader->file->source->error);
            known->count += has_part;
        }
    }
    *parts = *known;
    return ASSAY_OK;
}

/// Gives a node a weight for each target of its mesh: its own, or else the mesh's, or else 0.
static assay_status add_morphs(const part_reader *reader, assay_value node, assay_value mesh,
                               run parts) {
    assay_gltf *file = reader->file;
    assay_gltf_node *known = &file->nodes[node.index];
    known->first_morph = (uint32_t)file->morph_weights.count;
    for (uint32_t at = parts.first; at < parts.first + parts.count; at++)
        known->morph_count =
            ASSAY_MAX(known->morph_count,
                      file->geometries.items[reader->mesh_parts.items[at].geometry].target_count);
    if (file->morph_weights.count + known->morph_count > ASSAY_MODEL_MAX_PARTS)
        return assay_value_fail(node, ASSAY_ERROR_LIMIT,
                                "the model has more than the limit of %d morph weights",
                                ASSAY_MODEL_MAX_PARTS);
    const assay_value own = assay_value_member(node, "weights"),
                      weights = assay_gltf_given(own) ? own : assay_value_member(mesh, "weights"),
                      names = assay_value_member(assay_value_member(mesh, "extras"), "targetNames");
    for (uint32_t at = 0; at < known->morph_count; at++) {
        float weight = 0;
        const char *name = NULL;
        ASSAY_TRY(assay_value_read(assay_value_item(weights, at),
                                   &(const assay_field){.type = ASSAY_FIELD_FLOAT}, &weight));
        if (assay_value_kind_of(assay_value_item(names, at)) == ASSAY_VALUE_STRING)
            ASSAY_TRY(ASSAY_READ(assay_value_item(names, at), STRING, &name));
        ASSAY_TRY(assay_gltf_charge(file, node, name ? strlen(name) : 0, 1));
        if (!ASSAY_PUSH(&file->morph_weights, weight) || !ASSAY_PUSH(&file->morph_names, name))
            return assay_fail_memory(file->source->error);
    }
    return ASSAY_OK;
}

static assay_status read_instances(assay_gltf *file, assay_value node, instances *read) {
    const assay_value extension = assay_gltf_extension(node, "EXT_mesh_gpu_instancing"),
                      attributes = assay_value_member(extension, "attributes");
    *read = (instances){1};
    if (assay_value_count(attributes) == 0)
        return ASSAY_OK;
    if (assay_gltf_given(assay_value_member(node, "skin")))
        return assay_value_fail(extension, ASSAY_ERROR_UNSUPPORTED,
                                "EXT_mesh_gpu_instancing of a skinned mesh is not supported");
    assay_value first;
    ASSAY_TRY(assay_gltf_follow(assay_value_first(attributes), assay_gltf_list(file, "accessors"),
                                &first));
    ASSAY_TRY(ASSAY_READ(assay_value_member(first, "count"), UINT, &read->count));
    ASSAY_TRY(assay_gltf_attribute(file, attributes, "TRANSLATION",
                                   (assay_gltf_shape){3, 3, read->count}, &read->translations));
    ASSAY_TRY(assay_gltf_attribute(file, attributes, "ROTATION",
                                   (assay_gltf_shape){4, 4, read->count}, &read->rotations));
    return assay_gltf_attribute(file, attributes, "SCALE", (assay_gltf_shape){3, 3, read->count},
                                &read->scales);
}

static assay_mat4 instance_matrix(const instances *copies, uint32_t at) {
    assay_trs transform = assay_trs_identity();
    if (copies->translations.floats)
        transform.translation = ((const assay_vec3 *)copies->translations.floats)[at];
    if (copies->rotations.floats)
        transform.rotation =
            assay_quaternion_normalize(((const assay_quaternion *)copies->rotations.floats)[at]);
    if (copies->scales.floats)
        transform.scale = ((const assay_vec3 *)copies->scales.floats)[at];
    return assay_trs_matrix(&transform);
}

/// A skinned primitive follows its skin and ignores its node; any other follows the node.
static assay_status add_copy(const part_reader *reader, const assay_gltf_node *node, run parts,
                             run skin, assay_mat4 place) {
    assay_gltf *file = reader->file;
    run own = {0};
    for (uint32_t at = parts.first; at < parts.first + parts.count; at++) {
        assay_model_part part = reader->mesh_parts.items[at];
        const bool is_skinned = file->geometries.items[part.geometry].joints != NULL;
        if (!is_skinned && !own.is_read) {
            own = (run){true, (uint32_t)file->joints.count, 1};
            if (!ASSAY_PUSH(&file->joints, (assay_joint){node->bone, place}))
                return assay_fail_memory(file->source->error);
        }
        part.first_joint = (is_skinned ? skin : own).first;
        part.joint_count = (is_skinned ? skin : own).count;
        part.first_morph = node->first_morph;
        part.has_bone = true;
        part.bone = node->bone;
        if (!ASSAY_PUSH(&file->parts, part))
            return assay_fail_memory(file->source->error);
    }
    return ASSAY_OK;
}

static assay_status add_parts(part_reader *reader, assay_value node) {
    assay_gltf *file = reader->file;
    const assay_value skin = assay_value_member(node, "skin");
    assay_value mesh;
    run parts, skin_joints = {0};
    instances copies;
    ASSAY_TRY(assay_gltf_follow(assay_value_member(node, "mesh"), assay_gltf_list(file, "meshes"),
                                &mesh));
    ASSAY_TRY(read_mesh(reader, mesh, assay_gltf_given(skin), &parts));
    if (assay_gltf_given(skin))
        ASSAY_TRY(read_skin(reader, skin, &skin_joints));
    ASSAY_TRY(read_instances(file, node, &copies));
    if (file->parts.count + (uint64_t)parts.count * copies.count > ASSAY_MODEL_MAX_PARTS)
        return assay_value_fail(node, ASSAY_ERROR_LIMIT,
                                "the model has more than the limit of %d parts",
                                ASSAY_MODEL_MAX_PARTS);
    if (parts.count == 0 || copies.count == 0)
        return ASSAY_OK;
    ASSAY_TRY(add_morphs(reader, node, mesh, parts));
    for (uint32_t at = 0; at < copies.count; at++)
        ASSAY_TRY(add_copy(reader, &file->nodes[node.index], parts, skin_joints,
                           instance_matrix(&copies, at)));
    return ASSAY_OK;
}

static assay_status read_all(part_reader *reader) {
    assay_gltf *file = reader->file;
    ASSAY_TRY(assay_gltf_allocate_for(file, "skins", sizeof(run), &reader->skins));
    ASSAY_TRY(assay_gltf_allocate_for(file, "meshes", 2 * sizeof(run), &reader->meshes));
    ASSAY_FOR_EACH_VALUE(node, assay_gltf_list(file, "nodes")) {
        if (file->nodes[node.index].is_in_scene &&
            assay_gltf_given(assay_value_member(node, "mesh")))
            ASSAY_TRY(add_parts(reader, node));
    }
    return ASSAY_OK;
}

assay_status assay_gltf_parts(assay_gltf *file) {
    part_reader reader = {file};
    const assay_status status = read_all(&reader);
    ASSAY_ARRAY_FREE(&reader.mesh_parts);
    return status;
}
