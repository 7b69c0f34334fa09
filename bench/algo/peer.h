/* What the benchmark asks of a peer: a shared library that runs a case on Runnel's own arrays. */
#ifndef RUNNEL_BENCH_ALGO_PEER_H
#define RUNNEL_BENCH_ALGO_PEER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    SEGMENT_LENGTH = 100,
    BINS = 256,
};

/* In the device's memory. Each array has `count` elements, and `bytes` has `byte_count`. */
typedef struct peer_arrays {
    size_t count, byte_count;
    const uint32_t *words;   /* random */
    const uint8_t *bytes;    /* the same memory */
    const float *floats;     /* random whole numbers from -2 to 2, whose sums are exact */
    const float *reals;      /* random, from 0 up to 1 */
    const uint32_t *keys;    /* in runs of about 8 */
    const uint32_t *indices; /* a permutation */
    const uint32_t *offsets; /* of count / SEGMENT_LENGTH segments, and their end */
    uint32_t *out, *second;
    uint64_t *number; /* one: a count or a position */
} peer_arrays;

/* Returns once the work is done. */
typedef void peer_case(const peer_arrays *arrays);

/* A peer exports this under the name `peer_find`. Null for a case that it lacks. */
typedef peer_case *peer_finder(const char *name);

#ifdef __cplusplus
}
#endif
#endif
