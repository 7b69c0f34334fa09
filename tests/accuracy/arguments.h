/* The arguments that every function is swept over. */
#ifndef RUNNEL_TESTS_ACCURACY_ARGUMENTS_H
#define RUNNEL_TESTS_ACCURACY_ARGUMENTS_H

#include "format.h"

#include <stddef.h>
#include <stdint.h>

/* Laid out as in sweep.cl. The reals are numbers of the format under test. */
typedef struct arguments {
    double x, y, z;
    uint64_t m;
    int32_t n, padding;
} arguments;

typedef struct float_arguments {
    float x, y, z;
    uint64_t m;
    int32_t n, padding;
} float_arguments;

void arguments_narrow(const arguments *list, size_t count, float_arguments *narrowed);

/* Batch 0 starts with the pairs of special values; all else is random, seeded by the batch. */
void arguments_fill(arguments *list, size_t count, format type, uint64_t batch);

#endif
