// A scene that is wrong is refused with its file, its place and the cause.
#include "stage.h"

/// Plays a text until it fails, and gives the message.
static const char *refusal_of(const char *text) {
    stage on;
    assay_status status = stage_try(&on, (assay_player_desc){test_path("scene.json"), text});
    while (status == ASSAY_OK && !assay_player_finished(on.player))
        status = assay_player_step(on.player, NULL);
    if (status == ASSAY_OK)
        fail_msg("accepted: %s", text);
    const char *message = test_format("%s", on.error.message);
    assert_memory_equal(message, test_path("scene.json"), strlen(test_path("scene.json")));
    stage_close(&on);
    return message;
}

typedef const char *const refusal[2];

/// `form` has a %s, for the first half of each refusal.
static void require_refusals(const char *form, const refusal *cases, size_t count) {
    for (size_t i = 0; i < count; i++)
        assert_contains(refusal_of(json_of(test_format(form, cases[i][0]))), json_of(cases[i][1]));
}

#define REQUIRE_REFUSALS(form, ...)                                                                \
    do {                                                                                           \
        (void)state;                                                                               \
        static const refusal cases[] = {__VA_ARGS__};                                              \
        require_refusals(form, cases, ASSAY_COUNT(cases));                                         \
    } while (0)

static void an_error_has_the_line_and_column_of_its_key(void **state) {
    (void)state;
    const char *text = "\xef\xbb\xbf{'version': 1, 'comment': 'a \\' and a { and: [', \r\n"
                       "'size': [8, 8], 'root': {'type': 'container', 'children': [\r\n"
                       "  {'type': 'sprite', 'visible': true},\r\n"
                       "  {'id': '\xc3\xa9', 'type': 'sprite', 'postion': [1, 2]}]}}";
    assert_contains(refusal_of(json_of(text)), "scene.json:4:33: root.children[1].postion: unknown "
                                               "key \"postion\"; did you mean \"position\"?");
    assert_contains(refusal_of(json_of("{'version': 1,\n 'size': [8, true]}")),
                    "scene.json:2:14: size[1]: expected a whole number, not true");
}

static void the_outermost_object_is_checked(void **state) {
    REQUIRE_REFUSALS(
        "%s", //
        {"", "scene.json:1:1: the file is empty"}, {"{'version': 1,", "(the file is cut short)"},
        {"// a scene\n{}", "(JSON has no comments)"},
        {"{'size': [8, 8,]}", "(JSON takes no comma after the last item)"},
        {"{'version': 1,}", "(JSON takes no comma after the last item)"},
        {"{'comment': '\\u0000'}", "(a string cannot hold a NUL)"},
        {"{'version': 1,\n 'size': [8, 8],}", "scene.json:2:17: "},
        {"{'version': 1, 'version': 2}", "scene.json:1:2: version: duplicate object key"},
        {"{'version': 1, 'version': 1,\n 'size': [8, 0]}", "scene.json:2:14: size[1]: 0 is below"},
        {"{'version': 1, 'size': [8, 18446744073709551616]}", "is above the limit of 8192"},
        {"[]", "expected an object, not []"}, {"{'size': [8, 8]}", "the key 'version' is missing"},
        {"{'version': 2, 'novelty': 1}", "the file is of version 2"},
        {"{'version': 1, 'size': [8, 8]}", "the key 'root' is missing"},
        {"{'version': 1, 'size': [8, 0]}", "size[1]: 0 is below the minimum of 1"},
        {"{'version': 1, 'size': [1e9, 8]}", "is above the limit of 8192"},
        {"{'version': 1, 'size': [8.5, 8]}", "expected a whole number, not 8.5"},
        {"{'version': 1, 'size': '8x8'}", "expected a list of 2 numbers, not '8x8'"},
        {"{'version': 1, 'Size': 8}", "did you mean 'size'?"},
        {"{'version': 1, 'size': 8, 'clear': 'red'}", "clear: expected a colour"});
}

