/* What sorts, searches and histograms share. */
#ifndef RUNNEL_ALGO_SORT_COMMON_H
#define RUNNEL_ALGO_SORT_COMMON_H

#include "algo/call.h"

/* The local memory that a kernel may declare. */
static inline uint64_t sort_local_bytes(const algo_call *call) {
    return least(call->info->max_local_bytes, 48 << 10);
}

/* The largest group of up to `wanted` items, a power of two, that the device can run. */
static inline uint32_t sort_group_items(const algo_call *call, uint32_t wanted) {
    while (wanted > call->info->max_group_items)
        wanted /= 2;
    return wanted;
}

/* Defines the order that the call's descriptor asks for; see kernels/order.h. */
void sort_define_order(algo_call *call);

/* Fails unless the output has integers, which can hold the length of `counted` if that is given. */
void sort_require_counter(algo_call *call, const algo_target *target, const algo_chain *counted);

static inline bool sort_is_unsigned(rn_scalar scalar) {
    return scalar == RN_U8 || scalar == RN_U16 || scalar == RN_U32 || scalar == RN_U64;
}

#endif
