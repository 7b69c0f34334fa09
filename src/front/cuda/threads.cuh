/* Threads, blocks and warps: indices, barriers, votes, shuffles and cooperative groups. A warp is a
 * subgroup of 32. The threads that a mask names are those that are active, so masks only filter
 * results. */

typedef uint3 dim3;
const int warpSize = 32;
__device__ dim3 __construct_uint3(unsigned x = 1, unsigned y = 1, unsigned z = 1) {
    return {x, y, z};
}
#define WHOLE(name) __device__ uint3 __##name() { return {name.x, name.y, name.z}; }
WHOLE(threadIdx) WHOLE(blockIdx) WHOLE(blockDim) WHOLE(gridDim)
#undef WHOLE

__device__ void __syncthreads() { __cl_barrier(3); }
__device__ void syncthreads() { __syncthreads(); }
__device__ void __syncwarp(unsigned mask = 0xffffffff) { __cl_sub_group_barrier(3); }
__device__ void __threadfence_block() { __cl_mem_fence(1); }
__device__ void __threadfence() { __cl_mem_fence(3); }
__device__ void __threadfence_system() { __cl_mem_fence(3); }
__device__ void __nanosleep(unsigned nanoseconds) {}

__device__ int __syncthreads_count(int holds) {
    __shared__ int count;
    __syncthreads();
    __cl_atomic_init(&count, 0);
    __syncthreads();
    if (holds)
        __cl_atomic_inc(&count);
    __syncthreads();
    return count;
}
__device__ int __syncthreads_or(int holds) { return __syncthreads_count(holds) != 0; }
__device__ int __syncthreads_and(int holds) { return __syncthreads_count(!holds) == 0; }

__device__ unsigned __ballot_sync(unsigned mask, int holds) {
    return __cl_sub_group_ballot(holds).x & mask;
}
__device__ unsigned __activemask() { return __ballot_sync(0xffffffff, 1); }
__device__ int __any_sync(unsigned mask, int holds) { return __ballot_sync(mask, holds) != 0; }
__device__ int __all_sync(unsigned mask, int holds) { return __ballot_sync(mask, !holds) == 0; }
__device__ unsigned __ballot(int holds) { return __ballot_sync(0xffffffff, holds); }
__device__ int __any(int holds) { return __any_sync(0xffffffff, holds); }
__device__ int __all(int holds) { return __all_sync(0xffffffff, holds); }

template <class T> __device__ T __from_lane(T value, unsigned lane) {
    return __cl_sub_group_shuffle(value, lane);
}
__device__ half2 __from_lane(half2 value, unsigned lane) {
    return {__from_lane(value.x, lane), __from_lane(value.y, lane)};
}

/* `lane` is this thread's, and `last` that of the last thread in its section of the warp. */
#define SHUFFLE(name, source)                                                                      \
    template <class T> __device__ T __shfl##name##_sync(unsigned mask, T value, unsigned n,        \
                                                        int width = 32) {                          \
        unsigned lane = __cl_get_sub_group_local_id(), last = lane | (width - 1);                  \
        return __from_lane(value, source);                                                         \
    }                                                                                              \
    template <class T> __device__ T __shfl##name(T value, unsigned n, int width = 32) {            \
        return __shfl##name##_sync(0xffffffff, value, n, width);                                   \
    }                                                                                              \
    template <class T> __device__ T __member_shfl##name(thread_group group, T value, unsigned n) { \
        return __shfl##name##_sync(0xffffffff, value, n, group.width);                             \
    }
SHUFFLE(, (lane & -width) | (n & (width - 1)))
SHUFFLE(_up, (lane & (width - 1)) >= (n & 31) ? lane - (n & 31) : lane)
SHUFFLE(_down, lane + (n & 31) <= last ? lane + (n & 31) : lane)
SHUFFLE(_xor, (lane ^ (n & 31)) <= last ? lane ^ (n & 31) : lane)
#undef SHUFFLE

/* Every active thread takes every turn, because masks may differ between them. */
#define OVER_WARP(result, first, next)                                                             \
    result = first;                                                                                \
    for (unsigned lane = 0; lane < 32; lane++) {                                                   \
        auto other = __from_lane(value, lane);                                                     \
        result = mask >> lane & 1 ? next : result;                                                 \
    }                                                                                              \
    return result;
template <class T> __device__ unsigned __match_any_sync(unsigned mask, T value) {
    unsigned peers;
    OVER_WARP(peers, 0, peers | (other == value) << lane)
}
#define REDUCE(name, first, next)                                                                  \
    template <class T> __device__ T __reduce_##name##_sync(unsigned mask, T value) {               \
        T total;                                                                                   \
        OVER_WARP(total, first, next)                                                              \
    }
REDUCE(add, 0, total + other) REDUCE(xor, 0, total ^ other) REDUCE(and, value, total & other)
REDUCE(or, value, total | other) REDUCE(min, value, __cl_min(total, other))
REDUCE(max, value, __cl_max(total, other))
#undef REDUCE
#undef OVER_WARP

