// Variables and pointers. An index that is out of range, below zero too, means the last element.
#include "glsl/lower/lowering.h"

enum {
    MAX_CELLS = 1 << 16,
    /// A larger array with an index that is no constant expression is not even tried in cells.
    MAX_INDEXED_CELLS = 256,
    MAX_STACK = 1 << 18,
    /// A choice among this many places is always made by selects.
    FEW_CHOICES = 4,
    /// A variable moves to scratch once it has cost more selects than this for each of its scalars.
    /// Those in a loop of the IR count as if it went round more often than that.
    SELECTS_PER_SCALAR = 4,
};

glsl_pointer glsl_new_cells(glsl_lowering *lowering, const glsl_type *type) {
    const glsl_pointer pointer = {type, .offset = (uint32_t)lowering->cells.count};
    const size_t end = lowering->cells.count + type->scalar_count;
    if (end > MAX_CELLS)
        glsl_refuse_size(lowering, MAX_CELLS, "scalars in its variables");
    GLSL_RESERVE(lowering->job, &lowering->cells, end);
    lowering->cells.count = end;
    glsl_clear(lowering, &pointer);
    return pointer;
}

/// Takes effect in the next pass. The present one goes on only to find what else has to move.
static void move_to_scratch(glsl_lowering *lowering, const glsl_variable *variable) {
    lowering->wants_scratch[variable->index] = variable;
    lowering->needs_another_pass = true;
}

const glsl_pointer *glsl_allocate(glsl_lowering *lowering, const glsl_variable *variable) {
    glsl_binding *binding = &lowering->bindings[variable->index];
    const glsl_expression *value = variable->initializer;
    if (value && value->constant && !variable->is_written) {
        binding->pointer =
            (glsl_pointer){variable->type, GLSL_IN_CONSTANT, .constant = value->constant};
    } else if (binding->scratch) {
        binding->pointer =
            (glsl_pointer){variable->type, GLSL_IN_SCRATCH, .scratch = binding->scratch};
        raster_emit_scratch_clear(lowering->builder, binding->scratch, lowering->lanes.running);
    } else if (variable->is_indexed && variable->type->scalar_count > MAX_INDEXED_CELLS) {
        binding->pointer = (glsl_pointer){variable->type, GLSL_IN_SCRATCH};
        move_to_scratch(lowering, variable);
    } else {
        binding->pointer = glsl_new_cells(lowering, variable->type);
        binding->pointer.owner = variable;
    }
    return &binding->pointer;
}

/// The whole vector that a swizzle picks from.
static glsl_pointer without_swizzle(glsl_pointer pointer) {
    pointer.type = pointer.swizzled;
    pointer.swizzled = NULL;
    return pointer;
}

glsl_pointer glsl_part_of(glsl_pointer whole, uint32_t index) {
    if (whole.swizzled)
        return glsl_part_of(without_swizzle(whole), whole.swizzle.components[index]);
    glsl_pointer part = whole;
    part.type = glsl_part(whole.type, index);
    if (whole.space == GLSL_IN_BLOCK_ARRAY) {
        part.space = GLSL_IN_BLOCK;
        part.block += index;
    } else if (whole.space == GLSL_IN_BLOCK) {
        part.offset += glsl_block_offset(whole.type, index, &part.is_row_major);
    } else {
        part.offset += glsl_first_scalar(whole.type, index);
    }
    return part;
}

glsl_pointer glsl_swizzle_of(glsl_pointer whole, glsl_swizzle swizzle, const glsl_type *type) {
    if (type->shape == GLSL_SCALAR)
        return glsl_part_of(whole, swizzle.components[0]);
    for (uint32_t i = 0; whole.swizzled && i < type->length; i++)
        swizzle.components[i] = whole.swizzle.components[swizzle.components[i]];
    if (!whole.swizzled)
        whole.swizzled = whole.type;
    whole.swizzle = swizzle;
    whole.type = type;
    return whole;
}

static uint32_t greatest_common_divisor(uint32_t a, uint32_t b) {
    return b == 0 ? a : greatest_common_divisor(b, a % b);
}

/// The component that element `index` of a swizzle is.
static raster_value picked_component(glsl_arithmetic *arithmetic, const glsl_pointer *pointer,
                                     raster_value index) {
    raster_value component = BITS(pointer->swizzle.components[0]);
    for (uint32_t i = 1; i < pointer->type->length; i++) {
        const raster_value is_chosen = BINARY(INT_EQUAL, index, BITS(i));
        component = SELECT(is_chosen, BITS(pointer->swizzle.components[i]), component);
    }
    return component;
}

