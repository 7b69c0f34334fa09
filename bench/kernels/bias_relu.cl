// Adds each channel's bias to a tensor whose last axis is the channel, and rectifies it.
__kernel void bias_relu(__global const float *tensor, __global const float *bias,
                        __global float *result, int channels, int n) {
    int i = get_global_id(0);
    if (i < n)
        result[i] = fmax(tensor[i] + bias[i % channels], 0.0f);
}
