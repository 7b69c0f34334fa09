// The next level of a byte image's pyramid: the mean of each 2x2 block.
__kernel void halve(__global const uchar *image, __global uchar *result, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    __global const uchar *upper = image + 2 * y * 2 * width + 2 * x, *lower = upper + 2 * width;
    result[y * width + x] = (upper[0] + upper[1] + lower[0] + lower[1] + 2) / 4;
}
