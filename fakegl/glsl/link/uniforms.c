// Links uniforms and uniform blocks: matches the two stages, gives out places, and lists the parts.
//
// A uniform is active if main, or a function that it calls, names it. Every block is active.
#include "glsl/link/linker.h"

enum {
    NAME_BYTES_PER_WORK = 4
};

typedef struct uniform_linker {
    glsl_linker *linker;
    glsl_job *job;
    ASSAY_ARRAY(fakegl_glsl_variable) uniforms;
    ASSAY_ARRAY(fakegl_glsl_location) locations;
    ASSAY_ARRAY(fakegl_glsl_sampler) samplers;
    ASSAY_ARRAY(fakegl_glsl_block) blocks;
} uniform_linker;

/// A uniform, or a part of one, on the way down to what GL lists.
typedef struct part {
    const char *name;
    const glsl_type *type;
    int32_t block_index; ///< -1 in the default block.
    uint32_t first_word; ///< In the default block.
    uint32_t offset;     ///< In any other.
    bool is_row_major;
} part;

#define FORMAT_NAME(in, ...)                                                                       \
    ((const char *)glsl_allocated((in)->job, assay_arena_format(&(in)->job->scratch, __VA_ARGS__)))

static void add_locations(uniform_linker *in, fakegl_glsl_variable *uniform) {
    const uint32_t index = (uint32_t)in->uniforms.count;
    uniform->location = (int32_t)in->locations.count;
    for (uint32_t element = 0; element < uniform->size; element++) {
        GLSL_PUSH(in->job, &in->locations, (fakegl_glsl_location){index, element});
        if (uniform->type.kind == FAKEGL_GLSL_SAMPLER)
            GLSL_PUSH(
                in->job, &in->samplers,
                (fakegl_glsl_sampler){uniform->type.name, uniform->first_word + element, index});
    }
}

static void add_leaf(uniform_linker *in, part leaf) {
    const bool is_array = leaf.type->shape == GLSL_ARRAY;
    fakegl_glsl_variable uniform = glsl_describe(
        in->linker, is_array ? FORMAT_NAME(in, "%s[0]", leaf.name) : leaf.name, leaf.type);
    uniform.block_index = leaf.block_index;
    if (leaf.block_index >= 0) {
        uniform.offset = (int32_t)leaf.offset;
        uniform.array_stride =
            is_array ? (int32_t)glsl_block_stride(leaf.type, leaf.is_row_major) : 0;
        uniform.matrix_stride = uniform.type.columns > 1 ? 4 * sizeof(float) : 0;
        uniform.is_row_major = leaf.is_row_major;
    } else {
        uniform.first_word = leaf.first_word;
        if (strncmp(leaf.name, "gl_", 3) != 0)
            add_locations(in, &uniform);
    }
    GLSL_PUSH(in->job, &in->uniforms, uniform);
}

static void add_leaves(uniform_linker *in, part whole) {
    glsl_charge(in->job, 1 + strlen(whole.name) / NAME_BYTES_PER_WORK);
    if (!(whole.type->contents & GLSL_STRUCTURES)) {
        add_leaf(in, whole);
        return;
    }
    for (uint32_t i = 0; i < whole.type->length; i++) {
        part inner = whole;
        inner.type = glsl_part(whole.type, i);
        inner.first_word += glsl_first_scalar(whole.type, i);
        inner.offset += glsl_block_offset(whole.type, i, &inner.is_row_major);
        inner.name = whole.type->shape == GLSL_ARRAY
                         ? FORMAT_NAME(in, "%s[%u]", whole.name, i)
                         : FORMAT_NAME(in, "%s%s%s", whole.name, *whole.name ? "." : "",
                                       whole.type->members[i].name);
        add_leaves(in, inner);
    }
}

