// c = a b, for row-major halves: a is m x k, and b is k x n. n and k are multiples of 8.
//
// A group of 128 items makes a block of 128 x 128, and each of its four subgroups a quarter of that.
// Launch 128 items along x for each 128 columns, and one along y for each 128 rows.

#define BLOCK 128
#define DEPTH 32
// Rows are padded, so that a subgroup's loads fall in different banks.
#define A_PITCH (DEPTH + 8)
#define B_PITCH (BLOCK + 8)

#define EACH(i) _Pragma("unroll") for (int i = 0; i < 4; i++)

// Eight halves; zeros outside the matrix.
static uint4 fetch(global const half *matrix, int row, int column, int rows, int columns) {
    return row < rows && column < columns ? *(global const uint4 *)(matrix + row * columns + column)
                                          : 0;
}

kernel __attribute__((reqd_work_group_size(128, 1, 1))) void
matmul(global const half *a, global const half *b, global float *c, int m, int n, int k) {
    local half a_tile[BLOCK][A_PITCH] __attribute__((aligned(16)));
    local half b_tile[DEPTH][B_PITCH] __attribute__((aligned(16)));
    int item = get_local_id(0), top = get_group_id(1) * BLOCK, left = get_group_id(0) * BLOCK;
    int own_top = item / 64 * 64, own_left = item / 32 % 2 * 64;
    int a_row = item / 4, a_column = item % 4 * 8, b_row = item / 16, b_column = item % 16 * 8;

    float8 sums[4][4];
    uint4 a_next[4], b_next[4];
    EACH(i) {
        EACH(j) sums[i][j] = 0;
        a_next[i] = fetch(a, top + a_row + 32 * i, a_column, m, k);
        b_next[i] = fetch(b, b_row + 8 * i, left + b_column, k, n);
    }
    for (int done = 0; done < k; done += DEPTH) {
        EACH(i) {
            *(local uint4 *)&a_tile[a_row + 32 * i][a_column] = a_next[i];
            *(local uint4 *)&b_tile[b_row + 8 * i][b_column] = b_next[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        // The next tiles travel while these are multiplied.
        EACH(i) {
            a_next[i] = fetch(a, top + a_row + 32 * i, done + DEPTH + a_column, m, k);
            b_next[i] = fetch(b, done + DEPTH + b_row + 8 * i, left + b_column, k, n);
        }
#pragma unroll
        for (int step = 0; step < DEPTH; step += 16)
            EACH(i) EACH(j) sums[i][j] =
                sub_group_matrix_mad(&a_tile[own_top + 16 * i][step], A_PITCH,
                                     &b_tile[step][own_left + 16 * j], B_PITCH, sums[i][j]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    EACH(i) EACH(j) {
        int row = top + own_top + 16 * i + item % 32 / 4;
        int column = left + own_left + 16 * j + item % 4 * 4;
        if (row < m && column < n)
            *(global float4 *)(c + row * n + column) = sums[i][j].lo;
        if (row + 8 < m && column < n)
            *(global float4 *)(c + (row + 8) * n + column) = sums[i][j].hi;
    }
}
