// The work of each program, since it was last taken.
#include "record/state.h"

#include <stdio.h>

enum {
    /// Further programs count as one, so that memory is bounded where nobody takes the shares.
    MAX_SHARES = 1024
};

bool fakegl_counter_is_work_part(size_t index) {
    const size_t offset = index * sizeof(uint64_t);
    return offset >= offsetof(fakegl_counters, vertex_work) &&
           offset <= offsetof(fakegl_counters, sample_work);
}

void fakegl_name_program(char name[FAKEGL_SHARE_NAME_SIZE], const fakegl_object_record *program) {
    if (program->label && *program->label)
        snprintf(name, FAKEGL_SHARE_NAME_SIZE, "%s", program->label);
    else
        snprintf(name, FAKEGL_SHARE_NAME_SIZE, "program %u", program->name);
}

static bool is_share_of(const fakegl_share *share, const fakegl_object_record *program) {
    if (program->label && *program->label)
        return strncmp(share->name, program->label, sizeof share->name - 1) == 0;
    return share->program == program->name;
}

uint32_t fakegl_share_of(fakegl_context *context, const fakegl_object_record *program,
                         uint32_t guess) {
    fakegl_shares *shares = &fakegl_recorder_of(context)->shares;
    if (guess < shares->count && is_share_of(&shares->items[guess], program))
        return guess;
    for (uint32_t at = 0; at < shares->count; at++)
        if (is_share_of(&shares->items[at], program))
            return at;
    if (shares->count == MAX_SHARES)
        return MAX_SHARES - 1;
    fakegl_share share = {"other programs"};
    if (shares->count < MAX_SHARES - 1) {
        fakegl_name_program(share.name, program);
        share.program = program->label && *program->label ? 0 : program->name;
    }
    return ASSAY_PUSH(shares, share) ? (uint32_t)shares->count - 1 : FAKEGL_NO_SHARE;
}

void fakegl_add_to_share(fakegl_context *context, uint32_t share, uint64_t work) {
    fakegl_shares *shares = &fakegl_recorder_of(context)->shares;
    if (share < shares->count)
        shares->items[share].work += work;
}

void fakegl_shares_take(fakegl_recorder *recorder, fakegl_share_visitor visit, void *user) {
    fakegl_recorder_settle(recorder);
    const fakegl_shares *shares = &recorder->shares;
    for (size_t at = 0; visit && at < shares->count; at++)
        if (shares->items[at].work > 0)
            visit(user, shares->items[at].name, shares->items[at].work);
    recorder->shares.count = 0;
}
