// Checks of how the samples follow the kit's texture.
#include "rig.h"

#include "assay/sprite.h"

enum {
    SIDE = ASSAY_KIT_TEXTURE_SIDE
};

/// The samples' plain pictures, and which of them show the kit's texture.
typedef struct gallery {
    assay_rig *rig;
    assay_picture plain[ASSAY_MAX_SAMPLES];
    bool is_textured[ASSAY_MAX_SAMPLES];
    assay_revision revisions[ASSAY_MAX_SAMPLES]; ///< before the texture was repainted
} gallery;

/// A material's own textures are sampled as they are stored, and have a revision of their own.
static bool is_in_material(const assay_rig *rig, const assay_drawable *sample) {
    const assay_material_info *info = assay_material_query(rig->resources, sample->material);
    for (size_t i = 0; info && i < ASSAY_MAX_MATERIAL_TEXTURES; i++) {
        if (info->desc.textures[i].texture.id == rig->kit.texture.id)
            return true;
    }
    return false;
}

static assay_status open_gallery(assay_trial *trial, gallery **opened) {
    gallery *all = *opened = ASSAY_NEW(gallery);
    if (!all)
        return ASSAY_ERROR_MEMORY;
    ASSAY_TRY(assay_rig_open_stripped(trial, &all->rig));
    assay_rig *rig = all->rig;
    assay_picture repainted;
    bool any = false;
    for (uint32_t i = 0; i < rig->sample_count; i++) {
        assay_trial_stage(trial, "sample %u", i);
        ASSAY_TRY(assay_rig_draw_plain(rig, rig->samples[i], &all->plain[i]));
        all->revisions[i] = assay_drawable_revision(rig->samples[i], rig->resources);
        assay_kit_texels texels = assay_kit_coloring(3);
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++)
                texels.rows[y][x].a /= 2;
        ASSAY_TRY(assay_rig_paint_texture(rig, texels));
        ASSAY_TRY(assay_rig_draw_plain(rig, rig->samples[i], &repainted));
        ASSAY_TRY(assay_rig_paint_texture(rig, assay_kit_coloring(0)));
        all->is_textured[i] = !assay_picture_equal(&all->plain[i], &repainted) &&
                              !is_in_material(rig, rig->samples[i]);
        any |= all->is_textured[i];
    }
    return any ? ASSAY_OK : assay_trial_skip(trial, "no sample shows the kit's texture");
}

static assay_status require_plain(const gallery *all, const char *how) {
    assay_rig *rig = all->rig;
    assay_picture actual;
    for (uint32_t i = 0; i < rig->sample_count; i++) {
        if (!all->is_textured[i] || !assay_rig_turn_to(rig, i))
            continue;
        assay_trial_stage(rig->trial, "sample %u, with the same image %s", i, how);
        ASSAY_TRY(assay_rig_draw_plain(rig, rig->samples[i], &actual));
        ASSAY_TRY(assay_trial_near(rig->trial, &all->plain[i], &actual, "the plain one"));
    }
    return ASSAY_OK;
}

/// Draws the kit's texture to a target, whose rows GL keeps from the bottom up.
static assay_status copy_to_target(assay_rig *rig, assay_texture *copy) {
    assay_shot shot = {0};
    const assay_sprite sprite = {{&assay_sprite_class}, rig->kit.texture};
    ASSAY_TRY(assay_target_create(rig->resources, &(assay_target_desc){"samples", SIDE, SIDE},
                                  &shot.view.target));
    *copy = assay_target_texture(rig->resources, shot.view.target);
    return assay_rig_draw_one(rig, &sprite.drawable, assay_placement_at(0, 0), shot, NULL);
}

static assay_status texture_orientation(assay_trial *trial) {
    gallery *all;
    assay_texture copy;
    ASSAY_TRY(open_gallery(trial, &all));
    assay_rig *rig = all->rig;
    ASSAY_TRY(copy_to_target(rig, &copy));

    const assay_kit_texels upright = assay_kit_coloring(0);
    assay_kit_texels reversed;
    for (int y = 0; y < SIDE; y++)
        memcpy(reversed.rows[y], upright.rows[SIDE - 1 - y], sizeof reversed.rows[y]);
    ASSAY_TRY(assay_rig_paint_texture(rig, reversed));
    ASSAY_TRY(assay_texture_set_flip_y(rig->resources, rig->kit.texture, true));
    ASSAY_TRY(require_plain(all, "stored upside down, and shown by `flip_y`"));

    ASSAY_TRY(assay_rig_remake_samples(rig, copy));
    assay_rig_strip_materials(rig);
    return require_plain(all, "in a render target");
}

static assay_status revision(assay_trial *trial) {
    gallery *all;
    ASSAY_TRY(open_gallery(trial, &all));
    assay_rig *rig = all->rig;
    for (uint32_t i = 0; i < rig->sample_count; i++) {
        if (!all->is_textured[i])
            continue;
        assay_trial_stage(trial, "sample %u", i);
        const assay_revision repainted = assay_drawable_revision(rig->samples[i], rig->resources);
        if (repainted.layout == UINT64_MAX)
            return assay_trial_fail(trial, "it says that one of its resources is gone");
        if (repainted.content != UINT64_MAX && repainted.content <= all->revisions[i].content)
            return assay_trial_fail(trial, "its texture was repainted, but `content` stayed");
        ASSAY_TRY(assay_texture_resize(rig->resources, rig->kit.texture, SIDE + 1, SIDE));
        const assay_revision resized = assay_drawable_revision(rig->samples[i], rig->resources);
        if (resized.layout <= repainted.layout)
            return assay_trial_fail(trial, "its texture was resized, but `layout` stayed");
        ASSAY_TRY(assay_texture_resize(rig->resources, rig->kit.texture, SIDE, SIDE));
    }
    return ASSAY_OK;
}

const assay_checker assay_texture_checks[] = {
    {{"texture-orientation",
      "A texture with `flip_y`, or a render target, is shown the right way up.",
      "Texture coordinates do not go through assay_uv or assay_texel_uv."},
     texture_orientation,
     ASSAY_PROPERTY_TEXTURE_ORIENTATION},
    {{"revision", "A drawable's revision follows the textures that it shows.",
      "The class's `revision` leaves a texture out, so cached pictures and bounds go stale."},
     revision},
    {{0}},
};
