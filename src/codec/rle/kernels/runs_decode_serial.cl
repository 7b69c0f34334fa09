/* Expands runs on a CPU: one item walks a segment of the output. */
#include "codec/rle/kernels/runs_index.h"
#include "codec/rle/kernels/serial.h"

kernel __attribute__((reqd_work_group_size(1, 1, 1))) void
expand_segments(global const unit *values, global const COUNT *counts, global const uint4 *packed,
                ulong run_count, global const ulong *block_offsets,
                global const ulong *chunk_offsets, global const segment *segments,
                global unit *output) {
    segment s = segments[get_group_id(0)];
    if (size_of(s) == 0)
        return;
    output += s.begin * ELEMENT_UNITS;
    long end =
        chunk_start((run_index){block_offsets, chunk_offsets, run_count}, s.first_chunk) - s.begin;
    ulong run = s.first_chunk * CHUNK_RUNS;
    for (; end + (long)valid_length_at(counts, run) <= 0; run++)
        end += valid_length_at(counts, run);
    uint at = 0;
    for (; (end += valid_length_at(counts, run)) < size_of(s); run++) {
        fill(output, at, end, size_of(s), load_element(values, run));
        at = end;
    }
    fill(output, at, size_of(s), size_of(s), load_element(values, run));
}
