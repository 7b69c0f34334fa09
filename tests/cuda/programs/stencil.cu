// A 5 x 5 convolution with a halo in shared memory. The host puts the weights in constant memory.
#include "files.cuh"

enum { RADIUS = 2, SIDE = 2 * RADIUS + 1, BLOCK_X = 32, BLOCK_Y = 4 };

__constant__ float weights[SIDE * SIDE];

__host__ __device__ inline int clamped(int value, int size) {
    return min(max(value, 0), size - 1);
}

__global__ void convolve(const float *__restrict__ in, float *__restrict__ out, int2 size) {
    __shared__ float tile[BLOCK_Y + 2 * RADIUS][BLOCK_X + 2 * RADIUS];
    const int2 corner = make_int2(blockIdx.x * BLOCK_X, blockIdx.y * BLOCK_Y);
    for (int y = threadIdx.y; y < BLOCK_Y + 2 * RADIUS; y += BLOCK_Y)
        for (int x = threadIdx.x; x < BLOCK_X + 2 * RADIUS; x += BLOCK_X)
            tile[y][x] = in[clamped(corner.y + y - RADIUS, size.y) * size.x +
                            clamped(corner.x + x - RADIUS, size.x)];
    __syncthreads();

    const int x = corner.x + threadIdx.x, y = corner.y + threadIdx.y;
    if (x >= size.x || y >= size.y)
        return;
    float sum = 0;
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++)
            sum = fmaf(weights[j * SIDE + i], tile[threadIdx.y + j][threadIdx.x + i], sum);
    out[y * size.x + x] = sum;
}

int main(int, char **argv) {
    const int2 size = make_int2(101, 43);
    float host_weights[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        host_weights[i] = (i - 10) / 8.0f;
    float *in = upload<float>(argv[1], size.x * size.y),
          *out = device_zeros<float>(size.x * size.y);
    CHECK(cudaMemcpyToSymbol(weights, host_weights, sizeof host_weights));
    convolve<<<dim3(4, 11), dim3(BLOCK_X, BLOCK_Y)>>>(in, out, size);
    return download(argv[2], out, size.x * size.y);
}
