/* Estimates behind the CPU's choice of lanes. They change speed only, never a result. */
#ifndef RUNNEL_PASSES_CPU_LANES_H
#define RUNNEL_PASSES_CPU_LANES_H

#include "passes/uniformity.h"

/* The lanes for a copy of the block for the common case, or 0 if a copy would not pay for its
 * compile time. `shapes` has analysed the block with its early tests assumed. */
uint32_t cpu_common_lanes(const cpu_layout *layout, const uniformity *shapes,
                          const ir_block *block);

#endif
