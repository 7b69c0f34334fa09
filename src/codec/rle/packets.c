/* PackBits and TGA packets: the host's side of kernels/packets_*.cl. */
#include "codec/rle/gathers.h"
#include "codec/rle/kernels/packet_rows.h"

#include <inttypes.h>

enum {
    MAX_ELEMENT_BYTES = 4,
    PACKET_ELEMENTS = 128,
    ENCODED_PIECE_ELEMENTS = 1024,
    DECODED_PIECE_ELEMENTS = 1024,
    LONGEST_WALKED_ROW = 8192, /* in elements; a GPU cuts longer ones into pieces */
    CHUNK_PACKETS = 16,        /* of the longest kind */
    MAX_ROW_CHUNKS = 2048,
    GATHERED_PIECE_ELEMENTS = 128,
    ROW_RECORD_BYTES = 40,
};

#define MAX_ELEMENTS (UINT64_C(1) << 40)

typedef struct packets_call {
    rle_call base;
    const rn_packets_desc *desc;
    uint32_t element_bytes, walkers, lanes, group_pieces;
    packet_rows rows;
    rn_buffer *packets;
    rn_buffer *offsets, *sizes, *skips; /* the table that the input comes with */
} packets_call;

size_t rn_packets_bound(const rn_packets_desc *desc) {
    if (!desc || desc->element_count > MAX_ELEMENTS || desc->element_bytes > MAX_ELEMENT_BYTES)
        return 0;
    const uint64_t count = desc->element_count;
    const uint64_t row = desc->row_elements ? desc->row_elements : greatest(count, 1);
    return count * greatest(desc->element_bytes, 1) +
           count / row * divide_up(row, PACKET_ELEMENTS) + divide_up(count % row, PACKET_ELEMENTS);
}

static bool begin(packets_call *call, const char *name, const rn_packets_desc *desc,
                  rle_access of_packets) {
    rle_call *base = &call->base;
    *call =
        (packets_call){.desc = desc, .element_bytes = (uint32_t)greatest(desc->element_bytes, 1)};
    if (!rle_begin(base, (rle_common){name, desc->elements, desc->packets, desc->texture,
                                      desc->queue, desc->report, desc->reserved}))
        return false;
    outcome_require(&base->outcome,
                    desc->format == RN_PACKETS_PACKBITS || desc->format == RN_PACKETS_TGA,
                    "%d is no rn_packet_format", (int)desc->format);
    outcome_require(&base->outcome, call->element_bytes <= MAX_ELEMENT_BYTES,
                    "an element has at most %d bytes", MAX_ELEMENT_BYTES);
    outcome_require(&base->outcome,
                    desc->element_count || rle_decoded_bytes(base) % call->element_bytes == 0,
                    "%" PRIu64 " bytes are not whole elements of %" PRIu32, rle_decoded_bytes(base),
                    call->element_bytes);
    outcome_require(&base->outcome, desc->packets || of_packets == RLE_WRITE,
                    "`packets` is needed");
    const uint64_t count =
        desc->element_count ? desc->element_count : rle_decoded_bytes(base) / call->element_bytes;
    const uint64_t row = greatest(desc->row_elements ? least(desc->row_elements, count) : count, 1);
    outcome_require(&base->outcome, count <= MAX_ELEMENTS && divide_up(count, row) < UINT32_MAX,
                    "there are more than 2^40 elements or 2^32 - 2 rows");
    call->rows = (packet_rows){.element_count = count,
                               .row_count = divide_up(count, row),
                               .row_elements = row,
                               .piece_elements = row,
                               .row_pieces = 1,
                               .row_chunks = 1,
                               .packet_bytes = rle_size_bytes(desc->packets),
                               .blame_elements = row};
    call->walkers = base->is_serial ? 1 : 32;
    call->lanes = base->is_serial ? 1 : 32;
    call->group_pieces = base->is_serial ? 1 : 4;
    call->packets = rle_bytes(base, "packets", desc->packets, of_packets);
    return base->outcome.status == RN_OK;
}

