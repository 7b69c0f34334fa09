/* The passes that fit a kernel to a CPU's threads and vector registers. */
#ifndef RUNNEL_PASSES_CPU_H
#define RUNNEL_PASSES_CPU_H

#include "passes/passes.h"

enum {
    CPU_LINE_BYTES = 64,
    CPU_AVX2_BYTES = 32, /* of a register */
};

/* Cuts a converged function at its barriers into ITEMS blocks, and keeps what crosses them in
 * slots. What is left around the blocks runs once for the group. */
ir_function *pass_split(arena *memory, const ir_function *function);

/* How a CPU thread runs the items of a launch. */
typedef struct cpu_layout {
    id_rules ids;
    lane_id lane; /* a local id if it runs groups, else a global id */
    uint32_t register_bytes, register_count;
    bool has_cheap_masks;
    uint32_t wanted_lanes; /* of the common case; 0: as seems best */
    bool
        has_strips; /* all rows are run for a short stretch before the next, as a transpose needs */
    uint32_t lanes; /* of the code that is right for any items */
    uint32_t max_lanes; /* of the code for the common case */
} cpu_layout;
/* For a kernel without groups: sets the axis along which most accesses are contiguous, and strips.
 */
void cpu_choose_order(arena *memory, const ir_function *function, cpu_layout *layout);
/* Gives each private slot a copy for every item that can need one at the same time. */
ir_function *pass_spread(arena *memory, const ir_function *function, const cpu_layout *layout);
/* Turns ITEMS blocks into loops over widened code, and sets the most lanes that any of it has. */
ir_function *pass_cpu_loops(arena *memory, const ir_function *function, const cpu_layout *layout,
                            uint32_t *most_lanes);

/* Whether every store is of a vector whose components all get the same treatment. */
bool cpu_stores_are_even(arena *memory, const ir_function *function, lane_id lane);
/* Computes such vectors in the order in which they lie in memory. Null if there are none. */
ir_function *pass_components(arena *memory, const ir_function *function);

/* Turns sums of narrow values times constants into sums of pairs' products, on x86. */
ir_function *pass_pairs(arena *memory, ir_function *function, uint32_t register_bytes);
/* Does arithmetic on lanes in the narrowest integers that give the same result. */
ir_function *pass_narrow(arena *memory, const ir_function *function, uint32_t register_bytes);

/* The bytes of buffers that an item moves, if pass_bypass() can help; else zero. */
uint32_t cpu_bytes_to_bypass(const ir_function *function, uint32_t register_bytes);
/* Marks the stores that fill whole lines of buffers that the kernel does not read. */
ir_function *pass_bypass(arena *memory, const ir_function *function);

/* Cuts values with lanes into whole registers. */
ir_function *pass_registers(arena *memory, const ir_function *function, uint32_t register_bytes);
/* After that: replaces many overlapping loads of 64 bytes by a few, and permutations. */
ir_function *pass_windows(arena *memory, ir_function *function);
/* Keeps a thread's atomic additions in a private table until it ends. Needs disjoint arguments. */
ir_function *pass_defer(arena *memory, ir_function *function);

#endif
