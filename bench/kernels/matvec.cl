// A tall dense matrix, stored row by row, times a vector; one row an item.
__kernel void matvec(__global const float *matrix, __global const float *vector,
                     __global float *result, int rows, int columns) {
    int row = get_global_id(0);
    if (row >= rows)
        return;
    float sum = 0.0f;
    for (int k = 0; k < columns; k++)
        sum += matrix[row * columns + k] * vector[k];
    result[row] = sum;
}
