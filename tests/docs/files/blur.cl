// Blurs rows. The manual's session in gdb stops at line 12.
#ifndef RADIUS
#define RADIUS 1
#endif

kernel void gaussian(global const float *image, global float *result, float sigma) {
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    float sum = 0, weights = 0;
    for (int i = -RADIUS; i <= RADIUS; i++) {
        float weight = exp(-0.5f * i * i / (sigma * sigma));
        weights += weight;
        sum += weight * image[y * width + clamp(x + i, 0, width - 1)];
    }
    result[y * width + x] = sum / weights;
}