/* Cooperative groups. `group.f(...)` calls __member_f(group, ...). */
struct thread_block {};
__device__ thread_block this_thread_block() { return {}; }
__device__ void __member_sync(thread_block block) { __syncthreads(); }
__device__ unsigned __member_thread_rank(thread_block block) { return __cl_get_local_linear_id(); }
__device__ unsigned __member_size(thread_block block) {
    return blockDim.x * blockDim.y * blockDim.z;
}
__device__ dim3 __member_group_index(thread_block block) { return blockIdx; }
__device__ dim3 __member_thread_index(thread_block block) { return threadIdx; }
__device__ dim3 __member_group_dim(thread_block block) { return blockDim; }
__device__ dim3 __member_dim_threads(thread_block block) { return blockDim; }

/* A tile: a power of two of a warp's threads. */
struct thread_group { unsigned width; };
template <unsigned N> using thread_block_tile = thread_group;
template <unsigned N, class Parent> __device__ thread_group tiled_partition(Parent parent) {
    static_assert(N <= 32 && (N & (N - 1)) == 0);
    return {N};
}
template <class Parent> __device__ thread_group tiled_partition(Parent parent, unsigned width) {
    return {width};
}
__device__ void __member_sync(thread_group tile) { __syncwarp(); }
__device__ unsigned __member_size(thread_group tile) { return tile.width; }
__device__ unsigned __member_thread_rank(thread_group tile) {
    return __cl_get_local_linear_id() & (tile.width - 1);
}
__device__ unsigned __member_meta_group_rank(thread_group tile) {
    return (unsigned)__cl_get_local_linear_id() / tile.width;
}
__device__ unsigned __member_meta_group_size(thread_group tile) {
    return (blockDim.x * blockDim.y * blockDim.z + tile.width - 1) / tile.width;
}
__device__ unsigned __member_ballot(thread_group tile, int holds) {
    unsigned first = __cl_get_sub_group_local_id() & -tile.width;
    return __ballot_sync(0xffffffff, holds) >> first & 0xffffffff >> (32 - tile.width);
}
__device__ int __member_any(thread_group tile, int holds) { return tile.ballot(holds) != 0; }
__device__ int __member_all(thread_group tile, int holds) { return tile.ballot(!holds) == 0; }

/* The threads of a warp that are active together. */
struct coalesced_group { unsigned mask; };
__device__ coalesced_group coalesced_threads() { return {__activemask()}; }
__device__ void __member_sync(coalesced_group group) { __syncwarp(); }
__device__ unsigned __member_size(coalesced_group group) { return __cl_popcount(group.mask); }
__device__ unsigned __member_thread_rank(coalesced_group group) {
    return __cl_popcount(group.mask & ((1u << __cl_get_sub_group_local_id()) - 1));
}
template <class T> __device__ T __member_shfl(coalesced_group group, T value, unsigned rank) {
    unsigned rest = group.mask;
    for (unsigned skipped = 0; skipped < (rank & 31); skipped++)
        rest &= rest - 1;
    return __from_lane(value, __cl_ctz(rest) & 31);
}
__device__ int __member_any(coalesced_group group, int holds) { return __any_sync(group.mask, holds); }
__device__ int __member_all(coalesced_group group, int holds) { return __all_sync(group.mask, holds); }

#define OPERATION(name, result)                                                                    \
    template <class T> struct name {};                                                             \
    template <class T> __device__ T __apply(name<T> operation, T a, T b) { return result; }
OPERATION(plus, a + b) OPERATION(less, b < a ? b : a) OPERATION(greater, a < b ? b : a)
OPERATION(bit_and, a & b) OPERATION(bit_or, a | b) OPERATION(bit_xor, a ^ b)
#undef OPERATION
template <class T, class Operation>
__device__ T reduce(thread_group tile, T value, Operation operation) {
    for (unsigned distance = tile.width / 2; distance; distance /= 2)
        value = __apply(operation, value, tile.shfl_xor(value, distance));
    return value;
}

/* A grid can be asked about, but not synchronised. */
struct grid_group {};
__device__ grid_group this_grid() { return {}; }
__device__ size_t __member_block_rank(grid_group grid) {
    return ((size_t)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}
__device__ size_t __member_num_blocks(grid_group grid) {
    return (size_t)gridDim.z * gridDim.y * gridDim.x;
}
__device__ size_t __member_size(grid_group grid) {
    return grid.num_blocks() * this_thread_block().size();
}
__device__ size_t __member_thread_rank(grid_group grid) {
    return grid.block_rank() * this_thread_block().size() + this_thread_block().thread_rank();
}

template <class Group> __device__ auto __member_num_threads(Group group) { return group.size(); }
template <class Group> __device__ void sync(Group group) { group.sync(); }
