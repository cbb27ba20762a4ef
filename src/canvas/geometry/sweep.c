// Tessellation by a line that sweeps down an outline.
//
// The line stops wherever an edge starts, ends or crosses another. Between two stops the inside is
// a row of spans, each between two edges, and a span stays open for as long as it keeps them. So
// no step needs exact arithmetic: an error moves a corner a little, and cannot break a topology.
// A span's top and bottom include the corners of all spans that touch them, which leaves no
// T-junction to crack under a transform.
#include "geometry/sweep.h"

#include <math.h>
#include <stdlib.h>

/// Closer than this along the line, in pixels, two edges are at one place.
static const double SAME_PLACE = 1e-6;
/// The least step, which must be more than the rounding of any coordinate.
static const double LEAST_STEP = 1e-9;

typedef struct edge {
    assay_point top, bottom;
    double slope;    ///< x by y
    double x;        ///< at the line
    int32_t winding; ///< 1 if it runs up
    uint32_t source;
    uint32_t span; ///< the open span that it was last the left side of
} edge;

typedef struct span {
    edge *sides[2];
    uint32_t top[2], bottom[2]; ///< the left and right points; those between lie on that line too
    bool continues;             ///< across this stop
} span;

/// Where a span that opens or closes meets the line.
typedef struct corner {
    double x;
    uint32_t *point;
    int32_t change; ///< from here to the right, in (spans that open) - (spans that close)
} corner;

typedef ASSAY_ARRAY(span) span_row;

typedef struct assay_sweep {
    assay_tessellator *out;
    assay_fill_rule rule;
    bool transposed; ///< x and y are swapped while the line moves
    double y;
    ASSAY_ARRAY(edge) edges;    ///< by their tops
    size_t admitted;            ///< of those
    ASSAY_ARRAY(edge *) active; ///< on the line, from the left
    span_row above, below;
    ASSAY_ARRAY(corner) corners;
    uint64_t steps;
} sweep;

static assay_point oriented(const sweep *s, assay_point point) {
    return s->transposed ? (assay_point){point.y, point.x} : point;
}

static int compare_doubles(double a, double b) {
    return (a > b) - (a < b);
}

// Edges

static int compare_tops(const void *left, const void *right) {
    const edge *a = left, *b = right;
    const int by_y = compare_doubles(a->top.y, b->top.y),
              by_x = compare_doubles(a->top.x, b->top.x);
    return by_y ? by_y : by_x ? by_x : compare_doubles(a->source, b->source);
}

/// Chooses the direction in which the line meets fewer edges at a time: a chart is swept sideways.
static bool should_transpose(const assay_outline *outline) {
    const assay_point *points = outline->points.items;
    assay_point travel = {0}, low = points[0], high = points[0];
    for (size_t i = 1; i < outline->points.count; i++) {
        travel.x += fabs(points[i].x - points[i - 1].x);
        travel.y += fabs(points[i].y - points[i - 1].y);
        low = (assay_point){fmin(low.x, points[i].x), fmin(low.y, points[i].y)};
        high = (assay_point){fmax(high.x, points[i].x), fmax(high.y, points[i].y)};
    }
    return 2 * travel.x * (high.y - low.y) < travel.y * (high.x - low.x);
}

static assay_status gather_edges(sweep *s, const assay_outline *outline, double scale,
                                 assay_error *error) {
    if (!ASSAY_RESERVE(&s->edges, outline->points.count))
        return assay_fail_memory(error);
    for (size_t c = 0; c < outline->contours.count; c++) {
        const assay_contour contour = outline->contours.items[c];
        const assay_point *points = outline->points.items + contour.first;
        for (uint32_t i = 0; i < contour.count; i++) {
            const assay_point a = points[i], b = points[(i + 1) % contour.count];
            const assay_point from =
                oriented(s, assay_sweep_snap((assay_point){a.x * scale, a.y * scale}));
            const assay_point to =
                oriented(s, assay_sweep_snap((assay_point){b.x * scale, b.y * scale}));
            if (!(fabs(from.x) <= ASSAY_MAX_OUTLINE_REACH &&
                  fabs(from.y) <= ASSAY_MAX_OUTLINE_REACH))
                return assay_fail(error, ASSAY_ERROR_LIMIT,
                                  "the point (%g, %g) is not within %d pixels of the origin", a.x,
                                  a.y, ASSAY_MAX_OUTLINE_REACH);
            const bool up = to.y < from.y;
            if (from.y != to.y)
                s->edges.items[s->edges.count++] =
                    (edge){up ? to : from, up ? from : to, (to.x - from.x) / (to.y - from.y),
                           .winding = up != s->transposed ? 1 : -1, .source = contour.first + i};
        }
    }
    qsort(s->edges.items, s->edges.count, sizeof(edge), compare_tops);
    return ASSAY_RESERVE(&s->active, s->edges.count) ? ASSAY_OK : assay_fail_memory(error);
}

