// Drawable classes: their methods, inherited up the chain of parents.
#include "resources/registry.h"

/// Moves `type` to the nearest class that has `method`, or to NULL.
#define INHERIT(type, method)                                                                      \
    while ((type) && !(type)->method)                                                              \
    (type) = (type)->parent

const char *assay_blend_name(assay_blend blend) {
    static const char *const names[] = {
        "normal",     "add",       "subtract",    "multiply",   "screen",     "overlay",
        "darken",     "lighten",   "color-dodge", "color-burn", "hard-light", "soft-light",
        "difference", "exclusion", "hue",         "saturation", "color",      "luminosity"};
    _Static_assert(ASSAY_COUNT(names) == ASSAY_BLEND_LUMINOSITY + 1, "a name for each mode");
    return (size_t)blend < ASSAY_COUNT(names) ? names[blend] : NULL;
}

bool assay_drawable_class_is(const assay_drawable_class *type,
                             const assay_drawable_class *ancestor) {
    while (type && type != ancestor)
        type = type->parent;
    return type != NULL;
}

bool assay_drawable_bounds(const assay_drawable *drawable, const assay_resources *resources,
                           assay_bounds *bounds) {
    const assay_drawable_class *type = drawable->type;
    INHERIT(type, bounds);
    if (!type)
        return false;
    *bounds = type->bounds(drawable, resources);
    const assay_material_info *material = assay_material_query(resources, drawable->material);
    if (!material || !material->desc.vertex_source)
        return true;
    const float padding = material->desc.padding;
    *bounds = (assay_bounds){bounds->min_x - padding, bounds->min_y - padding,
                             bounds->max_x + padding, bounds->max_y + padding};
    return padding > 0;
}

bool assay_drawable_contains(const assay_drawable *drawable, const assay_resources *resources,
                             assay_vec2 point) {
    const assay_drawable_class *type = drawable->type;
    INHERIT(type, contains);
    if (type)
        return type->contains(drawable, resources, point);
    type = drawable->type;
    INHERIT(type, bounds);
    const assay_bounds bounds = type ? type->bounds(drawable, resources) : assay_bounds_empty();
    return bounds.min_x <= point.x && point.x < bounds.max_x && bounds.min_y <= point.y &&
           point.y < bounds.max_y;
}

assay_revision assay_drawable_revision(const assay_drawable *drawable,
                                       const assay_resources *resources) {
    const assay_drawable_class *type = drawable->type;
    INHERIT(type, revision);
    return assay_revision_newest(type ? type->revision(drawable, resources) : resources->revision,
                                 assay_material_revision(resources, drawable->material));
}

assay_status assay_drawable_copy(assay_drawable *copy, const assay_drawable *drawable,
                                 assay_error *error) {
    const assay_drawable_class *type = drawable->type;
    if (!type || type->size < sizeof *drawable)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "the drawable has no class, or no size");
    memcpy(copy, drawable, type->size);
    INHERIT(type, retain);
    return type ? type->retain(copy, error) : ASSAY_OK;
}

void assay_drawable_release(assay_drawable *copy) {
    const assay_drawable_class *type = copy->type;
    INHERIT(type, release);
    if (type)
        type->release(copy);
}
