// glTF's animations, as clips. A channel names what it drives by a node and a path, or by a
// pointer.
#include "gltf.h"

#include "base/map.h"

#include <stdlib.h>

/// A clip while it is read.
typedef struct clip_reader {
    assay_gltf *file;
    ASSAY_ARRAY(assay_track) tracks;
    assay_map places;    ///< from what a track drives to its index
    assay_value sampler; ///< of the present channel
    assay_gltf_accessor times;
} clip_reader;

/// Of two channels with one target, the later wins, as it would if both were played.
static assay_status keep_track(clip_reader *reader, assay_track track) {
    const uint32_t key[] = {track.bone, track.target, track.member, track.width};
    const uint64_t *place = assay_map_find(&reader->places, key, sizeof key);
    if (place) {
        reader->tracks.items[*place] = track;
        return ASSAY_OK;
    }
    return assay_map_put(&reader->places, key, sizeof key, reader->tracks.count) &&
                   ASSAY_PUSH(&reader->tracks, track)
               ? ASSAY_OK
               : assay_fail_memory(reader->file->source->error);
}

static assay_status add_track(clip_reader *reader, assay_track_target target, uint32_t item,
                              assay_gltf_member member) {
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    const assay_value output = assay_value_member(reader->sampler, "output");
    int interpolation = ASSAY_INTERPOLATION_LINEAR;
    ASSAY_TRY(assay_gltf_choice(assay_value_member(reader->sampler, "interpolation"),
                                interpolations, false, &interpolation));
    const uint64_t count =
        (uint64_t)reader->times.count * (interpolation == ASSAY_INTERPOLATION_CUBIC ? 3 : 1);
    const uint32_t width = target == ASSAY_TRACK_MORPH_WEIGHTS ? 1 : member.width;
    const uint32_t elements = (uint32_t)ASSAY_MIN(count * member.width / width, UINT32_MAX);
    assay_gltf_accessor values;
    ASSAY_TRY(assay_gltf_unpack(reader->file, output, (assay_gltf_shape){width, width, elements},
                                &values));
    for (uint32_t at = 0; target == ASSAY_TRACK_VISIBILITY && at < values.count; at++)
        values.floats[at] = values.floats[at] != 0;
    return keep_track(reader, (assay_track){item, target, (assay_interpolation)interpolation,
                                            reader->times.count, reader->times.floats,
                                            values.floats, member.width, member.offset});
}

/// Reads "INDEX/" or a last "INDEX" after a prefix, and gives what follows; or NULL.
static const char *after_index(const char *pointer, const char *prefix, size_t *index) {
    const char *digits = assay_gltf_after(pointer, prefix);
    if (!digits || strspn(digits, "0123456789") == 0)
        return NULL;
    char *end;
    *index = strtoull(digits, &end, 10);
    return *end == '/' ? end + 1 : *end == '\0' ? end : NULL;
}

static assay_status refuse_target(assay_value place) {
    const char *text = "";
    ASSAY_TRY(ASSAY_READ(place, STRING, &text));
    return assay_value_fail(place, ASSAY_ERROR_UNSUPPORTED,
                            "an animation of \"%s\" is not supported", text);
}

/// `place` is the path or the pointer that names it.
static assay_status drive_node(clip_reader *reader, size_t index, const char *path,
                               assay_value place) {
    static const struct {
        const char *path;
        assay_track_target target;
        uint32_t width;
    } members[] = {{"translation", ASSAY_TRACK_TRANSLATION, 3},
                   {"rotation", ASSAY_TRACK_ROTATION, 4},
                   {"scale", ASSAY_TRACK_SCALE, 3},
                   {"extensions/KHR_node_visibility/visible", ASSAY_TRACK_VISIBILITY, 1}};
    const assay_gltf_node *node = &reader->file->nodes[index];
    for (size_t at = 0; at < ASSAY_COUNT(members); at++)
        if (strcmp(path, members[at].path) == 0)
            return add_track(reader, members[at].target, node->bone,
                             (assay_gltf_member){0, members[at].width});
    size_t first = 0;
    const char *rest = after_index(path, "weights/", &first);
    if (strcmp(path, "weights") != 0 && (!rest || *rest))
        return refuse_target(place);
    if (first >= node->morph_count) // it is not in the scene, or has nothing to morph
        return ASSAY_OK;
    return add_track(reader, ASSAY_TRACK_MORPH_WEIGHTS, node->first_morph + (uint32_t)first,
                     (assay_gltf_member){0, rest ? 1 : node->morph_count});
}

static assay_status drive_material(clip_reader *reader, size_t index, const char *path,
                                   assay_value place) {
    const assay_gltf_material *material = &reader->file->known_materials[index];
    assay_gltf_member member;
    if (!assay_gltf_material_member(reader->file, material, path, &member))
        return refuse_target(place);
    return material->surface.material && member.width
               ? add_track(reader, ASSAY_TRACK_MATERIAL, material->surface.material - 1, member)
               : ASSAY_OK;
}

/// One of the file's cameras or lights may stand at several nodes.
static assay_status drive_placed(clip_reader *reader, assay_track_target target,
                                 const assay_gltf_placements *placed, size_t index,
                                 const assay_gltf_row *row, assay_value place) {
    if (!row)
        return refuse_target(place);
    ASSAY_TRY(assay_gltf_charge(reader->file, place, placed->count, 1));
    for (uint32_t at = 0; at < placed->count; at++) {
        if (placed->items[at].source != index)
            continue;
        ASSAY_TRY(assay_gltf_charge(reader->file, place, reader->times.count, sizeof(float)));
        ASSAY_TRY(add_track(reader, target, at, row->member));
    }
    return ASSAY_OK;
}

