// The built-in overlay: a panel of tiers and counters, in a font of 3x5 texels.
#include "assay/scene_tiers.h"
#include "ui.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    GLYPH_WIDTH = 3,
    GLYPH_HEIGHT = 5,
    /// A glyph with the gap after it, in texels.
    CELL_WIDTH = GLYPH_WIDTH + 1,
    CELL_HEIGHT = GLYPH_HEIGHT + 2,
    /// Pixels to a texel.
    SCALE = 2,
    MARGIN = 3 * SCALE,
    MAX_COLUMNS = 64,
    MAX_ROOTS = 12,
    COUNTER_LINES = 6,
};

/// ASCII from the space to the underscore. Each octal digit is a row, the top one first.
static const uint16_t glyphs[] = {
    000000, 022202, 055000, 057575, 036236, 051245, 025253, 022000, // space ! " # $ % & '
    012221, 042224, 005250, 002720, 000024, 000700, 000002, 011244, // ( ) * + , - . /
    075557, 026227, 071747, 071317, 055711, 074717, 074757, 071122, // 0 to 7
    075757, 075717, 002020, 002024, 012421, 007070, 042124, 061202, // 8 9 : ; < = > ?
    025743, 025755, 065656, 034443, 065556, 074647, 074644, 034553, // @ A to G
    055755, 072227, 011152, 055655, 044447, 057755, 065555, 025552, // H to O
    065644, 025563, 065655, 034216, 072222, 055557, 055552, 055775, // P to W
    055255, 055222, 071247, 032223, 044211, 062226, 025000, 000007, // X Y Z [ \ ] ^ _
};

enum {
    FONT_WIDTH = ASSAY_COUNT(glyphs) * CELL_WIDTH
};

static const assay_color panel_color = {12, 16, 28, 216}, text_color = {220, 226, 236, 255};
static const assay_color tier_colors[] = {
    [ASSAY_TIER_REPLAY] = {96, 220, 128, 255},
    [ASSAY_TIER_SELECT] = {110, 190, 255, 255},
    [ASSAY_TIER_PATCH] = {250, 210, 90, 255},
    [ASSAY_TIER_COLLECT] = {255, 120, 110, 255},
};

typedef struct line {
    char text[MAX_COLUMNS + 1];
    assay_color color;
} line;

typedef struct panel {
    line lines[MAX_ROOTS + 1 + COUNTER_LINES];
    uint32_t count;
    size_t columns;
} panel;

static assay_status create_font(assay_ui *ui) {
    uint8_t texels[GLYPH_HEIGHT][FONT_WIDTH] = {0};
    for (int y = 0; y < GLYPH_HEIGHT; y++) {
        for (int x = 0; x < FONT_WIDTH; x++) {
            const int column = x % CELL_WIDTH, bit = (GLYPH_HEIGHT - y) * GLYPH_WIDTH - 1 - column;
            texels[y][x] = column < GLYPH_WIDTH && glyphs[x / CELL_WIDTH] >> bit & 1 ? 255 : 0;
        }
    }
    const assay_texture_desc desc = {"overlay font", FONT_WIDTH,
                                     GLYPH_HEIGHT,   ASSAY_FORMAT_ALPHA8,
                                     texels,         .filter = ASSAY_FILTER_NEAREST};
    return assay_texture_create(ui->resources, &desc, &ui->font);
}

static void add_line(panel *to, assay_color color, const char *format, ...) ASSAY_PRINTF(3, 4);

static void add_line(panel *to, assay_color color, const char *format, ...) {
    line *added = &to->lines[to->count++];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(added->text, sizeof added->text, format, arguments);
    va_end(arguments);
    added->color = color;
    to->columns = ASSAY_MAX(to->columns, strlen(added->text));
}

static void describe_tiers(panel *to, assay_scene *scene) {
    const uint32_t count = assay_scene_report_count(scene);
    for (uint32_t i = 0; i < ASSAY_MIN(count, MAX_ROOTS); i++) {
        const assay_tier_report *report = assay_scene_report(scene, i);
        char reason[MAX_COLUMNS] = "";
        if (report->cause != ASSAY_CAUSE_NONE)
            assay_tier_report_reason(report, reason, sizeof reason);
        add_line(to, tier_colors[report->tier], "%-7s %s%s%s", assay_tier_name(report->tier),
                 report->name, *reason ? ": " : "", reason);
    }
    if (count > MAX_ROOTS)
        add_line(to, text_color, "and %u more", count - MAX_ROOTS);
    const assay_scene_counters *counters = assay_scene_frame_counters(scene);
    add_line(to, text_color, "visited %" PRIu64 "  culled %" PRIu64 "  patched %" PRIu64,
             counters->nodes_visited, counters->culled_nodes, counters->rows_patched);
}

