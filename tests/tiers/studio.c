// Spells scenes and their changes, and plays them.
#include "studio.h"

#include "support/test.h"

const char *studio_text(json_t *value) {
    const size_t size = json_dumpb(value, NULL, 0, JSON_ENCODE_ANY);
    char *text = test_format("%*s", (int)size, "");
    json_dumpb(value, text, size, JSON_ENCODE_ANY);
    json_decref(value);
    return text;
}

const char *studio_spell(studio *in, const char *pattern) {
    return studio_text(grammar_spell(&in->speaker, pattern));
}

void studio_open(studio *in, uint32_t seed, const char *pattern) {
    static const grammar_rule variables[] = {{"source", TEST_SOURCE_DIR}, {NULL}};
    *in = (studio){{{assay_random_mix(seed)}, vocabulary_rules, variables}};
    const fakegl_driver_desc gpu = {.error = &in->error, .threads = 1, .strict = true};
    assert_ok(assay_fake_driver_open(&gpu, &in->driver), &in->error);
    const assay_player_desc desc = {test_path("scene.json"), studio_spell(in, pattern), in->driver,
                                    cli_built_in_extensions, .error = &in->error};
    assert_ok(assay_player_open(&desc, &in->player), &in->error);
}

void studio_edit(studio *in, const char *pattern) {
    assert_ok(assay_scene_file_edit(assay_player_file(in->player), studio_spell(in, pattern)),
              &in->error);
}

const assay_image *studio_draw(studio *in) {
    const assay_played_frame *frame;
    const assay_image *image;
    assert_ok(assay_player_step(in->player, &frame), &in->error);
    assert_ok(assay_player_pixels(in->player, &image), &in->error);
    return image;
}

void studio_close(studio *in) {
    assay_player_close(in->player);
    fakegl_finding finding;
    if (fakegl_driver_finding(assay_fake_driver_gpu(&in->driver), 0, &finding))
        fail_msg("%s: %s", finding.function, finding.message);
    assay_fake_driver_close(&in->driver);
}
