// Shaders: a program for each material that they meet, and the uniforms of the engine's includes.
#include "backend/backend.h"
#include "base/text.h"
#include "frame/storage.h"

#include "filter.glsl.h"
#include "frame.glsl.h"
#include "instance.glsl.h"
#include "layer.glsl.h"
#include "mipmaps.glsl.h"
#include "rows.glsl.h"
#include "textures.glsl.h"
#include "transform.glsl.h"
#include "varyings.glsl.h"
#include "view.glsl.h"

#include <stdio.h>

static const assay_shader_include includes[] = {
    {"assay/filter.glsl", filter_glsl},       {"assay/instance.glsl", instance_glsl},
    {"assay/rows.glsl", rows_glsl},           {"assay/textures.glsl", textures_glsl},
    {"assay/transform.glsl", transform_glsl}, {"assay/varyings.glsl", varyings_glsl},
    {"assay/view.glsl", view_glsl},           {"private/layer.glsl", layer_glsl},
    {"assay/frame.glsl", frame_glsl},         {"private/mipmaps.glsl", mipmaps_glsl},
};

/// A program, with the uniforms that every batch sets.
typedef struct compiled {
    assay_program *program;
    assay_uniform_place view, view_projection, texture_layouts;
} compiled;

/// What a batch asks of its program. Most have one texture without mipmaps, and they get a program
/// with no choice of sampler or of level to make.
typedef struct sampling {
    uint32_t slots;
    bool mipmapped_frames;
} sampling;

/// The programs for one material.
typedef struct variant {
    assay_material material;
    compiled programs[2][2]; ///< by whether there are several slots, and mipmapped frames
    bool is_read;            ///< its vertex source has been looked at, and `sets_frames` is known
    bool sets_frames;
} variant;

/// How a texture's mipmaps are used, as mipmaps.glsl takes it.
typedef enum mipmap_use {
    NO_MIPMAPS,
    NEAREST_LEVEL,
    BETWEEN_LEVELS,
} mipmap_use;

struct assay_shader {
    assay_backend *backend;
    assay_shader_desc desc;
    ASSAY_ARRAY(variant) variants; ///< for no material, and then by the material's index
    uint32_t epoch;                ///< of the programs' context
    uint64_t layout; ///< the registry's revision when the materials were last found alive
};

assay_status assay_shader_create(assay_backend *backend, const assay_shader_desc *desc,
                                 assay_shader **shader) {
    *shader = ASSAY_NEW(assay_shader);
    if (!*shader)
        return assay_fail_memory(backend->error);
    **shader = (assay_shader){backend, *desc};
    return ASSAY_OK;
}

static void drop_variant(variant *dropped) {
    for (int i = 0; i < 4; i++)
        assay_program_destroy(dropped->programs[i / 2][i % 2].program);
    *dropped = (variant){0};
}

void assay_shader_destroy(assay_shader *shader) {
    if (!shader)
        return;
    for (size_t i = 0; i < shader->variants.count; i++)
        drop_variant(&shader->variants.items[i]);
    ASSAY_ARRAY_FREE(&shader->variants);
    assay_free(shader);
}

/// Drops the programs of a lost context, and those of destroyed materials.
static void prune(assay_shader *shader) {
    const assay_resources *resources = shader->backend->resources;
    const uint32_t epoch = assay_device_epoch(resources->device);
    if (shader->epoch == epoch && shader->layout == resources->revision.layout)
        return;
    for (size_t i = 0; i < shader->variants.count; i++) {
        variant *each = &shader->variants.items[i];
        if (shader->epoch != epoch ||
            (each->material.id && !assay_material_query(resources, each->material)))
            drop_variant(each);
    }
    shader->epoch = epoch;
    shader->layout = resources->revision.layout;
}

static void assign_units(assay_program *program, const assay_material_desc *material) {
    float units[ASSAY_MAX_TEXTURE_SLOTS];
    for (int i = 0; i < ASSAY_MAX_TEXTURE_SLOTS; i++)
        units[i] = (float)i;
    assay_program_use(program);
    assay_program_set(program, "assay_u_textures", units, ASSAY_MAX_TEXTURE_SLOTS);
    assay_program_set_scalar(program, "assay_u_transforms", ASSAY_TRANSFORM_UNIT);
    assay_program_set_scalar(program, "assay_u_tints", ASSAY_TINT_UNIT);
    for (int i = 0; material && i < ASSAY_MAX_MATERIAL_TEXTURES && material->textures[i].name; i++)
        assay_program_set_scalar(program, material->textures[i].name,
                                 (float)(ASSAY_FIRST_RESERVED_UNIT + i));
}

