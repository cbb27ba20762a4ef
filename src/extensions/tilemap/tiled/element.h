/// One way to read both of Tiled's formats: an element is a JSON object or an XML element, and a
/// key is a member of the one or an attribute of the other.
#pragma once

#include "map.h"

/// An element of an XML file.
typedef struct tiled_xml {
    const char *name;
    const char **attributes; ///< names and values in turn, then NULL
    const char *text;
    size_t text_length;
    unsigned long line, column;
    struct tiled_xml *parent, *first_child, *last_child, *next;
} tiled_xml;

/// An element of either kind, which may be absent.
typedef struct tiled_element {
    const assay_asset_source *source;
    const tiled_xml *xml;
    assay_value json;
} tiled_element;

/// Parses XML into the asset's memory.
assay_status assay_tiled_parse_xml(const assay_asset_source *source, const tiled_xml **root);

/// Parses a file by what it starts with, whatever its suffix, and has `read` make its resource. In
/// XML the root must be called `kind`.
assay_status assay_tiled_read_file(const assay_asset_source *source, const char *kind,
                                   assay_status (*read)(tiled_element root, void **resource),
                                   void **resource);

/// Whether the element is there.
bool assay_tiled_exists(tiled_element element);

/// Reports a cause at a key of the element, or with NULL at the element, and returns `status`.
assay_status assay_tiled_fail(tiled_element element, const char *key, assay_status status,
                              const char *format, ...) ASSAY_PRINTF(4, 5);

/// Passes a callee's failure on, as having happened there. Does nothing for ASSAY_OK.
assay_status assay_tiled_blame(tiled_element element, const char *key, assay_status status);

/// Keeps a failure that says a file is missing or damaged as a fault, to be reported if that part
/// is needed. Passes any other status on.
assay_status assay_tiled_put_off(const assay_asset_source *source, assay_status status,
                                 tiled_fault *fault);

/// A copy of `length` characters that lasts as long as the asset; or NULL, with the error reported.
const char *assay_tiled_keep(const assay_asset_source *source, const char *text, size_t length);

/// The first child with this name in XML, or the object under this key in JSON.
tiled_element assay_tiled_child(tiled_element element, const char *name);

/// The first item of the JSON list `key`, or the first XML child whose name is a word of `names`.
tiled_element assay_tiled_first(tiled_element element, const char *key, const char *names);

/// The next such item.
tiled_element assay_tiled_next(tiled_element item, const char *names);

/// How many such items there are.
uint32_t assay_tiled_count(tiled_element element, const char *key, const char *names);

/// Loops with `each` over such items.
#define TILED_FOR_EACH(each, element, key, names)                                                  \
    for (tiled_element each = assay_tiled_first(element, key, names); assay_tiled_exists(each);    \
         (each) = assay_tiled_next(each, names))

/// Whether the element has a key. One that is null, or an empty attribute, counts as absent.
bool assay_tiled_has(tiled_element element, const char *key);

/// Fails unless it has.
assay_status assay_tiled_require(tiled_element element, const char *key);

// Each of these leaves its result alone if the key is absent.

/// A string that lasts while the file is read.
assay_status assay_tiled_string(tiled_element element, const char *key, const char **string);

/// A word, as its position among `choices`, which end with NULL.
assay_status assay_tiled_choice(tiled_element element, const char *key, const char *const *choices,
                                int *choice);

/// A number from `least` to `most`.
assay_status assay_tiled_number(tiled_element element, const char *key, double least, double most,
                                double *number);

/// A whole number from 0 to `most`.
assay_status assay_tiled_whole(tiled_element element, const char *key, uint32_t most,
                               uint32_t *whole);

/// Two numbers of pixels, each within ASSAY_TILED_MAX_REACH.
assay_status assay_tiled_pair(tiled_element element, const char *key_x, const char *key_y,
                              assay_vec2 *pair);

/// The points of a polygon: a list of objects in JSON, and the attribute "points" in XML.
assay_status assay_tiled_points(tiled_element element, const assay_vec2 **points, uint32_t *count);

/// true or false, 1 or 0.
assay_status assay_tiled_flag(tiled_element element, const char *key, bool *flag);

/// A colour as Tiled writes it: RRGGBB or AARRGGBB, with or without "#".
assay_status assay_tiled_color(tiled_element element, const char *key, assay_color *color);
