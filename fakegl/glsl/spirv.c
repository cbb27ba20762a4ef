// Reads a SPIR-V module: definitions, then what is said about them.
#define SPV_ENABLE_UTILITY_CODE
#include "glsl/spirv.h"

#include "base/map.h"
#include "glsl/source.h"

#include <spirv/unified1/GLSL.std.450.h>

// The header defines this `inline`, which in C needs one such declaration.
extern inline void SpvHasResultAndType(SpvOp opcode, bool *hasResult,
                                       bool *hasResultType); // NOLINT

enum {
    HEADER_BOUND = 3,
    HEADER_SIZE = 5,
};

typedef struct reader {
    assay_arena *arena;
    fakegl_spirv_module *module;
    fakegl_spirv_id *ids;
    fakegl_spirv_type **structures; ///< By id, while they can still be changed.
    uint32_t function;              ///< The one being read, or 0.
} reader;

static uint32_t saturated(uint64_t scalar_count) {
    return (uint32_t)ASSAY_MIN(scalar_count, FAKEGL_SPIRV_TOO_MANY_SCALARS);
}

static fakegl_spirv_type array_of(const fakegl_spirv_type *element, uint32_t length) {
    return (fakegl_spirv_type){
        .shape = FAKEGL_SPIRV_ARRAY,
        .basic = element->basic,
        .scalar_count = saturated((uint64_t)element->scalar_count * length),
        .length = length,
        .element = element,
    };
}

static bool read_structure(const reader *in, fakegl_spirv_instruction words,
                           fakegl_spirv_type *type) {
    type->shape = FAKEGL_SPIRV_STRUCTURE;
    type->name = "";
    type->length = fakegl_spirv_length(words) - 2;
    type->members = ASSAY_ARENA_NEW(in->arena, fakegl_spirv_member, type->length);
    for (uint32_t i = 0; type->members && i < type->length; i++) {
        type->members[i] =
            (fakegl_spirv_member){"", in->ids[words[2 + i]].type, type->scalar_count};
        type->scalar_count = saturated(type->scalar_count + type->members[i].type->scalar_count);
    }
    in->structures[words[1]] = type;
    return type->members != NULL;
}

static bool read_type(const reader *in, fakegl_spirv_instruction words) {
    fakegl_spirv_type *type = ASSAY_ARENA_NEW(in->arena, fakegl_spirv_type, 1);
    if (!type)
        return false;
    in->ids[words[1]].type = type;
    const SpvOp op = fakegl_spirv_op(words);
    const fakegl_spirv_type *inner = op >= SpvOpTypeVector ? in->ids[words[2]].type : NULL;
    switch (op) {
    case SpvOpTypeBool: *type = fakegl_spirv_basic_type(FAKEGL_GLSL_BOOL, 1, 1, NULL); break;
    case SpvOpTypeFloat: *type = fakegl_spirv_basic_type(FAKEGL_GLSL_FLOAT, 1, 1, NULL); break;
    case SpvOpTypeInt:
        *type = fakegl_spirv_basic_type(words[3] ? FAKEGL_GLSL_INT : FAKEGL_GLSL_UINT, 1, 1, NULL);
        break;
    case SpvOpTypeVector:
        *type = fakegl_spirv_basic_type(inner->basic.kind, 1, words[3], inner);
        break;
    case SpvOpTypeMatrix:
        *type = fakegl_spirv_basic_type(FAKEGL_GLSL_FLOAT, words[3], inner->length, inner);
        break;
    case SpvOpTypeImage:
        *type = fakegl_spirv_sampler_type(inner->basic.kind, words[3], words[4], words[5]);
        break;
    case SpvOpTypeSampledImage: *type = *inner; break;
    case SpvOpTypeArray: *type = array_of(inner, in->ids[words[3]].constant[0]); break;
    case SpvOpTypeStruct: return read_structure(in, words, type);
    default: break;
    }
    return true;
}

