// Moves the odd numbers of each row to its front. One warp takes a row and counts with ballots.
#include "files.cuh"

#define FULL_MASK 0xffffffffu

__global__ void keep_odd(const int *in, int *out, int rows, int width) {
    const int row = blockIdx.x * blockDim.y + threadIdx.y;
    const unsigned lane = threadIdx.x;
    if (row >= rows)
        return;
    in += row * width;
    out += row * width;

    int kept = 0;
    for (int base = 0; base < width; base += 32) {
        const int value = base + lane < width ? in[base + lane] : 0;
        const bool is_odd = value & 1;
        if (!__any_sync(FULL_MASK, is_odd))
            continue;
        const unsigned votes = __ballot_sync(FULL_MASK, is_odd);
        if (is_odd)
            out[kept + __popc(votes & ((1u << lane) - 1))] = value;
        kept += __popc(votes);
    }
}

int main(int, char **argv) {
    const int rows = 23, width = 257;
    int *out = device_zeros<int>(rows * width);
    keep_odd<<<6, dim3(32, 4)>>>(upload<int>(argv[1], rows * width), out, rows, width);
    return download(argv[2], out, rows * width);
}
