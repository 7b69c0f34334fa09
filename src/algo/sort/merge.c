/* Merge sort: one launch sorts tiles, and each later round merges neighbouring runs. The merged
 * runs are cut into tiles again, so every round has the same number of groups. */
#include "algo/sort/job.h"

enum {
    MOST_SELF_SPLIT_TILES = 256 /* so few groups all search at once, sooner than a launch could */
};

/* Rows are tried in order. A group's items must be odd in number, to spread over the banks. */
typedef struct merge_tuning {
    uint64_t most_count;
    uint32_t most_key_bytes;
    uint32_t group_items, item_keys;
} merge_tuning;

static const merge_tuning for_tiles[] = {
    {1280, 16, 256, 5},       {UINT64_MAX, 4, 256, 17},         {UINT64_MAX, 8, 256, 11},
    {UINT64_MAX, 16, 256, 5}, {UINT64_MAX, UINT32_MAX, 128, 3},
};

static const merge_tuning for_chunks = {UINT64_MAX, UINT32_MAX, 1, 4096};

static merge_tuning choose_tuning(const sort_job *job) {
    if (job->call->schedule == ALGO_CHUNKS)
        return for_chunks;
    const merge_tuning *row = for_tiles;
    while (job->count > row->most_count || job->key_bytes > row->most_key_bytes)
        row++;
    merge_tuning tuning = *row;
    tuning.group_items = sort_group_items(job->call, tuning.group_items);
    const uint64_t item_bytes = tuning.item_keys * (job->key_bytes + sizeof(uint32_t));
    while (tuning.group_items * item_bytes + 2 * sizeof(uint64_t) > sort_local_bytes(job->call) &&
           tuning.group_items > 1)
        tuning.group_items /= 2;
    return tuning;
}

void sort_by_merging(const sort_job *job) {
    algo_call *call = job->call;
    const char *file = call->schedule == ALGO_CHUNKS ? "algo/sort/kernels/merge_chunks.cl"
                                                     : "algo/sort/kernels/merge_tiles.cl";
    const merge_tuning tuning = choose_tuning(job);
    const uint32_t tile_keys = tuning.group_items * tuning.item_keys;
    const algo_grid tiles = {divide_up(job->count, tile_keys), tuning.group_items};
    uint32_t rounds = 0;
    while (UINT64_C(1) << rounds < tiles.count)
        rounds++;
    const bool splits_first = call->schedule != ALGO_CHUNKS && tiles.count > MOST_SELF_SPLIT_TILES;
    rn_buffer *splits =
        splits_first ? algo_scratch(call, (tiles.count + 1) * sizeof(uint64_t)) : NULL;
    algo_define(call, "RN_GROUP", tuning.group_items);
    algo_define(call, "RN_ITEMS", tuning.item_keys);

    algo_launch(call, file, "rn_sort_tiles", tiles,
                ALGO_ARGS(SORT_ARRAYS(job->source), SORT_ARRAYS(sort_target(job, rounds)),
                          SORT_ARRAYS(sort_target(job, rounds + 1))));
    for (uint32_t round = 0; round < rounds; round++) {
        const sort_arrays from = sort_target(job, rounds - round);
        if (splits_first)
            algo_launch(call, file, "rn_split_runs", (algo_grid){tiles.count + 1, 0},
                        ALGO_ARGS(from.keys, splits, round));
        algo_launch(call, file, "rn_merge_runs", tiles,
                    ALGO_ARGS(SORT_ARRAYS(from), SORT_ARRAYS(sort_target(job, rounds - round - 1)),
                              splits, round));
    }
}
