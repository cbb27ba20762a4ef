// Applications and their extensions: the snapshot, install and dispose, systems and assets.
#include "stage.h"

#include "assay/renderer.h"
#include "assay/sprite.h"
#include "base/text.h"

#include <pthread.h>

#define EXTENSIONS(...) ((const assay_extension *const[]){__VA_ARGS__, NULL})

/// An application whose log is the record of what happened to it.
typedef struct fixture {
    assay_error error;
    assay_driver driver;
    assay_application *application;
    assay_text log;
} fixture;

static void write_log(void *user, const char *message) {
    assay_text_format(&((fixture *)user)->log, "%s;", message);
}

static assay_status try_create(fixture *f, const assay_extension *const *extensions) {
    *f = (fixture){.error.status = ASSAY_OK};
    assert_ok(assay_fake_driver_open(NULL, &f->driver), &f->error);
    const assay_application_desc desc = {
        .device = {f->driver.get_proc_address, f->driver.display, 4, 4, .error = &f->error},
        .extensions = extensions,
        .log = {write_log, f},
    };
    return assay_application_create(&desc, &f->application);
}

/// Destroys the application, and gives its whole log.
static const char *finish(fixture *f) {
    assay_application_destroy(f->application);
    assert_int_equal(fakegl_driver_finding_count(assay_fake_driver_gpu(&f->driver)), 0);
    assay_fake_driver_close(&f->driver);
    const char *log = test_format("%s", assay_text_string(&f->log));
    assay_text_free(&f->log);
    return log;
}

static void require_refusal(const assay_extension *const *extensions, const char *message) {
    fixture f;
    assert_int_not_equal(try_create(&f, extensions), ASSAY_OK);
    assert_null(f.application);
    assert_contains(f.error.message, message);
    assert_string_equal(finish(&f), "");
}

/// Extensions are installed in order, so the first without a state is the one being installed.
static assay_status install(assay_application *application, void **state) {
    uint32_t index = 1;
    while (assay_application_extension_state(application,
                                             assay_application_extension_id(application, index)))
        index++;
    const char *id = assay_application_extension_id(application, index);
    if (!strcmp(id, "unwilling"))
        return assay_fail(assay_application_error(application), ASSAY_ERROR_STATE, "no thanks");
    assay_application_log(application, "+%s", id);
    *state = (void *)id;
    return assay_application_backend(application) ? ASSAY_OK : ASSAY_ERROR_STATE;
}

static assay_status dispose(assay_application *application, void *id) {
    assay_application_log(application, "-%s", (const char *)id);
    return strcmp(id, "stubborn") ? ASSAY_OK : ASSAY_ERROR_IO;
}

#define LOGGING .install = install, .dispose = dispose

static const assay_extension base = {"base", LOGGING};
static const assay_extension left = {"left", EXTENSIONS(&base), LOGGING};
static const assay_extension right = {"right", EXTENSIONS(&base), LOGGING};
static const assay_extension top = {"top", EXTENSIONS(&right, &left), LOGGING};

static void dependencies_come_first_once_each_and_go_last(void **state) {
    (void)state;
    fixture f;
    assert_ok(try_create(&f, EXTENSIONS(&top, &base, &assay_core_extension, &top)), &f.error);
    assert_string_equal(assay_application_extension_id(f.application, 0), "assay.core");
    assert_string_equal(finish(&f), "+base;+right;+left;+top;-top;-left;-right;-base;");
}

static void a_failing_disposer_is_logged_and_the_rest_run(void **state) {
    (void)state;
    fixture f;
    assert_ok(try_create(&f, EXTENSIONS(&base, &(assay_extension){"stubborn", LOGGING})), &f.error);
    assert_string_equal(finish(&f), "+base;+stubborn;-stubborn;disposing of the extension "
                                    "'stubborn': input or output failed;-base;");
}

static void a_failed_install_undoes_the_earlier_ones(void **state) {
    (void)state;
    fixture f;
    const assay_extension stubborn = {"stubborn", LOGGING}, unwilling = {"unwilling", LOGGING};
    assert_int_equal(try_create(&f, EXTENSIONS(&stubborn, &unwilling, &base)), ASSAY_ERROR_STATE);
    assert_string_equal(f.error.message, "installing the extension 'unwilling': no thanks");
    const char *log = finish(&f);
    assert_contains(log, "+stubborn;-stubborn;");
    assert_null(strstr(log, "base"));
}

