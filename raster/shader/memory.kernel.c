// The steps that reach memory: blocks, the table, and scratch arrays.
//
// Most indices are loop counters. One that is known to be equal in all lanes is read once; any
// other is tested a vector at a time, since a gather costs several times as much as that test.
#include "shader/kernel.h"

/// The indices of a vector, of which only some lanes count.
typedef struct indices {
    uint32_t first; ///< That of the first lane that counts.
    bool are_equal;
} indices;

ASSAY_INLINE indices compare_indices(const vu32 *lanes, uint32_t heeded) {
    const uint32_t first =
        ((const uint32_t *)lanes)[__builtin_ctz(heeded | 1u << (ASSAY_LANES - 1))];
    return (indices){first, (heeded & ~vi32_mask_bits(*lanes == first)) == 0};
}

/// A walk over the lanes that count for a step that reads.
ASSAY_INLINE cursor heeded_lanes(const raster_machine *machine, const raster_step *step,
                                 vu32 *all) {
    *all = vu32_splat(RASTER_TRUE);
    return step->operands[3] ? operand(machine, step, 3) : (cursor){all, 0};
}

/// The address of a step whose first operand is narrow or absent.
ASSAY_INLINE uint32_t narrow_address(const raster_machine *machine, const raster_step *step) {
    return (step->operands[0] ? machine->scratch[step->operands[0]].u : 0) + step->immediate;
}

ASSAY_INLINE uint32_t word_at(const uint8_t *bytes, uint32_t address, uint32_t last, size_t unit) {
    uint32_t word = 0;
    if (ASSAY_LIKELY(address <= last))
        memcpy(&word, bytes + address * unit, sizeof word);
    return word;
}

/// How many steps from this one on, up to four, read words that follow each other.
ASSAY_INLINE uint32_t count_neighbours(const raster_step *step, uint32_t word_size) {
    uint32_t count = 1;
    while (count < 4 && step[count].op == step->op && step[count].target == step->target &&
           memcmp(step[count].operands, step->operands, sizeof step->operands) == 0 &&
           step[count].immediate == step->immediate + count * word_size &&
           step[count - 1].result != step->operands[0])
        count++;
    return count;
}

/// Reads words from `block`, at addresses that count in `unit` bytes. Those outside it are zero.
/// The steps for the components of a vector run as one.
ASSAY_INLINE const raster_step *read_block(raster_machine *machine, const raster_step *step,
                                           raster_block block, uint32_t unit) {
    if (block.size < sizeof(uint32_t))
        return fill(machine, step, 0);
    const uint32_t last = (uint32_t)ASSAY_MIN(block.size - sizeof(uint32_t), INT32_MAX) / unit;
    if (!step->is_wide)
        return fill(machine, step, word_at(block.data, narrow_address(machine, step), last, unit));

    const uint32_t word_size = sizeof(uint32_t) / unit, width = count_neighbours(step, word_size);
    const uint32_t displacement = step->immediate;
    const vu32 *addresses = vectors_of(machine, step->operands[0]);
    vu32 all, *results[4];
    cursor heeded = heeded_lanes(machine, step, &all);
    for (uint32_t word = 0; word < width; word++)
        results[word] = vectors_of(machine, step[word].result);
    for (size_t i = 0, count = vector_count(machine, true); i < count; i++) {
        const vu32 counts = take(&heeded), address = (addresses[i] + displacement) & counts;
        const indices found = compare_indices(&addresses[i], vi32_mask_bits((vi32)counts));
        if (found.are_equal) {
            for (uint32_t word = 0; word < width; word++)
                results[word][i] = vu32_splat(
                    word_at(block.data, found.first + displacement + word * word_size, last, unit));
        } else if (width > 1 &&
                   !is_any((vu32)((address > last) | (address + 3 * word_size > last)))) {
            vu32 words[4];
            raster_gather_blocks(block.data, (vi32)(address * unit), words);
            for (uint32_t word = 0; word < width; word++)
                results[word][i] = words[word];
        } else {
            for (uint32_t word = 0; word < width; word++) {
                const vu32 at = address + word * word_size, is_inside = (vu32)(at <= last);
                results[word][i] =
                    raster_gather(block.data, (vi32)(at * unit & is_inside)) & is_inside;
            }
        }
    }
    return step + width;
}

const raster_step *ASSAY_KERNEL(raster_run_load)(raster_machine *machine, const raster_step *step) {
    return read_block(machine, step, machine->batch->blocks[step->target], 1);
}

const raster_step *ASSAY_KERNEL(raster_run_table)(raster_machine *machine,
                                                  const raster_step *step) {
    const raster_ir *ir = &machine->shader->ir;
    return read_block(machine, step, (raster_block){ir->table, ir->table_size * sizeof(uint32_t)},
                      sizeof(uint32_t));
}

/// A scratch array, as one step sees it.
typedef struct array {
    vu32 *rows;
    size_t row_vectors;
    uint32_t last; ///< The highest index.
    uint32_t displacement;
} array;

ASSAY_INLINE array array_of(const raster_machine *machine, const raster_step *step) {
    const raster_shader *shader = machine->shader;
    const raster_array *place = &shader->arrays.items[step->target];
    return (array){vectors_of(machine, shader->rows + place->first_row * shader->lanes_at_once),
                   shader->lanes_at_once / ASSAY_LANES, place->words - 1, step->immediate};
}

