/* Moves a range of a thread's elements in the widest accesses that its alignment allows. */
#ifndef RUNNEL_PASSES_GPU_RUNS_H
#define RUNNEL_PASSES_GPU_RUNS_H

#include "ir/build.h"
#include "passes/gpu/gpu.h"

typedef struct run {
    ir_builder *b;
    ir_access access; /* of the first element */
    ir_node *pointer, *offset;
    ir_kind kind;
    ir_list elements; /* to store, or for a load to replace; null in a gap */
    bool may_load_gaps;
    bool is_shared; /* neighbouring threads have the same address */
} run;

/* A load may also read other bytes of the aligned blocks that hold the run. */
void run_move(run r, ir_op op, const gpu_layout *layout);

#endif
