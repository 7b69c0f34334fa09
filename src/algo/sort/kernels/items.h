/* What a sort's passes move, and its order: rn_key, rn_value if RN_HAS_VALUES, and rn_before().
 * Numbers are moved as unsigned words, whose rn_rank_of() is in the sort's order. */
#pragma once

#if RN_HAS_LESS
#include "algo/sort/kernels/given_key.h"
#endif

#if RN_SORTS_POSITIONS
typedef rn_index rn_key;

static bool rn_before(rn_inputs c, rn_key a, rn_key b) {
    return rn_given_before(c, rn_in_at(c, a), rn_in_at(c, b));
}

#elif RN_HAS_LESS
typedef rn_given_key rn_key;
#define rn_before rn_given_before

#else
typedef RN_KEY_WORD rn_key;
typedef __typeof__((rn_key)0 + 0u) rn_rank;

#define RN_DIGIT_BITS 8
#define RN_DIGITS 256

static rn_rank rn_rank_of(rn_rank key) {
    const rn_rank sign = (rn_rank)1 << (RN_KEY_BITS - 1), all = sign | (sign - 1);
    const rn_rank magnitude = key & (sign - 1);
    if (RN_KEY_INFINITY)
        key = magnitude > RN_KEY_INFINITY ? all : key & sign ? sign - magnitude : sign + magnitude;
    else if (RN_KEY_IS_SIGNED)
        key ^= sign;
    return (RN_IS_DESCENDING ? ~key : key) & all;
}

static uint rn_digit_of(rn_rank key, uint shift) {
    return (uint)(rn_rank_of(key) >> shift) % RN_DIGITS;
}

static bool rn_before(rn_inputs c, rn_key a, rn_key b) {
    return rn_rank_of(a) < rn_rank_of(b);
}
#endif

typedef RN_VALUE_WORD rn_value;

typedef struct {
    global rn_key *keys;
    global rn_value *values;
} rn_arrays;

/* A kernel's parameters for a sort_arrays, and them as an rn_arrays. */
#define RN_READ_PARAMS(name) global const void *name##_keys, global const void *name##_values
#define RN_WRITE_PARAMS(name) global void *name##_keys, global void *name##_values
#define RN_ARRAYS(name)                                                                            \
    ((rn_arrays){(global rn_key *)name##_keys, (global rn_value *)name##_values})

#define RN_GROUP_OF(items) __attribute__((reqd_work_group_size(items, 1, 1)))

static rn_arrays rn_arrays_from(rn_arrays all, rn_index first) {
    return (rn_arrays){all.keys + first, all.values + first};
}

static void rn_move(rn_arrays to, rn_index place, rn_arrays from, rn_index i) {
    to.keys[place] = from.keys[i];
    if (RN_HAS_VALUES)
        to.values[place] = from.values[i];
}
