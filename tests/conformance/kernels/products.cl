/* Sums of products of narrow values, which devices have dot products for. */
#include "twin.h"

/* Whole words, words in part, and windows that slide across words. */
#define PRODUCTS(X, Y)                                                                             \
    kernel void products_##X##_##Y(global uint *out, global const X *x, global const Y *y) {       \
        int i = get_global_id(0);                                                                  \
        uint whole = 0, part = 7, sliding = 0, backwards = 0;                                      \
        for (int k = 0; k < 8; k++)                                                                \
            whole += x[8 * i + k] * y[8 * i + k];                                                  \
        for (int k = 0; k < 7; k++)                                                                \
            part += y[8 * i + k] * x[8 * i + k] + k * x[8 * i + k];                                \
        for (int k = 0; k < 6; k++)                                                                \
            sliding += x[i + k] * y[k];                                                            \
        for (int k = 0; k < 4; k++)                                                                \
            backwards += x[4 * i + k] * y[3 - k] - y[k] * x[4 * i] + y[k] * y[k];                  \
        PUT(whole), PUT(part), PUT(sliding), PUT(backwards);                                       \
    }                                                                                              \
    CASE(products_##X##_##Y, "128 77", OUT(uint, 4 * n), IN(X, 8 * n), IN(Y, 8 * n))

PRODUCTS(uchar, uchar)
PRODUCTS(uchar, char)
PRODUCTS(char, uchar)
PRODUCTS(char, char)
PRODUCTS(short, char)
PRODUCTS(short, uchar)
PRODUCTS(ushort, char)

#define BYTE(word, k) ((signed char)((word) >> 8 * (k)))
#define NIBBLE(word, k) ((int)((word) << (28 - 4 * (k))) >> 28)
#define FLIPPED(word, k) ((int)((((word) >> 4 * (k)) & 15) ^ 8) - 8)

kernel void long_sums(global int *out, global const uint *x, global const uint *y) {
    int i = get_global_id(0), products = 0, weighted = 0;
#pragma unroll
    for (int k = 0; k < 33; k++) {
        uint a = x[i + k], b = y[k];
        for (int j = 0; j < 4; j++)
            products += BYTE(a, j) * BYTE(b, j);
        for (int j = 0; j < 3; j++)
            weighted += BYTE(a, j) * (9 * k + j - 100);
    }
    PUT(products), PUT(weighted);
}
CASE(long_sums, "64", OUT(int, 2 * n), IN(uint, n + 33), IN(uint, n + 33))

/* Each starts where a wider field would. CUDA 13.0's compiler takes it for that one. */
kernel void signed_fields(global int *out, global const uint *in) {
    int i = get_global_id(0), in_loop = 0;
    uint a = in[i], b = in[i + 1], c = in[i + 2], d = in[i + 3];
    PUT(29 * BYTE(a, 0) + 5 * BYTE(a, 2));
    PUT(29 * NIBBLE(b, 0) + 5 * NIBBLE(b, 4));
    PUT(29 * FLIPPED(c, 0) + 5 * FLIPPED(c, 4));
    PUT(7 * FLIPPED(d, 0) + 11 * ((int)d >> 16));
    PUT((short)(13 * BYTE(b, 0) + 3 * BYTE(b, 2)));
    PUT((int)((19 * (long)BYTE(c, 0) + 23 * (long)BYTE(c, 2)) >> 3));
    PUT(BYTE(d, 0) + BYTE(d, 0) + BYTE(d, 0) + 4 * BYTE(d, 2) + BYTE(d, 2));
    PUT(NIBBLE(a, 0) * BYTE(d, 0) + NIBBLE(a, 2) * BYTE(d, 1) + NIBBLE(a, 4) * BYTE(d, 2) +
        NIBBLE(a, 6) * BYTE(d, 3));
    for (int k = 0; k < 4; k++)
        in_loop += NIBBLE(c, 2 * k) * (2 * k + 3);
    PUT(in_loop);
}
CASE(signed_fields, "128", OUT(int, 9 * n), IN(uint, n + 3))
