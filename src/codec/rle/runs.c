/* Values and counts: the host's side of kernels/runs_*.cl. */
#include "codec/rle/gathers.h"

#include <inttypes.h>

enum {
    SEGMENT_BYTES = 32,
    CHUNK_RUNS = 16,
    BLOCK_CHUNKS = 256,
    SPAN_BLOCKS = 16,
    LONGEST_PACKED_MEAN = 64,
    OWN_BLOCKS = 3072, /* 24 KiB of local memory */
};

typedef struct runs_call {
    rle_call base;
    const rn_runs_desc *desc;
    uint32_t element_bytes;
    rn_scalar count_type;
    rn_buffer *elements, *values, *counts;
} runs_call;

static uint32_t decoded_element_bytes(const rn_runs_desc *desc) {
    return desc->texture    ? rn_texture_describe(desc->texture)->texel_bytes
           : desc->elements ? rn_buffer_describe(desc->elements)->element_bytes
                            : 0;
}

static bool begin(runs_call *call, const char *name, const rn_runs_desc *desc, bool is_encoding) {
    rle_call *base = &call->base;
    if (!rle_begin(base, (rle_common){name, desc->elements, desc->counts, desc->texture,
                                      desc->queue, desc->report, desc->reserved}))
        return false;
    const rn_buffer_info *values = rn_buffer_describe(desc->values);
    const rn_buffer_info *counts = rn_buffer_describe(desc->counts);
    const uint32_t decoded_bytes = decoded_element_bytes(desc);
    call->desc = desc;
    call->element_bytes = decoded_bytes ? decoded_bytes : 1;
    call->count_type = counts ? counts->scalar : RN_U64;
    outcome_require(&base->outcome, is_encoding ? decoded_bytes != 0 : counts != NULL,
                    "there is no input");
    outcome_require(&base->outcome, !decoded_bytes || !values == !counts,
                    "`values` and `counts` go together");
    outcome_require(&base->outcome, decoded_bytes <= RLE_MAX_ELEMENT_BYTES,
                    "an element has %" PRIu32 " bytes; the most is %d", decoded_bytes,
                    RLE_MAX_ELEMENT_BYTES);
    if (values && decoded_bytes)
        outcome_require(&base->outcome, values->element_bytes == decoded_bytes,
                        "a value has %" PRIu32 " bytes, but an element has %" PRIu32,
                        values->element_bytes, decoded_bytes);
    if (counts)
        outcome_require(&base->outcome,
                        counts->scalar != RN_UNTYPED && counts->scalar < RN_F16 &&
                            counts->components == 1,
                        "`counts` must have a scalar integer type");
    const rle_access of_runs = is_encoding ? RLE_WRITE : RLE_READ;
    call->values = rle_bytes(base, "values", desc->values, of_runs);
    call->counts = rle_bytes(base, "counts", desc->counts, of_runs);
    call->elements = rle_decoded(base, "elements", is_encoding ? RLE_READ : RLE_UPDATE);
    return base->outcome.status == RN_OK;
}

static void define_counts(runs_call *call) {
    rle_define_text(&call->base, "COUNT", rn_scalar_name(call->count_type));
    rle_define(&call->base, "HAS_ENDS", call->desc->has_ends);
}

/* Whether it takes the general code that serves every size. */
static bool has_any_size(const runs_call *call) {
    return call->base.is_general &&
           (call->count_type != RN_U32 || sizeof(uint64_t) % call->element_bytes);
}

static uint64_t most_of(rn_scalar type) {
    const bool is_signed = type == RN_I8 || type == RN_I16 || type == RN_I32 || type == RN_I64;
    const uint64_t most = UINT64_MAX >> (64 - 8 * rn_scalar_bytes(type) + is_signed);
    return least(most, INT64_MAX);
}

typedef struct encoder {
    const char *file;
    uint32_t tile_elements, listed_runs, kept_runs;
    uint32_t mark_items, emit_items;
} encoder;

/* A GPU reads a tile's values again while they are still in its cache, so tiles stay small. */
static encoder encoder_for(const runs_call *call) {
    if (call->base.is_serial)
        return (encoder){RLE_KERNELS "runs_encode_serial.cl", 16384, 0, 0,
                         has_any_size(call) ? 1 : 32,         1};
    const uint32_t tile = call->element_bytes <= 2 ? 16384 : call->element_bytes <= 4 ? 8192 : 4096;
    const uint32_t mark_items = tile > 4096 ? 256 : 128, emit_items = 128;
    return (encoder){
        RLE_KERNELS "runs_encode.cl", tile, tile / 16, tile / 2, mark_items, emit_items};
}

