// Flips a byte image from left to right.
__kernel void mirror(__global const uchar *image, __global uchar *result, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height)
        result[y * width + x] = image[y * width + width - 1 - x];
}
