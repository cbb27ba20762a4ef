// Matches the arguments of a call with the rows of the tables of built-ins.
#include "glsl/check/checker.h"

/// What a call has fixed so far of what the patterns leave open. Zero is not yet fixed.
typedef struct unknowns {
    uint32_t kinds; ///< One of the glsl_contents.
    uint32_t n, n_or_1, v, w;
} unknowns;

static bool fix(uint32_t *unknown, uint32_t value) {
    if (*unknown == 0)
        *unknown = value;
    return *unknown == value;
}

static bool has_choice(glsl_contents kinds) {
    return __builtin_popcount(kinds) > 1;
}

static bool size_fits(glsl_size size, const glsl_type *type, unknowns *fixed) {
    const uint32_t columns = type->basic.columns, rows = type->basic.rows;
    if ((type->shape == GLSL_MATRIX) != (size >= GLSL_SIZE_V_BY_V))
        return false;
    switch (size) {
    case GLSL_SIZE_N: return fix(&fixed->n, rows);
    case GLSL_SIZE_N_OR_1: return fix(&fixed->n_or_1, rows);
    case GLSL_SIZE_V: return rows > 1 && fix(&fixed->v, rows);
    case GLSL_SIZE_W: return rows > 1 && fix(&fixed->w, rows);
    case GLSL_SIZE_V_BY_V: return fix(&fixed->v, columns) && fix(&fixed->v, rows);
    case GLSL_SIZE_V_BY_W: return fix(&fixed->v, columns) && fix(&fixed->w, rows);
    case GLSL_SIZE_W_BY_V: return fix(&fixed->w, columns) && fix(&fixed->v, rows);
    default: return rows == size;
    }
}

static const glsl_type *instantiate(glsl_pattern pattern, const unknowns *fixed) {
    const fakegl_glsl_kind kind =
        (fakegl_glsl_kind)__builtin_ctz(has_choice(pattern.kinds) ? fixed->kinds : pattern.kinds);
    switch (pattern.size) {
    case GLSL_SIZE_N: return glsl_vector_type(kind, fixed->n);
    case GLSL_SIZE_V: return glsl_vector_type(kind, fixed->v);
    case GLSL_SIZE_V_BY_V: return glsl_basic_type(kind, fixed->v, fixed->v);
    case GLSL_SIZE_V_BY_W: return glsl_basic_type(kind, fixed->v, fixed->w);
    case GLSL_SIZE_W_BY_V: return glsl_basic_type(kind, fixed->w, fixed->v);
    default: return glsl_vector_type(kind, pattern.size);
    }
}

static uint32_t parameter_count(const glsl_built_in *built_in) {
    uint32_t count = 0;
    while (count < GLSL_MAX_BUILT_IN_PARAMETERS && built_in->parameters[count].kinds)
        count++;
    return count;
}

const glsl_type *glsl_match_built_in(const glsl_built_in *built_in,
                                     const glsl_type *const *arguments, uint32_t count) {
    unknowns fixed = {0};
    if (count != parameter_count(built_in))
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        const glsl_pattern pattern = built_in->parameters[i];
        if (!glsl_is_made_of(arguments[i], pattern.kinds) ||
            (has_choice(pattern.kinds) && !fix(&fixed.kinds, arguments[i]->contents)) ||
            !size_fits(pattern.size, arguments[i], &fixed))
            return NULL;
    }
    return fixed.n_or_1 <= 1 || fixed.n_or_1 == fixed.n ? instantiate(built_in->result, &fixed)
                                                        : NULL;
}

const glsl_built_in *glsl_find_built_in(const glsl_checker *checker, const glsl_symbol *symbol,
                                        const glsl_type *const *arguments, uint32_t count) {
    for (const glsl_built_in *row = symbol->built_in;
         row < glsl_built_ins + glsl_built_in_count && strcmp(row->name, symbol->word->text) == 0;
         row++)
        if (glsl_offers(checker->language, row->gate, row->stages) &&
            glsl_match_built_in(row, arguments, count))
            return row;
    return NULL;
}

