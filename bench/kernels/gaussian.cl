// A 5x5 Gaussian blur of a byte image in 14-bit fixed point, with clamped edges.
__kernel void gaussian(__global const uchar *image, __global uchar *result, int width, int height) {
    const int weights[5][5] = {{49, 218, 359, 218, 49},
                               {218, 977, 1611, 977, 218},
                               {359, 1611, 2656, 1611, 359},
                               {218, 977, 1611, 977, 218},
                               {49, 218, 359, 218, 49}};
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    int sum = 8192;
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
            sum += weights[dy + 2][dx + 2] *
                   image[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
    result[y * width + x] = sum >> 14;
}
