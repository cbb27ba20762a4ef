// The files of a frame: its images, safe in the spool, and then its line in counters.jsonl, which
// vouches for them.
#include "driver/session/state.h"

#include "base/text.h"
#include "formats/json_file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t index_of(const fakegl_session *session, const fakegl_sequence *sequence) {
    return (size_t)(sequence - session->sequences.items);
}

static bool is_named_by_keep(const fakegl_session_options *options, uint64_t frame) {
    for (size_t i = 0; i < json_array_size(options->kept_ranges); i++) {
        const json_t *range = json_array_get(options->kept_ranges, i);
        if ((uint64_t)json_integer_value(json_array_get(range, 0)) <= frame &&
            frame <= (uint64_t)json_integer_value(json_array_get(range, 1)))
            return true;
    }
    return options->keeps_all;
}

static void add_share(void *line, const char *program, uint64_t work) {
    assay_text *text = line;
    json_t *name = assay_json_text(program);
    char *quoted = json_dumps(name, JSON_ENCODE_ANY);
    text->failed |= !quoted;
    assay_text_format(text, "%s%s: %" PRIu64,
                      assay_has_suffix(assay_text_string(text), "{") ? "" : ", ",
                      quoted ? quoted : "", work);
    free(quoted);
    json_decref(name);
}

static void format_line(const fakegl_session *session, const fakegl_sequence *sequence,
                        const fakegl_work *work, assay_text *line) {
    assay_text_format(line, "{\"frame\": %" PRIu64, sequence->frames);
    for (size_t i = 0; fakegl_counter_name(i); i++)
        if (strcmp(fakegl_counter_name(i), "frames") != 0)
            assay_text_format(line, ", \"%s\": %" PRIu64, fakegl_counter_name(i),
                              fakegl_counter_value(&work->counters, i));
    // Programs are not kept apart by thread, so with several their shares would follow timing.
    assay_text_add(line, ", \"gpu_work_by_program\": {");
    fakegl_shares_take(session->recorder, session->accounts.callers <= 1 ? add_share : NULL, line);
    assay_text_format(line,
                      "}, \"polls\": %" PRIu64 ", \"trace_frame\": %" PRIu64
                      ", \"trace_surface\": %u, \"lost\": %s, \"images\": [",
                      work->polls, session->recorder->counters.frames - 1, sequence->surface,
                      sequence->is_closed ? "true" : "false");
    assay_spooled_image image;
    for (size_t i = 0, cursor = 0; assay_spool_next(&sequence->spool, &cursor, &image); i++)
        assay_text_format(line, "%s\"%s\"", i ? ", " : "", image.name);
    assay_text_add(line, "]}\n");
}

/// `assay run` sees that frames still end by the time of the first surface's counters.
static assay_status save_line(fakegl_session *session, const fakegl_sequence *sequence,
                              const fakegl_work *work) {
    assay_text line = {0};
    format_line(session, sequence, work, &line);
    char path[FAKEGL_SESSION_PATH_SIZE];
    fakegl_session_path(session, index_of(session, sequence), "counters.jsonl", path);
    errno = line.failed ? ENOMEM : ENOSPC; // A short write sets none.
    const int file = line.failed ? -1 : open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    const assay_status status =
        file >= 0 && write(file, line.data, line.length) == (ssize_t)line.length
            ? ASSAY_OK
            : fakegl_session_fail_to_write(session, path);
    if (file >= 0)
        close(file);
    if (index_of(session, sequence) > 0)
        futimens(session->presence, NULL);
    assay_text_free(&line);
    return status;
}

assay_status fakegl_session_record_frame(fakegl_session *session, fakegl_sequence *sequence,
                                         const fakegl_context *context, fakegl_frame_end how,
                                         const fakegl_account *work) {
    const bool is_kept = is_named_by_keep(&session->options, sequence->frames);
    ASSAY_TRY(fakegl_saver_wait(session));
    assay_spool_clear(&sequence->spool);
    if (is_kept || session->options.keeps_last) {
        ASSAY_TRY(
            fakegl_capture_frame(context, how, &work->targets, &sequence->spool, &session->error));
        assay_spool_seal(&sequence->spool, sequence->frames);
    }
    ASSAY_TRY(save_line(session, sequence, &work->work));
    if (is_kept)
        fakegl_saver_give(session, &sequence->spool);
    sequence->frames++;
    return ASSAY_OK;
}

assay_status fakegl_session_save_last_frames(fakegl_session *session) {
    ASSAY_TRY(fakegl_saver_wait(session));
    assay_bytes scratch = {0};
    assay_status status = ASSAY_OK;
    for (size_t i = 0; i < session->sequences.count && status == ASSAY_OK; i++) {
        const assay_spool *spool = &session->sequences.items[i].spool;
        status = assay_spool_save(spool, session->options.twins, &scratch, &session->error);
        assay_spool_remove(spool);
    }
    ASSAY_ARRAY_FREE(&scratch);
    return status;
}
