/* What reductions and scans share on the host: the state of kernels/fold.h, the shape of a group,
 * and the launches of kernels/totals.h. */
#ifndef RUNNEL_ALGO_FOLD_H
#define RUNNEL_ALGO_FOLD_H

#include "algo/call.h"

typedef struct fold_state {
    uint32_t size_bytes; /* at least */
    bool commutes;
} fold_state;

typedef struct fold_layout {
    uint32_t group_items, lanes, rows;
    uint32_t step; /* the elements that a group takes at a time */
} fold_layout;

/* The input in spans, one for each group. */
typedef struct fold_spans {
    uint64_t length, count;
} fold_spans;

bool fold_has_built_in(const algo_call *call, algo_type type);

/* A state that folds in the type of `to`, if there is one, and may count marks. */
fold_state fold_define_state(algo_call *call, const algo_target *to, bool counts);

/* The size of a value of this size with a position, or a flag, or both. */
uint32_t fold_state_bytes(const algo_call *call, uint32_t value_bytes, bool has_index,
                          bool has_flag);

/* The call's schedule, unless the state is too large for it. */
algo_schedule fold_schedule(const algo_call *call, fold_state state);

/* `element_bytes` is the widest that is read or written. */
fold_layout fold_define_layout(algo_call *call, fold_state state, algo_shape shape,
                               uint32_t element_bytes);

fold_spans fold_divide(const algo_call *call, fold_state state, fold_layout layout, uint64_t count);

/* Queues rn_totals and, for several spans, rn_spine. `args` has two free places and then
 * RN_OUTPUT_PARAMS. */
void fold_launch(algo_call *call, const char *file, fold_layout layout, fold_spans spans,
                 rn_buffer *states, rn_arg *args, size_t arg_count);

#endif
