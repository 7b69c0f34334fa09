// Counts of byte values: each group of 256 counts in local memory, then adds to the totals.
__kernel void histogram(__global const uchar *values, __global uint *totals, int n) {
    __local uint counts[256];
    int id = get_local_id(0);
    counts[id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&counts[values[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&totals[id], counts[id]);
}
