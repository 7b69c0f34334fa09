// Counts bytes, four at a time, into a private histogram for each block.
#include "files.cuh"

#include <stdint.h>

static constexpr unsigned BINS = 256;

inline __device__ void count(unsigned int *bins, uchar4 bytes) {
    atomicAdd(&bins[bytes.x], 1u);
    atomicAdd(&bins[bytes.y], 1u);
    atomicAdd(bins + bytes.z, 1u);
    atomicAdd(bins + bytes.w, 1u);
}

__global__ void histogram(const uint8_t *data, size_t size, unsigned int *bins) {
    __shared__ unsigned int local[BINS];
    for (unsigned bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        local[bin] = 0;
    __syncthreads();

    const auto *words = reinterpret_cast<const uchar4 *>(data);
    const size_t first = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    for (size_t i = first; i < size / 4; i += gridDim.x * blockDim.x)
        count(local, words[i]);
    if (first < size % 4)
        atomicAdd(&bins[data[size - 1 - first]], 1u);
    __syncthreads();

    for (unsigned bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        if (local[bin])
            atomicAdd(&bins[bin], local[bin]);
}

int main(int, char **argv) {
    const size_t size = 200003;
    unsigned *bins = device_zeros<unsigned>(BINS);
    histogram<<<20, 96>>>(upload<uint8_t>(argv[1], size), size, bins);
    return download(argv[2], bins, BINS);
}
