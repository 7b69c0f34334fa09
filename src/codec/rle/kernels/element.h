/* Elements of ELEMENT_BYTES bytes, which are compared and moved as bits. */
#pragma once

/* Without a C compiler one kernel serves all sizes, and its launch brings the size as an offset on
 * an axis that has no other use. An element then stays in memory. */
#ifndef ELEMENT_BYTES
#define ELEMENT_BYTES ((uint)get_global_offset(1))
#define IS_LOOSE
#define KNOWN_BYTES 0
#else
#define KNOWN_BYTES ELEMENT_BYTES
#endif

/* Memory is reached in the largest units, up to a word, that an element is made of, unless
 * elements may lie at any address. */
#ifdef IS_LOOSE
#define UNIT_BYTES 1
typedef uchar unit;
#elif ELEMENT_BYTES % 4 == 0
#define UNIT_BYTES 4
typedef uint unit;
#elif ELEMENT_BYTES % 2 == 0
#define UNIT_BYTES 2
typedef ushort unit;
#else
#define UNIT_BYTES 1
typedef uchar unit;
#endif
#define ELEMENT_UNITS (ELEMENT_BYTES / UNIT_BYTES)

/* A piece is 16 bytes: one access on a GPU, if the buffer is aligned. */
#define PIECE_UNITS (16 / UNIT_BYTES)

typedef struct element {
#if !KNOWN_BYTES
    global const unit *at;
#else
    unit at[ELEMENT_UNITS];
#endif
} element;

static uint4 load_piece(global const unit *from, ulong piece) {
#if UNIT_BYTES == 4
    return vload4(piece, from);
#elif UNIT_BYTES == 2
    return as_uint4(vload8(piece, from));
#else
    return as_uint4(vload16(piece, from));
#endif
}

static void store_piece(global unit *to, ulong piece, uint4 words) {
#if UNIT_BYTES == 4
    vstore4(words, piece, to);
#elif UNIT_BYTES == 2
    vstore8(as_ushort8(words), piece, to);
#else
    vstore16(as_uchar16(words), piece, to);
#endif
}

static unit unit_of(uint4 piece, uint index) {
    return piece[index * UNIT_BYTES / 4] >> index * UNIT_BYTES % 4 * 8;
}

static element load_element(global const unit *from, ulong index) {
    element e;
#if !KNOWN_BYTES
    e.at = from + index * ELEMENT_UNITS;
#elif KNOWN_BYTES == 16
    vstore4(vload4(index, from), 0, e.at);
#elif KNOWN_BYTES == 8
    vstore2(vload2(index, from), 0, e.at);
#else
#pragma unroll
    for (uint k = 0; k < ELEMENT_UNITS; k++)
        e.at[k] = from[index * ELEMENT_UNITS + k];
#endif
    return e;
}

static void store_element(global unit *to, ulong index, element e) {
#if KNOWN_BYTES == 16
    vstore4(vload4(0, e.at), index, to);
#elif KNOWN_BYTES == 8
    vstore2(vload2(0, e.at), index, to);
#else
#pragma unroll
    for (uint k = 0; k < ELEMENT_UNITS; k++)
        to[index * ELEMENT_UNITS + k] = e.at[k];
#endif
}

static bool differ(element a, element b) {
    unit bits = 0;
#pragma unroll
    for (uint k = 0; k < ELEMENT_UNITS; k++)
        bits |= a.at[k] ^ b.at[k];
    return bits != 0;
}
