// What `assay run` saves and compares of each frame, and which files it may replace.
#include "runs.h"

#include "golden/compare.h"

#include <unistd.h>

#define PROGRAM "--", TEST_CONCURRENT
#define FINISH "--frame-end", "finish", "--", TEST_OFFSCREEN, "finish"
#define READBACK "--frame-end", "readback", "--", TEST_OFFSCREEN, "readback"

/// The first channel of the bottom left texel of a saved image.
static uint32_t saved_bits(const char *name, assay_texel_type type) {
    golden_image image;
    assay_error error = {0};
    assert_ok(golden_image_load(test_path(name), &image, &error), &error);
    assert_int_equal(image.texels.type, type);
    const uint32_t bits =
        ((const uint32_t *)image.texels.values)[(image.height - 1) * image.width * 4];
    golden_image_destroy(&image);
    return bits;
}

static void attachments_are_saved_with_their_exact_values(void **state) {
    (void)state;
    assert_exit(run(FINISH, "float=500", "uint=70000", "int=-300", "half=1000", "depth=3"), 0);
    assert_int_equal(saved_bits("assay-run/frame-0000.png", ASSAY_TEXELS_FLOAT),
                     assay_float_bits(500));
    assert_int_equal(saved_bits("assay-run/frame-0000.color1.png", ASSAY_TEXELS_UINT), 70000);
    assert_int_equal(saved_bits("assay-run/frame-0000.color2.png", ASSAY_TEXELS_INT),
                     (uint32_t)-300);
    assert_int_equal(saved_bits("assay-run/frame-0000.color3.png", ASSAY_TEXELS_FLOAT),
                     assay_float_bits(1000));
    assert_int_equal(saved_bits("assay-run/frame-0000.depth.png", ASSAY_TEXELS_FLOAT),
                     assay_float_bits(0.5f) + 3);
}

static void a_change_in_any_attachment_fails_and_is_shown(void **state) {
    (void)state;
    static const char *const changes[][2] = {{"float=500", "500"},         {"uint=70000", "70000"},
                                             {"int=-6", "color2"},         {"half=4", "color3"},
                                             {"depth=2", "depth"},         {"stencil=8", "stencil"},
                                             {"byte=10", "target2-color0"}};
    store("finish", FINISH);
    assert_exit(check("finish", FINISH), 0);
    for (size_t i = 0; i < ASSAY_COUNT(changes); i++) {
        assert_verdict(check("finish", FINISH, changes[i][0]), 1, changes[i][1]);
        assert_contains(test_read(test_path("assay-run/report/index.html")), changes[i][1]);
    }
    assert_exit(test_run(TEST_ASSAY, "accept", "assay-run/report"), 0);
    assert_exit(check("finish", FINISH, "byte=10"), 0);

    store("integers", FINISH, "integer_first");
    assert_exit(check("integers", FINISH, "integer_first", "uint=70000"), 1);
}

static void a_readback_shows_the_framebuffer_that_it_reads(void **state) {
    (void)state;
    store("readback", READBACK);
    assert_exit(check("readback", READBACK, "uint=301"), 1);
    assert_exit(check("readback", READBACK, "byte=10"), 0);
}

static void an_untouched_surface_does_not_stand_for_what_was_drawn(void **state) {
    (void)state;
    store("unbound", FINISH, "unbind");
    assert_verdict(check("unbound", FINISH, "unbind", "float=3"), 1, "target3-color0");
    store("swapped", "--", TEST_OFFSCREEN);
    assert_exit(check("swapped", "--", TEST_OFFSCREEN, "float=3"), 1);
}

static void an_image_is_compared_though_it_has_left_its_framebuffer(void **state) {
    (void)state;
    store("reattached", FINISH, "reattach");
    assert_verdict(check("reattached", FINISH, "reattach", "byte=10"), 1, "target3-color0");
    store("deleted", FINISH, "delete");
    assert_verdict(check("deleted", FINISH, "delete", "byte=10"), 1, "target2-color0");
}

