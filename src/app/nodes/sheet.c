// The asset type of sprite sheets: the JSON that TexturePacker and Aseprite export.
#include "nodes/nodes.h"

#include "assay/animated_sprite.h"
#include "base/file.h"
#include "base/map.h"
#include "loader.h"

#include <stdlib.h>

enum {
    MAX_REPEAT = 65535,
    /// The digits of a frame's number that count.
    MAX_DIGITS = 9,
    MAX_PACKS = 4096,
};

/// Keys that are not ours to know are passed over.
#define FOREIGN_SCHEMA(owner, ...)                                                                 \
    { sizeof(owner), (const assay_field[]){__VA_ARGS__, {0}}, .ignores_unknown_keys = true }
#define KEY(name, owner, member, kind)                                                             \
    .key = (name), .type = ASSAY_FIELD_##kind, .offset = offsetof(owner, member)

typedef struct frame_keys {
    const char *filename;
    assay_rect frame;
    assay_vec2 size, offset, pivot;
    bool rotated;
    double milliseconds;
} frame_keys;

static const assay_schema rect_schema =
    FOREIGN_SCHEMA(assay_rect, {KEY("x", assay_rect, x, FLOAT), .required = true},
                   {KEY("y", assay_rect, y, FLOAT), .required = true},
                   {KEY("w", assay_rect, width, FLOAT), .required = true, .maximum = -1},
                   {KEY("h", assay_rect, height, FLOAT), .required = true, .maximum = -1});
static const assay_schema size_schema =
    FOREIGN_SCHEMA(assay_vec2, {KEY("w", assay_vec2, x, FLOAT), .required = true, .maximum = -1},
                   {KEY("h", assay_vec2, y, FLOAT), .required = true, .maximum = -1});
static const assay_schema point_schema = FOREIGN_SCHEMA(
    assay_vec2, {ASSAY_FIELD(assay_vec2, x, FLOAT)}, {ASSAY_FIELD(assay_vec2, y, FLOAT)});
static const assay_schema frame_schema = FOREIGN_SCHEMA(
    frame_keys, {ASSAY_FIELD(frame_keys, filename, STRING)},
    {ASSAY_FIELD(frame_keys, frame, OBJECT), .schema = &rect_schema, .required = true},
    {ASSAY_FIELD(frame_keys, rotated, BOOL)},
    {KEY("spriteSourceSize", frame_keys, offset, OBJECT), .schema = &point_schema},
    {KEY("sourceSize", frame_keys, size, OBJECT), .schema = &size_schema},
    {KEY("pivot", frame_keys, pivot, OBJECT), .schema = &point_schema},
    {KEY("anchor", frame_keys, pivot, OBJECT), .schema = &point_schema},
    {KEY("duration", frame_keys, milliseconds, DOUBLE), .maximum = 1e9});

typedef enum direction {
    FORWARD,
    REVERSE,
    PING_PONG,
    PING_PONG_REVERSE,
} direction;

typedef struct tag_keys {
    const char *name;
    uint32_t from, to;
    direction direction;
} tag_keys;

static const char *const directions[] = {"forward", "reverse", "pingpong", "pingpong_reverse",
                                         NULL};

static const assay_schema tag_schema =
    FOREIGN_SCHEMA(tag_keys, {ASSAY_FIELD(tag_keys, name, STRING), .required = true},
                   {ASSAY_FIELD(tag_keys, from, UINT), .required = true},
                   {ASSAY_FIELD(tag_keys, to, UINT), .required = true},
                   {ASSAY_FIELD(tag_keys, direction, CHOICE), .choices = directions});

/// One of the files of a multi-pack.
typedef struct pack {
    const assay_asset_source *file;
    assay_document *document; ///< NULL for the sheet's own
    assay_value root;
} pack;

typedef struct reader {
    const assay_asset_source *source;
    assay_error *error;
    ASSAY_ARRAY(pack) packs;
    const char *missing_image;
    assay_arena arena;
    ASSAY_ARRAY(assay_sheet_frame) frames;
    ASSAY_ARRAY(assay_sheet_animation) animations;
    assay_map frames_by_name;
    uint64_t step_count;
} reader;

// Frames

static assay_status require_member(assay_value object, const char *key, assay_value *member) {
    ASSAY_TRY(assay_value_require(object, ASSAY_VALUE_OBJECT));
    *member = assay_value_member(object, key);
    if (assay_value_exists(*member))
        return ASSAY_OK;
    return assay_value_fail(object, ASSAY_ERROR_FORMAT,
                            "the key \"%s\" of a sprite sheet is missing", key);
}

