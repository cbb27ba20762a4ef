/// Recognizes the fragment shaders that a fused path can stand in for.
///
/// A value is *steady* if it is the same all over a primitive whose vertices agree on the varyings
/// that it reads. A shader has a form if each channel of its colour is a texel times steady values.
/// A choice on a steady condition is matched both ways, and the condition becomes a guard.
#include "base/memory.h"
#include "pipeline/pipeline.h"

enum {
    /// More arithmetic than this on varyings is lighting, not a tint: running it once a vertex as
    /// well would seldom pay.
    MAX_VARYING_ARITHMETIC = 12,
    MAX_PRODUCT_DEPTH = 4,
    ALPHA = 3,
    MAX_SLICED = RASTER_MAX_FORMS * (RASTER_MAX_GUARDS + 1 + RASTER_TINT_WORDS +
                                     RASTER_METER_COUNT * RASTER_MAX_TERMS),
};

typedef struct matcher {
    const raster_ir *ir;
    const bool *steady; ///< By value.
    raster_fusion *fusion;
    raster_form form;       ///< The one being matched. It names values until `bind_registers`.
    raster_value lookup;    ///< Its only lookup.
    raster_value undecided; ///< A steady condition that stood in its way.
} matcher;

/// `texel[channel] * before * weight * after`. Any factor may be absent.
typedef struct product {
    uint8_t channel;
    raster_value before, weight, after;
} product;

/// Whether an operation hides the sign of a zero, which interpolation does not keep, and is cheap.
static bool suits_varyings(raster_op op) {
    switch (op) {
    case RASTER_OP_ADD:
    case RASTER_OP_SUBTRACT:
    case RASTER_OP_MULTIPLY:
    case RASTER_OP_MIN:
    case RASTER_OP_MAX:
    case RASTER_OP_NEGATE:
    case RASTER_OP_ABS:
    case RASTER_OP_FLOOR:
    case RASTER_OP_ROUND:
    case RASTER_OP_EQUAL:
    case RASTER_OP_NOT_EQUAL:
    case RASTER_OP_LESS:
    case RASTER_OP_LESS_EQUAL:
    case RASTER_OP_INT_ADD:
    case RASTER_OP_INT_EQUAL:
    case RASTER_OP_INT_LESS:
    case RASTER_OP_UINT_LESS:
    case RASTER_OP_AND:
    case RASTER_OP_OR:
    case RASTER_OP_XOR:
    case RASTER_OP_NOT:
    case RASTER_OP_SELECT:
    case RASTER_OP_INT_TO_FLOAT:
    case RASTER_OP_FLOAT_TO_INT:
    case RASTER_OP_FLOAT_TO_UINT: return true;
    default: return false;
    }
}

static bool is_steady(const raster_ir *ir, const raster_instruction *instruction,
                      const bool *steady) {
    if (instruction->op == RASTER_OP_INPUT || instruction->op == RASTER_OP_FLAT_INPUT)
        return instruction->immediate < RASTER_MAX_VARYINGS;
    if (instruction->op == RASTER_OP_NONE || instruction->op >= RASTER_OP_DERIVATIVE_X)
        return false;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (!steady[instruction->operands[i]])
            return false;
    if (instruction->op == RASTER_OP_DIVIDE)
        return ir->instructions[instruction->operands[1]].rate != RASTER_RATE_LANE;
    return instruction->rate != RASTER_RATE_LANE || suits_varyings(instruction->op);
}

static const raster_guard *find_guard(const raster_form *form, raster_value condition) {
    for (uint32_t i = 0; i < form->guard_count; i++)
        if (form->guards[i].condition == condition)
            return &form->guards[i];
    return NULL;
}

