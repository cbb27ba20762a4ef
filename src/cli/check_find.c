// Finds the cases of `assay check`: by what files hold, and by the goldens that lie beside them.
#include "check_find.h"

#include "base/map.h"
#include "base/text.h"
#include "formats/json_file.h"

#include <limits.h>
#include <stdlib.h>
#include <strings.h>

typedef struct finder {
    const cli_search *search;
    assay_paths *cases;
    assay_map stems; ///< the real path of each case's stem, and its place in `offered`
    ASSAY_ARRAY(const char *) offered;
    assay_arena strings;
    assay_error *error;
} finder;

/// How surely a file is the one that goldens of its stem were drawn from.
typedef enum likeness {
    LIKE_NOTHING,
    LIKE_JSON,  ///< a scene that has lost its keys
    LIKE_ASSET, ///< a map or a model, which can be checked by itself
    LIKE_SCENE,
} likeness;

/// A stem that has goldens and no scene of the usual kind, and the best file for it so far.
typedef struct orphan {
    const char *path;
    likeness likeness;
} orphan;

/// The search of one folder.
typedef struct survey {
    assay_paths files;
    assay_map scenes; ///< the stems of the scene files
    assay_map stems;  ///< of the orphans, and each one's place
    ASSAY_ARRAY(orphan) orphans;
    ASSAY_ARRAY(const char *) found;
} survey;

size_t cli_stem_length(const char *path) {
    const char *suffix = strrchr(assay_path_name(path), '.');
    return suffix ? (size_t)(suffix - path) : strlen(path);
}

/// Other JSON, such as a sprite sheet, may lie among the scenes. A key in the wrong letter case
/// counts, so that the loader can say what is wrong with it.
static bool has_scene_key(json_t *value) {
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        const char *key = json_object_iter_key(at);
        if (!strcasecmp(key, "size") || !strcasecmp(key, "root") || !strcasecmp(key, "views"))
            return true;
    }
    return false;
}

/// A `*.json` that cannot be parsed is taken for a scene, so that it is reported.
static bool is_scene(const char *path) {
    json_t *value;
    if (assay_json_load(path, &value, NULL) != ASSAY_OK)
        return assay_has_suffix(path, ".json");
    const bool is_one = has_scene_key(value);
    json_decref(value);
    return is_one;
}

static bool can_show(const assay_extension *extension, const char *path) {
    for (const assay_asset_type *const *type = extension->assets; type && *type; type++)
        for (const char *const *suffix = (*type)->suffixes; suffix && *suffix; suffix++)
            if ((*type)->preview && assay_has_suffix(path, *suffix))
                return true;
    return false;
}

static likeness liken(const finder *it, const char *path) {
    for (const assay_extension *const *extension = it->search->extensions; *extension; extension++)
        if (can_show(*extension, path))
            return LIKE_ASSET;
    if (assay_has_suffix(path, ".json"))
        return LIKE_JSON;
    return is_scene(path) ? LIKE_SCENE : LIKE_NOTHING;
}

/// The same for every path to a case's goldens; NULL if memory ran out.
static const char *real_stem(finder *it, const char *path) {
    const char *name = assay_path_name(path);
    const char *folder = assay_arena_format(&it->strings, "%.*s.", (int)(name - path), path);
    char real[PATH_MAX];
    return folder
               ? assay_arena_format(&it->strings, "%s/%.*s", realpath(folder, real) ? real : folder,
                                    (int)cli_stem_length(name), name)
               : NULL;
}

/// A case is named by its path, less any "./", and is listed once however many ways lead to it.
static assay_status offer(finder *it, const char *path, const char *key) {
    while (strncmp(path, "./", 2) == 0)
        path += 1 + strspn(path + 1, "/");
    const char *stem = real_stem(it, path), *name = assay_arena_string(&it->strings, path);
    if (!stem || !name)
        return assay_fail_memory(it->error);
    const uint64_t *earlier = assay_map_find_string(&it->stems, stem);
    const char *rival = earlier ? it->offered.items[*earlier] : NULL;
    if (rival && strcmp(assay_path_name(rival), assay_path_name(name)) != 0)
        return assay_fail(it->error, ASSAY_ERROR_CONFLICT,
                          "%s and %s would share their goldens; rename one", rival, name);
    if (rival)
        return ASSAY_OK;
    if (!assay_map_put_string(&it->stems, stem, it->offered.count) ||
        !ASSAY_PUSH(&it->offered, name))
        return assay_fail_memory(it->error);
    if (!golden_suite_enlist(it->search->suite, name, key))
        return ASSAY_OK;
    char *kept = assay_copy_string(name);
    if (kept && ASSAY_PUSH(it->cases, kept))
        return ASSAY_OK;
    assay_free(kept);
    return assay_fail_memory(it->error);
}

