/* Decodes packets with stream kernels alone, by the steps of packets_decode.cl. Where that walks a
 * chunk or a piece once, here everything in it walks up to itself. */
#include "codec/rle/kernels/packet_table.h"
#include "codec/rle/kernels/search.h"

/* `parts` says which of the table's parts there are. */
kernel void find_rows(packet_rows rows, ulong offsets[], ulong sizes[], uchar skips[], uint3 parts,
                      out row_bytes row<>) {
    int index = instance().x;
    ulong begin = parts.x ? offsets[index] : 0;
    ulong end = !parts.x  ? rows.packet_bytes
                : parts.y ? add_sat(begin, sizes[index])
                          : offsets[parts.z ? (int)rows.row_count : index + 1];
    row = row_from(rows, index, begin, end, parts.z, parts.z ? skips[index] : 0);
}

kernel void trace_chunks(uchar packets[], packet_rows rows, row_bytes all_rows[],
                         out ulong trace<>) {
    int chunk = instance().x / MAX_PACKET_BYTES % (int)rows.row_chunks;
    row_bytes row = all_rows[instance().x / MAX_PACKET_BYTES / (int)rows.row_chunks];
    uint at = chunk_begin(rows, row, chunk) + instance().x % MAX_PACKET_BYTES;
    uint end = chunk_begin(rows, row, chunk + 1);
    while (at < end) {
        packet p = packet_of(packets[(int)at]);
        trace += (ulong)p.elements << EXIT_BITS;
        at += p.bytes;
    }
    trace += at - end;
}

kernel void link_chunks(packet_rows rows, ulong traces[], out ulong link<>) {
    int own = instance().x;
    for (int chunk = own - own % (int)rows.row_chunks; chunk < own; chunk++)
        link += traces[chunk * MAX_PACKET_BYTES + (int)entry_of(link)] - entry_of(link);
}

/* Gives the packet that holds a piece's first element, and that element's place in it. The piece
 * after a row's last seeks the row's last element instead, and judges the row. */
kernel void mark_pieces(uchar packets[], packet_rows rows, row_bytes all_rows[], ulong links[],
                        uint has_table, out uint2 mark<>, out ulong verdict<>) {
    int pieces = rows.row_pieces + 1, index = instance().x / pieces;
    row_bytes row = all_rows[index];
    ulong sought = min(row.skip + instance().x % pieces * rows.piece_elements, row.reach - 1);
    int first = index * rows.row_chunks;
    FIND_FIRST(int, next, 1, rows.row_chunks, links[first + at] >> EXIT_BITS > sought)
    ulong link = links[first + next - 1], done = link >> EXIT_BITS;
    uint at = chunk_begin(rows, row, next - 1) + entry_of(link);
    while (at < (uint)row.end && done <= sought) {
        packet p = packet_of(packets[(int)at]);
        mark = (uint2)(at, (uint)(sought - done));
        at += p.bytes;
        done += p.elements;
    }
    rle_fault fault = fault_of_walk(row, at, done);
    bool judges = instance().x % pieces == pieces - 1 && fault != RLE_FAULT_KINDS;
    verdict =
        judges ? verdict_of(fault, has_table ? index : row_to_blame(rows, row, at, done)) : SOUND;
}

kernel void unpack_elements(uchar packets[], packet_rows rows, uint2 marks[], ulong verdict[],
                            out element decoded<>) {
    if (verdict[0] != SOUND)
        return;
    uint row = instance().x / (uint)rows.row_elements,
         place = instance().x % (uint)rows.row_elements;
    uint2 mark =
        marks[(int)(row * ((uint)rows.row_pieces + 1) + place / (uint)rows.piece_elements)];
    int at = mark.x;
    place = mark.y + place % (uint)rows.piece_elements;
    packet p = packet_of(packets[at]);
    for (; place >= p.elements; p = packet_of(packets[at])) {
        place -= p.elements;
        at += p.bytes;
    }
#pragma unroll
    for (int k = 0; k < ELEMENT_BYTES; k++)
        decoded.at[k] = packets[at + 1 + (p.is_run ? 0 : (int)place * ELEMENT_BYTES) + k];
}
