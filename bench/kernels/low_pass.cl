// A low-pass filter of 16-bit audio, with 24 taps in 8-bit fixed point.
__kernel void low_pass(__global const short *samples, __global short *result, int n) {
    const int taps[24] = {1,  1,  -1, -2, -3, -4, -3, 2,  13, 28, 43, 53,
                          53, 43, 28, 13, 2,  -3, -4, -3, -2, -1, 1,  1};
    int i = get_global_id(0);
    if (i >= n)
        return;
    int sum = 128;
    for (int k = 0; k < 24; k++)
        sum += taps[k] * samples[i + k];
    result[i] = clamp(sum >> 8, -32768, 32767);
}
