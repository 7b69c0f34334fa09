/* The state of a reduction or a scan: what is known of a range of the input. With RN_FOLDS it has
 * the fold of the values, in the output's type, and with RN_COUNTS the number of marks. With both
 * and RN_KEYS, the fold starts afresh at each mark.
 *
 * A built-in operator has an RN_IDENTITY. The caller's has none, and never sees an empty range. */
#pragma once
#include "algo/kernels/items.h"

#if RN_FOLDS && defined(RN_KEYS)
#define RN_RESTARTS 1
#else
#define RN_RESTARTS 0
#endif

typedef struct __attribute__((aligned(4))) {
#if RN_FOLDS
    rn_to_type value;
#endif
#if RN_COUNTS
    rn_index count;
#endif
#if RN_FOLDS && !defined(RN_IDENTITY)
    uint has_value;
#endif
} rn_state;

static rn_state rn_none(void) {
    rn_state s = {0};
#ifdef RN_IDENTITY
    s.value = (rn_to_type)(RN_IDENTITY);
#endif
    return s;
}

#if RN_FOLDS
static rn_to_type rn_operate(rn_inputs rn_c, rn_to_type a, rn_to_type b) {
    RN_LETS(rn_c)
    return (
#include "op"
    );
}

/* Only the values. */
static rn_state rn_join_values(rn_inputs c, rn_state a, rn_state b) {
#ifdef RN_IDENTITY
    b.value = rn_operate(c, a.value, b.value);
#else
    if (a.has_value && b.has_value)
        b.value = rn_operate(c, a.value, b.value);
    else if (a.has_value)
        b.value = a.value;
    b.has_value |= a.has_value;
#endif
    return b;
}

static rn_state rn_holding(rn_to_type value) {
    rn_state s = rn_none();
    s.value = value;
#ifndef RN_IDENTITY
    s.has_value = 1;
#endif
    return s;
}

/* What the caller gets for a range. */
static rn_to_type rn_result(rn_inputs rn_c, rn_state rn_s) {
#if RN_HAS_INITIAL
    RN_LETS(rn_c)
    const rn_to_type rn_initial = (
#include "initial"
    );
    rn_s = rn_join_values(rn_c, rn_holding(rn_initial), rn_s);
#endif
    return rn_s.value;
}
#endif

/* `a` lies just before `b`. */
static rn_state rn_join(rn_inputs c, rn_state a, rn_state b) {
#if RN_RESTARTS && defined(RN_IDENTITY)
    a.value = b.count ? rn_none().value : a.value;
#elif RN_RESTARTS
    a.has_value &= b.count == 0;
#endif
#if RN_FOLDS
    b = rn_join_values(c, a, b);
#endif
#if RN_COUNTS
    b.count += a.count;
#endif
    return b;
}

/* With RN_COMMUTES: for ranges in any order, also interleaved ones. */
static rn_state rn_merge(rn_inputs c, rn_state a, rn_state b) {
    return rn_join(c, a, b);
}

static rn_state rn_lift(rn_index i, rn_in_value value, bool is_marked) {
    rn_state s = rn_none();
#if RN_FOLDS
    if (RN_RESTARTS || is_marked)
        s = rn_holding(value);
#endif
#if RN_COUNTS
    s.count = is_marked;
#endif
    return s;
}
