// The render graph, and features.
#include "common.h"

#include <stdio.h>

/// A feature whose passes a test declares, and a log of what ran.
typedef struct script {
    test_engine *engine;
    assay_status (*declare)(struct script *self, assay_graph *graph);
    const char *name;
    char *log;
    assay_target target;
    assay_material material;
    assay_shader *compute, *points;
    assay_graph_image kept;
    GLuint buffer;
} script;

enum {
    LOG_SIZE = 256
};

static void append(char *log, const char *first, const char *second) {
    const size_t length = strlen(log);
    snprintf(log + length, LOG_SIZE - length, "%s%s ", first, second);
}

static assay_status on_begin(void *user, uint64_t frame_index) {
    const script *self = user;
    append(self->log, self->name, test_format(":%d", (int)frame_index));
    return ASSAY_OK;
}

static assay_status on_add(void *user, assay_graph *graph) {
    script *self = user;
    return self->declare ? self->declare(self, graph) : ASSAY_OK;
}

static void on_skip(void *user) {
    append(((script *)user)->log, ((script *)user)->name, ":skipped");
}

static void on_destroy(void *user) {
    append(((script *)user)->log, ((script *)user)->name, ":destroyed");
}

/// Logs each step of the frame if `verbose`, and otherwise only passes.
static void install(script *self, assay_phase phase, bool verbose) {
    test_engine *engine = self->engine;
    const assay_feature feature = {self->name,
                                   phase,
                                   self,
                                   .begin_frame = verbose ? on_begin : NULL,
                                   .add_passes = on_add,
                                   .frame_skipped = verbose ? on_skip : NULL,
                                   .destroy = verbose ? on_destroy : NULL};
    OK(assay_backend_add_feature(engine->backend, &feature));
}

static assay_status log_pass(assay_graph *graph, void *data) {
    append(*(char **)data,
           assay_device_pass(assay_backend_device(assay_graph_backend(graph)))->label, "");
    return ASSAY_OK;
}

static void pass(script *self, assay_graph *graph, const char *label, assay_graph_image read,
                 assay_graph_image written) {
    assay_graph_add_pass(graph, &(assay_graph_pass){{label},
                                                    written,
                                                    .read_images = &read,
                                                    .read_image_count = read.id != 0,
                                                    .execute = log_pass,
                                                    .data = &self->log,
                                                    .data_size = sizeof self->log});
}

static const assay_graph_image none;

static assay_graph_image image(assay_graph *graph, const char *label) {
    return assay_graph_create_image(graph, &(assay_target_desc){label, 8, 8});
}

static assay_status draw_to_backbuffer(script *self, assay_graph *graph) {
    pass(self, graph, self->name, none, assay_graph_backbuffer(graph));
    return ASSAY_OK;
}

static void features_run_by_phase_and_go_in_reverse(void **state) {
    (void)state;
    char log[LOG_SIZE] = "";
    test_engine *engine = test_engine_open(NULL);
    script ui = {engine, draw_to_backbuffer, "ui", log}, sky = ui, bloom = ui;
    sky.name = "sky";
    bloom.name = "bloom";
    install(&ui, ASSAY_PHASE_OVERLAY, true);
    install(&sky, ASSAY_PHASE_SCENE, true);
    install(&bloom, ASSAY_PHASE_POST_PROCESS, true);
    assert_next_frame_is_right(engine);
    assert_string_equal(log, "sky:0 bloom:0 ui:0 sky bloom ui ");

    log[0] = '\0';
    begin(engine);
    fakegl_driver_set_faults(engine->driver, &(fakegl_faults){.fail_acquires = 1});
    OK(assay_backend_render(engine->backend, engine->frame));
    assay_backend_remove_feature(engine->backend, &sky);
    test_engine_close(engine);
    assert_string_equal(log, "ui:skipped sky:skipped bloom:skipped sky:destroyed bloom:destroyed "
                             "ui:destroyed ");
}

static assay_status declare_backwards(script *self, assay_graph *graph) {
    const assay_graph_image a = image(graph, "a"), b = image(graph, "b"), c = image(graph, "c");
    const assay_graph_image target = assay_graph_import_target(graph, self->target);
    assert_int_equal(target.id, assay_graph_import_target(graph, self->target).id);
    pass(self, graph, "show", c, assay_graph_backbuffer(graph));
    pass(self, graph, "third", b, c);
    pass(self, graph, "second", a, b);
    pass(self, graph, "first", target, a);
    pass(self, graph, "un\"used", a, image(graph, "waste"));
    return ASSAY_OK;
}

