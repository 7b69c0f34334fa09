// Luma of packed three-byte pixels.
__kernel void rgb_to_grey(__global const uchar *rgb, __global uchar *grey, int n) {
    int i = get_global_id(0);
    if (i < n)
        grey[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}
