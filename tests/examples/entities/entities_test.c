// The entity store draws with no scene code, and the backend could not use any if it tried.
#include "golden/assert.h"
#include "support/test.h"

static const char example[] = TEST_BUILD_DIR "/examples/entities/entities";

static void it_draws_through_frame_data(void **state) {
    (void)state;
    const test_result result = test_run(example, test_path("out.png"));
    assert_exit(result, 0);
    assert_contains(result.out, "48 entities in 1 batch\n");
    assert_contains(result.out, "is on top where entity 0 is\n");
    assay_image image;
    assert_int_equal(assay_image_load(test_path("out.png"), &image, NULL), ASSAY_OK);
    assert_golden(TEST_SOURCE_DIR "/tests/examples/entities/entities.png", &image);
    assay_image_destroy(&image);
}

static void it_links_no_scene_code(void **state) {
    (void)state;
    const test_result symbols = test_run(TEST_NM, example);
    assert_exit(symbols, 0);
    assert_contains(symbols.out, " assay_backend_render\n");
    assert_null(strstr(symbols.out, "assay_scene"));
    assert_null(strstr(symbols.out, "assay_node"));
}

/// Compiles one `#include` with the include path that the backend's own files have.
static test_result include_from_the_backend(const char *header) {
    return test_run("env", test_format("CPATH=%s", TEST_BACKEND_INCLUDES), TEST_COMPILER,
                    "-fsyntax-only",
                    test_write("probe.c", test_format("#include \"%s\"\n", header)));
}

static void the_backend_cannot_include_a_clients_header(void **state) {
    (void)state;
    assert_exit(include_from_the_backend("frame/frame.h"), 0);
    const char *const above[] = {"assay/scene.h", "assay/canvas.h", "fakegl/driver.h"};
    for (size_t i = 0; i < ASSAY_COUNT(above); i++) {
        const test_result result = include_from_the_backend(above[i]);
        assert_exit(result, 1);
        assert_contains(result.err, above[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_draws_through_frame_data),
        cmocka_unit_test(it_links_no_scene_code),
        cmocka_unit_test(the_backend_cannot_include_a_clients_header),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
