/* The floating-point type of a library file, which the compiler picks by defining REAL_BITS.
 *
 * The library is inlined and then vectorised across work-items, so it prefers selects to branches
 * and arithmetic to tables. Results are within bounds whether or not mad() is fused; fma() stands
 * only where its single rounding is needed, because some processors emulate it. */
#ifndef RUNNEL_BUILTINS_REAL_H
#define RUNNEL_BUILTINS_REAL_H

#if REAL_BITS == 32
typedef float real;
typedef float2 real2;
typedef float3 real3;
typedef float4 real4;
typedef uint word;
#define as_real as_float
#define as_word as_uint
#define BUILTIN(name) name##_f32
#define PICK(for_float, for_double) ((real)(for_float))
#define FRACTION_BITS 23
#define BIAS 127
#else
typedef double real;
typedef double2 real2;
typedef double3 real3;
typedef double4 real4;
typedef ulong word;
#define as_real as_double
#define as_word as_ulong
#define BUILTIN(name) name##_f64
#define PICK(for_float, for_double) ((real)(for_double))
#define FRACTION_BITS 52
#define BIAS 1023
#endif

#define SIGN_MASK ((word)1 << (REAL_BITS - 1))
#define FRACTION_MASK (((word)1 << FRACTION_BITS) - 1)
#define EXPONENT_MASK (~SIGN_MASK & ~FRACTION_MASK)

#define TWO_TO(n) as_real((word)((n) + BIAS) << FRACTION_BITS) /* for normal results */
#define MIN_NORMAL TWO_TO(1 - BIAS)
#define REAL_INFINITY as_real(EXPONENT_MASK)
#define REAL_NAN as_real(EXPONENT_MASK | (word)1 << (FRACTION_BITS - 1))

/* Adding this rounds a small number to an integer, which is then also in the sum's low bits. */
#define ROUNDER PICK(0x1.8p23f, 0x1.8p52)

#define PI PICK(M_PI_F, M_PI)
#define LN2 PICK(M_LN2_F, M_LN2)
#define LOG2_E PICK(M_LOG2E_F, M_LOG2E)

/* The product of the first part and an exponent is exact. Both are positive, for infinite ones. */
#define LOG10_2_HIGH PICK(0x1.344p-2f, 0x1.34413509f7p-2)
#define LOG10_2_LOW PICK(0x1.3509f8p-18f, 0x1.3fde623e2566bp-43)

/* Gives x, and tells the compiler that the branch it is in is worth skipping, however short. */
real BUILTIN(rarely)(real x);

/* Unlike fmin and fmax, these keep a NaN in x. */
static real at_most(real x, real limit) {
    return limit < x ? limit : x;
}

static real at_least(real x, real limit) {
    return x < limit ? limit : x;
}

/* x, negated if the sign bit of `sign` is set. */
static real flip_sign(real x, real sign) {
    return as_real(as_word(x) ^ (as_word(sign) & SIGN_MASK));
}

#endif
