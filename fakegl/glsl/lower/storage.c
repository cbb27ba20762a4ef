// Values, variables and pointers. An index that is out of range, below zero too, means the last
// element.
#include "glsl/lower/lowering.h"

enum {
    MAX_CELLS = 1 << 16,
    /// An array of constants with more elements than this is read from a table, not by selects.
    MAX_SELECTED_CONSTANTS = 4,
};

raster_value *fakegl_lower_result(fakegl_lowering *lowering, uint32_t id) {
    const uint32_t count = lowering->ids[id].type->scalar_count;
    fakegl_meaning *meaning = &lowering->meanings[id];
    if (count > MAX_CELLS)
        fakegl_lower_refuse(lowering, "scalars in one value");
    if (!fakegl_lower_charge(lowering, count))
        return NULL;
    if (!meaning->scalars)
        meaning->scalars = ASSAY_ARENA_NEW(&lowering->linker->scratch, raster_value, count);
    fakegl_lower_allocated(lowering, meaning->scalars != NULL);
    return meaning->scalars;
}

raster_value fakegl_lower_scalar(fakegl_lowering *lowering, uint32_t id, uint32_t index) {
    const fakegl_spirv_id *source = &lowering->ids[id];
    if (lowering->has_failed)
        return RASTER_NO_VALUE;
    if (source->type->scalar_count == 1)
        index = 0;
    return source->constant ? raster_emit_bits(lowering->builder, source->constant[index])
                            : lowering->meanings[id].scalars[index];
}

fakegl_operand fakegl_lower_operand(fakegl_lowering *lowering, uint32_t id) {
    const fakegl_glsl_type type = lowering->ids[id].type->basic;
    fakegl_operand operand = {.columns = type.columns, .rows = type.rows};
    for (uint32_t i = 0; i < operand.columns * operand.rows; i++)
        operand.scalars[i] = fakegl_lower_scalar(lowering, id, i);
    return operand;
}

fakegl_pointer fakegl_lower_variable(fakegl_lowering *lowering, const fakegl_spirv_type *type) {
    const fakegl_pointer pointer = {type, .offset = (uint32_t)lowering->cells.count};
    const size_t end = lowering->cells.count + type->scalar_count;
    if (end > MAX_CELLS)
        fakegl_lower_refuse(lowering, "scalars in its variables");
    if (!fakegl_lower_charge(lowering, type->scalar_count) ||
        !fakegl_lower_allocated(lowering, ASSAY_RESERVE(&lowering->cells, end)))
        return pointer;
    const raster_value zero = raster_emit_bits(lowering->builder, 0);
    while (lowering->cells.count < end)
        lowering->cells.items[lowering->cells.count++] = zero;
    return pointer;
}

static raster_value with_constant(const fakegl_lowering *lowering, raster_op op, raster_value a,
                                  uint32_t b) {
    return raster_emit_binary(lowering->builder, op, a, raster_emit_bits(lowering->builder, b));
}

/// The distance between the parts of a vector, a matrix or an array.
static uint32_t stride_of(const fakegl_pointer *pointer) {
    return pointer->space == FAKEGL_SPACE_BLOCK
               ? fakegl_spirv_stride(pointer->type, pointer->is_row_major)
               : pointer->type->element->scalar_count;
}

static fakegl_pointer part_of(fakegl_pointer pointer, uint32_t index) {
    const fakegl_spirv_type *whole = pointer.type;
    if (pointer.space == FAKEGL_SPACE_BLOCK_ARRAY) {
        pointer.space = FAKEGL_SPACE_BLOCK;
        pointer.block += index;
    } else if (whole->shape != FAKEGL_SPIRV_STRUCTURE) {
        pointer.offset += index * stride_of(&pointer);
    } else if (pointer.space == FAKEGL_SPACE_BLOCK) {
        pointer.offset += whole->members[index].offset;
        pointer.is_row_major = whole->members[index].is_row_major;
    } else {
        pointer.offset += whole->members[index].first_scalar;
    }
    pointer.type = fakegl_spirv_part(whole, index);
    return pointer;
}

static uint32_t greatest_common_divisor(uint32_t a, uint32_t b) {
    return b == 0 ? a : greatest_common_divisor(b, a % b);
}

static fakegl_pointer indexed(const fakegl_lowering *lowering, fakegl_pointer pointer,
                              raster_value index) {
    const uint32_t last = pointer.type->length - 1;
    uint32_t constant;
    index = with_constant(lowering, RASTER_OP_UINT_MIN, index, last);
    if (raster_builder_constant(lowering->builder, index, &constant))
        return part_of(pointer, constant);
    if (pointer.space == FAKEGL_SPACE_BLOCK_ARRAY || pointer.type->members)
        return part_of(pointer, 0); // Only after the builder has failed.

    const uint32_t stride = stride_of(&pointer);
    const raster_value distance = with_constant(lowering, RASTER_OP_INT_MULTIPLY, index, stride);
    pointer.displacement = pointer.displacement
                               ? raster_emit_binary(lowering->builder, RASTER_OP_INT_ADD,
                                                    pointer.displacement, distance)
                               : distance;
    pointer.step = greatest_common_divisor(stride, pointer.step);
    pointer.reach += last * stride;
    return part_of(pointer, 0);
}

void fakegl_lower_access(fakegl_lowering *lowering, fakegl_spirv_instruction words) {
    fakegl_pointer pointer = lowering->meanings[words[3]].pointer;
    for (uint32_t i = 4; i < fakegl_spirv_length(words) && fakegl_lower_charge(lowering, 1); i++)
        pointer = indexed(lowering, pointer, fakegl_lower_scalar(lowering, words[i], 0));
    lowering->meanings[words[2]].pointer = pointer;
}

