/* Decodes packets, and finds where the pieces of long rows start.
 *
 * Only a walk from a row's start tells headers from data. To walk in parallel, a row's bytes are
 * cut into chunks. `trace_chunks` walks each from every byte at which its first packet could start,
 * `link_chunks` follows the true way through those results, and `mark_pieces` walks each chunk
 * again from its true start. */
#include "codec/rle/kernels/packet_table.h"
#include "codec/rle/kernels/serial.h"

/* The input's table, any part of which may be null. */
typedef struct row_table {
    global const ulong *offsets, *sizes;
    global const uchar *skips;
} row_table;

static row_bytes find_row(row_table table, packet_rows rows, ulong index) {
    ulong begin = table.offsets ? table.offsets[index] : 0;
    ulong end = !table.offsets ? rows.packet_bytes
                : table.sizes  ? add_sat(begin, table.sizes[index])
                               : table.offsets[table.skips ? rows.row_count : index + 1];
    return row_from(rows, index, begin, end, table.skips, table.skips ? table.skips[index] : 0);
}

/* For the entry at x: the elements of the packets that start in the chunk at y, above the entry to
 * the next chunk. */
kernel void trace_chunks(global const uchar *packets, packet_rows rows, global const ulong *offsets,
                         global const ulong *sizes, global const uchar *skips,
                         global ulong *traces) {
    ulong chunk = get_global_id(1) % rows.row_chunks, elements = 0;
    row_bytes row =
        find_row((row_table){offsets, sizes, skips}, rows, get_global_id(1) / rows.row_chunks);
    ulong at = chunk_begin(rows, row, chunk) + get_global_id(0);
    ulong end = chunk_begin(rows, row, chunk + 1);
    while (at < end) {
        packet p = packet_of(packets[at]);
        elements += p.elements;
        at += p.bytes;
    }
    traces[get_global_id(1) * MAX_PACKET_BYTES + get_global_id(0)] =
        elements << EXIT_BITS | (at - end);
}

/* Gives each chunk the elements before it, above its entry. */
WALKER_KERNEL void link_chunks(packet_rows rows, global const ulong *traces, global ulong *links) {
    ulong link = 0, first = own_walker() * rows.row_chunks;
    for (ulong chunk = first; chunk < first + rows.row_chunks && own_walker() < rows.row_count;
         chunk++) {
        links[chunk] = link;
        link += traces[chunk * MAX_PACKET_BYTES + entry_of(link)] - entry_of(link);
    }
}

/* Without `piece_skips` pieces are the caller's rows, which packets may not cross. The last row's
 * end follows the offsets. */
WALKER_KERNEL void mark_pieces(global const uchar *packets, packet_rows rows,
                               global const ulong *offsets, global const ulong *sizes,
                               global const uchar *skips, global const ulong *links,
                               global ulong *piece_offsets, global uchar *piece_skips,
                               global rle_report *report) {
    ulong index = own_walker() / rows.row_chunks, chunk = own_walker() % rows.row_chunks;
    if (index >= rows.row_count)
        return;
    row_bytes row = find_row((row_table){offsets, sizes, skips}, rows, index);
    ulong link = links ? links[own_walker()] : 0, done = link >> EXIT_BITS;
    ulong at = chunk_begin(rows, row, chunk) + entry_of(link);
    ulong end = chunk_begin(rows, row, chunk + 1);
    ulong piece = (sub_sat(done, (ulong)row.skip) + rows.piece_elements - 1) / rows.piece_elements;
    ulong start = row.skip + piece * rows.piece_elements;
    if (done >= row.reach)
        return;
    while (at < end && done < row.reach) {
        packet p = packet_of(packets[at]);
        for (; start < min(done + p.elements, row.reach); start += rows.piece_elements, piece++) {
            piece_offsets[index * rows.row_pieces + piece] = at;
            if (piece_skips)
                piece_skips[index * rows.row_pieces + piece] = start - done;
            else if (start > done)
                report_fault(report, RLE_FAULT_OVERRUN, piece - 1);
        }
        at += p.bytes;
        done += p.elements;
    }
    rle_fault fault = fault_of_walk(row, at, done);
    if (fault != RLE_FAULT_KINDS) {
        report_fault(report, fault, offsets ? index : row_to_blame(rows, row, at, done));
    } else if (done >= row.reach && index + 1 == rows.row_count) {
        piece_offsets[rows.row_count * rows.row_pieces] = at;
        report->size = at;
    }
}

/* Writes `count` of a packet's elements. One item alone may go on up to `limit` elements, and read
 * as many bytes as `data_bytes`. */
static void unpack(global const uchar *data, ulong data_bytes, bool is_run, uint count, ulong limit,
                   global uchar *output) {
    uint bytes = count * ELEMENT_BYTES, near = min(limit, 2ul * PACKET_ELEMENTS);
    if (LANES == 1 && is_run)
        fill(output, 0, count, near, load_element(data, 0));
    else if (LANES == 1)
        copy(data, bytes, min(data_bytes, (ulong)near * ELEMENT_BYTES), output);
    else
        for (uint at = get_local_id(0); at < bytes; at += LANES)
            output[at] = data[is_run ? at % ELEMENT_BYTES : at];
}

/* The items along x walk one piece's headers together, and share out each packet. Without
 * `piece_offsets` a row is one piece; with them, `mark_pieces` has checked the rows. */
kernel __attribute__((reqd_work_group_size(LANES, GROUP_PIECES, 1))) void
unpack_pieces(global const uchar *packets, packet_rows rows, global const ulong *offsets,
              global const ulong *sizes, global const uchar *skips,
              global const ulong *piece_offsets, global const uchar *piece_skips,
              global uchar *output, global rle_report *report) {
    ulong piece = get_group_id(0) * GROUP_PIECES + get_local_id(1), index = piece / rows.row_pieces;
    if (index >= rows.row_count || (piece_offsets && report_has_fault(report)))
        return;
    row_bytes row = find_row((row_table){offsets, sizes, skips}, rows, index);
    ulong first = piece % rows.row_pieces * rows.piece_elements, at = row.begin;
    ulong left = min(sub_sat(elements_of_row(rows, index), first), rows.piece_elements);
    uint skip = row.skip, surplus = 0;
    if (piece_offsets && left) {
        at = piece_offsets[piece];
        skip = piece_skips[piece];
    }
    ulong done = index * rows.row_elements + first;
    while (left && at < row.end) {
        packet p = packet_of(packets[at]);
        if (at + p.bytes > row.end)
            break;
        uint skipped = min(skip, p.elements), count = min((ulong)(p.elements - skipped), left);
        ulong data = at + 1 + (p.is_run ? 0 : skipped * ELEMENT_BYTES);
        unpack(packets + data, row.end - data, p.is_run, count, left,
               output + done * ELEMENT_BYTES);
        surplus = p.elements - skipped - count;
        skip -= skipped;
        at += p.bytes;
        done += count;
        left -= count;
    }
    bool is_at_fault = left || (surplus && !row.may_overrun);
    if (is_at_fault && !piece_offsets)
        report_fault(report, left ? row.shortage : RLE_FAULT_OVERRUN,
                     offsets ? index : (done - !left) / rows.blame_elements);
}
