/* Reads a tree of 32-bit sums, differences and constant multiples as a list of weighted terms. */
#ifndef RUNNEL_PASSES_SUMS_H
#define RUNNEL_PASSES_SUMS_H

#include "ir/ir.h"

enum {
    SUM_MAX_TERMS = 64
};

typedef struct sum_term {
    ir_node *value;
    int32_t weight;
} sum_term;

typedef struct weighted_sum {
    sum_term terms[SUM_MAX_TERMS];
    uint32_t count;
} weighted_sum;

/* By id: whether something other than a larger sum uses the value. */
const bool *sums_find_ends(arena *memory, const ir_function *function);

/* False if `node` is not the end of a sum, or that is too long. A part that ends a sum of its own
 * stays whole. */
bool sums_collect(const bool *ends, ir_node *node, weighted_sum *sum);

#endif
