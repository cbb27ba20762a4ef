// What a draw reads, as properties: shaders, vertices, uniforms and textures. Values are taken as
// the shader sees them, so it does not matter in which buffer, at which offset or on which unit
// they are.
#include "observe/draws/state.h"

#include "gl/objects/vertex_array.h"
#include "registry/format.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

enum {
    /// Float attributes up to this many are shown, and others hashed.
    MOST_SHOWN_FLOATS = 16,
    /// Likewise the elements of a uniform array.
    MOST_SHOWN_ELEMENTS = 64,
    /// Indices that name fewer than one in so many of their vertices are followed one by one.
    SPARSE = 4,
    GATHERED_SIZE = 1 << 14,
};

// Shaders

typedef struct stage_key {
    const fakegl_glsl_program *code;
    uintptr_t stage;
} stage_key;

void fakegl_note_sources(fakegl_draw_log *log, const fakegl_program *program) {
    for (uintptr_t stage = 0; program && program->is_linked && stage < 2; stage++) {
        const char *source = program->shaders[stage] ? program->shaders[stage]->source : NULL;
        if (!source)
            continue;
        const uint64_t hash = assay_record_hash_text(source, strlen(source));
        const stage_key key = {program->executable.code, stage};
        log->failed |= !assay_map_put(&log->programs, &key, sizeof key, hash);
        if (assay_map_find(&log->sources, &hash, sizeof hash))
            continue;
        assay_text items = {0};
        assay_record_source(&items, source);
        log->failed |= items.failed;
        fakegl_keep_string(log, &log->sources, &hash, sizeof hash, assay_text_string(&items));
        assay_text_free(&items);
    }
}

static void describe_shaders(fakegl_draw_log *log, const fakegl_glsl_program *code) {
    for (uintptr_t stage = 0; stage < 2; stage++) {
        const stage_key key = {code, stage};
        const uint64_t *hash = assay_map_find(&log->programs, &key, sizeof key);
        log->step.sources[stage] = hash ? *hash : 0;
        assay_record_key(&log->properties, ASSAY_RECORD_PROPERTY,
                         stage == RASTER_STAGE_VERTEX ? "vertex shader" : "fragment shader", NULL);
        assay_record_hash(&log->properties, log->step.sources[stage]);
    }
}

// Vertices

/// Hashes scattered bytes, and keeps them if they are few.
typedef struct hasher {
    uint64_t hash;
    size_t size;
    bool is_partial; ///< `bytes` has only the last of them.
    uint8_t bytes[GATHERED_SIZE];
} hasher;

static void start_hash(hasher *it, uint64_t seed) {
    it->hash = seed;
    it->size = 0;
    it->is_partial = false;
}

static uint64_t hash_so_far(const hasher *it) {
    return XXH3_64bits_withSeed(it->bytes, it->size, it->hash);
}

static void gather(hasher *it, const void *bytes, size_t size) {
    if (it->size + size > sizeof it->bytes) {
        start_hash(it, hash_so_far(it));
        it->is_partial = true;
    }
    memcpy(it->bytes + it->size, bytes, size);
    it->size += size;
}

static uint32_t index_at(const raster_indices *indices, size_t at) {
    uint32_t index = 0;
    memcpy(&index, (const uint8_t *)indices->data + at * indices->width, indices->width);
    return index;
}

static void gather_element(hasher *it, const raster_attribute *array, uint64_t element,
                           size_t size) {
    if (element * array->stride + size <= array->size)
        gather(it, (const uint8_t *)array->data + element * array->stride, size);
}

static void gather_array(hasher *it, const raster_draw_desc *draw, const raster_attribute *array,
                         fakegl_span vertices, size_t size) {
    if (array->divisor)
        vertices = (fakegl_span){0, (draw->instance_count - 1) / array->divisor + 1};
    if (!array->divisor && (vertices.end - vertices.begin) / SPARSE > draw->count) {
        for (size_t at = 0; at < draw->count; at++)
            gather_element(it, array, index_at(&draw->indices, at), size);
        return;
    }
    for (uint64_t element = vertices.begin; element < vertices.end; element++)
        gather_element(it, array, element, size);
}

