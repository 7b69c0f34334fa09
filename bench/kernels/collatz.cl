// How many steps each number takes to reach 1; neighbours differ widely.
__kernel void collatz(__global int *steps, int n) {
    int i = get_global_id(0);
    if (i >= n)
        return;
    ulong value = i + 1;
    int count = 0;
    for (; value > 1; count++)
        value = value & 1 ? 3 * value + 1 : value / 2;
    steps[i] = count;
}
