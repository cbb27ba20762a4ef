// Makes a shader count its own work.
//
// The count is of the source, so nothing that folds, shares or drops an operation changes it. It is
// an ordinary value of the IR: a constant for straight code, a select for a branch whose arms
// differ, and a sum that a loop carries.
#include "glsl/lower/lowering.h"

static raster_value plus(glsl_arithmetic *arithmetic, raster_value a, raster_value b) {
    return a && b ? BINARY(INT_ADD, a, b) : a | b;
}

static raster_value choice(glsl_arithmetic *arithmetic, raster_value condition, raster_value a,
                           raster_value b) {
    return a || b ? SELECT(condition, a ? a : BITS(0), b ? b : BITS(0)) : RASTER_NO_VALUE;
}

static void move_operations(glsl_arithmetic *arithmetic, glsl_tally *tally) {
    raster_value *pending = &tally->pending[RASTER_METER_OPERATIONS];
    if (tally->operations > 0)
        *pending = plus(arithmetic, *pending, BITS(tally->operations));
    tally->operations = 0;
}

/// Leaves all of a meter in its sum.
static raster_value settle(glsl_arithmetic *arithmetic, glsl_tally *tally, raster_meter meter) {
    move_operations(arithmetic, tally);
    const raster_value pending =
        choice(arithmetic, tally->counted, tally->pending[meter], RASTER_NO_VALUE);
    tally->pending[meter] = RASTER_NO_VALUE;
    return tally->sums[meter] = plus(arithmetic, tally->sums[meter], pending);
}

glsl_tally glsl_tally_begin_stretch(glsl_lowering *lowering, uint32_t length) {
    lowering->tally.operations += length < GLSL_LONG ? length : 0;
    return lowering->tally;
}

void glsl_tally_texels(glsl_lowering *lowering, raster_value slot) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    raster_value *pending = &lowering->tally.pending[RASTER_METER_TEXELS];
    const raster_value texels =
        slot ? raster_emit_immediate(lowering->builder, RASTER_OP_LOAD, RASTER_TEXEL_BLOCK,
                                     BINARY(INT_MULTIPLY, slot, BITS(sizeof(uint32_t))))
             : BITS(1);
    *pending = plus(arithmetic, *pending, texels);
}

void glsl_tally_add(glsl_lowering *lowering, raster_meter meter, raster_value work) {
    lowering->tally.sums[meter] = plus(lowering->arithmetic, lowering->tally.sums[meter], work);
}

void glsl_tally_discards(glsl_lowering *lowering) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    const raster_value counted = UNARY(NOT, lowering->cells.items[GLSL_DISCARDED]);
    if (counted == lowering->tally.counted)
        return;
    for (raster_meter meter = 0; meter < RASTER_METER_COUNT; meter++)
        settle(arithmetic, &lowering->tally, meter);
    lowering->tally.counted = counted;
}

void glsl_tally_take(glsl_lowering *lowering, raster_value totals[RASTER_METER_COUNT]) {
    for (raster_meter meter = 0; meter < RASTER_METER_COUNT; meter++) {
        totals[meter] = settle(lowering->arithmetic, &lowering->tally, meter);
        lowering->tally.sums[meter] = RASTER_NO_VALUE;
    }
}

// An arm takes over what is pending, so a chain of branches becomes a choice among constants.
glsl_tally glsl_tally_of_arm(glsl_lowering *lowering) {
    move_operations(lowering->arithmetic, &lowering->tally);
    glsl_tally arm = lowering->tally;
    memset(arm.sums, 0, sizeof arm.sums);
    return arm;
}

void glsl_tally_join(glsl_lowering *lowering, raster_value condition, const glsl_tally *before,
                     glsl_tally if_true) {
    glsl_arithmetic *arithmetic = lowering->arithmetic;
    glsl_tally if_false = lowering->tally, *joined = &lowering->tally;
    move_operations(arithmetic, &if_true);
    move_operations(arithmetic, &if_false);
    *joined = *before;
    const bool counts_alike =
        if_true.counted == before->counted && if_false.counted == before->counted;
    for (raster_meter meter = 0; meter < RASTER_METER_COUNT; meter++) {
        const bool is_shared = counts_alike && if_true.pending[meter] == if_false.pending[meter];
        joined->pending[meter] = is_shared ? if_true.pending[meter] : RASTER_NO_VALUE;
        if (!is_shared) {
            settle(arithmetic, &if_true, meter);
            settle(arithmetic, &if_false, meter);
        }
        glsl_tally_add(lowering, meter,
                       choice(arithmetic, condition, if_true.sums[meter], if_false.sums[meter]));
    }
}
