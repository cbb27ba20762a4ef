// The order of characters and the ends of lines, read back from the quads of a font in which each
// character has a texel of its own.
#include "board.h"

#include "assay/random.h"
#include "base/text.h"
#include "text/layout.h"

#include <fribidi.h>
#include <unicode/ubidi.h>
#include <unicode/ubrk.h>
#include <unicode/ustring.h>

#define ALEF "\u05d0"
#define BET "\u05d1"
#define SEEN "\u0633"
#define ARABIC_ONE "\u0661"
#define ARABIC_TWO "\u0662"
#define ARABIC_POINT "\u066b"
#define SOFT "\u00ad"

/// The controls of direction: marks, embeddings, overrides and isolates.
static const UChar controls[] = {0x200e, 0x200f, 0x61c,  0x202a, 0x202b, 0x202c, 0x202d,
                                 0x202e, 0x2066, 0x2067, 0x2068, 0x2069, 0};
static const UChar mixed[] =
    u"ab12 .,%$-+:()[]<>!\u20ac" ALEF BET SEEN ARABIC_ONE ARABIC_TWO ARABIC_POINT;
static const UChar breakable[] =
    u"abcab12  -/.,%$()!?\"\u201c\u201d\u2014\u2011\u00a0\u00ad\u200b\u2060中文かッ。「」한กา";
static const UChar others[] = u"ภษไทย";

enum {
    PAGE_WIDTH = 128,
    LENGTH = 24,
    ROUNDS = 1500,
};

static UChar alphabet[PAGE_WIDTH];
static assay_font *font;

static assay_status supply_page(void *user, const char *file, assay_image *page) {
    (void)user, (void)file;
    static assay_color texels[PAGE_WIDTH];
    *page = (assay_image){PAGE_WIDTH, 1, (uint8_t *)texels};
    return ASSAY_OK;
}

/// Each character is one unit wide, and a line is one high.
static int open_font(void **state) {
    (void)state;
    board_open("", "");
    u_strcat(u_strcat(u_strcpy(alphabet, mixed), breakable), others);
    const char *source = "common lineHeight=1 base=1\npage id=0 file=none\n";
    for (int i = 0; alphabet[i]; i++)
        source =
            test_format("%schar id=%d x=%d y=0 width=1 height=1 xoffset=0 yoffset=0 xadvance=1\n",
                        source, alphabet[i], i);
    const assay_font_desc desc = {"texels", source, strlen(source), .load_page = supply_page};
    must(assay_font_create(assay_application_resources(assay_player_application(board.player)),
                           &desc, &font));
    return 0;
}

static int close_font(void **state) {
    (void)state;
    assay_font_destroy(font);
    stage_close(&board);
    return 0;
}

static const char *as_utf8(const UChar *text) {
    char bytes[8 * LENGTH];
    UErrorCode status = U_ZERO_ERROR;
    u_strToUTF8(bytes, sizeof bytes, NULL, text, -1, &status);
    assert_int_equal(status, U_ZERO_ERROR);
    return test_format("%s", bytes);
}

/// What a block shows, from the left, with "|" between lines.
static const char *shown(assay_text_block block) {
    assay_text_layout layout = {0};
    block.font = font;
    must(assay_text_lay_out(&block, &layout, &board.error));
    UChar text[4 * LENGTH] = {0}, *end = text;
    for (uint32_t line = 0, i = 0; line < layout.metrics.line_count; line++) {
        if (line)
            *end++ = '|';
        for (; i < layout.quads.count && layout.quads.items[i].place.min_y == (float)line; i++)
            *end++ = alphabet[(int)layout.quads.items[i].texels.min_x];
    }
    ASSAY_ARRAY_FREE(&layout.quads);
    return as_utf8(text);
}

#define SHOWN(...) shown((assay_text_block){.text = __VA_ARGS__})

static void numbers_signs_and_brackets_take_their_sides(void **state) {
    (void)state;
    assert_string_equal(SHOWN(SEEN " " ARABIC_ONE ARABIC_POINT ARABIC_TWO),
                        ARABIC_ONE ARABIC_POINT ARABIC_TWO " " SEEN);
    assert_string_equal(SHOWN(SEEN " 12%"), "%12 " SEEN);
    assert_string_equal(SHOWN(ALEF " 12%"), "12% " ALEF);
    assert_string_equal(SHOWN(ALEF " \u20ac12"), "\u20ac12 " ALEF);
    assert_string_equal(SHOWN(ALEF " a(b) " BET), BET " a(b) " ALEF);
    assert_string_equal(SHOWN("a " ALEF "(" BET ")"), "a (" BET ")" ALEF);
    assert_string_equal(SHOWN(ALEF "\t" BET " a\tb"), "b    a " BET "    " ALEF);
}

