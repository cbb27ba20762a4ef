// Elementary functions from IEEE arithmetic alone, because libm's last bit varies by version.
//
// Each reduces its argument to a short interval and sums a Taylor series there. Of libm, only
// the functions whose result is exactly specified are used: fmod, floor, sqrt, frexp and ldexp.
#include "assay/math.h"

#include <math.h>

static const double LN2 = 0.693147180559945309417;
static const double SQRT_HALF = 0.707106781186547524401;

/// Enough terms that the first one dropped is below 2^-53 of the sum on the reduced interval.
enum {
    SINE_TERMS = 8,
    EXPONENTIAL_TERMS = 14,
    ODD_POWER_TERMS = 12
};

/// 1/n!, for n up to 2 * SINE_TERMS.
static const double INVERSE_FACTORIAL[] = {1.0,
                                           1.0,
                                           1.0 / 2,
                                           1.0 / 6,
                                           1.0 / 24,
                                           1.0 / 120,
                                           1.0 / 720,
                                           1.0 / 5040,
                                           1.0 / 40320,
                                           1.0 / 362880,
                                           1.0 / 3628800,
                                           1.0 / 39916800,
                                           1.0 / 479001600,
                                           1.0 / 6227020800,
                                           1.0 / 87178291200,
                                           1.0 / 1307674368000,
                                           1.0 / 20922789888000};

/// Sine and cosine within 45 degrees of zero.
static assay_sin_cos small_sin_cos(double radians) {
    const double square = radians * radians;
    double sine = 0, cosine = INVERSE_FACTORIAL[2 * SINE_TERMS];
    for (int term = SINE_TERMS - 1; term >= 0; term--) {
        sine = INVERSE_FACTORIAL[2 * term + 1] - square * sine;
        cosine = INVERSE_FACTORIAL[2 * term] - square * cosine;
    }
    return (assay_sin_cos){radians * sine, cosine};
}

assay_sin_cos assay_sin_cos_degrees(double degrees) {
    if (degrees == 0)
        return (assay_sin_cos){0, 1};
    if (!isfinite(degrees))
        return (assay_sin_cos){NAN, NAN};
    const double turn = fabs(degrees) < 360 ? degrees : fmod(degrees, 360);
    const int quarters = (int)(turn / 90 + 4.5) - 4;
    const assay_sin_cos rest = small_sin_cos((turn - 90.0 * quarters) * (ASSAY_PI / 180));
    switch (quarters & 3) {
    case 0: return rest;
    case 1: return (assay_sin_cos){rest.cos, 0 - rest.sin};
    case 2: return (assay_sin_cos){0 - rest.sin, -rest.cos};
    default: return (assay_sin_cos){-rest.cos, rest.sin};
    }
}

/// x + r x/3 + r^2 x/5 + ...: the arctangent for r = -x^2, the hyperbolic one for r = x^2.
static double odd_power_series(double x, double ratio) {
    double sum = 0;
    for (int term = ODD_POWER_TERMS - 1; term >= 0; term--)
        sum = 1.0 / (2 * term + 1) + ratio * sum;
    return x * sum;
}

/// The arctangent of a slope from 0 to 1. Halving the angle twice brings the slope under 0.2.
static double shallow_atan(double slope) {
    slope /= 1 + sqrt(1 + slope * slope);
    slope /= 1 + sqrt(1 + slope * slope);
    return 4 * odd_power_series(slope, -slope * slope);
}

double assay_atan2(double y, double x) {
    const double rise = fabs(y), run = fabs(x);
    if (rise == 0 && run == 0)
        return 0;
    double angle = rise <= run ? shallow_atan(rise / run) : ASSAY_PI / 2 - shallow_atan(run / rise);
    if (x < 0)
        angle = ASSAY_PI - angle;
    return y < 0 ? -angle : angle;
}

double assay_exp(double x) {
    const double past_double_range = 800;
    if (!(fabs(x) < past_double_range))
        return x < 0 ? 0 : x * INFINITY;
    const double doublings = floor(x / LN2 + 0.5);
    const double rest = x - doublings * LN2;
    double sum = 0;
    for (int term = EXPONENTIAL_TERMS - 1; term >= 0; term--)
        sum = INVERSE_FACTORIAL[term] + rest * sum;
    return ldexp(sum, (int)doublings);
}

double assay_log(double x) {
    if (!(x > 0))
        return x == 0 ? -INFINITY : NAN;
    if (isinf(x))
        return x;
    int exponent;
    double mantissa = frexp(x, &exponent);
    if (mantissa < SQRT_HALF) {
        mantissa *= 2;
        exponent--;
    }
    const double ratio = (mantissa - 1) / (mantissa + 1);
    return exponent * LN2 + 2 * odd_power_series(ratio, ratio * ratio);
}

double assay_pow(double base, double exponent) {
    return exponent == 0 ? 1 : assay_exp(exponent * assay_log(base));
}
