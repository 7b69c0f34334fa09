/* The algorithms that are timed, and their arrays. */
#ifndef RUNNEL_BENCH_ALGO_CASES_H
#define RUNNEL_BENCH_ALGO_CASES_H

#include "peer.h"

#include <runnel/runnel.h>

/* As in peer_arrays. The last ones are views of `out`. */
typedef struct arrays {
    rn_buffer *words, *bytes, *floats, *keys, *indices, *offsets, *out, *second, *number;
    rn_buffer *reals, *longs;
    rn_buffer *out_bytes, *out_floats, *out_longs, *out_bins;
} arrays;

typedef struct bench_case {
    const char *name;
    rn_status (*run)(const arrays *a);
} bench_case;

/* Ended by a null name. A case must leave the same `out`, `second` and `number` as its peers. */
extern const bench_case bench_cases[];

/* arrays.c. After a failure the caller still releases them. */
rn_status arrays_create(rn_device *device, size_t count, uint32_t seed, arrays *a);
void arrays_release(arrays *a);
rn_status arrays_for_peers(const arrays *a, peer_arrays *for_peers);
rn_status arrays_clear_outputs(const arrays *a);
rn_status arrays_hash_outputs(const arrays *a, uint64_t *hash);

#endif
