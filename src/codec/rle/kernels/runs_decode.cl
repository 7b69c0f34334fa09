/* Expands runs on a GPU: a group takes one segment of the output.
 *
 * The tile starts as zeros in local memory. Each run flips, at its first element, the bits in which
 * its value differs from the one before, so a running XOR gives every element its value, and empty
 * runs need no care. Elements that do not divide a word go by the number of their run instead. */
#include "codec/rle/kernels/element.h"
#include "codec/rle/kernels/group.h"
#include "codec/rle/kernels/runs_index.h"

#define HOLDS_VALUES (ELEMENT_UNITS == 1)
#define CELL_BYTES (HOLDS_VALUES ? ELEMENT_BYTES : 4)
#define WORD_CELLS (4 / CELL_BYTES)
#define TILE_PIECES (TILE_ELEMENTS * CELL_BYTES / 16)
#define ITEM_PIECES (TILE_PIECES / GROUP_ITEMS)

/* A gap after every eight pieces lets neighbouring items read their own rows from different banks.
 */
static uint padded(uint piece) {
    return piece + piece / 8;
}

static local uint *word_of(local uint4 *tile, uint cell) {
    uint word = cell / WORD_CELLS;
    return (local uint *)tile + word + word / 32 * 4;
}

/* Positions past the tile land in a spare piece. */
static void flip(local uint4 *tile, int position, uint bits) {
    uint cell = clamp(position, 0, TILE_ELEMENTS);
    atomic_xor(word_of(tile, cell), bits << cell % WORD_CELLS * CELL_BYTES * 8);
}

/* A chunk of runs, as its segment sees it. */
typedef struct chunk {
    ulong number;
    uint first_run; /* counted from the segment's first chunk */
    long start;     /* counted from the tile's first element */
} chunk;

static void load_cells(global const unit *values, chunk c, uint cells[CHUNK_RUNS]) {
#pragma unroll
    for (uint piece = 0; piece < CHUNK_RUNS / PIECE_UNITS; piece++) {
        uint4 words =
            HOLDS_VALUES ? load_piece(values, c.number * (CHUNK_RUNS / PIECE_UNITS) + piece) : 0;
#pragma unroll
        for (uint k = 0; k < PIECE_UNITS; k++)
            cells[piece * PIECE_UNITS + k] =
                HOLDS_VALUES ? unit_of(words, k) : c.first_run + piece * PIECE_UNITS + k;
    }
}

/* For a whole chunk. False unless its lengths are so short that every position fits in an int. */
static bool load_lengths(global const COUNT *counts, global const uint4 *packed, chunk c,
                         uint lengths[CHUNK_RUNS]) {
#if PACKS
    uint4 bytes = packed[c.number];
#pragma unroll
    for (uint k = 0; k < CHUNK_RUNS; k++)
        lengths[k] = bytes[k / 4] >> k % 4 * 8 & UCHAR_MAX;
    return any(bytes != NOT_PACKED);
#else
    COUNT numbers[CHUNK_RUNS + 1], bits = 0;
    load_numbers(counts, c.number, numbers);
#pragma unroll
    for (uint k = 0; k < CHUNK_RUNS; k++) {
        COUNT length = numbers[k + 1] - (HAS_ENDS ? numbers[k] : 0);
        lengths[k] = length;
        bits |= length;
    }
    return bits < (1 << 30) / CHUNK_RUNS;
#endif
}

/* Does nothing, and says so, where load_lengths() fails. */
static bool flip_short_runs(local uint4 *tile, global const unit *values,
                            global const COUNT *counts, global const uint4 *packed, chunk c) {
    uint cells[CHUNK_RUNS], lengths[CHUNK_RUNS], previous = 0;
    load_cells(values, c, cells);
    if (!load_lengths(counts, packed, c, lengths))
        return false;
    int position = c.start;
#pragma unroll
    for (uint k = 0; k < CHUNK_RUNS; k++) {
        flip(tile, position, cells[k] ^ previous);
        previous = cells[k];
        position += lengths[k];
    }
    flip(tile, position, previous);
    return true;
}

static void flip_any_runs(local uint4 *tile, global const unit *values, global const COUNT *counts,
                          chunk c, uint runs) {
    long position = c.start;
#pragma nounroll
    for (uint k = 0; k < runs; k++) {
        ulong run = c.number * CHUNK_RUNS + k;
        uint cell = HOLDS_VALUES ? values[run] : c.first_run + k;
        flip(tile, clamp(position, 0l, (long)TILE_ELEMENTS), cell);
        position += valid_length_at(counts, run);
        flip(tile, clamp(position, 0l, (long)TILE_ELEMENTS), cell);
    }
}