static const char *vertex_source(const assay_shader *shader, const assay_material_desc *material) {
    return material && material->vertex_source ? material->vertex_source
                                               : shader->desc.vertex_source;
}

/// The fragment stage reads a frame only if the vertex stage, which may be anyone's, sets one.
static bool sets_frames(const assay_shader *shader, const assay_material_desc *material) {
    const char *source = vertex_source(shader, material);
    return source && strstr(source, "assay/frame.glsl");
}

static assay_status compile(const assay_shader *shader, const assay_material_desc *material,
                            sampling wanted, compiled *made) {
    const assay_backend *backend = shader->backend;
    const assay_shader_desc *own = &shader->desc;
    char *preamble = assay_format(
        "#define ASSAY_TEXTURE_SLOTS %u\n#define ASSAY_ROW_LINE_SHIFT %u\n%s%s%s%s", wanted.slots,
        assay_row_line_shift(backend),
        backend->options.alternate_row_packing ? "#define ASSAY_ALTERNATE_PACKING\n" : "",
        sets_frames(shader, material) ? "#define ASSAY_FRAMED\n" : "",
        wanted.mipmapped_frames ? "#define ASSAY_MIPMAPPED\n" : "",
        own->preamble ? own->preamble : "");
    if (!preamble)
        return assay_fail_memory(backend->error);
    char both[ASSAY_ERROR_CAPACITY];
    snprintf(both, sizeof both, "%s/%s", own->label ? own->label : "",
             material ? material->label : "");
    const assay_program_desc desc = {
        .label = own->label,
        .vertex_source = vertex_source(shader, material),
        .fragment_source = material && material->fragment_source ? material->fragment_source
                                                                 : own->fragment_source,
        .preamble = preamble,
        .includes = includes,
        .include_count = ASSAY_COUNT(includes),
        .feedback_varyings = own->feedback_varyings,
        .feedback_varying_count = own->feedback_varying_count,
        .debug_label = material && *material->label ? both : NULL,
    };
    assay_program *program;
    const assay_status status = assay_program_create(backend->device, &desc, &program);
    assay_free(preamble);
    if (status == ASSAY_OK) {
        assign_units(program, material);
        *made = (compiled){program, assay_program_find_uniform(program, "assay_u_view"),
                           assay_program_find_uniform(program, "assay_u_view_projection"),
                           assay_program_find_uniform(program, "assay_u_texture_layouts")};
    }
    return material ? assay_fail_within(backend->error, status, "material \"%s\"", material->label)
                    : status;
}

/// NULL if there is no room.
static variant *variant_for(assay_shader *shader, assay_material material) {
    prune(shader);
    const size_t index = material.id ? assay_handle_index(material.id) + 1 : 0;
    if (!ASSAY_RESERVE(&shader->variants, index + 1))
        return NULL;
    while (shader->variants.count <= index)
        shader->variants.items[shader->variants.count++] = (variant){0};
    shader->variants.items[index].material = material;
    return &shader->variants.items[index];
}

static assay_status apply_material(assay_resources *resources, const assay_material_desc *material,
                                   assay_program *program) {
    for (int i = 0; i < ASSAY_MAX_MATERIAL_UNIFORMS && material->uniforms[i].name; i++) {
        const assay_uniform *uniform = &material->uniforms[i];
        assay_program_set(program, uniform->name, uniform->values, ASSAY_COUNT(uniform->values));
    }
    for (uint32_t i = 0; i < ASSAY_MAX_MATERIAL_TEXTURES && material->textures[i].name; i++)
        ASSAY_TRY(assay_texture_bind(resources, material->textures[i].texture,
                                     ASSAY_FIRST_RESERVED_UNIT + i));
    return ASSAY_OK;
}

/// The group matrix joins the view here, and nowhere else, so live and replayed draws are equal.
static void apply_view(const assay_pass *pass, assay_affine group, const compiled *to) {
    const assay_affine t = assay_affine_multiply(pass->world_to_pixels, group);
    const float view[] = {t.a,
                          t.b,
                          t.c,
                          t.d, //
                          t.tx,
                          t.ty,
                          (float)pass->origin_x,
                          (float)pass->origin_y, //
                          2 / (float)pass->viewport.width,
                          -2 / (float)pass->viewport.height,
                          0,
                          0};
    assay_program_set_found(to->program, to->view, view, ASSAY_COUNT(view));
    if (!to->view_projection.id)
        return;
    const assay_mat4 to_world = assay_mat4_from_affine(group);
    const assay_mat4 to_clip = assay_mat4_multiply(&pass->view_projection, &to_world);
    assay_program_set_found(to->program, to->view_projection, to_clip.m, ASSAY_COUNT(to_clip.m));
}

