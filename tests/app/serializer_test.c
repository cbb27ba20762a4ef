// Node types of one's own, and scenes that are saved and loaded again.
#include "stage.h"

#include "assay/sprite.h"

/// A node type that builds a row of sprites below itself, and counts the seconds.
typedef struct fence {
    uint32_t posts;
    float seconds;
    const char *label;
    const assay_vec2 *offsets;
    uint32_t offset_count;
    const assay_image *picture;
    assay_texture texture;
    assay_value notes;
} fence;

typedef struct fence_state {
    assay_node row;
    float seconds;
} fence_state;

static int live_fences;

static assay_status build_fence(const assay_node_context *context, void *properties) {
    const fence *keys = properties;
    fence_state *state = context->state;
    if (keys->posts == 13)
        return assay_value_fail(assay_value_member(context->value, "posts"), ASSAY_ERROR_FORMAT,
                                "unlucky");
    if (state->row.id)
        ASSAY_TRY(assay_node_destroy(context->scene, state->row));
    else
        live_fences++;
    state->seconds = keys->seconds;
    ASSAY_TRY(assay_node_create(context->scene, &(assay_node_desc){.parent = context->node},
                                &state->row));
    const assay_sprite post = {{&assay_sprite_class}};
    for (uint32_t i = 0; i < keys->posts; i++) {
        const assay_node_desc desc = {NULL, state->row, &post.drawable, {2 * (float)i, 0}};
        ASSAY_TRY(assay_node_create(context->scene, &desc, &(assay_node){0}));
    }
    return ASSAY_OK;
}

static assay_status age_fence(const assay_node_context *context, const void *properties) {
    (void)properties;
    ((fence_state *)context->state)->seconds += (float)context->clock.delta;
    return context->visible.max_x == 16 ? ASSAY_OK : ASSAY_ERROR_STATE;
}

static void describe_fence(const assay_node_context *context, void *properties) {
    ((fence *)properties)->seconds = ((const fence_state *)context->state)->seconds;
}

static void release_fence(const assay_node_context *context) {
    live_fences -= ((const fence_state *)context->state)->row.id != 0;
}

static const assay_field fence_fields[] = {
    {ASSAY_FIELD(fence, posts, UINT), .required = true},
    {ASSAY_FIELD(fence, seconds, FLOAT)},
    {ASSAY_FIELD(fence, label, STRING)},
    {ASSAY_LIST_FIELD(fence, offsets, offset_count, VEC2)},
    {ASSAY_FIELD(fence, picture, ASSET), .asset_type = ASSAY_IMAGE_ASSET},
    {ASSAY_FIELD(fence, texture, TEXTURE)},
    {ASSAY_FIELD(fence, notes, VALUE)},
    {0},
};

static const assay_serializer fence_serializer = {
    .type = "fence",
    .schema = {sizeof(fence), fence_fields},
    .state_size = sizeof(fence_state),
    .apply = build_fence,
    .advance = age_fence,
    .describe = describe_fence,
    .release = release_fence,
};

static assay_status load_nothing(const assay_asset_source *source, void **resource) {
    *resource = (void *)source;
    return ASSAY_OK;
}

static assay_status preview_dot(const assay_asset_source *source, const void *resource,
                                assay_preview *preview) {
    (void)resource;
    *preview = (assay_preview){(uint32_t)source->size, 3, "dot", {1, 2}};
    return ASSAY_OK;
}

typedef struct dot {
    assay_sprite sprite;
    void *file;
} dot;

static const assay_drawable_class dot_class = {"dot", &assay_sprite_class, sizeof(dot)};

static const assay_serializer dot_serializer = {
    .type = "dot",
    .drawable_class = &dot_class,
    .schema = {sizeof(dot), (const assay_field[]){{ASSAY_FIELD(dot, file, ASSET)}, {0}}},
};

static const assay_asset_type dot_asset = {"dot", (const char *const[]){".dot", NULL},
                                           .load = load_nothing, .preview = preview_dot};

static const assay_extension extension = {
    .id = "test",
    .assets = (const assay_asset_type *const[]){&dot_asset, NULL},
    .serializers = (const assay_serializer *const[]){&fence_serializer, &dot_serializer, NULL},
};
static const assay_extension *const extensions[] = {&extension, NULL};

/// Saves a scene, and gives the text without its white space and with ' for ".
static const char *save(stage *on, const char *name) {
    assert_ok(assay_scene_file_save(on->file, test_path(name)), &on->error);
    char *text = test_format("%s", test_read(test_path(name))), *out = text;
    for (const char *in = text; *in; in++) {
        if (*in != ' ' && *in != '\n')
            *out++ = (char)(*in == '"' ? '\'' : *in);
    }
    *out = '\0';
    return text;
}

