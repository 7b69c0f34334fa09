/* The integer functions that are more than a few instructions. */
//@ mad_sat

#define NARROW_MAD_SAT(suffix, type, wide)                                                         \
    type mad_sat_##suffix(type a, type b, type c) {                                                \
        return convert_##type##_sat((wide)a * b + c);                                              \
    }

NARROW_MAD_SAT(i8, char, int)
NARROW_MAD_SAT(u8, uchar, uint)
NARROW_MAD_SAT(i16, short, int)
NARROW_MAD_SAT(u16, ushort, uint)
NARROW_MAD_SAT(i32, int, long)
NARROW_MAD_SAT(u32, uint, ulong)

long mad_sat_i64(long a, long b, long c) {
    ulong low = (ulong)a * b + c;
    long high = mul_hi(a, b) + (c >> 63) + (low < (ulong)c);
    return high == (long)low >> 63 ? (long)low : high < 0 ? LONG_MIN : LONG_MAX;
}

ulong mad_sat_u64(ulong a, ulong b, ulong c) {
    return mul_hi(a, b) != 0 ? ULONG_MAX : add_sat(a * b, c);
}