static void nodes_are_checked(void **state) {
    REQUIRE_REFUSALS(
        "{'version': 1, 'size': 8, 'textures': {'atlas': {'pixels': '.'}},"
        "'root': {'type': 'container', 'id': 'top', 'children': [%s]}}",
        {"3", "root.children[0]: expected a node"}, {"{}", "the key 'type' is missing"},
        {"{'type': 'sprit'}", "unknown node type 'sprit'; did you mean 'sprite'?"},
        {"{'type': 'container', 'texture': 'atlas'}", "unknown key 'texture'"},
        {"{'type': 'sprite', 'id': 'top'}", "root.children[0].id: duplicate id 'top'"},
        {"{'type': 'sprite', 'id': ''}", "expected a name"},
        {"{'type': 'sprite', 'texture': 'atlsa'}",
         "unknown texture 'atlsa'; did you mean 'atlas'?"},
        {"{'type': 'sprite', 'material': 'x'}", "unknown material 'x'; known: none"},
        {"{'type': 'sprite', 'rotation': '30'}", "rotation: expected a number, not '30'"},
        {"{'type': 'sprite', 'position': [1e39, 0]}", "position[0]: 1e+39 is above the limit"},
        {"{'type': 'sprite', 'frame': [0, 0, -1, 1]}", "cannot be negative"},
        {"{'type': 'sprite', 'tint': '#12345'}", "tint: expected a colour"},
        {"{'type': 'sprite', 'blend': 'multipy'}", "did you mean 'multiply'?"},
        {"{'type': 'sprite', 'z': 0.5}", "expected a whole number"},
        {"{'type': 'sprite', 'skew': 90}", "root.children[0]: "},
        {"{'type': 'sprite', 'children': {'type': 'sprite'}}", "children: expected a list"},
        {"{'type': 'sprite', 'opacity': 50}", "50 is above the limit of 1"},
        {"{'type': 'sprite', 'clip': [[0, 0], [1, 1]]}", "a polygon needs at least 3 points"},
        {"{'type': 'sprite', 'mask': 'tpo'}", "mask: unknown node 'tpo'"},
        {"{'type': 'sprite', 'mask': 'top'}", "root.children[0].mask: "},
        {"{'type': 'sprite', 'filters': [{'type': 'lut'}]}", "the key 'lut' is missing"},
        {"{'type': 'sprite', 'filters': [{'type': 'blur'}]}", "the key 'sigma' is missing"},
        {"{'type': 'sprite', 'filters': [{'type': 'blur', 'sigma': 1, 'lut': 'atlas'}]}",
         "lut: the type 'blur' has no such key"},
        {"{'type': 'sprite', 'grid': {'count': 2, 'cycle': {'tint': '#fff'}}}",
         "a list of the values"},
        {"{'type': 'sprite', 'grid': {'count': 2, 'cycle': {'tnit': [0]}}}",
         "did you mean 'tint'?"},
        {"{'type': 'sprite', 'grid': {'count': 2000}}", "4000000 nodes here take the scene past"},
        {"{'type': 'container', 'grid': {'count': 100}, 'children': ["
         "{'type': 'sprite', 'grid': {'count': 100}}]}",
         "past its limit of 2000000"});
}

static void nesting_has_a_limit(void **state) {
    (void)state;
    const char *node = "{'type': 'sprite'}";
    for (int depth = 1; depth < ASSAY_SCENE_FILE_MAX_DEPTH; depth++)
        node = test_format("{'type': 'container', 'children': [%s]}", node);
    stage on;
    stage_open(&on, test_format("'root': %s", node), NULL);
    stage_step(&on);
    assert_int_equal(stage_pixel(&on, 0, 0), 0xffffffff);
    stage_close(&on);
    const char *deeper = test_format("'root': {'type': 'container', 'children': [%s]}", node);
    assert_contains(refusal_of(small_scene(deeper)), "nodes are nested more than 256 deep");
}

