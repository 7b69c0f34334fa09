// Bytes to half floats, with a scale for each block of 32.
__kernel void dequantize(__global const uchar *codes, __global const float *scales,
                         __global half *values, int n) {
    int i = get_global_id(0);
    if (i < n)
        vstore_half((codes[i] - 128) * scales[i / 32], i, values);
}
