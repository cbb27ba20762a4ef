// Rewrites the body of a shader, with a call of generated code in place of each run of arithmetic.
#include "generate/code.h"

#include <sys/mman.h>

enum {
    /// In additions. Generated code is through a cheaper stretch sooner than a test could tell.
    LEAST_COST_TO_SKIP = 24,
    CODE_ALIGNMENT = 64,
};

/// What the pass knows about a step of the body.
typedef struct step_facts {
    bool is_target;      ///< Some jump lands on it.
    bool is_ignored;     ///< A skip that does not pay.
    bool is_interpreted; ///< For a constant or an import: a step outside the runs reads it.
    uint32_t run_end;    ///< If a run starts here: the step after its last.
    uint32_t entry;      ///< Likewise: its offset in the code.
    uint32_t moved_to;
} step_facts;

/// What a register holds, at the step that the pass has got to.
typedef struct contents {
    const raster_step *invariant; ///< The constant or import, if it is one.
    const raster_step *run;       ///< The start of the run that computed it, if one did.
    raster_node_id node;          ///< Within that run.
} contents;

typedef struct rewriting {
    const raster_shader *shader;
    const raster_step *steps;
    uint32_t count;
    step_facts *facts;
    contents *registers; ///< By offset, in groups.
    raster_code code;
} rewriting;

static bool is_invariant(const raster_step *step) {
    return !step->is_wide && (step->op == RASTER_OP_CONSTANT || step->op == RASTER_STEP_IMPORT);
}

static bool is_arithmetic(const raster_step *step) {
    return raster_can_lower(step->op) && !is_invariant(step);
}

static bool is_skip(const raster_step *step) {
    return step->op == RASTER_STEP_SKIP_IF_NONE || step->op == RASTER_STEP_SKIP_IF_ALL;
}

/// No result depends on whether a stretch of arithmetic is skipped.
static bool is_futile_skip(const raster_step *skip) {
    const uint32_t enough = skip->strides[0] ? LEAST_COST_TO_SKIP : LEAST_COST_TO_SKIP / 4;
    uint32_t cost = 0;
    for (const raster_step *step = skip + 1; step < skip + skip->target; step++) {
        cost += raster_step_cost(step);
        if (cost >= enough || !((is_arithmetic(step) && step->is_wide) || is_skip(step)))
            return false;
    }
    return true;
}

static void find_targets(const rewriting *pass) {
    for (uint32_t index = 0; index < pass->count; index++) {
        const raster_step *step = &pass->steps[index];
        pass->facts[index].is_ignored = is_skip(step) && is_futile_skip(step);
        if (raster_step_jumps(step) && !pass->facts[index].is_ignored)
            pass->facts[(int32_t)index + step->target].is_target = true;
    }
}

static contents *contents_of(const rewriting *pass, raster_register place) {
    return &pass->registers[place / RASTER_LANE_GROUP];
}

static raster_place place_of(raster_register place, bool is_wide) {
    return (raster_place){is_wide ? RASTER_SPACE_WIDE : RASTER_SPACE_NARROW,
                          place * (uint32_t)sizeof(raster_scalar)};
}

static raster_node_id read_operand(const rewriting *pass, raster_lowering *run,
                                   const raster_step *start, const raster_step *step, int index) {
    const contents *held = contents_of(pass, step->operands[index]);
    if (held->run == start)
        return held->node;
    if (!held->invariant)
        return raster_memory_node(run, place_of(step->operands[index], step->strides[index]));
    if (held->invariant->op == RASTER_OP_CONSTANT)
        return raster_constant_node(run, held->invariant->immediate);
    const uint32_t offset = held->invariant->immediate * (uint32_t)sizeof(uint32_t);
    return raster_memory_node(run, (raster_place){RASTER_SPACE_PREPARED, offset});
}

/// Lowers a step, and returns the node that stores its result.
static raster_node *lower_step(const rewriting *pass, raster_lowering *run,
                               const raster_step *start, const raster_step *step) {
    raster_node_id operands[RASTER_STEP_OPERANDS] = {0};
    for (int i = 0; i < RASTER_STEP_OPERANDS; i++)
        if (step->operands[i])
            operands[i] = read_operand(pass, run, start, step, i);
    const raster_node_id result = raster_lower(run, step, operands);
    *contents_of(pass, step->result) = (contents){.run = start, .node = result};
    const raster_node store = {RASTER_NODE_STORE, {result}, place_of(step->result, true)};
    return &run->nodes.items[raster_add_node(run, store)];
}

/// A run is all wide or all narrow. The code is the same, but a narrow one has only one round.
static bool continues_run(const rewriting *pass, uint32_t first, uint32_t index) {
    const raster_step *step = &pass->steps[index];
    return !pass->facts[index].is_target &&
           (pass->facts[index].is_ignored ||
            (is_arithmetic(step) && step->is_wide == pass->steps[first].is_wide));
}

