/* A sort once its inputs are plain arrays: keys, and maybe values of 1, 2, 4 or 8 bytes.
 * kernels/items.h describes what the kernels see. */
#ifndef RUNNEL_ALGO_SORT_JOB_H
#define RUNNEL_ALGO_SORT_JOB_H

#include "algo/sort/common.h"

enum {
    SORT_DIGIT_BITS = 8,
    SORT_DIGITS = 1 << SORT_DIGIT_BITS,
};

/* Keys, and values or null. */
typedef struct sort_arrays {
    rn_buffer *keys, *values;
} sort_arrays;

#define SORT_ARRAYS(arrays) (arrays).keys, (arrays).values

typedef struct sort_job {
    algo_call *call;
    uint64_t count; /* the most that there can be */
    uint32_t key_bytes, value_bytes;
    uint32_t key_bits;  /* that decide the order of numbers; 0 for any other order */
    bool has_bare_keys; /* equal ones cannot be told apart, and there are no values */
    /* Each array of `source` is that of `result`, or else is only read. */
    sort_arrays source, result, spare;
} sort_job;

/* Passes go back and forth between `spare` and `result`. This is where the one writes that has
 * `later_passes` after it. */
static inline sort_arrays sort_target(const sort_job *job, uint32_t later_passes) {
    return later_passes % 2 ? job->spare : job->result;
}

/* merge.c: for any order. */
void sort_by_merging(const sort_job *job);

/* radix_chunks.c and radix_tiles.c: for numbers, on the schedule ALGO_CHUNKS and on the others. */
void sort_digits_in_chunks(const sort_job *job);
void sort_digits_in_tiles(const sort_job *job);

#endif
