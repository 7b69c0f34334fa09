// Bilinear rotation of a square texture by 60 degrees, with an empty border.
__constant sampler_t bordered = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;

__kernel void texture_rotate(__read_only image2d_t source, __write_only image2d_t result,
                             int width) {
    int x = get_global_id(0), y = get_global_id(1);
    float middle = 0.5f * width, dx = x + 0.5f - middle, dy = y + 0.5f - middle;
    float u = middle + 0.5f * dx - 0.8671875f * dy, v = middle + 0.8671875f * dx + 0.5f * dy;
    write_imagef(result, (int2)(x, y), read_imagef(source, bordered, (float2)(u, v)));
}
