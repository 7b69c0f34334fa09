/* What the schedules of a scan share. The state's parts decide the algorithm:
 *
 *     RN_FOLDS  RN_COMPACTS  RN_KEYS
 *        1           0         no      scan
 *        1           0         yes     scan by key
 *        1           1         no      scan of what passes the filters
 *        1           1         yes     reduce by key
 *        0           1         no      select, or with RN_SPLITS partition
 *        0           1         yes     unique */
#pragma once
#include "algo/kernels/fold.h"

#ifdef RN_HAS_RUN_KEYS
typedef rn_run_keys_type rn_second_type;
#elif defined(RN_HAS_REST)
typedef rn_rest_type rn_second_type;
#else
typedef rn_to_type rn_second_type;
#endif

#if RN_FOLDS
/* A scan's element, given the state before it and its own. */
static rn_to_type rn_scanned(rn_inputs c, rn_state before, rn_state own) {
#if RN_IS_EXCLUSIVE
    rn_state mark = rn_none();
#if RN_RESTARTS
    mark.count = own.count;
#endif
    return rn_result(c, RN_RESTARTS ? rn_join(c, before, mark) : before);
#else
    return rn_result(c, rn_join(c, before, own));
#endif
}
#endif
