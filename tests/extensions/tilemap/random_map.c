// Seeded maps that mix the features of the format. The seed's lowest bits choose the orientation.
#include "maps.h"

#include "assay/random.h"

#include <stdio.h>

enum {
    /// The first ids of the sheet, of the sheet of tall tiles, and of the collection, and their
    /// end.
    SHEET = 1,
    TALL = 7,
    COLLECTION = 11,
    END = 14,
};

typedef struct author {
    assay_random random;
    FILE *file;
    bool is_hexagonal, is_infinite, has_half_pixels;
    int width, height, tile_width, tile_height, next_id;
} author;

static int between(author *by, int least, int most) {
    return least + (int)assay_random_below(&by->random, (uint32_t)(most - least + 1));
}

#define ONE_OF(by, ...)                                                                            \
    ((const char *[]){                                                                             \
        __VA_ARGS__})[between(by, 0, (int)ASSAY_COUNT(((const char *[]){__VA_ARGS__})) - 1)]

/// Writes ` key="number"`. One call draws one number, so their order is that of the statements.
static int put(author *by, const char *key, int least, int most) {
    const int number = between(by, least, most);
    fprintf(by->file, " %s='%d'", key, number);
    return number;
}

static void write_tilesets(author *by) {
    fprintf(by->file, "<tileset firstgid='%d' name='sheet' tilewidth='%d' tileheight='%d'", SHEET,
            by->tile_width, by->tile_height);
    const int margin = put(by, "margin", 0, 2), spacing = put(by, "spacing", 0, 2);
    fprintf(by->file, "><image source='sheet.png' trans='%06x'/></tileset>\n",
            chart_color(3, 3) >> 8);
    write_chart("sheet.png", 2 * margin + 3 * by->tile_width + 2 * spacing,
                2 * margin + 2 * by->tile_height + spacing, false);

    fprintf(by->file,
            "<tileset firstgid='%d' name='tall' tilewidth='%d' tileheight='20'><tileoffset", TALL,
            by->tile_width);
    put(by, "x", -between(by, 0, 1) * 3, 0);
    put(by, "y", -4, 4);
    fputs("/><image source='tall.png'/></tileset>\n", by->file);
    write_chart("tall.png", 2 * by->tile_width, 40, true);

    fprintf(
        by->file,
        "<tileset firstgid='%d' name='things' tilewidth='22' tileheight='18' objectalignment='%s'>",
        COLLECTION, ONE_OF(by, "unspecified", "topleft", "center", "right", "bottom"));
    for (int id = 0; id < END - COLLECTION; id++) {
        fprintf(by->file, "<tile id='%d'><image source='thing%d.png'/></tile>", id, id);
        write_chart(test_format("thing%d.png", id), 6 + 8 * id, 18 - 4 * id, true);
    }
    fputs("</tileset>\n", by->file);
}

/// Two rasterizers sample a tile that is turned by 60 degrees differently, so a hexagon turns by
/// 180. On a half pixel, Tiled's loses a row of a tile that is upside down.
static uint32_t any_tile(author *by, int first, int end) {
    const uint32_t flips = (uint32_t)(between(by, 0, 7) & (by->has_half_pixels ? 4 : 7)) << 29,
                   half_turn = 0x10000000;
    return (uint32_t)between(by, first, end - 1) | flips |
           (by->is_hexagonal && flips & 0x20000000 ? half_turn : 0);
}

static void write_cells(author *by, int count, int end, int percent) {
    for (int at = 0; at < count; at++)
        fprintf(by->file, "%s%u", at ? "," : "",
                between(by, 0, 99) < percent ? any_tile(by, SHEET, end) : 0);
}

static void open_layer(author *by, const char *kind, const char *look) {
    fprintf(by->file, "<%s id='%d' name='layer' %s", kind, ++by->next_id, look);
    put(by, "offsetx", -5, 5);
    put(by, "offsety", -5, 5);
}

static void write_tile_layer(author *by, const char *look, int end, int percent) {
    open_layer(by, "layer", look);
    fprintf(by->file, " width='%d' height='%d'><data encoding='csv'>", by->width, by->height);
    const int side = between(by, 3, 24);
    for (int chunk = 0; by->is_infinite && chunk < 3; chunk++) {
        fprintf(by->file, "<chunk x='%d' y='%d' width='%d' height='%d'>", (chunk % 2 - 1) * side,
                (chunk / 2 - 1) * side, side, side);
        write_cells(by, side * side, end, percent);
        fputs("</chunk>", by->file);
    }
    if (!by->is_infinite)
        write_cells(by, by->width * by->height, end, percent);
    fputs("</data></layer>\n", by->file);
}

