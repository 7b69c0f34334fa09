// A 5x5 convolution of a float image, with clamped edges.
__kernel void blur(__global const float *image, __global float *result, __constant float *weights,
                   int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    float sum = 0.0f;
    for (int dy = -2; dy <= 2; dy++) {
        for (int dx = -2; dx <= 2; dx++) {
            int row = clamp(y + dy, 0, height - 1), column = clamp(x + dx, 0, width - 1);
            sum += weights[(dy + 2) * 5 + dx + 2] * image[row * width + column];
        }
    }
    result[y * width + x] = sum;
}
