// Links uniforms and uniform blocks: matches the two stages, gives out places, and lists the parts.
//
// A uniform is active if main, or a function that it calls, names it. Every block is active.
#include "glsl/link.h"

typedef struct uniform_linker {
    fakegl_glsl_linker *linker;
    ASSAY_ARRAY(fakegl_glsl_variable) uniforms;
    ASSAY_ARRAY(fakegl_glsl_location) locations;
    ASSAY_ARRAY(fakegl_glsl_sampler) samplers;
    ASSAY_ARRAY(fakegl_glsl_block) blocks;
} uniform_linker;

/// A uniform, or a part of one, on the way down to what GL lists.
typedef struct part {
    const char *name; ///< NULL if there was no memory for it.
    const fakegl_spirv_type *type;
    int32_t block_index; ///< -1 in the default block.
    uint32_t first_word; ///< In the default block.
    uint32_t offset;     ///< In any other.
    bool is_row_major;
} part;

static bool add_locations(uniform_linker *in, const fakegl_glsl_variable *uniform) {
    const uint32_t index = (uint32_t)in->uniforms.count;
    for (uint32_t element = 0; element < uniform->size; element++) {
        const fakegl_glsl_sampler sampler = {uniform->type.name, uniform->first_word + element,
                                             index};
        if (!ASSAY_PUSH(&in->locations, (fakegl_glsl_location){index, element}) ||
            (uniform->type.kind == FAKEGL_GLSL_SAMPLER && !ASSAY_PUSH(&in->samplers, sampler)))
            return false;
    }
    return true;
}

static bool add_leaf(uniform_linker *in, part leaf) {
    const bool is_array = leaf.type->shape == FAKEGL_SPIRV_ARRAY;
    fakegl_glsl_variable uniform = fakegl_glsl_describe(
        assay_arena_format(in->linker->arena, "%s%s", leaf.name, is_array ? "[0]" : ""), leaf.type);
    uniform.block_index = leaf.block_index;
    if (leaf.block_index >= 0) {
        uniform.offset = (int32_t)leaf.offset;
        uniform.array_stride =
            is_array ? (int32_t)fakegl_spirv_stride(leaf.type, leaf.is_row_major) : 0;
        uniform.matrix_stride = uniform.type.columns > 1 ? 4 * sizeof(float) : 0;
        uniform.is_row_major = leaf.is_row_major;
    } else {
        uniform.first_word = leaf.first_word;
        if (strncmp(leaf.name, "gl_", 3) != 0) {
            uniform.location = (int32_t)in->locations.count;
            if (!add_locations(in, &uniform))
                return false;
        }
    }
    return uniform.name && ASSAY_PUSH(&in->uniforms, uniform);
}

/// Lists every leaf of `whole`. False if there is no memory.
static bool add_leaves(uniform_linker *in, part whole) {
    assay_arena *scratch = &in->linker->scratch;
    if (!whole.name)
        return false;
    if (whole.type->basic.name != GL_NONE)
        return add_leaf(in, whole);

    for (uint32_t i = 0; i < whole.type->length; i++) {
        part inner = whole;
        inner.type = fakegl_spirv_part(whole.type, i);
        inner.first_word += fakegl_spirv_first_scalar(whole.type, i);
        if (whole.type->shape == FAKEGL_SPIRV_ARRAY) {
            inner.name = assay_arena_format(scratch, "%s[%u]", whole.name, i);
            inner.offset += i * fakegl_spirv_stride(whole.type, false);
        } else {
            const fakegl_spirv_member *member = &whole.type->members[i];
            inner.name = assay_arena_format(scratch, "%s%s%s", whole.name, *whole.name ? "." : "",
                                            member->name);
            inner.offset += member->offset;
            inner.is_row_major = member->is_row_major;
        }
        if (!add_leaves(in, inner))
            return false;
    }
    return true;
}

/// The samplers among the scalars of a type that fits the default block.
static uint32_t count_samplers(const fakegl_spirv_type *type) {
    const fakegl_spirv_type *element = fakegl_spirv_without_array(type);
    uint32_t count = element->basic.kind == FAKEGL_GLSL_SAMPLER;
    for (uint32_t i = 0; element->members && i < element->length; i++)
        count += count_samplers(element->members[i].type);
    return count * fakegl_spirv_element_count(type);
}