static void textures_are_checked(void **state) {
    test_write("text.png", "no image");
    test_write("cut.png", "\x89PNG\r\n\x1a\n");
    REQUIRE_REFUSALS(
        "{'version': 1, 'size': 8, 'root': {'type': 'sprite'}, 'textures': {'t': %s}}",
        {"{'file': 'absent.png'}", "absent.png: No such file"},
        {"{'file': 'text.png'}", "text.png: "}, {"{'file': 'cut.png'}", "cut.png: "},
        {"{'file': '.'}", "textures.t.file: "}, {"{'file': ''}", "the path is empty"},
        {"{}", "exactly one of"}, {"{'pixels': 'a', 'target': true}", "exactly one of"},
        {"{'pixels': ['..', '.']}", "pixels[1]: this row has 1 texels, but the first has 2"},
        {"{'pixels': ['.x']}", "character 2 is not in the palette"},
        {"{'pixels': ['']}", "is empty"},
        {"{'pixels': ['.'], 'palette': {'ab': '#fff'}}", "one ASCII character"},
        {"{'pattern': 'disc', 'size': 4}", "'colors' is missing"},
        {"{'target': true}", "'size' is missing"},
        {"{'target': true, 'size': 20000}", "above the limit of 16384"},
        {"{'target': true, 'size': 16384}", "pass their limit"},
        {"{'pixels': '.', 'filter': 'nearset'}", "did you mean 'nearest'?"});
}

static void too_many_texels_are_refused_before_any_texture_is_made(void **state) {
    (void)state;
    // Had the first been begun, it would have been refused for its lack of colours.
    assert_contains(refusal_of(small_scene("'textures': {'a': {'pattern': 'disc', 'size': 8192},"
                                           "'b': {'size': 8192}, 'c': {'size': 1}}")),
                    "textures.c: the scene's textures pass their limit");
}

static void materials_and_views_are_checked(void **state) {
    REQUIRE_REFUSALS(
        "{'version': 1, 'size': 8, 'textures': {'t': {'pixels': '.'}}, %s}",
        {"'materials': {'m': {'fragment': 'void'}}, 'root': {'type': 'sprite', 'material': 'm'}",
         "scene.json: frame 0: "},
        {"'materials': {'m': {}}, 'root': {'type': 'container', 'material': 'm'}",
         "takes no material"},
        {"'materials': {'m': {'uniforms': {'u': {}}}}", "uniforms.u: expected a number, up to 16"},
        {"'materials': {'m': {'fragment_file': 'absent.frag'}}", "absent.frag: No such file"},
        {"'view': {'root': 'x'}", "view.root: unknown node 'x'"},
        {"'view': {'target': 't'}", "cannot be drawn to"},
        {"'view': {'zoom': 0}", "below the minimum"},
        {"'view': {'viewport': [0, 0, 0, 4]}", "has no area"},
        {"'view': {'perspective': {'eye': [0, 5, 0]}}", "nor look along 'up'"},
        {"'view': {'canvas': [{'type': 'sprite', 'fill': '#fff'}]}",
         "canvas[0].fill: the type 'sprite' has no such key"},
        {"'view': {'canvas': [{'type': 'restore'}]}", "nothing has been saved"},
        {"'view': {}, 'views': []", "not both"},
        {"'views': [{'id': 'a'}, {'id': 'a'}]", "views[1].id: duplicate id 'a'"});
}

