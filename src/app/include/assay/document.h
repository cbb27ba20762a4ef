/// Reading JSON into structs, by tables of fields.
///
/// One table drives loading, saving, a timeline's `set` and the JSON Schema. Every error reads
/// "<file>:<line>:<column>: <place>: <cause>", and an unknown word names the nearest known one.
#pragma once

#include "assay/application.h"

/// A parsed JSON file. It owns the strings and lists that are read from it.
typedef struct assay_document assay_document;

/// A place in a document, and what stands there, if anything. It is passed by value, and lasts as
/// long as the document.
typedef struct assay_value {
    assay_document *document;
    const char *key; ///< in its object; NULL in a list
    size_t index;    ///< in its list
    void *json;      ///< private
    void *parent;    ///< private
} assay_value;

/// Parses UTF-8. `path` names the text in errors, and paths in it are relative to that file.
ASSAY_API assay_status assay_document_parse(assay_application *application, const char *path,
                                            const void *bytes, size_t size,
                                            assay_document **document);

/// Frees a document, and all that was read from it. Accepts NULL.
ASSAY_API void assay_document_destroy(assay_document *document);

/// The outermost value.
ASSAY_API assay_value assay_document_root(assay_document *document);

/// What stands at a place.
typedef enum assay_value_kind {
    ASSAY_VALUE_MISSING,
    ASSAY_VALUE_NULL,
    ASSAY_VALUE_BOOL,
    ASSAY_VALUE_NUMBER,
    ASSAY_VALUE_STRING,
    ASSAY_VALUE_LIST,
    ASSAY_VALUE_OBJECT,
    /// Its key stands twice in the object, with different values. Reading it is an error.
    ASSAY_VALUE_AMBIGUOUS,
} assay_value_kind;

/// The kind of a value.
ASSAY_API assay_value_kind assay_value_kind_of(assay_value value);

/// Whether anything stands at the place, `null` included.
static inline bool assay_value_exists(assay_value value) {
    return value.json != NULL;
}

/// The member of an object. It is missing if there is none, or no object.
ASSAY_API assay_value assay_value_member(assay_value object, const char *key);

/// The item of a list, likewise.
ASSAY_API assay_value assay_value_item(assay_value list, size_t index);

/// How many items or members there are; 0 for any other value.
ASSAY_API size_t assay_value_count(assay_value value);

/// The first item or member, as written.
ASSAY_API assay_value assay_value_first(assay_value value);

/// The item or member after this one.
ASSAY_API assay_value assay_value_next(assay_value value);

/// Loops with `each` over the items of a list or the members of an object.
#define ASSAY_FOR_EACH_VALUE(each, value)                                                          \
    for (assay_value each = assay_value_first(value); assay_value_exists(each);                    \
         (each) = assay_value_next(each))

/// Reports a cause at this place, and returns `status`. The arguments may quote the last error.
ASSAY_API assay_status assay_value_fail(assay_value value, assay_status status, const char *format,
                                        ...) ASSAY_PRINTF(3, 4);

/// Passes a callee's failure on, as having happened at this place. Does nothing for ASSAY_OK.
ASSAY_API assay_status assay_value_blame(assay_value value, assay_status status);

/// Fails unless the value is of this kind.
ASSAY_API assay_status assay_value_require(assay_value value, assay_value_kind kind);