static rn_buffer *elements_of(packets_call *call, rle_access access) {
    const uint64_t wanted_bytes = call->rows.element_count * call->element_bytes;
    const uint64_t held_bytes = rle_decoded_bytes(&call->base);
    outcome_require(&call->base.outcome, call->desc->elements || call->desc->texture,
                    "`elements` or `texture` is needed");
    outcome_require(&call->base.outcome, wanted_bytes <= held_bytes,
                    "the elements take %" PRIu64 " bytes, but there are %" PRIu64, wanted_bytes,
                    held_bytes);
    return rle_decoded(&call->base, "elements",
                       access == RLE_WRITE && wanted_bytes < held_bytes ? RLE_UPDATE : access);
}

static void cut_rows(packets_call *call, uint64_t piece_elements) {
    call->rows.piece_elements = piece_elements;
    call->rows.row_pieces = divide_up(call->rows.row_elements, piece_elements);
}

/* For packets that come without a table. */
static void join_rows(packets_call *call) {
    call->rows.row_count = call->rows.element_count > 0;
    call->rows.row_elements = call->rows.piece_elements = greatest(call->rows.element_count, 1);
}

static void define_packets(packets_call *call) {
    rle_start_defines(&call->base, call->walkers);
    rle_define(&call->base, "ELEMENT_BYTES", call->element_bytes);
    rle_define(&call->base, "IS_TGA", call->desc->format == RN_PACKETS_TGA);
    rle_define(&call->base, "WALKERS", call->walkers);
    rle_define(&call->base, "LANES", call->lanes);
    rle_define(&call->base, "GROUP_PIECES", call->group_pieces);
}

static rn_launch_desc walkers(const packets_call *call, uint64_t count) {
    return RLE_ITEMS(round_up(count, call->walkers));
}

static rn_launch_desc teams(const packets_call *call, uint64_t count) {
    return RLE_ITEMS(divide_up(count, call->group_pieces) * call->lanes, call->group_pieces);
}

static rn_arg rows_of(const packets_call *call) {
    return rn_arg_bytes(&call->rows, sizeof call->rows);
}

/* Pieces are about equal, and of whole packets, so that cutting a literal costs no header. */
static void encode(packets_call *call, rn_buffer *elements, rn_buffer *offsets) {
    rle_call *base = &call->base;
    const uint64_t row = call->rows.row_elements;
    const uint64_t even_elements = divide_up(row, divide_up(row, ENCODED_PIECE_ELEMENTS));
    cut_rows(call, least(round_up(even_elements, PACKET_ELEMENTS), row));
    const uint64_t pieces = call->rows.row_count * call->rows.row_pieces;
    const uint64_t slot_bytes = rn_packets_bound(&(rn_packets_desc){
        .element_bytes = call->element_bytes, .element_count = call->rows.piece_elements});
    rn_buffer *slots = rle_scratch(base, pieces * slot_bytes), *starts = rle_sizes(base, pieces);
    define_packets(call);
    RLE_LAUNCH(base, RLE_KERNELS "packets_encode.cl", "pack_pieces", walkers(call, pieces),
               elements, rows_of(call), slot_bytes, slots, starts);
    rle_place(base, starts, pieces);
    RLE_LAUNCH(base, RLE_KERNELS "packets_encode.cl", "join_pieces", teams(call, pieces + 1), slots,
               slot_bytes, rows_of(call), starts, call->packets != NULL, call->packets, offsets,
               base->report);
}

rn_status rn_packets_encode(const rn_packets_desc *desc, size_t *size_bytes) {
    if (!desc)
        return rle_refuse_null(__func__, size_bytes);
    packets_call call;
    rle_call *base = &call.base;
    if (!begin(&call, __func__, desc, RLE_WRITE))
        return rle_end(base, size_bytes);
    outcome_require(&base->outcome, !desc->sizes && !desc->skips,
                    "encoding writes no `sizes` or `skips`");
    rn_buffer *offsets = rle_table(base, "offsets", desc->offsets, RLE_WRITE,
                                   call.rows.row_count + 1, sizeof(uint64_t));
    rn_buffer *elements = elements_of(&call, RLE_READ);
    encode(&call, elements, offsets);
    return rle_end(base, size_bytes);
}

static uint64_t chunk_entries(const packets_call *call) {
    return 1 + PACKET_ELEMENTS * call->element_bytes;
}