static void passes_are_ordered_dropped_aliased_and_printed(void **state) {
    (void)state;
    char log[LOG_SIZE] = "";
    test_engine *engine = test_engine_open(NULL);
    script self = {engine, declare_backwards, "chain", log, target_of(engine, "history", 8)};
    install(&self, ASSAY_PHASE_SCENE, false);
    assert_next_frame_is_right(engine);
    assert_string_equal(log, "first second third show ");
    const assay_backend_counters *counters = assay_backend_last_frame(engine->backend);
    assert_int_equal(counters->passes, 5);
    assert_int_equal(counters->dropped_passes, 1);
    assert_int_equal(counters->transient_targets, 2);
    const char *dot = assay_backend_graph_dot(engine->backend);
    assert_contains(dot, "p4 [shape=box, label=\"2. first\"];\n  r4 -> p4;\n  p4 -> r1;");
    assert_contains(dot, "label=\"un\\\"used\", style=dashed");
    assert_contains(dot, "r3 [label=\"c\\n8x8\\npool 0\"]");
    test_engine_close(engine);
}

static assay_status declare_overwrite(script *self, assay_graph *graph) {
    const assay_graph_image a = image(graph, "a"), b = image(graph, "b");
    const assay_graph_image screen = assay_graph_backbuffer(graph), late = image(graph, "late");
    pass(self, graph, "show-late", late, screen);
    pass(self, graph, "write", none, a);
    pass(self, graph, "read", a, b);
    pass(self, graph, "overwrite", none, a);
    pass(self, graph, "read-again", a, late);
    pass(self, graph, "show", b, screen);
    return ASSAY_OK;
}

static void a_write_waits_for_the_reads_of_what_it_replaces(void **state) {
    (void)state;
    char log[LOG_SIZE] = "";
    test_engine *engine = test_engine_open(NULL);
    script self = {engine, declare_overwrite, "versions", log};
    install(&self, ASSAY_PHASE_SCENE, false);
    assert_next_frame_is_right(engine);
    assert_string_equal(log, "write read overwrite read-again show-late show ");
    test_engine_close(engine);
}

static assay_status declare_cycle(script *self, assay_graph *graph) {
    const assay_graph_image a = image(graph, "a"), b = image(graph, "b");
    pass(self, graph, "egg", a, b);
    pass(self, graph, "hen", b, a);
    return ASSAY_OK;
}

static assay_status declare_unwritten(script *self, assay_graph *graph) {
    self->kept = image(graph, "blank");
    pass(self, graph, "eager", self->kept, assay_graph_backbuffer(graph));
    return ASSAY_OK;
}

static assay_status declare_stale(script *self, assay_graph *graph) {
    image(graph, "in its place");
    pass(self, graph, "nostalgic", self->kept, assay_graph_backbuffer(graph));
    return ASSAY_OK;
}

static assay_status leave_open(assay_graph *graph, void *data) {
    (void)data;
    return assay_coordinator_push_scissor(assay_backend_coordinator(assay_graph_backend(graph)),
                                          (assay_pixel_rect){0, 0, 1, 1});
}

static assay_status declare_unbalanced(script *self, assay_graph *graph) {
    (void)self;
    return assay_graph_add_pass(
        graph,
        &(assay_graph_pass){{"careless"}, assay_graph_backbuffer(graph), .execute = leave_open});
}

static assay_status sample_kept(assay_graph *graph, void *data) {
    assay_texture texture;
    return assay_graph_texture(graph, *(assay_graph_image *)data, &texture);
}

static assay_status declare_undeclared(script *self, assay_graph *graph) {
    const assay_graph_image secret = image(graph, "secret");
    pass(self, graph, "write", none, secret);
    return assay_graph_add_pass(graph, &(assay_graph_pass){{"nosy"},
                                                           assay_graph_backbuffer(graph),
                                                           .execute = sample_kept,
                                                           .data = &secret,
                                                           .data_size = sizeof secret});
}

