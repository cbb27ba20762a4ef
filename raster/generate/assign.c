// Gives the nodes of a run their registers. The code is straight, so the future is known: when
// registers run out, the value that is needed last gives way.
#include "generate/code.h"

enum {
    MAX_VALUES = RASTER_MAX_NODES * RASTER_MAX_COPIES,
    MAX_REGISTERS = 32,
    NO_REGISTER = UINT8_MAX,
    NEVER = UINT16_MAX,
};

/// A node, for one of the vectors of a round.
typedef struct value {
    raster_node node;       ///< Its place is where it can be loaded from, once there is one.
    uint16_t next_use;      ///< From where the pass has got to.
    uint16_t later_uses[3]; ///< Of each operand, after this one.
    uint8_t held_in;
} value;

typedef struct assignment {
    raster_code *code;
    uint32_t count;
    value values[MAX_VALUES];
    uint32_t free_registers;
    raster_node_id holders[MAX_REGISTERS];
    uint32_t spill_size; ///< Bytes.
    uint32_t free_spill_count;
    uint32_t free_spills[MAX_VALUES];
} assignment;

/// Writes each node once for each vector of a round. What is equal in all lanes is shared.
static void interleave(assignment *pass, const raster_nodes *nodes) {
    const raster_backend *backend = pass->code->backend;
    raster_node_id renamed[RASTER_MAX_NODES][RASTER_MAX_COPIES];
    for (uint32_t id = 0; id < nodes->count; id++) {
        for (uint32_t copy = 0; copy < backend->copies; copy++) {
            raster_node node = nodes->items[id];
            if (copy > 0 && node.op == RASTER_NODE_MEMORY &&
                node.place.space != RASTER_SPACE_WIDE) {
                renamed[id][copy] = renamed[id][0];
                continue;
            }
            for (uint32_t i = 0; i < raster_node_arity(node.op); i++)
                node.operands[i] = renamed[node.operands[i]][copy];
            node.place.offset += copy * backend->vector_size;
            renamed[id][copy] = (raster_node_id)pass->count;
            pass->values[pass->count++] = (value){node, NEVER, .held_in = NO_REGISTER};
        }
    }
}

static void find_uses(assignment *pass) {
    for (uint32_t id = pass->count; id-- > 0;) {
        value *user = &pass->values[id];
        const uint32_t arity = raster_node_arity(user->node.op);
        for (uint32_t i = 0; i < arity; i++)
            user->later_uses[i] = pass->values[user->node.operands[i]].next_use;
        for (uint32_t i = 0; i < arity; i++)
            pass->values[user->node.operands[i]].next_use = (uint16_t)id;
    }
}

static void give_up_register(assignment *pass, value *held) {
    if (held->held_in != NO_REGISTER)
        pass->free_registers |= 1u << held->held_in;
    held->held_in = NO_REGISTER;
}

static void evict(assignment *pass, value *held) {
    if (held->node.place.space == RASTER_SPACE_NONE) {
        if (pass->free_spill_count == 0) {
            pass->free_spills[pass->free_spill_count++] = pass->spill_size;
            pass->spill_size += pass->code->backend->vector_size;
        }
        held->node.place =
            (raster_place){RASTER_SPACE_SPILLS, pass->free_spills[--pass->free_spill_count]};
        pass->code->backend->store(pass->code, held->node.place, held->held_in);
    }
    give_up_register(pass, held);
}

/// What giving a value's register away is worth. One that lies in memory too needs no store.
static uint32_t idleness(const value *held, uint32_t now) {
    return (held->next_use - now) * (held->node.place.space == RASTER_SPACE_NONE ? 1 : 4);
}

/// The operands of value `now` are needed soonest, so they keep their registers.
static void take_register(assignment *pass, raster_node_id id, uint32_t now) {
    if (pass->free_registers == 0) {
        value *idlest = NULL;
        for (uint32_t left = pass->code->backend->registers; left != 0; left &= left - 1) {
            value *held = &pass->values[pass->holders[__builtin_ctz(left)]];
            if (!idlest || idleness(held, now) > idleness(idlest, now))
                idlest = held;
        }
        evict(pass, idlest);
    }
    const uint8_t taken = (uint8_t)__builtin_ctz(pass->free_registers);
    pass->free_registers &= ~(1u << taken);
    pass->holders[taken] = id;
    pass->values[id].held_in = taken;
}

