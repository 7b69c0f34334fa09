/* Spells the OpenCL C that kernels/ uses in CUDA, so that nvcc compiles the very same source into
 * the ordinary kernel of one thread a work-item. Include it after every other header. */
#pragma once

typedef unsigned char uchar;
typedef unsigned int uint;
typedef unsigned long ulong;

#define get_local_id(axis) ((axis) ? threadIdx.y : threadIdx.x)
#define get_local_size(axis) ((axis) ? blockDim.y : blockDim.x)
#define get_group_id(axis) ((axis) ? blockIdx.y : blockIdx.x)
#define get_global_id(axis) (get_group_id(axis) * get_local_size(axis) + get_local_id(axis))
#define get_global_size(axis) (((axis) ? gridDim.y : gridDim.x) * get_local_size(axis))
#define barrier(fences) __syncthreads()
#define atomic_add atomicAdd
#define atomic_inc(pointer) atomicAdd(pointer, 1)

__device__ inline int clamp(int value, int low, int high) {
    return min(max(value, low), high);
}

__device__ inline uchar add_sat(uchar a, uchar b) {
    return min(a + b, 255);
}

__device__ inline uint rotate(uint value, uint count) {
    return __funnelshift_l(value, value, count);
}

__device__ inline float4 operator+(float4 a, float4 b) {
    return make_float4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

__device__ inline float4 operator*(float4 a, float b) {
    return make_float4(a.x * b, a.y * b, a.z * b, a.w * b);
}

__device__ inline float4 convert_float4(uchar4 v) {
    return make_float4(v.x, v.y, v.z, v.w);
}

__device__ inline uchar convert_uchar_sat_rte(float v) {
    return min(__float2uint_rn(v), 255u);
}

__device__ inline uchar4 convert_uchar4_sat_rte(float4 v) {
    return make_uchar4(convert_uchar_sat_rte(v.x), convert_uchar_sat_rte(v.y),
                       convert_uchar_sat_rte(v.z), convert_uchar_sat_rte(v.w));
}

__device__ inline void vstore_half(float value, size_t index, half *values) {
    values[index] = __float2half_rn(value);
}

#define __kernel __global__
#define __global
#define __local __shared__
#define __constant const
#define static static __device__ /* marks the kernels' helper functions */
