// One RGBA image over another, weighted by the upper one's alpha.
__kernel void alpha_over(__global const uchar4 *upper, __global const uchar4 *lower,
                         __global uchar4 *result, int n) {
    int i = get_global_id(0);
    if (i >= n)
        return;
    float4 a = convert_float4(upper[i]), b = convert_float4(lower[i]);
    float alpha = a.w * (1.0f / 255.0f);
    result[i] = convert_uchar4_sat_rte(a * alpha + b * (1.0f - alpha));
}
