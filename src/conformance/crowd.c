// Gathers crowds.
#include "crowd.h"

#include "assay/random.h"

enum {
    /// Nodes that keep apart lie in a square grid of this side.
    CELLS = 7,
};
_Static_assert(CELLS *CELLS >= ASSAY_CROWD_NODES, "each node has a cell");

/// The samples, as made with each texture.
typedef struct wardrobe {
    assay_drawable *samples[ASSAY_CROWD_TEXTURES][ASSAY_MAX_SAMPLES];
    uint32_t texture_count, sample_count;
} wardrobe;

static assay_status make_texture(assay_rig *rig, uint32_t index, assay_texture *texture) {
    const assay_kit_texels texels = assay_kit_coloring(index);
    const assay_texture_desc desc = {"samples", ASSAY_KIT_TEXTURE_SIDE, ASSAY_KIT_TEXTURE_SIDE,
                                     .pixels = &texels, .flip_y = index % 3 == 1};
    ASSAY_TRY(assay_texture_create(rig->resources, &desc, texture));
    return assay_texture_resize(rig->resources, *texture, ASSAY_KIT_TEXTURE_SIDE + index % 4,
                                ASSAY_KIT_TEXTURE_SIDE + index / 2 % 2);
}

static assay_status fill_wardrobe(assay_rig *rig, const assay_crowd_desc *desc, wardrobe *all) {
    *all = (wardrobe){.texture_count = ASSAY_MAX(desc->texture_count, 1),
                      .sample_count = ASSAY_MAX_SAMPLES};
    assay_texture textures[ASSAY_CROWD_TEXTURES];
    for (uint32_t i = 0; i < all->texture_count; i++)
        ASSAY_TRY(make_texture(rig, i, &textures[i]));
    for (uint32_t i = 0; i < all->texture_count; i++) {
        bool any;
        ASSAY_TRY(assay_rig_remake_samples(rig, textures[i]));
        if (desc->recordable)
            ASSAY_TRY(assay_rig_prefer_recordable(rig, &any));
        memcpy(all->samples[i], rig->samples, sizeof rig->samples);
        all->sample_count = ASSAY_MIN(all->sample_count, rig->sample_count);
    }
    // Samples that are drawn together are held only to what all of them honour.
    for (uint32_t i = 0; i < ASSAY_MAX_SAMPLES; i++) {
        rig->trial->waived |= rig->waivers[i];
        rig->trial->excused |= (uint32_t)((rig->waivers[i] & rig->trial->property) != 0) << i;
    }
    return ASSAY_OK;
}

static uint8_t random_level(assay_random *random, uint32_t least) {
    return (uint8_t)(least + assay_random_below(random, UINT8_MAX + 1 - least));
}

static assay_placement place(assay_random *random, uint32_t index, bool apart) {
    enum {
        MARGIN = 10,
        FAINTEST = 90,
    };
    const float cell = (float)ASSAY_PICTURE_SIDE / CELLS;
    const uint32_t column = index % CELLS, row = index / CELLS;
    assay_vec2 position = {((float)column + 0.5F) * cell, ((float)row + 0.5F) * cell};
    float size = 0.1F;
    if (!apart) {
        position.x = assay_random_range(random, MARGIN, ASSAY_PICTURE_SIDE - MARGIN);
        position.y = assay_random_range(random, MARGIN, ASSAY_PICTURE_SIDE - MARGIN);
        size = assay_random_range(random, 0.4F, 0.9F);
    }
    const float degrees = assay_random_below(random, 2) ? assay_random_range(random, 0, 360) : 0;
    const float mirror = assay_random_below(random, 4) ? 1 : -1;
    assay_placement placement = {
        assay_affine_compose(position, degrees, (assay_vec2){size * mirror, size}),
        .user_data = index};
    placement.tint.r = random_level(random, FAINTEST);
    placement.tint.g = random_level(random, FAINTEST);
    placement.tint.b = random_level(random, FAINTEST);
    placement.tint.a = assay_random_below(random, 2) ? random_level(random, FAINTEST) : UINT8_MAX;
    placement.snap = (assay_snap)assay_random_below(random, ASSAY_SNAP_GEOMETRY + 1);
    return placement;
}

