/* The pool of shared memory: makes a case's inputs, and compares contenders' outputs. */
#ifndef RUNNEL_BENCH_DATA_H
#define RUNNEL_BENCH_DATA_H

#include "protocol.h"

typedef struct data_pool {
    unsigned char *areas[AREA_COUNT];
} data_pool;

/* Has room for any case of up to this size, as POOL_FD, and lasts as long as the process. */
data_pool data_pool_create(bench_size size);

/* The same bytes on every run. */
void data_generate(const data_pool *pool, const bench_plan *plan);

/* Whether the reference run changed every output. If not, says so on standard error. */
bool data_reference_is_written(const data_pool *pool, const bench_plan *plan);

/* Whether the result is the reference, within the case's tolerance. If not, shows the first
 * difference on standard error. */
bool data_result_agrees(const data_pool *pool, const bench_plan *plan, const char *contender);

#endif
