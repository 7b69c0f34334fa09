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

__device__ void put(cudaSurfaceObject_t to, uchar4 v, int x) { surf2Dwrite(v, to, 4 * x, 1); }

/* `bytes` is RGBA8 and 2 x 2; `pairs` has two floats, and is 2 x 1 x 2. */
__global__ void surfaces(float *out, cudaSurfaceObject_t bytes, cudaSurfaceObject_t pairs) {
    put(bytes, make_uchar4(1, 2, 3, 4), 1);
    put(bytes, make_uchar4(9, 9, 9, 9), 2);
    surf3Dwrite(make_float2(5, 6), pairs, 8, 0, 1);
    float2 pair;
    surf3Dread(&pair, pairs, 800, 7, 7, cudaBoundaryModeClamp);
    out[0] = surf2Dread<unsigned char>(bytes, 6, 1);
    out[1] = surf2Dread<unsigned>(bytes, 8, 1, cudaBoundaryModeZero);
    out[2] = pair.x;
    out[3] = pair.y;
}

__global__ void mixes_spaces(int *out) {
    __shared__ int own[1];
    *(out[1] ? own : out) = 1;
}

__global__ void broken(int *out) { *out = glm::max(1, 2); }
