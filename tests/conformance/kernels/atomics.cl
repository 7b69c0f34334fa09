/* Atomics. Every result that is checked is the same in whatever order the items run. */
#include "twin.h"

#ifdef PLAIN_C
#define atom_add atomic_add
#define atom_sub atomic_sub
#define atom_inc atomic_inc
#define atom_dec atomic_dec
#define atom_min atomic_min
#define atom_max atomic_max
#define atom_and atomic_and
#define atom_or atomic_or
#define atom_xor atomic_xor
#define atom_xchg atomic_xchg
#define atom_cmpxchg atomic_cmpxchg
#else
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

/* Eleven cells from `at`, of which the last is updated by a compare-and-swap loop. */
#define EVERY_ATOMIC(T, prefix, at, a)                                                             \
    prefix##_add(at, a), prefix##_sub(at + 1, a), prefix##_inc(at + 2), prefix##_dec(at + 3);      \
    prefix##_min(at + 4, a), prefix##_max(at + 5, a), prefix##_and(at + 6, a | (T)~0xff0);         \
    prefix##_or(at + 7, a & a >> 9 & a >> 17), prefix##_xor(at + 8, a), prefix##_xchg(at + 9, 5);  \
    for (T seen = 0, found; (found = prefix##_cmpxchg(at + 10, seen, seen + a)) != seen;)          \
    seen = found

#define ATOMICS(T, prefix)                                                                         \
    kernel void atomics_##T(global T *cells, global T *group_cells, global const T *in) {          \
        SHARED T shared[22];                                                                       \
        int mine = get_local_id(0);                                                                \
        T a = in[get_global_id(0)];                                                                \
        if (mine < 22)                                                                             \
            shared[mine] = group_cells[get_group_id(0) * 22 + mine];                               \
        SYNC();                                                                                    \
        if (a % 3) {                                                                               \
            EVERY_ATOMIC(T, prefix, cells, a);                                                     \
            EVERY_ATOMIC(T, prefix, shared + 11 * (mine & 1), a);                                  \
        }                                                                                          \
        SYNC();                                                                                    \
        if (mine < 22)                                                                             \
            group_cells[get_group_id(0) * 22 + mine] = shared[mine];                               \
    }                                                                                              \
    CASE(atomics_##T, "45/45 9000/45", IN(T, 11), IN(T, 22 * groups), IN(T, n))

ATOMICS(int, atomic)
ATOMICS(uint, atomic)
ATOMICS(long, atom)
ATOMICS(ulong, atom)

/* Each item gets its own old value, although address and operand are the same for all. */
kernel void tickets(global uint *counters, global uint *drawn, global uint *kept,
                    global const uint *in, global float *total) {
    int i = get_global_id(0);
    drawn[i] = atomic_add(counters, 3);
    if (in[i] & 1)
        kept[atomic_inc(counters + 1)] = in[i];
    for (uint k = 0; k < in[i] % 4; k++)
        atomic_inc(counters + 2);
    atomic_inc(counters + 3 + in[i] % 5);
    global uint *bits = (global uint *)total;
    for (uint seen = 0, found;; seen = found) {
        found = atomic_cmpxchg(bits, seen, as_uint(as_float(seen) + in[i] % 8));
        if (found == seen)
            break;
    }
}
CASE(tickets, "0 1 33 257 20011", IN(uint, 8, .below = 1), OUT(uint, n, .is_unordered = true),
     OUT(uint, n, .is_unordered = true), IN(uint, n), IN(float, 1, .below = 1))

kernel void histogram(global uint *bins, global const uchar *in, int count) {
    SHARED uint partial[256];
    for (int k = get_local_id(0); k < 256; k += get_local_size(0))
        partial[k] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = get_global_id(0); k < count; k += get_global_size(0))
        atomic_inc(&partial[in[k]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = get_local_id(0); k < 256; k += get_local_size(0))
        atomic_add(&bins[k], partial[k]);
}
CASE(histogram, "100/100 1300/100", IN(uint, 256, .below = 1), IN(uchar, 50021), VALUE(int, 50021))

/* Additions whose old values nobody reads, to more places than a thread can keep pending. */
kernel void blind_additions(global uint *few, global uint *many, global const uint *in) {
    uint x = in[get_global_id(0)];
    atomic_inc(&few[x % 7]);
    atomic_add(&few[7], x);
    if (x & 8)
        atomic_sub(&many[x * 2654435761u % 5000], x >> 3);
}
CASE(blind_additions, "1 33 257 40009", OUT(uint, 8), OUT(uint, 5000), IN(uint, n))

/* Every item retries the same word. */
kernel void contested_word(global uint *total, global const uint *in) {
    uint seen;
    do
        seen = atomic_add(total, 0);
    while (atomic_cmpxchg(total, seen, seen + in[get_global_id(0)]) != seen);
}
CASE(contested_word, "1 33 257", OUT(uint, 1), IN(uint, n))
