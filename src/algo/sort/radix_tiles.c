/* The radix sort of kernels/radix_tiles.cl. */
#include "algo/sort/job.h"
#include "base/arena.h"

enum {
    TEAM_ITEMS = 32,
    MOST_MERGED_KEYS = 2816, /* one group sorts these sooner by merging */
    MOST_BOARD_KEYS = (1 << 30) - 1,
    MOST_UNORDERED_TILES = 1024, /* where groups do not start in order, one may count this many */
    COUNTING_GROUPS = 1056,
    MOST_COUNTER_BYTES = 64 << 10,
    MOST_STRIPS = 1024,
    STARTS_GROUPS = 64,
};

static const char file[] = "algo/sort/kernels/radix_tiles.cl";

/* The first row that fits is taken. Large tiles pay, because memory is slow to take the two ends of
 * each digit's keys, which fill only part of a sector. */
typedef struct radix_tuning {
    uint64_t most_count;
    uint32_t most_word_bytes; /* of a key or a value */
    bool takes_values;
    uint32_t group_items, item_keys;
    uint32_t resident_groups;
    uint32_t polled_tiles;
} radix_tuning;

static const radix_tuning tunings[] = {
    {1 << 19, 8, true, 512, 8, 1, 8},     {UINT64_MAX, 4, false, 256, 32, 3, 4},
    {UINT64_MAX, 4, true, 384, 32, 2, 4}, {UINT64_MAX, 8, true, 512, 14, 2, 4},
    {UINT64_MAX, 4, true, 256, 32, 2, 4}, {UINT64_MAX, 8, true, 256, 16, 2, 4},
    {UINT64_MAX, 8, true, 256, 8, 2, 4},
};

typedef struct passes {
    const sort_job *job;
    uint32_t count;
    algo_grid tiles;
    uint64_t local_bytes;
    bool is_declared; /* in the source, not passed */
    sort_arrays from; /* of the first */
} passes;

static uint64_t word_bytes_of(const sort_job *job) {
    return greatest(greatest(job->key_bytes, job->value_bytes), sizeof(uint32_t));
}

/* Beside the tile there are each team's counters, the targets, and room for a sum. */
static uint64_t local_bytes_of(const sort_job *job, const radix_tuning *row) {
    const uint64_t counters = row->group_items / TEAM_ITEMS * SORT_DIGITS;
    const uint64_t targets = algo_is_long(job->call) ? 2 * SORT_DIGITS : SORT_DIGITS;
    return row->group_items * row->item_keys * word_bytes_of(job) +
           (counters + targets + SORT_DIGITS + TEAM_ITEMS) * sizeof(uint32_t);
}

static const radix_tuning *choose_tuning(const sort_job *job) {
    const rn_device_info *info = job->call->info;
    for (const radix_tuning *row = tunings; row < tunings + COUNT_OF(tunings); row++)
        if (job->count <= row->most_count && word_bytes_of(job) <= row->most_word_bytes &&
            (row->takes_values || !job->value_bytes) && row->group_items <= info->max_group_items &&
            local_bytes_of(job, row) <= info->max_local_bytes)
            return row;
    return NULL;
}

/* Gives what the first pass reads, which must not be what it writes. */
static rn_buffer *apart(const sort_job *job, rn_buffer *source, const rn_buffer *target,
                        rn_buffer *spare, uint32_t element_bytes) {
    if (!source || source != target || job->call->outcome.status != RN_OK)
        return source;
    outcome_try(&job->call->outcome,
                rn_buffer_copy(job->call->queue, spare, 0, source, 0, job->count * element_bytes));
    return spare;
}

static sort_arrays written_by(const passes *all, uint32_t pass) {
    return sort_target(all->job, all->count - 1 - pass);
}

static sort_arrays read_by(const passes *all, uint32_t pass) {
    return pass ? written_by(all, pass - 1) : all->from;
}

static rn_arg passed_local(const passes *all, uint64_t size_bytes) {
    return rn_arg_local(all->is_declared ? 1 : size_bytes);
}

static void move_tiles(const passes *all, uint32_t pass, const rn_arg guide[3]) {
    algo_launch(all->job->call, file, "rn_move_tiles", all->tiles,
                ALGO_ARGS(SORT_ARRAYS(read_by(all, pass)), SORT_ARRAYS(written_by(all, pass)),
                          pass * SORT_DIGIT_BITS, passed_local(all, all->local_bytes), guide[0],
                          guide[1], guide[2]));
}

