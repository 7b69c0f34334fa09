/* Histograms. Each group counts a range of the input in local memory, where the bins fit, and then
 * adds its counts to the output. */
#include "algo/sort/common.h"

#include <inttypes.h>
#include <math.h>

enum {
    MOST_GROUP_ELEMENTS = 1 << 20, /* keeps local counts and Mesa's loops short */
    MOST_BINS = 1 << 30,
};

static const char file[] = "algo/sort/kernels/histogram.cl";

/* Rows are tried in order. */
typedef struct histogram_tuning {
    uint64_t most_count;
    bool needs_plain_values; /* each is its bin, so there is no arithmetic for lanes to share */
    uint32_t group_items;
    uint32_t run_bytes, runs; /* what an item reads at once, and how many of those in a step */
    uint32_t most_copies;     /* of the counters, so that neighbours do not meet at one */
    uint32_t copied_counters; /* the most that all copies may have together */
    uint32_t most_counters;   /* of a single copy */
    uint32_t least_group_elements;
    uint32_t groups_per_unit;
    uint32_t groups_if_unknown; /* for a device that tells of only one unit */
} histogram_tuning;

static const histogram_tuning for_tiles[] = {
    {1 << 20, false, 512, 16, 1, 4, 8192, 12288, 8192, 4, 512},
    {UINT64_MAX, false, 1024, 16, 2, 32, 8192, 12288, 8192, 2, 2112},
};

static const histogram_tuning for_chunks[] = {
    {1 << 13, true, 1, 8, 1, 1, 4096, 1 << 17, 1 << 15, 4, 1},
    {1 << 13, false, 64, 1, 1, 1, 4096, 1 << 17, 1 << 15, 4, 1},
    {UINT64_MAX, true, 1, 8, 2, 2, 4096, 1 << 17, 1 << 15, 4, 1},
    {UINT64_MAX, false, 64, 1, 1, 4, 4096, 1 << 17, 1 << 15, 4, 1},
};

static const histogram_tuning *choose_tuning(const algo_call *call, const algo_chain *in) {
    const bool is_plain =
        !in->input->step_count && call->chain_count == 1 && call->desc->low == call->desc->high;
    const histogram_tuning *row = call->schedule == ALGO_CHUNKS ? for_chunks : for_tiles;
    const uint64_t count = call->tuning->is_general ? UINT64_MAX : in->bound;
    while (count > row->most_count || row->needs_plain_values > is_plain)
        row++;
    return row;
}

/* For integers, the bin is d * bins / range, where d is the distance from `low`. That is about
 * d * whole + d * fraction / 2^64. */
typedef struct whole_range {
    int64_t low;
    uint64_t range, whole, fraction;
} whole_range;

static bool is_whole(double number) {
    return number == floor(number) && fabs(number) < 0x1p62;
}

static whole_range define_range(algo_call *call, uint64_t bins) {
    const double low = call->desc->low, high = call->desc->high;
    if (low == 0 && high == 0)
        return (whole_range){0};
    if (!outcome_require(&call->outcome, low < high && isfinite(low) && isfinite(high),
                         "`low` and `high` must be finite and in that order, not %g and %g", low,
                         high))
        return (whole_range){0};
    algo_define(call, "RN_HAS_RANGE", 1);
    algo_define(call, "RN_RANGE_IS_WHOLE", is_whole(low) && is_whole(high));
    algo_define(call, "RN_RANGE_IS_LONG", high - low > UINT32_MAX || call->tuning->is_general);
    if (!is_whole(low) || !is_whole(high))
        return (whole_range){0};
    const uint64_t range = (uint64_t)((int64_t)high - (int64_t)low);
    const __uint128_t rest = (__uint128_t)(bins % range) << 64;
    return (whole_range){(int64_t)low, range, bins / range, (uint64_t)((rest + range - 1) / range)};
}

static uint64_t power_of_two_from(uint64_t number) {
    return number > 1 ? UINT64_C(2) << (63 - __builtin_clzll(number - 1)) : 1;
}

