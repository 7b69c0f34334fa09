// Inclusive prefix sums within each group, by doubling steps.
__kernel void group_scan(__global const uint *values, __global uint *sums) {
    __local uint partial[256];
    uint id = get_local_id(0);
    size_t i = get_global_id(0);
    partial[id] = values[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint step = 1; step < get_local_size(0); step *= 2) {
        uint before = id >= step ? partial[id - step] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        partial[id] += before;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    sums[i] = partial[id];
}
