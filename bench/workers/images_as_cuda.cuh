/* Spells the texture kernels' OpenCL C in CUDA: an image is a CUDA array, which the texture
 * hardware reads and a surface writes. Include it after the other kernels, which it would break. */
#pragma once

enum {
    CLK_NORMALIZED_COORDS_FALSE = 0,
    CLK_ADDRESS_CLAMP_TO_EDGE = 0,
    CLK_FILTER_NEAREST = 0,
    CLK_NORMALIZED_COORDS_TRUE = 1,
    CLK_ADDRESS_CLAMP = 2,
    CLK_FILTER_LINEAR = 4,
    SAMPLER_COUNT = 8,
};

typedef int sampler_t;

struct image2d_t {
    cudaTextureObject_t textures[SAMPLER_COUNT];
    cudaSurfaceObject_t surface;
    bench_type type;
};

struct color : float4 {
    __device__ color(float4 channels) : float4(channels) {
    }
    __device__ color(float all) : float4{all, all, all, all} {
    }
    __device__ void operator+=(color other) {
        *this = *this + other;
    }
};

__device__ inline color operator*(float a, color b) {
    return b * a;
}

__device__ inline color read_imagef(const image2d_t &image, sampler_t sampler, float2 at) {
    return tex2D<float4>(image.textures[sampler], at.x, at.y);
}

__device__ inline color read_imagef(const image2d_t &image, sampler_t sampler, int2 at) {
    return tex2D<float4>(image.textures[sampler], at.x, at.y);
}

__device__ inline void write_imagef(const image2d_t &image, int2 at, color value) {
    if (image.type == TYPE_UCHAR4)
        surf2Dwrite(convert_uchar4_sat_rte(value * 255.0f), image.surface, 4 * at.x, at.y);
    else if (image.type == TYPE_FLOAT)
        surf2Dwrite(value.x, image.surface, 4 * at.x, at.y);
    else
        surf2Dwrite<float4>(value, image.surface, 16 * at.x, at.y);
}

#define __read_only
#define __write_only
#define int2 make_int2
#define float2 make_float2
#define float4 color
