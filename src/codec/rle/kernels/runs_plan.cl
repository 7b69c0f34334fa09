/* Judges the total of a list of counts, and cuts the output into segments. */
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
kernel void plan_segments(global const COUNT *counts, ulong run_count,
                          global const ulong *block_offsets, global const ulong *chunk_offsets,
                          ulong capacity, ulong tile_count, global segment *segments,
                          global rle_report *report) {
    run_index index = {block_offsets, chunk_offsets, run_count};
    ulong id = get_global_id(0) / 2, total = block_offsets[block_count(index)];
    bool is_end = get_global_id(0) % 2;
    if (get_global_id(0) == 0) {
        report_size(report, total, total < MAX_TOTAL && total > capacity);
        if (total >= MAX_TOTAL)
            report_bad_run(report, index, counts);
    }

    ulong begin = id * TILE_ELEMENTS;
    if (id >= tile_count) {
        ulong block = (id - tile_count) * SPAN_BLOCKS;
        begin = block_offsets[block];
        if (begin % TILE_ELEMENTS == 0 ||
            begin == block_offsets[min(block + SPAN_BLOCKS, block_count(index))])
            begin = total;
    }
    ulong position = 0, chunk = 0;
    if (begin < total && total <= capacity && total < MAX_TOTAL) {
        position = is_end ? end_of_segment(index, begin) : begin;
        chunk = find_chunk(index, position - is_end);
    }
    vstore2((ulong2)(position, chunk), is_end, &segments[id].begin);
}
