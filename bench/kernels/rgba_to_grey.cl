// What the peers run in place of rgba_to_grey.br.
__kernel void rgba_to_grey(__global const uchar4 *pixels, __global uchar *grey, int n) {
    size_t i = get_global_id(0);
    if (i < n) {
        uchar4 pixel = pixels[i];
        grey[i] = (77 * pixel.x + 150 * pixel.y + 29 * pixel.z) >> 8;
    }
}
