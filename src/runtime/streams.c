/* The rules that keep a stream kernel inside its arguments: one shape, and no overlap but an
 * output that is exactly an input. */
#include "runtime/kernel.h"

#include <stdio.h>
#include <string.h>

typedef struct stream_shape {
    const char *name;
    size_t count;
    const rn_buffer_info *info; /* null for plain bytes, which fit any shape of their count */
} stream_shape;

typedef struct shape_text {
    char text[RN_MAX_RANK * 21];
} shape_text;

static bool is_stream(const rn_param_info *param) {
    return param->kind == RN_PARAM_STREAM_IN || param->kind == RN_PARAM_STREAM_OUT;
}

/* Slowest axis first, as arrays are written. */
static shape_text describe(const stream_shape *shape) {
    shape_text out = {""};
    for (uint32_t axis = shape->info ? shape->info->rank : 1; axis--;) {
        const size_t length = strlen(out.text);
        snprintf(out.text + length, sizeof out.text - length, "%zu%s",
                 shape->info ? shape->info->extent[axis] : shape->count, axis ? "x" : "");
    }
    return out;
}

static rn_status find_shape(const rn_param_info *param, const rn_buffer_info *info,
                            stream_shape *shape) {
    *shape = (stream_shape){param->name, info->element_count, info};
    const bool is_plain = info->scalar == RN_UNTYPED && info->element_bytes == 1;
    if (!is_plain)
        return RN_OK;
    REQUIRE(param->element_bytes && info->size_bytes % param->element_bytes == 0,
            "stream %s has elements of %u bytes, but got a buffer of %zu bytes", param->name,
            param->element_bytes, info->size_bytes);
    *shape = (stream_shape){param->name, info->size_bytes / param->element_bytes, NULL};
    return RN_OK;
}

static rn_status check_same_shape(const stream_shape *a, const stream_shape *b) {
    const bool is_same = a->info && b->info
                             ? memcmp(a->info->extent, b->info->extent, sizeof a->info->extent) == 0
                             : a->count == b->count;
    REQUIRE(is_same,
            "stream %s has shape %s, but %s has %s; streams of differing shapes are not supported",
            a->name, describe(a).text, b->name, describe(b).text);
    return RN_OK;
}

static rn_status check_output(const rn_kernel *kernel, const rn_arg *args, uint32_t output) {
    const reach own = argument_reach(&args[output]);
    for (uint32_t i = 0; i < kernel->info.param_count; i++) {
        const reach other = argument_reach(&args[i]);
        const bool is_in_place = kernel->params[i].kind == RN_PARAM_STREAM_IN &&
                                 own.address == other.address && own.size_bytes == other.size_bytes;
        REQUIRE(i == output || !reaches_overlap(own, other) || is_in_place,
                "output %s overlaps %s; an output may only be exactly the same range as an input "
                "stream",
                kernel->params[output].name, kernel->params[i].name);
    }
    return RN_OK;
}

rn_status streams_check(const rn_kernel *kernel, const rn_arg *args, launch_state *state) {
    stream_shape common = {0};
    for (uint32_t i = 0; i < kernel->info.param_count; i++) {
        const rn_param_info *param = &kernel->params[i];
        if (!is_stream(param))
            continue;
        stream_shape shape;
        TRY(find_shape(param, &args[i].as.buffer->info, &shape));
        if (common.name)
            TRY(check_same_shape(&common, &shape));
        if (!common.info)
            common = shape;
        if (param->kind == RN_PARAM_STREAM_OUT)
            TRY(check_output(kernel, args, i));
    }
    state->stream_count = common.count;
    return RN_OK;
}
