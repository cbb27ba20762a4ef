// glTF's nodes: each becomes a bone, and the meshes of the scene become parts under their joints.
#include "gltf.h"

/// A run of the file's joints, or of a mesh's parts.
typedef struct run {
    bool is_read;
    uint32_t first, count;
} run;

typedef struct node_reader {
    assay_gltf *file;
    assay_value nodes;
    uint32_t count;
    uint32_t *node_of_bone;
    bool *is_child, *is_shown;
    run *skins;
    run *meshes; ///< two for each: rigid, and skinned
    ASSAY_ARRAY(assay_model_part) mesh_parts;
} node_reader;

static assay_status mark_children(node_reader *reader) {
    for (uint32_t at = 0; at < reader->count; at++) {
        const assay_value children =
            assay_value_member(assay_value_item(reader->nodes, at), "children");
        ASSAY_FOR_EACH_VALUE(index, children) {
            assay_value child;
            ASSAY_TRY(assay_gltf_follow(index, reader->nodes, &child));
            if (reader->is_child[child.index])
                return assay_value_fail(index, ASSAY_ERROR_FORMAT, "node %zu has two parents",
                                        child.index);
            reader->is_child[child.index] = true;
        }
    }
    return ASSAY_OK;
}

/// Without any scene, a file is a library of nodes, and all are shown.
static assay_status mark_scene(node_reader *reader) {
    const assay_value scenes = assay_gltf_list(reader->file, "scenes"),
                      chosen = assay_value_member(reader->file->root, "scene");
    assay_value scene = assay_value_item(scenes, 0);
    if (assay_value_exists(chosen))
        ASSAY_TRY(assay_gltf_follow(chosen, scenes, &scene));
    memset(reader->is_shown, !assay_value_exists(scene), reader->count);
    ASSAY_FOR_EACH_VALUE(index, assay_value_member(scene, "nodes")) {
        assay_value node;
        ASSAY_TRY(assay_gltf_follow(index, reader->nodes, &node));
        reader->is_shown[node.index] = true;
    }
    return ASSAY_OK;
}

static assay_status add_bone(node_reader *reader, assay_value node, int32_t parent) {
    assay_gltf *file = reader->file;
    assay_bone bone = {.parent = parent, .rest = assay_trs_identity()};
    ASSAY_TRY(assay_value_require(node, ASSAY_VALUE_OBJECT));
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(node, "name", STRING, &bone.name));
    ASSAY_TRY(assay_gltf_floats(node, "translation", 3, &bone.rest.translation));
    ASSAY_TRY(assay_gltf_floats(node, "rotation", 4, &bone.rest.rotation));
    ASSAY_TRY(assay_gltf_floats(node, "scale", 3, &bone.rest.scale));
    ASSAY_TRY(assay_gltf_floats(node, "matrix", 16, &bone.fixed));
    file->bone_of_node[node.index] = (uint32_t)file->bones.count;
    reader->node_of_bone[file->bones.count] = (uint32_t)node.index;
    return ASSAY_PUSH(&file->bones, bone) ? ASSAY_OK : assay_fail_memory(file->source->error);
}

/// Breadth first from the roots, with the list of bones as the queue.
static assay_status add_bones(node_reader *reader) {
    for (uint32_t at = 0; at < reader->count; at++)
        if (!reader->is_child[at])
            ASSAY_TRY(add_bone(reader, assay_value_item(reader->nodes, at), ASSAY_MODEL_NONE));
    for (uint32_t bone = 0; bone < reader->file->bones.count; bone++) {
        const assay_value node = assay_value_item(reader->nodes, reader->node_of_bone[bone]);
        ASSAY_FOR_EACH_VALUE(index, assay_value_member(node, "children")) {
            assay_value child;
            ASSAY_TRY(assay_gltf_follow(index, reader->nodes, &child));
            ASSAY_TRY(add_bone(reader, child, (int32_t)bone));
            reader->is_shown[child.index] |= reader->is_shown[node.index];
        }
    }
    if (reader->file->bones.count < reader->count)
        return assay_value_fail(reader->nodes, ASSAY_ERROR_FORMAT, "a node is its own descendant");
    return ASSAY_OK;
}

