/* Initialisers, constant data that holds addresses, and GNU C's statement expressions. */
#include "twin.h"

typedef struct {
    int count;
    short values[3];
} entry;

constant entry entries[] = {[1] = {2, {5, 6}}, {.values[2] = 9}};
constant char *constant names[] = {"one", "three", "seven" + 2};
constant struct {
    constant entry *whole;
    constant short *part;
} links[] = {{entries + 1, &entries[2].values[2]}, {&entries[2], entries[1].values}};

static entry made(int n) {
    return (entry){n, {[1] = n + 1}};
}

kernel void constant_addresses(global long *out, global const int *in) {
    int i = get_global_id(0), k = in[i] & 1, j = (uint)in[i] % 3;
    PUT(names[j][k]), PUT(links[k].whole->count + *links[k].part);
    PUT(links[k].whole == &entries[1]);
}
CASE(constant_addresses, "1 33", OUT(long, 3 * n), IN(int, n))

kernel void initialisers(global long *out, global const int *in) {
    int i = get_global_id(0), k = in[i] & 1, j = (uint)in[i] % 3;
    const int table[] = {3, 1, 4};
    entry rows[2] = {1, in[i], 3, [1].values = {k}, [0].count = j};
    char text[6] = "ab";
    int large[200] = {[199] = j};
    large[k] += table[j];
    PUT(rows[k].count + rows[k].values[j] + text[j + k] + large[199] + large[0] + large[1]);
    PUT(*(made(in[i]).values + j));
    int sum = 0;
    for (int turn = 0; turn < 4; turn++)
        sum += ({
            entry fresh = {turn};
            if (turn == j)
                continue;
            fresh.values[k] += turn + 1;
            fresh;
        }).values[0];
    PUT(sum);
}
CASE(initialisers, "1 33", OUT(long, 3 * n), IN(int, n))
