/* Control flow in which neighbouring items go different ways. */
#include "twin.h"

kernel void branches(global int *out, global const int *in, int flag) {
    int i = get_global_id(0), a = in[i], x = 1, uniform_inside = 5, effects = 0;
    if (a & 1) {
        uniform_inside = flag + 7;
        if (flag)
            x = 2;
        else if (a & 2)
            x = a;
    } else if (i < 20) {
        x = i;
    } else {
        if (a > 0)
            out[4 * ITEMS + i] = a;
        x = -a;
    }
    if ((a & 4 && ++effects) || (a & 8 && (effects += 10) > 10) || (effects += 100, flag))
        x += 1000;
    PUT(x), PUT(uniform_inside), PUT(effects), PUT(a & 16 ? effects++ : flag ? x-- : 0);
}
CASE(branches, "0 1 33 257 1031", OUT(int, 5 * n), IN(int, n), VALUE(int, run & 1))

/* A counter is the same in all items inside its loop, but not once they have left it. */
kernel void loop_exits(global int *out, global const uint *in, int limit) {
    int i = get_global_id(0), k, last = -1, doubled = 1;
    uint a = in[i];
    for (k = 0; k < limit; k++) {
        doubled *= 2;
        if (a >> k & 1)
            break;
        last = k * 3;
    }
    PUT(k), PUT(last), PUT(doubled), PUT(in[k % ITEMS]);
    int linear = i;
    do
        linear += 2;
    while (linear % 7 != a % 7);
    PUT(linear), PUT(in[linear % ITEMS]);
    int steps = 0;
    for (uint value = a % 1000 + 1; value != 1; steps++)
        value = value & 1 ? 3 * value + 1 : value / 2;
    PUT(steps);
    int x = 0, y = 1, z = i;
    for (uchar wrapping = 250; wrapping != (uchar)(a % 16); wrapping++) {
        int kept = x;
        x = y, y = z, z = kept;
    }
    PUT(x + 2 * y);
}
CASE(loop_exits, "1 33 257 61", OUT(int, 8 * n), IN(uint, n), VALUE(int, 7 * run))

kernel void nested_loops(global uint *out, global const uint *in, int limit) {
    int i = get_global_id(0);
    uint a = in[i], trace = 0;
    for (int y = 0; y < limit; y++) {
        if ((a >> y & 7) == 0)
            continue;
        int x = 0;
        while (true) {
            if (++x > (a >> 8 & 7))
                break;
            if ((x + y + i) % 3 == 0)
                continue;
            trace = trace * 31 + x;
            if (trace % 23 == 0) {
                out[ITEMS + i] = trace;
                return;
            }
            for (int z = 0; z < 3; z++) {
                if (y == 2)
                    break;
                trace += z * y;
            }
        }
        if (trace % 11 == 0)
            break;
        do {
            if (trace & 1)
                continue;
            trace ^= x << 4;
        } while (--x > 2);
    }
    out[i] = trace;
}
CASE(nested_loops, "1 33 257 1031", OUT(uint, 2 * n), IN(uint, n), VALUE(int, 6))

static int classify(long value) {
    switch (value) {
    case LONG_MIN: return 1;
    case -1:
    case 0: return 2;
    case 1L << 32: return 3;
    }
    return 4;
}

kernel void switches(global int *out, global const long *in, int mode) {
    int i = get_global_id(0), x = 0;
    for (int k = 0; k < 5; k++) {
        switch ((uchar)(in[i] >> 3 * k) & 7) {
        case 0: x += 1;
        case 1: x *= 3; break;
        default: x -= 7;
        case 4:
            if (x & 1)
                break;
            x += 100;
            continue;
        case 5:
            switch (mode) {
            case 0: x ^= 0x55; break;
            case 1: continue;
            default: x = -x;
            }
            x += 2;
            break;
        case 6: {
            for (int j = 0; j < 4; j++)
                if (++x % 3 == 0)
                    break;
        }
        }
        x += k;
    }
    PUT(x), PUT(classify(in[i])), PUT(classify(mode));
}
CASE(switches, "1 33 257 1031", OUT(int, 3 * n), IN(long, n), VALUE(int, run % 3))

