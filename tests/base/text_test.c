// Errors, text and files.
#include "support/test.h"

#include "base/file.h"
#include "base/text.h"

static void a_message_gains_its_places_from_the_inside_out(void **state) {
    (void)state;
    assay_error error = {0};
    const assay_status status = assay_fail(&error, ASSAY_ERROR_FORMAT, "expected a number");
    assay_fail_within(&error, assay_fail_within(&error, status, "size"), "%s", "a.json");
    assert_string_equal(error.message, "a.json: size: expected a number");
    assert_int_equal(assay_fail(NULL, ASSAY_ERROR_IO, "unseen"), ASSAY_ERROR_IO);
}

static void a_long_message_is_cut_between_characters(void **state) {
    (void)state;
    assay_error error = {0};
    assay_fail(&error, ASSAY_ERROR_IO, "%*s\xe2\x82\xac", ASSAY_ERROR_CAPACITY - 3, "");
    assert_int_equal(strlen(error.message), ASSAY_ERROR_CAPACITY - 3);
}

static void markup_and_broken_utf8_stay_text(void **state) {
    (void)state;
    assay_text text = {0};
    assay_text_add_markup(&text, "<a b=\"&\">\x01\xc0\xaf\xe2\x82\xac");
    assert_string_equal(text.data, "&#60;a b=&#34;&#38;&#34;&#62;"
                                   "\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd\xe2\x82\xac");
    assay_text_free(&text);
}

static const char *suggest(const char *typed) {
    static const char *const known[] = {"position", "rotation", "scale", "tint", "id"};
    assay_suggestion suggestion = {.typed = typed};
    for (size_t at = 0; at < ASSAY_COUNT(known); at++)
        assay_suggestion_offer(&suggestion, known[at]);
    return suggestion.nearest ? suggestion.nearest : "";
}

static void a_slip_suggests_the_nearest_word_and_nonsense_none(void **state) {
    (void)state;
    assert_string_equal(suggest("postion"), "position");
    assert_string_equal(suggest("TINT"), "tint");
    assert_string_equal(suggest("sacle"), "scale");
    assert_string_equal(suggest("rot"), "rotation");
    assert_string_equal(suggest("wavelength"), "");
}

static void folders_list_in_byte_order_in_any_letter_case(void **state) {
    (void)state;
    test_write("list/b.PNG", "");
    test_write("list/a/c.png", "");
    test_write("list/.hidden.png", "");
    test_write("list/d.txt", "");
    assay_paths paths = {0};
    assay_error error = {0};
    assert_ok(assay_folder_list(test_path("list"), ".png", &paths, &error), &error);
    assert_int_equal(paths.count, 2);
    assert_string_equal(paths.items[0], test_path("list/a/c.png"));
    assert_string_equal(paths.items[1], test_path("list/b.PNG"));
    assay_paths_free(&paths);
}

static void file_errors_name_the_file_and_the_cause(void **state) {
    (void)state;
    assay_bytes bytes;
    assay_error error = {0};
    assert_int_equal(assay_file_read(test_path("none"), 9, &bytes, &error), ASSAY_ERROR_NOT_FOUND);
    assert_contains(error.message, "none: cannot open: No such file");
    assert_int_equal(assay_file_read(test_write("ten", "0123456789"), 9, &bytes, &error),
                     ASSAY_ERROR_LIMIT);
    assert_int_equal(assay_file_read("/dev/zero", 1000, &bytes, &error), ASSAY_ERROR_LIMIT);
    assert_int_equal(assay_file_write("/dev/full", "x", 1, &error), ASSAY_ERROR_IO);
    assert_contains(error.message, "No space left");
    assert_int_equal(assay_file_write(test_path("ten/below"), "x", 1, &error), ASSAY_ERROR_IO);
    assert_string_equal(test_read(test_path("ten")), "0123456789");
}

static void a_written_path_is_relative_to_its_file(void **state) {
    (void)state;
    char *relative = assay_path_beside("maps/a.json", "art\\b c.png");
    char *absolute = assay_path_beside("maps/a.json", "/b.png");
    assert_string_equal(relative, "maps/art/b c.png");
    assert_string_equal(absolute, "/b.png");
    assay_free(relative);
    assay_free(absolute);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_gains_its_places_from_the_inside_out),
        cmocka_unit_test(a_long_message_is_cut_between_characters),
        cmocka_unit_test(markup_and_broken_utf8_stay_text),
        cmocka_unit_test(a_slip_suggests_the_nearest_word_and_nonsense_none),
        cmocka_unit_test(folders_list_in_byte_order_in_any_letter_case),
        cmocka_unit_test(file_errors_name_the_file_and_the_cause),
        cmocka_unit_test(a_written_path_is_relative_to_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
