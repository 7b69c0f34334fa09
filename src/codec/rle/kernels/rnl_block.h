/* One block of an .rnl file: its place in the image, and its entry in the table. */
#pragma once
#include "codec/rle/kernels/element.h"
#include "codec/rle/kernels/rnl_format.h"

#define BITMAP_WORDS (RNL_BLOCK_PIXELS / 32)

enum {
    KIND_RAW,
    KIND_LIST,
    KIND_BITMAP,
    KIND_COUNT,
};

/* Blocks at the right and bottom edges are cut to the image. */
typedef struct block {
    uint number, x, y, width, height, pixels;
} block;

static block block_at(rnl_view view, uint across, uint down) {
    uint x = across << view.block_shift, y = down << (RNL_BLOCK_SHIFT - view.block_shift);
    uint width = min(1u << view.block_shift, view.width - x);
    uint height = min((uint)RNL_BLOCK_PIXELS >> view.block_shift, view.height - y);
    return (block){down * view.blocks_across + across, x, y, width, height, width * height};
}

/* Counts through the blocks that the view's rectangle touches. */
static block touched_block(rnl_view view, uint index) {
    return block_at(view, view.first_across + index % view.touched_across,
                    view.first_down + index / view.touched_across);
}

/* Most blocks are like this. Kernels have a path for them in which rows are plain to see. */
#define USUAL_WIDTH 64

static bool is_usual(block b) {
    return b.width == USUAL_WIDTH && b.pixels == RNL_BLOCK_PIXELS;
}

typedef struct entry {
    ulong offset_bytes;
    uint runs, kind;
} entry;

static ulong entry_word(block b) {
    return RNL_HEADER_WORDS + (ulong)b.number * RNL_ENTRY_WORDS;
}

static entry entry_from(uint low, uint high) {
    return (entry){upsample(high & 0xffff, low), (high >> 16 & 0xfff) + 1, high >> 28};
}

static uint entry_high(entry e) {
    return e.offset_bytes >> 32 | (e.runs - 1) << 16 | e.kind << 28;
}

/* A payload is the words that say where runs start, and then the values. */
static uint start_words(block b, entry e) {
    return e.kind == KIND_LIST ? e.runs / 2 : e.kind == KIND_BITMAP ? (b.pixels + 31) / 32 : 0;
}

static uint payload_words(block b, entry e) {
    return start_words(b, e) + (e.runs * ELEMENT_BYTES + 3) / 4;
}

static bool is_sound(rnl_view view, block b, entry e) {
    return e.kind < KIND_COUNT && (e.kind == KIND_RAW ? e.runs == b.pixels : e.runs <= b.pixels) &&
           e.offset_bytes % 4 == 0 && e.offset_bytes >= rnl_table_end(view.block_count) &&
           e.offset_bytes + payload_words(b, e) * 4 <= view.file_bytes;
}

/* A block's checksum covers its number and its entry, and then its payload. */
static uint entry_terms(block b, entry e) {
    return rnl_term(0, b.number) + rnl_term(1, e.offset_bytes) + rnl_term(2, entry_high(e));
}

static uint payload_term(uint index, uint word) {
    return rnl_term(3 + index, word);
}

/* From the word of a list that holds the start of `run`, which is not the first. */
static uint listed_start(uint word, uint run) {
    return run % 2 ? word & 0xffff : word >> 16;
}

/* The first pixel starts a run, and none starts past the last. */
static bool is_sound_bitmap_word(block b, uint index, uint word) {
    uint pixels = b.pixels - index * 32;
    return (index > 0 || word & 1) && (pixels >= 32 || word >> pixels == 0);
}

/* How many runs start in a bitmap's word, up to and including a pixel. */
static uint starts_through(uint word, uint pixel) {
    return popcount(word << (31 - pixel % 32));
}