static void a_replay_saves_every_attachment_exactly(void **state) {
    (void)state;
    assert_exit(run(FINISH, "float=500", "uint=70000"), 0);
    assert_exit(test_run(TEST_ASSAY, "trace", "replay", "assay-run/run.trace"), 0);
    assert_int_equal(saved_bits("assay-replay/frame-0000.png", ASSAY_TEXELS_FLOAT),
                     assay_float_bits(500));
    assert_int_equal(saved_bits("assay-replay/frame-0000.color1.png", ASSAY_TEXELS_UINT), 70000);
    assert_true(exists("assay-replay/frame-0000.target2-color0.png"));
    assert_exit(run("--", TEST_SUBJECT), 0);
    assert_exit(test_run(TEST_ASSAY, "trace", "replay", "assay-run/run.trace"), 0);
    assert_false(exists("assay-replay/frame-0000.color1.png"));
}

static void a_frame_that_equals_its_golden_is_a_copy_of_it(void **state) {
    (void)state;
    store("twins", "--", TEST_SUBJECT);
    assert_exit(check("twins", "--", TEST_SUBJECT, "wider"), 1);
    assert_exit(test_run("cmp", "twins/run.expected.0.png", "assay-run/frame-0000.png"), 0);
    assert_exit(test_run("cmp", "twins/run.expected.1.png", "assay-run/frame-0001.png"), 1);
    // A golden whose picture is damaged is not taken at the word of its digest.
    assert_exit(run_script("printf XX | dd of=twins/run.expected.2.png bs=1 seek=50 conv=notrunc"),
                0);
    assert_verdict(check("twins", "--", TEST_SUBJECT), 2, "corrupt PNG");
}

static void a_crash_loses_no_frame_and_leaves_no_working_file(void **state) {
    (void)state;
    static const char *const kept[] = {"all", "last"};
    for (size_t i = 0; i < ASSAY_COUNT(kept); i++) {
        assert_exit(run("--keep", kept[i], "--", TEST_SUBJECT, "crash"), 1);
        assert_true(exists("assay-run/frame-0001.png"));
        assert_string_equal(test_run("find", "assay-run", "-name", ".*").out, "");
    }
}

static void keep_names_the_frames_that_are_saved_and_checked(void **state) {
    (void)state;
    store("some", "--keep", "0,2-3", "--keep", "last", PROGRAM, "one", "frames=6", "_exit");
    assert_string_equal(run_script("ls assay-run | grep png; ls some | grep -c png").out,
                        "frame-0000.png\nframe-0002.png\nframe-0003.png\nframe-0005.png\n4\n");
    assert_verdict(check("some", "--keep", "0,2-3,last", PROGRAM, "one", "frames=6", "wrong=1"), 0,
                   "4 of 6 frames saved");
    assert_verdict(check("some", "--keep", "last", PROGRAM, "one", "frames=6"), 1, "in the golden");

    store("last", "--keep", "last", "--frames", "2", PROGRAM, "one");
    assert_exit(check("last", "--keep", "last", "--frames", "2", PROGRAM, "one", "wrong=1"), 1);
    assert_verdict(run("--keep", "last", PROGRAM, "one", "crash"), 1, "frames saved");
    assert_verdict(run("--keep", "1-3", PROGRAM, "one"), 1, "--keep names frame 3");
    assert_verdict(run("--keep", "2", "--frames", "2", PROGRAM, "one"), 2, "--keep names frame 2");
    static const char *const bad[] = {"first", "3-1", "1,,2", "-1", "1-", "1-2-3"};
    for (size_t i = 0; i < ASSAY_COUNT(bad); i++)
        assert_verdict(run("--keep", bad[i], PROGRAM, "one"), 2, "--keep takes");
}

