/* A dialect of the C family: this table, and the preludes that spell its operations. */
#ifndef RUNNEL_EMIT_DIALECT_H
#define RUNNEL_EMIT_DIALECT_H

#include "ir/kernel.h"

enum { DIALECT_MAX_PRELUDES = 6 };

typedef struct dialect {
    /* Files of src/emit/preludes. The first that spells an operation wins. */
    const char *preludes[DIALECT_MAX_PRELUDES];
    uint32_t register_bytes; /* 0: no vector types */
    const char *entry_prefix;
    /* The entry gets the argument block, the launch and scratch memory by address. Otherwise it
     * gets its parameters and the launch by value. */
    bool takes_blocks;
    bool has_wide_access; /* moves a scalar access's components as one aligned struct */
    const char *constant_prefix, *local_prefix;
    } dialect;

extern const dialect DIALECT_C_GENERIC, DIALECT_C_AVX2, DIALECT_C_AVX512, DIALECT_C_AVX512_VBMI, DIALECT_CUDA;

#endif
