/* Kernels that need the host's help: variables, textures and by-value arguments. */
__constant__ float2 points[2];
__device__ int launches = 10;
__device__ int unread;

struct Options {
    int offset;
    float scales[2];
};

__device__ float pick(int i) { return points[i].y; }

__global__ void variables(float *out, bool negates, Options options, float2 shift) {
    int i = threadIdx.x;
    out[i] = (negates ? -1 : 1) * pick(i) * options.scales[i] + options.offset + shift.y;
    atomicAdd(&launches, 1);
}

__global__ void needs_shared(int *out) {
    extern __shared__ int cells[];
    cells[0] = 1;
    *out = cells[0];
}

__device__ float between(const cudaTextureObject_t &t, float x) { return tex2D<float>(t, x, 0.5f); }

__global__ void textures(float *out, cudaTextureObject_t image, cudaTextureObject_t row) {
    out[0] = between(image, 1.0f);
    out[1] = between(image, 9.0f);
    out[2] = tex1Dfetch<uchar2>(row, 1).y;
    out[3] = tex1Dfetch<uchar2>(row, 2).y;
}

__global__ void mixes_spaces(int *out) {
    __shared__ int own[1];
    *(out[1] ? own : out) = 1;
}

__global__ void broken(int *out) { *out = glm::max(1, 2); }
