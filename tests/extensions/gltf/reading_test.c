// Reading glTF: each form of a square against its pixels, and damage against its message.
#include "files.h"

#include "base/file.h"

#include <math.h>

static stage on;

/// The picture must be a square of this colour whose top is shifted by `lean`, and whole by
/// `shift`.
static void assert_square(const char *path, double time, double lean, double shift, uint32_t rgba) {
    show_flat(&on, path, time);
    for (uint32_t y = 0; y < 16; y++) {
        for (uint32_t x = 0; x < 16; x++) {
            const double up = 8 - (y + 0.5), across = x + 0.5 - 8 - shift - lean * (up + 4) / 8;
            assert_int_equal(stage_pixel(&on, x, y), fabs(up) < 4 && fabs(across) < 4 ? rgba : 0);
        }
    }
    stage_close(&on);
}

static void assert_plain_square(const char *changes) {
    assert_square(write_square(AS_GLTF, changes), 0, 0, 0, 0xffffffff);
}

static void both_containers_skin_and_animate_alike(void **state) {
    (void)state;
    assert_square(write_square(AS_GLTF, "{}"), 0.5, 2, 0, 0xffffffff);
    assert_square(write_square(AS_GLB, "{}"), 1.5, 2, 0, 0xffffffff);
    assert_square(write_square(AS_GLB, "{'animations/0/samplers/0/interpolation': 'STEP'}"), 0.9, 0,
                  0, 0xffffffff);
    const char *text = test_read(write_square(AS_GLTF, "{}"));
    assert_square(test_write("BOM.GLTF", test_format("\xef\xbb\xbf%s\r\n", text)), 0.5, 2, 0,
                  0xffffffff);
}

static void strips_fans_strides_and_sparse_accessors_give_the_same_square(void **state) {
    (void)state;
    assert_plain_square("{" PRIMITIVE "indices': null, " PRIMITIVE "mode': 6}");
    // As a strip, 0 1 2 0 2 3 is the first triangle, a back face, a line and the second backwards.
    assert_plain_square("{" PRIMITIVE "mode': 5, 'materials/0/doubleSided': true}");
    assert_plain_square(
        "{" PRIMITIVE "attributes/POSITION': 7, 'extensionsRequired': ['KHR_mesh_quantization']}");
    assert_plain_square(
        "{'accessors/0/bufferView': null, 'accessors/0/sparse': {'count': 4, 'values': "
        "{'bufferView': 0},"
        " 'indices': {'bufferView': 2, 'componentType': 5121}},"
        " 'bufferViews': [{'buffer': 0, 'byteLength': 252}, {}, {'buffer': 1, 'byteLength': 4}],"
        " 'buffers': [{'uri': 'the data.bin'}, {'uri': "
        "'data:application/gltf-buffer;base64,AAECAw=='}]}");
}

static void a_rigid_mesh_follows_its_node_and_a_skinned_one_its_joints(void **state) {
    (void)state;
    assert_plain_square("{'nodes/0/translation': [3, 0, 0]}");
    assert_square(write_square(AS_GLTF, "{'nodes/1/translation': [3, 0, 0]}"), 0, 0, 3, 0xffffffff);
    assert_square(
        write_square(
            AS_GLTF,
            "{'nodes/0/skin': null, 'nodes/0/matrix': [-1,0,0,0, 0,1,0,0, 0,0,1,0, -2,0,0,1]}"),
        0.5, 0, -2, 0xffffffff);
    assert_square(write_square(AS_GLTF, "{'scenes': [{'nodes': [0]}, {'nodes': [1]}], 'scene': 1}"),
                  0, 0, 0, 0);
}

static void colours_are_linear_and_alpha_follows_its_mode(void **state) {
    (void)state;
    // 55 of 255 in linear light is 128 in sRGB.
    assert_square(write_square(AS_GLTF, "{" PRIMITIVE "attributes/COLOR_0': 8}"), 0, 0, 0,
                  0xff8000ff);
    static const struct {
        const char *mode;
        double cutoff;
        uint32_t rgba;
    } modes[] = {{"OPAQUE", 1, 0x00ff00ff},
                 {"BLEND", 1, 0x00ff0066},
                 {"MASK", 0.5, 0},
                 {"MASK", 0.3, 0x00ff00ff}};
    for (size_t at = 0; at < ASSAY_COUNT(modes); at++) {
        const char *changes =
            test_format("{" METAL "baseColorFactor': [0, 1, 0, 0.4], 'materials/0/alphaMode': '%s',"
                        " 'materials/0/alphaCutoff': %g}",
                        modes[at].mode, modes[at].cutoff);
        assert_square(write_square(AS_GLTF, changes), 0, 0, 0, modes[at].rgba);
    }
}

