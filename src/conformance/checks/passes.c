// Checks of the pass coordinator, and of drawing inside other people's passes and clips.
#include "rig.h"

#include "assay/effect.h"
#include "assay/sprite.h"

static assay_status require_own_gl_code(assay_trial *trial) {
    const assay_renderer_type *type = trial->specimen->binding->type;
    const bool has_any = type->flush || type->connect || type->create || type->bundle ||
                         (type->batched && type->batched->prepare);
    return has_any ? ASSAY_OK : assay_trial_skip(trial, "the batched base does all its drawing");
}

/// A coordinator's refusal stays in the error even if the renderer ignores it.
static void notice_refusal(assay_rig *rig, const assay_call *call) {
    if (rig->error.status == ASSAY_ERROR_STATE && strstr(rig->error.message, "coordinator"))
        assay_trial_fail(rig->trial, "in `%s`: %s", call->name, rig->error.message);
}

static assay_status coordinator_not_cached(assay_trial *trial) {
    assay_rig *rig;
    ASSAY_TRY(require_own_gl_code(trial));
    const assay_rig_options options = {.watcher.after = notice_refusal};
    ASSAY_TRY(assay_rig_open_and_draw(trial, &options, &rig, NULL));
    assay_trial_stage(trial, "after a lost context");
    fakegl_driver_lose_context(rig->gpu);
    return assay_rig_draw(rig, &(assay_shot){0}, NULL);
}

static assay_status coordinator_optional(assay_trial *trial) {
    assay_rig *rig;
    assay_picture with, without;
    ASSAY_TRY(require_own_gl_code(trial));
    ASSAY_TRY(assay_rig_open_and_draw(trial, NULL, &rig, &with));
    assay_rig_close(rig);
    assay_trial_stage(trial, "on a backend with no coordinator");
    ASSAY_TRY(assay_rig_open_and_draw(trial, &(assay_rig_options){.backend.no_coordinator = true},
                                      &rig, &without));
    return assay_trial_same(trial, &with, &without, "the one with a coordinator");
}

/// What a flush must leave as it found it.
typedef struct surroundings {
    uint32_t depth;
    GLint framebuffer, viewport[4];
} surroundings;

static surroundings look_around(const assay_rig *rig) {
    const assay_gl *gl = assay_device_gl(rig->device);
    surroundings seen = {assay_coordinator_depth(assay_backend_coordinator(rig->backend))};
    // The engine puts the target back after a renderer that makes no promise about GL's state.
    if (rig->spy.type.keeps_state_cache) {
        gl->GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &seen.framebuffer);
        gl->GetIntegerv(GL_VIEWPORT, seen.viewport);
    }
    return seen;
}

static bool remember_surroundings(assay_rig *rig, const assay_call *call) {
    if (call->method == ASSAY_METHOD_FLUSH)
        *(surroundings *)rig->spy.watcher.state = look_around(rig);
    return true;
}

static void compare_surroundings(assay_rig *rig, const assay_call *call) {
    if (call->method != ASSAY_METHOD_FLUSH || rig->trial->has_verdict)
        return;
    const surroundings *before = rig->spy.watcher.state, after = look_around(rig);
    if (after.depth != before->depth) {
        assay_trial_fail(rig->trial, "`flush` found %u passes and clips open, and left %u",
                         before->depth, after.depth);
    } else if (memcmp(before, &after, sizeof after) != 0) {
        assay_trial_fail(rig->trial, "`flush` left another framebuffer or viewport");
        assay_rig_note_calls(rig, call);
    }
}

static assay_status coordinator_left_as_found(assay_trial *trial) {
    assay_rig *rig;
    surroundings before;
    ASSAY_TRY(require_own_gl_code(trial));
    const assay_rig_options options = {
        .watcher = {remember_surroundings, compare_surroundings, &before}};
    return assay_rig_open_and_draw(trial, &options, &rig, NULL);
}

// Barriers. What each should show is worked out here, from a picture without it.

static const assay_rect window = {22, 14, 50, 60};

static void erase(assay_picture *picture, assay_rect rect, bool inside) {
    const assay_bounds bounds = assay_bounds_from_rect(rect);
    for (int y = 0; y < ASSAY_PICTURE_SIDE; y++) {
        for (int x = 0; x < ASSAY_PICTURE_SIDE; x++) {
            const assay_bounds pixel = {(float)x, (float)y, (float)x + 1, (float)y + 1};
            if (assay_bounds_contain(bounds, pixel) == inside)
                picture->pixels[y][x] = (assay_color){0};
        }
    }
}

/// Draws the nodes inside a clip or a layer, which is `masked` by the window if asked.
static assay_status draw_behind(assay_rig *rig, const assay_clip *clip, const assay_layer *layer,
                                bool masked, assay_picture *actual) {
    const assay_shot shot = {0};
    assay_draw_list *list;
    ASSAY_TRY(assay_rig_begin(rig, &shot, &list));
    ASSAY_TRY(clip ? assay_list_push_clip(list, clip) : assay_list_push_layer(list, layer));
    ASSAY_TRY(assay_rig_add_nodes(rig, &shot, list));
    if (masked) {
        const assay_sprite mask = {{&assay_sprite_class}, .frame = window};
        const assay_placement placement = assay_placement_at(window.x, window.y);
        ASSAY_TRY(assay_list_begin_mask(list));
        ASSAY_TRY(assay_list_draw(list, &mask.drawable, &placement));
    }
    ASSAY_TRY(assay_list_pop(list));
    const assay_status status = assay_rig_finish(rig, actual);
    ASSAY_TRY(assay_rig_require_no_findings(rig));
    return status;
}

static const char predicted[] = "what the plain one predicts";

