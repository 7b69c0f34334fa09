/* Kernels that check themselves. Each runs as 2 blocks of 64 threads with 1,024 bytes of dynamic
 * shared memory, is given 256 zeroed words, and leaves the line of a failed CHECK in the first.
 *
 * The files are whole CUDA programs, so nvcc's build of one says whether its expectations hold. */
#include <cstdio>
#include <cuda_runtime.h>

#define KERNEL(name) __global__ void name(int *words)
#define CHECK(...) ((__VA_ARGS__) ? 0 : atomicMax(words, __LINE__))
/* A value that the compiler cannot know. */
#define OPAQUE(value) ((value) + words[255])

static int failures;

static void run(const char *name, void (*kernel)(int *)) {
    int *words = nullptr;
    int line = -1;
    cudaMalloc(&words, 256 * sizeof(int));
    cudaMemset(words, 0, 256 * sizeof(int));
    kernel<<<2, 64, 1024>>>(words);
    cudaMemcpy(&line, words, sizeof line, cudaMemcpyDeviceToHost);
    cudaFree(words);
    std::printf(line ? "%s: failed at line %d\n" : "%s: ok\n", name, line);
    failures += line != 0;
}

#define RUN(...) run(#__VA_ARGS__, __VA_ARGS__)
