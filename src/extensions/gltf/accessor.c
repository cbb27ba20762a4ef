// glTF's binary data: buffers, views and accessors, with every range checked.
#include "gltf.h"

#include "assay/base64.h"

#include <stdlib.h>
#include <strings.h>

assay_status assay_gltf_charge(assay_gltf *file, assay_value place, uint64_t count, size_t size) {
    file->unpacked += count * size;
    if (file->unpacked > ASSAY_GLTF_MAX_UNPACKED)
        return assay_value_fail(place, ASSAY_ERROR_LIMIT,
                                "the model unpacks to more than the limit of %u MiB",
                                (unsigned)(ASSAY_GLTF_MAX_UNPACKED >> 20));
    return ASSAY_OK;
}

assay_status assay_gltf_allocate(assay_gltf *file, assay_value place, uint64_t count, size_t size,
                                 void *items) {
    ASSAY_TRY(assay_gltf_charge(file, place, count, size));
    void *room = assay_arena_allocate(&file->memory, count, size);
    memcpy(items, &room, sizeof room);
    return room ? ASSAY_OK : assay_fail_memory(file->source->error);
}

static bool is_hexadecimal(char digit) {
    return digit && strchr("0123456789abcdefABCDEF", digit);
}

/// Undoes percent-encoding, and returns the size. A "%" that starts no escape stays, as exporters
/// leave it.
static size_t unescape(const char *text, char *bytes) {
    char *to = bytes;
    for (const char *from = text; *from; from++) {
        if (*from == '%' && is_hexadecimal(from[1]) && is_hexadecimal(from[2])) {
            *to++ = (char)strtol((const char[]){from[1], from[2], '\0'}, NULL, 16);
            from += 2;
        } else {
            *to++ = *from;
        }
    }
    return (size_t)(to - bytes);
}

/// `room` holds as many bytes as the URI has characters. Base64 shrinks, so it is decoded in place.
static assay_status read_data(assay_value uri, const char *text, char *room,
                              assay_gltf_bytes *bytes, assay_error *error) {
    static const char encoding[] = ";base64";
    const size_t header = strcspn(text, ","), suffix = strlen(encoding);
    if (!text[header])
        return assay_value_fail(uri, ASSAY_ERROR_FORMAT,
                                "a data URI needs a comma before its data");
    *bytes = (assay_gltf_bytes){(uint8_t *)room, unescape(text + header + 1, room)};
    if (header < suffix || strncasecmp(text + header - suffix, encoding, suffix) != 0)
        return ASSAY_OK;
    return assay_value_blame(
        uri, assay_base64_decode(room, bytes->size, (uint8_t *)room, &bytes->size, error));
}

assay_status assay_gltf_uri(assay_gltf *file, assay_value uri, assay_gltf_bytes *bytes) {
    const char *text;
    ASSAY_TRY(ASSAY_READ(uri, STRING, &text));
    const size_t length = strlen(text);
    char *room = NULL;
    ASSAY_TRY(assay_gltf_allocate(file, uri, length + 1, 1, &room));
    if (strncasecmp(text, "data:", strlen("data:")) == 0)
        return read_data(uri, text, room, bytes, file->source->error);
    if (strstr(text, "://"))
        return assay_value_fail(uri, ASSAY_ERROR_UNSUPPORTED,
                                "only files and base64 data are read, not \"%s\"", text);
    const size_t size = unescape(text, room);
    for (char *slash = room; (slash = memchr(slash, '\\', size - (size_t)(slash - room)));)
        *slash = '/'; // as exporters on Windows mean it
    const assay_asset_request request = {room, file->source->path, ASSAY_FILE_ASSET};
    void *loaded;
    ASSAY_TRY(
        assay_value_blame(uri, assay_asset_load(file->source->application, &request, &loaded)));
    const assay_asset_source *source = loaded;
    *bytes = (assay_gltf_bytes){source->bytes, source->size};
    return ASSAY_OK;
}

