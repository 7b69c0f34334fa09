/* Finds where each chunk of runs starts in its block, and each block's size. */
#include "codec/rle/kernels/group.h"
#include "codec/rle/kernels/runs_index.h"

GROUP_KERNEL void measure_blocks(global const COUNT *counts, ulong run_count, global uint4 *packed,
                                 global ulong *chunk_offsets, global ulong *block_sizes) {
    local ulong room[SCAN_ROOM];
    ulong chunk = get_global_id(0), size = 0, total;
    uint4 bytes = NOT_PACKED;
    if (runs_in(run_count, chunk) == CHUNK_RUNS) {
        COUNT numbers[CHUNK_RUNS + 1];
        load_numbers(counts, chunk, numbers);
        ulong any = 0;
        bytes = 0;
#pragma unroll
        for (uint k = 0; k < CHUNK_RUNS; k++) {
            ulong length = length_of(numbers[k], numbers[k + 1]);
            size += length;
            any |= length;
            bytes[k / 4] |= (uint)length << k % 4 * 8;
        }
        bytes = any <= UCHAR_MAX ? bytes : NOT_PACKED;
    } else {
#pragma nounroll
        for (uint k = 0; k < runs_in(run_count, chunk); k++)
            size += length_at(counts, chunk * CHUNK_RUNS + k);
    }
    if (PACKS)
        packed[chunk] = bytes;
    chunk_offsets[chunk] = long_sum_before(room, size, &total);
    if (own_item() == 0)
        block_sizes[get_group_id(0)] = min(total, MAX_TOTAL);
}
