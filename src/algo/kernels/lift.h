/* The marks and states of single positions and of runs, for any rn_state. */
#pragma once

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

static rn_state rn_state_at(rn_inputs c, rn_index i) {
    rn_in_value value;
    const bool is_marked = RN_READ_ITEM(c, i, &value);
    return rn_lift(i, value, is_marked);
}

static void rn_lift_run(rn_inputs c, rn_index first, const rn_raw_run *raw, rn_state *states) {
    rn_in_value values[RN_RUN];
    bool marks[RN_RUN];
    rn_mark_run(c, first, raw, values, marks);
    RN_EACH (k, RN_RUN)
        states[k] = rn_lift(first + k, values[k], marks[k]);
}

static rn_state rn_fold_run(rn_inputs c, const rn_state *states) {
    rn_state total = states[0];
    RN_EACH (k, RN_RUN - 1)
        total = rn_join(c, total, states[k + 1]);
    return total;
}

static rn_state rn_total_of_run(rn_inputs c, rn_index first, const rn_raw_run *raw) {
    rn_state states[RN_RUN];
    rn_lift_run(c, first, raw, states);
    return rn_fold_run(c, states);
}
