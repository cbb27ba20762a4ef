// A profile never changes. Each hash is of a survey of all that it offers.
#include "../client.h"
#include "survey.h"

#include <inttypes.h>
#include <stdlib.h>
#include <xxhash.h>

typedef struct pin {
    const char *profile;
    EGLint version; ///< The one asked for.
    uint64_t hash;
} pin;

/// Those of es3.0-v1 are what the same survey gives on Assay 0.1.0.
static const pin pins[] = {
    {"es3.0-v1", 2, 0x8cc5dd6d9268d343},
    {"es3.0-v1-minimum", 2, 0x844e2e93ad2571d7},
    {"es3.0-v1-minimum", 3, 0x2282f39a98125a96},
    {"es3.0-v2", 3, 0x98d3c861f26ca582},
    {"es3.0-v2-minimum", 2, 0x2eada4e65c840a72},
    {"es3.0-v2-minimum", 3, 0xa01c80eb9be08cf5},
    {"es3.0-bare", 2, 0x2516d94091ecf2eb},
    {"es3.0-bare-minimum", 3, 0xb968fb02bdbc7bf5},
    {"es2.0", 2, 0xb1e260d864f1e2c4},
    {"es2.0-minimum", 2, 0x146a07c2ab77f20b},
};

static uint64_t hash_of_survey(const pin *pinned) {
    fakegl_driver *driver;
    assert_int_equal(fakegl_driver_create(
                         &(fakegl_driver_desc){.profile = pinned->profile, .threads = 1}, &driver),
                     ASSAY_OK);
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    assert_non_null(out);
    survey(out, fakegl_driver_display(driver), pinned->version);
    fclose(out);
    fakegl_driver_destroy(driver);
    assert_contains(text, "query_target");
    const uint64_t hash = XXH3_64bits(text, size);
    free(text);
    return hash;
}

static void each_profile_offers_what_it_did_when_it_was_released(void **state) {
    (void)state;
    int changed = 0;
    for (size_t i = 0; i < ASSAY_COUNT(pins); i++) {
        const uint64_t hash = hash_of_survey(&pins[i]);
        if (hash != pins[i].hash)
            print_message("{\"%s\", %d, 0x%016" PRIx64 "},\n", pins[i].profile, pins[i].version,
                          hash);
        changed += hash != pins[i].hash;
    }
    assert_int_equal(changed, 0);
}

static void every_profile_is_pinned(void **state) {
    (void)state;
    for (size_t i = 0; fakegl_profile_name(i); i++) {
        bool is_pinned = false;
        for (size_t j = 0; j < ASSAY_COUNT(pins); j++)
            is_pinned |= strcmp(pins[j].profile, fakegl_profile_name(i)) == 0;
        if (!is_pinned)
            fail_msg("%s has no row in pins", fakegl_profile_name(i));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_profile_offers_what_it_did_when_it_was_released),
        cmocka_unit_test(every_profile_is_pinned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