static const char *describe_pattern(glsl_job *job, glsl_pattern pattern) {
    static const char *const letters[] = {"", "I", "U", "B"};
    static const char *const vectors[] = {"vec", "ivec", "uvec", "bvec"};
    const fakegl_glsl_kind kind = (fakegl_glsl_kind)__builtin_ctz(pattern.kinds);
    switch (pattern.size) {
    case GLSL_SIZE_N: return GLSL_FORMAT(job, "gen%sType", letters[kind]);
    case GLSL_SIZE_N_OR_1:
        return GLSL_FORMAT(job, "gen%sType or %s", letters[kind], glsl_vector_type(kind, 1)->name);
    case GLSL_SIZE_V:
    case GLSL_SIZE_W: return has_choice(pattern.kinds) ? "any vector" : vectors[kind];
    default: return pattern.size > GLSL_SIZE_4 ? "mat" : glsl_vector_type(kind, pattern.size)->name;
    }
}

const char *glsl_describe_built_in(glsl_job *job, const glsl_built_in *built_in) {
    const char *list = describe_pattern(job, built_in->parameters[0]);
    for (uint32_t i = 1; i < parameter_count(built_in); i++)
        list = GLSL_FORMAT(job, "%s, %s", list, describe_pattern(job, built_in->parameters[i]));
    return GLSL_FORMAT(job, "(%s)", list);
}

/// The arguments of a call that are yet to be matched.
typedef struct remaining {
    const glsl_type *const *next, *const *end;
} remaining;

static bool take(remaining *rest, fakegl_glsl_kind kind, uint32_t size) {
    const bool fits = rest->next < rest->end && *rest->next == glsl_vector_type(kind, size);
    rest->next += fits;
    return fits;
}

/// A projection divides by the last component, which may come after an unused one.
static bool take_coordinates(remaining *rest, glsl_lookup_form form, glsl_sampling sampling) {
    const uint32_t count = glsl_coordinate_count(sampling) + sampling.is_shadow;
    if (form & GLSL_PROJECTS)
        return take(rest, FAKEGL_GLSL_FLOAT, count + 1) || take(rest, FAKEGL_GLSL_FLOAT, 4);
    return (form & GLSL_MEASURES) ||
           take(rest, form & GLSL_FETCHES ? FAKEGL_GLSL_INT : FAKEGL_GLSL_FLOAT, count);
}

const glsl_type *glsl_match_lookup(const glsl_lookup *lookup, raster_stage stage,
                                   const glsl_type *const *arguments, uint32_t count) {
    if (count == 0 || arguments[0]->shape != GLSL_SAMPLER)
        return NULL;
    const glsl_sampling sampling = arguments[0]->sampling;
    const glsl_sampler_set sampler =
        1 << (sampling.shape + (sampling.is_shadow ? GLSL_SHADOW_SHIFT : 0));
    const glsl_lookup_form form = lookup->form;
    const uint32_t axes = glsl_axis_count(sampling);
    const fakegl_glsl_kind level =
        form & (GLSL_FETCHES | GLSL_MEASURES) ? FAKEGL_GLSL_INT : FAKEGL_GLSL_FLOAT;

    remaining rest = {arguments + 1, arguments + count};
    bool fits = (lookup->samplers & sampler) && take_coordinates(&rest, form, sampling);
    fits = fits && (!(form & GLSL_AT_LEVEL) || take(&rest, level, 1));
    for (int gradient = 0; gradient < 2 && (form & GLSL_BY_GRADIENTS); gradient++)
        fits = fits && take(&rest, FAKEGL_GLSL_FLOAT, axes);
    fits = fits && (!(form & GLSL_WITH_OFFSET) || take(&rest, FAKEGL_GLSL_INT, axes));
    if ((lookup->biased & sampler) && stage == RASTER_STAGE_FRAGMENT)
        take(&rest, FAKEGL_GLSL_FLOAT, 1);
    if (!fits || rest.next < rest.end)
        return NULL;

    if (form & GLSL_MEASURES)
        return glsl_vector_type(FAKEGL_GLSL_INT, sampling.shape == RASTER_TEXTURE_CUBE
                                                     ? 2
                                                     : glsl_coordinate_count(sampling));
    return glsl_vector_type(sampling.texel_kind, sampling.is_shadow ? 1 : 4);
}
