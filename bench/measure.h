/* Measures one case on all contenders, taking turns, and checks that they agree. */
#ifndef RUNNEL_BENCH_MEASURE_H
#define RUNNEL_BENCH_MEASURE_H

#include "contender.h"
#include "data.h"

enum {
    MAX_PEERS = 2,
    MAX_DEVICES = 6,
    MAX_CONTENDERS = MAX_PEERS + MAX_DEVICES,
    MAX_ROUNDS = 1000,
};

typedef struct contest {
    contender contenders[MAX_CONTENDERS]; /* the peers, then Runnel on each device */
    size_t peer_count, device_count;
    bool is_gpu;
    data_pool pool;
    bench_size size;
    size_t rounds;
    size_t runnel_local_size[2]; /* for kernels that leave it open; zero: Runnel chooses */
} contest;

typedef struct timings {
    double seconds[MAX_CONTENDERS];       /* NaN: failed or wrong; infinity: unable */
    size_t local_size[MAX_CONTENDERS][2]; /* zero: the contender chose */
} timings;

size_t contest_size(const contest *self);

/* Ends every worker. */
void contest_end(contest *self);

/* The time of a warm launch. Each peer gets the best of several local sizes. */
timings measure_launch(contest *self, size_t case_index);

/* From the start of a process to its first result at the small size, with an empty kernel cache
 * and with the cache that this run left. No worker may be running. */
void measure_start_up(contest *self, size_t case_index, timings *cold, timings *cached);

#endif
