// Builds a tree of elements with Expat.
#include "element.h"

#include <expat.h>
#include <string.h>

typedef struct builder {
    const assay_asset_source *source;
    XML_Parser parser;
    tiled_xml *open;
    /// All the text of the file, in order. Only <data>, <chunk> and <text> have any that matters,
    /// and there it is one unbroken run.
    char *text;
    size_t text_length;
    assay_status status;
} builder;

static void stop(builder *tree, assay_status status) {
    tree->status = status;
    XML_StopParser(tree->parser, XML_FALSE);
}

static const char *keep(builder *tree, const char *string) {
    const char *copy = assay_tiled_keep(tree->source, string, strlen(string));
    if (!copy)
        stop(tree, ASSAY_ERROR_MEMORY);
    return copy;
}

static void start_element(void *building, const char *name, const char **attributes) {
    builder *tree = building;
    const size_t count = (size_t)XML_GetSpecifiedAttributeCount(tree->parser);
    tiled_xml *element =
        assay_asset_allocate(tree->source, 1, sizeof *element + (count + 1) * sizeof *attributes);
    if (!element) {
        stop(tree, ASSAY_ERROR_MEMORY);
        return;
    }
    *element = (tiled_xml){keep(tree, name),
                           (const char **)(element + 1),
                           tree->text + tree->text_length,
                           0,
                           XML_GetCurrentLineNumber(tree->parser),
                           XML_GetCurrentColumnNumber(tree->parser) + 1,
                           tree->open};
    for (size_t at = 0; at < count; at++)
        element->attributes[at] = keep(tree, attributes[at]);
    *(tree->open->last_child ? &tree->open->last_child->next : &tree->open->first_child) = element;
    tree->open->last_child = element;
    tree->open = element;
}

static void end_element(void *building, const char *name) {
    (void)name;
    builder *tree = building;
    if (tree->status != ASSAY_OK)
        return;
    tree->open->text_length = (size_t)(tree->text + tree->text_length - tree->open->text);
    tree->open = tree->open->parent;
}

static void add_text(void *building, const char *text, int length) {
    builder *tree = building;
    if (tree->status != ASSAY_OK ||
        (strcmp(tree->open->name, "data") != 0 && strcmp(tree->open->name, "chunk") != 0 &&
         strcmp(tree->open->name, "text") != 0))
        return;
    if (tree->text_length + (size_t)length > tree->source->size) {
        stop(tree, assay_fail(tree->source->error, ASSAY_ERROR_LIMIT,
                              "its data expands to more than the whole file"));
        return;
    }
    memcpy(tree->text + tree->text_length, text, (size_t)length);
    tree->text_length += (size_t)length;
}

assay_status assay_tiled_parse_xml(const assay_asset_source *source, const tiled_xml **root) {
    tiled_xml document = {.name = ""};
    builder tree = {source, XML_ParserCreate(NULL), &document,
                    assay_asset_allocate(source, source->size + 1, 1)};
    if (tree.parser && tree.text) {
        XML_SetUserData(tree.parser, &tree);
        XML_SetElementHandler(tree.parser, start_element, end_element);
        XML_SetCharacterDataHandler(tree.parser, add_text);
        if (XML_Parse(tree.parser, (const char *)source->bytes, (int)source->size, XML_TRUE) !=
                XML_STATUS_OK &&
            tree.status == ASSAY_OK)
            tree.status = assay_fail(source->error, ASSAY_ERROR_FORMAT, "%s:%lu:%lu: %s",
                                     source->path, XML_GetCurrentLineNumber(tree.parser),
                                     XML_GetCurrentColumnNumber(tree.parser) + 1,
                                     XML_ErrorString(XML_GetErrorCode(tree.parser)));
    } else {
        tree.status = assay_fail_memory(source->error);
    }
    XML_ParserFree(tree.parser);
    if (document.first_child)
        document.first_child->parent = NULL;
    *root = document.first_child;
    return tree.status;
}