static bool find_scenes(survey *folder) {
    for (size_t at = 0; at < folder->files.count; at++) {
        const char *path = folder->files.items[at];
        if (assay_has_suffix(path, ".json") && golden_file_stem_length(path) == 0 &&
            is_scene(path) &&
            !(assay_map_put(&folder->scenes, path, cli_stem_length(path), 0) &&
              ASSAY_PUSH(&folder->found, path)))
            return false;
    }
    return true;
}

static bool find_orphans(finder *it, survey *folder) {
    for (size_t at = 0; at < folder->files.count; at++) {
        const char *path = folder->files.items[at];
        const size_t length = golden_file_stem_length(path);
        if (length == 0 || assay_map_find(&folder->scenes, path, length) ||
            assay_map_find(&folder->stems, path, length) ||
            !golden_suite_owns(it->search->suite, path))
            continue;
        const orphan lost = {assay_arena_format(&it->strings, "%.*s.json", (int)length, path)};
        if (!lost.path || !assay_map_put(&folder->stems, path, length, folder->orphans.count) ||
            !ASSAY_PUSH(&folder->orphans, lost))
            return false;
    }
    return true;
}

static bool adopt_orphans(const finder *it, survey *folder) {
    for (size_t at = 0; at < folder->files.count; at++) {
        const char *path = folder->files.items[at];
        const uint64_t *place = assay_map_find(&folder->stems, path, cli_stem_length(path));
        const orphan candidate = {path, place ? liken(it, path) : LIKE_NOTHING};
        if (place && candidate.likeness > folder->orphans.items[*place].likeness)
            folder->orphans.items[*place] = candidate;
    }
    for (size_t at = 0; at < folder->orphans.count; at++) {
        const orphan *each = &folder->orphans.items[at];
        if ((each->likeness != LIKE_NOTHING || !it->search->allows_orphans) &&
            !ASSAY_PUSH(&folder->found, each->path))
            return false;
    }
    return true;
}

static assay_status search_folder(finder *it, const char *operand, survey *folder) {
    ASSAY_TRY(assay_folder_list(operand, "", &folder->files, it->error));
    if (!find_scenes(folder) || !find_orphans(it, folder) || !adopt_orphans(it, folder))
        return assay_fail_memory(it->error);
    if (folder->found.count == 0)
        return assay_fail(it->error, ASSAY_ERROR_NOT_FOUND, "%s: there is no scene file in it",
                          operand);
    for (size_t at = 0; at < folder->found.count; at++) {
        const char *path = folder->found.items[at], *below = path + strlen(operand);
        ASSAY_TRY(offer(it, path, below + strspn(below, "/")));
    }
    return ASSAY_OK;
}

static assay_status offer_folder(finder *it, const char *operand) {
    survey folder = {0};
    const assay_status status = search_folder(it, operand, &folder);
    assay_paths_free(&folder.files);
    assay_map_free(&folder.scenes);
    assay_map_free(&folder.stems);
    ASSAY_ARRAY_FREE(&folder.orphans);
    ASSAY_ARRAY_FREE(&folder.found);
    return status;
}

/// The length of the folder that all operands are in, which may differ from job to job.
static size_t shared_folder_length(cli_words operands) {
    const char *first = operands.items[0];
    size_t length = (size_t)(assay_path_name(first) - first);
    for (size_t at = 1; at < operands.count; at++)
        while (length > 0 &&
               (first[length - 1] != '/' || strncmp(first, operands.items[at], length) != 0))
            length--;
    return length;
}

/// A shell's `*.json` names the goldens too, and they stand for their scenes.
static assay_status offer_file(finder *it, const char *path, size_t shared) {
    const size_t length = golden_file_stem_length(path);
    if (length > 0)
        path = assay_arena_format(&it->strings, "%.*s.json", (int)length, path);
    return path ? offer(it, path, path + shared) : assay_fail_memory(it->error);
}

assay_status cli_find_cases(const cli_search *search, cli_words operands, assay_paths *cases,
                            assay_error *error) {
    finder it = {search, cases, .error = error};
    const size_t shared = shared_folder_length(operands);
    assay_status status = ASSAY_OK;
    for (size_t at = 0; at < operands.count && status == ASSAY_OK; at++)
        status = assay_is_folder(operands.items[at]) ? offer_folder(&it, operands.items[at])
                                                     : offer_file(&it, operands.items[at], shared);
    assay_map_free(&it.stems);
    ASSAY_ARRAY_FREE(&it.offered);
    assay_arena_free(&it.strings);
    return status == ASSAY_OK ? golden_suite_check_filters(search->suite, error) : status;
}
