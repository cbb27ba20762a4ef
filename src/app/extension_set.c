// Flattens a selection of extensions, depth first and in post-order, and refuses what clashes.
#include "extension_set.h"

#include "assay/renderer.h"
#include "base/text.h"
#include "scene_file/node_keys.h"

#include <strings.h>

/// The chain of dependents that led to an extension.
typedef struct trail {
    const assay_extension *extension;
    const struct trail *dependent;
} trail;

typedef struct builder {
    assay_extension_set *set;
    assay_error *error;
    ASSAY_ARRAY(const char *) trails; ///< how each of the set's extensions was reached
} builder;

const assay_serializer *assay_extension_set_serializer(const assay_extension_set *set,
                                                       const char *type) {
    for (size_t i = 0; i < set->serializers.count; i++) {
        if (!strcmp(set->serializers.items[i].type, type))
            return &set->serializers.items[i];
    }
    return NULL;
}

const assay_asset_type *assay_extension_set_asset_type(const assay_extension_set *set,
                                                       const char *id) {
    for (size_t i = 0; i < set->asset_types.count; i++) {
        if (!strcmp(set->asset_types.items[i].id, id))
            return &set->asset_types.items[i];
    }
    return NULL;
}

static const assay_asset_type *claimant_of(const assay_extension_set *set, const char *suffix) {
    for (size_t i = 0; i < set->asset_types.count; i++) {
        const assay_asset_type *type = &set->asset_types.items[i];
        for (const char *const *claim = type->suffixes; claim && *claim; claim++) {
            if (!strcasecmp(*claim, suffix))
                return type;
        }
    }
    return NULL;
}

static assay_status add_asset_type(assay_extension_set *set, const assay_asset_type *type,
                                   assay_error *error) {
    if (!type->id || !type->load)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "an asset type needs an id and `load`");
    if (assay_extension_set_asset_type(set, type->id))
        return assay_fail(error, ASSAY_ERROR_CONFLICT, "the asset type '%s' exists already",
                          type->id);
    for (const char *const *suffix = type->suffixes; suffix && *suffix; suffix++) {
        const assay_asset_type *other = claimant_of(set, *suffix);
        if (**suffix != '.')
            return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                              "the suffix '%s' of the asset type '%s' must start with a dot",
                              *suffix, type->id);
        if (other)
            return assay_fail(error, ASSAY_ERROR_CONFLICT,
                              "the asset type '%s' claims '%s', which belongs to '%s'", type->id,
                              *suffix, other->id);
    }
    return ASSAY_PUSH(&set->asset_types, *type) ? ASSAY_OK : assay_fail_memory(error);
}

static assay_status add_serializer(assay_extension_set *set, const assay_serializer *serializer,
                                   assay_error *error) {
    const assay_drawable_class *drawable = serializer->drawable_class;
    if (!serializer->type)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "a serializer needs a type");
    if (assay_extension_set_serializer(set, serializer->type))
        return assay_fail(error, ASSAY_ERROR_CONFLICT, "the node type '%s' exists already",
                          serializer->type);
    if (drawable && drawable->size != serializer->schema.size)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                          "the schema of the node type '%s' has %zu bytes, but its class has %zu",
                          serializer->type, serializer->schema.size, drawable->size);
    for (const assay_field *field = serializer->schema.fields; field && field->key; field++) {
        if (assay_is_shared_node_key(field->key))
            return assay_fail(error, ASSAY_ERROR_CONFLICT,
                              "the node type '%s' claims the key '%s', which every node has",
                              serializer->type, field->key);
    }
    return ASSAY_PUSH(&set->serializers, *serializer) ? ASSAY_OK : assay_fail_memory(error);
}

/// One that lacks a part is left for certification to refuse.
static bool add_specimen(assay_extension_set *set, const assay_specimen *specimen) {
    const assay_renderer_type *type = specimen->binding ? specimen->binding->type : NULL;
    return !type || !type->name || !specimen->make_samples ||
           ASSAY_PUSH(&set->sample_makers,
                      (assay_sample_maker){type->name, specimen->make_samples});
}

