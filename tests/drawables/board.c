// Opens scenes for the tests of drawables, and reads their pixels.
#include "board.h"

#include "base/file.h"

#include <unistd.h>

stage board;

enum {
    PICTURE_SIZE = sizeof(assay_color) * BOARD_SIZE * BOARD_SIZE
};

static const char *map_texture(void) {
    static const char keys[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+-";
    const char *rows = "", *palette = "";
    for (int i = 0; i < 64; i++) {
        palette = test_format("%s%s'%c': '#%02x%02xff'", palette, i ? ", " : "", keys[i],
                              i % 8 * 32, i / 8 * 32);
        if (i % 8 == 0)
            rows = test_format("%s%s'%.8s'", rows, i ? ", " : "", keys + i);
    }
    return test_format("{'filter': 'nearest', 'pixels': [%s], 'palette': {%s}}", rows, palette);
}

const char *board_scene(const char *keys, const char *children) {
    static const char *map;
    map = map ? map : map_texture();
    return json_of(test_format(
        "{'version': 1, 'size': [64, 64], 'clear': '#000', 'textures': {'map': %s}, %s\n"
        "'root': {'type': 'retained', 'id': 'root', 'children': [%s]}}",
        map, keys, children));
}

assay_status board_try(const char *keys, const char *children) {
    return stage_try(&board,
                     (assay_player_desc){ASSETS "/scene.json", board_scene(keys, children)});
}

void board_open(const char *keys, const char *children) {
    must(board_try(keys, children));
    stage_step(&board);
}

void board_refuses(const char *node, const char *part, const char *another) {
    if (board_try("", node) == ASSAY_OK)
        fail_msg("this was accepted: %s", node);
    assert_contains(board.error.message, part);
    assert_contains(board.error.message, another);
    stage_close(&board);
}

void board_edit(const char *changes) {
    must(assay_scene_file_edit(board.file, json_of(changes)));
    stage_step(&board);
}

const assay_color (*board_pixels(void))[BOARD_SIZE] {
    const assay_image *image;
    must(assay_player_pixels(board.player, &image));
    return (const assay_color(*)[BOARD_SIZE])image->pixels;
}

const assay_color *board_snapshot(void) {
    return memcpy(test_format("%*s", PICTURE_SIZE, ""), board_pixels(), PICTURE_SIZE);
}

void board_assert_same(const assay_color *snapshot) {
    const assay_color *now = (const assay_color *)board_pixels();
    for (int i = 0; i < BOARD_SIZE * BOARD_SIZE; i++) {
        if (memcmp(&now[i], &snapshot[i], sizeof *now) != 0)
            fail_msg("the pictures differ at (%d, %d)", i % BOARD_SIZE, i / BOARD_SIZE);
    }
}

double board_ink(void) {
    const assay_color *pixels = (const assay_color *)board_pixels();
    double sum = 0;
    for (int i = 0; i < BOARD_SIZE * BOARD_SIZE; i++)
        sum += pixels[i].r;
    return sum / UINT8_MAX;
}

assay_font *board_font(const char *path) {
    void *font;
    must(assay_asset_load(assay_player_application(board.player),
                          &(assay_asset_request){path, ASSETS "/"}, &font));
    return font;
}

const char *board_font_with(const char *path, const char *tag, int offset, const char *bytes,
                            size_t size) {
    assay_bytes font = {0};
    must(assay_file_read(*path == '/' ? path : test_format(ASSETS "/%s", path), SIZE_MAX / 2, &font,
                         &board.error));
    uint8_t *record = memmem(font.items, font.count, tag, 4);
    memcpy(offset < 0 ? record : font.items + (record[10] << 8 | record[11]) + offset, bytes, size);
    const char *written = test_path(assay_path_name(path));
    must(assay_file_write(written, font.items, font.count, &board.error));
    ASSAY_ARRAY_FREE(&font);
    return written;
}

void board_need(const char *path) {
    if (access(path, R_OK) != 0)
        skip();
}

uint64_t board_counter(const char *name) {
    return assay_played_counter(board.frame, name);
}

assay_tier board_tier(void) {
    return assay_played_root_named(board.frame, "root")->tier;
}
