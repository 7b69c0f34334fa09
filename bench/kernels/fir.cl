// A short filter over a signal, with as many taps as the caller says.
__kernel void fir(__global const float *signal, __constant float *taps, __global float *result,
                  int tap_count, int n) {
    int i = get_global_id(0);
    if (i >= n)
        return;
    float sum = 0.0f;
    for (int k = 0; k < tap_count; k++)
        sum += taps[k] * signal[i + k];
    result[i] = sum;
}
