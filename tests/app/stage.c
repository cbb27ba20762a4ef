// Plays scenes for tests.
#include "stage.h"

const char *json_of(const char *text) {
    char *json = test_format("%s", text);
    for (char *quote = strchr(json, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    return json;
}

const char *small_scene(const char *keys) {
    return json_of(test_format("{'version': 1, 'size': [16, 16], %s}", keys));
}

assay_status stage_try(stage *on, assay_player_desc desc) {
    *on = (stage){.error.status = ASSAY_OK};
    const fakegl_driver_desc gpu = {&on->error, .threads = 1, .strict = true};
    assert_ok(assay_fake_driver_open(&gpu, &on->driver), &on->error);
    desc.driver = on->driver;
    desc.error = &on->error;
    ASSAY_TRY(assay_player_open(&desc, &on->player));
    on->file = assay_player_file(on->player);
    on->scene = assay_scene_file_scene(on->file);
    return ASSAY_OK;
}

void stage_open(stage *on, const char *keys, const assay_extension *extension) {
    const assay_player_desc desc = {test_path("scene.json"), small_scene(keys),
                                    .extensions = (const assay_extension *[]){extension, NULL}};
    assert_ok(stage_try(on, desc), &on->error);
}

void stage_step(stage *on) {
    assert_ok(assay_player_step(on->player, &on->frame), &on->error);
    if (on->frame->failure_count)
        fail_msg("%s", on->frame->failures[0]);
}

void stage_play(stage *on) {
    while (!assay_player_finished(on->player))
        stage_step(on);
}

uint32_t stage_pixel(stage *on, uint32_t x, uint32_t y) {
    const assay_image *image;
    assert_ok(assay_player_pixels(on->player, &image), &on->error);
    const assay_color c = ((const assay_color *)image->pixels)[y * image->width + x];
    return (uint32_t)c.r << 24 | (uint32_t)c.g << 16 | (uint32_t)c.b << 8 | c.a;
}

assay_node stage_node(const stage *on, const char *id) {
    const assay_node node = assay_scene_file_node(on->file, id);
    if (!node.id)
        fail_msg("there is no node %s", id);
    return node;
}

void stage_close(stage *on) {
    assay_player_close(on->player);
    fakegl_finding finding;
    for (size_t at = 0; fakegl_driver_finding(assay_fake_driver_gpu(&on->driver), at, &finding);
         at++)
        if (finding.kind != FAKEGL_FINDING_SHADER_ERROR) // The engine tells of a bad shader itself.
            fail_msg("%s in %s: %s", fakegl_finding_name(finding.kind), finding.function,
                     finding.message);
    assay_fake_driver_close(&on->driver);
}
