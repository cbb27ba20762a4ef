// A scene's named textures: images, inline pixels, patterns and render targets.
#include "scene_file/scene_file.h"

#include "assay/image.h"

typedef enum pattern {
    PATTERN_NONE,
    PATTERN_CHECKER,
    PATTERN_GRADIENT,
    PATTERN_DISC,
} pattern;

typedef struct definition {
    const assay_image *file;
    const char *const *pixels;
    uint32_t row_count;
    assay_value palette;
    pattern pattern;
    const assay_color *colors;
    uint32_t color_count, cell;
    bool target;
    assay_texel_format format;
    assay_vec2 size;
    assay_texture_filter filter;
    assay_wrap wrap;
    bool mipmaps, flip_y;
} definition;

static const assay_field fields[] = {
    {ASSAY_FIELD(definition, file, ASSET), .asset_type = ASSAY_IMAGE_ASSET,
     .help = "A PNG, JPEG, GIF or BMP image."},
    {ASSAY_LIST_FIELD(definition, pixels, row_count, STRING),
     .help = "Rows of characters, each one a texel in a colour of the palette."},
    {ASSAY_FIELD(definition, palette, VALUE), .json_schema = ASSAY_SHAPE("palette"),
     .help = "The colour of each character. A space and a dot are transparent by default."},
    {ASSAY_FIELD(definition, pattern, CHOICE),
     .choices = (const char *const[]){"none", "checker", "gradient", "disc", NULL},
     .help = "Fills `size` with `colors`."},
    {ASSAY_LIST_FIELD(definition, colors, color_count, COLOR), .help = "Of the pattern."},
    {ASSAY_FIELD(definition, cell, UINT), .minimum = 1, .help = "The side of a checker's square."},
    {ASSAY_FIELD(definition, target, BOOL), .help = "A texture of `size` that views draw to."},
    {ASSAY_FIELD(definition, format, CHOICE),
     .choices = (const char *const[]){"rgba8", "r8", "alpha8", "rgba16f", NULL},
     .help = "Of a target."},
    {ASSAY_FIELD(definition, size, VEC2), .whole = true, .minimum = 1,
     .maximum = ASSAY_MAX_TEXTURE_SIZE, .help = "An image or pixels are cut or padded to it."},
    {ASSAY_FIELD(definition, filter, CHOICE),
     .choices = (const char *const[]){"linear", "nearest", NULL}},
    {ASSAY_FIELD(definition, wrap, CHOICE),
     .choices = (const char *const[]){"clamp", "repeat", "mirror", NULL}},
    {ASSAY_FIELD(definition, mipmaps, BOOL)},
    {ASSAY_FIELD(definition, flip_y, BOOL), .help = "Shows the texture upside down."},
    {0},
};

static const definition defaults = {.cell = 1};

const assay_schema assay_texture_schema = {sizeof(definition), fields, &defaults};

/// A texture as the file keeps it.
typedef struct kept {
    definition keys;
    uint64_t texel_count;
} kept;

// Painting. Patterns use integers alone: stored goldens depend on every texel.

static assay_color mix(assay_color from, assay_color to, uint64_t share, uint64_t whole) {
    const uint64_t rest = whole - share;
    return (assay_color){(uint8_t)((from.r * rest + to.r * share + whole / 2) / whole),
                         (uint8_t)((from.g * rest + to.g * share + whole / 2) / whole),
                         (uint8_t)((from.b * rest + to.b * share + whole / 2) / whole),
                         (uint8_t)((from.a * rest + to.a * share + whole / 2) / whole)};
}

static assay_color gradient_at(const definition *keys, uint32_t x, uint32_t width) {
    const uint64_t span = ASSAY_MAX(width - 1, 1);
    const uint64_t along = (uint64_t)x * (keys->color_count - 1);
    const uint64_t stop = along / span;
    return mix(keys->colors[stop], keys->colors[ASSAY_MIN(stop + 1, keys->color_count - 1)],
               along % span, span);
}

