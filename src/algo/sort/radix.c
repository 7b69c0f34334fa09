/* Radix sorts. kernels/radix_tiles.cl and kernels/radix_chunks.cl describe the two methods. */
#include "algo/sort/job.h"

enum {
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,

    MOST_MERGED_KEYS = 2816, /* one group sorts these sooner by merging */
    MOST_STRIPS = 1024,
    MOST_SUMMED_STRIPS = 64, /* each tile adds these up sooner than a launch could */
    STARTS_GROUPS = 64,
    TEAM_ITEMS = 32,

    MOST_UNSPLIT_KEYS = 1 << 14,
    SPLIT_BUCKETS = DIGITS + 2,
    LEAST_CHUNK_KEYS = 1 << 13,
    SPLIT_BYTES = 64,
    SEGMENT_BYTES = 24,
};

/* Rows are tried in order. */
typedef struct radix_tuning {
    uint64_t most_count;
    uint32_t most_word_bytes; /* of a key or a value */
    bool needs_bare_keys;
    uint32_t item_keys;
} radix_tuning;

static const radix_tuning for_tiles[] = {
    {1 << 17, 8, false, 8},
    {UINT64_MAX, 4, false, 32},
    {UINT64_MAX, 8, false, 16},
};

typedef struct split_tuning {
    uint64_t most_count;
    uint32_t rounds;
    uint32_t chunks_per_thread; /* neighbouring chunks share a cache line in every bucket */
} split_tuning;

static const split_tuning for_chunks[] = {
    {MOST_UNSPLIT_KEYS, 0, 1},
    {1 << 18, 1, 1},
    {UINT64_MAX, 6, 16},
};

static uint32_t choose_item_keys(const sort_job *job) {
    const uint64_t word_bytes = greatest(greatest(job->key_bytes, job->value_bytes), 4);
    const radix_tuning *row = for_tiles;
    while (job->count > row->most_count || word_bytes > row->most_word_bytes ||
           row->needs_bare_keys > job->has_bare_keys)
        row++;
    /* Beside the tile there are each team's counters, the targets, and room for a sum. */
    const uint64_t other_bytes = (DIGITS / TEAM_ITEMS + 4) * sizeof(uint32_t) * DIGITS;
    const uint64_t most = (sort_local_bytes(job->call) - other_bytes) / (DIGITS * word_bytes);
    return (uint32_t)least(row->item_keys, most / 4 * 4);
}

/* Gives what the first pass reads, which must not be what it writes. */
static rn_buffer *apart(const sort_job *job, rn_buffer *source, const rn_buffer *target,
                        rn_buffer *spare, uint32_t element_bytes) {
    if (!source || source != target || job->call->status != RN_OK)
        return source;
    algo_try(job->call,
             rn_buffer_copy(job->call->queue, spare, 0, source, 0, job->count * element_bytes));
    return spare;
}

