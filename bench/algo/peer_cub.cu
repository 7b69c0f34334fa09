// CUB, and Thrust where CUB has no such algorithm. Scratch memory is allocated beforehand, counts
// have 32 bits, and results stay on the device.
#include "peer_table.hpp"

#include <cub/cub.cuh>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/gather.h>
#include <thrust/iterator/tabulate_output_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>

static void check(cudaError_t error) {
    if (error) {
        fprintf(stderr, "CUB: %s\n", cudaGetErrorString(error));
        exit(1);
    }
}

static void wait_for_work() {
    check(cudaStreamSynchronize(0));
}

struct pool {
    void *memory = nullptr;
    size_t size_bytes = 0;

    void *with_room(size_t wanted_bytes) {
        if (wanted_bytes > size_bytes) {
            check(cudaFree(memory));
            check(cudaMalloc(&memory, size_bytes = wanted_bytes));
        }
        return memory;
    }
};

static pool scratch, between;

// Asks for the scratch memory's size only when the count is new.
#define CUB(function, ...)                                                                         \
    do {                                                                                           \
        static size_t sized_for, size_bytes;                                                       \
        if (sized_for != n)                                                                        \
            check(cub::function(nullptr, size_bytes, __VA_ARGS__));                                \
        sized_for = n;                                                                             \
        check(cub::function(scratch.with_room(size_bytes + 1), size_bytes, __VA_ARGS__));          \
    } while (0)

#define QUEUED thrust::cuda::par_nosync

struct one_if_odd {
    ANYWHERE uint32_t operator()(uint32_t x) const {
        return x & 1;
    }
};

struct is_even {
    ANYWHERE bool operator()(uint32_t x) const {
        return !(x & 1);
    }
};

struct first_count {
    uint64_t *number;

    ANYWHERE void operator()(ptrdiff_t index, uint64_t count) const {
        if (index == 0)
            *number = count;
    }
};

PEER_CASE(fill) {
    thrust::fill(QUEUED, a.out, a.out + n, 7u);
}

PEER_CASE(iota) {
    thrust::sequence(QUEUED, a.out, a.out + n);
}

PEER_CASE(copy) {
    thrust::copy(QUEUED, a.words, a.words + n, a.out);
}

PEER_CASE(transform) {
    thrust::transform(QUEUED, a.words, a.words + n, a.out, thrice_plus_one());
}

PEER_CASE(gather) {
    thrust::gather(QUEUED, a.indices, a.indices + n, a.words, a.out);
}

PEER_CASE(scatter) {
    thrust::scatter(QUEUED, a.words, a.words + n, a.indices, a.out);
}

PEER_CASE(reduce) {
    CUB(DeviceReduce::Sum, a.words, a.out, (int)n);
}

PEER_CASE(reduce_floats) {
    CUB(DeviceReduce::Sum, a.floats, (float *)a.out, (int)n);
}

PEER_CASE(find_min) {
    CUB(DeviceReduce::ArgMin, a.words, a.out, (int64_t *)a.number, (int)n);
}

PEER_CASE(count) {
    CUB(DeviceReduce::Sum, thrust::make_transform_iterator(a.words, one_if_odd()),
        (uint32_t *)a.number, (int)n);
}

PEER_CASE(scan) {
    CUB(DeviceScan::InclusiveSum, a.words, a.out, (int)n);
}

PEER_CASE(scan_exclusive) {
    CUB(DeviceScan::ExclusiveSum, a.words, a.out, (int)n);
}

PEER_CASE(scan_floats) {
    CUB(DeviceScan::InclusiveSum, a.floats, (float *)a.out, (int)n);
}

PEER_CASE(reduce_segments) {
    CUB(DeviceSegmentedReduce::Sum, a.words, a.out, (int)(n / SEGMENT_LENGTH), a.offsets,
        a.offsets + 1);
}

PEER_CASE(scan_by_key) {
    CUB(DeviceScan::InclusiveSumByKey, a.keys, a.words, a.out, (int)n);
}

PEER_CASE(reduce_by_key) {
    CUB(DeviceReduce::ReduceByKey, a.keys, a.second, a.words, a.out, a.number, cuda::std::plus<>(),
        (int)n);
}

PEER_CASE(select) {
    CUB(DeviceSelect::If, a.words, a.out, a.number, (int)n, is_odd());
}

PEER_CASE(select_bytes) {
    CUB(DeviceSelect::If, a.bytes, (uint8_t *)a.out, a.number, (int)a.byte_count, is_odd());
}

// The three-way form is the one that keeps the order of both parts. It gives two counts.
PEER_CASE(partition) {
    CUB(DevicePartition::If, a.words, a.out, a.second, a.second,
        thrust::make_tabulate_output_iterator(first_count{a.number}), (int)n, is_odd(), is_even());
}

PEER_CASE(unique) {
    CUB(DeviceSelect::Unique, a.keys, a.out, a.number, (int)n);
}

// Three calls. The last needs the second's count on the host.
PEER_CASE(map_filter_sum) {
    uint32_t *mapped = (uint32_t *)between.with_room((2 * n + 1) * sizeof *mapped),
             *kept = mapped + n;
    uint32_t count = 0;
    thrust::transform(QUEUED, a.words, a.words + n, mapped, thrice_plus_one());
    CUB(DeviceSelect::If, mapped, kept, kept + n, (int)n, is_odd());
    check(cudaMemcpy(&count, kept + n, sizeof count, cudaMemcpyDeviceToHost));
    CUB(DeviceReduce::Sum, kept, a.out, (int)count);
}

#include "peer_cub_sorts.cuh"
