// Draws confetti, on the SDK's batched base.
#include "confetti.h"

#include <assay/random.h>
#include <assay/renderer.h>

/// No corner of a piece is farther than this from its centre.
static const float piece_reach = 4;

static assay_bounds bounds(const assay_drawable *drawable, const assay_resources *resources) {
    (void)resources;
    const assay_vec2 size = ((const confetti *)drawable)->size;
    return (assay_bounds){-piece_reach, -piece_reach, size.x + piece_reach, size.y + piece_reach};
}

const assay_drawable_class confetti_class = {
    .name = "confetti",
    .size = sizeof(confetti),
    .bounds = bounds,
};

/// One instance. It holds nothing of the node's placement or of the view, so it can be recorded.
typedef struct piece {
    uint32_t row;
    assay_vec2 center, direction;
    assay_color color;
} piece;

static piece next_piece(const confetti *shower, uint32_t index, assay_random *random) {
    const confetti_palette *palette = shower->palette;
    const float x = assay_random_range(random, 0, shower->size.x);
    const double drop = assay_random_range(random, 0, shower->size.y) + shower->fallen;
    const double laps = (double)(int64_t)(drop / shower->size.y);
    const assay_sin_cos turn = assay_sin_cos_degrees(assay_random_range(random, 0, 180) + 6 * drop);
    return (piece){
        .center = {x, (float)(drop - laps * shower->size.y)},
        .direction = {(float)turn.cos, (float)turn.sin},
        .color = palette ? palette->colors[index % palette->color_count]
                         : (assay_color){255, 255, 255, 255},
    };
}

static assay_status render(assay_renderer *renderer, assay_draw_list *list,
                           const assay_drawable *drawable, const assay_placement *placement,
                           uint32_t row) {
    (void)renderer, (void)placement;
    const confetti *shower = (const confetti *)drawable;
    const assay_item item = assay_item_for(drawable, (assay_texture){0});
    piece *pieces = assay_list_emit(list, &item, shower->count);
    assay_random random = {shower->seed};
    for (uint32_t i = 0; pieces && i < shower->count; i++) {
        pieces[i] = next_piece(shower, i, &random);
        pieces[i].row = row;
    }
    return assay_list_status(list);
}

static const assay_batched_desc base = {
    .vertex_source = ASSAY_TRANSFORM_INCLUDE
    "#include <assay/varyings.glsl>\n"
    "layout(location = 1) in vec4 a_piece;\n"
    "layout(location = 2) in vec4 a_color;\n"
    "void main() {\n"
    "    vec2 corner = (assay_corner() - 0.5) * vec2(7.0, 3.0);\n"
    "    vec2 across = vec2(-a_piece.w, a_piece.z);\n"
    "    gl_Position = assay_position(a_piece.xy + a_piece.zw * corner.x + across * corner.y);\n"
    "    v_uv = vec2(0.5);\n"
    "    v_slot = assay_slot();\n"
    "    v_color = vec4(a_color.rgb * a_color.a, a_color.a) * assay_tint();\n"
    "}\n",
    .attributes = {{1, ASSAY_COMPONENT_FLOAT, 4, offsetof(piece, center)},
                   {2, ASSAY_COMPONENT_UNORM8, 4, offsetof(piece, color)}},
};

static const assay_renderer_type renderer = {
    .name = "confetti",
    .instance_size = sizeof(piece),
    .batched = &base,
    .render = render,
    .supports_retained_batches = true,
};

const assay_renderer_binding confetti_binding = {
    .classes = (const assay_drawable_class *const[]){&confetti_class},
    .class_count = 1,
    .type = &renderer,
};

static assay_status make_samples(const assay_sample_kit *kit) {
    static const assay_color colors[] = {{255, 90, 120, 255}, {90, 200, 255, 160}};
    static const confetti_palette palette = {colors, 2};
    const confetti white = {{&confetti_class}, .size = {16, 16}, .count = 3};
    const confetti colored = {{&confetti_class}, &palette, {24, 24}, .count = 12, .fallen = 40};
    kit->pin(kit, 0x3e428428514e6a32);
    ASSAY_TRY(kit->add(kit, &white.drawable));
    return kit->add(kit, &colored.drawable);
}

const assay_specimen confetti_specimen = {&confetti_binding, make_samples, .overflow_count = 5000};
