// The kernels against their scalar reference, and the spatial index against a plain scan.
#include "assay/random.h"
#include "graph/scene.h"
#include "source/grid.h"
#include "stage.h"

enum {
    ROWS = 1024,
    /// The first rows stand for parents that have been placed.
    PARENTS = 32,
};

static scene_columns make_columns(int count, size_t rows) {
    const size_t stride = columns_stride(rows);
    return (scene_columns){assay_allocate(stride * count, sizeof(float)), stride};
}

static float any_value(assay_random *random) {
    static const float edges[] = {0, -0.0f, 1, -1, 1e-42f, 3e38f, -3e38f};
    return assay_random_below(random, 16) ? assay_random_range(random, -300, 300)
                                          : edges[assay_random_below(random, ASSAY_COUNT(edges))];
}

static void fill_locals(scene_columns locals, assay_random *random) {
    for (uint32_t row = 0; row < ROWS; row++) {
        for (int column = 0; column < LOCAL_COLUMNS; column++)
            *column_at(locals, column, row) = any_value(random);
        const uint32_t kind = assay_random_below(random, 10);
        for (int column = COLUMN_HALF_WIDTH; column <= COLUMN_HALF_HEIGHT; column++)
            *column_at(locals, column, row) = kind == 0   ? -1
                                              : kind == 1 ? INFINITY
                                                          : fabsf(any_value(random));
    }
}

// Which NaN an overflow leaves is the machine's choice; such a row is unbounded on all of them.
static void assert_same_columns(scene_columns a, scene_columns b, int count) {
    for (size_t index = 0; index < count * a.stride; index++)
        if (!isnan(a.values[index]) || !isnan(b.values[index]))
            assert_int_equal(assay_float_bits(a.values[index]), assay_float_bits(b.values[index]));
}

static scene_placing make_placing(const uint32_t *slots, const uint32_t *parents,
                                  scene_columns locals) {
    const scene_placing placing = {slots, parents, locals, make_columns(TRANSFORM_COLUMNS, ROWS),
                                   make_columns(BOUNDS_COLUMNS, ROWS)};
    for (uint32_t row = 0; row < PARENTS; row++)
        set_transform_at(placing.transforms, row, transform_at(locals, ROWS - 1 - row));
    return placing;
}

static uint32_t scan(scene_columns bounds, uint32_t count, assay_bounds rect, uint32_t *rows) {
    uint32_t kept = 0;
    for (uint32_t row = 0; row < count; row++)
        if (bounds_meet(bounds_at(bounds, row), rect))
            rows[kept++] = row;
    return kept;
}

static void check_kernels(const scene_kernels *kernels, const scene_placing *reference) {
    const scene_placing placing =
        make_placing(reference->slots, reference->parents, reference->locals);
    assert_int_equal(kernels->place(&placing, PARENTS, ROWS), ROWS);
    assert_same_columns(placing.transforms, reference->transforms, TRANSFORM_COLUMNS);
    assert_same_columns(placing.bounds, reference->bounds, BOUNDS_COLUMNS);

    uint32_t backwards[ROWS - PARENTS];
    for (uint32_t index = 0; index < ROWS - PARENTS; index++) {
        backwards[index] = ROWS - 1 - index;
        set_transform_at(placing.transforms, backwards[index], (assay_affine){0});
        set_bounds_at(placing.bounds, backwards[index], (assay_bounds){0});
    }
    assert_int_equal(kernels->place_listed(&placing, backwards, ROWS - PARENTS), ROWS - PARENTS);
    assert_same_columns(placing.transforms, reference->transforms, TRANSFORM_COLUMNS);
    assert_same_columns(placing.bounds, reference->bounds, BOUNDS_COLUMNS);

    const assay_bounds rects[] = {{-9000, -20000, -5000, 100}, bounds_everything()};
    for (size_t index = 0; index < ASSAY_COUNT(rects); index++) {
        uint32_t expected[ROWS], actual[ROWS];
        const uint32_t count = scan(placing.bounds, ROWS, rects[index], expected);
        assert_in_range(count, ROWS / 10, ROWS - 1);
        assert_int_equal(kernels->cull(placing.bounds, ROWS, rects[index], actual), count);
        assert_memory_equal(actual, expected, count * sizeof *actual);
    }

    assay_random random = {7};
    for (uint32_t round = 0; round < 100; round++) {
        assay_bounds expected = assay_bounds_empty();
        for (uint32_t row = 0; row < BOUNDS_BLOCK; row++) {
            const float x = assay_random_range(&random, -9, 9), y = any_value(&random);
            set_bounds_at(placing.bounds, row, (assay_bounds){x, y, x + 1, y + 2});
            expected = assay_bounds_union(expected, bounds_at(placing.bounds, row));
        }
        kernels->unite(placing.bounds, 0, ROWS);
        const assay_bounds actual = bounds_at(placing.bounds, ROWS);
        assert_memory_equal(&actual, &expected, sizeof actual);
    }
    assay_free(placing.transforms.values);
    assay_free(placing.bounds.values);
}

