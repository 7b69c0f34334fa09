/* A row's bytes as the table gives them, the chunks that they are cut into, and the rules that a
 * walk through them must keep. */
#pragma once
#include "codec/rle/kernels/packets.h"

#define SPARE_FILLERS 128

typedef struct row_bytes {
    ulong begin, end;
    ulong reach; /* the elements that its packets must hold, skipped ones included */
    uint skip;
    uint may_overrun;   /* its last packet may go on into the next row */
    rle_fault shortage; /* what it means to run out of bytes */
} row_bytes;

/* A row with invalid offsets has no bytes. No row has more than its elements can account for, so
 * the output's size bounds the work. */
static row_bytes row_from(packet_rows rows, ulong index, ulong begin, ulong end, bool has_skips,
                          uint skip) {
    row_bytes row = {begin,
                     end,
                     skip + elements_of_row(rows, index),
                     skip,
                     has_skips && index + 1 < rows.row_count,
                     RLE_FAULT_TRUNCATED};
    ulong most = row.reach * (ELEMENT_BYTES + 2) + SPARE_FILLERS + MAX_PACKET_BYTES;
    if (begin > end || end > rows.packet_bytes) {
        row.begin = row.end = 0;
        row.shortage = RLE_FAULT_OFFSET;
    } else if (end - begin > most) {
        row.end = begin + most;
        row.shortage = RLE_FAULT_FILLERS;
    }
    return row;
}

static ulong chunk_begin(packet_rows rows, row_bytes row, ulong chunk) {
    ulong bytes = max((row.end - row.begin) / rows.row_chunks + 1, (ulong)MAX_PACKET_BYTES);
    return min(row.begin + chunk * bytes, row.end);
}

/* A link holds a number of elements, above an entry: how far into a chunk its first packet starts.
 */
#define EXIT_BITS 10

static uint entry_of(ulong link) {
    return link % (1 << EXIT_BITS);
}

/* For a walk that has come to byte `at` with `done` elements. RLE_FAULT_KINDS if it has none. */
static rle_fault fault_of_walk(row_bytes row, ulong at, ulong done) {
    if (at > row.end || (at == row.end && done < row.reach))
        return row.shortage;
    return done > row.reach && !row.may_overrun ? RLE_FAULT_OVERRUN : RLE_FAULT_KINDS;
}

/* The caller's row, where there is no table. */
static uint row_to_blame(packet_rows rows, row_bytes row, ulong at, ulong done) {
    return (min(done, row.reach) - (at > row.end || done >= row.reach)) / rows.blame_elements;
}