static void cycles_and_clashing_ids_are_refused_with_their_paths(void **state) {
    (void)state;
    assay_extension hen = {"hen"};
    const assay_extension egg = {"egg", EXTENSIONS(&hen)};
    hen.dependencies = EXTENSIONS(&egg);
    require_refusal(EXTENSIONS(&(assay_extension){"farm", EXTENSIONS(&hen)}),
                    "in a cycle: farm -> hen -> egg -> hen");
    const assay_extension other = {"other", EXTENSIONS(&(assay_extension){"base"})};
    require_refusal(EXTENSIONS(&left, &other),
                    "the id 'base': one is reached by left -> base, the other by other -> base");
    require_refusal(EXTENSIONS(&(assay_extension){"base", EXTENSIONS(&left)}), "the id 'base'");
    require_refusal(EXTENSIONS(&(assay_extension){0}), "an extension has no id");
}

static assay_status load_first_byte(const assay_asset_source *source, void **resource) {
    assay_application_log(source->application, "load %s", (const char *)source->bytes);
    void *inner;
    if (*source->bytes == '>') {
        const assay_asset_request next = {(const char *)source->bytes + 1, source->path};
        ASSAY_TRY(assay_asset_load(source->application, &next, &inner));
    }
    *resource = (void *)source->bytes;
    return *source->bytes == '!' ? assay_fail(source->error, ASSAY_ERROR_FORMAT, "bang") : ASSAY_OK;
}

static void unload_text(const assay_asset_source *source, void *text) {
    assay_application_log(source->application, "unload %s", (const char *)text);
}

#define ASSET_TYPE(name, suffix)                                                                   \
    &(const assay_asset_type) {                                                                    \
        name, (const char *const[]){suffix, NULL}, .options_size = sizeof(int),                    \
                                                   .load = load_first_byte, .unload = unload_text  \
    }

static void an_extension_only_adds(void **state) {
    (void)state;
    const assay_serializer *sprite[] = {&(assay_serializer){"sprite"}, NULL};
    const assay_field tint[] = {{"tint"}, {0}};
    const assay_serializer *tinted[] = {&(assay_serializer){"tinted", .schema = {1, tint}}, NULL};
    const assay_asset_type *png[] = {ASSET_TYPE("mine", ".PNG"), NULL};
    const assay_renderer_binding *again[] = {&assay_sprite_binding, NULL};
    require_refusal(EXTENSIONS(&(assay_extension){"x", .serializers = sprite}),
                    "extension 'x': the node type 'sprite' exists already");
    require_refusal(EXTENSIONS(&(assay_extension){"x", .serializers = tinted}),
                    "claims the key 'tint'");
    require_refusal(EXTENSIONS(&(assay_extension){"x", .assets = png}), "belongs to 'image'");
    require_refusal(EXTENSIONS(&(assay_extension){"x", .renderers = again}),
                    "already has the renderer");
}

static assay_status decline(assay_renderer *renderer) {
    (void)renderer;
    return ASSAY_ERROR_UNSUPPORTED;
}

static void a_binding_that_declines_is_skipped(void **state) {
    (void)state;
    static const assay_drawable_class shy_class = {"shy", .size = sizeof(assay_drawable)};
    assay_renderer_type shy = *assay_sprite_binding.type;
    shy.create = decline;
    const assay_renderer_binding binding = {(const assay_drawable_class *[]){&shy_class}, 1, &shy};
    const assay_extension extension = {
        "shy", .renderers = (const assay_renderer_binding *[]){&binding, NULL}, LOGGING};
    fixture f;
    assert_ok(try_create(&f, EXTENSIONS(&extension)), &f.error);
    assert_null(assay_backend_find_renderer(assay_application_backend(f.application), &shy_class));
    assert_string_equal(finish(&f), "+shy;-shy;");
}

static void the_snapshot_ignores_later_changes_to_a_descriptor(void **state) {
    (void)state;
    const assay_asset_type *types[] = {ASSET_TYPE("text", ".txt"), NULL};
    assay_extension extension = {"changing", .assets = types, LOGGING};
    fixture f;
    assert_ok(try_create(&f, EXTENSIONS(&extension)), &f.error);
    extension = (assay_extension){"changed"};
    types[0] = NULL;
    assert_non_null(assay_asset_type_for(f.application, "a.txt"));
    assert_string_equal(finish(&f), "+changing;-changing;");
}

