/* Fills and copies for an item that works alone. A short one is a few wide stores without a branch,
 * whose excess the item overwrites next. */
#pragma once
#include "codec/rle/kernels/element.h"

#define WORD_ELEMENTS (8 / ELEMENT_BYTES)
#define BURST_WORDS (KNOWN_BYTES == 1 ? 2 : 4)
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

static void store_word(global unit *output, size_t at, ulong word) {
    ((global loose_word *)(output + at * ELEMENT_UNITS))->bits = word;
}

/* Fills from `at` to `stop`, and may write anything from there to `limit`. */
static void fill(global unit *output, uint at, uint stop, uint limit, element value) {
    ulong word = WORD_ELEMENTS ? word_full_of(value) : 0;
    if (WORD_ELEMENTS && stop + BURST_ROOM <= limit) {
        do {
#pragma unroll
            for (uint k = 0; k < BURST_WORDS; k++)
                store_word(output, (size_t)at + k * WORD_ELEMENTS, word);
            at += BURST_WORDS * WORD_ELEMENTS;
        } while (at < stop);
        return;
    }
    for (; WORD_ELEMENTS && at < stop && (limit - at) * ELEMENT_BYTES >= 8; at += WORD_ELEMENTS)
        store_word(output, at, word);
    for (; at < stop; at++)
        store_element(output, at, value);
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
