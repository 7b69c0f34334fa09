// The kernels that the command's tests run.

typedef struct {
    int id;
    float weight;
} record;

kernel void add_bytes(uchar a<>, uchar amount, out uchar result<>) {
    result = add_sat(a, amount);
}

kernel void copy_shorts(ushort a<>, out ushort result<>) {
    result = a;
}

kernel void swap_red_and_blue(uchar3 pixel<>, out uchar3 result<>) {
    result = pixel.zyx;
}

kernel void split(uchar4 pixel<>, out uchar red<>, out uchar alpha<>) {
    red = pixel.x;
    alpha = pixel.w;
}

kernel void accumulate(global const float *x, global float *y) {
    size_t i = get_global_id(0);
    y[i] += x[i];
}

kernel void number_items(global int *places) {
    int x = get_global_id(0), y = get_global_id(1);
    places[y * get_global_size(0) + x] = 10 * y + x;
}

kernel void keep_integers(char a, uchar b, int c, ulong d, long e, short3 f, global long *kept) {
    kept[0] = a, kept[1] = b, kept[2] = c, kept[3] = d, kept[4] = e;
    kept[5] = f.x, kept[6] = f.y, kept[7] = f.z;
}

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void keep_reals(float a, double b, half4 c, global double *kept) {
    kept[0] = a, kept[1] = b, kept[2] = c.x, kept[3] = c.y, kept[4] = c.z, kept[5] = c.w;
}

kernel void add_record(global const record *records, record more, global record *sums) {
    size_t i = get_global_id(0);
    sums[i].id = records[i].id + more.id;
    sums[i].weight = records[i].weight + more.weight;
}

kernel void reverse_groups(global int *values, local int *held) {
    size_t i = get_global_id(0), id = get_local_id(0);
    held[id] = values[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[i] = held[get_local_size(0) - 1 - id];
}

// Past four entries, as in a second launch without a reset, it writes next to address zero.
kernel void append(global int *count, global int *list) {
    long place = atomic_inc(count);
    if (place < 4)
        list[place] = 7;
    else
        *(global int *)(4 * place) = 7;
    if (place == 0)
        printf("first\n");
}

kernel void shift_texture(read_only image2d_t source, sampler_t how, write_only image2d_t result) {
    int x = get_global_id(0), y = get_global_id(1);
    write_imagef(result, (int2)(x, y), read_imagef(source, how, (float2)(x + 1.5f, y + 0.5f)));
}

reduce void sum_pairs(int2 a<>, reduce int2 total<>) {
    total += a;
}

kernel void place_shorts(int at<>, ushort table[], out ushort places[]) {
    places[at] += table[instance().x];
}