/// Follows the choices that the guards settle.
static raster_value resolve(matcher *match, raster_value value) {
    for (;;) {
        const raster_instruction *choice = &match->ir->instructions[value];
        if (match->steady[value] || choice->op != RASTER_OP_SELECT ||
            !match->steady[choice->operands[0]])
            return value;
        const raster_guard *guard = find_guard(&match->form, choice->operands[0]);
        if (!guard) {
            match->undecided = choice->operands[0];
            return value;
        }
        value = choice->operands[guard->expected ? 1 : 2];
    }
}

static bool match_product(matcher *match, raster_value value, int depth, product *found);

static bool append_factor(product *found, raster_value factor) {
    if (found->after)
        return false;
    *(found->before || found->weight ? &found->after : &found->before) = factor;
    return true;
}

/// Matches `color * weight`, where the weight is the texel's alpha, tinted or not.
static bool match_weighted(matcher *match, raster_value color, raster_value weight, int depth,
                           product *found) {
    product alpha;
    if (!match_product(match, weight, depth, &alpha) || !match_product(match, color, depth, found))
        return false;
    if (alpha.channel != ALPHA || alpha.weight || alpha.after || found->weight || found->after)
        return false;
    found->weight = weight;
    return true;
}

static bool match_product(matcher *match, raster_value value, int depth, product *found) {
    value = resolve(match, value);
    const raster_instruction *instruction = &match->ir->instructions[value];
    if (match->steady[value]) {
        *found = (product){.channel = RASTER_TEXEL_ONE, .before = value};
        return true;
    }
    if (instruction->op == RASTER_OP_CHANNEL) {
        if (!match->lookup)
            match->lookup = instruction->operands[0];
        *found = (product){.channel = (uint8_t)instruction->immediate};
        return match->lookup == instruction->operands[0];
    }
    if (instruction->op != RASTER_OP_MULTIPLY || depth == MAX_PRODUCT_DEPTH)
        return false;

    const raster_value a = resolve(match, instruction->operands[0]);
    const raster_value b = resolve(match, instruction->operands[1]);
    if (match->steady[b])
        return match_product(match, a, depth + 1, found) && append_factor(found, b);
    if (match->steady[a])
        return match_product(match, b, depth + 1, found) && append_factor(found, a);
    return match_weighted(match, a, b, depth + 1, found) ||
           match_weighted(match, b, a, depth + 1, found);
}

/// Checks that the weight of red, green and blue is the alpha after its first factor.
static bool match_premultiplication(matcher *match, product channels[4]) {
    const raster_value weight = channels[0].weight;
    product *alpha = &channels[ALPHA];
    if (channels[1].weight != weight || channels[2].weight != weight || alpha->weight)
        return false;
    if (!weight)
        return true;
    product factors;
    if (!match_product(match, weight, 0, &factors))
        return false;
    if (!factors.before && !alpha->after)
        *alpha = (product){.channel = alpha->channel, .after = alpha->before};
    return alpha->channel == ALPHA && alpha->before == factors.before;
}

static raster_value lookup_operand(const raster_instruction *lookup, raster_lookup_operand which) {
    return which < lookup->operand_count ? lookup->operands[which] : RASTER_NO_VALUE;
}

static bool is_interpolated(const raster_instruction *value) {
    return value->op == RASTER_OP_INPUT &&
           (value->immediate < RASTER_MAX_VARYINGS || value->immediate >= RASTER_INPUT_POINT_S);
}

/// Matches `min(max(inner, low), high)` with steady limits, and replaces `*value` with `inner`.
static bool match_clamp(const matcher *match, raster_value *value, uint32_t *low, uint32_t *high) {
    const raster_instruction *upper = &match->ir->instructions[*value];
    if (upper->op != RASTER_OP_MIN || !match->steady[upper->operands[1]])
        return false;
    const raster_instruction *lower = &match->ir->instructions[upper->operands[0]];
    if (lower->op != RASTER_OP_MAX || !match->steady[lower->operands[1]])
        return false;
    *value = lower->operands[0];
    *low = lower->operands[1];
    *high = upper->operands[1];
    return true;
}

