// glTF's nodes: each becomes a bone.
#include "gltf.h"

typedef struct node_reader {
    assay_gltf *file;
    assay_value nodes;
    uint32_t count;
    uint32_t *node_of_bone;
    bool *is_child;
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
    if (assay_gltf_given(chosen))
        ASSAY_TRY(assay_gltf_follow(chosen, scenes, &scene));
    for (uint32_t at = 0; at < reader->count; at++)
        reader->file->nodes[at].is_in_scene = !assay_value_exists(scene);
    ASSAY_FOR_EACH_VALUE(index, assay_value_member(scene, "nodes")) {
        assay_value node;
        ASSAY_TRY(assay_gltf_follow(index, reader->nodes, &node));
        reader->file->nodes[node.index].is_in_scene = true;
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
    bool is_visible = true;
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(assay_gltf_extension(node, "KHR_node_visibility"), "visible",
                                  BOOL, &is_visible));
    bone.is_hidden = !is_visible;
    file->nodes[node.index].bone = (uint32_t)file->bones.count;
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
            reader->file->nodes[child.index].is_in_scene |=
                reader->file->nodes[node.index].is_in_scene;
        }
    }
    if (reader->file->bones.count < reader->count)
        return assay_value_fail(reader->nodes, ASSAY_ERROR_FORMAT, "a node is its own descendant");
    return ASSAY_OK;
}

assay_status assay_gltf_nodes(assay_gltf *file) {
    const assay_value nodes = assay_gltf_list(file, "nodes");
    node_reader reader = {file, nodes, (uint32_t)assay_value_count(nodes)};
    if (assay_gltf_given(nodes))
        ASSAY_TRY(assay_value_require(nodes, ASSAY_VALUE_LIST));
    if (reader.count > ASSAY_MODEL_MAX_BONES)
        return assay_value_fail(nodes, ASSAY_ERROR_LIMIT,
                                "too many bones: %u nodes, and the limit is %d", reader.count,
                                ASSAY_MODEL_MAX_BONES);
    ASSAY_TRY(assay_gltf_allocate(file, nodes, reader.count, sizeof *file->nodes, &file->nodes));
    ASSAY_TRY(
        assay_gltf_allocate(file, nodes, reader.count, sizeof(uint32_t), &reader.node_of_bone));
    ASSAY_TRY(assay_gltf_allocate(file, nodes, reader.count, sizeof(bool), &reader.is_child));
    ASSAY_TRY(mark_children(&reader));
    ASSAY_TRY(mark_scene(&reader));
    return add_bones(&reader);
}
