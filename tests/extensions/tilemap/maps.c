// Writes test images, opens maps, and runs Tiled's tools.
#include "maps.h"

#include "base/file.h"

#include <unistd.h>

void write_chart(const char *name, uint32_t width, uint32_t height, bool has_holes) {
    assay_error error;
    assay_image image;
    assert_ok(assay_image_create(width, height, &image, &error), &error);
    for (uint32_t at = 0; at < width * height; at++) {
        const uint32_t x = at % width, y = at / width;
        const uint32_t rgba = has_holes && (x / 2 + y / 3) % 3 == 0 ? 0 : chart_color(x, y);
        for (int channel = 0; channel < 4; channel++)
            image.pixels[at * 4 + channel] = (uint8_t)(rgba >> (24 - 8 * channel));
    }
    assert_ok(assay_image_save(test_write(name, ""), &image, &error), &error);
    assay_image_destroy(&image);
}

const char *base64(const void *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t padded[2004] = {0};
    char text[2700] = "";
    assert_true(size <= 2000);
    memcpy(padded, bytes, size);
    for (size_t at = 0; at < (size + 2) / 3 * 4; at++) {
        const size_t bit = at * 6;
        const int pair = padded[bit / 8] << 8 | padded[bit / 8 + 1];
        text[at] = bit < size * 8 ? digits[pair >> (10 - bit % 8) & 63] : '=';
    }
    return test_format("%s", text);
}

assay_status try_map(stage *on, const char *path) {
    const assay_extension *const extensions[] = {&assay_tilemap_extension, NULL};
    return stage_try(on, (assay_player_desc){path, .extensions = extensions});
}

void show_map(stage *on, const char *path) {
    assert_ok(try_map(on, path), &on->error);
    stage_step(on);
}

golden_image picture_of(stage *on) {
    const assay_image *image;
    assert_ok(assay_player_pixels(on->player, &image), &on->error);
    return golden_image_of(image);
}

/// What runs a Qt program with no display, and keeps its settings in the scratch folder.
#define HEADLESS                                                                                   \
    "env", "QT_QPA_PLATFORM=offscreen", test_format("XDG_CONFIG_HOME=%s", test_path("config"))

const char *export_map(const char *path) {
    const char *exported = test_format("%.*s.tmj", (int)(strlen(path) - strlen(".tmx")), path);
    assert_exit(test_run(HEADLESS, "tiled", "--export-map", "json", path, exported), 0);
    return exported;
}

golden_image rasterize(const char *path, const char *const *arguments) {
    const char *words[128] = {HEADLESS, "tmxrasterizer", "--no-smoothing", path, "tiled.png"};
    size_t count = 0;
    while (words[count])
        count++;
    while (arguments && *arguments && count + 1 < ASSAY_COUNT(words))
        words[count++] = *arguments++;
    assert_exit(test_run_words(words), 0);
    assay_error error;
    golden_image image;
    assert_ok(golden_image_load(test_path("tiled.png"), &image, &error), &error);
    return image;
}

double assert_agrees(stage *on, const golden_image *expected, double share, const char *name) {
    const golden_image actual = picture_of(on);
    const golden_difference found = golden_compare(expected, &actual, &(golden_tolerance){2});
    const double agreeing = 1 - (double)found.pixels / expected->width / expected->height;
    if (found.size_differs || agreeing < share)
        fail_msg("%s: Tiled draws %ux%u and we %ux%u; %.3f%% of pixels agree", name,
                 expected->width, expected->height, actual.width, actual.height, 100 * agreeing);
    return agreeing;
}

const char *unpack_examples(void) {
    static const char installed[] = "/usr/share/doc/tiled/examples";
    if (access(test_format("%s/desert.tmx", installed), R_OK) != 0)
        skip();
    assert_exit(test_run("cp", "-rL", installed, "examples"), 0);
    assert_exit(test_run("gunzip", "-r", "examples"), 0);
    return test_path("examples");
}