/// An absolute path is that on its author's machine. If it leads nowhere here, the file of that
/// name beside the sheet is taken.
static assay_status load_image(const reader *r, const char *sheet, assay_value about,
                               assay_texture *texture) {
    assay_value image;
    const char *path;
    ASSAY_TRY(require_member(about, "image", &image));
    ASSAY_TRY(ASSAY_READ(image, STRING, &path));
    const assay_status status = ASSAY_READ(image, TEXTURE, texture);
    const bool is_absolute = *path == '/' || *path == '\\' || (*path && path[1] == ':');
    if (status != ASSAY_ERROR_NOT_FOUND || !is_absolute)
        return status;
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    const assay_error first = *r->error;
    void *loaded;
    const assay_asset_request beside = {name, sheet, assay_texture_asset.id};
    const assay_status retried = assay_asset_load(r->source->application, &beside, &loaded);
    if (retried == ASSAY_OK)
        *texture = *(const assay_texture *)loaded;
    if (retried != ASSAY_ERROR_NOT_FOUND)
        return assay_value_blame(image, retried);
    *r->error = first;
    return status;
}

/// Frames are the members of an object, or the items of a list. A sprite's `texture` may stand in
/// for the first page's image, so the lack of that is only noted.
static assay_status read_page(reader *r, const pack *from, assay_value page, assay_value about) {
    assay_value frames;
    assay_texture texture = {0};
    ASSAY_TRY(require_member(page, "frames", &frames));
    if (assay_value_kind_of(frames) != ASSAY_VALUE_LIST)
        ASSAY_TRY(assay_value_require(frames, ASSAY_VALUE_OBJECT));
    const assay_status status = load_image(r, from->file->path, about, &texture);
    if (status != ASSAY_OK) {
        if (status == ASSAY_ERROR_MEMORY || r->frames.count || !assay_value_count(frames))
            return status;
        r->missing_image = assay_arena_string(&r->arena, r->error->message);
        if (!r->missing_image)
            return assay_fail_memory(r->error);
    }
    ASSAY_FOR_EACH_VALUE(each, frames) {
        frame_keys keys;
        ASSAY_TRY(assay_value_read_object(each, &frame_schema, &keys));
        const assay_sheet_frame frame = {each.key ? each.key : keys.filename,
                                         texture,
                                         keys.frame,
                                         keys.rotated,
                                         keys.size,
                                         keys.offset,
                                         keys.pivot,
                                         keys.milliseconds / 1000};
        if ((frame.name &&
             !assay_map_put_string(&r->frames_by_name, frame.name, r->frames.count)) ||
            !ASSAY_PUSH(&r->frames, frame))
            return assay_fail_memory(r->error);
    }
    return ASSAY_OK;
}

// Animations

/// Adds an animation whose steps the caller fills in.
static assay_status add_animation(reader *r, const char *name, uint64_t step_count, uint32_t rounds,
                                  uint32_t **steps) {
    r->step_count += step_count;
    if (r->step_count > ASSAY_MAX_SHEET_STEPS)
        return assay_fail(r->error, ASSAY_ERROR_LIMIT,
                          "the animations pass their limit of %d steps", ASSAY_MAX_SHEET_STEPS);
    *steps = ASSAY_ARENA_NEW(&r->arena, uint32_t, step_count + 1);
    return *steps && ASSAY_PUSH(&r->animations,
                                (assay_sheet_animation){name, *steps, (uint32_t)step_count, rounds})
               ? ASSAY_OK
               : assay_fail_memory(r->error);
}

/// Aseprite writes the count as a string.
static assay_status read_repeat(assay_value value, uint32_t *repeat) {
    if (assay_value_kind_of(value) != ASSAY_VALUE_STRING)
        return assay_value_read(
            value, &(assay_field){.type = ASSAY_FIELD_UINT, .maximum = MAX_REPEAT}, repeat);
    const char *text;
    char *end;
    ASSAY_TRY(ASSAY_READ(value, STRING, &text));
    const long count = strtol(text, &end, 10);
    if (end == text || *end || count < 0 || count > MAX_REPEAT)
        return assay_value_fail(value, ASSAY_ERROR_FORMAT, "expected a count up to %d", MAX_REPEAT);
    *repeat = (uint32_t)count;
    return ASSAY_OK;
}

