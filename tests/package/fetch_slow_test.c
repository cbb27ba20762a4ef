// Assay built inside another project, from the last commit of this checkout.
#include "consumer.h"

static void fetch_content_builds_it_without_its_tests(void **state) {
    (void)state;
    assert_exit(test_run("git", "init", "--quiet", "--bare", "assay.git"), 0);
    assert_exit(test_run("git", "-C", "assay.git", "fetch", "--quiet", "--update-shallow",
                         TEST_SOURCE_DIR, "HEAD:refs/heads/main"),
                0);
    consumer_passes(
        (const char *[]){test_format("-DASSAY_GIT_URL=file://%s", test_path("assay.git")), NULL});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fetch_content_builds_it_without_its_tests),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