static assay_status find_buffer(assay_gltf *file, assay_value index, assay_gltf_bytes *bytes) {
    assay_value buffer;
    ASSAY_TRY(assay_gltf_follow(index, assay_gltf_list(file, "buffers"), &buffer));
    assay_gltf_bytes *known = &file->buffers[buffer.index];
    const assay_value uri = assay_value_member(buffer, "uri");
    if (!assay_gltf_given(uri) && buffer.index == 0 && file->binary_chunk.data)
        *known = file->binary_chunk;
    if (!known->data && !assay_gltf_given(uri))
        ASSAY_TRY(assay_gltf_refuse_sole_extension(buffer, "data"));
    if (!known->data)
        ASSAY_TRY(assay_gltf_uri(file, uri, known));
    *bytes = *known;
    return ASSAY_OK;
}

assay_status assay_gltf_view(assay_gltf *file, assay_value index, assay_gltf_bytes *bytes,
                             uint32_t *stride) {
    assay_value view;
    assay_gltf_bytes buffer;
    uint32_t offset = 0, length;
    *stride = 0;
    ASSAY_TRY(assay_gltf_follow(index, assay_gltf_list(file, "bufferViews"), &view));
    ASSAY_TRY(find_buffer(file, assay_value_member(view, "buffer"), &buffer));
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(view, "byteOffset", UINT, &offset));
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(view, "byteStride", UINT, stride));
    ASSAY_TRY(ASSAY_READ(assay_value_member(view, "byteLength"), UINT, &length));
    if ((uint64_t)offset + length > buffer.size)
        return assay_value_fail(view, ASSAY_ERROR_FORMAT,
                                "%u bytes from %u reach past its buffer's %zu", length, offset,
                                buffer.size);
    *bytes = (assay_gltf_bytes){buffer.data + offset, length};
    return ASSAY_OK;
}

typedef struct component_type {
    uint32_t code, size;
    bool is_signed, is_float;
} component_type;

/// How the elements of an accessor, or of a part of a sparse one, are stored.
typedef struct layout {
    component_type type;
    uint32_t width;
    bool is_normalized, as_integers;
} layout;

static assay_status read_type(assay_value object, layout *stored) {
    static const component_type types[] = {{5120, 1, true}, {5121, 1}, {5122, 2, true},
                                           {5123, 2},       {5125, 4}, {5126, 4, true, true}};
    const assay_value code = assay_value_member(object, "componentType");
    ASSAY_TRY(ASSAY_READ(code, UINT, &stored->type.code));
    for (size_t at = 0; at < ASSAY_COUNT(types); at++) {
        if (types[at].code == stored->type.code && !(stored->as_integers && types[at].is_signed)) {
            stored->type = types[at];
            return ASSAY_OK;
        }
    }
    return assay_value_fail(code, ASSAY_ERROR_FORMAT, "%u is not a%s component type",
                            stored->type.code, stored->as_integers ? "n unsigned" : "");
}

/// A component as an integer, or as the bits of a float. Files and our machines are little-endian.
static uint32_t convert(const layout *stored, const uint8_t *from) {
    uint32_t bits = 0;
    memcpy(&bits, from, stored->type.size);
    if (stored->as_integers || stored->type.is_float)
        return bits;
    const double range = (double)(UINT64_C(1) << 8 * stored->type.size);
    double number = stored->type.is_signed && bits >= range / 2 ? bits - range : bits;
    if (stored->is_normalized)
        number = ASSAY_MAX(number / ((stored->type.is_signed ? range / 2 : range) - 1), -1);
    return assay_float_bits((float)number);
}

