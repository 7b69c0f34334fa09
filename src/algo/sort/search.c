/* Binary searches, one work-item for each needle. */
#include "algo/sort/common.h"

static rn_status search(const char *name, const char *mode, const rn_input *sorted,
                        const rn_input *needles, const rn_output *to, const rn_algo_desc *desc,
                        bool gives_positions) {
    algo_call call;
    algo_begin(&call, name, algo_device_of(sorted), desc);
    const algo_chain *among = algo_read(&call, "sorted", sorted);
    const algo_chain *in = algo_read(&call, "needles", needles);
    algo_refuse_filters(&call, among);
    algo_refuse_filters(&call, in);
    const algo_target *out =
        algo_write(&call, "to", to, (algo_need){.like = in, .allows_in_place = true});
    sort_require_counter(&call, out, gives_positions ? among : NULL);
    sort_define_order(&call);
    algo_define(&call, mode, 1);
    algo_launch_like(&call, "algo/sort/kernels/search.cl", "rn_search", in, out);
    return algo_end(&call);
}

rn_status rn_lower_bound(rn_input sorted, rn_input needles, rn_output positions,
                         const rn_algo_desc *desc) {
    return search("rn_lower_bound", "RN_FINDS_LOWER", &sorted, &needles, &positions, desc, true);
}

rn_status rn_upper_bound(rn_input sorted, rn_input needles, rn_output positions,
                         const rn_algo_desc *desc) {
    return search("rn_upper_bound", "RN_FINDS_UPPER", &sorted, &needles, &positions, desc, true);
}

rn_status rn_contains(rn_input sorted, rn_input needles, rn_output found,
                      const rn_algo_desc *desc) {
    return search("rn_contains", "RN_FINDS_EQUAL", &sorted, &needles, &found, desc, false);
}
