/* A multiply-add with one rounding, in integers, for targets whose own may round twice. */
//@ emulated_fma
#include "real.h"

#if REAL_BITS == 32
typedef uint2 wide; /* the low word is x */
#else
typedef ulong2 wide;
#endif

/* Gives digits with the top bit set, which times 2 to the `exponent` are the size of x. */
static word unpack(real x, int *exponent) {
    int biased = (as_word(x) & EXPONENT_MASK) >> FRACTION_BITS;
    word digits = as_word(x) & FRACTION_MASK;
    digits += biased ? FRACTION_MASK + 1 : digits;
    int zeros = clz(digits);
    *exponent = digits ? biased - BIAS - FRACTION_BITS - zeros : -8 * BIAS;
    return digits << zeros;
}

/* Any bit that is shifted out sets the lowest one. */
static word shift_down(word x, int count) {
    count = min(count, REAL_BITS - 1);
    return x >> count | (x >> count << count != x);
}

static wide shift_wide_down(wide x, int count) {
    if (count >= REAL_BITS)
        return (wide)(shift_down(x.y, count - REAL_BITS) | (x.x != 0), 0);
    return (wide)(shift_down(x.x, count) | x.y << 1 << ~count, x.y >> count);
}

static wide negate_if(bool condition, wide x) {
    return condition ? (wide)(-x.x, ~x.y + (x.x == 0)) : x;
}

/* The bits of the number nearest to `size`, which is not zero, times 2 to the `exponent`. */
static word pack(wide size, int exponent) {
    exponent += size.y ? REAL_BITS : 0;
    size = size.y ? size : (wide)(0, size.x);
    int zeros = clz(size.y);
    word digits = size.y << zeros | size.x >> 1 >> ~zeros | (size.x << zeros != 0);
    int biased = exponent + REAL_BITS - 1 - zeros + BIAS;
    word quarters = shift_down(digits, REAL_BITS - 3 - FRACTION_BITS + max(1 - biased, 0));
    word rounded = (quarters + 1 + (quarters >> 2 & 1)) >> 2;
    return min(((word)clamp(biased - 1, 0, 2 * BIAS) << FRACTION_BITS) + rounded, EXPONENT_MASK);
}

static bool is_zero_or_special(real x) {
    return (as_word(x) & ~SIGN_MASK) - 1 >= EXPONENT_MASK - 1;
}

/* Both terms get two spare bits at the top, and end in so many zeros that nothing is lost where
 * they can cancel. */
real BUILTIN(emulated_fma)(real a, real b, real c) {
    int of_a, of_b, of_c;
    word x = unpack(a, &of_a) >> 1, y = unpack(b, &of_b) >> 1;
    wide product = (wide)(x * y, mul_hi(x, y)), addend = (wide)(0, unpack(c, &of_c) >> 2);
    int of_product = of_a + of_b + 2, of_addend = of_c + 2 - REAL_BITS;

    word product_sign = as_word(a) ^ as_word(b);
    bool product_leads = of_product > of_addend;
    wide large = product_leads ? product : addend;
    wide small = shift_wide_down(product_leads ? addend : product, abs(of_product - of_addend));
    small = negate_if((product_sign ^ as_word(c)) >= SIGN_MASK, small);
    wide sum = large + small;
    sum.y += sum.x < large.x;

    word sign = ((product_leads ? product_sign : as_word(c)) ^ sum.y) & SIGN_MASK;
    word bits = sign | pack(negate_if(sum.y >= SIGN_MASK, sum), max(of_product, of_addend));
    real result = sum.x | sum.y ? as_real(bits) : 0;
    result = (as_word(c) & EXPONENT_MASK) == EXPONENT_MASK ? c : result;
    return is_zero_or_special(a) | is_zero_or_special(b) ? a * b + c : result;
}
