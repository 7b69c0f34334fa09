/* COCO masks: the host's side of kernels/masks_*.cl. */
#include "codec/rle/gathers.h"

#include <inttypes.h>

enum {
    BAND_ROWS = 32,
    CELL_BANDS = 32,
    STRIP_COLUMNS = 4096,
    STRIP_ITEMS = 64,
    READING_ITEMS = 256,
    SERIAL_PART_CELLS = 1024,
};

typedef struct masks_call {
    rle_call base;
    bool is_string;
    uint64_t width, height, count;
    uint64_t bands, column_cells;
    uint64_t capacity; /* of `runs`, in counts or characters */
    rn_buffer *masks, *runs, *offsets;
} masks_call;

static void find_extents(masks_call *call, const rn_masks_desc *desc) {
    const rn_texture_info *texture = rn_texture_describe(desc->texture);
    const rn_buffer_info *buffer = rn_buffer_describe(desc->masks);
    const size_t *extent = texture ? texture->extent : buffer ? buffer->extent : NULL;
    if (!outcome_require(&call->base.outcome, extent, "`masks` or `texture` is needed") || !extent)
        return;
    outcome_require(&call->base.outcome,
                    (texture ? texture->texel_bytes : buffer->element_bytes) == 1,
                    "a mask has one byte for each pixel");
    outcome_require(&call->base.outcome, texture || buffer->rank == 2 || buffer->rank == 3,
                    "`masks` needs the extents {width, height} or {width, height, masks}");
    call->width = extent[0];
    call->height = extent[1];
    call->count = extent[2];
    outcome_require(
        &call->base.outcome, extent[0] && extent[1] && extent[0] <= INT32_MAX / extent[1],
        "a mask of %zu x %zu does not have from 1 to 2^31 - 1 pixels", extent[0], extent[1]);
}

static bool begin(masks_call *call, const char *name, const rn_masks_desc *desc, bool is_encoding) {
    rle_call *base = &call->base;
    *call = (masks_call){.is_string = desc->form == RN_MASK_STRING};
    if (!rle_begin(base, (rle_common){name, desc->masks, desc->runs, desc->texture, desc->queue,
                                      desc->report, desc->reserved}))
        return false;
    find_extents(call, desc);
    outcome_require(&base->outcome, call->is_string || desc->form == RN_MASK_LIST,
                    "%d is no rn_mask_form", (int)desc->form);
    outcome_require(&base->outcome, (desc->runs && desc->offsets) || (is_encoding && !desc->runs),
                    "`runs` and `offsets` are needed");
    const rle_access of_runs = is_encoding ? RLE_WRITE : RLE_READ;
    const uint32_t unit_bytes = call->is_string ? 1 : sizeof(uint32_t);
    call->bands = divide_up(call->height, BAND_ROWS);
    call->column_cells = divide_up(call->bands, CELL_BANDS);
    call->capacity = rle_size_bytes(desc->runs) / unit_bytes;
    if (is_encoding) /* each unit of room needs a word of scratch */
        call->capacity = least(call->capacity, base->info->max_buffer_bytes / sizeof(uint32_t));
    call->runs = rle_table(base, "runs", desc->runs, of_runs, 0, unit_bytes);
    call->offsets = rle_table(base, "offsets", desc->runs ? desc->offsets : NULL, of_runs,
                              call->count + 1, sizeof(uint64_t));
    call->masks = rle_decoded(base, "masks", is_encoding ? RLE_READ : RLE_WRITE);
    return base->outcome.status == RN_OK;
}

static void define_masks(masks_call *call, uint32_t group_items) {
    rle_start_defines(&call->base, group_items);
    rle_define(&call->base, "CELL_BANDS", CELL_BANDS);
    rle_define(&call->base, "STRIP_COLUMNS", STRIP_COLUMNS);
    rle_define(&call->base, "IS_SERIAL", call->base.is_serial);
}

static uint64_t bitmap_bytes(const masks_call *call) {
    return call->width * call->bands * call->count * sizeof(uint32_t);
}

static rn_launch_desc each_word(const masks_call *call) {
    return RLE_ITEMS(call->width, call->bands, call->count);
}

static rn_launch_desc each_cell(const masks_call *call) {
    return RLE_ITEMS(call->width, call->column_cells, call->count);
}

