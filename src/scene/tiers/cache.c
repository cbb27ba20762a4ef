// Cache as texture: a fragment drawn in its own space to a target, and shown as a sprite.
#include "tiers/visit.h"

// A transparent border, so that a filtered sample fades out at the edge and is not cut.
static const float border_texels = 1;

bool assay_fragment_cache_region(const assay_scene *scene, const scene_fragment *fragment,
                                 assay_bounds *texels) {
    const assay_effects *effects = node_effects(fragment_head(scene, fragment));
    if (!effects->cache || fragment_mixes_blends(scene, fragment))
        return false;
    const float padding =
        assay_filters_padding(scene->resources, effects->filters, effects->filter_count);
    const assay_bounds bounds =
        bounds_grow(source_bounds(&fragment->source), fragment->inner.reach + padding);
    const float scale = cache_resolution(effects);
    *texels = (assay_bounds){floorf(bounds.min_x * scale), floorf(bounds.min_y * scale),
                             ceilf(bounds.max_x * scale), ceilf(bounds.max_y * scale)};
    *texels = bounds_grow(*texels, border_texels);
    const float width = texels->max_x - texels->min_x, height = texels->max_y - texels->min_y;
    return width >= 1 && height >= 1 && width <= ASSAY_MAX_CACHE_SIZE &&
           height <= ASSAY_MAX_CACHE_SIZE;
}

// No drawable uses a cache's target, so a change of its layout need not be followed up.
static void skip_own_layout_change(assay_scene *scene, uint64_t before) {
    if (scene->measured_layout == before)
        scene->measured_layout = assay_resources_revision(scene->resources).layout;
}

void assay_fragment_drop_cache(assay_scene *scene, scene_fragment *fragment) {
    scene_cache *cache = &fragment->cache;
    const uint64_t before = assay_resources_revision(scene->resources).layout;
    assay_target_destroy(scene->resources, cache->target);
    for (size_t index = 0; index < cache->spares.count; index++)
        assay_target_destroy(scene->resources, cache->spares.items[index]);
    ASSAY_ARRAY_FREE(&cache->spares);
    *cache = (scene_cache){0};
    skip_own_layout_change(scene, before);
}

static bool set_target_aside(scene_cache *cache) {
    if (cache->set_aside == cache->spares.count && !ASSAY_PUSH(&cache->spares, (assay_target){0}))
        return false;
    assay_target *spare = &cache->spares.items[cache->set_aside++];
    const assay_target shown = cache->target;
    cache->target = *spare;
    *spare = shown;
    return true;
}

static assay_status size_target(assay_scene *scene, scene_fragment *fragment, uint32_t width,
                                uint32_t height) {
    const uint64_t before = assay_resources_revision(scene->resources).layout;
    assay_target *target = &fragment->cache.target;
    if (target->id) {
        ASSAY_TRY(assay_target_resize(scene->resources, *target, width, height));
    } else {
        const scene_label label = assay_scene_label(scene, fragment->head);
        const assay_target_desc desc = {.label = label.text, .width = width, .height = height};
        ASSAY_TRY(assay_target_create(scene->resources, &desc, target));
    }
    skip_own_layout_change(scene, before);
    return ASSAY_OK;
}

static uint64_t newest_in_effects(const assay_resources *resources, const assay_effects *effects) {
    const uint64_t filters =
        assay_filters_revision(resources, effects->filters, effects->filter_count).content;
    if (!effects->mask_texture.id)
        return filters;
    const assay_texture_info *mask = assay_texture_query(resources, effects->mask_texture);
    return mask && !mask->target.id ? ASSAY_MAX(filters, mask->revision.content) : UINT64_MAX;
}

// The newest content among the resources that the subtree uses; UINT64_MAX if it samples a target.
static assay_status find_newest_content(assay_scene *scene, uint32_t head, uint64_t *newest) {
    ASSAY_TRY(assay_scene_list_dependencies(scene, head));
    *newest = 0;
    for (size_t index = 0; index < scene->search.count; index++) {
        const scene_node *node = &scene->nodes.records[scene->search.items[index]];
        const uint64_t drawn =
            node->drawable ? assay_drawable_revision(node->drawable, scene->resources).content : 0;
        const uint64_t applied =
            node_effects(node) ? newest_in_effects(scene->resources, node_effects(node)) : 0;
        *newest = ASSAY_MAX(*newest, ASSAY_MAX(drawn, applied));
    }
    return ASSAY_OK;
}