static void sort_by_strips(const passes *all) {
    algo_call *call = all->job->call;
    const uint64_t strip_tiles = divide_up(all->tiles.count, MOST_STRIPS);
    const algo_grid strips = {divide_up(all->tiles.count, strip_tiles), all->tiles.group_items};
    rn_buffer *earlier = algo_scratch(call, all->tiles.count * SORT_DIGITS * sizeof(uint32_t));
    rn_buffer *through = algo_scratch(call, strips.count * SORT_DIGITS * sizeof(uint32_t));
    rn_buffer *starts = algo_scratch(call, strips.count * SORT_DIGITS * sizeof(uint64_t));
    algo_define(call, "RN_MOST_STRIPS", MOST_STRIPS);
    algo_define(call, "RN_STARTS_GROUPS", STARTS_GROUPS);
    for (uint32_t pass = 0; pass < all->count; pass++) {
        algo_launch(call, file, "rn_count_strips", strips,
                    ALGO_ARGS(read_by(all, pass).keys, pass * SORT_DIGIT_BITS, strip_tiles, earlier,
                              through));
        algo_launch(call, file, "rn_find_starts", (algo_grid){STARTS_GROUPS, SORT_DIGITS},
                    ALGO_ARGS(through, strips.count, starts));
        move_tiles(all, pass, RN_ARGS(strip_tiles, earlier, starts));
    }
}

static void sort_by_board(const passes *all) {
    algo_call *call = all->job->call;
    const uint64_t count_words = all->count * SORT_DIGITS,
                   board_words = all->tiles.count * SORT_DIGITS;
    const uint64_t boards[2] = {count_words, count_words + board_words};
    const uint64_t room_bytes = all->is_declared
                                    ? least(all->local_bytes, MOST_COUNTER_BYTES / 2)
                                    : least(MOST_COUNTER_BYTES, call->info->max_local_bytes / 2);
    uint64_t copies = TEAM_ITEMS;
    while (copies > 1 && copies * count_words * sizeof(uint32_t) > room_bytes)
        copies /= 2;
    algo_define(call, "RN_COPIES", copies);
    algo_define(call, "RN_PATIENCE", call->tuning->claims_tiles ? 1 : call->tuning->patience);
    algo_define(call, "RN_REVERSES_TILES", call->tuning->reverses_tiles);
    rn_buffer *words = algo_scratch(call, (boards[1] + board_words) * sizeof(uint32_t));
    if (words)
        outcome_try(&call->outcome,
                    rn_buffer_fill(call->queue, words, 0, boards[1] * sizeof(uint32_t),
                                   &(uint32_t){0}, sizeof(uint32_t)));
    algo_launch(call, file, "rn_count_digits",
                (algo_grid){least(all->tiles.count, COUNTING_GROUPS), all->tiles.group_items},
                ALGO_ARGS(all->from.keys, words,
                          passed_local(all, copies * count_words * sizeof(uint32_t))));
    for (uint32_t pass = 0; pass < all->count; pass++)
        move_tiles(all, pass, RN_ARGS(boards[pass % 2], boards[1 - pass % 2], words));
}

void sort_digits_in_tiles(const sort_job *job) {
    algo_call *call = job->call;
    const radix_tuning *tuning = choose_tuning(job);
    if (job->count <= MOST_MERGED_KEYS || !tuning) {
        sort_by_merging(job);
        return;
    }
    passes all = {job,
                  (uint32_t)divide_up(job->key_bits, SORT_DIGIT_BITS),
                  {divide_up(job->count, (uint64_t)tuning->group_items * tuning->item_keys),
                   tuning->group_items},
                  local_bytes_of(job, tuning),
                  local_bytes_of(job, tuning) <= sort_local_bytes(call),
                  job->source};
    const sort_arrays first = written_by(&all, 0);
    all.from.keys = apart(job, all.from.keys, first.keys, job->spare.keys, job->key_bytes);
    all.from.values =
        apart(job, all.from.values, first.values, job->spare.values, job->value_bytes);
    const bool looks_back =
        call->schedule == ALGO_LOOK_BACK && job->count <= MOST_BOARD_KEYS &&
        (!call->tuning->claims_tiles || all.tiles.count <= MOST_UNORDERED_TILES);
    algo_define(call, "RN_GROUP", tuning->group_items);
    algo_define(call, "RN_ITEMS", tuning->item_keys);
    algo_define(call, "RN_RESIDENT_GROUPS", tuning->resident_groups);
    algo_define(call, "RN_POLLED", tuning->polled_tiles);
    algo_define(call, "RN_LOCAL_BYTES", all.local_bytes);
    algo_define(call, "RN_DECLARES_LOCAL", all.is_declared);
    algo_define(call, "RN_HAS_WARPS", call->info->subgroup_items == TEAM_ITEMS);
    algo_define(call, "RN_HAS_BARE_KEYS", job->has_bare_keys);
    algo_define(call, "RN_LOOKS_BACK", looks_back);
    (looks_back ? sort_by_board : sort_by_strips)(&all);
}