static bool at_one_place(const edge *a, const edge *b) {
    return fabs(a->x - b->x) < SAME_PLACE;
}

static bool lies_left_of(const edge *a, const edge *b) {
    return at_one_place(a, b) ? a->slope < b->slope : a->x < b->x;
}

/// Brings the active edges to the line. They are nearly in order, so insertion sorts them.
static void update_active(sweep *s) {
    while (s->admitted < s->edges.count && s->edges.items[s->admitted].top.y <= s->y)
        s->active.items[s->active.count++] = &s->edges.items[s->admitted++];
    edge **active = s->active.items;
    size_t kept = 0;
    for (size_t i = 0; i < s->active.count; i++, s->steps++) {
        edge *next = active[i];
        const bool ends = next->bottom.y <= s->y;
        next->x = ends ? next->bottom.x : next->top.x + (s->y - next->top.y) * next->slope;
        if (ends)
            continue;
        size_t place = kept++;
        for (; place > 0 && s->steps <= ASSAY_MAX_SWEEP_STEPS &&
               lies_left_of(next, active[place - 1]);
             place--, s->steps++)
            active[place] = active[place - 1];
        active[place] = next;
    }
    s->active.count = kept;
}

static double next_stop(const sweep *s) {
    double end = s->admitted < s->edges.count ? s->edges.items[s->admitted].top.y : INFINITY;
    double crossing = INFINITY;
    for (size_t i = 0; i < s->active.count; i++) {
        const edge *a = s->active.items[i], *b = s->active.items[i + (i + 1 < s->active.count)];
        end = ASSAY_MIN(end, a->bottom.y);
        if (a->slope > b->slope) {
            const double meeting = s->y + (b->x - a->x) / (a->slope - b->slope);
            crossing = ASSAY_MIN(crossing, meeting);
        }
    }
    return fmin(end, fmax(crossing, s->y + LEAST_STEP));
}

// Spans

static bool is_inside(assay_fill_rule rule, int32_t winding) {
    return rule == ASSAY_FILL_NONZERO    ? winding != 0
           : rule == ASSAY_FILL_EVEN_ODD ? winding % 2 != 0
                                         : winding > 0;
}

static bool add_span(sweep *s, edge *left, edge *right) {
    span fresh = {{left, right}};
    span *known = left->span < s->above.count ? &s->above.items[left->span] : NULL;
    if (known && known->sides[0] == left && known->sides[1] == right) {
        known->continues = true;
        fresh = *known;
    }
    left->span = (uint32_t)s->below.count;
    return ASSAY_PUSH(&s->below, fresh);
}

/// Edges that coincide count as one, so that contours which abut leave no seam.
static bool find_spans(sweep *s) {
    s->below.count = 0;
    edge *left = NULL;
    int32_t winding = 0;
    for (size_t i = 0; i < s->active.count; i++) {
        edge *here = s->active.items[i];
        winding += here->winding;
        const edge *next = i + 1 < s->active.count ? s->active.items[i + 1] : NULL;
        if (next && at_one_place(here, next) && here->slope == next->slope)
            continue;
        if (is_inside(s->rule, winding) == (left != NULL))
            continue;
        if (left && !add_span(s, left, here))
            return false;
        left = left ? NULL : here;
    }
    return true;
}

// Output

static bool add_border(sweep *s, uint32_t from, uint32_t to, uint32_t source) {
    return ASSAY_PUSH(&s->out->borders, s->transposed ? (assay_border){to, from, source}
                                                      : (assay_border){from, to, source});
}

static bool list_corners(sweep *s, const span_row *row, bool opens) {
    for (size_t i = 0; i < row->count; i++) {
        span *each = &row->items[i];
        uint32_t *points = opens ? each->top : each->bottom;
        const double left = each->sides[0]->x, right = each->sides[1]->x;
        const int32_t change = opens ? 1 : -1;
        if (!each->continues &&
            (!ASSAY_PUSH(&s->corners, (corner){left, &points[0], change}) ||
             !ASSAY_PUSH(&s->corners, (corner){fmax(left, right), &points[1], -change})))
            return false;
    }
    return true;
}

