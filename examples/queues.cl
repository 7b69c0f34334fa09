/* The filter of queues.c: a mean over 9 x 9 texels. */
kernel void soften(read_only image2d_t from, write_only image2d_t to) {
    const sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0;
    for (int y = -4; y <= 4; y++)
        for (int x = -4; x <= 4; x++)
            sum += read_imagef(from, edge, at + (int2)(x, y));
    write_imagef(to, at, sum / 81);
}
