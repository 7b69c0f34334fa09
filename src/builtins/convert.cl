/* Conversions to float and double that round toward zero (rtz), up (rtp) or down (rtn). */
//@ convert

/* Each cuts the magnitude short, then steps away from zero if asked to and something was lost. */
#define FROM_INTEGER(to, to_bits, digits, name, from, from_bits)                                   \
    static to name(from x, bool away) {                                                            \
        from_bits magnitude = abs(x);                                                              \
        int dropped = max(8 * (int)sizeof x - digits - (int)clz(magnitude), 0);                    \
        from_bits kept = magnitude >> dropped << dropped;                                          \
        to result = as_##to(as_##to_bits((to)kept) + (away && kept != magnitude));                 \
        return x < 0 ? -result : result;                                                           \
    }                                                                                              \
    DIRECTIONS(to, name, from)

#define DIRECTIONS(to, name, from)                                                                 \
    to name##_rtz(from x) {                                                                        \
        return name(x, false);                                                                     \
    }                                                                                              \
    to name##_rtp(from x) {                                                                        \
        return name(x, x > 0);                                                                     \
    }                                                                                              \
    to name##_rtn(from x) {                                                                        \
        return name(x, x < 0);                                                                     \
    }

FROM_INTEGER(float, uint, 24, convert_f32_i32, int, uint)
FROM_INTEGER(float, uint, 24, convert_f32_u32, uint, uint)
FROM_INTEGER(float, uint, 24, convert_f32_i64, long, ulong)
FROM_INTEGER(float, uint, 24, convert_f32_u64, ulong, ulong)
FROM_INTEGER(double, ulong, 53, convert_f64_i64, long, ulong)
FROM_INTEGER(double, ulong, 53, convert_f64_u64, ulong, ulong)

static float convert_f32_f64(double x, bool away) {
    float nearest = (float)x;
    int step = away ? fabs(nearest) < fabs(x) : -(fabs(nearest) > fabs(x));
    return as_float(as_int(nearest) + step);
}

DIRECTIONS(float, convert_f32_f64, double)
