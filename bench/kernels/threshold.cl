// What the peers run in place of threshold.br.
__kernel void threshold(__global const uchar *image, uchar level, __global uchar *mask, int n) {
    size_t i = get_global_id(0);
    if (i < n)
        mask[i] = image[i] > level ? 255 : 0;
}
