/* A short cut for the commonest launch of a stream kernel, whole buffers of one shape, which halves
 * its cost. It reports nothing: whatever is not plain takes the long way, and is checked there. */
#include "runtime/streams.h"

#include <string.h>

static bool is_apart_or_in_place(const kernel_signature *signature, const rn_arg *args,
                                 uint32_t output) {
    const reach own = argument_reach(&args[output]);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const reach other = argument_reach(&args[i]);
        const bool is_in_place = signature->params[i].role == KERNEL_STREAM_IN &&
                                 own.address == other.address && own.size_bytes == other.size_bytes;
        if (i != output && !is_in_place && reaches_overlap(own, other))
            return false;
    }
    return true;
}

size_t stream_plain_count(const rn_kernel *kernel, const rn_arg *args, bool is_disjoint) {
    const kernel_signature *signature = kernel->signature;
    const rn_buffer_info *first = NULL;
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const kernel_param *param = &signature->params[i];
        if (!kernel_is_stream(param))
            continue;
        const rn_buffer_info *info = &args[i].as.buffer->info;
        first = first ? first : info;
        if (args[i].part || info->element_bytes != param->element.size_bytes ||
            memcmp(info->extent, first->extent, sizeof info->extent) != 0 ||
            !(is_disjoint || param->is_const || is_apart_or_in_place(signature, args, i)))
            return 0;
    }
    return first ? first->element_count : 0;
}
