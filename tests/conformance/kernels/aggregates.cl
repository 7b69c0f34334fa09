/* Structs, unions, arrays, constant data and arguments passed by value. */
#include "twin.h"

typedef struct {
    char tag;
    long wide;
    short pair[2];
    struct {
        uchar flag;
        float real;
    } inner;
    int2 point;
} mixed;

static mixed bumped(mixed value, int by) {
    value.tag += by;
    value.pair[by & 1] -= 3;
    if (by & 2)
        return value;
    value.inner.flag ^= 0x55;
    return value;
}

static long digest(const mixed *value) {
    return value->tag + value->wide * 3 + value->pair[0] * 5 + value->pair[1] * 7 +
           value->inner.flag * 11 + PART(value->point, 1);
}

kernel void structs(global long *out, global mixed *all, global const int *in) {
    int i = get_global_id(0);
    mixed a = all[i], b = bumped(a, in[i]), zeroed = {.wide = i, .pair = {[1] = 9}};
    mixed chosen = in[i] & 4 ? a : zeroed;
    PUT(digest(&a)), PUT(digest(&b)), PUT(digest(&zeroed)), PUT(digest(&chosen));
    for (int k = 0; k < (in[i] & 3); k++) {
        mixed swapped = a;
        a = b;
        b = bumped(swapped, k);
    }
    PUT(digest(&a) - digest(&b)), PUT(bumped(a, 1).pair[1]), PUT(sizeof(mixed));
    all[i].pair[in[i] & 1] = a.tag;
    all[i].inner.real = i;
}
CASE(structs, "0 1 33 257", OUT(long, 7 * n), IN(mixed, n), IN(int, n))

typedef struct __attribute__((packed)) {
    uchar kind;
    uint value;
    ushort extra;
} tight;

typedef struct {
    uchar red, green, blue;
} color;

typedef struct {
    int words[37];
} large;

kernel void struct_copies(global tight *tights, global color *colors, global const color *palette,
                          global large *to, global const large *from) {
    int i = get_global_id(0);
    tight old = tights[i];
    tights[i] = (tight){old.extra, old.value + old.kind, sizeof(tight)};
    if (old.kind & 1)
        colors[i] = palette[old.extra % 5];
    large copy = from[ITEMS - 1 - i];
    copy.words[old.value % 37] = i;
    to[i] = old.kind & 2 ? copy : from[0];
}
CASE(struct_copies, "1 33 257", IN(tight, n), OUT(color, n), IN(color, 5), OUT(large, n),
     IN(large, n))

typedef union {
    ulong whole;
    uint halves[2];
    uchar bytes[8];
    float real;
    struct {
        short low, high;
    } parts;
} overlay;

kernel void unions(global ulong *out, global overlay *all, int which) {
    int i = get_global_id(0);
    overlay fixed = all[i], indexed = fixed;
    fixed.bytes[1] = i;
    PUT(fixed.parts.low), PUT(fixed.halves[1]);
    if (i % 3)
        fixed.real = i;
    fixed.parts.high += 1;
    PUT(fixed.whole);
    indexed.bytes[i % 8] = 0x5a;
    indexed.halves[which] ^= indexed.bytes[which + 3];
    PUT(indexed.whole), PUT(indexed.bytes[fixed.halves[1] % 8]);
    all[i].bytes[i % 7] = 1;
    PUT(all[i].whole);
}
CASE(unions, "1 33 257", OUT(ulong, 6 * n), IN(overlay, n), VALUE(int, run & 1))

typedef struct {
    short table[1500];
} big_argument;

kernel void by_value(char c, global long *out, mixed m, ushort s, widest d, uchar3 v, color rgb,
                     float f, big_argument big, long8 longs) {
    int i = get_global_id(0);
    PUT(c), PUT(s), PUT(d * 4), PUT(f * 4), PUT(PART(v, 0) + PART(v, 2)), PUT(PART(longs, 7));
    PUT(rgb.blue), PUT(digest(&m)), PUT(big.table[i * 7 % 1500]), PUT(big.table[1499]);
    /* Each item has its own copy. */
    c += i;
    m.pair[i & 1] = i;
    if (i & 2)
        rgb.red++;
    PUT(c), PUT(digest(&m)), PUT(rgb.red);
}
CASE(by_value, "1 33 257", VALUE(char, -7), OUT(long, 13 * n),
     VALUE(mixed, -1, 1L << 40, {3, -4}, {200, 1.5f}, {6, 7}), VALUE(ushort, 65000),
     VALUE(widest, 1e12 + 0.25), VALUE(uchar3, 1, 2, 250), VALUE(color, 9, 8, 7),
     VALUE(float, -2.75f), VALUE(big_argument, {1, [7] = 2, [700] = 3, [1499] = -4}),
     VALUE(long8, 1, 2, 3, 4, 5, 6, 7, -8))