static void describe_attribute(fakegl_draw_log *log, const fakegl_context *context,
                               const raster_draw_desc *draw, const fakegl_glsl_variable *variable,
                               fakegl_span vertices) {
    hasher it;
    start_hash(&it, 0);
    bool are_floats = true;
    fakegl_step *feedback = NULL;
    for (int32_t at = variable->location; at < variable->location + variable->type.columns; at++) {
        const raster_attribute *array = &draw->attributes[at];
        const fakegl_attribute *bound = &context->vertex_array->attributes[at];
        if (!(context->program->executable.attributes_read >> at & 1))
            continue;
        if (array->type == RASTER_ATTRIBUTE_CONSTANT) {
            gather(&it, array->constant, sizeof array->constant);
            are_floats &= context->attributes[at].type == GL_FLOAT;
            continue;
        }
        const uint32_t layout[] = {array->type, array->components, array->normalized,
                                   array->divisor};
        it.hash = XXH3_64bits_withSeed(layout, sizeof layout, it.hash);
        gather_array(&it, draw, array, vertices, bound->element_size);
        are_floats &= array->type == RASTER_ATTRIBUTE_FLOAT && array->divisor <= 1;
        feedback = feedback ? feedback : fakegl_feedback_step(log, bound->buffer);
    }
    if (it.size == 0)
        return;
    fakegl_step_link(log, feedback, false);
    assay_text *fields = feedback ? &log->remarks : &log->properties;
    assay_record_key(fields, feedback ? ASSAY_RECORD_HINT : ASSAY_RECORD_PROPERTY, "attribute",
                     variable->name);
    float shown[MOST_SHOWN_FLOATS];
    if (are_floats && !it.is_partial && it.size <= sizeof shown)
        assay_record_floats(fields, memcpy(shown, it.bytes, it.size), it.size / sizeof *shown);
    else
        assay_record_hash(fields, hash_so_far(&it));
}

static void add_count(fakegl_draw_log *log, const char *key, uint32_t count) {
    assay_record_key(&log->properties, ASSAY_RECORD_PROPERTY, key, NULL);
    assay_text_format(&log->properties, "%u", count);
}

static void describe_vertices(fakegl_draw_log *log, const fakegl_context *context,
                              const raster_draw_desc *draw) {
    static const char *const modes[] = {"GL_POINTS",      "GL_LINES",     "GL_LINE_LOOP",
                                        "GL_LINE_STRIP",  "GL_TRIANGLES", "GL_TRIANGLE_STRIP",
                                        "GL_TRIANGLE_FAN"};
    assay_record_field(&log->properties, ASSAY_RECORD_PROPERTY, "the mode", modes[draw->topology]);
    add_count(log, "the vertex count", draw->count);
    add_count(log, "the instance count", draw->instance_count);
    fakegl_span vertices = {draw->first, (uint64_t)draw->first + draw->count};
    if (draw->indices.width) {
        vertices = fakegl_index_span(&draw->indices, draw->count);
        hasher it;
        start_hash(&it, 0);
        for (size_t at = 0; at < draw->count; at++) {
            const uint32_t index = index_at(&draw->indices, at);
            const uint32_t relative = index < vertices.end ? index - (uint32_t)vertices.begin : ~0u;
            gather(&it, &relative, sizeof relative);
        }
        assay_record_key(&log->properties, ASSAY_RECORD_PROPERTY, "the indices", NULL);
        assay_record_hash(&log->properties, hash_so_far(&it));
    }
    const fakegl_glsl_variables attributes = context->program->executable.code->attributes;
    for (uint32_t at = 0; at < attributes.count; at++) {
        if (attributes.items[at].location >= 0) {
            describe_attribute(log, context, draw, &attributes.items[at], vertices);
        } else if (strcmp(attributes.items[at].name, "gl_VertexID") == 0) {
            add_count(log, "the first vertex", (uint32_t)vertices.begin);
        }
    }
}

// Uniforms

