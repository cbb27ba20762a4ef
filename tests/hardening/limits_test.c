// Input past a limit of docs/limits.md is refused by name, in little memory and time.
#include "base/file.h"
#include "base/text.h"
#include "support/test.h"

#include <libdeflate.h>
#include <unistd.h>

#ifdef TEST_SANITIZED
#define CAPS "--cpu=20" // A sanitizer reserves terabytes of addresses.
#else
#define CAPS "--cpu=10", "--as=1000000000"
#endif

/// Each thread's stack and heap count against the cap, so their number is fixed.
#define capped(...) test_run("env", "ASSAY_THREADS=2", "prlimit", CAPS, TEST_ASSAY, __VA_ARGS__)

static void assert_refused(const char *path, const char *words) {
    const test_result result = capped("render", path, "-o", "out.png");
    assert_exit(result, 2);
    assert_contains(result.err, assay_path_name(path));
    assert_contains(result.err, words);
    assert_false(assay_path_exists(test_path("out.png")));
}

static void assert_scene_refused(const char *keys, const char *words) {
    assert_refused(
        test_write("scene.json", test_format("{\"version\": 1, \"size\": [8, 8], %s}", keys)),
        words);
}

static const char *repeated(const char *piece, size_t count) {
    assay_text text = {0};
    while (count--)
        assay_text_add(&text, piece);
    const char *kept = test_format("%s", text.data);
    assay_text_free(&text);
    return kept;
}

static const char *save(const char *name, const void *bytes, size_t size) {
    assert_int_equal(assay_file_write(test_path(name), bytes, size, NULL), ASSAY_OK);
    return test_path(name);
}

#define EMPTY "\"root\": {\"type\": \"container\"}"

static void images_are_refused_by_their_headers(void **state) {
    (void)state;
    enum {
        CHECKED_FROM = 12,
        CHECKSUM_AT = 29
    };
    uint8_t png[] = "\x89PNG\r\n\x1a\n\0\0\0\15IHDR\0\0\x40\0\0\0\x40\0\10\6\0\0\0....\0\0\0\0IDAT";
    const uint32_t checksum =
        __builtin_bswap32(libdeflate_crc32(0, png + CHECKED_FROM, CHECKSUM_AT - CHECKED_FROM));
    memcpy(png + CHECKSUM_AT, &checksum, sizeof checksum);
    static const uint8_t jpeg[] = "\xff\xd8\xff\xc0\0\13\10\x40\0\x40\0\1\1\x11\0";
    const char *paths[] = {save("vast.png", png, sizeof png), save("vast.jpg", jpeg, sizeof jpeg)};
    for (size_t i = 0; i < ASSAY_COUNT(paths); i++)
        assert_scene_refused(
            test_format("\"textures\": {\"a\": {\"file\": \"%s\"}}, " EMPTY, paths[i]),
            "16384x16384 is past the limit");
    const test_result result = capped("diff", paths[0], paths[0]);
    assert_exit(result, 2);
    assert_contains(result.err, "16384x16384 is past the limit");
}

static void files_are_refused_by_their_sizes(void **state) {
    (void)state;
    static const char *const names[] = {"vast.json", "vast.glb", "vast.tmx"};
    for (size_t i = 0; i < ASSAY_COUNT(names); i++) {
        const char *path = test_write(names[i], "");
        assert_int_equal(truncate(path, (256 << 20) + 1), 0);
        assert_refused(path, "larger than the limit of 268435456 bytes");
    }
}

static void screens_and_textures_have_limits(void **state) {
    (void)state;
    assert_refused(test_write("scene.json", "{\"version\": 1, \"size\": [8193, 8], " EMPTY "}"),
                   "8192");
    assert_scene_refused("\"textures\": {\"a\": {\"pattern\": \"disc\", \"colors\": \"#fff\", "
                         "\"size\": 16385}}, " EMPTY,
                         "16384");
#define LARGE "{\"pattern\": \"disc\", \"colors\": \"#fff\", \"size\": 8192}"
    assert_scene_refused("\"textures\": {\"a\": " LARGE ", \"b\": " LARGE ", \"c\": " LARGE
                         "}, " EMPTY,
                         "limit of 134217728 texels");
}

