// Bilinear resampling of a texture to another size.
__constant sampler_t smooth =
    CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

__kernel void texture_resize(__read_only image2d_t source, __write_only image2d_t result, int width,
                             int height) {
    int x = get_global_id(0), y = get_global_id(1);
    float u = (x + 0.5f) / width, v = (y + 0.5f) / height;
    write_imagef(result, (int2)(x, y), read_imagef(source, smooth, (float2)(u, v)));
}