static void every_instruction_set_gives_the_reference_bits(void **state) {
    (void)state;
    assay_random random = {1};
    const scene_columns locals = make_columns(LOCAL_COLUMNS, ROWS);
    fill_locals(locals, &random);
    // Stretches of 64 take turns at being contiguous or scattered, and at sharing a parent or not.
    uint32_t slots[ROWS], parents[ROWS];
    for (uint32_t row = 0; row < ROWS; row++) {
        slots[row] = row & 64 ? assay_random_below(&random, ROWS) : row;
        parents[row] = row & 128 ? assay_random_below(&random, PARENTS) : row / 64;
    }
    const scene_placing reference = make_placing(slots, parents, locals);
    for (uint32_t row = PARENTS; row < ROWS; row++)
        place_entry(&reference, row);

    for (assay_isa isa = ASSAY_ISA_PORTABLE; isa < ASSAY_ISA_COUNT; isa++) {
        if (!assay_isa_available(isa))
            continue;
        stage *s = stage_open(&(stage_desc){.isa = isa});
        assert_int_equal(s->scene->kernels->isa, isa);
        check_kernels(s->scene->kernels, &reference);
        stage_close(s);
    }
    assay_free(locals.values);
    assay_free(reference.transforms.values);
    assay_free(reference.bounds.values);
}

static void a_vector_may_hold_the_parents_of_its_own_entries(void **state) {
    (void)state;
    assay_random random = {2};
    const scene_columns locals = make_columns(LOCAL_COLUMNS, ROWS);
    uint32_t slots[ROWS], parents[ROWS] = {0};
    for (uint32_t row = 0; row < ROWS; row++) {
        slots[row] = assay_random_below(&random, ROWS);
        for (int column = 0; column < LOCAL_COLUMNS; column++)
            *column_at(locals, column, row) = assay_random_range(&random, -1, 1);
        // Stretches of 64 take turns at being a chain and a tree.
        if (row >= PARENTS)
            parents[row] =
                row % 64 == 0 ? 0 : row - 1 - (row & 64 ? 0 : assay_random_below(&random, 20));
    }
    const scene_placing reference = make_placing(slots, parents, locals);
    for (uint32_t row = PARENTS; row < ROWS; row++)
        place_entry(&reference, row);

    for (assay_isa isa = ASSAY_ISA_PORTABLE; isa < ASSAY_ISA_COUNT; isa++) {
        if (!assay_isa_available(isa))
            continue;
        const scene_kernels *kernels = ASSAY_KERNELS_FOR(assay_scene_kernels, isa);
        const scene_placing placing = make_placing(slots, parents, locals);
        assert_int_equal(kernels->place(&placing, PARENTS, ROWS), ROWS);
        assert_same_columns(placing.transforms, reference.transforms, TRANSFORM_COLUMNS);
        assert_same_columns(placing.bounds, reference.bounds, BOUNDS_COLUMNS);
        assay_free(placing.transforms.values);
        assay_free(placing.bounds.values);
    }
    assay_free(locals.values);
    assay_free(reference.transforms.values);
    assay_free(reference.bounds.values);
}

