// A 3x3 binomial blur of a texture, with clamped edges.
__constant sampler_t texels =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void texture_blur(__read_only image2d_t source, __write_only image2d_t result) {
    int x = get_global_id(0), y = get_global_id(1);
    float4 sum = 0.0f;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            float weight = (2 - dx * dx) * (2 - dy * dy) / 16.0f;
            sum += weight * read_imagef(source, texels, (int2)(x + dx, y + dy));
        }
    }
    write_imagef(result, (int2)(x, y), sum);
}
