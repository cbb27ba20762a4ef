// The law of the tiers under random edits, and the report of a script that breaks it.
#include "campaign.h"
#include "support/test.h"

static void every_frame_of_random_edits_equals_a_forced_collect(void **state) {
    (void)state;
    campaign run = {.first_seed = 0, .seed_count = 16, .frames = 48};
    campaign_run(&run);
    campaign_assert_thorough(&run, 1000);
}

static void views_of_a_destroyed_root_can_be_saved(void **state) {
    (void)state;
    grammar speaker = {.rules = vocabulary_rules, .variables = (const grammar_rule[]){{NULL}}};
    json_t *script = grammar_spell(
        &speaker,
        "{'version': 1, 'size': 8, 'root': {'type': 'sprite'},"
        " 'detached': [{'type': 'sprite', 'id': 'gone', 'position': 2}],"
        " 'views': [{}, {'root': 'gone'}, {'root': 'gone'}], 'frames': [{'destroy': 'gone'}]}");
    coverage reached = {0};
    assert_string_equal(judge_script(script, &reached).message, "");
    assert_int_equal(reached.copies, 1);
    json_decref(script);
}

static void a_seed_always_gives_the_same_script(void **state) {
    (void)state;
    script_tally tally = {0};
    json_t *first = script_write(7, 20, &tally), *again = script_write(7, 20, &tally);
    json_t *other = script_write(8, 20, &tally);
    assert_true(json_equal(first, again));
    assert_false(json_equal(json_object_get(first, "frames"), json_object_get(other, "frames")));
    json_decref(first);
    json_decref(again);
    json_decref(other);
}

/// Adds a sprite whose material moves it further than its padding says, from off the screen to on
/// it. Collect culls it, and a capture's margin does not: a fault that a scene file can carry.
static void plant_fault(json_t *script) {
    grammar speaker = {.rules = vocabulary_rules, .variables = (const grammar_rule[]){{NULL}}};
    json_t *step = grammar_spell(
        &speaker, "{'materials': {'slide': {'uniforms': {'u_slide': [20, 0]}}},"
                  " 'add': {'n1': {'type': 'container', 'id': 'planted', 'children': ["
                  "  {'type': 'sprite'}, {'type': 'sprite', 'material': 'slide',"
                  "   'frame': [0, 0, 4, 4], 'position': [-10, 8]}]}}, 'remove': ['planted'],"
                  " 'views': {'planted': {'root': 'planted', 'viewport': [0, 0, 64, 24]}}}");
    json_array_insert_new(json_object_get(script, "frames"), 6, json_pack("{s[o]}", "steps", step));
}

static void a_failure_gives_its_seed_and_a_scene_file_that_reproduces_it(void **state) {
    (void)state;
    json_t *script = script_write(3, 10, &(script_tally){0});
    assert_int_equal(judge_script(script, &(coverage){0}).offence, OFFENCE_NONE);
    plant_fault(script);
    const verdict found = judge_script(script, &(coverage){0});
    assert_int_equal(found.offence, OFFENCE_PICTURE);

    const char *path = test_path("seed-3.json");
    const char *report = campaign_report(script, 3, found, 8, path);
    assert_contains(report, "seed 3, frame 6: pixel (");
    assert_contains(report, path);
    assert_int_equal(json_array_size(json_object_get(script, "frames")), 2);
    json_decref(script);

    const test_result checked = test_run(TEST_ASSAY, "check", path);
    assert_exit(checked, 1);
    assert_contains(checked.out, "against a forced Collect");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_frame_of_random_edits_equals_a_forced_collect),
        cmocka_unit_test(views_of_a_destroyed_root_can_be_saved),
        cmocka_unit_test(a_seed_always_gives_the_same_script),
        cmocka_unit_test(a_failure_gives_its_seed_and_a_scene_file_that_reproduces_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