/// How a field is written, and the C type that it is read into.
typedef enum assay_field_type {
    ASSAY_FIELD_BOOL,     ///< bool
    ASSAY_FIELD_INT,      ///< int32_t
    ASSAY_FIELD_UINT,     ///< uint32_t
    ASSAY_FIELD_FLOAT,    ///< float
    ASSAY_FIELD_DOUBLE,   ///< double
    ASSAY_FIELD_VEC2,     ///< assay_vec2, from [x, y], or from one number for both
    ASSAY_FIELD_VEC3,     ///< assay_vec3, likewise
    ASSAY_FIELD_RECT,     ///< assay_rect, from [x, y, width, height]
    ASSAY_FIELD_FLOATS,   ///< float[length], from as many numbers
    ASSAY_FIELD_COLOR,    ///< assay_color, from "#rrggbb[aa]" or "#rgb[a]"
    ASSAY_FIELD_STRING,   ///< const char *
    ASSAY_FIELD_CHOICE,   ///< an enum: the position of a word among `choices`
    ASSAY_FIELD_OBJECT,   ///< the struct that `schema` describes
    ASSAY_FIELD_TEXTURE,  ///< assay_texture, from its name in a scene, or an image's path
    ASSAY_FIELD_MATERIAL, ///< assay_material, from its name in a scene
    ASSAY_FIELD_ASSET,    ///< void *, from a path: the resource of the type `asset_type`
    ASSAY_FIELD_VALUE,    ///< assay_value: anything, for the caller to read. It is saved as it was.
} assay_field_type;

/// Describes a JSON object and its struct.
typedef struct assay_schema assay_schema;

/// One key of an object, and its member in the struct.
typedef struct assay_field {
    const char *key; ///< NULL ends a table
    assay_field_type type;
    size_t offset;
    const char *help; ///< a sentence, for the JSON Schema
    bool required;
    /// The range of each number. Both 0 allow any, and a `maximum` below the `minimum` sets no top.
    double minimum, maximum;
    bool whole; ///< each number must be whole, though it is stored as a float
    /// The JSON is a list of such values. The member is a pointer to them, and the uint32_t at
    /// `count_offset` says how many there are. A lone string or object is a list of one.
    bool is_list;
    size_t count_offset;
    uint32_t length;            ///< for ASSAY_FIELD_FLOATS
    const char *const *choices; ///< for ASSAY_FIELD_CHOICE; ends with NULL
    /// For ASSAY_FIELD_OBJECT. For ASSAY_FIELD_ASSET it may describe the type's options, which hold
    /// no pointer: an object of their keys, with the path as "file", can then stand for the path.
    const assay_schema *schema;
    const char *asset_type; ///< for ASSAY_FIELD_ASSET: the type's id
    /// For ASSAY_FIELD_VALUE: what the caller accepts, as the text of a JSON Schema. NULL is
    /// anything.
    const char *json_schema;
    /// For objects of several kinds, whose first row is the required choice of a kind: bit N is set
    /// if kind N takes this key. The others refuse it, and do not require it. 0 is every kind.
    uint32_t only_for;
} assay_field;

/// Starts a row of a table, for a member that is named like its key:
/// `{ASSAY_FIELD(confetti, count, UINT), .maximum = 1000, .help = "How many pieces fall."}`
#define ASSAY_FIELD(owner, member, kind)                                                           \
    .key = #member, .type = ASSAY_FIELD_##kind, .offset = offsetof(owner, member)

/// Starts a row for a list, whose length goes to the member `count`.
#define ASSAY_LIST_FIELD(owner, member, count, kind)                                               \
    ASSAY_FIELD(owner, member, kind), .is_list = true, .count_offset = offsetof(owner, count)

struct assay_schema {
    size_t size;               ///< of the struct
    const assay_field *fields; ///< ends with a row of zeros
    const void *defaults;      ///< a struct with the values of absent keys; NULL is all zero
    bool ignores_unknown_keys; ///< for other people's formats
};

/// Fills a struct from an object. A key that is absent or `null` takes its default.
ASSAY_API assay_status assay_value_read_object(assay_value object, const assay_schema *schema,
                                               void *target);

/// Reads one value as `field` describes it, into the member at its offset in `target`. If the value
/// is missing or `null` and not required, `target` is left alone.
ASSAY_API assay_status assay_value_read(assay_value value, const assay_field *field, void *target);

/// Reads one value that must be there: `ASSAY_READ(value, FLOAT, &width)`.
#define ASSAY_READ(value, kind, target)                                                            \
    assay_value_read(value, &(const assay_field){.type = ASSAY_FIELD_##kind, .required = true},    \
                     target)
