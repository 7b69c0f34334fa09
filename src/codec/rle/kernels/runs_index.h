/* Where runs start in the decoded array. Runs are taken in chunks of CHUNK_RUNS, and chunks in
 * blocks of BLOCK_CHUNKS. A chunk starts at its block's offset plus its own. */
#pragma once
#include "codec/rle/kernels/run_length.h"
#include "codec/rle/kernels/search.h"

/* Where runs are short, a chunk's lengths are also kept as bytes, or else as this. */
#define NOT_PACKED ((uint4)UINT_MAX)

#ifndef BLOCK_SPACE
#define BLOCK_SPACE global
#endif

typedef struct run_index {
    BLOCK_SPACE const ulong *block_offsets;
    global const ulong *chunk_offsets;
    ulong run_count;
} run_index;

static ulong chunk_count(run_index index) {
    return (index.run_count + CHUNK_RUNS - 1) / CHUNK_RUNS;
}

static ulong block_count(run_index index) {
    return (chunk_count(index) + BLOCK_CHUNKS - 1) / BLOCK_CHUNKS;
}

static ulong chunk_start(run_index index, ulong chunk) {
    return index.block_offsets[chunk / BLOCK_CHUNKS] + index.chunk_offsets[chunk];
}

/* The block, and the chunk, that holds an element. */
static ulong find_block(run_index index, ulong position) {
    FIND_FIRST(ulong, next, 1, block_count(index), index.block_offsets[at] > position)
    return next - 1;
}

static ulong find_chunk(run_index index, ulong position) {
    ulong block = find_block(index, position), first = block * BLOCK_CHUNKS;
    ulong rest = position - index.block_offsets[block];
    FIND_FIRST(uint, next, 1, min(chunk_count(index) - first, (ulong)BLOCK_CHUNKS),
               index.chunk_offsets[first + at] > rest)
    return first + next - 1;
}

static COUNT number_before(global const COUNT *counts, ulong run) {
    return HAS_ENDS && run ? counts[max(run, 1ul) - 1] : 0;
}

static ulong length_at(global const COUNT *counts, ulong run) {
    return length_of(number_before(counts, run), counts[run]);
}

/* The same, once the counts are known to be valid. */
static ulong valid_length_at(global const COUNT *counts, ulong run) {
    return counts[run] - number_before(counts, run);
}

/* Only the last chunk may lack runs. */
static uint runs_in(ulong run_count, ulong chunk) {
    return min(sub_sat(run_count, chunk * CHUNK_RUNS), (ulong)CHUNK_RUNS);
}

/* Gives a whole chunk's numbers, after the one before them. */
static void load_numbers(global const COUNT *counts, ulong chunk, COUNT numbers[CHUNK_RUNS + 1]) {
    numbers[0] = number_before(counts, chunk * CHUNK_RUNS);
#pragma unroll
    for (uint k = 0; k < CHUNK_RUNS / 4; k++)
        vstore4(vload4(chunk * (CHUNK_RUNS / 4) + k, counts), k, numbers + 1);
}

/* A part of the output that lies within one tile and comes from one span of SPAN_BLOCKS blocks. So
 * neither a huge run nor a multitude of empty ones makes much work for one group. */
typedef struct segment {
    ulong begin, first_chunk;
    ulong end, last_chunk;
} segment;

static uint size_of(segment s) {
    return s.end - s.begin;
}
