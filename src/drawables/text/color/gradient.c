// The gradients of the 'COLR' table. Each finds a point's place on the line of stops, or NaN where
// it paints nothing.
#include "text/color/paint.h"

#include <math.h>
#include <stdlib.h>

static double along_line(const float n[6], assay_vec2 point) {
    const double stripe_x = n[4] - n[0], stripe_y = n[5] - n[1];
    const double whole = (n[2] - n[0]) * stripe_y - (n[3] - n[1]) * stripe_x;
    return whole != 0 ? ((point.x - n[0]) * stripe_y - (point.y - n[1]) * stripe_x) / whole : NAN;
}

/// The last of the circles through the point, among those between and beyond the two, whose radius
/// is not negative. They are the roots of a t^2 - 2 b t + c.
static double between_circles(const float n[6], assay_vec2 point) {
    const double x = point.x - n[0], y = point.y - n[1], radius = n[2];
    const double way_x = n[3] - n[0], way_y = n[4] - n[1], growth = n[5] - n[2];
    const double a = way_x * way_x + way_y * way_y - growth * growth;
    const double b = x * way_x + y * way_y + radius * growth;
    const double c = x * x + y * y - radius * radius;
    const double middle = a != 0 ? b / a : b != 0 ? c / (2 * b) : NAN;
    const double apart = a != 0 ? sqrt(b * b - a * c) / fabs(a) : 0;
    if (radius + (middle + apart) * growth >= 0)
        return middle + apart;
    return radius + (middle - apart) * growth >= 0 ? middle - apart : NAN;
}

static double around_center(const float n[6], assay_vec2 point) {
    const double turned = assay_atan2(point.y - n[1], point.x - n[0]) / ASSAY_PI;
    const double past_start = (turned < 0 ? turned + 2 : turned) - (n[2] + 1);
    return n[2] != n[3] ? past_start / (n[3] - n[2]) : copysign(INFINITY, past_start);
}

static double extend(const assay_brush *brush, double place) {
    const double first = brush->stops.items[0].at;
    const double length = brush->stops.items[brush->stops.count - 1].at - first;
    if (brush->extend == ASSAY_EXTEND_PAD || brush->stops.count == 1)
        return place;
    const double laps = (place - first) / length;
    const double share = brush->extend == ASSAY_EXTEND_REPEAT
                             ? laps - floor(laps)
                             : 1 - fabs(laps - 2 * floor(laps / 2) - 1);
    return first + share * length;
}

/// Colour and alpha change apart, as in SVG, where such art is drawn, and as Skia and cairo show
/// it.
static assay_ink between(const assay_brush_stop *from, const assay_brush_stop *to, float share) {
    const float alpha = from->alpha + (to->alpha - from->alpha) * share;
    return assay_ink_sum(from->opaque, (1 - share) * alpha, to->opaque, share * alpha);
}

static assay_ink ink_of(const assay_brush_stop *stop) {
    return between(stop, stop, 0);
}

static assay_ink ink_at(const assay_brush *brush, double place) {
    const assay_brush_stop *stops = brush->stops.items;
    size_t after = 0;
    for (size_t end = brush->stops.count; after < end;) {
        const size_t middle = (after + end) / 2;
        if (stops[middle].at <= place)
            after = middle + 1;
        else
            end = middle;
    }
    if (after == 0 || after == brush->stops.count)
        return ink_of(&stops[after ? after - 1 : 0]);
    const assay_brush_stop *from = &stops[after - 1], *to = &stops[after];
    return between(from, to, (float)((place - from->at) / (to->at - from->at)));
}

assay_ink assay_brush_at(const assay_brush *brush, assay_vec2 point) {
    double place = 0;
    switch (brush->kind) {
    case ASSAY_BRUSH_SOLID: return ink_of(brush->stops.items);
    case ASSAY_BRUSH_LINEAR: place = along_line(brush->numbers, point); break;
    case ASSAY_BRUSH_RADIAL: place = between_circles(brush->numbers, point); break;
    case ASSAY_BRUSH_SWEEP: place = around_center(brush->numbers, point); break;
    }
    place = extend(brush, place);
    return isnan(place) ? (assay_ink){0} : ink_at(brush, place);
}

static int compare_stops(const void *left, const void *right) {
    const assay_brush_stop *a = left, *b = right;
    if (a->at != b->at)
        return a->at < b->at ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

void assay_brush_sort(assay_brush *brush) {
    qsort(brush->stops.items, brush->stops.count, sizeof *brush->stops.items, compare_stops);
}
