// Keys and children of an element, in XML or in JSON.
#include "element.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/// An element that is absent has no document to ask.
static assay_value member(tiled_element element, const char *key) {
    const assay_value found =
        element.json.document ? assay_value_member(element.json, key) : (assay_value){0};
    return found.json && assay_value_kind_of(found) == ASSAY_VALUE_NULL ? (assay_value){0} : found;
}

/// JSON alone can hold the wrong kind of value where elements belong. Refusing that here lets the
/// rest walk both formats alike.
static assay_status check_shape(assay_value element) {
    static const char *const lists[] = {"layers",    "tilesets", "tiles",
                                        "animation", "objects",  "chunks"};
    ASSAY_TRY(assay_value_require(element, ASSAY_VALUE_OBJECT));
    for (size_t at = 0; at < sizeof lists / sizeof *lists; at++) {
        const assay_value list = member((tiled_element){.json = element}, lists[at]);
        if (!assay_value_exists(list))
            continue;
        // Before Tiled 1.2, the tiles were the members of an object, by id.
        if (strcmp(lists[at], "tiles") != 0 || assay_value_kind_of(list) != ASSAY_VALUE_OBJECT)
            ASSAY_TRY(assay_value_require(list, ASSAY_VALUE_LIST));
        ASSAY_FOR_EACH_VALUE(item, list)
            ASSAY_TRY(check_shape(item));
    }
    return ASSAY_OK;
}

assay_status assay_tiled_read_file(const assay_asset_source *source, const char *kind,
                                   assay_status (*read)(tiled_element root, void **resource),
                                   void **resource) {
    const char *text = (const char *)source->bytes;
    tiled_element root = {source};
    if (source->size == 0)
        return assay_fail(source->error, ASSAY_ERROR_FORMAT, "the file is empty");
    if (text[strcspn(text, "<{")] != '{') {
        ASSAY_TRY(assay_tiled_parse_xml(source, &root.xml));
        if (strcmp(root.xml->name, kind) != 0)
            return assay_tiled_fail(root, NULL, ASSAY_ERROR_FORMAT, "expected a Tiled <%s>", kind);
        return read(root, resource);
    }
    assay_document *document;
    ASSAY_TRY(assay_document_parse(source->application, source->path, source->bytes, source->size,
                                   &document));
    root.json = assay_document_root(document);
    assay_status status = check_shape(root.json);
    if (status == ASSAY_OK)
        status = read(root, resource);
    assay_document_destroy(document);
    return status;
}

bool assay_tiled_exists(tiled_element element) {
    return element.xml || assay_value_exists(element.json);
}

assay_status assay_tiled_fail(tiled_element element, const char *key, assay_status status,
                              const char *format, ...) {
    assay_error cause;
    va_list arguments;
    va_start(arguments, format);
    assay_fail_list(&cause, status, format, arguments);
    va_end(arguments);
    if (!element.xml)
        return assay_value_fail(key ? assay_value_member(element.json, key) : element.json, status,
                                "%s", cause.message);
    return assay_fail(element.source->error, status, "%s:%lu:%lu: <%s%s%s>: %s",
                      element.source->path, element.xml->line, element.xml->column,
                      element.xml->name, key ? " " : "", key ? key : "", cause.message);
}

assay_status assay_tiled_blame(tiled_element element, const char *key, assay_status status) {
    return status == ASSAY_OK
               ? status
               : assay_tiled_fail(element, key, status, "%s", element.source->error->message);
}

const char *assay_tiled_keep(const assay_asset_source *source, const char *text, size_t length) {
    char *kept = assay_asset_allocate(source, length + 1, 1);
    return kept ? memcpy(kept, text, length) : NULL;
}

assay_status assay_tiled_put_off(const assay_asset_source *source, assay_status status,
                                 tiled_fault *fault) {
    if (status != ASSAY_ERROR_NOT_FOUND && status != ASSAY_ERROR_IO &&
        status != ASSAY_ERROR_FORMAT && status != ASSAY_ERROR_UNSUPPORTED)
        return status;
    const char *message = source->error->message;
    *fault = (tiled_fault){status, assay_tiled_keep(source, message, strlen(message))};
    return fault->message ? ASSAY_OK : ASSAY_ERROR_MEMORY;
}

