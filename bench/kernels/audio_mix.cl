// Mixes two tracks of 16-bit samples, with gains in 256ths.
__kernel void audio_mix(__global const short *first, __global const short *second,
                        __global short *mix, int first_gain, int second_gain, int n) {
    int i = get_global_id(0);
    if (i < n)
        mix[i] = clamp((first[i] * first_gain + second[i] * second_gain) >> 8, -32768, 32767);
}
