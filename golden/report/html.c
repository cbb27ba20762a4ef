// The HTML report: one file that holds its style, its scripts, the results and their images.
#include "report.h"

#include "formats/image.h"

#include "camera.js.h"
#include "case.js.h"
#include "counters.js.h"
#include "data.js.h"
#include "dom.js.h"
#include "gestures.js.h"
#include "main.js.h"
#include "overview.js.h"
#include "paint.js.h"
#include "pictures.js.h"
#include "place.js.h"
#include "png.js.h"
#include "report.css.h"
#include "report.html.h"
#include "thumbnails.js.h"
#include "ticks.js.h"
#include "viewer.js.h"

/// Images past this many bytes in all stay beside the page, so that a browser can still open it.
#define MOST_EMBEDDED_BYTES ((size_t)128 << 20)

static assay_status add_image(assay_text *page, const char *report_dir, const char *name,
                              assay_error *error) {
    char *path = assay_format("%s/%s", report_dir, name);
    assay_bytes bytes = {0};
    const assay_status status =
        path ? assay_file_read(path, ASSAY_IMAGE_MAX_FILE_SIZE, &bytes, error)
             : assay_fail_memory(error);
    assay_text_add(page, "<script type=\"image/png\" id=\"");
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

static void add_json(assay_text *page, const char *id, const json_t *value) {
    assay_text_format(page, "<script type=\"application/json\" id=\"%s\">", id);
    page->failed |= json_dump_callback(value, add_json_piece, page, JSON_COMPACT) != 0;
    assay_text_add(page, "</script>\n");
}

/// Frees the text. NULL if building it failed.
static json_t *to_json(assay_text *text) {
    json_t *string = text->failed ? NULL : assay_json_text(assay_text_string(text));
    assay_text_free(text);
    return string;
}

/// The words that the page makes its command of: for each case an option, or "".
static void add_acceptance(assay_text *page, const char *report_dir, const json_t *cases) {
    json_t *options = json_array();
    for (size_t at = 0; at < json_array_size(cases); at++) {
        assay_text option = {0};
        if (golden_result_is_acceptable(json_array_get(cases, at)))
            golden_add_case_option(&option, json_array_get(cases, at));
        page->failed |= json_array_append_new(options, to_json(&option)) != 0;
    }
    assay_text command = {0};
    golden_add_accept_command(&command, report_dir);
    json_t *acceptance = json_pack("{so ss so}", "command", to_json(&command), "place",
                                   golden_accept_place(cases), "options", options);
    add_json(page, "acceptance", acceptance);
    json_decref(acceptance);
}

/// Each file of page/ stays a module of its own, as a data URL. `async` starts them at once, while
/// the browser is still reading the images.
static void add_scripts(assay_text *page) {
    static const struct {
        const char *name, *text;
    } modules[] = {
        {"camera", camera_js},
        {"case", case_js},
        {"counters", counters_js},
        {"data", data_js},
        {"dom", dom_js},
        {"gestures", gestures_js},
        {"main", main_js},
        {"overview", overview_js},
        {"paint", paint_js},
        {"pictures", pictures_js},
        {"place", place_js},
        {"png", png_js},
        {"thumbnails", thumbnails_js},
        {"ticks", ticks_js},
        {"viewer", viewer_js},
    };
    assay_text_add(page, "<script type=\"importmap\">{\"imports\": {");
    for (size_t at = 0; at < ASSAY_COUNT(modules); at++) {
        assay_text_format(page, "%s\n\"report/%s.js\": \"data:text/javascript;base64,",
                          at ? "," : "", modules[at].name);
        assay_text_add_base64(page, (const uint8_t *)modules[at].text, strlen(modules[at].text));
        assay_text_add(page, "\"");
    }
    assay_text_add(
        page, "}}</script>\n<script type=\"module\" async>import 'report/main.js';</script>\n");
}

assay_status golden_write_html(const char *path, const char *report_dir, json_t *results,
                               assay_error *error) {
    const json_t *cases = json_object_get(results, "cases");
    assay_text page = {0};
    assay_text_format(&page, "%s<style>\n%s</style>\n", report_html, report_css);
    add_json(&page, "results", results);
    add_acceptance(&page, report_dir, cases);
    add_scripts(&page);

    assay_status status = ASSAY_OK;
    assay_text_add(&page, "<div hidden>\n");
    for (size_t at = 0; at < json_array_size(cases) && status == ASSAY_OK; at++)
        status = add_images(&page, report_dir, json_array_get(cases, at), error);
    assay_text_add(&page, "</div>\n");
    if (status == ASSAY_OK)
        status = golden_write_text(path, &page, error);
    assay_text_free(&page);
    return status;
}
