/// Vertex formats, instancing, indices and topologies, as transform feedback sees them.
#include "rig.h"
#include "support/test.h"

#include <stdlib.h>

enum {
    COLOR_LOCATION = 1,
    MAX_CAPTURED = 8192
};

static float captured[MAX_CAPTURED][4];

/// Runs a draw whose colour comes from `attribute`, and returns how many primitives were captured.
static uint64_t capture(rig *self, raster_draw_desc shape, raster_attribute attribute,
                        size_t room) {
    static const uint32_t outputs[] = {0, 1, 2, 3};
    const rig_vertex unused = {0};
    raster_feedback feedback = {{{captured, room * sizeof *captured, outputs, 4}}, 1};
    raster_draw_desc draw = rig_describe(self, RIG_COLOR, shape.topology, &unused, 1);
    memset(self->attributes, 0, sizeof self->attributes);
    memset(captured, 0, sizeof captured);
    self->attributes[COLOR_LOCATION] = attribute;
    self->state.discard = true;
    draw.feedback = &feedback;
    draw.indices = shape.indices;
    draw.first = shape.first;
    draw.count = shape.count;
    draw.instance_count = ASSAY_MAX(shape.instance_count, 1);
    draw.tag = 77;
    assert_int_equal(raster_draw(self->context, &draw), ASSAY_OK);
    raster_finish(self->context);
    return feedback.primitives_written;
}

/// An attribute whose element i is the number i.
static raster_attribute counting(uint32_t divisor, size_t count) {
    static uint16_t numbers[MAX_CAPTURED];
    for (size_t i = 0; i < MAX_CAPTURED; i++)
        numbers[i] = (uint16_t)i;
    return (raster_attribute){
        RASTER_ATTRIBUTE_UINT16, 1, .stride = 2, .divisor = divisor, .data = numbers,
        .size = 2 * count};
}

static const char *captured_digits(uint64_t count) {
    static char text[64];
    for (size_t i = 0; i < count; i++)
        text[i] = (char)('0' + (int)captured[i][0]);
    text[count] = '\0';
    return text;
}

typedef struct format_case {
    raster_attribute_type type;
    uint8_t components, size;
    bool normalized;
    uint32_t words[4];
    float wanted[4];
} format_case;

static const format_case formats[] = {
    {RASTER_ATTRIBUTE_INT8, 3, 3, false, {0x7f80ff}, {-1, -128, 127, 1}},
    {RASTER_ATTRIBUTE_INT8, 4, 4, true, {0x007f8081}, {-1, -1, 1, 0}},
    {RASTER_ATTRIBUTE_UINT8, 4, 4, true, {0x00ff3301}, {1.0f / 255, 0.2f, 1, 0}},
    {RASTER_ATTRIBUTE_INT16, 3, 6, true, {0x80007fff, 0}, {1, -1, 0, 1}},
    {RASTER_ATTRIBUTE_UINT16, 4, 8, false, {0x0002ffff, 0x00040003}, {65535, 2, 3, 4}},
    {RASTER_ATTRIBUTE_INT32, 2, 8, true, {0x7fffffff, 0x80000000}, {1, -1, 0, 1}},
    {RASTER_ATTRIBUTE_UINT32, 1, 4, false, {0xffffff00}, {4294967040.0f, 0, 0, 1}},
    {RASTER_ATTRIBUTE_UINT32, 1, 4, true, {0xffffffff}, {1, 0, 0, 1}},
    {RASTER_ATTRIBUTE_FIXED, 2, 8, true, {0x18000, 0xfffd0000}, {1.5f, -3, 0, 1}},
    {RASTER_ATTRIBUTE_HALF, 3, 6, false, {0xc0003c00, 0x0001}, {1, -2, 0x1p-24f, 1}},
    {RASTER_ATTRIBUTE_FLOAT, 2, 8, true, {0x40400000, 0xbf000000}, {3, -0.5f, 0, 1}},
    {RASTER_ATTRIBUTE_INT_2_10_10_10, 4, 4, true, {0x800801ff}, {1, -1, 0, -1}},
    {RASTER_ATTRIBUTE_INT_2_10_10_10, 4, 4, false, {0x403ffc05}, {5, -1, 3, 1}},
    {RASTER_ATTRIBUTE_UINT_2_10_10_10, 4, 4, true, {0x7ff003ff}, {1, 0, 1, 1.0f / 3}},
};

static void every_vertex_format_decodes_from_any_address(void **unused) {
    (void)unused;
    for (assay_isa isa = ASSAY_ISA_PORTABLE; isa < ASSAY_ISA_COUNT; isa++) {
        if (!assay_isa_available(isa))
            continue;
        rig *self = rig_open((rig_desc){.context = {isa}});
        for (const format_case *format = formats; format < formats + ASSAY_COUNT(formats);
             format++) {
            // The element ends where the block does, so that a sanitizer sees any byte too many.
            uint8_t *bytes = malloc(1u + format->size);
            memcpy(bytes + 1, format->words, format->size);
            capture(self, (raster_draw_desc){.count = 1},
                    (raster_attribute){format->type, format->components, format->normalized,
                                       .stride = format->size, .data = bytes + 1, .size = SIZE_MAX},
                    1);
            assert_memory_equal(captured[0], format->wanted, sizeof format->wanted);
            free(bytes);
        }
        rig_close(self);
    }
}