static assay_status copy_with_look(assay_rig *rig, const assay_drawable *sample,
                                   const assay_drawable *look, const assay_drawable **dressed) {
    assay_drawable *copy = assay_allocate(1, sample->type->size);
    if (!copy)
        return ASSAY_ERROR_MEMORY;
    ASSAY_TRY(assay_drawable_copy(copy, sample, &rig->error));
    if (look->blend)
        copy->blend = look->blend;
    if (look->material.id)
        copy->material = look->material;
    *dressed = copy;
    return ASSAY_OK;
}

/// Two coats that differ in their textures alone, or none if the renderer takes no material.
static assay_status make_coats(assay_rig *rig, assay_material coats[2]) {
    static const assay_color colors[] = {{250, 40, 40, 90},
                                         {40, 250, 40, 140},
                                         {40, 40, 250, 60},
                                         {250, 250, 40, 110},
                                         {0, 0, 0, 40}};
    coats[0] = coats[1] = (assay_material){0};
    for (size_t i = 0; i < 2 && assay_trial_honours(rig->trial, ASSAY_PROPERTY_MATERIAL); i++)
        ASSAY_TRY(assay_rig_make_coat(rig, &colors[i], &coats[i]));
    return ASSAY_OK;
}

assay_status assay_crowd_gather(assay_rig *rig, const assay_crowd_desc *desc, assay_crowd *crowd) {
    assay_random random = {desc->seed};
    wardrobe all;
    assay_material coats[2];
    ASSAY_TRY(fill_wardrobe(rig, desc, &all));
    ASSAY_TRY(make_coats(rig, coats));
    const bool apart = !assay_trial_honours(rig->trial, ASSAY_PROPERTY_PAINT_ORDER);
    assay_drawable look = {.material = desc->material};
    uint32_t sample = desc->seed % all.sample_count;
    crowd->replays = true;
    for (uint32_t i = 0; i < ASSAY_CROWD_NODES; i++) {
        // Nodes come in runs, or they would never share a batch; a first long one fills the slots.
        const bool keeps_run = i < desc->texture_count;
        if (!keeps_run && assay_random_below(&random, 2))
            sample = (sample + 1) % all.sample_count;
        if (desc->many_looks && !assay_random_below(&random, 4))
            look.blend = (assay_blend)assay_random_below(&random, ASSAY_BLEND_SCREEN + 1);
        if (desc->many_looks && !assay_random_below(&random, 4))
            look.material = assay_random_below(&random, 2) ? coats[i % 2] : (assay_material){0};
        const uint32_t texture = keeps_run ? i : assay_random_below(&random, all.texture_count);
        ASSAY_TRY(copy_with_look(rig, all.samples[texture][sample], &look, &crowd->drawables[i]));
        bool replays;
        ASSAY_TRY(assay_rig_can_replay(rig, crowd->drawables[i], &replays));
        if (desc->recordable && !replays) {
            crowd->drawables[i] = all.samples[texture][sample];
            ASSAY_TRY(assay_rig_can_replay(rig, crowd->drawables[i], &replays));
        }
        crowd->replays &= replays;
        crowd->placements[i] = place(&random, i, apart);
    }
    return ASSAY_OK;
}

assay_status assay_rig_draw_in_turn(assay_rig *rig, assay_shot shot, assay_picture *picture) {
    const uint32_t count = shot.count;
    shot.count = 1;
    shot.replays = false;
    for (shot.first = 0; shot.first < count; shot.first++) {
        ASSAY_TRY(assay_rig_draw(rig, &shot, shot.first + 1 < count ? NULL : picture));
        shot.keeps_last_picture = true;
    }
    return assay_rig_require_no_findings(rig);
}