static void a_faulty_graph_is_refused_by_name_and_the_next_frame_is_right(void **state) {
    (void)state;
    const struct {
        assay_status (*declare)(script *self, assay_graph *graph);
        assay_status status;
        const char *message;
    } faults[] = {
        {declare_cycle, ASSAY_ERROR_CONFLICT, "cycle: \"egg\" needs \"hen\" needs \"egg\""},
        {declare_unwritten, ASSAY_ERROR_STATE, "\"eager\" reads \"blank\", which no pass writes"},
        {declare_stale, ASSAY_ERROR_HANDLE, "feature \"faulty\": pass \"nostalgic\": it names an"},
        {declare_unbalanced, ASSAY_ERROR_STATE, "\"careless\" is unbalanced: it left a scissor"},
        {declare_undeclared, ASSAY_ERROR_STATE, "\"nosy\": \"secret\" is not among its declared"},
    };
    char log[LOG_SIZE] = "";
    test_engine *engine = test_engine_open(NULL);
    script self = {engine, NULL, "faulty", log};
    install(&self, ASSAY_PHASE_SCENE, false);
    for (size_t i = 0; i < ASSAY_COUNT(faults); i++) {
        self.declare = faults[i].declare;
        begin(engine);
        FAILS(assay_backend_render(engine->backend, engine->frame), faults[i].status,
              faults[i].message);
        self.declare = NULL;
        assert_next_frame_is_right(engine);
    }
    test_engine_close(engine);
}

static assay_status draw_post(assay_graph *graph, void *data) {
    const script *self = *(script **)data;
    return assay_graph_draw_material(graph, self->material, self->kept,
                                     ASSAY_BLEND_FUNCTION_REPLACE);
}

static assay_status declare_post(script *self, assay_graph *graph) {
    const assay_graph_image screen = assay_graph_backbuffer(graph);
    self->kept = assay_graph_copy_image(graph, "frame", screen, (assay_pixel_rect){0});
    return assay_graph_add_pass(graph, &(assay_graph_pass){{"mirror"},
                                                           screen,
                                                           .read_images = &self->kept,
                                                           .read_image_count = 1,
                                                           .execute = draw_post,
                                                           .data = &self,
                                                           .data_size = sizeof self});
}

static void a_feature_post_processes_the_frame_with_its_own_shader(void **state) {
    (void)state;
    for (int system = 0; system < 2; system++) {
        test_engine *engine = test_engine_open(&(test_engine_desc){.system_driver = system});
        script self = {engine, declare_post, "mirror"};
        const assay_material_desc desc = {
            "mirror", NULL,
            "#include <assay/filter.glsl>\nvoid main() {\n"
            "  o_color = assay_input_at(vec2(64.0 - assay_pixel().x, assay_pixel().y)).bgra; }"};
        OK(assay_material_create(engine->resources, &desc, &self.material));
        install(&self, ASSAY_PHASE_POST_PROCESS, false);
        fill(begin(engine), 0, 0, 4, 4, RED);
        test_engine_render(engine);
        assert_pixel(engine, 60, 3, BLUE);
        assert_pixel(engine, 0, 0, BLACK);
        test_engine_close(engine);
    }
}

typedef struct point_job {
    script *self;
    assay_graph_buffer input;
    bool computes;
} point_job;

static assay_status run_points(assay_graph *graph, void *data) {
    static const assay_attribute position[] = {{1, ASSAY_COMPONENT_FLOAT, 2, 0}, {0}};
    const point_job *job = data;
    assay_device *device = job->self->engine->device;
    assay_vertex_stream stream = {.stride = sizeof(assay_vec2), .attributes = position};
    if (job->input.id)
        ASSAY_TRY(assay_graph_buffer_name(graph, job->input, &stream.buffer));
    assay_program *program;
    ASSAY_TRY(assay_shader_use(job->computes ? job->self->compute : job->self->points,
                               (assay_material){0}, &program));
    assay_device_set_vertex_input(device, &stream, job->input.id != 0, 0);
    if (job->computes)
        return assay_graph_dispatch(graph, 5);
    assay_device_set_draw_state(device, (assay_draw_state){0});
    assay_device_gl(device)->DrawArrays(GL_POINTS, 0, 5);
    return ASSAY_OK;
}

/// Three steps, each from the last one's buffer, and then a draw.
static assay_status declare_simulation(script *self, assay_graph *graph) {
    point_job job = {self};
    for (int step = 0; step < 4; step++) {
        job.computes = step < 3;
        assay_graph_pass next = {{"step"},
                                 .read_buffers = &job.input,
                                 .read_buffer_count = step > 0,
                                 .execute = run_points,
                                 .data = &job,
                                 .data_size = sizeof job};
        if (job.computes)
            next.buffer = assay_graph_create_buffer(graph, "positions", 5 * sizeof(assay_vec2));
        else
            next.image = assay_graph_backbuffer(graph);
        ASSAY_TRY(assay_graph_add_pass(graph, &next));
        job.input = next.buffer;
    }
    return ASSAY_OK;
}