/// A ping-pong shows its ends once, and its `repeat` counts each way as one.
static assay_status read_tag(reader *r, assay_value value) {
    tag_keys tag;
    uint32_t repeat = 0, *steps = NULL;
    ASSAY_TRY(assay_value_read_object(value, &tag_schema, &tag));
    ASSAY_TRY(read_repeat(assay_value_member(value, "repeat"), &repeat));
    if (tag.from > tag.to || tag.to >= r->frames.count)
        return assay_value_fail(value, ASSAY_ERROR_FORMAT,
                                "the tag runs from frame %u to %u, and there are %zu", tag.from,
                                tag.to, r->frames.count);
    const uint64_t span = tag.to - tag.from;
    const bool bounces = tag.direction >= PING_PONG && span > 0;
    const bool backwards = tag.direction == REVERSE || tag.direction == PING_PONG_REVERSE;
    const uint64_t count = !bounces ? span + 1 : repeat ? repeat * span + 1 : 2 * span;
    ASSAY_TRY(assay_value_blame(
        value, add_animation(r, tag.name, count, bounces ? repeat > 0 : repeat, &steps)));
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t along = bounces ? i % (2 * span) : i;
        const uint32_t distance = (uint32_t)(along <= span ? along : 2 * span - along);
        steps[i] = backwards ? tag.to - distance : tag.from + distance;
    }
    return ASSAY_OK;
}

static assay_status read_name_list(reader *r, assay_value list) {
    uint32_t *steps = NULL;
    ASSAY_TRY(assay_value_require(list, ASSAY_VALUE_LIST));
    if (assay_value_count(list) == 0)
        return assay_value_fail(list, ASSAY_ERROR_FORMAT, "the animation has no frames");
    ASSAY_TRY(
        assay_value_blame(list, add_animation(r, list.key, assay_value_count(list), 0, &steps)));
    ASSAY_FOR_EACH_VALUE(each, list) {
        const char *name;
        ASSAY_TRY(ASSAY_READ(each, STRING, &name));
        const uint64_t *frame = assay_map_find_string(&r->frames_by_name, name);
        if (!frame)
            return assay_value_fail(each, ASSAY_ERROR_NOT_FOUND, "there is no frame \"%s\"", name);
        *steps++ = (uint32_t)*frame;
    }
    return ASSAY_OK;
}

/// A frame called like "walk_07.png".
typedef struct numbered {
    const char *stem;
    uint32_t number, frame;
} numbered;

static int compare_numbered(const void *left, const void *right) {
    const numbered *a = left, *b = right;
    const int by_stem = strcmp(a->stem, b->stem);
    if (by_stem)
        return by_stem;
    return a->number != b->number ? (a->number < b->number ? -1 : 1)
                                  : (a->frame > b->frame) - (a->frame < b->frame);
}

/// Gives the length of what comes before a name's number, or 0 if it has none.
static size_t split_name(const char *name, uint32_t *number) {
    const char *dot = strrchr(name, '.');
    const size_t end = dot && (dot[1] < '0' || dot[1] > '9') ? (size_t)(dot - name) : strlen(name);
    size_t length = end;
    while (length > 0 && end - length < MAX_DIGITS && name[length - 1] >= '0' &&
           name[length - 1] <= '9')
        length--;
    if (length == end)
        return 0;
    *number = (uint32_t)strtoul(name + length, NULL, 10);
    while (length > 0 && strchr(" _-./", name[length - 1]))
        length--;
    return length;
}

/// Frames that differ only in their number make an animation, under the rest of their name.
static assay_status group_by_name(reader *r) {
    numbered *found = ASSAY_ARENA_NEW(&r->arena, numbered, r->frames.count + 1);
    if (!found)
        return assay_fail_memory(r->error);
    size_t count = 0;
    for (uint32_t i = 0; i < r->frames.count; i++) {
        const char *name = r->frames.items[i].name;
        uint32_t number = 0;
        const size_t length = name ? split_name(name, &number) : 0;
        if (length == 0)
            continue;
        found[count] = (numbered){assay_arena_copy(&r->arena, name, length), number, i};
        if (!found[count++].stem)
            return assay_fail_memory(r->error);
    }
    qsort(found, count, sizeof *found, compare_numbered);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !strcmp(found[end].stem, found[first].stem))
            end++;
        uint32_t *steps = NULL;
        ASSAY_TRY(add_animation(r, found[first].stem, end - first, 0, &steps));
        for (size_t i = first; i < end; i++)
            *steps++ = found[i].frame;
    }
    return ASSAY_OK;
}

// Packs

/// Adds the file that `name` gives, unless it is among the packs. One that is gone takes only its
/// own frames with it.
static assay_status add_pack(reader *r, const char *beside, assay_value name) {
    assay_application *application = r->source->application;
    assay_asset_request request = {NULL, beside, ASSAY_FILE_ASSET};
    void *file;
    ASSAY_TRY(ASSAY_READ(name, STRING, &request.path));
    const assay_status status =
        assay_value_blame(name, assay_asset_load(application, &request, &file));
    if (status == ASSAY_ERROR_NOT_FOUND) {
        assay_application_log(application, "%s", r->error->message);
        return ASSAY_OK;
    }
    ASSAY_TRY(status);
    for (size_t i = 0; i < r->packs.count; i++)
        if (r->packs.items[i].file == file)
            return ASSAY_OK;
    if (r->packs.count == MAX_PACKS)
        return assay_value_fail(name, ASSAY_ERROR_LIMIT, "a sheet has at most %d packs", MAX_PACKS);
    if (!ASSAY_PUSH(&r->packs, (pack){file}))
        return assay_fail_memory(r->error);
    pack *added = &r->packs.items[r->packs.count - 1];
    ASSAY_TRY(assay_document_parse(application, added->file->path, added->file->bytes,
                                   added->file->size, &added->document));
    added->root = assay_document_root(added->document);
    return ASSAY_OK;
}

