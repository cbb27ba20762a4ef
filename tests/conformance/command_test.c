// `assay certify`, and modules on the command line.
#include "assay/extension.h"
#include "assay/image.h"
#include "formats/json_file.h"
#include "support/test.h"

#define MODULE(kind) TEST_BUILD_DIR "/tests/conformance/gem_" #kind ".so"
#define CARD TEST_BUILD_DIR "/tests/conformance/card.so"

static void a_certificate_has_versions_and_a_hash_and_is_reproducible(void **state) {
    (void)state;
    assert_exit(test_run(TEST_ASSAY, "certify", MODULE(sound), "--certificate", "a.json"), 0);
    assert_exit(test_run("cp", MODULE(sound), "."), 0);
    assert_exit(test_run(TEST_ASSAY, "certify", "gem_sound.so", "--certificate", "b.json"), 0);
    assert_string_equal(test_read(test_path("a.json")), test_read(test_path("b.json")));

    json_t *certificate = json_load_file(test_path("a.json"), 0, NULL);
    const char *release, *hash, *overflow, *include;
    int sdk, contract, certified;
    assert_int_equal(json_unpack(certificate, "{ss si si s[{s{ss} s[{sb s{ss ss}}]}]}", "assay",
                                 &release, "sdk", &sdk, "pixel_contract", &contract, "extensions",
                                 "module", "xxh128", &hash, "renderers", "certified", &certified,
                                 "checks", "overflow", &overflow, "transform-include", &include),
                     0);
    assert_string_equal(release, assay_version());
    assert_int_equal(strlen(hash), 32);
    assert_true(certified);
    assert_string_equal(overflow, "passed");
    assert_string_equal(include, "not-applicable");

    // Another module has another hash, and a single check certifies nothing.
    assert_exit(test_run(TEST_ASSAY, "certify", MODULE(faulty), "--check", "draws", "--certificate",
                         "c.json"),
                0);
    assert_null(strstr(test_read(test_path("c.json")), hash));
    assert_contains(test_read(test_path("c.json")), "\"certified\": false");
    json_decref(certificate);
}

static void a_failure_exits_1_and_reaches_the_reports(void **state) {
    (void)state;
    const test_result result =
        test_run(TEST_ASSAY, "certify", MODULE(faulty), "--check", "patches-show", "--junit",
                 "junit.xml", "--report", "report");
    assert_exit(result, 1);
    assert_contains(result.out, "usual cause:");
    assert_contains(test_read(test_path("junit.xml")), "<failure");
    const char *page = test_read(test_path("report/index.html"));
    assert_contains(page, "gem/patches-show");
    assert_contains(page, "iVBORw0KGgo"); // how a PNG starts, in base64
}

static void one_renderer_can_be_chosen(void **state) {
    (void)state;
    test_result result =
        test_run(TEST_ASSAY, "certify", "--renderer", "triangles", "--check", "draws");
    assert_exit(result, 0);
    assert_string_equal(result.out, "passed  triangles/draws\n1 passed, 0 failed\n");
    result = test_run(TEST_ASSAY, "certify", "--renderer", "sprit");
    assert_exit(result, 2);
    assert_contains(result.err, "there is no renderer 'sprit'; did you mean 'sprite'?");
}

static test_result hold_against(const char *baseline, const char *module) {
    return test_run(TEST_ASSAY, "certify", module, "--check", "patches-show", "--baseline",
                    baseline);
}

static void a_stored_certificate_is_a_baseline(void **state) {
    (void)state;
    const char *stored = TEST_SOURCE_DIR "/tests/fixtures/certificate-1.json";
    assert_exit(hold_against(stored, MODULE(sound)), 0);
    const test_result result = hold_against(stored, MODULE(modest));
    assert_exit(result, 1);
    assert_contains(result.out, "but no longer applies");

    static const char *const refusals[][2] = {
        {"{\"version\": 3}", "the certificate is of version 3"},
        {"{\"version\": 1, \"size\": 8}", "not a certificate"},
        {"{\"version\": 1, \"extensions\": [3]}", "it certifies none of these renderers"},
    };
    for (size_t i = 0; i < ASSAY_COUNT(refusals); i++) {
        const test_result refused =
            hold_against(test_write("old.json", refusals[i][0]), MODULE(modest));
        assert_exit(refused, 2);
        assert_contains(refused.err, refusals[i][1]);
    }
}

static void a_property_that_is_not_honoured_is_on_the_certificate(void **state) {
    (void)state;
    const char *ignores = test_format("CARD_IGNORES=%d", ASSAY_PROPERTY_TEXTURE_ORIENTATION);
    assert_exit(test_run("env", "CARD_FAULT=IGNORES_FLIP_Y", ignores, TEST_ASSAY, "certify", CARD,
                         "--certificate", "waived.json"),
                0);
    json_t *certificate = json_load_file(test_path("waived.json"), 0, NULL);
    const char *listed, *outcome;
    int version, certified;
    assert_int_equal(json_unpack(certificate, "{si s[{s[{sb s[s!] s{ss}}]}]}", "version", &version,
                                 "extensions", "renderers", "certified", &certified, "not_honoured",
                                 &listed, "checks", "texture-orientation", &outcome),
                     0);
    assert_int_equal(version, 2);
    assert_true(certified);
    assert_string_equal(listed, "texture-orientation");
    assert_string_equal(outcome, "not-honoured");
    json_decref(certificate);

    assert_exit(test_run(TEST_ASSAY, "certify", CARD, "--check", "texture-orientation",
                         "--certificate", "honest.json"),
                0);
    assert_exit(test_run("env", ignores, TEST_ASSAY, "certify", CARD, "--check",
                         "texture-orientation", "--baseline", "honest.json"),
                1);
    const test_result unknown =
        test_run("env", "CARD_IGNORES=0x40000000", TEST_ASSAY, "certify", CARD);
    assert_exit(unknown, 2);
    assert_contains(unknown.err, "0x40000000, which is no assay_property");
}