static bool is_word_of(const char *name, const char *names) {
    const size_t length = strlen(name);
    for (const char *at = names; (at = strstr(at, name)); at++)
        if ((at == names || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

static tiled_element seek(const assay_asset_source *source, const tiled_xml *from,
                          const char *names) {
    while (from && !is_word_of(from->name, names))
        from = from->next;
    return (tiled_element){source, from};
}

tiled_element assay_tiled_child(tiled_element element, const char *name) {
    if (element.xml)
        return seek(element.source, element.xml->first_child, name);
    return (tiled_element){element.source, NULL, member(element, name)};
}

tiled_element assay_tiled_first(tiled_element element, const char *key, const char *names) {
    if (element.xml)
        return seek(element.source, element.xml->first_child, names);
    const assay_value list = member(element, key);
    return (tiled_element){element.source, NULL,
                           assay_value_exists(list) ? assay_value_first(list) : list};
}

tiled_element assay_tiled_next(tiled_element item, const char *names) {
    return item.xml ? seek(item.source, item.xml->next, names)
                    : (tiled_element){item.source, NULL, assay_value_next(item.json)};
}

uint32_t assay_tiled_count(tiled_element element, const char *key, const char *names) {
    uint32_t count = 0;
    TILED_FOR_EACH(each, element, key, names)
        count++;
    return count;
}

static const char *attribute(const tiled_xml *xml, const char *key) {
    for (const char **at = xml->attributes; *at; at += 2)
        if (strcmp(*at, key) == 0)
            return *at[1] ? at[1] : NULL;
    return NULL;
}

bool assay_tiled_has(tiled_element element, const char *key) {
    return element.xml ? attribute(element.xml, key) != NULL
                       : assay_value_exists(member(element, key));
}

assay_status assay_tiled_require(tiled_element element, const char *key) {
    return assay_tiled_has(element, key)
               ? ASSAY_OK
               : assay_tiled_fail(element, NULL, ASSAY_ERROR_FORMAT, "\"%s\" is missing", key);
}

assay_status assay_tiled_string(tiled_element element, const char *key, const char **string) {
    if (!assay_tiled_has(element, key))
        return ASSAY_OK;
    if (!element.xml)
        return ASSAY_READ(member(element, key), STRING, string);
    *string = attribute(element.xml, key);
    return ASSAY_OK;
}

assay_status assay_tiled_choice(tiled_element element, const char *key, const char *const *choices,
                                int *choice) {
    const char *word = "";
    ASSAY_TRY(assay_tiled_string(element, key, &word));
    for (int at = 0; *word && choices[at]; at++) {
        if (strcmp(word, choices[at]) == 0) {
            *choice = at;
            return ASSAY_OK;
        }
    }
    return *word ? assay_tiled_fail(element, key, ASSAY_ERROR_UNSUPPORTED,
                                    "\"%s\" is not supported", word)
                 : ASSAY_OK;
}

/// Reads a number with a point for its decimals, whatever the caller's locale, and moves past it
/// and any spaces. NaN if there is none.
static double scan_number(const char **text) {
    const locale_t plain = newlocale(LC_NUMERIC_MASK, "C", NULL);
    if (!plain)
        return NAN;
    char *end;
    const double number = strtod_l(*text, &end, plain);
    freelocale(plain);
    const bool found = end != *text;
    *text = end + strspn(end, " ");
    return found ? number : NAN;
}

static double parse_number(const char *text) {
    const double number = scan_number(&text);
    return *text ? NAN : number;
}

assay_status assay_tiled_number(tiled_element element, const char *key, double least, double most,
                                double *number) {
    if (!assay_tiled_has(element, key))
        return ASSAY_OK;
    if (element.xml)
        *number = parse_number(attribute(element.xml, key));
    else
        ASSAY_TRY(ASSAY_READ(member(element, key), DOUBLE, number));
    if (!(*number >= least && *number <= most))
        return assay_tiled_fail(element, key,
                                isnan(*number) ? ASSAY_ERROR_FORMAT : ASSAY_ERROR_LIMIT,
                                "expected a number from %.0f to %.0f", least, most);
    return ASSAY_OK;
}

assay_status assay_tiled_whole(tiled_element element, const char *key, uint32_t most,
                               uint32_t *whole) {
    double number = *whole;
    ASSAY_TRY(assay_tiled_number(element, key, 0, most, &number));
    *whole = (uint32_t)number;
    return *whole == number
               ? ASSAY_OK
               : assay_tiled_fail(element, key, ASSAY_ERROR_FORMAT, "expected a whole number");
}

assay_status assay_tiled_pair(tiled_element element, const char *key_x, const char *key_y,
                              assay_vec2 *pair) {
    double x = pair->x, y = pair->y;
    ASSAY_TRY(
        assay_tiled_number(element, key_x, -ASSAY_TILED_MAX_REACH, ASSAY_TILED_MAX_REACH, &x));
    ASSAY_TRY(
        assay_tiled_number(element, key_y, -ASSAY_TILED_MAX_REACH, ASSAY_TILED_MAX_REACH, &y));
    *pair = (assay_vec2){(float)x, (float)y};
    return ASSAY_OK;
}

static assay_status scan_points(tiled_element element, const char *text, assay_vec2 *points,
                                uint32_t *count) {
    while (text[strspn(text, " ")]) {
        const double x = scan_number(&text);
        const double y = *text++ == ',' ? scan_number(&text) : NAN;
        if (!(fabs(x) <= ASSAY_TILED_MAX_REACH && fabs(y) <= ASSAY_TILED_MAX_REACH))
            return assay_tiled_fail(element, "points", ASSAY_ERROR_FORMAT,
                                    "point %u is not two numbers of pixels", *count + 1);
        points[(*count)++] = (assay_vec2){(float)x, (float)y};
    }
    return ASSAY_OK;
}

assay_status assay_tiled_points(tiled_element element, const assay_vec2 **points, uint32_t *count) {
    const char *text = "";
    ASSAY_TRY(element.xml ? assay_tiled_string(element, "points", &text)
                          : assay_value_require(element.json, ASSAY_VALUE_LIST));
    const size_t room =
        element.xml ? strlen(text) / strlen("0,0") : assay_value_count(element.json);
    assay_vec2 *read = assay_asset_allocate(element.source, room + 1, sizeof *read);
    *points = read;
    *count = 0;
    if (!read)
        return ASSAY_ERROR_MEMORY;
    if (element.xml)
        return scan_points(element, text, read, count);
    ASSAY_FOR_EACH_VALUE(point, element.json) {
        ASSAY_TRY(assay_value_require(point, ASSAY_VALUE_OBJECT));
        ASSAY_TRY(assay_tiled_pair((tiled_element){element.source, NULL, point}, "x", "y",
                                   &read[(*count)++]));
    }
    return ASSAY_OK;
}

assay_status assay_tiled_flag(tiled_element element, const char *key, bool *flag) {
    if (!assay_tiled_has(element, key))
        return ASSAY_OK;
    if (!element.xml && assay_value_kind_of(member(element, key)) != ASSAY_VALUE_NUMBER)
        return ASSAY_READ(member(element, key), BOOL, flag);
    const char *word = element.xml ? attribute(element.xml, key) : "";
    uint32_t number = strcmp(word, "true") == 0;
    if (!number && strcmp(word, "false") != 0)
        ASSAY_TRY(assay_tiled_whole(element, key, 1, &number));
    *flag = number;
    return ASSAY_OK;
}

assay_status assay_tiled_color(tiled_element element, const char *key, assay_color *color) {
    const char *text = "";
    ASSAY_TRY(assay_tiled_string(element, key, &text));
    text += *text == '#';
    const size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (*text == '\0')
        return ASSAY_OK;
    if (text[digits] || (digits != 6 && digits != 8))
        return assay_tiled_fail(element, key, ASSAY_ERROR_FORMAT,
                                "expected a colour, #RRGGBB or #AARRGGBB");
    const unsigned long bits = strtoul(text, NULL, 16);
    *color = (assay_color){(uint8_t)(bits >> 16), (uint8_t)(bits >> 8), (uint8_t)bits,
                           digits == 8 ? (uint8_t)(bits >> 24) : UINT8_MAX};
    return ASSAY_OK;
}
