// Checks that predict, from a sample's plain picture, its colours under a tint, a blend mode or a
// material.
//
// A sample may paint a pixel several times, and the plain picture does not say how. So each
// prediction is a range, which is one value wherever a single layer was painted.
#include "rig.h"

#include <stdlib.h>

enum {
    FULL = UINT8_MAX,
    HALF = 128,
    ALPHA = ASSAY_ALPHA_CHANNEL,
};

static const assay_color white = {FULL, FULL, FULL, FULL};

/// A sample in normal blend mode.
typedef struct subject {
    assay_rig *rig;
    assay_drawable *drawable;
    assay_picture plain;
    /// A bound on how much its layers hide of each other at each pixel, in levels.
    uint8_t overlap[ASSAY_PICTURE_AREA];
    /// Whether some channel is above its alpha, which adds light.
    bool glows;
    /// The levels that may be lost anywhere, since each layer is rounded as it is blended.
    int rounding;
} subject;

/// What a channel may be, in levels.
typedef struct range {
    int low, high;
} range;

/// Gives the range of one channel of a pixel. `actual` is for its alpha, which bounds the others.
typedef range predictor(const subject *sample, const void *given, size_t pixel, int channel,
                        const uint8_t *actual);

static int times(int a, int b) {
    return (a * b + FULL / 2) / FULL;
}

static int channel_of(assay_color color, int channel) {
    return (const uint8_t[]){color.r, color.g, color.b, color.a}[channel];
}

/// Shows, as the expected picture, the nearest one that the ranges allow.
static assay_status require_ranges(const subject *sample, predictor *predict, const void *given,
                                   const assay_picture *actual) {
    assay_picture expected;
    for (size_t i = 0; i < ASSAY_PICTURE_AREA; i++) {
        const int rounding = sample->rounding + sample->overlap[i] / 32;
        for (int c = 0; c < ASSAY_CHANNELS; c++) {
            const range allowed = predict(sample, given, i, c, actual->channels[i]);
            const int nearest = ASSAY_CLAMP(actual->channels[i][c], allowed.low - rounding,
                                            allowed.high + rounding);
            expected.channels[i][c] = (uint8_t)ASSAY_CLAMP(nearest, 0, FULL);
        }
    }
    return assay_trial_close(sample->rig->trial, &expected, actual, "what the plain one predicts");
}

static assay_status draw(const subject *sample, assay_color tint, assay_color ground,
                         assay_picture *picture) {
    assay_placement placement = assay_plain_placement();
    placement.tint = tint;
    return assay_rig_draw_one(sample->rig, sample->drawable, placement,
                              (assay_shot){.view.clear_color = ground}, picture);
}

static assay_status draw_tinted(const subject *sample, assay_color tint, assay_picture *picture) {
    return draw(sample, tint, (assay_color){0}, picture);
}

/// At half opacity, one layer has half the alpha. Two, of alphas a and b, have ab / 4 more.
static assay_status take_subject(assay_rig *rig, uint32_t index, subject *sample) {
    enum {
        /// 4 would do for two layers; many faint ones take more.
        OVERLAP_PER_EXCESS = 6,
        MOST_ROUNDING = 24,
    };
    assay_picture faded;
    *sample = (subject){rig, rig->samples[index]};
    sample->drawable->blend = ASSAY_BLEND_NORMAL;
    assay_trial_stage(rig->trial, "sample %u", index);
    ASSAY_TRY(draw_tinted(sample, white, &sample->plain));
    const uint64_t before = fakegl_driver_counters(rig->gpu).fragments;
    ASSAY_TRY(draw_tinted(sample, (assay_color){FULL, FULL, FULL, HALF}, &faded));
    const uint64_t layers = (fakegl_driver_counters(rig->gpu).fragments - before) /
                            ASSAY_MAX(assay_picture_coverage(&sample->plain), 1);
    sample->rounding = (int)ASSAY_MIN(layers / 2, MOST_ROUNDING);
    for (size_t i = 0; i < ASSAY_PICTURE_AREA; i++) {
        const uint8_t *plain = sample->plain.channels[i];
        const int excess = faded.channels[i][ALPHA] - times(plain[ALPHA], HALF);
        sample->overlap[i] = (uint8_t)ASSAY_CLAMP(OVERLAP_PER_EXCESS * excess, 0, FULL);
        sample->glows |= ASSAY_MAX(plain[0], ASSAY_MAX(plain[1], plain[2])) > plain[ALPHA] + 2;
    }
    return ASSAY_OK;
}

