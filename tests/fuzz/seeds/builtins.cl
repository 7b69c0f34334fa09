constant sampler_t s = CLK_FILTER_LINEAR;
kernel void k(global float *o, global half *h, local int *l, image2d_t a, write_only image3d_t b) {
    float4 w, v = read_imagef(a, s, vload2(get_global_id(0), o));
    int4 m = convert_int4_sat_rtp(fract(v, &w)) < 2;
    vstore_half4_rtz(m ? shuffle(v, as_uint4(w)) : select(v, w, m), 1, h);
    atomic_add(l, any(m) + sub_group_scan_exclusive_min(*l));
    event_t e = async_work_group_copy(l, (global int *)o, 4, 0);
    wait_group_events(1, &e);
    write_imagei(b, m, mul_hi(m, 3));
    printf("%4.2f %v4d %s%%", dot(v, w) + *h * 2.0h, m, *o ? "a" : "b");
}
