// The gravitational potential at each body, with operators on vector structs.
#include "files.cuh"

#include <math.h>

constexpr float SOFTENING = 0.5f;
constexpr unsigned THREADS = 64;

__device__ inline float3 operator-(const float3 &a, const float3 &b) {
    return make_float3(a.x - b.x, a.y - b.y, a.z - b.z);
}

__device__ inline float dot(float3 a, float3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

__device__ inline float3 position(const float4 &body) {
    return {body.x, body.y, body.z};
}

__device__ void attract(float3 at, const float4 &other, float &potential) {
    const float3 r = position(other) - at;
    potential -= other.w * rsqrtf(dot(r, r) + SOFTENING);
}

__global__ void potentials(const float4 *bodies, float *out, unsigned n) {
    __shared__ float4 cached[THREADS];
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    const bool exists = i < n;
    const float3 at = position(bodies[exists ? i : 0]);
    float potential = 0.f;
    for (unsigned base = 0; base < n; base += THREADS) {
        cached[threadIdx.x] =
            base + threadIdx.x < n ? bodies[base + threadIdx.x] : make_float4(0, 0, 0, 0);
        __syncthreads();
#pragma unroll 8
        for (unsigned k = 0; k < THREADS; k++)
            attract(at, cached[k], potential);
        __syncthreads();
    }
    if (exists)
        out[i] = potential;
}

int main(int, char **argv) {
    const unsigned n = 301;
    float *out = device_zeros<float>(n);
    potentials<<<(n + THREADS - 1) / THREADS, THREADS>>>(upload<float4>(argv[1], n), out, n);
    return download(argv[2], out, n);
}
