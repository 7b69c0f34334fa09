/* Decodes packets, and finds where the pieces of long rows start.
 *
 * Only a walk from a row's start tells headers from data. To walk in parallel, a row's bytes are
 * cut into chunks. `trace_chunks` walks each from every byte at which its first packet could start,
 * `link_chunks` follows the true way through those results, and `mark_pieces` walks each chunk
 * again from its true start. */
#include "codec/rle/kernels/packet_table.h"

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

/* A distance within a piece. Only a CPU's pieces are whole rows, of any length. */
#if LANES == 1
typedef ulong span;
#else
typedef uint span;
#endif

/* Writes `count` of a packet's elements. One item alone may go on up to `limit` elements, and read
 * as many bytes as `data_bytes`. */
static void unpack(global const uchar *data, span data_bytes, bool is_run, uint count, span limit,
                   global uchar *output) {
    uint bytes = count * ELEMENT_BYTES, near = min(limit, (span)2 * PACKET_ELEMENTS);
    if (LANES > 1)
        _Pragma("nounroll") for (uint at = get_local_id(0); at < bytes; at += LANES) output[at] =
            data[is_run ? at % ELEMENT_BYTES : at];
    else if (is_run)
        fill(output, 0, count, near, load_element(data, 0));
    else
        copy(data, bytes, min(data_bytes, (span)near * ELEMENT_BYTES), output);
}

typedef struct outcome {
    span done;    /* elements */
    uint surplus; /* of the last packet */
} outcome;

/* The items walk the headers together, and share out each packet. */
static outcome unpack_piece(global const uchar *packets, span size, uint skip, span wanted,
                            global uchar *output) {
    outcome so_far = {0};
    for (span at = 0; so_far.done < wanted && at < size;) {
        packet p = packet_of(packets[at]);
        if (p.bytes > size - at)
            break;
        span left = wanted - so_far.done;
        uint skipped = min(skip, p.elements), count = min((span)(p.elements - skipped), left);
        span data = at + 1 + (p.is_run ? 0 : skipped * ELEMENT_BYTES);
        unpack(packets + data, size - data, p.is_run, count, left,
               output + so_far.done * ELEMENT_BYTES);
        so_far = (outcome){so_far.done + count, p.elements - skipped - count};
        skip -= skipped;
        at += p.bytes;
    }
    return so_far;
}

/* Without `piece_offsets` a row is one piece; with them, `mark_pieces` has checked the rows. */
PIECE_KERNEL void unpack_pieces(global const uchar *packets, packet_rows rows,
                                global const ulong *offsets, global const ulong *sizes,
                                global const uchar *skips, global const ulong *piece_offsets,
                                global const uchar *piece_skips, global uchar *output,
                                global rle_report *report) {
    ulong piece = own_piece(), index = piece / rows.row_pieces;
    if (index >= rows.row_count || (piece_offsets && report_has_fault(report)))
        return;
    row_bytes row = find_row((row_table){offsets, sizes, skips}, rows, index);
    ulong first = piece % rows.row_pieces * rows.piece_elements;
    span wanted = min(sub_sat(elements_of_row(rows, index), first), rows.piece_elements);
    if (wanted == 0)
        return;
    ulong begin = piece_offsets ? piece_offsets[piece] : row.begin;
    first += index * rows.row_elements;
    outcome got = unpack_piece(packets + begin, min(row.end - begin, (ulong)(span)-1),
                               piece_offsets ? piece_skips[piece] : row.skip, wanted,
                               output + first * ELEMENT_BYTES);
    bool is_short = got.done < wanted;
    if (is_short || (got.surplus && !row.may_overrun && !piece_offsets))
        report_fault(report, is_short ? row.shortage : RLE_FAULT_OVERRUN,
                     offsets ? index : (first + got.done - !is_short) / rows.blame_elements);
}