static void define_encoder(runs_call *call, const encoder *e, bool is_marking) {
    rle_start_defines(&call->base, is_marking ? e->mark_items : e->emit_items);
    rle_define_element(&call->base, call->element_bytes, has_any_size(call));
    rle_define(&call->base, "TILE_ELEMENTS", e->tile_elements);
    rle_define(&call->base, "LISTED_RUNS", e->listed_runs);
    rle_define(&call->base, "KEPT_RUNS", e->kept_runs);
    rle_define(&call->base, "IS_MARKING", is_marking);
}

static void encode(runs_call *call, uint64_t count) {
    rle_call *base = &call->base;
    const encoder e = encoder_for(call);
    const uint64_t tiles = divide_up(count, e.tile_elements);
    rn_buffer *notes = rle_scratch(base, tiles * e.tile_elements / 8);
    rn_buffer *kept = rle_scratch(base, tiles * e.kept_runs * call->element_bytes);
    rn_buffer *offsets = rle_sizes(base, tiles);
    define_encoder(call, &e, true);
    RLE_LAUNCH(base, e.file, "mark_tiles", RLE_GROUPS(tiles, e.mark_items), call->elements, count,
               notes, kept, offsets, base->report);
    rle_place(base, offsets, tiles);
    if (!call->counts) {
        if (base->outcome.status == RN_OK)
            outcome_try(&base->outcome, rn_buffer_copy(call->desc->queue, base->report, 0, offsets,
                                                       tiles * sizeof(uint64_t), sizeof(uint64_t)));
        return;
    }
    define_encoder(call, &e, false);
    define_counts(call);
    rle_define(base, "MAX_COUNT", most_of(call->count_type));
    const uint64_t capacity = least(rle_length(call->desc->values), rle_length(call->desc->counts));
    RLE_LAUNCH(base, e.file, "emit_runs", RLE_GROUPS(tiles, e.emit_items), call->elements, notes,
               kept, offsets, capacity, call->values, call->counts, base->report);
}

rn_status rn_runs_encode(const rn_runs_desc *desc, size_t *run_count) {
    if (!desc)
        return rle_refuse_null(__func__, run_count);
    runs_call call;
    if (!begin(&call, __func__, desc, true))
        return rle_end(&call.base, run_count);
    const uint64_t count = rle_decoded_bytes(&call.base) / call.element_bytes;
    outcome_require(&call.base.outcome, rn_scalar_bytes(call.count_type) > 1,
                    "`counts` needs 16 bits or more");
    outcome_require(&call.base.outcome, !desc->has_ends || count <= most_of(call.count_type),
                    "%s cannot hold the ends of %" PRIu64 " elements",
                    rn_scalar_name(call.count_type), count);
    if (count)
        encode(&call, count);
    else
        rle_clear_report(&call.base);
    return rle_end(&call.base, run_count);
}

typedef struct decoder {
    const char *file;
    uint32_t tile_elements, plan_items, group_items;
    bool packs; /* most lengths should fit in a byte, and are read again as such */
} decoder;

static decoder decoder_for(const runs_call *call, uint64_t run_count, uint64_t room) {
    const uint32_t cell_bytes =
        call->element_bytes <= 2 && !call->base.is_general ? call->element_bytes : 4;
    if (call->base.is_serial)
        return (decoder){RLE_KERNELS "runs_decode_serial.cl", 65536 / cell_bytes, 32, 1, false};
    return (decoder){RLE_KERNELS "runs_decode.cl", 16384 / cell_bytes, 256, 128,
                     room && room / run_count <= LONGEST_PACKED_MEAN};
}

static void define_index(runs_call *call, uint32_t group_items) {
    rle_start_defines(&call->base, group_items);
    define_counts(call);
    rle_define(&call->base, "CHUNK_RUNS", CHUNK_RUNS);
    rle_define(&call->base, "BLOCK_CHUNKS", BLOCK_CHUNKS);
    rle_define(&call->base, "SPAN_BLOCKS", SPAN_BLOCKS);
}

/* The scratch memory of one decoding; kernels/runs_index.h explains it. */
typedef struct run_index {
    uint64_t run_count, block_count, segment_count;
    rn_buffer *packed, *chunk_offsets, *blocks, *segments;
} run_index;

static run_index measure(runs_call *call, const decoder *d, uint64_t run_count) {
    rle_call *base = &call->base;
    const uint64_t blocks = divide_up(run_count, (uint64_t)CHUNK_RUNS * BLOCK_CHUNKS);
    run_index index = {.run_count = run_count, .block_count = blocks};
    index.packed = d->packs ? rle_scratch(base, blocks * BLOCK_CHUNKS * CHUNK_RUNS) : NULL;
    index.chunk_offsets = rle_sizes(base, blocks * BLOCK_CHUNKS);
    index.blocks = rle_sizes(base, blocks);
    define_index(call, BLOCK_CHUNKS);
    rle_define(base, "PACKS", d->packs);
    RLE_LAUNCH(base, RLE_KERNELS "runs_index.cl", "measure_blocks",
               RLE_GROUPS(blocks, BLOCK_CHUNKS), call->counts, run_count, index.packed,
               index.chunk_offsets, index.blocks);
    return index;
}

