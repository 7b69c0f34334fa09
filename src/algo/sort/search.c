/* Binary searches, one work-item for each needle. */
#include "algo/sort/common.h"

enum {
    LEAST_STRIDE = 16,
    USUAL_CACHE_BYTES = 32 << 20,
    CACHE_SHARE = 4, /* the samples take at most this part of it */
};

static const char file[] = "algo/sort/kernels/search.cl";

/* How far apart the samples of a long sequence are; zero if there are too few needles for those to
 * pay. */
static uint64_t choose_stride(const algo_call *call, const algo_chain *among,
                              const algo_chain *in) {
    const uint64_t cache_bytes =
        call->info->cache_bytes ? call->info->cache_bytes : USUAL_CACHE_BYTES;
    const uint64_t most_samples = cache_bytes / CACHE_SHARE / among->type.size_bytes + 1;
    if (call->schedule == ALGO_GATHERS || call->tuning->is_general || !among->buffer ||
        among->has_maps || among->bound < most_samples)
        return 0;
    uint64_t stride = LEAST_STRIDE;
    while (among->bound / stride > most_samples)
        stride *= 2;
    return in->bound >= among->bound / stride ? stride : 0;
}

static void search_by_samples(algo_call *call, const algo_chain *among, const algo_chain *in,
                              const algo_target *out, uint64_t stride) {
    const uint64_t count = among->bound / stride;
    rn_buffer *samples = algo_scratch(call, count * among->type.size_bytes);
    algo_define(call, "RN_STRIDE", stride);
    algo_define(call, "RN_IS_LIMITED", in->is_limited);
    algo_launch(call, file, "rn_sample", (algo_grid){count, 0}, ALGO_ARGS(samples));
    algo_launch(call, file, "rn_search", (algo_grid){in->bound, 0},
                ALGO_ARGS(out->buffer, samples));
}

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
    const uint64_t stride = choose_stride(&call, among, in);
    if (stride)
        search_by_samples(&call, among, in, out, stride);
    else
        algo_launch_like(&call, file, "rn_search", in, out);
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
