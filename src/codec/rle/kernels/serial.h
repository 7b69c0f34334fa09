/* Fills and copies for an item that works alone. A short one is a few wide stores without a branch,
 * whose excess the item overwrites next. */
#pragma once
#include "codec/rle/kernels/element.h"

#define WORD_ELEMENTS (8 / ELEMENT_BYTES)
#define BURST_WORDS (ELEMENT_BYTES == 1 ? 2 : 4)
#define BURST_ROOM (BURST_WORDS * WORD_ELEMENTS + 1) /* in elements */

typedef struct __attribute__((packed)) loose_word {
    ulong bits;
} loose_word;

static ulong word_full_of(element value) {
    ulong bits = 0, copies = 0;
#pragma unroll
    for (uint k = 0; k < ELEMENT_UNITS; k++)
        bits |= (ulong)value.at[k] << k * UNIT_BYTES * 8;
#pragma unroll
    for (uint k = 0; k < WORD_ELEMENTS; k++)
        copies |= 1ul << k * ELEMENT_BYTES * 8;
    return bits * copies;
}

/* Fills from `at` to `stop`, and may write anything from there to `limit`. */
static void fill(global unit *output, uint at, uint stop, uint limit, element value) {
    if (WORD_ELEMENTS == 0 || stop + BURST_ROOM > limit) {
        for (; at < stop; at++)
            store_element(output, at, value);
        return;
    }
    ulong word = word_full_of(value);
    do {
        global unit *to = output + (size_t)at * ELEMENT_UNITS;
#pragma unroll
        for (uint k = 0; k < BURST_WORDS; k++)
            ((global loose_word *)(to + k * WORD_ELEMENTS * ELEMENT_UNITS))->bits = word;
        at += BURST_WORDS * WORD_ELEMENTS;
    } while (at < stop);
}

/* Copies `bytes`, and may copy more, up to `limit`. */
static void copy(global const uchar *from, uint bytes, uint limit, global uchar *to) {
    uint at = 0;
    for (uint end = min(bytes, sub_sat(limit, 15u)); at < end; at += 16) {
        ulong low = ((global const loose_word *)(from + at))[0].bits;
        ulong high = ((global const loose_word *)(from + at))[1].bits;
        ((global loose_word *)(to + at))[0].bits = low;
        ((global loose_word *)(to + at))[1].bits = high;
    }
    for (; at < bytes; at++)
        to[at] = from[at];
}
