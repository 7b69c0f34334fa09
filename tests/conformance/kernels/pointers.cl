/* Pointers as in C: casts, arithmetic, comparison, and targets that are chosen at run time. */
#include "twin.h"

kernel void casts(global ulong *out, global ulong *words, int offset) {
    int i = get_global_id(0);
    global uchar *bytes = (global uchar *)(words + 2 * i);
    PUT(bytes[offset]), PUT(((global short *)bytes)[i & 7]), PUT(((global uint *)words)[4 * i + 3]);
    ((global ushort *)bytes)[1] = i;
    bytes[8 + i % 8] ^= 0xff;
    PUT(words[2 * i]), PUT(words[2 * i + 1]);
    PUT(*(global int *)((ulong)bytes + 4 * (i & 3))), PUT((ulong)bytes - (ulong)words);
    ulong copy = words[2 * i];
    ((uchar *)&copy)[i % 8] = 1;
    ((ushort *)&copy)[offset % 4] += 2;
    PUT(copy);
    float real = i;
    *(uint *)&real |= 0x80000000;
    PUT((long)real);
}
CASE(casts, "1 33 257", OUT(ulong, 9 * n), IN(ulong, 2 * n), VALUE(int, 5 * run + 1))

static global int *larger(global int *a, global int *b) {
    if (*a > *b)
        return a;
    return b;
}

kernel void chosen_buffers(global int *out, global int *a, global int *b, int flag) {
    int i = get_global_id(0);
    global int *same_for_all = flag ? a : b, *own = a[i] & 1 ? a : b, *none = 0;
    PUT(same_for_all[i]), PUT(own[i]), PUT(own == a), PUT(own + i < own + 5);
    *larger(a + i, b + i) -= 1000;
    global int *from = a + i, *to = b + i;
    for (int k = b[i] & 3; k >= 0; k--) {
        *to += *from >> 1;
        global int *swapped = from;
        from = to;
        to = swapped;
    }
    if (i % 3 == 0)
        none = to;
    PUT(none ? *none : -1), PUT(!none), PUT(from - (from == a + i ? a : b));
}
CASE(chosen_buffers, "1 33 257", OUT(int, 7 * n), IN(int, n), IN(int, n), VALUE(int, run & 1))

static void exchange(int *a, int *b) {
    int kept = *a;
    *a = *b;
    *b = kept;
}

kernel void chosen_variables(global int *out, global const int *in) {
    int i = get_global_id(0), x = in[i], y = i, z = 7, row[4] = {1, 2, 3, 4};
    int *chosen = x & 1 ? &y : x & 2 ? &z : &row[x >> 2 & 3];
    *chosen += 100;
    exchange(chosen, x & 16 ? &y : row + 1);
    int **indirect = &chosen;
    if (x & 32)
        *indirect = &x;
    **indirect ^= 0xf0;
    PUT(x), PUT(y), PUT(z), PUT(row[0] + 3 * row[1] + 5 * row[2] + 7 * row[3]), PUT(chosen == &y);
}
CASE(chosen_variables, "1 33 257", OUT(int, 5 * n), IN(int, n))

typedef struct {
    global const short *next, *end;
    int *total;
} cursor;

static bool advance(cursor *at) {
    if (at->next == at->end)
        return false;
    *at->total += *at->next++;
    return true;
}

kernel void stored_pointers(global int *out, global const short *a, global const short *b,
                            global const uint *choices) {
    int i = get_global_id(0), totals[2] = {0, 1};
    uint choice = choices[i];
    global const short *tables[3] = {a, b, a + ITEMS};
    cursor cursors[2] = {{a + i, a + i + choice % 5, totals}, {b + i, b + i + 2, totals + 1}};
    tables[choice % 3] += 1;
    while (advance(&cursors[choice >> 4 & 1]))
        ;
    PUT(tables[i % 3][i]), PUT(totals[0]), PUT(totals[1]), PUT(cursors[0].next - a);
}
CASE(stored_pointers, "1 33 257", OUT(int, 4 * n), IN(short, 2 * n + 4), IN(short, n + 1),
     IN(uint, n))

/* Pointers to local, global and private memory that live across barriers. */
kernel void pointers_across_barriers(global int *out, global const int *in) {
    SHARED int first[48];
    SHARED int second[48];
    int i = get_global_id(0), mine = get_local_id(0), x = 1, y = 2;
    local int *from = first, *to = second, *own = in[i] & 1 ? first + mine : second + 47 - mine;
    global const int *source = in + (in[i] & 2 ? i : 0);
    int *counter = in[i] & 4 ? &x : &y;
    from[mine] = in[i];
    for (int step = 1; step < 48; step *= 2) {
        SYNC();
        to[mine] = from[mine] + (mine >= step ? from[mine - step] : 0);
        local int *swapped = from;
        from = to;
        to = swapped;
        *counter += step;
    }
    SYNC();
    PUT(from[mine]), PUT(*own), PUT(*source), PUT(x * 1000 + y), PUT(((local uchar *)to)[mine * 3]);
}
CASE(pointers_across_barriers, "48/48 240/48", OUT(int, 5 * n), IN(int, n))

kernel void linked_list(global int *out, global const uint *links, global const uchar *text) {
    int i = get_global_id(0), steps = 0;
    for (uint at = i; at % 7 && steps < 20; at = links[at])
        steps++;
    PUT(steps);
    global const uchar *end = text + i;
    while (end < text + ITEMS && *end)
        end++;
    PUT(end - text), PUT(end > text ? end[-1] : -1);
}
CASE(linked_list, "1 33 257", OUT(int, 3 * n), IN(uint, n, .below = n), IN(uchar, n))