static void a_paragraph_has_one_direction_for_all_its_lines(void **state) {
    (void)state;
    assert_string_equal(SHOWN(ALEF " a b!", .width = 3), "a " ALEF "|!b");
    assert_string_equal(SHOWN(ALEF "\u2028a!\nb!"), ALEF "|!a|b!");
    assert_string_equal(SHOWN("a!", .direction = ASSAY_DIRECTION_RIGHT_TO_LEFT), "!a");
    assert_string_equal(SHOWN(ALEF BET "!", .direction = ASSAY_DIRECTION_LEFT_TO_RIGHT),
                        BET ALEF "!");
}

static void fill_at_random(assay_random *random, const UChar *from, UChar *text) {
    for (int i = 0; i < LENGTH; i++)
        text[i] = from[assay_random_below(random, (uint32_t)u_strlen(from))];
    text[LENGTH] = 0;
}

/// As the `fribidi` command orders it, without the controls.
static const char *order_by_fribidi(const UChar *text) {
    FriBidiChar logical[LENGTH];
    FriBidiStrIndex sources[LENGTH];
    FriBidiLevel levels[LENGTH];
    FriBidiParType direction = FRIBIDI_PAR_ON;
    for (int i = 0; i < LENGTH; i++)
        logical[i] = text[i];
    assert_true(fribidi_log2vis(logical, LENGTH, &direction, NULL, NULL, sources, levels));
    UChar visual[LENGTH + 1] = {0}, *end = visual;
    for (int i = 0; i < LENGTH; i++) {
        FriBidiChar character = logical[sources[i]];
        if (levels[sources[i]] % 2)
            fribidi_get_mirror_char(character, &character);
        if (!u_strchr(controls, (UChar)character))
            *end++ = (UChar)character;
    }
    return as_utf8(visual);
}

static const char *order_by_icu(const UChar *text) {
    UErrorCode status = U_ZERO_ERROR;
    UChar visual[LENGTH + 1];
    UBiDi *bidi = ubidi_open();
    ubidi_setPara(bidi, text, LENGTH, UBIDI_DEFAULT_LTR, NULL, &status);
    ubidi_writeReordered(bidi, visual, LENGTH + 1, UBIDI_DO_MIRRORING, &status);
    ubidi_close(bidi);
    assert_int_equal(status, U_ZERO_ERROR);
    return as_utf8(visual);
}

static void seeded_strings_have_the_order_of_fribidi_and_of_icu(void **state) {
    (void)state;
    assay_random random = {1};
    UChar controlled[PAGE_WIDTH], text[LENGTH + 1];
    u_strcat(u_strcat(u_strcpy(controlled, mixed), mixed), controls);
    for (int round = 0; round < ROUNDS; round++) {
        fill_at_random(&random, mixed, text);
        assert_string_equal(SHOWN(as_utf8(text)), order_by_fribidi(text));
        assert_string_equal(SHOWN(as_utf8(text)), order_by_icu(text));
        fill_at_random(&random, controlled, text);
        assert_string_equal(SHOWN(as_utf8(text)), order_by_fribidi(text));
    }
}

static void lines_end_where_unicode_allows(void **state) {
    (void)state;
    assert_string_equal(SHOWN("中文\u201d 中", .width = 2), "中|文\u201d|中");
    assert_string_equal(SHOWN("中文。中「文」", .width = 4), "中文。中|「文」");
    assert_string_equal(SHOWN("a b\u00a0c", .width = 3), "a|b\u00a0c");
    assert_string_equal(SHOWN("a b !", .width = 3), "a|b !");
    assert_string_equal(SHOWN("ab/ca", .width = 4), "ab/|ca");
    assert_string_equal(SHOWN("ab \u200bc", .width = 2), "ab|c");
    assert_string_equal(SHOWN("a\vb\fc\xc2\x85"
                              "a"),
                        "a|b|c|a");
    assert_string_equal(SHOWN("ภาษาไทย", .width = 6), "ภาษา|ไทย");
    assert_string_equal(SHOWN("中かッ", .width = 2), "中|かッ");
    assert_string_equal(SHOWN("中かッ", .width = 2, .language = "ja"), "中か|ッ");
}

static void a_soft_hyphen_shows_only_where_its_line_ends(void **state) {
    (void)state;
    assert_string_equal(SHOWN("ab" SOFT "ca" SOFT "bc", .width = 6), "abcabc");
    assert_string_equal(SHOWN("ab" SOFT "ca" SOFT "bc", .width = 5), "abca-|bc");
    assert_string_equal(SHOWN("ab" SOFT "ca" SOFT "bc", .width = 4), "ab-|cabc");
    assert_string_equal(SHOWN("ab" SOFT " ca" SOFT, .width = 3), "ab|ca");
    assert_string_equal(SHOWN(ALEF SEEN SOFT ALEF BET, .width = 3), "-" SEEN ALEF "|" BET ALEF);
}

