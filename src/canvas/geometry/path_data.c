// Reads SVG path data into an outline.
#include "canvas/outline.h"

#include <math.h>

enum {
    MAX_ARGUMENTS = 7,
    /// Past this, a power of ten is zero or infinite anyway.
    MAX_EXPONENT = 400,
};

typedef struct parser {
    assay_outline *outline;
    const char *text, *at;
    assay_error *error;
    char previous;       ///< the last command, as a capital
    assay_point control; ///< its last control point, which S and T mirror
} parser;

/// The arguments of a command: x and y are coordinates, n is any number and f a flag.
static const char *arguments_of(char capital) {
    switch (capital) {
    case 'M':
    case 'L':
    case 'T': return "xy";
    case 'H': return "x";
    case 'V': return "y";
    case 'Q':
    case 'S': return "xyxy";
    case 'C': return "xyxyxy";
    case 'A': return "nnnffxy";
    case 'Z': return "";
    default: return NULL;
    }
}

static assay_status expected(const parser *p, const char *what) {
    return assay_fail(p->error, ASSAY_ERROR_FORMAT, "character %td of the path: expected %s",
                      p->at - p->text + 1, what);
}

static void skip_separators(parser *p) {
    p->at += strspn(p->at, " \t\r\n\f,");
}

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static double read_sign(const char **at) {
    const char sign = **at;
    *at += sign == '-' || sign == '+';
    return sign == '-' ? -1 : 1;
}

/// Appends digits to `value`, and counts them.
static double read_digits(const char **at, double *value) {
    const char *start = *at;
    for (; is_digit(**at); ++*at)
        *value = *value * 10 + (**at - '0');
    return (double)(*at - start);
}

/// strtod would follow the locale, and would take "0x1" and "inf" for numbers.
static assay_status read_number(parser *p, double *number) {
    const char *at = p->at;
    const double sign = read_sign(&at);
    double digits = 0, exponent = 0, decimals = 0;
    const double wholes = read_digits(&at, &digits);
    if (*at == '.') {
        at++;
        decimals = read_digits(&at, &digits);
    }
    if (wholes + decimals == 0)
        return expected(p, "a number");
    if (*at == 'e' || *at == 'E') {
        at++;
        const double exponent_sign = read_sign(&at);
        if (read_digits(&at, &exponent) == 0)
            return expected(p, "a number");
        exponent *= exponent_sign;
    }
    exponent -= decimals;
    double power = 1;
    for (int i = 0; i < fmin(fabs(exponent), MAX_EXPONENT); i++)
        power *= 10;
    *number = sign * (exponent < 0 ? digits / power : digits * power);
    if (!isfinite(*number))
        return expected(p, "a finite number");
    p->at = at;
    return ASSAY_OK;
}

static assay_status read_arguments(parser *p, const char *kinds, assay_point origin,
                                   double *values) {
    for (; *kinds; kinds++, values++) {
        skip_separators(p);
        if (*kinds != 'f')
            ASSAY_TRY(read_number(p, values));
        else if (*p->at == '0' || *p->at == '1')
            *values = *p->at++ - '0';
        else
            return expected(p, "a flag, 0 or 1");
        *values += *kinds == 'x' ? origin.x : *kinds == 'y' ? origin.y : 0;
    }
    return ASSAY_OK;
}

static double degrees_of(assay_point direction) {
    return assay_atan2(direction.y, direction.x) * (180 / ASSAY_PI);
}

