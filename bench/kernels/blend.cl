// What the peers run in place of blend.br.
__kernel void blend(__global const uchar *a, __global const uchar *b, uchar weight,
                    __global uchar *result, int n) {
    size_t i = get_global_id(0);
    if (i < n)
        result[i] = (a[i] * weight + b[i] * (255 - weight) + 127) / 255;
}
