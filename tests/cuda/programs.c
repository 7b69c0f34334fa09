/* For each file in programs/: the launches that its main() makes, and its result in plain C. */
#include "base/arena.h"
#include "cuda/trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
enum {
    REDUCE_COUNT = 100003,
    MATMUL_M = 37, MATMUL_K = 53, MATMUL_N = 61,
    TRANSPOSE_WIDTH = 131, TRANSPOSE_HEIGHT = 67,
    HISTOGRAM_BYTES = 200003,
    SCAN_COUNT = 10007, SCAN_BLOCKS = 40,
    STENCIL_WIDTH = 101, STENCIL_HEIGHT = 43, STENCIL_TAPS = 25,
    NBODY_COUNT = 301,
    COMPACT_ROWS = 23, COMPACT_WIDTH = 257,
    SORT_COUNT = 2048, SORT_SPAN = 128,
    GEMV_ROWS = 97, GEMV_COLUMNS = 208, GEMV_BIAS = -40,
};
/* clang-format on */

static int clamped(int value, int low, int high) {
    return value < low ? low : value > high ? high : value;
}

static void launch_reduce(trial *t) {
    LAUNCH(t, "reduce", SHAPE({12}, .block = {256}), t->in, t->out, REDUCE_COUNT);
}

static void compute_reduce(trial_data in, trial_data out) {
    for (int i = 0; i < REDUCE_COUNT; i++)
        *out.ints += in.ints[i];
}

static void launch_matmul(trial *t) {
    rn_buffer *right = trial_input_from(t, sizeof(float) * MATMUL_M * MATMUL_K);
    LAUNCH(t, "matmul", SHAPE({4, 3}, .block = {16, 16}), t->in, right, t->out, MATMUL_M, MATMUL_K,
           MATMUL_N);
}

static void compute_matmul(trial_data in, trial_data out) {
    const float *right = in.floats + MATMUL_M * MATMUL_K;
    for (int i = 0; i < MATMUL_M * MATMUL_N; i++)
        for (int k = 0; k < MATMUL_K; k++)
            out.floats[i] +=
                in.floats[i / MATMUL_N * MATMUL_K + k] * right[k * MATMUL_N + i % MATMUL_N];
}

static void launch_transpose(trial *t) {
    LAUNCH(t, "transpose", SHAPE({5, 3}, .block = {32, 8}), t->out, t->in, TRANSPOSE_WIDTH,
           TRANSPOSE_HEIGHT);
}

static void compute_transpose(trial_data in, trial_data out) {
    for (int y = 0; y < TRANSPOSE_HEIGHT; y++)
        for (int x = 0; x < TRANSPOSE_WIDTH; x++)
            out.floats[x * TRANSPOSE_HEIGHT + y] = in.floats[y * TRANSPOSE_WIDTH + x];
}

static void launch_histogram(trial *t) {
    LAUNCH(t, "histogram", SHAPE({20}, .block = {96}), t->in, HISTOGRAM_BYTES, t->out);
}

static void compute_histogram(trial_data in, trial_data out) {
    for (int i = 0; i < HISTOGRAM_BYTES; i++)
        out.ints[in.bytes[i]]++;
}

static void launch_scan(trial *t) {
    rn_buffer *totals = trial_zeros(t, sizeof(int) * SCAN_BLOCKS), *none = NULL;
    LAUNCH(t, "scan_blocks", SHAPE({SCAN_BLOCKS}, {128}, 1024), t->out, totals, SCAN_COUNT);
    LAUNCH(t, "scan_blocks", SHAPE({1}, {32}, 256), totals, none, SCAN_BLOCKS);
    LAUNCH(t, "add_totals", SHAPE({SCAN_BLOCKS}, .block = {256}), t->out, totals, SCAN_COUNT);
}

static void compute_scan(trial_data in, trial_data out) {
    for (int i = 1; i < SCAN_COUNT; i++)
        out.ints[i] = out.ints[i - 1] + in.ints[i - 1];
}

static float stencil_weight(int tap) {
    return (float)(tap - 10) / 8;
}

static void launch_stencil(trial *t) {
    float weights[STENCIL_TAPS];
    for (int tap = 0; tap < STENCIL_TAPS; tap++)
        weights[tap] = stencil_weight(tap);
    rn_buffer *variable = NULL;
    ASSERT_OK(rn_program_find_variable(t->program, "weights", &variable));
    ASSERT_OK(rn_buffer_write(NULL, variable, 0, sizeof weights, weights));
    const int32_t size[2] = {STENCIL_WIDTH, STENCIL_HEIGHT};
    LAUNCH(t, "convolve", SHAPE({4, 11}, .block = {32, 4}), t->in, t->out,
           rn_arg_vector(RN_I32, 2, size));
}

