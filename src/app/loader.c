// Loads each asset once, by the type that claims its suffix.
#include "application.h"

#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

const assay_asset_type *assay_asset_type_for(const assay_application *application,
                                             const char *path) {
    const assay_asset_type *best = NULL;
    size_t longest = 0;
    for (size_t i = 0; i < application->set.asset_types.count; i++) {
        const assay_asset_type *type = &application->set.asset_types.items[i];
        for (const char *const *suffix = type->suffixes; suffix && *suffix; suffix++) {
            if (strlen(*suffix) > longest && assay_has_suffix(path, *suffix)) {
                best = type;
                longest = strlen(*suffix);
            }
        }
    }
    return best;
}

static assay_status choose_type(assay_application *application, const assay_asset_request *request,
                                assay_asset *asset) {
    const char *path = asset->source.path;
    asset->type = request->type ? assay_extension_set_asset_type(&application->set, request->type)
                                : assay_asset_type_for(application, path);
    if (asset->type)
        return ASSAY_OK;
    if (request->type)
        return assay_fail(application->error, ASSAY_ERROR_UNSUPPORTED,
                          "%s: no extension brings the asset type '%s'", path, request->type);
    return assay_fail(application->error, ASSAY_ERROR_UNSUPPORTED,
                      "%s: no extension claims this suffix", path);
}

/// Fills in all that says which asset this is, and spells that as `key`.
static assay_status identify(assay_application *application, const assay_asset_request *request,
                             assay_asset *asset, assay_text *key) {
    char *path = assay_path_beside(request->beside ? request->beside : "", request->path);
    asset->source.path = path ? assay_arena_string(&asset->arena, path) : NULL;
    assay_free(path);
    if (!asset->source.path)
        return assay_fail_memory(application->error);
    ASSAY_TRY(choose_type(application, request, asset));

    char real_path[PATH_MAX];
    if (!realpath(asset->source.path, real_path))
        return assay_fail(application->error,
                          errno == ENOENT ? ASSAY_ERROR_NOT_FOUND : ASSAY_ERROR_IO, "%s: %s",
                          asset->source.path, strerror(errno));
    asset->real_path = assay_arena_string(&asset->arena, real_path);
    assay_text_format(key, "%s\n%s\n", asset->type->id, real_path);
    if (request->options) {
        const size_t size = asset->type->options_size;
        asset->source.options = assay_arena_copy(&asset->arena, request->options, size);
        assay_text_append(key, request->options, size);
    }
    if (!asset->real_path || key->failed || (request->options && !asset->source.options))
        return assay_fail_memory(application->error);
    return ASSAY_OK;
}

static assay_status check_nesting(const assay_asset *asset) {
    uint32_t depth = 0;
    for (const assay_asset *outer = asset->wanted_by; outer; outer = outer->wanted_by) {
        if (outer->type == asset->type && !strcmp(outer->real_path, asset->real_path))
            return assay_fail(asset->source.error, ASSAY_ERROR_CONFLICT, "%s: refers to itself",
                              asset->source.path);
        if (++depth >= ASSAY_MAX_ASSET_DEPTH)
            return assay_fail(asset->source.error, ASSAY_ERROR_LIMIT,
                              "%s: assets refer to each other more than %d deep",
                              asset->source.path, ASSAY_MAX_ASSET_DEPTH);
    }
    return ASSAY_OK;
}

static assay_status read_source(assay_asset *asset) {
    assay_asset_source *source = &asset->source;
    ASSAY_TRY(assay_file_read(source->path, ASSAY_MAX_ASSET_SIZE, &asset->bytes, source->error));
    source->bytes = asset->bytes.items;
    source->size = asset->bytes.count;
    if (asset->type->data == ASSAY_ASSET_JSON) {
        ASSAY_TRY(assay_document_parse(source->application, source->path, source->bytes,
                                       source->size, &asset->document));
        source->json = assay_document_root(asset->document);
    }
    return ASSAY_OK;
}

static assay_status make_resource(assay_loader *loader, assay_asset *asset) {
    const assay_asset_source *source = &asset->source;
    asset->wanted_by = loader->loading;
    ASSAY_TRY(check_nesting(asset));
    ASSAY_TRY(read_source(asset));
    loader->loading = asset;
    const assay_status status = asset->type->load(source, &asset->resource);
    loader->loading = asset->wanted_by;
    asset->wanted_by = NULL;
    if (status == ASSAY_OK ||
        (status == source->error->status &&
         !strncmp(source->error->message, source->path, strlen(source->path))))
        return status;
    return assay_fail_within(source->error, status, "%s", source->path);
}

