/* Checks and decodes the blocks of an .rnl file that a rectangle touches. A group takes a block,
 * with an item for each word of its bitmap; a list is turned into a bitmap first. Without PAINTS it
 * only checks. */
#include "codec/rle/kernels/element.h"
#include "codec/rle/kernels/group.h"
#include "codec/rle/kernels/report.h"
#include "codec/rle/kernels/rnl_block.h"

_Static_assert(GROUP_ITEMS == BITMAP_WORDS, "an item for each word");

static uint own_terms(global const uint *payload, uint words) {
    uint sum = 0;
    for (uint first = 0; first < words; first += GROUP_ITEMS) {
        uint index = first + own_item();
        if (index < words)
            sum += payload_term(index, payload[index]);
    }
    return sum;
}

/* Leaves out starts that are out of order or range, so that too few are counted. */
static void mark_listed(global const uint *payload, block b, entry e, local uint *bitmap) {
    for (uint run = 1 + own_item(); run < e.runs; run += GROUP_ITEMS) {
        uint start = listed_start(payload[(run - 1) / 2], run);
        uint previous = run > 1 ? listed_start(payload[(run - 2) / 2], run - 1) : 0;
        if (previous < start && start < b.pixels)
            atomic_or(&bitmap[start / 32], 1u << start % 32);
    }
}

/* A word that breaks the rules counts as more runs than a block can have. */
static uint own_bitmap_word(global const uint *payload, block b, entry e, uint *excess) {
    *excess = 0;
    if (e.kind != KIND_BITMAP || own_item() >= start_words(b, e))
        return own_item() == 0;
    uint word = payload[own_item()];
    *excess = is_sound_bitmap_word(b, own_item(), word) ? 0 : RNL_BLOCK_PIXELS + 1;
    return word;
}

/* A block whose runs have been counted. */
typedef struct source {
    global const unit *values;
    local const uint *bitmap, *runs_before;
    bool is_raw;
} source;

static void paint_pixel(source s, uint pixel, global unit *output, size_t index) {
    uint word = s.bitmap[pixel / 32], run = s.runs_before[pixel / 32] - 1;
    if (s.is_raw)
        store_element(output, index, load_element(s.values, pixel));
    else if (word == 0)
        store_element(output, index, load_element(s.values, run));
    else
        store_element(output, index, load_element(s.values, run + starts_through(word, pixel)));
}

static void paint_usual(rnl_view view, block b, source s, global unit *output) {
#pragma unroll 4
    for (uint first = 0; first < RNL_BLOCK_PIXELS; first += GROUP_ITEMS) {
        uint y = b.y - view.y + first / USUAL_WIDTH + own_item() / USUAL_WIDTH;
        paint_pixel(s, first + own_item(), output,
                    (size_t)y * view.region_width + (b.x - view.x) + own_item() % USUAL_WIDTH);
    }
}

static void paint_any(rnl_view view, block b, source s, global unit *output) {
    for (uint first = 0; first < b.height << view.block_shift; first += GROUP_ITEMS) {
        uint column = (first + own_item()) & ((1u << view.block_shift) - 1);
        uint row = (first + own_item()) >> view.block_shift;
        uint x = b.x + column - view.x, y = b.y + row - view.y;
        if (column < b.width && row < b.height && x < view.region_width && y < view.region_height)
            paint_pixel(s, row * b.width + column, output, (size_t)y * view.region_width + x);
    }
}

static bool is_inside(rnl_view view, block b) {
    return b.x >= view.x && b.x + b.width <= view.x + view.region_width && b.y >= view.y &&
           b.y + b.height <= view.y + view.region_height;
}

GROUP_KERNEL void decode_blocks(global const uint *file, rnl_view view, global unit *output,
                                global rle_report *report) {
    local uint bitmap[BITMAP_WORDS], runs_before[BITMAP_WORDS], rooms[2][SCAN_ROOM];
    block b = touched_block(view, get_group_id(0));
    entry e = entry_from(file[entry_word(b)], file[entry_word(b) + 1]);
    if (!is_sound(view, b, e)) {
        report_fault(report, RLE_FAULT_BLOCK_ENTRY, b.number);
        return;
    }
    global const uint *payload = file + e.offset_bytes / 4;
    uint checksum, excess, runs;
    bitmap[own_item()] = own_bitmap_word(payload, b, e, &excess);
    sum_before(rooms[0], own_terms(payload, payload_words(b, e)), &checksum);
    if (e.kind == KIND_LIST)
        mark_listed(payload, b, e, bitmap);
    meet();
    runs_before[own_item()] = sum_before(rooms[1], popcount(bitmap[own_item()]) + excess, &runs);
    meet();

    bool is_intact = checksum + entry_terms(b, e) == file[entry_word(b) + 2];
    source s = {(global const unit *)(payload + start_words(b, e)), bitmap, runs_before,
                e.kind == KIND_RAW};
    if (!is_intact || (!s.is_raw && runs != e.runs))
        report_fault(report, is_intact ? RLE_FAULT_BLOCK_RUNS : RLE_FAULT_BLOCK_CHECKSUM, b.number);
    else if (!PAINTS)
        return;
    else if (is_usual(b) && is_inside(view, b))
        paint_usual(view, b, s, output);
    else
        paint_any(view, b, s, output);
}
