/* The radix sort of kernels/radix_chunks.cl. */
#include "algo/sort/job.h"

enum {
    MOST_UNSPLIT_KEYS = 1 << 14,
    SPLIT_BUCKETS = SORT_DIGITS + 2,
    LEAST_CHUNK_KEYS = 1 << 13,
    SPLIT_BYTES = 64,
    SEGMENT_BYTES = 24,
};

/* Rows are tried in order. */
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

#define ALL_ARRAYS(job)                                                                            \
    SORT_ARRAYS((job)->source), SORT_ARRAYS((job)->result), SORT_ARRAYS((job)->spare)

void sort_digits_in_chunks(const sort_job *job) {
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
