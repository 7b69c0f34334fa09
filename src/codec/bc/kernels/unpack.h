/* Decodes a block of FORMAT: first its palettes, then any pixel. Every block is valid. Values
 * between two ends are rounded down, as Pillow, ImageMagick and libsquish do. */
#include "codec/bc/kernels/blocks.h"

uint3 expand_565(uint code) {
    uint3 codes = (uint3)(code >> 11 & 31, code >> 5 & 63, code & 31);
    return codes << (uint3)(3, 2, 3) | codes >> (uint3)(2, 4, 2);
}

uint pack_rgb(uint3 colour) {
    return colour.x | colour.y << 8 | colour.z << 16 | (FORMAT == BC1 ? 0xff000000 : 0);
}

/* Multiplying by 683 / 2048 divides by 3 in this range. Only BC1 has a mode with transparency. */
uint4 colour_palette(uint codes) {
    uint3 a = expand_565(codes), b = expand_565(codes >> 16);
    bool has_four = FORMAT != BC1 || (codes & 0xffff) > codes >> 16;
    return (uint4)(pack_rgb(a), pack_rgb(b),
                   pack_rgb(has_four ? (a + a + b) * 683 >> 11 : (a + b) >> 1),
                   has_four ? pack_rgb((a + b + b) * 683 >> 11) : 0);
}

uint colour_at(uint4 palette, uint indices, int i) {
    uint2 pair = indices & 2u << 2 * i ? palette.zw : palette.xy;
    return indices & 1u << 2 * i ? pair.y : pair.x;
}

/* A byte for each index. The factors divide by 7 and by 5. */
uint2 ramp_palette(uint ends) {
    const uint lowest = IS_SIGNED; /* -128 means -127 too */
    ends ^= IS_SIGNED ? 0x8080 : 0;
    bool has_eight = (ends & 255) > (ends >> 8 & 255);
    uint a = max(ends & 255, lowest), b = max(ends >> 8 & 255, lowest);
    uint factor = has_eight ? 9363 : 13108, step = (b - a) * factor;
    uint scaled = a * (has_eight ? 7 : 5) * factor;
    uint2 palette = (uint2)(a | b << 8, 0);
    UNROLLED_FOR (int k = 2; k < 8; k++) {
        scaled += step;
        uint value = k < 6 || has_eight ? scaled >> 16 : k == 6 ? lowest : 255;
        palette[k / 4] |= value << k % 4 * 8;
    }
    return palette;
}

uint ramp_at(uint2 palette, uint2 words, int i) {
    uint indices = i < 8 ? words.x >> 16 | words.y << 16 : words.y >> 8;
    uint index = indices >> (i & 7) * 3;
    return (index & 4 ? palette.y : palette.x) >> (index & 3) * 8 & 255;
}

typedef struct unpacked {
    block_words words;
    uint4 colours;
    uint2 ramps[2];
} unpacked;

unpacked unpack(block_words words) {
    return (unpacked){words,
                      colour_palette(words[vec_step(words) - 2]),
                      {ramp_palette(words.x), ramp_palette(words[vec_step(words) - 2])}};
}

/* Pixel i of 16, as RGBA. With IS_SIGNED, 128 stands for zero. */
uint pixel_at(const unpacked *block, int i) {
    const uint rest = IS_SIGNED ? 0xff808000 : 0xff000000;
    uint2 first = block->words.xy;
#if FORMAT == BC1
    return colour_at(block->colours, first.y, i);
#elif FORMAT == BC2
    uint nibble = (i < 8 ? first.x : first.y) >> (i & 7) * 4 & 15;
    return colour_at(block->colours, block->words.w, i) | nibble << 24 | nibble << 28;
#elif FORMAT == BC3
    return colour_at(block->colours, block->words.w, i) | ramp_at(block->ramps[0], first, i) << 24;
#elif FORMAT == BC4
    return ramp_at(block->ramps[0], first, i) | rest;
#else
    return ramp_at(block->ramps[0], first, i) | ramp_at(block->ramps[1], block->words.zw, i) << 8 |
           (rest & 0xffff0000);
#endif
}
