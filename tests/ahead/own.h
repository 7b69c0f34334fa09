/* Calls that the library has no code for. own_calls.c records them, and own.c checks them. */
#ifndef RUNNEL_TESTS_AHEAD_OWN_H
#define RUNNEL_TESTS_AHEAD_OWN_H

#include <runnel/runnel.h>

/* Scans by a struct and an operator that does not commute: the last positive value so far. */
static inline rn_status own_carry(rn_buffer *from, rn_buffer *to) {
    return RN_SCAN(RN_AS(from, "cell"), to, .source = "typedef struct { int value; } cell;",
                   .op = "b.value > 0 ? b : a");
}

static inline rn_status own_select(rn_buffer *from, int32_t limit, rn_buffer *to) {
    return RN_SELECT(RN_LET(from, "int limit", limit), "x > limit", to);
}

static inline rn_status own_sort(rn_buffer *numbers) {
    return RN_SORT(numbers, numbers, .less = "-a < -b");
}

static inline rn_status own_move(rn_buffer *from, rn_buffer *places, rn_buffer *to) {
    return RN_SCATTER(from, places, to);
}

static inline rn_status own_sum_segments(rn_buffer *from, rn_buffer *offsets, rn_buffer *to) {
    return RN_REDUCE_SEGMENTS(from, offsets, to);
}

static inline rn_status own_find(rn_buffer *sorted, rn_buffer *needles, rn_buffer *positions) {
    return RN_LOWER_BOUND(sorted, needles, positions);
}

static inline rn_status own_index_bits(rn_device *owner, uint64_t count, uint64_t *bits) {
    return RN_REDUCE(rn_input_indices(owner, count), bits, .op = RN_OR);
}

#endif
