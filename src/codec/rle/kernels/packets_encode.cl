/* Packs each piece of a row by itself: once to find its size, and once to write it. */
#include "codec/rle/kernels/packets.h"
#include "codec/rle/kernels/serial.h"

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

/* Gives the piece's size. Without `room`, which is that size, it writes nothing. */
static uint pack_piece(global const uchar *elements, packet_rows rows, uint room,
                       global uchar *packets) {
    ulong row = own_walker() / rows.row_pieces;
    ulong skipped = own_walker() % rows.row_pieces * rows.piece_elements;
    uint count = min(sub_sat(elements_of_row(rows, row), skipped), rows.piece_elements);
    elements += (row * rows.row_elements + skipped) * ELEMENT_BYTES;
    uint size = 0, run = count ? find_run(elements, 0, count) : 0;
    for (uint at = 0, end; at < count; at = end) {
        bool is_run = at == run;
        end = is_run ? end_of_run(elements, at, min(count, at + PACKET_ELEMENTS))
                     : min(run, at + PACKET_ELEMENTS);
        uint bytes = (is_run ? 1 : end - at) * ELEMENT_BYTES;
        if (room) {
            uint limit = WALKERS > 1 ? 0 : min(room - size - 1, (count - at) * ELEMENT_BYTES);
            packets[size] = header_of(end - at, is_run);
            copy(elements + at * ELEMENT_BYTES, bytes, limit, packets + size + 1);
        }
        size += 1 + bytes;
        if (is_run && end < count)
            run = find_run(elements, end, count);
    }
    return size;
}

WALKER_KERNEL void measure_pieces(global const uchar *elements, packet_rows rows,
                                  global ulong *sizes) {
    if (own_walker() < rows.row_count * rows.row_pieces)
        sizes[own_walker()] = pack_piece(elements, rows, 0, 0);
}

WALKER_KERNEL void write_pieces(global const uchar *elements, packet_rows rows,
                                global const ulong *starts, global uchar *packets,
                                global ulong *offsets, global rle_report *report) {
    ulong piece = own_walker(), piece_count = rows.row_count * rows.row_pieces;
    ulong total = starts[piece_count];
    if (piece == 0) {
        report_clear(report);
        report->size = total;
        report->first[RLE_FAULT_NO_ROOM] = total > rows.packet_bytes && packets ? ~0u : 0;
    }
    if (piece > piece_count || total > rows.packet_bytes)
        return;
    if (offsets && piece % rows.row_pieces == 0)
        offsets[piece / rows.row_pieces] = starts[piece];
    if (piece < piece_count)
        pack_piece(elements, rows, starts[piece + 1] - starts[piece], packets + starts[piece]);
}
