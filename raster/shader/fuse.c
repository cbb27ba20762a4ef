// Super-instructions. A step is bound by its store, so two operations in one step cost about as
// much as one. Each keeps its own rounding.
#include "shader/schedule.h"

/// How far back from the end of a loop the step that makes a PHI's next value is looked for.
enum {
    MAX_LOOKBACK = 512
};

/// How a variable is used.
typedef struct usage {
    uint32_t reads;
    raster_step *writer; ///< If it is a value of the IR that one step computes.
} usage;

typedef struct fusion {
    const raster_schedule *schedule;
    usage *usages;
} fusion;

static void count_uses(const fusion *pass) {
    raster_shader *shader = pass->schedule->shader;
    for (uint32_t i = 0; i < shader->info.output_count; i++)
        pass->usages[shader->info.outputs[i].offset].reads++;
    for (size_t index = 0; index < shader->body.count; index++) {
        raster_step *step = &shader->body.items[index];
        const raster_mentions mentions = raster_step_mentions(shader, step);
        for (uint32_t i = 0; i < mentions.read_count; i++)
            pass->usages[*mentions.items[i]].reads++;
        if (step->result != 0 && step->result < shader->ir.count &&
            !raster_op_has(shader->ir.instructions[step->result].op, RASTER_STRUCTURAL))
            pass->usages[step->result].writer = step;
    }
}

/// The step that computes an operand of `user` for it alone, if `user` could as well do that.
static raster_step *private_writer(const fusion *pass, const raster_step *user, int index) {
    const raster_variable *variables = pass->schedule->variables.items;
    const usage *use = &pass->usages[user->operands[index]];
    const bool is_private = use->writer && use->reads == 1 &&
                            use->writer->is_wide == user->is_wide &&
                            variables[use->writer->result].loop == variables[user->result].loop;
    return is_private ? use->writer : NULL;
}

/// Makes `user` do `op` on the two operands of `writer` and on `c` and `d`.
static void absorb(raster_step *user, raster_step_op op, raster_step *writer, raster_register c,
                   raster_register d) {
    const raster_register operands[] = {writer->operands[0], writer->operands[1], c, d};
    memcpy(user->operands, operands, sizeof operands);
    user->op = (uint8_t)op;
    *writer = (raster_step){.op = RASTER_STEP_LABEL};
}

static bool fuse_products(const fusion *pass, raster_step *step) {
    raster_step *left = private_writer(pass, step, 0), *right = private_writer(pass, step, 1);
    if (!left || !right || left->op != RASTER_OP_MULTIPLY || right->op != RASTER_OP_MULTIPLY)
        return false;
    absorb(step,
           step->op == RASTER_OP_ADD ? RASTER_STEP_SUM_OF_PRODUCTS
                                     : RASTER_STEP_DIFFERENCE_OF_PRODUCTS,
           left, right->operands[0], right->operands[1]);
    *right = (raster_step){.op = RASTER_STEP_LABEL};
    return true;
}

static bool fuse_fraction(const fusion *pass, raster_step *step) {
    raster_step *floor = private_writer(pass, step, 1);
    if (!floor || floor->op != RASTER_OP_FLOOR || floor->operands[0] != step->operands[0])
        return false;
    pass->usages[step->operands[0]].reads--;
    absorb(step, RASTER_STEP_FRACTION, floor, 0, 0);
    return true;
}

/// An operation with its operands the other way round, where that has a name.
enum {
    RASTER_OP_SUBTRACT_FROM = RASTER_STEP_COUNT
};

static int reversed(raster_op op) {
    if (op == RASTER_OP_SUBTRACT)
        return RASTER_OP_SUBTRACT_FROM;
    return raster_op_has(op, RASTER_COMMUTES) ? (int)op : RASTER_OP_NONE;
}

