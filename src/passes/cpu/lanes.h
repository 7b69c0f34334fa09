/* Estimates behind the CPU's choice of lanes. They change speed only, never a result. */
#ifndef RUNNEL_PASSES_CPU_LANES_H
#define RUNNEL_PASSES_CPU_LANES_H

#include "passes/cpu/cpu.h"
#include "passes/uniformity.h"

typedef struct lane_choice {
    bool is_scalar; /* the block runs faster one item at a time */
    uint32_t
        common_lanes; /* of a copy for the common case; 0 if it would not repay its compile time */
} lane_choice;

/* `shapes` has analysed the block with its early tests assumed. */
lane_choice cpu_choose_lanes(arena *memory, const cpu_layout *layout, const uniformity *shapes,
                             const ir_block *block);

#endif