/// Unpacks `count` elements from the "bufferView" and "byteOffset" of `object`. Without a view they
/// are zero.
static assay_status read_elements(assay_gltf *file, assay_value object, const layout *stored,
                                  uint32_t count, uint32_t **words) {
    const assay_value view = assay_value_member(object, "bufferView");
    const uint32_t size = stored->type.size * stored->width;
    assay_gltf_bytes bytes = {0};
    uint32_t stride = 0, offset = 0;
    if (assay_gltf_given(view)) {
        ASSAY_TRY(assay_gltf_view(file, view, &bytes, &stride));
        ASSAY_TRY(ASSAY_GLTF_OPTIONAL(object, "byteOffset", UINT, &offset));
        stride = stride ? stride : size;
        if (count > 0 && offset + (uint64_t)(count - 1) * stride + size > bytes.size)
            return assay_value_fail(object, ASSAY_ERROR_FORMAT,
                                    "%u elements reach past the %zu bytes of its view", count,
                                    bytes.size);
    }
    ASSAY_TRY(
        assay_gltf_allocate(file, object, (uint64_t)count * stored->width, sizeof **words, words));
    for (size_t at = 0; bytes.data && at < count; at++)
        for (size_t component = 0; component < stored->width; component++)
            (*words)[at * stored->width + component] =
                convert(stored, bytes.data + offset + at * stride + component * stored->type.size);
    return ASSAY_OK;
}

static assay_status apply_sparse(assay_gltf *file, assay_value sparse, const layout *stored,
                                 assay_gltf_accessor *accessor) {
    const assay_value where = assay_value_member(sparse, "indices");
    layout index_layout = {.width = 1, .as_integers = true};
    uint32_t count, *indices, *values;
    ASSAY_TRY(ASSAY_READ(assay_value_member(sparse, "count"), UINT, &count));
    ASSAY_TRY(read_type(where, &index_layout));
    ASSAY_TRY(read_elements(file, where, &index_layout, count, &indices));
    ASSAY_TRY(read_elements(file, assay_value_member(sparse, "values"), stored, count, &values));
    for (size_t at = 0; at < count; at++) {
        if (indices[at] >= accessor->count)
            return assay_value_fail(where, ASSAY_ERROR_FORMAT,
                                    "index %u is past the accessor's %u elements", indices[at],
                                    accessor->count);
        memcpy(accessor->integers + (size_t)indices[at] * stored->width,
               values + at * stored->width, stored->width * sizeof *values);
    }
    return ASSAY_OK;
}

assay_status assay_gltf_unpack(assay_gltf *file, assay_value index, assay_gltf_shape shape,
                               assay_gltf_accessor *accessor) {
    static const char *const kinds[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", NULL};
    static const uint32_t widths[] = {1, 2, 3, 4, 16};
    assay_value object;
    int kind;
    layout stored = {.as_integers = shape.is_integer};
    ASSAY_TRY(assay_gltf_follow(index, assay_gltf_list(file, "accessors"), &object));
    ASSAY_TRY(assay_gltf_choice(assay_value_member(object, "type"), kinds, true, &kind));
    ASSAY_TRY(read_type(object, &stored));
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(object, "normalized", BOOL, &stored.is_normalized));
    ASSAY_TRY(ASSAY_READ(assay_value_member(object, "count"), UINT, &accessor->count));
    accessor->width = stored.width = widths[kind];
    if (stored.width < shape.least_width || stored.width > shape.most_width)
        return assay_value_fail(index, ASSAY_ERROR_FORMAT,
                                "its accessor is %s, and should have %u components", kinds[kind],
                                shape.most_width);
    if (shape.count && accessor->count != shape.count)
        return assay_value_fail(index, ASSAY_ERROR_FORMAT,
                                "its accessor has %u elements, and should have %u", accessor->count,
                                shape.count);
    ASSAY_TRY(read_elements(file, object, &stored, accessor->count, &accessor->integers));
    const assay_value sparse = assay_value_member(object, "sparse");
    return assay_gltf_given(sparse) ? apply_sparse(file, sparse, &stored, accessor) : ASSAY_OK;
}

assay_status assay_gltf_attribute(assay_gltf *file, assay_value object, const char *name,
                                  assay_gltf_shape shape, assay_gltf_accessor *accessor) {
    const assay_value index = assay_value_member(object, name);
    *accessor = (assay_gltf_accessor){0};
    return assay_gltf_given(index) ? assay_gltf_unpack(file, index, shape, accessor) : ASSAY_OK;
}