static assay_status each_sample(assay_trial *trial,
                                assay_status (*check)(subject *sample, uint32_t index)) {
    assay_rig *rig;
    subject sample;
    ASSAY_TRY(assay_rig_open_stripped(trial, &rig));
    for (uint32_t i = 0; i < rig->sample_count; i++) {
        if (!assay_rig_turn_to(rig, i))
            continue;
        ASSAY_TRY(take_subject(rig, i, &sample));
        ASSAY_TRY(check(&sample, i));
    }
    return ASSAY_OK;
}

// Tint and alpha

static range predict_tint(const subject *sample, const void *given, size_t pixel, int channel,
                          const uint8_t *actual) {
    (void)actual;
    const int plain = sample->plain.channels[pixel][channel];
    const int factor = channel_of(*(const assay_color *)given, channel);
    // A channel that is full may have been cut off, and then a tint brings more of it into range.
    return (range){times(plain, factor), plain == FULL && factor ? FULL : times(plain, factor)};
}

static assay_status tint_sample(subject *sample, uint32_t index) {
    static const assay_color tints[] = {
        {0, 128, FULL, FULL}, {FULL, 0, 70, FULL}, {190, FULL, 0, FULL}};
    assay_picture actual;
    for (const assay_color *tint = tints; tint < tints + ASSAY_COUNT(tints); tint++) {
        assay_trial_stage(sample->rig->trial, "sample %u, with the tint #%02x%02x%02x", index,
                          tint->r, tint->g, tint->b);
        ASSAY_TRY(draw_tinted(sample, *tint, &actual));
        ASSAY_TRY(require_ranges(sample, predict_tint, tint, &actual));
    }
    return ASSAY_OK;
}

static assay_status tint(assay_trial *trial) {
    return each_sample(trial, tint_sample);
}

/// Layers that fade one by one show more of each other, which adds alpha, and no more colour than
/// that.
static range predict_fade(const subject *sample, const void *given, size_t pixel, int channel,
                          const uint8_t *actual) {
    const int opacity = *(const uint8_t *)given;
    const uint8_t *plain = sample->plain.channels[pixel];
    const int faded = times(plain[channel], opacity);
    if (!opacity)
        return (range){0, 0};
    if (channel == ALPHA)
        return (range){faded, sample->overlap[pixel] ? plain[ALPHA] : faded};
    const int excess = ASSAY_MAX(actual[ALPHA] - times(plain[ALPHA], opacity), 0);
    return (range){faded, sample->glows ? FULL : faded + excess};
}

static uint32_t total_alpha(const assay_picture *picture) {
    uint32_t total = 0;
    for (size_t i = 0; i < ASSAY_PICTURE_AREA; i++)
        total += picture->channels[i][ALPHA];
    return total;
}

static assay_status fade_sample(subject *sample, uint32_t index) {
    enum {
        FAINT = 4
    };
    static const uint8_t opacities[] = {0, HALF, 230, 50, FAINT};
    assay_trial *trial = sample->rig->trial;
    assay_picture actual;
    for (size_t i = 0; i < ASSAY_COUNT(opacities); i++) {
        assay_trial_stage(trial, "sample %u, with a tint of alpha %u", index, opacities[i]);
        ASSAY_TRY(draw_tinted(sample, (assay_color){FULL, FULL, FULL, opacities[i]}, &actual));
        ASSAY_TRY(require_ranges(sample, predict_fade, &opacities[i], &actual));
    }
    // It would take more than forty layers to stay half as opaque.
    if (2 * total_alpha(&actual) > total_alpha(&sample->plain))
        return assay_trial_fail(trial, "it has hardly faded");
    return ASSAY_OK;
}

