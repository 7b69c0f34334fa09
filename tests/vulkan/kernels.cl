kernel void add_one(global int *to, global const int *from) {
    to[get_global_id(0)] = from[get_global_id(0)] + 1;
}

typedef struct fields {
    uchar at[40];
} fields;

kernel void pick_field(global int *to, fields given) {
    to[get_global_id(0)] = given.at[get_global_id(0) % 40];
}

kernel void iterate(global uint *to, uint trips) {
    uint state = 1;
    for (uint i = 0; i < trips; i++)
        state = state * 1664525 + i;
    to[get_global_id(0)] = state;
}

kernel void count_groups(global int *counts) {
    if (get_local_id(0) == 0)
        counts[get_group_id(1) * get_num_groups(0) + get_group_id(0)]++;
}

/* Each item's bytes lie between its neighbours', in an array that is also read as words. */
kernel void share_bytes(global int *to) {
    local uint words[16];
    ((local uchar *)words)[get_local_id(0)] = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    to[get_global_id(0)] = words[get_local_id(0) / 4];
}
