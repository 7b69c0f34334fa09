// Multiplies matrices in tiles of shared memory.
#include "files.cuh"

#define TILE 16

struct Matrix {
    const float *values;
    int rows, columns;
};

__device__ float element(const Matrix &m, int row, int column) {
    return row < m.rows && column < m.columns ? m.values[row * m.columns + column] : 0.0f;
}

extern "C" __global__ void matmul(const float *a, const float *b, float *c, int m, int k, int n) {
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    const Matrix A = {a, m, k}, B = {b, k, n};
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int row = blockIdx.y * TILE + ty, column = blockIdx.x * TILE + tx;
    float sum = 0.0f;
    for (int base = 0; base < k; base += TILE) {
        left[ty][tx] = element(A, row, base + tx);
        right[ty][tx] = element(B, base + ty, column);
        __syncthreads();
#pragma unroll
        for (int i = 0; i < TILE; ++i)
            sum += left[ty][i] * right[i][tx];
        __syncthreads();
    }
    if (row < m && column < n)
        c[row * n + column] = sum;
}

int main(int, char **argv) {
    const int m = 37, k = 53, n = 61;
    float *in = upload<float>(argv[1], m * k + k * n), *c = device_zeros<float>(m * n);
    dim3 block(TILE, TILE), grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
    matmul<<<grid, block>>>(in, in + m * k, c, m, k, n);
    return download(argv[2], c, m * n);
}