static void unload(const assay_asset *asset) {
    if (asset->type->unload)
        asset->type->unload(&asset->source, asset->resource);
}

static void free_asset(assay_asset *asset) {
    assay_document_destroy(asset->document);
    ASSAY_ARRAY_FREE(&asset->bytes);
    ASSAY_ARRAY_FREE(&asset->needs);
    assay_arena_free(&asset->arena);
    assay_free(asset);
}

static assay_status load_and_keep(assay_loader *loader, assay_asset *asset, const assay_text *key) {
    ASSAY_TRY(make_resource(loader, asset));
    if (!ASSAY_RESERVE(&loader->assets, loader->assets.count + 1) ||
        !assay_map_put(&loader->by_key, key->data, key->length, loader->assets.count)) {
        unload(asset);
        return assay_fail_memory(asset->source.error);
    }
    loader->assets.items[loader->assets.count++] = asset;
    return ASSAY_OK;
}

assay_status assay_loader_load(assay_application *application, const assay_asset_request *request,
                               const assay_asset **asset) {
    assay_loader *loader = &application->loader;
    if (!request->path || !*request->path)
        return assay_fail(application->error, ASSAY_ERROR_ARGUMENT, "the path is empty");
    assay_asset *fresh = ASSAY_NEW(assay_asset);
    if (!fresh)
        return assay_fail_memory(application->error);
    fresh->source = (assay_asset_source){application, application->resources, application->error};

    assay_text key = {0};
    assay_status status = identify(application, request, fresh, &key);
    const uint64_t *known =
        status == ASSAY_OK ? assay_map_find(&loader->by_key, key.data, key.length) : NULL;
    if (status == ASSAY_OK && !known)
        status = load_and_keep(loader, fresh, &key);
    if (status == ASSAY_OK)
        *asset = known ? loader->assets.items[*known] : fresh;
    if (status != ASSAY_OK || known)
        free_asset(fresh);
    assay_text_free(&key);
    if (status == ASSAY_OK && loader->loading && !ASSAY_PUSH(&loader->loading->needs, *asset))
        return assay_fail_memory(application->error);
    return status;
}

assay_status assay_asset_load(assay_application *application, const assay_asset_request *request,
                              void **resource) {
    const assay_asset *asset = NULL;
    const assay_status status = assay_loader_load(application, request, &asset);
    *resource = asset ? asset->resource : NULL;
    return status;
}

const char *assay_asset_path(const assay_application *application, size_t index) {
    const assay_loader *loader = &application->loader;
    return index < loader->assets.count ? loader->assets.items[index]->source.path : NULL;
}

size_t assay_asset_count(const assay_application *application, const char *type) {
    size_t count = 0;
    for (size_t i = 0; i < application->loader.assets.count; i++)
        count += !strcmp(application->loader.assets.items[i]->type->id, type);
    return count;
}

void *assay_asset_allocate(const assay_asset_source *source, size_t count, size_t size) {
    assay_asset *asset = (assay_asset *)((const char *)source - offsetof(assay_asset, source));
    void *room = assay_arena_allocate(&asset->arena, count, size);
    if (!room)
        assay_fail_memory(source->error);
    return room;
}

const assay_asset *assay_loader_find(const assay_loader *loader, const void *resource) {
    for (size_t i = 0; i < loader->assets.count; i++) {
        if (loader->assets.items[i]->resource == resource)
            return loader->assets.items[i];
    }
    return NULL;
}

const assay_asset *assay_loader_find_texture(const assay_loader *loader, assay_texture texture) {
    for (size_t i = 0; i < loader->assets.count; i++) {
        const assay_asset *asset = loader->assets.items[i];
        if (asset->type->load == assay_texture_asset.load &&
            ((const assay_texture *)asset->resource)->id == texture.id)
            return asset;
    }
    return NULL;
}

void assay_loader_free(assay_loader *loader) {
    while (loader->assets.count) {
        assay_asset *asset = loader->assets.items[--loader->assets.count];
        unload(asset);
        free_asset(asset);
    }
    ASSAY_ARRAY_FREE(&loader->assets);
    assay_map_free(&loader->by_key);
}