static int find_bit(uint bits, int from, int *tries) {
    if (!bits)
        return -2;
    for (int k = from; k < 32; k++) {
        ++*tries;
        if (bits >> k & 1)
            return k;
    }
    return -1;
}

static void store_if_even(global int *to, int value) {
    if (value & 1)
        return;
    *to = value;
}

static int leaves_either_way(uint bits) {
    if (bits & 1) {
        return 1;
    } else {
        if (bits & 2)
            return 2;
        bits >>= 2;
    }
    return bits;
}

kernel void early_returns(global int *out, global const uint *in, int count) {
    int i = get_global_id(0), tries = 0, total = 0;
    if (i >= count)
        return;
    for (int at = find_bit(in[i], 0, &tries); at >= 0; at = find_bit(in[i], at + 3, &tries))
        total += at;
    store_if_even(out + i, total + leaves_either_way(in[i]));
    if (total % 3 == 0)
        return;
    out[count + i] = tries;
}
CASE(early_returns, "5 38 262 1024", OUT(int, 2 * (n - 5)), IN(uint, n - 5), VALUE(int, n - 5))

/* Work that is the same for all items must still not happen where no item reaches it. */
kernel void unreached_uniform_work(global int *out, global int *once, global const int *in, int far,
                                   int forever) {
    int i = get_global_id(0), x = 0;
    if (in[i] == 77) {
        x = in[far];
        once[0] = 1;
        while (forever)
            once[1] = ++x;
    }
    for (int k = 0; k < in[i] - 50; k++)
        x += in[far + 1];
    if (i == ITEMS / 2)
        once[2] = far;
    if (in[i] & 1)
        once[3] = 9;
    PUT(x), PUT(in[i] > 60 && in[far + 2]), PUT(forever ? in[i] : in[far]);
}
CASE(unreached_uniform_work, "1 33 257", OUT(int, 3 * n), OUT(int, 4), IN(int, n, .below = 50),
     VALUE(int, n + 2000), VALUE(int, 1))

/* Values of every width, carried through one divergent loop. */
kernel void mixed_widths_in_loop(global long *out, global const uchar *in) {
    int i = get_global_id(0);
    uchar byte = in[i];
    short narrow = i;
    long wide = 1;
    float real = 0;
    widest precise = 0.5;
    bool is_odd = false;
    while (byte > 3 && wide < 1L << 40) {
        is_odd = !is_odd;
        if (is_odd && precise > real)
            narrow *= -3;
        else
            real += 7;
        wide = wide * 5 + (narrow < 0);
        precise += byte & 7;
        byte -= byte / 4 + is_odd;
    }
    PUT(byte), PUT(narrow), PUT(wide), PUT(real), PUT(precise * 2), PUT(is_odd);
}
CASE(mixed_widths_in_loop, "1 33 257", OUT(long, 6 * n), IN(uchar, n))

kernel void grid_stride(global int *out, global const int *in, int count) {
    for (int at = get_global_id(0); at < count; at += get_global_size(0))
        out[at] = in[at] + 1;
    for (long at = count - 1 - (long)get_global_id(0); at >= 0; at -= get_global_size(0))
        out[count + at] = in[at] * 2;
}
CASE(grid_stride, "1 33 64 257 1031", OUT(int, 2 * 601), IN(int, 601), VALUE(int, 601))

/* Only what it loads ends this loop. Mesa fills a narrow group's rows with lanes that load zeros.
 */
kernel void loaded_steps(global int *out, global int *steps) {
    int i = get_global_id(1) * get_global_size(0) + get_global_id(0), trips = 0;
    steps[i] = i % 7 + 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    for (int at = 0; at < 20; at += steps[i - get_local_id(0)])
        trips++;
    PUT(trips);
}
CASE(loaded_steps, "5/1 12/3 24/12 16/8 3x8/1x4 8x4/4x2", OUT(int, n), OUT(int, n))
