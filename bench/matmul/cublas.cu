/* runnel-bench-cublas [SIZE]: the same product by cuBLAS, timed in the same way. */
#include <cublas_v2.h>

extern "C" {
#include "problem.h"
}

static void check(int status) {
    if (status)
        errx(EXIT_FAILURE, "CUDA or cuBLAS failed with status %d", status);
}

int main(int argc, char **argv) {
    const size_t size = problem_size(argc > 1 ? argv[1] : nullptr), count = size * size;
    const int n = size;
    const float one = 1, zero = 0;
    uint16_t *halves = problem_inputs(size), *a = nullptr;
    float *c = nullptr;
    cublasHandle_t blas;
    check(cublasCreate(&blas));
    check(cudaMalloc(&a, 2 * count * sizeof *a));
    check(cudaMalloc(&c, count * sizeof *c));
    check(cudaMemcpy(a, halves, 2 * count * sizeof *a, cudaMemcpyHostToDevice));

    double seconds[TURNS];
    for (double &turn : seconds) {
        const double start = now_seconds();
        for (int i = 0; i < LAUNCHES_A_TURN; i++) /* it is column-major, so b comes first */
            check(cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, a + count, CUDA_R_16F,
                               n, a, CUDA_R_16F, n, &zero, c, CUDA_R_32F, n, CUBLAS_COMPUTE_32F,
                               CUBLAS_GEMM_DEFAULT));
        check(cudaDeviceSynchronize());
        turn = (now_seconds() - start) / LAUNCHES_A_TURN;
    }
    check(cudaMemcpy(halves, c, count * sizeof *c, cudaMemcpyDeviceToHost));
    problem_report("cuBLAS", size, (float *)halves, seconds);
}