static bool check_limits(fakegl_glsl_linker *linker, raster_stage stage) {
    const bool is_vertex = stage == RASTER_STAGE_VERTEX;
    const char *name = is_vertex ? "vertex" : "fragment";
    const uint32_t vectors = is_vertex ? linker->options->vertex_uniform_vectors
                                       : linker->options->fragment_uniform_vectors;
    const fakegl_spirv_module *module = linker->stages[stage].module;
    uint64_t scalars = 0, samplers = 0, blocks = 0;
    for (uint32_t i = 0; i < module->global_count; i++) {
        const fakegl_spirv_id *global = &module->ids[module->globals[i]];
        if (global->storage == SpvStorageClassUniform)
            blocks += fakegl_spirv_element_count(global->type);
        if (global->storage != SpvStorageClassUniformConstant || !global->is_used)
            continue;
        scalars += global->type->scalar_count;
        if (global->type->scalar_count < FAKEGL_SPIRV_TOO_MANY_SCALARS)
            samplers += count_samplers(global->type);
    }
    if (scalars - samplers > 4 * vectors)
        return fakegl_glsl_refuse(linker, "the %s shader's uniforms do not fit in %u vectors", name,
                                  vectors);
    if (samplers > FAKEGL_GLSL_MAX_STAGE_SAMPLERS)
        return fakegl_glsl_refuse(linker, "the %s shader uses more than %d samplers", name,
                                  FAKEGL_GLSL_MAX_STAGE_SAMPLERS);
    return blocks <= FAKEGL_GLSL_MAX_STAGE_BLOCKS ||
           fakegl_glsl_refuse(linker, "the %s shader has more than %d uniform blocks", name,
                              FAKEGL_GLSL_MAX_STAGE_BLOCKS);
}

/// A global as the two stages declare it; the id is 0 in one that does not.
typedef struct declarations {
    const char *name;
    const fakegl_spirv_id *first;
    uint32_t ids[2];
    bool is_used[2];
} declarations;

static void set_place(const uniform_linker *in, const declarations *global, uint32_t place) {
    for (int stage = 0; stage < 2; stage++)
        in->linker->stages[stage].places[global->ids[stage]] = place;
}

static bool check_agreement(fakegl_glsl_linker *linker, const declarations *global) {
    if (!global->ids[RASTER_STAGE_VERTEX] || !global->ids[RASTER_STAGE_FRAGMENT])
        return true;
    const fakegl_glsl_stage *fragment = &linker->stages[RASTER_STAGE_FRAGMENT];
    const fakegl_spirv_id *a = global->first;
    const fakegl_spirv_id *b = &fragment->module->ids[global->ids[RASTER_STAGE_FRAGMENT]];
    if (!fakegl_spirv_types_match(a->type, b->type) || !*a->name != !*b->name ||
        strcmp(a->signature->orders, b->signature->orders) != 0)
        return fakegl_glsl_refuse(linker, "the shaders declare the uniform '%s' differently",
                                  global->name);

    // GLSL ES 1.00 programs have long got away with a mismatch in a uniform that one stage ignores.
    const bool precision_counts =
        a->storage != SpvStorageClassUniform &&
        (fragment->unit->translation.version >= 300 || (a->is_used && b->is_used));
    return !precision_counts || !strcmp(a->signature->letters, b->signature->letters) ||
           fakegl_glsl_refuse(linker, "the shaders disagree on the precision of the uniform '%s'",
                              global->name);
}

static bool add_uniform(uniform_linker *in, const declarations *global) {
    fakegl_glsl_program *program = in->linker->program;
    if (!global->is_used[RASTER_STAGE_VERTEX] && !global->is_used[RASTER_STAGE_FRAGMENT])
        return true;
    const part whole = {global->name, global->first->type, -1, program->default_block_words};
    if (!strcmp(global->name, "gl_DepthRange"))
        program->depth_range_word = (int32_t)whole.first_word;
    set_place(in, global, whole.first_word);
    program->default_block_words += whole.type->scalar_count;
    return fakegl_glsl_allocated(in->linker, add_leaves(in, whole));
}