/// The first colour fills the ellipse that touches the sides. The second, or none, lies around it.
static assay_color disc_at(const definition *keys, int64_t x, int64_t y, int64_t width,
                           int64_t height) {
    enum {
        SAMPLES = 4
    };
    uint32_t covered = 0;
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        // From the centre, where the ellipse's radii are both `SAMPLES * width * height`.
        const int64_t u = (2 * (x * SAMPLES + i % SAMPLES) + 1 - SAMPLES * width) * height;
        const int64_t v = (2 * (y * SAMPLES + i / SAMPLES) + 1 - SAMPLES * height) * width;
        const int64_t radius = SAMPLES * width * height;
        covered += u * u + v * v <= radius * radius;
    }
    const assay_color inside = keys->colors[0];
    const assay_color outside =
        keys->color_count > 1 ? keys->colors[1] : (assay_color){inside.r, inside.g, inside.b, 0};
    return mix(outside, inside, covered, (uint64_t)SAMPLES * SAMPLES);
}

static void paint_pattern(const definition *keys, const assay_image *image) {
    assay_color *texel = (assay_color *)image->pixels;
    for (uint32_t y = 0; y < image->height; y++) {
        for (uint32_t x = 0; x < image->width; x++, texel++) {
            if (keys->pattern == PATTERN_CHECKER)
                *texel = keys->colors[(x / keys->cell + y / keys->cell) % keys->color_count];
            else if (keys->pattern == PATTERN_GRADIENT)
                *texel = gradient_at(keys, x, image->width);
            else
                *texel = disc_at(keys, x, y, image->width, image->height);
        }
    }
}

static assay_status paint_pixels(const definition *keys, assay_value place,
                                 const assay_image *image) {
    assay_color colors[UINT8_MAX + 1] = {0};
    bool known[UINT8_MAX + 1] = {[' '] = true, ['.'] = true};
    ASSAY_TRY(assay_value_allow_object(keys->palette));
    ASSAY_FOR_EACH_VALUE(entry, keys->palette) {
        if (strlen(entry.key) != 1)
            return assay_value_fail(entry, ASSAY_ERROR_FORMAT,
                                    "a key of a palette is one ASCII character");
        ASSAY_TRY(ASSAY_READ(entry, COLOR, &colors[(uint8_t)*entry.key]));
        known[(uint8_t)*entry.key] = true;
    }
    for (uint32_t y = 0; y < keys->row_count; y++) {
        const uint8_t *row = (const uint8_t *)keys->pixels[y];
        const size_t length = strlen(keys->pixels[y]);
        const assay_value row_place = assay_value_item(assay_value_member(place, "pixels"), y);
        for (size_t x = 0; x < length; x++) {
            if (!known[row[x]])
                return assay_value_fail(row_place, ASSAY_ERROR_FORMAT,
                                        "character %zu is not in the palette", x + 1);
            if (x < image->width && y < image->height)
                ((assay_color *)image->pixels)[(size_t)y * image->width + x] = colors[row[x]];
        }
        if (length != strlen(keys->pixels[0]))
            return assay_value_fail(row_place, ASSAY_ERROR_FORMAT,
                                    "this row has %zu texels, but the first has %zu", length,
                                    strlen(keys->pixels[0]));
    }
    return ASSAY_OK;
}

static void paint_file(const assay_image *file, const assay_image *image) {
    const size_t texel = sizeof(assay_color);
    for (size_t y = 0; y < ASSAY_MIN(file->height, image->height); y++)
        memcpy(image->pixels + y * image->width * texel, file->pixels + y * file->width * texel,
               ASSAY_MIN(file->width, image->width) * texel);
}

// Defining

