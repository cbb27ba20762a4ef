// The Debian package that CPack makes, unpacked and used.
#include "consumer.h"

static int unpack(void **state) {
    (void)state;
    assert_exit(test_run("cpack", "--config", TEST_BUILD_DIR "/CPackConfig.cmake", "-B",
                         test_path("packages")),
                0);
    assert_exit(test_run("sh", "-c", "mv packages/assay_*.deb assay.deb"), 0);
    assert_exit(test_run("dpkg-deb", "--extract", "assay.deb", "root"), 0);
    return 0;
}

static void it_depends_on_the_libraries_that_it_loads_and_on_no_driver(void **state) {
    (void)state;
    const test_result depends = test_run("dpkg-deb", "--field", "assay.deb", "Depends");
    assert_contains(depends.out, "libjansson4");
    assert_contains(depends.out, "libharfbuzz0b");
    assert_null(strstr(depends.out, "mesa"));
}

static void a_cmake_project_finds_it(void **state) {
    (void)state;
    consumer_passes(
        (const char *[]){test_format("-DCMAKE_PREFIX_PATH=%s", test_path("root/usr")), NULL});
}

static void the_command_finds_its_own_drop_ins(void **state) {
    (void)state;
    prefix_runs_a_program("root/usr");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_depends_on_the_libraries_that_it_loads_and_on_no_driver),
        cmocka_unit_test(a_cmake_project_finds_it),
        cmocka_unit_test(the_command_finds_its_own_drop_ins),
    };
    return cmocka_run_group_tests(tests, unpack, NULL);
}