static void cut_into_chunks(packets_call *call) {
    packet_rows *rows = &call->rows;
    const uint64_t row_bytes = least(rows->packet_bytes / greatest(rows->row_count, 1),
                                     rows->row_elements * (call->element_bytes + 1));
    rows->row_chunks =
        least(greatest(row_bytes / (chunk_entries(call) * CHUNK_PACKETS), 1), MAX_ROW_CHUNKS);
}

/* Gives each chunk's link, or null if a row is one chunk. */
static rn_buffer *link_chunks(packets_call *call) {
    rle_call *base = &call->base;
    const packet_rows *rows = &call->rows;
    const uint64_t entries = chunk_entries(call);
    if (!base->is_serial)
        cut_into_chunks(call);
    if (rows->row_chunks == 1)
        return NULL;
    const uint64_t chunks = rows->row_count * rows->row_chunks;
    rn_buffer *traces = rle_sizes(base, chunks * entries), *links = rle_sizes(base, chunks);
    RLE_LAUNCH(base, RLE_KERNELS "packets_decode.cl", "trace_chunks", RLE_ITEMS(entries, chunks),
               call->packets, rows_of(call), call->offsets, call->sizes, call->skips, traces);
    RLE_LAUNCH(base, RLE_KERNELS "packets_decode.cl", "link_chunks", walkers(call, rows->row_count),
               rows_of(call), traces, links);
    return links;
}

static void mark_pieces(packets_call *call, rn_buffer *piece_offsets, rn_buffer *piece_skips) {
    rn_buffer *links = link_chunks(call);
    RLE_LAUNCH(&call->base, RLE_KERNELS "packets_decode.cl", "mark_pieces",
               walkers(call, call->rows.row_count * call->rows.row_chunks), call->packets,
               rows_of(call), call->offsets, call->sizes, call->skips, links, piece_offsets,
               piece_skips, call->base.report);
}

rn_status rn_packets_index(const rn_packets_desc *desc, size_t *size_bytes) {
    if (!desc)
        return rle_refuse_null(__func__, size_bytes);
    packets_call call;
    rle_call *base = &call.base;
    if (!begin(&call, __func__, desc, RLE_READ))
        return rle_end(base, size_bytes);
    const uint64_t row_count = call.rows.row_count;
    outcome_require(&base->outcome, desc->offsets && !desc->sizes,
                    "it needs `offsets`, and writes no `sizes`");
    rn_buffer *offsets =
        rle_table(base, "offsets", desc->offsets, RLE_WRITE, row_count + 1, sizeof(uint64_t));
    rn_buffer *skips = rle_table(base, "skips", desc->skips, RLE_WRITE, row_count, 1);
    join_rows(&call);
    cut_rows(&call, call.rows.blame_elements);
    rle_clear_report(base);
    if (!row_count)
        rle_clear(base, offsets, sizeof(uint64_t));
    define_packets(&call);
    mark_pieces(&call, offsets, skips);
    return rle_end(base, size_bytes);
}

static void take_table(packets_call *call) {
    rle_call *base = &call->base;
    const rn_packets_desc *desc = call->desc;
    const uint64_t row_count = call->rows.row_count;
    outcome_require(&base->outcome, desc->offsets || (!desc->sizes && !desc->skips),
                    "`sizes` and `skips` need `offsets`");
    outcome_require(&base->outcome, !desc->sizes || !desc->skips,
                    "`sizes` and `skips` do not go together");
    call->offsets = rle_table(base, "offsets", desc->offsets, RLE_READ, row_count + !desc->sizes,
                              sizeof(uint64_t));
    call->sizes = rle_table(base, "sizes", desc->sizes, RLE_READ, row_count, sizeof(uint64_t));
    call->skips = rle_table(base, "skips", desc->skips, RLE_READ, row_count, 1);
    if (!desc->offsets)
        join_rows(call);
}

