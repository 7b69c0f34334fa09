#include "emit/dialect.h"

#define C_DIALECT(bytes, ...) \
    {.preludes = {__VA_ARGS__, "c.h", "common.h"}, .register_bytes = (bytes), .entry_prefix = "", .takes_blocks = true, \
     .constant_prefix = "static const ", .local_prefix = ""}

const dialect DIALECT_C_GENERIC = C_DIALECT(16, "vector.h");
const dialect DIALECT_C_AVX2 = C_DIALECT(32, "avx2.h", "x86.h", "vector.h");
const dialect DIALECT_C_AVX512 = C_DIALECT(64, "avx512.h", "x86.h", "vector.h");
const dialect DIALECT_C_AVX512_VBMI = C_DIALECT(64, "avx512_vbmi.h", "avx512.h", "x86.h", "vector.h");

const dialect DIALECT_CUDA = {
    .preludes = {"cuda.h", "cuda_texture.h", "common.h"},
    .entry_prefix = "extern \"C\" __global__ ",
    .has_wide_access = true,
    .constant_prefix = "__device__ const ",
    .local_prefix = "__shared__ ",
    };
