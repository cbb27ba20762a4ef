// Writes the test model, and opens files.
#include "files.h"

#include "base/file.h"

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

/// The offsets of the members stand in the accessors below.
static const struct {
    float positions[4][3];
    uint16_t indices[6];
    uint8_t joints[4][4];
    float weights[4][4], times[2], translations[2][3], coordinates[4][2];
    int16_t short_positions[4][4];
    uint8_t colors[4][4];
} data = {
    {{-4, -4, 0}, {4, -4, 0}, {4, 4, 0}, {-4, 4, 0}},
    {0, 1, 2, 0, 2, 3},
    {{0}, {0}, {1}, {1}},
    {{1}, {1}, {1}, {1}},
    {0, 1},
    {{0, 0, 0}, {4, 0, 0}},
    {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
    {{-4, -4}, {4, -4}, {4, 4}, {-4, 4}},
    {{255, 55, 0, 255}, {255, 55, 0, 255}, {255, 55, 0, 255}, {255, 55, 0, 255}},
};

static const char square[] =
    "{'asset': {'version': '2.0'},"
    " 'scenes': [{'nodes': [0, 1]}],"
    " 'nodes': [{'mesh': 0, 'skin': 0}, {'name': 'foot', 'children': [2]}, {'name': 'top'}],"
    " 'skins': [{'joints': [1, 2]}],"
    " 'meshes': [{'primitives': [{'indices': 1, 'material': 0, 'attributes':"
    "   {'POSITION': 0, 'JOINTS_0': 2, 'WEIGHTS_0': 3, 'TEXCOORD_0': 6}}]}],"
    " 'materials': [{'pbrMetallicRoughness': {}, 'extensions': {'KHR_materials_unlit': {}}}],"
    " 'textures': [{'source': 0, 'sampler': 0}],"
    " 'images': [{'uri': 'quarters.png'}],"
    " 'samplers': [{'magFilter': 9728, 'minFilter': 9728}],"
    " 'animations': [{'name': 'lean', 'samplers': [{'input': 4, 'output': 5}],"
    "   'channels': [{'sampler': 0, 'target': {'node': 2, 'path': 'translation'}}]}],"
    " 'accessors': ["
    "   {'bufferView': 0, 'byteOffset': 0, 'componentType': 5126, 'type': 'VEC3', 'count': 4},"
    "   {'bufferView': 0, 'byteOffset': 48, 'componentType': 5123, 'type': 'SCALAR', 'count': 6},"
    "   {'bufferView': 0, 'byteOffset': 60, 'componentType': 5121, 'type': 'VEC4', 'count': 4},"
    "   {'bufferView': 0, 'byteOffset': 76, 'componentType': 5126, 'type': 'VEC4', 'count': 4},"
    "   {'bufferView': 0, 'byteOffset': 140, 'componentType': 5126, 'type': 'SCALAR', 'count': 2},"
    "   {'bufferView': 0, 'byteOffset': 148, 'componentType': 5126, 'type': 'VEC3', 'count': 2},"
    "   {'bufferView': 0, 'byteOffset': 172, 'componentType': 5126, 'type': 'VEC2', 'count': 4},"
    "   {'bufferView': 1, 'componentType': 5122, 'type': 'VEC3', 'count': 4},"
    "   {'bufferView': 0, 'byteOffset': 236, 'componentType': 5121, 'type': 'VEC4', 'count': 4,"
    "    'normalized': true}],"
    " 'bufferViews': [{'buffer': 0, 'byteLength': 252},"
    "   {'buffer': 0, 'byteOffset': 204, 'byteLength': 32, 'byteStride': 8}],"
    " 'buffers': [{'byteLength': 252, 'uri': 'the%20data.bin'}]}";

static json_t *parse(const char *text) {
    json_error_t error;
    json_t *json = json_loads(json_of(text), 0, &error);
    if (!json)
        fail_msg("%s in %s", error.text, text);
    return json;
}

static void change(json_t *owner, const char *path, json_t *value) {
    const size_t length = strcspn(path, "/");
    const char *key = test_format("%.*s", (int)length, path);
    const size_t index = strtoul(key, NULL, 10);
    if (path[length])
        change(json_is_array(owner) ? json_array_get(owner, index) : json_object_get(owner, key),
               path + length + 1, value);
    else if (json_is_array(owner))
        assert_int_equal(index == json_array_size(owner) ? json_array_append(owner, value)
                                                         : json_array_set(owner, index, value),
                         0);
    else
        assert_int_equal(json_is_null(value) ? json_object_del(owner, key)
                                             : json_object_set(owner, key, value),
                         0);
}

/// Adds to one of the model's lists, and gives the new index.
static json_t *append(json_t *model, const char *list, json_t *item) {
    json_array_append_new(json_object_get(model, list), item);
    return json_integer((json_int_t)json_array_size(json_object_get(model, list)) - 1);
}

static json_t *add_accessor(json_t *model, const char *type, const json_t *numbers) {
    const size_t count = json_array_size(numbers),
                 width = *type == 'V' ? (size_t)(type[3] - '0') : 1;
    const char *uri = "data:,";
    for (size_t at = 0; at < count; at++) {
        const union {
            float number;
            uint8_t bytes[4];
        } as = {(float)json_number_value(json_array_get(numbers, at))};
        uri = test_format("%s%%%02x%%%02x%%%02x%%%02x", uri, as.bytes[0], as.bytes[1], as.bytes[2],
                          as.bytes[3]);
    }
    json_t *buffer = append(model, "buffers", json_pack("{ss}", "uri", uri));
    json_t *view = append(model, "bufferViews",
                          json_pack("{sosi}", "buffer", buffer, "byteLength", (int)count * 4));
    return append(model, "accessors",
                  json_pack("{sosisssi}", "bufferView", view, "componentType", 5126, "type", type,
                            "count", (int)(count / width)));
}

static json_t *add_texture(json_t *model, const json_t *numbers) {
    uint8_t texels[64];
    const size_t count = json_array_size(numbers);
    assert_in_range(count, 4, sizeof texels);
    for (size_t at = 0; at < count; at++)
        texels[at] = (uint8_t)json_integer_value(json_array_get(numbers, at));
    assay_error error;
    const char *name = test_format("%zu.png", json_array_size(json_object_get(model, "images")));
    assert_ok(
        assay_image_save(test_path(name), &(assay_image){(uint32_t)count / 4, 1, texels}, &error),
        &error);
    json_t *image = append(model, "images", json_pack("{ss}", "uri", name));
    return append(model, "textures", json_pack("{sosi}", "source", image, "sampler", 0));
}

/// A new reference to `value`, with indices where it has data.
static json_t *stored(json_t *model, json_t *value) {
    const char *key;
    size_t index;
    json_t *inner;
    json_array_foreach(value, index, inner) {
        json_array_set_new(value, index, stored(model, inner));
    }
    json_object_foreach(value, key, inner) {
        if (strcmp(key, "TEXELS") == 0)
            return add_texture(model, inner);
        if (strcmp(key, "SCALAR") == 0 || strncmp(key, "VEC", 3) == 0)
            return add_accessor(model, key, inner);
        json_object_set_new(value, key, stored(model, inner));
    }
    return json_incref(value);
}

static const char *write_bytes(const char *name, const void *bytes, size_t size) {
    assay_error error;
    assert_ok(assay_file_write(test_path(name), bytes, size, &error), &error);
    return test_path(name);
}

static const char *write_glb(const char *text) {
    const uint32_t length = (uint32_t)(strlen(text) + 3) / 4 * 4;
    const uint32_t header[] = {0x46546c67, 2, 28 + length + (uint32_t)sizeof data, length,
                               0x4e4f534a};
    const uint32_t binary_header[] = {sizeof data, 0x004e4942};
    char *file = test_format("%20s%-*s%*s", "", (int)length, text, (int)(8 + sizeof data), "");
    memcpy(file, header, sizeof header);
    memcpy(file + sizeof header + length, binary_header, sizeof binary_header);
    memcpy(file + sizeof header + length + sizeof binary_header, &data, sizeof data);
    return write_bytes("square.glb", file, header[2]);
}

const char *write_square(container form, const char *changes) {
    assay_error error;
    uint8_t quarters[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 128};
    assert_ok(assay_image_save(test_path("quarters.png"), &(assay_image){2, 2, quarters}, &error),
              &error);
    write_bytes("the data.bin", &data, sizeof data);

    json_t *model = parse(square), *edits = parse(changes), *value;
    const char *path;
    if (form == AS_GLB)
        change(model, "buffers/0/uri", json_null());
    json_decref(stored(model, edits));
    json_object_foreach(edits, path, value) {
        change(model, path, value);
    }
    char text[16384] = "";
    assert_in_range(json_dumpb(model, text, sizeof text, JSON_INDENT(1)), 1, sizeof text - 1);
    json_decref(edits);
    json_decref(model);
    return form == AS_GLB ? write_glb(text) : test_write("square.gltf", text);
}

assay_status try_file(stage *on, const char *path) {
    const assay_extension *const extensions[] = {&assay_model_extension, NULL};
    return stage_try(on, (assay_player_desc){path, .extensions = extensions});
}

static void show_with_keys(stage *on, const char *path, const char *keys, double time) {
    stage_open(on,
               test_format("'root': {'type': 'model', 'id': 'it', 'file': '%s', 'space': '2d', "
                           "'position': [8, 8]%s},"
                           "'frames': [{'time': %g}]",
                           path, keys, time),
               &assay_model_extension);
    stage_step(on);
}

void show_flat(stage *on, const char *path, double time) {
    show_with_keys(on, path, "", time);
}

void show_square(stage *on, const char *changes, const char *keys, double time) {
    show_with_keys(on, write_square(AS_GLTF, test_format("{%s}", changes)), keys, time);
}

const char *drawn_row(stage *on, uint32_t y) {
    char *row = test_format("%16s", "");
    for (uint32_t x = 0; row[x]; x++)
        row[x] = stage_pixel(on, x, y) ? '#' : '.';
    return row;
}

double decoded(int byte) {
    return byte <= 10 ? byte / 255.0 / 12.92 : pow((byte / 255.0 + 0.055) / 1.055, 2.4);
}

static double encoded(double linear) {
    return 255 *
           (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(fmin(linear, 1), 1 / 2.4) - 0.055);
}

bool pixel_is_near(stage *on, uint32_t x, uint32_t y, light expected, double tolerance) {
    const uint32_t pixel = stage_pixel(on, x, y);
    const double wanted[] = {encoded(expected.r), encoded(expected.g), encoded(expected.b), 255};
    bool is_near = true;
    for (int channel = 0; channel < 4; channel++)
        is_near =
            is_near && fabs((pixel >> (24 - 8 * channel) & 0xff) - wanted[channel]) <= tolerance;
    if (!is_near)
        print_error("(%u, %u) is %u %u %u %u, not %.1f %.1f %.1f 255\n", x, y, pixel >> 24,
                    pixel >> 16 & 0xff, pixel >> 8 & 0xff, pixel & 0xff, wanted[0], wanted[1],
                    wanted[2]);
    return is_near;
}
