// The node type "shape", and its samples.
#include "nodes/nodes.h"

#include "assay/shape.h"

static const assay_schema stop_schema = {
    sizeof(assay_gradient_stop),
    (const assay_field[]){
        {ASSAY_FIELD(assay_gradient_stop, at, FLOAT), .maximum = 1, .help = "A share of the way."},
        {ASSAY_FIELD(assay_gradient_stop, color, COLOR), .required = true,
         .help = "The colour there."},
        {0}},
};

static const assay_schema gradient_schema = {
    sizeof(assay_gradient),
    (const assay_field[]){
        {ASSAY_LIST_FIELD(assay_gradient, stops, stop_count, OBJECT), .schema = &stop_schema,
         .required = true, .help = "Colours, in rising order."},
        {ASSAY_FIELD(assay_gradient, from, VEC2), .help = "Where it starts, or its centre."},
        {ASSAY_FIELD(assay_gradient, to, VEC2), .help = "Where a linear one ends."},
        {ASSAY_FIELD(assay_gradient, radius, VEC2), .maximum = -1, .help = "Makes it radial."},
        {ASSAY_FIELD(assay_gradient, spread, CHOICE),
         .choices = (const char *const[]){"pad", "repeat", "reflect", NULL},
         .help = "What it shows past its ends."},
        {0}},
};

#define KEY(name, member, kind)                                                                    \
    .key = (name), .type = ASSAY_FIELD_##kind, .offset = offsetof(assay_shape, member)

static const assay_field fields[] = {
    {ASSAY_FIELD(assay_shape, rect, RECT), .help = "A rectangle of the outline."},
    {ASSAY_FIELD(assay_shape, radius, VEC2), .maximum = -1,
     .help = "Rounds its corners, up to a whole ellipse."},
    {ASSAY_LIST_FIELD(assay_shape, points, point_count, VEC2), .help = "A line of the outline."},
    {ASSAY_FIELD(assay_shape, closed, BOOL), .help = "Its stroke returns to the first point."},
    {ASSAY_FIELD(assay_shape, path, STRING), .help = "More of the outline, as SVG path data."},
    {KEY("fill", fill.color, COLOR), .help = "The colour of the inside."},
    {KEY("fill_gradient", fill.gradient, OBJECT), .schema = &gradient_schema,
     .help = "Stands in for `fill`."},
    {ASSAY_FIELD(assay_shape, fill_rule, CHOICE),
     .choices = (const char *const[]){"nonzero", "evenodd", NULL}, .help = "As in SVG."},
    {KEY("stroke", stroke.color, COLOR), .help = "The colour of the line."},
    {KEY("stroke_gradient", stroke.gradient, OBJECT), .schema = &gradient_schema,
     .help = "Stands in for `stroke`."},
    {KEY("stroke_width", line.width, FLOAT), .maximum = -1, .help = "1 by default."},
    {KEY("join", line.join, CHOICE),
     .choices = (const char *const[]){"miter", "round", "bevel", NULL},
     .help = "The outside of the stroke's corners."},
    {KEY("cap", line.cap, CHOICE),
     .choices = (const char *const[]){"butt", "round", "square", NULL},
     .help = "The stroke's ends."},
    {KEY("miter_limit", line.miter_limit, FLOAT), .maximum = -1,
     .help = "A mitre longer than this many widths is bevelled; 4 by default."},
    {ASSAY_FIELD(assay_shape, resolution, FLOAT), .maximum = 1024,
     .help = "The pixels to a unit that curves and anti-aliasing are made for; 1 by default."},
    {ASSAY_FIELD(assay_shape, aliased, BOOL), .help = "Leaves the edges hard."},
    {0},
};

const assay_serializer assay_shape_serializer = {
    .type = "shape",
    .help = "An outline with a fill and a stroke.",
    .drawable_class = &assay_shape_class,
    .schema = {sizeof(assay_shape), fields},
};

static assay_status make_samples(const assay_sample_kit *kit) {
    static const assay_gradient_stop stops[] = {
        {0, {255, 220, 40, 255}}, {0.5f, {220, 40, 90, 255}}, {1, {40, 90, 255, 128}}};
    assay_shape shape = {{&assay_shape_class},
                         .path = "M-12 10 L0-12 L14 12 Z",
                         .aliased = true,
                         .fill.gradient = {stops, 3, {-12, -12}, {14, 12}}};
    kit->pin(kit, 0x72d49a436faa39a2);
    ASSAY_TRY(kit->add(kit, &shape.drawable));
    shape.fill.gradient.radius = (assay_vec2){20, 26};
    shape.aliased = false;
    ASSAY_TRY(kit->add(kit, &shape.drawable));
    static const assay_gradient_stop steps[] = {{0.1f, {30, 200, 90, 200}},
                                                {0.4f, {250, 250, 250, 255}},
                                                {0.4f, {200, 30, 30, 255}},
                                                {0.9f, {30, 30, 200, 90}}};
    shape =
        (assay_shape){{&assay_shape_class},
                      {-20, -14, 38, 30},
                      {6, 4},
                      .fill.gradient = {steps, 4, {-3, 2}, {6, -3}, .spread = ASSAY_SPREAD_REPEAT},
                      .stroke.gradient = {stops, 3, {2, 1}, .radius = {9, 5}, ASSAY_SPREAD_REFLECT},
                      .line.width = 4};
    ASSAY_TRY(kit->add(kit, &shape.drawable));
    shape = (assay_shape){{&assay_shape_class},
                          {-8, -8, 18, 14},
                          .stroke.color = {90, 255, 120, 200},
                          .line.width = 5,
                          .aliased = true};
    ASSAY_TRY(kit->add(kit, &shape.drawable));
    ASSAY_TRY(assay_sample_material(kit, &shape.drawable.material));
    return kit->add(kit, &shape.drawable);
}

const assay_specimen assay_shape_specimen = {&assay_shape_binding, make_samples,
                                             .overflow_count = 1000};