/// Accepts a plain 2D lookup at two varyings, both clamped or neither.
static bool match_lookup(matcher *match) {
    const raster_instruction *instructions = match->ir->instructions;
    const raster_instruction *lookup = &instructions[match->lookup];
    raster_value at[] = {lookup_operand(lookup, RASTER_LOOKUP_S),
                         lookup_operand(lookup, RASTER_LOOKUP_T)};
    uint32_t *limits = match->form.tint + RASTER_TINT_WORDS / 2;
    match->form.clamps = match_clamp(match, &at[0], &limits[0], &limits[2]);
    if (match->form.clamps != match_clamp(match, &at[1], &limits[1], &limits[3]) ||
        (match->form.clamps && (match->form.tints_after || match->form.premultiplies)))
        return false;
    const raster_instruction *s = &instructions[at[0]], *t = &instructions[at[1]];
    raster_fusion *fusion = match->fusion;
    match->form.sampler = lookup_operand(lookup, RASTER_LOOKUP_SAMPLER);
    if ((lookup->op != RASTER_OP_SAMPLE && lookup->op != RASTER_OP_SAMPLE_LOD) ||
        lookup->immediate != 0 || lookup_operand(lookup, RASTER_LOOKUP_R) ||
        lookup_operand(lookup, RASTER_LOOKUP_REFERENCE) || !match->steady[match->form.sampler] ||
        !is_interpolated(s) || !is_interpolated(t) || s == t)
        return false;
    fusion->sets_lod |= lookup->op != RASTER_OP_SAMPLE || lookup_operand(lookup, RASTER_LOOKUP_LOD);
    if (fusion->textured)
        return fusion->coordinates[0] == s->immediate && fusion->coordinates[1] == t->immediate;
    fusion->textured = true;
    fusion->coordinates[0] = s->immediate;
    fusion->coordinates[1] = t->immediate;
    return true;
}

/// Matches a sum of steady values: a fused path must count the work that the shader would.
static bool match_work(matcher *match, raster_value value, int depth, raster_sum_of_terms *sum) {
    value = resolve(match, value);
    if (match->steady[value] && sum->count < RASTER_MAX_TERMS) {
        sum->terms[sum->count++] = value;
        return true;
    }
    const raster_instruction *instruction = &match->ir->instructions[value];
    return instruction->op == RASTER_OP_INT_ADD && depth < RASTER_MAX_TERMS &&
           match_work(match, instruction->operands[0], depth + 1, sum) &&
           match_work(match, instruction->operands[1], depth + 1, sum);
}

static bool match_form(matcher *match) {
    product channels[4];
    for (uint32_t i = 0; i < 4; i++)
        if (!match_product(match, match->ir->outputs[i], 0, &channels[i]))
            return false;
    if (!match_premultiplication(match, channels))
        return false;

    raster_form *form = &match->form;
    for (raster_meter meter = 0; meter < RASTER_METER_COUNT; meter++) {
        const raster_value work = match->ir->outputs[RASTER_OUTPUT_METERS + meter];
        if (work && !match_work(match, work, 0, &form->work[meter]))
            return false;
    }
    form->textured = match->lookup != RASTER_NO_VALUE;
    form->premultiplies = channels[0].weight != RASTER_NO_VALUE;
    for (uint32_t i = 0; i < 4; i++) {
        form->swizzle[i] = channels[i].channel;
        form->swizzled |= channels[i].channel != i;
        form->tints_after |= channels[i].after != RASTER_NO_VALUE;
        form->tint[i] = channels[i].before;
        form->tint[4 + i] = channels[i].after;
    }
    return !form->textured || match_lookup(match);
}