static void compute_stencil(trial_data in, trial_data out) {
    for (int i = 0; i < STENCIL_WIDTH * STENCIL_HEIGHT; i++) {
        for (int tap = 0; tap < STENCIL_TAPS; tap++) {
            int x = clamped(i % STENCIL_WIDTH + tap % 5 - 2, 0, STENCIL_WIDTH - 1);
            int y = clamped(i / STENCIL_WIDTH + tap / 5 - 2, 0, STENCIL_HEIGHT - 1);
            out.floats[i] += stencil_weight(tap) * in.floats[y * STENCIL_WIDTH + x];
        }
    }
}

static void launch_nbody(trial *t) {
    LAUNCH(t, "potentials", SHAPE({5}, .block = {64}), t->in, t->out, NBODY_COUNT);
}

static void compute_nbody(trial_data in, trial_data out) {
    for (int i = 0; i < NBODY_COUNT; i++) {
        double potential = 0;
        for (int other = 0; other < NBODY_COUNT; other++) {
            double square = 0.5;
            for (int axis = 0; axis < 3; axis++)
                square += pow(in.floats[4 * other + axis] - in.floats[4 * i + axis], 2);
            potential -= in.floats[4 * other + 3] / sqrt(square);
        }
        out.floats[i] = (float)potential;
    }
}

static void launch_compact(trial *t) {
    LAUNCH(t, "keep_odd", SHAPE({6}, .block = {32, 4}), t->in, t->out, COMPACT_ROWS, COMPACT_WIDTH);
}

static void compute_compact(trial_data in, trial_data out) {
    for (int i = 0, next = 0; i < COMPACT_ROWS * COMPACT_WIDTH; i++) {
        next = i % COMPACT_WIDTH ? next : i;
        if (in.ints[i] % 2)
            out.ints[next++] = in.ints[i];
    }
}

static void launch_sort(trial *t) {
    const trial_shape shape = {{SORT_COUNT / SORT_SPAN}, .block = {SORT_SPAN / 2}};
    for (unsigned size = 2; size <= SORT_COUNT; size *= 2) {
        for (unsigned stride = size / 2; stride >= SORT_SPAN; stride /= 2)
            LAUNCH(t, "long_step", shape, t->out, size, stride);
        LAUNCH(t, "short_steps", shape, t->out, size);
    }
}

static int compare_ints(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

static void compute_sort(trial_data in, trial_data out) {
    memcpy(out.ints, in.ints, SORT_COUNT * sizeof *in.ints);
    qsort(out.ints, SORT_COUNT, sizeof *out.ints, compare_ints);
}

static void launch_quantized(trial *t) {
    rn_buffer *vector = trial_input_from(t, GEMV_ROWS * GEMV_COLUMNS);
    LAUNCH(t, "gemv", SHAPE({2}, .block = {64}), t->in, vector, t->out, GEMV_ROWS, GEMV_COLUMNS,
           GEMV_BIAS);
}

static void compute_quantized(trial_data in, trial_data out) {
    const uint8_t *vector = in.bytes + GEMV_ROWS * GEMV_COLUMNS;
    for (int i = 0; i < GEMV_ROWS * GEMV_COLUMNS; i++)
        out.ints[i / GEMV_COLUMNS] += clamped((int8_t)in.bytes[i] + GEMV_BIAS, INT8_MIN, INT8_MAX) *
                                      (int8_t)vector[i % GEMV_COLUMNS];
}

#define PROGRAM(stem, ...)                                                                         \
    { #stem, __VA_ARGS__, .launch = launch_##stem, .compute = compute_##stem }

const cuda_program cuda_programs[] = {
    PROGRAM(reduce, INPUT_INTS, REDUCE_COUNT, 1),
    PROGRAM(matmul, INPUT_WHOLE_FLOATS, (MATMUL_M + MATMUL_N) * MATMUL_K, MATMUL_M *MATMUL_N),
    PROGRAM(transpose, INPUT_WHOLE_FLOATS, TRANSPOSE_WIDTH *TRANSPOSE_HEIGHT,
            TRANSPOSE_WIDTH *TRANSPOSE_HEIGHT),
    PROGRAM(histogram, INPUT_BYTES, HISTOGRAM_BYTES, 256),
    PROGRAM(scan, INPUT_INTS, SCAN_COUNT, SCAN_COUNT, .is_in_place = true),
    PROGRAM(stencil, INPUT_WHOLE_FLOATS, STENCIL_WIDTH *STENCIL_HEIGHT,
            STENCIL_WIDTH *STENCIL_HEIGHT),
    PROGRAM(nbody, INPUT_WHOLE_FLOATS, 4 * NBODY_COUNT, NBODY_COUNT, .tolerance = 1e-5),
    PROGRAM(compact, INPUT_INTS, COMPACT_ROWS *COMPACT_WIDTH, COMPACT_ROWS *COMPACT_WIDTH),
    PROGRAM(sort, INPUT_INTS, SORT_COUNT, SORT_COUNT, .is_in_place = true),
    PROGRAM(quantized, INPUT_BYTES, (GEMV_ROWS + 1) * GEMV_COLUMNS, GEMV_ROWS),
};

const size_t cuda_program_count = COUNT_OF(cuda_programs);