static assay_status alpha(assay_trial *trial) {
    return each_sample(trial, fade_sample);
}

// Premultiplied colours

static assay_status require_premultiplied(assay_trial *trial, const assay_picture *actual) {
    assay_picture expected = *actual;
    for (size_t i = 0; i < ASSAY_PICTURE_AREA; i++) {
        for (int c = 0; c < ALPHA; c++)
            expected.channels[i][c] = ASSAY_MIN(actual->channels[i][c], actual->channels[i][ALPHA]);
    }
    return assay_trial_close(trial, &expected, actual, "one whose colours are within their alpha");
}

/// Blending as if the colour were straight multiplies it by its alpha a second time.
static range predict_not_darker(const subject *sample, const void *given, size_t pixel, int channel,
                                const uint8_t *actual) {
    (void)given;
    const uint8_t *plain = sample->plain.channels[pixel];
    const bool has_faded = actual[ALPHA] > 0 && actual[ALPHA] < plain[ALPHA];
    return (range){has_faded ? times(plain[channel], HALF) : 0, FULL};
}

static assay_status draw_with_texel(const subject *sample, assay_color texel,
                                    assay_picture *picture) {
    assay_kit_texels texels;
    for (int y = 0; y < ASSAY_KIT_TEXTURE_SIDE; y++) {
        for (int x = 0; x < ASSAY_KIT_TEXTURE_SIDE; x++)
            texels.rows[y][x] = texel;
    }
    ASSAY_TRY(assay_rig_paint_texture(sample->rig, texels));
    return draw_tinted(sample, white, picture);
}

/// Where a grey texture halves the colour and a translucent one the alpha, the texture multiplies.
/// The translucent one must then halve the colour, and not quarter it.
static assay_status texels_are_premultiplied(const subject *sample) {
    enum {
        ROUNDING = 2
    };
    assay_picture opaque, grey, translucent;
    ASSAY_TRY(draw_with_texel(sample, white, &opaque));
    ASSAY_TRY(draw_with_texel(sample, (assay_color){HALF, HALF, HALF, FULL}, &grey));
    ASSAY_TRY(draw_with_texel(sample, (assay_color){FULL, FULL, FULL, HALF}, &translucent));
    ASSAY_TRY(assay_rig_paint_texture(sample->rig, assay_kit_coloring(0)));
    assay_picture expected = translucent;
    for (size_t i = 0; i < ASSAY_PICTURE_AREA; i++) {
        const uint8_t *whole = opaque.channels[i];
        if (abs(translucent.channels[i][ALPHA] - times(whole[ALPHA], HALF)) > ROUNDING)
            continue;
        for (int c = 0; c < ALPHA; c++) {
            if (abs(grey.channels[i][c] - times(whole[c], HALF)) <= ROUNDING &&
                translucent.channels[i][c] + sample->rounding < grey.channels[i][c])
                expected.channels[i][c] = grey.channels[i][c];
        }
    }
    return assay_trial_close(sample->rig->trial, &expected, &translucent,
                             "what an opaque texture predicts");
}

static assay_status premultiplied(assay_trial *trial) {
    assay_rig *rig;
    subject sample;
    assay_picture faded;
    ASSAY_TRY(assay_rig_open_stripped(trial, &rig));
    for (uint32_t i = 0; i < rig->sample_count; i++) {
        if (!assay_rig_turn_to(rig, i))
            continue;
        // What is meant to be added may well have light beyond its alpha.
        const bool may_glow = rig->samples[i]->blend == ASSAY_BLEND_ADD ||
                              !assay_trial_honours(trial, ASSAY_PROPERTY_BLEND);
        ASSAY_TRY(take_subject(rig, i, &sample));
        if (!may_glow)
            ASSAY_TRY(require_premultiplied(trial, &sample.plain));
        assay_trial_stage(trial, "sample %u, with a translucent tint", i);
        ASSAY_TRY(draw_tinted(&sample, (assay_color){FULL, FULL, FULL, HALF}, &faded));
        if (!may_glow)
            ASSAY_TRY(require_premultiplied(trial, &faded));
        ASSAY_TRY(require_ranges(&sample, predict_not_darker, NULL, &faded));
        assay_trial_stage(trial, "sample %u, with a translucent texture", i);
        ASSAY_TRY(texels_are_premultiplied(&sample));
    }
    return ASSAY_OK;
}

