// The composite modes of the 'COLR' table: Porter and Duff's, and the blend modes of W3C
// Compositing and Blending Level 1. In those, b is the backdrop and s the source, both straight.
#include "text/color/paint.h"

#include <math.h>

/// As the table numbers them.
typedef enum composite_mode {
    CLEAR,
    SOURCE,
    BACKDROP,
    SOURCE_OVER,
    BACKDROP_OVER,
    SOURCE_IN,
    BACKDROP_IN,
    SOURCE_OUT,
    BACKDROP_OUT,
    SOURCE_ATOP,
    BACKDROP_ATOP,
    XOR,
    PLUS,
    SCREEN,
    OVERLAY,
    DARKEN,
    LIGHTEN,
    COLOR_DODGE,
    COLOR_BURN,
    HARD_LIGHT,
    SOFT_LIGHT,
    DIFFERENCE,
    EXCLUSION,
    MULTIPLY,
    HUE,
    SATURATION,
    COLOR,
    LUMINOSITY,
} composite_mode;

/// How much of each layer stays: where the other is clear, and where it is opaque.
static const struct kept {
    float source[2], backdrop[2];
} porter_duff[] = {
    [CLEAR] = {{0, 0}, {0, 0}},         [SOURCE] = {{1, 1}, {0, 0}},
    [BACKDROP] = {{0, 0}, {1, 1}},      [SOURCE_OVER] = {{1, 1}, {1, 0}},
    [BACKDROP_OVER] = {{1, 0}, {1, 1}}, [SOURCE_IN] = {{0, 1}, {0, 0}},
    [BACKDROP_IN] = {{0, 0}, {0, 1}},   [SOURCE_OUT] = {{1, 0}, {0, 0}},
    [BACKDROP_OUT] = {{0, 0}, {1, 0}},  [SOURCE_ATOP] = {{0, 1}, {1, 0}},
    [BACKDROP_ATOP] = {{1, 0}, {0, 1}}, [XOR] = {{1, 0}, {1, 0}},
    [PLUS] = {{1, 1}, {1, 1}},
};

static float hard_light(float b, float s) {
    return s <= 0.5f ? 2 * b * s : 1 - 2 * (1 - b) * (1 - s);
}

static float soft_light(float b, float s) {
    const float lightened = b <= 0.25f ? ((16 * b - 12) * b + 4) * b : sqrtf(b);
    return b + (2 * s - 1) * (s <= 0.5f ? b * (1 - b) : lightened - b);
}

static float dodge(float b, float s) {
    return b <= 0 ? 0 : b >= 1 - s ? 1 : b / (1 - s);
}

static float blend_channel(float b, float s, composite_mode mode) {
    switch (mode) {
    case SCREEN: return b + s - b * s;
    case OVERLAY: return hard_light(s, b);
    case DARKEN: return fminf(b, s);
    case LIGHTEN: return fmaxf(b, s);
    case COLOR_DODGE: return dodge(b, s);
    case COLOR_BURN: return 1 - dodge(1 - b, 1 - s);
    case HARD_LIGHT: return hard_light(b, s);
    case SOFT_LIGHT: return soft_light(b, s);
    case DIFFERENCE: return fabsf(b - s);
    case EXCLUSION: return b + s - 2 * b * s;
    default: return b * s;
    }
}

static float least(assay_ink c) {
    return fminf(c.channels[0], fminf(c.channels[1], c.channels[2]));
}

static float most(assay_ink c) {
    return fmaxf(c.channels[0], fmaxf(c.channels[1], c.channels[2]));
}

static float luminosity(assay_ink c) {
    return 0.3f * c.channels[0] + 0.59f * c.channels[1] + 0.11f * c.channels[2];
}

/// Scales the colour's distance from the grey `from`, and measures it from the grey `to`.
static assay_ink move(assay_ink c, float from, float scale, float to) {
    for (int i = 0; i < ASSAY_INK_ALPHA; i++)
        c.channels[i] = (c.channels[i] - from) * scale + to;
    return c;
}

static assay_ink with_luminosity_of(assay_ink c, assay_ink other) {
    const float wanted = luminosity(other);
    c = move(c, luminosity(c), 1, wanted);
    if (least(c) < 0)
        return move(c, wanted, wanted / (wanted - least(c)), wanted);
    return most(c) > fmaxf(wanted, 1) ? move(c, wanted, (1 - wanted) / (most(c) - wanted), wanted)
                                      : c;
}

static assay_ink with_saturation_of(assay_ink c, assay_ink other) {
    const float own = most(c) - least(c);
    return move(c, least(c), own > 0 ? (most(other) - least(other)) / own : 0, 0);
}

static assay_ink blend(assay_ink b, assay_ink s, composite_mode mode) {
    switch (mode) {
    case HUE: return with_luminosity_of(with_saturation_of(s, b), b);
    case SATURATION: return with_luminosity_of(with_saturation_of(b, s), b);
    case COLOR: return with_luminosity_of(s, b);
    case LUMINOSITY: return with_luminosity_of(b, s);
    default:
        for (int i = 0; i < ASSAY_INK_ALPHA; i++)
            b.channels[i] = blend_channel(b.channels[i], s.channels[i], mode);
        return b;
    }
}

/// The opaque colour of one that is not clear.
static assay_ink straight(assay_ink c) {
    for (int i = 0; i <= ASSAY_INK_ALPHA; i++)
        c.channels[i] = fminf(c.channels[i] / c.channels[ASSAY_INK_ALPHA], 1);
    return c;
}

assay_ink assay_ink_composite(assay_ink source, assay_ink backdrop, uint32_t mode) {
    const float above = source.channels[ASSAY_INK_ALPHA],
                below = backdrop.channels[ASSAY_INK_ALPHA];
    const bool blends = mode > PLUS && mode <= LUMINOSITY;
    const struct kept *kept = &porter_duff[blends ? XOR : mode <= PLUS ? mode : CLEAR];
    assay_ink result =
        assay_ink_sum(source, kept->source[0] * (1 - below) + kept->source[1] * below, backdrop,
                      kept->backdrop[0] * (1 - above) + kept->backdrop[1] * above);
    if (blends && above * below > 0)
        result = assay_ink_sum(result, 1,
                               blend(straight(backdrop), straight(source), (composite_mode)mode),
                               above * below);
    for (int i = 0; i <= ASSAY_INK_ALPHA; i++)
        result.channels[i] = ASSAY_CLAMP(result.channels[i], 0, 1);
    return result;
}
