/* Reads and writes the words of blocks of FORMAT, at any address. */
#pragma once
#include "codec/bc/kernels/numbers.h"

size_t block_index(int2 block, int2 image_size) {
    return (size_t)block.y * ((image_size.x + 3) >> 2) + block.x;
}

#if FORMAT == BC1 || FORMAT == BC4
typedef uint2 block_words;

block_words load_words(global const void *blocks, size_t index) {
    return as_uint2(vload8(index, (global const uchar *)blocks));
}

void store_words(global void *blocks, size_t index, block_words words) {
    vstore8(as_uchar8(words), index, (global uchar *)blocks);
}
#else
typedef uint4 block_words;

block_words load_words(global const void *blocks, size_t index) {
    return as_uint4(vload16(index, (global const uchar *)blocks));
}

void store_words(global void *blocks, size_t index, block_words words) {
    vstore16(as_uchar16(words), index, (global uchar *)blocks);
}
#endif