static void a_texture_stands_upright_and_follows_its_transform_and_sampler(void **state) {
    (void)state;
    const uint32_t red = 0xff0000ff, green = 0x00ff00ff, blue = 0x0000ffff, white = 0xffffffff;
    const struct {
        const char *transform;
        int wrap;
        uint32_t quarters[4];
    } cases[] = {
        {"", 10497, {red, green, blue, white}},
        {"'offset': [0.5, 0]", 10497, {green, red, white, blue}},
        {"'offset': [1, 0]", 33071, {green, green, white, white}},
        {"'offset': [1, 0]", 33648, {green, red, white, blue}},
        {"'rotation': 1.5707963, 'offset': [0, 1]", 33071, {blue, red, white, green}},
    };
    for (size_t at = 0; at < ASSAY_COUNT(cases); at++) {
        const char *changes =
            test_format("{" METAL "baseColorTexture': {'index': 0, 'extensions': "
                        "{'KHR_texture_transform': {%s}}}, 'samplers/0/wrapS': %d}",
                        cases[at].transform, cases[at].wrap);
        show_flat(&on, write_square(AS_GLB, changes), 0);
        for (uint32_t quarter = 0; quarter < 4; quarter++)
            assert_int_equal(stage_pixel(&on, 6 + quarter % 2 * 4, 6 + quarter / 2 * 4),
                             cases[at].quarters[quarter]);
        stage_close(&on);
    }
}

static void assert_refused(const char *path, const char *message) {
    assert_int_not_equal(try_file(&on, path), ASSAY_OK);
    assert_contains(on.error.message, path);
    assert_contains(on.error.message, message);
    stage_close(&on);
}

static void a_required_extension_that_we_lack_is_refused_by_name(void **state) {
    (void)state;
    assert_plain_square("{'extensionsUsed': ['EXT_meshopt_compression'], 'extensionsRequired': "
                        "['KHR_materials_unlit']}");
    assert_refused(
        write_square(AS_GLB,
                     "{'extensionsRequired': ['KHR_materials_unlit', 'EXT_meshopt_compression']}"),
        "extensionsRequired[1]: the required extension EXT_meshopt_compression is not supported");
    assert_int_equal(on.error.status, ASSAY_ERROR_UNSUPPORTED);
}

static void
a_version_or_an_optional_extension_that_would_be_drawn_wrongly_is_refused(void **state) {
    (void)state;
    assert_plain_square("{'asset/version': '2.7', 'asset/minVersion': '2.0'}");
    assert_plain_square("{'extensionsUsed': ['EXT_lights_image_based', 'KHR_xmp_json_ld']}");
    static const char *const faults[][2] = {
        {"{'asset/minVersion': '2.1'}", "asset.minVersion: the file needs glTF 2.1"},
        {"{'asset/minVersion': '2.01'}", "needs glTF 2.01"},
        {"{'asset/minVersion': '20.0'}", "needs glTF 20.0"},
        {"{'extensionsUsed': ['KHR_techniques_webgl']}",
         "KHR_techniques_webgl changes what is seen"},
        {"{'accessors/0/bufferView': null, " PRIMITIVE
         "extensions': {'KHR_draco_mesh_compression': {}}}",
         "KHR_draco_mesh_compression is not supported, and there is no geometry without it"},
        {"{" METAL
         "baseColorTexture': {'index': 0}, 'textures/0': {'extensions': {'EXT_texture_webp': {}}}}",
         "EXT_texture_webp is not supported, and there is no image without it"},
        {"{" DRIVES("/nodes/0/matrix", "{'SCALAR': [0, 1]}") "}",
         "an animation of \"/nodes/0/matrix\" is not supported"},
        {"{" DRIVES("/nodes/9/scale", "5") "}", "\"/nodes/9/scale\" points to nothing"},
    };
    for (size_t at = 0; at < ASSAY_COUNT(faults); at++)
        assert_refused(write_square(AS_GLTF, faults[at][0]), faults[at][1]);
}

static void large_integers_in_extras_and_percent_encoded_data_are_read(void **state) {
    (void)state;
    const char *text = test_read(write_square(AS_GLTF, "{}"));
    assert_square(
        test_write("extras.gltf", test_format("{\"extras\": [18446744073709551615], %s", text + 1)),
        0, 0, 0, 0xffffffff);
    assert_plain_square("{'buffers/1': {'uri': 'data:,%00%01%02%00%02%03'},"
                        " 'bufferViews/2': {'buffer': 1, 'byteLength': 6}, 'accessors/1':"
                        " {'bufferView': 2, 'componentType': 5121, 'type': 'SCALAR', 'count': 6}}");
}

