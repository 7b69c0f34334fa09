// What the peers run in place of brighten.br.
__kernel void brighten(__global const uchar *image, uchar amount, __global uchar *result, int n) {
    size_t i = get_global_id(0);
    if (i < n)
        result[i] = add_sat(image[i], amount);
}
