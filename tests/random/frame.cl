/* A random kernel. Items write only their own cells of the own_ buffers. They read any cell of
 * `tile`, and write their own only between two barriers that keep readers out. */
#include "twin.h"

#define OWN_uchar(k) own_uchar[$O]
#define OWN_short(k) own_short[$O]
#define OWN_int(k) own_int[$O]
#define OWN_ulong(k) own_ulong[$O]
#define OWN_QUAD quads[$A]

#define COLUMN_MAJOR_ITEM                                                                          \
    ((FROM_OFFSET(0) * get_global_size(1) + FROM_OFFSET(1)) * get_global_size(2) + FROM_OFFSET(2))
#define CONVERT(T, v) EITHER(convert_##T(v), __builtin_convertvector(v, T))
#define SWIZZLE(v, a, b, c, d)                                                                     \
    EITHER((v).s##a##b##c##d, ({ uint4 all = v; (uint4){all[a], all[b], all[c], all[d]}; }))
#define LOAD4(at, from)                                                                            \
    EITHER(vload4(at, from), ({                                                                    \
        size_t start = 4 * (at);                                                                   \
        typeof(*(from)) __attribute__((vector_size(4 * sizeof *(from)))) loaded = {                \
            (from)[start], (from)[start + 1], (from)[start + 2], (from)[start + 3]};               \
        loaded;                                                                                    \
    }))
#if defined cl_khr_subgroups && !defined PLAIN_C
#define THROUGH_SUBGROUP(value) sub_group_shuffle(value, get_sub_group_local_id())
#else
#define THROUGH_SUBGROUP(value) (value)
#endif
#define LOAD_IF_INSIDE(from, at) ((at) >= 0 && (at) < n ? from[3 * n + (at)] : 1)

#define DIVIDE(T)                                                                                  \
    static T divide_##T(T a, T b) { return b == 0 || b == (T)-1 ? a : a / b + a % b; }
DIVIDE(uchar) DIVIDE(short) DIVIDE(int) DIVIDE(ulong)
static long to_long(widest value) { return value > -1e18f && value < 1e18f ? value : 0; }

typedef struct { long wide; char narrow; ushort pair[2]; } record;
constant record records[3] = {{1, 2, {3, 4}}, {-5, -6, {7, 60000}}, {1L << 40, 99, {9, 10}}};
constant int2 pairs[4] = {{11, 12}, {-13, 14}, {15, 1 << 30}, {17, -18}};

#define BUFFERS                                                                                    \
    global const uchar *in_uchar, global const short *in_short, global const int *in_int,          \
    global const ulong *in_ulong, global uchar *own_uchar, global short *own_short,                \
    global int *own_int, global ulong *own_ulong, global uint4 *quads, global uint *sums,          \
    int n, int small, long large
#define PASSED                                                                                     \
    in_uchar, in_short, in_int, in_ulong, own_uchar, own_short, own_int, own_ulong, quads, sums,   \
    n, small, large, i
#if $g
#define PARAMETERS BUFFERS, int i, int mine, local uint *tile
#define ARGUMENTS PASSED, mine, tile
#define LAUNCHES "$Q"
#else
#define PARAMETERS BUFFERS, int i
#define ARGUMENTS PASSED
#define LAUNCHES "$P"
#endif

#define VARIABLES                                                                                  \
    int y = $I, v_int = $I;                                                                        \
    char v_char = $I; uchar v_uchar = $I;                                                          \
    short v_short = $I; ushort v_ushort = $I;                                                      \
    uint v_uint = $I; long v_long = $I; ulong v_ulong = $I;                                        \
    bool flag = $I & 2; float real = $I; widest precise = $I;                                      \
    int words[4] = {$I, 2, $I}, *chosen = &words[1];                                               \
    uchar bytes[7] = {$I, 1, 2, 3};                                                                \
    record first = {$I, 5, {6, 7}}, second = first;                                                \
    uint4 quad = MAKE(uint4, $I, 1, $I, 3); short4 shorts = MAKE(short4, 4, $I, 6, 7);             \
    global int *cell = &OWN_int(1)

static int leaf(PARAMETERS, int agreed, int x, int *result) {
    VARIABLES;$1
    *result += y + v_uchar;
    return x ^ v_int;
}

static long inner(PARAMETERS, int agreed, int x, int *result) {
    VARIABLES;$2
    *result ^= x + v_short;
    return y + v_long;
}

#if $g
static int together(PARAMETERS, int agreed, int x, int *result) {
    VARIABLES;$3
    *result -= y + v_uint;
    return x + agreed;
}
#endif

kernel void random_kernel(global long *out, BUFFERS) {
    int i = $L, agreed = small, x = $I;
#if $g
    SHARED uint tile[256];
    int mine = ITEM_IN_GROUP;
    tile[mine] = $I;
    SYNC();
#endif
    VARIABLES;$4
#if !$m
    $Z
#else
    PUT(x + 3L * y);
    $R(agreed)
    $R(flag)
    $R(v_char)
    $R(v_uchar)
    $R(v_short)
    $R(v_ushort)
    $R(v_int)
    $R(v_uint)
    $R(v_long)
    $R(v_ulong)
    $R(to_long(real) + to_long(precise))
    $R(words[0] + 3 * words[1] + 5 * words[2] + 7 * words[3])
    $R(bytes[0] + 3 * bytes[3] + 5 * bytes[6])
    $R(first.wide + first.pair[1] + second.narrow + second.pair[0])
    $R(PART(quad, 0) + PART(quad, 1) * 3 + PART(quad, 3) + PART(shorts, 2))
#endif
}
CASE(random_kernel, LAUNCHES " " LAUNCHES, OUT(long, 16 * n), IN(uchar, 4 * n), IN(short, 4 * n),
     IN(int, 4 * n), IN(ulong, 4 * n), IN(uchar, 3 * n), IN(short, 3 * n), IN(int, 3 * n),
     IN(ulong, 3 * n), IN(uint4, n), IN(uint, 4), VALUE(int, n),
     VALUE(int, ($n + run) % 6), VALUE(long, $N * (run + 1)))