ASSAY_INLINE vu32 *row_at(const array *words, uint32_t index) {
    return words->rows + ASSAY_MIN(index, words->last) * words->row_vectors;
}

/// Where in a row the lanes lie that vector number `vector` of the registers holds.
ASSAY_INLINE size_t column_of(const raster_machine *machine, size_t vector) {
    return raster_lane_at(machine, vector * ASSAY_LANES) / ASSAY_LANES;
}

/// The byte offset of each lane's word from the start of its column.
ASSAY_INLINE vi32 offsets_of(const array *words, vu32 index) {
    index += words->displacement;
    const vu32 row = vu32_select(index < words->last, index, vu32_splat(words->last));
    return (vi32)(row * (uint32_t)(words->row_vectors * sizeof(vu32))) +
           vi32_iota() * (int32_t)sizeof(uint32_t);
}

const raster_step *ASSAY_KERNEL(raster_run_scratch_load)(raster_machine *machine,
                                                         const raster_step *step) {
    const array words = array_of(machine, step);
    vu32 *result = vectors_of(machine, step->result);
    const size_t count = vector_count(machine, true);
    if (!step->strides[0]) {
        const vu32 *row = row_at(&words, narrow_address(machine, step));
        for (size_t first = 0; first < count; first += GROUP_VECTORS) {
            const vu32 *group = row + column_of(machine, first);
            RASTER_UNROLL
            for (size_t i = 0; i < GROUP_VECTORS; i++)
                result[first + i] = group[i];
        }
        return step + 1;
    }
    const vu32 *index = vectors_of(machine, step->operands[0]);
    vu32 all;
    cursor heeded = heeded_lanes(machine, step, &all);
    for (size_t i = 0; i < count; i++) {
        const indices found = compare_indices(&index[i], vi32_mask_bits((vi32)take(&heeded)));
        const size_t column = column_of(machine, i);
        result[i] = found.are_equal
                        ? row_at(&words, found.first + words.displacement)[column]
                        : raster_gather(words.rows + column, offsets_of(&words, index[i]));
    }
    return step + 1;
}

/// The two truth values that say where a step writes.
typedef struct masks {
    cursor own, running;
} masks;

ASSAY_INLINE masks masks_of(const raster_machine *machine, const raster_step *step) {
    return (masks){operand(machine, step, 2), operand(machine, step, step->operands[3] ? 3 : 2)};
}

ASSAY_INLINE vi32 take_mask(masks *from) {
    return (vi32)(take(&from->own) & take(&from->running));
}

ASSAY_INLINE void scatter(vu32 *column, vi32 offsets, vu32 values, uint32_t lanes) {
    raster_offsets where = {offsets}, what = {(vi32)values};
    RASTER_SPILL(where);
    RASTER_SPILL(what);
    for (; lanes != 0; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        memcpy((uint8_t *)column + where.at[lane], &what.at[lane], sizeof(uint32_t));
    }
}

const raster_step *ASSAY_KERNEL(raster_run_scratch_store)(raster_machine *machine,
                                                          const raster_step *step) {
    const array words = array_of(machine, step);
    cursor values = operand(machine, step, 1);
    masks written = masks_of(machine, step);
    const size_t count = vector_count(machine, true);
    if (!step->strides[0]) {
        vu32 *row = row_at(&words, narrow_address(machine, step));
        for (size_t first = 0; first < count; first += GROUP_VECTORS) {
            vu32 *group = row + column_of(machine, first);
            RASTER_UNROLL
            for (size_t i = 0; i < GROUP_VECTORS; i++)
                group[i] = vu32_select(take_mask(&written), take(&values), group[i]);
        }
        return step + 1;
    }
    const vu32 *index = vectors_of(machine, step->operands[0]);
    for (size_t i = 0; i < count; i++) {
        const vu32 value = take(&values);
        const vi32 mask = take_mask(&written);
        const indices found = compare_indices(&index[i], vi32_mask_bits(mask));
        const size_t column = column_of(machine, i);
        if (found.are_equal) {
            vu32 *word = row_at(&words, found.first + words.displacement) + column;
            *word = vu32_select(mask, value, *word);
        } else {
            scatter(words.rows + column, offsets_of(&words, index[i]), value, vi32_mask_bits(mask));
        }
    }
    return step + 1;
}

const raster_step *ASSAY_KERNEL(raster_run_scratch_clear)(raster_machine *machine,
                                                          const raster_step *step) {
    const array words = array_of(machine, step);
    masks written = masks_of(machine, step);
    const size_t count = vector_count(machine, true);
    vu32 kept[RASTER_LANES / ASSAY_LANES], any_kept = {0};
    for (size_t i = 0; i < count; i++) {
        kept[i] = ~(vu32)take_mask(&written);
        any_kept |= kept[i];
    }
    if (count == words.row_vectors && !is_any(any_kept)) {
        memset(words.rows, 0, (words.last + 1) * words.row_vectors * sizeof(vu32));
        return step + 1;
    }
    for (uint32_t index = 0; index <= words.last; index++) {
        vu32 *row = row_at(&words, index);
        for (size_t i = 0; i < count; i++)
            row[column_of(machine, i)] &= kept[i];
    }
    return step + 1;
}