static void check_limits(glsl_linker *linker, raster_stage stage) {
    const fakegl_limits *limits = linker->limits;
    const char *name = glsl_stage_name(stage);
    const int64_t vectors = stage == RASTER_STAGE_VERTEX ? limits->vertex_uniform_vectors
                                                         : limits->fragment_uniform_vectors;
    int64_t scalars = 0, samplers = 0, blocks = 0;
    GLSL_FOR_EACH_GLOBAL(uniform, &linker->stages[stage], GLSL_UNIFORM) {
        scalars += uniform->is_active ? uniform->type->scalar_count : 0;
        samplers += uniform->is_active ? uniform->type->sampler_count : 0;
    }
    GLSL_FOR_EACH_GLOBAL(block, &linker->stages[stage], GLSL_BLOCK) {
        blocks += glsl_element_count(block->type);
    }
    if (samplers > limits->stage_samplers)
        glsl_refuse(&linker->job, "the %s shader uses more than %d samplers", name,
                    limits->stage_samplers);
    if (scalars - samplers > 4 * vectors)
        glsl_refuse(&linker->job, "the %s shader's uniforms do not fit in %d vectors", name,
                    (int)vectors);
    if (blocks > limits->stage_uniform_blocks)
        glsl_refuse(&linker->job, "the %s shader has more than %d uniform blocks", name,
                    limits->stage_uniform_blocks);
}

/// The name by which the stages know a uniform or a block.
static const char *name_of(const glsl_variable *global) {
    return global->storage == GLSL_BLOCK ? glsl_without_array(global->type)->name : global->name;
}

/// The members of a block without a name are uniforms of the whole program, as those outside are.
static void check_member_names(glsl_linker *linker, const glsl_variable *block,
                               const glsl_unit *other) {
    for (uint32_t i = 0; !*block->name && i < block->type->length; i++) {
        const char *name = block->type->members[i].name;
        const glsl_variable *rival = glsl_find_global(other, name);
        const bool is_member = rival && rival->storage == GLSL_BLOCK && !*rival->name;
        if (is_member ? strcmp(name_of(rival), name_of(block)) != 0
                      : rival && rival->storage == GLSL_UNIFORM)
            glsl_refuse(&linker->job, "the uniform '%s' is in the block '%s' in only one shader",
                        name, name_of(block));
    }
}

static void check_agreement(glsl_linker *linker, const glsl_variable *a, const glsl_variable *b) {
    if (a->type->signature != b->type->signature || !*a->name != !*b->name)
        glsl_refuse(&linker->job, "the shaders declare the uniform '%s' differently", name_of(a));
    const bool may_differ = a->storage == GLSL_BLOCK ||
                            (!(a->is_active && b->is_active) &&
                             glsl_allows(linker->language, GLSL_RULE_UNMATCHED_IDLE_PRECISION));
    if (!may_differ && (a->precision != b->precision || a->type->precisions != b->type->precisions))
        glsl_refuse(&linker->job, "the shaders disagree on the precision of the uniform '%s'",
                    a->name);
}

/// Adds a uniform, and gives its first word.
static uint32_t add_uniform(uniform_linker *in, const glsl_variable *uniform) {
    fakegl_glsl_program *program = &in->linker->program;
    const part whole = {uniform->name, uniform->type, -1, program->default_block_words};
    if (uniform->is_built_in)
        program->depth_range_word = (int32_t)whole.first_word;
    program->default_block_words += whole.type->scalar_count;
    add_leaves(in, whole);
    return whole.first_word;
}

