/* Kernels for what is particular to the gl device. The tests name some of these line numbers. */

kernel void halve(global double *values) {
    values[get_global_id(0)] /= 2;
}

kernel void count(global long *counter) {
    atom_inc(counter);
}

kernel void vote(global int *to) {
    *to = sub_group_any(*to);
}

typedef struct link {
    global const int *target;
} link;

kernel void follow_argument(link from, global int *to) {
    *to = *from.target;
}

kernel void follow_stored(global const link *from, global int *to) {
    link copies[2] = {from[0], from[1]};
    *to = *copies[*to].target;
}

kernel void follow_number(ulong address, global int *to) {
    *to = *(global int *)(address + 4);
}

/* Its own pointers may go through private memory and integers. */
kernel void choose(global int *a, global int *b, global int *c, global long *facts) {
    global int *all[3] = {a, b, c};
    int i = get_global_id(0);
    *(global int *)((ulong)all[i % 3] + i / 3 * sizeof(int)) += i;
    if (i == 0) {
        facts[0] = a == b;
        facts[1] = a + 8 == c;
        facts[2] = a + 8 == c ? c - a : 0;
    }
}

kernel void spin(global uint *values, uint outer, uint inner) {
    uint value = values[get_global_id(0)];
    for (uint i = 0; i < outer; i++)
        for (uint j = 0; j < inner; j++)
            value = value * 1664525 + i;
    values[get_global_id(0)] = value;
}

/* Each byte of a word comes from another group. */
kernel void interleave(global uchar *bytes, global ushort *shorts) {
    size_t at = get_local_id(0) * get_num_groups(0) + get_group_id(0);
    bytes[at] = at * 7;
    shorts[at] = at * 7;
}

kernel void cancel(float a<>, float b, out float rest<>) {
    rest = a + b - b;
}

kernel void brighten(uchar image<>, uchar amount, out uchar result<>) {
    result = add_sat(image, amount);
}

#define FOUR(n) global int *n##0, global int *n##1, global int *n##2, global int *n##3
#define SIXTEEN(n) FOUR(n##0), FOUR(n##1), FOUR(n##2), FOUR(n##3)
#define SET_FOUR(n) *n##0 = *n##1 = *n##2 = *n##3
#define SET_SIXTEEN(n) SET_FOUR(n##0) = SET_FOUR(n##1) = SET_FOUR(n##2) = SET_FOUR(n##3)

kernel void many_buffers(SIXTEEN(a), SIXTEEN(b), SIXTEEN(c), SIXTEEN(d), global int *last) {
    SET_SIXTEEN(a) = SET_SIXTEEN(b) = SET_SIXTEEN(c) = SET_SIXTEEN(d) = *last;
}

/* Only at run time is it known whether the pointer is the kernel's own. */
kernel void follow_either(global const uchar *from, global int *to, int which) {
    ulong both[2] = {(ulong)(to + 1), *(global const ulong *)from};
    *to = *(global int *)both[which];
}