static void describe_backend(panel *to, const assay_backend_counters *counters) {
    add_line(to, text_color, "nodes %" PRIu64 "  instances %" PRIu64, counters->submitted_nodes,
             counters->instances);
    add_line(to, text_color, "batches %" PRIu64 "  replayed %" PRIu64, counters->batches,
             counters->replayed_batches);
    add_line(to, text_color, "passes %" PRIu64 "  row bytes %" PRIu64, counters->passes,
             counters->row_upload_bytes);
}

void assay_ui_set_gpu_work(assay_ui *ui, uint64_t work) {
    ui->knows_gpu_work = true;
    ui->gpu_work = work;
}

static void describe_work(panel *to, const assay_ui *ui) {
    add_line(to, text_color, "engine work %" PRIu64,
             assay_backend_last_frame(ui->desc.backend)->work.total);
    if (ui->knows_gpu_work)
        add_line(to, text_color, "gpu work %" PRIu64, ui->gpu_work);
}

/// Quads of one texture.
typedef struct quads {
    assay_ui_vertex vertices[4 * MAX_COLUMNS];
    uint16_t indices[6 * MAX_COLUMNS];
    uint32_t count;
} quads;

/// `u` is where the quad's left edge samples, and `u_width` how far its right edge is from there.
static void add_quad(quads *to, assay_rect rect, float u, float u_width, assay_color color) {
    static const uint16_t order[] = {0, 1, 2, 2, 1, 3};
    for (uint32_t corner = 0; corner < 4; corner++) {
        const float x = (float)(corner & 1), y = (float)(corner >> 1);
        to->vertices[4 * to->count + corner] = (assay_ui_vertex){
            {rect.x + x * rect.width, rect.y + y * rect.height}, {u + x * u_width, y}, color};
    }
    for (uint32_t i = 0; i < 6; i++)
        to->indices[6 * to->count + i] = (uint16_t)(4 * to->count + order[i]);
    to->count++;
}

static assay_status add_quads(assay_ui *ui, const quads *from, assay_texture texture,
                              assay_pixel_rect clip) {
    const assay_ui_command command = {clip, texture, 0, 6 * from->count};
    return assay_ui_add_list(ui, &(assay_ui_list){from->vertices, 4 * from->count, from->indices,
                                                  6 * from->count, &command, 1});
}

static uint32_t glyph_of(char character) {
    const int upper = character >= 'a' && character <= 'z' ? character - 'a' + 'A' : character;
    return (uint32_t)(upper >= ' ' && upper <= '_' ? upper : '?') - ' ';
}

static assay_status add_text(assay_ui *ui, const line *text, assay_pixel_rect box, uint32_t row) {
    quads letters = {.count = 0};
    assay_rect cell = {(float)box.x + MARGIN,
                       (float)box.y + MARGIN + (float)(row * CELL_HEIGHT * SCALE),
                       GLYPH_WIDTH * SCALE, GLYPH_HEIGHT * SCALE};
    for (const char *next = text->text; *next; next++) {
        add_quad(&letters, cell, (float)(glyph_of(*next) * CELL_WIDTH) / FONT_WIDTH,
                 (float)GLYPH_WIDTH / FONT_WIDTH, text->color);
        cell.x += CELL_WIDTH * SCALE;
    }
    return add_quads(ui, &letters, ui->font, box);
}

assay_status assay_ui_add_overlay(assay_ui *ui, assay_scene *scene, int32_t x, int32_t y) {
    if (!ui->font.id)
        ASSAY_TRY(create_font(ui));
    panel content = {.count = 0};
    if (scene)
        describe_tiers(&content, scene);
    describe_backend(&content, assay_backend_last_frame(ui->desc.backend));
    describe_work(&content, ui);

    const assay_pixel_rect box = {
        x, y, (int32_t)content.columns * CELL_WIDTH * SCALE + 2 * MARGIN - SCALE,
        ((int32_t)content.count * CELL_HEIGHT - (CELL_HEIGHT - GLYPH_HEIGHT)) * SCALE + 2 * MARGIN};
    quads ground = {.count = 0};
    add_quad(&ground, (assay_rect){(float)x, (float)y, (float)box.width, (float)box.height}, 0, 0,
             panel_color);
    ASSAY_TRY(add_quads(ui, &ground, (assay_texture){0}, box));
    for (uint32_t row = 0; row < content.count; row++)
        ASSAY_TRY(add_text(ui, &content.lines[row], box, row));
    return ASSAY_OK;
}
