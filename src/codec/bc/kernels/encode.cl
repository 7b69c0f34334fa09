/* Encodes one block for each work-item, in FORMAT at QUALITY. */
#include "codec/bc/kernels/blocks.h"
#include "codec/bc/kernels/colour.h"
#include "codec/bc/kernels/pixels.h"
#include "codec/bc/kernels/ramp.h"

/* BC2's alpha: the nearest multiple of 17. */
uint2 encode_nibbles(uint16 pixels) {
    uint2 nibbles = 0;
    UNROLLED_FOR (int i = 0; i < 16; i++)
        nibbles[i / 8] |= ((pixels[i] >> 24) * 15 + 135) >> 8 << i % 8 * 4;
    return nibbles;
}

block_words encode_block(uint16 pixels, uint alpha_cutoff) {
#if FORMAT == BC1
    return encode_colours(pixels, alpha_cutoff);
#elif FORMAT == BC2
    return (uint4)(encode_nibbles(pixels), encode_colours(pixels, 0));
#elif FORMAT == BC3
    return (uint4)(encode_ramp(pixels, 3), encode_colours(pixels, 0));
#elif FORMAT == BC4
    return encode_ramp(pixels, 0);
#else
    return (uint4)(encode_ramp(pixels, 0), encode_ramp(pixels, 1));
#endif
}

kernel void encode(SOURCE_PARAMS, global void *blocks, ulong first_block, uint alpha_cutoff) {
    int2 block = (int2)(get_global_id(0), get_global_id(1));
    uint16 pixels = load_block(SOURCE_ARGS, block);
    UNROLLED_FOR (int i = 0; i < 16; i++)
        pixels[i] = as_stored(pixels[i]);
    store_words(blocks, first_block + block_index(block, source_size),
                encode_block(pixels, alpha_cutoff));
}
