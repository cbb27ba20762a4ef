// Adapts the fake GPU to the player, which knows no driver.
#include "assay/fake_driver.h"

#include "fakegl/work.h"

static assay_driver_counters count(void *gpu) {
    const fakegl_counters counters = fakegl_driver_counters(gpu);
    return (assay_driver_counters){
        .draw_calls = counters.draw_calls,
        .gl_calls = counters.calls,
        .upload_bytes = counters.upload_bytes,
        .fragments = counters.fragments,
        .objects_created = counters.objects_created,
        .gpu_bytes = counters.live_bytes,
        .gpu_work = counters.gpu_work,
        .vertex_work = counters.vertex_work,
        .primitive_work = counters.primitive_work,
        .fragment_work = counters.fragment_work,
        .texel_work = counters.texel_work,
        .sample_work = counters.sample_work,
    };
}

static void lose_context(void *gpu, uint64_t call) {
    if (call == ASSAY_LOSE_NEVER)
        fakegl_driver_set_faults(gpu, NULL);
    else if (call)
        fakegl_driver_set_faults(gpu, &(fakegl_faults){.lose_at_call = call});
    else
        fakegl_driver_lose_context(gpu);
}

static void withhold_surface(void *gpu, bool withhold) {
    fakegl_driver_set_faults(gpu, &(fakegl_faults){.fail_acquires = withhold ? UINT32_MAX : 0});
}

static void take_programs(void *gpu, fakegl_share_visitor visit, void *list) {
    fakegl_driver_take_program_work(gpu, visit, list);
}

static void expect_growth(void *gpu) {
    fakegl_driver_expect_growth(gpu);
}

assay_status assay_fake_driver_open(const fakegl_driver_desc *desc, assay_driver *driver) {
    fakegl_driver_desc settled = desc ? *desc : (fakegl_driver_desc){0};
    if (!settled.fence_delay)
        settled.fence_delay = 1;
    fakegl_driver *gpu;
    *driver = (assay_driver){0};
    ASSAY_TRY(fakegl_driver_create(&settled, &gpu));
    *driver = (assay_driver){
        .get_proc_address = fakegl_get_proc_address,
        .display = fakegl_driver_display(gpu),
        .user = gpu,
        .count = count,
        .lose_context = lose_context,
        .withhold_surface = withhold_surface,
        .take_programs = take_programs,
        .expect_growth = expect_growth,
    };
    return ASSAY_OK;
}

void assay_fake_driver_close(assay_driver *driver) {
    if (driver->user)
        fakegl_driver_destroy(driver->user);
    *driver = (assay_driver){0};
}
