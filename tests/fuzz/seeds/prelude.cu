#include <cuda_runtime.h>
__global__ void k(half2 *h, unsigned *u, cudaTextureObject_t t) {
    auto g = cooperative_groups::this_thread_block();
    dim3 d(blockIdx.x);
    *h += __floats2half2_rn(min(*u, 2.0f), tex2D<float4>(t, 0, d.y).w);
    atomicInc(u, __shfl_down_sync(~0, __vadd4(*u, g.size()), std::numeric_limits<char>::max()));
}
