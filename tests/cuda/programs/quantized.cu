// A matrix of signed bytes times a vector, with a saturating bias, four bytes to an instruction.
#include "files.cuh"

#include <cstdint>

namespace {

__device__ int dot16(int4 a, int4 b, unsigned bias, int sum) {
    sum = __dp4a((int)__vaddss4(a.x, bias), b.x, sum);
    sum = __dp4a((int)__vaddss4(a.y, bias), b.y, sum);
    sum = __dp4a((int)__vaddss4(a.z, bias), b.z, sum);
    return __dp4a((int)__vaddss4(a.w, bias), b.w, sum);
}

} // namespace

__global__ void gemv(const int8_t *matrix, const int8_t *vector, int32_t *out, int rows,
                     int columns, int8_t bias) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < rows) {
        const int4 *a = (const int4 *)(matrix + (size_t)row * columns);
        const int4 *b = reinterpret_cast<const int4 *>(vector);
        const unsigned biases = __byte_perm(uint8_t(bias), 0, 0x0000);
        int sum = 0;
        for (int k = 0; k < columns / 16; ++k)
            sum = dot16(a[k], b[k], biases, sum);
        out[row] = sum;
    }
}

int main(int, char **argv) {
    const int rows = 97, columns = 208;
    int8_t *in = upload<int8_t>(argv[1], (rows + 1) * columns);
    int32_t *out = device_zeros<int32_t>(rows);
    gemv<<<2, 64>>>(in, in + rows * columns, out, rows, columns, -40);
    return download(argv[2], out, rows);
}
