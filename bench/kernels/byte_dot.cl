// The dot product of each quantised vector of 16 bytes with one query.
__kernel void byte_dot(__global const char *vectors, __global const char *query,
                       __global int *scores, int n) {
    int i = get_global_id(0);
    if (i >= n)
        return;
    int sum = 0;
    for (int k = 0; k < 16; k++)
        sum += vectors[16 * i + k] * query[k];
    scores[i] = sum;
}
