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

static rn_status run_sort(const arrays *a) {
    return RN_SORT(a->words, a->out);
}

static rn_status run_sort_narrow(const arrays *a) {
    return RN_SORT(a->indices, a->out);
}

static rn_status run_sort_floats(const arrays *a) {
    return RN_SORT(a->reals, a->out_floats);
}

static rn_status run_sort_longs(const arrays *a) {
    return RN_SORT(a->longs, a->out_longs);
}

static rn_status run_sort_pairs(const arrays *a) {
    return RN_SORT_PAIRS(a->words, a->indices, a->out, a->second);
}

static rn_status run_sort_by_less(const arrays *a) {
    return RN_SORT(a->words, a->out, .less = "a >> 4 < b >> 4");
}

static rn_status run_lower_bound(const arrays *a) {
    const size_t limit = rn_buffer_describe(a->keys)->element_count / 8;
    return RN_LOWER_BOUND(
        a->keys, RN_MAP(RN_LET(a->words, "uint limit", limit), "mul_hi(x, limit)"), a->out);
}

static rn_status run_histogram_bytes(const arrays *a) {
    return RN_HISTOGRAM(a->bytes, a->out_bins);
}

static rn_status run_histogram_floats(const arrays *a) {
    return RN_HISTOGRAM(a->reals, a->out_bins, .high = 1);
}

#define CASE(name)                                                                                 \
    { #name, run_##name }

const bench_case bench_cases[] = {
    CASE(fill),
    CASE(iota),
    CASE(copy),
    CASE(transform),
    CASE(gather),
    CASE(scatter),
    CASE(reduce),
    CASE(reduce_floats),
    CASE(find_min),
    CASE(count),
    CASE(scan),
    CASE(scan_exclusive),
    CASE(scan_floats),
    CASE(reduce_segments),
    CASE(scan_by_key),
    CASE(reduce_by_key),
    CASE(select),
    CASE(select_bytes),
    CASE(partition),
    CASE(unique),
    CASE(map_filter_sum),
    CASE(sort),
    CASE(sort_narrow),
    CASE(sort_floats),
    CASE(sort_longs),
    CASE(sort_pairs),
    CASE(sort_by_less),
    CASE(lower_bound),
    CASE(histogram_bytes),
    CASE(histogram_floats),
    {0},
};
