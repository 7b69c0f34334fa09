/* OpenCL C's keywords, types and scalar built-ins in plain C, straight from their definitions:
 * exact arithmetic in a wider type, then one conversion. */
#ifndef RUNNEL_TESTS_TWIN_PLAIN_BUILTINS_H
#define RUNNEL_TESTS_TWIN_PLAIN_BUILTINS_H

#include "cases.h"

#include <fenv.h>
#include <float.h>
#include <limits.h>
#include <math.h>

#define kernel static
#define global
#define local
#define private
#define constant const

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef __int128 exact_int;
typedef long double exact_real; /* holds every 64-bit integer too */

#define VECTOR(T, N, room)                                                                         \
    typedef T T##N __attribute__((vector_size(sizeof(T) * room), aligned(sizeof(T) * room)));
#define VECTORS(T) VECTOR(T, 2, 2) VECTOR(T, 3, 4) VECTOR(T, 4, 4) VECTOR(T, 8, 8) VECTOR(T, 16, 16)
/* clang-format off */
VECTORS(char) VECTORS(uchar) VECTORS(short) VECTORS(ushort) VECTORS(int) VECTORS(uint)
VECTORS(long) VECTORS(ulong) VECTORS(float) VECTORS(double)

#define IS_FLOAT(x) _Generic((x), float: true, double: true, default: false)
#define UNSIGNED_OF(x)                                                                             \
    typeof(_Generic((x), char: (uchar)0, short: (ushort)0, int: 0U, long: 0UL, default: (x)))
/* clang-format on */
#define BITS(x) (sizeof(x) * 8)
#define IS_SIGNED(x) ((typeof(x))-1 < 0)
#define HIGHEST(x) (((exact_int)1 << (BITS(x) - IS_SIGNED(x))) - 1)
#define LOWEST(x) (IS_SIGNED(x) ? -HIGHEST(x) - 1 : 0)

    /* Work-items. */

    extern case_file twin_file;
#define running (twin_file.item)
#define ON_AXIS(values, axis, otherwise) ((uint)(axis) < 3 ? (values)[axis] : (otherwise))
#define get_work_dim() (running->launch->rank)
#define get_global_size(axis) ON_AXIS(running->launch->global_size, axis, 1)
#define get_local_size(axis) ON_AXIS(running->launch->local_size, axis, 1)
#define get_global_offset(axis) ON_AXIS(running->launch->global_offset, axis, 0)
#define get_group_id(axis) ON_AXIS(running->group_id, axis, 0)
#define get_local_id(axis) ON_AXIS(running->local_id, axis, 0)
#define get_num_groups(axis) (get_global_size(axis) / get_local_size(axis))
#define barrier(flags) running->wait_for_group()
#define mem_fence(flags) ((void)0)

static size_t get_global_id(uint axis) {
    return get_global_offset(axis) + get_group_id(axis) * get_local_size(axis) + get_local_id(axis);
}

/* Integers. The first argument gives the type. */

static exact_real exact_min(exact_real a, exact_real b) {
    return b < a ? b : a;
}

static exact_real exact_max(exact_real a, exact_real b) {
    return a < b ? b : a;
}

static exact_int exact_abs(exact_int a) {
    return a < 0 ? -a : a;
}

static exact_int exact_clamp(exact_int a, exact_int low, exact_int high) {
    return a < low ? low : a > high ? high : a;
}

static int bit_length(ulong a) {
    return a ? 1 + bit_length(a >> 1) : 0;
}

static int bits_set(ulong a) {
    return a ? (int)(a & 1) + bits_set(a >> 1) : 0;
}

static ulong rotate_bits(ulong a, ulong count, ulong width) {
    return count % width ? a << count % width | a >> (width - count % width) : a;
}

