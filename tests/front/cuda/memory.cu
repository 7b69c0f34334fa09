/* Shared, constant and device memory, pointers whose space is inferred, and atomics. */
#include "check.cuh"

#include <cstring>
#include <cuda_fp16.h>

__constant__ float weights[3] = {0.25f, 0.5f, 0.25f};
__device__ const int primes[] = {2, 3, 5, 7};
__device__ int start = 40;
__device__ unsigned tickets;
extern __shared__ unsigned char raw[];

template <class T> __device__ T first_two(const T *values) { return values[0] + values[1]; }

/* One array, however often the function is called. */
__device__ int *scratch() {
    __shared__ int cells[64];
    return cells;
}

KERNEL(spaces) {
    extern __shared__ int dynamic[];
    int t = threadIdx.x;
    int own[2] = {t, 1};
    scratch()[t] = t;
    dynamic[t] = 2 * t;
    __syncthreads();
    CHECK(first_two(own) == t + 1 && first_two(scratch() + 4) == 9 && first_two(dynamic + 1) == 6);
    CHECK(first_two(weights) == 0.75f && first_two(primes + t % 2) == (t % 2 ? 8 : 5));
    CHECK(first_two(words + 200) == 0 && start == 40 && raw[4] == 2);
    CHECK(*(int *)(((size_t)(dynamic + 9) + 15) & ~(size_t)15) == 24);
}

KERNEL(buffers_that_swap) {
    __shared__ int a[64], b[64];
    int *sides[2] = {a, b};
    int *from = a, *to = b;
    int t = threadIdx.x;
    a[t] = t;
    for (int turn = 0; turn < OPAQUE(3); turn++) {
        __syncthreads();
        to[t] = sides[turn & 1][(t + 1) % 64];
        int *kept = from;
        from = to;
        to = kept;
    }
    CHECK(from[t] == (t + 3) % 64);
}

KERNEL(writes_through_pointers_are_seen) {
    int x = 1;
    int cells[4] = {x, x, x, x};
    int *p = cells + OPAQUE(2);
    int before = cells[OPAQUE(2)];
    *p = 5;
    CHECK(before == 1 && cells[OPAQUE(2)] == 5);
    float4 *slot = reinterpret_cast<float4 *>(words + 8) + blockIdx.x;
    if (threadIdx.x == 0)
        *slot = make_float4(1, 2, 3, 4);
    __syncthreads();
    float copy[4];
    memcpy(copy, slot, sizeof copy);
    CHECK(copy[3] == 4 && __ldcg(slot).y == 2);
}

KERNEL(atomics) {
    __shared__ unsigned up, down;
    __shared__ int lowest;
    __shared__ float real;
    __shared__ half halves[2];
    __shared__ half2 pair;
    if (threadIdx.x == 0) {
        up = down = lowest = 0;
        real = 0;
        halves[0] = halves[1] = __float2half(0);
        pair = __float2half2_rn(0);
    }
    __syncthreads();
    atomicInc(&up, 9);
    atomicDec(&down, 9);
    atomicMin(&lowest, 3 - (int)threadIdx.x);
    atomicAdd(&real, 1);
    atomicAdd(&halves[threadIdx.x < 16], __float2half(1));
    atomicAdd(&pair, __floats2half2_rn(1, 2));
    CHECK(atomicAdd(&tickets, 1) < 128);
    __syncthreads();
    CHECK(up == 4 && down == 6 && lowest == -60 && real == 64);
    CHECK(__half2float(halves[0]) == 48 && __half2float(halves[1]) == 16);
    CHECK(__low2float(pair) == 64 && __high2float(pair) == 128);
    CHECK(atomicCAS(&lowest, 1, 2) == -60);
}

__device__ int through_reference(const int &x) { return x; }

// A load through a reference and a direct one must not be taken for each other across a store.
KERNEL(mixed_loads) {
    int x = OPAQUE(1);
    __shared__ int elsewhere[64];
    elsewhere[threadIdx.x] = 0;
    x = through_reference(x) + 1;
    CHECK(x == 2);
}

int main() {
    RUN(mixed_loads);
    RUN(spaces), RUN(buffers_that_swap), RUN(writes_through_pointers_are_seen), RUN(atomics);
    return failures;
}
