/* A dialect of the C family: this table, and the preludes that spell its operations. */
#ifndef RUNNEL_EMIT_DIALECT_H
#define RUNNEL_EMIT_DIALECT_H

#include "ir/kernel.h"

enum {
    DIALECT_MAX_PRELUDES = 6
};

typedef enum dialect_entry {
    DIALECT_ENTRY_BLOCKS,   /* gets the argument block, the launch and scratch memory by address */
    DIALECT_ENTRY_VALUES,   /* gets its parameters and the launch by value */
    DIALECT_ENTRY_SHADER,   /* main(), with a kernel_block */
    DIALECT_ENTRY_OPENCL,   /* gets each buffer as a pointer and an offset */
    DIALECT_ENTRY_FRAGMENT, /* a shader that reads textures and writes render targets */
} dialect_entry;

typedef struct dialect_literal {
    const char *before, *after; /* the digits */
} dialect_literal;

typedef struct dialect {
    /* Files of src/emit/preludes. The first that spells an operation wins. */
    const char *preludes[DIALECT_MAX_PRELUDES];
    const dialect_literal *literals; /* by kind; for BOOL, false and true */
    uint32_t register_bytes;         /* 0: no vector types */
    dialect_entry entry;
    const char *entry_prefix, *constant_prefix, *local_prefix;
    const char *function_prefix; /* null if every call must be inlined */
    /* Null, or what the variable that takes each rounded result needs, to keep the target's
     * compiler from rearranging the arithmetic. */
    const char *exact_prefix;
    bool has_wide_access; /* moves a scalar access's components as one aligned value */
    bool has_addresses;   /* a shader reaches buffers through pointers */
    uint32_t push_bytes;  /* a shader's room for push constants */
} dialect;

extern const dialect DIALECT_C_GENERIC, DIALECT_C_AVX2, DIALECT_C_AVX512, DIALECT_C_AVX512_VBMI;
extern const dialect DIALECT_CUDA, DIALECT_OPENCL;
extern const dialect DIALECT_GLSL, DIALECT_GLSL_ES, DIALECT_FRAGMENT;

#endif
