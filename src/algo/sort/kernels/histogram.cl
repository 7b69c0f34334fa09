/* A group counts a range of the input in RN_COPIES copies of RN_SLOTS local counters, or without
 * slots straight in the output. With a copy for each bank of local memory, no two items of a warp
 * ever meet, whatever the data. */

#define RN_NO_BIN 0xffffffffu
#define RN_IS_INTEGER ((rn_in_value)1 / 2 == 0)

#ifdef RN_HAS_RANGE
typedef __typeof__((rn_in_value)0 + 0.0f) rn_real;
#else
typedef float rn_real;
#endif

/* As in ../histogram.c. */
typedef struct {
    long low;
    ulong range, whole, fraction;
} rn_whole_range;

typedef struct {
    uint count;
    rn_real low, high, per_half; /* bins for each unit of half the distance from `low` */
    rn_whole_range exact;
} rn_bins;

#if defined(RN_HAS_EDGES)
#define RN_NEEDLE rn_in_value
#define RN_FINDS_UPPER
#include "algo/sort/kernels/bound.h"

static uint rn_bin_of(rn_inputs c, rn_bins bins, rn_in_value x) {
    return RN_FIND_BOUND(c, x) - 1;
}

#elif defined(RN_HAS_RANGE)
static uint rn_whole_bin_of(rn_bins bins, rn_in_value x) {
    const ulong distance = (ulong)x - bins.exact.low;
    if (distance >= bins.exact.range || (x > 0 && (long)x < 0))
        return RN_NO_BIN;
    const ulong known = RN_RANGE_IS_LONG ? distance : (uint)distance;
    const uint bin = known * bins.exact.whole + mul_hi(known, bins.exact.fraction);
    return bin - (RN_RANGE_IS_LONG && (long)(known * bins.count - bin * bins.exact.range) < 0);
}

/* Halves keep the distance finite. */
static uint rn_bin_of(rn_inputs c, rn_bins bins, rn_in_value x) {
    if (RN_IS_INTEGER && RN_RANGE_IS_WHOLE)
        return rn_whole_bin_of(bins, x);
    const rn_real real = x;
    const uint bin = (int)((real * 0.5f - bins.low * 0.5f) * bins.per_half);
    return (real >= bins.low) & (real < bins.high) ? min(bin, bins.count - 1) : RN_NO_BIN;
}

#else
static uint rn_bin_of(rn_inputs c, rn_bins bins, rn_in_value x) {
    _Static_assert(RN_IS_INTEGER, "a histogram of floats needs `low` and `high`");
    return sizeof x > 4 ? min((ulong)x, (ulong)RN_NO_BIN) : (uint)x;
}
#endif

/* Counts of 64 bits are added in halves, which every device can do. */
static void rn_add_to_bin(global uint *counts, uint bin, uint count) {
    global uint *low = counts + bin * (sizeof(rn_counts_type) / 4);
    if (sizeof(rn_counts_type) == 4)
        atomic_add(low, count);
    else if (atomic_add(low, count) + count < count)
        atomic_inc(low + 1);
}

typedef struct {
    rn_bins bins;
    local uint *slots;
    global uint *counts;
} rn_counters;

/* A thread that has a group to itself goes round the copies instead. */
static void rn_count(rn_inputs c, rn_counters to, rn_in_element element, rn_index i, uint turn) {
    rn_in_value x;
    if (!rn_in_apply(c, element, i, &x))
        return;
    const uint bin = rn_bin_of(c, to.bins, x);
    const uint copy = (RN_GROUP == 1 ? turn : (uint)get_local_id(0)) % RN_COPIES;
    if (bin >= to.bins.count)
        return;
    if (RN_SLOTS)
        atomic_inc(&to.slots[bin * RN_COPIES + copy]);
    else
        rn_add_to_bin(to.counts, bin, 1);
}

#define RN_STEP (RN_GROUP * RN_RUNS * RN_RUN)

static void rn_count_range(rn_inputs c, rn_counters to) {
    const uint item = get_local_id(0);
    const rn_index length = rn_in_length(c), steps = length / RN_STEP;
    const rn_index share = steps / (uint)get_num_groups(0), rest = steps % (uint)get_num_groups(0);
    const rn_index group = get_group_id(0), first = group * share + min(group, rest);
    for (rn_index step = first; step < first + share + (group < rest); step++) {
        const rn_index start = step * RN_STEP + item * RN_RUN;
        rn_in_element elements[RN_RUNS][RN_RUN];
        RN_EACH (run, RN_RUNS)
            rn_in_read_run(c, start + run * RN_GROUP * RN_RUN, elements[run]);
        RN_EACH (run, RN_RUNS)
            RN_EACH (k, RN_RUN)
                rn_count(c, to, elements[run][k], start + run * RN_GROUP * RN_RUN + k,
                         run * RN_RUN + k);
    }
    for (rn_index i = steps * RN_STEP + group * RN_GROUP + item; i < length;
         i += get_global_size(0))
        rn_count(c, to, rn_in_read(c, i), i, 0);
}

/* A group that is alone stores its counts, so the output need not start as zero. */
static void rn_count_in_group(rn_inputs c, rn_counters to) {
    const uint item = get_local_id(0);
    for (uint i = item; RN_SLOTS && i < to.bins.count * RN_COPIES; i += RN_GROUP)
        to.slots[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    rn_count_range(c, to);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = item; RN_SLOTS && bin < to.bins.count; bin += RN_GROUP) {
        uint count = 0;
        RN_EACH (k, RN_COPIES)
            count += to.slots[bin * RN_COPIES + (bin + k) % RN_COPIES];
        if (get_num_groups(0) == 1)
            ((global rn_counts_type *)to.counts)[bin] = count;
        else if (count)
            rn_add_to_bin(to.counts, bin, count);
    }
}

kernel __attribute__((reqd_work_group_size(RN_GROUP, 1, 1))) void
rn_histogram(global rn_counts_type *rn_counts, uint rn_bin_count, rn_real rn_low, rn_real rn_high,
             rn_real rn_per_half, rn_whole_range rn_exact, RN_INPUT_PARAMS) {
    local uint rn_slots[RN_SLOTS ? RN_SLOTS * RN_COPIES : 1];
    const rn_bins rn_all = {RN_FILLS_SLOTS ? RN_SLOTS : rn_bin_count, rn_low, rn_high, rn_per_half,
                            rn_exact};
    rn_count_in_group(RN_INPUTS, (rn_counters){rn_all, rn_slots, (global uint *)rn_counts});
}