/* The running XOR of a word's cells, after that of `previous`, whose last cell counts. */
static uint run_on(uint previous, uint word) {
    if (CELL_BYTES == 4)
        return word ^ previous;
    word ^= previous >> (32 - 8 * CELL_BYTES);
    if (CELL_BYTES == 1)
        word ^= word << 8;
    return word ^ word << 16;
}

static void spread_cells(local uint4 *tile, local uint *room) {
    uint4 pieces[ITEM_PIECES];
    uint last = 0, unused;
#pragma unroll
    for (uint k = 0; k < ITEM_PIECES; k++) {
        pieces[k] = tile[padded(own_item() * ITEM_PIECES) + k];
#pragma unroll
        for (uint word = 0; word < 4; word++)
            pieces[k][word] = last = run_on(last, pieces[k][word]);
    }
    uint carry = run_on(xor_before(room, last, &unused), 0);
#pragma unroll
    for (uint k = 0; k < ITEM_PIECES; k++)
        tile[padded(own_item() * ITEM_PIECES) + k] = pieces[k] ^ carry;
}

/* Unit `index` of the tile's output. `values` starts with the segment's first chunk. */
static unit decoded_unit(local uint4 *tile, global const unit *values, uint index) {
    uint cell = index / ELEMENT_UNITS, word = *word_of(tile, cell);
    if (HOLDS_VALUES)
        return word >> cell % WORD_CELLS * CELL_BYTES * 8;
    return values[word * ELEMENT_UNITS + index % ELEMENT_UNITS];
}

static uint4 decoded_piece(local uint4 *tile, global const unit *values, uint piece) {
    if (HOLDS_VALUES)
        return tile[padded(piece)];
    uint4 words = 0;
#pragma unroll
    for (uint k = 0; k < PIECE_UNITS; k++)
        words[k * UNIT_BYTES / 4] |= (uint)decoded_unit(tile, values, piece * PIECE_UNITS + k)
                                     << k * UNIT_BYTES % 4 * 8;
    return words;
}

static void store_segment(local uint4 *tile, global const unit *values, segment s,
                          global unit *output) {
    ulong tile_piece = s.begin / TILE_ELEMENTS * (TILE_ELEMENTS * ELEMENT_BYTES / 16);
    if (HOLDS_VALUES && size_of(s) == TILE_ELEMENTS) {
#pragma unroll
        for (uint k = 0; k < ITEM_PIECES; k++) {
            uint piece = k * GROUP_ITEMS + own_item();
            store_piece(output, tile_piece + piece, decoded_piece(tile, values, piece));
        }
        return;
    }
    uint begin = s.begin % TILE_ELEMENTS * ELEMENT_UNITS, end = begin + size_of(s) * ELEMENT_UNITS;
    uint first = (begin + PIECE_UNITS - 1) / PIECE_UNITS, after = max(end / PIECE_UNITS, first);
#pragma unroll 2
    for (uint piece = first + own_item(); piece < after; piece += GROUP_ITEMS)
        store_piece(output, tile_piece + piece, decoded_piece(tile, values, piece));
    uint head = begin + own_item(), tail = after * PIECE_UNITS + own_item();
    if (head < min(first * PIECE_UNITS, end))
        output[tile_piece * PIECE_UNITS + head] = decoded_unit(tile, values, head);
    if (tail < end)
        output[tile_piece * PIECE_UNITS + tail] = decoded_unit(tile, values, tail);
}

GROUP_KERNEL void expand_segments(global const unit *values, global const COUNT *counts,
                                  global const uint4 *packed, ulong run_count,
                                  global const ulong *block_offsets,
                                  global const ulong *chunk_offsets, global const segment *segments,
                                  global unit *output) {
    local uint4 tile[TILE_PIECES + TILE_PIECES / 8 + 1];
    local uint room[SCAN_ROOM];
    run_index index = {block_offsets, chunk_offsets, run_count};
    segment s = segments[get_group_id(0)];
#pragma unroll
    for (uint k = 0; k < ITEM_PIECES; k++)
        tile[padded(k * GROUP_ITEMS + own_item())] = 0;
    meet();
    if (size_of(s) == 0)
        return;

    for (uint k = own_item(); k <= (uint)(s.last_chunk - s.first_chunk); k += GROUP_ITEMS) {
        ulong number = s.first_chunk + k, origin = s.begin & -(ulong)TILE_ELEMENTS;
        chunk c = {number, k * CHUNK_RUNS, chunk_start(index, number) - origin};
        uint runs = runs_in(run_count, number);
        if (runs < CHUNK_RUNS || !flip_short_runs(tile, values, counts, packed, c))
            flip_any_runs(tile, values, counts, c, runs);
    }
    meet();
    spread_cells(tile, room);
    meet();
    store_segment(tile, values + s.first_chunk * CHUNK_RUNS * ELEMENT_UNITS, s, output);
}