static bool read_constant(const reader *in, fakegl_spirv_instruction words) {
    fakegl_spirv_id *id = &in->ids[words[2]];
    uint32_t *bits = ASSAY_ARENA_NEW(in->arena, uint32_t, id->type->scalar_count);
    id->constant = bits;
    if (!bits || id->type->scalar_count == FAKEGL_SPIRV_TOO_MANY_SCALARS)
        return bits != NULL;

    if (fakegl_spirv_op(words) == SpvOpConstantTrue) {
        *bits = UINT32_MAX;
    } else if (fakegl_spirv_op(words) == SpvOpConstant) {
        *bits = words[3];
    } else if (fakegl_spirv_op(words) == SpvOpConstantComposite) {
        for (uint32_t i = 3; i < fakegl_spirv_length(words); i++) {
            const fakegl_spirv_id *part = &in->ids[words[i]];
            memcpy(bits, part->constant, part->type->scalar_count * sizeof *bits);
            bits += part->type->scalar_count;
        }
    }
    return true;
}

uint32_t fakegl_spirv_root(const fakegl_spirv_module *module, uint32_t pointer) {
    while (fakegl_spirv_op(module->ids[pointer].definition) == SpvOpAccessChain)
        pointer = module->ids[pointer].definition[3];
    return pointer;
}

uint32_t fakegl_spirv_written_pointer(fakegl_spirv_instruction instruction) {
    if (fakegl_spirv_op(instruction) == SpvOpExtInst && instruction[4] == GLSLstd450Modf)
        return instruction[6];
    return fakegl_spirv_op(instruction) == SpvOpStore ? instruction[1] : 0;
}

static void note_uses(const reader *in, fakegl_spirv_instruction words) {
    const SpvOp op = fakegl_spirv_op(words);
    if (op == SpvOpLoad || op == SpvOpAccessChain)
        in->ids[words[3]].is_used = true;
    for (uint32_t i = 4; op == SpvOpFunctionCall && i < fakegl_spirv_length(words); i++)
        in->ids[words[i]].is_used = true;

    const uint32_t written = fakegl_spirv_written_pointer(words);
    if (written) {
        fakegl_spirv_id *root = &in->ids[fakegl_spirv_root(in->module, written)];
        root->is_used = true;
        root->is_written_by_callee |= in->function != in->module->main;
    }
}

static bool read_definition(reader *in, fakegl_spirv_instruction words) {
    const SpvOp op = fakegl_spirv_op(words);
    bool has_result, has_type;
    SpvHasResultAndType(op, &has_result, &has_type);
    if (has_result)
        in->ids[words[has_type ? 2 : 1]].definition = words;
    if (has_type)
        in->ids[words[2]].type = in->ids[words[1]].type;
    note_uses(in, words);

    if (op >= SpvOpTypeVoid && op <= SpvOpTypeStruct)
        return read_type(in, words);
    if (op == SpvOpUndef || (op >= SpvOpConstantTrue && op <= SpvOpConstantNull))
        return read_constant(in, words);
    if (op == SpvOpTypePointer)
        in->ids[words[1]].type = in->ids[words[3]].type;
    else if (op == SpvOpEntryPoint)
        in->module->main = words[2];
    else if (op == SpvOpFunction)
        in->function = words[2];
    else if (op == SpvOpVariable)
        in->ids[words[2]].storage = (SpvStorageClass)words[3];
    if (op == SpvOpVariable && !in->function)
        in->module->globals[in->module->global_count++] = words[2];
    return true;
}

static const char *read_name(uint32_t *words) {
    fakegl_glsl_restore_names((char *)words);
    return (const char *)words;
}

static void read_decoration(const reader *in, fakegl_spirv_instruction words) {
    fakegl_spirv_id *id = &in->ids[words[1]];
    switch (words[2]) {
    case SpvDecorationFlat: id->is_flat = true; break;
    case SpvDecorationCentroid: id->is_centroid = true; break;
    case SpvDecorationInvariant: id->is_invariant = true; break;
    case SpvDecorationGLSLShared: in->structures[words[1]]->packing = FAKEGL_SPIRV_SHARED; break;
    case SpvDecorationGLSLPacked: in->structures[words[1]]->packing = FAKEGL_SPIRV_PACKED; break;
    case SpvDecorationLocation:
        id->has_location = true;
        id->location = words[3];
        break;
    default: break;
    }
}

static void read_annotation(const reader *in, uint32_t *words) {
    switch (fakegl_spirv_op(words)) {
    case SpvOpName:
        in->ids[words[1]].name = read_name(words + 2);
        if (in->structures[words[1]])
            in->structures[words[1]]->name = in->ids[words[1]].name;
        break;
    case SpvOpMemberName:
        in->structures[words[1]]->members[words[2]].name = read_name(words + 3);
        break;
    case SpvOpDecorate: read_decoration(in, words); break;
    case SpvOpMemberDecorate: {
        fakegl_spirv_member *member = &in->structures[words[1]]->members[words[2]];
        member->is_row_major |=
            words[3] == SpvDecorationRowMajor && member->type->basic.columns > 1;
        break;
    }
    default: break;
    }
}

