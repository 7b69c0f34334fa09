// A sparse matrix in compressed rows times a vector, one row an item.
__kernel void spmv(__global const int *row_starts, __global const int *columns,
                   __global const float *entries, __global const float *x, __global float *y,
                   int rows) {
    int row = get_global_id(0);
    if (row >= rows)
        return;
    float sum = 0.0f;
    for (int k = row_starts[row]; k < row_starts[row + 1]; k++)
        sum += entries[k] * x[columns[k]];
    y[row] = sum;
}
