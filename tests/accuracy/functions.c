/* References in long double, from the C library and the specification's special cases. */
#include "functions.h"

#include <math.h>
#include <string.h>

struct reference_call {
    const arguments *given;
    const format *format;
    bool is_undefined; /* set by the reference */
    exact least_size;  /* likewise: errors count in ulps of at least this */
};

#define X ((exact)call->given->x)
#define Y ((exact)call->given->y)
#define Z ((exact)call->given->z)
#define N (call->given->n)
#define M (call->given->m)
#define WHERE(condition, value) (call->is_undefined = !(condition), value)
#define IN_ULPS_OF(size, value) (call->least_size = (size), value)
#define IN_TYPE(as_float, as_double)                                                               \
    (call->format->digits == FLT_MANT_DIG ? (as_float) : (as_double))

static bool is_moderate_size(exact x) {
    return x == 0 || (fabsl(x) > 0x1p-30L && fabsl(x) < 0x1p30L);
}

/* No product of two arguments overflows or underflows. */
static bool is_moderate(const reference_call *call) {
    return is_moderate_size(X) && is_moderate_size(Y) && is_moderate_size(Z);
}

static exact sin_half_turns(exact x) {
    exact r = remainderl(x, 2);
    if (fabsl(r) > 0.5L)
        r = copysignl(1, r) - r;
    return r == 0 ? copysignl(0, x) : sinl(M_PIl * r);
}

static exact cos_half_turns(exact x) {
    return sinl(M_PIl * (0.5L - fabsl(remainderl(x, 2))));
}

static exact positive_power(exact x, exact y) {
    return isnan(y * logl(x)) ? NAN : powl(fabsl(x), y);
}

/* Taking the exponent out first keeps the rounding of 1 / n from being magnified. */
static exact root(exact x, int n) {
    if (n == 0 || (x < 0 && n % 2 == 0))
        return NAN;
    int whole = x != 0 && isfinite(x) ? ilogbl(x) / n : 0;
    exact size = ldexpl(powl(ldexpl(fabsl(x), -whole * n), 1.0L / n), whole);
    return n % 2 ? copysignl(size, x) : size;
}

static exact fraction(const reference_call *call) {
    if (X == 0 || isinf(X))
        return copysignl(0, X);
    exact rest = IN_TYPE((float)X - floorf((float)X), (double)X - floor((double)X));
    return rest == 1 ? 1 - last_place(0.5L, *call->format) : rest;
}

static int gamma_sign(exact x) {
    int sign = 0;
    if (x > 0 || rintl(x) != x)
        lgammal_r(x, &sign);
    return sign;
}

static int quotient_bits(exact x, exact y) {
    if (isnan(remainderl(x, y)))
        return 0;
    exact rest = fmodl(x, 128 * y);
    return (int)rintl((rest - remainderl(rest, y)) / y) % 128;
}

static exact smooth(exact t) {
    return t < 0 ? 0 : t > 1 ? 1 : t * t * (3 - 2 * t);
}

static exact norm(exact x, exact y, exact z) {
    return sqrtl(x * x + y * y + z * z);
}

static exact normalized(exact x, exact y, exact z) {
    exact length = norm(x, y, z);
    if (isinf(length))
        return isinf(x) ? copysignl(1, x) / norm(1, !!isinf(y), !!isinf(z)) : 0;
    return length == 0 ? x : x / length;
}

#define SPECIFIED(name, bound, code, truth) ENTRY(true, false, name, bound, #code, truth)
#define OWN(name, bound, code, truth) ENTRY(false, false, name, bound, #code, truth)
#define FLOAT_ONLY(name, bound, code, truth) ENTRY(false, true, name, bound, #code, truth)

#define ENTRY(special, float_only, name, bound, expression, reference)                             \
    static exact reference_##name(reference_call *call) {                                          \
        (void)call;                                                                                \
        return reference;                                                                          \
    }
#include "functions.def"
#undef ENTRY

#define ENTRY(special, float_only, name, bound, expression, reference)                             \
    {#name, expression, reference_##name, bound, special, float_only},
const function functions[] = {
#include "functions.def"
};

const size_t function_count = sizeof functions / sizeof *functions;

bool function_is_named(const function *tested, char *const *names) {
    bool is_named = !names[0];
    for (; *names; names++)
        is_named |= strcmp(*names, tested->name) == 0;
    return is_named;
}

exact function_reference(const function *tested, format type, const arguments *given) {
    return tested->reference(&(reference_call){.given = given, .format = &type});
}

/* An infinity counts as the power of two after the largest number. */
static exact bounded(exact value, format type) {
    exact limit = ldexpl(2, type.max_exponent);
    return fabsl(value) > limit ? copysignl(limit, value) : value;
}

double function_error(const function *tested, format type, const arguments *given, double result) {
    reference_call call = {.given = given, .format = &type};
    exact truth = tested->reference(&call);
    if (call.is_undefined)
        return 0;
    if (isnan(truth) || isnan(result))
        return isnan(truth) && isnan(result) ? 0 : INFINITY;
    if (tested->bound_ulp == 0)
        truth = rounded(truth, type, TO_NEAREST);
    if (tested->has_special_values) {
        bool is_prescribed = truth == 0 || isinf(truth) || given->x == 0 || isinf(given->x);
        if (is_prescribed && result != truth && rounded(truth, type, TO_NEAREST) == truth)
            return INFINITY;
        if (!signbit(result) != !signbit(truth))
            return INFINITY;
    }
    truth = bounded(truth, type);
    exact size = fminl(fmaxl(fabsl(truth), fabsl(call.least_size)), ldexpl(1, type.max_exponent));
    return (double)(fabsl(bounded(result, type) - truth) / last_place(size, type));
}
