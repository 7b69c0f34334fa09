#include "runtime/scalar.h"

#include "base/arena.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7c00,
    HALF_NAN = 0x7e00,
    HALF_FRACTION_BITS = 10,
    HALF_MIN_EXPONENT = -14,
};

static const struct {
    const char *name;
    uint32_t size_bytes;
} scalars[] = {
    [RN_UNTYPED] = {"void", 1}, [RN_I8] = {"char", 1},    [RN_U8] = {"uchar", 1},
    [RN_I16] = {"short", 2},    [RN_U16] = {"ushort", 2}, [RN_I32] = {"int", 4},
    [RN_U32] = {"uint", 4},     [RN_I64] = {"long", 8},   [RN_U64] = {"ulong", 8},
    [RN_F16] = {"half", 2},     [RN_F32] = {"float", 4},  [RN_F64] = {"double", 8},
};

const char *rn_scalar_name(rn_scalar scalar) {
    return (size_t)scalar < COUNT_OF(scalars) ? scalars[scalar].name : NULL;
}

size_t rn_scalar_bytes(rn_scalar scalar) {
    return (size_t)scalar < COUNT_OF(scalars) ? scalars[scalar].size_bytes : 0;
}

type_name scalar_type_name(rn_scalar scalar, uint32_t components) {
    type_name name;
    snprintf(name.text, sizeof name.text, "%s%.0u", rn_scalar_name(scalar),
             components > 1 ? components : 0);
    return name;
}

uint32_t scalar_vector_bytes(rn_scalar scalar, uint32_t components) {
    const uint32_t room = components == 3 ? 4 : components;
    return room > 16 || (room & (room - 1)) ? 0 : room * (uint32_t)rn_scalar_bytes(scalar);
}

bool scalar_is_float(rn_scalar scalar) {
    return scalar == RN_F16 || scalar == RN_F32 || scalar == RN_F64;
}

bool scalar_is_signed_integer(rn_scalar scalar) {
    return scalar == RN_I8 || scalar == RN_I16 || scalar == RN_I32 || scalar == RN_I64;
}

static uint64_t half_bits(double magnitude) {
    if (isnan(magnitude))
        return HALF_NAN;
    if (magnitude >= 65520)
        return HALF_INFINITY;
    const int exponent = magnitude < 0x1p-14 ? HALF_MIN_EXPONENT : ilogb(magnitude);
    const double steps = rint(ldexp(magnitude, HALF_FRACTION_BITS - exponent));
    return ((uint64_t)(exponent - HALF_MIN_EXPONENT) << HALF_FRACTION_BITS) + (uint64_t)steps;
}

static double half_value(uint64_t magnitude) {
    if (magnitude >= HALF_INFINITY)
        return magnitude == HALF_INFINITY ? INFINITY : NAN;
    const uint64_t field = magnitude >> HALF_FRACTION_BITS, scale = field ? field - 1 : 0;
    return ldexp((double)(magnitude - (scale << HALF_FRACTION_BITS)),
                 (int)scale + HALF_MIN_EXPONENT - HALF_FRACTION_BITS);
}

typedef union float_bits {
    double f64;
    float f32;
    uint64_t u64;
    uint32_t u32;
} float_bits;

uint64_t scalar_float_bits(rn_scalar scalar, double value) {
    if (scalar == RN_F16)
        return (signbit(value) ? HALF_SIGN : 0) | half_bits(fabs(value));
    return scalar == RN_F32 ? (float_bits){.f32 = (float)value}.u32
                            : (float_bits){.f64 = value}.u64;
}

double scalar_float_value(rn_scalar scalar, uint64_t bits) {
    if (scalar == RN_F16)
        return (bits & HALF_SIGN ? -1 : 1) * half_value(bits & (HALF_SIGN - 1));
    return scalar == RN_F32 ? (float_bits){.u32 = (uint32_t)bits}.f32
                            : (float_bits){.u64 = bits}.f64;
}