/// SVG gives an arc by its ends. Its centre is found in the space where the ellipse is a unit
/// circle and the chord's middle is the origin.
static void add_arc(assay_outline *outline, assay_arc arc, bool large, bool clockwise,
                    assay_point to) {
    const assay_point half = {(to.x - outline->pen.x) / 2, (to.y - outline->pen.y) / 2};
    const assay_sin_cos tilt = assay_sin_cos_degrees(arc.tilt);
    assay_point end = {(half.x * tilt.cos + half.y * tilt.sin) / arc.radii.x,
                       (half.y * tilt.cos - half.x * tilt.sin) / arc.radii.y};
    const double reach = assay_point_length(end);
    if (!(reach > 0 && isfinite(reach))) {
        assay_outline_line(outline, to);
        return;
    }
    const double growth = fmax(reach, 1); // radii that cannot span the chord grow until they do
    arc.radii = (assay_point){arc.radii.x * growth, arc.radii.y * growth};
    end = (assay_point){end.x / growth, end.y / growth};
    const double offset = sqrt(fmax(1 / (reach * reach) - 1, 0)) * (large == clockwise ? -1 : 1);
    const assay_point center = {-end.y * offset, end.x * offset};

    arc.start = degrees_of((assay_point){-end.x - center.x, -end.y - center.y});
    arc.sweep = degrees_of(assay_point_minus(end, center)) - arc.start;
    if (clockwise != (arc.sweep > 0))
        arc.sweep += clockwise ? 360 : -360;
    const double x = center.x * arc.radii.x, y = center.y * arc.radii.y;
    arc.center = (assay_point){to.x - half.x + (x * tilt.cos - y * tilt.sin),
                               to.y - half.y + (x * tilt.sin + y * tilt.cos)};
    assay_outline_arc(outline, &arc, to);
}

/// The control point that continues the last curve smoothly, if that was one of `kinds`.
static assay_point mirrored_control(const parser *p, const char *kinds) {
    const assay_point pen = p->outline->pen;
    return strchr(kinds, p->previous)
               ? assay_point_along(pen, assay_point_minus(pen, p->control), 1)
               : pen;
}

static void draw(parser *p, char capital, const double *v) {
    assay_outline *outline = p->outline;
    const assay_point a = {v[0], v[1]}, b = {v[2], v[3]}, c = {v[4], v[5]};
    switch (capital) {
    case 'M': assay_outline_move(outline, a); break;
    case 'L': assay_outline_line(outline, a); break;
    case 'H': assay_outline_line(outline, (assay_point){v[0], outline->pen.y}); break;
    case 'V': assay_outline_line(outline, (assay_point){outline->pen.x, v[0]}); break;
    case 'Q':
    case 'T':
        p->control = capital == 'Q' ? a : mirrored_control(p, "QT");
        assay_outline_quadratic(outline, p->control, capital == 'Q' ? b : a);
        break;
    case 'C':
        assay_outline_cubic(outline, a, b, c);
        p->control = b;
        break;
    case 'S':
        assay_outline_cubic(outline, mirrored_control(p, "CS"), a, b);
        p->control = a;
        break;
    case 'A':
        add_arc(outline, (assay_arc){.radii = {fabs(v[0]), fabs(v[1])}, .tilt = v[2]}, v[3] != 0,
                v[4] != 0, (assay_point){v[5], v[6]});
        break;
    default: assay_outline_close(outline);
    }
    p->previous = capital;
}

assay_status assay_outline_add_path(assay_outline *outline, const char *path, assay_error *error) {
    parser p = {outline, path, path, error};
    assay_outline_move(outline, (assay_point){0});
    bool relative = false;
    for (skip_separators(&p); *p.at && outline->status == ASSAY_OK; skip_separators(&p)) {
        const bool is_small = *p.at >= 'a' && *p.at <= 'z';
        char capital = (char)(is_small ? *p.at - 'a' + 'A' : *p.at);
        if (!p.previous && capital != 'M')
            return expected(&p, "M, to begin with");
        if (arguments_of(capital)) {
            relative = is_small;
            p.at++;
        } else if (p.previous != 'Z' && strchr("+-.0123456789", *p.at)) {
            capital = (char)(p.previous == 'M' ? 'L' : p.previous); // more arguments repeat it
        } else {
            return expected(&p, "one of the commands M, L, H, V, C, S, Q, T, A and Z");
        }
        double values[MAX_ARGUMENTS] = {0};
        ASSAY_TRY(read_arguments(&p, arguments_of(capital),
                                 relative ? outline->pen : (assay_point){0}, values));
        draw(&p, capital, values);
    }
    return assay_outline_check(outline, error);
}