static assay_value related_packs(assay_value root) {
    return assay_value_member(assay_value_member(root, "meta"), "related_multi_packs");
}

/// TexturePacker spreads a large sheet over files that name each other.
static assay_status find_packs(reader *r) {
    // Loaded as the others are, the sheet's own file is known when they name it.
    void *own = (void *)r->source;
    const assay_asset_request itself = {r->source->path, .type = ASSAY_FILE_ASSET};
    if (assay_value_count(related_packs(r->source->json)) > 0)
        ASSAY_TRY(assay_asset_load(r->source->application, &itself, &own));
    if (!ASSAY_PUSH(&r->packs, (pack){own, NULL, r->source->json}))
        return assay_fail_memory(r->error);
    for (size_t i = 0; i < r->packs.count; i++) {
        const pack from = r->packs.items[i];
        ASSAY_FOR_EACH_VALUE(name, related_packs(from.root)) {
            if (!name.key && assay_value_kind_of(name) == ASSAY_VALUE_STRING)
                ASSAY_TRY(add_pack(r, from.file->path, name));
        }
    }
    return ASSAY_OK;
}

static assay_status read_pages(reader *r, const pack *from) {
    const assay_value meta = assay_value_member(from->root, "meta");
    const assay_value pages = assay_value_member(from->root, "textures");
    if (assay_value_kind_of(pages) != ASSAY_VALUE_LIST)
        return read_page(r, from, from->root, assay_value_exists(meta) ? meta : from->root);
    ASSAY_FOR_EACH_VALUE(page, pages) {
        ASSAY_TRY(read_page(r, from, page, page));
    }
    return ASSAY_OK;
}

static assay_status read_name_lists(reader *r, assay_value lists) {
    if (assay_value_exists(lists))
        ASSAY_TRY(assay_value_require(lists, ASSAY_VALUE_OBJECT));
    ASSAY_FOR_EACH_VALUE(list, lists) {
        ASSAY_TRY(read_name_list(r, list));
    }
    return ASSAY_OK;
}

static assay_status read_sheet(reader *r) {
    ASSAY_TRY(find_packs(r));
    for (size_t i = 0; i < r->packs.count; i++)
        ASSAY_TRY(read_pages(r, &r->packs.items[i]));
    const assay_value tags =
        assay_value_member(assay_value_member(r->source->json, "meta"), "frameTags");
    if (assay_value_exists(tags))
        ASSAY_TRY(assay_value_require(tags, ASSAY_VALUE_LIST));
    ASSAY_FOR_EACH_VALUE(tag, tags) {
        ASSAY_TRY(read_tag(r, tag));
    }
    for (size_t i = 0; i < r->packs.count; i++)
        ASSAY_TRY(read_name_lists(r, assay_value_member(r->packs.items[i].root, "animations")));
    return r->animations.count ? ASSAY_OK : group_by_name(r);
}

static assay_status load_sheet(const assay_asset_source *source, void **resource) {
    reader r = {source, source->error};
    assay_status status = read_sheet(&r);
    const assay_sheet_desc desc = {assay_path_name(source->path), r.frames.items,
                                   (uint32_t)r.frames.count,      r.animations.items,
                                   (uint32_t)r.animations.count,  r.missing_image};
    assay_sheet *sheet = NULL;
    if (status == ASSAY_OK)
        status = assay_sheet_create(source->resources, &desc, &sheet);
    *resource = sheet;
    for (size_t i = 0; i < r.packs.count; i++)
        assay_document_destroy(r.packs.items[i].document);
    ASSAY_ARRAY_FREE(&r.packs);
    ASSAY_ARRAY_FREE(&r.frames);
    ASSAY_ARRAY_FREE(&r.animations);
    assay_map_free(&r.frames_by_name);
    assay_arena_free(&r.arena);
    return status;
}

static void unload_sheet(const assay_asset_source *source, void *sheet) {
    (void)source;
    assay_sheet_destroy(sheet);
}

const assay_asset_type assay_sheet_asset = {
    .id = ASSAY_SHEET_ASSET,
    .data = ASSAY_ASSET_JSON,
    .load = load_sheet,
    .unload = unload_sheet,
};