static void only_results_are_removed_from_the_folder(void **state) {
    (void)state;
    assert_exit(run("--out", "o", FINISH), 0);
    assert_exit(run_script("cd o; for end in -approved .approved .color1.old; do "
                           "cp frame-0000.png frame-0000$end.png; done"),
                0);
    assert_exit(run("--out", "o", PROGRAM, "one"), 0);
    assert_true(exists("o/frame-0000-approved.png") && exists("o/frame-0000.approved.png") &&
                exists("o/frame-0000.color1.old.png"));
    assert_false(exists("o/frame-0000.color1.png"));

    static const char *const in_the_way[] = {"o/frame-0007.png", "o/findings.json", "o/run.trace",
                                             "o/process-3/surface-2/counters.jsonl"};
    for (size_t i = 0; i < ASSAY_COUNT(in_the_way); i++) {
        const char *path = test_write(in_the_way[i], "mine");
        assert_verdict(run("--out", "o", PROGRAM, "one"), 2, in_the_way[i]);
        assert_string_equal(test_read(path), "mine");
        assert_true(exists("o/frame-0002.png"));
        unlink(path);
    }
}

static void a_run_that_cannot_start_leaves_a_failing_report(void **state) {
    (void)state;
    assert_exit(run("--name", "menu <1>", "--junit", "j.xml", PROGRAM, "one"), 0);
    assert_contains(test_read(test_path("j.xml")), "name=\"menu &#60;1&#62;\"");
    assert_exit(run("--junit", "j.xml", "--", "./absent"), 2);
    assert_contains(test_read(test_path("j.xml")), "cannot run ./absent");
}

/// These were stored by 0.1.0, with all surfaces in one sequence and only 8-bit pictures.
static void goldens_and_traces_of_format_1_still_pass(void **state) {
    (void)state;
    assert_exit(test_run("cp", "-r", TEST_SOURCE_DIR "/tests/run/format-1", "old"), 0);
    assert_exit(check("old/alternate", "--frames", "4", PROGRAM, "alternate"), 0);
    assert_exit(check("old/alternate", "--frames", "4", PROGRAM, "alternate", "wrong=2"), 1);
    assert_exit(check("old/offscreen", FINISH), 0);
    assert_exit(check("old/offscreen", FINISH, "float=0"), 1);
    assert_exit(check("old/script", "--", "sh", "-c", "\"$0\" one frames=1; \"$0\" polls frames=1",
                      TEST_CONCURRENT),
                0);
    assert_exit(test_run(TEST_ASSAY, "trace", "replay", "old/results/run.trace", "-o", "replayed"),
                0);
    assert_exit(test_run(TEST_ASSAY, "diff", "replayed", "old/results"), 0);
    assert_exit(run("--out", "old/results", PROGRAM, "one"), 0);

    store("old/alternate", "--frames", "2", PROGRAM, "alternate");
    assert_false(exists("old/alternate/run.expected.3.png"));
    assert_verdict(check("old/alternate", "--frames", "2", PROGRAM, "alternate"), 0, "2 passed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(attachments_are_saved_with_their_exact_values),
        cmocka_unit_test(a_change_in_any_attachment_fails_and_is_shown),
        cmocka_unit_test(a_readback_shows_the_framebuffer_that_it_reads),
        cmocka_unit_test(an_untouched_surface_does_not_stand_for_what_was_drawn),
        cmocka_unit_test(an_image_is_compared_though_it_has_left_its_framebuffer),
        cmocka_unit_test(a_replay_saves_every_attachment_exactly),
        cmocka_unit_test(a_frame_that_equals_its_golden_is_a_copy_of_it),
        cmocka_unit_test(a_crash_loses_no_frame_and_leaves_no_working_file),
        cmocka_unit_test(keep_names_the_frames_that_are_saved_and_checked),
        cmocka_unit_test(only_results_are_removed_from_the_folder),
        cmocka_unit_test(a_run_that_cannot_start_leaves_a_failing_report),
        cmocka_unit_test(goldens_and_traces_of_format_1_still_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
