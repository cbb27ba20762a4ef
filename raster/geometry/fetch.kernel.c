/// Vertex fetch: reads an attribute's element for each lane, and decodes its components.
#include "geometry/kernel.h"

enum {
    MAX_ELEMENT_WORDS = 4,
    PACKED_BITS = 10
};

/// How the components of an attribute type are stored.
typedef struct attribute_encoding {
    uint8_t bits;
    bool is_signed;
} attribute_encoding;

static const attribute_encoding encodings[] = {
    [RASTER_ATTRIBUTE_INT8] = {8, true},
    [RASTER_ATTRIBUTE_UINT8] = {8, false},
    [RASTER_ATTRIBUTE_INT16] = {16, true},
    [RASTER_ATTRIBUTE_UINT16] = {16, false},
    [RASTER_ATTRIBUTE_INT32] = {32, true},
    [RASTER_ATTRIBUTE_UINT32] = {32, false},
    [RASTER_ATTRIBUTE_FIXED] = {32, true},
    [RASTER_ATTRIBUTE_HALF] = {16, false},
    [RASTER_ATTRIBUTE_FLOAT] = {32, false},
    [RASTER_ATTRIBUTE_INT_2_10_10_10] = {PACKED_BITS, true},
    [RASTER_ATTRIBUTE_UINT_2_10_10_10] = {PACKED_BITS, false},
};

/// One attribute, for one batch.
typedef struct fetch {
    const raster_attribute *attribute;
    uint32_t lane_count;         ///< In whole groups.
    uint32_t size;               ///< Of an element, in bytes.
    const uint32_t *elements;    ///< By lane.
    raster_scalar *registers[4]; ///< NULL for a component that the shader does not read.
} fetch;

static void fill(raster_scalar *lanes, uint32_t lane_count, uint32_t bits) {
    for (uint32_t lane = 0; lane < lane_count; lane += ASSAY_LANES)
        vu32_store(lanes + lane, vu32_splat(bits));
}

static uint32_t default_component(const raster_attribute *attribute, uint32_t component) {
    if (component < 3)
        return 0;
    return attribute->integer ? 1 : assay_float_bits(1.0f);
}

static bool is_in_range(const fetch *from, uint32_t element) {
    const size_t size = from->attribute->size;
    return size >= from->size && (uint64_t)element * from->attribute->stride <= size - from->size;
}

/// Whether every element is in range, in whole words, and at an offset that fits a gather.
static bool can_gather(const fetch *from) {
    const size_t size = ASSAY_MIN(from->attribute->size, (size_t)INT32_MAX);
    if (from->size % sizeof(uint32_t) != 0 || size < from->size)
        return false;
    const uint32_t stride = ASSAY_MAX(from->attribute->stride, 1u);
    const vu32 last = vu32_splat((uint32_t)(size - from->size) / stride);
    vi32 beyond = {0};
    for (uint32_t lane = 0; lane < from->lane_count; lane += ASSAY_LANES)
        beyond |= vu32_load(from->elements + lane) > last;
    return vi32_mask_bits(beyond) == 0;
}

/// Reads elements of `word_count` words, with the widest loads that stay inside them.
ASSAY_INLINE void gather_words(const fetch *from, size_t word_count, raster_scalar *const to[4]) {
    const uint8_t *base = from->attribute->data;
    const uint32_t *elements = from->elements;
    const uint32_t stride = from->attribute->stride, lane_count = from->lane_count;
    for (uint32_t lane = 0; lane < lane_count; lane += ASSAY_LANES) {
        const vi32 offsets = (vi32)(vu32_load(elements + lane) * stride);
        vu32 words[MAX_ELEMENT_WORDS];
        if (word_count == 4)
            raster_gather_blocks(base, offsets, words);
        if (word_count == 2 || word_count == 3) {
            const raster_word_pair pair = raster_gather_pairs(base, offsets);
            words[0] = pair.first;
            words[1] = pair.second;
        }
        if (word_count % 2 == 1)
            words[word_count - 1] =
                raster_gather(base + (word_count - 1) * sizeof(uint32_t), offsets);
        RASTER_UNROLL
        for (size_t word = 0; word < word_count; word++)
            vu32_store(to[word] + lane, words[word]);
    }
}

static void gather_elements(const fetch *from, raster_scalar *const to[4]) {
    switch (from->size / sizeof(uint32_t)) {
    case 1: gather_words(from, 1, to); break;
    case 2: gather_words(from, 2, to); break;
    case 3: gather_words(from, 3, to); break;
    default: gather_words(from, 4, to); break;
    }
}

/// The careful way, which reads no byte that is not an element's.
static void copy_word(const fetch *from, uint32_t word, raster_scalar *lanes) {
    const size_t start = word * sizeof(uint32_t);
    const size_t size = ASSAY_MIN(from->size - start, sizeof(uint32_t));
    const uint8_t *data = from->attribute->data;
    for (uint32_t lane = 0; lane < from->lane_count; lane++) {
        const size_t offset = (size_t)from->elements[lane] * from->attribute->stride + start;
        uint32_t bits = 0;
        if (is_in_range(from, from->elements[lane]))
            for (size_t byte = 0; byte < size; byte++)
                bits |= (uint32_t)data[offset + byte] << (8 * byte);
        lanes[lane].u = bits;
    }
}

static vf32 unsigned_to_float(vu32 value) {
    return vf32_from_int((vi32)(value >> 16)) * 65536.0f + vf32_from_int((vi32)(value & 0xffff));
}

