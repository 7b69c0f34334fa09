/* Operations of ir/ops.def, by their spelling there, for targets with only 32-bit numbers. None may
 * use another of them: 64-bit sums, products, shifts, comparisons and bit counts are all there is. */
//@ emulated

/* Gives the quotient and the remainder. The loop has one trip for each bit of the quotient. */
static ulong2 divide(ulong x, ulong y) {
    if ((x | y) >> 32 == 0)
        return (ulong2)((uint)x / (uint)y, (uint)x % (uint)y);
    ulong quotient = 0;
    for (int bit = (int)clz(y) - (int)clz(x); bit >= 0; bit--) {
        bool fits = y << bit <= x;
        x -= fits ? y << bit : 0;
        quotient = quotient << 1 | fits;
    }
    return (ulong2)(quotient, x);
}

/* x, negated if `sign` is negative. */
static ulong with_sign(ulong x, long sign) {
    return (x ^ sign >> 63) - (sign >> 63);
}

ulong emulated_abs(long x) {
    return with_sign(x, x);
}

ulong emulated_udiv(ulong x, ulong y) {
    return divide(x, y).x;
}

ulong emulated_urem(ulong x, ulong y) {
    return divide(x, y).y;
}

ulong emulated_sdiv(long x, long y) {
    return with_sign(divide(emulated_abs(x), emulated_abs(y)).x, x ^ y);
}

ulong emulated_srem(long x, long y) {
    return with_sign(divide(emulated_abs(x), emulated_abs(y)).y, x);
}

ulong emulated_rotate(ulong x, ulong count) {
    return x << count | x >> -count;
}

ulong emulated_uadd_sat(ulong x, ulong y) {
    return min(x, ~y) + y;
}

ulong emulated_usub_sat(ulong x, ulong y) {
    return max(x, y) - y;
}

long emulated_sadd_sat(long x, long y) {
    long sum = (ulong)x + y;
    return ((sum ^ x) & (sum ^ y)) < 0 ? LONG_MAX ^ x >> 63 : sum;
}

long emulated_ssub_sat(long x, long y) {
    long difference = (ulong)x - y;
    return ((difference ^ x) & (x ^ y)) < 0 ? LONG_MAX ^ x >> 63 : difference;
}

ulong emulated_umul_hi(ulong x, ulong y) {
    ulong x_low = (uint)x, y_low = (uint)y;
    ulong first = (x >> 32) * y_low + (x_low * y_low >> 32);
    ulong second = x_low * (y >> 32) + (uint)first;
    return (x >> 32) * (y >> 32) + (first >> 32) + (second >> 32);
}

ulong emulated_smul_hi(long x, long y) {
    return emulated_umul_hi(x, y) - (y & x >> 63) - (x & y >> 63);
}

/* The bits that do not fit in a word only matter as a whole, to break a tie. */
float emulated_from_unsigned(ulong x) {
    uint dropped = 32 - clz((uint)(x >> 32));
    ulong kept = x >> dropped;
    return (float)((uint)kept | (kept << dropped != x)) * as_float((127 + dropped) << 23);
}

float emulated_from_signed(long x) {
    float size = emulated_from_unsigned(emulated_abs(x));
    return x < 0 ? -size : size;
}

/* Ignores the sign. */
ulong emulated_to_unsigned(float x) {
    int exponent = (as_int(x) >> 23 & 255) - 127;
    ulong digits = (ulong)(as_uint(x) << 8 | 0x80000000) << 32;
    return exponent < 0 ? 0 : digits >> (63 - exponent);
}

ulong emulated_to_signed(float x) {
    return with_sign(emulated_to_unsigned(x), as_int(x));
}

/* GLSL's own conversions may flush subnormal halves, and round as they like. */
float emulated_from_half(ushort x) {
    uint size = x & 0x7fff;
    uint normal = (size << 13) + (size < 0x7c00 ? 112 << 23 : 224 << 23);
    uint bits = size < 0x400 ? as_uint((float)size * 0x1p-24f) : normal;
    return as_float(bits | (x & 0x8000U) << 16);
}

ushort emulated_to_half(float x) {
    uint size = as_uint(x) & 0x7fffffff;
    uint normal = min((size - (112 << 23) + 0xfff + (size >> 13 & 1)) >> 13, 0x7c00U);
    /* Beside one half, a float's last place is a subnormal half's. */
    uint subnormal = as_uint(as_float(size) + 0.5f) - as_uint(0.5f);
    uint bits = size > 0x7f800000 ? 0x7e00 : size < 113 << 23 ? subnormal : normal;
    return bits | (as_uint(x) >> 16 & 0x8000);
}
