// CUB and nvCOMP on the cases of bench_runs:  peers [LOG2_ELEMENTS]
// docs/performance/rle.md says how to build it. Every decoded result is checked.
#include "cases.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cub/cub.cuh>
#include <nvcomp/cascaded.h>
#include <thrust/device_vector.h>
#include <thrust/equal.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/sequence.h>
#include <vector>

template <class T> using on_device = thrust::device_vector<T>;

template <class T> static T *raw(on_device<T> &array) {
    return thrust::raw_pointer_cast(array.data());
}

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "%s failed\n", what);
        exit(1);
    }
}

template <class Work> static float median_ms(Work work) {
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    std::vector<float> times(13);
    for (float &time : times) {
        cudaEventRecord(start);
        require(work() == 0, "a call");
        cudaEventRecord(end);
        require(cudaEventSynchronize(end) == cudaSuccess, "a kernel");
        cudaEventElapsedTime(&time, start, end);
    }
    std::sort(times.begin() + 2, times.end());
    return times[7];
}

template <class T> struct repeated {
    __host__ __device__ auto operator()(T value) const {
        return thrust::constant_iterator<T>(value);
    }
};

template <class T> struct placed {
    T *output;
    __host__ __device__ T *operator()(uint32_t offset) const {
        return output + offset;
    }
};

struct pair_ms {
    float decode, encode;
};

// Leaves the decoded runs in `elements`.
template <class T>
static pair_ms time_cub(on_device<T> &values, on_device<uint32_t> &counts, on_device<T> &elements,
                        on_device<char> &scratch) {
    const int runs = (int)counts.size();
    on_device<uint32_t> offsets(runs), found_counts(runs), found_runs(1);
    on_device<T> found_values(runs);
    pair_ms times;
    times.decode = median_ms([&] {
        size_t room = scratch.size();
        cub::DeviceScan::ExclusiveSum(raw(scratch), room, raw(counts), raw(offsets), runs);
        return cub::DeviceCopy::Batched(
            raw(scratch), room, thrust::make_transform_iterator(raw(values), repeated<T>{}),
            thrust::make_transform_iterator(raw(offsets), placed<T>{raw(elements)}), raw(counts),
            runs);
    });
    times.encode = median_ms([&] {
        size_t room = scratch.size();
        return cub::DeviceRunLengthEncode::Encode(raw(scratch), room, raw(elements),
                                                  raw(found_values), raw(found_counts),
                                                  raw(found_runs), (uint32_t)elements.size());
    });
    require(found_values == values && found_counts == counts, "CUB's round trip");
    return times;
}

static on_device<size_t> steps(size_t count, const void *first, size_t step) {
    on_device<size_t> table(count);
    thrust::sequence(table.begin(), table.end(), (size_t)first, step);
    return table;
}

// Cascaded with one run-length layer and nothing else, in its own format.
template <class T> static pair_ms time_nvcomp(on_device<T> &elements, on_device<char> &scratch) {
    const size_t chunk_bytes = 65536, chunks = elements.size() * sizeof(T) / chunk_bytes;
    const nvcompBatchedCascadedCompressOpts_t options = {
        4096, sizeof(T) == 1 ? NVCOMP_TYPE_UCHAR : NVCOMP_TYPE_UINT, 1, 0, 0, {0}};
    size_t room;
    require(!nvcompBatchedCascadedCompressGetMaxOutputChunkSize(chunk_bytes, options, &room),
            "nvCOMP");
    room = (room + 15) / 16 * 16;
    on_device<char> packed(room * chunks);
    on_device<T> again(elements.size());
    on_device<nvcompStatus_t> statuses(chunks);
    on_device<size_t> inputs = steps(chunks, raw(elements), chunk_bytes);
    on_device<size_t> middles = steps(chunks, raw(packed), room);
    on_device<size_t> outputs = steps(chunks, raw(again), chunk_bytes);
    on_device<size_t> sizes(chunks, chunk_bytes), packed_sizes(chunks), found_sizes(chunks);
    pair_ms times;
    times.encode = median_ms([&] {
        return nvcompBatchedCascadedCompressAsync(
            (void **)raw(inputs), raw(sizes), chunk_bytes, chunks, raw(scratch), scratch.size(),
            (void **)raw(middles), raw(packed_sizes), options, raw(statuses), 0);
    });
    times.decode = median_ms([&] {
        return nvcompBatchedCascadedDecompressAsync(
            (void **)raw(middles), raw(packed_sizes), raw(sizes), raw(found_sizes), chunks,
            raw(scratch), scratch.size(), (void **)raw(outputs),
            nvcompBatchedCascadedDecompressDefaultOpts, raw(statuses), 0);
    });
    require(again == elements, "nvCOMP's round trip");
    return times;
}

template <class T> static void time_case(size_t count, uint32_t mean, on_device<char> &scratch) {
    T *host_values = (T *)calloc(count, sizeof(T));
    uint32_t *host_counts = (uint32_t *)calloc(count, sizeof(uint32_t));
    require(host_values && host_counts, "allocating");
    const size_t runs =
        make_runs(count, mean, sizeof(T), (unsigned char *)host_values, host_counts);
    on_device<T> values(host_values, host_values + runs), elements(count);
    on_device<uint32_t> counts(host_counts, host_counts + runs);
    free(host_values);
    free(host_counts);
    const pair_ms cub = time_cub(values, counts, elements, scratch);
    const pair_ms nvcomp = time_nvcomp(elements, scratch);
    printf("%5zu %8u %10.3f %10.3f %10.3f %10.3f\n", sizeof(T), mean, cub.decode, nvcomp.decode,
           cub.encode, nvcomp.encode);
}

int main(int argc, char **argv) {
    const size_t count = (size_t)1 << (argc > 1 ? atoi(argv[1]) : 28);
    on_device<char> scratch(12 * count);
    printf("%zu elements       decode ms             encode ms\n", count);
    printf("bytes mean run        CUB     nvCOMP        CUB     nvCOMP\n");
    for (uint32_t mean : mean_lengths) {
        time_case<uint8_t>(count, mean, scratch);
        time_case<uint32_t>(count, mean, scratch);
    }
}
