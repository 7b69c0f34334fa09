/* Packs each piece of a row into a slot of its own, and then moves the slots together. */
#include "codec/rle/kernels/packets.h"

/* The shortest run that pays for the header of the literal after it. */
#define MIN_RUN (ELEMENT_BYTES == 1 ? 3 : 2)

static uint bits_at(global const uchar *elements, uint index) {
    uint bits = 0;
#pragma unroll
    for (uint k = 0; k < ELEMENT_BYTES; k++)
        bits |= (uint)elements[(size_t)index * ELEMENT_BYTES + k] << 8 * k;
    return bits;
}

/* Where the next run starts, or `count`. */
static uint find_run(global const uchar *elements, uint at, uint count) {
    uint latest = bits_at(elements, at), older = ~latest;
    for (at++; at < count; at++) {
        uint bits = bits_at(elements, at);
        if (((bits ^ latest) | (MIN_RUN > 2 ? bits ^ older : 0)) == 0)
            return at + 1 - MIN_RUN;
        older = latest;
        latest = bits;
    }
    return count;
}

static uint end_of_run(global const uchar *elements, uint at, uint limit) {
    uint bits = bits_at(elements, at);
    for (at += MIN_RUN; at < limit && bits_at(elements, at) == bits;)
        at++;
    return at;
}

/* Gives the size. */
static uint pack(global const uchar *elements, uint count, uint slot_bytes, global uchar *slot) {
    uint size = 0, run = count ? find_run(elements, 0, count) : 0;
    for (uint at = 0, end; at < count; at = end) {
        bool is_run = at == run;
        end = is_run ? end_of_run(elements, at, min(count, at + PACKET_ELEMENTS))
                     : min(run, at + PACKET_ELEMENTS);
        uint bytes = (is_run ? 1 : end - at) * ELEMENT_BYTES;
        uint limit = WALKERS > 1 ? 0 : min(slot_bytes - size - 1, (count - at) * ELEMENT_BYTES);
        slot[size] = header_of(end - at, is_run);
        copy(elements + at * ELEMENT_BYTES, bytes, limit, slot + size + 1);
        size += 1 + bytes;
        if (is_run && end < count)
            run = find_run(elements, end, count);
    }
    return size;
}

WALKER_KERNEL void pack_pieces(global const uchar *elements, packet_rows rows, uint slot_bytes,
                               global uchar *slots, global ulong *sizes) {
    ulong piece = own_walker(), row = piece / rows.row_pieces;
    if (row >= rows.row_count)
        return;
    ulong skipped = piece % rows.row_pieces * rows.piece_elements;
    uint count = min(sub_sat(elements_of_row(rows, row), skipped), rows.piece_elements);
    sizes[piece] = pack(elements + (row * rows.row_elements + skipped) * ELEMENT_BYTES, count,
                        slot_bytes, slots + piece * slot_bytes);
}

/* The piece after the last only stores its offset. */
PIECE_KERNEL void join_pieces(global const uchar *slots, uint slot_bytes, packet_rows rows,
                              global const ulong *starts, uint has_output, global uchar *packets,
                              global ulong *offsets, global rle_report *report) {
    ulong piece = own_piece(), piece_count = rows.row_count * rows.row_pieces;
    ulong total = starts[piece_count];
    if (piece == 0 && get_local_id(0) == 0)
        report_size(report, total, has_output && total > rows.packet_bytes);
    if (piece > piece_count || total > rows.packet_bytes)
        return;
    if (offsets && piece % rows.row_pieces == 0 && get_local_id(0) == 0)
        offsets[piece / rows.row_pieces] = starts[piece];
    uint bytes = piece < piece_count ? starts[piece + 1] - starts[piece] : 0;
    copy_together(slots + piece * slot_bytes, bytes, bytes, packets + starts[piece]);
}