#define SATURATE(like, value) ((typeof(like))exact_clamp(value, LOWEST(like), HIGHEST(like)))
#define min(a, b) ((typeof(a))exact_min(a, b))
#define max(a, b) ((typeof(a))exact_max(a, b))
#define clamp(a, low, high) ((typeof(a))exact_min(exact_max(a, low), high))
#define abs(a) ((UNSIGNED_OF(a))exact_abs(a))
#define abs_diff(a, b) ((UNSIGNED_OF(a))exact_abs((exact_int)(a) - (b)))
#define add_sat(a, b) SATURATE(a, (exact_int)(a) + (b))
#define sub_sat(a, b) SATURATE(a, (exact_int)(a) - (b))
#define hadd(a, b) ((typeof(a))(((exact_int)(a) + (b)) >> 1))
#define rhadd(a, b) ((typeof(a))(((exact_int)(a) + (b) + 1) >> 1))
#define mul_hi(a, b) ((typeof(a))((exact_int)(a) * (b) >> BITS(a)))
#define mad_hi(a, b, c) ((typeof(a))(mul_hi(a, b) + (c)))
#define mul24(a, b) ((a) * (b))
#define mad24(a, b, c) ((a) * (b) + (c))
#define clz(a) ((typeof(a))(BITS(a) - bit_length((UNSIGNED_OF(a))(a))))
#define popcount(a) ((typeof(a))bits_set((UNSIGNED_OF(a))(a)))
#define rotate(a, b) ((typeof(a))rotate_bits((UNSIGNED_OF(a))(a), b, BITS(a)))
#define upsample(high, low) ((long)(high) << BITS(low) | (low))
#define select(a, b, c) ((typeof(a))((c) ? (b) : (a)))
#define bitselect(a, b, c) ((typeof(a))((a) & ~(c) | (b) & (c)))

#define BYTE_PRODUCT(A, B, a, b, shift) ((A char)((a) >> (shift)) * (B char)((b) >> (shift)))
#define PACKED_DOT(A, B, a, b)                                                                     \
    (BYTE_PRODUCT(A, B, a, b, 0) + BYTE_PRODUCT(A, B, a, b, 8) + BYTE_PRODUCT(A, B, a, b, 16) +    \
     BYTE_PRODUCT(A, B, a, b, 24))
#define dot_4x8packed_uu_uint(a, b) PACKED_DOT(unsigned, unsigned, a, b)
#define dot_4x8packed_us_int(a, b) PACKED_DOT(unsigned, signed, a, b)
#define dot_4x8packed_su_int(a, b) PACKED_DOT(signed, unsigned, a, b)
#define dot_4x8packed_ss_int(a, b) PACKED_DOT(signed, signed, a, b)

/* The product of two ulongs can pass the range of exact_int, which makes it negative. */
#define mad_sat(a, b, c)                                                                           \
    (!IS_SIGNED(a) && (exact_int)(a) * (b) + (c) < 0 ? (typeof(a))-1                               \
                                                     : SATURATE(a, (exact_int)(a) * (b) + (c)))

/* Floats: functions whose result is exact in either type. */

#define fabs(a) ((typeof(a))fabs(a))
#define floor(a) ((typeof(a))floor(a))
#define ceil(a) ((typeof(a))ceil(a))
#define trunc(a) ((typeof(a))trunc(a))
#define rint(a) ((typeof(a))rint(a))
#define sqrt(a) ((typeof(a))sqrt(a))
#define fmin(a, b) ((typeof(a))fmin(a, b))
#define fmax(a, b) ((typeof(a))fmax(a, b))
#define copysign(a, b) ((typeof(a))copysign(a, b))
#define fma(a, b, c) _Generic((a), float : fmaf, double : fma)(a, b, c)

#define REINTERPRET(T, value)                                                                      \
    ((union {                                                                                      \
        typeof(value) from;                                                                        \
        T to;                                                                                      \
    }){value})                                                                                     \
        .to
#define as_int(a) REINTERPRET(int, a)
#define as_uint(a) REINTERPRET(uint, a)
#define as_long(a) REINTERPRET(long, a)
#define as_ulong(a) REINTERPRET(ulong, a)
#define as_float(a) REINTERPRET(float, a)
#define as_double(a) REINTERPRET(double, a)

/* Atomics. Items take turns, so these need only give the old value. */

#define UPDATE(place, next)                                                                        \
    ({                                                                                             \
        __auto_type at = (place);                                                                  \
        typeof(+*at) old = *at;                                                                    \
        *at = (next);                                                                              \
        old;                                                                                       \
    })
#define atomic_add(p, a) UPDATE(p, old + (a))
#define atomic_sub(p, a) UPDATE(p, old - (a))
#define atomic_inc(p) UPDATE(p, old + 1)
#define atomic_dec(p) UPDATE(p, old - 1)
#define atomic_min(p, a) UPDATE(p, min(old, a))
#define atomic_max(p, a) UPDATE(p, max(old, a))
#define atomic_and(p, a) UPDATE(p, old &(a))
#define atomic_or(p, a) UPDATE(p, old | (a))
#define atomic_xor(p, a) UPDATE(p, old ^ (a))
#define atomic_xchg(p, a) UPDATE(p, a)
#define atomic_cmpxchg(p, expected, a) UPDATE(p, old == (expected) ? (a) : old)

#endif
