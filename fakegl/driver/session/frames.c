// The files of a frame: its images, and then its line in counters.jsonl, which vouches for them.
#include "driver/session/state.h"

#include "base/text.h"
#include "formats/image.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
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

static assay_status save_images(fakegl_session *session, const fakegl_sequence *sequence,
                                uint64_t frame) {
    for (size_t i = 0; i < sequence->unsaved.count; i++) {
        const fakegl_capture *capture = &sequence->unsaved.items[i];
        char name[sizeof "frame-18446744073709551615..png" + sizeof capture->name];
        char path[FAKEGL_SESSION_PATH_SIZE];
        snprintf(name, sizeof name, "frame-%04" PRIu64 "%s%s.png", frame, *capture->name ? "." : "",
                 capture->name);
        fakegl_session_path(session, index_of(session, sequence), name, path);
        ASSAY_TRY(
            assay_image_save_texels(path, &capture->picture, capture->texels, &session->error));
    }
    return ASSAY_OK;
}

static void format_line(const fakegl_session *session, const fakegl_sequence *sequence,
                        const fakegl_work *work, assay_text *line) {
    assay_text_format(line, "{\"frame\": %" PRIu64, sequence->frames);
    for (size_t i = 0; fakegl_counter_name(i); i++)
        if (strcmp(fakegl_counter_name(i), "frames") != 0)
            assay_text_format(line, ", \"%s\": %" PRIu64, fakegl_counter_name(i),
                              fakegl_counter_value(&work->counters, i));
    assay_text_format(line,
                      ", \"polls\": %" PRIu64 ", \"trace_frame\": %" PRIu64
                      ", \"trace_surface\": %u, \"lost\": %s, \"images\": [",
                      work->polls, session->recorder->counters.frames - 1, sequence->surface,
                      sequence->is_closed ? "true" : "false");
    for (size_t i = 0; i < sequence->unsaved.count; i++)
        assay_text_format(line, "%s\"%s\"", i ? ", " : "", sequence->unsaved.items[i].name);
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
    fakegl_captures_free(&sequence->unsaved);
    if (is_kept || session->options.keeps_last)
        ASSAY_TRY(fakegl_capture_frame(context, how, &work->targets, &sequence->unsaved,
                                       &session->error));
    if (is_kept)
        ASSAY_TRY(save_images(session, sequence, sequence->frames));
    ASSAY_TRY(save_line(session, sequence, &work->work));
    if (is_kept)
        fakegl_captures_free(&sequence->unsaved);
    sequence->frames++;
    return ASSAY_OK;
}

assay_status fakegl_session_save_last_frames(fakegl_session *session) {
    for (size_t i = 0; i < session->sequences.count && session->options.keeps_last; i++) {
        fakegl_sequence *sequence = &session->sequences.items[i];
        ASSAY_TRY(save_images(session, sequence, sequence->frames - 1));
        fakegl_captures_free(&sequence->unsaved);
    }
    return ASSAY_OK;
}
