// `assay trace cost`: replays a trace, and breaks the `gpu_work` of its frames down.
#include "breakdown.h"
#include "trace.h"

#include <inttypes.h>

typedef struct settings {
    int64_t frame;
    bool json;
} settings;

typedef struct costing {
    const settings *given;
    cli_breakdown breakdown;
    uint64_t frames;
    assay_error error;
} costing;

static void add_item(void *user, const fakegl_work_item *item) {
    cli_breakdown_add(&((costing *)user)->breakdown, item);
}

static assay_status print_frame(void *user, const fakegl_frame *frame) {
    costing *self = user;
    self->frames++;
    json_t *line = json_pack("{sI sI}", "frame", (json_int_t)frame->index, "gpu_work",
                             (json_int_t)frame->counters.gpu_work);
    bool is_whole = true;
    for (size_t i = 0; fakegl_counter_name(i); i++)
        if (fakegl_counter_is_work_part(i))
            is_whole &=
                json_object_set_new(
                    line, fakegl_counter_name(i),
                    json_integer((json_int_t)fakegl_counter_value(&frame->counters, i))) == 0;
    is_whole &= cli_breakdown_take(&self->breakdown, line);
    if (is_whole && self->given->json) {
        cli_print_json_line(line);
    } else if (is_whole) {
        printf("frame %" PRIu64 "\n", frame->index);
        cli_breakdown_print(line);
    }
    json_decref(line);
    return is_whole ? ASSAY_OK : assay_fail_memory(&self->error);
}

static cli_exit run(const void *parsed, cli_words paths) {
    costing self = {parsed};
    const uint64_t first = (uint64_t)ASSAY_MAX(self.given->frame, 0);
    assay_status status =
        fakegl_trace_replay(&(fakegl_replay_desc){.error = &self.error,
                                                  .path = paths.items[0],
                                                  .first_frame = first,
                                                  .frame_count = self.given->frame >= 0,
                                                  .on_frame = print_frame,
                                                  .on_work = add_item,
                                                  .user = &self});
    json_decref(self.breakdown.draws);
    if (status == ASSAY_OK && self.frames == 0)
        status = cli_trace_lacks_frame(paths.items[0], first, &self.error);
    return cli_trace_exit(status, &self.error);
}

const cli_command cli_trace_cost_command = {
    .name = "cost",
    .summary = "Break each frame's gpu_work down by part, pass, program and draw.",
    .description = "The calls are made again, so it serves for traces of any version. A pass is a "
                   "debug group, and a program goes by its label if it has one.",
    .operands = "TRACE",
    .min_operands = 1,
    .max_operands = 1,
    .options = (const cli_option[]){{"frame", 0, CLI_INTEGER, offsetof(settings, frame), "N",
                                     "Only this frame."},
                                    {"json", 0, CLI_FLAG, offsetof(settings, json), NULL,
                                     "Print one JSON object a frame, with every draw."},
                                    {0}},
    .examples = (const cli_example[]){{"assay trace cost assay-run/run.trace --frame 2",
                                       "See what makes a frame expensive."},
                                      {0}},
    .settings_size = sizeof(settings),
    .defaults = &(const settings){.frame = -1},
    .run = run,
};