static assay_bounds any_bounds(assay_random *random) {
    static const float sides[] = {0, 5, 5, 5, 5, 12, 40, 300, 5000, 1e9f};
    const uint32_t kind = assay_random_below(random, 200);
    if (kind < 2)
        return kind ? assay_bounds_empty() : bounds_everything();
    const float spread = kind < 4 ? 1e30f : 2000;
    const float x = assay_random_range(random, -spread, spread);
    const float y = assay_random_range(random, -spread, spread);
    const float side = sides[assay_random_below(random, kind < 12 ? ASSAY_COUNT(sides) : 6)];
    return (assay_bounds){x, y, x + side, y + assay_random_range(random, 0, side)};
}

static void the_index_finds_what_a_scan_does_while_rows_move(void **state) {
    (void)state;
    enum {
        COUNT = 8000
    };
    static uint32_t expected[COUNT], actual[COUNT];
    assay_random random = {2};
    const scene_columns bounds = make_columns(BOUNDS_COLUMNS, COUNT);
    for (uint32_t row = 0; row < COUNT; row++)
        set_bounds_at(bounds, row, any_bounds(&random));
    scene_grid grid = {0};
    assert_true(assay_grid_build(&grid, bounds, COUNT, (assay_bounds){0, 0, 200, 100}));

    for (int round = 0; round < 300; round++) {
        for (int move = 0; move < 50; move++) {
            const uint32_t row = assay_random_below(&random, COUNT);
            set_bounds_at(bounds, row, any_bounds(&random));
            assay_grid_move(&grid, bounds, &row, 1);
        }
        const float x = assay_random_range(&random, -2100, 2000);
        const float y = assay_random_range(&random, -2100, 2000);
        const assay_bounds rect = {x, y, x + assay_random_range(&random, 1, 400), y + 200};
        uint64_t examined = 0;
        const uint32_t count = scan(bounds, COUNT, rect, expected);
        assert_true(assay_grid_suits(&grid, rect));
        assert_int_equal(assay_grid_query(&grid, bounds, rect, actual, &examined), count);
        assert_memory_equal(actual, expected, count * sizeof *actual);
        assert_in_range(examined, count, COUNT / 3);
    }
    assert_false(assay_grid_suits(&grid, bounds_everything()));
    assay_grid_free(&grid);
    assay_free(bounds.values);
}

static void marks_come_back_in_order_and_once(void **state) {
    (void)state;
    static const uint32_t added[] = {300000, 64, 63, 0, 4096, 64, 262144, 4095, 299999};
    static const uint32_t sorted[] = {0, 63, 64, 4095, 4096, 262144, 299999, 300000};
    scene_marks marks = {0};
    assert_true(assay_marks_reset(&marks, 300001));
    for (size_t index = 0; index < ASSAY_COUNT(added); index++)
        marks_add(&marks, added[index]);
    scene_marks_reader reader = {&marks};
    for (size_t index = 0; index < ASSAY_COUNT(sorted); index++)
        assert_int_equal(marks_take(&reader), sorted[index]);
    assert_int_equal(marks_take(&reader), MARKS_END);
    assert_true(marks_are_empty(&marks));
    ASSAY_ARRAY_FREE(&marks.words);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_gives_the_reference_bits),
        cmocka_unit_test(a_vector_may_hold_the_parents_of_its_own_entries),
        cmocka_unit_test(the_index_finds_what_a_scan_does_while_rows_move),
        cmocka_unit_test(marks_come_back_in_order_and_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
