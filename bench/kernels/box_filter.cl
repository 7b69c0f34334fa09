// The 3x3 mean of a byte image, with clamped edges.
__kernel void box_filter(__global const uchar *image, __global uchar *result, int width,
                         int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    int sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sum += image[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
    result[y * width + x] = sum / 9;
}
