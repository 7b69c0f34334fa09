// Matrix transpose through a padded tile in local memory.
#define TILE 16

__kernel void transpose(__global const float *matrix, __global float *result, int width,
                        int height) {
    __local float tile[TILE][TILE + 1];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    tile[y][x] = matrix[(top + y) * width + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    result[(left + y) * height + top + x] = tile[x][y];
}