static void damage_is_reported_with_file_place_and_cause(void **state) {
    (void)state;
    static const char *const faults[][2] = {
        {"{'asset/version': '1.0'}", "asset.version: glTF 1.0 is not supported"},
        {"{'asset': null}", "asset"},
        {"{'buffers/0/uri': 'gone.bin'}", "gone.bin: No such file"},
        {"{'buffers/0/uri': 'https://example.com/a.bin'}", "only files and base64 data are read"},
        {"{'buffers/0/uri': 'data:;base64,A*'}", "buffers[0].uri: "},
        {"{'bufferViews/0/byteLength': 253}",
         "bufferViews[0]: 253 bytes from 0 reach past its buffer's 252"},
        {"{'accessors/0/count': 4000000000}", "accessors[0]: 4000000000 elements reach past"},
        {"{'accessors/0/count': 4000000000, 'accessors/0/bufferView': null}", "limit of 512 MiB"},
        {"{'accessors/0/type': 'VEC2'}",
         "POSITION: its accessor is VEC2, and should have 3 components"},
        {"{'accessors/1/componentType': 5126}", "5126 is not an unsigned component type"},
        {"{'accessors/1/byteOffset': 236}",
         "vertex index 14335 is out of range: there are 4 vertices"},
        {"{'accessors/3/count': 3}", "WEIGHTS_0: its accessor has 3 elements, and should have 4"},
        {"{'accessors/4/byteOffset': 12}", "key 1 comes before key 0"},
        {"{" PRIMITIVE "attributes/POSITION': 9}", "index 9 is out of range: \"accessors\" has 9"},
        {"{" PRIMITIVE "attributes/WEIGHTS_0': null}", "joints and weights come together"},
        {"{" PRIMITIVE "attributes/JOINTS_1': 2}", "set 1 has only one"},
        {"{" PRIMITIVE "mode': 7}", "mode: 7 is above the limit of 6"},
        {"{'skins/0/joints': [1]}", "bone index 1 is out of range: its skin has 1"},
        {"{'skins/0/joints': [1, 3]}", "skins[0].joints[1]: index 3 is out of range"},
        {"{'nodes/2/children': [1]}", "a node is its own descendant"},
        {"{'nodes/0/children': [2]}", "node 2 has two parents"},
        {"{'nodes/1/rotation': [0, 0, 1]}", "nodes[1].rotation: "},
        {"{'animations/0/samplers/0/interpolation': 'CUBICSPLINE'}",
         "has 2 elements, and should have 6"},
        {"{'animations/0/channels/0/sampler': 1}", "\"samplers\" has 1"},
        {"{" METAL "baseColorTexture': {'index': 0}, 'images/0/uri': 'gone.png'}",
         "gone.png: No such file"},
        {"{" METAL "baseColorTexture': {'index': 0}, 'images/0': {'bufferView': 0}}",
         "images[0]: "},
    };
    for (size_t at = 0; at < ASSAY_COUNT(faults); at++)
        assert_refused(write_square(AS_GLTF, faults[at][0]), faults[at][1]);

    const char *joints = "1";
    for (int count = 1; count < ASSAY_MODEL_MAX_PART_JOINTS; count++)
        joints = test_format("%s,2", joints);
    assert_plain_square(test_format("{'skins/0/joints': [%s]}", joints));
    assert_refused(write_square(AS_GLTF, test_format("{'skins/0/joints': [%s, 2]}", joints)),
                   "too many bones: it is skinned to 257, and the limit is 256");
}

static void a_damaged_glb_container_is_refused(void **state) {
    (void)state;
    const char *path = write_square(AS_GLB, "{}");
    assay_error error;
    assay_bytes whole;
    assert_ok(assay_file_read(path, 1 << 20, &whole, &error), &error);
    const struct {
        size_t size, place;
        uint8_t value;
        const char *message;
    } faults[] = {
        {whole.count - 1, 4, 2, "the file is cut short"},
        {7, 4, 2, "the file is cut short"},
        {whole.count, 4, 1, "GLB version 1 is not supported"},
        {whole.count, 15, 0x7f, "the chunk at byte 12 reaches past the end"},
        {whole.count, 16, 'X', "the GLB has no JSON chunk"},
        {whole.count, whole.count - 252 - 4, 'X', "buffers[0]"},
    };
    for (size_t at = 0; at < ASSAY_COUNT(faults); at++) {
        const uint8_t kept = whole.items[faults[at].place];
        whole.items[faults[at].place] = faults[at].value;
        assert_ok(assay_file_write(path, whole.items, faults[at].size, &error), &error);
        assert_refused(path, faults[at].message);
        whole.items[faults[at].place] = kept;
    }
    ASSAY_ARRAY_FREE(&whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_containers_skin_and_animate_alike),
        cmocka_unit_test(strips_fans_strides_and_sparse_accessors_give_the_same_square),
        cmocka_unit_test(a_rigid_mesh_follows_its_node_and_a_skinned_one_its_joints),
        cmocka_unit_test(colours_are_linear_and_alpha_follows_its_mode),
        cmocka_unit_test(a_texture_stands_upright_and_follows_its_transform_and_sampler),
        cmocka_unit_test(a_required_extension_that_we_lack_is_refused_by_name),
        cmocka_unit_test(a_version_or_an_optional_extension_that_would_be_drawn_wrongly_is_refused),
        cmocka_unit_test(large_integers_in_extras_and_percent_encoded_data_are_read),
        cmocka_unit_test(damage_is_reported_with_file_place_and_cause),
        cmocka_unit_test(a_damaged_glb_container_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
