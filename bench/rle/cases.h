/* The runs that Runnel and its GPU peers are timed on. Both C and CUDA read this file. */
#ifndef RUNNEL_BENCH_RLE_CASES_H
#define RUNNEL_BENCH_RLE_CASES_H

#include <stdint.h>
#include <string.h>

static const uint32_t mean_lengths[] = {4, 32, 1024};

static inline uint32_t scramble(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x7feb352dU;
    bits = (bits ^ bits >> 15) * 0x846ca68bU;
    return bits ^ bits >> 16;
}

/* Lengths are spread evenly around the mean, and neighbours differ. Both arrays have room for
 * `elements` runs, and `values` starts as zeros. Gives the number of runs. */
static inline size_t make_runs(size_t elements, uint32_t mean, size_t element_bytes,
                               unsigned char *values, uint32_t *counts) {
    uint32_t runs = 0, value = 0;
    for (size_t left = elements; left; left -= counts[runs++]) {
        const uint32_t length = 1 + scramble(2 * runs + 1) % (2 * mean - 1);
        counts[runs] = length < left ? length : (uint32_t)left;
        value += 1 + scramble(2 * runs) % 200;
        for (size_t k = 0; k < element_bytes && k < sizeof value; k++)
            values[runs * element_bytes + k] = (unsigned char)(value >> 8 * k);
    }
    return runs;
}

#endif