static void create_point_shaders(script *self) {
    test_engine *engine = self->engine;
    static const char white[] = "out vec4 o_color; void main() { o_color = vec4(1); }";
    static const char *const varyings[] = {"v_next"};
    const assay_shader_desc compute = {
        "step",
        "layout(location = 1) in vec2 a_at; out vec2 v_next;\n"
        "void main() { v_next = a_at + vec2(gl_VertexID, 2); gl_Position = vec4(0); }",
        white, .feedback_varyings = varyings, .feedback_varying_count = 1};
    const assay_shader_desc points = {
        "points",
        "#include <assay/view.glsl>\nlayout(location = 1) in vec2 a_at;\n"
        "void main() { gl_Position = assay_pixels_to_clip(a_at + 0.5); gl_PointSize = 1.0; }",
        white};
    OK(assay_shader_create(engine->backend, &compute, &self->compute));
    OK(assay_shader_create(engine->backend, &points, &self->points));
}

static void transform_feedback_passes_compute_through_pooled_buffers(void **state) {
    (void)state;
    for (int system = 0; system < 2; system++) {
        test_engine *engine = test_engine_open(&(test_engine_desc){.system_driver = system});
        script self = {engine, declare_simulation, "simulation"};
        create_point_shaders(&self);
        install(&self, ASSAY_PHASE_SCENE, false);
        for (int frame = 0; frame < 2; frame++) {
            begin(engine);
            test_engine_render(engine);
            for (uint32_t x = 0; x < 16; x++)
                assert_pixel(engine, x, 7, x % 3 == 1 ? WHITE : BLACK);
            assert_contains(assay_backend_graph_dot(engine->backend),
                            "r3 [label=\"positions\\npool 0");
            if (engine->driver)
                fakegl_driver_lose_context(engine->driver);
        }
        assay_shader_destroy(self.compute);
        assay_shader_destroy(self.points);
        test_engine_close(engine);
    }
}

/// The first frame computes into a buffer of the feature's, and only the second draws from it.
static assay_status declare_kept_points(script *self, assay_graph *graph) {
    assay_device *device = self->engine->device;
    const bool computes = !self->buffer;
    if (computes) {
        self->buffer = assay_device_create_object(device, ASSAY_GL_BUFFER, "kept");
        assay_device_gl(device)->BufferData(GL_ARRAY_BUFFER, 5 * sizeof(assay_vec2), NULL,
                                            GL_DYNAMIC_COPY);
    }
    const assay_graph_buffer kept = assay_graph_import_buffer(graph, "kept", self->buffer);
    assert_int_equal(assay_graph_import_buffer(graph, "again", self->buffer).id, kept.id);
    const point_job job = {self, computes ? (assay_graph_buffer){0} : kept, computes};
    assay_graph_pass pass = {
        {"points"}, .execute = run_points, .data = &job, .data_size = sizeof job};
    if (computes) {
        pass.buffer = kept;
    } else {
        pass.image = assay_graph_backbuffer(graph);
        pass.read_buffers = &kept;
        pass.read_buffer_count = 1;
    }
    return assay_graph_add_pass(graph, &pass);
}

static void an_imported_buffer_keeps_its_pass_and_outlasts_the_frame(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    script self = {engine, declare_kept_points, "kept"};
    create_point_shaders(&self);
    install(&self, ASSAY_PHASE_SCENE, false);
    for (int frame = 0; frame < 2; frame++) {
        begin(engine);
        test_engine_render(engine);
        for (uint32_t x = 0; x < 8; x++)
            assert_pixel(engine, x, 3, frame == 1 && x >= 1 && x <= 5 ? WHITE : BLACK);
    }
    assay_device_delete_object(engine->device, ASSAY_GL_BUFFER, &self.buffer);
    assay_shader_destroy(self.compute);
    assay_shader_destroy(self.points);
    test_engine_close(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(features_run_by_phase_and_go_in_reverse),
        cmocka_unit_test(passes_are_ordered_dropped_aliased_and_printed),
        cmocka_unit_test(a_write_waits_for_the_reads_of_what_it_replaces),
        cmocka_unit_test(a_faulty_graph_is_refused_by_name_and_the_next_frame_is_right),
        cmocka_unit_test(a_feature_post_processes_the_frame_with_its_own_shader),
        cmocka_unit_test(transform_feedback_passes_compute_through_pooled_buffers),
        cmocka_unit_test(an_imported_buffer_keeps_its_pass_and_outlasts_the_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
