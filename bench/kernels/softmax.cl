// The softmax of each run of 256 values, one group a run.
__kernel void softmax(__global const float *logits, __global float *shares) {
    __local float partial[256];
    int id = get_local_id(0), i = get_global_id(0);
    float logit = logits[i];
    partial[id] = logit;
    for (int step = 128; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < step)
            partial[id] = fmax(partial[id], partial[id + step]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    float weight = exp(logit - partial[0]);
    barrier(CLK_LOCAL_MEM_FENCE);
    partial[id] = weight;
    for (int step = 128; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < step)
            partial[id] += partial[id + step];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    shares[i] = weight / partial[0];
}