static assay_status use(assay_shader *shader, assay_material handle, sampling wanted,
                        assay_affine group, compiled *used) {
    assay_resources *resources = shader->backend->resources;
    const assay_material_entry *entry = handle.id ? assay_material_find(resources, handle) : NULL;
    if (handle.id && !entry)
        return ASSAY_ERROR_HANDLE;
    const assay_material_desc *material = entry ? &entry->info.desc : NULL;
    variant *programs = variant_for(shader, handle);
    if (!programs)
        return assay_fail_memory(resources->error);
    if (!programs->is_read)
        programs->sets_frames = sets_frames(shader, material);
    programs->is_read = true;
    wanted.mipmapped_frames &= programs->sets_frames;
    compiled *kept = &programs->programs[wanted.slots > 1][wanted.mipmapped_frames];
    if (!kept->program)
        ASSAY_TRY(compile(shader, material, wanted, kept));
    *used = *kept;
    assay_program_use(kept->program);
    const assay_pass *pass = assay_device_pass(resources->device);
    if (pass)
        apply_view(pass, group, kept);
    return material ? apply_material(resources, material, kept->program) : ASSAY_OK;
}

assay_status assay_shader_use(assay_shader *shader, assay_material material,
                              assay_program **program) {
    compiled used;
    ASSAY_TRY(use(shader, material,
                  (sampling){assay_slots_for(shader->desc.texture_slots, material)},
                  assay_affine_identity(), &used));
    *program = used.program;
    return ASSAY_OK;
}

bool assay_batch_has_mipmaps(const assay_resources *resources, const assay_batch *batch) {
    for (uint32_t slot = 0; slot < batch->texture_count; slot++) {
        const assay_texture_info *info = assay_texture_query(resources, batch->textures[slot]);
        if (info && info->desc.mipmaps)
            return true;
    }
    return false;
}

static mipmap_use mipmap_use_of(const assay_texture_desc *texture) {
    if (!texture->mipmaps)
        return NO_MIPMAPS;
    const bool nearest = texture->mipmap_filter == ASSAY_MINIFY_AS_FILTER
                             ? texture->filter == ASSAY_FILTER_NEAREST
                             : texture->mipmap_filter == ASSAY_MINIFY_NEAREST;
    return nearest ? NEAREST_LEVEL : BETWEEN_LEVELS;
}

assay_status assay_shader_use_batch(assay_shader *shader, const assay_batch *batch,
                                    assay_program **program) {
    return assay_shader_use_sampling(
        shader, batch, assay_batch_has_mipmaps(shader->backend->resources, batch), program);
}

assay_status assay_shader_use_sampling(assay_shader *shader, const assay_batch *batch,
                                       bool mipmapped_frames, assay_program **program) {
    assay_resources *resources = shader->backend->resources;
    const uint32_t slots =
        batch->texture_count > 1 ? assay_slots_for(shader->desc.texture_slots, batch->material) : 1;
    compiled used;
    ASSAY_TRY(
        use(shader, batch->material, (sampling){slots, mipmapped_frames}, batch->group, &used));
    *program = used.program;

    float layouts[ASSAY_MAX_TEXTURE_SLOTS][4];
    const uint32_t count = ASSAY_MIN(batch->texture_count, slots);
    for (uint32_t slot = 0; slot < count; slot++) {
        ASSAY_TRY(assay_texture_bind(resources, batch->textures[slot], slot));
        const assay_texture_entry *entry = assay_texture_find(resources, batch->textures[slot]);
        const bool flipped = assay_texture_is_flipped(entry);
        const float layout[] = {(float)entry->info.desc.width, (float)entry->info.desc.height,
                                flipped ? -1 : 1, (float)mipmap_use_of(&entry->info.desc)};
        memcpy(layouts[slot], layout, sizeof layout);
    }
    assay_program_set_found(*program, used.texture_layouts, layouts[0], 4 * count);
    if (batch->storage) {
        assay_row_store_bind(batch->storage->transforms, ASSAY_TRANSFORM_UNIT);
        assay_row_store_bind(batch->storage->tints, ASSAY_TINT_UNIT);
    }
    return ASSAY_OK;
}