static assay_status check(const definition *keys, assay_value place) {
    const int sources = (keys->file != NULL) + (keys->row_count > 0) +
                        (keys->pattern != PATTERN_NONE) + keys->target;
    const char *cause = NULL;
    if (sources != 1)
        cause = "a texture takes exactly one of \"file\", \"pixels\", \"pattern\" and \"target\"";
    else if ((keys->pattern || keys->target) && keys->size.x == 0)
        cause = "the key \"size\" is missing";
    else if (keys->pattern && !keys->color_count)
        cause = "the key \"colors\" is missing";
    else if (keys->row_count && !*keys->pixels[0])
        cause = "the first row of \"pixels\" is empty";
    else if (keys->target && (keys->mipmaps || keys->flip_y))
        cause = "a target has no mipmaps, and cannot be flipped";
    else if (!keys->target && keys->format != ASSAY_FORMAT_RGBA8)
        cause = "only a target takes a \"format\"";
    return cause ? assay_value_fail(place, ASSAY_ERROR_FORMAT, "%s", cause) : ASSAY_OK;
}

static assay_texture_desc describe(const assay_named *named, const definition *keys) {
    assay_texture_desc desc = {
        .label = named->name,
        .width = (uint32_t)keys->size.x,
        .height = (uint32_t)keys->size.y,
        .filter = keys->filter,
        .wrap_x = keys->wrap,
        .wrap_y = keys->wrap,
        .mipmaps = keys->mipmaps,
        .flip_y = keys->flip_y,
    };
    if (!desc.width) {
        desc.width = keys->file ? keys->file->width : (uint32_t)strlen(keys->pixels[0]);
        desc.height = keys->file ? keys->file->height : keys->row_count;
    }
    return desc;
}

static assay_status make_image(assay_scene_file *file, const definition *keys,
                               assay_texture_desc desc, assay_value place, assay_texture *texture) {
    assay_image image = {0};
    ASSAY_TRY(
        assay_value_blame(place, assay_image_create(desc.width, desc.height, &image, file->error)));
    assay_status status = ASSAY_OK;
    if (keys->file)
        paint_file(keys->file, &image);
    else if (keys->pattern)
        paint_pattern(keys, &image);
    else
        status = paint_pixels(keys, place, &image);
    desc.pixels = image.pixels;
    if (status == ASSAY_OK)
        status = assay_value_blame(
            place, texture->id ? assay_texture_replace(file->resources, *texture, &desc)
                               : assay_texture_create(file->resources, &desc, texture));
    assay_image_destroy(&image);
    return status;
}

static assay_status make_target(assay_scene_file *file, const definition *keys,
                                assay_texture_desc desc, assay_texture *texture) {
    if (texture->id)
        return assay_target_resize(file->resources,
                                   assay_texture_query(file->resources, *texture)->target,
                                   desc.width, desc.height);
    const assay_target_desc target_desc = {desc.label,  desc.width, desc.height, keys->format,
                                           desc.filter, keys->wrap, keys->wrap};
    assay_target target;
    ASSAY_TRY(assay_target_create(file->resources, &target_desc, &target));
    *texture = assay_target_texture(file->resources, target);
    return ASSAY_OK;
}

/// Reads a definition, or changes to one. A new source takes the place of the old and its size.
static assay_status read_keys(const kept *old, assay_value object, definition *keys) {
    if (!old)
        return assay_value_read_object(object, &assay_texture_schema, keys);
    *keys = old->keys;
    const bool gives_image = assay_value_exists(assay_value_member(object, "file")) ||
                             assay_value_exists(assay_value_member(object, "pixels"));
    if (gives_image || assay_value_exists(assay_value_member(object, "pattern"))) {
        keys->file = NULL;
        keys->row_count = 0;
        keys->pattern = PATTERN_NONE;
        keys->size = gives_image ? defaults.size : keys->size;
    }
    ASSAY_TRY(assay_value_update_object(object, &assay_texture_schema, keys));
    const bool only_resized = keys->filter == old->keys.filter && keys->wrap == old->keys.wrap &&
                              keys->format == old->keys.format;
    if (keys->target != old->keys.target || (keys->target && !only_resized))
        return assay_value_fail(object, ASSAY_ERROR_FORMAT,
                                "of a target, only the size can change: destroy it first");
    return ASSAY_OK;
}

static assay_status check_total(assay_value place, uint64_t texels) {
    if (texels <= ASSAY_SCENE_FILE_MAX_TEXELS)
        return ASSAY_OK;
    return assay_value_fail(place, ASSAY_ERROR_LIMIT,
                            "the scene's textures pass their limit of %d texels",
                            ASSAY_SCENE_FILE_MAX_TEXELS);
}

