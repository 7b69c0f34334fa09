/* Program binaries. A binary holds each translation unit's text, options and included files, so it
 * needs no file, suits every device, and is checked like any source when it is built. Machine code
 * lives in Runnel's kernel cache. */
#ifndef RUNNEL_ICD_BINARY_H
#define RUNNEL_ICD_BINARY_H

#include "object.h"

/* It borrows its strings, which are terminated. */
typedef struct binary_unit {
    const char *text, *options;
    rn_header *headers;
    size_t header_count;
} binary_unit;

/* All zero is no binary. It owns its bytes, into which its units point. */
typedef struct program_binary {
    cl_program_binary_type type;
    char *bytes;
    size_t size_bytes;
    binary_unit *units;
    size_t unit_count;
} program_binary;

cl_int binary_create(cl_program_binary_type type, const binary_unit *units, size_t unit_count,
                     program_binary *binary);

/* Gives CL_INVALID_BINARY for bytes that are damaged, or not of this version. */
cl_int binary_load(const void *bytes, size_t size_bytes, program_binary *binary);

void binary_free(program_binary *binary);

#endif
