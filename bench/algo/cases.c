/* Each case as a user of Runnel writes it. */
#include "cases.h"

static rn_status run_fill(const arrays *a) {
    return RN_FILL(a->out, 7);
}

static rn_status run_iota(const arrays *a) {
    return RN_IOTA(a->out, 0, 1);
}

static rn_status run_copy(const arrays *a) {
    return RN_COPY(a->words, a->out);
}

static rn_status run_transform(const arrays *a) {
    return RN_TRANSFORM(a->words, "x * 3 + 1", a->out);
}

static rn_status run_gather(const arrays *a) {
    return RN_GATHER(a->words, a->indices, a->out);
}

static rn_status run_scatter(const arrays *a) {
    return RN_SCATTER(a->words, a->indices, a->out);
}

static rn_status run_reduce(const arrays *a) {
    return RN_REDUCE(a->words, a->out);
}

static rn_status run_reduce_floats(const arrays *a) {
    return RN_REDUCE(a->floats, a->out_floats);
}

static rn_status run_find_min(const arrays *a) {
    return RN_FIND_MIN(a->words, a->out, a->number);
}

static rn_status run_count(const arrays *a) {
    return RN_COUNT(a->words, "x & 1", a->number);
}

static rn_status run_scan(const arrays *a) {
    return RN_SCAN(a->words, a->out);
}

static rn_status run_scan_exclusive(const arrays *a) {
    return RN_SCAN(a->words, a->out, .is_exclusive = true);
}

static rn_status run_scan_floats(const arrays *a) {
    return RN_SCAN(a->floats, a->out_floats);
}

static rn_status run_reduce_segments(const arrays *a) {
    return RN_REDUCE_SEGMENTS(a->words, a->offsets, a->out);
}

static rn_status run_scan_by_key(const arrays *a) {
    return RN_SCAN_BY_KEY(a->keys, a->words, a->out);
}

static rn_status run_reduce_by_key(const arrays *a) {
    return RN_REDUCE_BY_KEY(a->keys, a->words, a->second, a->out, .count = RN_OUTPUT(a->number));
}

static rn_status run_select(const arrays *a) {
    return RN_SELECT(a->words, "x & 1", a->out, .count = RN_OUTPUT(a->number));
}

static rn_status run_select_bytes(const arrays *a) {
    return RN_SELECT(a->bytes, "x & 1", a->out_bytes, .count = RN_OUTPUT(a->number));
}

static rn_status run_partition(const arrays *a) {
    return RN_PARTITION(a->words, "x & 1", a->out, a->second, .count = RN_OUTPUT(a->number));
}

static rn_status run_unique(const arrays *a) {
    return RN_UNIQUE(a->keys, a->out, .count = RN_OUTPUT(a->number));
}

static rn_status run_map_filter_sum(const arrays *a) {
    return RN_REDUCE(RN_FILTER(RN_MAP(a->words, "x * 3 + 1"), "x & 1"), a->out);
}

#define CASE(name)                                                                                 \
    { #name, run_##name }

const bench_case bench_cases[] = {
    CASE(fill),           CASE(iota),
    CASE(copy),           CASE(transform),
    CASE(gather),         CASE(scatter),
    CASE(reduce),         CASE(reduce_floats),
    CASE(find_min),       CASE(count),
    CASE(scan),           CASE(scan_exclusive),
    CASE(scan_floats),    CASE(reduce_segments),
    CASE(scan_by_key),    CASE(reduce_by_key),
    CASE(select),         CASE(select_bytes),
    CASE(partition),      CASE(unique),
    CASE(map_filter_sum), {0},
};
