// Reports the work of each call as it ends.
#include "observe/itemize.h"

#include "gl/debug/debug.h"
#include "gl/objects/program.h"
#include "record/state.h"

static bool may_make_work(const fakegl_entry *entry) {
    return entry->function->flags & (FAKEGL_FLAG_DRAWS | FAKEGL_FLAG_CLEARS) ||
           entry->id == FAKEGL_CALL_BLIT_FRAMEBUFFER || entry->id == FAKEGL_CALL_GENERATE_MIPMAP;
}

static void begin_call(fakegl_listener *self, const fakegl_entry *entry) {
    fakegl_itemizer *itemizer = (fakegl_itemizer *)self;
    if (may_make_work(entry))
        itemizer->before = itemizer->recorder->counters;
}

static void end_call(fakegl_listener *self, const fakegl_entry *entry) {
    const fakegl_itemizer *itemizer = (fakegl_itemizer *)self;
    fakegl_recorder *recorder = itemizer->recorder;
    if (!may_make_work(entry))
        return;
    char groups[FAKEGL_TEXT_SIZE], program[FAKEGL_SHARE_NAME_SIZE] = "";
    fakegl_debug_group_path(entry->context, groups);
    if (entry->function->flags & FAKEGL_FLAG_DRAWS && entry->context->program)
        fakegl_name_program(program, &entry->context->program->object.record);
    fakegl_recorder_settle(recorder);
    const fakegl_work_item item = {
        .call = recorder->site.call,
        .frame = recorder->site.frame,
        .function = entry->function->name,
        .groups = groups,
        .program = program,
        .counters = fakegl_counters_between(&itemizer->before, &recorder->counters),
    };
    if (item.counters.gpu_work > 0)
        itemizer->visit(itemizer->user, &item);
}

void fakegl_itemizer_start(fakegl_itemizer *itemizer, fakegl_recorder *recorder,
                           fakegl_work_visitor visit, void *user) {
    static const fakegl_handlers handlers = {.call_arrives = begin_call, .call_ended = end_call};
    fakegl_stop_listening(recorder, &itemizer->listener);
    if (!visit)
        return;
    fakegl_recorder_settle(recorder);
    *itemizer = (fakegl_itemizer){.recorder = recorder, .visit = visit, .user = user};
    fakegl_listen(recorder, &itemizer->listener, &handlers);
}