/// Adds the forms that hold under the guards of `start`, and under any more that they need.
static void match_forms(const matcher *start) {
    raster_fusion *fusion = start->fusion;
    if (fusion->form_count == RASTER_MAX_FORMS)
        return;
    matcher attempt = *start;
    if (match_form(&attempt)) {
        fusion->forms[fusion->form_count++] = attempt.form;
        return;
    }
    if (!attempt.undecided || start->form.guard_count == RASTER_MAX_GUARDS)
        return;
    for (int expected = 0; expected < 2; expected++) {
        matcher guarded = *start;
        guarded.form.guards[guarded.form.guard_count++] =
            (raster_guard){attempt.undecided, expected != 0};
        match_forms(&guarded);
    }
}

/// Lists every place in the forms that names a value.
static uint32_t list_uses(raster_fusion *fusion, uint32_t *uses[MAX_SLICED]) {
    uint32_t count = 0;
    for (raster_form *form = fusion->forms; form < fusion->forms + fusion->form_count; form++) {
        uses[count++] = &form->sampler;
        for (uint32_t i = 0; i < form->guard_count; i++)
            uses[count++] = &form->guards[i].condition;
        for (uint32_t i = 0; i < RASTER_TINT_WORDS; i++)
            uses[count++] = &form->tint[i];
        for (raster_meter meter = 0; meter < RASTER_METER_COUNT; meter++)
            for (uint32_t i = 0; i < form->work[meter].count; i++)
                uses[count++] = &form->work[meter].terms[i];
    }
    return count;
}

static uint32_t count_varying_arithmetic(const raster_ir *ir) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < ir->count; i++)
        count += ir->instructions[i].rate == RASTER_RATE_LANE &&
                 ir->instructions[i].op >= RASTER_OP_ADD &&
                 ir->instructions[i].op <= RASTER_OP_DIVIDE;
    return count;
}

/// Slices out the values that the forms name, and makes them name its registers instead.
static assay_status bind_registers(raster_fusion *fusion, const raster_shader *shader,
                                   assay_error *error) {
    uint32_t *uses[MAX_SLICED];
    raster_value values[MAX_SLICED];
    const uint32_t use_count = list_uses(fusion, uses);
    uint32_t value_count = 0;
    for (uint32_t i = 0; i < use_count; i++)
        if (*uses[i])
            values[value_count++] = *uses[i];
    ASSAY_TRY(raster_shader_slice(shader, values, value_count, &fusion->slice, error));

    const raster_shader_info *info = raster_shader_get_info(fusion->slice);
    const raster_port *output = info->outputs;
    for (uint32_t i = 0; i < use_count; i++)
        *uses[i] = *uses[i] ? fusion->slice_registers + (output++)->offset : RASTER_REGISTER_ONE;
    if (count_varying_arithmetic(info->ir) > MAX_VARYING_ARITHMETIC) {
        raster_shader_destroy(fusion->slice);
        *fusion = (raster_fusion){0};
    }
    return ASSAY_OK;
}

assay_status raster_fusion_find(raster_fusion *fusion, const raster_shader *shader,
                                uint32_t slice_registers, assay_error *error) {
    *fusion = (raster_fusion){.slice_registers = slice_registers};
    const raster_shader_info *info = raster_shader_get_info(shader);
    if (info->discards || info->writes_depth || info->has_loops)
        return ASSAY_OK;

    const raster_ir *ir = info->ir;
    bool *steady = assay_allocate(ir->count, sizeof *steady);
    if (!steady)
        return assay_fail_memory(error);
    for (uint32_t i = 0; i < ir->count; i++) {
        steady[i] = is_steady(ir, &ir->instructions[i], steady);
        fusion->lookup_count += raster_op_is_lookup(ir->instructions[i].op);
        fusion->fetches |= ir->instructions[i].op == RASTER_OP_FETCH;
    }
    match_forms(&(matcher){.ir = ir, .steady = steady, .fusion = fusion});
    assay_free(steady);
    return fusion->form_count > 0 ? bind_registers(fusion, shader, error) : ASSAY_OK;
}
