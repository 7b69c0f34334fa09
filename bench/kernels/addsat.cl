// Saturating sum of two byte arrays.
__kernel void addsat(__global const uchar *a, __global const uchar *b, __global uchar *sum, int n) {
    int i = get_global_id(0);
    if (i < n)
        sum[i] = add_sat(a[i], b[i]);
}
