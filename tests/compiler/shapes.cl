kernel void scale(global const float *x, global float *y, float a, int n) {
    int i = get_global_id(0);
    if (i < n)
        y[i] = a * x[i] + y[i];
}

kernel void brighten(uchar image<>, uchar amount, out uchar result<>) {
    result = add_sat(image, amount);
}

kernel void average(uchar a<>, uchar b<>, out uchar mean<>) {
    mean = (a + b + 1) >> 1;
}

kernel void grey(global const uchar *rgb, global uchar *y) {
    size_t i = get_global_id(0);
    y[i] = (rgb[3 * i] + rgb[3 * i + 1] + rgb[3 * i + 2]) / 3;
}

kernel void rows_first(global const float *x, global float *y, int width) {
    int i = get_global_id(0) * width + get_global_id(1);
    y[i] = x[i];
}

kernel void grid_stride(global float *x, int n) {
    for (global float *at = x + get_global_id(0); at < x + n; at += get_global_size(0))
        *at *= 2;
}

kernel void index_across_barrier(global float *x) {
    local float shared[64];
    int i = get_global_id(0), id = get_local_id(0);
    shared[id] = x[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    x[i] = shared[63 - id];
}

kernel void private_array(global float *x) {
    float taps[4];
    for (int k = 0; k < 4; k++)
        taps[k] = x[4 * get_global_id(0) + k];
    for (int k = 0; k < 4; k++)
        x[4 * get_global_id(0) + k] = taps[3 - k];
}

kernel void local_counts(global const uchar *x, global uint *counts) {
    local uint own[256];
    own[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&own[x[get_global_id(0)]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    counts[get_global_id(0)] = own[get_local_id(0)];
}

kernel void sparse_rows(global const int *starts, global const float *entries, global float *sums) {
    int row = get_global_id(0);
    float sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++)
        sum += entries[k] * sums[starts[k]];
    sums[row] = sum;
}

kernel void look_up(global const int *indices, global const float *table, global float *y) {
    y[get_global_id(0)] = table[indices[get_global_id(0)]];
}

kernel void wait_for_flag(volatile global int *flag, global int *x) {
    while (!*flag) {
    }
    x[get_global_id(0)] = 1;
}

kernel void last_warp(global int *x) {
    volatile local int sums[64];
    int id = get_local_id(0);
    sums[id] = x[id];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 32; id < 32 && step; step /= 2)
        sums[id] += sums[id + step];
    x[id] = sums[id];
}

kernel void own_table(global const uchar *in, global uint *out, int n) {
    uint table[256] = {0};
    for (int i = 0; i < n; i++)
        table[in[i]]++;
    out[get_group_id(0)] = table[n & 255];
}

kernel void as_in_cuda(global uchar *out, global const uchar *in) {
    int i = get_group_id(0) * get_local_size(0) + get_local_id(0);
    out[i] = ~in[i];
}

kernel void halved_and_mirrored(global uchar *out, global const uchar *in) {
    int i = get_global_id(0);
    out[4095 - i] = in[i / 2];
}

kernel void tree_sum(global float *sums, global const float *in) {
    local float partial[256];
    int id = get_local_id(0);
    partial[id] = in[get_global_id(0)];
    for (int step = get_local_size(0) / 2; step; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < step)
            partial[id] += partial[id + step];
    }
    if (!id)
        sums[get_group_id(0)] = partial[0];
}

kernel void three_taps(global uchar *out, global const uchar *in) {
    int i = get_global_id(0);
    out[i] = (in[i] + 2 * in[i + 1] + in[i + 2]) / 4;
}

kernel void wide_taps(global uchar *out, global const uchar *in) {
    int i = get_global_id(0);
    out[i] = (300 * in[i] + 724 * in[i + 1] + 724 * in[i + 2] + 300 * in[i + 3]) >> 11;
}

kernel void taps_on_shorts(global short *out, global const short *in) {
    int i = get_global_id(0);
    out[i] = (3 * in[i] + 10 * in[i + 1] + 3 * in[i + 2]) >> 4;
}

kernel void quantised_dot(global int *out, global const char *x, global const char *y) {
    int i = get_global_id(0), sum = 0;
    for (int k = 0; k < 16; k++)
        sum += x[16 * i + k] * y[k];
    out[i] = sum;
}

kernel void packed_dot(global int *out, global const uint *x) {
    int i = get_global_id(0);
    out[i] += dot_4x8packed_ss_int(x[2 * i], x[2 * i + 1]);
}

kernel void even_bytes(global int *out, global const uint *x) {
    int i = get_global_id(0);
    out[i] = 29 * (char)x[i] * (char)(x[i] >> 16);
}

kernel void pull_of_all(global float4 *out, global const float4 *in, int count) {
    int i = get_global_id(0);
    float4 sum = 0;
    for (int k = 0; k < count; k++)
        sum += in[k] * in[i];
    out[i] = sum;
}

kernel void middle_of_three(global uchar *out, global const uchar *in) {
    int i = get_global_id(0), a = in[i], b = in[i + 1], c = in[i + 2];
    out[i] = max(min(a, b), min(max(a, b), c));
}

kernel void over_the_grid(global float *x, int n) {
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        x[i] *= 2;
}

kernel void add_vectors(global uchar8 *a, global const uchar8 *b) {
    a[get_global_id(0)] += b[get_global_id(0)];
}

kernel void tile_of_bytes(global const uchar *from, global uchar *to, uint count) {
    for (uint i = get_local_id(0); i < count; i += 64)
        vstore16(as_uchar16(as_uint4(vload16(i, from)) + 1), i, to);
}

kernel void picks_from_vector(global const uint *from, global uint *to) {
    uint sum = 0;
#pragma unroll
    for (uint k = 0; k < 8; k++)
        sum = sum * 3 + vload4(get_local_id(0) * 2 + k / 4, from)[k % 4];
    to[get_local_id(0)] = sum;
}

kernel __attribute__((reqd_work_group_size(64, 1, 1), resident_groups_hint(3))) void
resident(global int *to) {
    to[get_local_id(0)] = 1;
}

kernel void swap_lanes(global int *x) {
    x[get_global_id(0)] = sub_group_shuffle_xor(x[get_global_id(0)], 17);
}

/* A typeof at file scope may have statements. */
typedef __typeof__(({
    uchar factor;
    factor * 2;
})) product;

kernel void keep_odd(global product *to, global const int *from) {
    const int x = from[get_global_id(0)];
    const uint slot = sub_group_ballot_exclusive_scan(sub_group_ballot(x & 1));
    prefetch(from, 1024);
    if (x & 1)
        to[slot] = x;
}

kernel void long_filter(global float *out, global const float *in) {
    int i = get_global_id(0);
    float sum = 0;
    for (int k = 0; k < 24; k++)
        sum += in[i + k] * (k + 1);
    out[i] = sum;
}

kernel void copy_and_count(global int *to, global const int *from, global int *count) {
    to[get_global_id(0)] = from[get_global_id(0)];
    atomic_inc(count);
}

kernel void mix_four(global float *out, global const float4 *in) {
    float4 v = in[get_global_id(0)];
    out[get_global_id(0)] = v.x * v.y + v.z * v.w;
}