static assay_status behind_a_clip(assay_trial *trial) {
    assay_rig *rig;
    assay_picture expected, actual;
    ASSAY_TRY(assay_rig_open_and_draw(trial, NULL, &rig, &expected));
    assay_trial_stage(trial, "inside a scissor");
    erase(&expected, window, false);
    ASSAY_TRY(draw_behind(rig, &(assay_clip){.rect = window}, NULL, false, &actual));
    ASSAY_TRY(assay_trial_alike(trial, &expected, &actual, predicted));

    assay_trial_stage(trial, "inside a stencil clip");
    const assay_bounds w = assay_bounds_from_rect(window);
    const assay_rect notch = {w.min_x, w.min_y, 30, 30};
    const assay_bounds n = assay_bounds_from_rect(notch);
    const assay_vec2 points[] = {{n.max_x, w.min_y}, {w.max_x, w.min_y}, {w.max_x, w.max_y},
                                 {w.min_x, w.max_y}, {w.min_x, n.max_y}, {n.max_x, n.max_y}};
    erase(&expected, notch, true);
    ASSAY_TRY(draw_behind(rig, &(assay_clip){.points = points, .point_count = ASSAY_COUNT(points)},
                          NULL, false, &actual));
    return assay_trial_alike(trial, &expected, &actual, predicted);
}

/// Derivatives are taken within squares of 2x2 pixels, which a layer may lay out otherwise than the
/// surface. So the plain picture is drawn in each of the four ways, and the likeliest is held.
static assay_status require_window(assay_rig *rig, const assay_picture *actual) {
    assay_picture shifted, expected, likeliest;
    uint32_t fewest = UINT32_MAX;
    for (int32_t way = 0; way < 4; way++) {
        const int32_t x = way % 2, y = way / 2;
        const assay_shot shot = {.view.viewport = {x, y, ASSAY_PICTURE_SIDE, ASSAY_PICTURE_SIDE}};
        ASSAY_TRY(assay_rig_draw(rig, &shot, &shifted));
        expected = shifted;
        assay_picture_move(&shifted, (assay_affine){1, 0, 0, 1, (float)-x, (float)-y}, &expected);
        erase(&expected, window, false);
        uint32_t differences = 0;
        for (size_t i = 0; i < ASSAY_PICTURE_AREA; i++)
            differences += memcmp(expected.channels[i], actual->channels[i], ASSAY_CHANNELS) != 0;
        if (differences < fewest)
            likeliest = expected;
        fewest = ASSAY_MIN(fewest, differences);
    }
    return assay_trial_alike(rig->trial, &likeliest, actual, predicted);
}

static assay_status behind_a_mask(assay_trial *trial) {
    const assay_layer layer = {"masked", assay_bounds_from_rect(window)};
    assay_rig *rig;
    assay_picture actual;
    ASSAY_TRY(assay_rig_open_and_draw(trial, NULL, &rig, NULL));
    assay_trial_stage(trial, "behind a mask");
    ASSAY_TRY(draw_behind(rig, NULL, &layer, true, &actual));
    return require_window(rig, &actual);
}

/// The filter works on straight colours, so light beyond a pixel's alpha is lost.
static void swap_channels(assay_picture *picture) {
    for (int y = 0; y < ASSAY_PICTURE_SIDE; y++) {
        for (int x = 0; x < ASSAY_PICTURE_SIDE; x++) {
            const assay_color c = picture->pixels[y][x];
            picture->pixels[y][x] =
                (assay_color){ASSAY_MIN(c.b, c.a), ASSAY_MIN(c.g, c.a), ASSAY_MIN(c.r, c.a), c.a};
        }
    }
}

static assay_status behind_a_filter(assay_trial *trial) {
    static const assay_filter swap_red_and_blue = {
        ASSAY_FILTER_COLOR_MATRIX,
        .matrix = {0, 0, 1, 0, 0, /**/ 0, 1, 0, 0, 0, /**/ 1, 0, 0, 0, 0, /**/ 0, 0, 0, 1, 0},
    };
    const assay_layer layer = {"filtered", .unbounded = true, .filters = &swap_red_and_blue,
                               .filter_count = 1};
    assay_rig *rig;
    assay_picture expected, actual;
    ASSAY_TRY(assay_rig_open_and_draw(trial, NULL, &rig, &expected));
    assay_trial_stage(trial, "behind a filter");
    ASSAY_TRY(draw_behind(rig, NULL, &layer, false, &actual));
    swap_channels(&expected);
    return assay_trial_alike(trial, &expected, &actual, predicted);
}

const assay_checker assay_pass_checks[] = {
    {{"coordinator-not-cached", "The coordinator is asked for at each use.",
      "The pointer is kept in the renderer's state, but a lost context replaces the coordinator."},
     coordinator_not_cached},
    {{"coordinator-optional", "The renderer draws the same on a backend with no coordinator.",
      "assay_backend_coordinator is taken never to give NULL. assay_backend_with_child_pass "
      "copes."},
     coordinator_optional},
    {{"coordinator-left-as-found", "A flush ends each pass and clip that it began, and no other.",
      "An early return between a begin and its end, or between a push and its pop."},
     coordinator_left_as_found},
    {{"behind-a-clip", "The renderer stays inside the scissor and the stencil clip around it.",
      "It switches the scissor test or the stencil test off, or sets them itself."},
     behind_a_clip},
    {{"behind-a-mask", "The renderer draws right into a layer that shows a part of the view.",
      "It takes the viewport or the projection from the surface, not from the open pass."},
     behind_a_mask},
    {{"behind-a-filter", "The renderer draws into the target of the open pass.",
      "It binds framebuffer 0, as after a pass of its own."},
     behind_a_filter},
    {{0}},
};
