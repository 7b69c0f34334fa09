// An exclusive prefix sum: a tree in dynamic shared memory for each block, then over the blocks.
#include "files.cuh"

__global__ void scan_blocks(int *values, int *totals, int n) {
    extern __shared__ int tree[];
    const int t = threadIdx.x, size = 2 * blockDim.x, base = blockIdx.x * size;
    for (int i = t; i < size; i += blockDim.x)
        tree[i] = base + i < n ? values[base + i] : 0;

    int stride = 1;
    for (int active = size >> 1; active > 0; active >>= 1, stride <<= 1) {
        __syncthreads();
        if (t < active)
            tree[stride * (2 * t + 2) - 1] += tree[stride * (2 * t + 1) - 1];
    }
    if (t == 0) {
        if (totals != nullptr)
            totals[blockIdx.x] = tree[size - 1];
        tree[size - 1] = 0;
    }
    for (int active = 1; active < size; active <<= 1) {
        stride >>= 1;
        __syncthreads();
        if (t < active) {
            int &left = tree[stride * (2 * t + 1) - 1], &right = tree[stride * (2 * t + 2) - 1];
            const int before = right;
            right += left;
            left = before;
        }
    }
    __syncthreads();
    for (int i = t; i < size && base + i < n; i += blockDim.x)
        values[base + i] = tree[i];
}

__global__ void add_totals(int *values, const int *totals, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    values[i] += totals[blockIdx.x];
}

int main(int, char **argv) {
    const int n = 10007, blocks = (n + 255) / 256;
    int *values = upload<int>(argv[1], n), *totals = device_zeros<int>(blocks);
    scan_blocks<<<blocks, 128, 256 * sizeof(int)>>>(values, totals, n);
    scan_blocks<<<1, 32, 64 * sizeof(int)>>>(totals, nullptr, blocks);
    add_totals<<<blocks, 256>>>(values, totals, n);
    return download(argv[2], values, n);
}