glsl_pointer glsl_element_of(glsl_lowering *lowering, glsl_pointer whole, raster_value index) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    const uint32_t last = whole.type->length - 1;
    uint32_t constant = 0;
    index = BINARY(UINT_MIN, index, BITS(last));
    glsl_spend(lowering, 1);
    if (last == 0 || raster_builder_constant(lowering->builder, index, &constant))
        return glsl_part_of(whole, constant);
    if (whole.swizzled)
        return glsl_element_of(lowering, without_swizzle(whole),
                               picked_component(arithmetic, &whole, index));

    glsl_pointer element = glsl_part_of(whole, 0);
    const uint32_t stride = glsl_part_of(whole, 1).offset - element.offset;
    const raster_value distance = BINARY(INT_MULTIPLY, index, BITS(stride));
    element.displacement =
        whole.displacement ? BINARY(INT_ADD, whole.displacement, distance) : distance;
    element.step = greatest_common_divisor(stride, whole.step);
    element.reach += last * stride;
    return element;
}

/// The number of places that a pointer may point at.
static uint32_t choice_count(const glsl_pointer *pointer) {
    return pointer->displacement ? pointer->reach / pointer->step + 1 : 1;
}

/// `value` where the pointer points at its place number `choice`, and `other` elsewhere.
static raster_value if_chosen(glsl_arithmetic *arithmetic, const glsl_pointer *pointer,
                              uint32_t choice, raster_value value, raster_value other) {
    if (!pointer->displacement || !other)
        return value;
    return SELECT(BINARY(INT_EQUAL, pointer->displacement, BITS(choice * pointer->step)), value,
                  other);
}

/// The address of scalar `index`, in a space where one step of `offset` is `unit` long.
static raster_value address_of(glsl_arithmetic *arithmetic, const glsl_pointer *pointer,
                               uint32_t index, uint32_t unit) {
    if (!pointer->displacement)
        return BITS((pointer->offset + index) * unit);
    const raster_value scaled = BINARY(INT_MULTIPLY, pointer->displacement, BITS(unit));
    return BINARY(INT_ADD, scaled, BITS((pointer->offset + index) * unit));
}

/// The number of places to choose among by selects. If they cost too much, the first will do.
static uint32_t afford_choices(glsl_lowering *lowering, const glsl_pointer *pointer) {
    const glsl_variable *owner = pointer->space == GLSL_IN_CELLS ? pointer->owner : NULL;
    uint32_t choices = choice_count(pointer);
    if (owner && (owner->type->contents & GLSL_ARRAYS) && choices > FEW_CHOICES) {
        uint64_t *cost = &lowering->bindings[owner->index].select_cost;
        *cost += (uint64_t)choices * pointer->type->scalar_count *
                 (lowering->loop_depth > 0 ? 2 * SELECTS_PER_SCALAR : 1);
        if (*cost > (uint64_t)SELECTS_PER_SCALAR * owner->type->scalar_count) {
            move_to_scratch(lowering, owner);
            choices = 1;
        }
    }
    glsl_spend(lowering, (uint64_t)choices * pointer->type->scalar_count);
    return choices;
}

raster_value *glsl_push(glsl_lowering *lowering, uint32_t count) {
    const size_t first = lowering->stack.count;
    if (first + count > MAX_STACK)
        glsl_refuse_size(lowering, MAX_STACK, "scalars in the operands of one statement");
    glsl_spend(lowering, count);
    GLSL_RESERVE(lowering->job, &lowering->stack, first + count + 1);
    lowering->stack.count += count;
    return lowering->stack.items + first;
}

/// A sampler's value is its slot.
static raster_value load_sampler(const glsl_lowering *lowering, const glsl_pointer *pointer) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    const fakegl_glsl_program *program = &lowering->linker->program;
    const uint32_t step = ASSAY_MAX(pointer->step, 1);
    raster_value value = RASTER_NO_VALUE;
    for (uint32_t slot = 0; slot < program->sampler_count; slot++) {
        const uint32_t distance = program->samplers[slot].word - pointer->offset;
        if (distance <= pointer->reach && distance % step == 0)
            value = if_chosen(arithmetic, pointer, distance / step, BITS(slot), value);
    }
    return value;
}

static raster_value load_uniform(const glsl_lowering *lowering, const glsl_pointer *pointer) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    if (pointer->type->shape == GLSL_SAMPLER)
        return load_sampler(lowering, pointer);
    const uint32_t unit = pointer->space == GLSL_IN_BLOCK ? 1 : sizeof(uint32_t);
    const raster_value word =
        raster_emit_immediate(lowering->builder, RASTER_OP_LOAD, pointer->block,
                              address_of(arithmetic, pointer, 0, unit));
    return pointer->type->contents == GLSL_BOOLS ? UNARY(NOT, BINARY(INT_EQUAL, word, BITS(0)))
                                                 : word;
}

/// What lies `distance` scalars after a pointer's offset: in cells, on the stack or in a constant.
static raster_value scalar_at(const glsl_lowering *lowering, const glsl_pointer *pointer,
                              uint32_t distance) {
    const uint32_t index = pointer->offset + distance;
    if (pointer->space == GLSL_IN_CONSTANT)
        return raster_emit_bits(lowering->builder, pointer->constant[index].bits);
    return pointer->space == GLSL_IN_CELLS ? lowering->cells.items[index]
                                           : lowering->stack.items[index];
}

