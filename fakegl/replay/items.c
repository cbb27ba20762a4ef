// The records of a trace as lines of text, for dumps and comparisons.
#include "replay/reader.h"

#include <inttypes.h>

static void describe_surface(assay_text *text, const uint64_t *values) {
    static const char channels[] = "rgbads";
    assay_text_format(text, "surface %" PRIu64 " created: %" PRIu64 "x%" PRIu64 " ",
                      values[FAKEGL_SURFACE_ID], values[FAKEGL_SURFACE_WIDTH],
                      values[FAKEGL_SURFACE_HEIGHT]);
    for (size_t i = 0; channels[i]; i++)
        assay_text_format(text, "%c%" PRIu64, channels[i], values[FAKEGL_SURFACE_BITS + i]);
    if (values[FAKEGL_SURFACE_SAMPLES] > 1)
        assay_text_format(text, ", %" PRIu64 " samples", values[FAKEGL_SURFACE_SAMPLES]);
    assay_text_add(text, values[FAKEGL_SURFACE_SRGB] ? ", sRGB" : "");
}

static void describe_context(assay_text *text, const uint64_t *values) {
    assay_text_format(text, "context %" PRIu64 " created: ES %" PRIu64 "%s%s", values[0], values[2],
                      values[3] ? ", debug" : "", values[4] ? ", robust" : "");
    if (values[1])
        assay_text_format(text, ", sharing with context %" PRIu64, values[1]);
}

static void describe_event(fakegl_trace *trace, const fakegl_trace_record *record) {
    assay_text *text = &trace->text;
    const uint64_t *values = record->values;
    switch (record->tag) {
    case FAKEGL_RECORD_OPTIONS:
        assay_text_format(text, "profile %s, pixel contract %" PRIu64 ", fence delay %" PRIu64 "%s",
                          trace->profile, values[FAKEGL_OPTION_CONTRACT],
                          values[FAKEGL_OPTION_FENCE_DELAY],
                          values[FAKEGL_OPTION_COUNT_ONLY] ? ", count only" : "");
        break;
    case FAKEGL_RECORD_CONTEXT: describe_context(text, values); break;
    case FAKEGL_RECORD_SURFACE: describe_surface(text, values); break;
    case FAKEGL_RECORD_CONTEXT_END:
        assay_text_format(text, "context %" PRIu64 " destroyed", values[0]);
        break;
    case FAKEGL_RECORD_SURFACE_END:
        assay_text_format(text, "surface %" PRIu64 " destroyed", values[0]);
        break;
    case FAKEGL_RECORD_CURRENT:
        assay_text_format(text,
                          "context %" PRIu64 " is current: draws to surface %" PRIu64
                          ", reads from %" PRIu64,
                          values[0], values[1], values[2]);
        break;
    case FAKEGL_RECORD_LOSS: assay_text_add(text, "every context is lost"); break;
    case FAKEGL_RECORD_WAIT:
        assay_text_format(text, "EGL waits for call %" PRIu64, values[0]);
        break;
    case FAKEGL_RECORD_MAPPED:
        assay_text_add(text, "written to mapped ");
        fakegl_format_enum(text, (uint32_t)values[0]);
        assay_text_format(text, " at +%" PRIu64 ": ", values[1]);
        fakegl_format_digest(text, record->payload.bytes, record->payload.size);
        break;
    case FAKEGL_RECORD_CONTENTS:
        assay_text_format(text, "written to mapped buffer %" PRIu64 " at %" PRIu64 ": ", values[0],
                          values[1]);
        fakegl_format_digest(text, record->payload.bytes, record->payload.size);
        break;
    case FAKEGL_RECORD_VERTICES:
        assay_text_format(text, "client-side array %" PRIu64 ": ", values[0]);
        fakegl_format_digest(text, record->payload.bytes, record->payload.size);
        break;
    default: break;
    }
}

assay_status fakegl_trace_next(fakegl_trace *trace, fakegl_trace_item *item) {
    fakegl_trace_record record;
    *item = (fakegl_trace_item){.frame = trace->frames, .text = "", .counters = &trace->counters};
    ASSAY_TRY(fakegl_trace_read(trace, &record));
    item->call = trace->calls;
    if (!record.tag)
        return ASSAY_OK;

    assay_text *text = &trace->text;
    text->length = 0;
    if (record.tag == FAKEGL_RECORD_CALL) {
        item->kind = FAKEGL_TRACE_CALL;
        item->function = fakegl_functions[record.call.id].name;
        fakegl_format_call(text, &record.call);
        if (trace->rule[0])
            assay_text_format(text, ": %s", trace->rule);
    } else if (record.tag == FAKEGL_RECORD_FRAME) {
        item->kind = FAKEGL_TRACE_FRAME;
        assay_text_format(text, "end of frame %" PRIu64, item->frame);
    } else {
        item->kind = FAKEGL_TRACE_EVENT;
        describe_event(trace, &record);
    }
    item->text = assay_text_string(text);
    return text->failed ? assay_fail_memory(trace->input.error) : ASSAY_OK;
}
