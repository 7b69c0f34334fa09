__global__ void sum(const int *in, int n, int *total) {
    extern __shared__ int partial[];
    int mine = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        mine += in[i];
    partial[threadIdx.x] = mine;
    __syncthreads();
    if (threadIdx.x == 0)
        for (int i = 0; i < blockDim.x; i++)
            atomicAdd(total, partial[i]);
}