static assay_status add_contributions(assay_extension_set *set, const assay_extension *extension,
                                      assay_error *error) {
    for (size_t i = 0; extension->renderers && extension->renderers[i]; i++) {
        if (!ASSAY_PUSH(&set->renderers, *extension->renderers[i]))
            return assay_fail_memory(error);
    }
    for (size_t i = 0; extension->assets && extension->assets[i]; i++)
        ASSAY_TRY(add_asset_type(set, extension->assets[i], error));
    for (size_t i = 0; extension->serializers && extension->serializers[i]; i++)
        ASSAY_TRY(add_serializer(set, extension->serializers[i], error));
    for (size_t i = 0; extension->specimens && extension->specimens[i]; i++) {
        if (!add_specimen(set, extension->specimens[i]))
            return assay_fail_memory(error);
    }
    return ASSAY_OK;
}

/// "a -> b -> c", in the set's arena; or NULL.
static const char *spell(assay_arena *arena, const trail *step) {
    if (!step->dependent)
        return assay_arena_string(arena, step->extension->id);
    const char *before = spell(arena, step->dependent);
    return before ? assay_arena_format(arena, "%s -> %s", before, step->extension->id) : NULL;
}

static assay_status fail_clash(builder *build, const char *id, const char *first,
                               const char *second) {
    if (!first || !second)
        return assay_fail_memory(build->error);
    return assay_fail(build->error, ASSAY_ERROR_CONFLICT,
                      "two different extensions have the id '%s': one is reached by %s, the other "
                      "by %s",
                      id, first, second);
}

static assay_status check_trail(builder *build, const trail *step, const char *path) {
    const assay_extension *extension = step->extension;
    for (const trail *up = step->dependent; up; up = up->dependent) {
        if (up->extension == extension)
            return assay_fail(build->error, ASSAY_ERROR_CONFLICT,
                              "extensions depend on each other in a cycle: %s", path);
        if (!strcmp(up->extension->id, extension->id))
            return fail_clash(build, extension->id, spell(&build->set->arena, up), path);
    }
    return ASSAY_OK;
}

static assay_status visit(builder *build, const assay_extension *extension,
                          const trail *dependent) {
    assay_extension_set *set = build->set;
    if (!extension->id || !*extension->id)
        return assay_fail(build->error, ASSAY_ERROR_ARGUMENT, "an extension%s%s has no id",
                          dependent ? " needed by " : "",
                          dependent ? dependent->extension->id : "");
    const trail step = {extension, dependent};
    const char *path = spell(&set->arena, &step);
    if (!path)
        return assay_fail_memory(build->error);
    for (size_t i = 0; i < set->extensions.count; i++) {
        if (set->extensions.items[i].identity == extension)
            return ASSAY_OK;
        if (!strcmp(set->extensions.items[i].id, extension->id))
            return fail_clash(build, extension->id, build->trails.items[i], path);
    }
    ASSAY_TRY(check_trail(build, &step, path));
    for (size_t i = 0; extension->dependencies && extension->dependencies[i]; i++)
        ASSAY_TRY(visit(build, extension->dependencies[i], &step));

    const assay_active_extension active = {
        .identity = extension,
        .id = assay_arena_string(&set->arena, extension->id),
        .install = extension->install,
        .dispose = extension->dispose,
    };
    if (!active.id || !ASSAY_PUSH(&build->trails, path) || !ASSAY_PUSH(&set->extensions, active))
        return assay_fail_memory(build->error);
    return assay_fail_within(build->error, add_contributions(set, extension, build->error),
                             "extension '%s'", extension->id);
}

assay_status assay_extension_set_build(assay_extension_set *set,
                                       const assay_extension *const *selected, assay_error *error) {
    builder build = {set, error};
    assay_status status = visit(&build, &assay_core_extension, NULL);
    for (size_t i = 0; status == ASSAY_OK && selected && selected[i]; i++)
        status = visit(&build, selected[i], NULL);
    ASSAY_ARRAY_FREE(&build.trails);
    return status;
}

void assay_extension_set_free(assay_extension_set *set) {
    ASSAY_ARRAY_FREE(&set->extensions);
    ASSAY_ARRAY_FREE(&set->renderers);
    ASSAY_ARRAY_FREE(&set->asset_types);
    ASSAY_ARRAY_FREE(&set->serializers);
    ASSAY_ARRAY_FREE(&set->sample_makers);
    assay_arena_free(&set->arena);
}