static uint8_t bring_in(assignment *pass, raster_node_id id, uint32_t now) {
    value *wanted = &pass->values[id];
    if (wanted->held_in == NO_REGISTER) {
        take_register(pass, id, now);
        pass->code->backend->load(pass->code, wanted->held_in, wanted->node.place);
    }
    return wanted->held_in;
}

/// Whether an operand is best read from memory by the instruction itself.
static bool stays_in_memory(const assignment *pass, const value *user, uint32_t index) {
    const value *operand = &pass->values[user->node.operands[index]];
    return pass->code->backend->reads_memory && user->node.op != RASTER_NODE_STORE &&
           operand->held_in == NO_REGISTER && operand->node.place.space != RASTER_SPACE_PREPARED &&
           (user->later_uses[index] == NEVER || __builtin_popcount(pass->free_registers) < 2);
}

static void swap_operands(value *user) {
    const value before = *user;
    for (int i = 0; i < 2; i++) {
        user->node.operands[i] = before.node.operands[1 - i];
        user->later_uses[i] = before.later_uses[1 - i];
    }
}

static raster_assigned find_operands(assignment *pass, uint32_t now) {
    value *user = &pass->values[now];
    const raster_node_op op = user->node.op;
    const uint32_t arity = raster_node_arity(op), from_memory = arity > 1;
    if (op >= RASTER_NODE_ADD && op <= RASTER_NODE_XOR && stays_in_memory(pass, user, 0) &&
        !stays_in_memory(pass, user, 1))
        swap_operands(user);

    raster_assigned found = {.op = op};
    for (uint32_t i = 0; i < arity; i++)
        if (i != from_memory)
            found.operands[i] = bring_in(pass, user->node.operands[i], now);
    const raster_node_id last = user->node.operands[from_memory];
    if (stays_in_memory(pass, user, from_memory))
        found.memory = pass->values[last].node.place;
    else
        found.operands[from_memory] = bring_in(pass, last, now);
    return found;
}

/// Frees the registers of the operands that value `now` is the last to use.
static void pass_operands(assignment *pass, uint32_t now) {
    const value *user = &pass->values[now];
    for (uint32_t i = 0; i < raster_node_arity(user->node.op); i++) {
        value *operand = &pass->values[user->node.operands[i]];
        operand->next_use = user->later_uses[i];
        if (operand->next_use == NEVER)
            give_up_register(pass, operand);
    }
}

/// Follows the instruction, which may still have read them.
static void free_spills(assignment *pass, uint32_t now) {
    const raster_node *user = &pass->values[now].node;
    for (uint32_t i = 0; i < raster_node_arity(user->op); i++) {
        value *operand = &pass->values[user->operands[i]];
        if (operand->next_use == NEVER && operand->node.place.space == RASTER_SPACE_SPILLS) {
            pass->free_spills[pass->free_spill_count++] = operand->node.place.offset;
            operand->node.place.space = RASTER_SPACE_NONE;
        }
    }
}

static void assemble_value(assignment *pass, uint32_t now) {
    const raster_backend *backend = pass->code->backend;
    value *made = &pass->values[now];
    raster_assigned instruction = find_operands(pass, now);
    pass_operands(pass, now);
    if (made->node.op == RASTER_NODE_STORE) {
        // A step's register is its own for as long as anything reads its result.
        raster_place *known = &pass->values[made->node.operands[0]].node.place;
        if (known->space == RASTER_SPACE_NONE)
            *known = made->node.place;
        backend->store(pass->code, made->node.place, instruction.operands[0]);
    } else {
        take_register(pass, (raster_node_id)now, now);
        instruction.result = made->held_in;
        backend->compute(pass->code, &instruction);
        if (made->next_use == NEVER)
            give_up_register(pass, made);
    }
    free_spills(pass, now);
}

void raster_assemble_run(raster_code *code, const raster_nodes *nodes) {
    assignment pass = {.code = code, .free_registers = code->backend->registers};
    interleave(&pass, nodes);
    find_uses(&pass);
    code->backend->begin(code);
    const size_t top = code->bytes.count;
    for (uint32_t now = 0; now < pass.count; now++)
        if (pass.values[now].node.op != RASTER_NODE_MEMORY)
            assemble_value(&pass, now);
    code->backend->end(code, top);
}
_Static_assert(RASTER_MAX_NODES *RASTER_LANE_GROUP * sizeof(raster_scalar) <= RASTER_SPILL_SIZE,
               "a round is at most a group, so every node of a run has room");