/// Adds up the sizes that are written, so that too many are refused before any is painted.
static assay_status check_sizes(assay_value textures) {
    const assay_field side = {
        .type = ASSAY_FIELD_VEC2, .minimum = 1, .maximum = ASSAY_MAX_TEXTURE_SIZE};
    uint64_t total = 0;
    ASSAY_FOR_EACH_VALUE(entry, textures) {
        assay_vec2 size = {0};
        ASSAY_TRY(assay_value_read(assay_value_member(entry, "size"), &side, &size));
        total += (uint64_t)size.x * (uint64_t)size.y;
        ASSAY_TRY(check_total(entry, total));
    }
    return ASSAY_OK;
}

static assay_status define(assay_scene_file *file, assay_named *named, assay_value object) {
    kept *old = named->handle ? named->definition : NULL;
    kept next;
    ASSAY_TRY(read_keys(old, object, &next.keys));
    ASSAY_TRY(check(&next.keys, object));
    const assay_texture_desc desc = describe(named, &next.keys);
    next.texel_count = (uint64_t)desc.width * desc.height;
    const uint64_t total = file->texel_count - (old ? old->texel_count : 0) + next.texel_count;
    ASSAY_TRY(check_total(object, total));
    if (!named->definition)
        named->definition = ASSAY_ARENA_NEW(&file->arena, kept, 1);
    if (!named->definition)
        return assay_fail_memory(file->error);

    assay_texture texture = {named->handle};
    const bool only_flips =
        old && assay_value_count(object) == 1 && !strcmp(assay_value_first(object).key, "flip_y");
    if (next.keys.target)
        ASSAY_TRY(assay_value_blame(object, make_target(file, &next.keys, desc, &texture)));
    else if (only_flips)
        ASSAY_TRY(assay_texture_set_flip_y(file->resources, texture, desc.flip_y));
    else
        ASSAY_TRY(make_image(file, &next.keys, desc, object, &texture));
    *(kept *)named->definition = next;
    file->texel_count = total;
    return assay_names_bind(&file->texture_names, named, texture.id)
               ? ASSAY_OK
               : assay_fail_memory(file->error);
}

static void destroy(assay_scene_file *file, assay_named *named) {
    const assay_texture texture = {named->handle};
    const assay_texture_info *info = assay_texture_query(file->resources, texture);
    if (info)
        assay_target_destroy(file->resources, info->target);
    assay_texture_destroy(file->resources, texture);
    if (named->handle)
        file->texel_count -= ((const kept *)named->definition)->texel_count;
    named->handle = 0;
}

assay_status assay_file_change_textures(assay_scene_file *file, assay_value textures) {
    ASSAY_TRY(assay_value_allow_object(textures));
    ASSAY_TRY(check_sizes(textures));
    ASSAY_FOR_EACH_VALUE(entry, textures) {
        assay_named *named = assay_names_enter(&file->texture_names, entry.key);
        if (!named)
            return assay_fail_memory(file->error);
        if (assay_value_is_given(entry))
            ASSAY_TRY(define(file, named, entry));
        else if (named->handle)
            destroy(file, named);
        else
            return assay_names_fail_unknown(&file->texture_names, "texture", entry.key, entry);
    }
    return ASSAY_OK;
}

assay_texture assay_scene_file_texture(const assay_scene_file *file, const char *name) {
    return (assay_texture){assay_names_handle(&file->texture_names, name)};
}

assay_status assay_file_write_texture(const assay_writer *writer, const assay_named *texture,
                                      json_t *object) {
    return assay_write_fields(writer, &assay_texture_schema,
                              &((const kept *)texture->definition)->keys, object);
}

void assay_file_destroy_textures(assay_scene_file *file) {
    for (size_t i = 0; i < file->texture_names.entries.count; i++)
        destroy(file, &file->texture_names.entries.items[i]);
    assay_names_free(&file->texture_names);
}