/// Decodes the component at bit `shift` of each word.
static void decode(const fetch *from, const raster_scalar *words, uint32_t shift,
                   raster_scalar *lanes) {
    const raster_attribute attribute = *from->attribute;
    const bool is_signed = encodings[attribute.type].is_signed;
    const uint32_t bits = ASSAY_MIN(encodings[attribute.type].bits, 32 - shift);
    float divisor = attribute.normalized ? (float)(UINT32_MAX >> (32 - bits + is_signed)) : 1.0f;
    if (attribute.type == RASTER_ATTRIBUTE_FIXED)
        divisor = 65536.0f;
    const bool limits = attribute.normalized && attribute.type != RASTER_ATTRIBUTE_FIXED;
    const vf32 lowest = vf32_splat(limits ? -1.0f : -__builtin_inff());

    for (uint32_t lane = 0, end = from->lane_count; lane < end; lane += ASSAY_LANES) {
        const vu32 top = vu32_load(words + lane) << (32 - bits - shift);
        const vi32 field = is_signed ? (vi32)top >> (32 - bits) : (vi32)(top >> (32 - bits));
        if (attribute.integer || attribute.type == RASTER_ATTRIBUTE_HALF) {
            vi32_store(lanes + lane, field);
        } else {
            const vf32 value = attribute.type == RASTER_ATTRIBUTE_UINT32
                                   ? unsigned_to_float((vu32)field)
                                   : vf32_from_int(field);
            vf32_store(lanes + lane, vf32_max(value / divisor, lowest));
        }
    }
    if (attribute.type == RASTER_ATTRIBUTE_HALF)
        for (uint32_t lane = 0; lane < from->lane_count; lane++)
            lanes[lane].f = raster_half_to_float((uint16_t)lanes[lane].u);
}

/// Gives the default value to the lanes whose element is out of range; true if there are any.
static bool replace_missing(const fetch *from) {
    bool missed = false;
    for (uint32_t lane = 0; lane < from->lane_count; lane++) {
        if (is_in_range(from, from->elements[lane]))
            continue;
        missed = true;
        for (uint32_t i = 0; i < 4; i++)
            if (from->registers[i])
                from->registers[i][lane].u = default_component(from->attribute, i);
    }
    return missed;
}

/// False if an element was out of range.
static bool fetch_elements(const fetch *from) {
    const raster_attribute *attribute = from->attribute;
    const bool gathers = can_gather(from);
    const bool is_float = attribute->type == RASTER_ATTRIBUTE_FLOAT;
    _Alignas(64) raster_scalar spare[MAX_ELEMENT_WORDS][RASTER_LANES];
    raster_scalar *words[MAX_ELEMENT_WORDS];
    for (uint32_t word = 0; word < MAX_ELEMENT_WORDS; word++)
        words[word] = is_float && from->registers[word] ? from->registers[word] : spare[word];
    if (gathers)
        gather_elements(from, words);
    for (uint32_t word = 0; !gathers && word * sizeof(uint32_t) < from->size; word++)
        copy_word(from, word, words[word]);

    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t first_bit = i * encodings[attribute->type].bits;
        if (from->registers[i] && i >= attribute->components)
            fill(from->registers[i], from->lane_count, default_component(attribute, i));
        else if (from->registers[i] && !is_float)
            decode(from, words[first_bit / 32], first_bit % 32, from->registers[i]);
    }
    return gathers || !replace_missing(from);
}

static bool fetch_attribute(const fetch *from, const raster_plan *plan) {
    const raster_attribute *attribute = from->attribute;
    if (attribute->type == RASTER_ATTRIBUTE_CONSTANT) {
        for (uint32_t i = 0; i < 4; i++)
            if (from->registers[i])
                fill(from->registers[i], from->lane_count, attribute->constant[i]);
        return true;
    }
    uint32_t divided[RASTER_LANES];
    fetch stored = *from;
    stored.elements = attribute->divisor == 0 ? plan->vertex_ids : plan->instance_ids;
    if (attribute->divisor > 1) {
        for (uint32_t lane = 0; lane < from->lane_count; lane++)
            divided[lane] = plan->instance_ids[lane] / attribute->divisor;
        stored.elements = divided;
    }
    const uint32_t bits = encodings[attribute->type].bits;
    stored.size = bits == PACKED_BITS ? sizeof(uint32_t) : attribute->components * bits / 8;
    return fetch_elements(&stored);
}

void ASSAY_KERNEL(raster_fetch_vertices)(const raster_geometry *geometry,
                                         raster_geometry_worker *worker) {
    const raster_shader_info *info = geometry->pipeline->vertex_info;
    const raster_plan *plan = &worker->plan;
    const uint32_t lane_count = (uint32_t)assay_align_up(plan->lane_count, RASTER_LANE_GROUP);
    raster_scalar *registers = worker->scratch + RASTER_REGISTER_SHADER;

    const raster_port *port = info->inputs, *end = port + info->input_count;
    while (port < end && port->slot < RASTER_INPUT_VERTEX_ID) {
        const uint32_t location = port->slot / 4;
        fetch from = {.attribute = &geometry->draw->attributes[location], .lane_count = lane_count};
        for (; port < end && port->slot / 4 == location; port++)
            from.registers[port->slot % 4] = registers + port->offset;
        if (!fetch_attribute(&from, plan))
            atomic_fetch_or(&geometry->report->attributes_missed, 1u << location);
    }
    for (; port < end; port++)
        memcpy(registers + port->offset,
               port->slot == RASTER_INPUT_VERTEX_ID ? plan->vertex_ids : plan->instance_ids,
               lane_count * sizeof(uint32_t));
}
