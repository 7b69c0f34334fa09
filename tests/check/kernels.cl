/* Faulty kernels, and sound ones that look like them. The tests name these line numbers. */

kernel void past_the_end(global int *a, global int *b) {
    int i = get_global_id(0);
    b[i] = a[i + 1];
}

kernel void before_the_start(global int *a, global int *b) {
    global int *to = get_global_id(0) & 1 ? a : b;
    to[(int)get_global_id(0) - 1] = 1;
}

kernel void past_a_private_array(global int *a, global int *b) {
    int taps[4] = {1, 2, 3, 4};
    b[get_global_id(0)] = taps[get_global_id(0) % 5];
}

kernel void past_a_local_array(global int *a, global int *b) {
    local int first[31];
    first[get_local_id(0)] = 1, barrier(CLK_LOCAL_MEM_FENCE), b[get_global_id(0)] = first[0];
}

kernel void through_a_number(global int *a, global int *b) {
    *(global int *)(ulong)(a[0] + 16) = 1;
}

kernel void missing_barrier(global int *a, global int *b) {
    local int tile[32];
    int id = get_local_id(0);
    tile[id] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[id] = id + 1;
    b[get_global_id(0)] = tile[31 - id];
}

kernel void sum_without_atomics(global int *a, global int *b) {
    b[0] += 1;
}

kernel void across_groups(global int *a, global int *b) {
    a[get_global_id(0)] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    b[get_global_id(0)] = a[get_local_id(0)];
}

kernel void unset(global int *a, global int *b) {
    local int tile[32];
    if (get_group_id(0) == 0 || get_local_id(0) != 7)
        tile[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    b[get_global_id(0)] = tile[get_local_id(0)];
}

kernel void divergent(global int *a, global int *b) {
    if (get_local_id(0) < 5) {
        barrier(CLK_LOCAL_MEM_FENCE);
        a[get_global_id(0)] = 1;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void uneven_trips(global int *a, global int *b) {
    for (int trip = 0; trip < 2; trip++)
        if (trip == (get_local_id(0) & 1))
            barrier(CLK_LOCAL_MEM_FENCE);
}

/* Sound: one value from all, atomics, neighbouring bytes, and returns before a barrier. */
kernel void sound(global int *a, global int *b) {
    local uchar bytes[32];
    int id = get_local_id(0);
    a[0] = 1;
    atomic_inc(a + 1);
    if (id >= 20)
        return;
    bytes[id] = id;
    barrier(CLK_LOCAL_MEM_FENCE);
    b[get_global_id(0)] = bytes[19 - id] + sub_group_reduce_add(1);
}

kernel void shift(global const int *from, global int *to) {
    to[get_global_id(0)] = from[(get_global_id(0) + 1) % get_global_size(0)] + 1;
}
