// Fuzzes the records of a trace, through both the dump and the replay.
#include "base/file.h"
#include "fakegl/replay/forgery.h"
#include "fakegl/sequences/player.h"
#include "fakegl/trace.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static assay_status ignore_frame(void *user, const fakegl_frame *frame) {
    (void)user, (void)frame;
    return ASSAY_OK;
}

/// One trace has every kind of record, and the other every kind of object and argument.
static void read_originals(assay_bytes originals[2]) {
    const char *tour = test_path("tour.trace");
    client opened = client_open(3, &(fakegl_driver_desc){.trace_path = tour});
    player_play(NULL, 0);
    eglSwapBuffers(opened.display, opened.surface);
    client_close(&opened);
    const char *paths[] = {TEST_SOURCE_DIR "/tests/fakegl/replay/version-1.trace", tour};
    for (size_t i = 0; i < ASSAY_COUNT(paths); i++)
        assert_int_equal(assay_file_read(paths[i], 1 << 16, &originals[i], NULL), ASSAY_OK);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static assay_bytes originals[2];
    if (!originals[0].count)
        read_originals(originals);
    const char *path = save_forgery(&originals[size % 2], bytes, size);
    fakegl_trace *trace;
    fakegl_trace_item item = {FAKEGL_TRACE_EVENT};
    assay_status status = fakegl_trace_open(path, &trace, NULL);
    while (status == ASSAY_OK && item.kind != FAKEGL_TRACE_END)
        status = fakegl_trace_next(trace, &item);
    fakegl_trace_close(trace);
    fakegl_trace_replay(&(fakegl_replay_desc){.path = path, .on_frame = ignore_frame});
    return 0;
}