/* Gives false if the bins do not fit in local memory. */
static bool define_counters(algo_call *call, const histogram_tuning *tuning, uint64_t bins) {
    const uint64_t most =
        least(tuning->most_counters, call->info->max_local_bytes / sizeof(uint32_t));
    const uint64_t slots = call->tuning->is_general ? most : least(power_of_two_from(bins), most);
    const uint64_t copies =
        least(tuning->most_copies, least(tuning->copied_counters, most) / slots);
    algo_define(call, "RN_SLOTS", bins <= slots ? slots : 0);
    algo_define(call, "RN_FILLS_SLOTS", bins == slots && !call->tuning->is_general);
    algo_define(call, "RN_COPIES", power_of_two_from(copies + 1) / 2 + !copies);
    return bins <= slots;
}

static void count_bins(algo_call *call, const algo_chain *in, const algo_target *out, uint64_t bins,
                       whole_range whole) {
    const histogram_tuning *tuning = choose_tuning(call, in);
    algo_require_compute(call);
    sort_require_counter(call, out, in);
    outcome_require(&call->outcome, out->type.size_bytes >= sizeof(uint32_t),
                    "counts have 32 or 64 bits");
    if (!outcome_require(&call->outcome, bins <= MOST_BINS,
                         "there are at most 2^30 bins, not %" PRIu64, bins) ||
        !bins)
        return;
    const uint32_t group_items = sort_group_items(call, tuning->group_items);
    const bool is_local = define_counters(call, tuning, bins);
    const uint64_t wanted = call->info->compute_units > 1
                                ? tuning->groups_per_unit * call->info->compute_units
                                : tuning->groups_if_unknown;
    const uint64_t least_elements = greatest(tuning->least_group_elements, is_local ? 4 * bins : 1);
    const uint64_t groups =
        greatest(least(wanted, power_of_two_from(in->bound / least_elements + 1) / 2),
                 in->bound / MOST_GROUP_ELEMENTS + 1);
    algo_define(call, "RN_GROUP", group_items);
    algo_define(call, "RN_RUN",
                greatest(tuning->run_bytes / power_of_two_from(in->widest_bytes), 1));
    algo_define(call, "RN_RUNS", tuning->runs);
    /* A mistake in the source must leave the output as it is. */
    if (call->outcome.status == RN_OK &&
        outcome_try(&call->outcome, algo_find_program(call, file)) && (groups > 1 || !is_local))
        outcome_try(&call->outcome,
                    rn_buffer_fill(call->queue, out->buffer, 0, bins * out->type.size_bytes,
                                   &(uint32_t){0}, sizeof(uint32_t)));
    const double low = call->desc->low, high = call->desc->high;
    algo_launch(call, file, "rn_histogram", (algo_grid){groups, group_items},
                ALGO_ARGS(out->buffer, bins, low, high,
                          low < high ? (double)bins / (high / 2 - low / 2) : 0,
                          rn_arg_bytes(&whole, sizeof whole)));
}

rn_status rn_histogram(rn_input from, rn_output counts, const rn_algo_desc *desc) {
    algo_call call;
    algo_begin(&call, "rn_histogram", algo_device_of(&from), desc);
    const algo_chain *in = algo_read(&call, "in", &from);
    const algo_target *out = algo_write(&call, "counts", &counts, (algo_need){.keeps_size = true});
    count_bins(&call, in, out, out->room, define_range(&call, out->room));
    return algo_end(&call);
}

rn_status rn_histogram_edges(rn_input from, rn_input edges, rn_output counts,
                             const rn_algo_desc *desc) {
    algo_call call;
    algo_begin(&call, "rn_histogram_edges", algo_device_of(&from), desc);
    const algo_chain *in = algo_read(&call, "in", &from);
    const algo_chain *among = algo_read(&call, "sorted", &edges);
    algo_refuse_filters(&call, among);
    algo_settle_length(&call, among);
    const uint64_t bins = greatest(among->bound, 1) - 1;
    const algo_target *out =
        algo_write(&call, "counts", &counts, (algo_need){.count = bins, .has_count = true});
    sort_define_order(&call);
    algo_define(&call, "RN_HAS_EDGES", 1);
    count_bins(&call, in, out, bins, (whole_range){0});
    return algo_end(&call);
}