/// Adds a block, or each of an array of them, which all list the same uniforms. Gives the
/// rasterizer's number for the first.
static uint32_t add_blocks(uniform_linker *in, const glsl_variable *block,
                           const bool is_active[GLSL_STAGE_COUNT]) {
    const GLint size_limit = in->linker->limits->uniform_block_size;
    const part whole = {*block->name ? name_of(block) : "", glsl_without_array(block->type),
                        (int32_t)in->blocks.count};
    if (whole.type->sizes[false] > (uint32_t)size_limit)
        glsl_refuse(in->job, "the uniform block '%s' is larger than %d bytes", name_of(block),
                    size_limit);

    const uint32_t first = (uint32_t)in->uniforms.count;
    add_leaves(in, whole);
    const uint32_t count = (uint32_t)in->uniforms.count - first;
    uint32_t *indices = GLSL_KEEP(in->job, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = first + i;

    for (uint32_t i = 0; i < glsl_element_count(block->type); i++) {
        const fakegl_glsl_block listed = {
            .name = block->type == whole.type ? GLSL_FORMAT(in->job, "%s", name_of(block))
                                              : GLSL_FORMAT(in->job, "%s[%u]", name_of(block), i),
            .data_size = whole.type->sizes[false],
            .uniform_indices = indices,
            .uniform_count = count,
            .in_vertex_shader = is_active[RASTER_STAGE_VERTEX],
            .in_fragment_shader = is_active[RASTER_STAGE_FRAGMENT],
        };
        GLSL_PUSH(in->job, &in->blocks, listed);
    }
    return (uint32_t)whole.block_index + 1;
}

/// Adds a uniform or a block, unless a stage before `first` has it too.
static void add_global(uniform_linker *in, raster_stage first, const glsl_variable *global) {
    const glsl_stage *stages = in->linker->stages;
    const glsl_variable *declared[GLSL_STAGE_COUNT];
    bool is_active[GLSL_STAGE_COUNT], is_ever_active = false;
    for (uint32_t stage = 0; stage < GLSL_STAGE_COUNT; stage++) {
        declared[stage] = glsl_find_in_stage(&stages[stage], global->storage, name_of(global));
        if (declared[stage] && stage < first)
            return;
        if (declared[stage] && stage > first)
            check_agreement(in->linker, global, declared[stage]);
        is_ever_active |= is_active[stage] = declared[stage] && declared[stage]->is_active;
    }
    if (global->storage == GLSL_UNIFORM && !is_ever_active)
        return;
    const uint32_t place =
        global->storage == GLSL_BLOCK ? add_blocks(in, global, is_active) : add_uniform(in, global);
    for (uint32_t stage = 0; stage < GLSL_STAGE_COUNT; stage++)
        if (declared[stage])
            stages[stage].places[declared[stage]->index] = place;
}

static void add_globals(uniform_linker *in, glsl_storage storage) {
    for (uint32_t stage = 0; stage < GLSL_STAGE_COUNT; stage++) {
        GLSL_FOR_EACH_GLOBAL(global, &in->linker->stages[stage], storage) {
            add_global(in, stage, global);
        }
    }
}

void glsl_link_uniforms(glsl_linker *linker) {
    for (uint32_t stage = 0; stage < GLSL_STAGE_COUNT; stage++) {
        check_limits(linker, stage);
        GLSL_FOR_EACH_GLOBAL(block, &linker->stages[stage], GLSL_BLOCK) {
            for (uint32_t other = 0; other < GLSL_STAGE_COUNT; other++)
                check_member_names(linker, block, linker->stages[other].unit);
        }
    }
    uniform_linker in = {linker, &linker->job};
    add_globals(&in, GLSL_UNIFORM);
    add_globals(&in, GLSL_BLOCK);

    fakegl_glsl_program *program = &linker->program;
    program->uniforms.items = GLSL_KEEP_ITEMS(in.job, &in.uniforms);
    program->uniforms.count = (uint32_t)in.uniforms.count;
    program->locations = GLSL_KEEP_ITEMS(in.job, &in.locations);
    program->location_count = (uint32_t)in.locations.count;
    program->samplers = GLSL_KEEP_ITEMS(in.job, &in.samplers);
    program->sampler_count = (uint32_t)in.samplers.count;
    program->blocks = GLSL_KEEP_ITEMS(in.job, &in.blocks);
    program->block_count = (uint32_t)in.blocks.count;
}