/// Adds a block, or each of an array of them. All of those list the same uniforms.
static bool add_blocks(uniform_linker *in, const declarations *global) {
    fakegl_glsl_linker *linker = in->linker;
    const fakegl_spirv_type *declared = global->first->type;
    const part whole = {*global->first->name ? global->name : "",
                        fakegl_spirv_without_array(declared), (int32_t)in->blocks.count};
    if (whole.type->size > linker->options->uniform_block_size)
        return fakegl_glsl_refuse(linker, "the uniform block '%s' is larger than %u bytes",
                                  global->name, linker->options->uniform_block_size);
    set_place(in, global, (uint32_t)in->blocks.count + 1);

    const uint32_t first = (uint32_t)in->uniforms.count;
    if (!fakegl_glsl_allocated(linker, add_leaves(in, whole)))
        return false;
    const uint32_t count = (uint32_t)in->uniforms.count - first;
    uint32_t *indices = ASSAY_ARENA_NEW(linker->arena, uint32_t, count);
    for (uint32_t i = 0; indices && i < count; i++)
        indices[i] = first + i;

    for (uint32_t i = 0; i < fakegl_spirv_element_count(declared); i++) {
        const fakegl_glsl_block block = {
            .name = declared == whole.type
                        ? assay_arena_string(linker->arena, global->name)
                        : assay_arena_format(linker->arena, "%s[%u]", global->name, i),
            .data_size = whole.type->size,
            .uniform_indices = indices,
            .uniform_count = count,
            .in_vertex_shader = global->is_used[RASTER_STAGE_VERTEX],
            .in_fragment_shader = global->is_used[RASTER_STAGE_FRAGMENT],
        };
        if (!fakegl_glsl_allocated(linker, indices && block.name && ASSAY_PUSH(&in->blocks, block)))
            return false;
    }
    return true;
}

/// Adds the globals of one storage class that `stage` is the first to declare.
static bool add_globals(uniform_linker *in, raster_stage stage, SpvStorageClass storage) {
    const fakegl_glsl_stage *stages = in->linker->stages;
    const fakegl_spirv_module *module = stages[stage].module;
    const bool are_blocks = storage == SpvStorageClassUniform;
    for (uint32_t i = 0; i < module->global_count; i++) {
        declarations global = {.first = &module->ids[module->globals[i]]};
        if (global.first->storage != storage)
            continue;
        global.name =
            are_blocks ? fakegl_spirv_without_array(global.first->type)->name : global.first->name;
        for (int each = 0; each < 2; each++) {
            global.ids[each] = each == (int)stage
                                   ? module->globals[i]
                                   : fakegl_glsl_find_global(&stages[each], storage, global.name);
            global.is_used[each] = stages[each].module->ids[global.ids[each]].is_used;
        }
        if (stage == RASTER_STAGE_FRAGMENT && global.ids[RASTER_STAGE_VERTEX])
            continue;
        if (!check_agreement(in->linker, &global) ||
            !(are_blocks ? add_blocks(in, &global) : add_uniform(in, &global)))
            return false;
    }
    return true;
}

static const void *keep(fakegl_glsl_linker *linker, const void *items, size_t count, size_t size) {
    const void *copy = count ? assay_arena_copy(linker->arena, items, count * size) : NULL;
    fakegl_glsl_allocated(linker, copy || !count);
    return copy;
}

#define KEEP(linker, array) keep(linker, (array).items, (array).count, sizeof *(array).items)

static bool publish(const uniform_linker *in) {
    fakegl_glsl_program *program = in->linker->program;
    program->uniforms.items = KEEP(in->linker, in->uniforms);
    program->uniforms.count = (uint32_t)in->uniforms.count;
    program->locations = KEEP(in->linker, in->locations);
    program->location_count = (uint32_t)in->locations.count;
    program->samplers = KEEP(in->linker, in->samplers);
    program->sampler_count = (uint32_t)in->samplers.count;
    program->blocks = KEEP(in->linker, in->blocks);
    program->block_count = (uint32_t)in->blocks.count;
    return !in->linker->is_out_of_memory;
}

bool fakegl_glsl_link_uniforms(fakegl_glsl_linker *linker) {
    uniform_linker in = {.linker = linker};
    const bool is_linked =
        check_limits(linker, RASTER_STAGE_VERTEX) && check_limits(linker, RASTER_STAGE_FRAGMENT) &&
        add_globals(&in, RASTER_STAGE_VERTEX, SpvStorageClassUniformConstant) &&
        add_globals(&in, RASTER_STAGE_FRAGMENT, SpvStorageClassUniformConstant) &&
        add_globals(&in, RASTER_STAGE_VERTEX, SpvStorageClassUniform) &&
        add_globals(&in, RASTER_STAGE_FRAGMENT, SpvStorageClassUniform) && publish(&in);
    ASSAY_ARRAY_FREE(&in.uniforms);
    ASSAY_ARRAY_FREE(&in.locations);
    ASSAY_ARRAY_FREE(&in.samplers);
    ASSAY_ARRAY_FREE(&in.blocks);
    return is_linked;
}