static void decode(packets_call *call, rn_buffer *output) {
    rle_call *base = &call->base;
    const packet_rows *rows = &call->rows;
    rn_buffer *piece_offsets = NULL, *piece_skips = NULL;
    rle_clear_report(base);
    if (!base->is_serial && rows->row_elements > LONGEST_WALKED_ROW) {
        cut_rows(call, DECODED_PIECE_ELEMENTS);
        piece_offsets = rle_sizes(base, rows->row_count * rows->row_pieces);
        piece_skips = rle_scratch(base, rows->row_count * rows->row_pieces);
        mark_pieces(call, piece_offsets, piece_skips);
    }
    RLE_LAUNCH(base, RLE_KERNELS "packets_decode.cl", "unpack_pieces",
               teams(call, rows->row_count * rows->row_pieces), call->packets, rows_of(call),
               call->offsets, call->sizes, call->skips, piece_offsets, piece_skips, output,
               base->report);
}

static rn_buffer *gather_rows(packets_call *call) {
    rle_call *base = &call->base;
    const uint64_t count = call->rows.row_count;
    const uint32_t parts[] = {call->offsets != NULL, call->sizes != NULL, call->skips != NULL};
    rn_buffer *offsets = RLE_STREAM(base, call->offsets, RN_U64, .extent = {count + !call->sizes});
    rn_buffer *sizes = RLE_STREAM(base, call->sizes, RN_U64, .extent = {count});
    rn_buffer *skips = RLE_STREAM(base, call->skips, RN_U8, .extent = {count});
    rn_buffer *all_rows =
        RLE_STREAM(base, NULL, .element_bytes = ROW_RECORD_BYTES, .extent = {count});
    RLE_DRAW(base, "packets_gathers.cl", "find_rows", rows_of(call), offsets, sizes, skips,
             rn_arg_vector(RN_U32, 3, parts), all_rows);
    return all_rows;
}

static void decode_by_gathers(packets_call *call, rn_buffer *output) {
    rle_call *base = &call->base;
    const packet_rows *rows = &call->rows;
    cut_rows(call, GATHERED_PIECE_ELEMENTS);
    cut_into_chunks(call);
    const uint64_t chunks = rows->row_count * rows->row_chunks;
    const uint64_t pieces = rows->row_count * (rows->row_pieces + 1);
    rn_buffer *packets = RLE_STREAM(base, call->packets, RN_U8, .extent = {rows->packet_bytes});
    rn_buffer *all_rows = gather_rows(call),
              *links = RLE_STREAM(base, NULL, RN_U64, .extent = {chunks});
    rn_buffer *marks = RLE_STREAM(base, NULL, RN_U32, 2, .extent = {pieces});
    rn_buffer *verdicts = RLE_STREAM(base, NULL, RN_U64, .extent = {pieces});
    rn_buffer *elements = RLE_STREAM(base, output, .element_bytes = call->element_bytes,
                                     .extent = {rows->element_count});
    if (rows->row_chunks == 1) {
        rle_clear(base, links, chunks * sizeof(uint64_t));
    } else {
        rn_buffer *traces =
            RLE_STREAM(base, NULL, RN_U64, .extent = {chunks * chunk_entries(call)});
        RLE_DRAW(base, "packets_gathers.cl", "trace_chunks", packets, rows_of(call), all_rows,
                 traces);
        RLE_DRAW(base, "packets_gathers.cl", "link_chunks", rows_of(call), traces, links);
    }
    RLE_DRAW(base, "packets_gathers.cl", "mark_pieces", packets, rows_of(call), all_rows, links,
             call->offsets != NULL, marks, verdicts);
    rn_buffer *verdict = rle_conclude(base, verdicts, NULL, 0);
    RLE_DRAW(base, "packets_gathers.cl", "unpack_elements", packets, rows_of(call), marks, verdict,
             elements);
}

rn_status rn_packets_decode(const rn_packets_desc *desc) {
    if (!desc)
        return rle_refuse_null(__func__, NULL);
    packets_call call;
    if (!begin(&call, __func__, desc, RLE_READ))
        return rle_end(&call.base, NULL);
    take_table(&call);
    rn_buffer *output = elements_of(&call, RLE_WRITE);
    define_packets(&call);
    if (!call.rows.element_count)
        rle_clear_report(&call.base);
    else if (rle_wants_gathers(&call.base, desc->mode))
        decode_by_gathers(&call, output);
    else
        decode(&call, output);
    return rle_end(&call.base, NULL);
}
