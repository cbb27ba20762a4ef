// Drives the upload ring with seeded edits. Each draw copies what it reads into a row of its own,
// and the rows are read only at the end, since a readback would retire all that is in flight.
#include "engine/engine.h"

#include "assay/graph.h"
#include "assay/random.h"
#include "assay/ring.h"

enum {
    MOST_ELEMENTS = 256,
    FRAMES = 60,
    MOST_DRAWS = 3,
    ROWS = FRAMES * MOST_DRAWS,
    RING_SLOTS = 4
};

__typeof__(assay_ring_create) unmarked_ring_create;
__typeof__(assay_ring_destroy) unmarked_ring_destroy;
__typeof__(assay_ring_upload) unmarked_ring_upload;
__typeof__(assay_ring_consume) unmarked_ring_consume;

typedef struct ring_kind {
    __typeof__(assay_ring_create) *create;
    __typeof__(assay_ring_destroy) *destroy;
    __typeof__(assay_ring_upload) *upload;
    __typeof__(assay_ring_consume) *consume;
} ring_kind;

static const ring_kind real = {assay_ring_create, assay_ring_destroy, assay_ring_upload,
                               assay_ring_consume};
static const ring_kind unmarked = {unmarked_ring_create, unmarked_ring_destroy,
                                   unmarked_ring_upload, unmarked_ring_consume};

typedef struct trial {
    const ring_kind *kind;
    assay_upload_policy policy;
    uint32_t delay;
    assay_random random;
    bool is_calm; ///< one draw a frame, and no resizing

    test_engine *engine;
    assay_ring *ring;
    assay_shader *shader;
    assay_target target;
    uint32_t elements[MOST_ELEMENTS], count, rows;
    uint32_t expected[ROWS][MOST_ELEMENTS], drawn[ROWS][MOST_ELEMENTS];

    uint64_t dirty_bytes, snapshot_bytes, uploaded_bytes, blocking_waits;
    size_t writes_in_flight;
} trial;

static const char vertex_source[] =
    "layout(location = 1) in vec4 a_element; uniform vec3 u_row; flat out vec4 v_element;\n"
    "void main() {\n"
    "    vec2 pixel = vec2(gl_VertexID, u_row.z) + 0.5;\n"
    "    gl_Position = vec4((pixel / u_row.xy * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);\n"
    "    gl_PointSize = 1.0; v_element = a_element;\n"
    "}\n";
static const char fragment_source[] =
    "flat in vec4 v_element; out vec4 o_color; void main() { o_color = v_element; }\n";

static void scribble(trial *it, assay_element_range range) {
    for (uint32_t at = range.first; at < range.first + range.count; at++)
        it->elements[at] = (uint32_t)assay_random_next(&it->random);
    it->dirty_bytes += range.count * sizeof *it->elements;
}

/// Changes nothing, a few ranges, the size, or everything, and uploads the result.
static assay_status edit(trial *it) {
    enum {
        MOST_RANGES = 3,
        LONGEST_RANGE = 4
    };
    const uint64_t dirty_before = it->dirty_bytes;
    const uint32_t choice = assay_random_below(&it->random, it->is_calm ? 6 : 9);
    assay_element_range ranges[MOST_RANGES];
    assay_snapshot snapshot = {it->elements, it->count, choice != 8, ranges};
    if (it->count == 0 || choice == 6 || choice == 7)
        snapshot.element_count =
            it->is_calm
                ? MOST_ELEMENTS
                : LONGEST_RANGE + assay_random_below(&it->random, MOST_ELEMENTS - LONGEST_RANGE);
    const uint32_t kept = snapshot.partial ? ASSAY_MIN(it->count, snapshot.element_count) : 0;
    it->count = snapshot.element_count;
    scribble(it, (assay_element_range){kept, it->count - kept});
    for (; choice >= 2 && snapshot.dirty_count <= choice % MOST_RANGES; snapshot.dirty_count++) {
        assay_element_range *range = &ranges[snapshot.dirty_count];
        range->count = 1 + assay_random_below(&it->random, LONGEST_RANGE);
        range->first = assay_random_below(&it->random, it->count - range->count + 1);
        scribble(it, *range);
    }
    if (it->dirty_bytes != dirty_before)
        it->snapshot_bytes += it->count * sizeof *it->elements;
    return it->kind->upload(it->ring, &snapshot);
}

static assay_status draw_rows(assay_graph *graph, void *data) {
    (void)graph;
    trial *it = *(trial **)data;
    assay_device *device = it->engine->device;
    for (uint32_t draws = it->is_calm ? 1 : assay_random_below(&it->random, MOST_DRAWS + 1);
         draws > 0; draws--) {
        assay_program *program;
        ASSAY_TRY(edit(it));
        ASSAY_TRY(assay_shader_use(it->shader, (assay_material){0}, &program));
        assay_program_set(program, "u_row", (float[]){MOST_ELEMENTS, ROWS, (float)it->rows}, 3);
        assay_device_set_draw_state(device, (assay_draw_state){ASSAY_BLEND_FUNCTION_REPLACE});
        const assay_vertex_stream stream = {
            it->kind->consume(it->ring), 0, sizeof *it->elements, false,
            (const assay_attribute[]){{1, ASSAY_COMPONENT_UNORM8, 4, 0}, {0}}};
        assay_device_set_vertex_input(device, &stream, 1, 0);
        assay_device_gl(device)->DrawArrays(GL_POINTS, 0, (GLsizei)it->count);
        memcpy(it->expected[it->rows++], it->elements, it->count * sizeof *it->elements);
    }
    return ASSAY_OK;
}