/// Reads an element of a uniform, column by column. What lies outside its block is 0.
static size_t read_element(const raster_draw_desc *draw, const fakegl_glsl_variable *uniform,
                           size_t element, raster_scalar values[16]) {
    const raster_block *block = &draw->blocks[uniform->block_index + 1];
    const size_t rows = uniform->type.rows, count = rows * uniform->type.columns;
    for (size_t at = 0; at < count; at++) {
        const size_t major = uniform->is_row_major ? at % rows : at / rows,
                     minor = uniform->is_row_major ? at / rows : at % rows;
        const size_t offset =
            uniform->block_index < 0
                ? (uniform->first_word + element * count + at) * sizeof *values
                : (size_t)uniform->offset + element * (size_t)uniform->array_stride +
                      major * (size_t)uniform->matrix_stride + minor * sizeof *values;
        values[at].u = 0;
        if (offset + sizeof *values <= block->size)
            memcpy(&values[at], (const uint8_t *)block->data + offset, sizeof *values);
    }
    return count;
}

static void add_values(assay_text *fields, fakegl_glsl_kind kind, const raster_scalar *values,
                       size_t count) {
    float floats[16];
    if (kind == FAKEGL_GLSL_FLOAT) {
        assay_record_floats(fields, memcpy(floats, values, count * sizeof *floats), count);
        return;
    }
    for (size_t at = 0; at < count; at++) {
        assay_text_add(fields, at > 0 ? ", " : count > 1 ? "(" : "");
        if (kind == FAKEGL_GLSL_BOOL)
            assay_text_add(fields, values[at].u ? "true" : "false");
        else
            assay_text_format(fields, "%" PRId64,
                              kind == FAKEGL_GLSL_INT ? (int64_t)values[at].i : values[at].u);
    }
    assay_text_add(fields, count > 1 ? ")" : "");
}

/// The name of one element of a uniform, which may be no array.
static const char *name_element(const fakegl_glsl_variable *uniform, size_t element,
                                char name[FAKEGL_TEXT_SIZE]) {
    if (element == 0)
        return uniform->name;
    snprintf(name, FAKEGL_TEXT_SIZE, "%.*s[%zu]", (int)(strlen(uniform->name) - strlen("[0]")),
             uniform->name, element);
    return name;
}

static void describe_uniform(fakegl_draw_log *log, const raster_draw_desc *draw,
                             const fakegl_glsl_variable *uniform) {
    raster_scalar values[16];
    char name[FAKEGL_TEXT_SIZE];
    uint64_t rest = 0;
    for (size_t element = 0; element < uniform->size; element++) {
        const size_t count = read_element(draw, uniform, element, values);
        if (element >= MOST_SHOWN_ELEMENTS) {
            rest = XXH3_64bits_withSeed(values, count * sizeof *values, rest);
            continue;
        }
        assay_record_key(&log->properties, ASSAY_RECORD_PROPERTY, "uniform",
                         name_element(uniform, element, name));
        add_values(&log->properties, uniform->type.kind, values, count);
    }
    if (uniform->size <= MOST_SHOWN_ELEMENTS)
        return;
    snprintf(name, sizeof name, "%.*s[%d and on]", (int)(strlen(uniform->name) - strlen("[0]")),
             uniform->name, MOST_SHOWN_ELEMENTS);
    assay_record_key(&log->properties, ASSAY_RECORD_PROPERTY, "uniform", name);
    assay_record_hash(&log->properties, rest);
}

// Textures

/// Links to the steps that drew a texture, and says whether any did.
static bool link_texture(fakegl_draw_log *log, const fakegl_texture *texture) {
    bool is_drawn = false;
    for (int32_t at = 0; at < RASTER_MAX_LEVELS * fakegl_texture_faces(texture); at++) {
        const fakegl_image_note *note = texture->storages[at].note;
        for (size_t writer = 0; note && note->is_drawn && writer < note->writer_count; writer++)
            fakegl_step_link(log, note->writers[writer], false);
        is_drawn |= note && note->is_drawn;
    }
    return is_drawn;
}

static void describe_contents(fakegl_draw_log *log, const fakegl_texture *texture,
                              const raster_texture_view *view) {
    assay_text *fields = &log->properties;
    if (!view->images) {
        assay_text_add(fields, "an incomplete texture");
        return;
    }
    fakegl_storage *first = texture->storages + (view->images - texture->images);
    assay_text_format(fields, "%dx%d", first->image.width, first->image.height);
    if (first->image.layers > 1)
        assay_text_format(fields, "x%d", first->image.layers);
    assay_text_add(fields, " ");
    fakegl_format_enum(fields, first->format->name);
    if (link_texture(log, texture)) {
        assay_text_add(fields, " drawn");
        return;
    }
    uint64_t hash = 0;
    for (int32_t at = 0; at < view->level_count * fakegl_texture_faces(texture); at++)
        hash = XXH3_64bits_withSeed(&(uint64_t){fakegl_hash_of_image(log, first + at)}, sizeof hash,
                                    hash);
    assay_text_add(fields, " ");
    assay_record_hash(fields, hash);
}