static void write_runs(masks_call *call, rn_buffer *ends, rn_buffer *first_runs) {
    rle_call *base = &call->base;
    const uint64_t mask_cells = call->width * call->column_cells, capacity = call->capacity;
    const uint64_t share = base->is_serial ? SERIAL_PART_CELLS : 1,
                   parts = divide_up(mask_cells, share);
    const rn_launch_desc each_part = RLE_ITEMS(parts, call->count);
    if (!call->is_string) {
        RLE_LAUNCH(base, RLE_KERNELS "masks_write.cl", "write_lists", each_part, ends, first_runs,
                   mask_cells, share, capacity, call->runs, call->offsets, base->report);
        return;
    }
    rn_buffer *first_characters = rle_sizes(base, parts * call->count);
    RLE_LAUNCH(base, RLE_KERNELS "masks_write.cl", "measure_strings", each_part, ends, first_runs,
               mask_cells, share, capacity, call->width * call->height, first_characters);
    rle_place(base, first_characters, parts * call->count);
    RLE_LAUNCH(base, RLE_KERNELS "masks_write.cl", "write_strings", each_part, ends, first_runs,
               mask_cells, share, capacity, first_characters, call->runs, call->offsets,
               base->report);
}

static void encode(masks_call *call) {
    rle_call *base = &call->base;
    const uint64_t width = call->width, height = call->height, capacity = call->capacity;
    const uint64_t cells = width * call->column_cells * call->count;
    rn_buffer *bitmap = rle_scratch(base, bitmap_bytes(call)), *first_runs = rle_sizes(base, cells);
    rn_buffer *ends =
        rle_scratch(base, least(capacity, (width * height + 1) * call->count) * sizeof(uint32_t));
    define_masks(call, STRIP_ITEMS);
    const bool has_strips = base->is_serial && width >= 2 * (uint64_t)STRIP_ITEMS;
    const uint64_t strip_items = STRIP_ITEMS * divide_up(width, STRIP_COLUMNS);
    RLE_LAUNCH(base, RLE_KERNELS "masks_encode.cl", has_strips ? "pack_strips" : "pack_bands",
               RLE_ITEMS(has_strips ? strip_items : width, call->bands, call->count), call->masks,
               width, height, bitmap);
    RLE_LAUNCH(base, RLE_KERNELS "masks_encode.cl", "count_runs", each_cell(call), bitmap, width,
               height, first_runs);
    rle_place(base, first_runs, cells);
    RLE_LAUNCH(base, RLE_KERNELS "masks_encode.cl", "list_ends", each_cell(call), bitmap, width,
               height, first_runs, cells, capacity, ends);
    write_runs(call, ends, first_runs);
}

rn_status rn_masks_encode(const rn_masks_desc *desc, size_t *size) {
    if (!desc)
        return rle_refuse_null(__func__, size);
    masks_call call;
    if (!begin(&call, __func__, desc, true))
        return rle_end(&call.base, size);
    if (call.count) {
        encode(&call);
    } else {
        rle_clear_report(&call.base);
        rle_clear(&call.base, call.offsets, sizeof(uint64_t));
    }
    return rle_end(&call.base, size);
}

static void draw_serially(masks_call *call, rn_buffer *bitmap, rn_buffer *run_counts) {
    rle_clear(&call->base, bitmap, bitmap_bytes(call));
    rle_define(&call->base, "IS_STRING", call->is_string);
    RLE_LAUNCH(&call->base, RLE_KERNELS "masks_decode_serial.cl", "draw_masks",
               RLE_ITEMS(call->count), call->runs, call->capacity, call->offsets, call->width,
               call->height, bitmap, run_counts, call->base.report);
}

static void draw(masks_call *call, rn_buffer *bitmap, rn_buffer *run_counts) {
    rle_call *base = &call->base;
    rn_buffer *ends = rle_scratch(base, call->capacity * sizeof(uint32_t));
    RLE_LAUNCH(base, RLE_KERNELS "masks_decode.cl", call->is_string ? "read_strings" : "read_lists",
               RLE_GROUPS(call->count, READING_ITEMS), call->runs, call->capacity, call->offsets,
               call->width * call->height, ends, run_counts, base->report);
    RLE_LAUNCH(base, RLE_KERNELS "masks_decode.cl", "fill_bands", each_cell(call), ends,
               call->offsets, run_counts, call->width, call->height, bitmap);
}

