/* Votes, shuffles and cooperative groups. */
#include "check.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;
const unsigned ALL = 0xffffffff;

KERNEL(shuffles) {
    int t = threadIdx.x, lane = t % 32;
    CHECK(__shfl_sync(ALL, t, 3) == t - lane + 3 && __shfl_sync(ALL, t, 9, 8) == t / 8 * 8 + 1);
}

KERNEL(shuffles_at_the_edges) {
    int t = threadIdx.x, lane = t % 32;
    int up = __shfl_up_sync(ALL, t, 2), down = __shfl_down_sync(ALL, t, 3, 16);
    float across = __shfl_xor_sync(ALL, t * 0.5f, 5);
    int far = __shfl_xor_sync(ALL, t, 8, 8);
    CHECK(up == (lane < 2 ? t : t - 2) && down == (t % 16 > 12 ? t : t + 3));
    CHECK(across == (t ^ 5) * 0.5f && far == (t & 8 ? t - 8 : t));
}

KERNEL(votes) {
    int t = threadIdx.x, lane = t % 32;
    CHECK(__ballot_sync(ALL, lane % 4 == 0) == 0x11111111);
    CHECK(__any_sync(ALL, t == 40) == (t >= 32));
    CHECK(__all_sync(ALL, t != 40) == (t < 32));
    CHECK(__match_any_sync(ALL, lane / 8) == 0xffu << (lane & 24));
    CHECK(__reduce_add_sync(ALL, lane) == 496);
    if (lane < 4)
        CHECK(__ballot_sync(0xf, lane != 1) == 0xd);
    CHECK(__syncthreads_count(t % 3 == 0) == 22);
    CHECK(__syncthreads_or(t == 63));
    CHECK(!__syncthreads_and(t != 63));
}

/* The old way, with no barrier between the steps. Within a warp each reads before any writes. */
__device__ void sum_in_step(volatile int *cells, int t) {
    for (int distance = 32; distance; distance /= 2)
        cells[t] += cells[t + distance];
}

KERNEL(lockstep) {
    __shared__ int cells[64];
    cells[threadIdx.x] = threadIdx.x;
    __syncthreads();
    if (threadIdx.x < 32)
        sum_in_step(cells, threadIdx.x);
    __syncthreads();
    CHECK(cells[0] == 2016);
}

KERNEL(groups) {
    __shared__ int cells[64];
    cg::thread_block block = cg::this_thread_block();
    int rank = block.thread_rank();
    cells[rank] = rank;
    cg::sync(block);
    CHECK(cells[63 - rank] == 63 - threadIdx.x && block.size() == 64);
    CHECK(block.group_index().x == blockIdx.x);
    cg::thread_block_tile<16> tile = cg::tiled_partition<16>(block);
    int sum = 1;
    for (int distance = tile.size() / 2; distance; distance /= 2)
        sum += tile.shfl_xor(sum, distance);
    CHECK(sum == 16 && tile.thread_rank() == rank % 16 && tile.meta_group_rank() == rank / 16);
    CHECK(tile.ballot(rank % 16 == rank / 16) == 1u << rank / 16);
    CHECK(cg::reduce(tile, rank, cg::greater<int>()) == (rank | 15));
    CHECK(cg::tiled_partition(block, OPAQUE(8)).thread_rank() == rank % 8);
    cg::grid_group grid = cg::this_grid();
    CHECK(grid.thread_rank() == blockIdx.x * 64 + rank && grid.size() == 128);
    block.sync();
}

int main() {
    RUN(shuffles), RUN(shuffles_at_the_edges), RUN(votes), RUN(lockstep), RUN(groups);
    return failures;
}
