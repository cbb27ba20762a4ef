// Removes dead instructions, and moves out of each loop what does not change in it.
#include "shader/optimize.h"

/// What the pass knows about one instruction of the source.
typedef struct node {
    bool is_live;
    /// The NEXT of a PHI; the REPEAT of a LOOP; the last write that a read of memory may see; the
    /// write before a write, if some of it may be left.
    raster_value partner;
    raster_value around;      ///< Of a LOOP, or an operation on memory: the loop that it is in.
    raster_value last_write;  ///< Of memory, while partners are being found.
    raster_value scope;       ///< The innermost loop that the value changes in, or RASTER_NO_VALUE.
    raster_value first, last; ///< The body of a LOOP, or of node 0 for the whole shader...
    raster_value following;   ///< ...as a list.
    raster_value renamed;
} node;

typedef struct compaction {
    const raster_instruction *code;
    node *nodes;
    raster_value *pending; ///< Live values whose operands are still to be marked.
    uint32_t pending_count;
    uint32_t live_count;
} compaction;

static void mark(compaction *pass, raster_value value) {
    if (pass->nodes[value].is_live)
        return;
    pass->nodes[value].is_live = true;
    pass->pending[pass->pending_count++] = value;
    pass->live_count++;
}

/// A read inside loops also sees what later instructions wrote in an earlier round.
static void link_reads_in_loop(const compaction *pass, raster_value loop, raster_value repeat) {
    for (raster_value value = loop; value < repeat; value++)
        if (raster_op_has(pass->code[value].op, RASTER_READS))
            pass->nodes[value].partner =
                pass->nodes[pass->code[value].operands[RASTER_MEMORY_OBJECT]].last_write;
}

static void link_access(const compaction *pass, raster_value value, raster_value open) {
    const raster_instruction *access = &pass->code[value];
    node *memory = &pass->nodes[access->operands[RASTER_MEMORY_OBJECT]];
    pass->nodes[value].around = open;
    if (open || !raster_clears_every_lane(pass->code, value))
        pass->nodes[value].partner = memory->last_write;
    if (raster_op_has(access->op, RASTER_WRITES))
        memory->last_write = value;
}

/// Finds what each instruction needs besides its operands.
static void find_partners(const compaction *pass, uint32_t count) {
    raster_value open = RASTER_NO_VALUE;
    for (raster_value value = 1; value < count; value++) {
        const raster_instruction *instruction = &pass->code[value];
        if (instruction->op == RASTER_OP_NEXT || instruction->op == RASTER_OP_REPEAT)
            pass->nodes[instruction->operands[0]].partner = value;
        if (raster_op_has(instruction->op, RASTER_ORDERED)) {
            link_access(pass, value, open);
        } else if (instruction->op == RASTER_OP_LOOP) {
            pass->nodes[value].around = open;
            open = value;
        } else if (instruction->op == RASTER_OP_REPEAT) {
            open = pass->nodes[open].around;
            if (!open)
                link_reads_in_loop(pass, instruction->operands[0], value);
        }
    }
}

static void mark_live(compaction *pass, const raster_ir *source, bool keep_loops) {
    mark(pass, RASTER_NO_VALUE);
    for (uint32_t slot = 0; slot < RASTER_OUTPUT_COUNT; slot++)
        mark(pass, source->outputs[slot]);
    for (raster_value value = 1; value < source->count; value++)
        if (pass->code[value].op == RASTER_OP_LOOP && keep_loops)
            mark(pass, value);
    while (pass->pending_count > 0) {
        const raster_value value = pass->pending[--pass->pending_count];
        mark(pass, pass->nodes[value].partner);
        mark(pass, pass->nodes[value].around);
        for (uint32_t i = 0; i < pass->code[value].operand_count; i++)
            mark(pass, pass->code[value].operands[i]);
    }
}

static void add_to_body(node *nodes, raster_value loop, raster_value value) {
    if (nodes[loop].last)
        nodes[nodes[loop].last].following = value;
    else
        nodes[loop].first = value;
    nodes[loop].last = value;
}

/// Sorts the live instructions into bodies. A loop joins the one around it when it closes, so that
/// what has moved out of it comes first.
static void sort_into_bodies(const compaction *pass, uint32_t count) {
    node *nodes = pass->nodes;
    raster_value open = RASTER_NO_VALUE;
    for (raster_value value = 1; value < count; value++) {
        const raster_instruction *instruction = &pass->code[value];
        if (!nodes[value].is_live)
            continue;
        if (instruction->op == RASTER_OP_LOOP) {
            nodes[value].scope = open;
            open = value;
        } else if (raster_op_has(instruction->op, RASTER_STRUCTURAL | RASTER_ORDERED)) {
            nodes[value].scope = instruction->op == RASTER_OP_RESULT ? nodes[open].scope : open;
            add_to_body(nodes, open, value);
        } else {
            // The loops around an instruction are nested, so the innermost is the last to start.
            for (uint32_t i = 0; i < instruction->operand_count; i++)
                nodes[value].scope =
                    ASSAY_MAX(nodes[value].scope, nodes[instruction->operands[i]].scope);
            add_to_body(nodes, nodes[value].scope, value);
        }
        if (instruction->op == RASTER_OP_REPEAT) {
            add_to_body(nodes, nodes[open].scope, open);
            open = nodes[open].scope;
        }
    }
}

static void copy_with_body(const compaction *pass, raster_value value, raster_ir *compact) {
    raster_instruction instruction = pass->code[value];
    for (uint32_t i = 0; i < instruction.operand_count; i++)
        instruction.operands[i] = pass->nodes[instruction.operands[i]].renamed;
    pass->nodes[value].renamed = compact->count;
    compact->instructions[compact->count++] = instruction;

    for (raster_value inner = pass->nodes[value].first; inner; inner = pass->nodes[inner].following)
        copy_with_body(pass, inner, compact);
}

static bool copy_live(compaction *pass, const raster_ir *source, raster_ir *compact) {
    compact->instructions = assay_allocate(pass->live_count, sizeof *compact->instructions);
    compact->table = assay_allocate(source->table_size, sizeof *compact->table);
    if (!compact->instructions || !compact->table)
        return false;

    if (source->table_size > 0)
        memcpy(compact->table, source->table, source->table_size * sizeof *compact->table);
    sort_into_bodies(pass, source->count);
    copy_with_body(pass, RASTER_NO_VALUE, compact);
    for (uint32_t slot = 0; slot < RASTER_OUTPUT_COUNT; slot++)
        compact->outputs[slot] = pass->nodes[source->outputs[slot]].renamed;
    return true;
}

assay_status raster_ir_compact(const raster_ir *source, bool keep_loops, raster_ir *compact) {
    *compact = (raster_ir){.stage = source->stage, .table_size = source->table_size};
    compaction pass = {
        .code = source->instructions,
        .nodes = assay_allocate(source->count, sizeof(node)),
        .pending = assay_allocate(source->count, sizeof(raster_value)),
    };
    bool is_done = false;
    if (pass.nodes && pass.pending) {
        find_partners(&pass, source->count);
        mark_live(&pass, source, keep_loops);
        is_done = copy_live(&pass, source, compact);
    }
    assay_free(pass.nodes);
    assay_free(pass.pending);
    return is_done ? ASSAY_OK : ASSAY_ERROR_MEMORY;
}

void raster_ir_free(raster_ir *ir) {
    assay_free(ir->instructions);
    assay_free(ir->table);
}
