// Outlines, strokes and the tessellator, held against winding numbers, distances and areas.
#include "assay/random.h"
#include "base/map.h"
#include "canvas/tessellator.h"
#include "support/test.h"

#include <math.h>

static assay_error error;
static assay_outline outline, stroke;
static assay_tessellator mesh;

#define OK(call) assert_ok(call, &error)
#define assert_near(value, expected, slack)                                                        \
    do {                                                                                           \
        if (!(fabs((value) - (expected)) <= (slack)))                                              \
            fail_msg("%s is %.6f, not %.6f", #value, (double)(value), (double)(expected));         \
    } while (0)

static int free_all(void **state) {
    (void)state;
    assay_outline_free(&outline);
    assay_outline_free(&stroke);
    assay_tessellator_free(&mesh);
    return 0;
}

static double uniform(uint64_t *seed, double top) {
    return (double)(assay_random_mix(++*seed) >> 11) * 0x1p-53 * top;
}

static void trace(const char *path) {
    assay_outline_reset(&outline, 0.002);
    OK(assay_outline_add_path(&outline, path, &error));
}

/// The sum of the triangles' coverage at a point.
static double coverage_at(assay_point point) {
    double sum = 0;
    for (const uint32_t *v = mesh.indices.items; v < mesh.indices.items + mesh.indices.count;
         v += 3) {
        double weights[3], whole = 0, solid = 0;
        for (int i = 0; i < 3; i++) {
            weights[i] =
                assay_point_cross(assay_point_minus(mesh.points.items[v[(i + 1) % 3]], point),
                                  assay_point_minus(mesh.points.items[v[(i + 2) % 3]], point));
            whole += weights[i];
            solid += v[i] < mesh.solid_count ? weights[i] : 0;
        }
        if (weights[0] * whole > 0 && weights[1] * whole > 0 && weights[2] * whole > 0)
            sum += solid / whole;
    }
    return sum;
}

/// The integral of that.
static double covered_area(void) {
    double sum = 0;
    for (const uint32_t *v = mesh.indices.items; v < mesh.indices.items + mesh.indices.count;
         v += 3) {
        const assay_point *p = mesh.points.items;
        const int solid =
            (v[0] < mesh.solid_count) + (v[1] < mesh.solid_count) + (v[2] < mesh.solid_count);
        sum += fabs(assay_point_cross(assay_point_minus(p[v[1]], p[v[0]]),
                                      assay_point_minus(p[v[2]], p[v[0]]))) /
               2 * solid / 3;
    }
    return sum;
}

static double filled_area(const char *path, assay_fill_rule rule) {
    trace(path);
    OK(assay_tessellate(&mesh, &outline, 1, rule, &error));
    return covered_area();
}

static double stroked_area(const char *path, assay_line_style style) {
    trace(path);
    assay_outline_stroke(&outline, &style, &stroke);
    OK(assay_tessellate(&mesh, &stroke, 1, ASSAY_FILL_NONZERO, &error));
    return covered_area();
}

/// The winding number of the outline about a point, and its distance from the nearest edge.
static int winding_at(assay_point point, double *distance) {
    int winding = 0;
    *distance = INFINITY;
    for (size_t c = 0; c < outline.contours.count; c++) {
        const assay_contour contour = outline.contours.items[c];
        const assay_point *points = outline.points.items + contour.first;
        for (uint32_t i = 0; i < contour.count - !contour.closed; i++) {
            const assay_point a = points[i], b = points[(i + 1) % contour.count];
            const assay_point edge = assay_point_minus(b, a), to = assay_point_minus(point, a);
            const double along =
                ASSAY_CLAMP(assay_point_dot(to, edge) / assay_point_dot(edge, edge), 0, 1);
            *distance = fmin(*distance, assay_point_length(assay_point_along(to, edge, -along)));
            if ((a.y <= point.y) != (b.y <= point.y) &&
                (assay_point_cross(edge, to) > 0) == (edge.y > 0))
                winding += edge.y > 0 ? 1 : -1;
        }
    }
    return winding;
}

/// On a coarse grid, points coincide and edges overlap all the time.
static void scribble(uint64_t *seed, bool on_grid, bool closed) {
    assay_outline_reset(&outline, 0.002);
    for (int contour = (int)uniform(seed, 2); contour >= 0; contour--) {
        assay_vec2 points[10];
        const uint32_t count = 3 + (uint32_t)uniform(seed, 8);
        for (uint32_t i = 0; i < count; i++) {
            const double x = uniform(seed, 60), y = uniform(seed, 60);
            points[i] = on_grid
                            ? (assay_vec2){floorf((float)x / 12) * 12, floorf((float)y / 12) * 12}
                            : (assay_vec2){(float)x, (float)y};
        }
        assay_outline_add_points(&outline, points, count, closed);
    }
}

static void count_side(assay_map *sides, assay_point from, assay_point to, uint64_t change) {
    const assay_point key[] = {{from.x + 0, from.y + 0}, {to.x + 0, to.y + 0}};
    const uint64_t *count = assay_map_find(sides, key, sizeof key);
    assert_true(assay_map_put(sides, key, sizeof key, (count ? *count : 0) + change));
}

/// Each side of a triangle is matched by another, end to end, unless it is on the border.
static void assert_watertight(void) {
    assay_map sides = {0};
    const assay_point *p = mesh.points.items;
    for (size_t i = 0; i < mesh.indices.count; i++) {
        const assay_point from = p[mesh.indices.items[i]],
                          to = p[mesh.indices.items[i - i % 3 + (i + 1) % 3]];
        count_side(&sides, from, to, 1);
        count_side(&sides, to, from, 1);
    }
    for (size_t i = 0; i < mesh.borders.count; i++) {
        count_side(&sides, p[mesh.borders.items[i].from], p[mesh.borders.items[i].to], 1);
        count_side(&sides, p[mesh.borders.items[i].to], p[mesh.borders.items[i].from], 1);
    }
    for (size_t i = 0; i < mesh.indices.count; i++) {
        const assay_point from = p[mesh.indices.items[i]],
                          to = p[mesh.indices.items[i - i % 3 + (i + 1) % 3]];
        const assay_point key[] = {{from.x + 0, from.y + 0}, {to.x + 0, to.y + 0}};
        assert_int_equal(*assay_map_find(&sides, key, sizeof key) % 2, 0);
    }
    assay_map_free(&sides);
}

static void any_polygon_is_covered_once_where_its_rule_says_and_has_no_crack(void **state) {
    (void)state;
    uint64_t seed = 0;
    for (int round = 0; round < 300; round++) {
        const assay_fill_rule rule = round % 2;
        scribble(&seed, round / 2 % 2, true);
        OK(assay_tessellate(&mesh, &outline, 1, rule, &error));
        assert_watertight();
        for (int sample = 0; sample < 100; sample++) {
            const assay_point point = {uniform(&seed, 60), uniform(&seed, 60)};
            double distance;
            const int winding = winding_at(point, &distance);
            if (distance > 0.002)
                assert_near(coverage_at(point), rule ? winding % 2 != 0 : winding != 0, 1e-9);
        }
    }
}

static void smoothing_changes_nothing_away_from_the_edges(void **state) {
    (void)state;
    uint64_t seed = 0;
    for (int round = 0; round < 200; round++) {
        const assay_fill_rule rule = round % 2;
        scribble(&seed, round / 2 % 2, true);
        OK(assay_tessellate(&mesh, &outline, 1, rule, &error));
        OK(assay_tessellator_smooth(&mesh, &error));
        for (int sample = 0; sample < 100; sample++) {
            const assay_point point = {uniform(&seed, 60), uniform(&seed, 60)};
            double distance;
            const int winding = winding_at(point, &distance);
            if (distance > 2)
                assert_near(coverage_at(point), rule ? winding % 2 != 0 : winding != 0, 1e-9);
        }
    }
}

static void a_smooth_edge_ramps_over_one_pixel(void **state) {
    (void)state;
    filled_area("M20 0A20 20 0 0 1-20 0A20 20 0 0 1 20 0", ASSAY_FILL_NONZERO);
    OK(assay_tessellator_smooth(&mesh, &error));
    uint64_t seed = 0;
    for (int sample = 0; sample < 500; sample++) {
        const double radius = 19 + uniform(&seed, 2), angle = uniform(&seed, 7);
        assert_near(coverage_at((assay_point){radius * cos(angle), radius * sin(angle)}),
                    ASSAY_CLAMP(20.5 - radius, 0, 1), 0.01);
    }
}

static void a_round_stroke_is_all_that_lies_within_half_its_width(void **state) {
    (void)state;
    uint64_t seed = 0;
    for (int round = 0; round < 100; round++) {
        scribble(&seed, round % 2, round / 2 % 2);
        const assay_line_style style = {1 + (float)uniform(&seed, 20), ASSAY_JOIN_ROUND,
                                        ASSAY_CAP_ROUND};
        assay_outline_stroke(&outline, &style, &stroke);
        OK(assay_tessellate(&mesh, &stroke, 1, ASSAY_FILL_NONZERO, &error));
        for (int sample = 0; sample < 200; sample++) {
            const assay_point point = {uniform(&seed, 80) - 10, uniform(&seed, 80) - 10};
            double distance;
            winding_at(point, &distance);
            if (isfinite(distance) && fabs(distance - style.width / 2) > 0.01)
                assert_near(coverage_at(point), distance < style.width / 2, 1e-9);
        }
    }
}

static void joins_and_caps_have_their_areas(void **state) {
    (void)state;
    const char *corner = "M0 0H30V30"; // two arms of 30x10, which overlap in 5x5
    const double arms = 2 * 300 - 25;
    assert_near(stroked_area(corner, (assay_line_style){10}), arms + 25, 0.01);
    assert_near(stroked_area(corner, (assay_line_style){10, ASSAY_JOIN_BEVEL}), arms + 12.5, 0.01);
    assert_near(stroked_area(corner, (assay_line_style){10, ASSAY_JOIN_ROUND}),
                arms + 25 * ASSAY_PI / 4, 0.05);
    assert_near(stroked_area(corner, (assay_line_style){10, .miter_limit = 1.41f}), arms + 12.5,
                0.01);
    assert_near(stroked_area(corner, (assay_line_style){10, .miter_limit = 1.42f}), arms + 25,
                0.01);
    assert_near(stroked_area(corner, (assay_line_style){10, .cap = ASSAY_CAP_SQUARE}), arms + 125,
                0.01);
    assert_near(stroked_area("M0 0H30V30H0Z", (assay_line_style){10}), 40 * 40 - 20 * 20, 0.01);
    assert_near(stroked_area("M0 0H4V4H0Z", (assay_line_style){10}), 14 * 14, 0.01);
    assert_near(stroked_area("M5 5Z", (assay_line_style){10, .cap = ASSAY_CAP_ROUND}),
                25 * ASSAY_PI, 0.1);
    assert_near(stroked_area("M5 5h0", (assay_line_style){10, .cap = ASSAY_CAP_SQUARE}), 100, 0.01);
    assert_near(stroked_area("M5 5h0", (assay_line_style){10}), 0, 0);
    assert_near(stroked_area("M5 5", (assay_line_style){10, .cap = ASSAY_CAP_ROUND}), 0, 0);
}

static void curves_and_arcs_have_their_areas(void **state) {
    (void)state;
    const assay_fill_rule rule = ASSAY_FILL_NONZERO;
    assert_near(filled_area("M0 0Q15 60 30 0", rule), 2.0 / 3 * 30 * 30, 0.2);
    assert_near(filled_area("M0 0Q15 60 30 0t30 0", rule), 2 * 600, 0.4);
    assert_near(filled_area("M0 0C0 20 30 20 30 0", rule), 0.6 * 30 * 20, 0.2);
    assert_near(filled_area("M0 0c0 20 30 20 30 0s30-20 30 0", rule), 2 * 360, 0.4);
    const double segment = 100 * (ASSAY_PI / 4 - 0.5); // of a quarter of a circle of radius 10
    assert_near(filled_area("M10 0A10 10 0 0 1 0 10", rule), segment, 0.05);
    assert_true(coverage_at((assay_point){6.1, 6.3}) > 0);
    assert_near(filled_area("M10 0A10 10 0 0 0 0 10", rule), segment, 0.05);
    assert_true(coverage_at((assay_point){4.1, 4.3}) > 0);
    assert_near(filled_area("M10 0A10 10 0 1 0 0 10", rule), 100 * ASSAY_PI - segment, 0.1);
    assert_true(coverage_at((assay_point){-6.1, -6.3}) > 0);
    assert_near(filled_area("M0 0a2 1 90 0 1 0 40", rule), ASSAY_PI * 20 * 10 / 2, 0.1);
    assert_near(filled_area("M0 0h10a0 5 0 0 1 0 10", rule), 50, 1e-9);
}

static void path_data_may_be_written_as_tersely_as_svg_allows(void **state) {
    (void)state;
    const double area = filled_area("M 0.5 0.5 L 10.5 0.5 L 10.5 20.5 A 5 5 0 0 1 0.5 20.5 Z", 0);
    assert_near(area, 200 + 12.5 * ASSAY_PI, 0.05);
    assert_near(filled_area("m.5.5 1e1,0\r\n\tv+.2E2a5 5 0 01-10-0z", 0), area, 1e-6);
    assert_near(filled_area("M0 0h9v9h-9zm3 3h3v3h-3z", ASSAY_FILL_EVEN_ODD), 72, 1e-9);
    assert_near(filled_area("", 0), 0, 0);

    static const char *const mistakes[][2] = {
        {"L1 1", "character 1 of the path: expected M"},
        {"M1 1 L2", "character 8 of the path: expected a number"},
        {"M1 1 X", "character 6 of the path: expected one of the commands"},
        {"M1 1 Z 2 2", "character 8 of the path: expected one of the commands"},
        {"M1 1 A1 1 0 2 0 3 3", "character 13 of the path: expected a flag"},
        {"M1e999 1", "character 2 of the path: expected a finite number"},
    };
    for (size_t i = 0; i < ASSAY_COUNT(mistakes); i++) {
        assert_int_equal(assay_outline_add_path(&outline, mistakes[i][0], &error),
                         ASSAY_ERROR_FORMAT);
        assert_contains(error.message, mistakes[i][1]);
    }
}

static void a_long_chart_is_swept_sideways_and_a_tangle_is_refused(void **state) {
    (void)state;
    uint64_t seed = 0;
    assay_outline_reset(&outline, 0.1);
    for (int x = 0; x < 20000; x++)
        assay_outline_line(&outline, (assay_point){4 * x, uniform(&seed, 100)});
    assay_outline_stroke(&outline, &(assay_line_style){1}, &stroke);
    OK(assay_tessellate(&mesh, &stroke, 1, ASSAY_FILL_NONZERO, &error));
    assert_in_range(mesh.indices.count / 3, 20000, 20 * 20000);

    assay_outline_reset(&outline, 0.1);
    for (int i = 0; i < 5000; i++)
        assay_outline_line(&outline, (assay_point){uniform(&seed, 1000), uniform(&seed, 1000)});
    assert_int_equal(assay_tessellate(&mesh, &outline, 1, 0, &error), ASSAY_ERROR_LIMIT);
    assert_contains(error.message, "too intricate");
    trace("M0 0H2e6V1");
    assert_int_equal(assay_tessellate(&mesh, &outline, 1, 0, &error), ASSAY_ERROR_LIMIT);
    assert_contains(error.message, "(2e+06, 0) is not within 1048576 pixels");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_polygon_is_covered_once_where_its_rule_says_and_has_no_crack),
        cmocka_unit_test(smoothing_changes_nothing_away_from_the_edges),
        cmocka_unit_test(a_smooth_edge_ramps_over_one_pixel),
        cmocka_unit_test(a_round_stroke_is_all_that_lies_within_half_its_width),
        cmocka_unit_test(joins_and_caps_have_their_areas),
        cmocka_unit_test(curves_and_arcs_have_their_areas),
        cmocka_unit_test(path_data_may_be_written_as_tersely_as_svg_allows),
        cmocka_unit_test(a_long_chart_is_swept_sideways_and_a_tangle_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, free_all);
}