kernel void private_arrays(global int *out, global const uint *in, int which) {
    int i = get_global_id(0);
    uint bits = in[i];
    int counts[8] = {0}, grid[3][5];
    uchar bytes[13] = {1, 2, 3};
    long wides[4] = {i, -i, 1L << 40, bits};
    for (int k = 0; k < 10; k++)
        counts[bits >> 3 * k & 7] += k;
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < 5; x++)
            grid[y][x] = bits >> (y * 5 + x);
    for (uint k = 0; k < bits % 13; k++)
        bytes[k + 1] += bytes[k] * 3;
    if (bits & 64)
        wides[which] = grid[which % 3][bits % 5];
    PUT(counts[0]), PUT(counts[which]), PUT(counts[i & 7]), PUT(grid[bits % 3][i % 5]);
    PUT(bytes[12]), PUT(bytes[bits % 11]), PUT(wides[bits & 3] >> 9), PUT(wides[1]);
    /* The index is out of range only in items that do not use it. */
    PUT(bits < 8 ? counts[bits] : -1);
}
CASE(private_arrays, "1 33 257 61", OUT(int, 9 * n), IN(uint, n), VALUE(int, run))

kernel void insertion_sort(global short *values, global const uint *lengths) {
    int i = get_global_id(0), length = lengths[i];
    short sorted[24];
    for (int k = 0; k < length; k++) {
        short next = values[i * 24 + k];
        int at = k;
        for (; at > 0 && sorted[at - 1] > next; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = next;
    }
    for (short *from = sorted; from != sorted + length; from++)
        values[i * 24 + (from - sorted)] = *from;
}
CASE(insertion_sort, "1 33 257", IN(short, 24 * n), IN(uint, n, .below = 25))

enum shade { DARK = -2, DIM, BRIGHT = 40 };
constant int primes[] = {2, 3, 5, 7, 11, 13, 17};
constant uchar nibbles[2][3] = {{1, 200}, {BRIGHT, 5, 6}};
constant color rainbow[3] = {{255, 0, 1}, {.green = 128}, {3, 4, 5}};
constant float weights[4] = {0.5f, -1.0f / 4, 3};
constant char greeting[] = "a\tb\"\\\x7f\0z";

kernel void constant_data(global int *out, constant short *table, int which) {
    int i = get_global_id(0);
    constant int *from = i & 1 ? primes + 2 : &primes[which];
    PUT(primes[i % 7]), PUT(primes[which]), PUT(primes[6] + DIM), PUT(from[i % 3]);
    PUT(nibbles[i & 1][i % 3]), PUT(rainbow[i % 3].green), PUT(weights[i & 3] * 8);
    PUT(greeting[i % sizeof greeting]), PUT(table[i]), PUT(table[(uchar)table[i] % ITEMS]);
    PUT(i < 7 ? primes[i] : 0);
}
CASE(constant_data, "1 33 257", OUT(int, 11 * n), IN(short, n), VALUE(int, run))

typedef struct {
    int low, high;
} bounds;

constant bounds inner[3] = {{1, 2}, {3, 4}, {5, 6}};
constant bounds outer[3] = {{-10, 20}, {-30, 40}, {-50, 60}};

kernel void rows_of_two_tables(global int *out, global const uint *in) {
    int i = get_global_id(0);
    bounds a = inner[in[i] % 3], b = outer[in[i] / 3 % 3];
    PUT(a.low), PUT(a.high), PUT(b.low), PUT(b.high);
}
CASE(rows_of_two_tables, "1 33 257", OUT(int, 4 * n), IN(uint, n))
