// The HTML report: one file that holds its style, its script, the results and their images.
#include "state.h"

#include "formats/image.h"
#include "report.css.h"
#include "report.html.h"
#include "report.js.h"

/// Images past this many bytes in all stay beside the page, so that a browser can still open it.
#define MOST_EMBEDDED_BYTES ((size_t)128 << 20)

static assay_status add_image(assay_text *page, const char *report_dir, const char *name,
                              assay_error *error) {
    char *path = assay_format("%s/%s", report_dir, name);
    assay_bytes bytes = {0};
    const assay_status status =
        path ? assay_file_read(path, ASSAY_IMAGE_MAX_FILE_SIZE, &bytes, error)
             : assay_fail_memory(error);
    assay_text_add(page, "<script type=\"image/png\" data-name=\"");
    assay_text_add_markup(page, name);
    assay_text_add(page, "\">");
    assay_text_add_base64(page, bytes.items, bytes.count);
    assay_text_add(page, "</script>\n");
    ASSAY_ARRAY_FREE(&bytes);
    assay_free(path);
    return status;
}

static assay_status add_images(assay_text *page, const char *report_dir, const json_t *result,
                               assay_error *error) {
    static const char *const roles[] = {"expected", "actual", "diff"};
    const json_t *images = json_object_get(result, "images");
    for (size_t at = 0; at < ASSAY_MIN(json_array_size(images), GOLDEN_MOST_PICTURED); at++) {
        if (page->length > MOST_EMBEDDED_BYTES)
            break;
        for (size_t role = 0; role < ASSAY_COUNT(roles); role++) {
            const char *name = golden_member(json_array_get(images, at), roles[role]);
            if (*name)
                ASSAY_TRY(add_image(page, report_dir, name, error));
        }
    }
    return ASSAY_OK;
}

/// Inside a script element only "<" can end the data, and JSON can spell that another way.
static int add_json_piece(const char *piece, size_t size, void *page) {
    for (const char *angle; (angle = memchr(piece, '<', size)); piece = angle + 1) {
        assay_text_append(page, piece, (size_t)(angle - piece));
        assay_text_add(page, "\\u003c");
        size -= (size_t)(angle + 1 - piece);
    }
    assay_text_append(page, piece, size);
    return 0;
}

assay_status golden_write_html(const char *path, const char *report_dir, json_t *results,
                               assay_error *error) {
    assay_text page = {0};
    assay_text_format(&page, "%s<style>\n%s</style>\n", report_html, report_css);
    assay_text_add(&page, "<script type=\"application/json\" id=\"results\">");
    page.failed |= json_dump_callback(results, add_json_piece, &page, JSON_COMPACT) != 0;
    assay_text_add(&page, "</script>\n");

    const json_t *cases = json_object_get(results, "cases");
    assay_status status = ASSAY_OK;
    for (size_t at = 0; at < json_array_size(cases) && status == ASSAY_OK; at++)
        status = add_images(&page, report_dir, json_array_get(cases, at), error);
    assay_text_format(&page, "<script type=\"module\">\n%s</script>\n", report_js);

    if (status == ASSAY_OK)
        status = golden_write_text(path, &page, error);
    assay_text_free(&page);
    return status;
}
