/* Decoding with stream kernels that only gather, which is what fragment mode can run. Checks give
 * each row, mask, block or run a verdict, and the least of those is the call's. */
#ifndef RUNNEL_CODEC_RLE_GATHERS_H
#define RUNNEL_CODEC_RLE_GATHERS_H

#include "codec/rle/call.h"

/* Whether this call decodes that way. If so, its launches take that mode. */
bool rle_wants_gathers(rle_call *call, rn_mode mode);

/* A view of `memory`, or of new scratch if that is null or empty. An extent of zero counts as 1. */
rn_buffer *rle_stream(rle_call *call, rn_buffer *memory, rn_buffer_desc shape);
#define RLE_STREAM(call, memory, ...) rle_stream(call, memory, (rn_buffer_desc){__VA_ARGS__})
#define RLE_DRAW(call, file, kernel, ...)                                                          \
    RLE_LAUNCH(call, RLE_KERNELS file, kernel, (rn_launch_desc){0}, __VA_ARGS__)

/* Each element's sum with those before it, which saturates if `to` has 64 bits. */
void rle_sum_through(rle_call *call, rn_buffer *from, rn_buffer *to);

/* Writes the report, and gives the least verdict. The last of `sizes`, which may be null, is the
 * output's size. */
rn_buffer *rle_conclude(rle_call *call, rn_buffer *verdicts, rn_buffer *sizes, uint64_t capacity);

#endif
