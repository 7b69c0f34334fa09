/* Filters with enough taps for the CPU to take their loads out of a few registers. Every buffer is
 * exactly as long as its accesses need. */
#include "twin.h"

#define FILTER(T, TAPS, STEP)                                                                      \
    kernel void filter_##T##_##TAPS##_##STEP(global uint *out, global const T *in) {               \
        int i = get_global_id(0);                                                                  \
        uint rising = 0, falling = 0;                                                              \
        _Pragma("unroll") for (int k = 0; k < TAPS; k++)                                           \
            rising += (uint)(in[i + STEP * k] * (k + 1));                                          \
        PUT(rising);                                                                               \
        _Pragma("unroll") for (int k = TAPS - 1; k >= 0; k--)                                      \
            falling = 3 * falling ^ (uint)in[i + STEP * k];                                        \
        PUT(falling);                                                                              \
    }                                                                                              \
    CASE(filter_##T##_##TAPS##_##STEP, "64 333", OUT(uint, 2 * n),                                 \
         IN(T, n + STEP * (TAPS - 1), .below = 127))

FILTER(uchar, 32, 4)
FILTER(short, 31, 1)
FILTER(uint, 17, 1)
FILTER(float, 24, 1)
FILTER(uint, 32, 5)
FILTER(ulong, 12, 1)

/* Loads on either side of a store must not share registers. */
kernel void filter_around_store(global uint *out, global uint *line) {
    int i = get_local_id(0);
    uint sum = 0;
    for (int round = 0; round < 2; round++) {
#pragma unroll
        for (int k = 0; k < 16; k++)
            sum = 3 * sum ^ line[i + k];
        barrier(CLK_GLOBAL_MEM_FENCE);
        line[i + 4] = sum;
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    PUT(sum);
}
CASE(filter_around_store, "64/64", OUT(uint, n), IN(uint, n + 15))
