// Functions that GLSL lacks, leaves undefined at the edges, or gives too coarsely.

const float PI = 3.14159265358979;

bool isNegative(float x) { return floatBitsToInt(x) < 0; }
float withSignOf(float magnitude, float x) { return isNegative(x) ? -magnitude : magnitude; }

float exponential(float x) { return x > 88.72284 ? INFINITY : x < -104.0 ? 0.0 : exp(x); }

float expMinusOne(float x) {
    float series = x * (1.0 + x * (0.5 + x * (1.0 / 6.0 + x * (1.0 / 24.0 + x * (1.0 / 120.0 +
                   x * (1.0 / 720.0 + x / 5040.0))))));
    return abs(x) < 0.35 ? series : exponential(x) - 1.0;
}

// For |x| < 0.2.
float atanhSeries(float x) {
    float s = x * x;
    return x * (1.0 + s * (1.0 / 3.0 + s * (0.2 + s * (1.0 / 7.0 + s / 9.0))));
}

float logarithm(float x) {
    if (x <= 0.0 || isinf(x)) {
        return x == 0.0 ? -INFINITY : x > 0.0 ? x : NAN;
    }
    return abs(x - 1.0) < 0.3 ? 2.0 * atanhSeries((x - 1.0) / (x + 1.0)) : log(x);
}

float logOnePlus(float x) {
    return abs(x) < 0.3 ? 2.0 * atanhSeries(x / (2.0 + x)) : logarithm(1.0 + x);
}

float squareRoot(float x) { return x < 0.0 ? NAN : sqrt(x); }

float arcTangent(float x) {
    // Fold the argument into |t| < tan(pi / 8), where the series converges quickly.
    float a = abs(x);
    float base = a > 2.41421356 ? PI / 2.0 : a > 0.41421356 ? PI / 4.0 : 0.0;
    float t = a > 2.41421356 ? -1.0 / a : a > 0.41421356 ? (a - 1.0) / (a + 1.0) : a;
    float sum = 0.0;
    for (int term = 7; term >= 0; --term) {
        sum = 1.0 / float(2 * term + 1) - t * t * sum;
    }
    return withSignOf(base + t * sum, x);
}

float angleOf(float y, float x) {
    if (isnan(x) || isnan(y)) {
        return NAN;
    }
    float slope = y == 0.0 ? 0.0 : isinf(x) && isinf(y) ? 1.0 : x == 0.0 ? INFINITY : abs(y / x);
    float angle = arcTangent(slope);
    return withSignOf(isNegative(x) ? PI - angle : angle, y);
}

// The sine of x plus some quarter turns. Pi / 2 is taken off in four parts, the first three of
// few enough bits that their multiples are exact.
float sineAfter(float x, int quarters) {
    float turns = roundEven(x * (2.0 / PI));
    precise float r = x - turns * 1.5703125 - turns * 4.825592041015625e-4 -
                      turns * 1.2665987014770508e-6 - turns * 9.920935796805404e-10;
    r = clamp(r, -1.0, 1.0);
    float s = r * r;
    float sine = r * (1.0 - s * (1.0 / 6.0 - s * (1.0 / 120.0 - s * (1.0 / 5040.0 - s / 362880.0))));
    float cosine = 1.0 - s * (0.5 - s * (1.0 / 24.0 - s * (1.0 / 720.0 - s / 40320.0)));
    int quadrant = int(turns - 4.0 * floor(turns / 4.0)) + quarters;
    float value = (quadrant & 1) == 0 ? sine : cosine;
    return isinf(x) ? NAN : (quadrant & 2) == 0 ? value : -value;
}

float errorFunction(float x) {
    float s = x * x;
    float series = x * (1.0 - s * (1.0 / 3.0 - s * (0.1 - s * (1.0 / 42.0 - s * (1.0 / 216.0 -
                   s / 1320.0)))));
    // Abramowitz and Stegun, formula 7.1.26.
    float t = 1.0 / (1.0 + 0.3275911 * abs(x));
    float tail = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 +
                 t * 1.061405429))));
    return abs(x) < 0.5 ? 2.0 / sqrt(PI) * series : withSignOf(1.0 - tail * exponential(-s), x);
}

float power(float base, float exponent) {
    if (exponent == 0.0 || base == 1.0 || (base == -1.0 && isinf(exponent))) {
        return 1.0;
    }
    bool whole = exponent == floor(exponent);
    if (isnan(base) || isnan(exponent) || (base < 0.0 && !whole && !isinf(base))) {
        return NAN;
    }
    float magnitude = exponent == 1.0   ? abs(base)
                      : exponent == 2.0 ? base * base
                                        : exponential(exponent * logarithm(abs(base)));
    bool odd = whole && fract(exponent * 0.5) == 0.5;
    return odd ? withSignOf(magnitude, base) : magnitude;
}

// C's fmod, exactly: long division, since a - b * trunc(a / b) loses all digits of a large a.
float remainderOf(float a, float b) {
    if (isnan(a) || isnan(b) || isinf(a) || b == 0.0) {
        return NAN;
    }
    precise float rest = abs(a);
    int divisor = floatBitsToInt(abs(b));
    for (int shift = (floatBitsToInt(rest) - divisor) >> 23; shift >= 0; --shift) {
        float multiple = intBitsToFloat(divisor + (shift << 23));
        rest = rest >= multiple ? rest - multiple : rest;
    }
    return withSignOf(rest, a);
}