static void assets_go_by_the_longest_suffix_in_any_case_and_load_once(void **state) {
    (void)state;
    const assay_asset_type *types[] = {ASSET_TYPE("text", ".txt"), ASSET_TYPE("map", ".map.txt"),
                                       NULL};
    fixture f;
    assert_ok(try_create(&f, EXTENSIONS(&(assay_extension){"x", .assets = types})), &f.error);
    assert_string_equal(assay_asset_type_for(f.application, "A.Map.TXT")->id, "map");
    assert_string_equal(assay_asset_type_for(f.application, "map.txt")->id, "text");
    assert_null(assay_asset_type_for(f.application, "a.txt.gz"));

    const char *inner = test_write("sub dir/b.TXT", "b");
    const char *outer = test_write("a.txt", ">sub dir\\b.TXT");
    void *first, *again, *other;
    assert_ok(assay_asset_load(f.application, &(assay_asset_request){outer}, &first), &f.error);
    assert_ok(assay_asset_load(f.application, &(assay_asset_request){"../a.txt", inner}, &again),
              &f.error);
    assert_ptr_equal(first, again);
    const assay_asset_request with_options = {inner, .options = &(int){7}};
    assert_ok(assay_asset_load(f.application, &with_options, &other), &f.error);
    assert_string_equal(finish(&f), "load >sub dir\\b.TXT;load b;load b;"
                                    "unload b;unload >sub dir\\b.TXT;unload b;");
}

static void a_bad_asset_names_each_file_on_the_way(void **state) {
    (void)state;
    const assay_asset_type *types[] = {ASSET_TYPE("text", ".txt"), NULL};
    const char *const cases[][2] = {
        {">bang.txt", test_format("a.txt: %s: bang", test_write("bang.txt", "!"))},
        {">a.txt", "a.txt: refers to itself"},
        {">absent.txt", "absent.txt: No such file"},
        {">a.unknown", "a.unknown: no extension claims this suffix"},
    };
    fixture f;
    assert_ok(try_create(&f, EXTENSIONS(&(assay_extension){"x", .assets = types})), &f.error);
    for (size_t i = 0; i < ASSAY_COUNT(cases); i++) {
        void *resource;
        const assay_asset_request request = {test_write("a.txt", cases[i][0])};
        assert_int_not_equal(assay_asset_load(f.application, &request, &resource), ASSAY_OK);
        assert_contains(f.error.message, cases[i][1]);
    }
    assert_null(strstr(finish(&f), "unload"));
}

typedef struct actor {
    fixture *on;
    const char *name;
    assay_subscription subscription;
    struct actor *removes, *adds;
} actor;

static assay_status extract_actor(void *user, assay_frame *frame) {
    (void)frame;
    assay_application_log(((actor *)user)->on->application, "x%s", ((actor *)user)->name);
    return ASSAY_OK;
}

static void hear_frame(void *user, const assay_clock *clock) {
    const actor *self = user;
    assay_application_log(self->on->application, "%s %d %g %g", self->name, (int)clock->frame,
                          clock->time, clock->delta);
}

static assay_status update_actor(void *user, const assay_clock *clock) {
    actor *self = user;
    assay_application *application = self->on->application;
    assay_application_log(application, "%s", self->name);
    if (self->removes && clock->frame == 1)
        assay_application_unsubscribe(application, self->removes->subscription);
    if (self->adds && clock->frame == 0)
        return assay_application_on_frame(application, hear_frame, self->adds, NULL);
    return clock->frame == 2 ? assay_application_run_frame(application, 0) : ASSAY_OK;
}

static void systems_run_in_order_and_may_come_and_go_within_a_frame(void **state) {
    (void)state;
    fixture f;
    assert_ok(try_create(&f, NULL), &f.error);
    actor late = {&f, "late"}, listener = {&f, "heard"},
          early = {&f, "early", {0}, &late, &listener};
    assay_system system = {"late", 5, update_actor, extract_actor, &late};
    assert_ok(assay_application_add_system(f.application, &system, &late.subscription), &f.error);
    system = (assay_system){"early", -5, update_actor, extract_actor, &early};
    assert_ok(assay_application_add_system(f.application, &system, NULL), &f.error);
    assert_ok(assay_application_run_frame(f.application, 0.25), &f.error);
    assert_ok(assay_application_run_frame(f.application, 1), &f.error);
    assert_int_equal(assay_application_run_frame(f.application, 2), ASSAY_ERROR_STATE);
    assert_contains(f.error.message, "system 'early': a frame cannot be run from inside a frame");
    assert_string_equal(finish(&f), "early;late;xearly;xlate;early;xearly;heard 1 1 0.75;early;");
}