/// Writes what a line shows, and returns its width without the spaces at its end.
static int write_line(const UChar *text, int first, int end, UChar *line) {
    int length = 0, width = 0;
    for (int i = first; i < end; i++) {
        if (text[i] == 0xad && i == end - 1 && end < LENGTH)
            line[length++] = '-';
        else if (!u_strchr(u"\u00ad\u200b\u2060", text[i]))
            line[length++] = text[i];
        width = length && line[length - 1] != ' ' ? length : width;
    }
    line[end < LENGTH ? width : length] = 0;
    return width;
}

/// Each line runs to the last of ICU's breaks that fits. NULL if a word must be split.
static const char *lines_by_icu(UBreakIterator *breaks, const UChar *text, int width) {
    UErrorCode status = U_ZERO_ERROR;
    ubrk_setText(breaks, text, LENGTH, &status);
    assert_true(U_SUCCESS(status));
    UChar lines[4 * LENGTH] = {0}, line[LENGTH + 1];
    for (int first = 0, end; first < LENGTH; first = end) {
        for (end = LENGTH; end > first && write_line(text, first, end, line) > width;)
            end = ubrk_preceding(breaks, end);
        if (end <= first)
            return NULL;
        u_strcat(u_strcat(lines, first ? u"|" : u""), line);
    }
    return as_utf8(lines);
}

static void seeded_strings_break_where_icu_does(void **state) {
    (void)state;
    assay_random random = {2};
    UErrorCode status = U_ZERO_ERROR;
    UBreakIterator *breaks = ubrk_open(UBRK_LINE, "root", NULL, 0, &status);
    int compared = 0;
    for (int round = 0; round < ROUNDS; round++) {
        UChar text[LENGTH + 1];
        fill_at_random(&random, breakable, text);
        const int width = 6 + (int)assay_random_below(&random, 12);
        const char *expected = lines_by_icu(breaks, text, width);
        const char *found = SHOWN(as_utf8(text), .width = (float)width);
        if (expected && strcmp(found, expected) != 0)
            fail_msg("\"%s\" in %d is \"%s\", not \"%s\"", as_utf8(text), width, found, expected);
        compared += expected != NULL;
    }
    ubrk_close(breaks);
    assert_true(compared > ROUNDS / 2);
}

static void brackets_are_limited_only_beside_text_that_reads_from_the_right(void **state) {
    (void)state;
    assay_text text = {0};
    assay_text_add(&text, ALEF);
    for (int i = 0; i <= ASSAY_MAX_BIDI_PAIRS; i++)
        assay_text_add(&text, "()");
    assay_text_metrics metrics;
    assay_text_block block = {.font = font, text.data};
    must_fail(assay_text_block_measure(&block, &metrics, &board.error), ASSAY_ERROR_LIMIT,
              "more than 4096 brackets");
    block.text += strlen(ALEF);
    must(assay_text_block_measure(&block, &metrics, &board.error));
    assay_text_free(&text);
}

static void marks_are_limited_for_each_letter(void **state) {
    (void)state;
    assay_text text = {0};
    for (int i = 0; i < 2 * ASSAY_MAX_MARKS; i++)
        assay_text_add(&text, i % ASSAY_MAX_MARKS ? "\u0301" : "a\u0301");
    assay_text_metrics metrics;
    must(assay_text_block_measure(&(assay_text_block){.font = font, text.data}, &metrics,
                                  &board.error));
    assay_text_add(&text, SOFT "\u0301");
    must_fail(assay_text_block_measure(&(assay_text_block){.font = font, text.data}, &metrics,
                                       &board.error),
              ASSAY_ERROR_LIMIT, "more than 1024 marks");
    assay_text_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_signs_and_brackets_take_their_sides),
        cmocka_unit_test(a_paragraph_has_one_direction_for_all_its_lines),
        cmocka_unit_test(seeded_strings_have_the_order_of_fribidi_and_of_icu),
        cmocka_unit_test(lines_end_where_unicode_allows),
        cmocka_unit_test(a_soft_hyphen_shows_only_where_its_line_ends),
        cmocka_unit_test(seeded_strings_break_where_icu_does),
        cmocka_unit_test(brackets_are_limited_only_beside_text_that_reads_from_the_right),
        cmocka_unit_test(marks_are_limited_for_each_letter),
    };
    return cmocka_run_group_tests(tests, open_font, close_font);
}