static void timelines_are_checked(void **state) {
    REQUIRE_REFUSALS(
        "{'version': 1, 'size': 8, 'root': {'type': 'container', 'children': ["
        "{'type': 'sprite', 'id': 'hero'}]}, 'frames': [{}, %s]}",
        {"{'repeat': 0}", "frames[1].repeat: 0 is below"},
        {"{'repeat': 1000000}", "at most 1000000 frames"},
        {"{'remvoe': []}", "did you mean 'remove'?"},
        {"{'set': {'heor': {}}}", "frames[1].set.heor: unknown node 'heor'; did you mean 'hero'?"},
        {"{'set': {'\\u00e9\\u00e9\\u00e9': {}}}", "an accent can be encoded in two ways"},
        {"{'set': {'hero': {'id': 'x'}}}", "cannot be set"},
        {"{'set': {'hero': 3}}", "expected an object"}, {"{'set': ['hero']}", "expected an object"},
        {"{'destroy': 'hero'}, {'remove': 'hero'}", "the node 'hero' has been destroyed"},
        {"{'reparent': {'root': 'hero'}}", "frames[1].reparent.root: "},
        {"{'add': {'root': {'type': 'sprite', 'id': 'hero'}}}", "duplicate id"},
        {"{'views': {'mian': null}}", "did you mean 'main'?"},
        {"{'textures': {'t': null}}", "unknown texture 't'"},
        {"{'scatter': {'root': {'share': 2}}}", "above the limit of 1"},
        {"{'steps': [{'repeat': 2}]}", "unknown key 'repeat'"},
        {"{'lose_context': 'yes'}", "expected true or false"},
        {"{'skip': true, 'check': true}", "has no picture to check"},
        {"{'expect': {'draw_call': 1}}", "did you mean 'draw_calls'?"},
        {"{'expect': {'draw_calls': {'min': 2, 'max': 1}}}", "'min' is above 'max'"},
        {"{'expect': {'draw_calls': '1'}}", "bounds such as"},
        {"{'expect': {'draw_calls': {'most': 1}}}", "unknown key 'most'"},
        {"{'expect': {'tiers': {'root': 'Replay'}}}",
         "unknown tier 'Replay'; did you mean 'replay'?"});
}

static void each_failed_allocation_is_an_error_and_leaks_no_gl_object(void **state) {
    (void)state;
    const char *text = small_scene(
        "'textures': {'t': {'pixels': ['a'], 'palette': {'a': '#f00'}}, 'r': {'target': true, "
        "'size': 2}},"
        "'materials': {'m': {'uniforms': {'u': 1}, 'textures': {'s': 't'}}},"
        "'root': {'type': 'container', 'children': [{'type': 'sprite', 'id': 'a', 'texture': 't',"
        "'grid': {'count': [2, 1]}, 'mask': 'b'}]}, 'detached': [{'type': 'sprite', 'id': 'b'}],"
        "'frames': [{'set': {'a.1': {'clip': [[0, 0], [1, 0], [1, 1]]}},"
        "'scatter': {'root': {'share': 1}}, 'skip': true, 'expect': {'skipped': false}}]");
    assay_error error;
    assay_driver driver;
    assert_ok(assay_fake_driver_open(&(fakegl_driver_desc){.threads = 1}, &driver), &error);
    const assay_player_desc desc = {.text = text, .driver = driver, .error = &error};
    const char *saved = test_path("saved.json");
    uint64_t nth = 0;
    for (bool reached = true; reached;) {
        assay_player *player;
        test_fail_allocation(++nth);
        assay_status status = assay_player_open(&desc, &player);
        if (status == ASSAY_OK)
            status = assay_player_step(player, NULL);
        if (status == ASSAY_OK)
            status = assay_scene_file_save(assay_player_file(player), saved);
        reached = test_allocation_failed();
        test_fail_allocation(0);
        if (!reached)
            assert_ok(status, &error);
        assay_player_close(player);
        assert_int_equal(fakegl_driver_live_objects(assay_fake_driver_gpu(&driver), NULL, NULL), 0);
    }
    assert_true(nth > 50);
    assay_fake_driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_has_the_line_and_column_of_its_key),
        cmocka_unit_test(the_outermost_object_is_checked),
        cmocka_unit_test(nodes_are_checked),
        cmocka_unit_test(nesting_has_a_limit),
        cmocka_unit_test(textures_are_checked),
        cmocka_unit_test(too_many_texels_are_refused_before_any_texture_is_made),
        cmocka_unit_test(materials_and_views_are_checked),
        cmocka_unit_test(timelines_are_checked),
        cmocka_unit_test(each_failed_allocation_is_an_error_and_leaks_no_gl_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
