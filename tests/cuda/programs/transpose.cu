// Transposes a matrix through a padded tile, so that reads and writes are both coalesced.
#include "files.cuh"

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

const int TILE_DIM = 32;
const int BLOCK_ROWS = 8;

__global__ void transpose(float *out, const float *in, int width, int height) {
    cg::thread_block block = cg::this_thread_block();
    __shared__ float tile[TILE_DIM][TILE_DIM + 1];

    int x = blockIdx.x * TILE_DIM + threadIdx.x;
    int y = blockIdx.y * TILE_DIM + threadIdx.y;
    for (int j = 0; j < TILE_DIM; j += BLOCK_ROWS)
        if (x < width && y + j < height)
            tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * width + x];

    cg::sync(block);

    x = blockIdx.y * TILE_DIM + threadIdx.x;
    y = blockIdx.x * TILE_DIM + threadIdx.y;
    for (int j = 0; j < TILE_DIM; j += BLOCK_ROWS)
        if (x < height && y + j < width)
            out[(y + j) * height + x] = tile[threadIdx.x][threadIdx.y + j];
}

int main(int, char **argv) {
    const int width = 131, height = 67;
    float *out = device_zeros<float>(width * height);
    transpose<<<dim3(5, 3), dim3(TILE_DIM, BLOCK_ROWS)>>>(
        out, upload<float>(argv[1], width * height), width, height);
    return download(argv[2], out, width * height);
}
