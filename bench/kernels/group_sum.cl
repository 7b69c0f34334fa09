// A tree reduction in local memory: one sum a group.
__kernel void group_sum(__global const float *values, __global float *sums, int n) {
    __local float partial[256];
    int id = get_local_id(0), i = get_global_id(0);
    partial[id] = i < n ? values[i] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = get_local_size(0) / 2; step > 0; step >>= 1) {
        if (id < step)
            partial[id] += partial[id + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (id == 0)
        sums[get_group_id(0)] = partial[0];
}
