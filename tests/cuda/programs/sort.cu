// A bitonic sort: long steps in global memory, and the short ones of each round in shared memory.
#include "files.cuh"

#define SPAN 128U

template <class T> __device__ inline void order(T &a, T &b, bool ascending) {
    if ((a > b) == ascending) {
        T kept = a;
        a = b;
        b = kept;
    }
}

// One function serves both kinds of memory.
__device__ void step(int *keys, unsigned thread, unsigned stride, bool ascending) {
    const unsigned at = 2 * thread - (thread & (stride - 1));
    order(keys[at], keys[at + stride], ascending);
}

__global__ void long_step(int *keys, unsigned size, unsigned stride) {
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    step(keys, thread, stride, (thread & size / 2) == 0);
}

__global__ void short_steps(int *keys, unsigned size) {
    __shared__ int cached[SPAN];
    keys += blockIdx.x * SPAN + threadIdx.x;
    cached[threadIdx.x] = keys[0];
    cached[threadIdx.x + SPAN / 2] = keys[SPAN / 2];
    const bool ascending = ((blockIdx.x * blockDim.x + threadIdx.x) & size / 2) == 0;
    for (unsigned stride = min(size, SPAN) / 2; stride > 0; stride /= 2) {
        __syncthreads();
        step(cached, threadIdx.x, stride, ascending);
    }
    __syncthreads();
    keys[0] = cached[threadIdx.x];
    keys[SPAN / 2] = cached[threadIdx.x + SPAN / 2];
}

int main(int, char **argv) {
    const unsigned n = 2048;
    int *keys = upload<int>(argv[1], n);
    for (unsigned size = 2; size <= n; size *= 2) {
        for (unsigned stride = size / 2; stride >= SPAN; stride /= 2)
            long_step<<<n / SPAN, SPAN / 2>>>(keys, size, stride);
        short_steps<<<n / SPAN, SPAN / 2>>>(keys, size);
    }
    return download(argv[2], keys, n);
}