static void decode(masks_call *call, uint8_t set_value) {
    rle_call *base = &call->base;
    rn_buffer *bitmap = rle_scratch(base, bitmap_bytes(call)),
              *run_counts = rle_sizes(base, call->count);
    rle_clear_report(base);
    define_masks(call, READING_ITEMS);
    (base->is_serial ? draw_serially : draw)(call, bitmap, run_counts);
    define_masks(call, READING_ITEMS);
    RLE_LAUNCH(base, RLE_KERNELS "masks_decode.cl", "paint_bands", each_word(call), bitmap,
               call->width, call->height, set_value, run_counts, call->masks);
}

/* Gives a count for each character. `verdicts` gets one for each too, after those of the masks. */
static rn_buffer *gather_counts(masks_call *call, rn_buffer *offsets, rn_buffer *numbers_through,
                                rn_buffer *verdicts) {
    rle_call *base = &call->base;
    const uint64_t size = greatest(call->capacity, 1);
    rn_buffer *strings = RLE_STREAM(base, call->runs, RN_U8, .extent = {size});
    rn_buffer *numbers = RLE_STREAM(base, NULL, RN_U32, .extent = {size});
    rn_buffer *parted = RLE_STREAM(base, NULL, RN_U32, 2, .extent = {size}), *own = NULL;
    if (base->outcome.status == RN_OK)
        outcome_try(&base->outcome, rn_buffer_slice(verdicts, call->count, size, &own));
    RLE_DRAW(base, "masks_gathers.cl", "read_numbers", strings, offsets, call->count, numbers,
             numbers_through, own);
    rn_buffer_release(own);
    rle_sum_through(base, numbers_through, numbers_through);
    RLE_DRAW(base, "masks_gathers.cl", "part_colours", numbers, numbers_through, offsets,
             call->count, parted);
    rle_sum_through(base, parted, parted);
    RLE_DRAW(base, "masks_gathers.cl", "join_colours", numbers, numbers_through, parted, offsets,
             call->count, numbers);
    return numbers;
}

static void decode_by_gathers(masks_call *call, uint8_t set_value) {
    rle_call *base = &call->base;
    const uint64_t size = greatest(call->capacity, 1), count = call->count;
    rn_buffer *offsets = RLE_STREAM(base, call->offsets, RN_U64, .extent = {count + 1});
    rn_buffer *ends = RLE_STREAM(base, NULL, RN_U64, .extent = {size});
    rn_buffer *numbers_through = RLE_STREAM(base, NULL, RN_U32, .extent = {size});
    rn_buffer *verdicts =
        RLE_STREAM(base, NULL, RN_U64, .extent = {count + call->is_string * size});
    rn_buffer *of_masks = RLE_STREAM(base, verdicts, RN_U64, .extent = {count});
    rn_buffer *pixels =
        RLE_STREAM(base, call->masks, RN_U8, .extent = {call->width, call->height, count});
    define_masks(call, 1);
    rle_define(base, "IS_STRING", call->is_string);
    rn_buffer *counts = call->is_string ? gather_counts(call, offsets, numbers_through, verdicts)
                                        : RLE_STREAM(base, call->runs, RN_U32, .extent = {size});
    rle_sum_through(base, counts, ends);
    RLE_DRAW(base, "masks_gathers.cl", "judge_masks", ends, offsets, call->capacity,
             call->width * call->height, of_masks);
    rle_conclude(base, verdicts, NULL, 0);
    RLE_DRAW(base, "masks_gathers.cl", "paint_pixels", ends, numbers_through, offsets, call->height,
             set_value, pixels);
}

rn_status rn_masks_decode(const rn_masks_desc *desc) {
    if (!desc)
        return rle_refuse_null(__func__, NULL);
    masks_call call;
    const uint8_t set_value = desc->set_value ? desc->set_value : 1;
    if (!begin(&call, __func__, desc, false) || !call.count)
        rle_clear_report(&call.base);
    else if (rle_wants_gathers(&call.base, desc->mode))
        decode_by_gathers(&call, set_value);
    else
        decode(&call, set_value);
    return rle_end(&call.base, NULL);
}
