// Traces that are cut, damaged or newer: a clear error, the whole frames before it, and no crash.
#include "forgery.h"
#include "scenario.h"

#include "assay/random.h"
#include "base/file.h"

#include <stdlib.h>

static film recorded, replayed;
static assay_error error;
static assay_bytes whole;

static int record(void **state) {
    (void)state;
    return assay_file_read(scenario_record("whole.trace", 0, &recorded), 1 << 16, &whole, NULL);
}

static assay_status count_frames(const char *path, size_t *frames) {
    fakegl_trace *trace;
    fakegl_trace_item item = {FAKEGL_TRACE_EVENT};
    assay_status status = fakegl_trace_open(path, &trace, &error);
    for (*frames = 0; status == ASSAY_OK && item.kind != FAKEGL_TRACE_END;) {
        status = fakegl_trace_next(trace, &item);
        *frames += status == ASSAY_OK && item.kind == FAKEGL_TRACE_FRAME;
    }
    fakegl_trace_close(trace);
    return status;
}

static chunk_header header_at(size_t offset) {
    chunk_header header;
    memcpy(&header, whole.items + offset, sizeof header);
    return header;
}

static void a_trace_cut_anywhere_gives_its_whole_frames(void **state) {
    (void)state;
    size_t boundary = FILE_HEADER_SIZE, next = boundary, whole_frames = 0, frames;
    for (size_t size = 1; size < whole.count; size++) {
        if (size == next) {
            whole_frames += size > boundary && header_at(boundary).kind == FRAME_END_CHUNK;
            boundary = size;
            next = size + sizeof(chunk_header) + header_at(size).packed_size;
        }
        // A crash leaves whole chunks. Anything else has happened to the file.
        const assay_status status = count_frames(save_damaged(whole.items, size), &frames);
        assert_int_equal(status, size == boundary ? ASSAY_OK : ASSAY_ERROR_FORMAT);
        assert_int_equal(frames, whole_frames);
        if (status != ASSAY_OK)
            assert_contains(error.message, "damaged.trace: the trace is truncated");
    }
    assert_int_equal(
        scenario_replay(save_damaged(whole.items, whole.count - 1), NULL, &replayed, &error),
        ASSAY_ERROR_FORMAT);
    assert_contains(error.message, "after 6 whole frames");
    assert_memory_equal(replayed.pixels, recorded.pixels, sizeof recorded.pixels);
}

static void a_change_to_any_byte_is_noticed(void **state) {
    (void)state;
    size_t frames;
    for (size_t at = FILE_HEADER_SIZE; at < whole.count; at++) {
        whole.items[at] ^= 0x10;
        const char *path = save_damaged(whole.items, whole.count);
        whole.items[at] ^= 0x10;
        assert_int_equal(count_frames(path, &frames), ASSAY_ERROR_FORMAT);
        assert_contains(error.message, "the trace is corrupt");
    }
}

static void other_files_are_refused_by_name(void **state) {
    (void)state;
    size_t frames;
    assert_int_equal(count_frames(save_damaged("ASSAYTRC\3\0\0\0", 12), &frames),
                     ASSAY_ERROR_UNSUPPORTED);
    assert_contains(error.message, "version 3, newer than");
    assert_int_equal(count_frames(save_damaged("{\"version\": 1}", 14), &frames),
                     ASSAY_ERROR_FORMAT);
    assert_contains(error.message, "not a trace");
    assert_int_equal(count_frames(save_damaged("", 0), &frames), ASSAY_ERROR_FORMAT);
    assert_contains(error.message, "empty");
    assert_int_equal(count_frames(test_path("absent"), &frames), ASSAY_ERROR_NOT_FOUND);
    assert_int_equal(count_frames(test_path("."), &frames), ASSAY_ERROR_IO);
}

static void records_that_lie_are_refused_or_replayed_safely(void **state) {
    (void)state;
    const char *setting = getenv("ASSAY_TEST_ROUNDS");
    const uint64_t rounds = setting ? strtoull(setting, NULL, 10) : 150;
    uint64_t refused = 0;
    for (uint64_t seed = 0; seed < rounds; seed++) {
        size_t frames;
        const uint64_t edits = assay_random_mix(seed + 1);
        const char *path = save_forgery(&whole, (const uint8_t *)&edits, seed % 2 ? 3 : 6);
        count_frames(path, &frames);
        error.message[0] = '\0';
        if (scenario_replay(path, NULL, &replayed, &error) != ASSAY_OK && error.message[0])
            refused++;
    }
    assert_in_range(refused, 1, rounds - 1);
}

static void running_out_of_memory_while_reading_is_an_error(void **state) {
    (void)state;
    const char *path = save_damaged(whole.items, whole.count);
    size_t frames;
    for (uint64_t nth = 1;; nth++) {
        test_fail_allocation(nth);
        const assay_status status = count_frames(path, &frames);
        if (!test_allocation_failed())
            break;
        assert_int_equal(status, ASSAY_ERROR_MEMORY);
    }
    test_fail_allocation(0);
    assert_int_equal(frames, SCENARIO_FRAMES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trace_cut_anywhere_gives_its_whole_frames),
        cmocka_unit_test(a_change_to_any_byte_is_noticed),
        cmocka_unit_test(other_files_are_refused_by_name),
        cmocka_unit_test(records_that_lie_are_refused_or_replayed_safely),
        cmocka_unit_test(running_out_of_memory_while_reading_is_an_error),
    };
    return cmocka_run_group_tests(tests, record, NULL);
}
