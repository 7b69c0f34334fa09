/* Gives each block's squared error by channel. The top byte of the last word counts the pixels
 * whose colour is left out, because BC1 hides them both before and after. */
#include "codec/bc/kernels/pixels.h"
#include "codec/bc/kernels/unpack.h"

#define STORED_CHANNELS (FORMAT == BC4 ? 1 : FORMAT == BC5 ? 2 : 4)

kernel void compare(SOURCE_PARAMS, global const void *blocks, uint alpha_cutoff,
                    global uint4 *errors) {
    int2 block = (int2)(get_global_id(0), get_global_id(1)), left = source_size - 4 * block;
    size_t index = block_index(block, source_size);
    uint16 pixels = load_block(SOURCE_ARGS, block);
    unpacked parts = unpack(load_words(blocks, index));
    float4 squares = 0;
    uint hidden = 0;
    UNROLLED_FOR (int i = 0; i < 16; i++) {
        uint before = as_stored(pixels[i]), after = pixel_at(&parts, i);
        bool is_inside = i % 4 < left.x && i / 4 < left.y;
        if (FORMAT == BC1 && before < alpha_cutoff << 24 && after == 0) {
            after = before & 0xffffff;
            hidden += is_inside;
        }
        after = is_inside ? after : before;
        UNROLLED_FOR (int c = 0; c < STORED_CHANNELS; c++) {
            float missed = channel_of(after, c) - channel_of(before, c);
            squares[c] += missed * missed;
        }
    }
    errors[index] = as_uint4(convert_int4(squares)) | (uint4)(0, 0, 0, hidden << 24);
}
