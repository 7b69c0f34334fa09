/* Judges the total of a list of counts, and cuts the output into segments. */
#if OWN_BLOCKS
#define BLOCK_SPACE local
#endif
#include "codec/rle/kernels/group.h"
#include "codec/rle/kernels/report.h"
#include "codec/rle/kernels/runs_index.h"

/* Names the run that brings the total to MAX_TOTAL. */
static void report_bad_run(global rle_report *report, run_index index, global const COUNT *counts) {
    ulong chunk = find_chunk(index, MAX_TOTAL - 1);
    ulong run = chunk * CHUNK_RUNS, end = chunk_start(index, chunk);
    while ((end += length_at(counts, run)) < MAX_TOTAL && run + 1 < index.run_count)
        run++;
    report->size = run;
    report->first[fault_of(number_before(counts, run), counts[run])] = ~0u;
}

static ulong end_of_segment(run_index index, ulong begin) {
    ulong next_span = (find_block(index, begin) / SPAN_BLOCKS + 1) * SPAN_BLOCKS;
    return min((begin / TILE_ELEMENTS + 1) * TILE_ELEMENTS,
               index.block_offsets[min(next_span, block_count(index))]);
}

/* One segment starts with each tile, and one with each later span that starts inside a tile. Its
 * two ends get an item each, since searching is all waiting. */
static void plan(global const COUNT *counts, run_index index, ulong capacity, ulong tile_count,
                 global segment *segments, global rle_report *report) {
    ulong id = get_global_id(0) / 2, total = index.block_offsets[block_count(index)];
    bool is_end = get_global_id(0) % 2;
    if (get_global_id(0) == 0) {
        report_size(report, total, total < MAX_TOTAL && total > capacity);
        if (total >= MAX_TOTAL)
            report_bad_run(report, index, counts);
    }

    ulong begin = id * TILE_ELEMENTS;
    if (id >= tile_count) {
        ulong block = (id - tile_count) * SPAN_BLOCKS;
        begin = index.block_offsets[block];
        if (begin % TILE_ELEMENTS == 0 ||
            begin == index.block_offsets[min(block + SPAN_BLOCKS, block_count(index))])
            begin = total;
    }
    ulong position = 0, chunk = 0;
    if (begin < total && total <= capacity && total < MAX_TOTAL) {
        position = is_end ? end_of_segment(index, begin) : begin;
        chunk = find_chunk(index, position - is_end);
    }
    vstore2((ulong2)(position, chunk), is_end, &segments[id].begin);
}

/* Without OWN_BLOCKS, `blocks` already has the offsets. With it, it has the sizes of fewer blocks
 * than that, and each group adds them up by itself, which takes less time than another launch. The
 * first one also stores the offsets. */
GROUP_KERNEL void plan_segments(global const COUNT *counts, ulong run_count,
                                global const ulong *blocks, global ulong *stored_offsets,
                                global const ulong *chunk_offsets, ulong capacity, ulong tile_count,
                                ulong segment_count, global segment *segments,
                                global rle_report *report) {
#if OWN_BLOCKS
    local ulong offsets[OWN_BLOCKS], room[SCAN_ROOM];
    run_index index = {offsets, chunk_offsets, run_count};
    uint count = block_count(index), share = count / GROUP_ITEMS + 1, first = own_item() * share;
    ulong sizes[OWN_BLOCKS / GROUP_ITEMS], sum = 0, unused;
#pragma unroll
    for (uint k = 0; k < OWN_BLOCKS / GROUP_ITEMS; k++)
        sum += sizes[k] = k < share && first + k < count ? blocks[first + k] : 0;
    sum = long_sum_before(room, sum, &unused);
#pragma unroll
    for (uint k = 0; k < OWN_BLOCKS / GROUP_ITEMS; sum += sizes[k++]) {
        if (k < share)
            offsets[first + k] = sum;
        if (k < share && first + k < count && get_group_id(0) == 0)
            stored_offsets[first + k] = sum;
    }
    meet();
#else
    run_index index = {blocks, chunk_offsets, run_count};
#endif
    if (get_global_id(0) < 2 * segment_count)
        plan(counts, index, capacity, tile_count, segments, report);
}