// Blend modes

typedef struct blending {
    assay_blend mode;
    assay_color ground; ///< opaque, or else in normal mode
} blending;

/// A layer may pair its pixels otherwise than the surface does, which changes a shader's
/// derivatives, and so the pixels where the colour changes.
static bool is_on_slope(const assay_picture *picture, size_t pixel) {
    static const size_t steps[] = {1, ASSAY_PICTURE_SIDE, ASSAY_PICTURE_AREA - 1,
                                   ASSAY_PICTURE_AREA - ASSAY_PICTURE_SIDE};
    bool is_steep = false;
    for (size_t i = 0; i < ASSAY_COUNT(steps) && !is_steep; i++)
        is_steep =
            memcmp(picture->channels[pixel],
                   picture->channels[(pixel + steps[i]) % ASSAY_PICTURE_AREA], ASSAY_CHANNELS) != 0;
    return is_steep;
}

static range predict_blend(const subject *sample, const void *given, size_t pixel, int channel,
                           const uint8_t *actual) {
    (void)actual;
    const blending *how = given;
    const int source = sample->plain.channels[pixel][channel];
    const int covered = sample->plain.channels[pixel][ALPHA];
    const int ground =
        channel == ALPHA ? how->ground.a : times(channel_of(how->ground, channel), how->ground.a);
    const int over = source + times(ground, FULL - covered);
    // In these modes, a layer that the plain picture hides still counts.
    const int hidden = sample->glows ? FULL : sample->overlap[pixel];
    switch (channel == ALPHA ? ASSAY_BLEND_NORMAL : how->mode) {
    case ASSAY_BLEND_ADD: return (range){ground + source, ground + source + hidden};
    case ASSAY_BLEND_SUBTRACT: return (range){ground - source - hidden, ground - source};
    case ASSAY_BLEND_MULTIPLY: {
        const int product = times(ground, source + FULL - covered);
        return (range){product - hidden, sample->glows ? FULL : product};
    }
    case ASSAY_BLEND_SCREEN: {
        const int screened = source + times(ground, FULL - source);
        return (range){sample->glows ? ground : screened, screened + hidden};
    }
    case ASSAY_BLEND_DIFFERENCE: {
        const int apart = abs(times(ground, covered) - source) + times(ground, FULL - covered);
        const int slack = sample->glows ? FULL : is_on_slope(&sample->plain, pixel) ? HALF : 0;
        return (range){apart - slack, apart + slack};
    }
    default: return (range){over, over};
    }
}

static assay_status blend_sample(subject *sample, uint32_t index) {
    static const blending blendings[] = {
        {ASSAY_BLEND_NORMAL, {60, 200, 130, 160}},
        {ASSAY_BLEND_ADD, {40, 110, 70, FULL}},
        {ASSAY_BLEND_SUBTRACT, {230, 160, 200, FULL}},
        {ASSAY_BLEND_MULTIPLY, {220, 90, 160, FULL}},
        {ASSAY_BLEND_SCREEN, {130, 60, 170, FULL}},
        {ASSAY_BLEND_DIFFERENCE, {200, 120, 50, FULL}},
    };
    // Where a sample is opaque white or black, several modes agree. Under this tint none do.
    const assay_color veil = {230, 170, 120, 200};
    assay_picture actual;
    ASSAY_TRY(draw_tinted(sample, veil, &sample->plain));
    for (const blending *how = blendings; how < blendings + ASSAY_COUNT(blendings); how++) {
        assay_trial_stage(sample->rig->trial, "sample %u, in the blend mode %s", index,
                          assay_blend_name(how->mode));
        sample->drawable->blend = how->mode;
        ASSAY_TRY(draw(sample, veil, how->ground, &actual));
        ASSAY_TRY(require_ranges(sample, predict_blend, how, &actual));
    }
    return ASSAY_OK;
}

