/* PackBits and TGA packets: a header byte, then one element to repeat or several to copy. Rows are
 * cut into pieces, so that a long one gives work to many items. */
#pragma once
#define IS_LOOSE
#include "codec/rle/kernels/report.h"
#include "codec/rle/kernels/serial.h"

#define PACKET_ELEMENTS 128
#define MAX_PACKET_BYTES (1 + PACKET_ELEMENTS * ELEMENT_BYTES)

typedef struct packet {
    uint elements, bytes; /* PackBits has a filler, of one byte and no elements */
    bool is_run;
} packet;

static packet packet_of(uint header) {
    bool is_run = header >= 128;
    if (!IS_TGA && header == 128)
        return (packet){0, 1, false};
    uint elements = IS_TGA || !is_run ? header % 128 + 1 : 257 - header;
    return (packet){elements, 1 + (is_run ? 1 : elements) * ELEMENT_BYTES, is_run};
}

static uchar header_of(uint elements, bool is_run) {
    return !is_run ? elements - 1 : IS_TGA ? 127 + elements : 257 - elements;
}

#include "codec/rle/kernels/packet_rows.h"

static ulong elements_of_row(packet_rows rows, ulong row) {
    return min(rows.row_elements, rows.element_count - row * rows.row_elements);
}

/* Kernels in which each item walks by itself have groups of WALKERS. A CPU takes one, which makes
 * the walk scalar code. */
#define WALKER_KERNEL kernel __attribute__((reqd_work_group_size(WALKERS, 1, 1)))

static ulong own_walker(void) {
    return get_group_id(0) * WALKERS + (WALKERS > 1 ? get_local_id(0) : 0);
}

/* In other kernels the LANES items along x share a piece. A CPU takes one. */
#define PIECE_KERNEL kernel __attribute__((reqd_work_group_size(LANES, GROUP_PIECES, 1)))

static ulong own_piece(void) {
    return get_group_id(0) * GROUP_PIECES + get_local_id(1);
}

/* As copy(), for those items. */
static void copy_together(global const uchar *from, uint bytes, uint limit, global uchar *to) {
    if (LANES == 1)
        copy(from, bytes, limit, to);
    else
        for (uint at = get_local_id(0); at < bytes; at += LANES)
            to[at] = from[at];
}
