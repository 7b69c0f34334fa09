/* The benchmark's types as Runnel names them. */
#ifndef RUNNEL_BENCH_ELEMENT_TYPES_H
#define RUNNEL_BENCH_ELEMENT_TYPES_H

#include "../cases.h"

#include <runnel/buffer.h>

static const rn_buffer_desc element_types[] = {
    [TYPE_UCHAR] = {.scalar = RN_U8},
    [TYPE_UCHAR4] = {.scalar = RN_U8, .components = 4},
    [TYPE_CHAR] = {.scalar = RN_I8},
    [TYPE_SHORT] = {.scalar = RN_I16},
    [TYPE_HALF] = {.scalar = RN_F16},
    [TYPE_INT] = {.scalar = RN_I32},
    [TYPE_UINT] = {.scalar = RN_U32},
    [TYPE_FLOAT] = {.scalar = RN_F32},
    [TYPE_FLOAT4] = {.scalar = RN_F32, .components = 4},
    [TYPE_DOUBLE] = {.scalar = RN_F64},
};

#endif
