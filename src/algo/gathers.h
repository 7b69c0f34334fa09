/* The schedule for devices without compute, on which each item writes only its own element. */
#ifndef RUNNEL_ALGO_GATHERS_H
#define RUNNEL_ALGO_GATHERS_H

#include "algo/fold.h"
#include "algo/scan.h"

/* `results` are one or two buffers, of which any may be null. */
void gathers_reduce(algo_call *call, const char *file, const algo_chain *in, fold_state state,
                    const rn_arg *results, size_t result_count);

void gathers_reduce_segments(algo_call *call, const algo_chain *in, fold_state state, rn_buffer *to,
                             uint64_t count);

void gathers_scan(algo_call *call, const scan_job *job, fold_state state, scan_summary summary);

#endif