static void describe_sampling(assay_text *fields, const raster_sampler_state *state,
                              const fakegl_texture *texture) {
    static const char *const filters[] = {"nearest", "linear"};
    static const char *const mipmaps[] = {"", " with the nearest mipmap", " with mixed mipmaps"};
    static const char *const wraps[] = {"clamp", "repeat", "mirror"};
    assay_text_format(fields, "min %s%s, mag %s, wrap %s %s", filters[state->min_filter],
                      mipmaps[state->mip_filter], filters[state->mag_filter], wraps[state->wrap[0]],
                      wraps[state->wrap[1]]);
    if (texture->shape == RASTER_TEXTURE_3D)
        assay_text_format(fields, " %s", wraps[state->wrap[2]]);
    const float detail[] = {state->min_lod, state->max_lod, state->max_anisotropy};
    if (detail[0] > 0 || detail[1] < RASTER_MAX_LEVELS || detail[2] > 1) {
        assay_text_add(fields, ", levels and anisotropy ");
        assay_record_floats(fields, detail, ASSAY_COUNT(detail));
    }
    if (state->compare) {
        assay_text_add(fields, ", compare ");
        fakegl_format_enum(fields, GL_NEVER + state->compare_set);
    }
    char swizzle[] = "rgba";
    for (size_t at = 0; swizzle[at]; at++)
        swizzle[at] = "rgba01"[texture->parameters[FAKEGL_PARAMETER_SWIZZLE_R + at].i];
    if (strcmp(swizzle, "rgba") != 0)
        assay_text_format(fields, ", swizzle %s", swizzle);
}

static void describe_sampler(fakegl_draw_log *log, const fakegl_context *context,
                             const raster_sampler *sampler, const fakegl_glsl_sampler *slot) {
    const fakegl_executable *executable = &context->program->executable;
    const fakegl_glsl_variable *uniform = &executable->code->uniforms.items[slot->uniform];
    const fakegl_object *texture =
        fakegl_sampled_texture(context, executable->words[slot->word], slot->type);
    char spelled[FAKEGL_TEXT_SIZE];
    const char *name = name_element(uniform, slot->word - uniform->first_word, spelled);
    assay_record_key(&log->properties, ASSAY_RECORD_PROPERTY, "texture", name);
    const size_t links = log->links.count;
    describe_contents(log, (const fakegl_texture *)texture, &sampler->view);
    if (sampler->view.images) {
        assay_record_key(&log->properties, ASSAY_RECORD_PROPERTY, "the sampling of", name);
        describe_sampling(&log->properties, &sampler->state, (const fakegl_texture *)texture);
    }
    if (texture->record.label) {
        assay_record_key(&log->remarks, ASSAY_RECORD_NOTE, "label", name);
        assay_record_text(&log->remarks, fakegl_label_of(texture));
    }
    if (log->links.count == links)
        return;
    assay_record_key(&log->remarks, ASSAY_RECORD_HINT, "the binding of", name);
    fakegl_add_identity(&log->remarks, texture);
}

void fakegl_describe_inputs(fakegl_draw_log *log, const fakegl_context *context,
                            const raster_draw_desc *draw) {
    const fakegl_executable *executable = &context->program->executable;
    const fakegl_glsl_program *code = executable->code;
    describe_shaders(log, code);
    describe_vertices(log, context, draw);
    for (uint32_t at = 0; at < code->uniforms.count; at++) {
        const fakegl_glsl_variable *uniform = &code->uniforms.items[at];
        if (uniform->type.kind != FAKEGL_GLSL_SAMPLER && strncmp(uniform->name, "gl_", 3) != 0)
            describe_uniform(log, draw, uniform);
    }
    for (uint32_t slots = executable->samplers_read; slots; slots &= slots - 1)
        describe_sampler(log, context, draw->samplers[__builtin_ctz(slots)],
                         &code->samplers[__builtin_ctz(slots)]);
}