static void write_objects(author *by) {
    open_layer(by, "objectgroup", ONE_OF(by, "draworder='index'", ""));
    fputs(">", by->file);
    for (int at = 0; at < 8; at++) {
        const int id = between(by, 0, END - COLLECTION - 1), scale = between(by, 1, 2);
        fprintf(by->file, "<object id='%d' width='%d' height='%d' gid='%u'", at + 1,
                (6 + 8 * id) * scale, (18 - 4 * id) * scale,
                any_tile(by, COLLECTION + id, COLLECTION + id + 1));
        fprintf(by->file, " x='%d'", between(by, 1, 2) * 2 * by->tile_height);
        fprintf(by->file, " y='%d'", between(by, 1, 2) * 2 * by->tile_height);
        fprintf(by->file, " rotation='%d'/>", between(by, 0, 3) * 90);
    }
    fputs("</objectgroup>\n", by->file);
}

static const char *write_map(uint32_t seed) {
    static const char *const orientations[] = {"orthogonal", "isometric", "staggered", "hexagonal"};
    const char *path = test_path("random.tmx");
    author *by = &(author){{seed}, fopen(path, "w"), .is_hexagonal = seed % 4 == 3};
    assert_non_null(by->file);
    // tmxrasterizer 1.8 frames an infinite isometric map so that half of it is cut off.
    by->is_infinite = seed / 4 % 3 == 2 && seed % 4 != 1;
    // It also rounds odd hexagons otherwise than today's Tiled.
    by->tile_width = between(by, 8, 17) & ~(int)by->is_hexagonal;
    by->tile_height = between(by, 6, 13) & ~(int)by->is_hexagonal;
    by->has_half_pixels = seed % 4 == 1 && by->tile_height % 2;
    fprintf(by->file,
            "<map version='1.8' orientation='%s' infinite='%d' tilewidth='%d' tileheight='%d'",
            orientations[seed % 4], by->is_infinite, by->tile_width, by->tile_height);
    by->width = put(by, "width", 5, 40);
    by->height = put(by, "height", 5, 40);
    fprintf(by->file, " renderorder='%s'",
            ONE_OF(by, "right-down", "right-up", "left-down", "left-up"));
    fprintf(by->file, " staggeraxis='%s'", ONE_OF(by, "x", "y"));
    fprintf(by->file, " staggerindex='%s'", ONE_OF(by, "odd", "even"));
    fprintf(by->file, " hexsidelength='%d'>\n", by->is_hexagonal ? between(by, 1, 2) * 2 : 0);
    write_tilesets(by);

    // An opaque ground, since straight alpha magnifies the rounding of what is translucent.
    write_chart("ground.png", 23, 17, false);
    open_layer(by, "imagelayer", "repeatx='1' repeaty='1'");
    fputs("><image source='ground.png'/></imagelayer>\n", by->file);
    write_tile_layer(by, "", TALL, 80);
    open_layer(by, "group", ONE_OF(by, "", "opacity='0.75'", "tintcolor='#ffc080'"));
    fputs(">", by->file);
    write_tile_layer(by, ONE_OF(by, "", "opacity='0.5'", "tintcolor='#80ffff'"), COLLECTION, 30);
    write_tile_layer(by, "visible='0'", END, 50);
    open_layer(by, "imagelayer", "");
    fputs("><image source='tall.png'/></imagelayer></group>\n", by->file);
    write_tile_layer(by, "", END, 15);
    write_objects(by);
    fputs("</map>\n", by->file);
    assert_int_equal(fclose(by->file), 0);
    return path;
}

void assert_random_map_agrees(uint32_t seed) {
    const char *path = write_map(seed), *const paths[] = {path, export_map(path)};
    golden_image expected = rasterize(path, NULL);
    for (size_t at = 0; at < ASSAY_COUNT(paths); at++) {
        stage on;
        show_map(&on, paths[at]);
        assert_agrees(&on, &expected, 0.9995, test_format("seed %u, %s", seed, paths[at]));
        stage_close(&on);
    }
    golden_image_destroy(&expected);
}