static assay_status drive_camera(clip_reader *reader, size_t index, const char *path,
                                 assay_value place) {
    return drive_placed(reader, ASSAY_TRACK_CAMERA, &reader->file->placed_cameras, index,
                        assay_gltf_find_row(assay_gltf_camera_rows, path), place);
}

static assay_status drive_light(clip_reader *reader, size_t index, const char *path,
                                assay_value place) {
    return drive_placed(reader, ASSAY_TRACK_LIGHT, &reader->file->placed_lights, index,
                        assay_gltf_find_row(assay_gltf_light_rows, path), place);
}

/// Whether a pointer leads to something that no picture shows.
static bool is_unseen(const char *pointer) {
    return strstr(pointer, "/extras/") || strstr(pointer, "/KHR_node_selectability/") ||
           strstr(pointer, "/KHR_node_hoverability/");
}

static assay_status follow_pointer(clip_reader *reader, assay_value place) {
    static const struct {
        const char *prefix, *list;
        assay_status (*drive)(clip_reader *reader, size_t index, const char *path,
                              assay_value place);
    } lists[] = {{"/nodes/", "nodes", drive_node},
                 {"/materials/", "materials", drive_material},
                 {"/cameras/", "cameras", drive_camera},
                 {"/extensions/KHR_lights_punctual/lights/",
                  "extensions/KHR_lights_punctual/lights", drive_light}};
    const char *pointer;
    ASSAY_TRY(ASSAY_READ(place, STRING, &pointer));
    if (is_unseen(pointer))
        return ASSAY_OK;
    for (size_t at = 0; at < ASSAY_COUNT(lists); at++) {
        size_t index;
        assay_value list;
        const char *path = after_index(pointer, lists[at].prefix, &index);
        if (!path)
            continue;
        ASSAY_TRY(assay_gltf_descend(reader->file->root, lists[at].list, &list));
        if (!assay_value_exists(assay_value_item(list, index)))
            return assay_value_fail(place, ASSAY_ERROR_FORMAT, "\"%s\" points to nothing", pointer);
        return lists[at].drive(reader, index, path, place);
    }
    return refuse_target(place);
}

static assay_value pointer_of(assay_value channel) {
    return assay_value_member(
        assay_gltf_extension(assay_value_member(channel, "target"), "KHR_animation_pointer"),
        "pointer");
}

/// A channel lengthens its clip even if nothing that it drives is drawn.
static assay_status read_channel(clip_reader *reader, assay_value animation, assay_value channel,
                                 float *duration) {
    const assay_value target = assay_value_member(channel, "target"), pointer = pointer_of(channel),
                      index = assay_value_member(target, "node"),
                      path = assay_value_member(target, "path");
    if (!assay_gltf_given(index) && !assay_gltf_given(pointer))
        return ASSAY_OK;
    ASSAY_TRY(assay_gltf_follow(assay_value_member(channel, "sampler"),
                                assay_value_member(animation, "samplers"), &reader->sampler));
    ASSAY_TRY(assay_gltf_unpack(reader->file, assay_value_member(reader->sampler, "input"),
                                (assay_gltf_shape){1, 1}, &reader->times));
    if (reader->times.count > 0)
        *duration = ASSAY_MAX(reader->times.floats[reader->times.count - 1], *duration);
    if (assay_gltf_given(pointer))
        return follow_pointer(reader, pointer);
    assay_value node;
    const char *text;
    ASSAY_TRY(assay_gltf_follow(index, assay_gltf_list(reader->file, "nodes"), &node));
    ASSAY_TRY(ASSAY_READ(path, STRING, &text));
    return drive_node(reader, node.index, text, path);
}

static assay_status read_clip(clip_reader *reader, assay_value animation) {
    assay_gltf *file = reader->file;
    const assay_value channels = assay_value_member(animation, "channels");
    assay_animation_clip clip = {0};
    ASSAY_TRY(assay_value_require(channels, ASSAY_VALUE_LIST));
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(animation, "name", STRING, &clip.name));
    ASSAY_FOR_EACH_VALUE(channel, channels) {
        ASSAY_TRY(read_channel(reader, animation, channel, &clip.duration));
    }
    assay_track *tracks;
    ASSAY_TRY(assay_gltf_allocate(file, channels, reader->tracks.count, sizeof *tracks, &tracks));
    for (; clip.track_count < reader->tracks.count; clip.track_count++)
        tracks[clip.track_count] = reader->tracks.items[clip.track_count];
    clip.tracks = tracks;
    return ASSAY_PUSH(&file->clips, clip) ? ASSAY_OK : assay_fail_memory(file->source->error);
}

assay_status assay_gltf_animations(assay_gltf *file) {
    ASSAY_FOR_EACH_VALUE(animation, assay_gltf_list(file, "animations")) {
        clip_reader reader = {file};
        const assay_status status = read_clip(&reader, animation);
        ASSAY_ARRAY_FREE(&reader.tracks);
        assay_map_free(&reader.places);
        ASSAY_TRY(status);
    }
    return ASSAY_OK;
}

assay_status assay_gltf_mark_moving_textures(assay_gltf *file) {
    const size_t count = assay_value_count(assay_gltf_list(file, "materials"));
    ASSAY_FOR_EACH_VALUE(animation, assay_gltf_list(file, "animations")) {
        ASSAY_FOR_EACH_VALUE(channel, assay_value_member(animation, "channels")) {
            const char *pointer = "";
            size_t index;
            ASSAY_TRY(assay_value_read(pointer_of(channel),
                                       &(const assay_field){.type = ASSAY_FIELD_STRING}, &pointer));
            const char *path = after_index(pointer, "/materials/", &index);
            if (path && index < count && strstr(path, "/KHR_texture_transform/"))
                file->known_materials[index].has_moving_textures = true;
        }
    }
    return ASSAY_OK;
}
