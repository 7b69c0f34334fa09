/* Kernels for the runtime's tests. Each costs a compile, so they serve several. */

kernel void brighten(uchar image<>, uchar amount, out uchar result<>) {
    result = add_sat(image, amount);
}

kernel void split(int whole<>, int bias, out int low<>, out int high<>) {
    low = (whole & 255) + bias;
    high = whole >> 8;
}

typedef struct pair {
    char tag;
    long value;
} pair;

/* A device without doubles can still be passed one. */
#ifdef cl_khr_fp64
#define BITS_OF(d) as_long(d)
#else
#define BITS_OF(d) 0
#endif

kernel void keep_values(global long *to, char c, uint u, long l, float f, double d, float3 v,
                        pair p) {
    to[0] = c;
    to[1] = u;
    to[2] = l;
    to[3] = as_uint(f);
    to[4] = BITS_OF(d);
    to[5] = v.x + 10 * v.y + 100 * v.z;
    to[6] = p.tag + p.value;
}

kernel void probe_pointers(global int *to, global const float4 *vectors, global void *anything,
                           constant pair *pairs) {
    *to = (vectors != 0) + 2 * (anything != 0) + 4 * (pairs != 0);
}

typedef struct link {
    global const int *target;
} link;

kernel void follow(link from, global int *to) {
    *to = *from.target;
}

typedef struct ledger {
    int entries[950];
} ledger;

constant int own_table[2] = {7, 8};

/* It fills most of the 4 KB, and one pointer leads to an argument or to the program's data. */
kernel void take_much(global int *to, ledger book, int index, constant int *given,
                      read_only image1d_t line, local int *spare) {
    constant int *table = index & 1 ? given : own_table;
    *spare = book.entries[index];
    *to = *spare + 1000 * table[1] + 10000 * read_imagei(line, 1).x;
}

size_t place_in_launch(void) {
    size_t place = 0;
    for (int axis = 2; axis >= 0; axis--)
        place = place * get_global_size(axis) + get_global_id(axis) - get_global_offset(axis);
    return place;
}

kernel void count_visits(global int *visits) {
    visits[place_in_launch()] += get_work_dim();
}

/* Each item counts for its mirror image in the group. */
kernel void count_group_visits(global int *visits, global int *shape, local char *unused,
                               local uint *places) {
    size_t items = get_local_size(0) * get_local_size(1) * get_local_size(2);
    size_t own = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
                 get_local_id(0);
    unused[0] = 1;
    places[own] = place_in_launch();
    barrier(CLK_LOCAL_MEM_FENCE);
    visits[places[items - 1 - own]] += get_work_dim();
    if (place_in_launch() == 0)
        for (int axis = 0; axis < 3; axis++)
            shape[axis] = get_local_size(axis);
}

__attribute__((reqd_work_group_size(4, 2, 1))) kernel void fixed_group(global int *to) {
    local int shared[8];
    shared[get_local_id(1) * 4 + get_local_id(0)] = get_local_size(0) * 10 + get_local_size(1);
    barrier(CLK_LOCAL_MEM_FENCE);
    to[place_in_launch()] = shared[7];
}

/* It keeps more values alive than a GPU has registers for in its largest group. */
kernel void crowd(global uint *values, int rounds) {
    uint16 v[6];
    for (int i = 0; i < 6; i++)
        v[i] = vload16(i, values + 1024) + (uint)get_local_id(0);
    for (int round = 0; round < rounds; round++)
        for (int i = 0; i < 6; i++)
            v[i] = v[i] * v[(i + 1) % 6].s123456789abcdef0 + 1;
    uint16 sum = v[0] + v[1] + v[2] + v[3] + v[4] + v[5];
    uint4 part = sum.lo.lo + sum.lo.hi + sum.hi.lo + sum.hi.hi;
    values[get_global_id(0)] = part.x + part.y + part.z + part.w;
}

/* Nearly all the work is in the last quarter. */
kernel void churn(global uint *values, uint rounds) {
    size_t i = get_global_id(0);
    uint value = values[i];
    for (uint round = i < get_global_size(0) * 3 / 4 ? rounds - 1 : 0; round < rounds; round++)
        value = value * 1664525 + 1013904223;
    values[i] = value;
}

kernel void divide(float a<>, float b<>, out float quotient<>) {
    quotient = a / b;
}

kernel void greet(int number) {
    if (get_global_id(0) == 2)
        printf("item %d has %d\n", (int)get_global_id(0), number);
}
