/* Floating-point formats, and rounding to them. */
#include "format.h"

#include <math.h>
#include <stdbool.h>

const format half_format = {"half", 11, 15};
const format float_format = {"float", FLT_MANT_DIG, FLT_MAX_EXP - 1};
const format double_format = {"double", DBL_MANT_DIG, DBL_MAX_EXP - 1};

exact last_place(exact value, format in) {
    int exponent = value == 0 ? 1 - in.max_exponent : ilogbl(value);
    return ldexpl(1, (exponent < 1 - in.max_exponent ? 1 - in.max_exponent : exponent) + 1 -
                         in.digits);
}

exact rounded(exact value, format to, direction way) {
    if (!isfinite(value))
        return value;
    bool is_away = way == (value < 0 ? DOWNWARD : UPWARD);
    exact unit = last_place(value, to);
    exact units = fabsl(value) / unit;
    exact size = unit * (way == TO_NEAREST ? rintl(units) : is_away ? ceill(units) : floorl(units));
    exact largest = ldexpl(2 - ldexpl(1, 1 - to.digits), to.max_exponent);
    if (size > largest)
        size = way == TO_NEAREST || is_away ? INFINITY : largest;
    return copysignl(size, value);
}
