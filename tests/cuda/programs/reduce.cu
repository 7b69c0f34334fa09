// Sums integers: a grid-stride loop, shuffles within each warp, and one atomic for each block.
#include "files.cuh"

constexpr int BLOCK = 256;

template <typename T> __device__ __forceinline__ T warp_sum(T value) {
    for (int offset = warpSize / 2; offset > 0; offset >>= 1)
        value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

__global__ void __launch_bounds__(BLOCK) reduce(const int *__restrict__ in, int *total, int n) {
    __shared__ int partial[BLOCK / 32];
    int sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        sum += __ldg(&in[i]);

    const int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
    sum = warp_sum(sum);
    if (lane == 0)
        partial[warp] = sum;
    __syncthreads();
    if (warp == 0) {
        sum = warp_sum(lane < BLOCK / 32 ? partial[lane] : 0);
        if (lane == 0)
            atomicAdd(total, sum);
    }
}

int main(int, char **argv) {
    const int n = 100003;
    int *total = device_zeros<int>(1);
    reduce<<<12, BLOCK>>>(upload<int>(argv[1], n), total, n);
    return download(argv[2], total, 1);
}
