// Maps each byte through a table, as a tone curve does.
__kernel void gamma_table(__global const uchar *image, __global const uchar *table,
                          __global uchar *result, int n) {
    int i = get_global_id(0);
    if (i < n)
        result[i] = table[image[i]];
}
