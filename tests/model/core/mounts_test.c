// The order in which mounts are published and released, and CPU buffers.
#include "rig.h"

#include "assay/cpu_buffer.h"

static assay_error error;
static assay_scheduler *scheduler;
static assay_mounts *mounts;
static assay_mount_desc wanted;
static assay_mount watched;
static const char *events;
static assay_mount_context last_context;

/// Logs the resource's name, and the name of what `watched` shows at that moment.
static assay_status close_resource(void *name, assay_error *cause) {
    const assay_mount_info *shown = assay_mount_query(mounts, watched);
    events = test_format("%s%s/%s ", events, (char *)name, shown ? (char *)shown->resources : "-");
    return strchr(name, '!') ? assay_fail(cause, ASSAY_ERROR_DEVICE, "%s is stuck", (char *)name)
                             : ASSAY_OK;
}

static assay_status create_resource(void *name, const assay_factory_request *request,
                                    void **resources) {
    assert_ptr_equal(request->services, &events);
    last_context = request->context;
    *resources = name;
    ASSAY_TRY(assay_mount_context_adopt(request->context, name, close_resource));
    return strchr(name, '?') ? assay_fail(request->error, ASSAY_ERROR_SHADER, "no good") : ASSAY_OK;
}

static const assay_mount_desc *named(const char *name) {
    wanted.factory = (assay_resource_factory){create_resource, test_format("%s", name)};
    return &wanted;
}

static int set_up(void **state) {
    (void)state;
    assay_model *model = rig_model();
    events = "";
    assert_ok(assay_scheduler_create(&(assay_scheduler_desc){0}, &scheduler), &error);
    assert_ok(assay_instance_create(scheduler, &(assay_instance_desc){model}, &wanted.instance),
              &error);
    assay_model_release(model);
    assert_ok(
        assay_mounts_create(&(assay_mounts_desc){scheduler, &events, .error = &error}, &mounts),
        &error);
    return (int)assay_mount_create(mounts, named("old"), &watched);
}

static int tear_down(void **state) {
    (void)state;
    assay_mounts_destroy(mounts);
    assay_scheduler_destroy(scheduler);
    return 0;
}

static void a_good_replacement_is_published_before_the_old_is_released(void **state) {
    (void)state;
    assert_ok(assay_mount_replace(mounts, watched, named("new")), &error);
    assert_string_equal(events, "old/new ");
}

static void a_failed_replacement_closes_the_new_context_and_keeps_the_old(void **state) {
    (void)state;
    assert_int_equal(assay_mount_replace(mounts, watched, named("new?")), ASSAY_ERROR_SHADER);
    assert_string_equal(error.message, "mounting rig: no good");
    assert_string_equal(events, "new?/old ");
}

static void removal_unregisters_first_and_leaves_the_instance(void **state) {
    (void)state;
    assert_ok(assay_mount_remove(mounts, watched), &error);
    assert_ok(assay_mount_remove(mounts, watched), &error);
    assert_string_equal(events, "old/- ");
    assert_non_null(assay_instance_query(scheduler, wanted.instance));
}

static void closing_tries_every_mount_and_reports_all_failures(void **state) {
    (void)state;
    assay_mount other;
    assert_ok(assay_mount_create(mounts, named("a!"), &other), &error);
    assert_ok(assay_mount_create(mounts, named("b!"), &other), &error);
    assert_ok(assay_mount_create(mounts, named("c"), &other), &error);
    assert_int_equal(assay_mounts_close(mounts), ASSAY_ERROR_DEVICE);
    assert_string_equal(error.message, "a! is stuck; b! is stuck");
    assert_ok(assay_mounts_close(mounts), &error);
    assert_string_equal(events, "old/- a!/- b!/- c/- ");
    assert_int_equal(assay_mount_create(mounts, named("late"), &other), ASSAY_ERROR_STATE);
}

static void a_closed_context_cannot_allocate(void **state) {
    (void)state;
    void *memory;
    assert_ok(assay_mount_context_allocate(last_context, 8, &memory), &error);
    assert_ok(assay_mount_remove(mounts, watched), &error);
    assert_int_equal(assay_mount_context_allocate(last_context, 8, &memory), ASSAY_ERROR_STATE);
    assert_null(memory);
}

static assay_cpu_buffer *five_numbers(void) {
    assay_cpu_buffer *buffer;
    assert_ok(
        assay_cpu_buffer_create(&(assay_cpu_buffer_desc){"numbers", {4}, {20}, &error}, &buffer),
        &error);
    assert_ok(
        assay_cpu_buffer_update(buffer, (assay_element_span){0, 5}, (int32_t[]){1, 2, 3, 4, 5}),
        &error);
    return buffer;
}

static void a_short_update_keeps_the_tail_and_dirties_only_what_differs(void **state) {
    (void)state;
    assay_cpu_buffer *buffer = five_numbers();
    assay_element_span dirty;
    assert_true(assay_cpu_buffer_take_dirty(buffer, 0, &dirty) && dirty.count == 5);
    assert_ok(assay_cpu_buffer_update(buffer, (assay_element_span){0, 3}, (int32_t[]){1, 8, 9}),
              &error);
    assert_true(assay_cpu_buffer_take_dirty(buffer, 0, &dirty) && dirty.first == 1 &&
                dirty.count == 2);
    assert_false(assay_cpu_buffer_take_dirty(buffer, 0, &dirty));
    const void *elements;
    assert_ok(
        assay_cpu_slice_read((assay_cpu_slice){buffer, assay_cpu_buffer_extent(buffer)}, &elements),
        &error);
    assert_memory_equal(elements, ((int32_t[]){1, 8, 9, 4, 5}), 20);
    assay_cpu_buffer_destroy(buffer);
}

static void a_slice_past_the_end_or_after_close_is_an_error(void **state) {
    (void)state;
    assay_cpu_buffer *buffer = five_numbers();
    const void *elements;
    assert_int_equal(assay_cpu_slice_read((assay_cpu_slice){buffer, {4, 2}}, &elements),
                     ASSAY_ERROR_ARGUMENT);
    assay_cpu_buffer_close(buffer);
    assay_cpu_buffer_close(buffer);
    assert_int_equal(assay_cpu_slice_read((assay_cpu_slice){buffer, {0, 1}}, &elements),
                     ASSAY_ERROR_STATE);
    assert_string_equal(error.message, "numbers: used after it was closed");
    assay_cpu_buffer_destroy(buffer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_good_replacement_is_published_before_the_old_is_released,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(
            a_failed_replacement_closes_the_new_context_and_keeps_the_old, set_up, tear_down),
        cmocka_unit_test_setup_teardown(removal_unregisters_first_and_leaves_the_instance, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(closing_tries_every_mount_and_reports_all_failures, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_closed_context_cannot_allocate, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_short_update_keeps_the_tail_and_dirties_only_what_differs,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_slice_past_the_end_or_after_close_is_an_error, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
