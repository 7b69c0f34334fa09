// A video frame with interleaved chroma at half resolution, to RGBA.
__kernel void nv12_to_rgba(__global const uchar *luma, __global const uchar *chroma,
                           __global uchar4 *result, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    int pair = y / 2 * width + x / 2 * 2;
    int c = 298 * (luma[y * width + x] - 16), u = chroma[pair] - 128, v = chroma[pair + 1] - 128;
    uchar4 pixel;
    pixel.x = clamp((c + 409 * v + 128) >> 8, 0, 255);
    pixel.y = clamp((c - 100 * u - 208 * v + 128) >> 8, 0, 255);
    pixel.z = clamp((c + 516 * u + 128) >> 8, 0, 255);
    pixel.w = 255;
    result[y * width + x] = pixel;
}