static assay_status add_pass(void *user, assay_graph *graph) {
    const trial *it = user;
    return assay_graph_add_pass(
        graph, &(assay_graph_pass){.setup.label = "rows",
                                   .image = assay_graph_import_target(graph, it->target),
                                   .keep = true,
                                   .execute = draw_rows,
                                   .data = &user,
                                   .data_size = sizeof user});
}

static void run(trial *it) {
    test_engine *engine = it->engine =
        test_engine_open(&(test_engine_desc){4, 4, .upload_policy = it->policy});
    assay_error *error = &engine->error;
    fakegl_driver_set_fence_delay(engine->driver,
                                  it->delay ? (int32_t)it->delay : FAKEGL_NO_FENCE_DELAY);
    assert_ok(it->kind->create(engine->device, &(assay_ring_desc){"elements", sizeof *it->elements},
                               &it->ring),
              error);
    assert_ok(assay_shader_create(engine->backend,
                                  &(assay_shader_desc){"rows", vertex_source, fragment_source},
                                  &it->shader),
              error);
    assert_ok(assay_target_create(engine->resources,
                                  &(assay_target_desc){"rows", MOST_ELEMENTS, ROWS}, &it->target),
              error);
    assert_ok(assay_backend_add_feature(
                  engine->backend, &(assay_feature){"rows", .user = it, .add_passes = add_pass}),
              error);

    const fakegl_counters before = fakegl_driver_counters(engine->driver);
    for (int frame = 0; frame < FRAMES; frame++) {
        test_engine_begin(engine, (assay_color){0});
        assert_ok(assay_backend_render(engine->backend, engine->frame), error);
    }
    const fakegl_counters after = fakegl_driver_counters(engine->driver);
    it->uploaded_bytes = after.upload_bytes - before.upload_bytes;
    it->blocking_waits = after.blocking_waits + after.implicit_stalls;
    assert_ok(assay_target_read_pixels(engine->resources, it->target, ASSAY_ALPHA_PREMULTIPLIED,
                                       (uint8_t *)it->drawn, sizeof it->drawn),
              error);

    fakegl_finding finding;
    for (size_t at = 0; fakegl_driver_finding(engine->driver, at, &finding); at++)
        it->writes_in_flight += finding.kind == FAKEGL_FINDING_WRITE_IN_FLIGHT;
    if (it->kind == &unmarked)
        fakegl_driver_clear_findings(engine->driver);
    it->kind->destroy(it->ring);
    assay_shader_destroy(it->shader);
    test_engine_close(engine);
}

static trial current;

static void every_draw_reads_its_snapshot_and_nothing_waits_or_overwrites(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 48; seed++) {
        current = (trial){
            &real, seed % 2 ? ASSAY_UPLOAD_ORPHAN : ASSAY_UPLOAD_FENCED, seed / 2 % 6, {seed}};
        run(&current);
        if (memcmp(current.drawn, current.expected, sizeof current.drawn) != 0 ||
            current.writes_in_flight || current.blocking_waits ||
            current.uploaded_bytes > current.snapshot_bytes)
            fail_msg("seed %u: %zu writes in flight, %llu waits, %llu bytes of %llu", seed,
                     current.writes_in_flight, (unsigned long long)current.blocking_waits,
                     (unsigned long long)current.uploaded_bytes,
                     (unsigned long long)current.snapshot_bytes);
    }
}

static void while_a_slot_is_free_each_change_is_uploaded_at_most_once_a_slot(void **state) {
    (void)state;
    for (uint32_t delay = 0; delay <= RING_SLOTS; delay++) {
        current = (trial){&real, ASSAY_UPLOAD_FENCED, delay, {delay}, .is_calm = true};
        run(&current);
        assert_memory_equal(current.drawn, current.expected, sizeof current.drawn);
        assert_true(current.uploaded_bytes <= ASSAY_MAX(delay, 1) * current.dirty_bytes);
        assert_true(current.uploaded_bytes * 4 < current.snapshot_bytes);
    }
}

static void orphaning_uploads_each_changed_snapshot_whole_and_no_other(void **state) {
    (void)state;
    current = (trial){&real, ASSAY_UPLOAD_ORPHAN, 3, {1}, .is_calm = true};
    run(&current);
    assert_int_equal(current.uploaded_bytes, current.snapshot_bytes);
}

static void a_ring_without_its_consumption_mark_writes_in_flight(void **state) {
    (void)state;
    for (uint32_t delay = 1; delay <= 5; delay++) {
        current = (trial){&unmarked, ASSAY_UPLOAD_FENCED, delay, {delay}};
        run(&current);
        assert_true(current.writes_in_flight > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_draw_reads_its_snapshot_and_nothing_waits_or_overwrites),
        cmocka_unit_test(while_a_slot_is_free_each_change_is_uploaded_at_most_once_a_slot),
        cmocka_unit_test(orphaning_uploads_each_changed_snapshot_whole_and_no_other),
        cmocka_unit_test(a_ring_without_its_consumption_mark_writes_in_flight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
