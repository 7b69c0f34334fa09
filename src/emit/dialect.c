#include "emit/dialect.h"

static const dialect_literal C_LITERALS[] = {
    [IR_BOOL] = {"0", "1"}, [IR_I8] = {"(u8)", ""},     [IR_I16] = {"(u16)", ""},
    [IR_I32] = {"", "u"},   [IR_I64] = {"", "ull"},     [IR_F32] = {"", "f"},
    [IR_F64] = {"", ""},    [IR_PTR] = {"(ptr)", "ull"}};

static const dialect_literal OPENCL_LITERALS[] = {
    [IR_BOOL] = {"0", "1"}, [IR_I8] = {"(u8)", ""}, [IR_I16] = {"(u16)", ""},
    [IR_I32] = {"", "u"},   [IR_I64] = {"", "ul"},  [IR_F32] = {"", "f"},
    [IR_F64] = {"", ""},    [IR_PTR] = {"", "ul"}};

static const dialect_literal GLSL_LITERALS[] = {
    [IR_BOOL] = {"false", "true"}, [IR_I8] = {"u8(", ")"}, [IR_I16] = {"u16(", ")"},
    [IR_I32] = {"", "u"},          [IR_I64] = {"", "ul"},  [IR_F32] = {"", ""},
    [IR_F64] = {"", "lf"},         [IR_PTR] = {"", "ul"}};

#define C_DIALECT(bytes, ...)                                                                      \
    {                                                                                              \
        .preludes = {__VA_ARGS__, "c.h", "common.h"}, .register_bytes = (bytes),                   \
        .entry_prefix = "", .literals = C_LITERALS, .constant_prefix = "static const ",            \
        .function_prefix = "static __attribute__((noinline)) ", .local_prefix = ""                 \
    }

const dialect DIALECT_C_GENERIC = C_DIALECT(16, "vector.h");
const dialect DIALECT_C_AVX2 = C_DIALECT(32, "avx2.h", "x86.h", "vector.h");
const dialect DIALECT_C_AVX512 = C_DIALECT(64, "avx512.h", "x86.h", "vector.h");
const dialect DIALECT_C_AVX512_VBMI =
    C_DIALECT(64, "avx512_vbmi.h", "avx512.h", "x86.h", "vector.h");

const dialect DIALECT_CUDA = {
    .preludes = {"cuda.h", "cuda_texture.h", "cuda_matrix.h", "common.h"},
    .entry_prefix = "extern \"C\" __global__ ",
    .literals = C_LITERALS,
    .entry = DIALECT_ENTRY_VALUES,
    .has_wide_access = true,
    .constant_prefix = "__device__ const ",
    .local_prefix = "__shared__ ",
    .function_prefix = "static __device__ __noinline__ ",
};

const dialect DIALECT_OPENCL = {
    .preludes = {"opencl.h", "common.h"},
    .literals = OPENCL_LITERALS,
    .entry = DIALECT_ENTRY_OPENCL,
    .has_wide_access = true,
    .constant_prefix = "constant ",
    .local_prefix = "local ",
};

const dialect DIALECT_GLSL = {
    .preludes = {"glsl_vulkan.h", "glsl_matrix.h", "glsl.h"},
    .literals = GLSL_LITERALS,
    .entry = DIALECT_ENTRY_SHADER,
    .local_prefix = "shared ",
    .exact_prefix = "precise ",
    .has_wide_access = true,
    .has_addresses = true,
    .push_bytes = 128,
};

const dialect DIALECT_GLSL_ES = {
    .preludes = {"glsl_es.h", "glsl.h"},
    .literals = GLSL_LITERALS,
    .entry = DIALECT_ENTRY_SHADER,
    .local_prefix = "shared ",
    .exact_prefix = "precise ",
};

const dialect DIALECT_FRAGMENT = {
    .preludes = {"glsl_fragment.h", "glsl_es.h", "glsl.h"},
    .literals = GLSL_LITERALS,
    .entry = DIALECT_ENTRY_FRAGMENT,
    .exact_prefix = "precise ",
};
