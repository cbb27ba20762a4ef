// `assay run` on a small program of our own.
#include "assay/image.h"
#include "runs.h"

static void each_frames_image_and_counters_are_saved(void **state) {
    (void)state;
    const test_result result = run("--strict", "--out", "my run", "--", TEST_SUBJECT);
    assert_exit(result, 0);
    assert_contains(result.out, "3 frames saved in my run");
    assert_contains(test_read(test_path("my run/counters.jsonl")),
                    "{\"frame\": 2, \"calls\": 7, \"draw_calls\": 1,");
    assert_true(exists("my run/run.trace"));

    assay_image image;
    assay_error error = {0};
    assert_ok(assay_image_load(test_path("my run/frame-0002.png"), &image, &error), &error);
    assert_int_equal(image.width, 32);
    assert_memory_equal(image.pixels, "\xff\xff\xff\xff", 4);
    assert_memory_equal(image.pixels + 23 * 32 * 4, "\0\0\xff\xff", 4);
    assay_image_destroy(&image);
}

static void frames_stops_the_program_and_only_old_results_are_removed(void **state) {
    (void)state;
    test_write("assay-run/notes.txt", "mine");
    assert_exit(run("--frames", "5", "--", TEST_SUBJECT, "forever"), 0);
    assert_true(exists("assay-run/frame-0004.png"));
    assert_exit(run("--frames", "2", "--strict", "--", TEST_SUBJECT, "forever"), 0);
    assert_false(exists("assay-run/frame-0002.png"));
    assert_true(exists("assay-run/notes.txt"));
}

static void goldens_are_created_then_held_to(void **state) {
    (void)state;
    test_result result = run("--golden", "goldens", "--", TEST_SUBJECT);
    assert_exit(result, 1);
    assert_contains(result.out, "--update");
    assert_exit(run("--golden", "goldens", "--update", "--", TEST_SUBJECT), 0);
    assert_exit(run("--golden", "goldens", "--", TEST_SUBJECT), 0);

    result = run("--golden", "goldens", "--junit", "junit.xml", "--", TEST_SUBJECT, "wider");
    assert_exit(result, 1);
    assert_contains(result.out, "48 pixels");
    assert_contains(result.out,
                    "cause: the vertex data of attribute at changed from (-1, 0.5, -0.5,");
    assert_contains(
        result.out,
        "[glDrawArrays in \"squares\" with program \"white </script>\", from draw (subject.c:");
    const char *report = test_read(test_path("assay-run/report/index.html"));
    assert_contains(report, "the vertex data of attribute at");
    assert_null(strstr(report, "white </script>"));
    assert_true(exists("junit.xml"));

    result = run("--golden", "goldens", "--", TEST_SUBJECT, "twice");
    assert_exit(result, 1);
    assert_contains(result.out, "draw_calls");
    assert_exit(run("--golden", "goldens", "--frames", "2", "--", TEST_SUBJECT), 1);

    assert_exit(run("--golden", "goldens", "--update", "--", TEST_SUBJECT, "wider", "fail"), 1);
    assert_exit(run("--golden", "goldens", "--", TEST_SUBJECT), 0);
}

static void errors_fail_unless_allowed_and_notes_only_if_strict(void **state) {
    (void)state;
    test_result result = run("--", TEST_SUBJECT, "misuse");
    assert_exit(result, 1);
    assert_contains(result.out, "error: use-after-delete: texture 1 was deleted");
    assert_contains(result.out, "frame 2, from misuse_a_texture (subject.c:");
    result = run("--allow", "leak,use-after-delete", "--", TEST_SUBJECT, "misuse");
    assert_exit(result, 0);
    assert_contains(result.out, "allowed: use-after-delete");

    result = run("--", TEST_SUBJECT, "leak");
    assert_exit(result, 0);
    assert_contains(result.out, "note: leak: program 1 \"white </script>\" was never deleted");
    assert_exit(run("--strict", "--", TEST_SUBJECT, "leak"), 1);
    assert_exit(run("--strict", "--allow", "leak", "--", TEST_SUBJECT, "leak"), 0);
}

static void a_crash_fails_and_keeps_its_frames_and_findings(void **state) {
    (void)state;
    assert_contains(run("--", TEST_SUBJECT, "fail").out, "exited with status 7");
    test_result result = run("--", TEST_SUBJECT, "misuse", "crash");
    assert_exit(result, 1);
    assert_contains(result.out, "killed by signal 9");
    assert_contains(result.out, "use-after-delete");
    result = test_run(TEST_ASSAY, "trace", "replay", "assay-run/run.trace");
    assert_exit(result, 0);
    assert_contains(result.out, "2 images");
    assert_contains(result.err, "last whole frame");
}

static void a_program_that_never_reaches_assay_fails(void **state) {
    (void)state;
    assert_exit(run("--", TEST_SUBJECT), 0); // Its results must not vouch for the next.
    const test_result result = run("--", "true");
    assert_exit(result, 1);
    assert_contains(result.out, "never reached Assay");
}

