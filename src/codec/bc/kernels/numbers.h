/* Small helpers that all the block kernels share. */
#pragma once

#define UNROLLED_FOR _Pragma("unroll") for
#define ROLLED_FOR _Pragma("nounroll") for

/* The values of QUALITY and FORMAT. */
#define DEFAULT 0
#define FAST 1
#define BEST 2
#define BC1 1
#define BC2 2
#define BC3 3
#define BC4 4
#define BC5 5

/* With IS_SIGNED the kernels flip these, so that 128 stands for zero. */
#define SIGN_BITS (IS_SIGNED ? 0x80808080 : 0)

/* Nothing here is ever NaN, which fmin() and fmax() take time to allow for. */
float lesser(float a, float b) {
    return a < b ? a : b;
}

float greater(float a, float b) {
    return a > b ? a : b;
}

float channel_of(uint pixel, int channel) {
    return (int)(pixel >> 8 * channel & 255);
}