static void nodes_are_counted_before_they_are_made(void **state) {
    (void)state;
#define GRID(count) "\"type\": \"container\", \"grid\": {\"count\": " count ", \"step\": 1}"
    assert_scene_refused(
        "\"root\": {\"type\": \"container\", \"children\": [{" GRID("[2000, 1001]") "}]}",
        "2000000");
    assert_scene_refused("\"root\": {\"type\": \"container\", \"children\": [{" GRID(
                             "[1000, 1000]") ", \"children\": [{" GRID("[1000, 1000]") "}]}]}",
                         "2000000");
}

static const char *nested_nodes(size_t depth) {
    return test_format("\"root\": %s%s",
                       repeated("{\"type\": \"container\", \"children\": [", depth),
                       repeated("]}", depth));
}

static void nesting_has_limits(void **state) {
    (void)state;
    assert_scene_refused(nested_nodes(258), "nested more than 256 deep");
    assert_scene_refused(nested_nodes(100000), "maximum parsing depth");
    assert_refused(
        test_write("deep.tmx", test_format("<map>%s%s</map>", repeated("<group>", 100000),
                                           repeated("</group>", 100000))),
        "groups up to 64 deep");
}

static void timelines_have_limits(void **state) {
    (void)state;
    assert_scene_refused(EMPTY ", \"frames\": [{\"repeat\": 1000000}, {}]",
                         "at most 1000000 frames");
    assert_scene_refused(EMPTY ", \"frames\": [{\"time\": 86401}]", "86400");
    assert_scene_refused(test_format(EMPTY ", \"views\": [%s{}]", repeated("{}, ", 64)),
                         "at most 64 views");
}

static void assert_shader_refused(const char *source, const char *words) {
    test_write("vast.frag", test_format("#include <assay/varyings.glsl>\n%s", source));
    assert_scene_refused(
        "\"textures\": {\"a\": {\"pattern\": \"disc\", \"colors\": \"#fff\", \"size\": 4}}, "
        "\"materials\": {\"m\": {\"fragment_file\": \"vast.frag\"}}, "
        "\"root\": {\"type\": \"sprite\", \"texture\": \"a\", \"material\": \"m\"}",
        words);
}

static void shaders_have_limits(void **state) {
    (void)state;
    assert_shader_refused(test_format("%svoid main() {}", repeated(" ", 1 << 20)), "1048576 bytes");
    assert_shader_refused(
        test_format("#define A %s\nvoid main() { %s }", repeated("; ", 2000), repeated("A ", 2000)),
        "1048576 tokens");
    assert_shader_refused(
        test_format("void main() { float x = %s1.0%s; }", repeated("(", 3000), repeated(")", 3000)),
        "nests more than 2048");
}

static void maps_models_and_emitters_have_limits(void **state) {
    (void)state;
    assert_refused(
        test_write("wide.tmx",
                   "<map orientation=\"orthogonal\" width=\"8192\" height=\"4097\" tilewidth=\"1\" "
                   "tileheight=\"1\"><layer><data/></layer></map>"),
        "limit of 33554432 cells");
    assert_refused(
        test_write(
            "sparse.gltf",
            "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": "
            "[{\"mesh\": 0}], "
            "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}], "
            "\"accessors\": [{\"type\": \"VEC3\", \"componentType\": 5126, \"count\": 50000000}]}"),
        "limit of 512 MiB");
    assert_scene_refused("\"root\": {\"type\": \"particles\", \"capacity\": 2097153}", "2097152");
}

/// This scene is within every limit, but not within the cap.
static void a_gpu_that_the_machine_cannot_back_is_an_error(void **state) {
    (void)state;
#ifdef TEST_SANITIZED
    skip();
#endif
#define TARGET "{\"target\": true, \"format\": \"rgba16f\", \"size\": 8192}"
    assert_scene_refused(
        "\"textures\": {\"a\": " TARGET ", \"b\": " TARGET
        "}, \"root\": {\"type\": \"container\", \"children\": ["
        "{\"type\": \"sprite\", \"texture\": \"a\"}, {\"type\": \"sprite\", \"texture\": \"b\"}]}",
        "memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(images_are_refused_by_their_headers),
        cmocka_unit_test(files_are_refused_by_their_sizes),
        cmocka_unit_test(screens_and_textures_have_limits),
        cmocka_unit_test(nodes_are_counted_before_they_are_made),
        cmocka_unit_test(nesting_has_limits),
        cmocka_unit_test(timelines_have_limits),
        cmocka_unit_test(shaders_have_limits),
        cmocka_unit_test(maps_models_and_emitters_have_limits),
        cmocka_unit_test(a_gpu_that_the_machine_cannot_back_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
