// A command whose results cannot be written is an error, and spoils no file that was there.
#include "base/file.h"
#include "support/test.h"

/// Each command, as words of a shell in which $A is `assay`, $S a GLES program and $O where to
/// write.
static const char *const writers[] = {
    "$A render red.json -o $O/out.png",
    "$A check red.json --report $O",
    "$A check red.json --junit $O/junit.xml",
    "$A check red.json --results $O/results.json",
    "$A check changed.json --report $O",
    "$A diff red.expected.0.png changed.png -o $O/diff.png",
    "$A merge report --report $O",
    "$A certify --check connect-twice --certificate $O/certificate.json",
    "$A run --out $O -- $S",
    "$A run --out $O -- sh -c \"$S || true\"",
    "$A trace replay run/run.trace -o $O",
};

static const char *const printers[] = {
    "$A --version",
    "$A --help",
    "$A cost red.json",
    "$A check red.json",
    "$A diff --json changed.png changed.png",
    "$A certify --list",
    "$A trace dump run/run.trace",
    "$A trace stats run/run.trace",
    "$A trace diff run/run.trace run/run.trace",
    "$A trace pixel run/run.trace 0 0",
};

/// What is printed goes through a pipe, which has no size to limit.
static test_result shell(const char *before, const char *command) {
    return test_run(
        "bash", "-c",
        test_format(
            "set -o pipefail; export PATH=$PWD:$PATH; A=assay S=subject; (%s; %s) 2>&1 | cat",
            before, command));
}

/// Past this many bytes a write to any file fails, as on a disk that has filled up.
static test_result with_room(int bytes, const char *command) {
    return shell(
        test_format("O=full; rm -rf $O; trap '' XFSZ; prlimit --pid $BASHPID --fsize=%d", bytes),
        command);
}

static void assert_broken(test_result result, const char *command, const char *cause) {
    if (result.status != 2 || !strstr(result.out, cause))
        fail_msg("%s: exit status %d, and not 2 with \"%s\":\n%s", command, result.status, cause,
                 result.out);
}

static void write_scene(const char *name, const char *clear) {
    test_write(name, test_format("{\"version\": 1, \"size\": [8, 8], \"clear\": \"%s\", \"root\": "
                                 "{\"type\": \"container\"}}",
                                 clear));
}

static int make_inputs(void **state) {
    (void)state;
    assert_exit(test_run("ln", "-s", TEST_ASSAY, "assay"), 0);
    assert_exit(test_run("ln", "-s", TEST_SUBJECT, "subject"), 0);
    write_scene("red.json", "#f00");
    write_scene("changed.json", "#f00");
    assert_exit(shell("$A run --out run -- $S", "$A check --update red.json changed.json"), 0);
    write_scene("changed.json", "#00f");
    assert_exit(
        shell("$A render changed.json -o changed.png", "$A check changed.json --report report"), 1);
    return 0;
}

static void a_full_disk_is_an_error(void **state) {
    (void)state;
    for (size_t i = 0; i < ASSAY_COUNT(writers); i++)
        assert_broken(with_room(20, writers[i]), writers[i], "File too large");
}

static void a_disk_that_fills_during_a_run_is_an_error(void **state) {
    (void)state;
    const char *command = "$A run --out $O -- sh -c \"$S forever || true\"";
    assert_broken(with_room(4000, command), command, "the results could not be saved");
}

/// Permissions do not bind root, but nobody can make a folder inside a file.
static void an_unwritable_folder_is_an_error(void **state) {
    (void)state;
    for (size_t i = 0; i < ASSAY_COUNT(writers); i++)
        assert_broken(shell("O=red.json/inside", writers[i]), writers[i], "red.json");
}

static void output_that_is_lost_is_an_error(void **state) {
    (void)state;
    for (size_t i = 0; i < ASSAY_COUNT(printers); i++)
        assert_broken(shell("true", test_format("%s >/dev/full", printers[i])), printers[i],
                      "cannot write to standard output");
}

static void goldens_that_cannot_be_replaced_stay_whole(void **state) {
    (void)state;
    static const char *const updates[] = {"$A check --update changed.json", "$A accept report"};
    for (size_t i = 0; i < ASSAY_COUNT(updates); i++) {
        assert_broken(with_room(20, updates[i]), updates[i], "File too large");
        assert_exit(shell("true", "cmp red.expected.0.png changed.expected.0.png && cmp "
                                  "red.expected.json changed.expected.json"),
                    0);
        assert_string_equal(shell("true", "find . -name '*.tmp'").out, "");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_disk_is_an_error),
        cmocka_unit_test(a_disk_that_fills_during_a_run_is_an_error),
        cmocka_unit_test(an_unwritable_folder_is_an_error),
        cmocka_unit_test(output_that_is_lost_is_an_error),
        cmocka_unit_test(goldens_that_cannot_be_replaced_stay_whole),
    };
    return cmocka_run_group_tests(tests, make_inputs, NULL);
}