/// The number of places that a pointer may point at.
static uint32_t choice_count(const fakegl_pointer *pointer) {
    return pointer->displacement ? pointer->reach / pointer->step + 1 : 1;
}

/// `value` where the pointer points at its place number `choice`, and `other` elsewhere.
static raster_value if_chosen(const fakegl_lowering *lowering, const fakegl_pointer *pointer,
                              uint32_t choice, raster_value value, raster_value other) {
    if (!pointer->displacement || !other)
        return value;
    const raster_value is_chosen =
        with_constant(lowering, RASTER_OP_INT_EQUAL, pointer->displacement, choice * pointer->step);
    return raster_emit_select(lowering->builder, is_chosen, value, other);
}

static raster_value address_of(const fakegl_lowering *lowering, const fakegl_pointer *pointer,
                               uint32_t unit) {
    if (!pointer->displacement)
        return raster_emit_bits(lowering->builder, pointer->offset * unit);
    const raster_value scaled =
        with_constant(lowering, RASTER_OP_INT_MULTIPLY, pointer->displacement, unit);
    return with_constant(lowering, RASTER_OP_INT_ADD, scaled, pointer->offset * unit);
}

/// A sampler's value is its slot.
static raster_value load_sampler(const fakegl_lowering *lowering, const fakegl_pointer *pointer) {
    const fakegl_glsl_program *program = lowering->linker->program;
    raster_value value = RASTER_NO_VALUE;
    for (uint32_t slot = 0; slot < program->sampler_count; slot++) {
        const uint32_t distance = program->samplers[slot].word - pointer->offset;
        const uint32_t step = ASSAY_MAX(pointer->step, 1);
        if (distance <= pointer->reach && distance % step == 0)
            value = if_chosen(lowering, pointer, distance / step,
                              raster_emit_bits(lowering->builder, slot), value);
    }
    return value;
}

static void load_uniform(fakegl_lowering *lowering, const fakegl_pointer *pointer,
                         raster_value *scalars) {
    raster_builder *builder = lowering->builder;
    const fakegl_spirv_type *type = pointer->type;
    if (type->shape != FAKEGL_SPIRV_SCALAR) {
        for (uint32_t i = 0; i < type->length; i++) {
            const fakegl_pointer part = part_of(*pointer, i);
            load_uniform(lowering, &part, scalars + fakegl_spirv_first_scalar(type, i));
        }
    } else if (type->basic.kind == FAKEGL_GLSL_SAMPLER) {
        *scalars = load_sampler(lowering, pointer);
    } else {
        const uint32_t unit = pointer->space == FAKEGL_SPACE_BLOCK ? 1 : sizeof(uint32_t);
        *scalars = raster_emit_immediate(builder, RASTER_OP_LOAD, pointer->block,
                                         address_of(lowering, pointer, unit));
        if (type->basic.kind == FAKEGL_GLSL_BOOL)
            *scalars = raster_emit_unary(builder, RASTER_OP_NOT,
                                         with_constant(lowering, RASTER_OP_INT_EQUAL, *scalars, 0));
    }
}

/// Reads through a table, if there are many cells to choose from and all are constants.
static bool load_from_table(fakegl_lowering *lowering, const fakegl_pointer *pointer,
                            raster_value *scalars) {
    if (choice_count(pointer) <= MAX_SELECTED_CONSTANTS ||
        pointer->type->basic.kind == FAKEGL_GLSL_SAMPLER)
        return false;
    const uint32_t count = pointer->reach + pointer->type->scalar_count;
    uint32_t *words = assay_allocate(count, sizeof *words);
    bool is_constant = fakegl_lower_allocated(lowering, words != NULL);
    for (uint32_t i = 0; is_constant && i < count; i++)
        is_constant = raster_builder_constant(
            lowering->builder, lowering->cells.items[pointer->offset + i], &words[i]);
    if (is_constant) {
        fakegl_pointer entry = *pointer;
        entry.offset = raster_builder_table(lowering->builder, words, count);
        for (uint32_t i = 0; i < pointer->type->scalar_count; i++, entry.offset++)
            scalars[i] = raster_emit_unary(lowering->builder, RASTER_OP_TABLE,
                                           address_of(lowering, &entry, 1));
    }
    assay_free(words);
    return is_constant;
}

void fakegl_lower_load(fakegl_lowering *lowering, const fakegl_pointer *pointer,
                       raster_value *scalars) {
    const uint32_t count = pointer->type->scalar_count;
    if (pointer->space != FAKEGL_SPACE_CELLS) {
        load_uniform(lowering, pointer, scalars);
        return;
    }
    if (!fakegl_lower_charge(lowering, (uint64_t)count * choice_count(pointer)) ||
        load_from_table(lowering, pointer, scalars))
        return;
    memset(scalars, 0, count * sizeof *scalars);
    for (uint32_t choice = 0; choice < choice_count(pointer); choice++) {
        const raster_value *cells =
            lowering->cells.items + pointer->offset + choice * pointer->step;
        for (uint32_t i = 0; i < count; i++)
            scalars[i] = if_chosen(lowering, pointer, choice, cells[i], scalars[i]);
    }
}

void fakegl_lower_store(fakegl_lowering *lowering, const fakegl_pointer *pointer, uint32_t index,
                        raster_value value) {
    if (!fakegl_lower_charge(lowering, choice_count(pointer)))
        return;
    for (uint32_t choice = 0; choice < choice_count(pointer); choice++) {
        raster_value *cell =
            &lowering->cells.items[pointer->offset + choice * pointer->step + index];
        *cell = if_chosen(lowering, pointer, choice, value, *cell);
    }
}