static assay_status read_skin(node_reader *reader, assay_value index, run *joints) {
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
    if (assay_value_exists(binds))
        ASSAY_TRY(assay_gltf_unpack(file, binds, (assay_gltf_shape){16, 16}, &matrices));
    if (matrices.floats && matrices.count < joints->count)
        return assay_value_fail(binds, ASSAY_ERROR_FORMAT, "there are %u matrices for %u joints",
                                matrices.count, joints->count);
    ASSAY_FOR_EACH_VALUE(each, list) {
        assay_value node;
        ASSAY_TRY(assay_gltf_follow(each, reader->nodes, &node));
        const assay_mat4 bind = matrices.floats ? ((const assay_mat4 *)matrices.floats)[each.index]
                                                : assay_mat4_identity();
        if (!ASSAY_PUSH(&file->joints, (assay_joint){file->bone_of_node[node.index], bind}))
            return assay_fail_memory(file->source->error);
    }
    return ASSAY_OK;
}

static assay_status read_mesh(node_reader *reader, assay_value index, bool is_skinned, run *parts) {
    assay_value mesh;
    ASSAY_TRY(assay_gltf_follow(index, assay_gltf_list(reader->file, "meshes"), &mesh));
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

/// A skinned primitive follows its skin and ignores its node; any other follows the node.
static assay_status add_parts(node_reader *reader, assay_value node) {
    assay_gltf *file = reader->file;
    const assay_value skin = assay_value_member(node, "skin");
    run parts, skin_joints = {0};
    ASSAY_TRY(
        read_mesh(reader, assay_value_member(node, "mesh"), assay_value_exists(skin), &parts));
    if (assay_value_exists(skin))
        ASSAY_TRY(read_skin(reader, skin, &skin_joints));
    if (file->parts.count + parts.count > ASSAY_MODEL_MAX_PARTS)
        return assay_value_fail(node, ASSAY_ERROR_LIMIT,
                                "the model has more than the limit of %d parts",
                                ASSAY_MODEL_MAX_PARTS);
    run own = {0};
    for (uint32_t at = parts.first; at < parts.first + parts.count; at++) {
        assay_model_part part = reader->mesh_parts.items[at];
        const bool is_skinned = file->geometries.items[part.geometry].joints != NULL;
        if (!is_skinned && !own.is_read) {
            own = (run){true, (uint32_t)file->joints.count, 1};
            if (!ASSAY_PUSH(&file->joints,
                            (assay_joint){file->bone_of_node[node.index], assay_mat4_identity()}))
                return assay_fail_memory(file->source->error);
        }
        part.first_joint = (is_skinned ? skin_joints : own).first;
        part.joint_count = (is_skinned ? skin_joints : own).count;
        if (!ASSAY_PUSH(&file->parts, part))
            return assay_fail_memory(file->source->error);
    }
    return ASSAY_OK;
}

static assay_status read_all(node_reader *reader) {
    assay_gltf *file = reader->file;
    const assay_value nodes = reader->nodes;
    if (assay_value_exists(nodes))
        ASSAY_TRY(assay_value_require(nodes, ASSAY_VALUE_LIST));
    if (reader->count > ASSAY_MODEL_MAX_BONES)
        return assay_value_fail(nodes, ASSAY_ERROR_LIMIT,
                                "too many bones: %u nodes, and the limit is %d", reader->count,
                                ASSAY_MODEL_MAX_BONES);
    ASSAY_TRY(
        assay_gltf_allocate(file, nodes, reader->count, sizeof(uint32_t), &file->bone_of_node));
    ASSAY_TRY(
        assay_gltf_allocate(file, nodes, reader->count, sizeof(uint32_t), &reader->node_of_bone));
    ASSAY_TRY(assay_gltf_allocate(file, nodes, reader->count, sizeof(bool), &reader->is_child));
    ASSAY_TRY(assay_gltf_allocate(file, nodes, reader->count, sizeof(bool), &reader->is_shown));
    ASSAY_TRY(assay_gltf_allocate(file, nodes, assay_value_count(assay_gltf_list(file, "skins")),
                                  sizeof(run), &reader->skins));
    ASSAY_TRY(assay_gltf_allocate(file, nodes, assay_value_count(assay_gltf_list(file, "meshes")),
                                  2 * sizeof(run), &reader->meshes));
    ASSAY_TRY(mark_children(reader));
    ASSAY_TRY(mark_scene(reader));
    ASSAY_TRY(add_bones(reader));
    ASSAY_FOR_EACH_VALUE(node, nodes) {
        if (reader->is_shown[node.index] && assay_value_exists(assay_value_member(node, "mesh")))
            ASSAY_TRY(add_parts(reader, node));
    }
    return ASSAY_OK;
}

assay_status assay_gltf_nodes(assay_gltf *file) {
    const assay_value nodes = assay_gltf_list(file, "nodes");
    node_reader reader = {file, nodes, (uint32_t)assay_value_count(nodes)};
    const assay_status status = read_all(&reader);
    ASSAY_ARRAY_FREE(&reader.mesh_parts);
    return status;
}
