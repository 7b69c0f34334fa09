/* Select, partition and unique. */
#include "algo/select.h"

void algo_select(algo_call *call, const algo_chain *in, const rn_output *to) {
    (void)in;
    (void)to;
    algo_try(call, ERROR_SET(RN_ERROR_UNSUPPORTED, "filters are not there yet"));
}
