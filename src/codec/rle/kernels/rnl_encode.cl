/* Writes an .rnl file. A group takes a block, with an item for each word of its bitmap. */
#include "codec/rle/kernels/element.h"
#include "codec/rle/kernels/group.h"
#include "codec/rle/kernels/report.h"
#include "codec/rle/kernels/rnl_block.h"

_Static_assert(GROUP_ITEMS == BITMAP_WORDS, "an item for each word");

/* Where in the image a block's pixel is. Most blocks need no division. */
static size_t image_index(rnl_view view, block b, uint pixel) {
    uint row = b.width == 1u << view.block_shift ? pixel >> view.block_shift : pixel / b.width;
    return (size_t)(b.y + row) * view.width + b.x + (pixel - row * b.width);
}

/* The kind with the smallest payload, and of those the first. */
static entry best_entry(block b, uint runs) {
    entry best = {0, b.pixels, KIND_RAW};
#pragma unroll
    for (uint kind = KIND_LIST; kind < KIND_COUNT; kind++) {
        entry other = {0, runs, kind};
        if (payload_words(b, other) < payload_words(b, best))
            best = other;
    }
    return best;
}

/* Leaves the first column wrong: it compares with the image's previous pixel, not the block's. */
static void flag_usual_starts(global const unit *pixels, rnl_view view, block b,
                              local uchar *flags) {
    uint column = own_item() % USUAL_WIDTH;
#pragma unroll 4
    for (uint first = 0; first < RNL_BLOCK_PIXELS; first += GROUP_ITEMS) {
        uint row = first / USUAL_WIDTH + own_item() / USUAL_WIDTH;
        size_t index = (size_t)(b.y + row) * view.width + b.x + column;
        bool changes = false;
        if (b.x + b.y + row > 0 || column > 0)
            changes = differ(load_element(pixels, index), load_element(pixels, index - 1));
        flags[first + own_item()] = changes;
    }
}

/* Flags every `step`th pixel. */
static void flag_starts(global const unit *pixels, rnl_view view, block b, uint step,
                        local uchar *flags) {
    for (uint pixel = own_item() * step; pixel < RNL_BLOCK_PIXELS; pixel += GROUP_ITEMS * step) {
        uint inside = min(pixel, b.pixels - 1);
        bool changes = differ(load_element(pixels, image_index(view, b, inside)),
                              load_element(pixels, image_index(view, b, max(inside, 1u) - 1)));
        flags[pixel] = pixel == 0 || (pixel < b.pixels && changes);
    }
}

GROUP_KERNEL void measure_blocks(global const unit *pixels, rnl_view view, global uint *bitmaps,
                                 global ulong *sizes) {
    local uint flags[RNL_BLOCK_PIXELS / 4], room[SCAN_ROOM];
    block b = touched_block(view, get_group_id(0));
    if (is_usual(b))
        flag_usual_starts(pixels, view, b, (local uchar *)flags);
    meet();
    flag_starts(pixels, view, b, is_usual(b) ? USUAL_WIDTH : 1, (local uchar *)flags);
    meet();
    uint word = 0, runs;
#pragma unroll
    for (uint k = 0; k < 8; k++)
        word |= flags[own_item() * 8 + k] * 0x10204080 >> 28 << 4 * k;
    bitmaps[get_global_id(0)] = word;
    sum_before(room, popcount(word), &runs);
    if (own_item() == 0)
        sizes[b.number] = payload_words(b, best_entry(b, runs)) * 4;
}

static uint list_word(local const ushort *starts, entry e, uint index) {
    uint run = 2 * index + 1;
    return starts[run] | (run + 1 < e.runs ? (uint)starts[run + 1] << 16 : 0);
}

static uint value_word(global const unit *pixels, rnl_view view, block b, entry e,
                       local const ushort *starts, uint index) {
    uint word = 0;
#pragma unroll
    for (uint k = 0; k < 4 / UNIT_BYTES; k++) {
        uint at = index * (4 / UNIT_BYTES) + k, run = min(at / ELEMENT_UNITS, e.runs - 1);
        size_t pixel = image_index(view, b, e.kind == KIND_RAW ? run : starts[run]);
        uint bits = pixels[pixel * ELEMENT_UNITS + at % ELEMENT_UNITS];
        word |= at < e.runs * ELEMENT_UNITS ? bits << k * UNIT_BYTES * 8 : 0;
    }
    return word;
}

static uint usual_raw_word(global const unit *pixels, rnl_view view, block b, uint index) {
    const uint row_words = USUAL_WIDTH * ELEMENT_BYTES / 4;
    global const unit *row =
        pixels + ((size_t)(b.y + index / row_words) * view.width + b.x) * ELEMENT_UNITS;
    uint word = 0;
#pragma unroll
    for (uint k = 0; k < 4 / UNIT_BYTES; k++)
        word |= (uint)row[index % row_words * (4 / UNIT_BYTES) + k] << k * UNIT_BYTES * 8;
    return word;
}

static void write_header(rnl_header_words header, ulong file_bytes, global uint *file) {
    header.at[RNL_SIZE_LOW] = file_bytes;
    header.at[RNL_SIZE_HIGH] = file_bytes >> 32;
    header.at[RNL_CHECKSUM] = rnl_header_checksum(header);
#pragma unroll
    for (uint word = 0; word < RNL_HEADER_WORDS; word++)
        file[word] = header.at[word];
}

/* `view.file_bytes` is the room in `file`. */
GROUP_KERNEL void write_blocks(global const unit *pixels, rnl_view view, rnl_header_words header,
                               global const uint *bitmaps, global const ulong *offsets,
                               uint has_output, global uint *file, global rle_report *report) {
    local ushort starts[RNL_BLOCK_PIXELS];
    local uint rooms[2][SCAN_ROOM];
    ulong table_end = rnl_table_end(view.block_count),
          total = table_end + offsets[view.block_count];
    if (get_global_id(0) == 0) {
        report_size(report, total, has_output && total > view.file_bytes);
        if (total <= view.file_bytes)
            write_header(header, total, file);
    }
    if (total > view.file_bytes)
        return;

    block b = touched_block(view, get_group_id(0));
    uint bitmap = bitmaps[get_global_id(0)], runs, checksum = 0;
    uint place = sum_before(rooms[0], popcount(bitmap), &runs);
    entry e = best_entry(b, runs);
    e.offset_bytes = table_end + offsets[b.number];
    if (e.kind != KIND_RAW)
        list_bits(starts, place, bitmap, own_item() * 32);
    meet();

    uint skipped = start_words(b, e);
    for (uint first = 0; first < payload_words(b, e); first += GROUP_ITEMS) {
        uint index = first + own_item();
        if (index < payload_words(b, e)) {
            uint word = bitmap;
            if (e.kind == KIND_RAW && is_usual(b))
                word = usual_raw_word(pixels, view, b, index);
            else if (index >= skipped)
                word = value_word(pixels, view, b, e, starts, index - skipped);
            else if (e.kind == KIND_LIST)
                word = list_word(starts, e, index);
            file[e.offset_bytes / 4 + index] = word;
            checksum += payload_term(index, word);
        }
    }
    sum_before(rooms[1], checksum, &checksum);
    if (own_item() == 0)
        vstore3((uint3)((uint)e.offset_bytes, entry_high(e), checksum + entry_terms(b, e)), 0,
                file + entry_word(b));
}
