/* Scalar and vector types on the host: their names, sizes and bits. */
#ifndef RUNNEL_RUNTIME_SCALAR_H
#define RUNNEL_RUNTIME_SCALAR_H

#include <runnel/buffer.h>

typedef struct type_name {
    char text[24];
} type_name;

/* "float", "uchar4" */
type_name scalar_type_name(rn_scalar scalar, uint32_t components);

/* Zero if there is no such type. */
uint32_t scalar_vector_bytes(rn_scalar scalar, uint32_t components);

bool scalar_is_float(rn_scalar scalar);
bool scalar_is_signed_integer(rn_scalar scalar);

/* The bits of the nearest value of a floating-point type, and back. */
uint64_t scalar_float_bits(rn_scalar scalar, double value);
double scalar_float_value(rn_scalar scalar, uint64_t bits);

#endif