/// One of two applications, whose extensions give the same node type different meanings.
typedef struct twin {
    assay_serializer square;
    assay_sprite defaults;
    const char *text;
    uint64_t fragments;
    assay_error error;
} twin;

static assay_status play_twin(twin *self, assay_player_desc desc) {
    assay_player *player;
    ASSAY_TRY(assay_player_open(&desc, &player));
    assay_status status = ASSAY_OK;
    for (int i = 0; status == ASSAY_OK && i < 50; i++) {
        const assay_played_frame *frame;
        status = assay_player_step(player, &frame);
        self->fragments += assay_played_counter(frame, "fragments");
    }
    assay_player_close(player);
    return status;
}

static void *run_twin(void *user) {
    twin *self = user;
    self->square = (assay_serializer){
        "square", .schema = {sizeof(assay_sprite), NULL, &self->defaults}, &assay_sprite_class};
    const assay_extension extension = {
        "square", .serializers = (const assay_serializer *[]){&self->square, NULL}};
    assay_player_desc desc = {
        .text = self->text, .extensions = EXTENSIONS(&extension), .error = &self->error};
    if (assay_fake_driver_open(&(fakegl_driver_desc){&self->error}, &desc.driver) == ASSAY_OK)
        play_twin(self, desc);
    assay_fake_driver_close(&desc.driver);
    return NULL;
}

static void two_applications_on_two_threads_keep_their_own_extensions(void **state) {
    (void)state;
    const char *text = small_scene("'root': {'type': 'square'}");
    twin twins[] = {{.defaults.frame = {0, 0, 2, 2}, .text = text},
                    {.defaults.frame = {0, 0, 5, 5}, .text = text}};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_twin, &twins[i]), 0);
    // A third, with the core alone, lives beside them and knows no square.
    stage plain;
    assert_int_equal(stage_try(&plain, (assay_player_desc){.text = text}), ASSAY_ERROR_FORMAT);
    stage_close(&plain);
    for (int i = 0; i < 2; i++) {
        pthread_join(threads[i], NULL);
        assert_ok(twins[i].error.status, &twins[i].error);
    }
    assert_int_equal(twins[0].fragments, 50 * 4);
    assert_int_equal(twins[1].fragments, 50 * 25);
}

static void two_applications_take_turns_on_one_thread(void **state) {
    (void)state;
    stage red, blue;
    stage_open(&red, "'root': {'type': 'sprite', 'tint': '#f00'}", &base);
    stage_open(&blue, "'root': {'type': 'sprite', 'tint': '#00f'}", NULL);
    assert_null(assay_application_extension_state(assay_player_application(blue.player), "base"));
    for (int i = 0; i < 3; i++) {
        stage_step(&red);
        stage_step(&blue);
        assert_int_equal(stage_pixel(&red, 0, 0), 0xff0000ff);
        assert_int_equal(stage_pixel(&blue, 0, 0), 0x0000ffff);
    }
    stage_close(&red);
    stage_step(&blue);
    stage_close(&blue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dependencies_come_first_once_each_and_go_last),
        cmocka_unit_test(a_failing_disposer_is_logged_and_the_rest_run),
        cmocka_unit_test(a_failed_install_undoes_the_earlier_ones),
        cmocka_unit_test(cycles_and_clashing_ids_are_refused_with_their_paths),
        cmocka_unit_test(an_extension_only_adds),
        cmocka_unit_test(a_binding_that_declines_is_skipped),
        cmocka_unit_test(the_snapshot_ignores_later_changes_to_a_descriptor),
        cmocka_unit_test(assets_go_by_the_longest_suffix_in_any_case_and_load_once),
        cmocka_unit_test(a_bad_asset_names_each_file_on_the_way),
        cmocka_unit_test(systems_run_in_order_and_may_come_and_go_within_a_frame),
        cmocka_unit_test(two_applications_on_two_threads_keep_their_own_extensions),
        cmocka_unit_test(two_applications_take_turns_on_one_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
