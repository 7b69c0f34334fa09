/* The one pass behind every algorithm whose stores depend on what came before. kernels/scan.h has
 * the table of them. */
#ifndef RUNNEL_ALGO_SCAN_H
#define RUNNEL_ALGO_SCAN_H

#include "algo/call.h"

typedef struct scan_job {
    const algo_chain *in;
    const algo_chain *keys; /* null, or whose runs are marked; it may be `in` */
    const algo_target *to;
    const algo_target *second; /* null, or the keys of the runs, or a partition's rest */
    bool folds, compacts, splits;
} scan_job;

/* Where a job's single results go. Each may be null. */
typedef struct scan_summary {
    rn_buffer *count, *rest_count, *total;
} scan_summary;

/* Adds the descriptor's `count` and `total` as outputs, and queues the job. */
void scan_run(algo_call *call, const scan_job *job);

/* Stores the values that pass the input's filters. */
void scan_select(algo_call *call, const algo_chain *in, const rn_output *to);

#endif