static void a_built_node_is_applied_advanced_and_released(void **state) {
    (void)state;
    stage on;
    stage_open(
        &on,
        "'frame_rate': 2, 'root': {'type': 'container', 'children': [{'type': 'fence', 'id': 'f',"
        "'posts': 2, 'grid': {'count': [1, 2], 'step': 4}}]}, 'frames': ["
        "{'expect': {'submitted_nodes': 4}},"
        "{'set': {'f.0': {'posts': 5}, 'f.1': {'z': 1}}, 'expect': {'submitted_nodes': 7}},"
        "{'destroy': 'f.1'}]",
        &extension);
    assert_int_equal(live_fences, 2);
    stage_play(&on);
    assert_int_equal(live_fences, 1);
    assert_contains(save(&on, "a.json"),
                    "'children':[{'type':'fence','id':'f.0','posts':5,'seconds':1}]");
    assert_int_equal(assay_scene_file_edit(on.file, json_of("{'set': {'f.0': {'posts': 13}}}")),
                     ASSAY_ERROR_FORMAT);
    assert_string_equal(on.error.message, test_path("scene.json:1:18: set.f.0.posts: unlucky"));
    assert_contains(save(&on, "a.json"), "'posts':5");
    stage_close(&on);
    assert_int_equal(live_fences, 0);
}

static void every_kind_of_field_survives_a_save_to_another_folder(void **state) {
    (void)state;
    assay_error error;
    assert_ok(
        assay_image_save(test_path("art/p.png"), &(assay_image){1, 1, (uint8_t[4]){0}}, &error),
        &error);
    stage on, again;
    stage_open(&on,
               "'root': {'type': 'fence', 'posts': 1, 'seconds': 0.1, 'label': '</\\u00e9>',"
               "'offsets': [[1, 2.5], [3, 1e-9]], 'picture': 'art/p.png', 'texture': 'art/p.png',"
               "'notes': {'any': [null, true]}, 'children': [{'type': 'sprite'}]}",
               &extension);
    const char *saved = save(&on, "out/deep/a.json");
    assert_contains(
        saved, "'root':{'type':'fence','id':'root','posts':1,'seconds':0.1,'label':'</\xc3\xa9>',"
               "'offsets':[[1,2.5],[3,1e-9]],'picture':'../../art/p.png',"
               "'texture':'../../art/p.png','notes':{'any':[null,true]},"
               "'children':[{'type':'sprite'}]}");
    const assay_player_desc desc = {test_path("out/deep/a.json"), .extensions = extensions};
    assert_ok(stage_try(&again, desc), &again.error);
    assert_string_equal(save(&again, "out/deep/b.json"), saved);
    assert_contains(save(&again, "art/c.json"), "'picture':'p.png'");
    stage_close(&again);
    stage_close(&on);
}

static void nodes_made_in_c_are_saved_by_their_class(void **state) {
    (void)state;
    static const assay_drawable_class unknown = {"mystery", &assay_sprite_class,
                                                 sizeof(assay_sprite)};
    stage on;
    stage_open(&on, "'root': {'type': 'container'}", NULL);
    assay_sprite sprite = {{&assay_sprite_class, .blend = ASSAY_BLEND_ADD}, .anchor = {1, 0}};
    const assay_node_desc desc = {"twin", stage_node(&on, "root"), &sprite.drawable, {3, 4}};
    assay_node node;
    assert_ok(assay_node_create(on.scene, &desc, &node), &on.error);
    assert_ok(assay_node_create(on.scene, &desc, &node), &on.error);
    const char *keys = "'position':[3,4],'anchor':[1,0],'blend':'add'";
    assert_contains(
        save(&on, "a.json"),
        test_format("[{'type':'sprite','id':'twin',%s},{'type':'sprite',%s}]", keys, keys));

    const char *before = test_read(test_path("a.json"));
    sprite.drawable.type = &unknown;
    assert_ok(assay_node_set_drawable(on.scene, node, &sprite.drawable), &on.error);
    assert_int_equal(assay_scene_file_save(on.file, test_path("a.json")), ASSAY_ERROR_UNSUPPORTED);
    assert_contains(on.error.message, "node 'twin': no serializer saves the class 'mystery'");
    assert_string_equal(test_read(test_path("a.json")), before);
    stage_close(&on);
}

static void an_asset_with_a_preview_opens_as_a_scene(void **state) {
    (void)state;
    stage on;
    assay_player_desc desc = {test_write("my \"dots\"/A.DOT", "12345"), .extensions = extensions};
    assert_ok(stage_try(&on, desc), &on.error);
    stage_step(&on);
    assert_int_equal(assay_scene_file_query(on.file)->width, 5);
    assert_int_equal(stage_pixel(&on, 1, 2), 0xffffffff);
    assert_int_equal(stage_pixel(&on, 0, 0), 0);
    stage_close(&on);

    desc.path = TEST_SOURCE_DIR "/golden/scenes/atlas.png";
    assert_int_equal(stage_try(&on, desc), ASSAY_ERROR_UNSUPPORTED);
    assert_contains(on.error.message, "atlas.png: this is no scene");
    stage_close(&on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_built_node_is_applied_advanced_and_released),
        cmocka_unit_test(every_kind_of_field_survives_a_save_to_another_folder),
        cmocka_unit_test(nodes_made_in_c_are_saved_by_their_class),
        cmocka_unit_test(an_asset_with_a_preview_opens_as_a_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