/// Puts all that a pointer can reach in `table_words`. False unless it is constant.
static bool gather_constants(glsl_lowering *lowering, const glsl_pointer *pointer) {
    const uint32_t count = pointer->reach + pointer->type->scalar_count;
    GLSL_RESERVE(lowering->job, &lowering->table_words, count);
    uint32_t *words = lowering->table_words.items, taken = 0;
    if (pointer->space == GLSL_IN_CONSTANT)
        for (; taken < count; taken++)
            words[taken] = pointer->constant[pointer->offset + taken].bits;
    while (taken < count &&
           raster_builder_constant(lowering->builder, scalar_at(lowering, pointer, taken),
                                   &words[taken]))
        taken++;
    lowering->table_words.count = taken;
    glsl_spend(lowering, taken / 8);
    return taken == count;
}

/// Reads through a table, if there are many places to choose from and all hold constants.
static bool load_from_table(glsl_lowering *lowering, const glsl_pointer *pointer,
                            raster_value *scalars) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    if (choice_count(pointer) <= FEW_CHOICES || (pointer->type->contents & GLSL_SAMPLERS) ||
        !gather_constants(lowering, pointer))
        return false;
    // The builder looks for the words at each place in the table.
    const uint32_t count = (uint32_t)lowering->table_words.count;
    const uint64_t places = lowering->table_size > count ? lowering->table_size - count : 0;
    glsl_spend(lowering, places * (1 + count / 1024) / 16);

    glsl_pointer entry = *pointer;
    entry.offset = raster_builder_table(lowering->builder, lowering->table_words.items, count);
    lowering->table_size = ASSAY_MAX(lowering->table_size, entry.offset + count);
    for (uint32_t i = 0; i < pointer->type->scalar_count; i++)
        scalars[i] = UNARY(TABLE, address_of(arithmetic, &entry, i, 1));
    return true;
}

static void load_by_selects(glsl_lowering *lowering, const glsl_pointer *pointer,
                            raster_value *scalars) {
    const uint32_t choices = afford_choices(lowering, pointer);
    for (uint32_t choice = 0; choice < choices; choice++)
        for (uint32_t i = 0; i < pointer->type->scalar_count; i++)
            scalars[i] = if_chosen(lowering->arithmetic, pointer, choice,
                                   scalar_at(lowering, pointer, choice * pointer->step + i),
                                   choice > 0 ? scalars[i] : RASTER_NO_VALUE);
}

void glsl_load(glsl_lowering *lowering, const glsl_pointer *pointer) {
    const glsl_type *type = pointer->type;
    const bool is_uniform = pointer->space >= GLSL_IN_DEFAULT_BLOCK;
    if (pointer->swizzled || (is_uniform && type->length > 0)) {
        for (uint32_t i = 0; i < type->length; i++) {
            const glsl_pointer part = glsl_part_of(*pointer, i);
            glsl_spend(lowering, 1);
            glsl_load(lowering, &part);
        }
        return;
    }
    raster_value *scalars = glsl_push(lowering, type->scalar_count);
    if (is_uniform) {
        *scalars = load_uniform(lowering, pointer);
    } else if (pointer->space == GLSL_IN_SCRATCH) {
        for (uint32_t i = 0; i < type->scalar_count; i++)
            scalars[i] = raster_emit_scratch_load(lowering->builder, pointer->scratch,
                                                  address_of(lowering->arithmetic, pointer, i, 1));
    } else if (!load_from_table(lowering, pointer, scalars)) {
        load_by_selects(lowering, pointer, scalars);
    }
}

/// Writes `scalars`, or for a `stride` of 0 the same one everywhere.
static void write_scalars(glsl_lowering *lowering, const glsl_pointer *pointer,
                          const raster_value *scalars, size_t stride) {
    const uint32_t count = pointer->type->scalar_count;
    if (pointer->swizzled) {
        for (uint32_t i = 0; i < count; i++) {
            const glsl_pointer part = glsl_part_of(*pointer, i);
            write_scalars(lowering, &part, scalars + i * stride, stride);
        }
    } else if (pointer->space == GLSL_IN_SCRATCH) {
        for (uint32_t i = 0; i < count; i++)
            raster_emit_scratch_store(lowering->builder, pointer->scratch,
                                      address_of(lowering->arithmetic, pointer, i, 1),
                                      scalars[i * stride], lowering->lanes.running);
        glsl_spend(lowering, count);
    } else {
        for (uint32_t choice = 0, end = afford_choices(lowering, pointer); choice < end; choice++) {
            raster_value *cells = lowering->cells.items + pointer->offset + choice * pointer->step;
            for (uint32_t i = 0; i < count; i++)
                cells[i] =
                    if_chosen(lowering->arithmetic, pointer, choice, scalars[i * stride], cells[i]);
        }
    }
}

void glsl_store(glsl_lowering *lowering, const glsl_pointer *pointer, size_t first) {
    write_scalars(lowering, pointer, lowering->stack.items + first, 1);
}

void glsl_clear(glsl_lowering *lowering, const glsl_pointer *pointer) {
    const raster_value zero = raster_emit_bits(lowering->builder, 0);
    write_scalars(lowering, pointer, &zero, 0);
}