static assay_status check_current(assay_scene *scene, scene_fragment *fragment,
                                  const assay_affine *from_world, bool *current) {
    scene_cache *cache = &fragment->cache;
    const bool drawn_now = cache->frame == scene->frame_number;
    // A forced Collect gives the fragment a new revision for each view, with no edit between them.
    const bool unchanged =
        cache->revision == fragment->revision || (drawn_now && cache->edits == scene->edits);
    *current = cache->revision && unchanged &&
               (drawn_now || (!cache->samples_target &&
                              assay_target_stamp(scene->resources, cache->target) == cache->stamp));
    if (fragment->inner.flags & NODE_MASKED)
        *current &=
            cache->edits == scene->edits && transforms_equal(&cache->from_world, from_world);

    const uint64_t content = assay_resources_revision(scene->resources).content;
    if (*current && cache->content != content) {
        uint64_t newest;
        ASSAY_TRY(find_newest_content(scene, fragment->head, &newest));
        *current = newest <= cache->content;
        if (*current)
            cache->content = content;
    }
    return ASSAY_OK;
}

static assay_status redraw(const scene_visit *visit, assay_bounds texels,
                           const assay_affine *from_world) {
    assay_scene *scene = visit->pass->scene;
    scene_fragment *fragment = visit->fragment;
    scene_cache *cache = &fragment->cache;
    const scene_node *head = fragment_head(scene, fragment);
    const float scale = cache_resolution(node_effects(head));
    const int32_t width = (int32_t)(texels.max_x - texels.min_x);
    const int32_t height = (int32_t)(texels.max_y - texels.min_y);
    cache->revision = 0; // void, should anything below fail
    if (cache->shown_frame == scene->frame_number && !set_target_aside(cache))
        return assay_fail_memory(scene->error);
    ASSAY_TRY(size_target(scene, fragment, width, height));

    const assay_view_desc view = {
        .label = head->details->name,
        .target = cache->target,
        .viewport = {0, 0, width, height},
        .world_to_pixels = {scale, 0, 0, scale, -texels.min_x, -texels.min_y},
        .clear = true,
        .stamp = ++cache->stamp,
    };
    scene_pass pass = *visit->pass;
    pass.from_world = *from_world;
    scene_visit inside;
    ASSAY_TRY(assay_pass_begin(&pass, &view, &inside));
    inside.fragment = fragment;
    inside.reporter = visit->reporter;
    inside.depth = visit->depth;
    inside.part = visit->part;
    ASSAY_TRY(assay_visit_filtered(&inside));

    uint64_t newest;
    ASSAY_TRY(find_newest_content(scene, fragment->head, &newest));
    cache->samples_target = newest == UINT64_MAX;
    cache->frame = scene->frame_number;
    cache->revision = fragment->revision;
    cache->content = assay_resources_revision(scene->resources).content;
    cache->edits = scene->edits;
    cache->from_world = *from_world;
    scene->counters.cache_redraws++;
    return ASSAY_OK;
}

assay_status assay_visit_cache(const scene_visit *visit, assay_bounds texels) {
    assay_scene *scene = visit->pass->scene;
    scene_fragment *fragment = visit->fragment;
    assay_affine inverse;
    if (!assay_affine_invert(visit->matrix, &inverse))
        return ASSAY_OK; // it has no area
    const assay_affine from_world = assay_affine_multiply(inverse, visit->pass->from_world);

    if (fragment->cache.shown_frame != scene->frame_number)
        fragment->cache.set_aside = 0;
    bool current;
    ASSAY_TRY(check_current(scene, fragment, &from_world, &current));
    if (current)
        scene->counters.culled_nodes -= fragment->inner.drawables; // they are in the picture
    else
        ASSAY_TRY(redraw(visit, texels, &from_world));
    fragment->cache.shown_frame = scene->frame_number;

    const scene_node *head = fragment_head(scene, fragment);
    const float unit = 1 / cache_resolution(node_effects(head));
    const assay_placement placement = {
        .transform = {unit, 0, 0, unit, texels.min_x * unit, texels.min_y * unit},
        .tint = head->tint,
        .snap = node_snap(head),
    };
    assay_account_open(scene, visit->reporter)->live = true;
    return assay_submit_sprite(
        visit, assay_target_texture(scene->resources, fragment->cache.target), placement);
}
