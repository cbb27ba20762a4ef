// Each allocation of every golden scene fails in turn, and so of every kind of node and asset.
#include "starve.h"

#include "base/file.h"

static void the_scene_runs_out_of_memory(void **state) {
    starve_file(*state, 1);
}

int main(int count, char **words) {
    static const char suffix[] = ".expected.json";
    assay_paths goldens = {0};
    if (assay_folder_list(TEST_SOURCE_DIR "/golden/scenes", suffix, &goldens, NULL) != ASSAY_OK)
        return 1;
    if (count > 1)
        cmocka_set_test_filter(words[1]);
    struct CMUnitTest *tests = assay_allocate(goldens.count, sizeof *tests);
    for (size_t i = 0; i < goldens.count; i++) {
        char *path = test_format("%.*s.json", (int)(strlen(goldens.items[i]) - strlen(suffix)),
                                 goldens.items[i]);
        tests[i] = (struct CMUnitTest){path, the_scene_runs_out_of_memory, .initial_state = path};
    }
    const int failures = _cmocka_run_group_tests("scenes", tests, goldens.count, NULL, NULL);
    assay_free(tests);
    assay_paths_free(&goldens);
    return failures;
}