static void fuse_pair(const fusion *pass, raster_step *step) {
#define PAIR_ROW(first, second)                                                                    \
    {RASTER_OP_##first, RASTER_OP_##second, RASTER_STEP_##first##_THEN_##second},
    static const struct { uint8_t first, second, both; } pairs[] = {RASTER_FOR_EACH_PAIR(PAIR_ROW)};

    // The later operand first: it is the one whose operands are more likely still to be live.
    const int later = step->operands[1] > step->operands[0];
    for (int attempt = 0; attempt < 2; attempt++) {
        const int index = later ^ attempt;
        const int second = index == 0 ? step->op : reversed(step->op);
        raster_step *writer = private_writer(pass, step, index);
        for (size_t i = 0; writer && i < ASSAY_COUNT(pairs); i++) {
            if (pairs[i].first == writer->op && pairs[i].second == second) {
                absorb(step, pairs[i].both, writer, step->operands[1 - index], 0);
                return;
            }
        }
    }
}

static void fuse_select(const fusion *pass, raster_step *step) {
    raster_step *test = private_writer(pass, step, 0);
    const raster_register if_true = step->operands[1], if_false = step->operands[2];
    if (test && test->op == RASTER_OP_LESS)
        absorb(step, RASTER_STEP_SELECT_IF_LESS, test, if_true, if_false);
    else if (test && test->op == RASTER_OP_LESS_EQUAL)
        absorb(step, RASTER_STEP_SELECT_IF_LESS_EQUAL, test, if_true, if_false);
    else if (test && test->op == RASTER_OP_INT_EQUAL)
        absorb(step, RASTER_STEP_SELECT_IF_INT_EQUAL, test, if_true, if_false);
}

static bool mentions(raster_shader *shader, raster_step *step, raster_register variable) {
    const raster_mentions named = raster_step_mentions(shader, step);
    for (uint32_t i = 0; i < named.count; i++)
        if (*named.items[i] == variable)
            return true;
    return false;
}

/// Computes a PHI's next value straight into the PHI, if the old one is not read after that.
static void fuse_copy(const fusion *pass, raster_step *copy) {
    raster_shader *shader = pass->schedule->shader;
    const raster_variable *variables = pass->schedule->variables.items;
    const raster_register phi = copy->result, next = copy->operands[0];
    raster_step *writer = pass->usages[next].writer;
    if (!writer || copy - writer > MAX_LOOKBACK || writer->is_wide != copy->is_wide ||
        variables[phi].loop == RASTER_NO_VALUE || variables[phi].loop != variables[next].loop)
        return;
    for (raster_step *step = writer + 1; step < copy; step++)
        if (mentions(shader, step, phi))
            return;

    uint32_t renamed = 0;
    for (raster_step *step = writer; renamed <= pass->usages[next].reads; step++) {
        const raster_mentions named = raster_step_mentions(shader, step);
        for (uint32_t i = 0; i < named.count; i++) {
            if (*named.items[i] == next) {
                *named.items[i] = phi;
                renamed++;
            }
        }
    }
    *copy = (raster_step){.op = RASTER_STEP_LABEL};
}

static void fuse_arithmetic(const fusion *pass, raster_step *step) {
    const bool is_sum = step->op == RASTER_OP_ADD || step->op == RASTER_OP_SUBTRACT;
    if (step->op == RASTER_OP_SELECT)
        fuse_select(pass, step);
    else if (step->op == RASTER_OP_SUBTRACT && fuse_fraction(pass, step))
        return;
    else if (step->op < RASTER_OP_COUNT && !(is_sum && fuse_products(pass, step)))
        fuse_pair(pass, step);
}

void raster_fuse_steps(raster_schedule *schedule) {
    const raster_steps *body = &schedule->shader->body;
    const fusion pass = {schedule, assay_allocate(schedule->variables.count, sizeof(usage))};
    if (!pass.usages) {
        schedule->is_out_of_memory = true;
        return;
    }
    count_uses(&pass);
    for (size_t index = 0; index < body->count; index++)
        fuse_arithmetic(&pass, &body->items[index]);
    for (size_t index = 0; index < body->count; index++)
        if (body->items[index].op == RASTER_STEP_COPY)
            fuse_copy(&pass, &body->items[index]);
    assay_free(pass.usages);
}
