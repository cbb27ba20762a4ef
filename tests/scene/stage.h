/// A scene on the fake GPU, with short ways to build it, draw it and ask what that cost.
#pragma once

#include "assay/scene_effects.h"
#include "assay/scene_tiers.h"
#include "assay/scene_view.h"
#include "base/memory.h"
#include "engine/engine.h"

enum {
    STAGE_MAX_VIEWS = 12,
    /// The side of the surface, unless another is asked for.
    STAGE_SIZE = 64,
    /// The side of `stage.texture`, and so of a sprite.
    SPRITE_SIZE = 8,
};

/// Colours, as 0xRRGGBBAA.
#define BLACK 0x000000ffu
#define WHITE 0xffffffffu
#define RED 0xff0000ffu
#define GREEN 0x00ff00ffu
#define BLUE 0x0000ffffu

/// Zero is the default everywhere.
typedef struct stage_desc {
    uint32_t width, height;
    /// Draws no pixel, for large scenes.
    bool count_only;
    bool minimum_limits;
    assay_isa isa;
    assay_backend_options backend;
    /// A renderer besides the sprites'.
    const assay_renderer_binding *binding;
} stage_desc;

/// Tests reach into it.
typedef struct stage {
    test_engine *engine;
    assay_scene *scene;

    /// A plain container called "root".
    assay_node root;
    /// A texture in which no two texels are alike.
    assay_texture texture;
    /// At first one view, of `root` through `camera` on black, that shows the world from (0, 0).
    assay_scene_view views[STAGE_MAX_VIEWS];
    uint32_t view_count;
    assay_camera camera;

    /// Of the last frame.
    assay_scene_counters counters;
    assay_backend_counters backend_counters;
    fakegl_counters gl;
    uint32_t warning_count;
    char warning[ASSAY_ERROR_CAPACITY];
} stage;

/// Asserts that a call on the stage `s` succeeds.
#define must(call) assert_ok(call, &s->engine->error)

/// Asserts that a call on the stage `s` fails, with `part` in its message.
#define must_fail(call, status, part)                                                              \
    do {                                                                                           \
        assert_int_equal(call, status);                                                            \
        assert_contains(s->engine->error.message, part);                                           \
    } while (0)

/// Asserts the tier and the cause that the last frame reports for a node of the stage `s`.
#define assert_tier(node, tier_name, cause_name)                                                   \
    assert_string_equal(stage_verdict(s, node), tier_name " " cause_name)

/// Makes a stage. `desc` may be NULL.
stage *stage_open(const stage_desc *desc);

/// Destroys it, and asserts that the GPU has found nothing wrong: no leak either.
void stage_close(stage *s);

/// A texture that is filled with one colour.
assay_texture stage_solid_texture(stage *s, uint32_t width, uint32_t height, uint32_t color);

/// Adds a plain container. `name` may be NULL, and `parent` zero.
assay_node stage_container(stage *s, assay_node parent, const char *name);

/// Adds a retained container.
assay_node stage_retained(stage *s, assay_node parent, const char *name);

/// Adds a sprite of the stage's texture.
assay_node stage_sprite(stage *s, assay_node parent, float x, float y);

/// Adds a plain rectangle.
assay_node stage_box(stage *s, assay_node parent, assay_rect rect, uint32_t color);

/// Adds `count` sprites in rows of `columns`. The array lasts until it is freed.
assay_node *stage_field(stage *s, assay_node parent, uint32_t count, uint32_t columns, float step);

/// Sets a node's position.
void stage_move(stage *s, assay_node node, float x, float y);

/// Sets a node's effects.
void stage_effects(stage *s, assay_node node, assay_effects effects);

/// Starts a frame, and extracts every view into it.
assay_status stage_extract(stage *s);

/// Renders that frame, and takes its counters.
assay_status stage_render(stage *s);

/// Draws `frames` frames.
void stage_draw(stage *s, int frames);

/// Draws a frame and reads it. Asserts that it has the bits of a forced Collect of a fresh copy of
/// the scene, which shares no source, capture, measurement or cached texture with it.
void stage_check(stage *s);

/// How many pixels of the last picture that was read are of one colour.
uint32_t stage_count_pixels(const stage *s, uint32_t color);

/// The last frame's report on a node. Asserts that there is one.
const assay_tier_report *stage_report(stage *s, assay_node node);

/// That report's tier and cause, as "patch moved".
const char *stage_verdict(stage *s, assay_node node);

/// That report's reason in words.
const char *stage_reason(stage *s, assay_node node);