static void other_apis_are_refused_by_name(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"desktop", "refused: eglBindAPI(EGL_OPENGL_API)"},
        {"glx", "refused: glXChooseVisual"},
        {"compute", "glDispatchCompute is not in OpenGL ES 3.0"}};
    for (size_t i = 0; i < ASSAY_COUNT(cases); i++) {
        const test_result result = run("--", TEST_SUBJECT, cases[i][0]);
        assert_exit(result, 1);
        assert_contains(result.out, cases[i][1]);
    }
}

static void frames_end_where_the_option_says(void **state) {
    (void)state;
    assert_contains(run("--", TEST_SUBJECT, "finish").out, "--frame-end");
    assert_exit(run("--golden", "none", "--update", "--", TEST_SUBJECT, "finish"), 1);
    assert_contains(run("--frame-end", "finish", "--", TEST_SUBJECT, "finish").out, "3 frames");
    assert_contains(run("--frame-end", "readback", "--", TEST_SUBJECT, "readback").out, "3 frames");
    assert_true(exists("assay-run/frame-0002.png"));
}

static void faults_and_limits_are_flags(void **state) {
    (void)state;
    assert_contains(run("--minimum-limits", "--fence-delay", "0", "--", TEST_SUBJECT, "state").out,
                    "frame 0: limit 2048, error 0, done 1");
    assert_contains(
        run("--minimum-limits", "--fail-allocation", "2", "--", TEST_SUBJECT, "state").out,
        "error 0, done 0\nframe 1: limit 2048, error 505, done 0\nframe 2: limit 2048, error 0");
    assert_contains(run("--lose-context-at-frame", "2", "--", TEST_SUBJECT, "state").out,
                    "error 0, done 0\nframe 2: limit 0, error 507");
    assert_false(exists("assay-run/frame-0002.png"));
    assert_contains(run("--lose-context-at-frame", "0", "--", TEST_SUBJECT, "state").out,
                    "frame 0: limit 0");
    assert_contains(run("--lose-context-at-call", "35", "--", TEST_SUBJECT, "state").out,
                    "error 0, done 0\nframe 1: limit 0");
}

static void the_clock_moves_by_frames_sleeps_and_spins(void **state) {
    (void)state;
    const test_result result = run("--fixed-time", "50", "--", TEST_SUBJECT, "time");
    assert_exit(result, 0);
    assert_contains(result.out, "frame 0 at 1000\nframe 1 at 1000022000\nframe 2 at 1000043510\n");
}

static void each_process_is_a_case_and_a_fork_is_none(void **state) {
    (void)state;
    const test_result result =
        run("--strict", "--", "sh", "-c", "cd / && \"$0\" fork && \"$0\" leak", TEST_SUBJECT);
    assert_exit(result, 1);
    assert_contains(result.out, "3 frames saved in assay-run/process-2");
    assert_contains(result.out, "1 passed, 1 failed");
    assert_exit(test_run(TEST_ASSAY, "trace", "replay", "assay-run/run.trace"), 0);
}

static void bad_usage_is_told_before_the_program_runs(void **state) {
    (void)state;
    const struct {
        test_result result;
        const char *words;
    } cases[] = {
        {run("--allow", "leaks", "--", TEST_SUBJECT), "\"leaks\" is not a finding"},
        {run("--update", "--", TEST_SUBJECT), "--golden"},
        {run("--", "./absent"), "cannot run ./absent"},
        {run("--out", test_write("file", ""), "--", TEST_SUBJECT), "file"},
        {test_run("env", "ASSAY_ISA=z80", TEST_ASSAY, "run", "--", TEST_SUBJECT), "z80"},
    };
    for (size_t i = 0; i < ASSAY_COUNT(cases); i++) {
        assert_exit(cases[i].result, 2);
        assert_contains(cases[i].result.err, cases[i].words);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_frames_image_and_counters_are_saved),
        cmocka_unit_test(frames_stops_the_program_and_only_old_results_are_removed),
        cmocka_unit_test(goldens_are_created_then_held_to),
        cmocka_unit_test(errors_fail_unless_allowed_and_notes_only_if_strict),
        cmocka_unit_test(a_crash_fails_and_keeps_its_frames_and_findings),
        cmocka_unit_test(a_program_that_never_reaches_assay_fails),
        cmocka_unit_test(other_apis_are_refused_by_name),
        cmocka_unit_test(frames_end_where_the_option_says),
        cmocka_unit_test(faults_and_limits_are_flags),
        cmocka_unit_test(the_clock_moves_by_frames_sleeps_and_spins),
        cmocka_unit_test(each_process_is_a_case_and_a_fork_is_none),
        cmocka_unit_test(bad_usage_is_told_before_the_program_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
