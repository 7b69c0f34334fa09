// The absolute difference of two frames, in a loop that strides over the grid.
__kernel void difference(__global const uchar *before, __global const uchar *after,
                         __global uchar *change, int n) {
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        change[i] = abs(after[i] - before[i]);
}
