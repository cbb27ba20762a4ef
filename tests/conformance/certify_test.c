// Certification passes what is sound, survives what crashes, and gives its evidence.
#include "assay/fake_driver.h"
#include "certify_gem.h"

static uint32_t count_of(const assay_certificate *certificate, assay_check_outcome outcome) {
    uint32_t count = 0;
    for (uint32_t i = 0; assay_certificate_check(certificate, i); i++)
        count += assay_certificate_check(certificate, i)->outcome == outcome;
    return count;
}

static void require_pass(gem_fault fault, uint32_t not_applicable) {
    assay_certificate *certificate = certify(fault, NULL, 0);
    if (!assay_certificate_passed(certificate) ||
        count_of(certificate, ASSAY_CHECK_NOT_APPLICABLE) != not_applicable)
        fail_msg("%s", assay_certificate_text(certificate));
    assay_certificate_destroy(certificate);
}

static void without_a_fault_it_passes_every_check_that_applies(void **state) {
    (void)state;
    // It has no texture, memory or pin, and does not use the shared rows.
    require_pass(GEM_IS_SOUND, 5);
    gem_renderer renderer;
    gem_renderer_init(&renderer, GEM_IS_SOUND_ON_SHARED_ROWS);
    assert_certified(&renderer.specimen);
}

static void a_renderer_that_opts_out_passes_and_is_collected_in_every_frame(void **state) {
    (void)state;
    require_pass(GEM_OPTS_OUT_OF_EVERYTHING, 15);

    gem_renderer renderer;
    gem_renderer_init(&renderer, GEM_OPTS_OUT_OF_EVERYTHING);
    const assay_serializer serializer = {
        "gem", .schema = {sizeof(gem), .defaults = &(gem){.radius = 4}}, &gem_class};
    const assay_extension extension = {
        "test.gem", .renderers = (const assay_renderer_binding *[]){&renderer.binding, NULL},
        .serializers = (const assay_serializer *[]){&serializer, NULL}};
    assay_error error;
    assay_player_desc desc = {
        .text = "{\"version\": 1, \"size\": 8, \"root\": {\"type\": \"retained\", \"children\": ["
                "{\"type\": \"gem\"}]}}",
        .extensions = (const assay_extension *[]){&extension, NULL},
        .error = &error,
    };
    assay_player *player;
    assert_ok(assay_fake_driver_open(NULL, &desc.driver), &error);
    assert_ok(assay_player_open(&desc, &player), &error);
    for (int i = 0; i < 4; i++) {
        const assay_played_frame *frame;
        assert_ok(assay_player_step(player, &frame), &error);
        assert_int_equal(assay_played_counter(frame, "replayed_batches"), 0);
        assert_int_equal(assay_played_counter(frame, "submitted_nodes"), 1);
        assert_int_equal(assay_played_counter(frame, "recordings"), 0);
        assert_int_equal(assay_played_counter(frame, "nodes_visited"), 2);
        assert_int_equal(frame->roots->tier, ASSAY_TIER_COLLECT);
        assert_int_equal(frame->roots->cause, i ? ASSAY_CAUSE_OPTED_OUT : ASSAY_CAUSE_FIRST_FRAME);
    }
    assay_player_close(player);
    assay_fake_driver_close(&desc.driver);
}

static const assay_check *only_failure(const assay_certificate *certificate) {
    if (count_of(certificate, ASSAY_CHECK_FAILED) != 1)
        fail_msg("%s", assay_certificate_text(certificate));
    uint32_t i = 0;
    while (assay_certificate_check(certificate, i)->outcome != ASSAY_CHECK_FAILED)
        i++;
    return assay_certificate_check(certificate, i);
}

static void a_crash_fails_its_check_and_the_rest_still_run(void **state) {
    (void)state;
    assay_certificate *certificate = certify(GEM_NEEDS_THE_COORDINATOR, NULL, 0);
    assert_string_equal(only_failure(certificate)->rule->name, "coordinator-optional");
    assert_contains(only_failure(certificate)->evidence, "in the renderer's `flush`");
    assay_certificate_destroy(certificate);
}

static void a_hang_and_an_exit_are_failures(void **state) {
    (void)state;
    assay_certificate *certificate = certify(GEM_HANGS_ON_AN_EMPTY_BATCH, "empty-flush", 1000);
    assert_contains(only_failure(certificate)->evidence, "it hung");
    assay_certificate_destroy(certificate);
    certificate = certify(GEM_EXITS_ON_AN_EMPTY_BATCH, "empty-flush", 0);
    assert_contains(only_failure(certificate)->evidence, "it ended the process");
    assay_certificate_destroy(certificate);
}

static void evidence_names_calls_objects_and_pictures(void **state) {
    (void)state;
    assay_certificate *certificate = certify(GEM_CALLS_GL_IN_RENDER, "extraction-without-gl", 0);
    assert_contains(only_failure(certificate)->evidence, "glIsBuffer(");
    assay_certificate_destroy(certificate);
    certificate = certify(GEM_FORGETS_ITS_BUFFER, "disconnect-releases", 0);
    assert_contains(only_failure(certificate)->evidence, "\"gem corners\", made by glGenBuffers");
    assay_certificate_destroy(certificate);
    certificate = certify(GEM_DROPS_PATCHES, "patches-show", 0);
    const assay_check *check = only_failure(certificate);
    assert_memory_not_equal(check->expected.pixels, check->actual.pixels,
                            (size_t)check->actual.width * check->actual.height * 4);
    assay_certificate_destroy(certificate);
}

static void random_timelines_reach_every_tier(void **state) {
    (void)state;
    assay_certificate *certificate = certify(GEM_IS_SOUND, "random-timelines", 0);
    for (assay_tier tier = ASSAY_TIER_REPLAY; tier <= ASSAY_TIER_COLLECT; tier++)
        assert_contains(assay_certificate_check(certificate, 0)->evidence, assay_tier_name(tier));
    assay_certificate_destroy(certificate);
}

static void bad_requests_are_errors(void **state) {
    (void)state;
    gem_renderer renderer;
    gem_renderer_init(&renderer, GEM_IS_SOUND);
    assay_error error;
    assay_certificate *certificate;
    assert_int_equal(assay_certify(&(assay_certify_desc){.error = &error}, &certificate),
                     ASSAY_ERROR_ARGUMENT);
    assert_false(assay_certificate_passed(certificate));
    const assay_certify_desc misspelt = {&renderer.specimen, "overflw", .error = &error};
    assert_int_equal(assay_certify(&misspelt, &certificate), ASSAY_ERROR_NOT_FOUND);
    assert_contains(error.message, "did you mean 'overflow'?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_fault_it_passes_every_check_that_applies),
        cmocka_unit_test(a_renderer_that_opts_out_passes_and_is_collected_in_every_frame),
        cmocka_unit_test(a_crash_fails_its_check_and_the_rest_still_run),
        cmocka_unit_test(a_hang_and_an_exit_are_failures),
        cmocka_unit_test(evidence_names_calls_objects_and_pictures),
        cmocka_unit_test(random_timelines_reach_every_tier),
        cmocka_unit_test(bad_requests_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
