// Arrays, arenas, pools and maps.
#include "support/test.h"

#include "assay/random.h"
#include "base/map.h"
#include "base/pool.h"

static void an_overflowing_size_is_refused(void **state) {
    (void)state;
    assert_null(assay_allocate(SIZE_MAX / 2, 4));
    assert_null(assay_reallocate(NULL, SIZE_MAX / 2, 4));
    assay_arena arena = {0};
    assert_null(assay_arena_allocate(&arena, SIZE_MAX / 2, 4));
    assert_null(assay_arena_take(&arena, SIZE_MAX, 1));
}

static void a_failed_push_leaves_the_array_whole(void **state) {
    (void)state;
    ASSAY_ARRAY(int) numbers = {0};
    while (numbers.count < 100 || numbers.count < numbers.capacity)
        assert_true(ASSAY_PUSH(&numbers, (int)numbers.count));
    test_fail_allocation(1);
    assert_false(ASSAY_PUSH(&numbers, -1));
    for (size_t at = 0; at < numbers.count; at++)
        assert_int_equal(numbers.items[at], at);
    ASSAY_ARRAY_FREE(&numbers);
}

static void fill(assay_arena *arena) {
    assay_random random = {7};
    for (int at = 0; at < 500; at++) {
        const size_t size = assay_random_below(&random, at % 50 ? 300 : 3 << 20);
        void *room = assay_arena_take(arena, size, ASSAY_CACHE_LINE);
        assert_non_null(room);
        assert_int_equal((uintptr_t)room % ASSAY_CACHE_LINE, 0);
        memset(room, 1, size);
    }
}

static void a_reset_arena_serves_the_same_requests_without_allocating(void **state) {
    (void)state;
    assay_arena arena = {0};
    fill(&arena);
    assay_arena_reset(&arena);
    const uint64_t before = test_allocation_count();
    fill(&arena);
    assert_int_equal(test_allocation_count(), before);
    assay_arena_free(&arena);
}

static void a_stale_or_null_slot_finds_nothing(void **state) {
    (void)state;
    assay_pool pool = {.item_size = sizeof(int)};
    assay_slot first, second;
    *(int *)assay_pool_add(&pool, &first) = 5;
    assert_null(assay_pool_get(&pool, (assay_slot){0}));
    assert_true(assay_pool_remove(&pool, first));
    assert_false(assay_pool_remove(&pool, first));
    assert_int_equal(*(int *)assay_pool_add(&pool, &second), 0);
    assert_int_equal(second.index, first.index);
    assert_null(assay_pool_get(&pool, first));
    assert_int_equal(pool.live, 1);
    assay_pool_free(&pool);
}

static void a_map_follows_a_plain_table_through_random_edits(void **state) {
    (void)state;
    enum {
        KEYS = 400
    };
    uint64_t table[KEYS] = {0};
    const char *keys[KEYS];
    for (int key = 0; key < KEYS; key++)
        keys[key] = test_format("%0*d", key % 40, key);
    assay_map map = {0};
    assay_random random = {1};
    for (uint64_t step = 1; step < 20000; step++) {
        const uint32_t key = assay_random_below(&random, KEYS);
        const uint64_t *found = assay_map_find_string(&map, keys[key]);
        assert_int_equal(found ? *found : 0, table[key]);
        table[key] = assay_random_below(&random, 2) ? step : 0;
        if (table[key])
            assert_true(assay_map_put_string(&map, keys[key], step));
        else
            assert_int_equal(assay_map_remove(&map, keys[key], strlen(keys[key])), found != NULL);
    }
    assay_map_free(&map);
}

static void random_numbers_are_the_published_splitmix64_sequence(void **state) {
    (void)state;
    assay_random random = {0};
    assert_int_equal(assay_random_next(&random), 0xe220a8397b1dcdafu);
    assert_int_equal(assay_random_next(&random), 0x6e789e6aa1b965f4u);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_overflowing_size_is_refused),
        cmocka_unit_test(a_failed_push_leaves_the_array_whole),
        cmocka_unit_test(a_reset_arena_serves_the_same_requests_without_allocating),
        cmocka_unit_test(a_stale_or_null_slot_finds_nothing),
        cmocka_unit_test(a_map_follows_a_plain_table_through_random_edits),
        cmocka_unit_test(random_numbers_are_the_published_splitmix64_sequence),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
