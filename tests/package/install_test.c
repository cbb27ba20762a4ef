// What `cmake --install` leaves, used from outside the checkout after it has been moved.
#include "consumer.h"

#define LIBRARIES "prefix/" TEST_LIBDIR

static int install(void **state) {
    (void)state;
    assert_exit(test_run("cmake", "--install", TEST_BUILD_DIR, "--prefix", test_path("first")), 0);
    assert_exit(test_run("mv", "first", "prefix"), 0);
    return 0;
}

static void a_cmake_project_finds_it_and_its_tests_can_fail(void **state) {
    (void)state;
    consumer_passes(
        (const char *[]){test_format("-DCMAKE_PREFIX_PATH=%s", test_path("prefix")), NULL});
    assert_exit(test_run("sed", "-i", "s/24, 8/25, 8/", "project/scenes/badge.json"), 0);
    const test_result tested = test_run("ctest", "--test-dir", "build", "--output-on-failure");
    assert_contains(tested.out, "2 tests failed out of 2");
    assert_contains(test_read(test_path("build/assay-report/scenes/badge/index.html")), "badge");
}

static void pkg_config_gives_the_flags_of_a_program(void **state) {
    (void)state;
    static const char script[] =
        "export PKG_CONFIG_PATH=$1/pkgconfig LD_LIBRARY_PATH=$1\n"
        "cc \"$2/badge_test.c\" -o badge_test $(pkg-config --cflags --libs assay-conformance) \\\n"
        "    -lcmocka && cp -r \"$2/scenes\" \"$2/red-badge.png\" . && ./badge_test";
    assert_exit(test_run("sh", "-c", script, "sh", LIBRARIES, TEST_SOURCE_DIR "/examples/project"),
                0);
}

static void each_header_compiles_alone_as_c_and_as_cpp(void **state) {
    (void)state;
    static const char script[] =
        "set -e; for header in $(cd prefix/include && find . -name '*.h'); do\n"
        "    echo \"#include <$header>\" > \"header_$(echo \"$header\" | tr ./ __).c\"; done\n"
        "flags='-Iprefix/include -Wall -Wextra -Werror -fsyntax-only'\n"
        "cc -std=c17 -Wpedantic $flags header_*.c; c++ -std=c++17 $flags -x c++ header_*.c";
    assert_exit(test_run("sh", "-c", script), 0);
}

/// A name that leaves the list breaks a promise, and one that joins it makes one.
static void the_libraries_export_what_the_list_says(void **state) {
    (void)state;
    const test_result listed = test_run(TEST_SOURCE_DIR "/tests/package/exports.sh", LIBRARIES);
    assert_exit(listed, 0);
    assert_exit(test_run("diff", "-U0", TEST_SOURCE_DIR "/tests/package/exports.txt",
                         test_write("exports.txt", listed.out)),
                0);
}

static void the_drop_ins_export_only_egl_and_gl(void **state) {
    (void)state;
    const test_result listed =
        test_run("nm", "-D", "--defined-only", "--format=just-symbols",
                 LIBRARIES "/assay/libEGL.so", LIBRARIES "/assay/libGLESv2.so");
    assert_exit(listed, 0);
    assert_contains(listed.out, "\neglInitialize\n");
    assert_contains(listed.out, "\nglDrawArraysInstanced\n");
    const test_result others =
        test_run("grep", "-Ev", "^e?gl[A-Z]", test_write("symbols.txt", listed.out));
    assert_string_equal(others.out, "");
}

static void the_command_finds_its_own_drop_ins(void **state) {
    (void)state;
    prefix_runs_a_program("prefix");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cmake_project_finds_it_and_its_tests_can_fail),
        cmocka_unit_test(pkg_config_gives_the_flags_of_a_program),
        cmocka_unit_test(each_header_compiles_alone_as_c_and_as_cpp),
        cmocka_unit_test(the_libraries_export_what_the_list_says),
        cmocka_unit_test(the_drop_ins_export_only_egl_and_gl),
        cmocka_unit_test(the_command_finds_its_own_drop_ins),
    };
    return cmocka_run_group_tests(tests, install, NULL);
}
