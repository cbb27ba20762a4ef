// The command's help and versions.
#include "cases.h"

/// Checks the help of a command and of all below it. Returns how many can be run.
static uint32_t check_help(const char *group, const char *name) {
    const test_result help = group  ? assay(group, name, "--help")
                             : name ? assay(name, "--help")
                                    : assay("--help");
    assert_exit(help, 0);
    assert_contains(help.out, "\nExamples:\n  assay ");
    const char *line = strstr(help.out, "\nCommands:\n");
    if (!line)
        return 1;
    uint32_t count = 0;
    for (line = strchr(line + 1, '\n') + 1; *line != '\n'; line = strchr(line, '\n') + 1)
        if (line[2] != ' ')
            count += check_help(name, test_format("%.*s", (int)strcspn(line + 2, " \n"), line + 2));
    return count;
}

static void every_command_has_help_with_examples(void **state) {
    (void)state;
    assert_in_range(check_help(NULL, NULL), 13, 100);
}

static void the_version_names_each_format(void **state) {
    (void)state;
    const test_result result = assay("--version");
    assert_exit(result, 0);
    assert_contains(result.out, test_format("assay %s\n", assay_version()));
    static const char *const parts[] = {"pixel contract", "scene format",       "golden format",
                                        "trace format",   "certificate format", "extension SDK"};
    for (size_t at = 0; at < ASSAY_COUNT(parts); at++)
        assert_true(strstr(result.out, test_format("\n%s 1\n", parts[at])) ||
                    strstr(result.out, test_format("\n%s 2\n", parts[at])));
}

static void bad_usage_exits_2_and_suggests(void **state) {
    (void)state;
    const test_result command = assay("chekc"), option = assay("check", "--updtae");
    assert_exit(command, 2);
    assert_contains(command.err, "check");
    assert_exit(option, 2);
    assert_contains(option.err, "--update");
    assert_exit(assay("diff", "one.png"), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_has_help_with_examples),
        cmocka_unit_test(the_version_names_each_format),
        cmocka_unit_test(bad_usage_exits_2_and_suggests),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