/* Turns the blocks' sizes into offsets, and adds the segments. */
static void plan(runs_call *call, const decoder *d, uint64_t room, run_index *index) {
    rle_call *base = &call->base;
    const uint64_t tiles = divide_up(room, d->tile_elements);
    const bool has_few_blocks = !base->is_serial && index->block_count < OWN_BLOCKS;
    rn_buffer *stored_offsets = has_few_blocks ? rle_sizes(base, index->block_count) : NULL;
    if (!has_few_blocks)
        rle_place(base, index->blocks, index->block_count);
    index->segment_count = room ? tiles + divide_up(index->block_count, SPAN_BLOCKS) : 1;
    index->segments = rle_scratch(base, index->segment_count * SEGMENT_BYTES);
    define_index(call, d->plan_items);
    rle_define(base, "TILE_ELEMENTS", d->tile_elements);
    rle_define(base, "OWN_BLOCKS", has_few_blocks ? OWN_BLOCKS : 0);
    RLE_LAUNCH(base, RLE_KERNELS "runs_plan.cl", "plan_segments",
               RLE_ITEMS(round_up(2 * index->segment_count, d->plan_items)), call->counts,
               index->run_count, index->blocks, stored_offsets, index->chunk_offsets,
               call->elements ? room : UINT64_MAX, tiles, index->segment_count, index->segments,
               base->report);
    if (has_few_blocks)
        index->blocks = stored_offsets;
}

static void decode(runs_call *call, uint64_t run_count) {
    rle_call *base = &call->base;
    const uint64_t room = rle_decoded_bytes(base) / call->element_bytes;
    const decoder d = decoder_for(call, run_count, room);
    run_index index = measure(call, &d, run_count);
    plan(call, &d, room, &index);
    if (!room)
        return;
    define_index(call, d.group_items);
    rle_define(base, "TILE_ELEMENTS", d.tile_elements);
    rle_define(base, "PACKS", d.packs);
    rle_define_element(base, call->element_bytes, has_any_size(call));
    RLE_LAUNCH(base, d.file, "expand_segments", RLE_GROUPS(index.segment_count, d.group_items),
               call->values, call->counts, index.packed, run_count, index.blocks,
               index.chunk_offsets, index.segments, call->elements);
}

static void decode_by_gathers(runs_call *call, uint64_t run_count) {
    rle_call *base = &call->base;
    const uint32_t element_bytes = call->element_bytes;
    const uint64_t room = rle_decoded_bytes(base) / element_bytes;
    rn_buffer *counts = RLE_STREAM(base, call->counts, call->count_type, .extent = {run_count});
    rn_buffer *ends = RLE_STREAM(base, NULL, RN_U64, .extent = {run_count});
    rn_buffer *verdicts = RLE_STREAM(base, NULL, RN_U64, .extent = {run_count});
    rle_start_defines(base, 1);
    define_counts(call);
    rle_define(base, "ELEMENT_BYTES", element_bytes);
    RLE_DRAW(base, "runs_gathers.cl", "measure_runs", counts, ends);
    rle_sum_through(base, ends, ends);
    RLE_DRAW(base, "runs_gathers.cl", "judge_runs", counts, ends, verdicts);
    rle_conclude(base, verdicts, ends, call->elements ? room : UINT64_MAX);
    if (!room)
        return;
    rn_buffer *values =
        RLE_STREAM(base, call->values, .element_bytes = element_bytes, .extent = {run_count});
    rn_buffer *output =
        RLE_STREAM(base, call->elements, .element_bytes = element_bytes, .extent = {room});
    RLE_DRAW(base, "runs_gathers.cl", "expand_runs", values, ends, run_count, room, output, output);
}

rn_status rn_runs_decode(const rn_runs_desc *desc, size_t *element_count) {
    if (!desc)
        return rle_refuse_null(__func__, element_count);
    runs_call call;
    if (!begin(&call, __func__, desc, false))
        return rle_end(&call.base, element_count);
    const uint64_t run_count = rle_length(desc->counts);
    outcome_require(&call.base.outcome, !call.elements || rle_length(desc->values) >= run_count,
                    "there are %" PRIu64 " counts, but only %" PRIu64 " values", run_count,
                    rle_length(desc->values));
    if (!run_count)
        rle_clear_report(&call.base);
    else if (rle_wants_gathers(&call.base, desc->mode))
        decode_by_gathers(&call, run_count);
    else
        decode(&call, run_count);
    return rle_end(&call.base, element_count);
}
