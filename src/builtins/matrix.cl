/* sub_group_matrix_mad(): c + a b, for tiles of 16 x 16 in row-major memory. Item `lane` of 32 holds
 * four columns of c from lane % 4 * 4, in row lane / 4 and in the row eight below.
 *
 * Ordinary code needs nothing from other items. The hardware takes 16 x 8 tiles of b and c, in which
 * an item holds two columns; giving it the even columns and then the odd ones makes those four. */
//@ matrix_mad
#include "device.h"

/* The target's own: mma.m16n8k16 in NVIDIA's PTX, with its layout of the operands. */
float4 matrix_step_f16(uint a0, uint a1, uint a2, uint a3, uint b0, uint b1, float4 c);
int4 matrix_step_i8(uint a0, uint a1, uint b, int4 c);

#define WORD(space, elements) (*(const space uint *)(elements))

static uint even_halves(uint first, uint second) {
    return (first & 0xffff) | second << 16;
}

static uint odd_halves(uint first, uint second) {
    return first >> 16 | (second & 0xffff0000);
}

/* One byte of each word, from bit `shift`. */
static uint column_of(uint4 words, uint shift) {
    uint4 bytes = words >> shift & 255;
    return bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24;
}

#define IN_ORDINARY_CODE(Four)                                                                     \
    a += row * a_pitch, b += 4 * part;                                                             \
    for (int k = 0; k < 16; k++) {                                                                 \
        Four across = convert_##Four(vload4(0, b + k * b_pitch));                                  \
        c.lo += (Four)a[k] * across;                                                               \
        c.hi += (Four)a[8 * a_pitch + k] * across;                                                 \
    }                                                                                              \
    return c;

#define FUNCTIONS(A, B)                                                                            \
    float8 matrix_mad_f16_##A##_##B(const A half *a, int a_pitch, const B half *b, int b_pitch,    \
                                    float8 c, int lane) {                                          \
        int row = lane >> 2, part = lane & 3;                                                      \
        if (!(device_extras() & DEVICE_MULTIPLIES_MATRICES)) {                                     \
            IN_ORDINARY_CODE(float4)                                                               \
        }                                                                                          \
        bool by_rows = device_extras() & DEVICE_HOLDS_MATRICES_BY_ROWS;                            \
        int next = by_rows ? 2 : b_pitch;                                                          \
        a += row * a_pitch + 2 * part;                                                             \
        b += by_rows ? row * b_pitch + 4 * part : 2 * part * b_pitch + 2 * row;                    \
        uint4 x = (uint4)(WORD(A, a), WORD(A, a + 8 * a_pitch), WORD(A, a + 8),                    \
                          WORD(A, a + 8 * a_pitch + 8));                                           \
        uint4 y = (uint4)(WORD(B, b), WORD(B, b + next), WORD(B, b + 8 * b_pitch),                 \
                          WORD(B, b + 8 * b_pitch + next));                                        \
        c.even = matrix_step_f16(x.x, x.y, x.z, x.w, even_halves(y.x, y.y), even_halves(y.z, y.w), \
                                 c.even);                                                          \
        c.odd =                                                                                    \
            matrix_step_f16(x.x, x.y, x.z, x.w, odd_halves(y.x, y.y), odd_halves(y.z, y.w), c.odd); \
        return c;                                                                                  \
    }                                                                                              \
    int8 matrix_mad_i8_##A##_##B(const A char *a, int a_pitch, const B char *b, int b_pitch,       \
                                 int8 c, int lane) {                                               \
        int row = lane >> 2, part = lane & 3;                                                      \
        if (!(device_extras() & DEVICE_MULTIPLIES_MATRICES)) {                                     \
            IN_ORDINARY_CODE(int4)                                                                 \
        }                                                                                          \
        a += row * a_pitch + 4 * part, b += 4 * part * b_pitch + (row >> 1) * 4;                   \
        uint2 x = (uint2)(WORD(A, a), WORD(A, a + 8 * a_pitch));                                   \
        uint4 y = (uint4)(WORD(B, b), WORD(B, b + b_pitch), WORD(B, b + 2 * b_pitch),              \
                          WORD(B, b + 3 * b_pitch)) >> (row & 1) * 16;                             \
        c.even = matrix_step_i8(x.x, x.y, column_of(y, 0), c.even);                                \
        c.odd = matrix_step_i8(x.x, x.y, column_of(y, 8), c.odd);                                  \
        return c;                                                                                  \
    }
FUNCTIONS(global, global)
FUNCTIONS(global, local)
FUNCTIONS(local, global)
FUNCTIONS(local, local)