/// Generates the run that starts at step `first`, and returns the step after it.
static uint32_t add_run(rewriting *pass, uint32_t first) {
    raster_lowering run = {.code = &pass->code};
    struct {
        raster_node *node;
        uint32_t last_use;
    } stores[RASTER_MAX_NODES / 2];
    uint32_t end = first, store_count = 0;
    do {
        const raster_step *step = &pass->steps[end];
        if (!pass->facts[end++].is_ignored) {
            stores[store_count].last_use = step->last_use;
            stores[store_count++].node = lower_step(pass, &run, &pass->steps[first], step);
        }
    } while (continues_run(pass, first, end) && run.nodes.count < RASTER_RUN_NODES);

    // A result that only the run itself reads is not stored. Memory that nothing reads is no code.
    for (uint32_t i = 0; i < store_count; i++)
        if (stores[i].last_use < end)
            *stores[i].node = (raster_node){.op = RASTER_NODE_MEMORY};
    static const uint8_t padding[CODE_ALIGNMENT];
    raster_code_append(&pass->code, padding, -pass->code.bytes.count % CODE_ALIGNMENT);
    pass->facts[first].run_end = end;
    pass->facts[first].entry = (uint32_t)pass->code.bytes.count;
    raster_assemble_run(&pass->code, &run.nodes);
    return end;
}

/// Notes what a step that stays with the interpreter reads and writes.
static void pass_over(const rewriting *pass, const raster_step *step) {
    // Nothing is written through the mentions, so the shader stays as other threads read it.
    const raster_mentions named =
        raster_step_mentions((raster_shader *)pass->shader, (raster_step *)step);
    for (uint32_t i = 0; i < named.count; i++) {
        contents *held = contents_of(pass, *named.items[i]);
        if (i >= named.read_count)
            *held = (contents){.invariant = is_invariant(step) ? step : NULL};
        else if (held->invariant)
            pass->facts[held->invariant - pass->steps].is_interpreted = true;
    }
}

static void add_runs(rewriting *pass) {
    for (uint32_t index = 0; index < pass->count;) {
        if (is_arithmetic(&pass->steps[index]))
            index = add_run(pass, index);
        else
            pass_over(pass, &pass->steps[index++]);
    }
}

/// Writes the steps that are left, of which there are no more than before.
static void write_steps(const rewriting *pass, raster_steps *steps) {
    for (uint32_t index = 0; index < pass->count;) {
        const raster_step *step = &pass->steps[index];
        step_facts *facts = &pass->facts[index];
        facts->moved_to = (uint32_t)steps->count;
        if (facts->run_end)
            steps->items[steps->count++] = (raster_step){
                .op = RASTER_STEP_GENERATED, .is_wide = step->is_wide, .immediate = facts->entry};
        else if (!facts->is_ignored && (!is_invariant(step) || facts->is_interpreted))
            steps->items[steps->count++] = *step;
        index = facts->run_end ? facts->run_end : index + 1;
    }
    for (uint32_t index = 0; index < pass->count; index++) {
        const step_facts *facts = &pass->facts[index];
        const raster_step *step = &pass->steps[index];
        if (raster_step_jumps(step) && !facts->is_ignored)
            steps->items[facts->moved_to].target =
                (int32_t)facts[step->target].moved_to - (int32_t)facts->moved_to;
    }
}

/// The memory is never writable and executable at once. A sandbox may refuse even that.
static bool map_code(const raster_code *code, raster_generated *made) {
    const size_t lanes = code->backend->vector_size / sizeof(uint32_t);
    const size_t code_size = assay_align_up(code->bytes.count, CODE_ALIGNMENT);
    const size_t size = code_size + code->constants.count * code->backend->vector_size;
    uint8_t *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return false;
    uint32_t *constants = (uint32_t *)(memory + code_size);
    made->memory = memory;
    made->size = size;
    made->constants = constants;
    memcpy(memory, code->bytes.items, code->bytes.count);
    for (size_t i = 0; i < code->constants.count * lanes; i++)
        constants[i] = code->constants.items[i / lanes];
    __builtin___clear_cache((char *)memory, (char *)memory + code_size);
    return mprotect(memory, size, PROT_READ | PROT_EXEC) == 0;
}

static bool rewrite(rewriting *pass, raster_generated *made) {
    if (!pass->facts || !pass->registers || !ASSAY_RESERVE(&made->steps, pass->count))
        return false;
    find_targets(pass);
    add_runs(pass);
    write_steps(pass, &made->steps);
    return !pass->code.is_out_of_memory && pass->code.bytes.count > 0 &&
           map_code(&pass->code, made);
}

raster_generated *raster_generate(const raster_shader *shader, assay_isa isa) {
    static const raster_backend *const backends[ASSAY_ISA_COUNT] = {
        [ASSAY_ISA_AVX2] = &raster_backend_avx2,
        [ASSAY_ISA_AVX512] = &raster_backend_avx512,
        [ASSAY_ISA_NEON] = &raster_backend_neon,
    };
    raster_generated *made = backends[isa] ? ASSAY_NEW(raster_generated) : NULL;
    if (!made)
        return NULL;
    rewriting pass = {
        .shader = shader,
        .steps = shader->body.items,
        .count = (uint32_t)shader->body.count,
        .facts = assay_allocate(shader->body.count, sizeof(step_facts)),
        .registers = assay_allocate(shader->rows / RASTER_LANE_GROUP, sizeof(contents)),
        .code = {.backend = backends[isa]},
    };
    if (!rewrite(&pass, made)) {
        raster_generated_destroy(made);
        made = NULL;
    }
    assay_free(pass.facts);
    assay_free(pass.registers);
    ASSAY_ARRAY_FREE(&pass.code.bytes);
    ASSAY_ARRAY_FREE(&pass.code.constants);
    return made;
}

void raster_generated_destroy(raster_generated *generated) {
    if (!generated)
        return;
    if (generated->memory)
        munmap(generated->memory, generated->size);
    ASSAY_ARRAY_FREE(&generated->steps);
    assay_free(generated);
}
