/* An input's values, each with a mark. RN_KEYS names an input whose runs of equal neighbours are
 * marked at their first positions; without it, a value is marked if it passes the filters. */
#pragma once

#ifdef RN_KEYS
#define RN_JOIN_NAMES_(a, b, c) a##b##c
#define RN_JOIN_NAMES(a, b, c) RN_JOIN_NAMES_(a, b, c)
#define RN_KEY(part) RN_JOIN_NAMES(rn_, RN_KEYS, _##part)

static bool rn_are_equal(rn_inputs rn_c, RN_KEY(value) a, RN_KEY(value) b) {
    RN_LETS(rn_c)
    return (
#include "equal"
    );
}

/* Position 0 is compared with itself, which needs no branch. */
static bool rn_starts_run(rn_inputs c, rn_index i, RN_KEY(value) key) {
    return (i == 0) | !rn_are_equal(c, RN_KEY(at)(c, max(i, (rn_index)1) - 1), key);
}
#endif

static bool rn_read_item(rn_inputs c, rn_index i, rn_in_value *value) {
    const bool is_kept = rn_in_apply(c, rn_in_read(c, i), i, value);
#ifdef RN_KEYS
    return rn_starts_run(c, i, RN_KEY(at)(c, i));
#else
    return is_kept;
#endif
}

/* What memory holds for RN_RUN positions. Loading several before the first is used keeps that many
 * accesses in flight. */
typedef struct {
    rn_in_element elements[RN_RUN];
#ifdef RN_KEYS
    RN_KEY(element) keys[RN_RUN], key_before;
#endif
} rn_raw_run;

static void rn_load_run(rn_inputs c, rn_index first, rn_raw_run *raw) {
    rn_in_read_run(c, first, raw->elements);
#ifdef RN_KEYS
    RN_KEY(read_run)(c, first, raw->keys);
    raw->key_before = RN_KEY(read)(c, max(first, (rn_index)1) - 1);
#endif
}

static void rn_mark_run(rn_inputs c, rn_index first, const rn_raw_run *raw, rn_in_value *values,
                        bool *marks) {
    RN_EACH (k, RN_RUN)
        marks[k] = rn_in_apply(c, raw->elements[k], first + k, &values[k]);
#ifdef RN_KEYS
    RN_KEY(value) before, key;
    RN_KEY(apply)(c, raw->key_before, max(first, (rn_index)1) - 1, &before);
    RN_EACH (k, RN_RUN) {
        RN_KEY(apply)(c, raw->keys[k], first + k, &key);
        marks[k] = (k == 0 && first == 0) | !rn_are_equal(c, before, key);
        before = key;
    }
#endif
}