/// A type like `type`, of bools.
static const fakegl_spirv_type *as_bools(assay_arena *arena, const fakegl_spirv_type *type) {
    const fakegl_spirv_type *element = type->element ? as_bools(arena, type->element) : NULL;
    fakegl_spirv_type *twin = ASSAY_ARENA_NEW(arena, fakegl_spirv_type, 1);
    if (!twin || (type->element && !element))
        return NULL;
    *twin = type->element && type->shape == FAKEGL_SPIRV_ARRAY
                ? array_of(element, type->length)
                : fakegl_spirv_basic_type(FAKEGL_GLSL_BOOL, 1, type->basic.rows, element);
    return twin;
}

/// In a std140 block glslang turns bools into uints. Turns them back, consuming the signature.
static bool restore_bools(assay_arena *arena, const fakegl_spirv_type *structure,
                          const char **letters) {
    for (uint32_t i = 0; i < structure->length && **letters; i++) {
        const fakegl_spirv_type **type = &structure->members[i].type;
        const fakegl_spirv_type *inner = fakegl_spirv_without_array(*type);
        if (inner->shape == FAKEGL_SPIRV_STRUCTURE) {
            if (!restore_bools(arena, inner, letters))
                return false;
        } else if (*(*letters)++ == 'b') {
            *type = as_bools(arena, *type);
            if (!*type)
                return false;
        }
    }
    return true;
}

static bool attach_signatures(const reader *in, const fakegl_glsl_signature *signatures) {
    static const fakegl_glsl_signature blank = {"", "", ""};
    assay_map by_name = {0};
    bool has_memory = true;
    for (; signatures && has_memory; signatures = signatures->next)
        has_memory = assay_map_put_string(&by_name, signatures->name, (uintptr_t)signatures);

    for (uint32_t i = 0; i < in->module->global_count && has_memory; i++) {
        fakegl_spirv_id *global = &in->ids[in->module->globals[i]];
        const bool is_block = global->storage == SpvStorageClassUniform;
        const fakegl_spirv_type *block = fakegl_spirv_without_array(global->type);
        const uint64_t *found = assay_map_find_string(
            &by_name,
            is_block && !*global->name ? block->members[block->length - 1].name : global->name);
        global->signature = found ? (const fakegl_glsl_signature *)(uintptr_t)*found : &blank;
        const char *letters = global->signature->letters;
        has_memory = !is_block || restore_bools(in->arena, block, &letters);
    }
    assay_map_free(&by_name);
    return has_memory;
}

bool fakegl_spirv_read(assay_arena *arena, const fakegl_glsl_translation *translation,
                       fakegl_spirv_module *module) {
    uint32_t *const first = translation->words + HEADER_SIZE;
    uint32_t *const end = translation->words + translation->word_count;
    const uint32_t bound = translation->words[HEADER_BOUND];
    *module = (fakegl_spirv_module){
        .ids = ASSAY_ARENA_NEW(arena, fakegl_spirv_id, bound),
        .id_count = bound,
        .globals = ASSAY_ARENA_NEW(arena, uint32_t, bound),
    };
    reader in = {arena, module, module->ids, ASSAY_ARENA_NEW(arena, fakegl_spirv_type *, bound)};
    if (!module->ids || !module->globals || !in.structures)
        return false;

    for (uint32_t id = 0; id < bound; id++)
        in.ids[id].name = "";
    for (uint32_t *words = first; words < end; words += fakegl_spirv_length(words))
        if (!read_definition(&in, words))
            return false;
    for (uint32_t *words = first; words < end; words += fakegl_spirv_length(words))
        read_annotation(&in, words);
    for (uint32_t *words = first; words < end; words += fakegl_spirv_length(words))
        if (fakegl_spirv_op(words) == SpvOpTypeStruct)
            fakegl_spirv_lay_out(in.structures[words[1]]);
    for (uint32_t id = 0; translation->is_all_invariant && id < bound; id++)
        in.ids[id].is_invariant |= in.ids[id].storage == SpvStorageClassOutput;
    return attach_signatures(&in, translation->signatures);
}