static assay_status blend(assay_trial *trial) {
    return each_sample(trial, blend_sample);
}

// Materials

/// The picture under a coat lies between those under a black and a white one, as its colour does.
typedef struct coating {
    assay_picture black, white;
    assay_color color;
} coating;

static range predict_coat(const subject *sample, const void *given, size_t pixel, int channel,
                          const uint8_t *actual) {
    (void)sample, (void)actual;
    const coating *coat = given;
    const int dark = coat->black.channels[pixel][channel];
    const int level =
        dark + times(coat->white.channels[pixel][channel] - dark, channel_of(coat->color, channel));
    return (range){level, level};
}

static assay_status draw_coated(subject *sample, assay_material coat, float level,
                                assay_picture *picture) {
    const float color[] = {level, level, level, 1};
    ASSAY_TRY(assay_material_set_uniform(sample->rig->resources, coat, "certify_u_color", color,
                                         ASSAY_COUNT(color)));
    sample->drawable->material = coat;
    return draw_tinted(sample, white, picture);
}

static assay_status material(assay_trial *trial) {
    static const assay_color colors[] = {
        {200, 0, 40, FULL}, {0, 120, 0, FULL}, {100, 0, 240, FULL}, {20, 80, 160, FULL}};
    assay_rig *rig;
    assay_material blank, colored;
    subject sample;
    coating coat = {.color = {80, 50, 110, FULL}};
    assay_picture actual;
    ASSAY_TRY(assay_rig_open_stripped(trial, &rig));
    ASSAY_TRY(assay_rig_make_coat(rig, (assay_color[]){white, white, white, white}, &blank));
    ASSAY_TRY(assay_rig_make_coat(rig, colors, &colored));
    for (uint32_t i = 0; i < rig->sample_count; i++) {
        if (!assay_rig_turn_to(rig, i))
            continue;
        ASSAY_TRY(take_subject(rig, i, &sample));
        assay_trial_stage(trial, "sample %u, with a material that paints one colour", i);
        ASSAY_TRY(draw_coated(&sample, blank, 0, &coat.black));
        ASSAY_TRY(draw_coated(&sample, blank, 1, &coat.white));
        if (assay_picture_equal(&coat.black, &coat.white))
            return assay_trial_fail(trial,
                                    "the picture is the same whether that is black or white");
        assay_trial_stage(trial, "sample %u, with a material that has four textures", i);
        ASSAY_TRY(draw_coated(&sample, colored, 1, &actual));
        ASSAY_TRY(require_ranges(&sample, predict_coat, &coat, &actual));
    }
    return ASSAY_OK;
}

const assay_checker assay_color_checks[] = {
    {{"tint", "A node's tint multiplies each colour that it draws.",
      "The shader leaves assay_tint out, or the tint's channels are packed in another order."},
     tint,
     ASSAY_PROPERTY_TINT},
    {{"alpha", "The alpha of a node's tint fades all that it draws.",
      "Only the tint's colour is used, or a tint of the renderer's own is not premultiplied."},
     alpha,
     ASSAY_PROPERTY_ALPHA},
    {{"premultiplied", "Colours, texels and tints are multiplied by their alpha exactly once.",
      "A straight colour is written out, or a premultiplied one is blended by GL_SRC_ALPHA."},
     premultiplied,
     ASSAY_PROPERTY_PREMULTIPLIED},
    {{"blend", "A node is combined with what is behind it as its blend mode says.",
      "The item lacks the drawable's mode, or `flush` does not set the batch's."},
     blend,
     ASSAY_PROPERTY_BLEND},
    {{"material", "A node is drawn with its material, and with that one's uniforms and textures.",
      "The item lacks the drawable's material, or a texture is bound over one of the material's."},
     material,
     ASSAY_PROPERTY_MATERIAL},
    {{0}},
};