static void sort_in_tiles(const sort_job *job) {
    static const char file[] = "algo/sort/kernels/radix_tiles.cl";
    algo_call *call = job->call;
    const uint32_t item_keys = choose_item_keys(job);
    const uint64_t tiles = divide_up(job->count, (uint64_t)item_keys * DIGITS);
    const uint64_t strip_tiles = divide_up(tiles, MOST_STRIPS);
    const uint64_t strips = divide_up(tiles, strip_tiles);
    const bool sums_starts = strips <= MOST_SUMMED_STRIPS;
    rn_buffer *earlier = algo_scratch(call, tiles * DIGITS * sizeof(uint32_t));
    rn_buffer *through = algo_scratch(call, strips * DIGITS * sizeof(uint32_t));
    rn_buffer *starts =
        sums_starts ? through : algo_scratch(call, strips * DIGITS * sizeof(uint64_t));
    algo_define(call, "RN_ITEMS", item_keys);
    algo_define(call, "RN_HAS_WARPS", call->info->subgroup_items == TEAM_ITEMS);
    algo_define(call, "RN_HAS_BARE_KEYS", job->has_bare_keys);
    algo_define(call, "RN_SUMS_STARTS", sums_starts);
    algo_define(call, "RN_MOST_STRIPS", MOST_STRIPS);
    algo_define(call, "RN_STARTS_GROUPS", STARTS_GROUPS);

    const uint32_t passes = (uint32_t)divide_up(job->key_bits, DIGIT_BITS);
    const sort_arrays first = sort_target(job, passes - 1);
    sort_arrays from = {
        apart(job, job->source.keys, first.keys, job->spare.keys, job->key_bytes),
        apart(job, job->source.values, first.values, job->spare.values, job->value_bytes)};
    for (uint32_t pass = 0; pass < passes; pass++) {
        const sort_arrays to = sort_target(job, passes - 1 - pass);
        const uint32_t shift = pass * DIGIT_BITS;
        algo_launch(call, file, "rn_count_digits", (algo_grid){strips, DIGITS},
                    ALGO_ARGS(from.keys, shift, strip_tiles, earlier, through));
        if (!sums_starts)
            algo_launch(call, file, "rn_find_starts", (algo_grid){STARTS_GROUPS, DIGITS},
                        ALGO_ARGS(through, strips, starts));
        algo_launch(
            call, file, "rn_move_tiles", (algo_grid){tiles, DIGITS},
            ALGO_ARGS(SORT_ARRAYS(from), SORT_ARRAYS(to), shift, strip_tiles, earlier, starts));
        from = to;
    }
}

#define ALL_ARRAYS(job)                                                                            \
    SORT_ARRAYS((job)->source), SORT_ARRAYS((job)->result), SORT_ARRAYS((job)->spare)

static void sort_in_chunks(const sort_job *job) {
    static const char file[] = "algo/sort/kernels/radix_chunks.cl";
    algo_call *call = job->call;
    const uint32_t threads = call->info->compute_units;
    const split_tuning *tuning = for_chunks;
    while (job->count > tuning->most_count)
        tuning++;
    const uint32_t rounds = tuning->rounds;
    const algo_grid one = {1, 1}, segments = {1 + rounds * SPLIT_BUCKETS, 1};
    const algo_grid chunks = {
        least(job->count / LEAST_CHUNK_KEYS, threads * tuning->chunks_per_thread), 1};
    algo_define(call, "RN_BUCKETS", SPLIT_BUCKETS);
    algo_define(call, "RN_MOST_UNSPLIT", MOST_UNSPLIT_KEYS);
    algo_define(call, "RN_SPLIT_BYTES", SPLIT_BYTES);
    algo_define(call, "RN_SEGMENT_BYTES", SEGMENT_BYTES);
    rn_buffer *plan = NULL, *starts = NULL;
    if (rounds) {
        plan = algo_scratch(call, SPLIT_BYTES + segments.count * SEGMENT_BYTES);
        starts = algo_scratch(call, chunks.count * SPLIT_BUCKETS * sizeof(uint64_t));
    }
    for (uint32_t round = 0; round < rounds; round++) {
        algo_launch(call, file, "rn_choose_split", one,
                    ALGO_ARGS(ALL_ARRAYS(job), plan, round, threads));
        algo_launch(call, file, "rn_count_buckets", chunks,
                    ALGO_ARGS(ALL_ARRAYS(job), plan, starts));
        algo_launch(call, file, "rn_place_buckets", one,
                    ALGO_ARGS(plan, starts, round, chunks.count));
        algo_launch(call, file, "rn_fill_buckets", chunks,
                    ALGO_ARGS(ALL_ARRAYS(job), plan, starts));
    }
    algo_launch(call, file, "rn_sort_segments", segments, ALGO_ARGS(ALL_ARRAYS(job), plan));
}

void sort_by_digits(const sort_job *job) {
    const algo_call *call = job->call;
    if (call->schedule == ALGO_CHUNKS)
        sort_in_chunks(job);
    else if (job->count <= MOST_MERGED_KEYS || call->info->max_group_items < DIGITS)
        sort_by_merging(job);
    else
        sort_in_tiles(job);
}