static void integer_and_constant_attributes_keep_their_bits(void **unused) {
    (void)unused;
    rig *self = rig_open((rig_desc){0});
    const int16_t stored[2] = {-2, 7};
    capture(
        self, (raster_draw_desc){.count = 1},
        (raster_attribute){RASTER_ATTRIBUTE_INT16, 2, .integer = true, .data = stored, .size = 4},
        1);
    assert_memory_equal(captured[0], ((int32_t[]){-2, 7, 0, 1}), sizeof captured[0]);
    capture(self, (raster_draw_desc){.count = 1}, (raster_attribute){.constant = {4, 3, 2, 9}}, 1);
    assert_memory_equal(captured[0], ((int32_t[]){4, 3, 2, 9}), sizeof captured[0]);
    rig_close(self);
}

static void each_topology_joins_its_vertices_with_the_provoking_one_last(void **unused) {
    (void)unused;
    const char *const plain[] = {"12345", "1234",      "1223344551", "12233445",
                                 "123",   "123324345", "123134145"};
    const char *const restarted[] = {"98765432", "987654",    "98877669544335", "9887765443",
                                     "987543",   "987786543", "987976543"};
    const uint8_t indices[] = {9, 8, 7, 6, 255, 255, 5, 4, 3, 255, 2};
    rig *self = rig_open((rig_desc){0});
    for (raster_topology topology = 0; topology < ASSAY_COUNT(plain); topology++) {
        const uint64_t corners = topology == 0 ? 1 : topology < RASTER_TOPOLOGY_TRIANGLES ? 2 : 3;
        raster_draw_desc shape = {.topology = topology, .first = 1, .count = 5};
        assert_string_equal(captured_digits(corners * capture(self, shape, counting(0, 10), 64)),
                            plain[topology]);
        shape.indices = (raster_indices){1, true, indices, sizeof indices};
        shape.count = sizeof indices;
        assert_string_equal(captured_digits(corners * capture(self, shape, counting(0, 10), 64)),
                            restarted[topology]);
    }
    assert_int_equal(self->event_count, 0);
    rig_close(self);
}

static void instances_of_any_size_span_batches_and_jobs_in_order(void **unused) {
    (void)unused;
    rig *self = rig_open((rig_desc){.context = {.thread_count = 3}});
    const uint32_t sizes[] = {1, 2, 5, 100, 253, 700};
    for (size_t i = 0; i < ASSAY_COUNT(sizes); i++) {
        const uint32_t triangles = sizes[i], instances = MAX_CAPTURED / 3 / triangles;
        const raster_draw_desc shape = {.topology = RASTER_TOPOLOGY_TRIANGLE_FAN,
                                        .count = triangles + 2,
                                        .instance_count = instances};
        for (uint32_t divisor = 0; divisor < 4; divisor++) {
            assert_int_equal(capture(self, shape, counting(divisor, MAX_CAPTURED), MAX_CAPTURED),
                             triangles * instances);
            for (uint32_t k = 0; k < 3 * triangles * instances; k++) {
                const uint32_t vertex = k % 3 == 0 ? 0 : k / 3 % triangles + k % 3;
                assert_int_equal(captured[k][0], divisor ? k / 3 / triangles / divisor : vertex);
            }
        }
    }
    rig_close(self);
}

static void feedback_leaves_out_the_primitives_that_do_not_fit(void **unused) {
    (void)unused;
    rig *self = rig_open((rig_desc){0});
    const raster_draw_desc shape = {.topology = RASTER_TOPOLOGY_TRIANGLES, .first = 1, .count = 9};
    assert_int_equal(capture(self, shape, counting(0, 10), 8), 2);
    assert_string_equal(captured_digits(9), "123456000");
    rig_close(self);
}

static void what_is_out_of_range_reads_the_default_and_is_reported_once(void **unused) {
    (void)unused;
    rig *self = rig_open((rig_desc){0});
    const uint32_t indices[] = {2, UINT32_MAX, 3, 1};
    const raster_draw_desc shape = {.indices = {4, false, indices, sizeof indices}, .count = 1000};
    assert_string_equal(captured_digits(capture(self, shape, counting(0, 3), 64)), "2001");
    assert_memory_equal(captured[1], ((float[]){0, 0, 0, 1}), sizeof captured[1]);
    assert_int_equal(self->event_count, 2);
    assert_int_equal(self->events[0].kind, RASTER_EVENT_INDEX_OUT_OF_RANGE);
    assert_int_equal(self->events[1].kind, RASTER_EVENT_VERTEX_OUT_OF_RANGE);
    assert_int_equal(self->events[1].slot, COLOR_LOCATION);
    assert_int_equal(self->events[1].tag, 77);
    rig_close(self);
}

static void a_flat_varying_comes_from_the_last_vertex_even_if_that_is_clipped(void **unused) {
    (void)unused;
    rig *self = rig_open((rig_desc){0});
    rig_vertex vertices[3] = {rig_at(self, 0, 0), rig_at(self, 64, 0), rig_at(self, 0, 64)};
    vertices[2].position[2] = 3;
    vertices[2].color[1] = 0;
    rig_draw(self, RIG_FLAT, RASTER_TOPOLOGY_TRIANGLES, vertices, 3);
    assert_int_equal(rig_pixel(self, 1, 1), 0xffff00ff);
    assert_int_equal(rig_pixel(self, 1, 22), 0);
    rig_close(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_vertex_format_decodes_from_any_address),
        cmocka_unit_test(integer_and_constant_attributes_keep_their_bits),
        cmocka_unit_test(each_topology_joins_its_vertices_with_the_provoking_one_last),
        cmocka_unit_test(instances_of_any_size_span_batches_and_jobs_in_order),
        cmocka_unit_test(feedback_leaves_out_the_primitives_that_do_not_fit),
        cmocka_unit_test(what_is_out_of_range_reads_the_default_and_is_reported_once),
        cmocka_unit_test(a_flat_varying_comes_from_the_last_vertex_even_if_that_is_clipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