static size_t count_of(const char *text, const char *word) {
    size_t count = 0;
    for (; (text = strstr(text, word)); text++)
        count++;
    return count;
}

static void a_failed_timeline_is_shrunk_to_a_scene_that_shows_the_fault(void **state) {
    (void)state;
    const char *fault = "CARD_FAULT=PATCHES_AS_IF_EVERY_ROW_WERE_ITS_OWN";
    assert_exit(test_run("env", fault, TEST_ASSAY, "certify", CARD, "--check", "random-timelines",
                         "--scene", "small.json"),
                1);
    assert_in_range(count_of(test_read(test_path("small.json")), "\"sample\""), 2, 5);
    const test_result faulty =
        test_run("env", fault, TEST_ASSAY, "check", "small.json", "--extension", CARD, "--update");
    assert_exit(faulty, 1);
    assert_contains(faulty.out, "expected #");
    assert_exit(test_run(TEST_ASSAY, "check", "small.json", "--extension", CARD, "--update"), 0);

    test_write("mine.json", "{\"version\": 1, \"size\": 8, \"frames\": []}");
    assert_exit(test_run(TEST_ASSAY, "certify", CARD, "--scene", "mine.json"), 2);
    assert_contains(test_read(test_path("mine.json")), "\"size\": 8");
    assert_exit(test_run("cp", "small.json", "stale.json"), 0);
    assert_exit(test_run(TEST_ASSAY, "certify", CARD, "--check", "draws", "--scene", "stale.json"),
                0);
    assert_exit(test_run("test", "-e", "stale.json"), 1);

    const test_result unloaded = test_run(TEST_ASSAY, "render", "small.json", "-o", "small.png");
    assert_exit(unloaded, 2);
    assert_contains(unloaded.err, "unknown renderer \"card\"");
}

static void a_portrait_is_written_with_the_hash_that_pins_it(void **state) {
    (void)state;
    const test_result result =
        test_run(TEST_ASSAY, "certify", CARD, "--check", "portrait", "--portrait", "card.png");
    assert_exit(result, 0);
    const char *call = strstr(result.out, "kit->pin(");
    assert_non_null(call);
    assert_contains(test_read(TEST_SOURCE_DIR "/tests/conformance/faulty/card.c"),
                    test_format("%.*s", (int)strcspn(call, "\n"), call));
    assay_image image;
    assert_int_equal(assay_image_load(test_path("card.png"), &image, NULL), ASSAY_OK);
    assert_int_equal(image.width, 2 * 96);
    assay_image_destroy(&image);
    assert_exit(test_run(TEST_ASSAY, "certify", "--check", "portrait", "--portrait", "all.png"), 2);
}

static void what_cannot_be_certified_is_bad_input(void **state) {
    (void)state;
    static const struct {
        const char *path, *message;
    } cases[] = {
        {MODULE(future), "the extension 'test.gem' was built for version 3 of the SDK"},
        {MODULE(unsampled), "the renderer 'gem' has no entry in `specimens`"},
        {MODULE(empty), "it has no renderer to certify"},
        {TEST_DROP_IN_DIR "/../libassay.so", "not an Assay module"},
        {"text.so", "text.so: cannot be loaded as a module"},
        {"absent.so", "absent.so: there is no such module"},
    };
    test_write("text.so", "not a library");
    for (size_t i = 0; i < ASSAY_COUNT(cases); i++) {
        const test_result result = test_run(TEST_ASSAY, "certify", cases[i].path);
        assert_exit(result, 2);
        assert_contains(result.err, cases[i].message);
    }
}

static void the_manual_lists_every_rule(void **state) {
    (void)state;
    const char *manual = test_read(TEST_SOURCE_DIR "/docs/certifying.md");
    const test_result result = test_run(TEST_ASSAY, "certify", "--list");
    assert_contains(result.out, "connect-twice");
    for (const char *line = result.out; *line; line = strchr(line, '\n') + 1)
        assert_contains(manual, test_format("| `%.*s` |", (int)strcspn(line, " "), line));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_renderer_can_be_chosen),
        cmocka_unit_test(a_stored_certificate_is_a_baseline),
        cmocka_unit_test(a_certificate_has_versions_and_a_hash_and_is_reproducible),
        cmocka_unit_test(a_failure_exits_1_and_reaches_the_reports),
        cmocka_unit_test(a_property_that_is_not_honoured_is_on_the_certificate),
        cmocka_unit_test(a_failed_timeline_is_shrunk_to_a_scene_that_shows_the_fault),
        cmocka_unit_test(a_portrait_is_written_with_the_hash_that_pins_it),
        cmocka_unit_test(what_cannot_be_certified_is_bad_input),
        cmocka_unit_test(the_manual_lists_every_rule),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
