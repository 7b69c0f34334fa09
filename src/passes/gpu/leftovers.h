/* In an image each row has a thread at either end that cannot take its items together, and its
 * neighbours would wait while it took them one by one. So they share those out, one item each. */
#ifndef RUNNEL_PASSES_GPU_LEFTOVERS_H
#define RUNNEL_PASSES_GPU_LEFTOVERS_H

#include "ir/build.h"
#include "passes/gpu/gpu.h"

/* A place in the grid; along x, in items. Axes past the rank are null. */
typedef struct position {
    ir_node *axes[3];
} position;

/* The items that a thread runs one at a time: all its own, and another thread's. */
typedef struct leftovers {
    ir_node *has_own, *has_shared;
    position shared;
} leftovers;

/* Every thread must get here, before any branch. */
leftovers leftovers_share(ir_builder *b, const gpu_layout *layout, position own, ir_node *has_own);

#endif