static int compare_corners(const void *a, const void *b) {
    return compare_doubles(((const corner *)a)->x, ((const corner *)b)->x);
}

/// Makes a point of each corner on the line, and a border of what is inside on one side only.
static bool place_corners(sweep *s) {
    s->corners.count = 0;
    if (!list_corners(s, &s->above, false) || !list_corners(s, &s->below, true))
        return false;
    corner *corners = s->corners.items;
    if (s->corners.count)
        qsort(corners, s->corners.count, sizeof *corners, compare_corners);
    int32_t balance = 0;
    for (size_t i = 0; i < s->corners.count; i++) {
        if (i == 0 || corners[i].x - corners[i - 1].x > 2 * SAME_PLACE) {
            const uint32_t point = (uint32_t)s->out->points.count;
            if (!ASSAY_PUSH(&s->out->points, oriented(s, (assay_point){corners[i].x, s->y})))
                return false;
            for (int32_t n = 0; n < abs(balance); n++) {
                if (!add_border(s, point - (balance > 0), point - (balance < 0), UINT32_MAX))
                    return false;
            }
        }
        *corners[i].point = (uint32_t)s->out->points.count - 1;
        balance += corners[i].change;
    }
    return true;
}

/// Two fans, one over the top's points and one over the bottom's.
static bool close_span(sweep *s, const span *closing) {
    const uint32_t *top = closing->top, *bottom = closing->bottom;
    bool fits = add_border(s, bottom[0], top[0], closing->sides[0]->source) &&
                add_border(s, top[1], bottom[1], closing->sides[1]->source);
    for (uint32_t point = top[0]; fits && point < top[1]; point++)
        fits = assay_tessellator_add(s->out, point, point + 1, bottom[0]);
    for (uint32_t point = bottom[0]; fits && point < bottom[1]; point++)
        fits = assay_tessellator_add(s->out, top[1], point + 1, point);
    return fits;
}

static bool stop(sweep *s) {
    update_active(s);
    if (!find_spans(s) || !place_corners(s))
        return false;
    for (size_t i = 0; i < s->above.count; i++) {
        if (!s->above.items[i].continues && !close_span(s, &s->above.items[i]))
            return false;
    }
    const span_row open = s->below;
    s->below = s->above;
    s->above = open;
    for (size_t i = 0; i < open.count; i++)
        open.items[i].continues = false;
    return true;
}

assay_status assay_tessellate(assay_tessellator *tessellator, const assay_outline *outline,
                              double scale, assay_fill_rule rule, assay_error *error) {
    tessellator->points.count = tessellator->solid_count = 0;
    tessellator->indices.count = tessellator->borders.count = 0;
    ASSAY_TRY(assay_outline_check(outline, error));
    if (outline->points.count == 0)
        return ASSAY_OK;
    if (!tessellator->sweep)
        tessellator->sweep = ASSAY_NEW(sweep);
    sweep *s = tessellator->sweep;
    if (!s)
        return assay_fail_memory(error);
    s->out = tessellator;
    s->rule = rule;
    s->transposed = should_transpose(outline);
    s->edges.count = s->active.count = s->above.count = s->admitted = s->steps = 0;
    ASSAY_TRY(gather_edges(s, outline, scale, error));

    s->y = next_stop(s);
    while (s->y < INFINITY) {
        if (!stop(s))
            return assay_fail_memory(error);
        if (s->steps > ASSAY_MAX_SWEEP_STEPS ||
            tessellator->indices.count / 3 > ASSAY_MAX_OUTLINE_TRIANGLES)
            return assay_fail(error, ASSAY_ERROR_LIMIT,
                              "the outline is too intricate: split it into several shapes");
        s->y = next_stop(s);
    }
    tessellator->solid_count = tessellator->points.count;
    return ASSAY_OK;
}

void assay_tessellator_free(assay_tessellator *tessellator) {
    sweep *s = tessellator->sweep;
    if (s) {
        ASSAY_ARRAY_FREE(&s->edges);
        ASSAY_ARRAY_FREE(&s->active);
        ASSAY_ARRAY_FREE(&s->above);
        ASSAY_ARRAY_FREE(&s->below);
        ASSAY_ARRAY_FREE(&s->corners);
    }
    assay_free(s);
    ASSAY_ARRAY_FREE(&tessellator->points);
    ASSAY_ARRAY_FREE(&tessellator->indices);
    ASSAY_ARRAY_FREE(&tessellator->borders);
    *tessellator = (assay_tessellator){0};
}
